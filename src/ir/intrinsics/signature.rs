//! Matches a function type against an intrinsic's signature.
//!
//! A signature is the return type and then the parameter types, in prefix notation, with `...` for more:
//!
//! | Word | Type |
//! |---|---|
//! | `void`, `i32`, `f64`, `p0`, `token`, … | That type |
//! | `v4 T`, `nxv4 T`, `struct2 T U` | A vector, a scalable vector, a literal struct |
//! | `anyN`, `anyintN`, `anyfloatN`, `anyvectorN`, `anyptrN` | Any such type, which becomes overload `N` |
//! | `anyintvectorN`, `anyfloatscalarN`, … | The same, with both the element and the shape given |
//! | `pointersN M` | A vector of pointers as long as overload `M`, which becomes overload `N` |
//! | `sameN`, `elementN`, `bitsN` | Overload `N`, its element, or integers as wide as its elements |
//! | `widerN`, `narrowerN` | Overload `N` with elements of twice or half the width |
//! | `halvedN`, `quarteredN` | Overload `N` with each element split in two or four |
//! | `partN M` | Overload `N` with one in `M` of its elements |
//! | `likeN T` | `T`, or a vector of it as long as overload `N` |

use std::str::Split;

use super::mangling::float_name;
use crate::ir::{Module, Type, TypeData};

pub(super) fn overloads(module: &Module, signature: &str, ty: Type) -> Option<Vec<Type>> {
    let (.., vararg) = module.types.signature(ty)?;
    let mut overloads = Vec::new();
    // A type can depend on an overload further on, so a first pass collects them all.
    for complete in [false, true] {
        let mut matcher = Matcher { module, words: signature.split(' '), overloads: &mut overloads, complete };
        module.types.subtypes(ty).try_for_each(|part| matcher.accept(part))?;
        (matcher.words.next() == vararg.then_some("...")).then_some(())?;
    }
    Some(overloads)
}

struct Matcher<'a> {
    module: &'a Module,
    words: Split<'a, char>,
    overloads: &'a mut Vec<Type>,
    /// Whether every overload is known.
    complete: bool,
}

impl Matcher<'_> {
    fn number(&mut self) -> Option<u32> {
        self.words.next()?.parse().ok()
    }

    /// Takes one type from the signature, and succeeds if `ty` fits it.
    fn accept(&mut self, ty: Type) -> Option<()> {
        let (module, word) = (self.module, self.words.next()?);
        let name = word.trim_end_matches(|c: char| c.is_ascii_digit());
        let number: u32 = word[name.len()..].parse().unwrap_or(0);
        let (types, scalar) = (&module.types, module.types.scalar(ty));
        if (name.starts_with("any") || name == "pointers") && !self.complete {
            self.overloads.push(ty);
        }
        let is_target = |wanted: &[u8]| matches!(module[ty], TypeData::Target { name, .. } if module[name] == *wanted);
        let fits = match name {
            "void" => ty == Type::VOID,
            "token" => ty == Type::TOKEN,
            "metadata" => ty == Type::METADATA,
            "x86amx" => module[ty] == TypeData::X86Amx,
            "svcount" => is_target(b"aarch64.svcount"),
            "externref" => is_target(b"wasm.externref"),
            "funcref" => is_target(b"wasm.funcref"),
            "i" => types.int_width(ty) == Some(number),
            "f" | "bf" | "ppcf" => types.float_kind(ty).map(float_name) == Some(word),
            "p" => types.addr_space(ty) == Some(number),
            "v" | "nxv" => types.lanes(ty) == Some((number, name == "nxv")) && self.accept(scalar).is_some(),
            "struct" => match &module[ty] {
                TypeData::Struct { fields, packed: false } if fields.len() == number as usize => {
                    fields.iter().all(|&field| self.accept(field).is_some())
                }
                _ => false,
            },
            "any" => true,
            "anyint" => types.is_int(scalar),
            "anyfloat" => types.is_float(scalar),
            "anyvector" => types.is_vector(ty),
            "anyptr" => types.is_ptr(ty),
            "anyintscalar" => types.is_int(ty),
            "anyfloatscalar" => types.is_float(ty),
            "anyintvector" => types.is_vector(ty) && types.is_int(scalar),
            "anyfloatvector" => types.is_vector(ty) && types.is_float(scalar),
            "anyptrvector" => types.is_vector(ty) && types.is_ptr(scalar),
            "..." => false,
            _ => self.is_derived(name, number, ty)?,
        };
        fits.then_some(())
    }

    /// Whether `ty` is what `relation` makes of an overload.
    fn is_derived(&mut self, relation: &str, mut overload: u32, ty: Type) -> Option<bool> {
        let types = &self.module.types;
        let (scalar, mut divisor) = (types.scalar(ty), 1);
        match relation {
            "like" => self.accept(scalar)?,
            "pointers" => overload = self.number()?,
            "part" => divisor = self.number()?,
            _ => {}
        }
        if !self.complete {
            return Some(true);
        }
        let model = *self.overloads.get(overload as usize)?;
        let model_scalar = types.scalar(model);
        // Whether `ty` has `times / per` as many lanes as the model.
        let lanes = |times: u64, per: u32| match (types.lanes(ty), types.lanes(model)) {
            (Some(ours), Some(its)) => {
                ours.1 == its.1 && u64::from(ours.0) * u64::from(per) == u64::from(its.0) * times
            }
            (ours, its) => ours == its,
        };
        let width = |times: u64, per: u64| {
            Some(types.primitive_bits(scalar)? * per == types.primitive_bits(model_scalar)? * times)
        };
        let same_class = types.is_int(scalar) == types.is_int(model_scalar);
        Some(match relation {
            "same" => ty == model,
            "element" => types.is_vector(model) && ty == model_scalar,
            "like" => lanes(1, 1),
            "pointers" => types.is_vector(ty) && lanes(1, 1) && types.is_ptr(scalar),
            "part" => types.is_vector(ty) && lanes(1, divisor) && scalar == model_scalar,
            "bits" => lanes(1, 1) && types.is_int(scalar) && width(1, 1)?,
            "wider" => lanes(1, 1) && same_class && width(2, 1)?,
            "narrower" => lanes(1, 1) && same_class && width(1, 2)?,
            "halved" => lanes(2, 1) && same_class && width(1, 2)?,
            "quartered" => lanes(4, 1) && same_class && width(1, 4)?,
            _ => false,
        })
    }
}
