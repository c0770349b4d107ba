//! The rules of what only Vulkan has: ray payloads and the other special storage, heaps, meshes and intrinsics.

use super::{Checker, Contents, Declaration, Scope};
use crate::ast::{
    Constness, ExprId, ExprKind, Function, Hints, IntrinsicKind, LOOP_COUNTS, Passing, StmtId, StmtKind,
    VarId,
};
use crate::builtins::{BuiltinVariable, Op};
use crate::diagnostic::Report;
use crate::diagnostic::codes::bodies::{
    ARGUMENT_RANGE, ARGUMENT_STORAGE, RUNTIME_ARGUMENT, WRITE_ONLY, WRONG_STAGE,
};
use crate::diagnostic::codes::declarations::{FUNCTION_DECLARATION, MISPLACED_QUALIFIER, SPECIAL_STORAGE};
use crate::language::{Feature, LayoutKey, Stage};
use crate::source::Origin;
use crate::types::{Class, Opaque, Storage, Type};

/// What a type may hold, and the one place where it may not.
const CONFINED: [(Contents, &str); 4] = [
    (Contents::COOPERATIVE, "a cooperative matrix or a tensor"),
    (Contents::SUB_BYTE, "a float of fewer than 8 bits"),
    (Contents::SMALL_FLOAT, "a `bfloat16_t` or a float of 8 bits"),
    (Contents::LONG_VECTOR, "a long vector"),
];

