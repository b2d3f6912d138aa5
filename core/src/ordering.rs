//! Sorting for all that is not hot. The standard sorts, and the one in collecting a `BTreeSet`, are
//! compiled anew for each use, which adds most of a kilobyte to the wasm package.

use std::cmp::Ordering;
use std::collections::BTreeSet;

pub(crate) trait IntoSet<T: Ord>: Iterator<Item = T> + Sized {
    fn into_set(self) -> BTreeSet<T> {
        let mut set = BTreeSet::new();
        set.extend(self);
        set
    }
}

impl<T: Ord, I: Iterator<Item = T>> IntoSet<T> for I {}

pub(crate) trait OrderBy<T> {
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> OrderBy<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        // A key may be dear, such as a tool's whole text, and most lists have one item.
        if self.len() < 2 {
            return;
        }
        let keys: Vec<K> = self.iter().map(key).collect();
        for (to, from) in swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b])).into_iter().enumerate() {
            self.swap(to, from);
        }
    }
}

/// For each position in turn, the one to swap it with.
#[inline(never)]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|a, b| compare(*a, *b));
    for to in 0..length {
        // An item that stood further left has been swapped away since.
        while sources[to] < to {
            sources[to] = sources[sources[to]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        for stride in 1..40 {
            let mut ours: Vec<(usize, usize)> = (0..50).map(|it| (it * stride % 13, it)).collect();
            let mut standard = ours.clone();
            ours.order_by(|it| it.0);
            standard.sort_by_key(|it| it.0);
            assert_eq!(ours, standard);
        }
    }
}
