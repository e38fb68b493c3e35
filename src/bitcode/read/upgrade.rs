//! The changes that LLVM makes to a module only when it reads it from bitcode.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::attributes::{Attr, AttrKind, AttrSlot};
use crate::ir::debug_info::DiField;
use crate::ir::{DiKind, Dialect, Global, Inst, Md, Module, Node, NodeKind};

/// Nodes are changed in place, so they must be uniqued afterwards.
pub fn module(module: &mut Module) {
    for function in module.functions.clone() {
        implicit_section(module, function);
        strict_calls(module, function);
    }
    let units = module.find_named_metadata(b"llvm.dbg.cu").map(|units| units.nodes.clone());
    units.into_iter().flatten().for_each(|unit| local_imports(module, unit));
}

fn implicit_section(module: &mut Module, function: Global) {
    const KEY: &str = "implicit-section-name";
    let attrs = module.function(function).attrs;
    let own = module.attributes.function(attrs);
    if let Some(section) = module.attributes.string(own, KEY, &module.strings).map(<[u8]>::to_vec) {
        module[function].symbol.section = Some(module.strings.intern(&section));
        let name = module.strings.intern(KEY.as_bytes());
        let rest = module.attributes.filtered(own, |attr| !matches!(attr, Attr::String { key, .. } if *key == name));
        module.function_mut(function).attrs = module.attributes.replaced(attrs, AttrSlot::Function, rest);
    }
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
    Some(kind(module, md)?.schema(Dialect::Llvm22).field(key)?.slot)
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

/// Until LLVM 17, a compile unit listed the imports inside its functions. Now each subprogram retains its own.
fn local_imports(module: &mut Module, unit: Md) {
    let is_block = |&scope: &Md| matches!(kind(module, scope), Some(DiKind::LexicalBlock | DiKind::LexicalBlockFile));
    let is_subprogram = |&scope: &Md| kind(module, scope) == Some(DiKind::Subprogram);
    let mut imports = list(module, unit, DiField::Imports);
    let mut moved = FxHashMap::<Option<Md>, Vec<Option<Md>>>::default();
    let mut seen = FxHashSet::default();
    imports.retain(|&import| {
        let scope = import.and_then(|import| field(module, import, DiField::Scope));
        let is_local = scope.is_some_and(|scope| is_block(&scope) || is_subprogram(&scope));
        if is_local && seen.insert(import) {
            let mut visited = FxHashSet::default();
            let outward = |scope: &Md| {
                field(module, *scope, DiField::Scope).filter(|_| is_block(scope) && visited.insert(*scope))
            };
            moved.entry(std::iter::successors(scope, outward).find(is_subprogram)).or_default().push(import);
        }
        !is_local
    });
    if !moved.is_empty() {
        set_list(module, unit, DiField::Imports, &imports);
    }
    for (subprogram, imports) in moved.into_iter().filter_map(|(subprogram, imports)| Some((subprogram?, imports))) {
        let retained = [list(module, subprogram, DiField::RetainedNodes), imports].concat();
        set_list(module, subprogram, DiField::RetainedNodes, &retained);
    }
}
