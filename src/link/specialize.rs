//! `ConstantSpecializer`: gives specialisation constants their values.
//!
//! ```glsl
//! layout(constant_id = 3) const int taps = 5;   // before
//! const int taps = 9;                           // after `--spec taps=9`
//! ```
//!
//! A value can change array sizes, and with them types, overloads and what is in bounds. So it is written
//! into the tree as parsed, which is then resolved and validated like any other.

use itertools::Itertools;

use crate::ast::{
    Ast, ExprId, ExprKind, LayoutItem, Modifiers, Operands, Parent, QualifierKeyword, Specifier, SpecifierId,
    VarId, WrittenQualifier,
};
use crate::diagnostic::codes::driver::BAD_SPECIALIZATION;
use crate::diagnostic::{Report, nearest_name};
use crate::language::LayoutKey;
use crate::source::Origin;
use crate::types::{Constant, QualifierFlags, Scalar, Value};

#[derive(Clone, Debug)]
pub(crate) struct OpenConstant {
    pub name: String,
    /// A `virtual const` has none: it can be set, and is never left open in the output.
    pub id: Option<u32>,
    scalar: Scalar,
}

/// The values that have been given, by the name of the constant.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Settings {
    values: Vec<(String, Constant)>,
    /// Whether the other constants take their defaults.
    closed: bool,
}

impl Settings {
    /// Sets the constant with this name or id, and any that share its id.
    pub fn set(&mut self, open: &[OpenConstant], name: &str, text: &str) -> Result<(), Box<Report>> {
        let refuse = |message: String| {
            let list = open
                .iter()
                .map(|open| {
                    let id = open.id.map_or_else(|| "virtual".to_owned(), |id| format!("id {id}"));
                    format!("`{} {}` ({id})", open.scalar.name(), open.name)
                })
                .join(", ");
            let note = if open.is_empty() {
                "the program has none".to_owned()
            } else {
                format!("the program has {list}")
            };
            Report::new(BAD_SPECIALIZATION, Origin::NONE, message).note(note)
        };
        let Some(named) =
            open.iter().find(|open| open.name == name || name.parse().is_ok_and(|id| open.id == Some(id)))
        else {
            let mut report = refuse(format!("there is no specialisation constant `{name}`"));
            let near = nearest_name(name, open.iter().map(|open| open.name.as_str()));
            report.help.extend(near.map(|near| format!("did you mean `{near}`?")));
            return Err(report.into());
        };
        for OpenConstant { name, scalar, .. } in
            open.iter().filter(|open| open.id == named.id && (open.id.is_some() || open.name == named.name))
        {
            let value = parse_value(text, *scalar).ok_or_else(|| {
                refuse(format!("`{text}` is no value for the `{}` constant `{name}`", scalar.name()))
            })?;
            self.values.retain(|set| set.0 != *name);
            self.values.push((name.clone(), Constant::scalar(*scalar, value)));
        }
        Ok(())
    }

    pub fn closed(self) -> Settings {
        Settings { closed: true, ..self }
    }

    fn get(&self, name: &str) -> Option<Constant> {
        self.values.iter().find(|set| set.0 == name).map(|set| set.1.clone())
    }
}

fn parse_value(text: &str, scalar: Scalar) -> Option<Value> {
    if scalar == Scalar::Bool {
        return [["false", "0"], ["true", "1"]]
            .iter()
            .position(|set| set.contains(&text))
            .map(|at| Value::Bool(at == 1));
    }
    if scalar.is_float() {
        let value = Value::Float(text.trim_end_matches('f').parse().ok()?).convert(scalar);
        return matches!(value, Value::Float(number) if number.is_finite()).then_some(value);
    }
    let digits = text.trim_end_matches('u');
    let number =
        digits.strip_prefix("0x").map_or(digits.parse(), |hex| i128::from_str_radix(hex, 16)).ok()?;
    Some(Value::Int(number as i64).convert(scalar)).filter(|value| value.as_integer() == Some(number))
}

fn opens_constant(item: &LayoutItem) -> bool {
    item.key == Some(LayoutKey::ConstantId)
        || LayoutKey::LOCAL_SIZES.iter().any(|(_, id)| item.key == Some(*id))
}

/// Whether a parsed tree declares a specialisation constant.
pub(crate) fn has_constants(ast: &Ast) -> bool {
    ast.specifiers
        .values()
        .any(|specifier| specifier.layout_items().any(opens_constant) || is_virtual_constant(specifier))
}

fn is_virtual_constant(specifier: &Specifier) -> bool {
    specifier.modifiers.intersects(Modifiers::REPLACEABLE)
        && specifier.has(QualifierKeyword::Flag(QualifierFlags::CONST))
}

