//! Every entry of a bitstream, with the IDs that its records define.
//!
//! The outline counts IDs from the records alone and builds no module, so it can be had of any file: one that is cut
//! short, corrupt, or from an old LLVM. After damage it goes on where the damaged block says that it ends.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::read::split_strings;
use super::schema::{self, List, function as inst, metadata, module, types};
use super::stream::{Bits, Encoding, Entry, Field, Record, Stream, reread};
use super::{Contents, Error};
use crate::ir::DiKind;

/// The position of an [`Item`] in the outline.
pub type ItemId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Wrapper,
    Magic,
    /// The start of a block, with its declared length and the item that ends it.
    Enter {
        words: u32,
        inner_width: u8,
        last: ItemId,
    },
    End,
    Abbrev {
        id: u32,
    },
    Record,
    /// What cannot be read, with the index of its error.
    Damage(u32),
}

/// What a record adds to the tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defines {
    Nothing,
    Type(u32),
    /// The value [`Item::next_value`].
    Value,
    /// The first ID, where a record holds many strings.
    Metadata(u32),
    Instruction {
        position: u32,
        has_value: bool,
    },
    DebugRecord(u32),
    Listed(List, u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub bit: u64,
    pub kind: Kind,
    pub depth: u8,
    /// The width of its abbreviation ID.
    pub width: u8,
    /// The block that holds it, or that it starts.
    pub block: u32,
    pub code: u32,
    pub definition: Option<u32>,
    /// The index of its [`Scope`].
    pub scope: u32,
    /// What relative operands count back from.
    pub next_value: u32,
    pub defines: Defines,
}

/// The IDs of the module, or those that a function adds.
#[derive(Default)]
pub struct Scope {
    /// The start of its block.
    pub item: ItemId,
    /// A function's own value ID.
    pub function: Option<u32>,
    /// Arguments have IDs but no records.
    pub arguments: Range<u32>,
    pub values: Vec<ItemId>,
    pub first_metadata: u32,
    /// For a string, also its bytes in the file.
    pub metadata: Vec<(ItemId, Option<Range<u32>>)>,
    pub instructions: Vec<ItemId>,
    /// The first instruction of each.
    pub blocks: Vec<ItemId>,
    debug_records: u32,
    in_block: bool,
}

impl Scope {
    pub fn value_count(&self) -> u32 {
        self.arguments.end.saturating_add(self.values.len() as u32)
    }

    pub fn metadata_count(&self) -> u32 {
        self.first_metadata + self.metadata.len() as u32
    }
}

#[derive(Clone, Copy)]
pub struct TypeEntry {
    pub item: ItemId,
    /// The STRUCT_NAME record before it.
    pub name: Option<ItemId>,
    /// For a function type, whether it has a result and how many parameters.
    signature: Option<(bool, u32)>,
    pointee: Option<u64>,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub file: Cow<'a, [u8]>,
    pub items: Vec<Item>,
    /// The module's, then each function's.
    pub scopes: Vec<Scope>,
    pub types: Vec<TypeEntry>,
    pub lists: FxHashMap<(List, u64), ItemId>,
    /// The records of the symbol tables, by scope, code and the ID that they name.
    pub names: FxHashMap<(u32, u32, u64), ItemId>,
    pub errors: Vec<Error>,
    pub wrapper: Option<[u32; 5]>,
    /// The module's VERSION.
    pub version: u64,
    /// Of a ThinLTO summary: its VERSION, the value IDs that stand for a GUID, and the record of each module's path.
    pub summary_version: u64,
    pub summary_guids: FxHashMap<u64, u64>,
    pub summary_paths: FxHashMap<u64, ItemId>,
    string_table: Range<usize>,
    definitions: Vec<Box<[Encoding]>>,
    /// Where the last item ends.
    end: u64,
}

impl<'a> Outline<'a> {
    pub fn new(file: Cow<'a, [u8]>) -> Self {
        Self::of_module(file, 0)
    }

