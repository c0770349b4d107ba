//! What must be known before compiling: the sources, which axes are macros, and which targets share a parse.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::digest::Digest;
use super::error::AtPath;
use super::manifest::{Recipe, Settings};
use super::scan::{Mentions, reachable_files};
use super::search::{Search, name_from};
use super::{CookError, Manifest, Variant};
use crate::diagnostic::codes::cook::{DEFINED_AXIS, UNREADABLE_SOURCE, UNUSED_AXIS};
use crate::diagnostic::codes::driver::UNMATCHED_KEEP;
use crate::diagnostic::{Diagnostic, Report, nearest_name};
use crate::source::{SourceText, Span};
use crate::target::InputOptions;

/// A different compiler may write different bytes.
const COMPILER: &str = env!("CARGO_PKG_VERSION");
/// Ends the scan of includes that reach ever new names, through a link to their own folder.
const MOST_FILES_SCANNED: usize = 1 << 16;

pub(super) struct Plan<'a> {
    pub manifest: &'a Manifest,
    /// In order of name.
    pub programs: Vec<ProgramPlan<'a>>,
    searches: Vec<Arc<Search>>,
}

pub(super) struct ProgramPlan<'a> {
    pub recipe: &'a Recipe,
    pub sources: Vec<SourceText>,
    /// The sources, and every file that they might include.
    pub reachable: Vec<SourceText>,
    /// For each axis, whether it is a specialisation constant and not a macro.
    is_constant: Vec<bool>,
    /// One for each of the recipe's targets.
    pub targets: Vec<TargetPlan<'a>>,
}

pub(super) struct TargetPlan<'a> {
    pub settings: &'a Settings,
    pub search: Arc<Search>,
    /// The position of the first target that reads the sources in the same way.
    pub reader: usize,
    /// Of the compiler, the options and the sources.
    pub digest: Digest,
}

impl<'a> Plan<'a> {
    /// With the warnings about the manifest.
    pub fn new(manifest: &'a Manifest) -> Result<(Plan<'a>, Vec<Diagnostic>), CookError> {
        let (plan, mistakes) = Plan::with_mistakes(manifest)?;
        let diagnostics = manifest.diagnose(&mistakes);
        if mistakes.iter().any(|it| it.is_error) {
            Err(CookError::Manifest(diagnostics))
        } else {
            Ok((plan, diagnostics))
        }
    }

    /// As much of a plan as can be made.
    pub fn with_mistakes(manifest: &'a Manifest) -> Result<(Plan<'a>, Vec<Report>), CookError> {
        let root = fs::canonicalize(manifest.folder().join(".")).at(manifest.path())?;
        let mut searches = FxHashMap::default();
        let mut search = |settings: &'a Settings| {
            let search = searches.entry((
                &settings.include,
                settings.confine_includes,
                settings.input.limits.source_bytes,
            ));
            Arc::clone(search.or_insert_with(|| Arc::new(Search::new(&root, settings))))
        };
        let mut mistakes = Vec::new();
        let programs =
            manifest.recipes.iter().map(|recipe| ProgramPlan::new(recipe, &root, &mut search, &mut mistakes));
        let programs = programs.sorted_by_key(|program| &program.recipe.name).collect_vec();
        if mistakes.iter().all(|mistake| mistake.code.id != UNREADABLE_SOURCE.id) {
            mistakes.extend(unmatched_keeps(&programs));
        }
        Ok((Plan { manifest, programs, searches: searches.into_values().collect() }, mistakes))
    }

    /// Of everything that the whole cook depends on.
    pub fn digest(&self) -> Digest {
        Digest::of_parts(self.programs.iter().map(|ProgramPlan { recipe, reachable, targets, .. }| {
            let variants = format!("{:?}", (&recipe.name, &recipe.axes, &recipe.exclude));
            let files = reachable.iter().flat_map(|file| [file.name.as_bytes(), file.text.as_bytes()]);
            Digest::of_parts(
                files.chain([variants.as_bytes()]).chain(targets.iter().map(|target| target.digest.as_ref())),
            )
        }))
    }

    /// The files read so far, and the other paths at which includes were sought.
    pub fn paths(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let sources = self.programs.iter().flat_map(|program| &program.sources);
        let mut inputs: BTreeSet<PathBuf> = sources.map(|source| PathBuf::from(&*source.name)).collect();
        let mut candidates = BTreeSet::new();
        for search in &self.searches {
            search.list_paths(&mut inputs, &mut candidates);
        }
        let from_here = |path: &PathBuf| self.manifest.folder().join(path);
        let candidates = candidates.difference(&inputs).map(from_here).collect();
        (
            [self.manifest.path().to_owned()].into_iter().chain(inputs.iter().map(from_here)).collect(),
            candidates,
        )
    }
}

