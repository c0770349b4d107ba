//! Dependency files, as Make and Ninja read them.

use std::fmt::Write;
use std::path::Path;

use super::CookError;
use crate::source::SourceText;

/// Make reads `;`, `=` and `|` as syntax, and Ninja 1.11 ends a name at the others. They share no escape for any.
const UNWRITABLE: &str = ";=|\"&'*<>?^`";

/// A rule saying that `outputs` depend on `inputs`.
///
/// With `phony`, each input also gets an empty rule, so that Make goes on when one has been deleted.
/// A name that Make and Ninja would not both read back is refused: `docs/build-systems.md` lists the characters.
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
    if let Some(pattern) = outputs.iter().map(AsRef::as_ref).find(|path| path.to_string_lossy().contains('%'))
    {
        return Err(refuse(pattern, "Make takes a target with `%` for a pattern"));
    }
    let outputs = outputs.iter().map(|path| escape(path.as_ref())).collect::<Result<Vec<_>, _>>()?;
    let inputs = inputs.iter().map(|path| escape(path.as_ref())).collect::<Result<Vec<_>, _>>()?;
    let mut text = format!("{}: {}\n", outputs.join(" "), inputs.join(" "));
    for input in inputs.iter().filter(|input| phony && !input.contains('%')) {
        let _ = writeln!(text, "{input}:");
    }
    Ok(text)
}

fn refuse(path: &Path, reason: &str) -> CookError {
    CookError::Refused(format!(
        "a depfile cannot name {path:?}: {reason}. Rename it, or give a relative path that leaves that part out"
    ))
}

/// Why Make or Ninja would read another name than this, however it is escaped.
fn obstacle(name: &str) -> Option<String> {
    let matches_others =
        || glob::glob(name).is_ok_and(|found| found.flatten().any(|it| it != Path::new(name)));
    if let Some(c) = name.chars().find(|c| c.is_control() || UNWRITABLE.contains(*c)) {
        return Some(format!("Make and Ninja share no way to write {c:?}"));
    }
    let reason = match name {
        _ if name.ends_with(['\\', ':', ' '])
            || ["\\#", "\\:", "\\$", "\\%"].iter().any(|pair| name.contains(pair)) =>
        {
            "Make and Ninja share no way to write a backslash, a colon or a space there"
        }
        _ if name.starts_with('~') => "Make takes its `~` for a home folder",
        _ if name.ends_with(')') && name.contains('(') => "Make takes it for a member of an archive",
        _ if name.contains('[') && matches_others() => {
            "Make takes it for a pattern, which another file matches"
        }
        _ => return None,
    };
    Some(reason.to_owned())
}

fn escape(path: &Path) -> Result<String, CookError> {
    let name = SourceText::name_of(path);
    if let Some(reason) =
        path.to_str().map_or_else(|| Some("it is not Unicode".to_owned()), |_| obstacle(&name))
    {
        return Err(refuse(path, &reason));
    }
    let mut escaped = String::new();
    for c in name.chars() {
        match c {
            // Backslashes before a space are doubled, so that they do not escape its escape.
            ' ' => escaped
                .extend(std::iter::repeat_n('\\', escaped.len() - escaped.trim_end_matches('\\').len() + 1)),
            // Both know a drive's colon.
            ':' if cfg!(windows) && escaped.len() == 1 => {}
            '#' | ':' => escaped.push('\\'),
            '$' => escaped.push('$'),
            _ => {}
        }
        escaped.push(c);
    }
    Ok(escaped)
}
