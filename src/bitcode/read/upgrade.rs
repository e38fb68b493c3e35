//! The changes that LLVM makes to a module only when it reads it from bitcode.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::attributes::{Attr, AttrKind, AttrSlot};
use crate::ir::debug_info::DiField;
use crate::ir::{DiKind, Diagnostic, Feature, Global, Inst, Md, MdKind, Module, Node, NodeKind, Op, Span, Str};

/// Nodes are changed in place, so they must be uniqued afterwards.
pub fn module(module: &mut Module, warnings: &mut Vec<Diagnostic>) {
    for function in module.functions.clone() {
        implicit_section(module, function);
        if module.has(Feature::StringAttributeUpgrades) {
            crate::upgrade::string_attributes(module, function);
        }
        strict_calls(module, function);
        unsafe_atomics(module, function);
        miscounted_weights(module, function);
    }
    let has_marker = module.find_named_metadata(b"clang.arc.retainAutoreleasedReturnValueMarker").is_some();
    if has_marker || module.find_global(b"clang.arc.use").is_some() {
        let message =
            "may differ from LLVM, which turns the calls of old Objective-C reference counting into intrinsics";
        warnings.push(Diagnostic::warning(Span::NONE, message));
    }
    let units = module.find_named_metadata(b"llvm.dbg.cu").map(|units| units.nodes.clone());
    let lists: &[DiField] = match module.has(Feature::RetainedStaticsAndTypes) {
        true => &[DiField::Globals, DiField::Imports, DiField::Enums],
        false => &[DiField::Imports],
    };
    for unit in units.into_iter().flatten() {
        for &key in lists {
            local_entities(module, unit, key);
        }
    }
}

/// Removes a function's string attribute, and gives its value.
fn take_attribute(module: &mut Module, function: Global, name: &str) -> Option<Vec<u8>> {
    let attrs = module.function(function).attrs;
    let own = module.attributes.function(attrs);
    let value = module.attributes.string(own, name, &module.strings)?.to_vec();
    let name = module.strings.intern(name.as_bytes());
    let rest = module.attributes.filtered(own, |attr| !matches!(attr, Attr::String { key, .. } if *key == name));
    module.function_mut(function).attrs = module.attributes.replaced(attrs, AttrSlot::Function, rest);
    Some(value)
}

fn implicit_section(module: &mut Module, function: Global) {
    if let Some(section) = take_attribute(module, function, "implicit-section-name") {
        module[function].symbol.section = Some(module.strings.intern(&section));
    }
}

/// An AMDGPU attribute of the function has become attachments on each floating-point `atomicrmw`.
fn unsafe_atomics(module: &mut Module, function: Global) {
    if module[function].is_declaration()
        || take_attribute(module, function, "amdgpu-unsafe-fp-atomics").is_none_or(|value| value != b"true")
    {
        return;
    }
    let is_float = |&inst: &Inst| matches!(module[inst].op, Op::AtomicRmw { op, .. } if op.is_float());
    for inst in module.function_insts(function).filter(is_float).collect::<Vec<_>>() {
        for name in
            ["amdgpu.no.fine.grained.host.memory", "amdgpu.no.remote.memory.access", "amdgpu.ignore.denormal.mode"]
        {
            let (kind, empty) = (
                module.md_kinds.intern(module.strings.intern(name.as_bytes())),
                module.metadata.node(Node::tuple(&[])),
            );
            module.set_attachment(inst, kind, Some(empty));
        }
    }
}

/// Drops the branch weights that are not one for each outcome.
fn miscounted_weights(module: &mut Module, function: Global) {
    let is_miscounted = |&inst: &Inst| {
        let Some(profile) = module.attachment(inst, MdKind::PROF) else { return false };
        let operands = module.metadata.operands(profile);
        let label = |index: usize| Some(&module[module.metadata.as_string((*operands.get(index)?)?)?]);
        let outcomes = match module[inst].op {
            Op::Br | Op::Switch | Op::IndirectBr => module.successors(inst).count(),
            Op::Call(_) => 1,
            Op::Select => 2,
            _ => return false,
        };
        label(0) == Some(b"branch_weights") && operands.len() != 1 + usize::from(label(1).is_some()) + outcomes
    };
    for inst in module.function_insts(function).filter(is_miscounted).collect::<Vec<_>>() {
        module.set_attachment(inst, MdKind::PROF, None);
    }
}

