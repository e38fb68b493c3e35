//! The edits that a remedy is made of. Each leaves every value its name.

use crate::ir::attributes::{Attr, AttrKind, AttrSlot};
use crate::ir::{
    AttrList, Call, CallConv, Flags, Function, Global, GlobalKind, Inst, IntPredicate, Linkage, MdKind, Module, Node,
    Op, SymbolTable, Type, Value, Variable, Visibility, intrinsics::Intrinsic,
};
use crate::num::{Float, Int, Range, Sign};
use crate::passes::mem2reg;

/// The variable that [`Guess::Address`] stands for.
pub const SUPPOSED_OBJECT: &str = "supposed.object";

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Internal(Global),
    Constant(Global),
    /// Runs `mem2reg` on the function of this stack slot.
    Promote(Inst),
    Flag(Inst, Flags),
    /// A `range` on an argument or a call, or `!range` on a load.
    Range(Value, Range),
    NonNull(Value),
    /// An `llvm.assume` right behind the instruction. The range must not wrap in both readings.
    Assume(Inst, Range),
    /// Defines an argument, a load or a call anew, as a constant. This is a what-if, and no edit of a program.
    Suppose(Value, Guess),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Guess {
    Int(Int),
    Float(u8),
    Null,
    /// The address of one object, the same for every such guess.
    Address,
}

impl Edit {
    pub fn apply(&self, module: &mut Module) {
        match *self {
            Edit::Internal(global) => {
                let symbol = &mut module[global].symbol;
                symbol.linkage = Linkage::Internal;
                symbol.visibility = Visibility::Default;
                symbol.dso_local = true;
                symbol.dll_storage = None;
                symbol.comdat = None;
            }
            Edit::Constant(global) => {
                if let GlobalKind::Variable(variable) = &mut module[global].kind {
                    variable.constant = true;
                }
            }
            Edit::Promote(slot) => {
                if let Some(function) = module.function_of(slot) {
                    mem2reg::promote_function(module, function);
                }
            }
            Edit::Flag(inst, flags) => module[inst].flags |= flags,
            Edit::Range(value, ref range) => promise(module, value, Some(range)),
            Edit::NonNull(value) => promise(module, value, None),
            Edit::Assume(inst, ref range) => assume(module, inst, range),
            Edit::Suppose(value, ref guess) => suppose(module, value, guess),
        }
    }
}

/// The attribute that promises a range, or without one a pointer that is not null.
pub(super) fn promise_attribute(range: Option<&Range>) -> Attr {
    range.map_or(Attr::Flag(AttrKind::NonNull), |range| Attr::Range(range.lower().clone(), range.upper().clone()))
}

fn promise(module: &mut Module, value: Value, range: Option<&Range>) {
    let attr = promise_attribute(range);
    if let Some(arg) = value.as_arg() {
        let (function, slot) = (module[arg].function, AttrSlot::Param(module[arg].position as usize));
        let list = module.attributes.list_with(module.function(function).attrs, slot, attr, &module.strings);
        module.function_mut(function).attrs = list;
    } else if let Some(inst) = value.as_inst() {
        if let Some(call) = module.insts[inst].op.call_mut() {
            call.attrs = module.attributes.list_with(call.attrs, AttrSlot::Return, attr, &module.strings);
            return;
        }
        let mut bounds = Vec::new();
        for bound in range.into_iter().flat_map(|range| [range.lower(), range.upper()]) {
            let constant = module.const_int(bound.clone());
            bounds.push(Some(module.metadata.value(constant)));
        }
        let node = module.metadata.node(Node::tuple(&bounds));
        module.set_attachment(inst, if range.is_some() { MdKind::RANGE } else { MdKind::NONNULL }, Some(node));
    }
}

/// The comparisons with constants that together are true of exactly a range.
pub(super) fn comparisons(range: &Range) -> Option<Vec<(IntPredicate, Int)>> {
    if let Some(only) = range.equivalent_icmp() {
        return Some(vec![only]);
    }
    let readings =
        [(Sign::Unsigned, IntPredicate::Uge, IntPredicate::Ult), (Sign::Signed, IntPredicate::Sge, IntPredicate::Slt)];
    let (_, from, below) = readings.into_iter().find(|&(sign, ..)| !range.wraps(sign))?;
    Some(vec![(from, range.lower().clone()), (below, range.upper().clone())])
}

