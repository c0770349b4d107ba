//! Calls a polyfill where a language other than GLSL lacks a built-in function.

use crate::lower::legacy::down::polyfill_calls;
use crate::lower::prelude::*;

pub(crate) fn polyfill_missing(ast: &mut Ast, _: &mut Converter<'_>) -> Changes {
    use Op::*;
    polyfill_calls(ast, &|ast, _, call| {
        let ExprKind::Builtin(op) = ast[call].kind else { return false };
        ast[call].constness != Constness::Constant
            && matches!(op, Inverse | Modf | Frexp | UaddCarry | UsubBorrow | UmulExtended | ImulExtended)
    })
}
