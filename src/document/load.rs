//! Loading bitcode: its disassembly takes the place of the text, and the module's spans point into that.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::file_ids::FileIds;
use super::members::{Member, Members};
use super::{Document, Error};
use crate::bitcode::{self, ErrorKind, Summary};
use crate::ir::{Diagnostic, Dialect, Global, Module, ReleaseChoice, Span, TypeData, Value, ValueMap, limits};
use crate::protocol::Options;
use crate::text::{Load, print};

/// What came of reading one module of bitcode.
#[derive(Clone)]
pub(crate) struct Reading {
    pub member: Member,
    /// What its IDs stand for, or why it is no module.
    pub tables: Result<bitcode::Tables, bitcode::Error>,
    pub summary: Option<Summary>,
    pub file_ids: OnceCell<FileIds>,
}

pub(super) struct Binary {
    pub load: Load,
    /// `None` if there is no such member as was asked for.
    pub reading: Option<Reading>,
    /// The names of the members, where there are several.
    pub members: Vec<String>,
}

impl Document {
    /// As [`Document::load`], but bitcode is not disassembled, so no message about it can be given a place.
    pub(crate) fn load_without_disassembly(input: Vec<u8>, options: &Options) -> Result<Document, Error> {
        let Some(Binary { mut load, reading, members }) = read(&input, options) else {
            return Document::load(input, options);
        };
        load.decoded.get_or_insert_default();
        let document = Document { reading, members, ..Document::new(input, load) };
        if document.has_errors() { Err(document.errors()) } else { Ok(document) }
    }

    /// Frees a text input that no message can point into any more. The module can still be printed and encoded.
    pub(crate) fn forget_text(&mut self) {
        if self.reading.is_none() && self.gaps.is_empty() {
            self.source = Vec::new();
        }
    }
}

/// Reads and disassembles an input if it is bitcode, or a file that can hold some.
pub(super) fn bitcode(input: &[u8], file_name: &str, options: &Options) -> Option<Binary> {
    let mut binary = read(input, options)?;
    if let Some(module) = &mut binary.load.module {
        binary.load.decoded = Some(disassemble(module, file_name));
    }
    Some(binary)
}

fn read(input: &[u8], options: &Options) -> Option<Binary> {
    let members = Members::of(input).filter(|_| input.len() <= limits::INPUT_BYTES)?;
    let names = members.list.iter().filter(|_| members.list.len() > 1).map(|member| member.name.clone()).collect();
    let mut binary = Binary { load: Load::default(), reading: None, members: names };
    let member = match members.choose(options.member) {
        Ok(member) => member,
        Err(error) => {
            binary.load.decoded = Some(b"; This file has no module to show.\n".to_vec());
            binary.load.diagnostics.push(error);
            return Some(binary);
        }
    };
    let (file, load) = (&input[member.file.clone()], &mut binary.load);
    load.diagnostics = members.notes(member, options.member);
    let wanted = options.dialect().filter(|dialect: &Dialect| dialect.is_current());
    let choice = ReleaseChoice { wanted, producer: bitcode::producer_release(file) };
    let (dialect, outcome) = choice.read(|dialect| bitcode::read(file, member.index, dialect), |error| error.bit);
    load.dialect = dialect;
    let (tables, summary) = match outcome {
        Ok(mut loaded) => {
            load.diagnostics.append(&mut loaded.warnings);
            load.diagnostics.extend(choice.note(dialect));
            if loaded.summary == Some(Summary::Index) {
                let note =
                    Diagnostic::note(Span::NONE, "this is a ThinLTO index: it has summaries of modules, and no code");
                load.diagnostics.push(note.with_help("the bitcode view, or `irscope trace bitcode`, decodes them"));
            }
            load.module = Some(loaded.module);
            (Ok(loaded.tables), loaded.summary)
        }
        Err(error) => {
            let mut diagnostic = unreadable(&error);
            choice.excuse(&mut diagnostic);
            load.diagnostics.push(diagnostic);
            load.decoded = Some(b"; This file cannot be disassembled. The Bitcode view shows its records.\n".to_vec());
            (Err(error), None)
        }
    };
    binary.reading = Some(Reading { member: member.clone(), tables, summary, file_ids: OnceCell::new() });
    Some(binary)
}

fn unreadable(error: &bitcode::Error) -> Diagnostic {
    let message = match error.kind {
        ErrorKind::Invalid => format!("unsupported: a module that LLVM reads, but that its verifier rejects {error}"),
        _ => format!("the bitcode cannot be read {error}"),
    };
    let help = "`irscope check` lists every fault; the bitcode view, or `irscope trace bitcode`, shows the records";
    Diagnostic::error(Span::NONE, message).with_help(help)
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
