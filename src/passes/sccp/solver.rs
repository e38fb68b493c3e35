//! The solver's main loop, and the few ways in which its knowledge changes.
//!
//! A block that becomes executable is walked once, from its first instruction to its last. Each
//! visit applies a rule of [`super::transfer`], which may lower a value's state or make an edge
//! feasible. That in turn puts the value's users, or the edge's target, on a worklist. So work
//! follows the SSA edges, and only where something changed: this is what "sparse" means. When both
//! lists are empty, the values that still wait for an undef are made overdefined, and the loop goes
//! on until none is left.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::predicates::Renamer;
use super::{
    Cell, Change, Event, Inputs, Request, Rule, Scope, Solution, State, What, Worklists, promises,
    tracking,
};
use crate::fold::Folded;
use crate::ir::attributes::AttrKind;
use crate::ir::{AttrList, Block, Global, Inst, Module, Op, Type, Value, ValueKind, ValueMap};
use crate::num::Range;
use crate::trace::{Listener, Observer, listener};

/// A cell that is fixed before solving, whatever its rule gives.
#[derive(Clone)]
pub(crate) struct Pin {
    pub cell: Cell,
    pub value: Pinned,
}

#[derive(Clone)]
pub(crate) enum Pinned {
    Constant(Value),
    Range(Range),
}

