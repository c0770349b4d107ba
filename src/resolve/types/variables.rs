//! The type and qualifiers of a variable, and the value of a constant.

use super::initializers::{initialize, need_leaves};
use super::specifiers::with_dimensions;
use super::{BlockMember, TypeResolver, written_storage};
use crate::ast::{Ast, Constness, ExprKind, QualifierKeyword, VarId, VariableFlags};
use crate::constant::evaluate;
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::{BAD_OVERRIDE, TOO_LARGE};
use crate::language::{Extension, LayoutKey};
use crate::resolve::Context;
use crate::resolve::resolver::{Fact, Stop};
use crate::types::{ArraySize, QualifierFlags, Storage, Type};

impl TypeResolver {
    /// It runs again when the initialiser has settled.
    pub(super) fn settle_variable(&self, cx: &mut Context<'_>, variable: VarId) -> Result<(), Stop> {
        let declared = match cx.ast[variable].ty {
            Some(ty) => ty,
            None => self.declared_type(cx, variable)?,
        };
        let Some(initializer) = cx.ast[variable].initializer else {
            give_type(cx, variable, declared);
            return Ok(());
        };
        // What uses a constant needs its value, and `[]` takes its size from the initialiser.
        let is_constant = cx.ast[variable].qualifiers.has(QualifierFlags::CONST);
        let early =
            !is_constant && !cx.ast.types.dimensions(declared).any(|size| size == ArraySize::Implicit);
        if early {
            give_type(cx, variable, declared);
            if cx.ast[initializer].ty.is_none() && cx.ast[initializer].kind != ExprKind::InitializerList {
                return Ok(());
            }
        }
        need_leaves(cx, initializer)?;
        let ty = initialize(cx, initializer, declared, Some(variable))?;
        if is_constant && cx.ast[variable].ty.is_none() {
            evaluate_constant(cx, variable, ty)?;
        }
        give_type(cx, variable, ty);
        Ok(())
    }

    /// Also fills in the variable's qualifiers.
    fn declared_type(&self, cx: &mut Context<'_>, variable: VarId) -> Result<Type, Stop> {
        let Some(specifier) = cx.ast[variable].specifier else {
            return self.stage.builtin_type(cx, variable);
        };
        let element = cx.ast[specifier].ty.ok_or(Stop::Wait(Fact::Specifier(specifier)))?;
        let mut ty = element;
        if !cx.ast[variable].dimensions.is_empty() {
            ty = with_dimensions(cx, element, &cx.ast[variable].dimensions.clone())?;
        }
        if !cx.ast[specifier].written.is_empty() {
            let storage = cx.ast[variable].qualifiers.storage;
            let mut written = cx.ast[specifier].qualifiers.clone();
            if storage == Storage::Out && cx.ast[specifier].has(QualifierKeyword::InOut) {
                written.flags |= QualifierFlags::FETCH;
            }
            (written.storage, written.precision) = (storage, cx.ast[variable].qualifiers.precision);
            cx.ast[variable].qualifiers = written;
        }
        if let Some(BlockMember { block, is_last }) = self.block_members.get(&variable).copied() {
            let storage = written_storage(cx, block, Storage::Global);
            cx.ast[variable].qualifiers.storage = storage;
            return Ok(match cx.ast.types.as_array(ty) {
                Some((element, ArraySize::Implicit))
                    if is_last && has_runtime_size(cx, variable, storage) =>
                {
                    cx.ast.types.array(element, ArraySize::Runtime)
                }
                _ => ty,
            });
        }
        inherit_from_builtin(cx, variable);
        if cx.ast[variable].qualifiers.layout.has(LayoutKey::DescriptorHeap)
            && let Some((element, ArraySize::Implicit)) = cx.ast.types.as_array(ty)
        {
            return Ok(cx.ast.types.array(element, ArraySize::Runtime));
        }
        self.stage.size_by_stage(cx, variable, ty)
    }
}

/// Whether the last member of a block of this storage may have as many elements as the host gives it.
fn has_runtime_size(cx: &Context<'_>, member: VarId, storage: Storage) -> bool {
    let has = |extension| cx.language(cx.ast[member].origin).extensions.contains(extension);
    storage == Storage::Buffer
        || storage.is_heap()
        || storage == Storage::Uniform && has(Extension::EXT_uniform_buffer_unsized_array)
}

/// The first time, it wakes the variable's uses.
fn give_type(cx: &mut Context<'_>, variable: VarId, ty: Type) {
    if cx.ast[variable].ty.replace(ty).is_none() {
        cx.trace(cx.ast[variable].origin, |cx| format!("declared {}", cx.ast.type_name(ty)));
        cx.agenda.wake(Fact::Variable(variable));
    }
}

/// A `const` whose initialiser is not constant is only read-only, and has no value.
fn evaluate_constant(cx: &mut Context<'_>, variable: VarId, ty: Type) -> Result<(), Stop> {
    let Some(initializer) = cx.ast[variable].initializer else { return Ok(()) };
    let constness = cx.ast[initializer].constness;
    if constness == Constness::Runtime {
        return Ok(());
    }
    let (size, limit) = (cx.ast.types.component_count(ty), cx.ast.options.limits.constant_size);
    if size > limit {
        let message = format!("a constant of {size} scalars is past the limit of {limit}");
        return Err(Report::new(TOO_LARGE, cx.ast[variable].origin, message).into());
    }
    cx.ast[variable].value = evaluate(cx.ast, initializer).map(|value| cx.ast.add_constant(value));
    if constness == Constness::Specialization || cx.ast[variable].qualifiers.layout.has(LayoutKey::ConstantId)
    {
        cx.ast[variable].flags |= VariableFlags::SPECIALIZATION;
    }
    Ok(())
}

/// An override has the type of what it replaces, and the host may set either.
pub(super) fn check_virtual(cx: &mut Context<'_>, variable: VarId, replaced: Option<VarId>) {
    let (name, origin) = (cx.ast[variable].name, cx.ast[variable].origin);
    let Some(ty) = cx.ast[variable].ty else { return };
    match replaced.and_then(|replaced| Some((cx.ast[replaced].ty?, cx.ast[replaced].origin))) {
        Some((theirs, there)) if theirs != ty => {
            let message = format!(
                "`{}` is {}, and what it overrides is {}",
                cx.text(name),
                cx.quoted(ty),
                cx.quoted(theirs)
            );
            cx.faults.push(Report::new(BAD_OVERRIDE, origin, message).related(there, "declared here"));
        }
        Some(_) => {}
        None => cx.modules_mut().into_iter().for_each(|modules| modules.constants.push((name, ty))),
    }
}

/// A redeclaration keeps the storage and precision that it does not state.
fn inherit_from_builtin(cx: &mut Context<'_>, variable: VarId) {
    let Some(builtin) = cx.ast[variable].builtin else { return };
    let (stage, language) = (cx.ast[cx.unit()].stage, cx.ast[cx.unit()].language);
    let Ast { options, types, names, variables, .. } = &mut *cx.ast;
    let qualifiers = &mut variables[variable].qualifiers;
    if let Some(original) = builtin.instantiate(stage, &language, &options.resources, types, names) {
        qualifiers.precision = qualifiers.precision.or(original.qualifiers.precision);
        qualifiers.flags |= original.qualifiers.flags & QualifierFlags::PER_PRIMITIVE;
        if qualifiers.storage == Storage::Global {
            qualifiers.storage = original.qualifiers.storage;
        }
    }
}
