//! The library's public face. `compiler.rs` does the work.

mod compiler;
#[cfg(feature = "cook")]
mod declared;
#[cfg(feature = "disassemble")]
mod disassembly;
mod error;
mod output;
mod program;
#[cfg(feature = "request")]
pub mod request;

pub use compiler::{Checked, Compiler, Source, compile};
#[cfg(feature = "cook")]
pub(crate) use declared::{Declared, Transcript};
pub use error::{Error, ErrorKind};
pub use output::{Output, Shader};
pub use program::Program;
