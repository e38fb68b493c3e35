//! The layout of the specialized metadata nodes.
//!
//! A node is its operands, in the order in which LLVM holds them, and its integers. A [`Schema`] says which field
//! is which. Three kinds have more after their fixed fields: `DIExpression` has its elements as integers,
//! `GenericDINode` has further operands, and a [`FieldType::Wide`] field is its width in bits and then its words.

mod duplicates;
pub mod expression;
mod field;
pub mod names;
mod table;

use std::sync::OnceLock;

use smallvec::SmallVec;

use self::field::FIELD_NAMES;
pub use self::field::{DiField, FieldType, NO_ADDRESS_SPACE, NO_LANGUAGE_NAME, Show, Spec};
pub use self::table::DiKind;
use super::{Dialect, Md};

/// No kind has more fixed operands, or more integers with its obsolete fields.
const MOST_OPERANDS: usize = 20;
const MOST_INTS: usize = 16;

/// The contents of a node that is being read.
pub type Operands = SmallVec<[Option<Md>; MOST_OPERANDS]>;
pub type Ints = SmallVec<[u64; MOST_INTS]>;

/// A kind's entry in the table.
struct Row {
    fields: &'static [(DiField, Spec)],
    operands: &'static [DiField],
    code: u32,
    version: u64,
    record: &'static [DiField],
    trailer: &'static [DiField],
}

/// A field of one kind of node, and where it is stored.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub key: DiField,
    pub name: &'static str,
    pub label: Label,
    pub spec: Spec,
    /// The index among the operands, the integers or the wide integers, as `spec.ty` says.
    pub slot: usize,
}

/// A field's name with the colon and the space after it, in a fixed size, so that comparing or copying needs no loop.
#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub bytes: [u8; Self::SIZE],
    /// All ones where there is a byte of the label.
    mask: [u8; Self::SIZE],
    pub len: usize,
}

impl Label {
    pub const SIZE: usize = 32;

    fn new(name: &str) -> Label {
        let mut label = Label { bytes: [0; Self::SIZE], mask: [0; Self::SIZE], len: name.len() + 2 };
        label.bytes[..label.len].copy_from_slice(&[name.as_bytes(), b": "].concat());
        label.mask[..label.len].fill(u8::MAX);
        label
    }

    #[inline]
    pub fn starts(&self, text: &[u8; Self::SIZE]) -> bool {
        let word = |bytes: &[u8; Self::SIZE], index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        let is_same = |index| word(text, index) & word(&self.mask, index) == word(&self.bytes, index);
        is_same(0) && (self.len <= 8 || (1..Self::SIZE / 8).all(is_same))
    }
}

/// The layout of one kind of node in one dialect.
#[derive(Debug)]
pub struct Schema {
    /// In print order.
    pub fields: Vec<Field>,
    /// The number of fixed operands.
    pub operand_count: usize,
    /// The field that each fixed operand is.
    pub operand_order: Vec<DiField>,
    /// The number of fixed integers.
    pub int_count: usize,
    /// The default of each fixed integer, and after those of each obsolete field.
    pub defaults: Vec<u64>,
    /// A bit for each of `fields` that the text must give.
    pub required: u32,
    /// The code of the bitcode record.
    pub code: u32,
    /// The bits that the record's first operand has besides `distinct`.
    pub version: u64,
    /// The record's further operands. Those of `DIEnumerator` and the variable parts of others are not listed.
    pub record: Vec<DiField>,
    /// The operands that follow the wide integers.
    pub trailer: Vec<DiField>,
    positions: [u8; FIELD_NAMES.len()],
    padded_defaults: [u64; MOST_INTS],
}

