//! Reads a module from bitcode, and is strict where LLVM's reader is.
//!
//! Values are created and used in the order in which LLVM's reader does it, since use-list blocks undo exactly that
//! order. Every ID, length and type is checked, so that what comes out is as sound as a parsed module. Until it is
//! disassembled, the span of a thing is the bit at which its record starts.

mod attributes;
mod calls;
mod constants;
mod control;
mod debug_info;
mod expansion;
mod findings;
mod finish;
mod function;
mod globals;
mod instruction;
mod layout;
mod metadata;
mod objc;
mod offsets;
mod old_debug_info;
mod operands;
mod pointees;
mod summary;
mod symbols;
mod tbaa;
mod types;
mod upgrade;
mod values;

use rustc_hash::FxHashMap;

use super::contents::Place;
use super::producer::release_in;
use super::schema::{self, block_info, identification, module};
use super::stream::{Entry, Record, Stream};
use super::{Contents, Error, Tables};
use crate::ir::{AttrList, BundleTag, Comdat, Dialect, MdKind, Module, Span, Str, SyncScope, Type};
use crate::progress::{Meter, Stage};
pub use debug_info::{has_current_columns, size_is_metadata_bit};
pub use findings::{Checked, Finding, check};
pub use finish::Loaded;
pub use metadata::split_strings;
pub use summary::Summary;

type Result<T> = std::result::Result<T, Error>;

/// Reads one of the modules of a file, and stops at the first error.
pub fn read(file: &[u8], index: usize, dialect: Dialect) -> Result<Loaded> {
    let contents = Contents::of(file)?;
    let mut reader = Reader::new(&contents, index, dialect)?;
    reader.file(&contents)?;
    let warnings = reader.finish();
    match reader.findings.first_error(file, index) {
        Some(error) => Err(error),
        None => Ok(reader.into_loaded(warnings)),
    }
}

/// The module just as the file has it: without the upgrades that loading makes, and not verified.
pub fn read_as_written(file: &[u8], index: usize, dialect: Dialect) -> Result<Module> {
    let contents = Contents::of(file)?;
    let mut reader = Reader::new(&contents, index, dialect)?;
    reader.file(&contents)?;
    reader.module.unique_metadata();
    Ok(reader.module)
}

/// The lists that later records refer to by number.
#[derive(Default)]
struct Lists {
    types: Vec<Type>,
    attribute_groups: FxHashMap<u64, attributes::Group>,
    attribute_lists: Vec<AttrList>,
    has_untyped_attributes: bool,
    has_missing_group: bool,
    has_constants: bool,
    sections: Vec<Str>,
    collectors: Vec<Str>,
    comdats: Vec<Comdat>,
    metadata_kinds: FxHashMap<u64, MdKind>,
    bundle_tags: Vec<BundleTag>,
    sync_scopes: Vec<SyncScope>,
}

struct Reader<'a> {
    stream: Stream<'a>,
    record: Record<'a>,
    /// The index of the record's next operand.
    cursor: usize,
    place: Place<'a>,
    /// As the identification block has it, like `LLVM19.1.7`.
    producer: Vec<u8>,
    /// From version 1 on, operands are relative. From version 2 on, the names of globals are in the string table.
    version: u64,
    /// How many more items may be made that take no bits in the file, such as a function's arguments.
    budget: u64,
    module: Module,
    lists: Lists,
    globals: globals::Globals,
    values: values::Values,
    metadata: metadata::Nodes,
    body: function::Body,
    callees: calls::Callees,
    pointees: pointees::Pointees,
    offsets: offsets::Offsets,
    names: symbols::Names,
    old_debug_info: old_debug_info::Pending,
    tables: Tables,
    findings: findings::Findings,
    summary: Option<Summary>,
}

