//! The solver's main loop, and the few ways in which its knowledge changes. The rules are in [`super::transfer`].

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::predicates::Renamer;
use super::{Cell, Change, Event, Inputs, Rule, Scope, Solution, State, What, Worklists, promises, tracking};
use crate::fold::Folded;
use crate::ir::{Arg, Block, Global, Inst, Module, Op, Type, Value, ValueKind, ValueMap};
use crate::num::Range;
use crate::trace::Observer;

/// An argument that is fixed before solving, whatever is passed to it.
pub(crate) struct Pin {
    pub arg: Arg,
    pub value: Pinned,
}

pub(crate) enum Pinned {
    Constant(Value),
    Range(Range),
}

pub(crate) struct Solver<'a, O> {
    pub(super) module: &'a mut Module,
    pub(super) known: Solution,
    observer: &'a mut O,
    worklists: Worklists,
    renamer: Renamer,
    /// The function being solved, if it is solved alone.
    alone: Option<Global>,
    pub(super) pins: FxHashMap<Arg, State>,
    /// The states of constant operands that have been read.
    literals: ValueMap<Option<State>>,
    /// Instructions that read a value without having it as an operand, in the order in which they first did.
    readers: FxHashMap<Value, SmallVec<[Inst; 2]>>,
    is_watched: ValueMap<bool>,
    watchers: EntitySet<Inst>,
    /// The executable blocks that may hold an instruction which waits for an undef.
    unswept: Vec<Block>,
    /// Numbers the blocks in the order of the module.
    block_ranks: SecondaryMap<Block, u32>,
    ranked_blocks: u32,
    /// The values that were resolved so far. Only kept for an observer.
    resolved: FxHashSet<Value>,
    visiting: Option<Inst>,
    /// Whether the visit under way has led to an event.
    eventful: bool,
}

impl<'a, O: Observer<Event>> Solver<'a, O> {
    pub(crate) fn new(module: &'a mut Module, pins: Vec<Pin>, observer: &'a mut O) -> Self {
        let mut solver = Solver {
            worklists: Worklists::new(O::ACTIVE, module.insts.len()),
            module,
            known: Solution::default(),
            observer,
            renamer: Renamer::default(),
            alone: None,
            pins: FxHashMap::default(),
            literals: ValueMap::default(),
            readers: FxHashMap::default(),
            is_watched: ValueMap::default(),
            watchers: EntitySet::new(),
            unswept: Vec::new(),
            block_ranks: SecondaryMap::new(),
            ranked_blocks: 0,
            resolved: FxHashSet::default(),
            visiting: None,
            eventful: false,
        };
        pins.into_iter().for_each(|pin| solver.pin(pin));
        solver
    }

    /// Solves the module, or each function of it alone; in that case `only` picks one.
    pub(crate) fn solve(mut self, scope: Scope, only: Option<Global>) -> (Solution, Worklists) {
        match scope {
            Scope::Module => drop(self.solve_module()),
            Scope::Function => {
                let functions = only.map_or_else(|| self.module.definitions().collect(), |only| vec![only]);
                functions.into_iter().for_each(|function| self.solve_function(function));
            }
        }
        (self.known, self.worklists)
    }

    pub(super) fn solve_function(&mut self, function: Global) {
        self.alone = Some(function);
        self.prepare(function);
        self.assume_called(function);
        self.run();
        self.module.function_insts(function).for_each(|inst| self.worklists.retire(inst));
    }

    /// Gives the dead constants that it destroyed on the way.
    pub(super) fn solve_module(&mut self) -> Vec<Value> {
        for function in self.module.definitions().collect::<Vec<_>>() {
            self.prepare(function);
            match tracking::arguments(self.module, function) {
                Ok(()) => drop(self.known.tracked_arguments.insert(function)),
                Err(_) => self.assume_called(function),
            }
        }
        let destroyed = tracking::remove_dead_constants(self.module);
        for global in self.module.variables.clone() {
            if let (Ok(()), Some(initializer)) =
                (tracking::contents(self.module, global), self.module.initializer(global))
            {
                self.known.tracked_contents.insert(global);
                self.set_constant(Cell::contents(global), initializer, Rule::Initializer, [None; 2]);
            }
        }
        self.run();
        destroyed
    }

    fn pin(&mut self, Pin { arg, value }: Pin) {
        let state = match value {
            Pinned::Range(range) => self.known.lattice.of_range(range, false),
            Pinned::Constant(constant) => {
                self.renamer.fixed.push(arg.into());
                // A global's uses decide what is called and what is tracked, so they have to be real.
                if constant.as_global().is_some() {
                    self.module.replace_all_uses(arg.into(), constant);
                }
                self.known.lattice.of_constant(self.module, constant, false)
            }
        };
        self.pins.insert(arg, state);
    }