    /// Each of a file's other modules is a single item.
    pub fn of_module(file: Cow<'a, [u8]>, index: usize) -> Self {
        let mut builder =
            Builder { outline: Outline { scopes: vec![Scope::default()], ..Outline::default() }, ..Builder::default() };
        builder.outline.end = file.len() as u64 * 8;
        match Contents::of(&file) {
            Ok(contents) => builder.walk(&contents, index),
            Err(error) => builder.damage(error, 2),
        }
        Outline { file, ..builder.outline }
    }

    pub fn item(&self, id: ItemId) -> &Item {
        &self.items[id as usize]
    }

    /// The bits of an item itself; for the start of a block, of its header.
    pub fn bits(&self, id: ItemId) -> Range<u64> {
        let start = self.item(id).bit;
        start..self.items.get(id as usize + 1).map_or(self.end, |next| next.bit).max(start)
    }

    /// The size of an item with all that it holds.
    pub fn size(&self, id: ItemId) -> u64 {
        self.bits(self.last(id)).end.saturating_sub(self.item(id).bit)
    }

    /// The item that ends a block; any other item is its own last.
    pub fn last(&self, id: ItemId) -> ItemId {
        if let Kind::Enter { last, .. } = self.item(id).kind { last } else { id }
    }

    /// The items of the module's block.
    pub fn module_items(&self) -> Range<ItemId> {
        let is_start = |&id: &ItemId| self.item(id).block == module::ID && self.last(id) != id;
        (0..self.items.len() as ItemId).find(is_start).map_or(0..0, |start| start..self.last(start) + 1)
    }

    /// The item that covers a bit.
    pub fn item_at(&self, bit: u64) -> Option<ItemId> {
        self.items.partition_point(|item| item.bit <= bit).checked_sub(1).map(|id| id as ItemId)
    }

    pub fn encodings(&self, id: ItemId) -> Option<&[Encoding]> {
        self.item(id).definition.map(|definition| &*self.definitions[definition as usize])
    }

    pub fn record(&self, id: ItemId) -> Record<'_> {
        self.observe_record(id, |_| {})
    }

    pub fn observe_record(&self, id: ItemId, observe: impl FnMut(Field)) -> Record<'_> {
        let (item, mut record) = (self.item(id), Record::default());
        if item.kind == Kind::Record {
            reread(Bits::new(&self.file, item.bit), item.width, self.encodings(id), &mut record, observe);
        }
        record
    }

    pub fn symbol(&self, offset: u64, size: u64) -> Option<&[u8]> {
        let offset = if size == 0 { 0 } else { usize::try_from(offset).ok()? };
        let rest = self.file[self.string_table.clone()].get(offset..)?;
        rest.get(..usize::try_from(size).ok()?)
    }

    /// The record that defines a value, as seen from a scope. An argument has the start of its function.
    pub fn value_item(&self, scope: u32, id: u32) -> Option<ItemId> {
        let scope = &self.scopes[scope as usize];
        match id.checked_sub(scope.arguments.end) {
            Some(index) => scope.values.get(index as usize).copied(),
            None if scope.arguments.contains(&id) => Some(scope.item),
            None => self.scopes[0].values.get(id as usize).copied(),
        }
    }

    pub fn metadata_entry(&self, scope: u32, id: u32) -> Option<&(ItemId, Option<Range<u32>>)> {
        let scope = &self.scopes[scope as usize];
        match id.checked_sub(scope.first_metadata) {
            Some(index) => scope.metadata.get(index as usize),
            None => self.scopes[0].metadata.get(id as usize),
        }
    }

    pub fn type_entry(&self, id: u64) -> Option<&TypeEntry> {
        self.types.get(usize::try_from(id).ok()?)
    }

    fn signature(&self, id: u64) -> Option<(bool, u32)> {
        let entry = self.type_entry(id)?;
        entry.signature.or_else(|| self.type_entry(entry.pointee?)?.signature)
    }
}

#[derive(Default)]
struct Builder {
    outline: Outline<'static>,
    /// The starts of the open blocks.
    open: Vec<ItemId>,
    scope: u32,
    /// The value ID and type ID of each function whose block is still to come.
    definitions: std::collections::VecDeque<(u32, u64)>,
    struct_name: Option<ItemId>,
    list_lengths: FxHashMap<List, u32>,
    /// The address of the file's first byte, which turns a slice of it into a range.
    base: usize,
}

