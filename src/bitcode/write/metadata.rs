//! Metadata blocks: strings, wrapped values, nodes, and the index that lets a reader load them lazily.

use super::Writer;
use super::abbrevs::code;
use crate::bitcode::packing::{PTR_AUTH_FIELDS, VERSIONED_LANGUAGE, active_words, header_flag, push_words};
use crate::bitcode::schema::{metadata::*, metadata_kinds};
use crate::bitcode::stream::Encoding::*;
use crate::bitcode::stream::{BitWriter, UNABBREVIATED};
use crate::ir::debug_info::{DiField, Fields, NO_ADDRESS_SPACE, NO_LANGUAGE_NAME};
use crate::ir::{Attachment, DiKind, Dialect, Md, MdData, Node, NodeKind};

/// The module's block has an index if it holds more than this many records besides strings.
const INDEX_THRESHOLD: usize = 25;

/// Function blocks define these when they first need them.
#[derive(Default)]
struct Abbrevs {
    location: Option<u32>,
    generic: Option<u32>,
}

impl Abbrevs {
    fn of(&mut self, kind: DiKind, out: &mut BitWriter) -> u32 {
        let (slot, rest) = match kind {
            DiKind::Location => (&mut self.location, &[Vbr(8), Vbr(6), Vbr(6), Fixed(1), Vbr(6), Fixed(3)][..]),
            DiKind::Generic => (&mut self.generic, &[Fixed(1), Vbr(6), Array, Vbr(6)][..]),
            _ => return UNABBREVIATED,
        };
        *slot.get_or_insert_with(|| {
            out.define(&[&[code(kind.schema(Dialect::NEWEST).code), Fixed(1), Vbr(6)], rest].concat())
        })
    }
}

