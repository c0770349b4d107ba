//! What is left at the fixed point, as diagnostics: faults, unknown names and cycles.

use rustc_hash::FxHashMap;

use super::symbols::{Seen, Symbol};
use super::{Item, Resolution};
use crate::analysis::call_graph::CallGraph;
use crate::ast::{Ast, ExprId, ExprKind, FnId, Identifier, Parent, UnitId};
use crate::builtins::{self, BuiltinVariable};
use crate::diagnostic::codes::resolve::{CYCLE, NOT_A_VALUE, UNAVAILABLE_BUILTIN, UNKNOWN_NAME};
use crate::diagnostic::{Report, Reports, nearest_name};
use crate::language::{Availability, Language};
use crate::preprocess::{advise, keyword_availability};
use crate::source::{Origin, Place};

/// The functions in the shared text of a program file that a stage's own text does not reach.
pub(crate) fn uncalled_shared_functions(ast: &Ast, unit: UnitId) -> Vec<FnId> {
    if !ast[unit].program_file {
        return Vec::new();
    }
    let graph = CallGraph::new(ast, unit);
    let own = ast.definitions(unit).filter(|function| ast[*function].origin.first >= ast[unit].section_start);
    let mut stack: Vec<FnId> = own.chain(graph.reachable()).collect();
    let mut called = rustc_hash::FxHashSet::default();
    while let Some(function) = stack.pop() {
        if called.insert(function) {
            let callees = graph.calls_from(function).iter().map(|call| call.callee);
            stack.extend(callees.map(|callee| ast[callee].definition.unwrap_or(callee)));
        }
    }
    ast.definitions(unit).filter(|function| !called.contains(function)).collect()
}

