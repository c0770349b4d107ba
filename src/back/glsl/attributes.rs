//! The attributes of `GL_EXT_control_flow_attributes`.

use super::Writer;
use crate::ast::Hints;
use crate::language::Feature;

const ATTRIBUTES: [(Hints, &str); 5] = [
    (Hints::UNROLL, "unroll"),
    (Hints::DONT_UNROLL, "dont_unroll"),
    (Hints::FLATTEN, "flatten"),
    (Hints::DONT_FLATTEN, "dont_flatten"),
    (Hints::DEPENDENCY_INFINITE, "dependency_infinite"),
];

impl Writer<'_> {
    pub(super) fn hints(&mut self, hints: Hints) {
        if hints.is_empty() || !Feature::ControlFlowAttributes.is_in(&self.unit.language) {
            return;
        }
        self.out.push("[[");
        for (index, (_, name)) in ATTRIBUTES.iter().filter(|(hint, _)| hints.contains(*hint)).enumerate() {
            if index > 0 {
                self.out.comma();
            }
            self.out.push(name);
        }
        self.out.push("]]");
        self.out.space();
    }
}
