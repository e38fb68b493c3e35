//! What DXIL, a frozen LLVM 3.7, numbers that a module of today does not hold: typed pointers and
//! debug calls.

use rustc_hash::FxHashMap;

use crate::ir::attributes::{Attr, AttrKind};
use crate::ir::{
    AttrList, AttrSet, Call, CallConv, Function, Global, GlobalKind, Inst, Keyword, Module, Op,
    Record, RecordKind, TailKind, Type, TypeData, Value,
};

/// Finds the types that [`add_typed_pointers`] made.
pub(super) struct TypedPointers(FxHashMap<Target, Type>);

/// What a typed pointer points to.
#[derive(PartialEq, Eq, Hash)]
struct Target {
    pointee: Type,
    addr_space: u32,
}

const BYTES: Target = Target { pointee: Type::I8, addr_space: 0 };

impl TypedPointers {
    pub(super) fn new(module: &Module) -> Self {
        let pointers = module.types.iter().filter_map(|ty| match module[ty] {
            TypeData::Ptr { addr_space, pointee } => {
                Some((Target { pointee: pointee?, addr_space }, ty))
            }
            _ => None,
        });
        TypedPointers(pointers.collect())
    }

    pub(super) fn leading(&self) -> Option<Type> {
        self.0.get(&BYTES).copied()
    }

    pub(super) fn to(&self, module: &Module, global: Global) -> Option<Type> {
        self.0.get(&target(module, global)).copied()
    }
}

fn target(module: &Module, global: Global) -> Target {
    let addr_space = module.types.addr_space(module[global].ty).unwrap_or(0);
    Target { pointee: module[global].value_type, addr_space }
}

pub(super) fn add_typed_pointers(module: &mut Module) {
    let targets: Vec<_> = module.all_globals().map(|global| target(module, global)).collect();
    for Target { pointee, addr_space } in targets.into_iter().chain([BYTES]) {
        module.types.typed_ptr(pointee, addr_space);
    }
}

/// Each intrinsic is declared at the end of the module when it is first needed.
pub(super) fn records_to_calls(module: &mut Module) {
    let insts = module.definitions().flat_map(|function| module.function_insts(function));
    let records: Vec<(Inst, Record)> =
        insts.flat_map(|inst| module.records(inst).map(move |record| (inst, record))).collect();
    let mut intrinsics = FxHashMap::default();
    let mut operands = Vec::new();
    for (inst, record) in records {
        let data = module[record].clone();
        let callee = *intrinsics.entry(data.kind).or_insert_with(|| declare(module, data.kind));
        operands.clear();
        operands.extend(data.args().iter().map(|&md| Value::from(md)).chain([callee.into()]));
        let call = Call {
            ty: module[callee].value_type,
            attrs: AttrList::default(),
            conv: CallConv::default(),
            tail: Some(TailKind::Tail),
            arg_count: data.args().len() as u32,
            bundles: None,
        };
        let call = module.add_inst(Op::Call(call), Type::VOID, &operands);
        module[call].debug_loc = Some(data.debug_loc);
        module[call].span = data.span;
        module.insert_before(inst, call);
        module.clear_records(inst);
    }
}

fn declare(module: &mut Module, kind: RecordKind) -> Global {
    use AttrKind::*;
    let name = module.strings.intern(format!("llvm.dbg.{}", kind.name()).as_bytes());
    if let Some(declared) = module.global_with_name(name) {
        return declared;
    }
    let mut attrs =
        [NoCallback, NoFree, NoSync, NoUnwind, Speculatable, WillReturn].map(Attr::Flag).to_vec();
    attrs.push(Attr::Int(Memory, 0));
    let attrs = module.attributes.intern_set(&mut attrs, &module.strings);
    let mut function = Function::default();
    function.attrs = module.attributes.intern_list(attrs, AttrSet::default(), &[]);
    let ty = module.types.function(Type::VOID, &vec![Type::METADATA; kind.arg_count()], false);
    let global = module.add_global(Some(name), Type::PTR);
    module.define_global(global, ty, GlobalKind::Function(function));
    global
}
