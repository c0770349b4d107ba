//! A GLSL compiler.

#![forbid(unsafe_code)]
#![allow(dead_code, unused_imports)]

mod source;

mod diagnostic;

mod target;

mod types;

mod builtins;

mod ast;

mod preprocess;

mod parse;

mod constant;

mod resolve;

mod pass;

mod analysis;

mod validate;

mod link;

mod optimize;

mod names;

mod reflect;

mod legacy;

mod emit;

mod compiler;

mod api;

#[cfg(feature = "cook")]
pub mod cook;
#[cfg(feature = "lsp")]
pub mod lsp;

pub use api::*;
pub use diagnostic::*;
pub use reflect::*;
pub use source::*;
pub use target::*;

/// Runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