    fn prepare(&mut self, function: Global) {
        for &block in &self.module.function(function).blocks {
            self.block_ranks[block] = self.ranked_blocks;
            self.ranked_blocks += 1;
        }
        let first_copy = self.module.insts.len();
        self.renamer.insert_copies(self.module, function, &mut self.known.predicates);
        self.known.copy_indices.insert(function, first_copy..self.module.insts.len());
        if self.module.return_type(function) != Type::VOID && tracking::result(self.module, function).is_ok() {
            self.known.tracked_contents.insert(function);
        }
    }

    fn assume_called(&mut self, function: Global) {
        self.enter(function);
        for position in 0..self.module.function(function).args.len() {
            let arg = self.module.function(function).args[position];
            if !self.pins.contains_key(&arg) {
                let promised = promises::of_argument(self.module, &mut self.known.lattice, arg);
                for cell in Cell::of(arg).fields(self.module) {
                    self.merge(cell, promised, Rule::Parameter, [None; 2]);
                }
            }
        }
    }

    fn run(&mut self) {
        loop {
            self.drain_worklists();
            let mut blocks = std::mem::take(&mut self.unswept);
            blocks.sort_unstable_by_key(|&block| self.block_ranks[block]);
            // A struct gives up one field in each round, so a block stays until it has nothing to resolve.
            blocks.retain(|&block| self.resolve_undefs(block));
            if blocks.is_empty() {
                break;
            }
            self.unswept = blocks;
        }
        self.visiting = None;
        self.emit(What::FixedPoint(self.alone));
    }

