//! `#version` and `#extension`.

use super::define::Definition;
use super::lexer::{Class, Lexer};
use super::{Preprocessor, codes};
use crate::diagnostic::{Report, nearest_name};
use crate::language::{Availability, Dialect, Extension, Extensions, Profile, Stage, Version};
use crate::source::Span;

/// Extensions that the preprocessor uses up. `#include` works without them, and a name in `#line` needs one.
const INCLUDE_EXTENSIONS: [Extension; 3] = [
    Extension::GOOGLE_include_directive,
    Extension::GOOGLE_cpp_style_line_directive,
    Extension::ARB_shading_language_include,
];

impl Preprocessor<'_> {
    /// Settles the version and the dialect, and reads the `#version` line if the file starts with one.
    pub(super) fn choose_language(&mut self, lexer: &mut Lexer<'_>) {
        let inherited = self.importer.map(|importer| importer.version);
        let mut version = inherited.or(self.ast.options.default_version).unwrap_or_default();
        let mut span = Span { file: self.file, start: 0, end: 0 };
        let mut ahead = lexer.ahead();
        let hash = ahead.next(&mut self.ast.names);
        ahead.in_directive = true;
        let word = ahead.next(&mut self.ast.names);
        if hash.class == Class::Directive && &self.ast.names[word.name] == "version" {
            self.keep("#version", &ahead);
            if let Some((kept, forced)) =
                self.kept.iter_mut().flatten().last().zip(self.ast.options.forced_version)
            {
                let profile = match forced.profile {
                    Profile::Es if forced.number > 100 => " es",
                    Profile::Compatibility if forced.number >= 150 => " compatibility",
                    _ => "",
                };
                kept.text = format!("#version {}{profile}", forced.number);
            }
            span = hash.site.span;
            let Some(written) = self.version(&mut span, &mut ahead) else {
                // Under a guessed version, every later error would be a guess too.
                self.stopped = true;
                return;
            };
            (version, self.has_version) = (written, true);
            ahead.in_directive = false;
            *lexer = ahead;
        }
        version = self.ast.options.forced_version.filter(|_| !self.input.internal).unwrap_or(version);
        self.language.version = version;
        self.language.dialect = match self.ast.options.dialect {
            _ if self.language.both_dialects || self.input.internal => Dialect::OpenGl,
            Some(dialect) => dialect,
            None if (self.input.prefer_vulkan || self.input.stage.is_some_and(Stage::needs_vulkan))
                && version.has_vulkan_dialect() =>
            {
                Dialect::Vulkan
            }
            None => Dialect::OpenGl,
        };
        if self.language.is_vulkan() && !version.has_vulkan_dialect() {
            let message =
                "Vulkan GLSL needs `#version 140` or `#version 310 es` at least, and the core profile";
            self.report(
                Report::new(codes::BAD_VERSION, span, message)
                    .help("pass `--dialect opengl` to read this file"),
            );
        }
    }

    /// Reads the rest of a `#version` line, and extends `span` over it.
    fn version(&mut self, span: &mut Span, lexer: &mut Lexer<'_>) -> Option<Version> {
        let number = lexer.next(&mut self.ast.names);
        if number.class != Class::Number {
            self.malformed(number, "a number", "#version");
            return None;
        }
        let profile = lexer.next(&mut self.ast.names);
        span.end = if profile.class == Class::End { number } else { profile }.site.span.end;
        self.expect_line_end(lexer, "#version");
        lexer.rest_of_line();
        let (digits, profile) = (&self.ast.names[number.name], profile.text(&self.ast.names));
        let number: u16 = digits.parse().ok().filter(|_| digits.len() == 3).unwrap_or(0);
        let (es, desktop) = (Version::ES.contains(&number), Version::DESKTOP.contains(&number));
        let fault = match &*profile {
            _ if !es && !desktop => format!("there is no version {digits} of GLSL"),
            "" if desktop => return Some(Version::desktop(number)),
            "" if number == 100 => return Some(Version::es(number)),
            _ if number < 150 => format!("version {number} takes no profile"),
            "es" if es => return Some(Version::es(number)),
            _ if es => format!("version {number} is written `#version {number} es`"),
            "core" => return Some(Version::desktop(number)),
            "compatibility" => return format!("{number}compatibility").parse().ok(),
            _ => format!("the profile of version {number} is `core` or `compatibility`, not `{profile}`"),
        };
        let known =
            "the versions are 110, 120, 130, 140, 150, 330, 400 to 460, 100, 300 es, 310 es and 320 es";
        self.report(Report::new(codes::BAD_VERSION, *span, fault).note(known));
        None
    }

    pub(super) fn misplaced_version(&mut self, span: Span) {
        let message = match self.has_version {
            true => "the version has already been given",
            false => "`#version` must come first, after nothing but comments",
        };
        let report = Report::new(codes::MISPLACED_VERSION, span, message);
        if self.has_version { self.report(report) } else { self.stop(report) }
    }

    pub(super) fn extension(&mut self, directive: Span, lexer: &mut Lexer<'_>) {
        self.keep("#extension", lexer);
        let [name, colon, behavior] = std::array::from_fn(|_| lexer.next(&mut self.ast.names));
        if name.class != Class::Word {
            return self.malformed(name, "the name of an extension", "#extension");
        } else if !colon.is(b':') {
            return self.malformed(colon, "`:`", "#extension");
        }
        let behavior = match &self.ast.names[behavior.name] {
            "require" => Behavior::Require,
            "enable" => Behavior::Enable,
            "warn" => Behavior::Warn,
            "disable" => Behavior::Disable,
            _ => return self.malformed(behavior, "`require`, `enable`, `warn` or `disable`", "#extension"),
        };
        self.expect_line_end(lexer, "#extension");
        let must_lead = Availability::es(300).allows(&self.language) && !self.language.is_vulkan();
        if must_lead && !self.language.both_dialects && !self.section.sites.is_empty() {
            let message =
                format!("in {}, `#extension` must come before all declarations", self.language.version);
            self.report(Report::new(codes::LATE_EXTENSION, directive, message));
        }
        let text = &self.ast.names[name.name];
        if behavior == Behavior::Disable && (text == "all" || text == Extension::ARB_texture_rectangle.name())
        {
            self.section.rectangles_disabled = true;
        }
        match Extension::from_name(text).filter(|extension| extension.is_supported(&self.language)) {
            Some(extension) if INCLUDE_EXTENSIONS.contains(&extension) => {
                return self.section.named_lines = behavior != Behavior::Disable;
            }
            Some(extension) if behavior == Behavior::Disable => _ = self.section.enabled.remove(extension),
            Some(extension) => {
                self.section.enabled.insert(extension);
                self.section.requested.insert(extension);
            }
            None if text != "all" && behavior != Behavior::Require && self.has_enough_reports() => return,
            None if text != "all" => return self.report(self.unsupported(text, name.site.span, behavior)),
            None if behavior == Behavior::Disable => self.section.enabled = Extensions::default(),
            None if behavior == Behavior::Warn => return,
            None => {
                let message = "`#extension all` takes only `warn` or `disable`";
                return self.report(Report::new(codes::MALFORMED_DIRECTIVE, name.site, message));
            }
        }
        self.apply_extensions();
    }

    /// `GL_ARB_texture_rectangle` is on by default. It is recorded only once one of its types is named, so
    /// that other shaders do not come to need it. Returns whether it is on now.
    pub(super) fn enable_rectangles(&mut self) -> bool {
        let extension = Extension::ARB_texture_rectangle;
        let on = extension.is_supported(&self.language) && !self.section.rectangles_disabled;
        if on {
            self.section.enabled.insert(extension);
            self.section.requested.insert(extension);
            self.apply_extensions();
        }
        on
    }

    fn apply_extensions(&mut self) {
        self.language.extensions = self.section.enabled;
        for implied in self.section.enabled.iter().flat_map(Extension::implies) {
            self.language.extensions.insert(*implied);
        }
        self.section.set_extensions(self.language.extensions);
        self.epoch += 1;
        if self.language.extensions.contains(Extension::EXT_gpu_shader4) {
            let unsigned = self.ast.names.intern("unsigned");
            self.symbol(unsigned).definition = Definition::Unsigned;
        }
    }

    fn unsupported(&self, name: &str, span: Span, behavior: Behavior) -> Report {
        if let Some(family) = Extension::refused_family(name)
            && matches!(behavior, Behavior::Require | Behavior::Enable)
        {
            return Report::new(
                codes::REFUSED_EXTENSION,
                span,
                format!("glkiln does not compile {family}, which `{name}` adds"),
            );
        }
        let code =
            if behavior == Behavior::Require { codes::REQUIRED_EXTENSION } else { codes::IGNORED_EXTENSION };
        let Some(known) = Extension::from_name(name) else {
            let names = Extension::ALL.iter().map(|extension| extension.name());
            let near = nearest_name(name, names).filter(|near| strsim::osa_distance(name, near) <= 2);
            return Report::new(code, span, format!("extension `{name}` is not supported")).suggest(near);
        };
        let report = Report::new(code, span, format!("{} cannot enable `{name}`", self.language.version));
        let mut other = self.language;
        other.dialect = if other.is_vulkan() { Dialect::OpenGl } else { Dialect::Vulkan };
        if known.is_supported(&other) {
            report.help(Availability::ALWAYS.only(other.dialect).advice(&self.language))
        } else if !self.has_version {
            report.help("the file has no `#version`: add one, or pass `--default-version` (100 for WebGL 1)")
        } else {
            report
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Behavior {
    Require,
    Enable,
    Warn,
    Disable,
}
