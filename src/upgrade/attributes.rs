//! String attributes of functions that LLVM has since given a name or a shorter form.

use crate::ir::attributes::packed::{DenormalEnv, DenormalMode};
use crate::ir::attributes::{Attr, AttrKind, AttrSlot};
use crate::ir::{Global, Module};

const DENORMALS: &str = "denormal-fp-math";
const FLOAT_DENORMALS: &str = "denormal-fp-math-f32";
const NO_OUTLINE: &str = "nooutline";
const UNIFORM_GROUPS: &str = "uniform-work-group-size";

/// Only the bitcode reader does this. In text the strings stay, and mean nothing.
pub fn string_attributes(module: &mut Module, function: Global) {
    let list = module.function(function).attrs;
    let set = module.attributes.function(list);
    let string = |name| module.attributes.string(set, name, &module.strings);
    let (mut removed, mut added) = (Vec::new(), Vec::new());

    let [default, float] = [DENORMALS, FLOAT_DENORMALS].map(|name| {
        let mode = DenormalMode::from_string(string(name)?)?;
        removed.push(name);
        Some(mode)
    });
    if default.is_some() || float.is_some() {
        let default = default.unwrap_or_default();
        added.push(Attr::Int(AttrKind::DenormalFpEnv, DenormalEnv { default, float: float.unwrap_or(default) }.pack()));
    }
    if string(NO_OUTLINE).is_some() {
        removed.push(NO_OUTLINE);
        added.push(Attr::Flag(AttrKind::NoOutline));
    }
    if let Some(value) = string(UNIFORM_GROUPS).filter(|value| !value.is_empty()) {
        removed.push(UNIFORM_GROUPS);
        if value == b"true" {
            added.push(Attr::String {
                key: module.strings.intern(UNIFORM_GROUPS.as_bytes()),
                value: module.strings.intern(b""),
            });
        }
    }
    if removed.is_empty() {
        return;
    }
    let is_removed = |attr: &Attr| matches!(*attr, Attr::String { key, .. } if removed.iter().any(|name| module[key] == *name.as_bytes()));
    let mut attrs: Vec<Attr> =
        module.attributes[set].iter().filter(|attr| !is_removed(attr)).cloned().chain(added).collect();
    let set = module.attributes.intern_set(&mut attrs, &module.strings);
    module.function_mut(function).attrs = module.attributes.replaced(list, AttrSlot::Function, set);
}
