//! A cook as C11: a header that C++ can read too, and one file of definitions.

use std::io::{self, Write};

use itertools::Itertools;

use super::MARK;
use super::layout::{Element, Struct};
use super::model::{Kind, Model, Program};
use super::names::{Scope, file_word, target_word};
use crate::cook::digest::FileName;
use crate::cook::store::Store;
use crate::language::Stage;

/// What every name in the header starts with.
fn prefix(stem: &str) -> String {
    Scope::default().name(&stem.to_lowercase())
}

pub(super) fn write_header(out: &mut dyn Write, model: &Model<'_>, stem: &str) -> io::Result<()> {
    let prefix = prefix(stem);
    let upper = prefix.to_uppercase();
    writeln!(out, "/* {MARK} */\n#ifndef {upper}_GLKILN_H\n#define {upper}_GLKILN_H\n")?;
    for header in ["assert", "stdbool", "stddef", "stdint"] {
        writeln!(out, "#include <{header}.h>")?;
    }
    writeln!(out, "\n#ifdef __cplusplus\nextern \"C\" {{\n#endif\n\ntypedef enum {{")?;
    for target in &model.targets {
        writeln!(out, "    {upper}_TARGET_{},", target_word(*target).to_uppercase())?;
    }
    writeln!(out, "    {upper}_TARGET_COUNT\n}} {prefix}_target;\n")?;
    writeln!(
        out,
        "/* Aligned for reading as SPIR-V words, and followed by a NUL. A missing stage is NULL. */"
    )?;
    writeln!(
        out,
        "typedef struct {{\n    const void *data;\n    size_t size;\n}} {prefix}_code;\n\ntypedef struct {{"
    )?;
    let field = |stage: Stage| match stage.traces_rays() {
        true => format!("{}[{}]", stage.row().name, model.most_shaders(stage)),
        false => stage.row().name.to_owned(),
    };
    writeln!(out, "    {prefix}_code {};", model.stages().map(field).format(", "))?;
    writeln!(out, "    {prefix}_code reflection; /* JSON */\n}} {prefix}_shader;")?;

    for program in &model.programs {
        let own = format!("{prefix}_{}", program.name);
        if !program.axes.is_empty() {
            writeln!(out, "\ntypedef struct {{")?;
            for axis in &program.axes {
                writeln!(out, "    {}{};", axis_type(axis.kind), axis.name)?;
            }
            writeln!(out, "}} {own}_variant;")?;
        }
        writeln!(
            out,
            "\n/* NULL for a variant or target that was not cooked. */\n{};",
            signature(&prefix, program)
        )?;
        for (target, constants) in &program.constants {
            let scope = format!("{own}_{}", target_word(*target)).to_uppercase();
            writeln!(out)?;
            for (name, value) in constants {
                writeln!(out, "#define {scope}_{name} {value}u")?;
            }
        }
        for item in &program.structs.list {
            writeln!(out)?;
            program.structs.tell_apart(item).iter().try_for_each(|line| writeln!(out, "// {line}"))?;
            write_struct(out, &own, item, &program.structs.list)?;
        }
    }
    writeln!(out, "\n#ifdef __cplusplus\n}}\n#endif\n\n#endif")
}

fn axis_type(kind: Kind) -> &'static str {
    match kind {
        Kind::Bool => "bool ",
        Kind::Integer => "int64_t ",
        Kind::Float => "double ",
        Kind::Text => "const char *",
    }
}

fn signature(prefix: &str, program: &Program<'_>) -> String {
    let own = format!("{prefix}_{}", program.name);
    let variant = if program.axes.is_empty() { String::new() } else { format!("{own}_variant variant, ") };
    format!("const {prefix}_shader *{own}_find({variant}{prefix}_target target)")
}

