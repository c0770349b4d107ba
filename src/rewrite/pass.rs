//! Runs a pass: resolves what it built, verifies the tree, and serves `--dump-after` and `--timings`.

use crate::analysis::ledger::{Ledger, NonuniformElements};
use crate::ast::{Ast, Changes};
use crate::resolve::resolve;

/// Told of each pass as it starts and ends.
pub(crate) trait Observer {
    fn start(&mut self, pass: &'static str);
    fn finish(&mut self, pass: &'static str, ast: &Ast, changes: Changes);
    /// Told where one stage's declarations have changed, and another may come to read them.
    fn stages_may_meet(&mut self, step: &'static str, ast: &Ast);
}

pub(crate) struct Passes<'a> {
    pub observer: &'a mut dyn Observer,
}

impl Passes<'_> {
    /// `name` is the one that `--dump-after` takes: the pass's file name, with hyphens.
    pub fn run(
        &mut self,
        ast: &mut Ast,
        name: &'static str,
        pass: impl FnOnce(&mut Ast) -> Changes,
    ) -> Changes {
        self.observer.start(name);
        let nonuniform = cfg!(debug_assertions).then(|| NonuniformElements::of(ast));
        let changes = pass(ast);
        resolve(ast);
        if let Some(expr) = ast.pending.first() {
            // The names of all operations are large, so only a debug build has them.
            let operands =
                ast[*expr].operands.iter().map(|operand| ast.exprs.get(*operand).map(|node| node.ty));
            debug_assert!(false, "{:?} of {:?} has no type", ast[*expr].kind, operands.collect::<Vec<_>>());
            panic!("the pass built an expression that has no type");
        }
        if cfg!(debug_assertions)
            && let Err(fault) = ast.verify()
        {
            panic!("the tree is broken after `{name}`: {fault}");
        }
        if let Some(Err(fault)) = nonuniform.map(|elements| elements.check(ast)) {
            panic!("after `{name}`, {fault}");
        }
        self.observer.finish(name, ast, changes);
        changes
    }

    /// [`Passes::run`] for the optimiser, which must leave every property of the program as it is.
    pub fn optimize(
        &mut self,
        ast: &mut Ast,
        name: &'static str,
        pass: impl FnOnce(&mut Ast) -> Changes,
    ) -> Changes {
        let ledger = cfg!(debug_assertions).then(|| Ledger::of(ast));
        let changes = self.run(ast, name, pass);
        if let Some(Err(fault)) = ledger.map(|ledger| ledger.check(ast, changes)) {
            panic!("after `{name}`, {fault}");
        }
        changes
    }
}
