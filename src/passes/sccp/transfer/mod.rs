//! The transfer functions: what each instruction makes of the states of its operands.
//!
//! Most rules have one shape. While an operand is unknown or undef, do nothing, since it may yet
//! become any constant. If the operands are constants, fold. If they are ranges, compute the range
//! of the result. Otherwise the result is overdefined. A rule merges into the old state and never
//! replaces it, so it may run any number of times.

mod aggregates;
mod calls;
mod control;
mod copies;
mod memory;
mod operators;

use super::operations::Operation;
use super::{Cell, Inputs, Rule, Solver, State};
use crate::ir::{Inst, Op, Type, Value};
use crate::num::Range;

pub(crate) use self::control::MAX_PHI_OPERANDS;

/// How often the range of an argument, a call's result or a load of a global may grow.
pub(crate) const MAX_EXTENSIONS: u8 = 10;

#[inline]
fn one(value: Value) -> Inputs {
    [Some(Cell::of(value)), None]
}

#[inline]
fn two(first: Value, second: Value) -> Inputs {
    [Some(Cell::of(first)), Some(Cell::of(second))]
}

impl Solver<'_> {
    pub(super) fn visit(&mut self, inst: Inst) {
        let ty = self.module[inst].ty;
        match self.module[inst].op {
            Op::Ret => self.visit_return(inst),
            Op::Store(_) => self.visit_store(inst),
            Op::Call(_) => self.visit_call(inst),
            Op::Invoke(_) | Op::CallBr(_) => {
                self.visit_call(inst);
                self.visit_terminator(inst);
            }
            Op::Phi(_) => self.visit_phi(inst),
            Op::InsertValue(indices) => self.visit_insert(inst, indices),
            Op::Br => self.visit_branch(inst),
            Op::Switch | Op::IndirectBr | Op::CleanupRet | Op::CatchRet => {
                self.visit_terminator(inst)
            }
            Op::Resume | Op::Unreachable | Op::Fence { .. } => {}
            Op::CatchSwitch { .. } => {
                self.mark_overdefined(inst, Rule::Unhandled, [None; 2]);
                self.visit_terminator(inst);
            }
            // The rules below are for results that have one state, and something left to lose.
            _ if self.module.types.is_struct(ty) => {
                let is_load = matches!(self.module[inst].op, Op::Load(_));
                let rule = if is_load { Rule::LoadUntracked } else { Rule::Unhandled };
                self.mark_overdefined(inst, rule, [None; 2]);
            }
            _ if self.solution.state(Cell::of(inst)) == State::Overdefined => {}
            Op::Cast(op) => self.visit_cast(inst, op),
            Op::Binary(op) => self.visit_binary(inst, op),
            Op::ICmp(_) | Op::FCmp(_) => self.visit_compare(inst),
            Op::FNeg => self.visit_fneg(inst),
            Op::Freeze => self.visit_freeze(inst),
            Op::Select => self.visit_select(inst),
            Op::ExtractValue(indices) => self.visit_extract(inst, indices),
            Op::Gep { .. } => self.visit_address(inst),
            Op::Alloca { .. } => self.visit_alloca(inst),
            Op::Load(_) => self.visit_load(inst),
            Op::LandingPad
            | Op::CleanupPad
            | Op::CatchPad
            | Op::CmpXchg { .. }
            | Op::AtomicRmw { .. }
            | Op::VaArg
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ShuffleVector { .. } => {
                if ty != Type::VOID {
                    self.mark_overdefined(inst, Rule::Unhandled, [None; 2]);
                }
            }
        }
    }

    /// An operand and its state.
    #[inline(always)]
    fn operand(&mut self, inst: Inst, number: usize) -> (Value, State) {
        let value = self.module.operands(inst)[number];
        (value, self.read(Cell::of(value)))
    }

    /// The constant that `value` is, given its state.
    #[inline]
    fn constant(&mut self, value: Value, state: State) -> Option<Value> {
        if !self.solution.lattice.is_constant(state) {
            return None;
        }
        let ty = self.module.type_of(value);
        self.solution.constant(self.module, state, ty)
    }

    /// The width of an integer, or of the lanes of a vector of integers.
    #[inline]
    fn width(&self, value: impl Into<Value>) -> Option<u32> {
        self.module.types.int_width(self.module.types.scalar(self.module.type_of(value)))
    }

    #[inline]
    fn compute(&mut self, operation: Operation, width: u32, operands: [State; 2]) -> State {
        self.solution.lattice.compute(self.module, operation, width, operands)
    }

    fn range(&mut self, state: State, width: u32) -> Range {
        self.solution.lattice.to_range(self.module, state, width)
    }
}
