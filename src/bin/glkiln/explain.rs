//! `glkiln explain`.

use itertools::Itertools;

use crate::Failure;
use crate::terminal::print;

pub(crate) fn explain(code: Option<&str>) -> Result<(), Failure> {
    let Some(code) = code else {
        return print(glkiln::explanations().sorted_by_key(glkiln::Explanation::code).map(summary).join(""));
    };
    let unknown = || {
        Failure::usage(format!("no diagnostic has the code or name `{code}`: `glkiln explain` lists them"))
    };
    print(glkiln::explain(code).ok_or_else(unknown)?.to_string())
}

/// The code, its name if it is a warning, and the first sentence of its text.
fn summary(code: glkiln::Explanation) -> String {
    let text = code.text().replace('\n', " ");
    let name = code.warning().map(|name| format!("{name}: ")).unwrap_or_default();
    format!("{}  {name}{}\n", code.code(), text.split_inclusive(". ").next().unwrap_or_default().trim_end())
}
