//! What the writers of GLSL, WGSL, HLSL and MSL share: the buffer, line mapping, numbers, parentheses, and
//! the expressions and statements that C gave them.

mod buffer;
mod level;
mod lines;
mod numbers;
mod order;
mod printer;
mod statements;

pub(crate) use buffer::Text;
pub(crate) use level::Level;
pub(crate) use lines::LineStyle;
pub(crate) use numbers::same_bits;
pub(crate) use order::{callees_first, structs_in_use};
pub(crate) use printer::Printer;
pub(crate) use statements::only_statement;
