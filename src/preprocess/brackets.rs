//! Finds the brackets around the arguments of `vector<float, 8>` and `spirv_decorate(11, 0)`.
//!
//! They get kinds of their own, so that the grammar reads what is between them as expressions.

use super::token::{Meaning, Tokens, kind};
use crate::ast::BinaryOp;
use crate::types::Family;

pub(super) fn mark_arguments(tokens: &mut Tokens) {
    // Backwards, so that the arguments of an inner type are marked before the outer one looks at them.
    for open in (1..tokens.kinds.len()).rev() {
        let keyword = (tokens.kinds[open - 1], tokens.values[open - 1].meaning);
        let close = match keyword {
            (kind::INTRINSIC, _) | (_, Meaning::Generic(Family::Spirv)) if tokens.kinds[open] == b'(' => {
                closer(tokens, open, |at| tokens.kinds[at] == b')')
                    .inspect(|close| mark_lists(tokens, open, *close))
            }
            (_, Meaning::Generic(_)) if tokens.values[open].meaning == Meaning::Binary(BinaryOp::Less) => {
                closer(tokens, open, |at| tokens.values[at].meaning == Meaning::Binary(BinaryOp::Greater))
            }
            _ => None,
        };
        for (at, kind) in
            close.into_iter().flat_map(|at| [(open, kind::OPEN_ARGUMENTS), (at, kind::CLOSE_ARGUMENTS)])
        {
            (tokens.kinds[at], tokens.values[at].meaning) = (kind, Meaning::None);
        }
    }
}

/// No real list of arguments is longer, and the bound keeps a file of unclosed ones linear.
const LONGEST: usize = 1024;

/// The first token after `open` that closes it, outside any other bracket.
fn closer(tokens: &Tokens, open: usize, closes: impl Fn(usize) -> bool) -> Option<usize> {
    let mut depth = 0;
    let inside =
        (open + 1..tokens.kinds.len()).take(LONGEST).take_while(|at| !b";{}".contains(&tokens.kinds[*at]));
    inside.into_iter().find(|at| {
        let found = depth == 0 && closes(*at);
        depth +=
            i32::from(b"([".contains(&tokens.kinds[*at])) - i32::from(b")]".contains(&tokens.kinds[*at]));
        found
    })
}

/// `capabilities = [9, 22]` is read as `capabilities = (9, 22)`.
fn mark_lists(tokens: &mut Tokens, open: usize, close: usize) {
    for at in open + 1..close {
        if tokens.kinds[at - 1..=at] == *b"=["
            && let Some(end) = closer(tokens, at, |at| tokens.kinds[at] == b']')
        {
            (tokens.kinds[at], tokens.kinds[end]) = (b'(', b')');
        }
    }
}