impl<'a> Reader<'a> {
    fn new(contents: &Contents<'a>, index: usize, dialect: Dialect) -> Result<Self> {
        let bytes = contents.container.bytes;
        let Some(&place) = contents.modules.get(index) else {
            let missing = || Error::new(bytes.len() as u64 * 8, "expected a module block, but the file ends");
            return Err(contents.errors.first().cloned().unwrap_or_else(missing));
        };
        Ok(Reader {
            stream: Stream::new(bytes, place.start),
            record: Record::default(),
            cursor: 0,
            place,
            producer: Vec::new(),
            version: 0,
            budget: bytes.len() as u64 * 8 + (1 << 20),
            module: Module::new(dialect),
            lists: Lists::default(),
            globals: Default::default(),
            values: Default::default(),
            metadata: Default::default(),
            body: Default::default(),
            callees: Default::default(),
            pointees: Default::default(),
            offsets: Default::default(),
            names: Default::default(),
            old_debug_info: Default::default(),
            tables: Tables::default(),
            findings: Default::default(),
            summary: None,
        })
    }

    /// What is wrong with the records comes before what is wrong with their frame, which a cut file has too.
    fn file(&mut self, contents: &Contents) -> Result<()> {
        let read = self.identification().and_then(|()| self.module_block());
        self.note_misfits(contents);
        for error in &contents.errors {
            self.findings.add(error.clone());
        }
        read?;
        if let Some(error) = self.globals.first_name.take().filter(|_| contents.is_whole) {
            self.findings.add(error);
        }
        if !self.metadata.replaced.is_empty() {
            self.module.map_metadata(|md| self.metadata.replaced.get(&md).copied().unwrap_or(md));
        }
        if !self.findings.is_incomplete() {
            self.upgrade_old_debug_info();
        }
        Ok(())
    }

    fn identification(&mut self) -> Result<()> {
        let Some(start) = self.place.identification else { return Ok(()) };
        self.stream.jump(start);
        self.entry()?;
        loop {
            let entry = self.entry()?;
            let read = match (entry, self.record.code) {
                (Entry::End, _) => return Ok(()),
                (Entry::Abbrev, _) => Ok(()),
                (Entry::Record, identification::STRING) => self.text().map(|text| self.producer = text),
                (Entry::Record, identification::EPOCH) => self.up_to(0, "an epoch").map(drop),
                (Entry::Record, _) => self.expected("a STRING or an EPOCH record"),
                (Entry::Enter { .. }, _) => return self.expected("no block inside the identification block"),
            };
            self.recover(read)?;
        }
    }

    fn module_block(&mut self) -> Result<()> {
        self.stream.jump(self.place.start);
        self.entry()?;
        let total = self.stream.remaining();
        let mut meter = Meter::start(Stage::ReadBitcode, (total / 8) as usize);
        loop {
            meter.reach((total.saturating_sub(self.stream.remaining()) / 8) as usize);
            match self.entry()? {
                Entry::Enter { id, .. } => self.module_part(id)?,
                Entry::Record => {
                    let read = self.module_record();
                    self.recover(read)?;
                }
                Entry::End => return self.end_module(),
                Entry::Abbrev => {}
            }
        }
    }

