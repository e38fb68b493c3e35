//! The settings of function specialization, named and preset as LLVM's `-funcspec-…` flags are.

use serde::{Deserialize, Serialize};

/// When IPSCCP clones a function for the constants that a call passes. Start from `FuncSpec::default()`.
///
/// Sizes are in LLVM's units of cost, in which most instructions count 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct FuncSpec {
    /// Ask for no least size and no savings.
    pub force: bool,
    /// How many clones a round may make, for each function that has a call worth one.
    pub max_clones: u32,
    /// The most rounds. The constants in one round's clones may be worth more clones in the next.
    pub max_iters: u32,
    /// Smaller functions are left to the inliner.
    pub min_function_size: u32,
    /// The code that a clone must save, in percent of the function's size.
    pub min_codesize_savings: u32,
    /// The time that a clone must save, in percent of the function's size.
    pub min_latency_savings: u32,
    /// The gain from inlining a function that is passed, in percent of the size, beyond which nothing else is asked.
    pub min_inlining_bonus: u32,
    /// How many times its own size a function's clones may add up to.
    pub max_codesize_growth: u32,
    /// The address of a variable that may change counts as a constant.
    pub on_address: bool,
    /// Numbers and structs count as constants, and not only pointers.
    pub for_literal_constant: bool,
}

impl FuncSpec {
    /// The flags that give `opt` these settings, each after a space.
    pub(crate) fn flags(self) -> String {
        let values = |it: FuncSpec| {
            [
                ("force-specialization", it.force.into()),
                ("funcspec-max-clones", it.max_clones),
                ("funcspec-max-iters", it.max_iters),
                ("funcspec-min-function-size", it.min_function_size),
                ("funcspec-min-codesize-savings", it.min_codesize_savings),
                ("funcspec-min-latency-savings", it.min_latency_savings),
                ("funcspec-min-inlining-bonus", it.min_inlining_bonus),
                ("funcspec-max-codesize-growth", it.max_codesize_growth),
                ("funcspec-on-address", it.on_address.into()),
                ("funcspec-for-literal-constant", it.for_literal_constant.into()),
            ]
        };
        let changed = values(self).into_iter().zip(values(FuncSpec::default())).filter(|(own, preset)| own != preset);
        changed.map(|((name, value), _)| format!(" -{name}={value}")).collect()
    }
}

impl Default for FuncSpec {
    fn default() -> Self {
        FuncSpec {
            force: false,
            max_clones: 3,
            max_iters: 10,
            min_function_size: 500,
            min_codesize_savings: 20,
            min_latency_savings: 20,
            min_inlining_bonus: 300,
            max_codesize_growth: 3,
            on_address: false,
            for_literal_constant: true,
        }
    }
}
