//! Why a cook could not be carried out.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::diagnostic::Diagnostic;

/// A failure of the cook as a whole. The output folder still holds a complete cook, if it ever did.
///
/// An error in a shader is not one of these: it is among the diagnostics of a [`Summary`](super::Summary).
#[derive(Debug)]
#[non_exhaustive]
pub enum CookError {
    /// The manifest has mistakes.
    Manifest(Vec<Diagnostic>),
    /// A file could not be read or written.
    Io {
        /// The file.
        path: PathBuf,
        /// The cause.
        error: io::Error,
    },
    /// What was asked does not make sense, such as a merge of shards that do not belong together.
    Refused(String),
}

impl fmt::Display for CookError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            CookError::Manifest(mistakes) => mistakes.iter().try_for_each(|mistake| writeln!(f, "{mistake}")),
            CookError::Io { path, error } => write!(f, "{}: {error}", path.display()),
            CookError::Refused(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for CookError {}

/// Says which file an I/O error is about.
pub(super) trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T, CookError>;
}

impl<T, E: Into<io::Error>> AtPath<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T, CookError> {
        self.map_err(|error| CookError::Io { path: path.to_owned(), error: error.into() })
    }
}