impl Checker<'_> {
    /// Some types have no form in memory that others see, and more have none between stages.
    pub fn check_confined_types(&mut self, declaration: &Declaration) {
        let (forbidden, place) = match declaration.storage {
            Storage::Local | Storage::Global | Storage::Parameter(_) => return,
            Storage::In | Storage::Out => (&CONFINED[..], "an input or an output"),
            _ => (&CONFINED[..2], "memory that other invocations see"),
        };
        if let Some((_, what)) = forbidden.iter().find(|row| declaration.contents.contains(row.0)) {
            self.refuse_declaration(declaration, &format!("{place} cannot be or hold {what}"));
        }
    }

    fn refuse_declaration(&mut self, declaration: &Declaration, rule: &str) {
        let label = format!("`{}` is `{}`", self.name_of(declaration.id), self.ast.type_name(declaration.ty));
        self.report(Report::new(SPECIAL_STORAGE, declaration.variable.origin, rule).label(label));
    }

    pub fn check_special_variable(&mut self, declaration: &Declaration, class: Class) {
        let (row, location) = (class.row(), declaration.written(LayoutKey::Location));
        let is_attachment = matches!(declaration.element, Type::Opaque(Opaque::Attachment(_)));
        let rule = match class {
            _ if class.is_heap() => {
                (!declaration.is_block || declaration.ty.is_array()).then_some("must be one block")
            }
            Class::TileImage if !is_attachment => Some("must be an `attachmentEXT`"),
            Class::TileImage if location.is_none() => Some("needs a `location`"),
            Class::TaskPayload if declaration.is_block => Some("cannot be a block: declare a struct"),
            _ if declaration.contents.contains(Contents::UNSIZED) && class != Class::Intrinsic => {
                Some("needs a size")
            }
            _ => None,
        };
        if let Some(rule) = rule {
            return self.refuse_declaration(declaration, &format!("what is `{}` {rule}", row.keyword));
        }
        let ast = self.ast;
        // Each element of an array of attachments has a location, where a payload has one in all.
        let taken = |variable: VarId| {
            let first = ast[variable].qualifiers.layout.get(LayoutKey::Location)?;
            let count = ast.types.length(ast.type_of(variable)).filter(|_| is_attachment).unwrap_or(1);
            Some(first..first.saturating_add(count))
        };
        let clashes = |other: &VarId| match ast[*other].qualifiers.storage {
            Storage::Special(earlier) if earlier == class && row.is_single => true,
            Storage::Special(earlier)
                if row.locations.is_some() && earlier.row().locations == row.locations =>
            {
                taken(*other)
                    .zip(taken(declaration.id))
                    .is_some_and(|(a, b)| a.start < b.end && b.start < a.end)
            }
            _ => false,
        };
        if let Some(other) = self.vulkan.special.iter().copied().find(clashes) {
            let message = match location
                .filter(|it| taken(other).is_some_and(|taken| is_attachment || taken.contains(it)))
            {
                Some(location) => format!("two variables have the location {location}"),
                None => format!("a stage can have only one `{}`", row.keyword),
            };
            let report = Report::new(SPECIAL_STORAGE, declaration.variable.origin, message);
            self.report(report.related(ast[other].origin, "the first is here"));
        }
        self.vulkan.special.push(declaration.id);
    }

    /// A tile image and the output at its location are one attachment.
    pub fn check_tile_images(&mut self) {
        let ast = self.ast;
        let location = |variable: VarId| ast[variable].qualifiers.layout.get(LayoutKey::Location);
        for tile in self.vulkan.special.clone() {
            let Type::Opaque(Opaque::Attachment(scalar)) = ast.types.innermost(ast.type_of(tile)) else {
                continue;
            };
            let differs = |output: &VarId| {
                let own = ast.types.innermost(ast.type_of(*output)).scalar();
                location(*output) == location(tile)
                    && own.is_some_and(|own| {
                        (own.is_float(), own.is_signed()) != (scalar.is_float(), scalar.is_signed())
                    })
            };
            if let Some(output) = self.fragment_outputs.iter().copied().find(differs) {
                let message = format!(
                    "`{}` shares a location with a tile image of other components",
                    self.name_of(output)
                );
                let report = Report::new(SPECIAL_STORAGE, ast[output].origin, message);
                self.report(report.related(ast[tile].origin, "the tile image"));
            }
        }
    }

    /// A uniform or a block that the host gives by other means than a binding.
    pub fn check_unbound_resource(&mut self, declaration: &Declaration) {
        let has = |key| declaration.written(key).is_some();
        let (in_heap, is_record) = (has(LayoutKey::DescriptorHeap), has(LayoutKey::ShaderRecord));
        let rule = match declaration.element {
            _ if !in_heap && (has(LayoutKey::DescriptorStride) || has(LayoutKey::HeapOffset)) => {
                "`descriptor_stride` and `heap_offset` need `descriptor_heap` beside them"
            }
            _ if (in_heap || is_record) && (has(LayoutKey::Binding) || has(LayoutKey::Set)) => {
                "what is in a heap or a shader record has no `binding` or `set`"
            }
            _ if in_heap && self.ast.types.dimensions(declaration.ty).count() != 1 => {
                "`descriptor_heap` belongs on an array of one dimension"
            }
            Type::Opaque(Opaque::Sampler(_)) if in_heap => "a heap holds textures and samplers apart",
            _ if has(LayoutKey::BufferType) && !declaration.variable.name.is_none() => {
                "a `buffer_type` is a type, and has no instance"
            }
            _ if is_record
                && (declaration.ty.is_array() || std::mem::replace(&mut self.vulkan.has_record, true)) =>
            {
                "a stage has one shader record"
            }
            _ => return,
        };
        self.refuse_declaration(declaration, rule);
    }

    pub fn check_vulkan_call(&mut self, call: ExprId, op: Op) {
        let ast = self.ast;
        let (origin, arguments) = (ast[call].origin, &ast[call].operands[..]);
        if let Some((_, prototype)) = ast.instruction_of(call) {
            for (argument, (_, passing)) in arguments[1..].iter().zip(&prototype.parameters) {
                if *passing == Passing::Literal && ast[*argument].constness != Constness::Constant {
                    self.error(
                        RUNTIME_ARGUMENT,
                        ast[*argument].origin,
                        "a `spirv_literal` must be a plain constant",
                    );
                }
            }
            return;
        }
        if matches!(op, Op::IgnoreIntersection | Op::TerminateRay) && self.stage != Stage::AnyHit {
            let message =
                format!("`{}` belongs in an any-hit stage, and this is a {} stage", op.name(), self.stage);
            self.error(WRONG_STAGE, origin, message);
        }
        if op.moves_matrix() && !self.is_shared_memory(arguments[1]) {
            let message = format!("the array of `{}` must be in a storage block or `shared`", op.name());
            self.error(ARGUMENT_STORAGE, ast[arguments[1]].origin, message);
        }
        if let Some((index, class)) = op.located_argument(arguments.len()) {
            let location = self.integer(arguments[index]).and_then(|location| location.try_into().ok());
            if location.and_then(|location| ast.located_variable(self.unit_id, class, location)).is_none() {
                let message =
                    format!("this must be the location of a `{}`, as a plain constant", class.row().keyword);
                self.error(ARGUMENT_RANGE, ast[arguments[index]].origin, message);
            }
        }
        self.check_out_arguments(call);
    }

    /// The outputs of a mesh stage cannot be read, and its indices must be those of its primitive.
    pub fn check_mesh_output(&mut self, expr: ExprId, variable: VarId) {
        let (ast, origin) = (self.ast, self.ast[expr].origin);
        let is_measured =
            ast.parent_expr(ast.whole_path(expr)).is_some_and(|it| ast[it].kind == ExprKind::Length);
        if ast.access(expr).reads() && !is_measured {
            let message =
                format!("`{}` is an output of a mesh stage, so it cannot be read", self.name_of(variable));
            self.error(WRITE_ONLY, origin, message);
        }
        let primitive = match ast[variable].builtin {
            Some(BuiltinVariable::PrimitivePointIndicesEXT) => LayoutKey::Points,
            Some(BuiltinVariable::PrimitiveLineIndicesEXT) => LayoutKey::Lines,
            Some(BuiltinVariable::PrimitiveTriangleIndicesEXT) => LayoutKey::Triangles,
            _ => return,
        };
        if self.unit.output_layout.iter().any(|(key, _)| key.is_primitive() && key != primitive) {
            let message = format!("`{}` needs `layout({}) out;`", self.name_of(variable), primitive.name());
            self.error(SPECIAL_STORAGE, origin, message);
        }
    }

    pub fn check_intrinsic_place(&mut self, index: u32, scope: Option<Scope>, origin: Origin) {
        let kind = self.ast.intrinsic(index).kind;
        let (fits, place) = match kind {
            IntrinsicKind::Instruction => (scope == Some(Scope::Result), "the prototype of a function"),
            IntrinsicKind::StorageClass => (scope == Some(Scope::Global), "a global"),
            _ if kind.is_mode() => (scope.is_none(), "a line of its own"),
            _ => (scope.is_some_and(|scope| scope != Scope::Result), "a variable or a member"),
        };
        if !fits {
            self.error(MISPLACED_QUALIFIER, origin, format!("`{}` belongs on {place}", kind.keyword()));
        }
    }

    pub fn check_instruction(&mut self, function: &Function) {
        if function.instruction.is_some() && function.body.is_some() {
            self.error(FUNCTION_DECLARATION, function.origin, "a `spirv_instruction` has no body");
        }
    }

    pub fn check_hints(&mut self, stmt: StmtId) {
        let (ast, origin) = (self.ast, self.ast[stmt].origin);
        if !self.require(Feature::ControlFlowAttributes, origin) || !ast[stmt].hints.contains(Hints::COUNTS) {
            return;
        }
        for count in &ast.loop_counts[&stmt] {
            let name = LOOP_COUNTS[count.attribute];
            let least = i128::from(matches!(name, "dependency_length" | "iteration_multiple"));
            if count.attribute > 0 && !self.require(Feature::LoopCounts, origin) {
                return;
            } else if !matches!(ast[stmt].kind, StmtKind::Loop(_)) {
                self.error(MISPLACED_QUALIFIER, origin, format!("`{name}` belongs on a loop"));
            } else if !self
                .integer(count.written)
                .is_some_and(|value| (least..=u32::MAX.into()).contains(&value))
            {
                let message = format!("`{name}` takes a constant integer of at least {least}");
                self.error(ARGUMENT_RANGE, ast[count.written].origin, message);
            }
        }
    }
}