impl Schema {
    fn new(row: &Row, dialect: Dialect) -> Self {
        let own = row.fields.iter().filter(|(_, spec)| spec.releases.contains(dialect));
        let is_present = |&key: &DiField| key == DiField::Unused || own.clone().any(|field| field.0 == key);
        let present = |keys: &[DiField]| keys.iter().copied().filter(is_present).collect::<Vec<_>>();
        let operands = present(row.operands);
        let mut fields = Vec::new();
        let mut positions = [u8::MAX; FIELD_NAMES.len()];
        let (mut defaults, mut int_count, mut wide_count) = (Vec::new(), 0, 0);
        for &(key, spec) in own.clone() {
            let slot = match spec.ty {
                FieldType::Wide => {
                    wide_count += 1;
                    wide_count - 1
                }
                ty if ty.is_operand() => operands.iter().position(|&at| at == key).unwrap_or(operands.len()),
                _ => {
                    int_count += usize::from(!matches!(spec.show, Show::Obsolete));
                    defaults.push(spec.default);
                    defaults.len() - 1
                }
            };
            positions[key as usize] = fields.len() as u8;
            fields.push(Field { key, name: key.name(), label: Label::new(key.name()), spec, slot });
        }
        let Row { code, version, .. } = *row;
        let required = fields.iter().rev().fold(0, |bits, field| bits << 1 | u32::from(field.spec.required));
        Self {
            fields,
            operand_count: operands.len(),
            operand_order: operands,
            int_count,
            padded_defaults: std::array::from_fn(|slot| defaults.get(slot).copied().unwrap_or(0)),
            defaults,
            required,
            code,
            version,
            record: present(row.record),
            trailer: present(row.trailer),
            positions,
        }
    }

    #[inline]
    pub fn null_operands(&self) -> Operands {
        Operands::from_buf_and_len([None; MOST_OPERANDS], self.operand_count)
    }

    /// [`Self::defaults`], copied in a fixed size, which needs no call.
    #[inline]
    pub fn default_ints(&self) -> Ints {
        Ints::from_buf_and_len(self.padded_defaults, self.defaults.len())
    }

    /// The index of a field in [`Self::fields`].
    pub fn position(&self, key: DiField) -> Option<usize> {
        Some(self.positions[key as usize]).filter(|&position| position != u8::MAX).map(usize::from)
    }

    pub fn field(&self, key: DiField) -> Option<&Field> {
        self.fields.get(usize::from(self.positions[key as usize]))
    }
}

impl DiKind {
    /// The kind that a metadata record's code stands for.
    pub fn from_code(code: u32) -> Option<Self> {
        table::ROWS.iter().find(|row| row.2.code == code).map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        table::ROWS[self as usize].1
    }

    #[inline]
    pub fn schema(self, dialect: Dialect) -> &'static Schema {
        static SCHEMAS: [OnceLock<Vec<Schema>>; Dialect::ALL.len()] = [const { OnceLock::new() }; Dialect::ALL.len()];
        &SCHEMAS[dialect as usize].get_or_init(|| schemas(dialect))[self as usize]
    }
}

/// The schema of each kind, in the order of the kinds.
fn schemas(dialect: Dialect) -> Vec<Schema> {
    let replaced = if dialect.is_current() { &[] } else { table::ROWS_3_9 };
    let schema = |(kind, _, row): &(DiKind, &str, Row)| {
        Schema::new(replaced.iter().find(|old| old.0 == *kind).map_or(row, |old| &old.1), dialect)
    };
    table::ROWS.iter().map(schema).collect()
}

/// A node's contents, to be read by the names of its fields. A field that the kind lacks reads as null or 0.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub schema: &'static Schema,
    pub operands: &'a [Option<Md>],
    pub ints: &'a [u64],
}

impl<'a> Fields<'a> {
    pub fn operand(self, key: DiField) -> Option<Md> {
        let field = self.schema.field(key).filter(|field| field.spec.ty.is_operand())?;
        *self.operands.get(field.slot)?
    }

    pub fn int(self, key: DiField) -> u64 {
        let field = self.schema.field(key).filter(|field| !field.spec.ty.is_operand());
        field.and_then(|field| self.ints.get(field.slot).copied()).unwrap_or(0)
    }

    /// The width in bits and the words, lowest first, of the wide integer at `slot`. There is a word for
    /// every 64 bits or part of them.
    pub fn wide(self, slot: usize) -> Option<(u32, &'a [u64])> {
        let split = |ints: &'a [u64]| {
            let (&width, rest) = ints.split_first()?;
            let (words, rest) = rest.split_at_checked(width.div_ceil(64) as usize)?;
            Some((width as u32, words, rest))
        };
        let mut rest = self.ints.get(self.schema.int_count..)?;
        for _ in 0..slot {
            rest = split(rest)?.2;
        }
        split(rest).map(|(width, words, _)| (width, words))
    }
}
