//! What LLVM changes in a module as it loads it, so that IR from older versions keeps working.
//!
//! The steps come in LLVM's order, since new declarations go to the end of the module and so move value IDs.

mod attributes;
mod branch_protection;
mod calls;
mod debug_calls;
mod flags;
mod intrinsics;
mod rules;
mod strip;

pub use self::attributes::string_attributes;
use self::intrinsics::Upgrader;
pub use self::intrinsics::undeclared_intrinsics;
use crate::ir::{Diagnostic, Feature, Global, Inst, MdKind, Module, Node, Type};
use crate::sort::SharedSort;

/// Upgrades a module that was parsed from text.
pub fn module(module: &mut Module, warnings: &mut Vec<Diagnostic>) {
    run(module, warnings, false);
}

/// Upgrades a module that was read from bitcode, for which LLVM declares every new intrinsic before it changes a call.
pub fn bitcode_module(module: &mut Module, warnings: &mut Vec<Diagnostic>) {
    run(module, warnings, true);
}

fn run(module: &mut Module, warnings: &mut Vec<Diagnostic>, declare_first: bool) {
    module.merge_loose_duplicates();
    if !module.dialect.is_current() {
        return;
    }
    scalar_tbaa_tags(module);
    let broken_call = Upgrader::new(module).declared_intrinsics(warnings, declare_first);
    // LLVM verifies the module to see whether debug info of the right version is sound, and again when it is loaded.
    if strip::has_valid_version(module) {
        kinds_named_by_verifier(module);
    }
    strip::unusable_debug_info(module, broken_call, warnings);
    kinds_named_by_verifier(module);
    flags::module_flags(module);
    flags::kernel_annotations(module, warnings);
    flags::category_sections(module);
    branch_protection::flags_to_attributes(module);
}

/// See [`Feature::VerifierNamesMetadataKinds`]. It asks only what has some metadata.
fn kinds_named_by_verifier(module: &mut Module) {
    const KCFI_TYPE: MdKind = MdKind::fixed("kcfi_type");
    const OF_FUNCTIONS: &str = "reqd_work_group_size";
    const OF_INSTRUCTIONS: &str = "amdgpu.expected.active.lanes";
    if !module.has(Feature::VerifierNamesMetadataKinds) {
        return;
    }
    let has_metadata = |inst: Inst| module[inst].debug_loc.is_some() || !module.attachments(inst).is_empty();
    // These two kinds are told by their numbers before any name is asked for.
    let has_other_kinds =
        |function: Global| module[function].attachments.iter().any(|it| ![MdKind::PROF, KCFI_TYPE].contains(&it.kind));
    let functions = || module.functions.iter().copied();
    let mut asked = [
        (functions().position(has_other_kinds), OF_FUNCTIONS),
        (functions().position(|function| module.function_insts(function).any(has_metadata)), OF_INSTRUCTIONS),
    ];
    asked.shared_sort_by_key(|&(first_function, _)| first_function);
    for (_, name) in asked.into_iter().filter(|(first_function, _)| first_function.is_some()) {
        module.md_kinds.intern(module.strings.intern(name.as_bytes()));
    }
}

/// A `!tbaa` tag that is a bare type becomes an access to that type at offset 0.
fn scalar_tbaa_tags(module: &mut Module) {
    let is_access = |module: &Module, tag| match *module.metadata.operands(tag) {
        [] => true,
        [Some(base), _, _, ..] => module.metadata.node_kind(base).is_some(),
        _ => false,
    };
    if module.all_attachments().iter().all(|it| it.kind != MdKind::TBAA || is_access(module, it.node)) {
        return;
    }
    for inst in module.insts.keys() {
        let Some(tag) = module.attachment(inst, MdKind::TBAA).filter(|&tag| !is_access(module, tag)) else { continue };
        let (ty, constant) = match *module.metadata.operands(tag) {
            [name, parent, constant] => (module.metadata.node(Node::tuple(&[name, parent])), Some(constant)),
            _ => (tag, None),
        };
        let zero = module.const_null(Type::I64);
        let mut operands = vec![Some(ty), Some(ty), Some(module.metadata.value(zero))];
        operands.extend(constant);
        let access = module.metadata.node(Node::tuple(&operands));
        module.set_attachment(inst, MdKind::TBAA, Some(access));
    }
}
