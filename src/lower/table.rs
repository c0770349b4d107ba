//! Every rewrite, in the order in which they run.

use super::builtins::*;
use super::control::*;
use super::converter::Converter;
use super::io::*;
use super::legacy::{across, down, up};
use super::memory;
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
    ("uncalled-functions", Traits::FUNCTIONS, |to| to.lacks(EveryFeature) || to.lacks(GlslFunctions), down::remove_uncalled_functions),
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
    ("combined-samplers", Traits::SEPARATE_SAMPLERS, |to| to.lacks(SeparateSamplers) || to.options.spirv.combine_samplers, across::combine_samplers),
    ("builtin-variables", ANY, |to| to.lacks(EveryFeature), across::convert_builtin_variables),
    ("varying-names", Traits::LAYOUTS, |to| to.lacks(EveryFeature), down::match_varyings_by_name),
    ("varying-qualifiers", ANY, |to| to.lacks(EveryFeature) || to.lacks(GlslInputs), across::agree_varying_qualifiers),
    ("blocks", Traits::BLOCKS, |to| to.lacks(VulkanResources), down::flatten_blocks),
    ("bindings", Traits::LAYOUTS, |to| to.lacks(VulkanResources), across::flatten_sets),
    ("texture-sizes", Traits::TEXTURE_SIZES, |to| to.takes_size_uniforms(), down::read_size_uniforms),
    ("unsigned-integers", Traits::UNSIGNED, |to| to.takes_unsigned_as_signed(), down::sign_integers),
    ("interface-types", Traits::RICH_INTERFACE, |to| to.lacks(EveryFeature), down::split_interface_types),
    ("fragment-outputs", ANY, |to| to.lacks(Feature::FragmentOutputs), down::write_color_builtins),
    ("precision", ANY, |to| to.lacks(EveryFeature) && to.language.is_es(), across::widen_builtins),
    ("block-offsets", Traits::BLOCKS, |to| to.lacks(EveryFeature), memory::pad_blocks),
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

    // Inputs that the target has in another form. They may add uniforms.
    ("open-constants", ANY, |to| to.lacks(SpecializedSizes), close_constants::close_constants),
    ("scalar-swizzles", Traits::SCALAR_SWIZZLES, |to| to.lacks(GlslOperators), down::rewrite_scalar_swizzles),
    BUILTIN_FUNCTIONS,
    ("builtin-inputs", ANY, |to| to.lacks(GlslInputs), builtin_inputs::derive_inputs),
    ("distance-varyings", ANY, |to| to.lacks(DistanceInputs), distance_varyings::pass_distances),
    // Numbered here too, so that what was in the source comes before what is gathered below.
    NUMBER_NEW_INTERFACE,

    // Resources. The first leaves every lookup naming its uniform, which the others rely on.
    ("opaque-parameters", Traits::FUNCTIONS, |to| to.lacks(AnyResourceParameter) || to.has_heaps, opaque_parameters::bind_parameters),
    ("keep-arrays", Traits::ARRAYS, |to| to.lacks(ResourceArrays) && !to.lacks(TextureTables), keep_arrays::keep_indexed_arrays),
    ("indices", Traits::VARIABLE_INDICES, |to| to.lacks(ResourceArrays), down::select_elements),
    ("push-constants", Traits::BLOCKS, |to| to.lacks(PushConstants), |ast, to| push_constants::bind_push_constants(ast, to.record)),
    ("split-resources", Traits::OPENGL_RESOURCES.union(Traits::ARRAYS), |to| to.lacks(OpenGlResources), split_resources::split_resources),
    ("atomic-counters", Traits::OPENGL_RESOURCES, |to| to.lacks(OpenGlResources), |ast, to| atomic_counters::store_counters(ast, to.record)),
    ("gather-uniforms", Traits::OPENGL_RESOURCES, |to| to.lacks(OpenGlResources), |ast, to| gather_uniforms::gather_uniforms(ast, to.record)),
    NUMBER_NEW_INTERFACE,
];

