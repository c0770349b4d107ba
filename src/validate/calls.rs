//! Calls: what their arguments must be, and where some built-ins may stand.

use smallvec::SmallVec;

use super::Checker;
use crate::ast::{Constness, ExprId, ExprKind, FnId};
use crate::builtins::{Lookup, Op, OpFlags, Role};
use crate::constant::evaluate;
use crate::diagnostic::Report;
use crate::diagnostic::codes::bodies::{
    ARGUMENT_RANGE, ARGUMENT_STORAGE, DROPPED_MEMORY_QUALIFIER, READ_ONLY, RUNTIME_ARGUMENT,
    SYNCHRONIZATION_PLACE, WRITE_ONLY,
};
use crate::diagnostic::codes::declarations::{IMAGE_FORMAT, SUBROUTINE};
use crate::language::Stage;
use crate::source::{Name, Origin};
use crate::types::{Class, Direction, Opaque, QualifierFlags, Storage, Type};

impl Checker<'_> {
    pub fn check_call(&mut self, call: ExprId, id: FnId) {
        let ast = self.ast;
        let (function, origin) = (&ast[id], ast[call].origin);
        let is_complete = function
            .body
            .is_some_and(|body| !ast[body].origin.is_none() && ast[body].origin.last < origin.first);
        self.calls_ahead |= !is_complete;
        if function.body.is_none() && ast.subroutine_types.contains(&id) {
            let message =
                format!("`{}` is a subroutine type, and cannot be called", &ast.names[function.name]);
            return self.report(
                Report::new(SUBROUTINE, origin, message).help("call a subroutine uniform of that type"),
            );
        }
        self.check_out_arguments(call);
        for (argument, parameter) in ast[call].operands.iter().zip(&function.parameters) {
            if !matches!(ast.types.innermost(ast.ty(*argument)), Type::Opaque(Opaque::Image(_))) {
                continue;
            }
            let dropped = self.memory_flags(*argument) - ast[*parameter].qualifiers.flags;
            if let Some((flag, _)) = dropped.iter_names().next() {
                let keyword = flag.to_lowercase().replace('_', "");
                let message = format!(
                    "`{}` is `{keyword}`, but the parameter that takes it is not",
                    self.path_name(*argument)
                );
                let report = Report::new(DROPPED_MEMORY_QUALIFIER, ast[*argument].origin, message);
                self.report(report.related(ast[*parameter].origin, format!("add `{keyword}` here")));
            }
        }
    }

    pub fn check_out_arguments(&mut self, call: ExprId) {
        let ast = self.ast;
        for (index, argument) in ast[call].operands.iter().enumerate() {
            if ast.operand_direction(call, index) != Direction::In {
                self.check_write(*argument);
            }
        }
    }

    pub fn check_builtin_call(&mut self, call: ExprId, op: Op) {
        if self.stage.row().has_workgroups && op.flags().contains(OpFlags::DERIVATIVES | OpFlags::FOLDS) {
            self.check_has_derivative_group(self.ast[call].origin);
        }
        // What can be folded takes plain values, and most calls are of that kind.
        if op.flags().contains(OpFlags::FOLDS) {
            return;
        }
        let ast = self.ast;
        let (origin, arguments) = (ast[call].origin, &ast[call].operands[..]);
        let types: SmallVec<[Type; 6]> = arguments.iter().map(|argument| ast.ty(*argument)).collect();
        for (index, argument) in arguments.iter().enumerate() {
            if op.needs_constant(index, &types, &self.language) {
                self.check_constant_argument(call, op, index, *argument);
            }
        }
        let synchronizes = op.is_memory_atomic()
            || op.is_image_atomic()
            || matches!(op, Op::ControlBarrier | Op::MemoryBarrier);
        if synchronizes && !types.is_empty() && op.needs_constant(types.len() - 1, &types, &self.language) {
            self.check_memory_semantics(call, op);
        }
        match op {
            Op::Barrier if self.stage == Stage::TessControl => _ = self.check_runs_once(call),
            Op::BeginInvocationInterlock | Op::EndInvocationInterlock => self.check_interlock(op, call),
            Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => {
                self.check_interpolant(arguments[0], origin)
            }
            _ if op.is_memory_atomic() => self.check_atomic_memory(call),
            _ if op.is_vulkan_only() => self.check_vulkan_call(call, op),
            _ if matches!(types.first(), Some(Type::Opaque(Opaque::Image(_)))) => {
                self.check_image_access(call, op)
            }
            _ => self.check_out_arguments(call),
        }
    }

    fn check_constant_argument(&mut self, call: ExprId, op: Op, index: usize, argument: ExprId) {
        let ast = self.ast;
        let (name, origin) = (self.word_at(ast[call].origin), ast[argument].origin);
        if ast[argument].constness == Constness::Runtime {
            let message = format!("argument {} of `{name}` must be a constant expression", index + 1);
            return self.report(
                Report::new(RUNTIME_ARGUMENT, self.runtime_part(argument), message)
                    .label("this is not constant"),
            );
        }
        let Some(value) = evaluate(ast, argument).filter(|_| ast[argument].constness == Constness::Constant)
        else {
            return;
        };
        let (what, least, most) = match (op, op.role(index, ast.ty(ast[call].operands[0]))) {
            (_, Some(Role::Component)) => ("component", 0, 3),
            (_, Some(Role::Offset)) if !op.lookup().is_some_and(|lookup| lookup.contains(Lookup::GATHER)) => {
                ("offset", self.limit("gl_MinProgramTexelOffset"), self.limit("gl_MaxProgramTexelOffset"))
            }
            (_, Some(Role::Offset | Role::Offsets)) => (
                "offset",
                self.limit("gl_MinProgramTextureGatherOffset"),
                self.limit("gl_MaxProgramTextureGatherOffset"),
            ),
            (Op::EmitStreamVertex | Op::EndStreamPrimitive, _) => {
                ("stream", 0, self.limit("gl_MaxVertexStreams") - 1)
            }
            _ if op.name().starts_with("subgroupClustered") => {
                if !value.as_integer().is_some_and(|size| size > 0 && size.count_ones() == 1) {
                    self.error(
                        ARGUMENT_RANGE,
                        origin,
                        format!("the cluster size of `{name}` must be a power of two"),
                    );
                }
                return;
            }
            _ => return,
        };
        let mut values = value.components.iter().filter_map(|component| component.as_integer());
        if let Some(wrong) = values.find(|value| !(least.into()..=most.into()).contains(value)) {
            self.error(
                ARGUMENT_RANGE,
                origin,
                format!("the {what} of `{name}` must be from {least} to {most}, and this has {wrong}"),
            );
        }
    }

    /// For a call that every invocation must reach exactly once.
    fn check_runs_once(&mut self, call: ExprId) -> bool {
        let (ast, flow, origin) = (self.ast, self.flow, self.ast[call].origin);
        let is_selected = std::iter::successors(Some(call), |expr| ast.parent_expr(*expr))
            .any(|expr| ast[expr].kind == ExprKind::Select);
        let fault = if flow.function.is_none_or(|function| ast[function].name != Name::MAIN) {
            "outside `main`"
        } else if flow.loops + flow.switches + flow.branches > 0 || is_selected {
            "inside a branch or a loop"
        } else if flow.returned.is_some() {
            "after a `return`"
        } else {
            return true;
        };
        let message =
            format!("in a {} stage, `{}` cannot be called {fault}", self.stage, self.word_at(origin));
        self.error(SYNCHRONIZATION_PLACE, origin, message);
        false
    }

    fn check_interlock(&mut self, op: Op, call: ExprId) {
        let origin = self.ast[call].origin;
        let is_end = op == Op::EndInvocationInterlock;
        let earlier = self.flow.interlock[usize::from(is_end)].replace(origin);
        if !self.check_runs_once(call) {
            return;
        }
        if let Some(earlier) = earlier {
            let report = Report::new(
                SYNCHRONIZATION_PLACE,
                origin,
                format!("`{}` can be called only once", op.name()),
            );
            self.report(report.related(earlier, "the first call"));
        } else if is_end && self.flow.interlock[0].is_none() {
            let message =
                format!("`{}` is called before `{}`", op.name(), Op::BeginInvocationInterlock.name());
            self.error(SYNCHRONIZATION_PLACE, origin, message);
        }
    }

    fn check_interpolant(&mut self, interpolant: ExprId, call: Origin) {
        let ast = self.ast;
        let (name, origin) = (self.word_at(call), ast[interpolant].origin);
        let is_input =
            ast.root_variable(interpolant).is_some_and(|root| ast[root].qualifiers.storage == Storage::In);
        let is_swizzled = self.path(interpolant).any(|step| matches!(ast[step].kind, ExprKind::Swizzle(_)));
        if !is_input {
            self.error(
                ARGUMENT_STORAGE,
                origin,
                format!("the first argument of `{name}` must be an input of the stage"),
            );
        } else if self.language.is_es()
            && self
                .path(interpolant)
                .any(|step| self.selected_member(step).is_some_and(|selected| selected.0.block.is_none()))
        {
            self.error(
                ARGUMENT_STORAGE,
                origin,
                format!("in GLSL ES, `{name}` cannot take a member of a struct"),
            );
        } else if is_swizzled && !self.since(440, u16::MAX) {
            let report = Report::new(
                ARGUMENT_STORAGE,
                origin,
                format!("in {}, `{name}` cannot take a swizzle", self.language.version),
            );
            self.report(report.help("swizzle its result"));
        }
    }

    /// Whether an expression names memory that several invocations can write.
    pub fn is_shared_memory(&self, memory: ExprId) -> bool {
        match self.path(memory).last().map(|start| self.ast[start].kind) {
            Some(ExprKind::Variable(variable)) => match self.ast[variable].qualifiers.storage {
                Storage::Special(class) => {
                    class.is_heap() || matches!(class, Class::TaskPayload | Class::Intrinsic)
                }
                storage => matches!(storage, Storage::Buffer | Storage::Shared),
            },
            kind => matches!(kind, Some(ExprKind::Field(_))),
        }
    }

    fn check_atomic_memory(&mut self, call: ExprId) {
        let ast = self.ast;
        let memory = ast[call].operands[0];
        if self.is_shared_memory(memory) {
            return self.check_out_arguments(call);
        }
        let name = self.word_at(ast[call].origin);
        let message = match ast[memory].kind {
            ExprKind::Convert(_) => {
                format!("the first argument of `{name}` cannot be converted: give the others its type")
            }
            _ => format!("the first argument of `{name}` must be in a storage block or `shared`"),
        };
        self.error(ARGUMENT_STORAGE, ast[memory].origin, message);
    }

    fn check_image_access(&mut self, call: ExprId, op: Op) {
        let ast = self.ast;
        let image = ast[call].operands[0];
        let (function, name, origin) =
            (self.word_at(ast[call].origin), self.path_name(image), ast[image].origin);
        let flags = self.memory_flags(image);
        let reads = op.flags().contains(OpFlags::READS_MEMORY) && op != Op::ImageAtomicStore;
        let writes = op.flags().contains(OpFlags::SIDE_EFFECTS) && op != Op::ImageAtomicLoad;
        if reads && flags.contains(QualifierFlags::WRITEONLY) {
            self.error(
                WRITE_ONLY,
                origin,
                format!("`{name}` is `writeonly`, so `{function}` cannot read it"),
            );
        } else if writes && flags.contains(QualifierFlags::READONLY) {
            self.error(READ_ONLY, origin, format!("`{name}` is `readonly`, so `{function}` cannot write it"));
        } else if op.is_image_atomic()
            && let Some(format) =
                ast.root_variable(image).and_then(|root| ast[root].qualifiers.layout.format())
            && !format.is_one_word()
        {
            let message = format!(
                "`{function}` needs an image of one 32- or 64-bit channel, and `{name}` is `{}`",
                format.name()
            );
            self.error(IMAGE_FORMAT, origin, message);
        }
        self.check_out_arguments(call);
    }
}