impl Builder {
    fn walk(&mut self, contents: &Contents, index: usize) {
        let (container, place) = (&contents.container, contents.modules.get(index));
        self.base = container.bytes.as_ptr().addr();
        self.outline.string_table =
            place.and_then(|place| place.string_table).map_or(0..0, |table| self.range_of(table));
        self.outline.wrapper = container.wrapper;
        if container.wrapper.is_some() {
            self.push(0, Kind::Wrapper, 0);
        }
        self.push(container.start - 32, Kind::Magic, 0);
        let (mut stream, mut record) = (Stream::new(container.bytes, container.start), Record::default());
        loop {
            let width = stream.width();
            match stream.next(&mut record) {
                Ok(Some(entry)) => {
                    self.entry(entry, &record, width);
                    let is_module = matches!(entry, Entry::Enter { id: module::ID, .. }) && stream.depth() == 1;
                    if is_module && place.is_some_and(|place| place.start != record.bit) && stream.skip_block() {
                        self.close();
                    }
                }
                Ok(None) => {
                    self.outline.end = stream.position();
                    break;
                }
                // LLVM does not look at the last few bytes.
                Err(error) if contents.is_whole && self.open.is_empty() => {
                    self.outline.end = error.bit;
                    break;
                }
                Err(error) => {
                    self.damage(error, width);
                    if !stream.skip_block() {
                        break;
                    }
                    self.close();
                }
            }
        }
        while !self.open.is_empty() {
            self.close();
        }
        self.outline.definitions = stream.into_definitions();
    }

    fn range_of(&self, bytes: &[u8]) -> Range<usize> {
        let start = bytes.as_ptr().addr().wrapping_sub(self.base);
        if bytes.is_empty() { 0..0 } else { start..start + bytes.len() }
    }

    fn next_item(&self) -> ItemId {
        self.outline.items.len() as ItemId
    }

    fn scope(&mut self) -> &mut Scope {
        &mut self.outline.scopes[self.scope as usize]
    }

    fn push(&mut self, bit: u64, kind: Kind, width: u8) -> &mut Item {
        let block = self.open.last().map_or(u32::MAX, |&start| self.outline.item(start).block);
        let (depth, scope, next_value) = (self.open.len() as u8, self.scope, self.scope().value_count());
        let defines = Defines::Nothing;
        self.outline.items.push_mut(Item {
            bit,
            kind,
            depth,
            width,
            block,
            code: 0,
            definition: None,
            scope,
            next_value,
            defines,
        })
    }

    fn damage(&mut self, error: Error, width: u8) {
        self.push(error.bit, Kind::Damage(self.outline.errors.len() as u32), width);
        self.outline.errors.push(error);
    }

    /// Ends the open block with the last item.
    fn close(&mut self) {
        let (Some(start), end) = (self.open.pop(), self.next_item() - 1) else { return };
        if let Kind::Enter { last, .. } = &mut self.outline.items[start as usize].kind {
            *last = end;
        }
        if self.scope().item == start {
            self.scope = 0;
        }
    }

    fn entry(&mut self, entry: Entry, record: &Record, width: u8) {
        match entry {
            Entry::Enter { id, width: inner_width, words } => {
                let start = self.next_item();
                if id == inst::ID {
                    self.begin_function();
                }
                self.push(record.bit, Kind::Enter { words, inner_width, last: start }, width).block = id;
                self.open.push(start);
            }
            Entry::End => {
                self.push(record.bit, Kind::End, width).depth -= 1;
                self.close();
            }
            Entry::Abbrev => {
                self.push(record.bit, Kind::Abbrev { id: record.abbrev }, width).definition = record.definition
            }
            Entry::Record => {
                let id = self.next_item();
                self.push(record.bit, Kind::Record, width);
                let defines = self.count(id, record);
                let item = &mut self.outline.items[id as usize];
                (item.code, item.definition, item.defines) = (record.code, record.definition, defines);
            }
        }
    }

