//! The changes that LLVM makes to a module only when it reads it from bitcode.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::attributes::{Attr, AttrKind, AttrSlot};
use crate::ir::debug_info::DiField;
use crate::ir::*;

/// Nodes are changed in place, so they must be uniqued afterwards.
pub fn module(module: &mut Module) {
    let mut suited = FxHashMap::default();
    // Each walk over a body costs time, and most modules have nothing that these two look for.
    let has_strict = module.attributes.any_set_has(AttrKind::StrictFp);
    let has_profile = module.all_attachments().iter().any(|attachment| attachment.kind == MdKind::PROF);
    for function in module.functions.clone() {
        implicit_section(module, function);
        if module.has(Feature::StringAttributeUpgrades) {
            crate::upgrade::string_attributes(module, function);
        }
        if has_strict {
            strict_calls(module, function);
        }
        unsafe_atomics(module, function);
        if has_profile {
            miscounted_weights(module, function);
        }
        unsuited_attributes(module, function, &mut suited);
    }
    for name in ["llvm.global_ctors", "llvm.global_dtors"] {
        two_field_constructors(module, name);
    }
    linker_options(module);
    vectorizer_hints(module);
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

/// The value of a module flag.
pub fn module_flag(module: &Module, name: &[u8]) -> Option<Md> {
    let flags = &module.find_named_metadata(b"llvm.module.flags")?.nodes;
    flags.iter().find_map(|&flag| match *module.metadata.operands(flag) {
        [_, Some(key), value, ..] if module.metadata.as_string(key).is_some_and(|key| module[key] == *name) => value,
        _ => None,
    })
}

/// Whether an attribute can speak of a value of this type.
fn suits(types: &Types, attr: &Attr, ty: Type) -> bool {
    use AttrKind::*;
    let Some(kind) = attr.kind() else { return true };
    match (kind, attr) {
        (_, Attr::Range(lower, _)) => types.int_width(types.scalar(ty)) == Some(lower.width()),
        (AllocAlign | SExt | ZExt, _) => types.is_int(ty),
        (NoAlias | NonNull | ReadNone | ReadOnly | Dereferenceable | DereferenceableOrNull | Writable, _)
        | (DeadOnUnwind | DeadOnReturn | Initializes | Captures | Nest | SwiftError | Preallocated | InAlloca, _)
        | (ByVal | StructRet | ByRef | ElementType | AllocatedPointer, _) => types.is_ptr(ty),
        (Align, _) => types.is_ptr(types.scalar(ty)),
        (NoFpClass, _) => types.takes_fast_math(ty),
        (NoUndef, _) => ty != Type::VOID,
        _ => true,
    }
}

fn suited_attributes(module: &mut Module, mut list: AttrList, result: Type, params: &[Type]) -> AttrList {
    for (slot, set) in module.attributes.slots(list).collect::<Vec<_>>() {
        let ty = match slot {
            AttrSlot::Function => None,
            AttrSlot::Return => Some(result),
            AttrSlot::Param(index) => params.get(index).copied(),
        };
        if let Some(ty) = ty.filter(|&ty| !module.attributes[set].iter().all(|attr| suits(&module.types, attr, ty))) {
            let set = module.attributes.filtered(set, |attr| suits(&module.types, attr, ty));
            list = module.attributes.replaced(list, slot, set);
        }
    }
    list
}

/// Drops the attributes of a function and of its calls that do not suit their types. `suited` remembers the outcome for
/// a list on a call of a function type.
fn unsuited_attributes(module: &mut Module, function: Global, suited: &mut FxHashMap<(AttrList, Type), AttrList>) {
    let params: Vec<Type> = module.function(function).args.iter().map(|&arg| module[arg].ty).collect();
    module.function_mut(function).attrs =
        suited_attributes(module, module.function(function).attrs, module.return_type(function), &params);
    let has_attributes = |&inst: &Inst| module[inst].op.call().is_some_and(|call| !call.attrs.is_empty());
    for inst in module.function_insts(function).filter(has_attributes).collect::<Vec<_>>() {
        let Some(&Call { attrs, ty, .. }) = module[inst].op.call() else { continue };
        let known = suited.get(&(attrs, ty)).copied();
        let kept = known.unwrap_or_else(|| {
            let params: Vec<Type> = module.call_args(inst).iter().map(|&arg| module.type_of(arg)).collect();
            suited_attributes(module, attrs, module[inst].ty, &params)
        });
        if known.is_none() && module.types.signature(ty).is_some_and(|(_, _, vararg)| !vararg) {
            suited.insert((attrs, ty), kept);
        }
        if let Some(call) = module[inst].op.call_mut() {
            call.attrs = kept;
        }
    }
}

/// Until LLVM 9, an entry did not need its third field. The new list is a new global, after all others.
fn two_field_constructors(module: &mut Module, name: &str) -> Option<()> {
    let old = module.find_global(name.as_bytes()).filter(|&global| !module.is_used(global))?;
    let (entries, entry_type) = (module.initializer(old)?, module.types.member(module[old].value_type, 0)?);
    let &[priority, function] = module.types.fields(entry_type)? else { return None };
    let entry_type = module.types.literal_struct(&[priority, function, Type::PTR], false);
    let mut longer = Vec::new();
    for entry in module.operands(entries).to_vec() {
        let fields = [module.const_member(entry, 0)?, module.const_member(entry, 1)?, module.const_null(Type::PTR)];
        longer.push(module.const_aggregate(entry_type, &fields));
    }
    let ty = module.types.array(entry_type, longer.len() as u64);
    let (name, linkage, span) = (module[old].name, module[old].symbol.linkage, module[old].span);
    let entries = module.const_aggregate(ty, &longer);
    module.remove_globals(&[old]);
    let new = module.add_global(name, Type::PTR);
    module.define_global(new, ty, GlobalKind::Variable(Variable::default()));
    (module[new].symbol.linkage, module[new].span) = (linkage, span);
    module[new].symbol.dso_local = module[new].symbol.implies_dso_local();
    module.set_operands(new, &[entries]);
    Some(())
}

/// They were a module flag, which stays.
fn linker_options(module: &mut Module) {
    const NAME: &[u8] = b"llvm.linker.options";
    if let Some(options) = module_flag(module, b"Linker Options").filter(|_| module.find_named_metadata(NAME).is_none())
    {
        let options = module.metadata.operands(options).iter().flatten().copied();
        let nodes = options.filter(|&option| module.metadata.as_node(option).is_some()).collect();
        module.named_metadata.push(NamedMetadata { name: module.strings.intern(NAME), nodes, span: Span::NONE });
    }
}

/// The hints of a loop had other names in LLVM 3.4.
fn vectorizer_hints(module: &mut Module) {
    const LOOP: MdKind = MdKind::fixed("llvm.loop");
    let new_name = |module: &Module, hint: Option<Md>| {
        let name = &module[module.metadata.as_string((*module.metadata.operands(hint?).first()?)?)?];
        Some(match name.strip_prefix(b"llvm.vectorizer.")? {
            b"unroll" => b"llvm.loop.interleave.count".to_vec(),
            rest => [b"llvm.loop.vectorize.", rest].concat(),
        })
    };
    let is_old =
        |module: &Module, md| module.metadata.operands(md).iter().any(|&hint| new_name(module, hint).is_some());
    if !module.all_attachments().iter().any(|it| it.kind == LOOP && is_old(module, it.node)) {
        return;
    }
    for inst in module.insts.keys() {
        let Some(old) = module.attachment(inst, LOOP).filter(|&md| is_old(module, md)) else { continue };
        let mut hints = module.metadata.operands(old).to_vec();
        for hint in &mut hints {
            let (Some(name), Some(old)) = (new_name(module, *hint), *hint) else { continue };
            let mut operands = module.metadata.operands(old).to_vec();
            operands[0] = Some(module.metadata.string(module.strings.intern(&name)));
            *hint = Some(module.metadata.node(Node::tuple(&operands)));
        }
        let new = module.metadata.node(Node::tuple(&hints));
        module.set_attachment(inst, LOOP, Some(new));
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

pub fn kind(module: &Module, md: Md) -> Option<DiKind> {
    if let NodeKind::Di(kind) = module.metadata.as_node(md)?.kind { Some(kind) } else { None }
}

/// The place of a field among a node's operands.
pub fn slot(module: &Module, md: Md, key: DiField) -> Option<usize> {
    let field = kind(module, md)?.schema(module.dialect).field(key)?;
    field.spec.ty.is_operand().then_some(field.slot)
}

pub fn field(module: &Module, md: Md, key: DiField) -> Option<Md> {
    *module.metadata.operands(md).get(slot(module, md, key)?)?
}

pub fn list(module: &Module, md: Md, key: DiField) -> Vec<Option<Md>> {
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