impl Writer<'_> {
    pub(super) fn metadata_kinds(&mut self) {
        let m = self.module;
        self.out.enter(metadata_kinds::ID, 3);
        for (kind, name) in m.md_kinds.iter() {
            self.push(kind.index() as u64);
            self.signed_text(metadata_kinds::KIND, &m[name]);
        }
        self.out.exit();
    }

    pub(super) fn module_metadata(&mut self) {
        let m = self.module;
        if self.ids.metadata().iter().next().is_none() && m.named_metadata.is_empty() {
            return;
        }
        self.out.enter(ID, 4);
        let mut abbrevs = Abbrevs::default();
        abbrevs.of(DiKind::Location, &mut self.out);
        abbrevs.of(DiKind::Generic, &mut self.out);
        let offset_abbrev = self.out.define(&[code(INDEX_OFFSET), Fixed(32), Fixed(32)]);
        let index_abbrev = self.out.define(&[code(INDEX), Array, Vbr(6)]);

        let rest = self.strings();
        let has_index = rest.len() > INDEX_THRESHOLD;
        if has_index {
            self.out.record(offset_abbrev, INDEX_OFFSET, &[0u8, 0]);
        }
        let start = self.out.position();
        let (mut index, mut previous) = (Vec::with_capacity(rest.len()), start);
        for md in rest {
            index.push(self.out.position() - std::mem::replace(&mut previous, self.out.position()));
            self.metadata_record(md, &mut abbrevs);
        }
        if has_index {
            let distance = self.out.position() - start;
            self.out.patch(start - 64, distance as u32);
            self.out.patch(start - 32, (distance >> 32) as u32);
            self.out.wide_record(index_abbrev, INDEX, &index);
        }
        self.named_metadata();
        self.declaration_attachments();
        self.out.exit();
    }

    pub(super) fn function_metadata(&mut self) {
        if self.ids.metadata().iter().next().is_some() {
            self.out.enter(ID, 3);
            let mut abbrevs = Abbrevs::default();
            self.strings().into_iter().for_each(|md| self.metadata_record(md, &mut abbrevs));
            self.out.exit();
        }
    }

    /// Writes the strings of the current scope as one record, and gives the rest of its metadata.
    fn strings(&mut self) -> Vec<Md> {
        let m = self.module;
        let all = self.ids.metadata();
        let strings = all.strings.iter().filter_map(|&md| m.metadata.as_string(md)).map(|string| &m[string]);
        let (mut lengths, mut count) = (BitWriter::default(), 0u64);
        for string in strings.clone() {
            lengths.vbr(string.len() as u64, 6);
            count += 1;
        }
        if count > 0 {
            let mut blob = lengths.finish();
            let operands = [count, blob.len() as u64];
            strings.for_each(|string| blob.extend_from_slice(string));
            let abbrev = self.out.define(&[code(STRINGS), Vbr(6), Vbr(6), Blob]);
            self.out.blob(abbrev, STRINGS, &operands, &blob);
        }
        [all.others, all.locals].concat()
    }

    fn named_metadata(&mut self) {
        let m = self.module;
        let mut abbrev = None;
        for named in &m.named_metadata {
            let abbrev = *abbrev.get_or_insert_with(|| self.out.define(&[code(NAME), Array, Fixed(8)]));
            self.out.record(abbrev, NAME, &m[named.name]);
            named.nodes.iter().for_each(|&node| self.push_metadata(node));
            self.emit(UNABBREVIATED, NAMED_NODE);
        }
    }

    fn declaration_attachments(&mut self) {
        let m = self.module;
        let declarations = m.functions.iter().filter(|&&function| m[function].is_declaration());
        for &global in declarations.chain(&m.ifuncs).chain(&m.variables) {
            if !m[global].attachments.is_empty() {
                self.push_absolute(global.into());
                self.push_attachments(&m[global].attachments);
                self.emit(UNABBREVIATED, GLOBAL_DECL_ATTACHMENT);
            }
        }
    }

    pub(super) fn push_attachments(&mut self, attachments: &[Attachment]) {
        for attachment in attachments {
            self.push(attachment.kind.index() as u64);
            self.push_metadata(attachment.node);
        }
    }

    #[inline]
    pub(super) fn push_metadata(&mut self, md: Md) {
        self.push(self.ids.metadata_id(md));
    }

    #[inline]
    pub(super) fn nullable(&self, md: Option<Md>) -> u64 {
        md.map_or(0, |md| u64::from(self.ids.metadata_id(md)) + 1)
    }

    fn metadata_record(&mut self, md: Md, abbrevs: &mut Abbrevs) {
        let m = self.module;
        let (abbrev, code) = match m.metadata.get(md) {
            MdData::String(_) => unreachable!("strings are sorted before all other metadata"),
            MdData::Value(value) => {
                self.push_type(m.type_of(value));
                self.push_absolute(value);
                (UNABBREVIATED, VALUE)
            }
            MdData::Node(node) => match node.kind {
                NodeKind::Tuple => {
                    node.operands.iter().for_each(|&operand| self.push(self.nullable(operand)));
                    (UNABBREVIATED, if node.distinct { DISTINCT_NODE } else { NODE })
                }
                NodeKind::ArgList => {
                    node.operands.iter().flatten().for_each(|&operand| self.push_metadata(operand));
                    (UNABBREVIATED, ARG_LIST)
                }
                NodeKind::Di(kind) => (abbrevs.of(kind, &mut self.out), self.debug_info(kind, node)),
            },
        };
        self.emit(abbrev, code);
    }

    fn debug_info(&mut self, kind: DiKind, node: Node) -> u32 {
        let schema = kind.schema(self.module.dialect);
        let fields = Fields { schema, operands: node.operands, ints: node.ints };
        self.push(schema.version | u64::from(node.distinct) | header_flag(kind).map_or(0, |key| fields.int(key) << 1));
        self.push_columns(fields, &schema.record);
        let wide = |slot| fields.wide(slot).unwrap_or((1, &[0]));
        match kind {
            // A location always has a scope, so that is not shifted to make room for null.
            DiKind::Location => self.record[3] = self.record[3].saturating_sub(1),
            DiKind::Expression => self.record.extend_from_slice(node.ints),
            DiKind::Generic => node.operands[1..].iter().for_each(|&operand| self.push(self.nullable(operand))),
            DiKind::File if fields.operand(DiField::Source).is_none() => drop(self.record.pop()),
            DiKind::Enumerator => {
                self.record.extend([wide(0).0.into(), self.nullable(fields.operand(DiField::Name))]);
                push_words(&mut self.record, wide(0).1);
            }
            DiKind::FixedPointType => {
                for (width, words) in [wide(0), wide(1)] {
                    self.push((active_words(words).len() as u64) << 32 | u64::from(width));
                    push_words(&mut self.record, words);
                }
            }
            _ => {}
        }
        self.push_columns(fields, &schema.trailer);
        schema.code
    }

    fn push_columns(&mut self, fields: Fields, keys: &[DiField]) {
        let mut record = std::mem::take(&mut self.record);
        record.extend(keys.iter().map(|&key| self.column(fields, key)));
        self.record = record;
    }

    #[inline]
    fn column(&self, fields: Fields, key: DiField) -> u64 {
        let Some(field) = fields.schema.field(key) else { return 0 };
        if field.spec.ty.is_operand() {
            return self.nullable(fields.operands[field.slot]);
        }
        match (key, fields.ints[field.slot]) {
            (DiField::DwarfAddressSpace, NO_ADDRESS_SPACE) | (DiField::PtrAuthKey, 0) => 0,
            (DiField::DwarfAddressSpace, space) => space + 1,
            (DiField::PtrAuthKey, _) => PTR_AUTH_FIELDS.iter().map(|&(key, shift, _)| fields.int(key) << shift).sum(),
            (DiField::Language, language) => match fields.int(DiField::SourceLanguageName) {
                NO_LANGUAGE_NAME => language,
                name => name | VERSIONED_LANGUAGE,
            },
            (_, value) => value,
        }
    }
}
