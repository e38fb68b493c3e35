//! Addresses, loads and stores. The only memory with a state is that of tracked globals.

use smallvec::SmallVec;

use super::{MAX_EXTENSIONS, one, two};
use crate::fold;
use crate::ir::{Constant, Flags, Inst, Value};
use crate::passes::sccp::{Cell, Rule, Solver, State, promises};

impl Solver<'_> {
    pub(super) fn visit_alloca(&mut self, inst: Inst) {
        let state = if self.null_is_defined(inst, inst.into()) {
            State::Overdefined
        } else {
            self.not_null(inst)
        };
        self.set(Cell::of(inst), state, Rule::StackSlot, [None; 2]);
    }

    pub(super) fn visit_address(&mut self, inst: Inst) {
        let (base, state) = self.operand(inst, 0);
        if matches!(state, State::NotConstant(constant) if self.module.is_null(constant)) {
            let flags = self.module[inst].flags;
            if flags.contains(Flags::NUW)
                || flags.contains(Flags::INBOUNDS) && !self.null_is_defined(inst, base)
            {
                let state = self.not_null(inst);
                return self.set(Cell::of(inst), state, Rule::NonNullOffset, one(base));
            }
        }
        if self.solution.lattice.varies(state) {
            return self.mark_overdefined(inst, Rule::NoFold, one(base));
        }
        let mut constants = SmallVec::<[Value; 8]>::new();
        let mut inputs = one(base);
        for number in 0..self.module.operands(inst).len() {
            let (operand, state) = self.operand(inst, number);
            match self.constant(operand, state) {
                Some(constant) => constants.push(constant),
                None if state.is_unknown_or_undef() => return,
                None => return self.mark_overdefined(inst, Rule::NoFold, one(operand)),
            }
            if number > 0 && !operand.is_constant() {
                inputs = two(base, operand);
            }
        }
        let folded = fold::gep(self.module, inst, &constants);
        match self.accept(inst, folded) {
            Some(address) => self.mark_constant(Cell::of(inst), address, Rule::Fold, inputs),
            None => self.mark_overdefined(inst, Rule::NoFold, inputs),
        }
    }

    pub(super) fn visit_store(&mut self, inst: Inst) {
        if let Some(contents) = self.tracked_contents(self.module.operands(inst)[1]) {
            let (value, state) = self.operand(inst, 0);
            self.merge_in_value(contents, state, Rule::Stored, one(value));
        }
    }

    pub(super) fn visit_load(&mut self, inst: Inst) {
        let (cell, (pointer, state)) = (Cell::of(inst), self.operand(inst, 0));
        match state {
            _ if self.module[inst].flags.contains(Flags::VOLATILE) => {
                return self.mark_overdefined(inst, Rule::LoadUntracked, [None; 2]);
            }
            State::Unknown | State::Undef => return,
            State::Constant(address) if self.module.constant(address) == Some(&Constant::Null) => {
                if self.null_is_defined(inst, pointer) {
                    self.mark_overdefined(inst, Rule::LoadUntracked, one(pointer));
                }
                return;
            }
            State::Constant(address) => {
                if let Some(contents) = self.tracked_contents(address) {
                    let state = self.solution.state(contents);
                    return self.merge_widening(
                        cell,
                        state,
                        MAX_EXTENSIONS,
                        Rule::LoadTracked,
                        [Some(contents), None],
                    );
                }
                let folded = fold::load(self.module, address, self.module[inst].ty);
                if let Some(value) = self.accept(inst, folded) {
                    return self.mark_constant(cell, value, Rule::LoadConstant, one(pointer));
                }
            }
            _ => {}
        }
        let promised = promises::metadata_state(self.module, &mut self.solution.lattice, inst);
        match self.variable(pointer) {
            Some(contents) => {
                self.merge_in_value(cell, promised, Rule::LoadTracked, [Some(contents), None])
            }
            None => self.merge_in_value(cell, promised, Rule::LoadUntracked, one(pointer)),
        }
    }

    /// The cell of the variable at `address`, if it was tracked at the start.
    #[inline]
    fn variable(&self, address: Value) -> Option<Cell> {
        let global = address.as_global()?;
        (self.solution.tracks(global) && self.module[global].as_variable().is_some())
            .then(|| Cell::contents(global))
    }

    /// A variable that has become overdefined is dropped, which lets the metadata of its loads
    /// count.
    #[inline]
    fn tracked_contents(&self, address: Value) -> Option<Cell> {
        self.variable(address)
            .filter(|&contents| self.solution.state(contents) != State::Overdefined)
    }

    fn not_null(&mut self, inst: Inst) -> State {
        State::NotConstant(self.module.const_null(self.module[inst].ty))
    }

    fn null_is_defined(&self, at: Inst, pointer: Value) -> bool {
        let space =
            self.module.types.addr_space(self.module.types.scalar(self.module.type_of(pointer)));
        let says_so = &self.null_is_valid_in;
        space.unwrap_or(0) != 0 || !says_so.is_empty() && says_so.contains(&self.function(at))
    }
}
