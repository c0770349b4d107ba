//! The versions of HLSL and MSL, and the host libraries whose conventions are known.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use crate::language::UnknownName;

macro_rules! version {
    ($(#[$doc:meta])* $name:ident, $noun:literal, $known:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u8, pub(crate) u8);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}.{}", self.0, self.1)
            }
        }

        impl FromStr for $name {
            type Err = UnknownName;

            fn from_str(text: &str) -> Result<$name, UnknownName> {
                let known = || $known.into_iter().flat_map(|(major, minors)| minors.map(move |minor| $name(major, minor)));
                let found = known().find(|version| version.to_string() == text.replace('_', "."));
                found.ok_or_else(|| UnknownName::new($noun, text, &known().join(", ")))
            }
        }
    };
}

version! {
    /// One of HLSL's shader models. It parses from `5.0` to `6.8`.
    ShaderModel, "shader model", [(5, 0..=1), (6, 0..=8)]
}

version! {
    /// A version of the Metal Shading Language. It parses from `2.0` to `4.0`.
    MslVersion, "MSL version", [(2, 0..=4), (3, 0..=2), (4, 0..=0)]
}

impl ShaderModel {
    /// Direct3D 11, which has no register spaces and few slots.
    pub(crate) const D3D11: ShaderModel = ShaderModel(5, 0);
    /// The default, and the last that FXC compiles.
    pub(crate) const LAST_OF_FXC: ShaderModel = ShaderModel(5, 1);
}

/// A host library that requires its own numbering of resources. It parses from `sdl3` or `sokol`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Preset {
    /// SDL 3's GPU API.
    Sdl3,
    /// sokol_gfx.
    Sokol,
}

impl FromStr for Preset {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Preset, UnknownName> {
        let found = [Preset::Sdl3, Preset::Sokol].into_iter().find(|preset| preset.to_string() == text);
        found.ok_or_else(|| UnknownName::new("preset", text, "sdl3 or sokol"))
    }
}
