//! Debug-info records, read by the columns of the table in `ir::debug_info`.
//!
//! LLVM only ever adds columns at the end, so a shorter record leaves the rest at their defaults. Where a column has
//! changed its meaning, a bit of the first operand says so, and `old_debug_info` has the columns.

use std::ops::RangeInclusive;

use super::{Reader, Result};
use crate::bitcode::packing::{PTR_AUTH_FIELDS, VERSIONED_LANGUAGE, header_flag};
use crate::ir::debug_info::names::DEFINITION;
use crate::ir::debug_info::{DiField, Field, FieldType, Fields, Ints, NO_ADDRESS_SPACE, Operands, Schema};
use crate::ir::{DiKind, Dialect, Md, Node, NodeKind, limits};
use crate::num::Int;

/// A node under construction.
pub struct Draft {
    schema: &'static Schema,
    operands: Operands,
    ints: Ints,
}

impl Draft {
    pub fn set(&mut self, key: DiField, value: u64) {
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

    pub fn int(&self, key: DiField) -> u64 {
        self.fields().int(key)
    }

    pub fn operand(&self, key: DiField) -> Option<Md> {
        self.fields().operand(key)
    }

    fn fields(&self) -> Fields<'_> {
        Fields { schema: self.schema, operands: &self.operands, ints: &self.ints }
    }

    pub fn set_operand(&mut self, key: DiField, operand: Option<Md>) {
        if let Some(field) = self.schema.field(key) {
            self.operands[field.slot] = operand;
        }
    }

    pub fn push_wide(&mut self, int: &Int) {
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

/// How many operands LLVM accepts in a record, the first one included.
fn operand_counts(kind: DiKind, schema: &Schema) -> RangeInclusive<usize> {
    use DiKind::*;
    let all = schema.record.len() + 1;
    match kind {
        Expression => 1..=usize::MAX,
        Subrange | Enumerator => 3..=usize::MAX,
        Generic | GenericSubrange | CommonBlock => all..=usize::MAX,
        FixedPointType => 11..=usize::MAX,
        File | SubroutineType | TemplateTypeParameter => 3..=all,
        Namespace => 3..=5,
        Location | Label | Module | TemplateValueParameter => 5..=all,
        BasicType | ImportedEntity => 6..=all,
        StringType | LocalVariable => 8..=all,
        GlobalVariable => 11..=all,
        DerivedType => 12..=all,
        CompileUnit => 14..=all,
        CompositeType => 16..=all,
        Subprogram => 18..=all.max(22),
        _ => all..=all,
    }
}

/// Where the first operand has no other use, LLVM takes any number but 0 for `distinct`.
fn is_distinct(kind: DiKind, header: u64, draft: &Draft) -> bool {
    use DiKind::*;
    match kind {
        CompileUnit | AssignId => true,
        // LLVM makes these before it looks at the bit.
        Subrange | GenericSubrange => false,
        Subprogram => header & 1 != 0 || draft.int(DiField::SpFlags) & DEFINITION != 0,
        Location
        | Generic
        | Module
        | File
        | LexicalBlock
        | LexicalBlockFile
        | Macro
        | MacroFile
        | ObjCProperty
        | TemplateTypeParameter
        | TemplateValueParameter
        | GlobalVariableExpression
        | ImportedEntity => header != 0,
        _ => header & 1 != 0,
    }
}

impl Reader<'_> {
    pub(super) fn debug_info(&mut self, kind: DiKind) -> Result<()> {
        let header = self.next("flags")?;
        let schema = kind.schema(self.module.dialect);
        self.check_debug_info(kind, schema, header)?;
        let mut draft = Draft { schema, operands: schema.null_operands(), ints: schema.default_ints() };
        draft.ints.truncate(schema.int_count);
        if let Some(key) = header_flag(kind) {
            draft.set(key, header & 2);
        }
        self.columns(kind, header, self.old_columns(kind, header).unwrap_or(&schema.record), &mut draft)?;
        self.tail(kind, header, &mut draft)?;
        self.columns(kind, header, &schema.trailer, &mut draft)?;
        if kind == DiKind::FixedPointType {
            self.end()?;
        }
        self.upgrade_fields(kind, header, &mut draft)?;
        let distinct = is_distinct(kind, header, &draft);
        let node = Node { kind: NodeKind::Di(kind), distinct, operands: &draft.operands, ints: &draft.ints };
        if kind == DiKind::GlobalVariable && header >> 1 == 0 {
            return self.old_global_variable(node);
        }
        let md = self.define_node(node);
        self.note_old_links(kind, header, md, &draft)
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

    /// What LLVM asks of a record before it looks at the fields.
    #[inline]
    fn check_debug_info(&self, kind: DiKind, schema: &Schema, header: u64) -> Result<()> {
        use DiKind::*;
        let (operands, counts) = (&self.record.operands[..], operand_counts(kind, schema));
        if operands.len() > *counts.end() && self.is_from_newer_llvm() {
            return self.unknown(format_args!("a field of {}", kind.name()));
        }
        if !counts.contains(&operands.len()) {
            let (least, most, found) = (counts.start(), counts.end(), operands.len());
            return match *most {
                usize::MAX => self.expected(format_args!("at least {least} operands, found {found}")),
                _ if least == most => self.expected(format_args!("{least} operands, found {found}")),
                _ => self.expected(format_args!("from {least} to {most} operands, found {found}")),
            };
        }
        let is_wide = |index: usize| operands.get(index).is_some_and(|&operand| operand > u32::MAX.into());
        match (kind, operands.len()) {
            (Location, 7) => self.expected("5, 6 or 8 operands, found 7"),
            (File, 4) => self.expected("3, 5 or 6 operands, found 4"),
            (Namespace, 4) => self.expected("3 or 5 operands, found 4"),
            (Subrange | GlobalVariable, _) => self.require(header >> 1 <= 2, "a version of at most 2 in operand 0"),
            (Expression, _) => self.require(header >> 1 <= 3, "a version of at most 3 in operand 0"),
            (AssignId, _) => self.require(header & 1 != 0, "the `distinct` bit in operand 0"),
            (Generic, _) => self.require(operands[1] < 1 << 16 && operands[2] == 0, "a 16-bit tag and the version 0"),
            (CompositeType, _) => self.require(!is_wide(8), "an alignment of 32 bits"),
            (LocalVariable, _) => self.require(header & 2 == 0 || !is_wide(8), "an alignment of 32 bits"),
            (Label, 7) => self.require(!is_wide(6) || operands[6] == u64::MAX, "a suspend index of 32 bits"),
            (Subprogram, count) => {
                let fits = if header & 4 == 0 { header & 2 == 0 || count > 18 } else { header & 2 != 0 };
                self.require(fits, "a unit, and the bit for it in operand 0")
            }
            _ => Ok(()),
        }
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
                self.wrong_metadata(md, format_args!("a string for `{}`", field.name))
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
    fn tail(&mut self, kind: DiKind, header: u64, draft: &mut Draft) -> Result<()> {
        match kind {
            DiKind::Expression if header >> 1 < 3 => draft.ints.extend(self.old_expression(header >> 1)),
            DiKind::Expression => draft.ints.extend_from_slice(self.take(self.remaining() as u64, "elements")?),
            DiKind::Generic => draft.operands.extend(self.rest(Self::nullable)?),
            DiKind::Enumerator if header & 4 == 0 => {}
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
