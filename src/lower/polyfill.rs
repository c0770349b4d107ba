//! Adds functions that are written in GLSL to a stage.
//!
//! The files in `polyfills/` are made of sections, each after a line `//# KEY`. Only the section that a call
//! needs is parsed, with macros that stand for the types of that call:
//!
//! - `Result`, `First` to `Fourth` for the arguments, and `Component` for one of the first.
//! - `Floats`, `Ints`, `Uints` and `Bools`, which are as wide as the first argument.
//! - `EACH(F)`, the list `F(x), F(y)` and so on to that width or to the columns of the result.
//! - `LESS(a, b)` and `EQUAL(a, b)`, by component.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::ast::{Ast, FnId, UnitId};
use crate::diagnostic::Reports;
use crate::link::adopt_functions;
use crate::parse::{Input, parse};
use crate::resolve::{resolve, resolve_unit};
use crate::source::{NoIncludes, SourceText};
use crate::types::{Scalar, Type};

const FILES: [&str; 5] = [
    include_str!("polyfills/common.glsl"),
    include_str!("polyfills/matrices.glsl"),
    include_str!("polyfills/bits.glsl"),
    include_str!("polyfills/packing.glsl"),
    include_str!("polyfills/subgroups.glsl"),
];

const SUBGROUP_EXTENSIONS: [&str; 8] = [
    "KHR_shader_subgroup_vote",
    "KHR_shader_subgroup_ballot",
    "KHR_shader_subgroup_shuffle",
    "KHR_shader_subgroup_arithmetic",
    "EXT_shader_subgroup_extended_types_int8",
    "EXT_shader_subgroup_extended_types_int16",
    "EXT_shader_subgroup_extended_types_int64",
    "EXT_shader_subgroup_extended_types_float16",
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
        self.get_with(ast, unit, key, "", result, arguments)
    }

    /// [`Polyfills::get`], for a section that needs more `macros`.
    pub fn get_with(
        &mut self,
        ast: &mut Ast,
        unit: UnitId,
        key: &str,
        macros: &str,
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
            .chain([("Result", result), ("Component", first.scalar().map_or(first, Type::Scalar))])
            .chain(shaped.map(|(name, scalar)| (name, Type::vector(scalar, width))));
        let mut text = String::new();
        let is_sized = |ty: &Type| ty.scalar().is_some_and(|it| it.bits() != 32);
        if arguments.iter().any(is_sized) || is_sized(&result) {
            text.push_str("#extension GL_EXT_shader_explicit_arithmetic_types : enable\n");
        }
        if body.contains("dFd") && ast[unit].stage.row().has_workgroups {
            text.push_str("#extension GL_KHR_compute_shader_derivatives : enable\n");
        }
        if body.contains("ubgroup") {
            SUBGROUP_EXTENSIONS.iter().for_each(|name| _ = writeln!(text, "#extension GL_{name} : enable"));
        }
        text.push_str(macros);
        for (name, ty) in types.filter(|(name, _)| body.contains(name)) {
            _ = writeln!(text, "#define {name} {}", ast.types.display(ty, &ast.names));
        }
        if body.contains("EACH") {
            let width = if let Type::Matrix(_, columns, _) = result { columns } else { width };
            _ = writeln!(text, "#define EACH(F) {}", &"F(x), F(y), F(z), F(w)"[..usize::from(width) * 6 - 2]);
        }
        for (name, operator, function) in [("LESS", "<", "lessThan"), ("EQUAL", "==", "equal")] {
            if body.contains(name) && width == 1 {
                _ = writeln!(text, "#define {name}(a, b) ((a) {operator} (b))");
            } else if body.contains(name) {
                _ = writeln!(text, "#define {name}(a, b) {function}(a, b)");
            }
        }
        text.extend(section("lanes_below").filter(|_| body.contains("lanes_below")));
        Some(self.define(ast, unit, text + body))
    }

    /// The last function of `text`, which is GLSL 4.50.
    pub fn define(&mut self, ast: &mut Ast, unit: UnitId, text: String) -> FnId {
        *self.0.entry((unit, text)).or_insert_with_key(|(_, text)| {
            let source = SourceText::new("polyfill", format!("#version 450\n{text}"));
            let stage = Some(ast[unit].stage);
            let (loader, lexed) = (&NoIncludes, &Default::default());
            let input = Input { source: &source, stage, prefer_vulkan: false, internal: true, loader, lexed };
            let mut reports = Reports::default();
            resolve(ast);
            let parsed = parse(ast, &input, &mut reports)[0];
            resolve_unit(ast, parsed, &mut reports);
            assert!(!reports.has_errors(), "a polyfill is broken: {}\n{text}", reports.into_vec()[0].message);
            *adopt_functions(ast, parsed, unit).last().expect("a polyfill defines a function")
        })
    }
}

fn section(key: &str) -> Option<&'static str> {
    const HEAD: &str = "//# ";
    FILES.into_iter().find_map(|file| {
        let heads = memchr::memchr_iter(b'#', file.as_bytes()).filter(|hash| file[..*hash].ends_with("//"));
        let mut bodies = heads.filter_map(|hash| file[hash..].strip_prefix("# ")?.strip_prefix(key));
        bodies.find(|rest| rest.starts_with(['\r', '\n']))?.split(HEAD).next()
    })
}
