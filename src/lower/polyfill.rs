//! Adds functions that are written in GLSL to a stage.
//!
//! The files in `polyfills/` are made of sections, each after a line `//# KEY`. Only the section that a call
//! needs is parsed, with macros that stand for the types of that call:
//!
//! - `Result`, and `First` to `Fourth` for the arguments.
//! - `Floats`, `Ints`, `Uints` and `Bools`, which are as wide as the first argument.
//! - `EACH(F)`, the list `F(x), F(y)` and so on to that width or to the columns of the result, and `LESS(a, b)`.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::ast::{Ast, FnId, UnitId};
use crate::diagnostic::Reports;
use crate::link::adopt_functions;
use crate::parse::{Input, parse};
use crate::resolve::{resolve, resolve_unit};
use crate::source::{NoIncludes, SourceText};
use crate::types::{Scalar, Type};

const FILES: [&str; 4] = [
    include_str!("polyfills/common.glsl"),
    include_str!("polyfills/matrices.glsl"),
    include_str!("polyfills/bits.glsl"),
    include_str!("polyfills/packing.glsl"),
];

/// The functions that one pass has added, by unit and text.
#[derive(Default)]
pub(crate) struct Polyfills(FxHashMap<(UnitId, String), FnId>);

impl Polyfills {
    /// The function of the section `key`, for these types. A section `key TYPE` is for a first argument of
    /// that type.
    pub fn get(
        &mut self,
        ast: &mut Ast,
        unit: UnitId,
        key: &str,
        result: Type,
        arguments: &[Type],
    ) -> Option<FnId> {
        let first = *arguments.first()?;
        let body = section(key).or_else(|| section(&format!("{key} {}", ast.type_name(first))))?;
        let width = first.width().unwrap_or(1);
        let shaped = [
            ("Floats", Scalar::Float),
            ("Ints", Scalar::Int),
            ("Uints", Scalar::Uint),
            ("Bools", Scalar::Bool),
        ];
        let types = (["First", "Second", "Third", "Fourth"].into_iter().zip(arguments.iter().copied()))
            .chain([("Result", result)])
            .chain(shaped.map(|(name, scalar)| (name, Type::vector(scalar, width))));
        let mut text = String::new();
        for (name, ty) in types.filter(|(name, _)| body.contains(name)) {
            _ = writeln!(text, "#define {name} {}", ast.types.display(ty, &ast.names));
        }
        if body.contains("EACH") {
            let width = if let Type::Matrix(_, columns, _) = result { columns } else { width };
            _ = writeln!(text, "#define EACH(F) {}", &"F(x), F(y), F(z), F(w)"[..usize::from(width) * 6 - 2]);
        }
        if body.contains("LESS") {
            _ = writeln!(
                text,
                "#define LESS(a, b) {}",
                if width == 1 { "((a) < (b))" } else { "lessThan(a, b)" }
            );
        }
        Some(self.define(ast, unit, text + body))
    }

    /// The last function of `text`, which is GLSL 4.50.
    pub fn define(&mut self, ast: &mut Ast, unit: UnitId, text: String) -> FnId {
        *self.0.entry((unit, text)).or_insert_with_key(|(_, text)| {
            let source = SourceText::new("polyfill", format!("#version 450\n{text}"));
            let stage = Some(ast[unit].stage);
            let input =
                Input { source: &source, stage, prefer_vulkan: false, internal: true, loader: &NoIncludes };
            let mut reports = Reports::default();
            resolve(ast);
            let parsed = parse(ast, &input, &mut reports)[0];
            resolve_unit(ast, parsed, &mut reports);
            assert!(!reports.has_errors(), "a polyfill is broken: {:?}\n{text}", reports.into_vec());
            *adopt_functions(ast, parsed, unit).last().expect("a polyfill defines a function")
        })
    }
}

fn section(key: &str) -> Option<&'static str> {
    let mut sections = FILES.into_iter().flat_map(|file| file.split("//# ").skip(1));
    sections.find_map(|section| section.strip_prefix(key).filter(|rest| rest.starts_with(['\r', '\n'])))
}
