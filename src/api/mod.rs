//! The library's public face. `compiler.rs` does the work.

mod compiler;
mod error;
mod output;
mod program;

pub use compiler::{Checked, Compiler, Source, compile};
pub use error::{Error, ErrorKind};
pub use output::{Output, Shader};
pub use program::Program;
