//! What `glkiln explain` says of a code.

use std::fmt;

use super::codes::{self, Lesson};

/// The meaning of a diagnostic code, with an example and its fix. It prints as `glkiln explain` shows it.
#[derive(Clone, Copy, Debug)]
pub struct Explanation(&'static Lesson);

/// Explains a code, such as `E0312`, or a warning by its name.
///
/// ```
/// let explanation = glkiln::explain("E0312").unwrap();
/// assert!(explanation.text().contains("member"));
/// ```
pub fn explain(code: &str) -> Option<Explanation> {
    explanations().find(|known| known.code().eq_ignore_ascii_case(code) || known.warning() == Some(code))
}

/// Every diagnostic code.
pub fn explanations() -> impl Iterator<Item = Explanation> {
    codes::lessons().map(Explanation)
}

impl Explanation {
    /// The code.
    pub fn code(&self) -> &'static str {
        self.0.code.id
    }

    /// For a warning, the name by which it is allowed or denied.
    pub fn warning(&self) -> Option<&'static str> {
        self.0.code.warning
    }

    /// What the fault is, in Markdown.
    pub fn text(&self) -> String {
        self.0.explanation.lines().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// The arguments of `glkiln` that the examples are run with. It is empty for a fault that has no example.
    pub fn command(&self) -> &'static str {
        self.0.command
    }

    /// An example of the fault: the one file that the command names, or several, each after `//// NAME`.
    pub fn wrong(&self) -> &'static str {
        self.0.wrong
    }

    /// The example, fixed.
    pub fn fixed(&self) -> &'static str {
        self.0.fixed
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.warning() {
            Some(name) => writeln!(f, "{} ({name})\n", self.code())?,
            None => writeln!(f, "{}\n", self.code())?,
        }
        write!(f, "{}", self.text())?;
        if self.command().is_empty() {
            return Ok(());
        }
        let wrong = format!("`glkiln {}` reports this:", self.command());
        for (heading, example) in [(&*wrong, self.wrong()), ("Fixed:", self.fixed())] {
            writeln!(f, "\n{heading}\n")?;
            for line in example.trim_matches('\n').lines() {
                writeln!(f, "{}", format!("    {line}").trim_end())?;
            }
        }
        Ok(())
    }
}
