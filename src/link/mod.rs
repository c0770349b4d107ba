//! From validated units to one program.

pub(crate) mod assign;
pub(crate) mod checks;
pub(crate) mod matching;
