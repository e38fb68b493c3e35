//! The constant blocks of the module and of each function.

use std::ops::Range;

use super::abbrevs::{ConstantAbbrev, code};
use super::{Writer, width_for};
use crate::bitcode::packing::{flag_bits, pack_flags, pack_signed, push_range, push_words};
use crate::bitcode::schema::constants::*;
use crate::bitcode::stream::Encoding::*;
use crate::bitcode::stream::{UNABBREVIATED, narrowest_element};
use crate::ir::{Constant, Expr, Feature, InlineAsm, Keyword, Op, Str, Type, TypeData, Value};
use crate::num::{Float, FloatKind, Int};

/// Only the module's block defines these.
pub(super) struct Abbrevs {
    aggregate: u32,
    string: u32,
    c_string7: u32,
    c_string6: u32,
}

impl Writer<'_> {
    pub(super) fn module_constants(&mut self) {
        let ids = self.ids.constants();
        if ids.is_empty() {
            return;
        }
        self.out.enter(ID, 4);
        let abbrevs = Abbrevs {
            aggregate: self.out.define(&[code(AGGREGATE), Array, Fixed(width_for(ids.end))]),
            string: self.out.define(&[code(STRING), Array, Fixed(8)]),
            c_string7: self.out.define(&[code(CSTRING), Array, Fixed(7)]),
            c_string6: self.out.define(&[code(CSTRING), Array, Char6]),
        };
        self.constants(ids, &abbrevs);
    }

    pub(super) fn function_constants(&mut self) {
        let ids = self.ids.constants();
        if !ids.is_empty() {
            self.out.enter(ID, 4);
            let none = UNABBREVIATED;
            self.constants(ids, &Abbrevs { aggregate: none, string: none, c_string7: none, c_string6: none });
        }
    }

    /// Fills the open block and ends it.
    fn constants(&mut self, ids: Range<usize>, abbrevs: &Abbrevs) {
        let mut current_type = None;
        for id in ids {
            let value = self.ids.values()[id];
            let ty = self.module.type_of(value);
            if current_type.replace(ty) != Some(ty) {
                self.push_type(ty);
                self.emit(ConstantAbbrev::SetType.id(self.module.dialect), SETTYPE);
            }
            let (abbrev, code) = self.constant(value, ty, abbrevs);
            self.emit(abbrev, code);
        }
        self.out.exit();
    }

    fn constant(&mut self, value: Value, ty: Type, abbrevs: &Abbrevs) -> (u32, u32) {
        let m = self.module;
        let operands = m.operands(value);
        let code = match m.constant(value).expect("globals come before all constants") {
            _ if m.is_null(value) => NULL,
            Constant::Null | Constant::Zero | Constant::TokenNone => NULL,
            Constant::Undef => UNDEF,
            Constant::Poison => POISON,
            Constant::Int(int) if int.width() <= 64 => {
                self.push(pack_signed(int.to_i64().unwrap_or_default()));
                return (ConstantAbbrev::Integer.id(self.module.dialect), INTEGER);
            }
            Constant::Int(int) => {
                push_words(&mut self.record, int.words());
                WIDE_INTEGER
            }
            Constant::Byte(bits) => return self.byte(bits),
            Constant::Float(float) | Constant::FloatSplat(float) => self.float(*float),
            Constant::Data(data) => return self.data(ty, *data, abbrevs),
            Constant::Aggregate => {
                operands.iter().for_each(|&member| self.push_absolute(member));
                return (abbrevs.aggregate, AGGREGATE);
            }
            Constant::Expr(expr) => return self.expression(expr, ty, operands),
            Constant::BlockAddress => {
                let function = m.function_of(operands[0]).expect("the operand is a block");
                self.push_with_type(function.into());
                self.push_absolute(operands[0]);
                BLOCKADDRESS
            }
            kind @ (Constant::DsoLocalEquivalent | Constant::NoCfi) => {
                self.push_with_type(operands[0]);
                if *kind == Constant::NoCfi { NO_CFI } else { DSO_LOCAL_EQUIVALENT }
            }
            Constant::PtrAuth => {
                operands.iter().for_each(|&operand| self.push_absolute(operand));
                PTRAUTH2
            }
            Constant::InlineAsm(asm) => self.inline_asm(asm),
        };
        (UNABBREVIATED, code)
    }

    fn push_with_type(&mut self, value: Value) {
        self.push_type(self.module.type_of(value));
        self.push_absolute(value);
    }

    fn byte(&mut self, bits: &Int) -> (u32, u32) {
        if bits.width() > 64 {
            push_words(&mut self.record, bits.words());
            return (UNABBREVIATED, WIDE_BYTE);
        }
        self.push(pack_signed(bits.to_i64().unwrap_or_default()));
        (ConstantAbbrev::Byte.id(self.module.dialect), BYTE)
    }

    fn float(&mut self, Float { kind, bits }: Float) -> u32 {
        match kind {
            FloatKind::X86Fp80 => self.record.extend([(bits >> 16) as u64, bits as u64 & 0xffff]),
            FloatKind::Fp128 | FloatKind::PpcFp128 => self.record.extend([bits as u64, (bits >> 64) as u64]),
            _ => self.push(bits as u64),
        }
        FLOAT
    }

    fn data(&mut self, ty: Type, data: Str, abbrevs: &Abbrevs) -> (u32, u32) {
        let m = self.module;
        let mut elements = m.data_elements(ty, data);
        if let TypeData::Vector { element, .. } = m[ty]
            && let Some(first) = elements.clone().next()
            && elements.all(|bits| bits == first)
        {
            match m[element] {
                TypeData::Byte(width) => return self.byte(&Int::new(width, first)),
                TypeData::Float(kind) if m.has(Feature::FloatSplatsAreLeaves) => {
                    return (UNABBREVIATED, self.float(Float { kind, bits: first.into() }));
                }
                _ => {}
            }
        }
        self.record.extend(m.data_elements(ty, data));
        let is_string = !m.types.is_vector(ty) && m.data_element_size(ty) == Some(1);
        match (is_string, &m[data]) {
            (true, [text @ .., 0]) if !text.contains(&0) => {
                self.record.pop();
                match narrowest_element(text) {
                    Char6 => (abbrevs.c_string6, CSTRING),
                    Fixed(7) => (abbrevs.c_string7, CSTRING),
                    _ => (UNABBREVIATED, CSTRING),
                }
            }
            (true, _) => (abbrevs.string, STRING),
            _ => (UNABBREVIATED, DATA),
        }
    }

    fn expression(&mut self, expr: &Expr, ty: Type, operands: &[Value]) -> (u32, u32) {
        let flags = pack_flags(flag_bits(&expr.op), expr.flags);
        let code = match expr.op {
            Op::Cast(op) => {
                self.push(op.code());
                self.push_with_type(operands[0]);
                return (ConstantAbbrev::Cast.id(self.module.dialect), CE_CAST);
            }
            Op::Binary(op) => {
                self.record.extend([op.code(), self.value_id(operands[0]), self.value_id(operands[1])]);
                self.record.extend((flags != 0).then_some(flags));
                CE_BINOP
            }
            Op::Gep { source } => {
                self.push_type(source);
                self.push(flags);
                if let Some((lower, upper)) = expr.in_range.as_deref() {
                    push_range(&mut self.record, lower, upper);
                }
                operands.iter().for_each(|&operand| self.push_with_type(operand));
                if expr.in_range.is_some() { CE_GEP_WITH_INRANGE } else { CE_GEP }
            }
            Op::ExtractElement => {
                operands.iter().for_each(|&operand| self.push_with_type(operand));
                CE_EXTRACTELT
            }
            Op::InsertElement => {
                self.record.extend([self.value_id(operands[0]), self.value_id(operands[1])]);
                self.push_with_type(operands[2]);
                CE_INSERTELT
            }
            Op::ShuffleVector { mask } => {
                let source = self.module.type_of(operands[0]);
                if source != ty {
                    self.push_type(source);
                }
                [operands[0], operands[1], mask].into_iter().for_each(|operand| self.push_absolute(operand));
                if source == ty { CE_SHUFFLEVEC } else { CE_SHUFVEC_EX }
            }
            _ => unreachable!("no current release has other constant expressions"),
        };
        (UNABBREVIATED, code)
    }

    fn inline_asm(&mut self, asm: &InlineAsm) -> u32 {
        self.push_type(asm.function_type);
        let flags = [asm.side_effects, asm.align_stack, asm.intel, asm.unwind];
        self.push(flags.into_iter().rev().fold(0, |word, flag| word << 1 | u64::from(flag)));
        for text in [&self.module[asm.text], &self.module[asm.constraints]] {
            self.push(text.len() as u64);
            self.push_chars(text);
        }
        INLINEASM
    }
}
