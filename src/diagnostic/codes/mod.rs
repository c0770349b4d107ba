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
            explanation: concat!($($doc, "\n"),+),
            command: $command,
            wrong: $wrong,
            fixed: $fixed,
        };)*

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

pub(crate) fn all() -> impl Iterator<Item = &'static Code> {
    [
        driver::ALL,
        preprocess::ALL,
        parse::ALL,
        resolve::ALL,
        declarations::ALL,
        bodies::ALL,
        link::ALL,
        legacy::ALL,
        spirv::ALL,
        cook::ALL,
        warnings::ALL,
    ]
    .into_iter()
    .flatten()
    .copied()
}
