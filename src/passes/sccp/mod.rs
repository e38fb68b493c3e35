//! Sparse conditional constant propagation, within a function and across a module, as LLVM 22 does
//! it.
//!
//! The solver starts from the optimistic guess that no block runs and no value exists, and gives up
//! only as much of that as the instructions force it to (Wegman and Zadeck, "Constant propagation
//! with conditional branches"). Values and control flow are solved together: a constant condition
//! keeps an edge infeasible, and a phi ignores what would come over such an edge, so it may stay
//! constant and decide the next branch. That finds more than folding and removing dead code in
//! turns ever could.
//!
//! To read it, start with [`lattice`], which says what can be known of a value. [`solver`] is the
//! loop, [`transfer`] has a rule for each instruction, and [`rewrite`] changes the module by the
//! result. Widening makes that result depend on the order of visits, so the order in [`worklist`]
//! is LLVM's throughout.
//!
//! Solving changes the module: it inserts the copies that carry branch predicates, and interns the
//! constants that it finds. Whoever needs the input as it was solves a clone.

mod callees;
mod event;
mod lattice;
mod limits;
mod operations;
mod predicates;
mod promises;
mod resume;
mod rewrite;
mod solution;
mod solver;
pub(crate) mod specialize;
pub(crate) mod tracking;
mod transfer;
mod worklist;

pub(crate) use self::callees::Intrinsic;
pub(crate) use self::event::{Cell, Change, Event, Inputs, Rule, What};
pub(crate) use self::lattice::{Lattice, State};
pub(crate) use self::limits::check_struct_fields;
pub(crate) use self::predicates::{Guard, Predicate};
pub(crate) use self::promises::has_promise;
pub(crate) use self::rewrite::{Edit, EditKind, run_pass};
pub(crate) use self::solution::Solution;
pub(crate) use self::solver::{Pin, Pinned, Solver};
pub(crate) use self::specialize::{Request, Specializations};
pub(crate) use self::transfer::{MAX_EXTENSIONS, MAX_PHI_OPERANDS};
pub(crate) use self::worklist::Worklists;

/// How far the solver looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// `sccp`: each function on its own.
    Function,
    /// `ipsccp`: through calls, returns and internal globals.
    Module,
}