    /// Empties the list of instructions, then that of blocks, and so on in turns.
    fn drain_worklists(&mut self) {
        loop {
            while let Some(inst) = self.worklists.next_inst() {
                (self.visiting, self.eventful) = (Some(inst), false);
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
        self.visiting = self.module.first_inst(block);
        while let Some(inst) = self.visiting {
            self.worklists.begin_first_visit(self.module, inst);
            self.visit(inst);
            self.worklists.admit(inst);
            let ty = self.module[inst].ty;
            may_wait |= ty != Type::VOID
                && (self.known.state(Cell::of(inst)) == State::Unknown || self.module.types.is_struct(ty));
            self.visiting = self.module.next_inst(inst);
        }
        self.unswept.extend(may_wait.then_some(block));
    }

    /// An instruction with an undef operand waits, in case the undef becomes a constant. Now nothing more can come.
    fn resolve_undefs(&mut self, block: Block) -> bool {
        let mut resolved = false;
        self.visiting = self.module.first_inst(block);
        while let Some(inst) = self.visiting {
            if let Some(cell) = self.unresolved_cell(inst) {
                let awaited = if O::ACTIVE { self.awaited_operand(inst) } else { None };
                self.resolved.extend(O::ACTIVE.then_some(cell.value));
                self.set(cell, State::Overdefined, Rule::ResolvedUndef, [awaited, None]);
                resolved = true;
            }
            self.visiting = self.module.next_inst(inst);
        }
        resolved
    }

    fn awaited_operand(&self, inst: Inst) -> Option<Cell> {
        let is_awaited = |&value: &Value| match value.kind() {
            ValueKind::Inst(_) | ValueKind::Arg(_) => {
                self.known.state(Cell::of(value)).is_pending() || self.resolved.contains(&value)
            }
            _ => self.module.is_undef(value),
        };
        self.module.operands(inst).iter().copied().find(is_awaited).map(Cell::of)
    }

    /// Loads, tracked calls and `insertvalue`s stay unknown: they are exactly as known as their sources.
    fn unresolved_cell(&self, inst: Inst) -> Option<Cell> {
        let data = &self.module[inst];
        if data.ty == Type::VOID {
            return None;
        }
        let cell = Cell::of(inst).fields(self.module).find(|&cell| self.known.state(cell) == State::Unknown)?;
        let follows_source = matches!(data.op, Op::Load(_) | Op::InsertValue(_)) || self.tracked_callee(inst).is_some();
        (!follows_source).then_some(cell)
    }

    /// The function that a call takes its result from.
    pub(super) fn tracked_callee(&self, call: Inst) -> Option<Global> {
        let callee = self.module.called_function(call)?;
        (self.known.tracks(callee) && self.alone.is_none_or(|alone| alone == callee)).then_some(callee)
    }

    /// The function of an instruction that is being visited.
    pub(super) fn function(&self, inst: Inst) -> Global {
        self.module.function_of(inst).expect("a visited instruction is in a block")
    }

    /// The state of any cell, also of a constant operand.
    #[inline]
    pub(super) fn read(&mut self, cell: Cell) -> State {
        if cell.is_literal() { self.read_literal(cell) } else { self.known.state(cell) }
    }

    fn read_literal(&mut self, Cell { value, field, .. }: Cell) -> State {
        if self.module.types.is_struct(self.module.type_of(value)) {
            let member = self.module.const_member(value, field.into());
            return member
                .map_or(State::Overdefined, |member| self.known.lattice.of_constant(self.module, member, false));
        }
        *self.literals[value].get_or_insert_with(|| self.known.lattice.of_constant(self.module, value, false))
    }

    /// Has `reader` visited again whenever one of `values` changes. A reader always names the same ones.
    pub(super) fn watch(&mut self, values: &[Value], reader: Inst) {
        if self.watchers.insert(reader) {
            for &value in values.iter().filter(|value| !value.is_constant()) {
                self.is_watched[value] = true;
                self.readers.entry(value).or_default().push(reader);
            }
        }
    }

    /// Takes the result of a fold, and remembers what it leaves in doubt.
    pub(super) fn accept(&mut self, inst: Inst, folded: Folded) -> Option<Value> {
        self.known.doubts.extend(folded.doubt.map(|doubt| (inst, doubt)));
        folded.value
    }

    #[inline]
    pub(super) fn set(&mut self, cell: Cell, new: State, rule: Rule, inputs: Inputs) {
        self.apply(Change { cell, old: self.known.state(cell), new, rule, inputs, widened: false });
    }

    /// Sets the result of a rule that gives the same constant whenever it applies.
    pub(super) fn set_constant(&mut self, cell: Cell, constant: Value, rule: Rule, inputs: Inputs) {
        let new = self.known.lattice.of_constant(self.module, constant, false);
        self.merge(cell, new, rule, inputs);
    }

    pub(super) fn give_up(&mut self, value: impl Into<Value>, rule: Rule, inputs: Inputs) {
        for cell in Cell::of(value).fields(self.module) {
            self.set(cell, State::Overdefined, rule, inputs);
        }
    }

    pub(super) fn merge(&mut self, cell: Cell, other: State, rule: Rule, inputs: Inputs) {
        let new = self.known.lattice.join(self.module, self.known.state(cell), other);
        self.set(cell, new, rule, inputs);
    }

    pub(super) fn merge_range(&mut self, inst: Inst, range: Range, rule: Rule, inputs: Inputs) {
        let state = self.known.lattice.of_range(range, false);
        self.merge(Cell::of(inst), state, rule, inputs);
    }

    /// Merges where a cycle may close, so that a range must not grow more than `limit` times.
    pub(super) fn merge_widening(&mut self, cell: Cell, other: State, limit: u8, rule: Rule, inputs: Inputs) {
        let old = self.known.state(cell);
        let merged = self.known.lattice.widen(self.module, old, other, limit);
        self.apply(Change {
            cell,
            old,
            rule,
            inputs,
            widened: merged.is_err(),
            new: merged.unwrap_or(State::Overdefined),
        });
    }

    #[inline]
    fn apply(&mut self, change: Change) {
        if change.new == change.old {
            return;
        }
        let value = change.cell.value;
        self.known.set_state(change.cell, change.new);
        self.worklists.queue_users(self.module, value);
        if self.is_watched[value] {
            self.readers[&value].iter().for_each(|&reader| self.worklists.queue(reader));
        }
        self.emit(What::Change(change));
    }

    /// Makes a function's entry executable.
    pub(super) fn enter(&mut self, function: Global) {
        let data = self.module.function(function);
        if !self.known.executable.insert(data.blocks[0]) {
            return;
        }
        self.worklists.blocks.push(data.blocks[0]);
        let pinned = data.args.iter().filter_map(|&arg| Some((arg, *self.pins.get(&arg)?)));
        let pinned: Vec<(Arg, State)> = pinned.collect();
        self.emit(What::Enter(function));
        pinned.into_iter().for_each(|(arg, state)| self.set(Cell::of(arg), state, Rule::Pinned, [None; 2]));
    }

    pub(super) fn take_edge(&mut self, from: Block, to: Block) {
        if !self.known.make_feasible(from, to) {
            return;
        }
        let first = self.known.executable.insert(to);
        if first {
            self.worklists.blocks.push(to);
        } else {
            self.module.phis(to).for_each(|phi| self.worklists.queue(phi));
        }
        self.emit(What::Edge { from, to, first });
    }

    #[inline]
    fn emit(&mut self, what: What) {
        self.eventful = true;
        if !O::ACTIVE {
            return;
        }
        let place = match what {
            What::Change(change) => Some(change.cell.value),
            What::Enter(function) | What::FixedPoint(Some(function)) => Some(function.into()),
            What::Edge { to: block, .. } | What::Visit(block) => Some(block.into()),
            What::Revisit(_) | What::FixedPoint(None) => None,
        };
        let function_of = |value: Value| match value.as_global() {
            Some(global) => self.module[global].as_function().map(|_| global),
            None => self.module.function_of(value),
        };
        let function = place.and_then(function_of).or_else(|| self.module.function_of(self.visiting?));
        let Worklists { insts, blocks, .. } = &mut self.worklists;
        let event = Event { what, at: self.visiting, function, insts: insts.version, blocks: blocks.version };
        if self.observer.emit(event) == 0 {
            (insts.recording, blocks.recording) = (false, false);
        }
    }
}
