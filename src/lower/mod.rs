//! `LegacyConverter`: rewrites a program into what its target can express, one conversion a file.
//!
//! - `up/` replaces what later versions removed, `down/` what earlier ones lack, and `across/` what differs
//!   between desktop, ES and Vulkan.
//! - A conversion does what it can do exactly and leaves the rest. `check/` then looks at the final program,
//!   enables the extensions that it needs, and refuses whatever is left.

mod check;
mod control;
mod converter;
mod io;
mod legacy;
mod prepare;
mod resources;
mod retype;
mod survey;

/// What nearly every conversion needs.
mod prelude {
    pub(crate) use super::converter::Converter;
    pub(crate) use crate::analysis::effects::Summaries;
    pub(crate) use crate::ast::{
        Ast, BinaryOp, Changes, Constness, ExprId, ExprKind, FnId, Parent, StmtId, StmtKind, UnaryOp, UnitId,
        VarId, VariableFlags,
    };
    pub(crate) use crate::builtins::{BuiltinVariable, Op};
    pub(crate) use crate::language::{Feature, LayoutKey, Stage};
    pub(crate) use crate::resolve::resolve;
    pub(crate) use crate::rewrite::*;
    pub(crate) use crate::source::Origin;
    pub(crate) use crate::types::{
        ArraySize, Constant, Opaque, Precision, QualifierFlags, Qualifiers, Scalar, Storage, Type,
    };
}

use crate::ast::{Ast, Changes};
use crate::diagnostic::Reports;
use crate::interface::assign_slots;
use crate::language::{Extensions, Feature};
use crate::pass::Passes;
use crate::reflect::Record;
use crate::target::OutputOptions;
use converter::Converter;
use legacy::{across, down, up};
pub(crate) use prepare::prepare;
use survey::Traits;

