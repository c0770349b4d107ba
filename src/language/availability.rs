//! Where a keyword, feature or built-in exists.

use super::{Dialect, Extension, Extensions, Profile, Version};

/// The language in force at one place in a source, or that of a target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Language {
    pub version: Version,
    pub dialect: Dialect,
    /// Set in a program file, which may use what either dialect has.
    pub both_dialects: bool,
    /// OpenGL's GLSL with `GL_ARB_gl_spirv`.
    pub gl_spirv: bool,
    /// With everything that they imply.
    pub extensions: Extensions,
}

impl Language {
    pub fn new(version: Version) -> Language {
        Language { version, ..Language::default() }
    }

    pub fn is_es(&self) -> bool {
        self.version.is_es()
    }

    pub fn is_vulkan(&self) -> bool {
        self.dialect == Dialect::Vulkan
    }

    pub fn is_compatibility(&self) -> bool {
        self.version.profile == Profile::Compatibility
            || !self.is_es() && self.extensions.contains(Extension::ARB_compatibility)
    }
}

const NEVER: u16 = u16::MAX;

/// The versions that have something, and the extensions that add it to others.
///
/// ```text
/// Availability::since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5])
/// Availability::since(110, 100).until_core(140).until_es(300)
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Availability {
    desktop: u16,
    es: u16,
    core_end: u16,
    es_end: u16,
    pub extensions: &'static [Extension],
    pub dialect: Option<Dialect>,
    /// Whether `GL_ARB_gl_spirv` brings it to OpenGL's dialect.
    in_gl_spirv: bool,
}

impl Availability {
    pub const ALWAYS: Availability = Availability::since(110, 100);
    pub const NOWHERE: Availability = Availability::since(NEVER, NEVER);

    pub const fn since(desktop: u16, es: u16) -> Availability {
        Availability {
            desktop,
            es,
            core_end: NEVER,
            es_end: NEVER,
            extensions: &[],
            dialect: None,
            in_gl_spirv: false,
        }
    }

    pub const fn desktop(version: u16) -> Availability {
        Availability::since(version, NEVER)
    }

    pub const fn es(version: u16) -> Availability {
        Availability::since(NEVER, version)
    }

    /// Only with one of these extensions.
    pub const fn with(extensions: &'static [Extension]) -> Availability {
        Availability::NOWHERE.or(extensions)
    }

    /// Also wherever one of these extensions is enabled.
    pub const fn or(self, extensions: &'static [Extension]) -> Availability {
        Availability { extensions, ..self }
    }

    /// Gone from the core profile from this version on, whatever is enabled.
    pub const fn until_core(self, version: u16) -> Availability {
        Availability { core_end: version, ..self }
    }

    /// Gone from ES from this version on, whatever is enabled.
    pub const fn until_es(self, version: u16) -> Availability {
        Availability { es_end: version, ..self }
    }

    pub const fn only(self, dialect: Dialect) -> Availability {
        Availability { dialect: Some(dialect), ..self }
    }

    pub const fn or_gl_spirv(self) -> Availability {
        Availability { in_gl_spirv: true, ..self }
    }

    pub fn allows(&self, language: &Language) -> bool {
        self.fits_dialect(language)
            && !self.is_removed(language)
            && (self
                .first_version(language.is_es())
                .is_some_and(|first| first.number <= language.version.number)
                || self.extensions.iter().any(|extension| language.extensions.contains(*extension)))
    }

    pub fn fits_dialect(&self, language: &Language) -> bool {
        language.both_dialects
            || self.in_gl_spirv && language.gl_spirv
            || self.dialect.is_none_or(|dialect| dialect == language.dialect)
    }

    pub fn is_removed(&self, language: &Language) -> bool {
        let number = language.version.number;
        if language.is_es() {
            number >= self.es_end
        } else {
            number >= self.core_end && !language.is_compatibility()
        }
    }

    /// The first ES or desktop version that has this without an extension.
    pub fn first_version(&self, es: bool) -> Option<Version> {
        let version = if es { Version::es(self.es) } else { Version::desktop(self.desktop) };
        (version.number != NEVER).then_some(version)
    }

    /// What a user of `language`, which lacks this, can do to get it.
    pub fn advice(&self, language: &Language) -> String {
        if !self.fits_dialect(language) {
            return match language.dialect {
                Dialect::OpenGl => "it belongs to Vulkan GLSL: pass `--dialect vulkan`",
                Dialect::Vulkan => "it belongs to OpenGL's GLSL: pass `--dialect opengl`",
            }
            .to_owned();
        }
        if self.is_removed(language) {
            return match language.version.profile {
                Profile::Es => format!("it was removed in {}", Version::es(self.es_end)),
                _ => format!(
                    "from {} on, only the compatibility profile has it",
                    Version::desktop(self.core_end)
                ),
            };
        }
        let version = self.first_version(language.is_es()).map(|first| {
            format!(
                "`#version {}{}`",
                first.number,
                if first.is_es() && first.number > 100 { " es" } else { "" }
            )
        });
        let extension = (self.extensions.iter())
            .find(|extension| extension.is_supported(language))
            .map(|extension| format!("`#extension {} : enable`", extension.name()));
        match (version, extension) {
            (Some(version), Some(extension)) => format!("it needs {version} or {extension}"),
            (Some(cure), None) | (None, Some(cure)) => format!("it needs {cure}"),
            (None, None) => match (self.first_version(!language.is_es()), self.extensions.first()) {
                (Some(other), _) if other.is_es() => format!("only GLSL ES has it, from {other} on"),
                (Some(_), _) => "no version of GLSL ES has it".to_owned(),
                (None, Some(other)) => {
                    format!("it needs {}, which {} cannot enable", other.name(), language.version)
                }
                (None, None) => "no version has it".to_owned(),
            },
        }
    }
}
