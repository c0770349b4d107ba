//! What may be written, and what may be read.

use super::Checker;
use crate::ast::{ExprFlags, ExprId, ExprKind, VarId};
use crate::builtins::BuiltinVariable;
use crate::diagnostic::Report;
use crate::diagnostic::codes::bodies::{NOT_AN_L_VALUE, OTHER_INVOCATION, READ_ONLY, WRITE_ONLY};
use crate::language::{LayoutKey, Stage};
use crate::types::{Member, QualifierFlags, Storage, Struct, Type};

/// The qualifiers of a member, with those of its block.
fn member_flags((record, member): (&Struct, &Member)) -> QualifierFlags {
    member.qualifiers.flags | record.block.as_ref().map_or(QualifierFlags::empty(), |block| block.flags)
}

impl<'a> Checker<'a> {
    /// The member that a `Field` selects, and its struct or block.
    pub fn selected_member(&self, expr: ExprId) -> Option<(&'a Struct, &'a Member)> {
        let ast = self.ast;
        let ExprKind::Field(index) = ast[expr].kind else { return None };
        let (Type::Struct(id) | Type::Reference(id)) = ast.ty(ast[expr].operands[0]) else { return None };
        Some((&ast.types[id], ast.types[id].members.get(index as usize)?))
    }

    /// `a.b[i]`, `a.b` and `a`, as far as the variable, or the first step through a reference.
    pub fn path(&self, expr: ExprId) -> impl Iterator<Item = ExprId> + use<'a> {
        let ast = self.ast;
        std::iter::successors(Some(expr), move |step| match ast[*step].kind {
            ExprKind::Field(_) | ExprKind::Index | ExprKind::Swizzle(_) => {
                Some(ast[*step].operands[0]).filter(|base| !matches!(ast.ty(*base), Type::Reference(_)))
            }
            _ => None,
        })
    }

    /// Reports a target that cannot be written, and says whether it can.
    pub fn check_write(&mut self, target: ExprId) -> bool {
        let ast = self.ast;
        let origin = ast[target].origin;
        let mut element = None;
        for step in self.path(target) {
            let report = match ast[step].kind {
                ExprKind::Swizzle(swizzle) if swizzle.has_repeats() => {
                    let letters: String = swizzle.letters().collect();
                    Report::new(
                        NOT_AN_L_VALUE,
                        origin,
                        format!("`.{letters}` names a component twice, so it cannot be written"),
                    )
                }
                ExprKind::Field(_) => match self.selected_member(step) {
                    Some(selected)
                        if member_flags(selected).contains(QualifierFlags::READONLY)
                            && !self.is_handle(selected.1.ty) =>
                    {
                        let message = format!(
                            "`{}` is `readonly`, so it cannot be written",
                            &ast.names[selected.1.name]
                        );
                        Report::new(READ_ONLY, origin, message).related(selected.1.origin, "declared here")
                    }
                    _ => continue,
                },
                ExprKind::Index => {
                    element = Some(step);
                    continue;
                }
                ExprKind::Swizzle(_) => continue,
                ExprKind::Variable(variable) => return self.check_variable_write(variable, target, element),
                _ if ast[step].flags.contains(ExprFlags::L_VALUE) => continue,
                _ => {
                    Report::new(NOT_AN_L_VALUE, origin, "this cannot be written, since it is not an l-value")
                        .label("it is a value, not a variable or a part of one")
                }
            };
            self.report(report);
            return false;
        }
        true
    }

    /// The memory qualifiers of a bindless image are about its texels, not about the variable.
    fn is_handle(&self, ty: Type) -> bool {
        self.ast.types.innermost(ty).is_opaque()
    }

    /// `element` is the innermost indexing in `target`.
    fn check_variable_write(&mut self, id: VarId, target: ExprId, element: Option<ExprId>) -> bool {
        let ast = self.ast;
        let (variable, origin) = (&ast[id], ast[target].origin);
        let what = match variable.qualifiers.storage {
            _ if variable.qualifiers.has(QualifierFlags::CONST) => "`const`",
            Storage::In => "an input",
            Storage::Uniform => "a uniform",
            Storage::Special(class) if !class.row().writers.contains(self.stage) => {
                let is_buffer = |step: ExprId| {
                    let block = self.selected_member(step).and_then(|(record, _)| record.block.as_ref());
                    block.is_some_and(|block| block.storage == Storage::Buffer)
                };
                if self.path(target).any(is_buffer) {
                    return true;
                }
                "read-only in this stage"
            }
            Storage::Buffer if variable.qualifiers.layout.has(LayoutKey::ShaderRecord) => "a shader record",
            Storage::Out if self.stage == Stage::TessControl && self.is_per_vertex(id) => {
                let index = element.and_then(|element| ast[element].operands.get(1));
                let is_own = index.is_some_and(|index| {
                    matches!(ast[*index].kind, ExprKind::Variable(index) if ast[index].builtin == Some(BuiltinVariable::InvocationID))
                });
                if !is_own && ast.type_of(id).is_array() {
                    let message =
                        format!("an invocation may write only its own element of `{}`", self.name_of(id));
                    let place = index.map_or(origin, |index| ast[*index].origin);
                    self.report(
                        Report::new(OTHER_INVOCATION, place, message)
                            .label("the index must be written `gl_InvocationID`"),
                    );
                }
                return is_own;
            }
            _ => return true,
        };
        let name = if variable.name.is_none() { self.path_name(target) } else { self.name_of(id) };
        let report = Report::new(READ_ONLY, origin, format!("`{name}` is {what}, so it cannot be written"));
        self.report(if variable.origin.is_none() {
            report
        } else {
            report.related(variable.origin, "declared here")
        });
        false
    }

    pub fn check_field_read(&mut self, field: ExprId) {
        let ast = self.ast;
        let Some(selected) = self.selected_member(field) else { return };
        if member_flags(selected).contains(QualifierFlags::WRITEONLY)
            && !self.is_handle(selected.1.ty)
            && !ast.options.lenient
            && ast.access(field).reads()
            && !ast
                .parent_expr(ast.whole_path(field))
                .is_some_and(|parent| ast[parent].kind == ExprKind::Length)
        {
            let message = format!("`{}` is `writeonly`, so it cannot be read", &ast.names[selected.1.name]);
            self.report(
                Report::new(WRITE_ONLY, ast[field].origin, message)
                    .related(selected.1.origin, "declared here"),
            );
        }
    }

    /// The memory qualifiers that bind the image that an expression names.
    pub fn memory_flags(&self, image: ExprId) -> QualifierFlags {
        let flags = self.path(image).map(|step| match (self.ast[step].kind, self.selected_member(step)) {
            (_, Some((_, member))) => member.qualifiers.flags,
            (ExprKind::Variable(variable), _)
                if step == image || self.is_handle(self.ast.type_of(variable)) =>
            {
                self.ast[variable].qualifiers.flags
            }
            _ => QualifierFlags::empty(),
        });
        flags.collect::<QualifierFlags>() & QualifierFlags::MEMORY
    }
}
