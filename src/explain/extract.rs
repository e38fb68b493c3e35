//! Cuts a module down to one function and what it needs, for a bug report or a short link.
//!
//! The variables that it reaches keep their initializers, and the functions that it reaches become declarations.
//! Whatever the rest of the module could call or change is made external, so that nothing seems to be unused.

use rustc_hash::FxHashSet;

use crate::ir::debug_info::DiField;
use crate::ir::{DiKind, Function, Global, GlobalKind, Linkage, Module, NodeKind, Symbol, Value, ValueKind, Variable};

/// The lists of a compile unit that hold what no function refers to.
const UNIT_LISTS: [DiField; 5] =
    [DiField::Enums, DiField::RetainedTypes, DiField::Globals, DiField::Imports, DiField::Macros];

pub fn extract(module: &Module, function: Global) -> Module {
    let (reached, bodies) = reach(module, function);
    let mut cut = module.clone();
    let (kept, dropped): (Vec<Global>, Vec<Global>) =
        module.all_globals().partition(|&global| reached.contains(&global.into()));
    for &global in &dropped {
        let nothing = cut.const_poison(module[global].ty);
        cut.metadata.replace_value(global.into(), nothing);
    }
    for other in module.definitions().filter(|other| !bodies.contains(other)) {
        module.function_insts(other).for_each(|inst| cut.truncate_operands(inst, 0));
    }
    cut.remove_globals(&dropped);
    for global in kept {
        match &module[global].kind {
            GlobalKind::Variable(variable) if variable.constant => {}
            GlobalKind::Variable(_) => expose(&mut cut[global].symbol),
            GlobalKind::Function(_) if bodies.contains(&global) => expose(&mut cut[global].symbol),
            _ if module[global].is_declaration() => {}
            _ => make_declaration(&mut cut, global),
        }
    }
    cut.inline_asm.clear();
    empty_unit_lists(&mut cut);
    cut
}

/// All that `function` refers to, and the functions whose bodies must stay: itself, and those whose blocks it names.
fn reach(module: &Module, function: Global) -> (FxHashSet<Value>, FxHashSet<Global>) {
    let (mut reached, mut bodies) = (FxHashSet::default(), FxHashSet::default());
    let mut pending: Vec<Value> = vec![function.into()];
    pending.extend(module.function(function).blocks.first().map(|&entry| Value::from(entry)));
    while let Some(value) = pending.pop() {
        if !reached.insert(value) {
            continue;
        }
        match value.kind() {
            ValueKind::Block(block) if bodies.insert(module[block].function) => {
                let owner = module[block].function;
                pending.push(owner.into());
                pending.extend(module.operands(owner));
                pending.extend(module.function_insts(owner).flat_map(|inst| module.operands(inst)));
            }
            ValueKind::Global(global) => pending.extend(module.initializer(global)),
            ValueKind::Const(_) => pending.extend(module.operands(value)),
            ValueKind::Md(md) => pending.extend(module.metadata.as_value(md)),
            _ => {}
        }
    }
    (reached, bodies)
}

fn expose(symbol: &mut Symbol) {
    if symbol.linkage.is_local() {
        symbol.linkage = Linkage::External;
    }
}

pub(super) fn make_declaration(module: &mut Module, global: Global) {
    module.truncate_operands(global, 0);
    let data = &mut module[global];
    data.attachments.clear();
    data.symbol = Symbol { linkage: Linkage::External, comdat: None, section: None, ..data.symbol };
    if let GlobalKind::Function(function) = &mut data.kind {
        let mut declared = Function::default();
        (declared.conv, declared.attrs, declared.args) =
            (function.conv, function.attrs, std::mem::take(&mut function.args));
        *function = declared;
        return;
    }
    // An alias or an ifunc cannot point to a declaration, so it becomes one.
    let ty = data.value_type;
    module.aliases.retain(|&other| other != global);
    module.ifuncs.retain(|&other| other != global);
    let is_function = module.types.signature(ty).is_some();
    let kind =
        if is_function { GlobalKind::Function(Function::default()) } else { GlobalKind::Variable(Variable::default()) };
    module.define_global(global, ty, kind);
}

fn empty_unit_lists(module: &mut Module) {
    let schema = DiKind::CompileUnit.schema(module.dialect);
    for md in module.metadata.iter() {
        if module.metadata.as_node(md).is_some_and(|node| node.kind == NodeKind::Di(DiKind::CompileUnit)) {
            for field in schema.fields.iter().filter(|field| UNIT_LISTS.contains(&field.key)) {
                module.metadata.set_operand(md, field.slot, None);
            }
        }
    }
}