/// One `keep` may serve many programs and variants, and it is a mistake only if none has the name.
fn unmatched_keeps(programs: &[ProgramPlan<'_>]) -> Vec<Report> {
    let keeping = programs.iter().filter(|program| !program.recipe.kept.is_empty());
    let keeping =
        keeping.map(|program| (program.recipe, Mentions::of(&program.reachable).names)).collect_vec();
    let unmatched = |kept @ (name, span): &(String, Span)| {
        let served = || keeping.iter().filter(|(recipe, _)| recipe.kept.contains(kept));
        if served().any(|(_, names)| names.contains(&**name)) {
            return None;
        }
        let near = nearest_name(name, served().flat_map(|(_, names)| names).copied());
        let mut report =
            Report::new(UNMATCHED_KEEP, *span, format!("no source mentions `{name}`, which is to be kept"))
                .suggest(near.map(|near| format!("{near:?}")).as_deref());
        served().next()?.0.targets[0].input.warnings.apply(&mut report).then_some(report)
    };
    keeping.iter().flat_map(|(recipe, _)| &recipe.kept).unique().filter_map(unmatched).collect()
}

impl<'a> ProgramPlan<'a> {
    fn new(
        recipe: &'a Recipe,
        root: &Path,
        search: &mut dyn FnMut(&'a Settings) -> Arc<Search>,
        mistakes: &mut Vec<Report>,
    ) -> ProgramPlan<'a> {
        // One byte past the limit is enough for the compiler to refuse the file.
        let limits = recipe.targets.iter().map(|settings| settings.input.limits.source_bytes as u64);
        let most_bytes = limits.max().unwrap_or(0).saturating_add(1);
        let mut sources = Vec::new();
        for (name, span) in &recipe.sources {
            let path = root.join(name.replace('\\', "/"));
            let mut bytes = Vec::new();
            match fs::File::open(&path).and_then(|file| file.take(most_bytes).read_to_end(&mut bytes)) {
                Ok(_) => sources.push(SourceText::from_bytes(name_from(root, &path), &bytes)),
                Err(error) => {
                    let siblings = path.parent().into_iter().flat_map(fs::read_dir).flatten().flatten();
                    let siblings = siblings.map(|entry| name_from(root, &entry.path())).collect_vec();
                    let near = nearest_name(name, siblings.iter().map(|name| &**name))
                        .map(|name| format!("{name:?}"));
                    let report =
                        Report::new(UNREADABLE_SOURCE, *span, format!("cannot read `{name}`: {error}"));
                    mistakes.push(report.suggest(near.as_deref()));
                }
            }
        }

        let text = Digest::of_parts(sources.iter().flat_map(|source| [&*source.name, &*source.text]));
        let targets: Vec<TargetPlan<'a>> = (recipe.targets.iter())
            .map(|settings| TargetPlan {
                settings,
                search: search(settings),
                reader: recipe.targets.iter().take_while(|other| !other.reads_like(settings)).count(),
                digest: Digest::of_parts([
                    COMPILER.as_bytes(),
                    format!("{settings:?}").as_bytes(),
                    text.as_ref(),
                ]),
            })
            .collect();
        let searches = targets.iter().map(|target| &target.search).unique_by(|search| Arc::as_ptr(search));
        let reachable = searches.flat_map(|search| reachable_files(&sources, search, MOST_FILES_SCANNED));
        let reachable = reachable.unique_by(|file| file.name.clone()).collect_vec();

        let mentions = Mentions::of(if recipe.axes.is_empty() { &[] } else { &reachable });
        // A macro of the manifest's own may be what mentions an axis.
        let in_defines = |name: &str| {
            let mut values = recipe.targets.iter().flat_map(|settings| &settings.input.defines);
            values.any(|(_, value)| value.split(|c: char| !c.is_alphanumeric() && c != '_').contains(&name))
        };
        for (axis, span) in
            recipe.axes.iter().zip(&recipe.axis_spans).filter(|_| sources.len() == recipe.sources.len())
        {
            if !mentions.names.contains(&*axis.name) && !in_defines(&axis.name) {
                let message = format!("no source of program `{}` mentions `{}`", recipe.name, axis.name);
                let near = nearest_name(&axis.name, mentions.names.iter().copied());
                mistakes.push(Report::new(UNUSED_AXIS, *span, message).suggest(near));
            } else if axis.values.len() > 1
                && !mentions.valued.contains(&*axis.name)
                && !in_defines(&axis.name)
            {
                let message =
                    format!("program `{}` asks only whether `{}` is defined", recipe.name, axis.name);
                let help = format!("test its value, with `#if {}`", axis.name);
                let mut report =
                    Report::new(DEFINED_AXIS, *span, message).label("it is, in every variant").help(help);
                if recipe.targets.first().is_some_and(|settings| settings.input.warnings.apply(&mut report)) {
                    mistakes.push(report);
                }
            }
        }
        let is_constant = recipe.axes.iter().map(|axis| mentions.constants.contains(&*axis.name)).collect();
        ProgramPlan { recipe, sources, reachable, is_constant, targets }
    }

    /// Variants with one number here differ only in specialisation constants, and share a parse.
    pub fn macro_set(&self, variant: Variant<'_>) -> u32 {
        let axes = self.recipe.axes.iter().zip(variant.positions()).zip(&self.is_constant);
        let macros = axes.filter(|(_, is_constant)| !**is_constant);
        macros.fold(0, |number, ((axis, position), _)| number * axis.values.len() + position) as u32
    }

    pub fn input_options(&self, settings: &Settings, variant: Variant<'_>) -> InputOptions {
        let mut options = settings.input.clone();
        // `unmatched_keeps` has looked at all variants together.
        options.warnings.deny.retain(|name| Some(&**name) != UNMATCHED_KEEP.warning);
        options.warnings.allow.extend(UNMATCHED_KEEP.warning.map(str::to_owned));
        for ((name, value), _) in
            variant.values().zip(&self.is_constant).filter(|(_, is_constant)| !**is_constant)
        {
            options.defines.retain(|(known, _)| known != name);
            options.defines.push((name.to_owned(), value.macro_text()));
        }
        options
    }

    /// The names and values of the variant's specialisation constants.
    pub fn constants<'v>(&self, variant: Variant<'v>) -> impl Iterator<Item = (&'v str, String)> {
        let constants = variant.values().zip(&self.is_constant).filter(|(_, is_constant)| **is_constant);
        constants.map(|((name, value), _)| (name, value.to_string()))
    }

    /// Of the variant's values, and the way in which each is applied.
    pub fn variant_digest(&self, variant: Variant<'_>) -> Digest {
        let ways: Vec<u8> = self.is_constant.iter().map(|is_constant| u8::from(*is_constant)).collect();
        Digest::of_parts([variant.to_string().as_bytes(), &ways])
    }
}
