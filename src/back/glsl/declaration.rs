//! Variables, interface blocks and functions.

use super::Writer;
use crate::ast::{ExprKind, FnId, VarId, VariableFlags};
use crate::back::text::{Level, Printer};
use crate::builtins::BuiltinVariable;
use crate::language::{Extension, LayoutKey};
use crate::source::Name;
use crate::types::{QualifierFlags, Qualifiers, Storage, StructId, Type};

/// What a built-in variable gets by `invariant gl_Position;` and not by a whole declaration.
const REQUALIFIERS: [(QualifierFlags, &str); 2] =
    [(QualifierFlags::INVARIANT, "invariant"), (QualifierFlags::PRECISE, "precise")];

/// The tree has no attributes on functions. Each only adds a guarantee, so its extension stands for it.
const MAIN_ATTRIBUTES: [(Extension, &str); 2] = [
    (Extension::EXT_maximal_reconvergence, "[[maximally_reconverges]]"),
    (Extension::EXT_subgroup_uniform_control_flow, "[[subgroup_uniform_control_flow]]"),
];

impl Writer<'_> {
    pub(super) fn global(&mut self, variable: VarId) {
        let (ast, node) = (self.ast, &self.ast[variable]);
        let block = ast.types.block_of(ast.type_of(variable));
        self.out.start_item_at(node.origin);
        match (block, node.builtin) {
            (Some(id), _) => {
                self.block(id, &node.qualifiers, node.flags);
                if !node.name.is_none() {
                    self.out.space();
                    self.declarator(variable);
                }
            }
            (_, Some(_)) if node.initializer.is_some() => self.variable(variable),
            // `layout(constant_id = 1) gl_MaxImageUnits;`
            (_, Some(_)) if node.qualifiers.storage == Storage::Global => {
                self.layout(node.qualifiers.layout.iter());
                self.out.push(self.names.variable(ast, variable));
            }
            (_, Some(builtin)) => {
                let mut qualifiers = node.qualifiers.clone();
                REQUALIFIERS.iter().for_each(|(flag, _)| qualifiers.flags -= *flag);
                qualifiers.flags -= QualifierFlags::PER_PRIMITIVE;
                if builtin == BuiltinVariable::LastFragData {
                    qualifiers.storage = Storage::Global;
                }
                self.specifier(&qualifiers, node.flags, ast.type_of(variable));
                self.declarator(variable);
            }
            (None, None) => self.variable(variable),
        }
        self.out.char(';');
        self.out.end_line();
        if block.is_some() {
            self.out.gap();
        }
    }

    pub(super) fn requalify(&mut self, builtin: VarId) {
        let node = &self.ast[builtin];
        if node.declaration.is_none() && node.qualifiers.layout.has(LayoutKey::ConstantId) {
            self.global(builtin);
        }
        for (_, keyword) in REQUALIFIERS.iter().filter(|(flag, _)| self.ast[builtin].qualifiers.has(*flag)) {
            self.out.word(keyword);
            self.out.push(self.names.variable(self.ast, builtin));
            self.out.char(';');
            self.out.end_line();
        }
    }

    /// A declaration without its semicolon.
    pub(super) fn declaration(&mut self, variable: VarId) {
        let node = &self.ast[variable];
        self.specifier(&node.qualifiers, node.flags, self.ast.type_of(variable));
        self.declarator(variable);
    }

    fn specifier(&mut self, qualifiers: &Qualifiers, flags: VariableFlags, ty: Type) {
        self.qualifiers(qualifiers, flags);
        self.precision(qualifiers.precision, ty);
        self.base_type(ty);
        self.out.char(' ');
    }

    pub(super) fn name_and_value(&mut self, variable: VarId) {
        let (ast, node) = (self.ast, &self.ast[variable]);
        self.out.push(self.names.variable(ast, variable));
        self.dimensions(ast.type_of(variable), node.flags.contains(VariableFlags::SIZED_BY_STAGE));
        let Some(initializer) = node.initializer else { return };
        self.out.infix("=");
        match ast[initializer].kind {
            ExprKind::Construct(_) if ast[initializer].operands.is_empty() => self.out.push("{}"),
            _ => self.expr(initializer, Level::ASSIGNMENT),
        }
    }

    /// An interface block up to its closing brace.
    pub(super) fn block(&mut self, id: StructId, qualifiers: &Qualifiers, flags: VariableFlags) {
        let mut qualifiers = qualifiers.clone();
        let inherited = self.ast.types[id].block.iter().flat_map(|block| block.layout.iter());
        for (key, value) in inherited.filter(|(key, _)| key.is_packing() || key.is_matrix_order()) {
            qualifiers.layout.inherit(key, value);
        }
        // These are the defaults, and WebGL refuses to see `shared` written.
        qualifiers.layout.retain(|key| !matches!(key, LayoutKey::Shared | LayoutKey::ColumnMajor));
        self.qualifiers(&qualifiers, flags);
        self.members(id, &qualifiers, flags);
    }

    /// The name and body of a struct or block. Members do not repeat what `outer` gives them.
    pub(super) fn members(&mut self, id: StructId, outer: &Qualifiers, flags: VariableFlags) {
        let ast = self.ast;
        self.out.push(self.names.structure(ast, id));
        self.out.space();
        self.out.open_brace();
        let order =
            if outer.layout.has(LayoutKey::RowMajor) { LayoutKey::RowMajor } else { LayoutKey::ColumnMajor };
        for (index, member) in ast.types[id].members.iter().enumerate() {
            let mut own = Qualifiers { storage: Storage::Local, ..member.qualifiers.clone() };
            own.flags -= outer.flags;
            own.layout.retain(|key| match key {
                LayoutKey::Stream | LayoutKey::XfbBuffer => {
                    member.qualifiers.layout.get(key) != outer.layout.get(key)
                }
                _ if key.is_matrix_order() => {
                    key != order
                        && !matches!(ast.types.innermost(member.ty), Type::Scalar(_) | Type::Vector(..))
                }
                _ => true,
            });
            self.out.start_line_at(member.origin);
            self.specifier(&own, flags, member.ty);
            self.out.push(self.names.member(ast, id, index));
            self.dimensions(member.ty, false);
            self.out.char(';');
            self.out.end_line();
        }
        self.out.close_brace();
    }

    pub(super) fn function(&mut self, function: FnId) {
        let node = &self.ast[function];
        self.out.start_item_at(node.origin);
        if let Some(inline) = node
            .inline
            .filter(|_| self.unit.language.extensions.contains(Extension::EXT_function_control_attributes))
        {
            self.out.word(if inline { "[[inline]]" } else { "[[noinline]]" });
        }
        self.layout(node.subroutine_index.map(|index| (LayoutKey::Index, index)).into_iter());
        if !node.implements.is_empty() {
            self.out.push("subroutine(");
            for (index, id) in node.implements.iter().enumerate() {
                if index > 0 {
                    self.out.comma();
                }
                self.base_type(Type::Subroutine(*id));
            }
            self.out.push(") ");
        }
        self.signature(function, self.names.function(self.ast, function), true);
        self.out.space();
        if node.name == Name::MAIN {
            let extensions = self.unit.requested_extensions;
            for (_, attribute) in MAIN_ATTRIBUTES.iter().filter(|row| extensions.contains(row.0)) {
                self.out.word(attribute);
            }
        }
        node.body.into_iter().for_each(|body| self.braced(body));
        self.out.end_line();
    }

    pub(super) fn prototype(&mut self, function: FnId) {
        self.signature(function, self.names.function(self.ast, function), true);
        self.out.char(';');
        self.out.end_line();
    }

    pub(super) fn signature(&mut self, function: FnId, name: &str, name_parameters: bool) {
        let (ast, node) = (self.ast, &self.ast[function]);
        let result = node.result.unwrap_or(Type::Void);
        if node.precise {
            self.out.word("precise");
        }
        self.precision(node.result_precision, result);
        self.whole_type(result);
        self.out.char(' ');
        self.out.push(name);
        self.out.char('(');
        for (index, parameter) in node.parameters.iter().enumerate() {
            if index > 0 {
                self.out.comma();
            }
            if name_parameters {
                self.variable(*parameter);
            } else {
                self.qualifiers(&ast[*parameter].qualifiers, VariableFlags::empty());
                self.whole_type(ast.type_of(*parameter));
            }
        }
        self.out.char(')');
    }
}