    fn begin_function(&mut self) {
        let definition = self.definitions.pop_front();
        let arguments = definition.and_then(|(_, ty)| self.outline.signature(ty)).map_or(0, |(_, params)| params);
        let module = &self.outline.scopes[0];
        let scope = Scope {
            item: self.next_item(),
            function: definition.map(|(id, _)| id),
            arguments: module.value_count()..module.value_count().saturating_add(arguments),
            first_metadata: module.metadata_count(),
            ..Scope::default()
        };
        self.scope = self.outline.scopes.len() as u32;
        self.outline.scopes.push(scope);
    }

    /// Enters a record in the tables.
    fn count(&mut self, id: ItemId, record: &Record) -> Defines {
        let first = record.operands.first().copied().unwrap_or_default();
        let (list, key) = match (record.block.unwrap_or_default(), record.code) {
            (inst::ID, _) => return self.count_instruction(id, record),
            (types::ID, _) => return self.count_type(id, record),
            (schema::constants::ID, schema::constants::SETTYPE) => return Defines::Nothing,
            (schema::constants::ID, _) => return self.count_value(id),
            (module::ID, module::GLOBALVAR | module::ALIAS | module::ALIAS_OLD | module::IFUNC) => {
                return self.count_value(id);
            }
            (module::ID, module::FUNCTION) => {
                let name_operands = if self.outline.version < 2 { 0 } else { 2 };
                if let Some(&[ty, _, 0, ..]) = record.operands.get(name_operands..) {
                    self.definitions.push_back((self.outline.scopes[0].value_count(), ty));
                }
                return self.count_value(id);
            }
            (schema::summary::ID | schema::full_summary::ID | schema::module_paths::ID, _)
            | (schema::symbols::ID, schema::symbols::COMBINED_ENTRY) => {
                self.note_summary(id, record);
                return Defines::Nothing;
            }
            (schema::symbols::ID, code) => {
                self.outline.names.insert((self.scope, code, first), id);
                return Defines::Nothing;
            }
            (module::ID, module::VERSION) => {
                self.outline.version = first;
                return Defines::Nothing;
            }
            (metadata::ID | schema::metadata_kinds::ID, metadata::KIND) => (List::MetadataKinds, Some(first)),
            (metadata::ID, _) => return self.count_metadata(id, record),
            (module::ID, module::SECTIONNAME) => (List::Sections, None),
            (module::ID, module::GCNAME) => (List::Collectors, None),
            (module::ID, module::COMDAT) => (List::Comdats, None),
            (schema::attribute_groups::ID, _) => (List::AttributeGroups, Some(first)),
            (schema::attribute_lists::ID, _) => (List::AttributeLists, None),
            (schema::bundle_tags::ID, _) => (List::BundleTags, None),
            (schema::sync_scopes::ID, _) => (List::SyncScopes, None),
            _ => return Defines::Nothing,
        };
        let length = self.list_lengths.entry(list).or_default();
        let key = key.unwrap_or(u64::from(*length) + list.first_id());
        *length += 1;
        self.outline.lists.insert((list, key), id);
        Defines::Listed(list, key as u32)
    }

    fn note_summary(&mut self, item: ItemId, record: &Record) {
        let outline = &mut self.outline;
        match (record.block.unwrap_or_default(), record.code, &record.operands[..]) {
            (schema::module_paths::ID, schema::module_paths::ENTRY, &[id, ..]) => {
                outline.summary_paths.insert(id, item);
            }
            (schema::module_paths::ID, ..) => {}
            (_, schema::summary::VERSION, &[version, ..]) => outline.summary_version = version,
            (_, schema::summary::VALUE_GUID, &[id, high, low]) => {
                outline.summary_guids.insert(id, high << 32 | low);
            }
            (_, schema::summary::VALUE_GUID, &[id, guid]) | (schema::symbols::ID, _, &[id, guid]) => {
                outline.summary_guids.insert(id, guid);
            }
            _ => {}
        }
    }

    fn count_value(&mut self, id: ItemId) -> Defines {
        self.scope().values.push(id);
        Defines::Value
    }

