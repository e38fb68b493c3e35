//! The type table.

use super::abbrevs::code;
use super::{Writer, width_for};
use crate::bitcode::schema::types::*;
use crate::bitcode::stream::Encoding::*;
use crate::bitcode::stream::UNABBREVIATED;
use crate::ir::{Type, TypeData};
use crate::num::FloatKind;

struct Abbrevs {
    pointer: u32,
    function: u32,
    literal: u32,
    name: u32,
    named: u32,
    array: u32,
}

impl Writer<'_> {
    pub(super) fn type_table(&mut self) {
        let count = self.ids.types().len();
        let id = Fixed(width_for(count));
        self.out.enter(ID, 4);
        let abbrevs = Abbrevs {
            pointer: self.out.define(&[code(OPAQUE_POINTER), Literal(0)]),
            function: self.out.define(&[code(FUNCTION), Fixed(1), Array, id]),
            literal: self.out.define(&[code(STRUCT_ANON), Fixed(1), Array, id]),
            name: self.out.define(&[code(STRUCT_NAME), Array, Char6]),
            named: self.out.define(&[code(STRUCT_NAMED), Fixed(1), Array, id]),
            array: self.out.define(&[code(ARRAY), Vbr(8), id]),
        };
        self.out.plain(NUMENTRY, &[count as u64]);
        for index in 0..count {
            let (abbrev, code) = self.type_record(self.ids.types()[index], &abbrevs);
            self.emit(abbrev, code);
        }
        self.out.exit();
    }

    fn type_record(&mut self, ty: Type, abbrevs: &Abbrevs) -> (u32, u32) {
        let m = self.module;
        if let TypeData::Named { name: Some(name), .. } | TypeData::Target { name, .. } = m[ty] {
            self.char6_or_plain(abbrevs.name, STRUCT_NAME, &m[name]);
        }
        // Each record is at most one number, then the subtypes, then a tail.
        let (abbrev, code, first): (u32, u32, Option<u64>) = match m[ty] {
            TypeData::Void => (UNABBREVIATED, VOID, None),
            TypeData::Label => (UNABBREVIATED, LABEL, None),
            TypeData::Metadata => (UNABBREVIATED, METADATA, None),
            TypeData::Token => (UNABBREVIATED, TOKEN, None),
            TypeData::X86Amx => (UNABBREVIATED, X86_AMX, None),
            TypeData::X86Mmx => (UNABBREVIATED, X86_MMX, None),
            TypeData::Float(kind) => (UNABBREVIATED, float_code(kind), None),
            TypeData::Int(width) => (UNABBREVIATED, INTEGER, Some(width.into())),
            TypeData::Byte(width) => (UNABBREVIATED, BYTE, Some(width.into())),
            TypeData::Ptr { addr_space: 0, .. } => (abbrevs.pointer, OPAQUE_POINTER, Some(0)),
            TypeData::Ptr { addr_space, .. } => (UNABBREVIATED, OPAQUE_POINTER, Some(addr_space.into())),
            TypeData::Array { len, .. } => (abbrevs.array, ARRAY, Some(len)),
            TypeData::Vector { len, .. } => (UNABBREVIATED, VECTOR, Some(len.into())),
            TypeData::Struct { packed, .. } => (abbrevs.literal, STRUCT_ANON, Some(packed.into())),
            TypeData::Named { fields: None, .. } => (UNABBREVIATED, OPAQUE, Some(0)),
            TypeData::Named { packed, .. } => (abbrevs.named, STRUCT_NAMED, Some(packed.into())),
            TypeData::Function { vararg, .. } => (abbrevs.function, FUNCTION, Some(vararg.into())),
            TypeData::Target { ref types, .. } => (UNABBREVIATED, TARGET_TYPE, Some(types.len() as u64)),
        };
        self.record.extend(first);
        m.types.subtypes(ty).for_each(|subtype| self.push_type(subtype));
        match &m[ty] {
            TypeData::Vector { scalable: true, .. } => self.push(true),
            TypeData::Target { ints, .. } => ints.iter().for_each(|&int| self.push(int)),
            _ => {}
        }
        (abbrev, code)
    }
}

fn float_code(kind: FloatKind) -> u32 {
    crate::bitcode::packing::FLOAT_TYPES.iter().find(|row| row.0 == kind).expect("every format has a row").1
}
