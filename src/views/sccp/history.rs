//! A value's path through the lattice, with its ranges on a number line.

use super::recording::Recording;
use super::solved::{Solved, integer};
use crate::num::{Int, Range, Sign};
use crate::passes::sccp::{Cell, Lattice, State};
use crate::protocol::{Interval, LatticePath, LatticePoint};
use crate::sort::SharedSort;
use crate::trace::Step;

/// The most states that are drawn. Only results and globals, which are not widened, can have more.
const MAX_POINTS: usize = 80;

impl Recording<'_> {
    /// The states of a cell up to the step `last`, of which those after `now` lie in the future.
    pub fn path(&self, cell: Cell, now: Step, last: Step, sign: Sign) -> LatticePath {
        let (solved, steps) = (&self.solved, self.changes.until(cell, last));
        let head = steps.len().min(MAX_POINTS / 2);
        let kept = steps[..head].iter().chain(&steps[head.max(steps.len().saturating_sub(MAX_POINTS / 2))..]);
        let changes = kept.filter_map(|&step| Some((step, self.change(step)?.new)));
        let states: Vec<(Step, State)> = std::iter::once((0, State::Unknown)).chain(changes).collect();

        let line = NumberLine::new(solved, cell, sign, states.iter().map(|&(_, state)| state));
        let points = states.iter().map(|&(step, state)| LatticePoint {
            step,
            level: solved.level(state),
            label: solved.state(state, sign).to_string(),
            future: step > now,
            intervals: line.as_ref().map(|line| line.intervals(state)).unwrap_or_default(),
        });
        LatticePath { points: points.collect(), axis: line.as_ref().map(NumberLine::ends) }
    }
}

/// The first and last member of each stretch of a range, from low to high.
fn pieces(range: &Range, sign: Sign) -> Vec<(Int, Int)> {
    if !range.wraps(sign) {
        return vec![range.bounds(sign)];
    }
    vec![(sign.smallest(range.width()), range.upper().dec()), (range.lower().clone(), sign.largest(range.width()))]
}

/// Spaces the numbers that matter evenly. On a true scale, `[0, 10)` would be lost among four billion.
pub(super) struct NumberLine<'s> {
    lattice: &'s Lattice,
    width: u32,
    sign: Sign,
    marks: Vec<Int>,
}

impl<'s> NumberLine<'s> {
    /// A line for some states of a cell, if that holds integers.
    pub fn new(solved: &'s Solved, cell: Cell, sign: Sign, states: impl IntoIterator<Item = State>) -> Option<Self> {
        let types = &solved.module.types;
        let width = types.int_width(types.scalar(cell.ty(&solved.module)))?;
        let sign = if width == 1 { Sign::Unsigned } else { sign };
        let line = NumberLine { lattice: &solved.known.lattice, width, sign, marks: Vec::new() };
        let stretches = states.into_iter().chain([State::Overdefined]).flat_map(|state| line.stretches(state));
        let mut marks: Vec<Int> = stretches.flat_map(<[Int; 2]>::from).collect();
        marks.shared_sort_by(|a, b| sign.cmp(a, b));
        marks.dedup();
        Some(NumberLine { marks, ..line })
    }

    fn stretches(&self, state: State) -> Vec<(Int, Int)> {
        match self.lattice.range(state) {
            Some(range) => pieces(range, self.sign),
            None if state == State::Overdefined => pieces(&Range::full(self.width), self.sign),
            None => Vec::new(),
        }
    }

    fn ends(&self) -> (String, String) {
        let NumberLine { width, sign, .. } = *self;
        (integer(&sign.smallest(width), sign), integer(&sign.largest(width), sign))
    }

    pub fn intervals(&self, state: State) -> Vec<Interval> {
        let place = |int: &Int| {
            self.marks.partition_point(|mark| self.sign.cmp(mark, int).is_lt()) as f64 / (self.marks.len() - 1) as f64
        };
        let interval = |(first, last): (Int, Int)| Interval {
            from: place(&first),
            to: place(&last),
            first: integer(&first, self.sign),
            last: integer(&last, self.sign),
        };
        self.stretches(state).into_iter().map(interval).collect()
    }
}