    fn module_part(&mut self, id: u32) -> Result<()> {
        let lists = &self.lists;
        let is_second = match id {
            schema::types::ID => !lists.types.is_empty(),
            schema::attribute_groups::ID => !lists.attribute_groups.is_empty(),
            schema::attribute_lists::ID => !lists.attribute_lists.is_empty(),
            schema::bundle_tags::ID => !lists.bundle_tags.is_empty(),
            schema::sync_scopes::ID => !lists.sync_scopes.is_empty(),
            _ => false,
        };
        if is_second {
            return self.expected(format_args!("only one {}", schema::block_name(id)));
        }
        // LLVM enters each group or type that it has looked for in vain, and then takes its table for a second one.
        let is_late = match id {
            schema::types::ID => lists.has_constants,
            schema::attribute_groups::ID => lists.has_missing_group,
            _ => false,
        };
        if is_late {
            return self.expected(format_args!("the {} before the blocks that use it", schema::block_name(id)));
        }
        self.lists.has_constants |= id == schema::constants::ID;
        match id {
            block_info::ID => self.block_info(),
            schema::types::ID => self.type_block(),
            schema::attribute_groups::ID => self.records(Self::attribute_group),
            schema::attribute_lists::ID => self.records(Self::attribute_list),
            schema::constants::ID => self.constant_block().and_then(|()| self.set_global_operands()),
            schema::metadata_kinds::ID => self.records(|reader| match reader.record.code {
                schema::metadata_kinds::KIND => reader.metadata_kind(),
                _ => reader.skip_record(),
            }),
            schema::metadata::ID => self.metadata_block(),
            schema::use_lists::ID => self.records(Self::use_list),
            schema::symbols::ID => self.module_symbols(),
            schema::function::ID => self.function_block(),
            schema::bundle_tags::ID => self.records(|reader| {
                let name = reader.listed_name(schema::bundle_tags::OPERAND_BUNDLE_TAG)?;
                reader.lists.bundle_tags.push(reader.module.bundle_tags.intern(name));
                Ok(())
            }),
            schema::sync_scopes::ID => {
                self.records(|reader| {
                    let name = reader.listed_name(schema::sync_scopes::SYNC_SCOPE_NAME)?;
                    reader.lists.sync_scopes.push(reader.module.sync_scopes.intern(name));
                    Ok(())
                })?;
                self.recover(self.require(!self.lists.sync_scopes.is_empty(), "at least one name in this block"))
            }
            schema::summary::ID | schema::full_summary::ID => self.summary_block(),
            schema::module_paths::ID => {
                self.summary = Some(Summary::Index);
                self.records(|_| Ok(()))
            }
            _ => self.skip_block(id),
        }
    }

    /// The stream itself keeps the abbreviations.
    fn block_info(&mut self) -> Result<()> {
        let mut has_heir = false;
        self.records(|reader| match reader.record.code {
            block_info::SETBID => reader.next("a block ID").map(|_| has_heir = true),
            block_info::BLOCKNAME | block_info::SETRECORDNAME => {
                reader.require(has_heir, "a SETBID record before this")
            }
            _ => reader.skip_record(),
        })
    }

    /// The only kind of record in its block.
    fn listed_name(&mut self, code: u32) -> Result<Str> {
        if self.record.code != code {
            let name = schema::record_name(self.record.block.unwrap_or(module::ID), code);
            return self.expected(format_args!("only {name} records in this block"));
        }
        self.string()
    }

    /// The next entry of an open block.
    #[inline]
    fn entry(&mut self) -> Result<Entry> {
        self.cursor = 0;
        let entry = self.stream.next(&mut self.record)?.unwrap_or(Entry::End);
        // Only in metadata is a blob more than another way to write an array of bytes.
        if let Some(blob) = self.record.blob.filter(|_| self.record.block != Some(schema::metadata::ID)) {
            self.record.operands.extend(blob.iter().map(|&byte| u64::from(byte)));
        }
        Ok(entry)
    }

    /// Gives each record of the open block to `read`, and leaves the block.
    #[inline]
    fn records(&mut self, mut read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        loop {
            match self.entry()? {
                Entry::Record => {
                    let read = read(self);
                    self.recover(read)?;
                }
                Entry::End => return Ok(()),
                Entry::Enter { id, .. } => self.skip_block(id)?,
                Entry::Abbrev => {}
            }
        }
    }

    /// A block that has no meaning here is skipped by its length, whatever is in it.
    fn skip_block(&mut self, id: u32) -> Result<()> {
        self.tolerate(format_args!("LLVM skips a {} in this place", schema::block_name(id)));
        let is_skipped = self.stream.skip_block();
        self.require(is_skipped, "the length of a block that ends inside the file")
    }

    fn skip_record(&mut self) -> Result<()> {
        if self.is_from_newer_llvm() {
            return self.unknown("a record");
        }
        self.tolerate("LLVM skips a record with this code");
        Ok(())
    }

    /// Then a code that we do not know need not be a fault.
    fn is_from_newer_llvm(&self) -> bool {
        release_in(&self.producer).is_some_and(|release| release > Dialect::NEWEST.major())
    }

    fn span(&self) -> Span {
        Span::new(self.record.bit as usize, self.record.bit as usize)
    }
}
