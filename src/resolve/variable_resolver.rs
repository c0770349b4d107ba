//! `VariableResolver`: names to declarations, `.member` through struct and block types, swizzles, and what
//! each assignment writes.

use smallvec::smallvec;

use super::symbols::{Seen, Symbol};
use super::{Item, Resolution, Resolver, Stop};
use crate::ast::{Changes, ExprFlags, ExprId, ExprKind, Identifier, Operands, Swizzle, VarId, VariableFlags};
use crate::diagnostic::codes::resolve::{BAD_SWIZZLE, NO_MEMBER};
use crate::diagnostic::{Report, nearest_name};
use crate::source::{Name, Origin};
use crate::types::{StructId, Type};

pub(super) struct VariableResolver;

impl VariableResolver {
    pub fn run(resolution: &mut Resolution<'_>) -> Changes {
        resolution.take_turn(Resolver::Variable, Changes::VARIABLES, |r, item| {
            let Item::Expr(expr) = item else { return Err(Stop::Later) };
            match r.ast[expr].kind {
                ExprKind::Name(_) => r.bind_name(expr),
                ExprKind::Member(name) => r.bind_member(expr, name),
                _ => Err(Stop::Later),
            }
        })
    }
}

impl Resolution<'_> {
    #[inline]
    pub(super) fn symbol(&self, seen: Seen) -> Option<Symbol> {
        match seen {
            Seen::Entry(entry) => Some(self.symbols[entry].symbol),
            Seen::Builtin(variable) => Some(Symbol::Variable(variable)),
            Seen::Nothing(_) => None,
        }
    }

    fn bind_name(&mut self, expr: ExprId) -> Result<(), Stop> {
        let origin = self.ast[expr].origin;
        let symbol = self.symbol(self.lookups.exprs[expr]);
        match (symbol, symbol.and_then(Symbol::as_type)) {
            (Some(Symbol::Variable(variable)), _) => {
                self.trace(origin, |_| "a variable".to_owned());
                self.bind(expr, ExprKind::Variable(variable));
            }
            (Some(Symbol::Member(block, index)), _) => {
                self.trace(origin, |_| "a member of a block".to_owned());
                let base = self.ast.parsed_expr(ExprKind::Variable(block), Operands::new(), origin);
                self.ast.reshape(expr, ExprKind::Field(index), smallvec![base]);
                self.queue_if_ready(base);
            }
            (_, Some(ty)) if self.is_callee(expr) => self.bind(expr, ExprKind::TypeName(ty)),
            _ => {
                self.lookups.unbound.push(expr);
                return Err(Stop::Later);
            }
        }
        Ok(())
    }

    /// Says what an unresolved name or call stands for, and queues it to be typed.
    #[inline]
    pub fn bind(&mut self, expr: ExprId, kind: ExprKind) {
        self.ast.set_kind(expr, kind);
        self.queue_if_ready(expr);
    }

    /// The uses of a variable's or function's name that nothing in the unit declares, in reading order.
    pub fn undeclared(&self) -> Vec<ExprId> {
        let uncalled = self.uncalled_shared_code();
        let unresolved = |expr: &ExprId| {
            !uncalled.iter().any(|code| code.contains(self.ast[*expr].origin.first))
                && matches!(self.lookups.exprs[*expr], Seen::Nothing(_))
                && matches!(self.ast[*expr].kind, ExprKind::Name(_) | ExprKind::NamedCall(_))
        };
        let mut exprs: Vec<ExprId> = self.lookups.unbound.iter().copied().filter(unresolved).collect();
        exprs.sort_by_key(|expr| self.ast[*expr].origin.first);
        exprs
    }

    /// Reports an undeclared name for a reason of the caller's.
    pub fn refuse(&mut self, expr: ExprId, report: Report) {
        self.ast.set_kind(expr, ExprKind::Error);
        self.faults.push(report);
    }

    /// Whether `expr` is, or starts, the callee of a call: the `S` of `S[2](a, b)`.
    pub(super) fn is_callee(&self, mut expr: ExprId) -> bool {
        while let crate::ast::Parent::Expr(parent, 0) = self.ast[expr].parent {
            match self.ast[parent].kind {
                ExprKind::Index => expr = parent,
                kind => return kind == ExprKind::Invoke,
            }
        }
        false
    }

    fn bind_member(&mut self, expr: ExprId, name: Name) -> Result<(), Stop> {
        let base = self.ast.ty(self.ast[expr].operands[0]);
        let origin = Origin::token(self.ast[expr].origin.last);
        let kind = match base {
            // The parser has reported the missing name.
            _ if name.is_none() => return Err(Stop::Later),
            Type::Struct(id) | Type::Reference(id) => {
                ExprKind::Field(self.member_index(id, Identifier { name, origin })?)
            }
            Type::Scalar(_) | Type::Vector(..) => {
                ExprKind::Swizzle(self.swizzle(base, Identifier { name, origin })?)
            }
            _ => {
                let mut report = Report::new(
                    NO_MEMBER,
                    origin,
                    format!("{} has no member `{}`", self.quoted(base), self.text(name)),
                );
                if self.text(name) == "length" {
                    report = report.help("write `.length()`");
                } else if base.is_array() || base.is_matrix() {
                    report = report.help("index it first, with `[...]`");
                }
                return Err(report.into());
            }
        };
        self.trace(self.ast[expr].origin, |this| format!("a part of {}", this.ast.type_name(base)));
        self.bind(expr, kind);
        Ok(())
    }

    fn member_index(&self, id: StructId, named: Identifier) -> Result<u32, Stop> {
        self.need_members(id)?;
        let definition = &self.ast.types[id];
        let search = || {
            definition.members.iter().position(|member| member.name == named.name).map(|index| index as u32)
        };
        self.members.get(&(id, named.name)).copied().or_else(search).ok_or_else(|| {
            let kind = if definition.block.is_some() { "block" } else { "struct" };
            let (ty, name) = (self.quoted(Type::Struct(id)), self.text(named.name));
            Report::new(NO_MEMBER, named.origin, format!("{kind} {ty} has no member `{name}`"))
                .related(definition.origin, "declared here")
                .suggest(nearest_name(name, definition.members.iter().map(|member| self.text(member.name))))
                .into()
        })
    }

    fn swizzle(&self, base: Type, named: Identifier) -> Result<Swizzle, Stop> {
        let text = self.text(named.name);
        let width = base.width().unwrap_or(1);
        let swizzle = Swizzle::parse(text);
        swizzle.filter(|swizzle| swizzle.components().iter().all(|component| *component < width)).ok_or_else(
            || {
                let all_letters =
                    text.chars().all(|letter| Swizzle::ALPHABETS.iter().any(|set| set.contains(letter)));
                let why = match swizzle {
                    Some(_) => format!("it has only {width} component{}", if width == 1 { "" } else { "s" }),
                    None if !all_letters => "components are named from `xyzw`, `rgba` or `stpq`".to_owned(),
                    None if text.len() > 4 => "a swizzle selects at most four components".to_owned(),
                    None => "a swizzle cannot mix `xyzw`, `rgba` and `stpq`".to_owned(),
                };
                Report::new(
                    BAD_SWIZZLE,
                    named.origin,
                    format!("`.{text}` is not a swizzle of {}", self.quoted(base)),
                )
                .label(why)
                .into()
            },
        )
    }

    /// The variable that a name in `invariant name;` stands for.
    pub(super) fn requalified_variable(&mut self, named: Identifier, seen: Seen) -> Option<VarId> {
        match self.symbol(seen) {
            Some(Symbol::Variable(variable)) => Some(variable),
            Some(Symbol::Member(block, index)) => {
                let crate::ast::BaseType::Record(record) = self.ast[self.ast[block].specifier?].base else {
                    return None;
                };
                Some(self.ast[record].members[index as usize])
            }
            _ => {
                self.faults.push(self.unknown_name(named, seen, "variable", Symbol::is_value));
                None
            }
        }
    }

    /// Notes which variables are read and written, and which assignments read what they write. Only the
    /// fixed point shows this, since an argument's direction depends on the overload.
    pub(super) fn record_static_use(&mut self) {
        let ast = &mut *self.ast;
        let mut reading: Vec<ExprId> = Vec::new();
        for variable in self.lookups.variables.iter().copied() {
            let mut flags = VariableFlags::empty();
            let mut assignment: Option<ExprId> = None;
            // Names are bound in reading order, so an assignment's target comes before its value.
            for expr in ast.uses(variable) {
                let access = ast.access(expr);
                if access.writes() {
                    flags |= VariableFlags::STATICALLY_WRITTEN;
                    assignment = ast
                        .parent_expr(ast.whole_path(expr))
                        .filter(|at| matches!(ast[*at].kind, ExprKind::Assign(_)));
                }
                if access.reads() {
                    flags |= VariableFlags::STATICALLY_READ;
                    reading.extend(
                        assignment.filter(|around| ast[*around].origin.contains(ast[expr].origin.first)),
                    );
                }
            }
            ast[variable].flags |= flags;
        }
        for assignment in reading {
            ast[assignment].flags |= ExprFlags::READS_TARGET;
        }
    }
}
