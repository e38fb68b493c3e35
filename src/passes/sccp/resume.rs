//! Going on from a fixed point, once specialization has changed the module.
//!
//! The solver can take new facts that make states worse at any time, so a clone is simply more code
//! to walk. A better result is another matter, since no merge improves a state. For that, a call
//! and all that was computed from it are reset to unknown, and are then visited again.

use rustc_hash::FxHashSet;

use super::specialize::ConstantArg;
use super::{Cell, Change, Rule, Solver, State, What};
use crate::ir::{Global, Inst, Op, Type, Value};

/// The instructions that were reset, or that a reset has reached.
#[derive(Default)]
pub(super) struct Invalidated {
    in_order: Vec<Inst>,
    seen: FxHashSet<Inst>,
}

impl Solver<'_> {
    /// Tells the observer of something that happens between visits, on account of the call `at`.
    pub(super) fn announce(&mut self, at: Option<Inst>, what: What) {
        self.visiting = at;
        self.emit(what);
    }

    /// The arguments of a clone start as its constants, or else as the original's arguments have
    /// ended.
    pub(super) fn add_clone(
        &mut self,
        original: Global,
        clone: Global,
        signature: &[ConstantArg],
        call: Inst,
    ) {
        self.announce(Some(call), What::Clone { original, clone });
        self.take_in(clone);
        self.solution.tracked_arguments.insert(clone);
        if self.module.return_type(clone) != Type::VOID {
            self.solution.tracked_contents.insert(clone);
        }
        for position in 0..self.module.function(clone).args.len() {
            let (source, rule) = match signature.iter().find(|arg| arg.position == position) {
                Some(arg) => (arg.value, Rule::Specialized),
                None => (self.module.function(original).args[position].into(), Rule::Inherited),
            };
            for cell in Cell::of(self.module.function(clone).args[position]).fields(self.module) {
                let source = Cell::of(source).field(cell.field);
                let state = self.read(source);
                self.set(cell, state, rule, [Some(source), None]);
            }
        }
        self.mark_entry_executable(clone);
    }

    /// Solves on, and resolves undefs in the new clones alone.
    pub(super) fn resume_in(&mut self, clones: &[Global]) {
        let clones: FxHashSet<Global> = clones.iter().copied().collect();
        self.worklists.forget_global_users();
        self.solve_while_resolving_undefs(|function| clones.contains(&function));
    }

    pub(super) fn mark_function_unreachable(&mut self, function: Global) {
        for &block in &self.module.function(function).blocks {
            self.solution.set_executable(block, false);
        }
        self.announce(None, What::Abandon(function));
    }

    /// Makes a call and all that depends on it unknown, and gives the call its callee's result.
    pub(super) fn reset_call(&mut self, call: Inst, invalidated: &mut Invalidated) {
        let mut pending = vec![call];
        while let Some(inst) = pending.pop() {
            if !invalidated.seen.insert(inst) {
                continue;
            }
            invalidated.in_order.push(inst);
            let Some(whole) = self.computed_by(inst) else { continue };
            self.visiting = Some(inst);
            self.resolved_fields.remove(&inst);
            for cell in whole.fields(self.module) {
                // Its users are reset too, so unlike any other change this one queues nothing.
                let old = self.solution.state(cell);
                self.solution.set_state(cell, State::Unknown);
                if old != State::Unknown {
                    let (rule, inputs) = (Rule::Invalidated, [Some(Cell::of(call)), None]);
                    self.emit(What::Change(Change {
                        cell,
                        old,
                        new: State::Unknown,
                        rule,
                        inputs,
                        widened: false,
                    }));
                }
            }
            pending.extend(self.module.users(whole.value).filter_map(Value::as_inst));
            pending.extend(self.additional_users.get(&whole.value).into_iter().flatten());
        }
        self.visiting = Some(call);
        self.visit_result(call);
    }

    /// The cell that an executable instruction writes, if it is one that a reset follows. Arguments
    /// and variables keep their states.
    fn computed_by(&self, inst: Inst) -> Option<Cell> {
        let block = self.module[inst].block.filter(|&block| self.solution.is_executable(block))?;
        let function = self.module[block].function;
        if self.module[inst].op == Op::Ret {
            return self.solution.tracks(function).then(|| Cell::contents(function));
        }
        (self.module[inst].ty != Type::VOID).then(|| Cell::of(inst))
    }

    /// Solves on. What was reset and is never visited again cannot stay unknown, and is resolved
    /// like a wait for an undef.
    pub(super) fn resume_after(&mut self, invalidated: Invalidated) {
        self.worklists.forget_global_users();
        let mut waiting = invalidated.in_order;
        loop {
            let mut revisited = FxHashSet::default();
            self.drain_worklists(|inst| {
                revisited.insert(inst);
            });
            waiting.retain(|inst| !revisited.contains(inst));
            let mut resolved = false;
            for &inst in &waiting {
                self.visiting = Some(inst);
                resolved |= self.resolve_undef(inst);
            }
            if !resolved {
                break;
            }
        }
        self.blocks_with_undefs.clear();
    }
}
