//! Tests of the loop itself. What it settles and reports is in `tests/cases/resolve`.

use std::fmt::Write;
use std::sync::Arc;

use itertools::Itertools;

use super::*;

use crate::language::Stage;
use crate::parse::{Input, parse};
use crate::source::{NoIncludes, SourceText};
use crate::target::InputOptions;

#[expect(dead_code, reason = "only the fragment stage is used")]
#[path = "../../tests/generated/generator/mod.rs"]
mod generator;

const CHAIN: &str = "#version 450
    const int KINDS = 2;
    const int COUNT = KINDS * int(max(2.0, 1.0));
    struct Light { vec3 falloff; float shares[KINDS]; };
    struct Material { int id; };
    uniform Lights { Light lights[COUNT]; };
    uniform Material m;
    out float level;
    int pick(float id) { return 1; }
    int pick(int id);
    void main() {
        Light pair[] = Light[](lights[0], Light(vec3(1), float[](1, 2.0)));
        level = lights[pick(m.id)].falloff.x;
        level += pair[1].shares.length();
        level = level * 2;
    }
    int pick(int id) { return id % COUNT; }";

const BROKEN: &str = "#version 450
    const int N = M + 1;
    struct S { float a[N]; };
    float f(S s) { return s.a[0] + 1; }
    float g(int i) { return i.xy; }
    void main() { vec2 v = vec3(f(S(float[](1.0)))); bool b = g(1, 2); int k = 1.5; }";

fn resolved(text: &str, turns: [Turn; 4]) -> (Ast, Vec<String>) {
    let mut ast = Ast::new(Arc::new(InputOptions { trace_resolve: true, ..InputOptions::default() }));
    let mut reports = Reports::default();
    let source = SourceText::new("a.frag", text);
    let input = Input {
        lexed: &Default::default(),
        source: &source,
        stage: Some(Stage::Fragment),
        prefer_vulkan: false,
        internal: false,
        loader: &NoIncludes,
    };
    let unit = parse(&mut ast, &input, &mut reports)[0];
    Resolution::start_in_order(&mut ast, unit, &turns).finish(&mut reports);
    (ast, reports.into_vec().into_iter().map(|report| report.message).collect())
}

/// Every expression with all that resolution says of it, and no keys, which depend on the order of the turns.
fn describe(ast: &Ast) -> String {
    let mut text = String::new();
    for expr in ast.all_exprs(ast.units[0].root) {
        let node = &ast[expr];
        let kind = match node.kind {
            ExprKind::Constant(constant) => format!("{:?}", ast[constant].components),
            ExprKind::Variable(variable) => format!("variable at {}", ast[variable].origin.first),
            ExprKind::Call(function) => format!("call to {}", ast[function].origin.first),
            ExprKind::Construct(_) | ExprKind::TypeName(_) => "type".to_owned(),
            kind => format!("{kind:?}"),
        };
        let ty = node.ty.map(|ty| ast.type_name(ty));
        writeln!(text, "{kind} {ty:?} {:?} {:?} {:?}", node.constness, node.flags, node.precision).unwrap();
    }
    text
}

#[test]
fn every_order_of_the_resolvers_gives_the_same_tree_and_errors() {
    for (text, errors) in [(CHAIN, 0), (BROKEN, 4)] {
        let (ast, messages) = resolved(text, *TURNS);
        assert_eq!(messages.len(), errors, "{messages:?}");
        for order in TURNS.iter().copied().permutations(4) {
            let (other, other_messages) = resolved(text, order.try_into().unwrap());
            assert_eq!(describe(&other), describe(&ast));
            assert_eq!(other_messages, messages);
        }
    }
}

#[test]
fn any_order_gives_the_same_tree_for_generated_programs() {
    for (seed, order) in (0..).zip(TURNS.iter().copied().permutations(4)) {
        let text = generator::generate(seed, false).fragment;
        let [(ast, messages), (other, _)] = [*TURNS, order.try_into().unwrap()].map(|it| resolved(&text, it));
        assert_eq!(messages, [""; 0], "seed {seed}");
        assert_eq!(describe(&other), describe(&ast), "seed {seed}");
    }
}

#[test]
fn a_chain_through_all_four_resolvers_takes_several_rounds() {
    let (ast, _) = resolved(CHAIN, *TURNS);
    let round_of = |settled: &str| -> usize {
        let before = &ast.trace[..ast.trace.find(&format!("    {settled}\n")).unwrap()];
        before.rsplit_once("round ").unwrap().1.split(',').next().unwrap().parse().unwrap()
    };
    let steps = [
        "m: Material",
        "m.id: int",
        "lights[pick(m.id)]: Light",
        "lights[pick(m.id)].falloff: vec3",
        "lights[pick(m.id)].falloff.x: float",
    ];
    let rounds = steps.map(round_of);
    assert!(rounds.is_sorted_by(|earlier, later| earlier < later), "{rounds:?}");
}
