//! Storage blocks, which are buffers of words here. Each access is a load or a store at its offset.

use rustc_hash::FxHashMap;

use super::Writer;
use crate::ast::{BinaryOp, ExprId, ExprKind, StmtId, StmtKind, VarId};
use crate::back::text::{Foreign, Level, is_relaxed};
use crate::builtins::Op;
use crate::rewrite::{constant_integer, part_types};
use crate::support::deeper;
use crate::types::memory::Placement;
use crate::types::memory::Rules;
use crate::types::{Scalar, Storage, Type};

/// Where a value lies.
#[derive(Clone)]
struct Address {
    root: VarId,
    buffer: String,
    fixed: u32,
    /// What is added to `fixed` at run time.
    terms: Vec<String>,
    rules: Rules,
    /// From one component to the next, in a column of a matrix that is stored by rows.
    spacing: Option<u32>,
}

impl Address {
    fn offset(&self) -> String {
        if self.terms.is_empty() {
            return self.fixed.to_string();
        }
        let fixed = (self.fixed > 0).then(|| self.fixed.to_string());
        itertools::join(self.terms.iter().chain(&fixed), " + ")
    }

    fn moved(&self, bytes: u32) -> Address {
        Address { fixed: self.fixed.saturating_add(bytes), ..self.clone() }
    }
}

/// Measuring a type takes as long as it is large, and every access would do it again.
#[derive(Default)]
pub(super) struct Measured {
    members: FxHashMap<(Type, Rules), Vec<Placement>>,
    strides: FxHashMap<(Type, Rules), u32>,
}

