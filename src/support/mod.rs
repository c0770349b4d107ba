//! The little that every layer needs and the standard library lacks.

mod order;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use order::{Order, Ordered};

/// Runs one level of a recursive walk, on a new stack if this one is running out.
///
/// A sum of thousands of terms is as many levels deep, and so is a chain of `else if`.
#[inline]
pub(crate) fn deeper<R>(level: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(128 << 10, 2 << 20, level)
}

/// What we guard is never left half changed, so a panic elsewhere does not spoil it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Implements `Clone` with a `clone_from` that keeps each field's memory, as the derived one does not.
macro_rules! clone_in_place {
    ($name:ident { $($field:ident),* $(,)? }) => {
        impl Clone for $name {
            fn clone(&self) -> $name {
                $name { $($field: Clone::clone(&self.$field)),* }
            }

            fn clone_from(&mut self, source: &$name) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
pub(crate) use clone_in_place;
