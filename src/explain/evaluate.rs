//! What-ifs on ranges, without solving again: one operation, a chain of causes, and a range cut into pieces.
//!
//! All of it uses LLVM's own rules for ranges, so whatever it finds holds. Those rules are often exact on a small or
//! aligned piece where they are loose on the whole.

use std::collections::VecDeque;

use smallvec::{SmallVec, smallvec};

use super::cause::Cause;
use super::facts::{Facts, Node};
use super::inputs::Role;
use crate::ir::{BinaryOp, CastOp, Flags, Inst, Op, Value};
use crate::num::{Int, Range, Sign};
use crate::passes::sccp::{Cell, Intrinsic};
use crate::sort::SharedSort;

/// Wider integers are not cut into pieces.
pub const MAX_WIDTH: u32 = 128;

/// Past this many inputs, it pays to remember what a merge makes of a range.
const NARROW_MERGE: usize = 16;

/// The range of each operand.
pub type Ranges<'a> = &'a dyn Fn(Value) -> Option<Range>;

impl Facts<'_> {
    /// The range of an operation on scalar integers.
    pub fn operate(&self, inst: Inst, range_of: Ranges) -> Option<Range> {
        self.operate_with(inst, self.module[inst].flags, range_of)
    }

    /// Whether [`operate`](Self::operate) knows the instruction, which is quicker to tell than its range.
    pub fn is_operation(&self, inst: Inst) -> bool {
        let data = &self.module[inst];
        self.module.types.is_int(data.ty)
            && match data.op {
                Op::Binary(_) | Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc) | Op::ICmp(_) | Op::Select => {
                    true
                }
                Op::ExtractValue(_) => self.checked_operation(inst).is_some(),
                Op::Call(_) => {
                    matches!(self.solution.intrinsics.called_by(self.module, inst), Some(Intrinsic::OnRanges(_)))
                }
                _ => false,
            }
    }

    pub fn operate_with(&self, inst: Inst, flags: Flags, range_of: Ranges) -> Option<Range> {
        let module = self.module;
        let width = module.types.int_width(module[inst].ty)?;
        let operand = |number: usize| range_of(module.operands(inst)[number]);
        let (nuw, nsw) = (flags.contains(Flags::NUW), flags.contains(Flags::NSW));
        Some(match module[inst].op {
            Op::Binary(op) => operand(0)?.binary(op, &operand(1)?, nuw, nsw),
            Op::Cast(CastOp::ZExt) => operand(0)?.zext(width),
            Op::Cast(CastOp::SExt) => operand(0)?.sext(width),
            Op::Cast(CastOp::Trunc) => operand(0)?.truncate(width, nuw),
            Op::ICmp(predicate) => {
                let (left, right) = (operand(0)?, operand(1)?);
                truth(left.icmp(predicate, &right), left.icmp(predicate.inverse(), &right))
            }
            Op::Select => match operand(0)?.single_element() {
                Some(condition) => operand(if condition.is_one() { 1 } else { 2 })?,
                None => operand(1)?.union(&operand(2)?),
            },
            Op::ExtractValue(indices) => {
                let call = self.checked_operation(inst)?;
                let Intrinsic::WithOverflow { op, signed } = self.solution.intrinsics.called_by(module, call)? else {
                    return None;
                };
                let (left, right) = (range_of(module.call_args(call)[0])?, range_of(module.call_args(call)[1])?);
                if module[indices] == [0] {
                    left.binary(op, &right, false, false)
                } else {
                    overflow(op, signed, &left, &right)
                }
            }
            Op::Call(_) => {
                let Intrinsic::OnRanges(operation) = self.solution.intrinsics.called_by(module, inst)? else {
                    return None;
                };
                operation(&module.call_args(inst).iter().map(|&arg| range_of(arg)).collect::<Option<Vec<_>>>()?)
            }
            // Nothing is claimed of any other operation.
            _ => return None,
        })
    }

    /// The range that a cause's rule gives if its inputs have these ranges.
    pub fn apply(&self, cause: &Cause, range_of: &dyn Fn(Cell) -> Option<Range>) -> Option<Range> {
        let cell = cause.node.cell()?;
        let with_role = |role| cause.inputs.iter().find(|(input, _)| input.role == role)?.0.node.cell();
        if let Some(predicate) = self.predicate(cell.value) {
            let source = range_of(with_role(Role::Source)?)?;
            let relation = self.bound(predicate).and_then(|(relation, _)| relation);
            let allowed = relation.zip(with_role(Role::Bound).and_then(range_of));
            let allowed = allowed.map(|(relation, bound)| Range::allowed_icmp_region(relation, &bound));
            return Some(allowed.map_or(source.clone(), |allowed| source.intersect(&allowed)));
        }
        let by_operation =
            cell.value.as_inst().and_then(|inst| self.operate(inst, &|value| range_of(self.plain(Cell::of(value)))));
        if by_operation.is_some() || !cause.is_merge() && with_role(Role::Source).is_none() {
            return by_operation;
        }
        let ranges = cause.values().filter(|&value| !self.has_no_value(value)).map(range_of);
        ranges.reduce(|all, next| Some(all?.union(&next?)))?
    }

    /// The range that the first of a chain of causes would have if its last had `range`.
    pub fn carry(&self, chain: &[&Cause], mut range: Range) -> Option<Range> {
        for pair in chain.windows(2).rev() {
            let (effect, changed) = (pair[0], pair[1].node);
            let range_of = |cell| if Node::Cell(cell) == changed { Some(range.clone()) } else { self.range(cell) };
            let result = if effect.inputs.len() > NARROW_MERGE {
                let mut known = self.carried.borrow_mut();
                known
                    .entry((effect.node, changed, range.clone()))
                    .or_insert_with(|| self.apply(effect, &range_of))
                    .clone()
            } else {
                self.apply(effect, &range_of)
            };
            range = result?.intersect(&self.range(effect.node.cell()?)?);
        }
        Some(range)
    }
}

