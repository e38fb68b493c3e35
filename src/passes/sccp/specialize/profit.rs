//! Whether a clone is worth its size.
//!
//! It is if a function that is passed could then be inlined for a large gain. Otherwise it must
//! save enough code and enough time, each as a share of the function's size, and the function's
//! clones must not have grown too large.

use super::cost::Target;
use super::estimate::Odds;
use super::metrics::Metrics;
use super::savings::Savings;
use super::{ConstantArg, Doubt, Estimate, Specializer};
use crate::fold;
use crate::ir::attributes::AttrKind;
use crate::ir::{Global, Module, Value};

/// What the inliner would spend on a call that has become direct.
const INLINE_THRESHOLD: u64 = 325;
/// The inliner's units, for one instruction and for making a call.
const INSTRUCTION: u64 = 5;
const CALL: u64 = 25;

/// The estimates for one candidate. What was not needed for the decision is zero.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Figures {
    /// Of the original.
    pub size: Estimate,
    pub code_savings: Estimate,
    pub latency_savings: Estimate,
    pub inlining_bonus: Estimate,
    /// What candidates are ranked by.
    pub score: Estimate,
}

impl Figures {
    pub(super) fn clone_size(&self) -> Estimate {
        self.size.minus(self.code_savings)
    }
}

/// The first test that a candidate fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortfall {
    CodeSize,
    Latency,
    Growth,
}

pub(super) struct Appraisal {
    pub figures: Figures,
    pub shortfall: Option<Shortfall>,
    /// Whether it is worth a clone.
    pub odds: Odds,
    /// What to blame if that is in doubt.
    pub doubt: Doubt,
}

impl Specializer<'_, '_> {
    pub(super) fn appraise(&mut self, function: Global, signature: &[ConstantArg]) -> Appraisal {
        let (module, settings) = (&mut *self.solver.module, self.settings);
        let size = self.metrics[&function].size;
        let mut figures = Figures { size, ..Figures::default() };
        for &constant in signature {
            figures.inlining_bonus += inlining_bonus(module, function, constant);
        }
        figures.score = figures.inlining_bonus;
        if settings.force {
            return Appraisal {
                figures,
                shortfall: None,
                odds: Odds::YES,
                doubt: Doubt::NearThreshold,
            };
        }

        let mut savings = Savings::new(module, &mut self.solver.solution, function, signature);
        figures.code_savings = savings.code_size();
        let inlines = figures.inlining_bonus.exceeds(size.percent(settings.min_inlining_bonus));
        let saves_code = figures.code_savings.at_least(size.percent(settings.min_codesize_savings));
        if saves_code.possibly {
            figures.latency_savings = savings.latency(function);
        }
        let saves_time =
            figures.latency_savings.at_least(size.percent(settings.min_latency_savings));
        // LLVM compares whole multiples of the size, so it allows just under one more than it says.
        let limit = size.times(Estimate::exact(u64::from(settings.max_codesize_growth) + 1));
        let fits = limit.exceeds(
            self.growth.get(&function).copied().unwrap_or_default() + figures.clone_size(),
        );
        if !inlines.likely {
            figures.score += figures.code_savings.combine(figures.latency_savings, u64::max);
        }

        let tests = [
            (saves_code, Shortfall::CodeSize),
            (saves_time, Shortfall::Latency),
            (fits, Shortfall::Growth),
        ];
        Appraisal {
            figures,
            shortfall: tests
                .into_iter()
                .find(|(odds, _)| !odds.likely)
                .map(|(_, shortfall)| shortfall),
            odds: inlines.or(saves_code.and(saves_time).and(fits)),
            doubt: if inlines.is_in_doubt() { Doubt::InliningBonus } else { Doubt::NearThreshold },
        }
    }
}

/// If the constant is a function and the argument is called: by how much each such call would be
/// under the inliner's threshold.
fn inlining_bonus(module: &mut Module, function: Global, constant: ConstantArg) -> Estimate {
    let arg = Value::from(module.function(function).args[constant.position]);
    let Some(callee) =
        constant.value.as_global().filter(|&callee| module[callee].as_function().is_some())
    else {
        return Estimate::ZERO;
    };
    let calls_it = |&call: &_| {
        module.callee(call) == Some(arg)
            && module[call].op.call().is_some_and(|call| call.ty == module[callee].value_type)
    };
    let calls = module.users(arg).filter_map(Value::as_inst).filter(calls_it).count() as u64;
    let is_never_inlined = module[callee].is_declaration()
        || fold::is_interposable(module, callee)
        || module.has_fn_attr(callee, AttrKind::NoInline);
    if calls == 0 || is_never_inlined {
        return Estimate::ZERO;
    }
    // A callee without branches is allowed half as much again. Some targets allow many times more.
    let data = module.function(callee);
    let overhead = CALL + INSTRUCTION * (data.args.len() as u64 + 1);
    let most = INLINE_THRESHOLD * 3 / 2 + overhead;
    let budget = if data.blocks.len() == 1 { most } else { INLINE_THRESHOLD + overhead };
    let value = budget.saturating_sub(INSTRUCTION * Metrics::new(module, callee).size.value);
    let high = if Target::of(module) == Target::Other { 11 * most } else { most };
    Estimate::between(0, value, high).times(Estimate::exact(calls))
}
