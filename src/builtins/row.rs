//! A row of the table of functions, and the overloads that it stands for.

use smallvec::SmallVec;

use super::pattern::{Binding, Call, Domain, Formal};
use super::{Op, type_is_available};
use crate::language::{Availability, Extension, Language, Stages};
use crate::types::{ArraySize, Scalar, Type, Types};

/// A family of overloads with one name and one availability.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FunctionRow {
    pub name: &'static str,
    pub op: Op,
    pub availability: Availability,
    pub stages: Stages,
    pub(super) domain: Domain,
    pub(super) parameters: &'static [Formal],
    pub(super) result: Formal,
}

/// One overload.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub row: &'static FunctionRow,
    pub result: Type,
    pub parameters: SmallVec<[Type; 4]>,
}

impl Signature {
    /// Whether this overload exists there: its row does, and so do its types.
    pub fn is_available(&self, language: &Language) -> bool {
        // Results are not asked: a texture of 64-bit texels, say, brings the type that it returns.
        self.row.availability.allows(language)
            && self.subgroup_extension().is_none_or(|extension| language.extensions.contains(extension))
            && (self.row.parameters.contains(&Formal::Anything)
                || self.parameters.iter().all(|ty| type_is_available(*ty, language)))
    }

    /// The extension that lets a subgroup operation take a type of this overload's width.
    pub fn subgroup_extension(&self) -> Option<Extension> {
        match self.parameters.first().filter(|_| self.row.op.is_subgroup())?.component()? {
            Scalar::Int8 | Scalar::Uint8 => Some(Extension::EXT_shader_subgroup_extended_types_int8),
            Scalar::Int16 | Scalar::Uint16 => Some(Extension::EXT_shader_subgroup_extended_types_int16),
            Scalar::Int64 | Scalar::Uint64 => Some(Extension::EXT_shader_subgroup_extended_types_int64),
            Scalar::Float16 => Some(Extension::EXT_shader_subgroup_extended_types_float16),
            _ => None,
        }
    }
}

impl FunctionRow {
    fn instantiate(
        &'static self,
        binding: Binding,
        arguments: &[Type],
        array: &mut dyn FnMut(Type, u32) -> Option<Type>,
    ) -> Option<Signature> {
        let call =
            &mut Call { op: self.op, handle: self.domain.handles.map(|(kind, _)| kind), arguments, array };
        let parameters = binding.parameters(self.parameters, call)?;
        Some(Signature { row: self, result: binding.ty(self.result, call)?, parameters })
    }

    /// No conversion makes an array, so an overload takes one only if it is among the arguments.
    fn for_call(&'static self, binding: Binding, arguments: &[Type], types: &Types) -> Option<Signature> {
        let mut array = |element, size| {
            arguments
                .iter()
                .copied()
                .find(|ty| types.as_array(*ty) == Some((element, ArraySize::Known(size))))
        };
        self.instantiate(binding, arguments, &mut array)
            .filter(|found| found.parameters.len() == arguments.len())
    }

    /// The overload whose parameters are exactly `arguments`. This is the fast path.
    pub fn exact(&'static self, arguments: &[Type], types: &Types) -> Option<Signature> {
        let binding =
            self.domain.bind(self.parameters, arguments).filter(|it| self.domain.has_scalar(it.scalar))?;
        self.for_call(binding, arguments, types).filter(|found| found.parameters[..] == *arguments)
    }

    /// The overloads that implicit conversions could lead to: those that differ from `arguments` in nothing
    /// but component types.
    pub fn candidates(&'static self, arguments: &[Type], types: &Types) -> impl Iterator<Item = Signature> {
        let bindings = self.domain.bind(self.parameters, arguments).into_iter().flat_map(move |suggested| {
            (self.domain.scalars())
                .filter(move |scalar| self.domain.handles.is_none() || *scalar == suggested.scalar)
                .map(move |scalar| Binding { scalar, ..suggested })
        });
        bindings.filter_map(move |binding| self.for_call(binding, arguments, types)).filter(move |found| {
            let mut pairs = found.parameters.iter().zip(arguments);
            pairs.all(|(to, from)| *to == to.scalar().map_or(*from, |scalar| from.with_scalar(scalar)))
        })
    }

    /// Every overload of the row. Where it takes any type or any number of arguments, one example.
    pub fn signatures(&'static self, types: &mut Types) -> Vec<Signature> {
        let mut array = |element, size| Some(types.array(element, ArraySize::Known(size)));
        self.domain.bindings().filter_map(|binding| self.instantiate(binding, &[], &mut array)).collect()
    }
}
