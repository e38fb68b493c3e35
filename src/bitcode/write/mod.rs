//! Writes a module as the `llvm-as` of its release does: the same records, with the same abbreviations, in the same order.
//!
//! Every ID and shuffle comes from the enumerator. The linker's symbol table is left out; linkers rebuild it.

mod abbrevs;
mod attributes;
mod constants;
mod function;
mod globals;
mod instruction;
mod metadata;
mod types;

use rustc_hash::FxHashMap;

use super::container::{MAGIC, wrap};
use super::schema::{bundle_tags, identification, module, string_table, symbols, sync_scopes, use_lists};
use super::stream::Encoding::*;
use super::stream::{BitWriter, UNABBREVIATED};
use super::{Body, Tables};
use crate::enumerate::{Enumerator, Profile};
use crate::ir::{Dialect, Global, Inst, Keyword, Module, Str, Type, Value};
use crate::parallel;
use crate::trace::Silent;
use crate::uselist::{self, ReadingOrder, Shuffles};

/// LLVM names the producer in its errors, so this says who really wrote the file.
const PRODUCER: &str = concat!("irscope", env!("CARGO_PKG_VERSION"));

/// `file_name` is the `source_filename` of a module that has none.
pub fn write(module: &Module, file_name: &str, use_list_order: bool) -> Vec<u8> {
    let (ids, shuffles) = number(module, use_list_order);
    Writer::new(module, file_name, ids, &shuffles).file(&mut Writer::shared_bodies)
}

/// Also tells what the IDs in the file stand for.
pub fn write_with_tables(module: &Module, file_name: &str, use_list_order: bool) -> (Vec<u8>, Tables) {
    let (ids, shuffles) = number(module, use_list_order);
    let mut tables = Tables {
        types: ids.types().to_vec(),
        comdats: ids.comdats().to_vec(),
        values: ids.values().iter().copied().map(Some).collect(),
        metadata: ids.metadata().iter().collect(),
        bodies: Vec::new(),
    };
    let mut note = |function, ids: &Enumerator| {
        tables.bodies.push(Body {
            function,
            values: ids.values()[tables.values.len()..].iter().copied().map(Some).collect(),
            metadata: ids.metadata().iter().collect(),
            insts: module.function_insts(function).collect(),
            records: module.function_insts(function).flat_map(|inst| module.records(inst)).collect(),
        });
    };
    let mut writer = Writer::new(module, file_name, ids, &shuffles);
    (writer.file(&mut |writer| writer.bodies(&module.functions, &mut note)), tables)
}

fn number(module: &Module, use_list_order: bool) -> (Enumerator<'_>, Shuffles) {
    let predict = || uselist::predict(&ReadingOrder::new(module, &uselist::Reader::LLVM_22, &mut Silent), &mut Silent);
    parallel::join(
        parallel::pays(module.insts.len()),
        || Enumerator::new(module, &Profile::LLVM_22, use_list_order),
        || use_list_order.then(predict).unwrap_or_default(),
    )
}

/// Each function with a body: its value ID, and the word at which its block starts.
type Offsets = Vec<[u64; 2]>;

struct Writer<'m> {
    module: &'m Module,
    file_name: &'m str,
    ids: Enumerator<'m>,
    shuffles: &'m Shuffles,
    out: BitWriter,
    /// The operands of the record that is being built.
    record: Vec<u64>,
    /// The ID that the next instruction's result gets.
    next_value: u32,
    /// What has a name in the function that is being written.
    named: Vec<(Value, Str)>,
    /// Its instructions that have attachments, with their positions.
    attached: Vec<(u32, Inst)>,
    has_block_addresses: bool,
    string_table: Vec<u8>,
    string_offsets: FxHashMap<&'m [u8], u64>,
}

/// The width of a field that holds the numbers up to `largest`.
fn width_for(largest: usize) -> u8 {
    (usize::BITS - largest.leading_zeros()) as u8
}

/// An absent keyword has the code 0.
fn code_of(keyword: Option<impl Keyword>) -> u64 {
    keyword.map_or(0, Keyword::code)
}

impl<'m> Writer<'m> {
    fn new(module: &'m Module, file_name: &'m str, ids: Enumerator<'m>, shuffles: &'m Shuffles) -> Self {
        Writer {
            module,
            file_name,
            ids,
            shuffles,
            out: BitWriter::default(),
            record: Vec::new(),
            next_value: 0,
            named: Vec::new(),
            attached: Vec::new(),
            has_block_addresses: module.has_block_addresses(),
            string_table: Vec::new(),
            string_offsets: FxHashMap::default(),
        }
    }

    /// `bodies` writes the function blocks.
    fn file(&mut self, bodies: &mut dyn FnMut(&mut Self) -> Offsets) -> Vec<u8> {
        self.out.fixed(u32::from_le_bytes(MAGIC), 32);
        self.identification();
        self.module_block(bodies);
        self.out.enter(string_table::ID, 3);
        let abbrev = self.out.define(&[abbrevs::code(string_table::BLOB), Blob]);
        // LLVM takes an empty table for a missing one.
        let strings = if self.string_table.is_empty() { &[0][..] } else { &self.string_table };
        self.out.blob(abbrev, string_table::BLOB, &[], strings);
        self.out.exit();
        wrap(std::mem::take(&mut self.out).finish(), &String::from_utf8_lossy(&self.module.triple))
    }

