//! What things are called: on the screen (a label), and in links and notes (a key).
//!
//! A numbered value keeps the number that the input gives it, which need not be the one that printing would.

use super::clip;
use super::{Document, Entity};
use crate::ir::{Global, Keyword, Type, Value, ValueKind, ValueMap};
use crate::protocol::{Piece, Role};

/// The most characters of a constant, a type or a line that stand in a sentence or a cell.
const MAX_CHARS: usize = 160;

impl Document {
    /// The label, as a piece of a sentence that selects the entity.
    pub(crate) fn name(&self, entity: impl Into<Entity>) -> Piece {
        let entity = entity.into();
        named(self.label(entity), entity)
    }

    /// `%x`, `@f`, `!12`, `i32 7`, `%a → %b`; for an instruction without a result, its opcode.
    pub(crate) fn label(&self, entity: impl Into<Entity>) -> String {
        let module = &self.module;
        match entity.into() {
            Entity::Value(value) => match value.kind() {
                ValueKind::Inst(inst) if module[inst].ty == Type::VOID => module[inst].op.name().to_owned(),
                ValueKind::Inst(_) | ValueKind::Arg(_) | ValueKind::Block(_) => self.identifier('%', value),
                ValueKind::Global(_) => self.identifier('@', value),
                _ => self.snippets.text(module, clip::limit(MAX_CHARS), |printer| printer.typed_operand(value)),
            },
            Entity::Edge(from, to) => format!("{} → {}", self.label(from), self.label(to)),
            Entity::Type(ty) => self.snippets.text(module, clip::limit(MAX_CHARS), |printer| printer.ty(ty)),
            Entity::Metadata(md) => match (module.metadata.number(md), module.metadata.as_value(md)) {
                (Some(number), _) => format!("!{number}"),
                (_, Some(value)) => self.label(value),
                _ => self.snippets.text(module, clip::limit(MAX_CHARS), |printer| printer.metadata(md)),
            },
            Entity::Comdat(comdat) => identifier('$', &module[module[comdat].name]),
            Entity::DebugRecord(record) => format!("#dbg_{}", module[record].kind.name()),
            Entity::Record(record) => format!("#{record}"),
        }
    }

    /// The first line of an entity's definition as it is written, or its label if it has none.
    pub(crate) fn snippet(&self, entity: impl Into<Entity>) -> String {
        let entity = entity.into();
        let written = &self.source[self.span(entity).range()];
        let start = &written[..written.len().min(4 * clip::limit(MAX_CHARS))];
        match String::from_utf8_lossy(start).lines().next() {
            Some(line) => clipped(line.trim()),
            None => self.label(entity),
        }
    }

    /// A name that is unique in the module and survives most edits: `@f:%x`, `@f:%a->%b`, `@f:%entry+2`.
    pub(crate) fn key(&self, entity: Entity) -> String {
        let Some(function) = self.scope_of(entity) else {
            return match entity {
                Entity::Metadata(md) if let Some(value) = self.module.metadata.as_value(md) => {
                    format!("metadata {}", self.key(value.into()))
                }
                Entity::DebugRecord(record) => format!("{}+{}", self.label(entity), record.index()),
                _ => self.label(entity),
            };
        };
        let local = match (entity, entity.value().and_then(Value::as_inst).map(|inst| (inst, &self.module[inst]))) {
            (Entity::Edge(from, to), _) => format!("{}->{}", self.label(from), self.label(to)),
            (_, Some((inst, data))) if data.ty == Type::VOID => {
                let block = data.block.map(|block| self.label(block)).unwrap_or_default();
                format!("{block}+{}", self.numbers()[inst.into()])
            }
            _ => self.label(entity),
        };
        format!("{}:{local}", self.label(function))
    }

    /// A test for the entity with this key, which is quick to turn down those of other functions.
    pub(crate) fn has_key<'a>(&'a self, key: &'a str) -> impl Fn(Entity) -> bool + 'a {
        let local = key.rmatch_indices(":%").find_map(|(end, _)| self.function_named(&key[..end]));
        let plain = canonical(key);
        move |entity| self.scope_of(entity) == local && [key, &plain].contains(&&*self.key(entity))
    }

    /// A defined function, by its name with or without the `@`, quoted or not.
    pub(crate) fn function_named(&self, name: &str) -> Option<Global> {
        let bare = name.strip_prefix('@').unwrap_or(name);
        let label = canonical(&format!("@{bare}"));
        let by_label = || self.functions().iter().copied().find(|&function| self.label(function) == label);
        self.module.find_global(bare.as_bytes()).or_else(by_label).filter(|&global| self.is_defined(global))
    }

