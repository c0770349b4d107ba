//! `TypeResolver`: type names, struct and block types, array sizes, and the values of constants.

use super::symbols::Symbol;
use super::{Item, Resolution, Resolver, Stop};
use crate::ast::{
    Ast, BaseType, Changes, Constness, Dimension, ExprId, ExprKind, Identifier, Parent, QualifierKeyword,
    RecordId, SpecifierId, StmtKind, SyntaxStmt, VarId, VariableFlags,
};
use crate::builtins::{self, BuiltinVariable};
use crate::constant::evaluate;
use crate::diagnostic::Report;
use crate::diagnostic::codes::resolve::{ARRAY_SIZE, LAYOUT_VALUE, TOO_LARGE};
use crate::language::{LayoutKey, Stage};
use crate::source::Origin;
use crate::target::Limits;
use crate::types::{
    ArraySize, Constant, Layout, Member, Precision, QualifierFlags, Scalar, SizeId, Storage, Type, Value,
};

pub(super) struct TypeResolver;

impl TypeResolver {
    pub fn run(resolution: &mut Resolution<'_>) -> Changes {
        resolution.take_turn(Resolver::Type, Changes::TYPES, |r, item| match item {
            Item::Specifier(specifier) => r.settle_specifier(specifier),
            Item::Record(record) => r.settle_record(record),
            Item::Variable(variable) => r.settle_variable(variable),
            Item::StageLayout(storage) => r.settle_stage_layout(storage),
            _ => Err(Stop::Later),
        })
    }
}

