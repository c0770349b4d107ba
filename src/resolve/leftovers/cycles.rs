//! Explains the tasks that still wait, where no fault does.

use rustc_hash::FxHashMap;

use crate::ast::{Identifier, Parent};
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::{CYCLE, UNKNOWN_NAME};
use crate::resolve::Context;
use crate::resolve::resolver::Fact;
use crate::source::Name;
use crate::support::Order;

/// Follows each wait to its end. One that comes round to itself is a cycle, and the rest end at a fault.
pub(super) fn cycles(cx: &Context<'_>) -> Vec<Report> {
    let waits: FxHashMap<Fact, Fact> = cx.agenda.waits().collect();
    let step = |fact: Fact| {
        waits.get(&fact).copied().or_else(|| match fact {
            Fact::Expr(expr) => {
                let operands = cx.ast.exprs.get(expr)?.operands.iter();
                operands.copied().find(|operand| cx.ast[*operand].ty.is_none()).map(Fact::Expr)
            }
            Fact::Struct(id) => cx
                .ast
                .records
                .iter()
                .find(|(_, record)| record.id == Some(id))
                .map(|(key, _)| Fact::Record(key)),
            _ => None,
        })
    };
    let mut first_met: FxHashMap<Fact, usize> = FxHashMap::default();
    let mut reports = Vec::new();
    for (walk, start) in waits.keys().enumerate() {
        let mut path = std::iter::successors(Some(*start), |fact| step(*fact));
        let met = path.find_map(|fact| match first_met.get(&fact) {
            Some(earlier) => Some((fact, *earlier)),
            None => first_met.insert(fact, walk).map(|earlier| (fact, earlier)),
        });
        if let Some((entry, _)) = met.filter(|(_, earlier)| *earlier == walk) {
            let rest =
                std::iter::successors(step(entry), |fact| step(*fact)).take_while(|fact| *fact != entry);
            reports.extend(cycle_report(cx, rest.chain([entry])));
        }
    }
    reports.extend(waits.iter().filter_map(|(waiter, awaited)| undefined_reference(cx, *waiter, *awaited)));
    reports
}

/// Names a cycle by its first declaration.
fn cycle_report(cx: &Context<'_>, facts: impl Iterator<Item = Fact>) -> Option<Report> {
    let mut members: Vec<Identifier> = facts
        .filter_map(|fact| match fact {
            Fact::Variable(id) => Some(Identifier { name: cx.ast[id].name, origin: cx.ast[id].origin }),
            Fact::Record(id) => Some(Identifier { name: cx.ast[id].name, origin: cx.ast[id].origin }),
            Fact::Expr(id) if cx.ast[id].parent == Parent::Syntax => {
                Some(Identifier { name: Name::NONE, origin: cx.ast[id].origin })
            }
            _ => None,
        })
        .collect();
    members.order_by_key(|member| (member.name.is_none(), member.origin.first));
    let name = cx.text(members.first()?.name);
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
fn undefined_reference(cx: &Context<'_>, waiter: Fact, awaited: Fact) -> Option<Report> {
    let (Fact::Expr(expr), Fact::Struct(id)) = (waiter, awaited) else { return None };
    let definition = &cx.ast.types[id];
    cx.ast.records.values().all(|record| record.id != Some(id)).then(|| {
        let message = format!("the block `{}` is declared and never defined", cx.text(definition.name));
        Report::new(UNKNOWN_NAME, cx.ast[expr].origin, message).related(definition.origin, "declared here")
    })
}
