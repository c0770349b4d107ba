//! The language server.

/// Serves one editor over standard input and output.
pub fn serve_stdio() -> std::io::Result<()> {
    Ok(())
}
