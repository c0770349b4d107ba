//! Files, the origin of every token, interned names and the include loader.

mod interner;
mod lines;
mod loader;
mod map;
mod origin;

pub(crate) use interner::{Interner, Name};
pub(crate) use lines::{LineTable, Numbered};
#[cfg(feature = "lsp")]
pub(crate) use loader::normalize;
pub use loader::{FileLoader, Include, Loader, MemoryLoader, NoIncludes, SourceText};
pub(crate) use map::{LineDirective, SourceFile, SourceMap};
pub(crate) use origin::{Expansion, ExpansionId, FileId, Origin, Place, Span, TokenSite};
