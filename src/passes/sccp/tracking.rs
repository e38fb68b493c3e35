//! Which arguments, results and globals the solver can follow, and what stands in the way of the
//! others.
//!
//! A state may cross a function's border only if the module shows all that can happen there. An
//! argument is the merge of what the calls pass, so every call must be in sight. A call's result is
//! the merge of the `ret`s, so this body must be the one that runs. A variable is the merge of its
//! initializer and the stores to it, so its address must go nowhere else.

use rustc_hash::FxHashMap;

use super::callees::Intrinsic;
use crate::fold;
use crate::ir::attributes::AttrKind;
use crate::ir::{CastOp, Const, Constant, Flags, Global, Linkage, Module, Op, Use, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// Other modules can reach it.
    NotInternal,
    /// This user does something else than call the function, or than plainly load or store the
    /// whole variable.
    Escapes(Value),
    Declaration,
    /// The linker may pick another definition.
    Replaceable,
    /// An attribute of the function forbids it.
    Attribute(AttrKind),
    /// The variable is `constant`, so loads from it are folded instead.
    ReadOnly,
    ExternallyInitialized,
    /// The variable is a struct or an array.
    Aggregate,
}

/// Whether the calls in the module are all the calls that there are.
pub(crate) fn can_track_arguments(module: &Module, function: Global) -> Result<(), Obstacle> {
    if !module[function].symbol.linkage.is_local() {
        return Err(Obstacle::NotInternal);
    }
    if module.has_fn_attr(function, AttrKind::NoIpa) {
        return Err(Obstacle::Attribute(AttrKind::NoIpa));
    }
    let takes_address = |&slot: &Use| {
        let user = module.user(slot);
        match user.as_inst() {
            Some(call) if module[call].op.call().is_some() => {
                let is_callee = module.operand_number(slot) + 1 == module.operands(call).len();
                !(is_callee && module.called_function(call).is_some()
                    || only_states_a_fact(module, user))
            }
            _ => {
                !(is_pointer_cast(module, user)
                    && module.users(user).all(|user| only_states_a_fact(module, user)))
            }
        }
    };
    module
        .uses(function)
        .find(takes_address)
        .map_or(Ok(()), |slot| Err(Obstacle::Escapes(module.user(slot))))
}

/// Whether the body in the module is the one that runs.
pub(crate) fn can_track_returns(module: &Module, function: Global) -> Result<(), Obstacle> {
    let one_of_many = [Linkage::WeakOdr, Linkage::LinkOnceOdr, Linkage::AvailableExternally];
    if module[function].is_declaration() {
        Err(Obstacle::Declaration)
    } else if module.has_fn_attr(function, AttrKind::NoIpa) {
        Err(Obstacle::Attribute(AttrKind::NoIpa))
    } else if one_of_many.contains(&module[function].symbol.linkage)
        || fold::is_interposable(module, function)
    {
        Err(Obstacle::Replaceable)
    } else {
        let forbidding = [AttrKind::Naked, AttrKind::NoBuiltin]
            .into_iter()
            .find(|&kind| module.has_fn_attr(function, kind));
        forbidding.map_or(Ok(()), |kind| Err(Obstacle::Attribute(kind)))
    }
}

/// Whether the module's stores are all that changes a variable. Dead constants must be gone first.
pub(crate) fn can_track_global(module: &Module, global: Global) -> Result<(), Obstacle> {
    let data = &module[global];
    let is_plain_access = |user: Value| {
        user.as_inst().is_some_and(|inst| match (module[inst].op, module.operands(inst)) {
            _ if module[inst].flags.contains(Flags::VOLATILE) => false,
            (Op::Store(_), &[value, _]) => {
                value != global.into() && module.type_of(value) == data.value_type
            }
            (Op::Load(_), _) => module[inst].ty == data.value_type,
            _ => false,
        })
    };
    match data.as_variable().filter(|_| !data.is_declaration()) {
        None => Err(Obstacle::Declaration),
        Some(variable) if variable.constant => Err(Obstacle::ReadOnly),
        Some(_) if !data.symbol.linkage.is_local() => Err(Obstacle::NotInternal),
        Some(variable) if variable.externally_initialized => Err(Obstacle::ExternallyInitialized),
        Some(_) if module.types.is_aggregate(data.value_type) => Err(Obstacle::Aggregate),
        Some(_) => module
            .users(global)
            .find(|&user| !is_plain_access(user))
            .map_or(Ok(()), |user| Err(Obstacle::Escapes(user))),
    }
}

/// Destroys the constants that are built on a variable and that nothing but metadata uses. Gives
/// them.
pub(super) fn remove_dead_constants(module: &mut Module) -> Vec<Value> {
    let mut dead = Vec::new();
    let mut alive: FxHashMap<Const, bool> = FxHashMap::default();
    let users_of = |module: &Module, value: Value| {
        module.users(value).filter_map(Value::as_const).collect::<Vec<_>>()
    };
    let mut stack: Vec<Const> =
        module.variables.iter().flat_map(|&global| users_of(module, global.into())).collect();
    // A constant is met twice: first to queue its users, then, once the dead among them are gone,
    // to judge it.
    while let Some(&constant) = stack.last() {
        match alive.get(&constant) {
            None => {
                alive.insert(constant, true);
                stack.extend(users_of(module, constant.into()));
            }
            Some(true) if !module.is_used(constant) => {
                alive.insert(constant, false);
                module.destroy_constant(constant);
                dead.push(constant.into());
            }
            Some(_) => {
                stack.pop();
            }
        }
    }
    dead
}

fn only_states_a_fact(module: &Module, user: Value) -> bool {
    user.as_inst()
        .and_then(|inst| Intrinsic::called_by(module, inst))
        .is_some_and(Intrinsic::only_states_a_fact)
}

fn is_pointer_cast(module: &Module, value: Value) -> bool {
    let op = match module.constant(value) {
        Some(Constant::Expr(expr)) => Some(expr.op),
        _ => value.as_inst().map(|inst| module[inst].op),
    };
    matches!(op, Some(Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast)))
}
