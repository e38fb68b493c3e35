//! An unstable sort that leaves equal items where GNU's `std::sort` leaves them.
//!
//! LLVM 3.9's predictor ties the operands of one function, so its shuffles show the sort's inner
//! workings: quicksort on a median of three down to runs of 16, heapsort where that goes too deep,
//! and insertion sort to finish.

const SHORT_RUN: usize = 16;

pub(super) fn sort<T: Copy>(items: &mut [T], key: impl Fn(&T) -> u64 + Copy) {
    split(items, 2 * items.len().max(1).ilog2(), key);
    // Insertion sort is stable, so any stable sort gives its result.
    items.sort_by_key(key);
}

fn split<T: Copy>(mut items: &mut [T], mut depth: u32, key: impl Fn(&T) -> u64 + Copy) {
    while items.len() > SHORT_RUN {
        if depth == 0 {
            return heapsort(items, key);
        }
        depth -= 1;
        let cut = partition(items, key);
        let (low, high) = items.split_at_mut(cut);
        split(high, depth, key);
        items = low;
    }
}

/// Hoare's scheme, with the pivot kept at the front.
fn partition<T>(items: &mut [T], key: impl Fn(&T) -> u64) -> usize {
    let (a, b, c) = (1, items.len() / 2, items.len() - 1);
    let less = |left: usize, right: usize| key(&items[left]) < key(&items[right]);
    let median = match (less(a, b), less(b, c), less(a, c)) {
        (true, true, _) | (false, false, false) => b,
        (true, false, true) | (false, true, false) => c,
        (true, false, false) | (false, _, true) => a,
    };
    items.swap(0, median);
    let pivot = key(&items[0]);
    let (mut low, mut high) = (1, items.len() - 1);
    loop {
        while key(&items[low]) < pivot {
            low += 1;
        }
        while pivot < key(&items[high]) {
            high -= 1;
        }
        if low >= high {
            return low;
        }
        items.swap(low, high);
        low += 1;
        high -= 1;
    }
}

fn heapsort<T: Copy>(items: &mut [T], key: impl Fn(&T) -> u64 + Copy) {
    for root in (0..items.len() / 2).rev() {
        sift(items, root, key);
    }
    for end in (1..items.len()).rev() {
        items.swap(0, end);
        sift(&mut items[..end], 0, key);
    }
}

/// Floyd's way: the root sinks to a leaf along the larger children, then climbs back to its place.
fn sift<T: Copy>(heap: &mut [T], root: usize, key: impl Fn(&T) -> u64) {
    let mut at = root;
    while 2 * at + 1 < heap.len() {
        let (left, right) = (2 * at + 1, 2 * at + 2);
        let child = if heap.get(right).is_none_or(|item| key(item) < key(&heap[left])) {
            left
        } else {
            right
        };
        heap.swap(at, child);
        at = child;
    }
    while at > root && key(&heap[(at - 1) / 2]) < key(&heap[at]) {
        heap.swap(at, (at - 1) / 2);
        at = (at - 1) / 2;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_sorts_order_any_input() {
        let mut random = fastrand::Rng::with_seed(39);
        for len in 0..200 {
            let mut quick: Vec<u64> = (0..len).map(|_| random.u64(0..=len / 2)).collect();
            let (mut heap, mut expected) = (quick.clone(), quick.clone());
            expected.sort();
            super::sort(&mut quick, |&item| item);
            super::heapsort(&mut heap, |&item| item);
            assert_eq!((&quick, &heap), (&expected, &expected));
        }
    }

    struct Case {
        keys: &'static [u64],
        /// The indices of the keys, as `std::sort` of libstdc++ 12 leaves them.
        order: &'static [usize],
    }

    /// The longest run that is left to insertion sort, the shortest that is split, several splits,
    /// and keys that defeat the median of three until heapsort takes over.
    #[test]
    fn ties_fall_as_in_libstdcxx() {
        let cases = [
            Case {
                keys: &[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
                order: &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
            },
            Case {
                keys: &[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
                order: &[8, 16, 15, 14, 13, 12, 11, 10, 9, 0, 7, 6, 5, 4, 3, 2, 1],
            },
            Case {
                keys: &[
                    0, 1, 4, 2, 2, 4, 1, 0, 1, 4, 2, 2, 4, 1, 0, 1, 4, 2, 2, 4, 1, 0, 1, 4, 2, 2,
                    4, 1, 0, 1, 4, 2, 2, 4, 1, 0, 1, 4, 2, 2,
                ],
                order: &[
                    0, 35, 28, 7, 21, 14, 1, 36, 34, 29, 27, 22, 20, 15, 13, 6, 8, 39, 38, 3, 4,
                    32, 31, 25, 24, 10, 11, 18, 17, 23, 26, 9, 5, 30, 19, 33, 2, 37, 16, 12,
                ],
            },
            Case {
                keys: &[
                    24, 1, 22, 3, 23, 5, 23, 7, 22, 9, 24, 11, 22, 13, 22, 15, 24, 17, 20, 19, 22,
                    23, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 24, 24, 22, 22, 23, 23, 24, 24, 22, 21,
                    23, 23,
                ],
                order: &[
                    22, 1, 23, 3, 24, 5, 25, 7, 26, 9, 27, 11, 28, 13, 29, 15, 30, 17, 31, 19, 18,
                    41, 12, 35, 14, 8, 40, 2, 20, 34, 36, 37, 21, 42, 4, 43, 6, 10, 38, 39, 16, 32,
                    0, 33,
                ],
            },
        ];
        for Case { keys, order } in cases {
            let mut indices: Vec<usize> = (0..keys.len()).collect();
            super::sort(&mut indices, |&index| keys[index]);
            assert_eq!(indices, order);
        }
    }
}