fn write_struct(out: &mut dyn Write, own: &str, item: &Struct, all: &[Struct]) -> io::Result<()> {
    let name = format!("{own}_{}", item.name);
    writeln!(out, "typedef struct {{")?;
    for field in &item.fields {
        let element = match field.element {
            Element::Scalar(scalar) => scalar.c.to_owned(),
            Element::Struct(index) => format!("{own}_{}", all[index].name),
        };
        let dimensions = field.dimensions.iter().format_with("", |count, f| f(&format_args!("[{count}]")));
        writeln!(out, "    {element} {}{dimensions};", field.name)?;
    }
    writeln!(out, "}} {name};\nstatic_assert(sizeof({name}) == {}, \"size\");", item.size)?;
    for field in item.fields.iter().filter(|field| !field.is_padding) {
        writeln!(out, "static_assert(offsetof({name}, {}) == {}, \"offset\");", field.name, field.offset)?;
    }
    Ok(())
}

pub(super) fn write_definitions(
    out: &mut dyn Write,
    model: &Model<'_>,
    stem: &str,
    store: &Store,
) -> io::Result<()> {
    let prefix = prefix(stem);
    writeln!(out, "/* {MARK} */\n#include \"{stem}.h\"\n\n#include <string.h>\n")?;
    // Numbers, since C promises string literals of only 4,095 bytes. Formatting each afresh would be slow.
    let numbers: Vec<String> = (0..=u8::MAX).map(|byte| format!("{byte},")).collect();
    for &file in &model.files {
        let mut text = format!("static const _Alignas(4) unsigned char {}[] = {{\n", file_word(file));
        for line in store.read(file)?.chunks(32) {
            text.extend(line.iter().map(|byte| &*numbers[usize::from(*byte)]).chain(["\n"]));
        }
        writeln!(out, "{text}0}};")?;
    }
    for program in &model.programs {
        write_lookup(out, model, &prefix, program)?;
    }
    Ok(())
}

fn write_lookup(
    out: &mut dyn Write,
    model: &Model<'_>,
    prefix: &str,
    program: &Program<'_>,
) -> io::Result<()> {
    writeln!(out, "\n{} {{", signature(prefix, program))?;
    writeln!(out, "    static const struct {{ uint64_t key; {prefix}_shader shader; }} rows[] = {{")?;
    for row in program.rows {
        let field = |(at, file): (usize, &FileName)| match file.stage() {
            Some(stage) if stage.traces_rays() => {
                let earlier = row.files[..at].iter().filter(|other| other.stage() == Some(stage));
                format!("{}[{}]", stage.row().name, earlier.count())
            }
            stage => stage.map_or("reflection", |stage| stage.row().name).to_owned(),
        };
        let files = row.files.iter().enumerate().format_with(", ", |it, f| {
            f(&format_args!(".{} = {{{name}, sizeof {name} - 1}}", field(it), name = file_word(*it.1)))
        });
        writeln!(out, "        {{{}u, {{{files}}}}},", model.key(row))?;
    }
    writeln!(out, "    }};\n    uint64_t key = 0;\n    size_t low = 0, high = {};", program.rows.len())?;
    for axis in &program.axes {
        let (name, count) = (&axis.name, axis.values.len());
        let differs = match axis.kind {
            Kind::Text => format!("(!variant.{name} || strcmp(values[at], variant.{name}) != 0)"),
            _ => format!("values[at] != variant.{name}"),
        };
        writeln!(
            out,
            "    {{\n        static {}const values[] = {{{}}};",
            axis_type(axis.kind),
            axis.literals(quote)
        )?;
        writeln!(out, "        size_t at = 0;\n        while (at < {count} && {differs}) at++;")?;
        writeln!(out, "        if (at == {count}) return NULL;\n        key = key * {count} + at;\n    }}")?;
    }
    let targets = model.targets.len();
    writeln!(
        out,
        "    if ((uint64_t)target >= {targets}) return NULL;\n    key = key * {targets} + (uint64_t)target;"
    )?;
    out.write_all(
        b"    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (rows[middle].key == key) return &rows[middle].shader;
        if (rows[middle].key < key) low = middle + 1; else high = middle;
    }
    return NULL;
}
",
    )
}

/// Octal escapes have a fixed length, and leave no trigraph, quote or backslash.
fn quote(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' | b'?' | ..b' ' | 127.. => format!("\\{byte:03o}"),
        _ => char::from(byte).to_string(),
    };
    format!("\"{}\"", text.bytes().map(escape).join(""))
}
