//! The attributes of `GL_EXT_control_flow_attributes`.

use super::Writer;
use crate::ast::{Hints, LOOP_COUNTS, StmtId};
use crate::language::Feature;

const ATTRIBUTES: [(Hints, &str); 5] = [
    (Hints::UNROLL, "unroll"),
    (Hints::DONT_UNROLL, "dont_unroll"),
    (Hints::FLATTEN, "flatten"),
    (Hints::DONT_FLATTEN, "dont_flatten"),
    (Hints::DEPENDENCY_INFINITE, "dependency_infinite"),
];

impl Writer<'_> {
    pub(super) fn hints(&mut self, stmt: StmtId) {
        let (hints, language) = (self.ast[stmt].hints, &self.unit.language);
        if hints.is_empty() || !Feature::ControlFlowAttributes.is_in(language) {
            return;
        }
        let plain =
            ATTRIBUTES.iter().filter(|(hint, _)| hints.contains(*hint)).map(|(_, name)| (*name).to_owned());
        let counts = self.ast.loop_counts.get(&stmt).into_iter().flatten();
        let counts = counts.filter(|count| count.attribute == 0 || Feature::LoopCounts.is_in(language));
        let all: Vec<String> =
            plain.chain(counts.map(|it| format!("{}({})", LOOP_COUNTS[it.attribute], it.value))).collect();
        if all.is_empty() {
            return;
        }
        self.out.push("[[");
        self.separated(&all, |writer, attribute| writer.out.push(attribute));
        self.out.push("]]");
        self.out.space();
    }
}
