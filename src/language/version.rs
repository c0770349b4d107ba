//! Versions, profiles and dialects of GLSL.

use std::fmt;
use std::str::FromStr;

/// The error from parsing a stage, version, dialect or target that does not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    message: String,
}

impl UnknownName {
    pub(crate) fn new(kind: &str, text: &str, known: &str) -> UnknownName {
        UnknownName { message: format!("unknown {kind} `{text}`: expected {known}") }
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for UnknownName {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Profile {
    /// From 1.40 on, unless the shader asks for compatibility.
    Core,
    /// Every desktop version before 1.40, and later ones on request.
    Compatibility,
    Es,
}

/// A version of GLSL with its profile. It parses from `330`, `150compatibility`, `100` or `300es`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    pub(crate) number: u16,
    pub(crate) profile: Profile,
}

impl Version {
    pub(crate) const DESKTOP: [u16; 13] = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
    pub(crate) const ES: [u16; 4] = [100, 300, 310, 320];

    /// A desktop version in its default profile.
    pub(crate) const fn desktop(number: u16) -> Version {
        Version { number, profile: if number < 140 { Profile::Compatibility } else { Profile::Core } }
    }

    pub(crate) const fn es(number: u16) -> Version {
        Version { number, profile: Profile::Es }
    }

    pub(crate) fn is_es(self) -> bool {
        self.profile == Profile::Es
    }

    /// Whether the Vulkan dialect exists for this version.
    pub(crate) fn has_vulkan_dialect(self) -> bool {
        match self.profile {
            Profile::Es => self.number >= 310,
            Profile::Core => true,
            Profile::Compatibility => false,
        }
    }
}

impl Default for Version {
    fn default() -> Version {
        Version::desktop(110)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let es = if self.is_es() { " ES" } else { "" };
        write!(f, "GLSL{es} {}.{:02}", self.number / 100, self.number % 100)
    }
}

impl FromStr for Version {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Version, UnknownName> {
        let (number, profile) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let number: u16 = number.parse().unwrap_or(0);
        let desktop = Version::DESKTOP.contains(&number);
        match profile.trim() {
            "" | "es" if Version::ES.contains(&number) => Ok(Version::es(number)),
            "" if desktop => Ok(Version::desktop(number)),
            "core" if desktop && number >= 150 => Ok(Version::desktop(number)),
            "compatibility" if desktop && number >= 150 => {
                Ok(Version { number, profile: Profile::Compatibility })
            }
            _ => Err(UnknownName::new("version", text, "110 to 460, 100, 300es, 310es or 320es")),
        }
    }
}

/// Whose rules a source is read by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Dialect {
    /// GLSL as OpenGL, OpenGL ES and WebGL read it.
    #[default]
    OpenGl,
    /// GLSL with `GL_KHR_vulkan_glsl`.
    Vulkan,
}

impl FromStr for Dialect {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Dialect, UnknownName> {
        match text {
            "opengl" => Ok(Dialect::OpenGl),
            "vulkan" => Ok(Dialect::Vulkan),
            _ => Err(UnknownName::new("dialect", text, "opengl or vulkan")),
        }
    }
}
