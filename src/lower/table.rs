//! Every rewrite, in the order in which they run.

use super::builtins::missing_functions;
use super::control::*;
use super::converter::Converter;
use super::io::base_instance;
use super::legacy::{across, down, up};
use super::resources::*;
use super::survey::Traits;
use crate::ast::{Ast, Changes};
use crate::interface::Interface;
use crate::language::Feature;
use crate::target::Ability::*;

/// The name that `--dump-after` takes, what the program must have for the rewrite to matter, what the target
/// must lack, and the rewrite.
pub(super) type Rewrite =
    (&'static str, Traits, fn(&Converter<'_>) -> bool, fn(&mut Ast, &mut Converter<'_>) -> Changes);

const ANY: Traits = Traits::all();

/// Before the last optimisation, which tidies what they make. Each may leave work for those after it.
#[rustfmt::skip]
pub(super) const REWRITES: &[Rewrite] = &[
    // Legacy conversion.
    ("uncalled-functions", Traits::FUNCTIONS, |to| to.lacks(EveryFeature), down::remove_uncalled_functions),
    ("initializers", Traits::INITIALIZERS, |to| to.lacks(SourceLanguage), down::convert_initializers),
    ("subroutines", Traits::SUBROUTINES, |to| to.lacks(Subroutines) || to.lacks(Feature::Subroutines), down::dispatch_subroutines),
    ("fixed-function-varyings", Traits::FIXED_FUNCTION, |to| to.lacks_fixed_function(), up::declare_varyings),
    ("fixed-function-state", Traits::FIXED_FUNCTION, |to| to.lacks(SourceLanguage), up::declare_state),
    ("color-outputs", Traits::COLOR_BUILTINS, |to| to.lacks_color_builtins(), up::declare_color_outputs),
    ("shadow-lookups", Traits::SHADOWS, |to| to.lacks(SourceLanguage), up::convert_shadow_lookups),
    ("offset-comparisons", Traits::SHADOWS, |to| to.lacks(EveryFeature) && (to.language.is_es() || to.language.version.number < 430), down::complete_offset_comparisons),
    ("coordinates", ANY, |to| to.moves_coordinates(), across::convert_coordinates),
    ("own-resources", ANY, |to| to.lacks(VulkanResources), across::mark_own_resources),
    ("subpass-inputs", Traits::SEPARATE_SAMPLERS, |to| to.lacks(SubpassInputs), across::fetch_subpass_inputs),
    ("combined-samplers", Traits::SEPARATE_SAMPLERS, |to| to.lacks(VulkanResources), across::combine_samplers),
    ("builtin-variables", ANY, |to| to.lacks(EveryFeature), across::convert_builtin_variables),
    ("varying-names", Traits::LAYOUTS, |to| to.lacks(EveryFeature), down::match_varyings_by_name),
    ("varying-qualifiers", ANY, |to| to.lacks(EveryFeature), across::agree_varying_qualifiers),
    ("blocks", Traits::BLOCKS, |to| to.lacks(VulkanResources), down::flatten_blocks),
    ("bindings", Traits::LAYOUTS, |to| to.lacks(VulkanResources), across::flatten_sets),
    ("texture-sizes", Traits::TEXTURE_SIZES, |to| to.takes_size_uniforms(), down::read_size_uniforms),
    ("unsigned-integers", Traits::UNSIGNED, |to| to.takes_unsigned_as_signed(), down::sign_integers),
    ("interface-types", Traits::RICH_INTERFACE, |to| to.lacks(EveryFeature), down::split_interface_types),
    ("fragment-outputs", ANY, |to| to.lacks(Feature::FragmentOutputs), down::write_color_builtins),
    ("precision", ANY, |to| to.lacks(EveryFeature) && to.language.is_es(), across::widen_builtins),
    ("block-offsets", Traits::BLOCKS, |to| to.lacks(EveryFeature), down::pad_blocks),
    ("layouts", Traits::LAYOUTS, |to| to.lacks(EveryFeature), down::move_layouts),
    LOOPS,
    ("switches", Traits::SWITCHES, |to| to.lacks(Feature::Switch), down::rewrite_switches),
    ("non-square-matrices", Traits::NON_SQUARE, |to| to.lacks(Feature::NonSquareMatrices), down::pad_matrices),
    ("builtin-functions", Traits::NEWER_BUILTINS, |to| to.lacks(EveryFeature), down::polyfill_builtins),
    ("precision", Traits::NEWER_BUILTINS, |to| to.lacks(EveryFeature) && to.language.is_es(), across::widen_results),
    ("integer-operators", Traits::INTEGER_OPERATORS, |to| to.lacks(Feature::BitwiseOperators), down::rewrite_integer_operators),
    ("matrix-constructors", Traits::MATRIX_FROM_MATRIX, |to| to.lacks(Feature::MatrixFromMatrix), down::spell_matrix_constructors),
    ("scalar-swizzles", Traits::SCALAR_SWIZZLES, |to| to.lacks(Feature::ScalarSwizzle), down::rewrite_scalar_swizzles),
    ("arrays-of-arrays", Traits::NESTED_ARRAYS, |to| to.lacks(Feature::ArraysOfArrays), down::wrap_inner_arrays),
    INDICES,
    WHOLE_ARRAYS,
    AGGREGATE_CHOICES,
    // Numbered here too, so that what was in the source comes before what is gathered below.
    NUMBER_NEW_INTERFACE,

    // Resources. The first leaves every lookup naming its uniform, which the others rely on.
    ("opaque-parameters", ANY, |to| to.lacks(AnyResourceParameter), opaque_parameters::bind_parameters),
    ("select-resources", ANY, |to| to.lacks(ResourceArrays), |ast, _| select_resources::select_resources(ast)),
    ("push-constants", ANY, |to| to.lacks(PushConstants), |ast, to| push_constants::bind_push_constants(ast, to.record)),
    ("base-instance", ANY, |to| to.lacks(InstanceId), |ast, to| base_instance::subtract_base_instance(ast, to.record)),
    ("split-resources", Traits::OPENGL_RESOURCES.union(Traits::ARRAYS), |to| to.lacks(OpenGlResources), split_resources::split_resources),
    ("atomic-counters", Traits::OPENGL_RESOURCES, |to| to.lacks(OpenGlResources), |ast, to| atomic_counters::store_counters(ast, to.record)),
    ("gather-uniforms", Traits::OPENGL_RESOURCES, |to| to.lacks(OpenGlResources), |ast, to| gather_uniforms::gather_uniforms(ast, to.record)),
    NUMBER_NEW_INTERFACE,
    // A sampler's binding follows from its texture's.
    ("split-samplers", ANY, |to| to.lacks(CombinedSamplers), |ast, to| split_samplers::split_samplers(ast, to.record)),
    ("close-constants", ANY, |to| to.lacks(SpecializedSizes), |ast, _| close_constants::close_constants(ast)),
    ("infer-access", ANY, |to| to.lacks(UnusedAccess), |ast, _| infer_access::infer_access(ast)),

    // Built-in functions.
    ("builtin-functions", Traits::NEWER_BUILTINS, |to| to.lacks(CombinedSamplers), missing_functions::polyfill_missing),
];

/// After the last optimisation: what it may have disturbed or would undo, and what only the final program
/// decides.
#[rustfmt::skip]
pub(super) const FINAL_REWRITES: &[Rewrite] = &[
    LOOPS,
    INDICES,
    WHOLE_ARRAYS,
    AGGREGATE_CHOICES,
    ("open-indices", ANY, |to| to.lacks(IndicesPastDefaults), open_indices::hide_open_indices),
    ("shallow-code", ANY, |to| to.lacks(DeepCode), shallow_code::make_shallow),
];

const LOOPS: Rewrite = ("loops", Traits::LOOPS, |to| to.lacks(AnyLoop), down::bound_loops);
const INDICES: Rewrite =
    ("indices", Traits::VARIABLE_INDICES, |to| to.limits_indices(), down::select_elements);
const WHOLE_ARRAYS: Rewrite =
    ("whole-arrays", Traits::ARRAYS, |to| to.lacks(Feature::ArrayOperations), down::split_whole_arrays);
const AGGREGATE_CHOICES: Rewrite = (
    "aggregate-choices",
    Traits::AGGREGATE_CHOICES,
    |to| to.lacks(AggregateChoices),
    down::branch_on_aggregates,
);

const NUMBER_NEW_INTERFACE: Rewrite = (
    "assign-slots",
    ANY,
    |to| to.has_new_interface && to.lacks(UnnumberedInterface),
    |ast, to| {
        to.has_new_interface = false;
        Interface::new(ast, to.options.target).apply(ast);
        Changes::empty()
    },
);
