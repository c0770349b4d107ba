//! The options of a request, under the names that a manifest has for them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use serde::Deserialize;
use serde_json::Value;

use crate::diagnostic::codes;
use crate::language::Stage;
use crate::target::{InputOptions, Optimization, OutputOptions};

/// Every option, for the input and for the output. `docs/manifest.md` describes each.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Options(BTreeMap<String, Value>);

/// What the options come to.
#[derive(Default)]
pub(super) struct Settings {
    pub stage: Option<Stage>,
    pub input: InputOptions,
    pub spec: Vec<(String, String)>,
    pub output: OutputOptions,
}

type Checked<T> = Result<T, String>;

impl Options {
    /// Reads a JSON object.
    pub fn parse(json: &str) -> Result<Options, crate::Error> {
        serde_json::from_str(json)
            .map_err(|error| super::refusal(format!("the options are no JSON object: {error}")))
    }

    pub(super) fn settings(&self) -> Result<Settings, crate::Error> {
        let mut settings = Settings::default();
        for (key, value) in self.0.iter().filter(|(_, value)| !value.is_null()) {
            settings.set(key, value).map_err(|fault| super::refusal(format!("option `{key}`: {fault}")))?;
        }
        Ok(settings)
    }
}

impl Settings {
    fn set(&mut self, key: &str, value: &Value) -> Checked<()> {
        let Settings { stage, input, spec, output } = self;
        match key {
            "target" => output.target = name(value)?,
            "stage" => *stage = Some(name(value)?),
            "dialect" => input.dialect = Some(name(value)?),
            "default_version" => input.default_version = Some(name(value)?),
            "defines" => {
                input.defines = table(value, |it| {
                    it.as_bool().map_or_else(|| text(it), |it| Ok(u8::from(it).to_string()))
                })?
            }
            "spec" => *spec = table(value, text)?,
            "allow" => input.warnings.allow = list(value, warning)?,
            "deny" => input.warnings.deny = list(value, warning)?,
            "resources" => table(value, number)?
                .iter()
                .try_for_each(|(name, it)| input.resources.set(name, *it))
                .map_err(message)?,
            "limits" => table(value, number)?
                .iter()
                .try_for_each(|(name, it)| input.limits.set(name, *it))
                .map_err(message)?,
            "target_env" => output.vulkan_version = name(value)?,
            "shader_model" => output.shader_model = Some(name(&with_point(value))?),
            "msl_version" => output.msl_version = Some(name(&with_point(value))?),
            "preset" => output.preset = Some(name(value)?),
            "optimize" => {
                output.optimization = match &*text(value)? {
                    "0" | "false" => Optimization::Off,
                    "1" | "true" => Optimization::On,
                    _ => return Err("expected 0 or 1".to_owned()),
                }
            }
            "keep" => output.keep = list(value, text)?,
            "extensions" => output.extensions = Some(list(value, text)?),
            "loop_cap" => output.approximations.loop_cap = Some(number(value)?),
            _ => {
                *self.flag(key).ok_or("there is no such option")? =
                    value.as_bool().ok_or("expected `true` or `false`")?
            }
        }
        Ok(())
    }

    fn flag(&mut self, key: &str) -> Option<&mut bool> {
        let Settings { input, output, .. } = self;
        Some(match key {
            "no_highp" => &mut input.no_highp,
            "allow_warnings" => &mut input.warnings.allow_all,
            "deny_warnings" => &mut input.warnings.deny_all,
            "trace_resolve" => &mut input.trace_resolve,
            "reflect" => &mut output.reflect,
            "framebuffer_fetch" => &mut output.framebuffer_fetch,
            "separable" => &mut output.separable,
            "minify" => &mut output.minify,
            "line_directives" => &mut output.line_directives,
            "debug_info" => &mut output.debug_info,
            "strip" => &mut output.strip,
            "flip_y" => &mut output.flip_y,
            "depth_to_gl" => &mut output.depth_to_gl,
            "depth_to_zero_one" => &mut output.depth_to_zero_one,
            "flip_frag_coord" => &mut output.flip_frag_coord,
            "texture_size_uniforms" => &mut output.approximations.texture_size_uniforms,
            "flat_as_smooth" => &mut output.approximations.flat_as_smooth,
            "unsigned_as_signed" => &mut output.approximations.unsigned_as_signed,
            _ => return None,
        })
    }
}

fn message(error: impl Display) -> String {
    error.to_string()
}

fn text(value: &Value) -> Checked<String> {
    match value {
        Value::String(text) if text.contains(['\n', '\r']) => Err("a value must be one line".to_owned()),
        Value::String(text) => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err("expected text, a number, `true` or `false`".to_owned()),
    }
}

/// JavaScript writes `6.0` as `6`.
fn with_point(value: &Value) -> Value {
    value.as_u64().map_or_else(|| value.clone(), |whole| format!("{whole}.0").into())
}

fn name<T: FromStr<Err: Display>>(value: &Value) -> Checked<T> {
    text(value)?.parse().map_err(message)
}

fn number<T: TryFrom<i64>>(value: &Value) -> Checked<T> {
    value
        .as_i64()
        .and_then(|number| number.try_into().ok())
        .ok_or_else(|| "expected a whole number within range".to_owned())
}

fn warning(value: &Value) -> Checked<String> {
    let name = text(value)?;
    if codes::all().any(|code| code.warning == Some(&name)) {
        Ok(name)
    } else {
        Err(format!("no warning is named `{name}`"))
    }
}

fn list<T>(value: &Value, element: fn(&Value) -> Checked<T>) -> Checked<Vec<T>> {
    value.as_array().ok_or("expected a list")?.iter().map(element).collect()
}

fn table<T>(value: &Value, element: fn(&Value) -> Checked<T>) -> Checked<Vec<(String, T)>> {
    value
        .as_object()
        .ok_or("expected an object")?
        .iter()
        .map(|(name, value)| Ok((name.clone(), element(value)?)))
        .collect()
}
