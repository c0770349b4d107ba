//! What the target must have for statements and expressions.

use super::extensions::is_permitted;
use super::{Checker, Remedy};
use crate::builtins::{Lookup, functions_of, spelling, type_is_available};
use crate::diagnostic::codes::legacy as codes;
use crate::language::{Availability, Extension, Language};
use crate::lower::control::shallow_code::{WEBGL_DEPTH, too_deep};
use crate::lower::legacy::down::{Demand, can_polyfill, loop_index, unmet_demand};
use crate::lower::prelude::*;
use crate::target::Target;

const SIZES: Remedy =
    Remedy::Option("--texture-size-uniforms", "takes the size from a uniform that the host sets");

/// Where `gl_FragData` has more than one element.
const DRAW_BUFFERS: Availability = Availability::since(110, 300).or(&[Extension::EXT_draw_buffers]);

impl Checker<'_, '_> {
    pub(super) fn code(&mut self) {
        let ast = self.ast;
        // Declarations first, since a type may enable the extension that its functions need.
        for stmt in ast.all_statements(ast[self.unit].root) {
            self.stmt(stmt);
        }
        if self.to.lacks(Ability::DeepCode)
            && let Some(origin) = too_deep(ast, self.unit, WEBGL_DEPTH)
        {
            self.beyond_webgl("statements that are nested this deep".to_owned(), origin);
        }
        if self.refused.is_empty() || self.to.is_ancient() {
            ast.all_exprs(ast[self.unit].root).for_each(|expr| self.expr(expr));
        }
    }

    fn stmt(&mut self, stmt: StmtId) {
        let (ast, origin) = (self.ast, self.ast[stmt].origin);
        match ast[stmt].kind {
            StmtKind::Declare(variable) => self.variable(variable),
            StmtKind::Function(function) => {
                let node = &ast[function];
                node.parameters.iter().for_each(|parameter| self.variable(*parameter));
                self.ty(node.result.unwrap_or(Type::Void), node.origin);
                self.qualifiers(
                    if node.precise { QualifierFlags::PRECISE } else { QualifierFlags::empty() },
                    node.origin,
                );
            }
            StmtKind::Loop(header)
                if self.to.lacks(Ability::AnyLoop) && loop_index(ast, header).is_none() =>
            {
                let construct = "a loop with no provable bound";
                let place =
                    header.condition.map_or(Origin::token(origin.first), |condition| ast[condition].origin);
                let lowest = if self.to.options.target.is_webgl() { Target::WebGl2 } else { Target::Essl300 };
                let report = self.refusal(codes::UNBOUNDED_LOOP, place, construct);
                let report = report
                    .note(format!("the lowest targets that have it are {lowest} and {}", Target::Glsl110));
                let remedy = Remedy::Option("--loop-cap N", "ends such a loop after N rounds");
                self.report(format!("{construct} at {}", origin.first), report, remedy);
            }
            StmtKind::Demote => _ = self.feature(Feature::Demote, origin),
            StmtKind::TerminateInvocation => _ = self.feature(Feature::TerminateInvocation, origin),
            _ => {}
        }
    }

    fn expr(&mut self, expr: ExprId) {
        let (ast, node) = (self.ast, &self.ast[expr]);
        match node.kind {
            ExprKind::Variable(_) | ExprKind::Swizzle(_) | ExprKind::Call(_) => return,
            ExprKind::Field(index) => {
                if let Type::Struct(id) = ast.ty(node.operands[0])
                    && ast.types[id].builtin
                    && ast.types[id].block.is_some()
                {
                    self.per_vertex_member(ast.types[id].members[index as usize].name, node.origin);
                }
                return;
            }
            ExprKind::Index => return self.index(expr),
            ExprKind::Builtin(op) if !self.call(expr, op) => return,
            ExprKind::Unary(UnaryOp::BitNot) => self.operator(expr, "~"),
            ExprKind::Binary(op) | ExprKind::Assign(Some(op)) if is_integer_operator(op) => {
                self.operator(expr, op.symbol())
            }
            ExprKind::Construct(ty) if ty.is_opaque() && self.refused.is_empty() => {
                _ = self.feature(Feature::BindlessHandles, node.origin)
            }
            ExprKind::Construct(_) if node.operands.is_empty() => {
                _ = self.feature(Feature::NullInitializers, node.origin)
            }
            _ => {}
        }
        self.ty(ast.ty(expr), node.origin);
    }

