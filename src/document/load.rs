//! Loading bitcode: its disassembly takes the place of the text, and the module's spans point into that.

use rustc_hash::FxHashMap;

use crate::bitcode;
use crate::ir::{Diagnostic, Dialect, Global, Module, ReleaseChoice, Span, TypeData, Value, ValueMap, limits};
use crate::text::{Load, print};

/// What the IDs of a bitcode input stand for, or why it is no module.
pub(crate) type Reading = Result<bitcode::Tables, bitcode::Error>;

/// Reads an input if it is bitcode. Its disassembly takes the place of the text.
pub(super) fn bitcode(input: &[u8], file_name: &str, wanted: Option<Dialect>) -> Option<(Load, Reading)> {
    if !bitcode::is_bitcode(input) || input.len() > limits::INPUT_BYTES {
        return None;
    }
    let wanted = wanted.filter(|dialect| dialect.is_current());
    let choice = ReleaseChoice { wanted, producer: bitcode::producer_release(input) };
    let (dialect, outcome) = choice.read(|dialect| bitcode::read(input, dialect), |error| error.bit);
    let (text, module, diagnostics, reading) = match outcome {
        Ok(mut loaded) => {
            loaded.warnings.extend(choice.note(dialect));
            (disassemble(&mut loaded.module, file_name), Some(loaded.module), loaded.warnings, Ok(loaded.tables))
        }
        Err(error) => {
            let mut diagnostic = Diagnostic::error(Span::NONE, format!("the bitcode cannot be read {error}"));
            let help = "the bitcode view, or `irscope trace bitcode`, shows the records as far as they can be read";
            diagnostic = diagnostic.with_help(help);
            choice.excuse(&mut diagnostic);
            (
                b"; This file cannot be disassembled. The Bitcode view shows its records.\n".to_vec(),
                None,
                vec![diagnostic],
                Err(error),
            )
        }
    };
    Some((
        Load {
            decoded: Some(text),
            module,
            dialect,
            diagnostics,
            gaps: Vec::new(),
            dumps: Vec::new(),
            other_dialect: None,
        },
        reading,
    ))
}

/// Prints the module, and makes its spans and metadata numbers those of the text.
fn disassemble(m: &mut Module, file_name: &str) -> Vec<u8> {
    let (text, spans) = print::module_with_spans(m, file_name);
    let span = |value: Value| spans[value];
    m.globals.iter_mut().for_each(|(global, data)| data.span = span(global.into()));
    m.args.iter_mut().for_each(|(arg, data)| data.span = span(arg.into()));
    m.blocks.iter_mut().for_each(|(block, data)| data.span = span(block.into()));
    m.insts.iter_mut().for_each(|(inst, data)| data.span = span(inst.into()));
    for md in m.metadata.iter() {
        let span = span(md.into());
        let digits = text[span.range()].iter().skip(1).map_while(|&byte| char::from(byte).to_digit(10));
        m.metadata.set_origin(md, digits.reduce(|number, digit| number * 10 + digit), span);
    }
    m.records.values_mut().for_each(|record| record.span = Span::NONE);
    m.functions.clone().into_iter().for_each(|function| place_body(m, function, &text, &spans));
    place_types_and_comdats(m, &text);
    text
}

/// Their definitions stand before all globals, one to a line, and are found by name.
fn place_types_and_comdats(m: &mut Module, text: &[u8]) {
    let (mut lines, mut start) = (FxHashMap::default(), 0);
    for line in text.split(|&byte| byte == b'\n').take_while(|line| !matches!(line.first(), Some(b'@' | b'd'))) {
        if let (Some(b'%' | b'$'), Some(end)) = (line.first(), memchr::memmem::find(line, b" = ")) {
            lines.insert(&line[..end], Span::new(start, start + line.len()));
        }
        start += line.len() + 1;
    }
    let snippets = print::Snippets::default();
    for ty in m.types.iter() {
        if let TypeData::Named { name, ref fields, packed } = m[ty] {
            let span = lines.get(snippets.text(m, usize::MAX, |printer| printer.ty(ty)).as_bytes()).copied();
            m.types.define_named(ty, name, fields.clone(), packed, span.unwrap_or_default());
        }
    }
    for comdat in m.comdats.keys() {
        let name = &m[m[comdat].name];
        let quoted = snippets.text(m, usize::MAX, |printer| printer.quoted(name));
        let span =
            [name, quoted.as_bytes()].into_iter().find_map(|name| lines.get(&[b"$", name].concat()[..]).copied());
        m[comdat].span = span.unwrap_or_default();
    }
}

/// Debug records stand on the lines just before their instruction.
fn place_body(m: &mut Module, function: Global, text: &[u8], spans: &ValueMap<Span>) {
    let mut end = spans[function.into()].end as usize;
    for inst in m.function_insts(function).collect::<Vec<_>>() {
        let span = spans[inst.into()];
        let mut line_ends = memchr::memrchr_iter(b'\n', &text[..span.start as usize]);
        let mut line_end = line_ends.next().unwrap_or(0);
        for (record, before) in m.records(inst).collect::<Vec<_>>().into_iter().rev().zip(line_ends) {
            m[record].span = Span::new(line_end - text[before..line_end].trim_ascii_start().len(), line_end);
            line_end = before;
        }
        end = span.end as usize;
    }
    if !m[function].is_declaration() {
        let start = spans[function.into()].end as usize;
        m.function_mut(function).body_span = Span::new(start, (end + "\n}".len()).min(text.len()));
    }
}
