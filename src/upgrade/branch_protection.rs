//! Arm's branch protection was once said by module flags alone. It is now an attribute of each function, and a flag
//! of 2 instead of 1 says that the attributes are there.

use super::flags;
use crate::ir::attributes::{Attr, AttrSlot};
use crate::ir::{AttrSet, Module};

const SWITCHES: [&str; 3] = ["branch-target-enforcement", "branch-protection-pauth-lr", "guarded-control-stack"];
const SIGN: &str = "sign-return-address";
const SIGN_KEY: &str = "sign-return-address-key";
const SIGN_ALL: &str = "sign-return-address-all";
const SIGN_WITH_B: &str = "sign-return-address-with-bkey";

pub(super) fn flags_to_attributes(module: &mut Module) {
    if !["arm", "thumb", "aarch64", "xscale"].iter().any(|arch| module.triple.starts_with(arch.as_bytes())) {
        return;
    }
    let names = SWITCHES.into_iter().chain([SIGN, SIGN_ALL, SIGN_WITH_B]);
    if names.clone().any(|name| flags::number(module, name.as_bytes()) == Some(2)) {
        return;
    }
    let is_set = |name: &str| flags::number(module, name.as_bytes()) == Some(1);
    let on: Vec<&str> = names.filter(|name| is_set(name) && (!name.starts_with(SIGN) || is_set(SIGN))).collect();
    for function in module.definitions().collect::<Vec<_>>() {
        let list = module.function(function).attrs;
        let set = protected(module, module.attributes.function(list), &on);
        module.function_mut(function).attrs = module.attributes.replaced(list, AttrSlot::Function, set);
    }
    for name in on {
        flags::set_minimum(module, name.as_bytes(), 2);
    }
}

/// A function's attributes under the flags that are `on`. What the function says itself comes first.
fn protected(module: &mut Module, mut set: AttrSet, on: &[&str]) -> AttrSet {
    let own = |name| module.attributes.string(set, name, &module.strings);
    let mut changes = Vec::new();
    if on.contains(&SIGN) {
        let scope = if on.contains(&SIGN_ALL) { "all" } else { "non-leaf" };
        let key = if on.contains(&SIGN_WITH_B) { "b_key" } else { "a_key" };
        changes.extend([(SIGN, Some(scope)), (SIGN_KEY, Some(key))].into_iter().filter(|it| own(it.0).is_none()));
    } else if own(SIGN) == Some(b"none") {
        changes.extend([(SIGN, None), (SIGN_KEY, None)]);
    }
    for name in SWITCHES {
        match own(name) {
            Some(b"false") => changes.push((name, None)),
            Some(b"true") => changes.push((name, Some(""))),
            None if on.contains(&name) => changes.push((name, Some(""))),
            _ => {}
        }
    }
    for (name, value) in changes {
        let key = module.strings.intern(name.as_bytes());
        set = match value.map(|value| module.strings.intern(value.as_bytes())) {
            Some(value) => module.attributes.with(set, Attr::String { key, value }, &module.strings),
            None => module.attributes.filtered(set, |attr| !matches!(*attr, Attr::String { key: it, .. } if it == key)),
        };
    }
    set
}