impl Resolution<'_> {
    pub(super) fn report_leftovers(&mut self, reports: &mut Reports) {
        if self.faults.is_empty() && self.lookups.unbound.is_empty() && self.work.waiting.is_empty() {
            return;
        }
        let uncalled = self.uncalled_shared_code();
        let mut faults = self.leftovers(&uncalled);
        // A call cannot reach a function whose header is at fault, so that function only seems uncalled.
        if !faults.iter().any(|fault| fault.is_error) && self.waits_outside(&uncalled) {
            let functions = uncalled_shared_functions(self.ast, self.unit()).into_iter();
            let bodies = functions.filter_map(|function| Some(self.ast[self.ast[function].body?].origin));
            faults = self.leftovers(&bodies.collect::<Vec<Origin>>());
        }
        for mut fault in faults {
            fault.related.retain(|(place, _)| *place != Place::Node(Origin::NONE));
            reports.push(fault);
        }
    }

    /// Whether anything but this code still waits.
    fn waits_outside(&self, code: &[Origin]) -> bool {
        let origin = |item: Item| match item {
            Item::Specifier(id) => Some(self.ast[id].origin),
            Item::Record(id) => Some(self.ast[id].origin),
            Item::Variable(id) => Some(self.ast[id].origin),
            Item::Signature(id) => Some(self.ast[id].origin),
            Item::Expr(id) => self.ast.exprs.get(id).map(|node| node.origin),
            Item::Struct(_) | Item::StageLayout(_) => None,
        };
        let mut waiters = self.work.waiting.values().flatten().filter_map(|(_, waiter)| origin(*waiter));
        waiters.any(|waiter| !code.iter().any(|range| range.contains(waiter.first)))
    }

    /// In order of place. In `excused` code, a name may be one that the stage lacks.
    fn leftovers(&self, excused: &[Origin]) -> Vec<Report> {
        let (mut unbound, mut faults) = (self.lookups.unbound.clone(), self.faults.clone());
        let position =
            |report: &Report| if let Place::Node(origin) = report.place { origin.first } else { 0 };
        let is_excused = |position: u32| excused.iter().any(|range| range.contains(position));

        // Each missing name is one cause, however often it is used.
        unbound
            .retain(|expr| self.ast.exprs.contains_key(*expr) && !is_excused(self.ast[*expr].origin.first));
        unbound.sort_by_key(|expr| self.ast[*expr].origin.first);
        let mut reported = rustc_hash::FxHashSet::default();
        for expr in unbound {
            let (ExprKind::Name(name) | ExprKind::NamedCall(name)) = self.ast[expr].kind else { continue };
            if reported.len() <= self.ast.options.limits.diagnostics && reported.insert(name) {
                faults.push(self.unbound_name(
                    expr,
                    Identifier { name, origin: Origin::token(self.ast[expr].origin.first) },
                ));
            }
        }
        // Which overloads exist depends on the stage.
        faults
            .retain(|fault| !(is_excused(position(fault)) && std::ptr::eq(fault.code, UNAVAILABLE_BUILTIN)));
        faults.extend(self.cycles());
        faults.sort_by(|a, b| (position(a), &a.message).cmp(&(position(b), &b.message)));
        faults.dedup_by(|a, b| a.place == b.place && a.message == b.message);
        faults
    }

    /// The code that need not fit this stage.
    pub(super) fn uncalled_shared_code(&self) -> Vec<Origin> {
        let functions = uncalled_shared_functions(self.ast, self.unit()).into_iter();
        functions.filter_map(|function| Some(self.ast[self.ast[function].declaration?].origin)).collect()
    }

    fn unbound_name(&self, expr: ExprId, named: Identifier) -> Report {
        let seen = self.lookups.exprs[expr];
        match self.ast[expr].kind {
            ExprKind::NamedCall(_) => self.unknown_name(named, seen, "function", |symbol| !symbol.is_value()),
            _ => self.unknown_name(named, seen, "variable", Symbol::is_value),
        }
    }

    /// Explains why a name is not the `kind` of thing that its place needs.
    #[cold]
    pub(super) fn unknown_name(
        &self,
        named: Identifier,
        seen: Seen,
        kind: &str,
        fits: fn(Symbol) -> bool,
    ) -> Report {
        let (text, language) = (self.text(named.name), self.language(named.origin));
        let latest = match seen {
            Seen::Entry(entry) => {
                let message =
                    format!("`{text}` is {}, not a {kind}", self.symbols[entry].symbol.description());
                return Report::new(NOT_A_VALUE, named.origin, message)
                    .related(self.symbols[entry].origin, "declared here");
            }
            Seen::Nothing(latest) => latest,
            Seen::Builtin(_) => None,
        };
        if kind != "variable" && BuiltinVariable::from_name(text).is_some() {
            return Report::new(NOT_A_VALUE, named.origin, format!("`{text}` is a variable, not a {kind}"));
        }
        if let Some(report) = self.unavailable(named, kind, &language) {
            return report;
        }
        let stage = self.ast[self.unit()].stage;
        // Enough to search for a suggestion, and a bound on the time that many errors can take.
        let declared = self
            .symbols
            .in_scope(latest)
            .take(4096)
            .filter(|entry| fits(entry.symbol))
            .map(|entry| self.text(entry.name));
        let variables = BuiltinVariable::all()
            .filter(|builtin| {
                kind == "variable" && builtin.availability(stage).is_some_and(|found| found.allows(&language))
            })
            .map(|builtin| builtin.name());
        let functions =
            builtins::all_functions().filter(|row| kind == "function" && row.availability.allows(&language));
        let near = nearest_name(
            text,
            declared.chain(variables.chain(functions.map(|row| row.name)).map(|name| -> &str { name })),
        );
        let report = Report::new(UNKNOWN_NAME, named.origin, format!("there is no {kind} `{text}` here"))
            .suggest(near);
        match self.symbols.lookup(named.name).map(|entry| self.symbols[entry]) {
            Some(later) if later.depth == 0 && later.origin.first > named.origin.first => report
                .related(later.origin, "it is declared later, here")
                .help("declare it before its first use"),
            _ => report,
        }
    }

    /// The report for a built-in or a type that another version or stage has.
    fn unavailable(&self, named: Identifier, kind: &str, language: &Language) -> Option<Report> {
        let (text, stage) = (self.text(named.name), self.ast[self.unit()].stage);
        let mut rows = builtins::functions_named(text).filter(|_| kind == "function").peekable();
        let in_stage: Vec<&Availability> = match BuiltinVariable::from_name(text) {
            Some(builtin) => builtin.availability(stage).into_iter().collect(),
            None if rows.peek().is_some() => {
                rows.filter(|row| row.stages.contains(stage)).map(|row| &row.availability).collect()
            }
            None => vec![keyword_availability(text).filter(|keyword| !keyword.allows(language))?],
        };
        let report = |place: String| {
            Report::new(UNAVAILABLE_BUILTIN, named.origin, format!("`{text}` is not available in {place}"))
        };
        let nearest = in_stage
            .iter()
            .min_by_key(|found| found.first_version(language.is_es()).map_or(u16::MAX, |first| first.number));
        Some(match nearest {
            Some(availability) => advise(
                report(language.version.to_string()),
                availability,
                language,
                self.ast[self.unit()].has_version,
            ),
            None => report(format!("the {stage} stage")),
        })
    }

    /// Follows each wait to its end. One that comes round to itself is a cycle, and the rest end at a fault.
    fn cycles(&self) -> Vec<Report> {
        let waits: FxHashMap<Item, Item> = self
            .work
            .waiting
            .iter()
            .flat_map(|(awaited, waiters)| waiters.iter().map(|waiter| (waiter.1, *awaited)))
            .collect();
        let step = |item: Item| {
            waits.get(&item).copied().or_else(|| match item {
                Item::Expr(expr) => {
                    let operands = self.ast.exprs.get(expr)?.operands.iter();
                    operands.copied().find(|operand| self.ast[*operand].ty.is_none()).map(Item::Expr)
                }
                Item::Struct(id) => self
                    .ast
                    .records
                    .iter()
                    .find(|(_, record)| record.id == Some(id))
                    .map(|(key, _)| Item::Record(key)),
                _ => None,
            })
        };
        let mut first_met: FxHashMap<Item, usize> = FxHashMap::default();
        let mut reports = Vec::new();
        for (walk, start) in waits.keys().enumerate() {
            let mut path = std::iter::successors(Some(*start), |item| step(*item));
            let met = path.find_map(|item| match first_met.get(&item) {
                Some(earlier) => Some((item, *earlier)),
                None => first_met.insert(item, walk).map(|earlier| (item, earlier)),
            });
            if let Some((entry, _)) = met.filter(|(_, earlier)| *earlier == walk) {
                let rest =
                    std::iter::successors(step(entry), |item| step(*item)).take_while(|item| *item != entry);
                reports.extend(self.cycle_report(rest.chain([entry])));
            }
        }
        reports
            .extend(waits.iter().filter_map(|(waiter, awaited)| self.undefined_reference(*waiter, *awaited)));
        reports
    }

    fn cycle_report(&self, items: impl Iterator<Item = Item>) -> Option<Report> {
        let mut members: Vec<Identifier> = items
            .filter_map(|item| match item {
                Item::Variable(id) => {
                    Some(Identifier { name: self.ast[id].name, origin: self.ast[id].origin })
                }
                Item::Record(id) => Some(Identifier { name: self.ast[id].name, origin: self.ast[id].origin }),
                Item::Expr(id) if self.ast[id].parent == Parent::Syntax => {
                    Some(Identifier { name: crate::source::Name::NONE, origin: self.ast[id].origin })
                }
                _ => None,
            })
            .collect();
        members.sort_by_key(|member| (member.name.is_none(), member.origin.first));
        let name = self.text(members.first()?.name);
        members.retain(|member| !member.origin.is_none());
        let report = Report::new(CYCLE, members.first()?.origin, format!("`{name}` depends on itself"));
        Some(
            members[1..]
                .iter()
                .take(8)
                .fold(report, |report, member| report.related(member.origin, "through this")),
        )
    }

    /// A use of a member of a reference type that is declared and never defined.
    fn undefined_reference(&self, waiter: Item, awaited: Item) -> Option<Report> {
        let (Item::Expr(expr), Item::Struct(id)) = (waiter, awaited) else { return None };
        let definition = &self.ast.types[id];
        self.ast.records.values().all(|record| record.id != Some(id)).then(|| {
            let message = format!("the block `{}` is declared and never defined", self.text(definition.name));
            Report::new(UNKNOWN_NAME, self.ast[expr].origin, message)
                .related(definition.origin, "declared here")
        })
    }
}