impl Resolution<'_> {
    fn settle_specifier(&mut self, id: SpecifierId) -> Result<(), Stop> {
        self.ast[id].qualifiers = self.written_qualifiers(id)?;
        let base = match self.ast[id].base {
            BaseType::None => Type::Void,
            BaseType::Builtin(ty) => ty,
            BaseType::Named(name) => {
                self.named_type(id, Identifier { name, origin: self.ast[id].base_origin })?
            }
            BaseType::Record(record) => Type::Struct(self.ast[record].id.ok_or(Stop::Later)?),
        };
        if let Type::Struct(definition) = base {
            self.need_members(definition)?;
        }
        if let (BaseType::Record(record), Type::Struct(definition)) = (self.ast[id].base, base)
            && self.ast[record].is_block
        {
            self.ast.types[definition].block = Some(self.ast[id].qualifiers.clone());
        }
        self.ast[id].ty = Some(self.with_dimensions(base, &self.ast[id].dimensions.clone())?);
        self.wake(Item::Specifier(id));
        Ok(())
    }

    fn named_type(&mut self, specifier: SpecifierId, named: Identifier) -> Result<Type, Stop> {
        let seen = self.lookups.types[&specifier];
        if let Some(ty) = self.symbol(seen).and_then(Symbol::as_type) {
            return Ok(ty);
        }
        let (text, language) = (self.text(named.name).to_owned(), self.language(named.origin));
        let Ast { types, names, .. } = &mut *self.ast;
        builtins::struct_named(&text, &language, types, names)
            .ok_or_else(|| self.unknown_name(named, seen, "type", |symbol| symbol.as_type().is_some()).into())
    }

    fn settle_record(&mut self, record: RecordId) -> Result<(), Stop> {
        let id = self.ast[record].id.ok_or(Stop::Later)?;
        // From the last, which is likeliest to settle last, so that a long struct is not read once a member.
        let members = self.ast[record].members.iter().rev().map(|member| {
            let variable = &self.ast[*member];
            let qualifiers = variable.qualifiers.clone();
            Ok(Member {
                name: variable.name,
                ty: self.need_type(*member)?,
                qualifiers,
                origin: variable.origin,
            })
        });
        let mut members = members.collect::<Result<Vec<Member>, Stop>>()?;
        members.reverse();
        self.trace(self.ast[record].origin, |_| format!("{} members", members.len()));
        if members.is_empty() {
            return Err(Stop::Later);
        }
        let inner = members.iter().map(|member| self.extent(member.ty));
        let extent =
            inner.fold((1, 0), |(depth, count), inner| (depth.max(inner.0 + 1), count + inner.1 + 1));
        self.require_within_limits(extent, self.ast[record].origin)?;
        self.lookups.extents.insert(id, extent);
        self.ast.types[id].members = members;
        self.wake(Item::Struct(id));
        Ok(())
    }

    /// How deep a type nests, and how many members it has with those of the structs inside it.
    fn extent(&self, ty: Type) -> (usize, usize) {
        let (depth, members) = match self.ast.types.innermost(ty) {
            Type::Struct(id) => self.lookups.extents.get(&id).copied().unwrap_or_default(),
            _ => (0, 0),
        };
        (depth + self.ast.types.dimensions(ty).count(), members)
    }

    /// Later phases walk types by recursion, and a struct that holds two of the one before doubles that walk.
    pub(super) fn require_within_limits(
        &self,
        (depth, members): (usize, usize),
        origin: Origin,
    ) -> Result<(), Stop> {
        let Limits { nesting, constant_size, .. } = self.ast.options.limits;
        let message = if depth > nesting {
            format!("this type nests deeper than the limit of {nesting}")
        } else if members > constant_size {
            format!(
                "this type has more members, with those of the structs in it, than the limit of {constant_size}"
            )
        } else {
            return Ok(());
        };
        Err(Report::new(TOO_LARGE, origin, message).into())
    }

    fn with_dimensions(&mut self, element: Type, dimensions: &[Dimension]) -> Result<Type, Stop> {
        if let Some(last) = dimensions.last() {
            self.require_within_limits((dimensions.len(), 0), last.origin)?;
        }
        dimensions.iter().rev().try_fold(element, |element, dimension| {
            let size = self.array_size(dimension.size)?;
            Ok(self.ast.types.array(element, size))
        })
    }

    pub(super) fn array_size(&mut self, expr: Option<ExprId>) -> Result<ArraySize, Stop> {
        let Some(expr) = expr else { return Ok(ArraySize::Implicit) };
        let refuse = |why: String| {
            Report::new(ARRAY_SIZE, self.ast[expr].origin, format!("an array size must be {why}"))
        };
        let value = self.integer_constant(expr, refuse)?;
        if value <= 0 {
            return Err(refuse("greater than zero".to_owned()).label(format!("this is {value}")).into());
        }
        let limit = self.ast.options.limits.array_size;
        let size = u32::try_from(value).ok().filter(|size| *size <= limit).ok_or_else(|| {
            Report::new(
                TOO_LARGE,
                self.ast[expr].origin,
                format!("an array of {value} elements is past the limit of {limit}"),
            )
        })?;
        if self.ast[expr].constness == Constness::Constant {
            return Ok(ArraySize::Known(size));
        }
        // Arrays that are sized by the same expression have the same type.
        let index =
            self.ast.size_expressions.iter().position(|other| same_expression(self.ast, *other, expr));
        let index = index.unwrap_or_else(|| {
            let copy = self.ast.copy_expr(expr);
            self.ast[copy].parent = Parent::Syntax;
            self.ast.size_expressions.push(copy);
            self.ast.size_expressions.len() - 1
        });
        Ok(ArraySize::Specialized { default: size, expression: SizeId(index as u32) })
    }

    pub(super) fn layout_value(&self, expr: ExprId, key: LayoutKey) -> Result<u32, Stop> {
        let origin = self.ast[expr].origin;
        let refuse = |why: String| {
            Report::new(LAYOUT_VALUE, origin, format!("the value of `{}` must be {why}", key.name()))
        };
        let value = self.integer_constant(expr, refuse)?;
        if self.ast[expr].constness == Constness::Specialization {
            return Err(refuse("a plain constant".to_owned())
                .label("this is a specialisation constant")
                .into());
        }
        u32::try_from(value)
            .map_err(|_| refuse("zero or more".to_owned()).label(format!("this is {value}")).into())
    }

    fn integer_constant(&self, expr: ExprId, refuse: impl Fn(String) -> Report) -> Result<i128, Stop> {
        let ty = self.ast[expr].ty.ok_or(Stop::Wait(Item::Expr(expr)))?;
        if !matches!(ty, Type::Scalar(scalar) if scalar.is_integer()) {
            return Err(refuse("an integer".to_owned()).label(format!("this is {}", self.quoted(ty))).into());
        }
        let value =
            (self.ast[expr].constness != Constness::Runtime).then(|| evaluate(self.ast, expr)?.as_integer());
        value.flatten().ok_or_else(|| {
            refuse("a constant expression".to_owned()).label("not known until run time").into()
        })
    }

    /// It runs again when the initialiser has settled.
    fn settle_variable(&mut self, variable: VarId) -> Result<(), Stop> {
        let declared = match self.ast[variable].ty {
            Some(ty) => ty,
            None => self.declared_type(variable)?,
        };
        let Some(initializer) = self.ast[variable].initializer else {
            self.give_type(variable, declared);
            return Ok(());
        };
        // What uses a constant needs its value, and `[]` takes its size from the initialiser.
        let is_constant = self.ast[variable].qualifiers.has(QualifierFlags::CONST);
        let early =
            !is_constant && !self.ast.types.dimensions(declared).any(|size| size == ArraySize::Implicit);
        if early {
            self.give_type(variable, declared);
            if self.ast[initializer].ty.is_none() && self.ast[initializer].kind != ExprKind::InitializerList {
                return Ok(());
            }
        }
        self.need_leaves(initializer)?;
        let ty = self.initialize(initializer, declared, Some(variable))?;
        if is_constant && self.ast[variable].ty.is_none() {
            self.evaluate_constant(variable, ty)?;
        }
        self.give_type(variable, ty);
        Ok(())
    }

    fn need_leaves(&self, initializer: ExprId) -> Result<(), Stop> {
        let node = &self.ast[initializer];
        match node.kind {
            _ if node.ty.is_some() => Ok(()),
            ExprKind::InitializerList => {
                node.operands.iter().rev().try_for_each(|element| self.need_leaves(*element))
            }
            _ => Err(Stop::Wait(Item::Expr(initializer))),
        }
    }

    fn evaluate_constant(&mut self, variable: VarId, ty: Type) -> Result<(), Stop> {
        let Some(initializer) = self.ast[variable].initializer else { return Ok(()) };
        let constness = self.ast[initializer].constness;
        if constness == Constness::Runtime {
            return Ok(());
        }
        let (size, limit) = (self.ast.types.component_count(ty), self.ast.options.limits.constant_size);
        if size > limit {
            let message = format!("a constant of {size} scalars is past the limit of {limit}");
            return Err(Report::new(TOO_LARGE, self.ast[variable].origin, message).into());
        }
        self.ast[variable].value = evaluate(self.ast, initializer).map(|value| self.ast.add_constant(value));
        if constness == Constness::Specialization
            || self.ast[variable].qualifiers.layout.has(LayoutKey::ConstantId)
        {
            self.ast[variable].flags |= VariableFlags::SPECIALIZATION;
        }
        Ok(())
    }

    fn give_type(&mut self, variable: VarId, ty: Type) {
        if self.ast[variable].ty.replace(ty).is_none() {
            self.trace(self.ast[variable].origin, |this| format!("declared {}", this.ast.type_name(ty)));
            self.wake(Item::Variable(variable));
        }
    }

    /// Also fills in the variable's qualifiers.
    fn declared_type(&mut self, variable: VarId) -> Result<Type, Stop> {
        let Some(specifier) = self.ast[variable].specifier else { return self.builtin_type(variable) };
        let element = self.ast[specifier].ty.ok_or(Stop::Wait(Item::Specifier(specifier)))?;
        let mut ty = element;
        if !self.ast[variable].dimensions.is_empty() {
            ty = self.with_dimensions(element, &self.ast[variable].dimensions.clone())?;
        }
        if !self.ast[specifier].written.is_empty() {
            let storage = self.ast[variable].qualifiers.storage;
            let mut written = self.ast[specifier].qualifiers.clone();
            if storage == Storage::Out && self.ast[specifier].has(QualifierKeyword::InOut) {
                written.flags |= QualifierFlags::FETCH;
            }
            (written.storage, written.precision) = (storage, self.ast[variable].qualifiers.precision);
            self.ast[variable].qualifiers = written;
        }
        if let Some((block, last)) = self.lookups.member_of.get(&variable).copied() {
            let storage = self.written_storage(block, Storage::Global);
            self.ast[variable].qualifiers.storage = storage;
            return Ok(match self.ast.types.as_array(ty) {
                Some((element, ArraySize::Implicit)) if last && storage == Storage::Buffer => {
                    self.ast.types.array(element, ArraySize::Runtime)
                }
                _ => ty,
            });
        }
        self.inherit_from_builtin(variable);
        self.size_by_stage(variable, ty)
    }

    fn inherit_from_builtin(&mut self, variable: VarId) {
        let Some(builtin) = self.ast[variable].builtin else { return };
        let (stage, language) = (self.ast[self.unit()].stage, self.ast[self.unit()].language);
        let Ast { options, types, names, variables, .. } = &mut *self.ast;
        let qualifiers = &mut variables[variable].qualifiers;
        if let Some(original) = builtin.instantiate(stage, &language, &options.resources, types, names) {
            qualifiers.precision = qualifiers.precision.or(original.qualifiers.precision);
            if qualifiers.storage == Storage::Global {
                qualifiers.storage = original.qualifiers.storage;
            }
        }
    }

    /// The unit's variable for a built-in. Some of them wait for the stage's layout.
    pub(super) fn use_builtin(&mut self, builtin: BuiltinVariable) -> Option<VarId> {
        let unit = self.unit();
        self.ast.find_builtin(unit, builtin).or_else(|| {
            let variable = self.ast.builtin_variable(unit, builtin)?;
            self.lookups.variables.push(variable);
            if let Some(precision) = self.lookups.fallback_precision {
                self.give_precision(variable, precision);
            }
            if builtin == BuiltinVariable::WorkGroupSize
                || self.ast.is_per_vertex(variable, self.ast[unit].stage)
            {
                self.lookups.builtin_types.extend(self.ast[variable].ty.take().map(|ty| (variable, ty)));
                self.work.push(Resolver::Type, Item::Variable(variable));
            }
            Some(variable)
        })
    }

    fn give_precision(&mut self, builtin: VarId, precision: Precision) {
        let ty = self.ast.type_of(builtin);
        if let Type::Struct(id) = self.ast.types.innermost(ty) {
            self.ast.types[id]
                .members
                .iter_mut()
                .for_each(|member| member.qualifiers.precision = Some(precision));
        } else if self.has_precision(ty) {
            self.ast[builtin].qualifiers.precision = Some(precision);
        }
    }

    fn builtin_type(&mut self, variable: VarId) -> Result<Type, Stop> {
        let ty = *self.lookups.builtin_types.get(&variable).ok_or(Stop::Later)?;
        if self.ast[variable].builtin != Some(BuiltinVariable::WorkGroupSize) {
            return self.size_by_stage(variable, ty);
        }
        self.need_stage_layout(Storage::In)?;
        let layout = &self.ast[self.unit()].input_layout;
        let sizes = [LayoutKey::LocalSizeX, LayoutKey::LocalSizeY, LayoutKey::LocalSizeZ];
        let components = sizes.iter().map(|key| Value::Uint(layout.get(*key).unwrap_or(1).into())).collect();
        if [LayoutKey::LocalSizeXId, LayoutKey::LocalSizeYId, LayoutKey::LocalSizeZId]
            .iter()
            .any(|key| layout.has(*key))
        {
            self.ast[variable].flags |= VariableFlags::SPECIALIZATION;
        }
        self.ast[variable].value =
            Some(self.ast.add_constant(Constant { ty: Type::Vector(Scalar::Uint, 3), components }));
        Ok(ty)
    }

    /// Gives a per-vertex `[]` the size that the stage implies.
    fn size_by_stage(&mut self, variable: VarId, ty: Type) -> Result<Type, Stop> {
        let Some((element, ArraySize::Implicit)) = self.ast.types.as_array(ty) else { return Ok(ty) };
        let (unit, storage) = (self.unit(), self.ast[variable].qualifiers.storage);
        if !self.ast.is_per_vertex(variable, self.ast[unit].stage) {
            return Ok(ty);
        }
        if self.ast[unit].stage == Stage::Geometry || storage == Storage::Out {
            self.need_stage_layout(storage)?;
        }
        let Some(count) = self.ast.vertex_count(unit, storage) else { return Ok(ty) };
        self.ast[variable].flags |= VariableFlags::SIZED_BY_STAGE;
        Ok(self.ast.types.array(element, ArraySize::Known(count)))
    }

    fn need_stage_layout(&self, storage: Storage) -> Result<(), Stop> {
        let settled = self.lookups.stage_layouts[usize::from(storage == Storage::Out)];
        if settled { Ok(()) } else { Err(Stop::Wait(Item::StageLayout(storage))) }
    }

    fn settle_stage_layout(&mut self, storage: Storage) -> Result<(), Stop> {
        let unit = self.unit();
        let mut layout = Layout::default();
        for stmt in self.ast.statements(self.ast[unit].root) {
            if let StmtKind::Syntax(SyntaxStmt::Defaults(specifier)) = self.ast[stmt].kind
                && self.written_storage(specifier, Storage::Global) == storage
            {
                self.ast[specifier].ty.ok_or(Stop::Wait(Item::Specifier(specifier)))?;
                self.ast[specifier]
                    .qualifiers
                    .layout
                    .iter()
                    .for_each(|(key, value)| layout.inherit(key, value));
            }
        }
        layout.retain(|key| !matches!(key, LayoutKey::Stream | LayoutKey::XfbBuffer | LayoutKey::XfbStride));
        *if storage == Storage::In {
            &mut self.ast[unit].input_layout
        } else {
            &mut self.ast[unit].output_layout
        } = layout;
        self.lookups.stage_layouts[usize::from(storage == Storage::Out)] = true;
        self.wake(Item::StageLayout(storage));
        Ok(())
    }
}

fn same_expression(ast: &Ast, first: ExprId, second: ExprId) -> bool {
    let shape = |expr: ExprId| {
        let constant = ast.constant(expr);
        (constant, constant.is_none().then_some(ast[expr].kind), ast[expr].operands.len())
    };
    ast.post_order(first).map(shape).eq(ast.post_order(second).map(shape))
}
