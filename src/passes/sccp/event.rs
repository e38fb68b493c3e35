//! What the solver tells its observer.

use super::State;
use crate::ir::{Block, Global, Inst, Value};
use crate::trace::Version;

/// Something that has a state: a value, or one field of a value that is a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cell {
    pub value: Value,
    pub field: u32,
    /// It is not the global's address that is meant, but what the variable holds or what the
    /// function returns.
    pub contents: bool,
}

impl Cell {
    #[inline]
    pub(crate) fn of(value: impl Into<Value>) -> Cell {
        Cell { value: value.into(), field: 0, contents: false }
    }

    pub(crate) fn contents(global: Global) -> Cell {
        Cell { contents: true, ..Cell::of(global) }
    }

    #[inline]
    pub(crate) fn field(self, field: u32) -> Cell {
        Cell { field, ..self }
    }
}

/// The cells that decided a change. Their states are the ones that the latest earlier events left.
pub(crate) type Inputs = [Option<Cell>; 2];

/// Why a cell changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    /// An argument of a function whose callers are not all seen. Only its attributes say anything.
    Parameter,
    /// The user has fixed it.
    Pinned,
    /// An argument takes in what a call passes.
    Passed,
    /// A `byval` argument points to a fresh copy.
    ByValue,
    /// A function's result takes in what a `ret` returns.
    Returned,
    /// A call takes in its callee's result.
    CallResult,
    /// A call whose callee is not followed. Only attributes and metadata say anything.
    OpaqueCall,
    /// A tracked global starts as its initializer.
    Initializer,
    /// A tracked global takes in what is stored.
    Stored,
    /// A load takes in what a tracked global holds.
    LoadTracked,
    /// A load from a constant global.
    LoadConstant,
    /// Any other load. Only metadata says anything.
    LoadUntracked,
    /// An `alloca` is not null.
    StackSlot,
    /// An address within an object that is not null is not null.
    NonNullOffset,
    /// The operation was carried out on constants.
    Fold,
    /// The operation works on constants alone, or not even on these.
    NoFold,
    /// The operation was carried out on ranges.
    Arithmetic,
    /// The overflow bit of an intrinsic such as `llvm.sadd.with.overflow`.
    Overflow,
    /// `llvm.vscale` lies in the function's `vscale_range`.
    VScale,
    Compare,
    /// A `select` whose condition is constant.
    SelectOne,
    /// A `select` that may go either way.
    SelectEither,
    Phi,
    /// A phi with too many incoming values to look at.
    WidePhi,
    /// `extractvalue` or `insertvalue` moves a field.
    Field,
    /// A copy takes in what a branch or an assume says about its operand.
    Predicate,
    /// An instruction for which the solver has no rule.
    Unhandled,
    /// A value that still waited for an undef when the worklists ran empty.
    ResolvedUndef,
    /// An argument of a clone is the constant that the clone was made for.
    Specialized,
    /// Any other argument of a clone starts in the state of the original's.
    Inherited,
    /// A value was computed from a call that now goes to a clone, and starts again as unknown.
    Invalidated,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub cell: Cell,
    pub old: State,
    pub new: State,
    pub rule: Rule,
    pub inputs: Inputs,
    /// The rule gave a range, but one that had grown too often.
    pub widened: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum What {
    Change(Change),
    /// A function's entry becomes executable: by the call being visited, or else because anyone may
    /// call it.
    Enter(Global),
    /// An edge becomes feasible. If it is the `first` into its target, that becomes executable.
    Edge {
        from: Block,
        to: Block,
        first: bool,
    },
    /// A block is taken off its worklist.
    Visit(Block),
    /// An instruction was taken off its worklist, and nothing changed.
    Revisit(Inst),
    /// The worklists are empty and no undef is left to resolve, in one function or in the module.
    FixedPoint(Option<Global>),
    /// A function is copied for the constants that the call being visited passes.
    Clone {
        original: Global,
        clone: Global,
    },
    /// A call goes to a clone from now on.
    Redirect {
        call: Inst,
        clone: Global,
    },
    /// Clones have taken over all calls of a function, so none of its blocks is executable any
    /// more.
    Abandon(Global),
    /// A call is passed a new constant variable in place of a stack slot.
    Promote {
        call: Inst,
        variable: Global,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Event {
    pub what: What,
    /// The instruction being visited.
    pub at: Option<Inst>,
    /// Where the event has its effect: for an argument that is passed, in the callee.
    pub function: Option<Global>,
    /// The worklists after the event.
    pub insts: Version,
    pub blocks: Version,
}

impl Event {
    /// Whether it is a step of a trace that keeps to one function, or to none.
    pub(crate) fn is_traced(&self, only: Option<Global>) -> bool {
        only.is_none() || self.function == only || matches!(self.what, What::FixedPoint(_))
    }
}
