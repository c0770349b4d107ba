//! Stable sorting through one copy of the algorithm.
//!
//! The standard library's is compiled again for each call, which came to a fifteenth of the WebAssembly build.

use std::cmp::Ordering;

pub(crate) trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (a, b) in swaps(self.len(), &|a, b| compare(&self[a], &self[b])).into_iter().enumerate() {
            self.swap(a, b);
        }
    }
}

pub(crate) trait Ordered: Iterator + Sized {
    fn ordered_by_key<K: Ord>(self, key: impl Fn(&Self::Item) -> K) -> std::vec::IntoIter<Self::Item> {
        let mut items: Vec<Self::Item> = self.collect();
        items.order_by_key(key);
        items.into_iter()
    }
}

impl<I: Iterator> Ordered for I {}

/// For each position in turn, the one to swap it with.
#[inline(never)]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut wanted: Vec<usize> = (0..length).collect();
    wanted.sort_by(|a, b| compare(*a, *b));
    // Where each item is now, and which item each position holds.
    let (mut places, mut items): (Vec<usize>, Vec<usize>) = (0..length).map(|at| (at, at)).unzip();
    for (at, item) in wanted.iter_mut().enumerate() {
        *item = places[*item];
        places[items[at]] = *item;
        items.swap(at, *item);
    }
    wanted
}

#[test]
fn it_sorts_as_the_standard_library_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..40 {
        let mut ours: Vec<(u8, usize)> = (0..length).map(|at| (random.u8(..6), at)).collect();
        let mut theirs = ours.clone();
        ours.order_by_key(|item| item.0);
        theirs.sort_by_key(|item| item.0);
        assert_eq!(ours, theirs);
    }
}
