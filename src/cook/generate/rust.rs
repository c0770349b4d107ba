//! A cook as a Rust module. It has no inner attributes, so that `include!` can take it.

use std::io::{self, Write};

use itertools::Itertools;

use super::MARK;
use super::layout::{Element, Field, Struct};
use super::model::{Kind, Model, Program};
use super::names::{file_word, target_word};
use crate::cook::digest::FileName;
use crate::language::Stage;

const ALLOW: &str = "#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]";

const SHADER: &str = "\
/// One variant of a program, for one target. Code is aligned for reading as SPIR-V words.
#[allow(dead_code, missing_docs)]
#[derive(Clone, Copy, Debug)]
pub struct Shader {";

pub(super) fn write(out: &mut dyn Write, model: &Model<'_>) -> io::Result<()> {
    writeln!(out, "// {MARK}\n\n{ALLOW}\n#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]")?;
    let targets = model.targets.iter().format_with("", |target, f| f(&format_args!("    {target:?},\n")));
    writeln!(out, "pub enum Target {{\n{targets}}}\n\n{SHADER}")?;
    let stages = model.stages().collect_vec();
    for stage in &stages {
        let ty = if stage.traces_rays() { "&'static [&'static [u8]]" } else { "Option<&'static [u8]>" };
        writeln!(out, "    pub {}: {ty},", stage.row().name)?;
    }
    writeln!(out, "    /// As JSON.\n    pub reflection: &'static str,\n}}")?;
    for program in &model.programs {
        write_program(out, model, &stages, program)?;
    }
    writeln!(
        out,
        "\n{ALLOW}\nmod file {{\n    #[repr(C, align(4))]\n    pub struct Aligned<T: ?Sized>(pub T);"
    )?;
    for &file in &model.files {
        let name = file_word(file);
        match file.stage() {
            Some(_) => writeln!(
                out,
                "    pub static {name}: &Aligned<[u8]> = &Aligned(*include_bytes!(\"{file}\"));"
            )?,
            None => writeln!(out, "    pub static {name}: &str = include_str!(\"{file}\");")?,
        }
    }
    writeln!(out, "}}")
}

fn write_program(
    out: &mut dyn Write,
    model: &Model<'_>,
    stages: &[Stage],
    program: &Program<'_>,
) -> io::Result<()> {
    writeln!(out, "\n{ALLOW}\npub mod {} {{\n    use super::{{Shader, Target}};\n", program.name)?;
    writeln!(out, "    #[derive(Clone, Copy, Debug, PartialEq)]\n    pub struct Variant {{")?;
    for axis in &program.axes {
        let ty = match axis.kind {
            Kind::Bool => "bool",
            Kind::Integer => "i64",
            Kind::Float => "f64",
            Kind::Text => "&'static str",
        };
        writeln!(out, "        pub {}: {ty},", axis.name)?;
    }
    writeln!(out, "    }}\n\n    /// `None` for a variant or target that was not cooked.")?;
    let parameter = if program.axes.is_empty() { "_" } else { "variant" };
    writeln!(out, "    pub fn find({parameter}: Variant, target: Target) -> Option<&'static Shader> {{")?;
    writeln!(out, "        let key = 0;")?;
    for axis in &program.axes {
        let (count, values) = (axis.values.len(), axis.literals(|text| format!("{text:?}")));
        let position = format!("[{values}].iter().position(|value| *value == variant.{})?", axis.name);
        writeln!(out, "        let key = key * {count} + {position} as u64;")?;
    }
    writeln!(out, "        let key = key * {} + target as u64;", model.targets.len())?;
    writeln!(out, "        Some(&SHADERS[SHADERS.binary_search_by_key(&key, |row| row.0).ok()?].1)\n    }}")?;

    for (target, constants) in &program.constants {
        writeln!(out, "\n    pub mod {} {{", target_word(*target))?;
        for (name, value) in constants {
            writeln!(out, "        pub const {name}: u32 = {value};")?;
        }
        writeln!(out, "    }}")?;
    }
    for item in &program.structs.list {
        writeln!(out)?;
        program.structs.tell_apart(item).iter().try_for_each(|line| writeln!(out, "    // {line}"))?;
        write_struct(out, item, &program.structs.list)?;
    }

    writeln!(out, "\n    static SHADERS: [(u64, Shader); {}] = [", program.rows.len())?;
    let path = |file: FileName| format!("super::file::{}", file_word(file));
    for row in program.rows {
        write!(out, "        ({}, Shader {{ ", model.key(row))?;
        for &stage in stages {
            let (field, code) =
                (stage.row().name, row.shaders_of(stage).map(|file| format!("&{}.0", path(file))).join(", "));
            match () {
                _ if stage.traces_rays() => write!(out, "{field}: &[{code}], ")?,
                _ if code.is_empty() => write!(out, "{field}: None, ")?,
                _ => write!(out, "{field}: Some({code}), ")?,
            }
        }
        writeln!(out, "reflection: {} }}),", path(row.reflection()))?;
    }
    writeln!(out, "    ];\n}}")
}

fn write_struct(out: &mut dyn Write, item: &Struct, all: &[Struct]) -> io::Result<()> {
    let Struct { name, size, fields, .. } = item;
    // The type, or with `zero` a value of it.
    let spell = |field: &Field, zero: bool| {
        let element = match field.element {
            Element::Scalar(scalar) => format!("{}{}", if zero { "0" } else { "" }, scalar.rust),
            Element::Struct(index) => format!("{}{}", all[index].name, if zero { "::ZERO" } else { "" }),
        };
        field.dimensions.iter().rev().fold(element, |inner, count| format!("[{inner}; {count}]"))
    };
    writeln!(out, "    #[repr(C)]\n    #[derive(Clone, Copy, Debug, PartialEq)]\n    pub struct {name} {{")?;
    for field in fields {
        writeln!(out, "        pub {}: {},", field.name, spell(field, false))?;
    }
    let zeros = fields
        .iter()
        .format_with(", ", |field, f| f(&format_args!("{}: {}", field.name, spell(field, true))));
    writeln!(
        out,
        "    }}\n\n    impl {name} {{\n        pub const ZERO: Self = Self {{ {zeros} }};\n    }}\n"
    )?;
    writeln!(out, "    const _: () = assert!(::core::mem::size_of::<{name}>() == {size});")?;
    for field in fields.iter().filter(|field| !field.is_padding) {
        writeln!(
            out,
            "    const _: () = assert!(::core::mem::offset_of!({name}, {}) == {});",
            field.name, field.offset
        )?;
    }
    Ok(())
}