fn truth(always: bool, never: bool) -> Range {
    match (always, never) {
        (true, true) => Range::empty(1),
        (false, false) => Range::full(1),
        _ => Range::single(Int::from_bool(always)),
    }
}

fn overflow(op: BinaryOp, signed: bool, left: &Range, right: &Range) -> Range {
    let safe = Range::guaranteed_no_wrap_region(op, right, signed);
    // The region is exact only for one right operand.
    truth(right.single_element().is_some() && safe.inverse().contains_range(left), safe.contains_range(left))
}

/// A range as up to two that do not wrap as unsigned.
fn unwrapped(range: &Range) -> SmallVec<[Range; 2]> {
    let width = range.width();
    if range.is_empty() {
        SmallVec::new()
    } else if range.wraps(Sign::Unsigned) && !range.is_full() {
        let low = Range::inclusive(Int::zero(width), &range.upper().dec());
        smallvec![low, Range::inclusive(range.lower().clone(), &Int::all_ones(width))]
    } else {
        smallvec![range.clone()]
    }
}

/// Cuts a range that does not wrap at the highest bit in which its bounds differ, so that pieces become aligned.
fn halves(range: &Range) -> Option<[Range; 2]> {
    let (first, last) = range.bounds(Sign::Unsigned);
    let bit = first.xor(&last).active_bits().checked_sub(1)?;
    let middle = last.lshr(bit).shl(bit);
    Some([Range::inclusive(first, &middle.dec()), Range::inclusive(middle, &last)])
}

/// Cuts a range into about `most` pieces at most. The largest go first, and one that `is_settled` stays whole.
pub fn pieces(range: &Range, most: usize, is_settled: impl Fn(&Range) -> bool) -> Vec<Range> {
    let (mut done, mut open) = (Vec::new(), VecDeque::from_iter(unwrapped(range)));
    while let Some(piece) = open.pop_front() {
        let has_room = done.len() + open.len() + 1 < most;
        match has_room.then(|| halves(&piece)).flatten().filter(|_| !is_settled(&piece)) {
            Some(halves) => open.extend(halves),
            None => done.push(piece),
        }
    }
    done
}

/// The union of ranges, as ranges that neither touch nor overlap.
pub fn coalesce(ranges: impl IntoIterator<Item = Range>) -> Vec<Range> {
    let mut all: Vec<Range> = Vec::new();
    for range in ranges {
        // Neighbouring pieces often give the same result.
        if all.last() != Some(&range) {
            all.extend(unwrapped(&range));
        }
    }
    all.shared_sort_by(|a, b| b.is_full().cmp(&a.is_full()).then_with(|| a.lower().ucmp(b.lower())));
    let mut joined: Vec<Range> = Vec::new();
    for range in all {
        match joined.last().and_then(|last| last.exact_union(&range)) {
            Some(union) => *joined.last_mut().expect("there is a last range") = union,
            None => joined.push(range),
        }
    }
    if let [first, .., last] = &joined[..]
        && let Some(around) = last.exact_union(first)
    {
        joined.pop();
        joined[0] = around;
    }
    joined
}

/// The smallest range around some ranges: all but the widest gap between them.
pub fn hull(width: u32, ranges: impl IntoIterator<Item = Range>) -> Range {
    let joined = coalesce(ranges);
    let neighbours = joined.iter().zip(joined.iter().cycle().skip(1));
    let around = neighbours.map(|(before, after)| Range::non_empty(after.lower().clone(), before.upper().clone()));
    around.reduce(|least, next| if next.is_smaller_than(&least) { next } else { least }).unwrap_or(Range::empty(width))
}

/// The number of elements, one bit wider than they are.
pub fn size(range: &Range) -> Int {
    let width = range.width() + 1;
    if range.is_full() { Int::one_bit(width, width - 1) } else { range.upper().sub(range.lower()).zext(width) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_ranges() -> impl Iterator<Item = Range> + Clone {
        (0..64).map(|bits| Range::non_empty(Int::new(3, bits / 8), Int::new(3, bits % 8)))
    }

    fn members(ranges: &[Range]) -> Vec<u64> {
        (0..8)
            .flat_map(|x| ranges.iter().filter(move |range| range.contains(&Int::new(3, x))).map(move |_| x))
            .collect()
    }

    #[test]
    fn pieces_hold_each_element_once() {
        for range in all_ranges() {
            for most in [2, 3, 8] {
                assert_eq!(members(&pieces(&range, most, |_| false)), members(std::slice::from_ref(&range)));
            }
        }
    }

    #[test]
    fn a_hull_is_the_smallest_range_around() {
        for set in 1..256_u64 {
            let singles = || (0..8).filter(|x| set >> x & 1 == 1).map(|x| Range::single(Int::new(3, x)));
            let around = all_ranges().filter(|range| singles().all(|single| range.contains_range(&single)));
            let found = hull(3, singles());
            assert!(around.clone().any(|range| range == found), "{set:b}");
            assert!(around.into_iter().all(|range| size(&found).ule(&size(&range))), "{set:b}");
        }
    }
}
