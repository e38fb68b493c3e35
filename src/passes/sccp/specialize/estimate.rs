//! Figures that are known only within bounds, and tests on them.

use std::ops::{Add, AddAssign};

/// Our figure, and the bounds within which we expect LLVM's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Estimate {
    pub low: u64,
    pub value: u64,
    pub high: u64,
}

impl Estimate {
    pub(super) const ZERO: Estimate = Estimate::exact(0);

    pub(super) const fn exact(value: u64) -> Estimate {
        Estimate { low: value, value, high: value }
    }

    pub(super) const fn between(low: u64, value: u64, high: u64) -> Estimate {
        Estimate { low, value, high }
    }

    pub(super) fn is_exact(self) -> bool {
        self.low == self.high
    }

    /// For an operation that never falls as one of its operands rises.
    pub(super) fn combine(self, other: Estimate, operation: fn(u64, u64) -> u64) -> Estimate {
        Estimate {
            low: operation(self.low, other.low),
            value: operation(self.value, other.value),
            high: operation(self.high, other.high),
        }
    }

    pub(super) fn times(self, factor: Estimate) -> Estimate {
        self.combine(factor, u64::saturating_mul)
    }

    /// Rounded down.
    pub(crate) fn percent(self, percent: u32) -> Estimate {
        self.combine(Estimate::exact(percent.into()), |whole, percent| {
            whole.saturating_mul(percent) / 100
        })
    }

    pub(super) fn minus(self, other: Estimate) -> Estimate {
        self.combine(Estimate::between(other.high, other.value, other.low), u64::saturating_sub)
    }

    /// Moves each bound out by a share of itself.
    pub(super) fn widened(self, percent: u32) -> Estimate {
        let margin = self.percent(percent);
        Estimate::between(self.low - margin.low, self.value, self.high.saturating_add(margin.high))
    }

    pub(super) fn at_least(self, other: Estimate) -> Odds {
        Odds {
            surely: self.low >= other.high,
            likely: self.value >= other.value,
            possibly: self.high >= other.low,
        }
    }

    pub(super) fn exceeds(self, other: Estimate) -> Odds {
        self.at_least(other + Estimate::exact(1))
    }
}

impl Add for Estimate {
    type Output = Estimate;

    fn add(self, other: Estimate) -> Estimate {
        self.combine(other, u64::saturating_add)
    }
}

impl AddAssign for Estimate {
    fn add_assign(&mut self, other: Estimate) {
        *self = *self + other;
    }
}

/// The outcome of a test on estimates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Odds {
    /// It holds everywhere within the bounds.
    pub surely: bool,
    /// It holds of our figures.
    pub likely: bool,
    /// It holds somewhere within the bounds.
    pub possibly: bool,
}

impl Odds {
    pub(super) const YES: Odds = Odds { surely: true, likely: true, possibly: true };

    pub(super) fn is_in_doubt(self) -> bool {
        self.possibly && !self.surely
    }

    pub(super) fn and(self, other: Odds) -> Odds {
        Odds {
            surely: self.surely && other.surely,
            likely: self.likely && other.likely,
            possibly: self.possibly && other.possibly,
        }
    }

    pub(super) fn or(self, other: Odds) -> Odds {
        Odds {
            surely: self.surely || other.surely,
            likely: self.likely || other.likely,
            possibly: self.possibly || other.possibly,
        }
    }
}
