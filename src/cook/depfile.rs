//! Dependency files, as Make and Ninja read them.

use std::fmt::Write;
use std::path::Path;

use super::CookError;

/// A rule saying that `outputs` depend on `inputs`.
///
/// With `phony`, each input also gets an empty rule, so that Make goes on when one has been deleted.
/// A name with a control character, `;`, `=` or `|` cannot be written in this format, and is refused.
///
/// ```
/// let rule = glkiln::cook::depfile(&["a.spv"], &["my shaders/a.frag"], false)?;
/// assert_eq!(rule, "a.spv: my\\ shaders/a.frag\n");
/// # Ok::<(), glkiln::cook::CookError>(())
/// ```
pub fn depfile(
    outputs: &[impl AsRef<Path>],
    inputs: &[impl AsRef<Path>],
    phony: bool,
) -> Result<String, CookError> {
    let outputs = outputs.iter().map(|path| escape(path.as_ref())).collect::<Result<Vec<_>, _>>()?;
    let inputs = inputs.iter().map(|path| escape(path.as_ref())).collect::<Result<Vec<_>, _>>()?;
    let mut text = format!("{}: {}\n", outputs.join(" "), inputs.join(" "));
    for input in inputs.iter().filter(|_| phony) {
        let _ = writeln!(text, "{input}:");
    }
    Ok(text)
}

fn escape(path: &Path) -> Result<String, CookError> {
    // Make reads `;`, `=` and `|` as syntax, and has no escape for them that Ninja shares.
    let name = path.to_str().filter(|name| !name.contains(|c: char| c.is_control() || ";=|".contains(c)));
    let name = name.ok_or_else(|| CookError::Refused(format!("a depfile cannot name {path:?}")))?;
    let mut escaped = String::new();
    for c in name.chars() {
        match c {
            // Backslashes before a space are doubled, so that they do not escape its escape.
            ' ' => escaped
                .extend(std::iter::repeat_n('\\', escaped.len() - escaped.trim_end_matches('\\').len() + 1)),
            '#' | ':' => escaped.push('\\'),
            '$' => escaped.push('$'),
            _ => {}
        }
        escaped.push(c);
    }
    Ok(escaped)
}
