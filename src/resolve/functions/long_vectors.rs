//! The built-ins that work on vectors of any size also take long ones.
//!
//! ```glsl
//! max(vector<float, 8>, float)   // is `max(vec2, float)` and `max(vec4, float)`, so it is `max(genType, float)`
//! ```

use smallvec::SmallVec;

use crate::builtins::{FunctionRow, Signature};
use crate::types::{Conversions, Type, Types};

/// The overload of a row for arguments of which some are long vectors. Only the others may be converted.
pub(super) fn long_overload(
    row: &'static FunctionRow,
    arguments: &[Type],
    types: &Types,
    conversions: Conversions,
) -> Option<Signature> {
    let long = *arguments.iter().find(|argument| argument.is_long_vector())?;
    let at_size = |size: u8| {
        let shorten = |ty: &Type| match ty.component().filter(|scalar| long.with_scalar(*scalar) == *ty) {
            Some(scalar) => Type::Vector(scalar, size),
            None => *ty,
        };
        let short: SmallVec<[Type; 4]> = arguments.iter().map(shorten).collect();
        row.candidates(&short, types).find(|found| {
            let fits =
                |(to, from): (&Type, &Type)| to == from || from.is_scalar() && conversions.allows(*from, *to);
            found.parameters.iter().zip(&short).all(fits)
        })
    };
    let (two, four) = (at_size(2)?, at_size(4)?);
    let lengthen = |(two, four): (&Type, &Type)| match two.scalar() {
        Some(scalar) if two != four => two.is_vector().then(|| long.with_scalar(scalar)),
        _ => Some(*two),
    };
    let parameters = two.parameters.iter().zip(&four.parameters).map(lengthen).collect::<Option<_>>()?;
    Some(Signature { row, result: lengthen((&two.result, &four.result))?, parameters })
}