/// A pass's name, what the program must have for it to matter, the targets that need it, and the pass.
type Conversion =
    (&'static str, Traits, fn(&Converter<'_>) -> bool, fn(&mut Ast, &mut Converter<'_>) -> Changes);

const ANY: Traits = Traits::all();

/// In order: each may leave work for those after it.
#[rustfmt::skip]
const CONVERSIONS: &[Conversion] = &[
    ("uncalled-functions", Traits::FUNCTIONS, |to| to.is_gl(), down::remove_uncalled_functions),
    ("initializers", Traits::INITIALIZERS, |to| !to.keeps_language(), down::convert_initializers),
    ("subroutines", Traits::SUBROUTINES, |to| to.is_spirv() || to.lacks(Feature::Subroutines), down::dispatch_subroutines),
    ("fixed-function-varyings", Traits::FIXED_FUNCTION, |to| to.lacks_fixed_function(), up::declare_varyings),
    ("fixed-function-state", Traits::FIXED_FUNCTION, |to| !to.keeps_language(), up::declare_state),
    ("color-outputs", Traits::COLOR_BUILTINS, |to| to.lacks_color_builtins(), up::declare_color_outputs),
    ("shadow-lookups", Traits::SHADOWS, |to| !to.keeps_language(), up::convert_shadow_lookups),
    ("offset-comparisons", Traits::SHADOWS, |to| to.is_gl() && (to.language.is_es() || to.language.version.number < 430), down::complete_offset_comparisons),
    ("coordinates", ANY, |to| to.moves_coordinates(), across::convert_coordinates),
    ("own-resources", ANY, |to| to.leaves_vulkan(), across::mark_own_resources),
    ("subpass-inputs", Traits::SEPARATE_SAMPLERS, |to| to.leaves_vulkan() || to.options.target.is_bridged(), across::fetch_subpass_inputs),
    ("combined-samplers", Traits::SEPARATE_SAMPLERS, |to| to.leaves_vulkan(), across::combine_samplers),
    ("builtin-variables", ANY, |to| to.is_gl(), across::convert_builtin_variables),
    ("varying-names", Traits::LAYOUTS, |to| to.is_gl(), down::match_varyings_by_name),
    ("varying-qualifiers", ANY, |to| to.is_gl(), across::agree_varying_qualifiers),
    ("blocks", Traits::BLOCKS, |to| to.leaves_vulkan(), down::flatten_blocks),
    ("bindings", Traits::LAYOUTS, |to| to.leaves_vulkan(), across::flatten_sets),
    ("texture-sizes", Traits::TEXTURE_SIZES, |to| to.takes_size_uniforms(), down::read_size_uniforms),
    ("unsigned-integers", Traits::UNSIGNED, |to| to.takes_unsigned_as_signed(), down::sign_integers),
    ("interface-types", Traits::RICH_INTERFACE, |to| to.is_gl(), down::split_interface_types),
    ("fragment-outputs", ANY, |to| to.lacks(Feature::FragmentOutputs), down::write_color_builtins),
    ("precision", ANY, |to| to.is_gl() && to.language.is_es(), across::widen_builtins),
    ("block-offsets", Traits::BLOCKS, |to| to.is_gl(), down::pad_blocks),
    ("layouts", Traits::LAYOUTS, |to| to.is_gl(), down::move_layouts),
    ("loops", Traits::LOOPS, |to| to.keeps_appendix_a(), down::bound_loops),
    ("switches", Traits::SWITCHES, |to| to.lacks(Feature::Switch), down::rewrite_switches),
    ("non-square-matrices", Traits::NON_SQUARE, |to| to.lacks(Feature::NonSquareMatrices), down::pad_matrices),
    ("builtin-functions", Traits::NEWER_BUILTINS, |to| to.is_gl(), down::polyfill_builtins),
    ("precision", Traits::NEWER_BUILTINS, |to| to.is_gl() && to.language.is_es(), across::widen_results),
    ("integer-operators", Traits::INTEGER_OPERATORS, |to| to.lacks(Feature::BitwiseOperators), down::rewrite_integer_operators),
    ("matrix-constructors", Traits::MATRIX_FROM_MATRIX, |to| to.lacks(Feature::MatrixFromMatrix), down::spell_matrix_constructors),
    ("scalar-swizzles", Traits::SCALAR_SWIZZLES, |to| to.lacks(Feature::ScalarSwizzle), down::rewrite_scalar_swizzles),
    ("arrays-of-arrays", Traits::NESTED_ARRAYS, |to| to.lacks(Feature::ArraysOfArrays), down::wrap_inner_arrays),
    INDICES,
    WHOLE_ARRAYS,
    AGGREGATE_CHOICES,
];

const INDICES: Conversion =
    ("indices", Traits::VARIABLE_INDICES, |to| to.limits_indices(), down::select_elements);
const WHOLE_ARRAYS: Conversion =
    ("whole-arrays", Traits::ARRAYS, |to| to.lacks(Feature::ArrayOperations), down::split_whole_arrays);
const AGGREGATE_CHOICES: Conversion =
    ("aggregate-choices", Traits::AGGREGATE_CHOICES, |to| to.is_webgl(), down::branch_on_aggregates);

/// What the optimiser may have disturbed, and what only the final program decides.
const FINAL_CONVERSIONS: &[Conversion] = &[
    ("loops", Traits::LOOPS, |to| to.keeps_appendix_a(), down::bound_loops),
    INDICES,
    WHOLE_ARRAYS,
    AGGREGATE_CHOICES,
];

/// Converts a linked program for the target, and gives each unit of a GLSL target its language.
pub(crate) fn convert(
    ast: &mut Ast,
    options: &OutputOptions,
    record: &mut Record,
    passes: &mut Passes<'_>,
    reports: &mut Reports,
) {
    let Some(mut converter) = Converter::new(ast, options, record, reports) else { return };
    let is_idle = converter.keeps_language() && !converter.moves_coordinates();
    let changes = if is_idle { Changes::empty() } else { run(CONVERSIONS, ast, &mut converter, passes) };
    // Here too, since the stages' uniforms are later made to agree, at the lower precision.
    check::refuse_highp(ast, &mut converter, false);
    if converter.is_gl() {
        for unit in &mut ast.units {
            // Until `finish`, these are the extensions that the source vouches for.
            let (source, target) = (unit.language.version, converter.language.version);
            let vouches = source.is_es() == target.is_es() && source.number <= target.number;
            unit.requested_extensions =
                if vouches { unit.language.extensions } else { Extensions::default() };
            unit.language = converter.language;
            unit.extension_changes.clear();
        }
    } else if converter.is_spirv() && changes.intersects(Changes::INTERFACE | Changes::LAYOUTS) {
        assign_slots(ast, options.target, reports);
    }
}

/// After the last optimisation: leaves each unit with the extensions that it needs and nothing that the
/// emitter cannot print as it stands, or reports what the target cannot express.
pub(crate) fn finish(
    ast: &mut Ast,
    options: &OutputOptions,
    record: &mut Record,
    passes: &mut Passes<'_>,
    reports: &mut Reports,
) {
    if !options.target.is_glsl() {
        return;
    }
    let Some(mut converter) = Converter::new(ast, options, record, reports) else { return };
    run(FINAL_CONVERSIONS, ast, &mut converter, passes);
    passes.run(ast, "target-check", |ast| check::check(ast, &mut converter));
}

fn run(
    list: &[Conversion],
    ast: &mut Ast,
    converter: &mut Converter<'_>,
    passes: &mut Passes<'_>,
) -> Changes {
    let (mut found, mut all) = (None, Changes::empty());
    for (name, traits, applies, pass) in list {
        if applies(converter)
            && (traits.is_all()
                || found.get_or_insert_with(|| Traits::of(ast, converter)).intersects(*traits))
        {
            let changes = passes.run(ast, name, |ast| pass(ast, converter));
            found = found.filter(|_| Changes::LAYOUTS.contains(changes));
            all |= changes;
        }
    }
    all
}
