//! From validated units to one program, in the linked form that `ast` describes.

pub(crate) mod checks;
mod implicit_sizes;
mod interface_generator;
mod lenient;
mod linked_form;
mod merge;
mod modules;
mod nonuniform;
mod precise;
mod program_file;
pub(crate) mod sample_rate;
mod specialize;

pub(crate) use interface_generator::generate_interface;
pub(crate) use modules::{dissolve_modules, join_declarations};
pub(crate) use program_file::complete_stage;
#[cfg(feature = "cook")]
pub(crate) use specialize::declared_constants;
pub(crate) use specialize::{OpenConstant, Settings, has_constants, open_constants, specialize};

use crate::ast::{Ast, FnId, UnitId};
use crate::builtins::BuiltinVariable;
use crate::resolve::resolve;
use crate::rewrite::constant_index;
use crate::support::Order;

/// Where several files of a ray-tracing stage each have a `main`, makes each a shader, named after its file.
pub(crate) fn label_shaders(ast: &mut Ast) {
    let is_whole = |unit: &UnitId| {
        ast[*unit].stage.traces_rays() && ast[*unit].label.is_none() && ast.main(*unit).is_some()
    };
    let whole: Vec<UnitId> = ast.unit_ids().filter(is_whole).collect();
    for unit in &whole {
        if whole.iter().any(|other| other != unit && ast[*other].stage == ast[*unit].stage) {
            let file = ast.sources.file(ast[*unit].file).name.clone();
            let stem = file.rsplit(['/', '\\']).next().and_then(|name| name.split('.').next());
            ast[*unit].label = ast.names.intern(stem.unwrap_or_default());
        }
    }
}

/// Makes one unit of each stage. The units are valid, and agree with each other.
pub(crate) fn link_units(ast: &mut Ast) {
    ast.units.order_by_key(|unit| unit.stage);
    if ast.options.lenient {
        lenient::allow_reads(ast);
    }
    ast.unit_ids().for_each(|unit| linked_form::lower_statements(ast, unit));
    let nonuniform_results = nonuniform::declared_results(ast);
    linked_form::drop_syntax(ast);
    merge::merge_units(ast);
    ast.unit_ids().for_each(|unit| linked_form::drop_prototypes(ast, unit));
    implicit_sizes::fix_implicit_sizes(ast);
    resolve(ast);
    linked_form::lower_expressions(ast);
    ast.unit_ids().for_each(|unit| sample_rate::keep_uncalled_sample_rate(ast, unit));
    resolve(ast);
    nonuniform::mark_nonuniform_indices(ast, nonuniform_results);
    precise::mark_precise(ast);
    for unit in ast.unit_ids() {
        let uses = ast.find_builtin(unit, BuiltinVariable::FragData).into_iter().flat_map(|it| ast.uses(it));
        let last = uses.filter_map(|name| constant_index(ast, name)).max();
        ast[unit].draw_buffers = last.map_or(0, |last| last.saturating_add(1));
    }
}

/// Moves the functions of `from`, the last unit, into a linked stage, and removes that unit.
pub(crate) fn adopt_functions(ast: &mut Ast, from: UnitId, into: UnitId) -> Vec<FnId> {
    linked_form::lower_statements(ast, from);
    linked_form::drop_syntax(ast);
    linked_form::drop_prototypes(ast, from);
    linked_form::lower_expressions(ast);
    let functions = ast.definitions(from).collect();
    merge::move_contents(ast, from, into);
    ast.units.pop();
    resolve(ast);
    functions
}