/// The names of the specialisation constants of a parsed tree, which may have errors.
#[cfg(feature = "cook")]
pub(crate) fn declared_constants(ast: &Ast) -> Vec<String> {
    let has_key =
        |specifier: SpecifierId, key| ast[specifier].layout_items().any(|item| item.key == Some(key));
    let globals = ast.unit_ids().flat_map(|unit| ast.globals(unit));
    let variables = globals.filter(|it| {
        ast[*it]
            .specifier
            .is_some_and(|it| has_key(it, LayoutKey::ConstantId) || is_virtual_constant(&ast[it]))
    });
    let sizes =
        LayoutKey::LOCAL_SIZES.iter().filter(|(_, id)| ast.specifiers.keys().any(|it| has_key(it, *id)));
    let names =
        variables.map(|variable| &ast.names[ast[variable].name]).chain(sizes.map(|(size, _)| size.name()));
    names.map(str::to_owned).collect()
}

/// The constants that a linked program leaves open, in the order declared.
pub(crate) fn open_constants(ast: &Ast) -> Vec<OpenConstant> {
    let of_unit = |unit| {
        let declared = ast.globals(unit).filter_map(|variable| {
            let id = ast[variable].qualifiers.layout.get(LayoutKey::ConstantId)?;
            let name = ast.names[ast[variable].name].to_owned();
            Some(OpenConstant { name, id: Some(id), scalar: ast.type_of(variable).scalar()? })
        });
        let virtuals =
            ast[unit].modules.iter().flat_map(|modules| &modules.constants).filter(|(_, ty)| ty.is_scalar());
        let virtuals = virtuals.filter_map(|(name, ty)| {
            Some(OpenConstant { name: ast.names[*name].to_owned(), id: None, scalar: ty.scalar()? })
        });
        declared.chain(virtuals).chain(LayoutKey::LOCAL_SIZES.into_iter().filter_map(move |(size, id)| {
            Some(OpenConstant {
                name: size.name().to_owned(),
                id: Some(ast[unit].input_layout.get(id)?),
                scalar: Scalar::Uint,
            })
        }))
    };
    ast.unit_ids().flat_map(of_unit).unique_by(|constant| (constant.name.clone(), constant.id)).collect()
}

/// Makes plain constants of those that `settings` decides, in a parsed tree.
pub(crate) fn specialize(ast: &mut Ast, settings: &Settings) {
    if *settings == Settings::default() {
        return;
    }
    let globals: Vec<VarId> = ast.unit_ids().flat_map(|unit| ast.globals(unit)).collect();
    for variable in globals {
        let value = settings.get(ast.names[ast[variable].name].rsplit("::").next().unwrap_or_default());
        if let Some(specifier) = ast[variable].specifier.filter(|_| settings.closed || value.is_some())
            && (take_key(ast, specifier, LayoutKey::ConstantId).is_some()
                || is_virtual_constant(&ast[specifier]))
            && let Some(value) = value
        {
            let literal = literal(ast, value, ast[variable].origin);
            ast.set_initializer(variable, Some(literal));
        }
    }
    let specifiers: Vec<SpecifierId> = ast.specifiers.keys().collect();
    for (size_key, id_key) in LayoutKey::LOCAL_SIZES {
        let is_stated =
            specifiers.iter().any(|it| ast[*it].layout_items().any(|item| item.key == Some(size_key)));
        let default = (settings.closed && !is_stated).then(|| Constant::scalar(Scalar::Uint, Value::Uint(1)));
        let value = settings.get(size_key.name()).or(default);
        for specifier in specifiers.iter().copied().filter(|_| settings.closed || value.is_some()) {
            let open = take_key(ast, specifier, id_key);
            let Some(value) = &value else { continue };
            if let Some(item) = take_key(ast, specifier, size_key).or(open) {
                let size = literal(ast, value.clone(), item.name.origin);
                ast[size].parent = Parent::Syntax;
                let item = LayoutItem { key: Some(size_key), value: Some(size), ..item };
                ast[specifier].written.insert(0, (WrittenQualifier::Layout(vec![item]), item.name.origin));
            }
        }
    }
}

fn literal(ast: &mut Ast, value: Constant, origin: Origin) -> ExprId {
    let value = ast.add_constant(value);
    ast.parsed_expr(ExprKind::Constant(value), Operands::new(), origin)
}

/// Removes a layout key from a declaration, with any `layout()` that this leaves empty.
fn take_key(ast: &mut Ast, specifier: SpecifierId, key: LayoutKey) -> Option<LayoutItem> {
    let mut taken: Vec<LayoutItem> = Vec::new();
    ast[specifier].written.retain(|(qualifier, _)| {
        let WrittenQualifier::Layout(items) = qualifier else { return true };
        taken.extend(items.extract_if(.., |item| item.key == Some(key)));
        !items.is_empty()
    });
    taken.iter().filter_map(|item| item.value).for_each(|value| ast.delete_expr(value));
    taken.pop()
}
