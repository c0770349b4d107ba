//! `shaderc_compile_options_t`.

use std::ffi::{c_char, c_int, c_void};

use glkiln::{
    BindingBase, BindingKind, Dialect, InputOptions, MissingBindings, Optimization, OutputOptions, Stage,
    Target,
};

use crate::includes::{Includes, Release, Resolve};
use crate::limits::LIMITS;
use crate::{PROFILES, bytes, stage_of};

#[derive(Clone)]
pub struct Options {
    input: InputOptions,
    output: OutputOptions,
    pub includes: Includes,
    is_hlsl: bool,
    has_hlsl_offsets: bool,
    has_relaxed_rules: bool,
    has_unknown_target: bool,
    has_unknown_version: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            input: InputOptions::like_glslang(),
            output: OutputOptions::like_glslang(),
            includes: Includes::default(),
            is_hlsl: false,
            has_hlsl_offsets: false,
            has_relaxed_rules: false,
            has_unknown_target: false,
            has_unknown_version: false,
        }
    }
}

impl Options {
    /// glkiln's options, or what it does not do of these.
    pub fn settled(&self) -> Result<(InputOptions, OutputOptions), &'static str> {
        let lacking = [
            (self.is_hlsl, "glkiln does not compile HLSL: the source must be GLSL"),
            (self.has_hlsl_offsets, "glkiln does not lay blocks out by HLSL's rules"),
            (self.has_relaxed_rules, "glkiln does not have Vulkan's relaxed rules"),
            (
                self.has_unknown_target,
                "the target environment must be Vulkan 1.0 to 1.4 or OpenGL, with SPIR-V 1.0 to 1.6",
            ),
            (self.has_unknown_version, "the forced version and profile are none of GLSL's"),
        ];
        if let Some((_, message)) = lacking.iter().find(|row| row.0) {
            return Err(message);
        }
        let (mut input, mut output) = (self.input.clone(), self.output.clone());
        input.dialect = (output.target == Target::Spirv).then_some(Dialect::Vulkan);
        output.strip = output.optimization == Optimization::On && !output.debug_info;
        Ok((input, output))
    }

    /// The last kind, an unordered access view, is HLSL's.
    fn add_base(&mut self, stage: Option<Stage>, kind: c_int, base: u32) {
        use BindingKind::*;
        let kind = [Image, Sampler, Texture, UniformBuffer, StorageBuffer].get(kind as usize).copied();
        self.output.spirv.binding_bases.extend(kind.map(|kind| BindingBase { stage, kind, base }));
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_initialize() -> Box<Options> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_clone(options: Option<&Options>) -> Box<Options> {
    Box::new(options.cloned().unwrap_or_default())
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_release(_: Option<Box<Options>>) {}

/// Each is `shaderc_compile_options_NAME`, and does nothing to null.
macro_rules! setters {
    ($($name:ident($this:ident $(, $parameter:ident: $ty:ty)*) $body:block)*) => {$(
        #[unsafe(export_name = concat!("shaderc_compile_options_", stringify!($name)))]
        pub unsafe extern "C" fn $name(options: Option<&mut Options>, $($parameter: $ty),*) {
            if let Some($this) = options $body
        }
    )*};
}

setters! {
    add_macro_definition(it, name: *const c_char, name_length: usize, value: *const c_char, length: usize) {
        let texts = unsafe { [bytes(name, name_length), bytes(value, length)] };
        it.input.defines.push(texts.map(|text| String::from_utf8_lossy(text).into_owned()).into());
    }
    set_source_language(it, language: c_int) { it.is_hlsl = language != 0 }
    set_generate_debug_info(it) { it.output.debug_info = true }
    set_optimization_level(it, level: c_int) {
        it.output.optimization = if level == 0 { Optimization::Off } else { Optimization::On }
    }
    set_forced_version_profile(it, version: c_int, profile: c_int) {
        let text = PROFILES.get(profile as usize).map(|profile| format!("{version}{profile}"));
        it.input.forced_version = text.and_then(|text| text.parse().ok());
        it.has_unknown_version = it.input.forced_version.is_none();
    }
    set_include_callbacks(it, resolve: Option<Resolve>, release: Option<Release>, user: *mut c_void) {
        it.includes = Includes::new(resolve, release, user)
    }
    set_suppress_warnings(it) { it.input.warnings.allow_all = true }
    set_target_env(it, environment: c_int, version: u32) {
        let vulkan = format!("vulkan1.{}", version >> 12 & 0x3ff).parse().ok().filter(|_| environment == 0);
        it.output.target = if environment == 0 { Target::Spirv } else { Target::SpirvGl };
        it.output.vulkan_version = vulkan.unwrap_or_default();
        it.has_unknown_target = vulkan.is_none() && environment != 1;
    }
    set_target_spirv(it, version: u32) {
        it.output.spirv.minor_version = Some((version >> 8) as u8);
        it.has_unknown_target |= !(0x10000..=0x10600).contains(&version);
    }
    set_warnings_as_errors(it) { it.input.warnings.deny_all = true }
    set_limit(it, limit: c_int, value: c_int) {
        // A later header may have limits that this list lacks, and this function cannot fail.
        let _ = LIMITS.split(' ').nth(limit as usize).map(|name| it.input.resources.set_as_glslang(name, value));
    }
    set_auto_bind_uniforms(it, on: bool) {
        it.output.missing_bindings = if on { MissingBindings::Assign } else { MissingBindings::Refuse }
    }
    set_auto_combined_image_sampler(it, on: bool) { it.output.spirv.combine_samplers = on }
    set_hlsl_offsets(it, on: bool) { it.has_hlsl_offsets = on }
    set_binding_base(it, kind: c_int, base: u32) { it.add_base(None, kind, base) }
    set_binding_base_for_stage(it, shader: c_int, kind: c_int, base: u32) {
        stage_of(shader).into_iter().for_each(|(stage, _)| it.add_base(Some(stage), kind, base))
    }
    set_preserve_bindings(it, on: bool) { it.output.spirv.preserve_bindings = on }
    set_auto_map_locations(it, on: bool) { it.input.assign_locations = on }
    set_vulkan_rules_relaxed(it, on: bool) { it.has_relaxed_rules = on }
    set_invert_y(it, on: bool) { it.output.flip_y = on }
    set_nan_clamp(it, on: bool) { it.output.spirv.nan_clamp = on }

    // These change nothing for GLSL.
    set_max_id_bound(_it, _bound: u32) {}
    set_hlsl_io_mapping(_it, _on: bool) {}
    set_hlsl_functionality1(_it, _on: bool) {}
    set_hlsl_16bit_types(_it, _on: bool) {}
    set_hlsl_register_set_and_binding(_it, _register: *const c_char, _set: *const c_char, _binding: *const c_char) {}
    set_hlsl_register_set_and_binding_for_stage(
        _it, _shader: c_int, _register: *const c_char, _set: *const c_char, _binding: *const c_char
    ) {}
}
