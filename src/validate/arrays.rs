//! Arrays: their sizes, their redeclaration, and indexing.

use super::{Checker, Contents, Declaration, Scope};
use crate::ast::{Constness, ExprId, ExprKind, Parent, VarId};
use crate::diagnostic::Report;
use crate::diagnostic::codes::bodies::{INDEX_OUT_OF_BOUNDS, RUNTIME_INDEX};
use crate::diagnostic::codes::declarations::{ARRAY_REDECLARATION, FUNCTION_DECLARATION, MISSING_ARRAY_SIZE};
use crate::language::{Feature, LayoutKey, Stage};
use crate::source::Origin;
use crate::types::{ArraySize, Direction, Opaque, Storage, Type};

/// The built-in arrays that a shader sizes, with the limit of each.
const BOUNDED: [(&str, &str); 3] = [
    ("gl_TexCoord", "gl_MaxTextureCoords"),
    ("gl_ClipDistance", "gl_MaxClipDistances"),
    ("gl_CullDistance", "gl_MaxCullDistances"),
];

impl Checker<'_> {
    pub fn check_array_type(&mut self, ty: Type, origin: Origin) -> bool {
        self.ast.types.dimensions(ty).nth(1).is_none() || self.require(Feature::ArraysOfArrays, origin)
    }

    pub fn check_array_declaration(&mut self, declaration: &Declaration) {
        let Declaration { variable, ty, scope, storage, .. } = *declaration;
        let name = self.name_of(declaration.id);
        if !self.check_array_type(ty, variable.origin) {
            return;
        }
        let mut sizes = self.ast.types.dimensions(ty);
        let is_open = sizes.next() == Some(ArraySize::Implicit);
        if sizes.any(|size| matches!(size, ArraySize::Implicit | ArraySize::Runtime)) {
            let message = format!("only the outermost size of `{name}` may be left out");
            return self.error(MISSING_ARRAY_SIZE, variable.origin, message);
        }
        let is_resource = scope == Scope::Global
            && matches!(storage, Storage::Uniform | Storage::Buffer)
            && (declaration.is_block || declaration.element.is_opaque());
        let needs_size = match scope {
            _ if !is_open || variable.initializer.is_some() => None,
            Scope::Parameter => Some("an array parameter needs a size"),
            Scope::StructMember => Some("an array in a struct needs a size"),
            Scope::BlockMember(Storage::Buffer) if !self.is_strictly_vulkan() || self.language.is_es() => {
                Some("only the last member of a storage block may have no size")
            }
            Scope::Global if self.is_per_vertex(declaration.id) => None,
            _ if is_resource && self.has(Feature::RuntimeDescriptorArrays) => None,
            _ if is_resource
                && declaration.is_block
                && variable.uses.is_empty()
                && self.is_strictly_opengl() =>
            {
                Some("an array of blocks needs a size, or an index that implies one")
            }
            _ if !is_resource && declaration.is_block && self.is_strictly_opengl() => {
                Some("an array of input or output blocks needs a size")
            }
            _ if declaration.contents.contains(Contents::COUNTER) => {
                Some("an array of atomic counters needs a size")
            }
            _ if !self.has(Feature::ImplicitArraySizes) => {
                Some("in GLSL ES an array needs a size or an initialiser")
            }
            _ => None,
        };
        if let Some(rule) = needs_size {
            let report =
                Report::new(MISSING_ARRAY_SIZE, variable.origin, format!("the array `{name}` has no size"));
            self.report(report.label(rule));
        }
        if matches!(storage, Storage::Parameter(Direction::Out | Direction::InOut)) && self.is_first_version()
        {
            let report = Report::new(
                FUNCTION_DECLARATION,
                variable.origin,
                "in GLSL 1.10 an array cannot be an `out` parameter",
            );
            self.report(report.help("it needs `#version 120`"));
        }
        if let Some(earlier) = variable.redeclares {
            self.check_array_redeclaration(declaration, earlier);
        }
    }

    fn check_array_redeclaration(&mut self, declaration: &Declaration, earlier: VarId) {
        let (ast, name) = (self.ast, self.name_of(declaration.id));
        let Some(earlier_ty) = ast[earlier].ty else { return };
        let fault = if ast.types.element(earlier_ty) != ast.types.element(declaration.ty) {
            "type of element"
        } else if ast[earlier].qualifiers.storage != declaration.storage {
            "storage qualifier"
        } else {
            return self.check_earlier_indices(declaration, earlier);
        };
        let message = format!("`{name}` is redeclared with another {fault}");
        let report = Report::new(ARRAY_REDECLARATION, declaration.variable.origin, message);
        self.report(report.related(ast[earlier].origin, "first declared here"));
    }

    /// A size that comes late must cover the indices that were used before it.
    pub fn check_earlier_indices(&mut self, declaration: &Declaration, earlier: VarId) {
        let ast = self.ast;
        let Some(size) = ast
            .types
            .fixed_length(declaration.ty)
            .filter(|_| ast.types.length(ast.type_of(earlier)).is_none())
        else {
            return;
        };
        let indices = ast.uses(earlier).filter_map(|used| match ast[used].parent {
            Parent::Expr(parent, 0) if ast[parent].kind == ExprKind::Index => {
                ast[parent].operands.get(1).copied()
            }
            _ => None,
        });
        let highest = indices
            .filter_map(|index| Some((self.integer(index)?, ast[index].origin)))
            .max_by_key(|index| index.0);
        if let Some((index, origin)) = highest.filter(|index| index.0 >= size.into()) {
            let message = format!(
                "`{}` gets the size {size}, but element {index} is already in use",
                self.name_of(declaration.id)
            );
            self.report(
                Report::new(ARRAY_REDECLARATION, declaration.variable.origin, message)
                    .related(origin, "used here"),
            );
        }
    }

    /// Holds the size of a built-in array such as `gl_ClipDistance` to its limit.
    pub fn check_builtin_size(&mut self, name: &str, size: u64, origin: Origin) {
        if name.starts_with("gl_SampleMask") {
            // Each element holds 32 samples.
            self.check_limit((size - 1) * 32 + 1, "gl_MaxSamples", origin, || {
                format!("the size of `{name}`")
            });
        } else if let Some((_, limit)) = BOUNDED.iter().find(|row| row.0 == name) {
            self.check_limit(size, limit, origin, || format!("the size of `{name}`"));
        }
    }

    pub fn check_index(&mut self, expr: ExprId) {
        let ast = self.ast;
        let [base, index] = ast[expr].operands[..] else { return };
        let size = ast.types.as_array(ast.ty(base)).map(|array| array.1);
        // The default of a specialisation constant cannot size an array by its use.
        let is_known = match size {
            Some(ArraySize::Implicit) => ast[index].constness == Constness::Constant,
            _ => ast[index].constness != Constness::Runtime,
        };
        if is_known {
            self.check_bounds(expr);
        } else if let Some(size) = size {
            self.check_runtime_index(base, size, ast[index].origin);
        }
    }

    fn check_bounds(&mut self, expr: ExprId) {
        let ast = self.ast;
        let [base, index] = ast[expr].operands[..] else { return };
        let (ty, origin) = (ast.ty(base), ast[index].origin);
        let Some(index) = self.integer(index).filter(|_| !matches!(ty, Type::Reference(_))) else { return };
        let length = ast.types.fixed_length(ty);
        if index < 0 || length.is_some_and(|length| index >= length.into()) {
            let message = format!("the index {index} is out of bounds for `{}`", ast.type_name(ty));
            let label = length.map_or("an index cannot be negative".to_owned(), |length| {
                format!("it must be from 0 to {}", length - 1)
            });
            self.report(Report::new(INDEX_OUT_OF_BOUNDS, origin, message).label(label));
        } else if matches!(ast.types.as_array(ty), Some((_, ArraySize::Implicit))) {
            let limit = ast.options.limits.array_size;
            if index >= limit.into() {
                let message =
                    format!("the index {index} would make this array longer than the limit of {limit}");
                return self.error(INDEX_OUT_OF_BOUNDS, origin, message);
            }
            self.check_builtin_size(self.path_name(base), index as u64 + 1, origin);
        }
    }

    fn check_runtime_index(&mut self, array: ExprId, size: ArraySize, origin: Origin) {
        let ast = self.ast;
        let element = ast.types.innermost(ast.ty(array));
        let root = ast.root_variable(array);
        let storage = root.map(|root| ast[root].qualifiers.storage);
        let is_block = ast.types.block_of(element).is_some();
        // A parameter with no size has been reported.
        if size == ArraySize::Implicit && !matches!(storage, Some(Storage::Parameter(_))) {
            let is_whole = matches!(ast[array].kind, ExprKind::Variable(_));
            let name = self.path_name(array);
            if is_whole
                && (is_block || element.is_opaque())
                && matches!(storage, Some(Storage::Uniform | Storage::Buffer))
            {
                self.require(Feature::RuntimeDescriptorArrays, origin);
            } else if !(is_whole
                && self.stage != Stage::Geometry
                && root.is_some_and(|root| self.is_per_vertex(root))
                || name.starts_with("gl_SampleMask"))
            {
                let report = Report::new(
                    RUNTIME_INDEX,
                    origin,
                    format!("`{name}` has no size, so its index must be constant"),
                );
                self.report(report.help("declare the array with a size first"));
            }
            return;
        }
        if self.stage == Stage::Geometry {
            self.check_length_is_known(array, origin);
        }
        let feature = match (element, storage) {
            _ if root.is_some_and(|root| ast[root].qualifiers.layout.has(LayoutKey::DescriptorHeap)) => {
                return;
            }
            (Type::Opaque(Opaque::Sampler(_) | Opaque::Image(_)), _)
                if self.has(Feature::BindlessHandles) =>
            {
                return;
            }
            // Before these versions, the index of a loop may choose a sampler.
            (Type::Opaque(Opaque::Sampler(_)), _) if self.since(130, 300) => Feature::DynamicSamplerIndexing,
            (_, Some(Storage::Uniform)) if is_block => Feature::DynamicUniformBlockIndexing,
            (Type::Opaque(Opaque::Image(_)), _) if self.is_strictly_opengl() => Feature::DynamicImageIndexing,
            (_, Some(Storage::Buffer)) if is_block && self.is_strictly_opengl() => {
                Feature::DynamicBufferBlockIndexing
            }
            (_, Some(Storage::Out))
                if self.stage == Stage::Fragment && root.is_some_and(|root| ast[root].builtin.is_none()) =>
            {
                Feature::DynamicOutputIndexing
            }
            _ => return,
        };
        self.require(feature, origin);
    }
}
