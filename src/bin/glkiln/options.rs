//! The flags of `check` and `compile`, and the library's options that they stand for.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use glkiln::{Dialect, InputOptions, Optimization, OutputOptions, Stage, Target, Version, VulkanVersion};

use crate::Failure;

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct InputFlags {
    /// Shader files, or `-` for standard input
    #[arg(value_name = "FILE", required = true, help_heading = None)]
    pub(crate) files: Vec<PathBuf>,
    /// The files' stage: vertex, fragment, compute, mesh, ray_generation and so on
    #[arg(long)]
    pub(crate) stage: Option<Stage>,
    /// Whose rules to read by: opengl or vulkan
    #[arg(long)]
    dialect: Option<Dialect>,
    /// The version of a file with no #version, such as 100 or 300es [default: 110]
    #[arg(long, value_name = "VERSION")]
    default_version: Option<Version>,
    /// Search this folder for includes
    #[arg(short = 'I', long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) include: Vec<PathBuf>,
    /// Define a macro, by default as 1
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Refuse includes outside the -I folders and the folders of the files
    #[arg(long)]
    pub(crate) confine_includes: bool,
    /// Refuse every #include
    #[arg(long)]
    pub(crate) no_includes: bool,
    /// For old phones: undefine GL_FRAGMENT_PRECISION_HIGH, and refuse highp in fragment stages
    #[arg(long)]
    no_highp: bool,
    /// Set a limit of the device, such as gl_MaxDrawBuffers=4
    #[arg(long = "resource", value_name = "NAME=VALUE", value_parser = assignment::<i32>)]
    resources: Vec<(String, i32)>,
    /// Set a limit of the compiler, such as include_depth=16
    #[arg(long = "limit", value_name = "NAME=VALUE", value_parser = assignment::<usize>)]
    limits: Vec<(String, usize)>,

    /// Silence all warnings
    #[arg(short = 'w', help_heading = "Messages")]
    allow_all: bool,
    /// -Werror makes all warnings errors
    #[arg(short = 'W', value_name = "error", value_parser = ["error"], hide_possible_values = true, help_heading = "Messages")]
    deny_all: Option<String>,
    /// Silence the warning of this name
    #[arg(long, value_name = "WARNING", value_parser = warning, value_delimiter = ',', help_heading = "Messages")]
    allow: Vec<String>,
    /// Make the warning of this name an error
    #[arg(long, value_name = "WARNING", value_parser = warning, value_delimiter = ',', help_heading = "Messages")]
    deny: Vec<String>,

    /// Print what each resolver settles in each round
    #[arg(long, help_heading = "Looking inside")]
    trace_resolve: bool,
    /// Print the time of each phase
    #[arg(long, help_heading = "Looking inside")]
    timings: bool,
}

