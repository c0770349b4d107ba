//! The place that the compiler last worked on, for an internal error to point at.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::source::Origin;

/// Walks over a shared tree move it too, so it is atomic. The box keeps that out of the tree's own bytes,
/// which lets loops over a `&Ast` assume that nothing else changes.
#[derive(Debug, Default)]
pub(crate) struct Focus(Box<AtomicU32>);

impl Focus {
    #[inline]
    pub fn set(&self, origin: Origin) {
        self.0.store(origin.first, Ordering::Relaxed);
    }

    pub fn get(&self) -> Origin {
        Origin::token(self.0.load(Ordering::Relaxed))
    }
}

impl Clone for Focus {
    fn clone(&self) -> Focus {
        Focus::default()
    }

    fn clone_from(&mut self, _: &Focus) {
        self.set(Origin::NONE);
    }
}