    /// A function's label without its `@`.
    pub(crate) fn function_name(&self, function: Global) -> String {
        self.label(function).split_off(1)
    }

    fn identifier(&self, sigil: char, value: Value) -> String {
        match self.module.name_of(value) {
            Some(name) => identifier(sigil, &self.module[name]),
            None => format!("{sigil}{}", self.numbers()[value]),
        }
    }

    /// The number of each unnamed value; for an instruction without a result, its position in its block.
    pub(crate) fn numbers(&self) -> &ValueMap<u32> {
        self.numbers.get_or_init(|| {
            let (module, mut numbers) = (&self.module, ValueMap::default());
            self.count_on(module.all_globals().map(Value::from), &mut numbers);
            for &function in self.functions() {
                let function = module.function(function);
                let body = function.blocks.iter().flat_map(|&block| {
                    let results = module.block_insts(block).filter(|&inst| module[inst].ty != Type::VOID);
                    std::iter::once(block.into()).chain(results.map(Value::from))
                });
                self.count_on(function.args.iter().map(|&arg| arg.into()).chain(body), &mut numbers);
                for (inst, position) in function.blocks.iter().flat_map(|&block| module.block_insts(block).zip(0..)) {
                    if module[inst].ty == Type::VOID {
                        numbers[inst.into()] = position;
                    }
                }
            }
            numbers
        })
    }

    /// Gives each unnamed value the number that is written, or else the next one.
    fn count_on(&self, values: impl Iterator<Item = Value>, numbers: &mut ValueMap<u32>) {
        let mut next = 0;
        for value in values.filter(|&value| self.module.name_of(value).is_none()) {
            numbers[value] = self.written_number(value).unwrap_or(next);
            next = numbers[value].saturating_add(1);
        }
    }

    fn written_number(&self, value: Value) -> Option<u32> {
        let written = &self.source[self.span(value).range()];
        let after = |sigil: Option<usize>| Some(&written[sigil? + 1..]);
        let rest = match value.kind() {
            ValueKind::Inst(_) => written.strip_prefix(b"%")?,
            ValueKind::Arg(_) => {
                after(memchr::memrchr(b'%', written)).filter(|rest| rest.iter().all(u8::is_ascii_digit))?
            }
            ValueKind::Global(_) => after(memchr::memchr(b'@', written))?,
            _ => written,
        };
        str::from_utf8(&rest[..rest.iter().take_while(|byte| byte.is_ascii_digit()).count()]).ok()?.parse().ok()
    }

    /// The snippet, in the code font.
    pub(crate) fn quote(&self, entity: impl Into<Entity>) -> Piece {
        code(self.snippet(entity))
    }
}

pub(crate) fn code(text: impl ToString) -> Piece {
    Piece { text: text.to_string(), role: Role::Code }
}

/// Code that selects `subject` when clicked.
pub(crate) fn named(text: impl ToString, subject: impl Into<Entity>) -> Piece {
    Piece { text: text.to_string(), role: Role::Name(subject.into().into()) }
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'$')
}

/// Spells each quoted name in a text as a label does. LLVM prints `@"a$b"` for what it also reads as `@a$b`.
pub(crate) fn canonical(written: &str) -> String {
    let (mut done, mut rest) = (String::new(), written);
    while let Some((before, quoted)) = rest.split_once('"')
        && let Some((name, after)) = quoted.split_once('"')
    {
        done += before;
        match done.pop() {
            Some(sigil @ ('@' | '%')) => done += &identifier(sigil, &crate::text::unescape(name.as_bytes())),
            last => done += &format!("{}\"{name}\"", String::from_iter(last)),
        }
        rest = after;
    }
    done + rest
}

fn identifier(sigil: char, name: &[u8]) -> String {
    let is_bare =
        name.first().is_some_and(|first| !first.is_ascii_digit()) && name.iter().all(|&byte| is_name_byte(byte));
    if is_bare {
        let mut text = String::with_capacity(1 + name.len());
        text.push(sigil);
        text.push_str(&String::from_utf8_lossy(name));
        return text;
    }
    let mut text = format!("{sigil}\"");
    for &byte in name {
        match byte {
            b'\\' => text.push_str("\\\\"),
            b' '..=b'~' if byte != b'"' => text.push(byte.into()),
            _ => text.push_str(&format!("\\{byte:02X}")),
        }
    }
    text + "\""
}

pub(crate) fn clipped(text: &str) -> String {
    match text.char_indices().nth(clip::limit(MAX_CHARS)) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
