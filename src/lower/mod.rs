//! Rewrites a program into what its target can express, one rewrite a file.
//!
//! A rewrite runs when the program uses something that the target lacks, and never asks which target it is.
//! It does what it can do exactly and leaves the rest. `check/` then looks at the final program, enables the
//! extensions that it needs, and refuses whatever is left. `table.rs` has the order.

mod builtins;
mod check;
mod control;
mod converter;
mod io;
mod legacy;
mod memory;
mod polyfill;
mod resources;
mod retype;
mod survey;
mod table;

/// What nearly every rewrite needs.
mod prelude {
    pub(crate) use super::converter::Converter;
    pub(crate) use crate::analysis::effects::Summaries;
    pub(crate) use crate::ast::{
        Ast, BinaryOp, Changes, Constness, ExprFlags, ExprId, ExprKind, FnId, Parent, StmtId, StmtKind,
        UnaryOp, UnitId, VarId, VariableFlags,
    };
    pub(crate) use crate::builtins::{BuiltinVariable, Op};
    pub(crate) use crate::language::{Feature, LayoutKey, Stage};
    pub(crate) use crate::resolve::resolve;
    pub(crate) use crate::rewrite::*;
    pub(crate) use crate::source::Origin;
    pub(crate) use crate::target::Ability;
    pub(crate) use crate::types::{
        ArraySize, Constant, Opaque, Precision, QualifierFlags, Qualifiers, Scalar, Storage, Type,
    };
}

use crate::ast::{Ast, Changes};
use crate::diagnostic::Reports;
use crate::interface::Record;
use crate::language::Extensions;
use crate::rewrite::pass::Passes;
use crate::target::{Ability, OutputOptions};
use converter::Converter;
pub(crate) use legacy::down::can_tell_test_order;
use survey::Traits;
use table::{FINAL_REWRITES, REWRITES, Rewrite};

/// Lowers a linked program for the target, and gives each unit of a GLSL target its language.
pub(crate) fn lower(
    ast: &mut Ast,
    options: &OutputOptions,
    record: &mut Record,
    passes: &mut Passes<'_>,
    reports: &mut Reports,
) {
    let Some(mut to) = Converter::new(ast, options, record, reports) else { return };
    check::refuse_stages(ast, &mut to);
    run(REWRITES, ast, &mut to, passes);
    // Here too, since the stages' uniforms are later made to agree, at the lower precision.
    check::refuse_highp(ast, &mut to, false);
    if to.lacks(Ability::EveryFeature) {
        for unit in &mut ast.units {
            // Until `finish`, these are the extensions that the source vouches for.
            let (source, target) = (unit.language.version, to.language.version);
            let vouches = source.is_es() == target.is_es() && source.number <= target.number;
            unit.requested_extensions =
                if vouches { unit.language.extensions } else { Extensions::default() };
            unit.language = to.language;
            unit.extension_changes.clear();
        }
    }
}

/// After the last optimisation: leaves each unit with the extensions that it needs and nothing that the
/// writer cannot print as it stands, or reports what the target cannot express.
pub(crate) fn finish(
    ast: &mut Ast,
    options: &OutputOptions,
    record: &mut Record,
    passes: &mut Passes<'_>,
    reports: &mut Reports,
) {
    let Some(mut to) = Converter::new(ast, options, record, reports) else { return };
    run(FINAL_REWRITES, ast, &mut to, passes);
    if !to.reports.has_errors() {
        passes.run(ast, "target-check", |ast| check::check(ast, &mut to));
    }
}

/// Runs the rewrites that the target and the program both call for, until one refuses the program.
fn run(rewrites: &[Rewrite], ast: &mut Ast, to: &mut Converter<'_>, passes: &mut Passes<'_>) {
    let mut found = None;
    for (name, traits, is_needed, rewrite) in rewrites {
        if is_needed(to)
            && !to.reports.has_errors()
            && (traits.is_all() || found.get_or_insert_with(|| Traits::of(ast, to)).intersects(*traits))
        {
            let changes = passes.run(ast, name, |ast| rewrite(ast, to));
            if !changes.is_empty() {
                passes.observer.stages_may_meet(name, ast);
            }
            found = found.filter(|_| Changes::LAYOUTS.contains(changes));
            to.has_new_interface |= changes.intersects(Changes::INTERFACE | Changes::LAYOUTS);
        }
    }
}