/// The comment sign in the marker that old Objective-C code has after some calls.
pub fn objc_marker(module: &mut Module, assembly: Str) -> Str {
    let text = &module[assembly];
    let is_marker =
        text.starts_with(b"mov\tfp") && memchr::memmem::find(text, b"objc_retainAutoreleaseReturnValue").is_some();
    let Some(sign) = is_marker.then(|| memchr::memmem::find(text, b"# marker")).flatten() else { return assembly };
    let text = [&text[..sign], b";", &text[sign + 1..]].concat();
    module.strings.intern(&text)
}

/// Outside a `strictfp` function, `strictfp` on a call once meant `nobuiltin`.
fn strict_calls(module: &mut Module, function: Global) {
    let is_strict = |list| module.attributes.has(module.attributes.function(list), AttrKind::StrictFp);
    if is_strict(module.function(function).attrs) {
        return;
    }
    let is_marked = |&inst: &Inst| {
        let Some(call) = module[inst].op.call() else { return false };
        let callee = module.called_function(inst);
        (is_strict(call.attrs) || callee.is_some_and(|callee| is_strict(module.function(callee).attrs)))
            && !callee.is_some_and(|callee| module.global_name(callee).starts_with(b"llvm.experimental.constrained."))
    };
    for inst in module.function_insts(function).filter(is_marked).collect::<Vec<_>>() {
        if let Some(call) = module.insts[inst].op.call_mut() {
            let (attributes, slot) = (&mut module.attributes, AttrSlot::Function);
            let without = attributes.list_without(call.attrs, slot, &[AttrKind::StrictFp]);
            call.attrs = attributes.list_with(without, slot, Attr::Flag(AttrKind::NoBuiltin), &module.strings);
        }
    }
}

fn kind(module: &Module, md: Md) -> Option<DiKind> {
    if let NodeKind::Di(kind) = module.metadata.as_node(md)?.kind { Some(kind) } else { None }
}

/// The place of a field among a node's operands.
fn slot(module: &Module, md: Md, key: DiField) -> Option<usize> {
    Some(kind(module, md)?.schema(module.dialect).field(key)?.slot)
}

fn field(module: &Module, md: Md, key: DiField) -> Option<Md> {
    *module.metadata.operands(md).get(slot(module, md, key)?)?
}

fn list(module: &Module, md: Md, key: DiField) -> Vec<Option<Md>> {
    field(module, md, key).map_or(Vec::new(), |list| module.metadata.operands(list).to_vec())
}

fn set_list(module: &mut Module, md: Md, key: DiField, items: &[Option<Md>]) {
    if let Some(slot) = slot(module, md, key) {
        let list = module.metadata.node(Node::tuple(items));
        module.metadata.set_operand(md, slot, Some(list));
    }
}

/// A compile unit once listed what is inside its functions too: imports until LLVM 17, variables and enums until 23.
/// Now each subprogram retains its own.
fn local_entities(module: &mut Module, unit: Md, key: DiField) {
    let is_block = |&scope: &Md| matches!(kind(module, scope), Some(DiKind::LexicalBlock | DiKind::LexicalBlockFile));
    let is_subprogram = |&scope: &Md| kind(module, scope) == Some(DiKind::Subprogram);
    let mut entities = list(module, unit, key);
    let mut moved = FxHashMap::<Option<Md>, Vec<Option<Md>>>::default();
    let mut seen = FxHashSet::default();
    entities.retain(|&entity| {
        let scope = entity
            .and_then(|entity| field(module, field(module, entity, DiField::Var).unwrap_or(entity), DiField::Scope));
        let is_local = scope.is_some_and(|scope| is_block(&scope) || is_subprogram(&scope));
        if is_local && seen.insert(entity) {
            let mut visited = FxHashSet::default();
            let outward = |scope: &Md| {
                field(module, *scope, DiField::Scope).filter(|_| is_block(scope) && visited.insert(*scope))
            };
            moved.entry(std::iter::successors(scope, outward).find(is_subprogram)).or_default().push(entity);
        }
        !is_local
    });
    if !moved.is_empty() {
        set_list(module, unit, key, &entities);
    }
    for (subprogram, entities) in moved.into_iter().filter_map(|(subprogram, entities)| Some((subprogram?, entities))) {
        let retained = [list(module, subprogram, DiField::RetainedNodes), entities].concat();
        set_list(module, subprogram, DiField::RetainedNodes, &retained);
    }
}
