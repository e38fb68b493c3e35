//! Lines up the two ends of a table's history, and says what each switch did to each entry.
//!
//! Between two tables, the longest sequence of entries that both have in the same order stands still. Every other
//! entry was added, dropped or moved, and shifts the IDs of those that stand still.

use rustc_hash::FxHashMap;

use super::Rule;
use super::experiment::Table;
use super::keys::{Key, Keys};

/// Why an entry's IDs differ.
#[derive(Default)]
pub(super) struct Verdict {
    /// The rules that added, dropped or moved the entry itself.
    pub acts: Vec<Rule>,
    /// The rules under which it stood still and yet got another ID, with the difference.
    pub shifts: Vec<(Rule, i64)>,
}

impl Verdict {
    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        self.acts.iter().copied().chain(self.shifts.iter().map(|&(rule, _)| rule))
    }
}

pub(super) struct Pair {
    /// The entry's place in each side's table.
    pub places: [Option<usize>; 2],
    pub ids: [Option<u32>; 2],
    pub verdict: Verdict,
}

/// An entry's place in two tables.
struct Match {
    key: Key,
    places: [Option<usize>; 2],
    ids: [Option<u32>; 2],
    stands_still: bool,
}

pub(super) fn align(keys: &Keys, start: &Table, switches: &[(Rule, &Table)]) -> Vec<Pair> {
    let mut verdicts = FxHashMap::<Key, Verdict>::default();
    let mut arrivals_and_exits = FxHashMap::default();
    let mut before = start;
    for &(rule, after) in switches {
        for Match { key, ids, stands_still, .. } in matches(before, after) {
            match ids {
                [old, new] if old == new => {}
                [Some(old), Some(new)] if stands_still => {
                    verdicts.entry(key).or_default().shifts.push((rule, i64::from(new) - i64::from(old)));
                }
                [Some(_), Some(_)] => {
                    let part = [before, after].iter().find_map(|table| table.sorted_by.get(&key).copied());
                    verdicts.entry(key).or_default().acts.push(part.filter(|_| rule == Rule::Sorting).unwrap_or(rule));
                }
                _ => {
                    // Which shuffle a constant has matters less than that the other side can have none.
                    let is_decisive = |&part: &Rule| rule == Rule::Reading || part == Rule::ConstantUseLists;
                    let rule = keys.peculiarity(key).filter(is_decisive).unwrap_or(rule);
                    verdicts.entry(key).or_default().acts.push(rule);
                    arrivals_and_exits.insert(key, rule);
                }
            }
        }
        before = after;
    }
    let pair = |Match { key, places, ids, .. }| {
        let verdict = match ids {
            [first, second] if first == second => Verdict::default(),
            [Some(_), Some(_)] => verdicts.remove(&key).unwrap_or_default(),
            _ => Verdict { acts: arrivals_and_exits.remove(&key).into_iter().collect(), shifts: Vec::new() },
        };
        Pair { places, ids, verdict }
    };
    matches(start, before).into_iter().map(pair).collect()
}

/// In the first table's order, with what only the second has where it stands there.
fn matches(first: &Table, second: &Table) -> Vec<Match> {
    let mut unmatched: FxHashMap<Key, usize> = second.keys.iter().copied().zip(0..).collect();
    let partners: Vec<_> = first.keys.iter().map(|key| unmatched.remove(key)).collect();
    let found = |key, places: [Option<usize>; 2], stands_still| {
        let id = |table: &Table, place: Option<usize>| place.map(|place| table.first_id + place as u32);
        Match { key, places, ids: [id(first, places[0]), id(second, places[1])], stands_still }
    };
    let (mut matches, mut next) = (Vec::new(), (0, 0));
    for (still_a, still_b) in longest_rising(&partners).into_iter().chain([(first.keys.len(), second.keys.len())]) {
        matches.extend((next.0..still_a).map(|a| found(first.keys[a], [Some(a), partners[a]], false)));
        let added = (next.1..still_b).filter(|&b| unmatched.contains_key(&second.keys[b]));
        matches.extend(added.map(|b| found(second.keys[b], [None, Some(b)], false)));
        matches.extend(first.keys.get(still_a).map(|&key| found(key, [Some(still_a), Some(still_b)], true)));
        next = (still_a + 1, still_b + 1);
    }
    matches
}

/// The longest sequence of places whose partners rise, each with its partner; by patience sorting.
fn longest_rising(partners: &[Option<usize>]) -> Vec<(usize, usize)> {
    let mut ends: Vec<(usize, usize)> = Vec::new();
    let mut before = vec![None; partners.len()];
    for (place, partner) in partners.iter().enumerate().filter_map(|(place, partner)| Some((place, (*partner)?))) {
        let len = ends.partition_point(|end| end.1 < partner);
        before[place] = len.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(len) {
            Some(end) => *end = (place, partner),
            None => ends.push((place, partner)),
        }
    }
    let mut sequence: Vec<_> = std::iter::successors(ends.last().copied(), |&(place, _)| before[place]).collect();
    sequence.reverse();
    sequence
}
