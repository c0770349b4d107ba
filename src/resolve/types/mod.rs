//! [`TypeResolver`]: the types of declarations, and the values of constants.
//!
//! ```glsl
//! const int COUNT = KINDS * 2;   // waits for the initialiser, and folds it
//! Light lights[COUNT];           // waits for the members of `Light`, and for the size
//! float weights[] = { 1, 2 };    // takes its size from the list
//! ```

mod defaults;
mod initializers;
mod qualifiers;
mod specifiers;
mod stage;
mod variables;

use rustc_hash::FxHashMap;

use super::context::{Context, Extent};
use super::resolver::{Resolver, Stop, Task, Worklist};
use super::scopes::Seen;
use crate::ast::{Changes, RecordId, SpecifierId, VarId};
use crate::types::{Storage, StructId};
pub(super) use qualifiers::written_storage;
use stage::StageLayouts;

/// A declaration, or a part of one, to give a type.
#[derive(Clone, Copy, Debug)]
pub(super) enum TypeTask {
    Specifier(SpecifierId),
    Record(RecordId),
    Variable(VarId),
    /// All the unit's `layout(...) in;`, or all its `layout(...) out;`.
    StageLayout(Storage),
}

/// Settles type names, structs and blocks, array sizes, qualifiers and the values of constants.
#[derive(Default)]
pub(super) struct TypeResolver {
    worklist: Worklist<TypeTask>,
    /// What the name in each specifier such as `Light` could see.
    type_names: FxHashMap<SpecifierId, Seen>,
    block_members: FxHashMap<VarId, BlockMember>,
    /// Kept for each struct, so that measuring one does not walk those inside it.
    extents: FxHashMap<StructId, Extent>,
    stage: StageLayouts,
    /// Each `virtual const` and `override const`, with the one that it replaces.
    virtuals: Vec<(VarId, Option<VarId>)>,
}

/// Where a member stands in an interface block.
#[derive(Clone, Copy)]
struct BlockMember {
    /// It has the block's storage.
    block: SpecifierId,
    /// Only the last member of a buffer can be sized at run time.
    is_last: bool,
}

impl TypeResolver {
    pub fn add_type_name(&mut self, specifier: SpecifierId, seen: Seen) {
        self.type_names.insert(specifier, seen);
    }

    pub fn add_block_member(&mut self, member: VarId, block: SpecifierId, is_last: bool) {
        self.block_members.insert(member, BlockMember { block, is_last });
    }

    pub fn add_virtual(&mut self, variable: VarId, replaced: Option<VarId>) {
        self.virtuals.push((variable, replaced));
    }

    /// Takes back the type of a built-in variable that depends on the stage's layout, until that is known.
    pub fn add_builtin(&mut self, cx: &mut Context<'_>, variable: VarId) {
        if self.stage.withhold_type(cx, variable) {
            self.queue(TypeTask::Variable(variable));
        }
    }
}

impl Resolver for TypeResolver {
    type Task = TypeTask;

    const NAME: &'static str = "TypeResolver";
    const SETTLES: Changes = Changes::TYPES;

    fn worklist(&mut self) -> &mut Worklist<TypeTask> {
        &mut self.worklist
    }

    fn addressed(task: TypeTask) -> Task {
        Task::Type(task)
    }

    #[inline]
    fn settle(&mut self, cx: &mut Context<'_>, task: TypeTask) -> Result<(), Stop> {
        match task {
            TypeTask::Specifier(specifier) => self.settle_specifier(cx, specifier),
            TypeTask::Record(record) => self.settle_record(cx, record),
            TypeTask::Variable(variable) => self.settle_variable(cx, variable),
            TypeTask::StageLayout(storage) => self.stage.settle_stage_layout(cx, storage),
        }
    }

    fn finish(&mut self, cx: &mut Context<'_>) {
        defaults::apply_defaults(cx);
        self.virtuals
            .iter()
            .for_each(|(variable, replaced)| variables::check_virtual(cx, *variable, *replaced));
    }
}
