//! Reads a module from the bitcode of LLVM 19 to 22, and of older releases as far as their records are the same.
//!
//! Values are created and used in the order in which LLVM's reader does it, since use-list blocks undo exactly that
//! order. Every ID, length and type is checked, so that what comes out is as sound as a parsed module. Until it is
//! disassembled, the span of a thing is the bit at which its record starts.

mod attributes;
mod constants;
mod control;
mod debug_info;
mod finish;
mod function;
mod globals;
mod instruction;
mod layout;
mod metadata;
mod operands;
mod types;
mod upgrade;
mod values;

use rustc_hash::FxHashMap;

use super::outline::{Kind, Outline};
use super::schema::{self, identification, module, string_table};
use super::stream::{Entry, Record, Stream};
use super::{Container, Error, Tables};
use crate::ir::{AttrList, BundleTag, Comdat, Dialect, MdKind, Module, Span, Str, SyncScope, Type};
pub use debug_info::{has_current_columns, size_is_metadata_bit};
pub use finish::Loaded;
pub use metadata::split_strings;

type Result<T> = std::result::Result<T, Error>;

pub fn read(file: &[u8], dialect: Dialect) -> Result<Loaded> {
    let container = Container::open(file)?;
    let mut reader = Reader::new(&container, dialect);
    reader.file()?;
    // The verifier knows only the bit of the record that it objects to.
    reader.finish().map_err(|error| {
        let outline = Outline::new(file.into());
        let item = outline.item_at(error.bit).map(|item| outline.item(item)).filter(|item| item.kind == Kind::Record);
        Error { block: item.map(|item| item.block), code: item.map(|item| item.code), ..error }
    })
}

/// The module just as the file has it: without the upgrades that loading makes, and not verified.
pub fn read_as_written(file: &[u8], dialect: Dialect) -> Result<Module> {
    let mut reader = Reader::new(&Container::open(file)?, dialect);
    reader.file()?;
    reader.module.unique_metadata();
    Ok(reader.module)
}

/// The string table comes after the module whose names it holds.
pub fn find_string_table<'a>(container: &Container<'a>) -> Option<&'a [u8]> {
    let (mut stream, mut record) = (Stream::new(container.bytes, container.start), Record::default());
    loop {
        match stream.next(&mut record).ok()?? {
            Entry::Enter { id, .. } if id != string_table::ID && !stream.skip_block() => return None,
            Entry::Record if record.code == string_table::BLOB => return record.blob,
            _ => {}
        }
    }
}

/// The lists that later records refer to by number.
#[derive(Default)]
struct Lists {
    types: Vec<Type>,
    /// What each typed pointer of an older file pointed to, by type ID.
    pointees: FxHashMap<u64, u64>,
    attribute_groups: FxHashMap<u64, attributes::Group>,
    attribute_lists: Vec<AttrList>,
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
    string_table: Option<&'a [u8]>,
    /// From version 2 on, the names of globals are in the string table.
    version: u64,
    /// How many more items may be made that take no bits in the file, such as a function's arguments.
    budget: u64,
    module: Module,
    lists: Lists,
    globals: globals::Globals,
    values: values::Values,
    metadata: metadata::Nodes,
    body: function::Body,
    tables: Tables,
    warnings: Vec<String>,
}

impl<'a> Reader<'a> {
    fn new(container: &Container<'a>, dialect: Dialect) -> Self {
        Reader {
            stream: Stream::new(container.bytes, container.start),
            record: Record::default(),
            cursor: 0,
            string_table: find_string_table(container),
            version: 0,
            budget: container.bytes.len() as u64 * 8 + (1 << 20),
            module: Module::new(dialect),
            lists: Lists::default(),
            globals: Default::default(),
            values: Default::default(),
            metadata: Default::default(),
            body: Default::default(),
            tables: Tables::default(),
            warnings: Vec::new(),
        }
    }

    fn file(&mut self) -> Result<()> {
        let mut modules = 0;
        while let Some(Entry::Enter { id, .. }) = self.stream.next(&mut self.record)? {
            modules += usize::from(id == module::ID);
            match id {
                identification::ID => self.records(Self::identification)?,
                module::ID if modules == 1 => self.module_block()?,
                // What follows the string table need not be bitcode.
                string_table::ID if modules > 0 && self.string_table.is_some() => break,
                _ => self.skip_block()?,
            }
        }
        match modules {
            0 => return self.expected("a module block, but the file ends"),
            1 => {}
            _ => self.warnings.push(format!("the file holds {modules} modules; only the first is read")),
        }
        if !self.metadata.replaced.is_empty() {
            self.module.map_metadata(|md| self.metadata.replaced.get(&md).copied().unwrap_or(md));
        }
        if self.version < 2 {
            self.warnings
                .push("may differ from LLVM, which makes more upgrades to bitcode from before LLVM 5".to_owned());
        }
        self.require(self.version < 2 || self.string_table.is_some(), "a string table after the module")
    }

    fn identification(&mut self) -> Result<()> {
        match (self.record.code, self.record.operands.first()) {
            (identification::EPOCH, Some(epoch @ 1..)) => self.unsupported(format!("bitcode of epoch {epoch}")),
            _ => Ok(()),
        }
    }

    fn module_block(&mut self) -> Result<()> {
        loop {
            match self.entry()? {
                Entry::Enter { id, .. } => self.module_part(id)?,
                Entry::Record => self.module_record()?,
                Entry::End => return self.end_module(),
                Entry::Abbrev => {}
            }
        }
    }

    fn module_part(&mut self, id: u32) -> Result<()> {
        match id {
            schema::types::ID => self.type_block(),
            schema::attribute_groups::ID => self.records(Self::attribute_group),
            schema::attribute_lists::ID => self.records(Self::attribute_list),
            schema::constants::ID => self.constant_block().and_then(|()| self.set_global_operands()),
            schema::metadata_kinds::ID => self.records(Self::metadata_kind),
            schema::metadata::ID => self.metadata_block(),
            schema::use_lists::ID => self.records(Self::use_list),
            schema::symbols::ID => self.records(Self::symbol),
            schema::function::ID => self.function_block(),
            schema::bundle_tags::ID => self.records(|reader| {
                let name = reader.string()?;
                reader.lists.bundle_tags.push(reader.module.bundle_tags.intern(name));
                Ok(())
            }),
            schema::sync_scopes::ID => self.records(|reader| {
                let name = reader.string()?;
                reader.lists.sync_scopes.push(reader.module.sync_scopes.intern(name));
                Ok(())
            }),
            _ => self.skip_block(),
        }
    }

    /// The next entry of an open block.
    #[inline]
    fn entry(&mut self) -> Result<Entry> {
        self.cursor = 0;
        Ok(self.stream.next(&mut self.record)?.unwrap_or(Entry::End))
    }

    /// Gives each record of the open block to `read`, and leaves the block.
    #[inline]
    fn records(&mut self, mut read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut depth = 0;
        loop {
            match self.entry()? {
                Entry::Record if depth == 0 => read(self)?,
                Entry::End if depth == 0 => return Ok(()),
                Entry::End => depth -= 1,
                Entry::Enter { .. } => depth += 1,
                Entry::Record | Entry::Abbrev => {}
            }
        }
    }

    /// Walks through a block rather than over it, so that damage is reported where it is.
    fn skip_block(&mut self) -> Result<()> {
        self.records(|_| Ok(()))
    }

    fn span(&self) -> Span {
        Span::new(self.record.bit as usize, self.record.bit as usize)
    }
}
