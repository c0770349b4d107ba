//! From the text of `kiln.toml` to its programs.

use itertools::Itertools;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::item::{Item, Parsed, span};
use super::settings::{Settings, target_names};
use super::{Generate, Recipe};
use crate::cook::{Axis, Variant};
use crate::diagnostic::Report;
use crate::diagnostic::codes::cook::{MISSING_KEY, NOT_TOML, TOO_MANY_VARIANTS};
use crate::language::Dialect;
use crate::target::Target;

const VERSION: i64 = 1;
const FILE_KEYS: &[&str] = &["version", "targets", "target", "programs", "generate"];
const PROGRAM_KEYS: &[&str] = &["sources", "variants", "exclude", "targets", "target"];

/// The options of the whole file, or of one program.
#[derive(Default)]
struct Scope<'a> {
    options: Vec<Item<'a>>,
    /// The options under `[target.NAME]`.
    by_target: Vec<(Target, Item<'a>)>,
    targets: Option<Vec<Target>>,
}

impl<'a> Scope<'a> {
    /// Each place at which an option stands, for whatever target.
    fn written(&self, key: &'static str) -> impl Iterator<Item = Item<'a>> {
        let all = self.options.iter().chain(self.by_target.iter().map(|(_, item)| item));
        all.copied().filter(move |item| item.key == key)
    }
}

/// Gathers every mistake, so that one run shows them all.
#[derive(Default)]
struct Reader {
    mistakes: Vec<Report>,
}

pub(super) fn read(text: &str) -> Result<(Vec<Recipe>, Generate), Vec<Report>> {
    let table = DeTable::parse(text).map_err(|error| {
        vec![Report::new(NOT_TOML, span(error.span().unwrap_or(0..0)), error.message().trim_end())]
    })?;
    let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
    let items = Item::root(&root).entries().map_err(|report| vec![*report])?;
    // The other keys of a later version mean nothing to us.
    if let Some(item) = find(&items, "version") {
        check_version(item).map_err(|report| vec![*report])?;
    }

    let mut reader = Reader::default();
    let file = reader.scope(&items, FILE_KEYS);
    let generate = reader.optional(&items, "generate", generate);
    let programs = reader.optional(&items, "programs", Item::entries);
    if programs.is_empty() && reader.mistakes.is_empty() {
        let report = Report::new(MISSING_KEY, span(0..0), "the manifest has no programs");
        reader.mistakes.push(report.help("add `[programs.NAME]`, with `sources = [\"FILE\"]`"));
    }
    let recipes = programs.into_iter().filter_map(|item| reader.recipe(item, &file)).collect();
    reader.mistakes.sort_by_key(|report| match report.place {
        crate::source::Place::Text(site) => site.span.start,
        crate::source::Place::Node(_) => 0,
    });
    if reader.mistakes.is_empty() { Ok((recipes, generate)) } else { Err(reader.mistakes) }
}

impl Reader {
    fn keep<T>(&mut self, result: Parsed<T>) -> Option<T> {
        result.map_err(|report| self.mistakes.push(*report)).ok()
    }

    fn optional<'a, T: Default>(
        &mut self,
        items: &[Item<'a>],
        key: &str,
        read: impl FnOnce(Item<'a>) -> Parsed<T>,
    ) -> T {
        find(items, key).and_then(|item| self.keep(read(item))).unwrap_or_default()
    }

    /// Keeps the options that are sound, so that applying them cannot fail.
    fn scope<'a>(&mut self, items: &[Item<'a>], keys: &[&str]) -> Scope<'a> {
        let mut scope = Scope::default();
        let mut trial = Settings::default();
        for &item in items.iter().filter(|item| !keys.contains(&item.key)) {
            scope.options.extend(self.keep(trial.set(item, keys)).map(|()| item));
        }
        scope.targets = find(items, "targets").map(|item| self.keep(targets(item)).unwrap_or_default());
        for table in self.optional(items, "target", target_tables) {
            let target = table.key.parse().map_err(|_| table.unknown_key("target", &target_names()).into());
            let Some(target) = self.keep(target) else { continue };
            for item in self.keep(table.entries()).unwrap_or_default() {
                let checked = match item.key {
                    "dialect" => Err(item.bad_key("a program has one `dialect` for all its targets").into()),
                    _ => trial.set(item, &[]),
                };
                scope.by_target.extend(self.keep(checked).map(|()| (target, item)));
            }
        }
        scope
    }

    fn recipe<'a>(&mut self, program: Item<'a>, file: &Scope<'a>) -> Option<Recipe> {
        let items = self.keep(program.entries())?;
        let had_mistakes = self.mistakes.len();
        let scope = self.scope(&items, PROGRAM_KEYS);
        let sources =
            self.optional(&items, "sources", |item| item.list(|item| Ok((item.text()?, item.span()))));
        let axes = self.optional(&items, "variants", Item::entries);
        let (axes, axis_spans): (Vec<_>, _) =
            axes.into_iter().filter_map(|item| Some((self.keep(axis(item))?, item.key_span))).unzip();
        // What follows would only repeat a mistake above.
        if self.mistakes.len() > had_mistakes {
            return None;
        }
        let exclude = self.optional(&items, "exclude", |item| item.list(|item| exclusion(item, &axes)));

        let missing = |key: &str, example: &str| {
            let report = Report::new(
                MISSING_KEY,
                program.key_span,
                format!("program `{}` has no `{key}`", program.key),
            );
            report.help(format!("add `{key} = [\"{example}\"]`"))
        };
        if sources.is_empty() {
            self.mistakes.push(missing("sources", "FILE"));
        }
        let Some(targets) = scope.targets.as_ref().or(file.targets.as_ref()) else {
            if self.mistakes.is_empty() {
                self.mistakes
                    .push(missing("targets", "spirv").note("at the top of the file it serves every program"));
            }
            return None;
        };
        let mut targets: Vec<_> = targets.iter().map(|target| settings(*target, [file, &scope])).collect();
        // For all of them, so that they share one reading of the sources.
        let webgl = targets.iter().any(|settings| settings.output.target.is_webgl());
        targets.iter_mut().for_each(|settings| settings.input.webgl = webgl);

        let limit = targets.iter().map(|settings| settings.input.limits.variants).min()?;
        if Variant::count(&axes).is_none_or(|count| count as usize > limit) {
            let message = format!("program `{}` has more than {limit} variants", program.key);
            let report = Report::new(TOO_MANY_VARIANTS, program.key_span, message);
            self.mistakes.push(report.help("split the program, or raise `limits.variants`"));
            return None;
        }
        let written =
            |key: &'static str| [file, &scope].into_iter().flat_map(move |scope| scope.written(key));
        let kept =
            written("keep").flat_map(|item| item.list(|item| Ok((item.text()?, item.span())))).flatten();
        let specified = written("spec").flat_map(Item::entries).flatten();
        let specified = specified
            .filter_map(|item| Some(((item.key.to_owned(), item.value().ok()?.to_string()), item.key_span)));
        let (name, kept, specified) = (program.key.to_owned(), kept.collect(), specified.collect());
        let recipe = Recipe { name, sources, axes, axis_spans, exclude, kept, specified, targets };
        if let Some(item) = find(&items, "exclude").filter(|_| recipe.variants().next().is_none()) {
            self.mistakes.push(item.mistake(format!("every variant of `{}` is excluded", program.key)));
        }
        Some(recipe)
    }
}