impl Writer<'_> {
    /// Whether a path leads into a storage block. A swizzle that is read is taken from the loaded vector.
    pub(super) fn is_words(&self, path: ExprId) -> bool {
        let ast = self.ast;
        let is_whole_vector = matches!(ast[path].kind, ExprKind::Swizzle(swizzle) if swizzle.components().len() > 1)
            || ast[path].operands.first().is_some_and(|base| matches!(ast[*base].kind, ExprKind::Swizzle(_)));
        !is_whole_vector
            && ast.root_variable(path).is_some_and(|root| ast[root].qualifiers.storage == Storage::Buffer)
            && ast.types.block_of(ast.ty(path)).is_none()
    }

    /// The stride of the parts of an array, a matrix or a vector, and the address of the first.
    fn first_part(&self, ty: Type, whole: &Address) -> (u32, Address) {
        let (rules, bytes) = (whole.rules, ty.scalar().map_or(4, |scalar| scalar.bits() / 8));
        let (stride, spacing) = match ty {
            Type::Array(id) => {
                let measure = || self.ast.types.array_stride(self.ast.types[id].0, rules);
                (*self.measured.borrow_mut().strides.entry((ty, rules)).or_insert_with(measure), None)
            }
            Type::Matrix(..) if rules.row_major => (bytes, Some(rules.matrix_stride(ty))),
            Type::Matrix(..) => (rules.matrix_stride(ty), None),
            _ => (whole.spacing.unwrap_or(bytes), None),
        };
        (stride, Address { spacing, ..whole.clone() })
    }

    fn part(&self, ty: Type, whole: &Address, index: u32) -> Address {
        if let Type::Struct(id) = ty {
            let measure = || self.ast.types.placements(id, whole.rules);
            let placement =
                self.measured.borrow_mut().members.entry((ty, whole.rules)).or_insert_with(measure)
                    [index as usize];
            return Address { rules: placement.rules, ..whole.moved(placement.offset) };
        }
        let (stride, first) = self.first_part(ty, whole);
        first.moved(stride.saturating_mul(index))
    }

    fn address(&mut self, path: ExprId) -> Option<Address> {
        let ast = self.ast;
        if let Some(block) = ast.types.block_of(ast.ty(path)) {
            let (root, block) = (ast.root_variable(path)?, ast.types[block].block.as_ref()?);
            let buffer = self.text(path, Level::POSTFIX);
            return Some(Address {
                root,
                buffer,
                fixed: 0,
                terms: Vec::new(),
                rules: Rules::of(block, true),
                spacing: None,
            });
        }
        let operands = &ast[path].operands;
        let base = *operands.first()?;
        let (whole, ty) = (deeper(|| self.address(base))?, ast.ty(base));
        let index = match ast[path].kind {
            ExprKind::Field(index) => Some(index),
            ExprKind::Swizzle(swizzle) => Some(swizzle.components()[0].into()),
            _ => constant_integer(ast, operands[1]).and_then(|index| index.try_into().ok()),
        };
        Some(index.map(|index| self.part(ty, &whole, index)).unwrap_or_else(|| {
            let (stride, mut address) = self.first_part(ty, &whole);
            address
                .terms
                .push(format!("{} * {stride}", self.text(operands[1], Level::of(BinaryOp::Multiply))));
            address
        }))
    }

    pub(super) fn load(&mut self, path: ExprId) {
        let text = self.address(path).map(|address| self.loaded(self.ast.ty(path), &address));
        self.c.out.push(&text.unwrap_or_default());
    }

    pub(super) fn store(&mut self, path: ExprId, value: ExprId) {
        let value = self.text(value, Level::ASSIGNMENT);
        let text = self.address(path).map(|address| self.stored(self.ast.ty(path), &address, &value));
        self.c.out.push(&text.unwrap_or_default());
    }

    /// The address inside a helper that is given `address` as `buffer` and `at`.
    fn inside(address: &Address) -> Address {
        Address { buffer: "buffer".to_owned(), fixed: 0, terms: vec!["at".to_owned()], ..address.clone() }
    }

    /// The statement for each part of a value. It gets the part's type, its address and what selects it.
    fn each_part(
        &mut self,
        ty: Type,
        address: &Address,
        line: fn(&mut Self, Type, &Address, &str) -> String,
    ) -> String {
        let ast = self.ast;
        let (count, element) = (ast.types.length(ty).unwrap_or(0), ast.types.element(ty).unwrap_or(ty));
        let lines: Vec<String> = match ty {
            Type::Array(_) => {
                let (stride, mut each) = self.first_part(ty, address);
                each.terms.push(format!("i * {stride}"));
                vec![format!("for (uint i = 0; i < {count}; i++) {}", line(self, element, &each, "[i]"))]
            }
            Type::Struct(id) => (0..)
                .zip(part_types(ast, ty))
                .map(|(index, member)| {
                    let selector = format!(".{}", self.c.names.member(ast, id, index as usize));
                    deeper(|| line(self, member, &self.part(ty, address, index), &selector))
                })
                .collect(),
            _ => (0..count)
                .map(|index| line(self, element, &self.part(ty, address, index), &format!("[{index}]")))
                .collect(),
        };
        lines.iter().map(|line| format!("    {line};\n")).collect()
    }

    fn helper_name(&mut self, verb: &str, ty: Type) -> String {
        format!("{verb}_{}{}", self.ty(ty), if ty.is_array() { "_array" } else { "" })
    }

    fn loaded(&mut self, ty: Type, address: &Address) -> String {
        let (buffer, offset) = (&address.buffer, address.offset());
        if let (Some(scalar), Some(width), None) = (ty.scalar(), ty.width(), address.spacing) {
            let words = format!(
                "{buffer}.Load{}({offset})",
                if width == 1 { String::new() } else { width.to_string() }
            );
            return match scalar {
                Scalar::Uint => words,
                Scalar::Int => format!("asint({words})"),
                Scalar::Float => format!("asfloat({words})"),
                Scalar::Bool => format!("({words} != 0)"),
                _ => {
                    self.c.need((6, 2), "a number of other than 32 bits in a storage block");
                    format!("{buffer}.Load<{}>({offset})", self.ty(ty))
                }
            };
        }
        let body = self.each_part(ty, &Self::inside(address), |this, ty, part, selector| {
            format!("value{selector} = {}", this.loaded(ty, part))
        });
        let (result, kind) = (self.result_type(ty), self.resource_type(address.root));
        let (wish, definition) = (
            self.helper_name("load", ty),
            format!(
                "{result} $({kind} buffer, uint at) {{\n    {result} value;\n{body}    return value;\n}}"
            ),
        );
        format!("{}({buffer}, {offset})", self.c.helper(&wish, &definition))
    }

    fn stored(&mut self, ty: Type, address: &Address, value: &str) -> String {
        let (buffer, offset) = (&address.buffer, address.offset());
        if let (Some(scalar), Some(width), None) = (ty.scalar(), ty.width(), address.spacing) {
            let count = if width == 1 { String::new() } else { width.to_string() };
            return match scalar {
                Scalar::Uint => format!("{buffer}.Store{count}({offset}, {value})"),
                Scalar::Int | Scalar::Bool => {
                    format!("{buffer}.Store{count}({offset}, uint{count}({value}))")
                }
                Scalar::Float => format!("{buffer}.Store{count}({offset}, asuint({value}))"),
                _ => {
                    self.c.need((6, 2), "a number of other than 32 bits in a storage block");
                    format!("{buffer}.Store<{}>({offset}, {value})", self.ty(ty))
                }
            };
        }
        let body = self.each_part(ty, &Self::inside(address), |this, ty, part, selector| {
            this.stored(ty, part, &format!("value{selector}"))
        });
        let (wish, parameter) = (self.helper_name("store", ty), self.declare(ty, "value"));
        let name = self
            .c
            .helper(&wish, &format!("void $(RWByteAddressBuffer buffer, uint at, {parameter}) {{\n{body}}}"));
        format!("{name}({buffer}, {offset}, {value})")
    }

    pub(super) fn length(&mut self, array: ExprId) {
        let Some(address) = self.address(array) else { return self.c.lacks("`.length()` of this array") };
        let (stride, kind) =
            (self.first_part(self.ast.ty(array), &address).0, self.resource_type(address.root));
        let definition = format!(
            "uint $({kind} buffer) {{\n    uint bytes;\n    buffer.GetDimensions(bytes);\n    return bytes;\n}}"
        );
        let name = self.c.helper("size_of", &definition);
        self.c.out.format(format_args!("int(({name}({}) - {}) / {stride})", address.buffer, address.fixed));
    }

    /// An atomic gives its result through an argument, so it is all of a statement or of a declaration.
    pub(super) fn atomic(&mut self, stmt: StmtId, call: ExprId, op: Op) {
        let (ast, operands) = (self.ast, &self.ast[call].operands[..]);
        let (is_image, first) = (op.is_image_atomic(), ast.ty(operands[0]));
        let (number, count) = op.atomic_form();
        let mut name =
            ["Add", "Min", "Max", "And", "Or", "Xor", "Exchange", "CompareExchange", "Or", "Exchange"]
                [number]
                .to_owned();
        let start = 1 + usize::from(is_image);
        let image = if let Type::Opaque(opaque) = first { opaque.image() } else { None };
        let scalar = image.map(|image| image.scalar).or(first.scalar()).unwrap_or(Scalar::Uint);
        if !is_relaxed(ast, call, start + count)
            || !scalar.is_integer()
            || scalar.bits() < 32
            || image.is_some_and(|it| it.multisampled)
        {
            return self.c.lacks_call(call, op);
        } else if scalar.bits() == 64 {
            self.c.need((6, 6), "a 64-bit atomic");
        }
        let ty = self.ty(Type::Scalar(scalar));
        // The type of the value decides whether a comparison has a sign.
        let typed = |this: &mut Self, value: &ExprId| match (
            this.text(*value, Level::ASSIGNMENT),
            ast.constant(*value),
        ) {
            (text, Some(_)) if scalar == Scalar::Int => format!("int({text})"),
            (text, _) => text,
        };
        let mut values: Vec<String> =
            operands[start..start + count].iter().map(|value| typed(self, value)).collect();
        values.extend((count == 0).then(|| "0".to_owned()));
        let head = match self.is_words(operands[0]).then(|| self.address(operands[0])).flatten() {
            Some(address) => {
                name += if scalar.bits() == 64 { "64" } else { "" };
                format!("{}.Interlocked{name}({}", address.buffer, address.offset())
            }
            None if is_image => format!(
                "Interlocked{name}({}[{}]",
                self.text(operands[0], Level::POSTFIX),
                self.text(operands[1], Level::ASSIGNMENT)
            ),
            None => format!("Interlocked{name}({}", self.text(operands[0], Level::ASSIGNMENT)),
        };
        let result = match ast[stmt].kind {
            StmtKind::Declare(variable) => self.c.name(variable).to_owned(),
            _ => self.c.fresh("old"),
        };
        self.c.out.start_line_at(ast[stmt].origin);
        self.c.out.format(format_args!("{ty} {result}; {head}, {}, {result});\n", values.join(", ")));
    }
}
