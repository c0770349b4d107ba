//! The one walk over a unit, in reading order. It declares each name in its scope, notes what each use can
//! see, and gives every node to its resolver. It settles nothing, since that may need any later declaration.

mod declarations;
mod modules;
mod names;
mod overrides;
mod precisions;
mod symbols;

use super::resolver::Resolver;
use super::types::TypeTask;
use super::{Context, Resolvers};
use crate::ast::{
    BlockId, ExprId, ExprKind, FnId, Hints, LoopKind, Parent, SpecifierId, StmtId, StmtKind, SyntaxStmt,
};
use crate::language::Version;
use crate::support::deeper;
use crate::types::{Direction, Storage};
use modules::ModuleWalk;
use precisions::DefaultPrecisions;
pub(super) use symbols::{EntryId, Scopes, Seen, Symbol};

/// Where the walk stands.
struct Walk<'w, 'a> {
    cx: &'w mut Context<'a>,
    resolvers: &'w mut Resolvers,
    precisions: DefaultPrecisions,
    function: Option<FnId>,
    /// The specifier that the previous declarator had, which the next may share.
    specifier: Option<SpecifierId>,
    /// In GLSL 1.10 a variable and a function can have one name.
    separate_functions: bool,
    /// In a program file, file scope's functions, structs and constants are declared before the walk.
    hoisted: bool,
    has_modules: bool,
    module_walk: ModuleWalk,
}

pub(super) fn walk_unit(cx: &mut Context<'_>, resolvers: &mut Resolvers) {
    let unit = &cx.ast[cx.unit()];
    let (root, hoisted) = (unit.root, unit.program_file);
    let separate_functions = unit.language.version == Version::desktop(110);
    let precisions = DefaultPrecisions::new(cx.ast, unit);
    let has_modules = unit.modules.is_some();
    cx.scopes = Scopes::with_room_for(cx.ast);

    // A unit has about one expression for every two tokens, and one declaration for every ten.
    let tokens = unit.origin.last.saturating_sub(unit.origin.first) as usize;
    resolvers.types.worklist().reserve(tokens / 4);
    resolvers.variables.reserve(tokens / 3, tokens / 8);
    resolvers.expressions.worklist().reserve(tokens / 2);
    resolvers.functions.worklist().reserve(tokens / 8);
    cx.agenda.reserve(tokens / 3);

    let mut walk = Walk {
        cx,
        resolvers,
        precisions,
        function: None,
        specifier: None,
        separate_functions,
        hoisted,
        has_modules,
        module_walk: ModuleWalk::default(),
    };
    if hoisted {
        walk.each_statement(root, Walk::hoist);
    }
    if has_modules {
        walk.hoist_overrides(root);
        walk.each_statement(root, |walk, stmt| {
            walk.enter_module(stmt);
            walk.statement(stmt);
        });
        walk.check_fixed_names();
        walk.choose_main();
    } else {
        walk.each_statement(root, Walk::statement);
    }
    resolvers.types.queue(TypeTask::StageLayout(Storage::In));
    resolvers.types.queue(TypeTask::StageLayout(Storage::Out));
}

impl Walk<'_, '_> {
    fn each_statement(&mut self, block: BlockId, visit: fn(&mut Self, StmtId)) {
        let mut next = self.cx.ast[block].first;
        while let Some(stmt) = next {
            next = self.cx.ast[stmt].next;
            visit(self, stmt);
        }
    }

    /// What `inside` declares, and the default precisions that it sets, end with it.
    fn scope(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = self.precisions.mark();
        self.cx.scopes.enter();
        deeper(|| inside(self));
        self.cx.scopes.leave();
        self.precisions.restore(outer);
    }

    fn block(&mut self, block: BlockId) {
        self.scope(|walk| walk.each_statement(block, Walk::statement));
    }