/// The first place where an instruction's result can be used. That of a terminator is in another block.
pub(super) fn place_after(module: &Module, inst: Inst) -> Option<Inst> {
    let mut later = std::iter::successors(module.next_inst(inst), |&next| module.next_inst(next));
    later.find(|&next| !module[next].op.is_phi() && !module[next].op.is_pad())
}

fn assume(module: &mut Module, inst: Inst, range: &Range) {
    let (Some(next), Some(function)) = (place_after(module, inst), module.function_of(inst)) else { return };
    let callee = module.find_global(b"llvm.assume").unwrap_or_else(|| {
        let ty = module.types.function(Type::VOID, &[Type::I1], false);
        let callee = declare_function(module, "llvm.assume", ty);
        if let Some(intrinsic) = Intrinsic::named("assume", module.dialect) {
            module.function_mut(callee).attrs = intrinsic.attributes(module, ty);
        }
        callee
    });
    let mut names = SymbolTable::new(function);
    for (predicate, bound) in comparisons(range).unwrap_or_default() {
        let bound = module.const_int(bound);
        let test = module.add_inst(Op::ICmp(predicate), Type::I1, &[inst.into(), bound]);
        module[test].name = Some(names.make_unique_name(module, b"assumed"));
        module.insert_before(next, test);
        let call = add_call(module, callee, &[test.into()]);
        module.insert_before(next, call);
    }
}

fn suppose(module: &mut Module, value: Value, guess: &Guess) {
    let Some(function) = module.function_of(value) else { return };
    let ty = module.type_of(value);
    let constant = match (guess, module.types.float_kind(ty)) {
        (Guess::Int(int), _) => module.const_int(int.clone()),
        (&Guess::Float(number), Some(kind)) => module.const_float(Float::from_f64(kind, number.into())),
        (Guess::Address, _) => known_object(module, ty).into(),
        _ => module.const_null(ty),
    };
    // A `freeze` of a constant is that constant under a name.
    let new = module.add_inst(Op::Freeze, ty, &[constant]);
    let stem = module.name_of(value).map(|name| [&module[name], b".old"].concat());
    let name = Some(SymbolTable::new(function).make_unique_name(module, stem.as_deref().unwrap_or(b"supposed")));
    // A numbered value keeps its number, or all later ones would shift.
    module[new].name = match (module.name_of(value), value.as_inst(), value.as_arg()) {
        (Some(_), Some(inst), _) => std::mem::replace(&mut module[inst].name, name),
        (Some(_), _, Some(arg)) => std::mem::replace(&mut module[arg].name, name),
        _ => name,
    };
    // The last use first, so that the use-list keeps its order.
    for slot in module.uses(value).collect::<Vec<_>>().into_iter().rev() {
        module.set_use(slot, new.into());
    }
    if let Some(next) = value.as_inst().or_else(|| module.first_inst(module.function(function).blocks[0])) {
        module.insert_before(next, new);
    }
}

fn known_object(module: &mut Module, pointer: Type) -> Global {
    module.find_global(SUPPOSED_OBJECT.as_bytes()).filter(|&global| module[global].ty == pointer).unwrap_or_else(|| {
        let name = free_name(module, SUPPOSED_OBJECT);
        let global = module.add_global(Some(name), pointer);
        module.define_global(global, Type::I8, GlobalKind::Variable(Variable::default()));
        global
    })
}

fn free_name(module: &mut Module, stem: &str) -> crate::ir::Str {
    let mut names = std::iter::once(stem.to_owned()).chain((1..).map(|number| format!("{stem}.{number}")));
    let name = names.find(|name| module.find_global(name.as_bytes()).is_none()).expect("the numbers never run out");
    module.strings.intern(name.as_bytes())
}

/// A new declaration, called `stem` if that name is free.
pub(super) fn declare_function(module: &mut Module, stem: &str, ty: Type) -> Global {
    let (name, pointer) = (free_name(module, stem), module.types.ptr(module.layout.program_addr_space));
    let global = module.add_global(Some(name), pointer);
    module.define_global(global, ty, GlobalKind::Function(Function::default()));
    global
}

/// A new call, in no block yet.
pub(super) fn add_call(module: &mut Module, callee: Global, args: &[Value]) -> Inst {
    let call = Call {
        ty: module[callee].value_type,
        attrs: AttrList::default(),
        conv: CallConv::default(),
        tail: None,
        arg_count: args.len() as u32,
        bundles: None,
    };
    module.add_inst(Op::Call(call), module.return_type(callee), &[args, &[callee.into()]].concat())
}