fn find<'a>(items: &[Item<'a>], key: &str) -> Option<Item<'a>> {
    items.iter().copied().find(|item| item.key == key)
}

fn check_version(item: Item<'_>) -> Parsed<()> {
    match item.integer()? {
        VERSION => Ok(()),
        other => {
            let report =
                item.mistake(format!("this glkiln reads manifests of version {VERSION}, not {other}"));
            Err(report
                .help("`version` is that of the manifest's format; a later one needs a later glkiln")
                .into())
        }
    }
}

/// Later scopes outrank earlier ones, and within each a target's table outranks the rest.
fn settings(target: Target, scopes: [&Scope<'_>; 2]) -> Settings {
    let mut settings = Settings::default();
    settings.output.target = target;
    settings.output.reflect = true;
    settings.input.gl_spirv = target == Target::SpirvGl;
    settings.input.dialect = Some(Dialect::OpenGl);
    for scope in scopes {
        let own = scope.by_target.iter().filter(|(owner, _)| *owner == target).map(|(_, item)| item);
        for &item in scope.options.iter().chain(own) {
            let _already_checked = settings.set(item, &[]);
        }
    }
    settings
}

fn targets(item: Item<'_>) -> Parsed<Vec<Target>> {
    let targets = item.list(|item| item.name::<Target>(&target_names()))?;
    if targets.is_empty() {
        return Err(item.mistake("`targets` is empty").into());
    }
    Ok(targets.into_iter().unique().collect())
}

fn target_tables(item: Item<'_>) -> Parsed<Vec<Item<'_>>> {
    let help = "`targets` lists the targets, and `[target.NAME]` holds the options of one";
    item.entries().map_err(|report| report.help(help).into())
}

fn axis(item: Item<'_>) -> Parsed<Axis> {
    let mut axis = Axis { name: item.identifier()?, values: Vec::new() };
    item.list(|item| {
        let value = item.value()?;
        if axis.values.len() == Axis::MOST_VALUES {
            return Err(item.mistake(format!("an axis has at most {} values", Axis::MOST_VALUES)).into());
        }
        if axis.position(&value).is_some() {
            return Err(item.mistake(format!("axis `{}` has the value {value} twice", axis.name)).into());
        }
        axis.values.push(value);
        Ok(())
    })?;
    if axis.values.is_empty() {
        return Err(item.mistake(format!("axis `{}` has no values", axis.name)).into());
    }
    Ok(axis)
}

fn exclusion(item: Item<'_>, axes: &[Axis]) -> Parsed<Vec<(usize, usize)>> {
    let condition = |entry: Item<'_>| {
        let Some((index, axis)) = axes.iter().find_position(|axis| axis.name == entry.key) else {
            return Err(entry.unknown_key("axis", &axes.iter().map(|axis| &*axis.name).collect_vec()).into());
        };
        let value = entry.value()?;
        let position = axis.position(&value).ok_or_else(|| {
            let report = entry.mistake(format!("axis `{}` has no value {value}", axis.name));
            report.help(format!("its values are {}", axis.values.iter().join(", ")))
        })?;
        Ok((index, position))
    };
    item.entries()?.into_iter().map(condition).collect()
}

fn generate(item: Item<'_>) -> Parsed<Generate> {
    let mut generate = Generate::default();
    for entry in item.entries()? {
        let (slot, extension) = match entry.key {
            "rust" => (&mut generate.rust, ".rs"),
            "c" => (&mut generate.c, ".h"),
            _ => return Err(entry.unknown_key("language", &["rust", "c"]).into()),
        };
        let name = entry.text()?;
        if !Generate::is_file_name(&name, extension) {
            let report =
                entry.mistake(format!("`{}` takes a file name such as \"shaders{extension}\"", entry.key));
            return Err(report
                .note("the file goes in the output folder, so its name has only letters, digits, `_` and `-`")
                .into());
        }
        *slot = Some(name);
    }
    Ok(generate)
}
