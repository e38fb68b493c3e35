//! Types. Each is spelled out once, and copied from then on.

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::Printer;
use crate::ir::{Type, TypeData};

/// Longer texts are not kept, so that nested types cost no more memory than their output.
const MAX_KEPT_LEN: usize = 512;

/// The types that every module starts with, by their indices: a padded text and its length.
static COMMON: [([u8; 8], usize); Type::I64.index() + 1] = {
    let texts = [
        (Type::VOID, "void"),
        (Type::LABEL, "label"),
        (Type::METADATA, "metadata"),
        (Type::TOKEN, "token"),
        (Type::PTR, "ptr"),
        (Type::I1, "i1"),
        (Type::I8, "i8"),
        (Type::I16, "i16"),
        (Type::I32, "i32"),
        (Type::I64, "i64"),
    ];
    let mut common = [([0; 8], 0); _];
    let mut row = 0;
    while row < texts.len() {
        let (ty, text) = texts[row];
        common[ty.index()].0.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        common[ty.index()].1 = text.len();
        row += 1;
    }
    common
};

#[derive(Default)]
pub(super) struct TypeTexts {
    bytes: Vec<u8>,
    ranges: SecondaryMap<Type, Range<usize>>,
}

impl Printer<'_> {
    #[inline]
    pub fn ty(&mut self, ty: Type) {
        match COMMON.get(ty.index()) {
            Some((bytes, len)) => self.out.put_start(bytes, *len),
            None => self.other_type(ty),
        }
    }

    #[inline(never)]
    fn other_type(&mut self, ty: Type) {
        let known = self.type_texts.ranges[ty].clone();
        if !known.is_empty() {
            return self.out.put(&self.type_texts.bytes[known]);
        }
        let start = self.out.len();
        self.spell(ty);
        let (text, texts) = (&self.out[start..], &mut self.type_texts);
        if text.len() <= MAX_KEPT_LEN && self.out.len() <= self.limit {
            texts.ranges[ty] = texts.bytes.len()..texts.bytes.len() + text.len();
            texts.bytes.extend_from_slice(text);
        }
    }

    fn spell(&mut self, ty: Type) {
        let module = self.module;
        match module[ty] {
            TypeData::Void => self.put("void"),
            TypeData::Label => self.put("label"),
            TypeData::Metadata => self.put("metadata"),
            TypeData::Token => self.put("token"),
            TypeData::X86Amx => self.put("x86_amx"),
            TypeData::X86Mmx => self.put("x86_mmx"),
            TypeData::Float(kind) => self.put(kind.name()),
            TypeData::Int(width) => self.number_in("i", width, ""),
            TypeData::Byte(width) => self.number_in("b", width, ""),
            TypeData::Ptr { addr_space, pointee } => {
                match pointee {
                    Some(pointee) => self.ty(pointee),
                    None => self.put("ptr"),
                }
                if addr_space != 0 {
                    self.number_in(" addrspace(", addr_space, ")");
                }
                self.put_if(pointee.is_some(), "*");
            }
            TypeData::Array { element, len } => {
                self.number_in("[", len, " x ");
                self.ty(element);
                self.put("]");
            }
            TypeData::Vector { element, len, scalable } => {
                self.number_in(if scalable { "<vscale x " } else { "<" }, len, " x ");
                self.ty(element);
                self.put(">");
            }
            TypeData::Struct { .. } => self.struct_body(ty),
            TypeData::Named { name: Some(name), .. } => {
                self.put("%");
                self.name(&module[name]);
            }
            TypeData::Named { name: None, .. } => match self.slots.structs(self.module).numbers[ty] {
                Some(number) => self.number_in("%", number, ""),
                None => self.number_in("%\"type ", ty.index(), "\""),
            },
            TypeData::Function { ret, ref params, vararg } => {
                self.ty(ret);
                self.put(" (");
                self.list(params.iter().copied(), Self::ty);
                self.close_parameters(vararg, params.len());
            }
            TypeData::Target { name, ref types, ref ints } => {
                self.put("target(");
                self.quoted(&module[name]);
                for &parameter in types {
                    self.put(", ");
                    self.ty(parameter);
                }
                ints.iter().for_each(|&int| self.number_in(", ", int, ""));
                self.put(")");
            }
        }
    }

    /// What follows `type` in the definition of a struct.
    pub fn struct_body(&mut self, ty: Type) {
        let module = self.module;
        match module[ty] {
            TypeData::Named { fields: None, .. } => self.put("opaque"),
            _ => self.braced(ty, module.types.fields(ty).unwrap_or_default(), Self::ty),
        }
    }

    /// The members of a struct type or constant.
    pub(super) fn braced<T: Copy>(&mut self, ty: Type, members: &[T], print: fn(&mut Self, T)) {
        let packed = self.module.types.is_packed(ty);
        self.put(if packed { "<{" } else { "{" });
        self.put_if(!members.is_empty(), " ");
        self.list(members.iter().copied(), print);
        self.put_if(!members.is_empty(), " ");
        self.put(if packed { "}>" } else { "}" });
    }

    /// Ends a list of `count` parameters or arguments.
    #[inline]
    pub(super) fn close_parameters(&mut self, vararg: bool, count: usize) {
        if vararg {
            self.put(if count > 0 { ", ..." } else { "..." });
        }
        self.put(")");
    }
}
