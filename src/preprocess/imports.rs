//! Reads the modules that a program file imports, and joins their tokens into one unit for each stage.
//!
//! Each module is preprocessed by itself, so no macro crosses an import. Names keep their module, by their
//! position, and the resolvers decide what each can see.

use std::io::ErrorKind;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::module_words::{Import, ModuleWords};
use super::units::{Read, make_unit};
use super::{Begun, Importer, Input, Preprocessed, Preprocessor, Section, codes};
use crate::ast::{Ast, ImportGraph, ModuleId, Modules};
use crate::diagnostic::{Report, Reports};
use crate::language::Version;
use crate::source::{Include, Name, SourceText};
use crate::support::{Order, Ordered, deeper};

/// What a module counts for against the limit on source, at least, which so bounds their number too.
const LEAST_BYTES: usize = 2048;

struct Reader<'a> {
    ast: &'a mut Ast,
    input: &'a Input<'a>,
    reports: &'a mut Reports,
    version: Version,
    source_bytes: usize,
    graph: ImportGraph,
    /// In the order of their numbers.
    modules: Vec<Read>,
    /// By the identity of the file. One whose imports are still being read has no number yet.
    known: FxHashMap<Arc<str>, Option<ModuleId>>,
    /// The files being read, outermost first, each with the import that led to it.
    chain: Vec<(Arc<str>, Option<Import>)>,
    has_failed: bool,
}

pub(super) fn read_program(
    ast: &mut Ast,
    input: &Input<'_>,
    mut root: Read,
    reports: &mut Reports,
) -> Vec<Preprocessed> {
    // A file that is one stage by its name takes only that stage from its modules.
    let only = root.stage.filter(|_| root.stages.is_empty());
    if let Some(stage) = only {
        let section = std::mem::take(&mut root.shared);
        root.stages.push(Begun { stage, label: Name::NONE, section, symbols: Vec::new() });
    }
    let stem = input.source.name.rsplit(['/', '\\']).next().and_then(|name| name.split('.').next());
    let name = ast.names.intern(stem.unwrap_or_default());
    let mut reader = Reader {
        ast,
        input,
        reports,
        version: root.language.version,
        source_bytes: root.source_bytes,
        graph: ImportGraph::default(),
        modules: Vec::new(),
        known: FxHashMap::default(),
        chain: Vec::new(),
        has_failed: root.stopped,
    };
    reader.add(input.source, None, name, root);
    let Reader { ast, reports, graph, mut modules, has_failed, .. } = reader;
    let stages = modules.iter().flat_map(|module| &module.stages).map(|begun| (begun.stage, begun.label));
    let stages = stages.filter(|(stage, _)| only.is_none_or(|only| only == *stage)).unique();
    let stages = stages.ordered_by_key(|(stage, _)| *stage).collect_vec();
    let mut shared = (Section::default(), Modules { graph: Arc::new(graph), ..Modules::default() });
    for (id, module) in (0..).map(ModuleId).zip(&modules) {
        add_piece(ast, &mut shared, id, &module.shared, 0);
    }
    let join = |(stage, label)| {
        let mut whole = shared.clone();
        for (id, module) in (0..).map(ModuleId).zip(&modules) {
            if let Some(own) = module.stages.iter().find(|begun| (begun.stage, begun.label) == (stage, label))
            {
                add_piece(ast, &mut whole, id, &own.section, module.shared.sites.len());
            }
        }
        (Begun { stage, label, section: whole.0, symbols: Vec::new() }, whole.1)
    };
    let joined = stages.into_iter().map(join).collect_vec();
    let Some(root) = modules.pop() else { return Vec::new() };
    let root = Read { shared: shared.0, stopped: has_failed, ..root };
    if joined.is_empty() && !has_failed {
        reports.push(root.unknown_stage(input));
    }
    let unit = |(begun, mut modules): (Begun, Modules)| {
        let mut made = make_unit(ast, &root, begun);
        modules.pieces.iter_mut().for_each(|piece| piece.0 += made.unit.origin.first);
        made.unit.modules = Some(Box::new(modules));
        made
    };
    joined.into_iter().map(unit).collect()
}

/// Adds a module's text, from its token `first` on.
fn add_piece(
    ast: &mut Ast,
    (whole, modules): &mut (Section, Modules),
    id: ModuleId,
    from: &Section,
    first: usize,
) {
    modules.pieces.push((whole.sites.len() as u32, id));
    ModuleWords::find(from, &ast.names).copy(from, first, whole, &mut ast.names);
    whole.requested = whole.requested.union(from.requested);
    whole.invariant_all |= from.invariant_all;
    whole.vulkan_memory_model |= from.vulkan_memory_model;
    whole.replicated_composites |= from.replicated_composites;
}

