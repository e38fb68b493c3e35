//! Why the solver does not follow an argument, a call or a load.

use super::Teller;
use crate::document::names::code;
use crate::ir::{Constant, Flags, Global, GlobalKind, Inst, Keyword, Op, Value};
use crate::passes::mem2reg;
use crate::passes::sccp::tracking::{self, Obstacle};
use crate::passes::sccp::{Cell, Intrinsic, Scope};
use crate::protocol::Text;
use crate::render::compose::{line_link, text};

/// How far a constant that holds an address is followed, in search of a line.
const MAX_WRAPPERS: usize = 16;

impl Teller<'_> {
    pub(super) fn parameter(&self, arg: Cell) -> Text {
        let callers = self.facts.module.function_of(arg.value).map(|function| self.callers(function));
        text![self.promise(arg), "it is an argument, and ", callers]
    }

    /// Leads in, where a value that is not followed still has a state.
    pub(super) fn promise(&self, cell: Cell) -> Option<Text> {
        let source = match cell.value.as_inst().map(|inst| self.facts.module[inst].op) {
            None => "its attributes promise",
            Some(Op::Load(_)) => "its metadata promises",
            Some(_) => "an attribute or metadata promises",
        };
        (!self.facts.is_overdefined(cell)).then(|| text![source, " that much. No more is known, as "])
    }

    /// Why not all callers of a function are seen.
    pub(super) fn callers(&self, function: Global) -> Text {
        let name = self.solved.document.name(function);
        match tracking::can_track_arguments(self.facts.input, function) {
            _ if self.facts.scope == Scope::Function => text!["SCCP assumes that anyone may call ", name],
            Err(Obstacle::Escapes(user)) => text![name, " is used", self.at_user(user), " other than by a direct call"],
            _ => text![name, " can be called from outside the module"],
        }
    }

    pub(super) fn untracked(&self, global: Global) -> Text {
        let name = self.solved.document.name(global);
        match self.facts.module[global].kind {
            GlobalKind::Function(_) => {
                text!["the solver does not follow what ", name, " returns: it ", self.callee(global)]
            }
            _ => text!["the solver does not follow what ", name, " holds: it ", self.variable(global)],
        }
    }

    pub(super) fn opaque_call(&self, call: Inst) -> Text {
        let (module, document) = (self.facts.module, self.solved.document);
        let callee = module.callee(call).map(|callee| self.facts.original(callee));
        let what = match (module.called_function(call), callee.and_then(Value::as_global)) {
            _ if matches!(Intrinsic::called_by(module, call), Some(Intrinsic::WithOverflow { .. })) => {
                text![
                    "the solver keeps no state for this pair, and computes each ",
                    code("extractvalue"),
                    " of it anew"
                ]
            }
            (Some(function), _) if module[function].is_declaration() && crate::fold::can_fold_call(module, call) => {
                text!["LLVM does not fold this call of ", document.name(function)]
            }
            (Some(function), _) if self.facts.calls_intrinsic(call) => {
                text!["the solver has no rule for this call of ", document.name(function)]
            }
            (Some(function), _) => text!["it calls ", document.name(function), ", which ", self.callee(function)],
            (_, Some(global)) => {
                let fault = match module[global].kind {
                    GlobalKind::Function(_) => " with another type than it has",
                    GlobalKind::IFunc => ", an ifunc",
                    GlobalKind::Alias => ", an alias",
                    GlobalKind::Variable(_) | GlobalKind::Undefined => ", a variable",
                };
                text![
                    "it calls ",
                    document.name(global),
                    fault,
                    ", and the solver follows only plain calls of functions"
                ]
            }
            _ if matches!(callee.and_then(|it| module.constant(it)), Some(Constant::InlineAsm(_))) => {
                text!["it is the result of inline assembly"]
            }
            _ => text!["it is an indirect call, and the solver follows only direct ones"],
        };
        text![self.promise(Cell::of(call)), what]
    }

    /// What keeps a function's result from being followed, as a predicate of it.
    fn callee(&self, function: Global) -> Text {
        let module = self.facts.input;
        match tracking::can_track_returns(module, function) {
            Err(Obstacle::Declaration) => text!["has no body in this module"],
            _ if self.facts.scope == Scope::Function => text!["is another function, and SCCP sees only one"],
            Err(Obstacle::Attribute(kind)) => text!["is ", code(kind.name()), " and so is not looked into"],
            _ => text!["is ", code(module[function].symbol.linkage.name()), " and may be replaced when linking"],
        }
    }

    pub(super) fn untracked_load(&self, load: Inst) -> Text {
        let (facts, document) = (self.facts, self.solved.document);
        if facts.module[load].flags.contains(Flags::VOLATILE) {
            return text!["the solver never follows a ", code("volatile"), " load"];
        }
        let pointer = facts.plain(Cell::of(facts.module.operands(load)[0]));
        let object = facts.underlying_object(pointer.value);
        // The global's own name says no more.
        let field = document.loaded_field(load).filter(|field| Some(field) != document.variable_name(object).as_ref());
        let field = field.map(|field| text![code(field), " "]);
        let what = match (object.as_global(), object.as_inst().map(|inst| (inst, facts.module[inst].op))) {
            _ if facts.module.types.is_struct(facts.module[load].ty) => {
                text!["the solver has no rule for a load of a struct"]
            }
            (Some(table), _) if facts.constant_table(load).is_some() && facts.varies(pointer) => {
                let name = document.name(table);
                text!["it loads from the constant ", name, ", but its address ", self.quote(pointer), " is not known"]
            }
            (Some(table), _) if facts.constant_table(load).is_some() => {
                text!["LLVM does not fold this load from the constant ", document.name(table)]
            }
            (Some(global), _) => {
                text!["it loads ", field, "from ", document.name(global), ", which ", self.variable(global)]
            }
            (_, Some((slot, Op::Alloca { .. }))) => {
                text![
                    "it loads ",
                    field,
                    "from the stack slot ",
                    document.name(slot),
                    ", and the solver follows no slots",
                    self.slot(slot)
                ]
            }
            _ => {
                let through = document.name(facts.original(pointer.value));
                text![
                    "it loads ",
                    field,
                    "through ",
                    through,
                    ", and the solver follows memory only at a known place in a global"
                ]
            }
        };
        text![self.promise(Cell::of(load)), what]
    }

    /// Whether a slot could become a register, and if not, the first use that keeps it in memory.
    fn slot(&self, slot: Inst) -> Text {
        let module = self.facts.input;
        if mem2reg::is_promotable(module, slot) {
            return text!["; ", code("mem2reg"), " would turn this one into a register"];
        }
        let is_plain = |user: Inst| match module[user].op {
            Op::Load(_) => true,
            Op::Store(_) => module.operands(user)[0] != slot.into(),
            _ => matches!(Intrinsic::called_by(module, user), Some(Intrinsic::Lifetime)),
        };
        let other = module.users(slot).filter_map(Value::as_inst).filter(|&user| !is_plain(user)).min();
        let reason =
            other.map(|user| text![", as the ", module[user].op.name(), self.on_line(user), " uses its address"]);
        text!["; ", code("mem2reg"), " cannot promote this one", reason]
    }

    /// What keeps a variable from being tracked, as a predicate of it.
    fn variable(&self, global: Global) -> Text {
        let module = self.facts.module;
        let Some(variable) = module[global].as_variable() else { return text!["is not a variable"] };
        match tracking::can_track_global(module, global) {
            Err(Obstacle::Declaration) => text!["is defined in another module"],
            _ if variable.externally_initialized => text!["is ", code("externally_initialized")],
            Err(Obstacle::ReadOnly) if crate::fold::is_interposable(module, global) => {
                text!["is ", code(module[global].symbol.linkage.name()), " and may be replaced when linking"]
            }
            Err(Obstacle::ReadOnly) => text!["is constant, so that each load from it is folded by itself"],
            _ if self.facts.scope == Scope::Function => text!["is not constant, and SCCP tracks no globals"],
            Err(Obstacle::NotInternal) => text!["can be written from outside the module"],
            Err(Obstacle::Escapes(user)) => {
                text!["is used", self.at_user(user), " other than by a plain load or store of the whole value"]
            }
            _ => text!["is a struct or an array, and only scalars are tracked"],
        }
    }

    /// " on line 12": the line of a user, or of what uses the constant that it is.
    fn at_user(&self, user: Value) -> Option<Text> {
        let module = self.facts.module;
        let mut wrappers = std::iter::successors(Some(user), |&user| module.users(user).next()).take(MAX_WRAPPERS);
        let line = self.solved.document.line(self.solved.entity(wrappers.find(|user| user.as_const().is_none())?))?;
        Some(text![" on ", line_link(line)])
    }
}