    fn identification(&mut self) {
        self.out.enter(identification::ID, 5);
        let abbrev = self.out.define(&[abbrevs::code(identification::STRING), Array, Char6]);
        // A reader takes a file that names no release for the default one.
        let producer = match self.module.dialect {
            dialect if dialect == Dialect::default() => PRODUCER.to_owned(),
            dialect => format!("{PRODUCER}_as_LLVM{}", dialect.major()),
        };
        self.char6_or_plain(abbrev, identification::STRING, producer.as_bytes());
        let abbrev = self.out.define(&[abbrevs::code(identification::EPOCH), Vbr(6)]);
        self.out.record(abbrev, identification::EPOCH, &[0u8]);
        self.out.exit();
    }

    fn module_block(&mut self, bodies: &mut dyn FnMut(&mut Self) -> Offsets) {
        let m = self.module;
        self.out.enter(module::ID, 3);
        self.out.plain(module::VERSION, &[2u8]);
        abbrevs::write_block_info(&mut self.out, width_for(self.ids.types().len()), m.dialect);
        self.type_table();
        self.attribute_tables();
        self.globals();
        let abbrev = self.out.define(&[abbrevs::code(module::VSTOFFSET), Fixed(32)]);
        self.out.record(abbrev, module::VSTOFFSET, &[0u8]);
        let symbols_offset = self.out.position() - 32;
        self.module_constants();
        self.metadata_kinds();
        self.module_metadata();
        self.use_lists(None);
        self.name_list(bundle_tags::ID, 3, m.bundle_tags.iter().map(|(_, name)| name));
        self.name_list(sync_scopes::ID, 2, m.sync_scopes.iter().map(|(_, name)| name));

        let bodies = bodies(self);
        self.out.patch(symbols_offset, (self.out.position() / 32) as u32);
        self.out.enter(symbols::ID, 4);
        let abbrev = self.out.define(&[abbrevs::code(symbols::FNENTRY), Vbr(8), Vbr(8)]);
        bodies.iter().for_each(|body| self.out.record(abbrev, symbols::FNENTRY, body));
        self.out.exit();
        self.out.exit();
    }

    fn name_list(&mut self, block: u32, width: u8, names: impl Iterator<Item = Str>) {
        let code =
            if block == bundle_tags::ID { bundle_tags::OPERAND_BUNDLE_TAG } else { sync_scopes::SYNC_SCOPE_NAME };
        self.out.enter(block, width);
        names.for_each(|name| self.signed_text(code, &self.module[name]));
        self.out.exit();
    }

    fn use_lists(&mut self, function: Option<Global>) {
        let shuffles = self.shuffles.of(function);
        if shuffles.len() == 0 {
            return;
        }
        self.out.enter(use_lists::ID, 3);
        for (value, indices) in shuffles {
            self.record.extend(indices.iter().map(|&index| u64::from(index)));
            self.record.push(self.value_id(value));
            let code = if value.as_block().is_some() { use_lists::BB } else { use_lists::DEFAULT };
            self.emit(UNABBREVIATED, code);
        }
        self.out.exit();
    }

    #[inline]
    fn emit(&mut self, abbrev: u32, code: u32) {
        self.out.wide_record(abbrev, code, &self.record);
        self.record.clear();
    }

    #[inline]
    fn push(&mut self, operand: impl Into<u64>) {
        self.record.push(operand.into());
    }

    #[inline]
    fn push_type(&mut self, ty: Type) {
        self.push(self.ids.type_id(ty));
    }

    /// Blocks and metadata are numbered apart from other values.
    #[inline]
    fn value_id(&self, value: Value) -> u64 {
        self.ids.value_id(value).into()
    }

    #[inline]
    fn push_absolute(&mut self, value: Value) {
        self.push(self.value_id(value));
    }

    /// LLVM widens most strings from a signed `char`, so a byte over 127 becomes a huge operand.
    fn push_chars(&mut self, text: &[u8]) {
        self.record.extend(text.iter().map(|&byte| byte as i8 as u64));
    }

    /// Ends a record with characters.
    fn signed_text(&mut self, code: u32, text: &[u8]) {
        self.push_chars(text);
        self.emit(UNABBREVIATED, code);
    }

    /// These strings pass through a 32-bit operand.
    fn plain_text(&mut self, code: u32, text: &[u8]) {
        self.out.plain(code, &text.iter().map(|&byte| byte as i8 as u32).collect::<Vec<_>>());
    }

    fn char6_or_plain(&mut self, abbrev: u32, code: u32, text: &[u8]) {
        match super::stream::narrowest_element(text) {
            Char6 => self.out.record(abbrev, code, text),
            _ => self.plain_text(code, text),
        }
    }
}
