//! The index as JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};

use itertools::Itertools;
use serde::de::Error as _;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::to_writer;

use super::{Cooked, Index, Row, ShardHeader};
use crate::cook::digest::FileName;
use crate::cook::{Axis, Value, Variant};
use crate::language::Stage;
use crate::target::Target;

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Deserialize)]
struct IndexJson {
    shard: Option<ShardHeader>,
    programs: BTreeMap<String, ProgramJson>,
}

#[derive(Deserialize)]
struct ProgramJson {
    axes: Vec<Axis>,
    variants: Vec<VariantJson<BTreeMap<String, Value>, BTreeMap<String, FilesJson>>>,
}

#[derive(Serialize, Deserialize)]
struct VariantJson<Values, Targets> {
    values: Values,
    targets: Targets,
}

#[derive(Serialize, Deserialize)]
struct FilesJson {
    /// The first shader of each stage.
    stages: BTreeMap<Stage, FileName>,
    /// All of them, where a ray-tracing stage has several, in the order of reflection's entry points.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shaders: Vec<FileName>,
    reflection: FileName,
}

/// The rows of one variant, as a map from target to files.
struct Targets<'a>(&'a [Row]);

impl Serialize for Targets<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let files = |row: &Row| {
            let stages: BTreeMap<_, _> = row.stages().unique_by(|(stage, _)| *stage).collect();
            let has_more = stages.len() < row.stages().count();
            let shaders = row.stages().filter(|_| has_more).map(|(_, file)| file).collect();
            FilesJson { stages, shaders, reflection: row.reflection() }
        };
        serializer.collect_map(self.0.iter().map(|row| (row.target.name(), files(row))))
    }
}

impl Index {
    /// Streams it with a variant to a line, which keeps memory flat and differences readable.
    pub(in crate::cook) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let separator = |position: usize| if position == 0 { "\n" } else { ",\n" };
        write!(out, "{{\n  \"version\": {},", Index::VERSION)?;
        if let Some(shard) = &self.shard {
            write!(out, "\n  \"shard\": {},", serde_json::to_string(shard)?)?;
        }
        write!(out, "\n  \"programs\": {{")?;
        for (position, Cooked { name, axes, rows }) in self.programs.iter().enumerate() {
            write!(out, "{}    {}: {{", separator(position), serde_json::to_string(name)?)?;
            write!(out, "\n      \"axes\": {},\n      \"variants\": [", serde_json::to_string(axes)?)?;
            let mut line = Vec::new();
            for (position, rows) in rows.chunk_by(|a, b| a.variant == b.variant).enumerate() {
                line.clear();
                write!(line, "{}        ", separator(position))?;
                let values = Variant { axes, number: rows[0].variant };
                to_writer(&mut line, &VariantJson { values, targets: Targets(rows) })?;
                out.write_all(&line)?;
            }
            write!(out, "\n      ]\n    }}")?;
        }
        writeln!(out, "\n  }}\n}}")
    }
}

pub(super) fn read(json: &[u8]) -> serde_json::Result<Index> {
    let Header { version } = serde_json::from_slice(json)?;
    if version != Index::VERSION {
        let message = format!("this glkiln reads an index of version {}, not {version}", Index::VERSION);
        return Err(serde_json::Error::custom(message));
    }
    let IndexJson { shard, programs } = serde_json::from_slice(json)?;
    let programs = programs.into_iter().map(|(name, program)| {
        let rows = rows(&program)
            .map_err(|fault| serde_json::Error::custom(format!("program `{name}`: {fault}")))?;
        Ok(Cooked { name, axes: program.axes, rows })
    });
    Ok(Index { shard, programs: programs.collect::<serde_json::Result<_>>()?, ..Index::default() })
}

fn rows(program: &ProgramJson) -> Result<Vec<Row>, String> {
    let axes = &program.axes;
    let is_sound = |axis: &Axis| (1..=Axis::MOST_VALUES).contains(&axis.values.len());
    if Variant::count(axes).is_none() || !axes.iter().all(is_sound) {
        return Err("its axes have no values, or too many".to_owned());
    }
    let mut rows = Vec::new();
    for VariantJson { values, targets } in &program.variants {
        let variant =
            Variant::find(axes, |name| values.get(name)).ok_or("a variant does not lie on its axes")?;
        for (target, FilesJson { stages, shaders, reflection }) in targets {
            if reflection.stage().is_some()
                || shaders.iter().any(|file| file.stage().is_none())
                || stages.iter().any(|(stage, file)| file.stage() != Some(*stage))
            {
                return Err("a file has the wrong extension".to_owned());
            }
            let target = target.parse::<Target>().map_err(|error| error.to_string())?;
            let files = stages
                .values()
                .filter(|_| shaders.is_empty())
                .chain(shaders)
                .chain([reflection])
                .copied()
                .collect();
            rows.push(Row { variant: variant.number, target, files });
        }
    }
    rows.sort_by_key(Row::key);
    if rows.iter().tuple_windows().any(|(a, b)| a.key() == b.key()) {
        return Err("a variant is listed twice".to_owned());
    }
    Ok(rows)
}
