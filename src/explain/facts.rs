//! A finished solve, and the questions that explanations ask of it.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cause::{Cause, Question};
use super::cycles::Cycles;
use super::ends::Ends;
use super::loss::Proofs;
use super::provenance::Provenance;
use crate::ir::dominators::Dominators;
use crate::ir::{Block, Constant, Global, Inst, IntPredicate, Module, Op, Type, Value};
use crate::num::Range;
use crate::passes::sccp::{Cell, Guard, Predicate, Scope, Solution, State};

/// How many address computations are looked through for the object that a pointer is in.
const MAX_OFFSETS: usize = 32;

/// Past this many copies in a row, it pays to remember where they lead.
const SHORT_CHAIN: usize = 8;

/// Something with a final state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Cell(Cell),
    Block(Block),
    Edge(Block, Block),
    /// The contents of a variable, or the result of a function, that the solver does not follow.
    Untracked(Global),
}

impl Node {
    pub fn cell(self) -> Option<Cell> {
        if let Node::Cell(cell) = self { Some(cell) } else { None }
    }

    pub fn inst(self) -> Option<Inst> {
        self.cell()?.value.as_inst()
    }
}

pub struct Facts<'a> {
    /// The module as it was loaded.
    pub input: &'a Module,
    /// The same with the solver's copies and constants. All else has the same handles in both.
    pub module: &'a Module,
    pub solution: &'a Solution,
    pub provenance: &'a Provenance,
    pub scope: Scope,
    // A report asks about the same nodes again and again.
    dominators: RefCell<FxHashMap<Global, Rc<Dominators>>>,
    pub(super) causes: RefCell<FxHashMap<(Node, Question), Rc<Cause>>>,
    plain_values: RefCell<FxHashMap<Value, Value>>,
    pub(super) proofs: RefCell<Proofs>,
    /// By a wide merge, one of its inputs and a range for that: the range of the merge.
    pub(super) carried: RefCell<FxHashMap<(Node, Node, Range), Option<Range>>>,
    pub(super) ends: RefCell<Ends>,
    pub(super) cycles: RefCell<Cycles>,
}

impl<'a> Facts<'a> {
    pub fn new(
        input: &'a Module,
        module: &'a Module,
        solution: &'a Solution,
        provenance: &'a Provenance,
        scope: Scope,
    ) -> Self {
        Facts {
            input,
            module,
            solution,
            provenance,
            scope,
            dominators: RefCell::default(),
            causes: RefCell::default(),
            plain_values: RefCell::default(),
            proofs: RefCell::default(),
            carried: RefCell::default(),
            ends: RefCell::default(),
            cycles: RefCell::default(),
        }
    }

    /// What a question about a value is about. For a struct that is its first field that is not constant, for a
    /// conditional branch its condition, and for another instruction without a result its block.
    pub fn node(&self, value: Value) -> Option<Node> {
        let field = |whole: Cell| {
            let mut fields = whole.fields(self.module);
            Node::Cell(fields.find(|&cell| self.varies(cell)).unwrap_or(whole))
        };
        if let Some(global) = value.as_global() {
            let body = self.module[global].as_function().and_then(|function| function.blocks.first());
            return Some(match body {
                _ if self.solution.tracks(global) => field(Cell::contents(global)),
                Some(&entry) if self.module.return_type(global) == Type::VOID => Node::Block(entry),
                _ => Node::Untracked(global),
            });
        }
        if let Some(block) = value.as_block() {
            return Some(Node::Block(block));
        }
        let block = self.home(value)?;
        if self.module.type_of(value) != Type::VOID {
            return Some(field(Cell::of(value)));
        }
        let decides = self.module.last_inst(block) == value.as_inst() && self.solution.is_executable(block);
        let condition = self.condition(block).filter(|condition| decides && !condition.is_constant());
        Some(condition.map_or(Node::Block(block), |condition| Node::Cell(self.plain(Cell::of(condition)))))
    }

    /// The block that must run for a value, or a function's result, to exist.
    pub fn home(&self, value: Value) -> Option<Block> {
        let entry = |function: Global| self.module[function].as_function()?.blocks.first().copied();
        match value.as_inst() {
            Some(inst) => self.module[inst].block,
            None => value.as_block().or_else(|| entry(value.as_global().or(self.module.function_of(value))?)),
        }
    }

    pub fn runs(&self, value: impl Into<Value>) -> bool {
        self.home(value.into()).is_none_or(|block| self.solution.is_executable(block))
    }

    pub fn is_entry(&self, block: Block) -> bool {
        self.module.function(self.module[block].function).blocks[0] == block
    }

    /// The value by which a block's terminator chooses.
    pub fn condition(&self, block: Block) -> Option<Value> {
        self.module.branch_condition(block)
    }

