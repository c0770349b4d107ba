//! Hands the memory of a finished tree to the next one.
//!
//! A reused arena is made a *copy* of its model, never merely emptied, so it gives out the keys that a new one would.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, OnceLock};

use super::Ast;
use crate::support::lock;
use crate::target::InputOptions;

/// Bounds what an idle compiler holds: how many trees, and the tokens or expressions of each.
const MOST_TREES: usize = 64;
const MOST_NODES: usize = 1 << 16;

/// The trees that a compiler and its programs have finished with.
#[derive(Default)]
pub(crate) struct Spares {
    #[expect(clippy::vec_box, reason = "a tree is large, and moves in and out")]
    trees: Mutex<Vec<Box<Ast>>>,
    empty: OnceLock<Box<Ast>>,
}

/// An [`Ast`] that goes back to the spares when it is dropped, and takes one of them when it is cloned.
pub(crate) struct Tree {
    /// Absent only at its end.
    ast: Option<Box<Ast>>,
    spares: Arc<Spares>,
}

impl Tree {
    pub fn new(spares: &Arc<Spares>, options: Arc<InputOptions>) -> Tree {
        let spare = lock(&spares.trees).pop();
        let ast = match spare {
            Some(mut ast) => {
                ast.clone_from(spares.empty.get_or_init(Box::default));
                ast.options = options;
                ast
            }
            None => Box::new(Ast::new(options)),
        };
        Tree { ast: Some(ast), spares: spares.clone() }
    }

    /// For a tree that is kept for long.
    #[cfg(any(feature = "lsp", test))]
    pub fn into_ast(mut self) -> Ast {
        *self.ast.take().expect("the tree has not ended")
    }
}

impl Clone for Tree {
    fn clone(&self) -> Tree {
        let spare = lock(&self.spares.trees).pop();
        let mut ast = spare.unwrap_or_else(|| Box::new(Ast::new(self.options.clone())));
        Ast::clone_from(&mut ast, self);
        Tree { ast: Some(ast), spares: self.spares.clone() }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        let is_small = |ast: &Ast| ast.exprs.capacity().max(ast.sources.tokens.len()) <= MOST_NODES;
        let mut trees = lock(&self.spares.trees);
        if trees.len() < MOST_TREES {
            trees.extend(self.ast.take_if(|ast| is_small(ast)));
        }
    }
}

impl Deref for Tree {
    type Target = Ast;
    fn deref(&self) -> &Ast {
        self.ast.as_ref().expect("the tree has not ended")
    }
}

impl DerefMut for Tree {
    fn deref_mut(&mut self) -> &mut Ast {
        self.ast.as_mut().expect("the tree has not ended")
    }
}

crate::support::clone_in_place!(Ast {
    options,
    sources,
    names,
    types,
    units,
    exprs,
    stmts,
    blocks,
    variables,
    functions,
    specifiers,
    records,
    constants,
    size_expressions,
    intrinsics,
    loop_counts,
    subroutine_types,
    builtin_calls,
    pending,
    trace,
    settled,
    focus,
    is_entangled,
});
