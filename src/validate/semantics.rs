//! The memory semantics that `GL_KHR_memory_scope_semantics` passes to atomics and barriers.

use super::Checker;
use crate::ast::ExprId;
use crate::builtins::Op;
use crate::diagnostic::codes::bodies::ARGUMENT_RANGE;

const ACQUIRE: i128 = 0x2;
const RELEASE: i128 = 0x4;
const ACQUIRE_RELEASE: i128 = 0x8;
const MAKE_AVAILABLE: i128 = 0x2000;
const MAKE_VISIBLE: i128 = 0x4000;
const VOLATILE: i128 = 0x8000;
const ORDERS: i128 = ACQUIRE | RELEASE | ACQUIRE_RELEASE;
/// Buffer, shared, image and output.
const STORAGES: i128 = 0x40 | 0x100 | 0x800 | 0x1000;

/// The rule, if any, that a pair of storage and semantics breaks.
fn broken_rule(op: Op, only_reads: bool, storage: i128, semantics: i128) -> Option<&'static str> {
    let has = |bits: i128| semantics & bits != 0;
    let is_barrier = matches!(op, Op::ControlBarrier | Op::MemoryBarrier);
    let only_writes = matches!(op, Op::AtomicStore | Op::ImageAtomicStore);
    let rules = [
        (storage & !STORAGES != 0, "the storage must be made of `gl_StorageSemantics*`"),
        (
            has(!(ORDERS | MAKE_AVAILABLE | MAKE_VISIBLE | VOLATILE)),
            "the semantics must be made of `gl_Semantics*`",
        ),
        (
            (semantics & ORDERS).count_ones() > 1,
            "only one of acquire, release and acquire-release may be given",
        ),
        (only_reads && has(RELEASE | ACQUIRE_RELEASE), "an access that only reads cannot release"),
        (only_writes && has(ACQUIRE | ACQUIRE_RELEASE), "a store cannot acquire"),
        (op == Op::MemoryBarrier && !has(ORDERS), "a memory barrier must acquire or release"),
        (is_barrier && semantics != 0 && storage == 0, "a barrier that orders memory must name a storage"),
        (is_barrier && has(VOLATILE), "a barrier cannot be volatile"),
        (has(MAKE_AVAILABLE) && !has(RELEASE | ACQUIRE_RELEASE), "only a release can make writes available"),
        (has(MAKE_VISIBLE) && !has(ACQUIRE | ACQUIRE_RELEASE), "only an acquire can make writes visible"),
    ];
    rules.into_iter().find(|rule| rule.0).map(|rule| rule.1)
}

impl Checker<'_> {
    /// For an atomic or barrier whose last arguments are a storage and semantics. A compare-and-swap has
    /// two such pairs, and the second is for when it writes nothing.
    pub fn check_memory_semantics(&mut self, call: ExprId, op: Op) {
        let ast = self.ast;
        let swaps = matches!(op, Op::AtomicCompSwap | Op::ImageAtomicCompSwap);
        for (index, pair) in ast[call].operands.rchunks_exact(2).take(1 + usize::from(swaps)).enumerate() {
            let only_reads = swaps && index == 0 || matches!(op, Op::AtomicLoad | Op::ImageAtomicLoad);
            if let (Some(storage), Some(semantics)) = (self.integer(pair[0]), self.integer(pair[1]))
                && let Some(rule) = broken_rule(op, only_reads, storage, semantics)
            {
                self.error(
                    ARGUMENT_RANGE,
                    ast[pair[0]].origin.to(ast[pair[1]].origin),
                    format!("in `{}`, {rule}", op.name()),
                );
            }
        }
    }
}