    /// What a value knows, if it is a copy.
    pub fn predicate(&self, value: Value) -> Option<&'a Predicate> {
        self.solution.predicates.get(value.as_inst()?)
    }

    /// The value of the input that a copy stands for.
    pub fn original(&self, value: Value) -> Value {
        self.predicate(value).map_or(value, |predicate| predicate.original)
    }

    /// Looks through the copies that add nothing, which would only be noise in an explanation.
    pub fn plain(&self, mut cell: Cell) -> Cell {
        let mut passed = SmallVec::<[Value; SHORT_CHAIN]>::new();
        while self.predicate(cell.value).is_some() {
            let source = Cell { value: self.module.operands(cell.value)[0], ..cell };
            if !self.state(source).says_the_same(self.state(cell)) {
                break;
            }
            passed.push(cell.value);
            let known = passed.spilled().then(|| self.plain_values.borrow().get(&cell.value).copied()).flatten();
            cell.value = known.unwrap_or(source.value);
        }
        if passed.spilled() {
            self.plain_values.borrow_mut().extend(passed.into_iter().map(|copy| (copy, cell.value)));
        }
        cell
    }

    /// What a copy's guard compares it with: how, if it is a comparison of integers or pointers, and to what.
    pub fn bound(&self, predicate: &Predicate) -> Option<(Option<IntPredicate>, Value)> {
        if let Guard::Case { case, .. } = predicate.guard {
            return Some((Some(IntPredicate::Eq), case));
        }
        let test = predicate.condition.as_inst().filter(|&test| Value::from(test) != predicate.original)?;
        let (op, &[left, right]) = (self.module[test].op, self.module.operands(test)) else { return None };
        let is_left = self.original(left) == predicate.original;
        let relation = if let Op::ICmp(relation) = op { Some(relation) } else { None };
        let relation = relation.map(|relation| if is_left { relation } else { relation.swapped() });
        let relation = relation.map(|relation| if predicate.guard.holds() { relation } else { relation.inverse() });
        Some((relation, if is_left { right } else { left }))
    }

    /// For a cell that is not a constant operand.
    pub fn state(&self, cell: Cell) -> State {
        self.solution.state(cell)
    }

    pub fn varies(&self, cell: Cell) -> bool {
        !cell.is_literal() && self.solution.lattice.varies(self.state(cell))
    }

    pub fn is_overdefined(&self, cell: Cell) -> bool {
        !cell.is_literal() && self.state(cell) == State::Overdefined
    }

    /// Whether it is undef, or nothing has reached it.
    pub fn has_no_value(&self, cell: Cell) -> bool {
        if cell.is_literal() { self.module.is_undef(cell.value) } else { self.state(cell).is_unknown_or_undef() }
    }

    /// Whether it is a range that has met an undef, which the rules then read as any value.
    pub fn may_be_undef(&self, cell: Cell) -> bool {
        !cell.is_literal() && matches!(self.state(cell), State::Range { or_undef: true, .. })
    }

    /// The values that a scalar integer can have, as the solver's rules read its state.
    pub fn range(&self, cell: Cell) -> Option<Range> {
        if let Some(int) = self.module.as_int(cell.value) {
            return Some(Range::single(int.clone()));
        }
        let width = self.module.types.int_width(cell.ty(self.module))?;
        Some(match self.state(cell) {
            _ if cell.is_literal() => Range::full(width),
            State::Unknown => Range::empty(width),
            state => self.solution.lattice.strict_range(state).cloned().unwrap_or_else(|| Range::full(width)),
        })
    }

    /// Whether the state of `wide` allows all that the state of `narrow` does.
    pub fn covers(&self, wide: Cell, narrow: Cell) -> bool {
        match self.range(wide).zip(self.range(narrow)) {
            _ if self.is_overdefined(wide) || self.has_no_value(narrow) => true,
            Some((wide, narrow)) => wide.contains_range(&narrow),
            None if narrow.is_literal() => self.state(wide) == State::Constant(narrow.value),
            None => self.state(wide).says_the_same(self.state(narrow)),
        }
    }

    /// The global, stack slot or other pointer that an address is an offset from.
    pub fn underlying_object(&self, mut pointer: Value) -> Value {
        for _ in 0..MAX_OFFSETS {
            if !pointer.is_constant()
                && let State::Constant(address) = self.state(Cell::of(pointer))
            {
                pointer = address;
            }
            pointer = self.original(pointer);
            let op = match self.module.constant(pointer) {
                Some(Constant::Expr(expr)) => Some(expr.op),
                _ => pointer.as_inst().map(|inst| self.module[inst].op),
            };
            if !matches!(op, Some(Op::Gep { .. })) {
                break;
            }
            pointer = self.module.operands(pointer)[0];
        }
        pointer
    }

    /// The variable that a load reads, if a load from a known place in it would fold.
    pub fn constant_table(&self, load: Inst) -> Option<Global> {
        let global = self.underlying_object(self.module.operands(load)[0]).as_global()?;
        let variable = self.module[global].as_variable()?;
        let is_final = !self.module[global].is_declaration()
            && !variable.externally_initialized
            && !crate::fold::is_interposable(self.module, global);
        (variable.constant && is_final).then_some(global)
    }

    pub fn calls_intrinsic(&self, call: Inst) -> bool {
        self.module.called_function(call).is_some_and(|callee| self.module.global_name(callee).starts_with(b"llvm."))
    }

    pub fn dominators(&self, function: Global) -> Rc<Dominators> {
        let mut known = self.dominators.borrow_mut();
        known.entry(function).or_insert_with(|| Rc::new(Dominators::new(self.module, function))).clone()
    }
}