    fn operator(&mut self, expr: ExprId, symbol: &str) {
        // One on another type is refused for that type.
        if self.ast.ty(expr).scalar() == Some(Scalar::Int) {
            let has_constant = self.ast[expr]
                .operands
                .last()
                .is_some_and(|it| self.ast[*it].constness == Constness::Constant);
            let operand = if has_constant {
                "a constant that reaches the sign bit"
            } else {
                "a right side that is not constant"
            };
            let construct = || format!("`{symbol}` with {operand}");
            self.need(
                Feature::BitwiseOperators.availability(),
                self.ast[expr].origin,
                Remedy::Nothing,
                construct,
            );
        }
    }

    fn index(&mut self, expr: ExprId) {
        let (ast, origin) = (self.ast, self.ast[expr].origin);
        match unmet_demand(ast, self.to, self.unit, expr) {
            Some(Demand::Constant(feature)) => _ = self.feature(feature, origin),
            Some(Demand::ConstantOrLoopIndex) => {
                let is_free = |language: &Language| language.version.number > 100;
                self.refuse(
                    &is_free,
                    origin,
                    Remedy::Nothing,
                    "this many indices that are not constants or loop indices",
                );
            }
            Some(Demand::Choice) | None => {}
        }
        let base = ast[expr].operands[0];
        if matches!(ast[base].kind, ExprKind::Variable(array) if ast[array].builtin == Some(BuiltinVariable::FragData))
            && constant_index(ast, base) != Some(0)
        {
            self.need(&DRAW_BUFFERS, origin, Remedy::Nothing, || "a second fragment output".to_owned());
        }
    }

    fn call(&mut self, expr: ExprId, op: Op) -> bool {
        let (ast, origin, stage) = (self.ast, self.ast[expr].origin, self.ast[self.unit].stage);
        let (arguments, operands) = (operand_types(ast, expr), &ast[expr].operands);
        let has = |language: &Language| spelling(op, &arguments, &ast.types, language, stage).is_some();
        if !has(&self.language) {
            if !arguments.iter().all(|ty| type_is_available(*ty, &self.language)) && !self.refused.is_empty()
            {
                return false;
            }
            let extensions: Vec<Extension> =
                functions_of(op).flat_map(|row| row.availability.extensions).copied().collect();
            let is_sized = matches!(op, Op::TextureSize | Op::TexelFetch | Op::TexelFetchOffset);
            let remedy = if is_sized && self.to.is_ancient() && !self.to.takes_size_uniforms() {
                SIZES
            } else {
                Remedy::Nothing
            };
            let construct = || {
                let types: Vec<String> = arguments.iter().map(|ty| ast.type_name(*ty)).collect();
                format!("`{}({})`", op.name(), types.join(", "))
            };
            let version = self.language.version;
            let can_express = |other: &Language| {
                has(other) || other.version != version && can_polyfill(op, &arguments, other)
            };
            if !self.reach(&can_express, &extensions, origin, remedy, construct) {
                return false;
            }
        }
        for (index, operand) in operands
            .iter()
            .enumerate()
            .filter(|it| op.lookup().is_some() && ast[*it.1].constness != Constness::Constant)
        {
            let takes = |language: &Language| !op.needs_constant(index, &arguments, language);
            if !takes(&self.language) {
                let extensions = [
                    Extension::EXT_gpu_shader5,
                    Extension::ARB_gpu_shader5,
                    Extension::EXT_texture_offset_non_const,
                ];
                let construct = || format!("`{}` with an offset that is not constant", op.name());
                self.reach(&takes, &extensions, ast[*operand].origin, Remedy::Nothing, construct);
            }
        }
        // The specifications of GLSL 1.10 and 1.20 give these to the vertex stage, and glslang wants the extension.
        let lod = Extension::ARB_shader_texture_lod;
        if matches!(self.language.version.number, 110 | 120)
            && op.lookup().is_some_and(|lookup| lookup.contains(Lookup::LOD))
            && is_permitted(lod, self.to.options, &self.language, self.vouched)
        {
            self.requested.insert(lod);
        }
        let is_interpolation =
            matches!(op, Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset);
        if is_interpolation {
            let is_input = ast
                .root_variable(operands[0])
                .is_some_and(|root| ast[root].qualifiers.storage == Storage::In);
            let mut path =
                std::iter::successors(Some(operands[0]), |part| ast[*part].operands.first().copied());
            let is_part = path.any(|part| match ast[part].kind {
                ExprKind::Field(_) => ast.types.block_of(ast.ty(ast[part].operands[0])).is_none(),
                ExprKind::Variable(_) => false,
                _ => !ast.ty(ast[part].operands[0]).is_array(),
            });
            let is_free = |language: &Language| !language.is_es() && language.version.number >= 440;
            if !is_input || is_part && !is_free(&self.language) {
                self.refuse(
                    &is_free,
                    origin,
                    Remedy::Nothing,
                    format!("`{}` of a part of an input", op.name()),
                );
            }
        }
        true
    }
}
