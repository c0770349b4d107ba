//! Dominance for a forward walk: what was done in a scope that is still open has been done on every path.

use smallvec::SmallVec;

/// A block, or the statements from one `case` label to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Scope {
    pub depth: u32,
    /// From 1, so the default is never open.
    serial: u32,
}

#[derive(Default)]
pub(super) struct Scopes {
    open: SmallVec<[u32; 16]>,
    opened: u32,
}

impl Scopes {
    pub fn enter(&mut self) {
        self.opened += 1;
        self.open.push(self.opened);
    }

    pub fn leave(&mut self) {
        self.open.pop();
    }

    /// At a `case` label, which can be reached without what stands before it.
    pub fn restart(&mut self) {
        self.leave();
        self.enter();
    }

    pub fn current(&self) -> Scope {
        Scope { depth: self.open.len() as u32 - 1, serial: self.open[self.open.len() - 1] }
    }

    pub fn is_open(&self, scope: Scope) -> bool {
        self.open.get(scope.depth as usize) == Some(&scope.serial)
    }
}
