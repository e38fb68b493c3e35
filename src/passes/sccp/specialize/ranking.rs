//! Which candidates get a clone when there are too many, and which clone a call goes to.

use super::{Candidate, Doubt, Specializer, Verdict};
use crate::ir::{Global, Inst};
use crate::sort::SharedSort;

impl Specializer<'_, '_> {
    /// The indices of the candidates to clone, in the order that numbers the clones. The budget is
    /// the module's: one function may use up that of others.
    pub(super) fn choose(&mut self, candidates: &[Candidate]) -> Vec<usize> {
        let (mut chosen, competing): (Vec<usize>, Vec<usize>) =
            (0..candidates.len()).partition(|&index| candidates[index].is_requested);
        let functions =
            competing.chunk_by(|&a, &b| candidates[a].function == candidates[b].function).count();
        let budget = functions.saturating_mul(self.settings.max_clones as usize);
        let is_over_budget = competing.len() > budget;
        for candidate in candidates {
            // Those that do get a clone, or fit another's, hear so later.
            let verdict = if is_over_budget {
                Verdict::OverBudget(budget, candidate.figures)
            } else {
                Verdict::Recursive
            };
            for &call in &candidate.calls {
                self.record.verdicts.insert(call, verdict.clone());
            }
        }
        if !is_over_budget {
            chosen.extend(competing);
            return chosen;
        }
        if budget > 0 {
            self.doubt_close_scores(competing.iter().map(|&index| &candidates[index]).collect());
        }
        chosen.extend(best_in_heap_order(&competing, budget, |index| {
            (candidates[index].figures.score.value, index)
        }));
        chosen
    }

    /// The clone with the highest score among those whose constants a call passes.
    pub(super) fn best_clone(&mut self, call: Inst, candidates: &[Candidate]) -> Option<Global> {
        let args = self.solver.module.call_args(call).to_vec();
        let passed: Vec<_> = args.into_iter().map(|arg| self.candidate_constant(arg)).collect();
        let fits = |candidate: &&Candidate| {
            candidate.clone.is_some()
                && candidate.signature.iter().all(|arg| passed[arg.position] == Some(Ok(arg.value)))
        };
        let fitting: Vec<&Candidate> = candidates.iter().filter(fits).collect();
        // Of equal scores the first wins.
        let best =
            fitting.iter().rev().max_by_key(|candidate| candidate.figures.score.value)?.clone;
        self.doubt_close_scores(fitting);
        best
    }

    /// Doubts the order of two candidates if LLVM's scores might put them the other way round.
    fn doubt_close_scores(&mut self, mut candidates: Vec<&Candidate>) {
        candidates.shared_sort_by_key(|candidate| candidate.figures.score.value);
        for pair in candidates.windows(2) {
            let [lower, higher] = [pair[0].figures, pair[1].figures];
            let are_exact = lower.score.is_exact() && higher.score.is_exact();
            if !are_exact && lower.score.high >= higher.score.low {
                let has_bonus = lower.inlining_bonus.high + higher.inlining_bonus.high > 0;
                self.record.doubt(
                    pair[1].function,
                    if has_bonus { Doubt::InliningBonus } else { Doubt::Ranking },
                );
            }
        }
    }
}

/// The `count` items with the highest keys. LLVM keeps them in a binary heap with the lowest on
/// top, through which it passes each further item, and numbers the clones as they then lie in that
/// heap.
fn best_in_heap_order<K: Ord>(
    items: &[usize],
    count: usize,
    key: impl Fn(usize) -> K,
) -> Vec<usize> {
    let sift_down = |heap: &mut [usize], mut at: usize| {
        while let Some(child) =
            (2 * at + 1..heap.len()).take(2).min_by_key(|&child| key(heap[child]))
            && key(heap[child]) < key(heap[at])
        {
            heap.swap(at, child);
            at = child;
        }
    };
    let mut heap = items[..count].to_vec();
    for root in (0..count / 2).rev() {
        sift_down(&mut heap, root);
    }
    for &item in &items[count..] {
        heap.push(item);
        let mut at = count;
        while at > 0 && key(heap[at]) < key(heap[(at - 1) / 2]) {
            heap.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
        heap.swap_remove(0);
        sift_down(&mut heap, 0);
    }
    heap
}
