//! Lining up two sequences.

use std::hash::Hash;

use imara_diff::{Algorithm, Diff, InternedInput};

pub trait Key: Hash + Eq + Copy + Default {}

impl<K: Hash + Eq + Copy + Default> Key for K {}

/// A position in each sequence, or in only one.
pub type Step = [Option<usize>; 2];

/// Walks both sequences. Items pair up where their `fine` keys agree, and between those where their `coarse` keys do.
pub fn align<F: Key, C: Key>(fine: [&[F]; 2], coarse: [&[C]; 2]) -> Vec<Step> {
    let (mut steps, mut next) = (Vec::new(), [0, 0]);
    let end = fine.map(<[F]>::len);
    for anchor in common(fine).into_iter().chain([end]) {
        let gaps = [0, 1].map(|side| &coarse[side][next[side]..anchor[side]]);
        let start = next;
        for pair in common(gaps).into_iter().map(|[left, right]| [start[0] + left, start[1] + right]).chain([anchor]) {
            steps.extend((next[0]..pair[0]).map(|left| [Some(left), None]));
            steps.extend((next[1]..pair[1]).map(|right| [None, Some(right)]));
            if pair != end {
                steps.push(pair.map(Some));
            }
            next = pair.map(|position| position + 1);
        }
    }
    steps
}

/// Where some items are replaced by as many others, pairs those up too.
pub fn pair_replacements(steps: &[Step]) -> Vec<Step> {
    let is_alone = |step: &Step| step.contains(&None);
    let mut paired = Vec::with_capacity(steps.len());
    for run in steps.chunk_by(|one, next| is_alone(one) && is_alone(next)) {
        let (lefts, rights) = run.split_at(run.partition_point(|step| step[1].is_none()));
        if lefts.len() == rights.len() {
            paired.extend(lefts.iter().zip(rights).map(|(left, right)| [left[0], right[1]]));
        } else {
            paired.extend(run);
        }
    }
    paired
}

/// The positions of a long common subsequence.
fn common<K: Key>([left, right]: [&[K]; 2]) -> Vec<[usize; 2]> {
    if left == right || left.is_empty() || right.is_empty() {
        return (0..left.len().min(right.len())).map(|position| [position; 2]).collect();
    }
    let mut input = InternedInput::default();
    input.update_before(left.iter().copied());
    input.update_after(right.iter().copied());
    let diff = Diff::compute(Algorithm::Myers, &input);
    let kept_left = (0..left.len()).filter(|&position| !diff.is_removed(position as u32));
    kept_left.zip((0..right.len()).filter(|&position| !diff.is_added(position as u32))).map(Into::into).collect()
}

/// Marks as many of the numbers as can stay where they are for the marked ones to rise. The others have moved.
pub fn longest_rise(numbers: &[u32]) -> Vec<bool> {
    // For each length, the position at which the rise of that length with the lowest end does end.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(numbers.len());
    for (position, &number) in numbers.iter().enumerate() {
        let length = ends.partition_point(|&end| numbers[end] < number);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = position,
            None => ends.push(position),
        }
    }
    let mut stays = vec![false; numbers.len()];
    for position in std::iter::successors(ends.last().copied(), |&position| previous[position]) {
        stays[position] = true;
    }
    stays
}
