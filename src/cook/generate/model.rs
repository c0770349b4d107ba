//! What the generated code says, in terms that Rust and C share.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::layout::Structs;
use super::names::{Scope, upper_snake};
use crate::cook::digest::FileName;
use crate::cook::error::AtPath;
use crate::cook::index::{Cooked, Row};
use crate::cook::store::Store;
use crate::cook::{Axis, CookError, Index, Value, Variant};
use crate::language::Stage;
use crate::reflection::{Reflection, Slot};
use crate::target::Target;

pub(super) struct Model<'a> {
    /// A target's position here is its value in the generated enum.
    pub targets: Vec<Target>,
    pub files: BTreeSet<FileName>,
    pub programs: Vec<Program<'a>>,
}

pub(super) struct Program<'a> {
    /// In lower case.
    pub name: String,
    pub axes: Vec<AxisField<'a>>,
    pub rows: &'a [Row],
    pub structs: Structs,
    /// Names in upper case, with their values. One that differs between variants is left out.
    pub constants: BTreeMap<Target, Vec<(String, u32)>>,
}

pub(super) struct AxisField<'a> {
    pub name: String,
    pub kind: Kind,
    pub values: &'a [Value],
}

/// The type that holds all the values of an axis.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Bool,
    Integer,
    Float,
    Text,
}

impl<'a> Model<'a> {
    pub fn new(index: &'a Index, store: &Store) -> Result<Model<'a>, CookError> {
        let mut names = Scope::with(["core", "std", "target", "shader", "code", "file"]);
        let programs = index.programs.iter().map(|program| Program::new(program, &mut names, store));
        Ok(Model {
            targets: index.entries().map(|entry| entry.target()).unique().sorted().collect(),
            files: index.files().collect(),
            programs: programs.collect::<Result<_, _>>()?,
        })
    }

    /// The stages that a shader has a field for: those of OpenGL, and the others that were cooked.
    pub fn stages(&self) -> impl Iterator<Item = Stage> {
        Stage::all().filter(|stage| {
            !stage.needs_vulkan() || self.files.iter().any(|file| file.stage() == Some(*stage))
        })
    }

    /// How many shaders of a ray-tracing stage one program has at most.
    pub fn most_shaders(&self, stage: Stage) -> usize {
        let rows = self.programs.iter().flat_map(|program| program.rows);
        rows.map(|row| row.shaders_of(stage).count()).max().unwrap_or(0)
    }

    /// What a lookup searches for. A program's rows are in order of it.
    pub fn key(&self, row: &Row) -> u64 {
        u64::from(row.variant) * self.targets.len() as u64
            + self.targets.partition_point(|target| *target < row.target) as u64
    }
}

impl<'a> Program<'a> {
    fn new(cooked: &'a Cooked, names: &mut Scope, store: &Store) -> Result<Program<'a>, CookError> {
        let mut structs = Structs::new();
        let mut values: BTreeMap<Target, BTreeMap<(String, String), BTreeSet<u32>>> = BTreeMap::new();
        for row in cooked.rows.iter().unique_by(|row| (row.target, row.reflection())) {
            let (target, file) = (row.target, row.reflection());
            let path = store.folder().join(file.to_string());
            let reflection: Reflection = serde_json::from_slice(&store.read(file).at(&path)?).at(&path)?;
            for block in &reflection.blocks {
                let Some(index) = structs.add(&block.source_name, &block.members, block.size) else {
                    continue;
                };
                structs.list[index].users.entry(target).or_insert_with(|| {
                    let stages = block.stages.iter().join(" and ");
                    if cooked.axes.is_empty() {
                        stages
                    } else {
                        format!(
                            "{stages}, first with {}",
                            Variant { axes: &cooked.axes, number: row.variant }
                        )
                    }
                });
            }
            for (name, what, value) in constants(&reflection) {
                values.entry(target).or_default().entry((name, what.to_owned())).or_default().insert(value);
            }
        }
        let constants = values.into_iter().map(|(target, values)| {
            let mut names = Scope::default();
            let stable = values.into_iter().filter_map(|((name, what), values)| {
                Some((
                    names.name(&format!("{}_{what}", upper_snake(&name))),
                    values.into_iter().exactly_one().ok()?,
                ))
            });
            (target, stable.collect())
        });
        let mut fields = Scope::default();
        Ok(Program {
            name: names.name(&cooked.name.to_lowercase()),
            axes: cooked.axes.iter().map(|axis| AxisField::new(axis, &mut fields)).collect(),
            rows: &cooked.rows,
            structs,
            constants: constants.collect(),
        })
    }
}

impl<'a> AxisField<'a> {
    fn new(axis: &'a Axis, names: &mut Scope) -> AxisField<'a> {
        let kinds = axis.values.iter().map(|value| match value {
            Value::Bool(_) => Kind::Bool,
            Value::Integer(_) => Kind::Integer,
            Value::Float(_) => Kind::Float,
            Value::Text(_) => Kind::Text,
        });
        let kind = kinds.reduce(|a, b| match (a, b) {
            _ if a == b => a,
            (Kind::Integer, Kind::Float) | (Kind::Float, Kind::Integer) => Kind::Float,
            _ => Kind::Text,
        });
        AxisField {
            name: names.name(&axis.name.to_lowercase()),
            kind: kind.unwrap_or(Kind::Text),
            values: &axis.values,
        }
    }

    /// The values as literals, separated by commas. `quote` writes a string.
    pub fn literals(&self, quote: fn(&str) -> String) -> String {
        let literal = |value: &Value| match (self.kind, value) {
            (Kind::Text, _) => quote(&value.to_string()),
            (Kind::Float, Value::Integer(value)) => format!("{value}.0"),
            (_, Value::Integer(i64::MIN)) => format!("{} - 1", i64::MIN + 1),
            _ => value.to_string(),
        };
        self.values.iter().map(literal).join(", ")
    }
}

/// Each number that a host binds by: whose it is, what it is, and its value.
fn constants(reflection: &Reflection) -> Vec<(String, &'static str, u32)> {
    let mut list = Vec::new();
    let mut add =
        |name: &str, what, value: Option<u32>| list.extend(value.map(|value| (name.to_owned(), what, value)));
    let blocks = reflection
        .blocks
        .iter()
        .filter(|block| !block.flattened)
        .map(|block| (&block.source_name, &block.slot));
    let resources = reflection.resources.iter().map(|resource| (&resource.name, &resource.slot));
    for (name, Slot { set, binding, register, metal_index, .. }) in blocks.chain(resources) {
        add(name, "SET", *set);
        add(name, "BINDING", *binding);
        add(name, "REGISTER", register.as_ref().and_then(|register| register.get(1..)?.parse().ok()));
        add(name, "INDEX", *metal_index);
    }
    for varying in reflection.inputs.iter().chain(&reflection.outputs) {
        add(&varying.source_name, "LOCATION", varying.location);
    }
    for uniform in &reflection.uniforms {
        add(&uniform.source_name, "LOCATION", uniform.location);
    }
    for constant in &reflection.specialization_constants {
        add(&constant.source_name, "ID", Some(constant.id));
    }
    for block in &reflection.blocks {
        if let Some(array) = block.members.last().filter(|member| member.array.first() == Some(&0)) {
            let name = format!("{}_{}", block.source_name, array.source_name);
            add(&name, "OFFSET", Some(array.offset));
            add(&name, "STRIDE", array.array_strides.first().copied());
        }
    }
    list
}