impl InputFlags {
    pub(crate) fn options(&self) -> Result<InputOptions, Failure> {
        let mut options = InputOptions::default();
        options.dialect = self.dialect;
        options.default_version = self.default_version;
        options.defines = self.defines.iter().map(|text| define(text, "1")).collect::<Result<_, _>>()?;
        options.no_highp = self.no_highp;
        options.trace_resolve = self.trace_resolve;
        options.timings = self.timings;
        options.warnings.allow_all = self.allow_all;
        options.warnings.deny_all = self.deny_all.is_some();
        options.warnings.allow = self.allow.clone();
        options.warnings.deny = self.deny.clone();
        for (name, value) in &self.resources {
            options.resources.set(name, *value).map_err(Failure::usage)?;
        }
        for (name, value) in &self.limits {
            options.limits.set(name, *value).map_err(Failure::usage)?;
        }
        Ok(options)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputFlags {
    /// What to compile to
    #[arg(long, default_value = "source", value_parser = targets())]
    target: Target,
    /// For the spirv target: vulkan1.0 to vulkan1.4
    #[arg(long, value_name = "ENV", default_value = "vulkan1.0")]
    target_env: VulkanVersion,
    /// For the hlsl target: 5.0 to 6.8 [default: 5.1, or the lowest that the program needs]
    #[arg(long, value_name = "MODEL")]
    shader_model: Option<glkiln::ShaderModel>,
    /// For the msl target: 2.0 to 4.0 [default: 2.4, or the lowest that the program needs]
    #[arg(long, value_name = "VERSION")]
    msl_version: Option<glkiln::MslVersion>,
    /// For the msl target: read subpass inputs from the framebuffer
    #[arg(long)]
    framebuffer_fetch: bool,
    /// Number resources as a host library requires: sdl3 or sokol
    #[arg(long, value_name = "HOST")]
    preset: Option<glkiln::Preset>,
    /// -O0 does only what the target needs; -O1 optimises across all stages
    #[arg(short = 'O', value_name = "LEVEL", default_value = "1", value_parser = ["0", "1"])]
    optimize: String,
    /// Keep this uniform, block, input or output even if nothing uses it
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    keep: Vec<String>,
    /// Keep every stage's whole interface, so that it can be paired with others
    #[arg(long)]
    separable: bool,
    /// Shorten internal names and spacing in text output
    #[arg(long)]
    minify: bool,
    /// Write #line in text output, so that a driver's messages point at the source
    #[arg(long)]
    line_directives: bool,
    /// Put the source and its lines in SPIR-V
    #[arg(short = 'g', long)]
    debug_info: bool,
    /// Leave names, source and lines out of SPIR-V
    #[arg(long)]
    strip: bool,
    /// The only extensions that GLSL output may use; `--extensions=` allows none
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    extensions: Option<Vec<String>>,

    /// Negate the Y of the position
    #[arg(long, help_heading = "Coordinates")]
    flip_y: bool,
    /// Map clip depth from 0..w to -w..w
    #[arg(long, conflicts_with = "depth_to_zero_one", help_heading = "Coordinates")]
    depth_to_gl: bool,
    /// Map clip depth from -w..w to 0..w
    #[arg(long, help_heading = "Coordinates")]
    depth_to_zero_one: bool,
    /// Mirror gl_FragCoord.y, through an added uniform that holds the framebuffer's height
    #[arg(long, help_heading = "Coordinates")]
    flip_frag_coord: bool,

    /// End a loop with no provable bound after this many rounds
    #[arg(long, value_name = "N", help_heading = "Approximations for old targets")]
    loop_cap: Option<u32>,
    /// Make textureSize and texelFetch read a uniform that the host sets
    #[arg(long, help_heading = "Approximations for old targets")]
    texture_size_uniforms: bool,
    /// Interpolate flat varyings
    #[arg(long, help_heading = "Approximations for old targets")]
    flat_as_smooth: bool,
    /// Write uint as int
    #[arg(long, help_heading = "Approximations for old targets")]
    unsigned_as_signed: bool,

    /// Print the program after each run of this pass
    #[arg(long, value_name = "PASS", help_heading = "Looking inside")]
    dump_after: Option<String>,
}

impl OutputFlags {
    pub(crate) fn options(&self) -> OutputOptions {
        let mut options = OutputOptions::new(self.target);
        options.vulkan_version = self.target_env;
        options.optimization = if self.optimize == "0" { Optimization::Off } else { Optimization::On };
        options.shader_model = self.shader_model;
        options.msl_version = self.msl_version;
        options.framebuffer_fetch = self.framebuffer_fetch;
        options.preset = self.preset;
        options.keep = self.keep.clone();
        options.separable = self.separable;
        options.minify = self.minify;
        options.line_directives = self.line_directives;
        options.debug_info = self.debug_info;
        options.strip = self.strip;
        options.flip_y = self.flip_y;
        options.depth_to_gl = self.depth_to_gl;
        options.depth_to_zero_one = self.depth_to_zero_one;
        options.flip_frag_coord = self.flip_frag_coord;
        options.extensions = self
            .extensions
            .as_ref()
            .map(|names| names.iter().filter(|name| !name.is_empty()).cloned().collect());
        options.approximations.loop_cap = self.loop_cap;
        options.approximations.texture_size_uniforms = self.texture_size_uniforms;
        options.approximations.flat_as_smooth = self.flat_as_smooth;
        options.approximations.unsigned_as_signed = self.unsigned_as_signed;
        options.dump_after = self.dump_after.clone();
        options
    }
}

/// Listing the names gives suggestions and shell completion.
fn targets() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::all().map(Target::name)).try_map(|name| name.parse::<Target>())
}

/// The argument of `-D`. The name may have parameters.
pub(crate) fn define(text: &str, default: &str) -> Result<(String, String), Failure> {
    let (name, value) = text.split_once('=').unwrap_or((text, default));
    let word = name.split('(').next().unwrap_or(name);
    let is_name = word.starts_with(|c: char| !c.is_ascii_digit())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_name || text.contains(['\n', '\r']) {
        return Err(Failure::usage(format!("`-D` takes NAME or NAME=VALUE, on one line, not {text:?}")));
    }
    Ok((name.to_owned(), value.to_owned()))
}

pub(crate) fn assignment<T: FromStr<Err: Display>>(text: &str) -> Result<(String, T), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.parse().map_err(|error: T::Err| error.to_string())?))
}

fn warning(text: &str) -> Result<String, String> {
    let name = glkiln::explain(text).and_then(|code| code.warning());
    name.map(str::to_owned).ok_or_else(|| {
        let known: Vec<_> = glkiln::explanations().filter_map(|code| code.warning()).collect();
        format!("the warnings are: {}", known.join(", "))
    })
}
