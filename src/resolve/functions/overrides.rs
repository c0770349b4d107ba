//! Which `virtual` function each `override` replaces, and so which definition a call, or `super`, reaches.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::FunctionResolver;
use super::signatures::need_signature;
use crate::ast::{ExprId, FnId, Identifier, Modifiers};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::BAD_OVERRIDE;
use crate::resolve::Context;
use crate::resolve::leftovers::nothing_to_override;
use crate::resolve::resolver::Stop;
use crate::source::Name;
use crate::support::Ordered;
use crate::types::{QualifierFlags, Type};

#[derive(Default)]
pub(super) struct Overrides {
    /// The functions of its name that each override can see.
    candidates: FxHashMap<FnId, Vec<FnId>>,
    /// The reverse of that, with each module's overrides after those of its imports.
    contenders: FxHashMap<FnId, Vec<FnId>>,
    /// The first declaration of the `virtual` function that each override was found to replace.
    roots: FxHashMap<FnId, FnId>,
}

impl FunctionResolver {
    /// They come in the order of their modules.
    pub fn add_override(&mut self, function: FnId, candidates: Vec<FnId>) {
        candidates
            .iter()
            .for_each(|candidate| self.overrides.contenders.entry(*candidate).or_default().push(function));
        self.overrides.candidates.insert(function, candidates);
    }
}

impl Overrides {
    /// Whether `function` is an override. If so, this waits for all that it may replace.
    pub fn await_candidates(&self, cx: &Context<'_>, function: FnId) -> Result<bool, Stop> {
        let Some(candidates) = self.candidates.get(&function) else { return Ok(false) };
        candidates.iter().try_for_each(|candidate| need_signature(cx, *candidate).map(drop))?;
        Ok(true)
    }

    pub fn settle(&mut self, cx: &Context<'_>, function: FnId) -> Result<(), Box<Report>> {
        let (ast, candidates) = (&*cx.ast, &self.candidates[&function]);
        let named = Identifier { name: ast[function].name, origin: ast[function].origin };
        let text = cx.text(named.name);
        let fault = |message: String, other: FnId, label: &str| {
            Box::new(Report::new(BAD_OVERRIDE, named.origin, message).related(ast[other].origin, label))
        };
        let parameters = |it: FnId| {
            ast[it].parameters.iter().map(|parameter| ast.type_of(*parameter)).collect::<Vec<Type>>()
        };
        let is_virtual = |it: &FnId| ast.modifiers(ast[*it].specifier).contains(Modifiers::VIRTUAL);
        let matching =
            candidates.iter().copied().filter(|it| parameters(*it) == parameters(function)).collect_vec();
        let module = |it: &FnId| cx.module_at(ast[*it].origin);
        let Some(found) = matching.iter().copied().filter(is_virtual).max_by_key(module) else {
            let shared = |it: &FnId| {
                parameters(*it).iter().zip(parameters(function)).filter(|(a, b)| **a == *b).count()
            };
            let nearest = candidates.iter().copied().filter(is_virtual).max_by_key(shared);
            return Err(
                match (matching.first().or(candidates.first()), nearest.filter(|_| matching.is_empty())) {
                    (_, Some(nearest)) => fault(
                        format!(
                            "no `virtual` `{text}` has this signature: {}",
                            difference(cx, function, nearest)
                        ),
                        nearest,
                        "this is the nearest",
                    ),
                    (Some(plain), _) => fault(
                        format!("`{text}` is not `virtual`, so it cannot be overridden"),
                        *plain,
                        "declared here",
                    ),
                    (None, _) => Box::new(nothing_to_override(cx, named)),
                },
            );
        };
        let is_hidden = |it: &FnId| {
            module(it) == module(&found)
                || cx.modules().is_some_and(|all| all.imports(module(&found), module(it)))
        };
        if let Some(rival) = matching.iter().copied().filter(is_virtual).find(|it| !is_hidden(it)) {
            let report = fault(
                format!("two modules have a `virtual` `{text}` of this signature"),
                rival,
                "declared here",
            );
            return Err(Box::new(
                report
                    .related(ast[found].origin, "and here")
                    .help(format!("say which, as in `override void module::{text}()`")),
            ));
        }
        match difference(cx, function, found) {
            _ if ast[function].body.is_none() => {
                Err(fault(format!("the override of `{text}` has no body"), found, "it replaces this"))
            }
            difference if !difference.is_empty() => Err(fault(
                format!("`{text}` differs from what it overrides: {difference}"),
                found,
                "declared here",
            )),
            _ => {
                self.roots.insert(function, ast[found].redeclares.unwrap_or(found));
                Ok(())
            }
        }
    }

