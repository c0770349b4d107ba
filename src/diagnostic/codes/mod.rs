//! Every diagnostic code, with what `glkiln explain` says of it.
//!
//! A code's `wrong` and `fixed` examples are run by a test with `command`: the first must give the code,
//! and the second must not. An example is the text of the one file that the command names, or several
//! files, each after a line `//// NAME`.

/// One kind of fault.
#[derive(Debug)]
pub(crate) struct Code {
    pub id: &'static str,
    /// For a warning, the name by which it is allowed or denied.
    pub warning: Option<&'static str>,
}

/// What `glkiln explain` says of a code. It is apart from the code, so that a program which explains nothing has none.
#[derive(Debug)]
pub(crate) struct Lesson {
    pub code: &'static Code,
    pub explanation: &'static str,
    /// The arguments of `glkiln` that the examples are run with.
    pub command: &'static str,
    pub wrong: &'static str,
    pub fixed: &'static str,
}

/// Declares the codes of one phase. The doc comment is the explanation.
macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $name:ident = $id:literal {
        $(warning: $warning:literal,)? command: $command:expr, wrong: $wrong:expr, fixed: $fixed:expr $(,)?
    })*) => {
        $($(#[doc = $doc])+
        pub(crate) static $name: &super::Code = &super::Code {
            id: $id,
            warning: codes!(@name $($warning)?),
            };)*

        pub(super) static LESSONS: &[super::Lesson] = &[$(super::Lesson {
            code: $name,
            explanation: concat!($($doc, "\n"),+),
            command: $command,
            wrong: $wrong,
            fixed: $fixed,
        }),*];

        pub(super) static ALL: &[&super::Code] = &[$($name),*];
    };
    (@name) => { None };
    (@name $warning:literal) => { Some($warning) };
}

/// `E05xx`
pub(crate) mod bodies;
/// `E09xx`
pub(crate) mod cook;
/// `E04xx`
pub(crate) mod declarations;
/// `E00xx`
pub(crate) mod driver;
/// `E07xx`, and `W07xx`
pub(crate) mod legacy;
/// `E06xx`
pub(crate) mod link;
/// `E02xx`
pub(crate) mod parse;
/// `E01xx`
pub(crate) mod preprocess;
/// `E03xx`
pub(crate) mod resolve;
/// `E08xx`
pub(crate) mod spirv;
/// `W00xx`
pub(crate) mod warnings;

macro_rules! of_every_phase {
    ($list:ident) => {
        [
            driver::$list,
            preprocess::$list,
            parse::$list,
            resolve::$list,
            declarations::$list,
            bodies::$list,
            link::$list,
        ]
        .into_iter()
        .chain([legacy::$list, spirv::$list, cook::$list, warnings::$list])
        .flatten()
    };
}

pub(crate) fn all() -> impl Iterator<Item = &'static Code> {
    of_every_phase!(ALL).copied()
}

pub(crate) fn lessons() -> impl Iterator<Item = &'static Lesson> {
    of_every_phase!(LESSONS)
}
