//! The suffixes that say which types an overloaded intrinsic is declared for.

use crate::ir::{Module, Type, TypeData};
use crate::num::FloatKind;

pub(super) fn name(module: &Module, base: &str, overloads: &[Type]) -> (Vec<u8>, bool) {
    let mut mangler = Mangler { module, out: ["llvm.", base].concat().into(), has_unnamed: false };
    overloads.iter().for_each(|&ty| mangler.after(".", ty));
    (mangler.out, mangler.has_unnamed)
}

pub(super) fn float_name(kind: FloatKind) -> &'static str {
    match kind.name() {
        "half" => "f16",
        "bfloat" => "bf16",
        "float" => "f32",
        "double" => "f64",
        "x86_fp80" => "f80",
        "fp128" => "f128",
        _ => "ppcf128",
    }
}

struct Mangler<'m> {
    module: &'m Module,
    out: Vec<u8>,
    has_unnamed: bool,
}

impl Mangler<'_> {
    fn put(&mut self, text: impl AsRef<[u8]>) {
        self.out.extend_from_slice(text.as_ref());
    }

    fn counted(&mut self, prefix: &str, number: impl Into<u64>) {
        self.put(prefix);
        self.put(itoa::Buffer::new().format(number.into()));
    }

    fn parts(&mut self, prefix: &str, separator: &str, ty: Type) {
        self.put(prefix);
        self.module.types.subtypes(ty).for_each(|part| self.after(separator, part));
    }

    fn after(&mut self, separator: &str, ty: Type) {
        let module = self.module;
        self.put(separator);
        match module[ty] {
            TypeData::Void => self.put("isVoid"),
            TypeData::Metadata => self.put("Metadata"),
            TypeData::X86Amx => self.put("x86amx"),
            TypeData::X86Mmx => self.put("x86mmx"),
            TypeData::Label | TypeData::Token => {}
            TypeData::Float(kind) => self.put(float_name(kind)),
            TypeData::Int(width) => self.counted("i", width),
            TypeData::Byte(width) => self.counted("b", width),
            TypeData::Ptr { addr_space, .. } => self.counted("p", addr_space),
            TypeData::Array { element, len } => {
                self.counted("a", len);
                self.after("", element);
            }
            TypeData::Vector { element, len, scalable } => {
                self.counted(if scalable { "nxv" } else { "v" }, len);
                self.after("", element);
            }
            TypeData::Struct { .. } => {
                self.parts("sl_", "", ty);
                self.put("s");
            }
            TypeData::Named { name, .. } => {
                self.has_unnamed |= name.is_none();
                self.put([&b"s_"[..], name.map_or(&[][..], |name| &module[name]), b"s"].concat());
            }
            TypeData::Function { vararg, .. } => {
                self.parts("f_", "", ty);
                self.put(if vararg { "varargf" } else { "f" });
            }
            TypeData::Target { name, ref ints, .. } => {
                self.put("t");
                self.put(&module[name]);
                self.parts("", "_", ty);
                ints.iter().for_each(|&int| self.counted("_", int));
                self.put("t");
            }
        }
    }
}