    fn statement(&mut self, stmt: StmtId) {
        let kind = self.cx.ast[stmt].kind;
        if let (StmtKind::If { .. } | StmtKind::Loop(_) | StmtKind::Return(Some(_)), Some(function)) =
            (kind, self.function)
        {
            self.resolvers.expressions.add_statement(stmt, function);
        }
        if self.cx.ast[stmt].hints.contains(Hints::COUNTS) {
            self.cx.ast.loop_counts[&stmt]
                .clone()
                .iter()
                .for_each(|count| self.syntax_expression(count.written));
        }
        match kind {
            StmtKind::Declare(variable) => {
                self.variable(
                    variable,
                    if self.function.is_some() { Storage::Local } else { Storage::Global },
                );
                if !(self.was_hoisted() && self.is_constant(variable)) {
                    self.declare_variable(variable);
                }
            }
            StmtKind::Function(function) => self.function(function),
            StmtKind::Syntax(syntax) => self.syntax(syntax),
            StmtKind::Loop(header) if header.kind == LoopKind::DoWhile => {
                self.block(header.body);
                kind.exprs().for_each(|expr| self.expression(expr));
            }
            // The header and the body share one scope.
            StmtKind::Loop(header) => self.scope(|walk| {
                header.init.into_iter().for_each(|init| walk.each_statement(init, Walk::statement));
                kind.exprs().for_each(|expr| walk.expression(expr));
                walk.each_statement(header.body, Walk::statement);
            }),
            _ => {
                kind.exprs().for_each(|expr| self.expression(expr));
                kind.blocks().for_each(|block| self.block(block));
            }
        }
    }

    /// A statement that declares no variable or function.
    fn syntax(&mut self, syntax: SyntaxStmt) {
        let id = syntax.specifier();
        self.specifier(id);
        match syntax {
            SyntaxStmt::Precision(_) => self.precisions.set(&self.cx.ast[id], self.cx.scopes.owner.0),
            SyntaxStmt::Requalify(_) => {
                for named in self.cx.ast[id].requalified.clone() {
                    let variable = if self.declares_reference(id) {
                        self.reference(named.name, named.origin);
                        None
                    } else {
                        let seen = self.lookup_value(named.name, named.origin);
                        self.requalified_variable(named, seen)
                    };
                    self.cx.ast[id].requalified_variables.push(variable);
                }
            }
            SyntaxStmt::Type(_) | SyntaxStmt::Defaults(_) => {}
        }
    }

    fn function(&mut self, function: FnId) {
        if let Some(specifier) = self.cx.ast[function].specifier {
            self.specifier(specifier);
            self.cx.ast[function].result_precision = self.precision_of(specifier);
            self.subroutine_list(function, specifier);
        }
        if !self.was_hoisted() {
            self.declare_function(function);
        }
        self.resolvers.functions.add_function(function);
        let outer = self.function.replace(function);
        self.scope(|walk| {
            for index in 0..walk.cx.ast[function].parameters.len() {
                let parameter = walk.cx.ast[function].parameters[index];
                walk.variable(parameter, Storage::Parameter(Direction::In));
                walk.declare(
                    walk.cx.ast[parameter].name,
                    Symbol::Variable(parameter),
                    walk.cx.ast[parameter].origin,
                );
            }
            match walk.cx.ast[function].body {
                // Only in GLSL ES 1.00 may a local hide a parameter.
                Some(body) if walk.cx.ast[walk.cx.unit()].language.version == Version::es(100) => {
                    walk.block(body)
                }
                Some(body) => walk.each_statement(body, Walk::statement),
                None => {}
            }
        });
        self.function = outer;
    }

    /// An array size or the value of a layout key.
    fn syntax_expression(&mut self, expr: ExprId) {
        self.cx.ast[expr].parent = Parent::Syntax;
        self.expression(expr);
    }

    fn expression(&mut self, root: ExprId) {
        let mut next = Some(self.cx.ast.first_leaf(root));
        while let Some(expr) = next {
            next = self.cx.ast.next_in_post_order(expr, root);
            let seen = match self.cx.ast[expr].kind {
                ExprKind::Constant(_) => continue,
                ExprKind::Name(name) => {
                    let seen = self.lookup_value(name, self.cx.ast[expr].origin);
                    Some(if self.has_modules { self.settle_virtual_use(expr, name, seen) } else { seen })
                }
                ExprKind::NamedCall(name) => Some(self.lookup_callee(name)),
                _ => None,
            };
            if let Some(seen) = seen {
                self.cx.scopes.note_use(expr, seen);
            }
            if let Some(task) = self.cx.task_if_ready(expr) {
                self.resolvers.assign(task);
            }
        }
    }
}