/// After the last optimisation: what it may have disturbed or would undo, and what only the final program
/// decides.
#[rustfmt::skip]
pub(super) const FINAL_REWRITES: &[Rewrite] = &[
    ("constant-switches", ANY, |to| to.lacks(ConstantSwitches), down::rewrite_constant_switches),
    LOOPS,
    INDICES,
    WHOLE_ARRAYS,
    AGGREGATE_CHOICES,
    ("unwritten-outputs", ANY, |to| to.lacks(UnwrittenOutputs), down::write_every_output),
    ("open-indices", ANY, |to| to.lacks(IndicesPastDefaults), open_indices::hide_open_indices),

    // Resources, now that it is known which remain. A sampler's binding follows from its texture's.
    ("buffer-sizes", ANY, |to| to.lacks(BufferLengths), buffer_sizes::pass_buffer_sizes),
    NUMBER_NEW_INTERFACE,
    ("infer-access", ANY, |to| to.lacks(UnusedAccess), |ast, _| infer_access::infer_access(ast)),
    ("presets", ANY, |to| to.options.preset.is_some(), presets::number_for_host),
    ("separate-bindings", ANY, |to| to.lacks(SharedBindings), separate_bindings::separate_bindings),
    ("split-samplers", ANY, |to| to.lacks(CombinedSamplers), split_samplers::split_samplers),
    ("comparisons", ANY, |to| to.lacks(GlslFunctions), comparisons::mark_compared),
    ("reshape-textures", ANY, |to| to.lacks(FullLineTextures), reshape_textures::reshape_textures),
    ("name-instances", ANY, |to| to.lacks(NamelessBlocks), name_instances::name_instances),
    ("pack-varyings", ANY, |to| to.lacks(ManyLocations), pack_varyings::pack_varyings),

    // Expressions. These may hoist, and make assignments that the next group takes apart.
    ("constant-values", ANY, |to| to.lacks(GlslOperators), constant_values::settle_constants),
    BUILTIN_FUNCTIONS,
    ("operators", ANY, |to| to.lacks(GlslOperators), operators::rewrite_operators),
    ("constructors", ANY, |to| to.lacks(GlslOperators), constructors::spell_constructors),

    // Statements. From the second on, whatever writes is a statement or the value that one stores.
    ("copy-arguments", ANY, |to| to.lacks(GlslOrder), copy_arguments::copy_arguments),
    ("sequence-effects", ANY, |to| to.lacks(GlslOrder), sequence_effects::sequence_effects),
    ("whole-arrays", ANY, |to| to.lacks(GlobalCopies), down::split_global_copies),
("discards", ANY, |to| to.outlives_discard(), discards::stop_after_discard),
    ("endless-loops", ANY, |to| to.lacks(EndlessLoops), endless_loops::bound_endless_loops),
    ("switches", ANY, |to| to.lacks(FallThrough), down::rewrite_switches),
    ("indices", ANY, |to| to.lacks(ComponentIndexStores), down::select_elements),
    // It makes assignments to swizzles, so it comes before what rewrites those.
    ("reshape-blocks", ANY, |to| to.lacks(BlockOffsets), memory::reshape_blocks),
    ("stores", ANY, |to| to.lacks(GlslOperators), stores::simplify_stores),

    // What only a spelling needs. Nothing after these may fold.
    ("signed-overflow", ANY, |to| to.lacks(WrappingIntegers), signed_overflow::wrap_signed),
    ("repeated-operands", ANY, |to| to.lacks(GlslFunctions), repeated_operands::name_repeated_operands),
    ("strict-constants", ANY, |to| to.lacks(LenientConstants), strict_constants::defuse_constants),
    ("shallow-code", ANY, |to| to.lacks(DeepCode), shallow_code::make_shallow),
    ("uniform-barriers", ANY, |to| to.lacks(TrustedBarriers), uniform_barriers::prove_barriers),
];

const BUILTIN_FUNCTIONS: Rewrite =
    ("builtin-functions", ANY, |to| to.lacks(GlslFunctions), missing_functions::polyfill_missing);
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
        Interface::new(ast, to.options.target, &[]).apply(ast);
        Changes::empty()
    },
);
