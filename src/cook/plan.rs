//! What must be known before compiling: the sources, which axes are macros, and which targets share a parse.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::axes::{Way, Ways};
use super::digest::Digest;
use super::error::AtPath;
use super::manifest::{Recipe, Settings};
use super::search::{Search, name_from};
use super::{CookError, Manifest, Variant};
use crate::api::{Compiler, Declared, Source};
use crate::diagnostic::codes::cook::{DEFINED_AXIS, UNREADABLE_SOURCE, UNUSED_AXIS};
use crate::diagnostic::codes::driver::UNMATCHED_KEEP;
use crate::diagnostic::{Diagnostic, Report, nearest_name};
use crate::preprocess::Survey;
use crate::source::{Loader, SourceText, Span};

/// A different compiler may write different bytes. `build.rs` makes this.
const COMPILER: &str = env!("GLKILN_SOURCE_DIGEST");
/// How many variants are read in search of an axis that no source spells out, and that `##` may make.
const MOST_VARIANTS_SEARCHED: usize = 256;

pub(super) struct Plan<'a> {
    pub manifest: &'a Manifest,
    /// In order of name.
    pub programs: Vec<ProgramPlan<'a>>,
    searches: Vec<Arc<Search>>,
}

pub(super) struct ProgramPlan<'a> {
    pub recipe: &'a Recipe,
    pub sources: Vec<SourceText>,
    pub survey: Survey,
    /// One for each of the recipe's targets.
    pub targets: Vec<TargetPlan<'a>>,
}

pub(super) struct TargetPlan<'a> {
    pub settings: &'a Settings,
    pub search: Arc<Search>,
    /// It loads through `search`.
    compiler: Compiler,
    /// The position of the first target that reads the sources in the same way.
    pub reader: usize,
    /// What the sources make of the axes while none is a macro.
    pub ways: Ways,
    /// Of the compiler, the options and `ways`.
    pub options: Digest,
    /// Of those and the sources.
    pub digest: Digest,
}

impl TargetPlan<'_> {
    pub fn compiler(&self, ways: &Ways, variant: Variant<'_>) -> Compiler {
        self.compiler.with_options(ways.input_options(self.settings, variant))
    }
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
        let root = dunce::canonicalize(manifest.folder().join(".")).at(manifest.path())?;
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
        Digest::of_parts(self.programs.iter().map(|ProgramPlan { recipe, survey, targets, .. }| {
            let variants = format!("{:?}", (&recipe.name, &recipe.axes, &recipe.exclude));
            let files = survey.files.iter().flat_map(|file| [file.name.as_bytes(), file.text.as_bytes()]);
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
    let keeping = keeping.map(|program| (program.recipe, &program.survey)).collect_vec();
    let unmatched = |kept @ (name, span): &(String, Span)| {
        let served = || keeping.iter().filter(|(recipe, _)| recipe.kept.contains(kept));
        if served().any(|(_, survey)| survey.mentions(name)) {
            return None;
        }
        let near = nearest_name(name, served().flat_map(|(_, survey)| survey.words()));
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
        let limits = recipe.targets.iter().map(|settings| settings.input.limits.source_bytes);
        let most_bytes = limits.max().unwrap_or(0);
        let mut sources = Vec::new();
        for (name, span) in &recipe.sources {
            let path = root.join(name.replace('\\', "/"));
            match fs::File::open(&path)
                .and_then(|file| SourceText::read(name_from(root, &path), file, most_bytes))
            {
                Ok(source) => sources.push(source),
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

        let searches = recipe.targets.iter().map(search).collect_vec();
        let loaders =
            searches.iter().unique_by(|search| Arc::as_ptr(search)).map(|search| &**search as &dyn Loader);
        let mut survey = Survey::new(&sources, &loaders.collect_vec());
        // A macro of the manifest's own may be what mentions a name.
        for (_, value) in recipe.targets.iter().flat_map(|settings| &settings.input.defines) {
            survey.read(value);
        }

        let text = Digest::of_parts(sources.iter().flat_map(|source| [&*source.name, &*source.text]));
        let mut plan = ProgramPlan { recipe, sources, survey, targets: Vec::new() };
        for (settings, search) in recipe.targets.iter().zip(searches) {
            let reader = recipe.targets.iter().take_while(|other| !other.reads_like(settings)).count();
            let ways = Ways(vec![Way::Constant; recipe.axes.len()]);
            let compiler = Compiler::default().with_loader(search.clone());
            let mut target =
                TargetPlan { settings, search, compiler, reader, ways, options: text, digest: text };
            if let Some(first) = plan.targets.get(reader) {
                target.ways = first.ways.clone();
            } else if !recipe.axes.is_empty() {
                let declared = plan.declared(&target, &target.ways, recipe.variant(0));
                target.ways = Ways::given(recipe.variant(0), &declared.constants);
                // What failed for want of a macro, such as an import, may declare more.
                if declared.has_errors {
                    let first = recipe.variant(0);
                    target.ways = target.ways.declared(first, |ways| plan.declared(&target, ways, first));
                }
            }
            let options = format!("{:?}", (settings, &target.ways));
            target.options = Digest::of_parts([COMPILER, &options]);
            target.digest = Digest::of_parts([target.options, text]);
            plan.targets.push(target);
        }
        if plan.sources.len() == recipe.sources.len() {
            mistakes.extend((0..recipe.axes.len()).filter_map(|axis| plan.axis_mistake(axis)));
        }
        plan
    }

    /// The sources, as a compiler takes them.
    pub fn sources_for(&self, settings: &Settings) -> Vec<Source> {
        let staged =
            |text: &SourceText| settings.stage.into_iter().fold(text.clone().into(), Source::with_stage);
        self.sources.iter().map(staged).collect()
    }

    fn declared(&self, target: &TargetPlan<'_>, ways: &Ways, variant: Variant<'_>) -> Declared {
        target.compiler(ways, variant).declared(&self.sources_for(target.settings))
    }

    /// The report for an axis whose variants would all be the same.
    fn axis_mistake(&self, position: usize) -> Option<Report> {
        let (recipe, survey) = (self.recipe, &self.survey);
        let (axis, span) = (&recipe.axes[position], recipe.axis_spans[position]);
        let is_met = |(variant, target): (Variant<'_>, &TargetPlan<'_>)| {
            target.ways.0[position] == Way::Constant
                || self
                    .declared(target, &target.ways.with(position, Way::Constant), variant)
                    .has_met(&axis.name)
        };
        let readers = self.targets.iter().unique_by(|target| target.reader).collect_vec();
        let mut readings = recipe.variants().take(MOST_VARIANTS_SEARCHED).cartesian_product(readers);
        let is_size = axis.name.starts_with("local_size_") && survey.mentions(&format!("{}_id", axis.name));
        if !is_size && !survey.mentions(&axis.name) && !readings.any(is_met) {
            let message = format!("no source of program `{}` mentions `{}`", recipe.name, axis.name);
            return Some(
                Report::new(UNUSED_AXIS, span, message).suggest(nearest_name(&axis.name, survey.words())),
            );
        }
        if axis.values.len() == 1 || !survey.only_tests(&axis.name) {
            return None;
        }
        let message = format!("program `{}` asks only whether `{}` is defined", recipe.name, axis.name);
        let help = format!("test its value, with `#if {}`", axis.name);
        let mut report = Report::new(DEFINED_AXIS, span, message).label("it is, in every variant").help(help);
        recipe.targets.first()?.input.warnings.apply(&mut report).then_some(report)
    }
}
