//! One stable sort for all the lists whose sorting takes no time worth counting.
//!
//! The standard library's sort is compiled anew for each type and comparison, at about 6 KB each, and the page must
//! download them all. This one has it sort indices through a `dyn` comparison, and so is compiled once. A sort that
//! shows in a profile should call the library directly.

use std::cmp::Ordering;

pub(crate) trait SharedSort<T> {
    fn shared_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn shared_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.shared_sort_by(|first, second| key(first).cmp(&key(second)));
    }

    fn shared_sort(&mut self)
    where
        T: Ord,
    {
        self.shared_sort_by(T::cmp);
    }
}

impl<T> SharedSort<T> for [T] {
    fn shared_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let partners = swaps(self.len(), &|first, second| compare(&self[first], &self[second]));
        for (place, &partner) in partners.iter().enumerate() {
            self.swap(place, partner);
        }
    }
}

/// For each place in turn, the place to swap it with. A list that is in order needs no swaps, and no memory.
#[inline(never)]
fn swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..len).all(|index| compare(index - 1, index).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<usize> = (0..len).collect();
    sources.sort_by(|&first, &second| compare(first, second));
    // Each swap sends an item further back, so follow where the items go.
    let mut places: Vec<usize> = (0..len).collect();
    let mut items = places.clone();
    for (place, source) in sources.iter_mut().enumerate() {
        let (partner, displaced) = (places[*source], items[place]);
        (items[partner], places[displaced]) = (displaced, partner);
        *source = partner;
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::SharedSort;

    #[test]
    fn the_order_is_that_of_the_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in (0..60).chain([1000]) {
            let mut ours: Vec<(u8, usize)> = (0..len).map(|index| (random.u8(..9), index)).collect();
            let mut expected = ours.clone();
            ours.shared_sort_by_key(|item| item.0);
            expected.sort_by_key(|item| item.0);
            assert_eq!(ours, expected);
        }
    }
}
