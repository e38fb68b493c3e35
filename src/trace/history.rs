//! The steps that touch each subject, for looking up its state at any moment.

use super::Step;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// Steps grouped by key, each group in rising order.
pub(crate) struct History<K> {
    groups: FxHashMap<K, u32>,
    /// Group `g` is `steps[starts[g]..starts[g + 1]]`.
    starts: Vec<u32>,
    steps: Vec<Step>,
}

impl<K: Copy + Eq + Hash> FromIterator<(K, Step)> for History<K> {
    /// The steps must come in rising order.
    fn from_iter<I: IntoIterator<Item = (K, Step)>>(touches: I) -> Self {
        let mut groups = FxHashMap::default();
        let mut starts = Vec::new();
        let mut grouped = Vec::new();
        for (key, step) in touches {
            let group = *groups.entry(key).or_insert_with(|| {
                starts.push(0);
                starts.len() as u32 - 1
            });
            starts[group as usize] += 1;
            grouped.push((group, step));
        }
        // A counting sort: each count becomes its group's end, and filling from the back leaves its start.
        let mut end = 0;
        for count in &mut starts {
            end += *count;
            *count = end;
        }
        starts.push(end);
        let mut steps = vec![0; grouped.len()];
        for &(group, step) in grouped.iter().rev() {
            starts[group as usize] -= 1;
            steps[starts[group as usize] as usize] = step;
        }
        History { groups, starts, steps }
    }
}

impl<K: Copy + Eq + Hash> History<K> {
    /// Every step that touches `key`.
    pub(crate) fn all(&self, key: K) -> &[Step] {
        let Some(&group) = self.groups.get(&key) else { return &[] };
        &self.steps[self.starts[group as usize] as usize..self.starts[group as usize + 1] as usize]
    }

    /// Those of them that have happened at `step`.
    pub(crate) fn until(&self, key: K, step: Step) -> &[Step] {
        let all = self.all(key);
        &all[..all.partition_point(|&touch| touch <= step)]
    }

    /// The step that left `key` as it is at `step`.
    pub(crate) fn latest(&self, key: K, step: Step) -> Option<Step> {
        self.until(key, step).last().copied()
    }

    /// The first step after `step` that touches `key`.
    pub(crate) fn next(&self, key: K, step: Step) -> Option<Step> {
        self.all(key).get(self.until(key, step).len()).copied()
    }

    /// In no particular order.
    pub(crate) fn keys(&self) -> impl Iterator<Item = K> {
        self.groups.keys().copied()
    }
}
