//! A GLSL compiler: one source in, and checked, optimised, readable shaders out for Vulkan, desktop GL,
//! GLES and WebGL, with reflection.
//!
//! `Ok` means valid for the target, with the same meaning. What a target cannot express is an [`Error`] that
//! names the construct and its place.
//!
//! ```
//! use glkiln::{OutputOptions, Source, Target};
//!
//! let text = "#version 330
//!     in vec2 uv;
//!     uniform sampler2D image;
//!     out vec4 color;
//!     void main() { color = texture(image, uv); }";
//! let output = glkiln::compile(&[Source::new("blit.frag", text)], &OutputOptions::new(Target::WebGl1))?;
//! assert!(output.shaders()[0].text().unwrap().contains("gl_FragColor = texture2D(image, uv);"));
//! # Ok::<(), glkiln::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Compile once | [`compile`] |
//! | Set macros, limits and includes, or only check | [`Compiler`], with [`InputOptions`] and a [`Loader`] |
//! | Compile one source for many targets and constants | [`Program`] |
//! | Bind what was compiled | [`Output`] and its [`Reflection`] |
//! | Show what is wrong | [`Error`] and its [`Diagnostic`]s |
//! | Cook every variant of a manifest, also from `build.rs` | The module `cook`, behind the feature of that name |
//!
//! The compiler has no global state, reads files only through its loader, and gives the same bytes on every
//! run and host.

#![forbid(unsafe_code)]

// docs/architecture.md lists these in the order in which they may use each other.
mod analysis;
mod api;
mod ast;
mod back;
mod builtins;
mod compiler;
mod constant;
#[cfg(feature = "cook")]
pub mod cook;
mod diagnostic;
mod interface;
mod language;
mod link;
mod lower;
#[cfg(feature = "lsp")]
pub mod lsp;
mod names;
mod optimize;
mod parse;
mod preprocess;
mod reflect;
mod resolve;
mod rewrite;
mod source;
mod support;
mod target;
mod types;
mod validate;

#[cfg(feature = "request")]
pub use api::request;
pub use api::{Checked, Compiler, Error, ErrorKind, Output, Program, Shader, Source, compile};
pub use ast::Settled;
pub use diagnostic::{
    Diagnostic, Explanation, Location, MessageFormat, Related, Replacement, Severity, explain, explanations,
};
pub use language::{Dialect, Resources, Stage, UnknownName, Version};
pub use reflect::{Reflection, reflection};
pub use source::{FileLoader, Include, Loader, MemoryLoader, NoIncludes, SourceText};
pub use target::{
    Approximations, BindingBase, BindingKind, InputOptions, Limits, MissingBindings, MslVersion,
    Optimization, OutputOptions, Preset, ShaderModel, SpirvOptions, Target, VulkanVersion, Warnings,
};

/// Runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
