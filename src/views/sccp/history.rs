//! A value's path through the lattice, with its ranges on a number line.

use super::recording::Recording;
use super::solved::integer;
use crate::num::{Int, Range, Sign};
use crate::passes::sccp::{Cell, State};
use crate::protocol::{Interval, LatticePath, LatticePoint};
use crate::trace::Step;

/// The most states that are drawn. Only results and globals, which are not widened, can have more.
const MAX_POINTS: usize = 80;

impl Recording<'_> {
    pub fn path(&self, cell: Cell, now: Step, sign: Sign) -> LatticePath {
        let (solved, steps) = (&self.solved, self.changes.all(cell));
        let head = steps.len().min(MAX_POINTS / 2);
        let kept = steps[..head].iter().chain(&steps[head.max(steps.len().saturating_sub(MAX_POINTS / 2))..]);
        let changes = kept.filter_map(|&step| Some((step, self.change(step)?.new)));
        let states: Vec<(Step, State)> = std::iter::once((0, State::Unknown)).chain(changes).collect();

        let width = solved.module.types.int_width(solved.module.types.scalar(cell.ty(&solved.module)));
        let sign = if width == Some(1) { Sign::Unsigned } else { sign };
        let pieces = |state| match (solved.known.lattice.range(state), width) {
            (Some(range), _) => pieces(range, sign),
            (_, Some(width)) if state == State::Overdefined => pieces(&Range::full(width), sign),
            _ => Vec::new(),
        };
        let ends = width.map(|width| (sign.smallest(width), sign.largest(width)));
        let scale = Scale::new(states.iter().flat_map(|&(_, state)| pieces(state)).chain(ends.clone()), sign);
        let points = states.iter().map(|&(step, state)| LatticePoint {
            step,
            level: solved.level(state),
            label: solved.state(state, sign).to_string(),
            future: step > now,
            intervals: pieces(state).iter().map(|(first, last)| scale.interval(first, last)).collect(),
        });
        LatticePath {
            points: points.collect(),
            axis: ends.map(|(low, high)| (integer(&low, sign), integer(&high, sign))),
        }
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
struct Scale {
    marks: Vec<Int>,
    sign: Sign,
}

impl Scale {
    fn new(stretches: impl Iterator<Item = (Int, Int)>, sign: Sign) -> Scale {
        let mut marks: Vec<Int> = stretches.flat_map(<[Int; 2]>::from).collect();
        marks.sort_by(|a, b| sign.cmp(a, b));
        marks.dedup();
        Scale { marks, sign }
    }

    fn interval(&self, first: &Int, last: &Int) -> Interval {
        let place = |int| {
            self.marks.partition_point(|mark| self.sign.cmp(mark, int).is_lt()) as f64 / (self.marks.len() - 1) as f64
        };
        Interval {
            from: place(first),
            to: place(last),
            first: integer(first, self.sign),
            last: integer(last, self.sign),
        }
    }
}
