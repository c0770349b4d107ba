//! The options of `compile`, as keys of a manifest.

use itertools::Itertools;

use super::item::{Item, Parsed};
use crate::cook::Value;
use crate::diagnostic::explanations;
use crate::language::Stage;
use crate::target::{InputOptions, Optimization, OutputOptions, Target};

/// How one program is compiled for one target.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// Folders to search, as the manifest writes them.
    pub include: Vec<String>,
    /// Whether includes must lie in the manifest's folder or in an include folder.
    pub confine_includes: bool,
    /// The stage of sources whose names do not say.
    pub stage: Option<Stage>,
    pub input: InputOptions,
    /// Specialisation constants that have one value in every variant.
    pub spec: Vec<(String, String)>,
    pub output: OutputOptions,
}

type Setter = fn(&mut Settings, Item<'_>) -> Parsed<()>;

/// A key replaces its field, extends it with a list, or merges a table into it.
macro_rules! options {
    ($($key:literal => $operator:ident($($field:ident).+, $reader:expr),)*) => {
        &[$(($key, |settings, item| {
            options!(@set settings.$($field).+, $operator, item, $reader);
            Ok(())
        })),*]
    };
    (@set $field:expr, replace, $item:ident, $reader:expr) => { $field = $reader($item)?.into() };
    (@set $field:expr, extend, $item:ident, $reader:expr) => { $field.extend($item.list($reader)?) };
    (@set $field:expr, merge, $item:ident, $reader:expr) => {
        for entry in $item.entries()? {
            $reader(&mut $field, entry)?;
        }
    };
}

static OPTIONS: &[(&str, Setter)] = options! {
    "include" => extend(include, Item::text),
    "confine_includes" => replace(confine_includes, Item::flag),
    "stage" => replace(stage, |item: Item<'_>| item.name::<Stage>(&Stage::all().map(|stage| stage.row().name).collect_vec())),
    "dialect" => replace(input.dialect, |item: Item<'_>| item.name::<crate::Dialect>(&["opengl", "vulkan"])),
    "default_version" => replace(input.default_version, |item: Item<'_>| item.name::<crate::Version>(&[])),
    "defines" => merge(input.defines, |list, entry| assign(list, entry, Value::macro_text)),
    "no_highp" => replace(input.no_highp, Item::flag),
    "allow_warnings" => replace(input.warnings.allow_all, Item::flag),
    "deny_warnings" => replace(input.warnings.deny_all, Item::flag),
    "allow" => extend(input.warnings.allow, warning),
    "deny" => extend(input.warnings.deny, warning),
    "resources" => merge(input.resources, resource),
    "limits" => merge(input.limits, limit),
    "spec" => merge(spec, |list, entry| assign(list, entry, Value::to_string)),
    "target_env" => replace(output.vulkan_version, |item: Item<'_>| item.name::<crate::VulkanVersion>(&[])),
    "shader_model" => replace(output.shader_model, |item: Item<'_>| item.name::<crate::ShaderModel>(&[])),
    "msl_version" => replace(output.msl_version, |item: Item<'_>| item.name::<crate::MslVersion>(&[])),
    "framebuffer_fetch" => replace(output.framebuffer_fetch, Item::flag),
    "preset" => replace(output.preset, |item: Item<'_>| item.name::<crate::Preset>(&["sdl3", "sokol"])),
    "optimize" => replace(output.optimization, optimization),
    "keep" => extend(output.keep, Item::text),
    "separable" => replace(output.separable, Item::flag),
    "minify" => replace(output.minify, Item::flag),
    "line_directives" => replace(output.line_directives, Item::flag),
    "debug_info" => replace(output.debug_info, Item::flag),
    "strip" => replace(output.strip, Item::flag),
    "flip_y" => replace(output.flip_y, Item::flag),
    "depth_to_gl" => replace(output.depth_to_gl, Item::flag),
    "depth_to_zero_one" => replace(output.depth_to_zero_one, Item::flag),
    "flip_frag_coord" => replace(output.flip_frag_coord, Item::flag),
    "extensions" => replace(output.extensions, |item: Item<'_>| item.list(Item::text)),
    "loop_cap" => replace(output.approximations.loop_cap, Item::integer::<u32>),
    "texture_size_uniforms" => replace(output.approximations.texture_size_uniforms, Item::flag),
    "flat_as_smooth" => replace(output.approximations.flat_as_smooth, Item::flag),
    "unsigned_as_signed" => replace(output.approximations.unsigned_as_signed, Item::flag),
};

impl Settings {
    /// Whether the two differ only in what happens after specialisation.
    pub fn reads_like(&self, other: &Settings) -> bool {
        let Settings { include, confine_includes, stage, input, spec, output: _ } = self;
        (include, confine_includes, stage, input, spec)
            == (&other.include, &other.confine_includes, &other.stage, &other.input, &other.spec)
    }

    /// Applies one key. `others` are the keys of its table that are no options.
    pub(super) fn set(&mut self, item: Item<'_>, others: &[&str]) -> Parsed<()> {
        let Some((_, set)) = OPTIONS.iter().find(|(key, _)| *key == item.key) else {
            let known: Vec<&str> =
                others.iter().copied().chain(OPTIONS.iter().map(|(key, _)| *key)).collect();
            return Err(item.unknown_key("key", &known).into());
        };
        // The narrower table's word on a warning stands.
        let warnings = &mut self.input.warnings;
        if let "allow" | "deny" = item.key {
            let names = item.list(Item::text)?;
            warnings.allow.retain(|name| !names.contains(name));
            warnings.deny.retain(|name| !names.contains(name));
        }
        set(self, item)
    }
}

/// Advice that names flags of the command, with the keys that stand for them in a manifest.
pub(crate) fn with_keys(help: &str) -> String {
    let flags = help.split('`').skip(1).step_by(2).filter_map(|quoted| quoted.split([' ', '=']).next());
    let key_of = |flag: &str| {
        let name = match flag {
            "-I" => "include".to_owned(),
            "--resource" | "--limit" => format!("{}s", &flag[2..]),
            _ => flag.strip_prefix("--")?.replace('-', "_"),
        };
        OPTIONS.iter().any(|(key, _)| *key == name).then(|| format!("`{name}`"))
    };
    match flags.filter_map(key_of).unique().join(" and ") {
        keys if keys.is_empty() => help.to_owned(),
        keys => format!("{help} (in the manifest: {keys})"),
    }
}

pub(super) fn target_names() -> Vec<&'static str> {
    Target::all().map(Target::name).collect()
}

fn assign(list: &mut Vec<(String, String)>, entry: Item<'_>, spell: fn(&Value) -> String) -> Parsed<()> {
    let name = entry.identifier()?;
    list.retain(|(known, _)| *known != name);
    list.push((name, spell(&entry.value()?)));
    Ok(())
}

fn warning(item: Item<'_>) -> Parsed<String> {
    let name = item.text()?;
    let known: Vec<&str> = explanations().filter_map(|code| code.warning()).collect();
    if !known.contains(&&*name) {
        let report = item.misspelled(&name, format!("no warning is named `{name}`"), &known);
        return Err(report.help("`glkiln explain` lists the warnings").into());
    }
    Ok(name)
}

fn optimization(item: Item<'_>) -> Parsed<Optimization> {
    match item.value()? {
        Value::Integer(0) | Value::Bool(false) => Ok(Optimization::Off),
        Value::Integer(1) | Value::Bool(true) => Ok(Optimization::On),
        _ => Err(item.mistake("`optimize` takes 0 or 1").into()),
    }
}

fn resource(resources: &mut crate::Resources, entry: Item<'_>) -> Parsed<()> {
    Ok(resources.set(entry.key, entry.integer()?).map_err(|error| entry.bad_key(error))?)
}

fn limit(limits: &mut crate::Limits, entry: Item<'_>) -> Parsed<()> {
    Ok(limits.set(entry.key, entry.integer()?).map_err(|error| entry.bad_key(error))?)
}

#[cfg(all(test, feature = "request"))]
mod tests {
    #[test]
    fn every_option_of_a_manifest_is_one_of_a_request() {
        let is_unknown = |key: &&str| {
            let request = crate::api::request::Request::parse(&format!(
                r#"{{"sources": [], "options": {{"{key}": true}}}}"#
            ));
            request
                .unwrap()
                .compile(std::sync::Arc::new(crate::NoIncludes))
                .to_json()
                .contains("no such option")
        };
        // A request finds its includes through a callback.
        let keys = super::OPTIONS.iter().map(|(key, _)| *key);
        assert_eq!(keys.filter(is_unknown).collect::<Vec<_>>(), ["include", "confine_includes"]);
    }
}
