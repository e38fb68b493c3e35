//! The operands of debug-info records, named by the table in `ir::debug_info`.

use super::{Decoder, Meaning, words};
use crate::bitcode::packing::{PTR_AUTH_FIELDS, VERSIONED_LANGUAGE, header_flag};
use crate::bitcode::read::{has_current_columns, size_is_metadata_bit};
use crate::bitcode::schema::Operand;
use crate::ir::debug_info::{DiField, FieldType, expression, names};
use crate::ir::{DiKind, Dialect};

/// The layouts that LLVM has changed since 3.7, rather than added to.
#[rustfmt::skip]
fn old_columns(kind: DiKind, header: u64) -> &'static [Operand] {
    use Operand::{Flag, Nullable as Node, Number, Repeat};
    match kind {
        DiKind::Subprogram => &[
            Node("scope"), Node("name"), Node("linkageName"), Node("file"), Number("line"), Node("type"),
            Flag("isLocal"), Flag("isDefinition"), Number("scopeLine"), Node("containingType"), Number("virtuality"),
            Number("virtualIndex"), Number("flags"), Flag("isOptimized"),
        ],
        DiKind::GlobalVariable => &[
            Node("scope"), Node("name"), Node("linkageName"), Node("file"), Number("line"), Node("type"),
            Flag("isLocal"), Flag("isDefinition"), Node("variable"), Node("declaration"), Number("align"),
        ],
        DiKind::Subrange if header >> 1 == 0 => &[Number("count"), Number("lowerBound, rotated")],
        DiKind::Subrange => &[Node("count"), Number("lowerBound, rotated")],
        DiKind::Enumerator => &[Number("value, rotated"), Node("name")],
        DiKind::Namespace => &[Node("scope"), Node("file"), Node("name"), Number("line")],
        DiKind::Module => &[Node("scope"), Node("name"), Node("configMacros"), Node("includePath"), Node("isysroot")],
        DiKind::TemplateValueParameter => &[Number("tag"), Node("name"), Node("type"), Node("value")],
        DiKind::Expression => &[Repeat(&[Number("element")])],
        _ => &[],
    }
}

impl Decoder<'_> {
    pub(super) fn debug_info(&mut self, kind: DiKind) -> Option<()> {
        let header = *self.operands.first()?;
        let flag =
            header_flag(kind).filter(|_| header & 2 != 0).map_or(String::new(), |key| format!(", {}", key.name()));
        self.one("node", |_| words(format_args!("{}{flag}", if header & 1 == 0 { "uniqued" } else { "distinct" })))?;
        if !has_current_columns(kind, self.operands) {
            return self.old_debug_info(kind, header);
        }
        kind.schema(Dialect::NEWEST).record.iter().try_for_each(|&key| self.column(kind, header, key))?;
        match kind {
            DiKind::Expression => self.expression(),
            DiKind::Generic => self.operand(Operand::Repeat(&[Operand::Nullable("operand")])),
            DiKind::Enumerator => self.all(&[
                Operand::Number("width"),
                Operand::Nullable("name"),
                Operand::Repeat(&[Operand::Signed("value")]),
            ]),
            DiKind::FixedPointType => {
                for name in ["numerator", "denominator"] {
                    let shape = *self.rest().first()?;
                    self.one("shape", |_| words(format_args!("{} bits in {} words", shape as u32, shape >> 32)))?;
                    (0..shape >> 32).try_for_each(|_| self.operand(Operand::Signed(name)))?;
                }
                kind.schema(Dialect::NEWEST).trailer.iter().try_for_each(|&key| self.column(kind, header, key))
            }
            _ => Some(()),
        }
    }

    fn old_debug_info(&mut self, kind: DiKind, header: u64) -> Option<()> {
        match kind {
            // Only what their references mean has changed.
            DiKind::CompositeType | DiKind::SubroutineType | DiKind::LocalVariable => {
                if kind == DiKind::LocalVariable && self.operands.len() > 8 {
                    self.operand(Operand::Number("tag"))?;
                }
                kind.schema(Dialect::NEWEST).record.iter().try_for_each(|&key| self.column(kind, header, key))
            }
            DiKind::Subprogram => {
                self.all(old_columns(kind, header))?;
                let owner = (self.operands.len() >= 19).then_some(if header & 2 == 0 { "function" } else { "unit" });
                let mut nodes = owner.into_iter().chain(["templateParams", "declaration", "variables"]);
                nodes.try_for_each(|name| self.operand(Operand::Nullable(name)))?;
                self.all(&[Operand::Number("thisAdjustment"), Operand::Nullable("thrownTypes")])
            }
            _ => self.all(old_columns(kind, header)),
        }
    }

    fn column(&mut self, kind: DiKind, header: u64, key: DiField) -> Option<()> {
        let (schema, name) = (kind.schema(Dialect::NEWEST), key.name());
        let Some(index) = schema.position(key) else { return self.one(name, Meaning::Number) };
        let (spec, value) = (schema.fields[index].spec, *self.rest().first()?);
        let meaning = match (key, spec.ty) {
            (_, FieldType::Size) if header & size_is_metadata_bit(kind) == 0 => Meaning::Number(value),
            (DiField::Scope, _) if kind == DiKind::Location => Meaning::Metadata(value),
            (_, ty) if ty.is_operand() => return self.operand(Operand::Nullable(name)),
            (DiField::DwarfAddressSpace, _) => value.checked_sub(1).map_or(words("none"), words),
            (DiField::PtrAuthKey, _) if value != 0 => {
                let part = |(key, shift, width): (DiField, u32, u32)| {
                    format!("{}: {}", key.name(), value >> shift & ((1 << width) - 1))
                };
                words(PTR_AUTH_FIELDS.map(part).join(", "))
            }
            (DiField::Language, _) if value & VERSIONED_LANGUAGE != 0 => {
                Meaning::Field(kind, schema.position(DiField::SourceLanguageName)?, value & 0xffff_ffff)
            }
            (DiField::EnumKind | DiField::CoroSuspendIdx | DiField::PtrAuthKey, _) if value == spec.default => {
                words("none")
            }
            (_, FieldType::Unsigned(_)) => Meaning::Number(value),
            _ => Meaning::Field(kind, index, value),
        };
        self.one(name, |_| meaning)
    }

    fn expression(&mut self) -> Option<()> {
        expression::operations(self.rest()).try_for_each(|operation| {
            let name = names::OP.suffix(operation[0]).map_or(operation[0].to_string(), |name| format!("DW_OP_{name}"));
            let text = operation[1..].iter().fold(name, |text, argument| format!("{text} {argument}"));
            self.run("operation", operation.len(), |_| words(text))
        })
    }
}
