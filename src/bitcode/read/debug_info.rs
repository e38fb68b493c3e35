//! Debug-info records, read by the columns of the table in `ir::debug_info`.
//!
//! LLVM only ever adds columns at the end, so a shorter record leaves the rest at their defaults. Where a column has
//! changed its meaning, a bit of the first operand says so.

use smallvec::{SmallVec, smallvec};

use super::{Reader, Result};
use crate::bitcode::packing::{PTR_AUTH_FIELDS, VERSIONED_LANGUAGE, header_flag};
use crate::ir::debug_info::{DiField, Field, FieldType, NO_ADDRESS_SPACE, Schema};
use crate::ir::{DiKind, Dialect, Md, Node, NodeKind, limits};
use crate::num::Int;

/// A node under construction.
struct Draft {
    schema: &'static Schema,
    operands: SmallVec<[Option<Md>; 20]>,
    ints: SmallVec<[u64; 12]>,
}

impl Draft {
    fn set(&mut self, key: DiField, value: u64) {
        if let Some(field) = self.schema.field(key) {
            self.ints[field.slot] = match field.spec.ty {
                FieldType::Bool => u64::from(value != 0),
                FieldType::Unsigned(limit) if value > limit && key == DiField::Column => 0,
                FieldType::Unsigned(limit) => value & limit,
                FieldType::Signed(32) => value as i32 as u64,
                FieldType::Enum(..) | FieldType::Flags(_) => value & 0xffff_ffff,
                _ => value,
            };
        }
    }

    fn push_wide(&mut self, int: &Int) {
        self.ints.push(int.width().into());
        self.ints.extend_from_slice(int.words());
    }
}

/// The bit of the first operand that says that sizes and offsets are metadata, as they are since LLVM 21.
pub fn size_is_metadata_bit(kind: DiKind) -> u64 {
    match kind {
        DiKind::CompositeType => 4,
        DiKind::BasicType
        | DiKind::FixedPointType
        | DiKind::StringType
        | DiKind::DerivedType
        | DiKind::SubrangeType => 2,
        _ => 0,
    }
}

/// Whether a record has the columns of today's table, or the first of them.
pub fn has_current_columns(kind: DiKind, operands: &[u64]) -> bool {
    let version = kind.schema(Dialect::NEWEST).version & !size_is_metadata_bit(kind);
    let length_fits = match kind {
        DiKind::Namespace => operands.len() == 3,
        DiKind::Module => operands.len() >= 8,
        DiKind::TemplateValueParameter => operands.len() >= 6,
        DiKind::StringType => operands.len() >= 9,
        _ => true,
    };
    length_fits && operands.first().is_some_and(|header| header & version == version)
}

impl Reader<'_> {
    pub(super) fn debug_info(&mut self, kind: DiKind) -> Result<()> {
        let header = self.next("flags")?;
        if !has_current_columns(kind, &self.record.operands) {
            return self.unsupported(format_args!("the layout that {} had before LLVM 12", kind.name()));
        }
        let schema = kind.schema(self.module.dialect);
        let ints = SmallVec::from_slice(&schema.defaults[..schema.int_count]);
        let mut draft = Draft { schema, operands: smallvec![None; schema.operand_count], ints };
        if let Some(key) = header_flag(kind) {
            draft.set(key, header & 2);
        }
        self.columns(kind, header, &schema.record, &mut draft)?;
        self.tail(kind, &mut draft)?;
        self.columns(kind, header, &schema.trailer, &mut draft)?;
        if self.remaining() > 0 {
            return self.unsupported(format_args!(
                "a {} with more fields than it has in {}",
                kind.name(),
                self.module.dialect
            ));
        }
        let distinct = header & 1 != 0 || matches!(kind, DiKind::CompileUnit | DiKind::AssignId);
        self.define_node(Node { kind: NodeKind::Di(kind), distinct, operands: &draft.operands, ints: &draft.ints });
        Ok(())
    }

    #[inline]
    fn columns(&mut self, kind: DiKind, header: u64, columns: &[DiField], draft: &mut Draft) -> Result<()> {
        for &key in columns {
            match draft.schema.field(key) {
                Some(field) if self.remaining() == 0 && field.spec.required => self.next(field.name).map(drop)?,
                _ if self.remaining() == 0 => {}
                Some(field) if field.spec.ty.is_operand() => {
                    draft.operands[field.slot] = self.operand_column(kind, header, field)?;
                }
                _ => self.int_column(key, draft),
            }
        }
        Ok(())
    }

    #[inline]
    fn operand_column(&mut self, kind: DiKind, header: u64, field: &Field) -> Result<Option<Md>> {
        let operand = match field.spec.ty {
            FieldType::Size if header & size_is_metadata_bit(kind) == 0 => {
                let size = Int::new(64, self.or_zero());
                let size = self.module.const_int(size);
                return Ok(Some(self.module.metadata.value(size)));
            }
            FieldType::Node if kind == DiKind::Location => {
                Some(self.next("a scope").and_then(|id| self.node_operand(id))?)
            }
            _ => self.nullable()?,
        };
        match (field.spec.ty, operand) {
            (FieldType::Node, None) => self.wrong(format_args!("a node for `{}`", field.name)),
            (FieldType::String | FieldType::Name | FieldType::Source, Some(md))
                if self.module.metadata.as_string(md).is_none() =>
            {
                self.wrong(format_args!("a string for `{}`", field.name))
            }
            _ => Ok(operand),
        }
    }

    #[inline]
    fn int_column(&mut self, key: DiField, draft: &mut Draft) {
        let value = self.or_zero();
        match key {
            DiField::DwarfAddressSpace => draft.set(key, value.checked_sub(1).unwrap_or(NO_ADDRESS_SPACE)),
            DiField::PtrAuthKey => {
                PTR_AUTH_FIELDS
                    .iter()
                    .for_each(|&(key, shift, width)| draft.set(key, value >> shift & ((1 << width) - 1)));
            }
            DiField::Language if value & VERSIONED_LANGUAGE != 0 => draft.set(DiField::SourceLanguageName, value),
            _ => draft.set(key, value),
        }
    }

    /// The operands after the fixed columns.
    fn tail(&mut self, kind: DiKind, draft: &mut Draft) -> Result<()> {
        match kind {
            DiKind::Expression => draft.ints.extend_from_slice(self.take(self.remaining() as u64, "elements")?),
            DiKind::Generic => draft.operands.extend(self.rest(Self::nullable)?),
            DiKind::Enumerator => {
                let width = self.int_width()?;
                if let Some(name) = draft.schema.field(DiField::Name) {
                    draft.operands[name.slot] = self.operand_column(kind, 0, name)?;
                }
                draft.push_wide(&self.wide_int(width, self.remaining() as u64)?);
            }
            DiKind::FixedPointType => {
                for _ in [DiField::Numerator, DiField::Denominator] {
                    let shape = self.next("a number of words and a width")?;
                    let width = (shape as u32).clamp(1, limits::INT_BITS);
                    draft.push_wide(&self.wide_int(width, shape >> 32)?);
                }
            }
            _ => {}
        }
        Ok(())
    }
}
