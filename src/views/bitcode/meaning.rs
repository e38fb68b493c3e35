//! Operands in words: "relative 3 = value 14 = %sum".
//!
//! A thing goes by its name in the module. Where there is no module, it goes by what its record says.

use super::file::BitcodeFile;
use crate::bitcode::decode::{Decoded, Meaning, decode};
use crate::bitcode::outline::{Defines, ItemId};
use crate::bitcode::schema::{self, List, constants, symbols, types};
use crate::bitcode::stream::Record;
use crate::document::Entity;
use crate::document::clip;
use crate::document::names::{clipped, code, named};
use crate::ir::Dialect;
use crate::ir::attributes::Attr;
use crate::protocol::{Piece, Text};
use crate::render::compose::text;

/// How much of a list or a string stands in one piece of text.
const MOST_PARTS: usize = 24;
const MOST_BYTES: usize = 200;

pub(super) fn quoted(bytes: &[u8]) -> String {
    let more = if bytes.len() > clip::limit(MOST_BYTES) { "…" } else { "" };
    format!("\"{}{more}\"", bytes[..bytes.len().min(clip::limit(MOST_BYTES))].escape_ascii())
}

fn narrow(id: u64) -> u32 {
    u32::try_from(id).unwrap_or(u32::MAX)
}

