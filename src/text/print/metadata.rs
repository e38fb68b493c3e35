//! Metadata: references, attachments and the bodies of nodes, which follow the table in `ir::debug_info`.

use super::slots::is_inline;
use super::{Drain, Printer};
use crate::ir::debug_info::names::{self, Names};
use crate::ir::debug_info::{DiField, Field, FieldType, Fields, Show, expression};
use crate::ir::*;
use crate::num::Int;

/// Nodes without a number are printed in place down to this depth. An upgrade can make one that contains itself.
const MAX_INLINE_DEPTH: u32 = 4;

impl Printer<'_> {
    /// Metadata as an operand: `!7`, `!"text"`, `i32 1` or `!DIExpression()`.
    #[inline]
    pub fn metadata(&mut self, md: Md) {
        let known = if self.input_numbers { None } else { self.slots.shared(self.module).node_number(md) };
        match known {
            Some(number) => self.number_in("!", number, ""),
            None => self.other_metadata(md),
        }
    }

    #[inline(never)]
    fn other_metadata(&mut self, md: Md) {
        let module = self.module;
        match module.metadata.get(md) {
            MdData::String(string) => {
                self.put("!");
                self.quoted(&module[string]);
            }
            MdData::Value(value) => self.typed_operand(value),
            MdData::Node(node) if is_inline(module, node.kind) => self.node_body(node),
            MdData::Node(_) => match self.node_number(md) {
                Some(number) => self.number_in("!", number, ""),
                None if self.inline_depth == MAX_INLINE_DEPTH => self.put("!{...}"),
                None => {
                    self.inline_depth += 1;
                    self.node(md);
                    self.inline_depth -= 1;
                }
            },
        }
    }

    /// The `N` of the `!N` that this printer calls a node by.
    pub fn node_number(&mut self, md: Md) -> Option<u32> {
        if self.input_numbers {
            self.module.metadata.number(md)
        } else {
            self.slots.shared(self.module).node_number(md)
        }
    }

    /// What follows `!N = ` in the definition of a node. Other metadata is printed as an operand.
    pub fn node(&mut self, md: Md) {
        let Some(node) = self.module.metadata.as_node(md) else { return self.metadata(md) };
        self.put_if(node.distinct, "distinct ");
        self.node_body(node);
    }

    #[inline]
    pub(super) fn attachments(&mut self, attachments: &[Attachment], separator: &str) {
        for attachment in attachments {
            self.put(separator);
            match attachment.kind {
                MdKind::TBAA => self.put("!tbaa"),
                kind => self.metadata_name(&self.module[self.module.md_kinds.name(kind)]),
            }
            self.put(" ");
            self.metadata(attachment.node);
        }
    }

    pub(super) fn metadata_definitions(&mut self, drain: Drain) {
        let module = self.module;
        self.put_if(!module.named_metadata.is_empty(), "\n");
        for named in &module.named_metadata {
            self.metadata_name(&module[named.name]);
            self.put(" = !{");
            self.list(named.nodes.iter().copied(), Self::metadata);
            self.put("}\n");
        }
        let nodes = self.slots.shared(self.module).nodes.clone();
        self.put_if(!nodes.is_empty(), "\n");
        let weight = |&md: &Md| 2 + module.metadata.operands(md).len();
        self.each(&nodes, nodes.len(), weight, drain, |printer, &md| {
            let start = printer.out.len();
            printer.metadata(md);
            printer.put(" = ");
            printer.node(md);
            printer.mark(md, start);
            printer.put("\n");
        });
    }

    fn optional_metadata(&mut self, md: Option<Md>) {
        match md {
            Some(md) => self.metadata(md),
            None => self.put("null"),
        }
    }

    fn operand_list(&mut self, open: &str, operands: &[Option<Md>], close: &str) {
        self.put(open);
        self.list(operands.iter().copied(), Self::optional_metadata);
        self.put(close);
    }

    fn node_body(&mut self, node: Node) {
        let kind = match node.kind {
            NodeKind::Tuple => return self.operand_list("!{", node.operands, "}"),
            NodeKind::ArgList => return self.operand_list("!DIArgList(", node.operands, ")"),
            NodeKind::Di(DiKind::Expression) => return self.dwarf_expression(node.ints),
            NodeKind::Di(kind) => kind,
        };
        self.put("!");
        self.put(kind.name());
        self.put("(");
        let schema = kind.schema(self.module.dialect);
        let (fields, start) = (Fields { schema, operands: node.operands, ints: node.ints }, self.out.len());
        for field in &schema.fields {
            if self.is_shown(fields, field) {
                self.put_if(self.out.len() > start, ", ");
                self.out.put_start(&field.label.bytes, field.label.len);
                self.field(fields, field);
            }
        }
        self.put(")");
    }

    fn wrapped_int(&self, md: Option<Md>) -> Option<&Int> {
        self.module.as_int(self.module.metadata.as_value(md?)?)
    }

    #[inline]
    fn is_shown(&self, fields: Fields, field: &Field) -> bool {
        match (field.spec.show, field.spec.ty) {
            (Show::Always, _) => true,
            (Show::Obsolete, _) => false,
            (Show::When(test), _) => test(fields),
            (_, FieldType::List) => fields.operands.len() > field.slot,
            (_, FieldType::Size) => {
                let size = fields.operands[field.slot];
                size.is_some() && !self.wrapped_int(size).is_some_and(Int::is_zero)
            }
            (_, ty) if ty.is_operand() => fields.operands[field.slot].is_some(),
            _ => fields.ints[field.slot] != field.spec.default,
        }
    }

    fn field(&mut self, fields: Fields, field: &Field) {
        let module = self.module;
        match field.spec.ty {
            FieldType::List => self.operand_list("{", &fields.operands[field.slot..], "}"),
            FieldType::Wide => {
                // The value of an enumerator, or a part of a fixed-point type's scale.
                let unsigned = fields.int(DiField::IsUnsigned) != 0
                    || (field.key != DiField::Value && fields.int(DiField::Encoding) != names::SIGNED_FIXED);
                let Some(int) = fields.wide(field.slot).map(|(width, words)| Int::from_words(width, words)) else {
                    return self.put("0");
                };
                if unsigned { self.unsigned(&int) } else { self.signed(&int) }
            }
            FieldType::String | FieldType::Name | FieldType::Source => {
                let string = fields.operands[field.slot].and_then(|md| module.metadata.as_string(md));
                self.quoted(string.map_or(&[], |string| &module[string]));
            }
            ty if ty.is_operand() => self.operand_field(ty, fields.operands[field.slot]),
            ty => self.int_field(ty, fields.ints[field.slot]),
        }
    }

    fn operand_field(&mut self, ty: FieldType, md: Option<Md>) {
        let module = self.module;
        let int = || module.as_int(module.metadata.as_value(md?)?);
        match ty {
            FieldType::Size if let Some(int) = int() => self.unsigned(int),
            FieldType::Bound | FieldType::Count if let Some(int) = int() => self.signed(int),
            FieldType::ExpressionBound if let Some(bound) = md.and_then(|md| signed_constant(module, md)) => {
                self.number(bound);
            }
            _ => self.optional_metadata(md),
        }
    }

    /// The value of a debug-info field that is an integer: `DW_TAG_member`, `DIFlagPublic | DIFlagVirtual`, `7`.
    pub fn int_field(&mut self, ty: FieldType, value: u64) {
        match ty {
            FieldType::Bool => self.put(if value != 0 { "true" } else { "false" }),
            FieldType::Signed(_) => self.number(value as i64),
            FieldType::Enum(names, _) => self.symbolic(names, value),
            FieldType::Flags(names) => {
                let mut rest = value;
                for &(name, group) in names.rows() {
                    if group != 0 && rest & group == group {
                        self.put_if(rest != value, " | ");
                        self.put(names.prefix);
                        self.put(name);
                        rest &= !group;
                    }
                }
                if rest != 0 || value == 0 {
                    self.put_if(rest != value, " | ");
                    self.number(rest);
                }
            }
            _ => self.number(value),
        }
    }

    fn symbolic(&mut self, names: &Names, value: u64) {
        match names.suffix(value).filter(|_| names.is_named_in(value, self.module.dialect)) {
            Some(name) => {
                self.put(names.prefix);
                self.put(name);
            }
            None => self.number(value),
        }
    }

    fn dwarf_expression(&mut self, elements: &[u64]) {
        self.put("!DIExpression(");
        if expression::is_valid(elements) {
            self.list(expression::operations(elements), |printer, operation| {
                printer.symbolic(&names::OP, operation[0]);
                if let [expression::CONVERT, bits, encoding] = *operation {
                    printer.number_in(", ", bits, ", ");
                    printer.symbolic(&names::ENCODING, encoding);
                } else {
                    operation[1..].iter().for_each(|&argument| printer.number_in(", ", argument, ""));
                }
            });
        } else {
            self.list(elements.iter().copied(), Self::number);
        }
        self.put(")");
    }
}

/// The number that an expression stands for, if it is nothing but a signed constant.
fn signed_constant(module: &Module, md: Md) -> Option<i64> {
    use expression::{CONSTS, FRAGMENT, STACK_VALUE};
    match *module.metadata.as_expression(md)? {
        [CONSTS, value] | [CONSTS, value, STACK_VALUE] | [CONSTS, value, STACK_VALUE, FRAGMENT, _, _] => {
            Some(value as i64)
        }
        _ => None,
    }
}