    fn count_type(&mut self, item: ItemId, record: &Record) -> Defines {
        let outline = &self.outline;
        let has_result = |id| outline.type_entry(id).is_none_or(|entry| outline.item(entry.item).code != types::VOID);
        let (signature, pointee) = match (record.code, &record.operands[..]) {
            (types::NUMENTRY, _) => return Defines::Nothing,
            (types::STRUCT_NAME, _) => {
                self.struct_name = Some(item);
                return Defines::Nothing;
            }
            (types::FUNCTION, &[_, result, ref params @ ..]) => (Some((has_result(result), params.len() as u32)), None),
            (types::POINTER, &[pointee, ..]) => (None, Some(pointee)),
            _ => (None, None),
        };
        self.outline.types.push(TypeEntry { item, name: self.struct_name.take(), signature, pointee });
        Defines::Type(self.outline.types.len() as u32 - 1)
    }

    fn count_metadata(&mut self, id: ItemId, record: &Record) -> Defines {
        use metadata::*;
        let first = self.scope().metadata_count();
        match (record.code, &record.operands[..]) {
            (STRINGS, &[count, offset]) => {
                for string in split_strings(count, offset, record.blob.unwrap_or_default()).map_while(|string| string) {
                    let range = self.range_of(string);
                    self.scope().metadata.push((id, Some(range.start as u32..range.end as u32)));
                }
            }
            (STRING_OLD | VALUE | NODE | DISTINCT_NODE | OLD_NODE | OLD_FN_NODE | ARG_LIST, _) => {
                self.scope().metadata.push((id, None))
            }
            (code, _) if DiKind::from_code(code).is_some() => self.scope().metadata.push((id, None)),
            _ => return Defines::Nothing,
        }
        Defines::Metadata(first)
    }

    fn count_instruction(&mut self, id: ItemId, record: &Record) -> Defines {
        if (inst::DEBUG_RECORD_VALUE..=inst::DEBUG_RECORD_DECLARE_VALUE).contains(&record.code) {
            self.scope().debug_records += 1;
            return Defines::DebugRecord(self.scope().debug_records - 1);
        }
        let returns = |ty| self.outline.signature(ty).map(|signature| signature.0);
        let Some(Shape { has_value, ends_block }) = instruction_shape(record, returns) else { return Defines::Nothing };
        let has_value = has_value == Some(true);
        let scope = self.scope();
        if !std::mem::replace(&mut scope.in_block, !ends_block) {
            scope.blocks.push(id);
        }
        scope.values.extend(has_value.then_some(id));
        scope.instructions.push(id);
        Defines::Instruction { position: scope.instructions.len() as u32 - 1, has_value }
    }
}

/// What an instruction does to the numbering.
pub struct Shape {
    /// `None` for a call whose type is unknown.
    pub has_value: Option<bool>,
    pub ends_block: bool,
}

/// `None` for a record of a function that is no instruction. `returns` tells whether a function type has a result.
pub fn instruction_shape(record: &Record, returns: impl Fn(u64) -> Option<bool>) -> Option<Shape> {
    use inst::*;
    let operand = |index: u64| record.operands.get(usize::try_from(index).ok()?).copied();
    let returns = |index: Option<u64>| returns(operand(index?)?);
    let (has_value, ends_block) = match record.code {
        DECLAREBLOCKS | DEBUG_LOC | DEBUG_LOC_AGAIN | OPERAND_BUNDLE | BLOCKADDR_USERS => return None,
        DEBUG_RECORD_VALUE..=DEBUG_RECORD_DECLARE_VALUE => return None,
        INST_CALL => (returns(operand(1).map(|word| 2 + u64::from(word & super::packing::CALL_HAS_FLAGS != 0))), false),
        INST_INVOKE => (returns(Some(4)), true),
        INST_CALLBR => (returns(operand(3).and_then(|targets| targets.checked_add(4))), true),
        INST_CATCHSWITCH => (Some(true), true),
        INST_RET | INST_BR | INST_SWITCH | INST_INDIRECTBR | INST_UNREACHABLE | INST_RESUME | INST_CLEANUPRET
        | INST_CATCHRET => (Some(false), true),
        INST_STORE | INST_STORE_OLD | INST_STOREATOMIC | INST_STOREATOMIC_OLD | INST_FENCE => (Some(false), false),
        _ => (Some(true), false),
    };
    Some(Shape { has_value, ends_block })
}