impl BitcodeFile<'_> {
    pub fn decode(&self, id: ItemId, record: &Record, limit: usize) -> Vec<Decoded> {
        let module = &self.document.module;
        let result = self.defined(id).and_then(Entity::value).map(|value| module.type_of(value));
        decode(
            &self.outline,
            id,
            &record.operands,
            result.map(|ty| module.types.is_float(module.types.scalar(ty))),
            limit,
        )
    }

    /// The whole chain from the number in the file to the thing.
    pub fn explain(&self, scope: u32, meaning: &Meaning) -> Text {
        let chain = match *meaning {
            Meaning::Value { id, distance: Some(distance) } => format!("relative {distance} = value {id}"),
            Meaning::Value { id, distance: None } => format!("value {id}"),
            Meaning::Type(id) => format!("type {id}"),
            Meaning::Block(id) => format!("block {id}"),
            Meaning::Metadata(id) => format!("metadata {id}"),
            Meaning::Instruction(position) => format!("instruction {position}"),
            Meaning::Listed(_, id) => format!("entry {id}"),
            _ => return text![self.brief(scope, meaning)],
        };
        let forward = matches!(meaning, Meaning::Value { distance: Some(..=0), .. }).then_some(", a forward reference");
        match self.target(scope, meaning) {
            Some(target) if chain.ends_with(&target.text) && target.text.contains(' ') => {
                text![&chain[..chain.len() - target.text.len()], target, forward]
            }
            Some(target) => text![chain, " = ", target, forward],
            None => text![chain, ", which the file does not define"],
        }
    }

    /// The end of that chain.
    pub fn brief(&self, scope: u32, meaning: &Meaning) -> Piece {
        let snippet = |print: &dyn Fn(&mut crate::text::print::Printer)| {
            code(self.snippets.text(&self.document.module, clip::limit(MOST_BYTES), |printer| print(printer)))
        };
        match *meaning {
            Meaning::Number(number) => code(number),
            Meaning::Words(ref words) => code(clipped(words)),
            Meaning::Text(ref bytes) | Meaning::Symbol(Some(ref bytes)) => code(quoted(bytes)),
            Meaning::Symbol(None) => code("(not in the string table)"),
            Meaning::Attribute(kind, payload) => snippet(&|printer| printer.attribute(&Attr::Int(kind, payload))),
            Meaning::Field(kind, index, value) => {
                snippet(&|printer| printer.int_field(kind.schema(Dialect::NEWEST).fields[index].spec.ty, value))
            }
            _ => self.target(scope, meaning).unwrap_or_else(|| code("(undefined)")),
        }
    }

    /// A link to what an ID names.
    fn target(&self, scope: u32, meaning: &Meaning) -> Option<Piece> {
        let outline = &self.outline;
        let locals = &outline.scopes[scope as usize];
        let (entity, item) = match *meaning {
            Meaning::Value { id, .. } => (self.value(scope, id).map(Entity::from), outline.value_item(scope, id)),
            Meaning::Type(id) => (self.ty(narrow(id)), outline.type_entry(id).map(|entry| entry.item)),
            Meaning::Metadata(id) => {
                (self.metadata(scope, narrow(id)), outline.metadata_entry(scope, narrow(id)).map(|entry| entry.0))
            }
            Meaning::Block(id) => (self.block(scope, narrow(id)), locals.blocks.get(narrow(id) as usize).copied()),
            Meaning::Instruction(position) => (
                self.inst(scope, narrow(position)).map(Entity::from),
                locals.instructions.get(narrow(position) as usize).copied(),
            ),
            Meaning::Listed(list, id) => {
                (self.comdat(narrow(id)).filter(|_| list == List::Comdats), outline.lists.get(&(list, id)).copied())
            }
            _ => return None,
        };
        match entity.filter(|&entity| self.is_in_module(entity)) {
            Some(entity) => {
                // Each function that uses a constant has a record and an ID of its own for it.
                let own_record = item.filter(|&item| self.defined(item) == Some(entity));
                Some(named(self.document.label(entity), own_record.map_or(entity, |item| self.handle(item))))
            }
            None => item.map(|item| named(clipped(&self.by_record(scope, meaning, item)), Entity::Record(item))),
        }
    }

    fn by_record(&self, scope: u32, meaning: &Meaning, item: ItemId) -> String {
        let outline = &self.outline;
        let named_in = |scope: u32, code, id| {
            let name = self.name_in(*outline.names.get(&(scope, code, id))?)?;
            Some(format!("{}{}", if scope == 0 { '@' } else { '%' }, name.escape_ascii()))
        };
        match *meaning {
            Meaning::Type(id) => self.type_by_record(id, 2),
            Meaning::Listed(List::AttributeLists, _) => {
                let groups = outline.record(item).operands.into_iter().take(clip::limit(MOST_PARTS));
                let groups = groups.filter_map(|group| outline.lists.get(&(List::AttributeGroups, group)));
                groups.map(|&group| self.group_by_record(group)).collect::<Vec<_>>().join("; ")
            }
            Meaning::Listed(List::AttributeGroups, _) => self.group_by_record(item),
            Meaning::Listed(..) => quoted(&self.name_in(item).unwrap_or_default()),
            Meaning::Metadata(id) => {
                match outline.metadata_entry(scope, narrow(id)).and_then(|entry| entry.1.clone()) {
                    Some(bytes) => format!("!{}", quoted(&outline.file[bytes.start as usize..bytes.end as usize])),
                    None => format!("metadata {id}"),
                }
            }
            Meaning::Value { id, .. } => {
                match self.name_in(item).filter(|_| outline.item(item).block == schema::module::ID) {
                    Some(name) if !name.is_empty() => format!("@{}", name.escape_ascii()),
                    _ => named_in(outline.item(item).scope, symbols::ENTRY, id.into())
                        .or_else(|| named_in(0, symbols::FNENTRY, id.into()))
                        .or_else(|| self.integer_by_record(item))
                        .unwrap_or_else(|| format!("value {id}")),
                }
            }
            Meaning::Block(id) => named_in(scope, symbols::BBENTRY, id).unwrap_or_else(|| format!("block {id}")),
            _ => match outline.item(item).defines {
                Defines::Instruction { position, .. } => format!("instruction {position}"),
                _ => String::new(),
            },
        }
    }

    fn integer_by_record(&self, item: ItemId) -> Option<String> {
        let record = self.outline.record(item);
        let is_integer = (self.outline.item(item).block, record.code) == (constants::ID, constants::INTEGER);
        let value = is_integer.then(|| self.decode(item, &record, 1))?.pop()?;
        Some(format!("the constant {}", self.brief(0, &value.meaning).text))
    }

    /// The first name or string in a record.
    fn name_in(&self, item: ItemId) -> Option<Vec<u8>> {
        self.decode(item, &self.outline.record(item), 3).into_iter().find_map(|decoded| match decoded.meaning {
            Meaning::Text(name) => Some(name),
            Meaning::Symbol(name) => name,
            _ => None,
        })
    }

    fn group_by_record(&self, item: ItemId) -> String {
        let decoded = self.decode(item, &self.outline.record(item), clip::limit(MOST_PARTS));
        let parts: Vec<_> = decoded.iter().skip(1).map(|decoded| self.brief(0, &decoded.meaning).text).collect();
        parts.split_first().map_or(String::new(), |(place, attributes)| format!("{place}: {}", attributes.join(" ")))
    }

    fn type_by_record(&self, id: u64, depth: u8) -> String {
        let Some(entry) = self.outline.type_entry(id) else { return format!("type {id}") };
        if let Some(name) = entry.name.and_then(|name| self.name_in(name)) {
            return format!("%{}", name.escape_ascii());
        }
        let part = |id: u64| depth.checked_sub(1).map_or("…".to_owned(), |depth| self.type_by_record(id, depth));
        let list =
            |ids: &[u64]| ids.iter().take(clip::limit(MOST_PARTS)).map(|&id| part(id)).collect::<Vec<_>>().join(", ");
        let record = self.outline.record(entry.item);
        match (record.code, &record.operands[..]) {
            (types::INTEGER, [width, ..]) => format!("i{width}"),
            (types::OPAQUE_POINTER, [0]) => "ptr".to_owned(),
            (types::OPAQUE_POINTER, [space]) => format!("ptr addrspace({space})"),
            (types::POINTER, &[pointee, ..]) => format!("{}*", part(pointee)),
            (types::ARRAY, &[len, element]) => format!("[{len} x {}]", part(element)),
            (types::VECTOR, &[len, element]) => format!("<{len} x {}>", part(element)),
            (types::STRUCT_ANON | types::STRUCT_NAMED, [_, fields @ ..]) => format!("{{ {} }}", list(fields)),
            (types::FUNCTION, &[_, result, ref params @ ..]) => format!("{} ({})", part(result), list(params)),
            (code, _) => schema::record_name(types::ID, code).to_lowercase(),
        }
    }
}
