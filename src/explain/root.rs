//! The kinds of root that a chain of causes ends at.

use serde::Serialize;

/// What a chain of causes ends at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Root {
    /// An argument of a function that others can call.
    Argument,
    /// A load from memory that is not tracked.
    Memory,
    /// A call of an unknown callee.
    Callee,
    /// Different constants meet at a phi, an argument, a result or a global.
    DifferentConstants,
    /// A range has grown too often.
    Widening,
    /// Undef, poison or undefined behaviour.
    Undef,
    /// Something for which LLVM's solver has no rule.
    NoRule,
    /// An address that only exists when the program runs.
    Address,
    /// Constants in the program.
    Constant,
    /// A branch, an attribute or an operation that bounds a value, whatever went in.
    Bound,
    /// A pin.
    Pin,
    /// A function that may be called.
    Entry,
    /// Code that nothing leads to.
    Unreachable,
    /// Something that the trace leaves out. No explanation ends at this, since none needs the trace.
    Untraced,
    /// A rule gives a wider range than its operands allow.
    LooseRule,
    /// The order in which the solver visits instructions.
    Order,
}

impl Root {
    /// The root in plain words.
    pub fn describe(self) -> &'static str {
        match self {
            Root::Argument => "an argument that may come from anywhere",
            Root::Memory => "a load from memory that is not tracked",
            Root::Callee => "a call that is not followed",
            Root::DifferentConstants => "different constants meet",
            Root::Widening => "the widening limit",
            Root::Undef => "undef, poison or undefined behaviour",
            Root::NoRule => "something that the solver has no rule for",
            Root::Address => "an address that only exists at run time",
            Root::Constant => "constants in the program",
            Root::Bound => "a bound from a branch, an attribute or an operation",
            Root::Pin => "a pin",
            Root::Entry => "a function that may be called",
            Root::Unreachable => "code that nothing leads to",
            Root::Untraced => "a step that this trace leaves out",
            Root::LooseRule => "a rule that gives a wider range than its operands allow",
            Root::Order => "the order of the solver's visits",
        }
    }
}