    /// The overrides of a function, in the order in which they replace each other. It waits until all are known.
    fn chain(
        &self,
        cx: &Context<'_>,
        root: FnId,
    ) -> Result<impl DoubleEndedIterator<Item = FnId> + use<'_>, Stop> {
        let contenders = self.contenders.get(&root).map_or(&[][..], Vec::as_slice);
        contenders.iter().rev().try_for_each(|contender| need_signature(cx, *contender).map(drop))?;
        Ok(contenders.iter().copied().filter(move |it| self.roots.get(it) == Some(&root)))
    }

    /// The function that a call of `function` reaches.
    #[inline]
    pub fn last(&self, cx: &Context<'_>, function: FnId) -> Result<FnId, Stop> {
        if self.contenders.is_empty() {
            return Ok(function);
        }
        Ok(self.chain(cx, function)?.next_back().unwrap_or(function))
    }

    /// The function that `super` reaches, if `call` is that and stands in an override.
    pub fn of_super(&self, cx: &Context<'_>, call: ExprId, name: Name) -> Result<Option<FnId>, Stop> {
        let is_super = !self.candidates.is_empty() && cx.text(name) == "super";
        let caller = || {
            cx.ast
                .enclosing_function(cx.ast.enclosing_stmt(call)?)
                .filter(|it| self.candidates.contains_key(it))
        };
        let Some(function) = is_super.then(caller).flatten() else { return Ok(None) };
        need_signature(cx, function)?;
        let root = *self.roots.get(&function).ok_or(Stop::Silent)?;
        // Only those of earlier modules matter, and the nearest of them is found at once.
        let contenders = self.contenders.get(&root).map_or(&[][..], Vec::as_slice);
        let before = contenders
            .partition_point(|it| cx.module_at(cx.ast[*it].origin) < cx.module_at(cx.ast[function].origin));
        for contender in contenders[..before].iter().rev() {
            need_signature(cx, *contender)?;
            if self.roots.get(contender) == Some(&root) {
                return Ok(Some(*contender));
            }
        }
        Ok(Some(root))
    }

    /// Records what replaced what, and leaves the name `main` to the last of its chain.
    pub fn finish(&self, cx: &mut Context<'_>) {
        for root in self.roots.values().copied().unique().ordered_by_key(|root| cx.ast[*root].origin.first) {
            let Ok(chain) = self.chain(cx, root) else { continue };
            let (name, mut earlier) = (cx.ast[root].name, cx.ast[root].definition.unwrap_or(root));
            for (index, later) in chain.enumerate() {
                cx.note_replacement(name, cx.ast[later].origin, cx.ast[earlier].origin, index > 0);
                cx.ast[later].name = name;
                if name == Name::MAIN {
                    cx.demote_main(earlier);
                }
                earlier = later;
            }
        }
    }
}

/// How the signature of an override differs from that of a `virtual` function, or nothing.
fn difference(cx: &Context<'_>, own: FnId, other: FnId) -> String {
    let ast = &*cx.ast;
    let [ours, theirs] = [own, other].map(|it| &ast[it].parameters);
    let result = |it: FnId| ast[it].result.unwrap_or(Type::Void);
    let qualifiers = |it: FnId, index: usize| {
        let qualifiers = &ast[ast[it].parameters[index]].qualifiers;
        (qualifiers.storage, qualifiers.flags & QualifierFlags::MEMORY)
    };
    let ty = |it: FnId, index: usize| ast.type_of(ast[it].parameters[index]);
    if ours.len() != theirs.len() {
        format!("it has {} parameters, not {}", ours.len(), theirs.len())
    } else if let Some(at) = (0..ours.len()).find(|at| ty(own, *at) != ty(other, *at)) {
        format!("parameter {} is {}, not {}", at + 1, cx.quoted(ty(own, at)), cx.quoted(ty(other, at)))
    } else if let Some(at) = (0..ours.len()).find(|at| qualifiers(own, *at) != qualifiers(other, *at)) {
        format!("parameter {} has other qualifiers", at + 1)
    } else if result(own) != result(other) {
        format!("it returns {}, not {}", cx.quoted(result(own)), cx.quoted(result(other)))
    } else {
        String::new()
    }
}
