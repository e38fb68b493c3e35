//! What specialization did, and why it did no more.

use std::collections::BTreeSet;
use std::fmt;

use rustc_hash::FxHashMap;

use super::{ArgumentObstacle, Candidate, Figures, FunctionObstacle, Shortfall};
use crate::ir::{Cloned, Diagnostic, Global, Inst, Module, Value};

/// An argument, and the constant that a clone has in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ConstantArg {
    pub position: usize,
    pub value: Value,
}

pub(crate) struct Specialization {
    pub original: Global,
    pub clone: Global,
    pub signature: Vec<ConstantArg>,
    pub figures: Figures,
    /// It was made for one of [`Request::calls`](super::Request::calls).
    pub is_requested: bool,
}

/// What became of a call of a candidate function.
#[derive(Clone, Debug)]
pub(crate) enum Verdict {
    Specialized(Global),
    /// The call is `minsize`.
    MinSize,
    /// Each constant that it passes is of no use, for the reason beside its position.
    NoUsefulConstant(Vec<(usize, ArgumentObstacle)>),
    Unprofitable(Shortfall, Figures),
    /// It is worth a clone, but the round had room for only this many, and others scored higher.
    OverBudget(usize, Figures),
    /// It is worth a clone, and is the function's call of itself, which goes to a clone only if it
    /// still fits one afterwards.
    Recursive,
}

/// Why LLVM's outcome may be another. It displays as a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    NearThreshold,
    InliningBonus,
    Ranking,
    AddressOrder,
    EntryCounts,
    BlockAddresses,
    TooManyClones,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Doubt::NearThreshold => "an estimated cost is near one of its thresholds",
            Doubt::InliningBonus => {
                "the estimated bonus for inlining a passed function could decide"
            }
            Doubt::Ranking => "clones compete by their savings, which are only estimated",
            Doubt::AddressOrder => "LLVM's own result depends on where its functions lie in memory",
            Doubt::EntryCounts => "LLVM moves profile counts to a clone, which is not modelled",
            Doubt::BlockAddresses => "a block's address within a constant is not modelled",
            Doubt::TooManyClones => "the clones became too large for us to go on",
        })
    }
}

#[derive(Default)]
pub(crate) struct Specializations {
    /// In the order of their making.
    pub clones: Vec<Specialization>,
    /// For a clone and all in it, what that is a copy of.
    pub origins: FxHashMap<Value, Value>,
    /// The originals whose calls have all gone to clones.
    pub dead: BTreeSet<Global>,
    /// The functions that are no candidates.
    pub obstacles: FxHashMap<Global, FunctionObstacle>,
    pub verdicts: FxHashMap<Inst, Verdict>,
    /// Each is about an original or about a call.
    pub doubts: BTreeSet<(Value, Doubt)>,
}

impl Specializations {
    pub(super) fn add_clone(&mut self, candidate: &Candidate, cloned: &Cloned) {
        let Candidate { function: original, figures, is_requested, .. } = *candidate;
        let signature = candidate.signature.clone();
        self.clones.push(Specialization {
            original,
            clone: cloned.function,
            signature,
            figures,
            is_requested,
        });
        self.origins.insert(cloned.function.into(), original.into());
        for (&old, &new) in &cloned.values {
            self.origins.insert(new, old);
        }
    }

    pub(super) fn doubt(&mut self, about: impl Into<Value>, doubt: Doubt) {
        self.doubts.insert((about.into(), doubt));
    }

    pub(crate) fn warnings<'a>(
        &'a self,
        module: &'a Module,
    ) -> impl Iterator<Item = Diagnostic> + 'a {
        self.doubts.iter().map(|&(about, doubt)| {
            let what = if about.as_inst().is_some() { "call" } else { "function" };
            let message =
                format!("the specialization of this {what} may differ from LLVM: {doubt}");
            Diagnostic::warning(module.span_of(about), message)
        })
    }
}
