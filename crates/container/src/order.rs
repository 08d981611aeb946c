//! The order of signature records whose keys are equal.
//!
//! The validator sorts a signature with C++'s unstable `std::sort` and then compares bytes, so ties must fall as they do
//! there. Direct3D itself does not care. Up to 16 records, every library's sort is stable; beyond that, this follows
//! GNU's, which partitions about a median of three and leaves short runs to a final insertion sort.

const SHORT_RUN: usize = 16;

pub(crate) fn sort_like_validator<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    partition_long_runs(items, &key);
    items.sort_by_key(key);
}

fn partition_long_runs<T, K: Ord>(items: &mut [T], key: &impl Fn(&T) -> K) {
    if items.len() <= SHORT_RUN {
        return;
    }
    let less = |a: usize, b: usize| key(&items[a]) < key(&items[b]);
    let (first, middle, last) = (1, items.len() / 2, items.len() - 1);
    let median = match (less(first, middle), less(middle, last), less(first, last)) {
        (true, true, _) | (false, false, false) => middle,
        (true, false, false) | (false, _, true) => first,
        _ => last,
    };
    items.swap(0, median);
    let (pivot, mut low, mut high) = (key(&items[0]), 1, items.len() - 1);
    loop {
        while key(&items[low]) < pivot {
            low += 1;
        }
        while pivot < key(&items[high]) {
            high -= 1;
        }
        if low >= high {
            break;
        }
        items.swap(low, high);
        (low, high) = (low + 1, high - 1);
    }
    let (below, above) = items.split_at_mut(low);
    partition_long_runs(below, key);
    partition_long_runs(above, key);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order_of_ties(count: usize) -> Vec<usize> {
        let mut items: Vec<_> = (0..count).collect();
        sort_like_validator(&mut items, |_| 0);
        items
    }

    #[test]
    fn only_long_lists_reorder_their_ties() {
        assert!(order_of_ties(16).is_sorted());
        assert_eq!(order_of_ties(17), [8, 16, 15, 14, 13, 12, 11, 10, 9, 0, 7, 6, 5, 4, 3, 2, 1]);
    }
}