pub(crate) struct Solver<'a> {
    pub(super) module: &'a mut Module,
    pub(super) solution: Solution,
    observer: Option<&'a mut dyn Listener<Event>>,
    pub(super) worklists: Worklists,
    renamer: Renamer,
    /// The function being solved, if it is solved alone.
    pub(super) single_function: Option<Global>,
    pub(super) request: Request,
    pub(super) pins: FxHashMap<Cell, State>,
    /// The states of constant operands that have been read.
    literals: ValueMap<Option<State>>,
    /// By callee and attributes, whether a call may be folded.
    pub(super) foldable_calls: FxHashMap<(Global, AttrList), bool>,
    /// The functions with `null_pointer_is_valid`.
    pub(super) null_is_valid_in: FxHashSet<Global>,
    /// Instructions that read a value without having it as an operand, in the order in which they
    /// first did.
    pub(super) additional_users: FxHashMap<Value, SmallVec<[Inst; 2]>>,
    /// Spares most changes a look-up in `additional_users`.
    has_additional_users: ValueMap<bool>,
    /// The instructions that are in `additional_users` already.
    registered_users: EntitySet<Inst>,
    /// The executable blocks that may hold an instruction which waits for an undef.
    pub(super) blocks_with_undefs: Vec<Block>,
    /// Numbers the blocks in the order of the module.
    block_ranks: SecondaryMap<Block, u32>,
    ranked_blocks: u32,
    /// The values that were resolved so far. Only kept for an observer.
    resolved: FxHashSet<Value>,
    /// The last field of a struct that was resolved. None before it is unknown.
    pub(super) resolved_fields: FxHashMap<Inst, u32>,
    pub(super) visiting: Option<Inst>,
    /// Whether the visit under way has led to an event.
    eventful: bool,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(
        module: &'a mut Module,
        pins: Vec<Pin>,
        observer: &'a mut impl Observer<Event>,
    ) -> Self {
        Self::with_listener(module, pins, listener(observer))
    }

    fn with_listener(
        module: &'a mut Module,
        pins: Vec<Pin>,
        observer: Option<&'a mut dyn Listener<Event>>,
    ) -> Self {
        let mut solver = Solver {
            worklists: Worklists::new(observer.is_some(), module.insts.len()),
            solution: Solution::new(module),
            module,
            observer,
            renamer: Renamer::default(),
            single_function: None,
            request: Request::default(),
            pins: FxHashMap::default(),
            literals: ValueMap::default(),
            foldable_calls: FxHashMap::default(),
            null_is_valid_in: FxHashSet::default(),
            additional_users: FxHashMap::default(),
            has_additional_users: ValueMap::default(),
            registered_users: EntitySet::new(),
            blocks_with_undefs: Vec::new(),
            block_ranks: SecondaryMap::new(),
            ranked_blocks: 0,
            resolved: FxHashSet::default(),
            resolved_fields: FxHashMap::default(),
            visiting: None,
            eventful: false,
        };
        solver.solution.layout_warning = solver.module.infer_layout();
        for pin in pins {
            solver.pin(pin);
        }
        solver
    }

    /// Has [`Self::solve`] specialize functions once the module is solved.
    pub(crate) fn specializing(self, request: Request) -> Self {
        Solver { request, ..self }
    }

    /// Solves the module, or each function of it alone; in that case `only` picks one.
    pub(crate) fn solve(mut self, scope: Scope, only: Option<Global>) -> (Solution, Worklists) {
        match scope {
            Scope::Module => {
                self.solve_module();
            }
            Scope::Function => {
                let functions =
                    only.map_or_else(|| self.module.definitions().collect(), |only| vec![only]);
                for function in functions {
                    self.solve_function(function);
                }
            }
        }
        (self.solution, self.worklists)
    }

    pub(super) fn solve_function(&mut self, function: Global) {
        self.single_function = Some(function);
        self.prepare(function);
        self.assume_called(function);
        self.run();
        for inst in self.module.function_insts(function) {
            self.worklists.retire(inst);
        }
    }

    /// Gives the dead constants that it destroyed on the way.
    pub(super) fn solve_module(&mut self) -> Vec<Value> {
        for function in self.module.definitions().collect::<Vec<_>>() {
            self.prepare(function);
            if tracking::can_track_arguments(self.module, function).is_ok() {
                self.solution.tracked_arguments.insert(function);
            } else {
                self.assume_called(function);
            }
        }
        let destroyed = tracking::remove_dead_constants(self.module);
        for global in self.module.variables.clone() {
            if tracking::can_track_global(self.module, global).is_ok()
                && let Some(initializer) = self.module.initializer(global)
            {
                self.solution.tracked_contents.insert(global);
                self.mark_constant(
                    Cell::contents(global),
                    initializer,
                    Rule::Initializer,
                    [None; 2],
                );
            }
        }
        self.run();
        self.specialize();
        destroyed
    }

    fn pin(&mut self, Pin { cell, value }: Pin) {
        let state = match value {
            Pinned::Range(range) => self.solution.lattice.of_range(range, false),
            Pinned::Constant(constant) => {
                self.renamer.fixed.push(cell.value);
                // A global's uses decide what is called and what is tracked, so they have to be
                // real.
                if constant.as_global().is_some() && !cell.contents {
                    self.module.replace_all_uses(cell.value, constant);
                }
                self.solution.lattice.of_constant(self.module, constant, false)
            }
        };
        self.pins.insert(cell, state);
    }

    /// Notes what the solver needs to know of any function, also of a clone.
    pub(super) fn take_in(&mut self, function: Global) {
        if self.module.has_fn_attr(function, AttrKind::NullPointerIsValid) {
            self.null_is_valid_in.insert(function);
        }
        self.block_ranks.resize(self.module.blocks.len());
        for &block in &self.module.function(function).blocks {
            self.block_ranks[block] = self.ranked_blocks;
            self.ranked_blocks += 1;
        }
    }

    /// Inserts the copies that carry a function's predicates, and decides whether its result is
    /// tracked.
    fn prepare(&mut self, function: Global) {
        self.take_in(function);
        let first_copy = self.module.insts.len();
        self.renamer.insert_copies(self.module, function, &mut self.solution);
        self.solution.copy_indices.insert(function, first_copy..self.module.insts.len());
        if self.module.return_type(function) != Type::VOID
            && tracking::can_track_returns(self.module, function).is_ok()
        {
            self.solution.tracked_contents.insert(function);
        }
    }

    /// For a function whose callers are not all seen: it runs, with any arguments that its
    /// attributes allow.
    fn assume_called(&mut self, function: Global) {
        self.mark_entry_executable(function);
        for position in 0..self.module.function(function).args.len() {
            let arg = self.module.function(function).args[position];
            if !self.pins.contains_key(&Cell::of(arg)) {
                let promised =
                    promises::arg_attribute_state(self.module, &mut self.solution.lattice, arg);
                for cell in Cell::of(arg).fields(self.module) {
                    self.merge_in_value(cell, promised, Rule::Parameter, [None; 2]);
                }
            }
        }
    }

    /// Goes on to the fixed point.
    fn run(&mut self) {
        self.solve_while_resolving_undefs(|_| true);
        self.announce(None, What::FixedPoint(self.single_function));
    }

    pub(super) fn solve_while_resolving_undefs(&mut self, resolves_in: impl Fn(Global) -> bool) {
        loop {
            self.drain_worklists(|_| {});
            let mut blocks = std::mem::take(&mut self.blocks_with_undefs);
            blocks.sort_unstable_by_key(|&block| self.block_ranks[block]);
            for block in blocks {
                // A struct gives up one field in each round, so a block stays until it has nothing
                // to resolve.
                if resolves_in(self.module[block].function) && self.resolve_undefs(block) {
                    self.blocks_with_undefs.push(block);
                }
            }
            if self.blocks_with_undefs.is_empty() {
                break;
            }
        }
    }

    /// Empties the list of instructions, then that of blocks, and so on in turns.
    pub(super) fn drain_worklists(&mut self, mut on_revisit: impl FnMut(Inst)) {
        loop {
            while let Some(inst) = self.worklists.next_inst() {
                on_revisit(inst);
                self.visiting = Some(inst);
                self.eventful = false;
                self.visit(inst);
                if !self.eventful {
                    self.emit(What::Revisit(inst));
                }
            }
            let mut walked = false;
            while let Some(block) = self.worklists.blocks.pop() {
                walked = true;
                self.walk(block);
            }
            if !walked {
                return;
            }
        }
    }

    fn walk(&mut self, block: Block) {
        self.visiting = None;
        self.emit(What::Visit(block));
        let mut may_wait = false;
        self.worklists.begin_walk(self.module[block].function);
        self.visiting = self.module.first_inst(block);
        while let Some(inst) = self.visiting {
            self.worklists.begin_first_visit(self.module, inst);
            self.visit(inst);
            self.worklists.mark_visited(inst);
            let ty = self.module[inst].ty;
            may_wait |= ty != Type::VOID
                && (self.solution.state(Cell::of(inst)) == State::Unknown
                    || self.module.types.is_struct(ty));
            self.visiting = self.module.next_inst(inst);
        }
        if may_wait {
            self.blocks_with_undefs.push(block);
        }
    }

    /// An instruction with an undef operand waits, in case the undef becomes a constant. Now
    /// nothing more can come.
    fn resolve_undefs(&mut self, block: Block) -> bool {
        let mut resolved = false;
        self.visiting = self.module.first_inst(block);
        while let Some(inst) = self.visiting {
            resolved |= self.resolve_undef(inst);
            self.visiting = self.module.next_inst(inst);
        }
        resolved
    }

    pub(super) fn resolve_undef(&mut self, inst: Inst) -> bool {
        let Some(cell) = self.unresolved_cell(inst) else { return false };
        if cell.field > 0 {
            self.resolved_fields.insert(inst, cell.field);
        }
        let mut awaited = None;
        if self.is_observed() {
            awaited = self.awaited_operand(inst);
            self.resolved.insert(cell.value);
        }
        self.set(cell, State::Overdefined, Rule::ResolvedUndef, [awaited, None]);
        true
    }

    fn awaited_operand(&self, inst: Inst) -> Option<Cell> {
        let is_awaited = |&value: &Value| match value.kind() {
            ValueKind::Inst(_) | ValueKind::Arg(_) => {
                self.solution.state(Cell::of(value)).is_unknown_or_undef()
                    || self.resolved.contains(&value)
            }
            _ => self.module.is_undef(value),
        };
        self.module.operands(inst).iter().copied().find(is_awaited).map(Cell::of)
    }

    /// Loads, tracked calls and `insertvalue`s stay unknown: they are exactly as known as their
    /// sources.
    fn unresolved_cell(&self, inst: Inst) -> Option<Cell> {
        let data = &self.module[inst];
        if data.ty == Type::VOID {
            return None;
        }
        let count = self.module.types.fields(data.ty).map_or(1, <[Type]>::len) as u32;
        let first = self.resolved_fields.get(&inst).copied().unwrap_or(0);
        let mut cells = (first..count).map(|field| Cell::of(inst).field(field));
        let cell = cells.find(|&cell| self.solution.state(cell) == State::Unknown)?;
        let follows_source = matches!(data.op, Op::Load(_) | Op::InsertValue(_))
            || self.tracked_callee(inst).is_some();
        (!follows_source).then_some(cell)
    }

    /// The function that a call takes its result from.
    pub(super) fn tracked_callee(&self, call: Inst) -> Option<Global> {
        let callee = self.module.called_function(call)?;
        let is_in_sight = self.single_function.is_none_or(|function| function == callee);
        (is_in_sight && self.solution.tracks(callee)).then_some(callee)
    }

    /// The function of an instruction that is being visited.
    pub(super) fn function(&self, inst: Inst) -> Global {
        self.module.function_of(inst).expect("a visited instruction is in a block")
    }

    /// The state of any cell, also of a constant operand.
    #[inline]
    pub(super) fn read(&mut self, cell: Cell) -> State {
        if !cell.is_literal() {
            return self.solution.state(cell);
        }
        self.literals[cell.value].unwrap_or_else(|| self.read_literal(cell))
    }

    #[inline(never)]
    fn read_literal(&mut self, Cell { value, field, .. }: Cell) -> State {
        if self.module.types.is_struct(self.module.type_of(value)) {
            let member = self.module.const_member(value, field.into());
            return member.map_or(State::Overdefined, |member| {
                self.solution.lattice.of_constant(self.module, member, false)
            });
        }
        *self.literals[value]
            .get_or_insert_with(|| self.solution.lattice.of_constant(self.module, value, false))
    }

    /// Has `user` visited again whenever one of `values` changes. A user always names the same
    /// ones.
    pub(super) fn add_additional_user(&mut self, values: &[Value], user: Inst) {
        if !self.registered_users.insert(user) {
            return;
        }
        for &value in values {
            if !value.is_constant() {
                self.has_additional_users[value] = true;
                self.additional_users.entry(value).or_default().push(user);
            }
        }
    }

    /// Takes the result of a fold, and remembers what it leaves in doubt.
    pub(super) fn accept(&mut self, inst: Inst, folded: Folded) -> Option<Value> {
        if let Some(doubt) = folded.doubt {
            self.solution.doubts.insert(inst, doubt);
        }
        folded.value
    }

    #[inline(never)]
    pub(super) fn set(&mut self, cell: Cell, new: State, rule: Rule, inputs: Inputs) {
        self.apply(Change {
            cell,
            old: self.solution.state(cell),
            new,
            rule,
            inputs,
            widened: false,
        });
    }

    /// Sets the result of a rule that gives the same constant whenever it applies.
    pub(super) fn mark_constant(
        &mut self,
        cell: Cell,
        constant: Value,
        rule: Rule,
        inputs: Inputs,
    ) {
        let new = self.solution.lattice.of_constant(self.module, constant, false);
        self.merge_in_value(cell, new, rule, inputs);
    }

    #[inline]
    pub(super) fn mark_overdefined(&mut self, value: impl Into<Value>, rule: Rule, inputs: Inputs) {
        for cell in Cell::of(value).fields(self.module) {
            self.set(cell, State::Overdefined, rule, inputs);
        }
    }

    pub(super) fn merge_in_value(&mut self, cell: Cell, other: State, rule: Rule, inputs: Inputs) {
        let old = self.solution.state(cell);
        let new = self.solution.lattice.merge_in(self.module, old, other);
        self.apply(Change { cell, old, new, rule, inputs, widened: false });
    }

    pub(super) fn merge_range(&mut self, inst: Inst, range: Range, rule: Rule, inputs: Inputs) {
        let state = self.solution.lattice.of_range(range, false);
        self.merge_in_value(Cell::of(inst), state, rule, inputs);
    }

    /// Merges where a cycle may close, so that a range must not grow more than `limit` times.
    pub(super) fn merge_widening(
        &mut self,
        cell: Cell,
        other: State,
        limit: u8,
        rule: Rule,
        inputs: Inputs,
    ) {
        let old = self.solution.state(cell);
        let merged = self.solution.lattice.widen(self.module, old, other, limit);
        self.apply(Change {
            cell,
            old,
            rule,
            inputs,
            widened: merged.is_err(),
            new: merged.unwrap_or(State::Overdefined),
        });
    }

    /// Every change of a state comes through here, so that no user misses it.
    #[inline(always)]
    fn apply(&mut self, mut change: Change) {
        if !self.pins.is_empty()
            && let Some(new) = self.pinned(change.cell)
        {
            change =
                Change { new, rule: Rule::Pinned, inputs: [None; 2], widened: false, ..change };
        }
        if change.new == change.old {
            return;
        }
        let value = change.cell.value;
        self.solution.set_state(change.cell, change.new);
        self.worklists.push_users_to_worklist(self.module, value);
        if self.has_additional_users[value] {
            self.push_additional_users(value);
        }
        self.emit(What::Change(change));
    }

    #[cold]
    fn pinned(&self, cell: Cell) -> Option<State> {
        self.pins.get(&cell).copied()
    }

    #[inline(never)]
    fn push_additional_users(&mut self, value: Value) {
        for &user in &self.additional_users[&value] {
            self.worklists.push_to_worklist(user);
        }
    }

    pub(super) fn mark_entry_executable(&mut self, function: Global) {
        let entry = self.module.function(function).blocks[0];
        if !self.solution.set_executable(entry, true) {
            return;
        }
        self.worklists.blocks.push(entry);
        self.emit(What::Enter(function));
        for position in 0..self.module.function(function).args.len() {
            let arg = self.module.function(function).args[position];
            if let Some(&state) = self.pins.get(&Cell::of(arg)) {
                self.set(Cell::of(arg), state, Rule::Pinned, [None; 2]);
            }
        }
    }

    pub(super) fn mark_edge_executable(&mut self, from: Block, to: Block) {
        if !self.solution.make_feasible(from, to) {
            return;
        }
        let first = self.solution.set_executable(to, true);
        if first {
            self.worklists.blocks.push(to);
        } else {
            // The block has been reached before, so only its phis can tell the new edge.
            for phi in self.module.phis(to) {
                self.worklists.push_to_worklist(phi);
            }
        }
        self.emit(What::Edge { from, to, first });
    }

    /// Whether work that only serves an event is worth doing.
    #[inline]
    pub(super) fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    #[inline(always)]
    pub(super) fn emit(&mut self, what: What) {
        self.eventful = true;
        if self.is_observed() {
            self.tell_observer(what);
        }
    }

    #[inline(never)]
    fn tell_observer(&mut self, what: What) {
        let place = match what {
            What::Change(change) => Some(change.cell.value),
            What::Enter(function) | What::FixedPoint(Some(function)) => Some(function.into()),
            What::Edge { to: block, .. } | What::Visit(block) => Some(block.into()),
            What::Clone { clone: function, .. } | What::Abandon(function) => Some(function.into()),
            What::Revisit(_) | What::FixedPoint(None) => None,
            What::Redirect { .. } | What::Promote { .. } => None,
        };
        let function_of = |value: Value| match value.as_global() {
            Some(global) => self.module[global].as_function().map(|_| global),
            None => self.module.function_of(value),
        };
        let function =
            place.and_then(function_of).or_else(|| self.module.function_of(self.visiting?));
        let Worklists { insts, blocks, .. } = &mut self.worklists;
        let event = Event {
            what,
            at: self.visiting,
            function,
            insts: insts.version,
            blocks: blocks.version,
        };
        if self.observer.as_mut().is_some_and(|observer| observer.hear(event) == 0) {
            insts.recording = false;
            blocks.recording = false;
        }
    }
}
