//! The rewrite: what `sccp` and `ipsccp` do with a solution.
//!
//! A value whose state names one constant is replaced by it. A range can still make a signed
//! operation unsigned, add a flag, or become an attribute. Then the blocks that never became
//! executable go, with the edges that never became feasible.
//!
//! The predicate copies stay in place until a function is done. They hide patterns and count as
//! uses, as in LLVM, and they let each use see the range that holds where it stands.

mod edges;
mod effects;
mod instructions;
mod interface;
mod names;
mod patterns;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::effects::is_removable;
use super::{Cell, Request, Scope, Solution, Solver, State};
use crate::ir::attributes::AttrKind;
use crate::ir::{Block, Flags, Global, Inst, Module, Op, SymbolTable, Type, Value};
use crate::trace::{Listener, Observer, Silent, listener};

/// One change to the module, and the facts that allow it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edit {
    /// An instruction, a block or a global.
    pub target: Value,
    pub kind: EditKind,
    pub facts: [Option<(Cell, State)>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EditKind {
    /// The instruction is constant, and nothing else needs it.
    Folded,
    /// An operand is constant.
    ConstantOperand,
    /// An operand was simplified to another value.
    SimplerOperand,
    /// A signed operation has no negative operand.
    Unsigned,
    Flags(Flags),
    /// An `and` clears no bit that could be set.
    NeedlessMask,
    /// A three-way comparison of values that differ by one at most.
    Subtraction,
    /// A range check of two instructions needs only one.
    RangeCheck,
    DeadBlock,
    /// A terminator or a phi loses this edge.
    DeadEdge(Block, Block),
    /// A `range` or `nonnull` on a function's result or argument.
    Attribute,
    /// A constant pointer took an argument's place, so `memory` has to allow more.
    Memory,
    /// Every caller has the result as a constant, so the function returns poison.
    UnusedResult,
    /// The variable never changes; it goes, with the stores to it.
    ConstantGlobal,
    /// Clones have taken over all calls of the function.
    Superseded,
}

/// Runs `sccp` or `ipsccp`. Gives the solution that it went by.
pub(crate) fn run_pass(
    module: &mut Module,
    scope: Scope,
    request: &Request,
    observer: &mut impl Observer<Edit>,
) -> Solution {
    solve_and_rewrite(module, scope, request, listener(observer))
}

fn solve_and_rewrite(
    module: &mut Module,
    scope: Scope,
    request: &Request,
    mut observer: Option<&mut dyn Listener<Edit>>,
) -> Solution {
    let mut silent = Silent;
    let mut solver = Solver::new(module, Vec::new(), &mut silent).specializing(request.clone());
    if scope == Scope::Module {
        let destroyed = solver.solve_module();
        Rewriter::new(solver.module, &solver.solution, observer.as_deref_mut()).module(&destroyed);
        return solver.solution;
    }
    let functions: Vec<Global> = solver.module.definitions().collect();
    for function in functions {
        if !solver.module.has_fn_attr(function, AttrKind::OptNone) {
            solver.solve_function(function);
            let mut rewriter =
                Rewriter::new(solver.module, &solver.solution, observer.as_deref_mut());
            rewriter.body(function);
            rewriter.infer_result_attribute(function);
        }
    }
    solver.solution
}

struct Rewriter<'a> {
    module: &'a mut Module,
    solution: &'a Solution,
    observer: Option<&'a mut dyn Listener<Edit>>,
    /// Instructions that were made or replaced here. The solution says nothing about them.
    fresh: FxHashSet<Value>,
    /// Functions whose result is used in a way that no constant can replace.
    needed_results: FxHashSet<Global>,
    /// The names of the function that last needed a new one.
    symbols: Option<SymbolTable>,
    phi_index: edges::PhiIndex,
    /// Which of `nuw` and `nsw` hold for an operation.
    wrap_flags: FxHashMap<instructions::Arithmetic, Flags>,
}

impl<'a> Rewriter<'a> {
    fn new(
        module: &'a mut Module,
        solution: &'a Solution,
        observer: Option<&'a mut (dyn Listener<Edit> + '_)>,
    ) -> Self {
        Rewriter {
            module,
            solution,
            observer: observer.map(|observer| observer as _),
            wrap_flags: FxHashMap::default(),
            fresh: FxHashSet::default(),
            needed_results: FxHashSet::default(),
            symbols: None,
            phi_index: edges::PhiIndex::default(),
        }
    }

    fn module(mut self, destroyed: &[Value]) {
        let is_alive = |function: &Global| !self.solution.specializations.dead.contains(function);
        let functions: Vec<Global> = self.module.definitions().filter(is_alive).collect();
        for &function in &functions {
            self.replace_arguments(function);
            self.body(function);
        }
        for &function in &functions {
            self.infer_result_attribute(function);
            self.infer_argument_attributes(function);
            self.drop_result(function);
        }
        self.remove_globals(destroyed);
    }

    fn body(&mut self, function: Global) {
        let blocks = self.module.function(function).blocks.clone();
        for &block in &blocks {
            if !self.solution.is_executable(block) {
                continue;
            }
            let mut next = self.module.first_inst(block);
            while let Some(inst) = next {
                next = self.module.next_inst(inst);
                if self.module[inst].ty != Type::VOID {
                    self.simplify(inst);
                }
            }
        }
        self.prune(function, &blocks);
        for copy in self.solution.copies(function) {
            if let Some(&source) = self.module.operands(copy).first() {
                self.module.replace_all_uses(copy.into(), source);
                self.module.erase_inst(copy);
            }
        }
    }

    /// Records an edit, with the states of the cells behind it.
    fn note(
        &mut self,
        target: impl Into<Value>,
        kind: EditKind,
        cells: impl IntoIterator<Item = Cell>,
    ) {
        if let Some(observer) = &mut self.observer {
            let solved = cells
                .into_iter()
                .filter(|cell| !cell.is_literal() && !self.fresh.contains(&cell.value));
            let mut facts = solved.map(|cell| (cell, self.solution.state(cell)));
            let facts = [facts.next(), facts.next()];
            observer.hear(Edit { target: target.into(), kind, facts });
        }
    }

    /// Replaces a value everywhere, and notes the edit for each user.
    fn replace(&mut self, old: Value, new: Value, kind: EditKind) {
        if self.observer.is_some() {
            // Debug records are no users; they are explained by an edit of the value itself.
            let described = self.module.metadata.wrappers(old).next().map(|_| old);
            let users: Vec<Value> = self.module.users(old).chain(described).collect();
            for user in users {
                self.note(user, kind, Cell::of(old).fields(self.module));
            }
        }
        self.module.replace_all_uses(old, new);
    }

    /// Removes an instruction. Whatever still refers to it, as debug records may, gets poison.
    fn erase(&mut self, inst: Inst) {
        if self.module.is_used(inst) || self.module.metadata.wrappers(inst.into()).next().is_some()
        {
            let poison = self.module.const_poison(self.module[inst].ty);
            self.module.replace_all_uses(inst.into(), poison);
        }
        self.module.erase_inst(inst);
    }

    /// Makes an instruction into another, which keeps only its place, its name and its debug
    /// location.
    fn remake(&mut self, inst: Inst, op: Op, flags: Flags, operands: &[Value]) {
        while let Some(&attachment) = self.module.attachments(inst).last() {
            self.module.set_attachment(inst, attachment.kind, None);
        }
        self.module[inst].op = op;
        self.module[inst].flags = flags;
        self.module.set_operands(inst, operands);
        self.fresh.insert(inst.into());
    }
}