impl Reader<'_> {
    /// Numbers a module after all that it imports.
    fn add(&mut self, source: &SourceText, import: Option<Import>, name: Name, read: Read) -> ModuleId {
        let mut imports = Vec::new();
        for section in read.sections() {
            imports.extend(ModuleWords::find(section, &self.ast.names).imports(section, self.ast));
        }
        // In order of path, so that the order in which they are written cannot even change a binding.
        imports.order_by(|a, b| a.path.cmp(&b.path));
        imports.dedup_by(|a, b| a.path == b.path);
        self.known.insert(source.identity.clone(), None);
        self.chain.push((source.identity.clone(), import));
        let imported = imports.into_iter().filter_map(|import| deeper(|| self.import(import))).collect_vec();
        self.chain.pop();
        self.modules.push(read);
        let id = self.graph.add(name, &imported);
        self.known.insert(source.identity.clone(), Some(id));
        id
    }

    fn import(&mut self, import: Import) -> Option<ModuleId> {
        if self.source_bytes > self.ast.options.limits.source_bytes {
            return None;
        }
        let mut source = self.load(&import)?;
        if source.name == self.input.source.name {
            source.identity = self.input.source.identity.clone();
        }
        match self.known.get(&source.identity) {
            Some(None) => return self.refuse(self.cycle(&source, &import)),
            Some(known) => return *known,
            None => {}
        }
        let source_bytes = self.source_bytes + LEAST_BYTES.saturating_sub(source.text.len());
        let importer = Importer { place: import.place, version: self.version, source_bytes };
        let input = Input { source: &source, stage: None, ..*self.input };
        let read = Preprocessor::read(self.ast, &input, true, false, Some(importer)).finish(self.reports);
        (self.source_bytes, self.has_failed) = (read.source_bytes, self.has_failed || read.stopped);
        let name = import.path.rsplit('/').next().unwrap_or_default();
        let (own, theirs) = (self.version, read.language.version);
        if own.is_es() != theirs.is_es() || own.number < theirs.number {
            let message = format!("the module `{name}` is written in {theirs}, and the program in {own}");
            let help = "give the program that `#version` or a later one, or leave the module's out";
            self.refuse::<()>(Report::new(codes::MODULE_VERSION, import.place, message).help(help));
        }
        let name = self.ast.names.intern(name);
        Some(self.add(&source, Some(import), name, read))
    }

    fn load(&mut self, import: &Import) -> Option<SourceText> {
        let (path, from) =
            (format!("{}.glsl", import.path), self.ast.sources.file(import.place.file).name.clone());
        let include = Include {
            path: &path,
            from: &from,
            system: false,
            most_bytes: self.ast.options.limits.source_bytes,
        };
        let error = match self.input.loader.load(&include) {
            Ok(source) => return Some(source),
            Err(error) => error,
        };
        let name = import.path.replace('/', ".");
        if error.kind() != ErrorKind::NotFound {
            return self.refuse(Report::new(
                codes::IMPORT_FAILED,
                import.place,
                format!("cannot import `{name}`: {error}"),
            ));
        }
        let mut report =
            Report::new(codes::IMPORT_FAILED, import.place, format!("cannot find the module `{name}`"));
        report.notes.extend(error.get_ref().map(ToString::to_string));
        self.refuse(report.help(format!(
            "`{path}` is looked for beside the importing file, then in each include folder (`-I`)"
        )))
    }

    fn cycle(&self, source: &SourceText, closing: &Import) -> Report {
        let start = self.chain.iter().position(|(identity, _)| *identity == source.identity).unwrap_or(0);
        let steps = || self.chain[start + 1..].iter().filter_map(|(_, import)| import.as_ref());
        let names =
            [closing].into_iter().chain(steps()).chain([closing]).map(|import| import.path.replace('/', "."));
        let message = format!("modules import each other: {}", { names }.join(" -> "));
        let report = Report::new(codes::IMPORT_CYCLE, closing.place, message).label("this closes the cycle");
        let report =
            steps().take(8).fold(report, |report, import| report.related(import.place, "through this"));
        report.help("move what both need into a third module, or make it `virtual` in one")
    }

    /// Without a module, every error in the rest could merely follow from its absence.
    fn refuse<T>(&mut self, report: Report) -> Option<T> {
        self.has_failed = true;
        self.reports.push(report);
        None
    }
}
