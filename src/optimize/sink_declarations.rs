//! Declares each local where it gets its value.
//!
//! ```glsl
//! float t; int i = 0; ...; for (; i < n; i++) { t = f(i); use(t); }   // before
//! ...; for (int i = 0; i < n; i++) { float t = f(i); use(t); }        // after
//! ```

use slotmap::SecondaryMap;

use super::context::Context;
use super::scopes::{Scope, Scopes};
use crate::ast::{Ast, BlockId, Changes, ExprId, Loop, LoopKind, StmtId, StmtKind, VarId};
use crate::rewrite::changed_if;
use crate::support::deeper;

struct Local {
    unseen_uses: usize,
    home: Scope,
    /// The statement of its own block that holds its first use.
    first_user: Option<StmtId>,
    /// Its first use, if that assigns all of it.
    first_store: Option<(StmtId, Scope)>,
}

struct Sinker<'a> {
    context: &'a Context,
    locals: SecondaryMap<VarId, Local>,
    /// How many of them have uses still to come. With none, no expression need be read.
    awaited: usize,
    scopes: Scopes,
    /// The statement being walked in each open scope.
    path: Vec<StmtId>,
    /// Locals, with the stores that will declare them.
    merges: Vec<(VarId, StmtId)>,
    changed: bool,
}

pub(super) fn sink_declarations(ast: &mut Ast, context: &mut Context) -> Changes {
    let mut sinker = Sinker {
        context,
        locals: SecondaryMap::new(),
        awaited: 0,
        scopes: Scopes::default(),
        path: Vec::new(),
        merges: Vec::new(),
        changed: false,
    };
    context.for_each_body(ast, |ast, body| sinker.block(ast, body));
    for (variable, store) in &sinker.merges {
        if let Some((_, value)) = ast.as_store(*store) {
            ast.declare_at(*variable, *store, value);
        }
    }
    changed_if(sinker.changed || !sinker.merges.is_empty(), Changes::EXPRESSIONS)
}

impl Sinker<'_> {
    fn block(&mut self, ast: &mut Ast, block: BlockId) {
        self.scopes.enter();
        self.statements(ast, block);
        self.scopes.leave();
    }

    fn statements(&mut self, ast: &mut Ast, block: BlockId) {
        let mut next = ast[block].first;
        while let Some(stmt) = next {
            next = ast[stmt].next;
            self.path.truncate(self.scopes.current().depth as usize);
            self.path.push(stmt);
            match ast[stmt].kind {
                StmtKind::Case(_) => self.scopes.restart(),
                StmtKind::Loop(header) => self.repetition(ast, stmt, header),
                kind => {
                    self.expressions(ast, stmt);
                    kind.blocks().for_each(|inner| deeper(|| self.block(ast, inner)));
                    if let StmtKind::Declare(variable) = kind {
                        self.declaration(ast, stmt, variable);
                    }
                }
            }
        }
    }

    fn declaration(&mut self, ast: &Ast, stmt: StmtId, variable: VarId) {
        let node = &ast[variable];
        let may_count = |value: ExprId| {
            node.value.is_none() && ast.ty(value).is_scalar() && ast.constant(value).is_some()
        };
        if node.initializer.is_none_or(may_count) && !node.uses.is_empty() && !ast.is_loop_init(stmt) {
            let (unseen_uses, home) = (node.uses.count(), self.scopes.current());
            self.locals.insert(variable, Local { unseen_uses, home, first_user: None, first_store: None });
            self.awaited += 1;
        }
    }

    fn repetition(&mut self, ast: &mut Ast, stmt: StmtId, header: Loop) {
        self.scopes.enter();
        if let Some(init) = header.init {
            self.statements(ast, init);
        }
        self.path.truncate(self.scopes.current().depth as usize);
        self.path.push(stmt);
        self.expressions(ast, stmt);
        deeper(|| self.block(ast, header.body));
        self.scopes.leave();

        let counter = header.step.and_then(|step| ast.named_variable(ast.first_leaf(step)));
        if let Some(counter) = counter.filter(|counter| ast[*counter].initializer.is_some())
            && let Some(Local { unseen_uses: 0, first_user: Some(user), .. }) = self.locals.get(counter)
            && let Some(declaration) = ast[counter].declaration
            && *user == stmt
            && header.kind == LoopKind::For
            && header.init.is_none_or(|init| ast[init].first.is_none())
        {
            let init = Some(ast.add_block(&[declaration]));
            ast.rewrite_stmt(stmt, StmtKind::Loop(Loop { init, ..header }));
            self.changed = true;
        }
    }

    fn expressions(&mut self, ast: &mut Ast, stmt: StmtId) {
        if self.awaited == 0 {
            return;
        }
        for root in ast.root_exprs(stmt) {
            let mut next = Some(ast.first_leaf(root));
            while let Some(expr) = next {
                next = ast.next_in_post_order(expr, root);
                if let Some(variable) = ast.named_variable(expr) {
                    self.name(ast, stmt, expr, variable);
                }
            }
        }
    }

    fn name(&mut self, ast: &mut Ast, stmt: StmtId, name: ExprId, variable: VarId) {
        let Some(local) = self.locals.get_mut(variable) else { return };
        if local.first_user.is_none() && self.scopes.is_open(local.home) {
            let user = self.path[local.home.depth as usize];
            local.first_user = Some(user);
            if let Some(declaration) =
                ast[variable].declaration.filter(|_| ast[variable].initializer.is_none())
            {
                ast.insert_before(user, declaration);
                let is_alone = ast[stmt].previous.or(ast[stmt].next).is_none();
                if ast
                    .as_store(stmt)
                    .is_some_and(|(target, value)| target == name && !ast.mentions(value, variable))
                    && (is_alone || !ast.is_loop_init(stmt))
                    && self.context.can_copy(ast, ast.type_of(variable))
                {
                    local.first_store = Some((stmt, self.scopes.current()));
                }
            }
        }
        local.unseen_uses -= 1;
        if local.unseen_uses == 0 {
            self.awaited -= 1;
            let first = local.first_store.filter(|(_, scope)| self.scopes.is_open(*scope));
            self.merges.extend(first.map(|(store, _)| (variable, store)));
        }
    }
}
