//! Built-in functions and variables, as static tables.

mod lookup;
mod op;
mod state;
mod variable;
mod variables;
mod vocabulary;

use smallvec::SmallVec;

pub(crate) use lookup::{Lookup, Role};
pub(crate) use op::{Op, OpFlags};
pub(crate) use state::struct_named;
pub(crate) use variable::{Instance, Size};
pub(crate) use variables::BuiltinVariable;

use crate::source::Interner;
use crate::target::{Availability, Language, Resources, Stage, Stages};
use crate::types::{Constant, Direction, Precision, Qualifiers, Type, Types};

/// A family of overloads with one name and one availability.
#[derive(Debug)]
pub(crate) struct FunctionRow {
    pub name: &'static str,
    pub op: Op,
    pub availability: Availability,
    pub stages: Stages,
}

/// One overload.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub row: &'static FunctionRow,
    pub result: Type,
    pub parameters: SmallVec<[Type; 4]>,
}

impl Signature {
    /// Whether this overload exists there: its row does, and so do its types.
    pub fn is_available(&self, language: &Language) -> bool {
        self.row.availability.allows(language)
    }
}

impl FunctionRow {
    /// The overload whose parameters are exactly `arguments`. This is the fast path.
    pub fn exact(&'static self, _arguments: &[Type], _types: &Types) -> Option<Signature> {
        None
    }

    /// Every overload of the row.
    pub fn signatures(&'static self, _types: &mut Types) -> Vec<Signature> {
        Vec::new()
    }
}

/// The rows with this name, in any version.
pub(crate) fn functions_named(_name: &str) -> impl Iterator<Item = &'static FunctionRow> + Clone + use<> {
    [].iter()
}

/// The rows for an operation, under all its names.
pub(crate) fn functions_of(_op: Op) -> impl Iterator<Item = &'static FunctionRow> + Clone {
    [].iter()
}

pub(crate) fn all_functions() -> impl Iterator<Item = &'static FunctionRow> {
    [].iter()
}

/// The overload of `op` that `language` would call for exactly these arguments. Its row has the spelling.
pub(crate) fn spelling(
    op: Op,
    arguments: &[Type],
    types: &Types,
    language: &Language,
    stage: Stage,
) -> Option<Signature> {
    (functions_of(op).filter(|row| row.stages.has(stage)))
        .find_map(|row| row.exact(arguments, types).filter(|signature| signature.is_available(language)))
}
