//! What the writers of GLSL, WGSL, HLSL and MSL share: the buffer, line mapping, numbers, parentheses, and
//! the expressions and statements that C gave them.

mod buffer;
mod foreign;
mod level;
mod lines;
mod numbers;
mod ports;
mod printer;
mod squeeze;
mod statements;
mod texel;

pub(crate) use buffer::Text;
pub(crate) use foreign::{Common, Foreign, Written, comparison_of, is_relaxed, neighbours};
pub(crate) use level::Level;
pub(crate) use lines::LineStyle;
pub(crate) use numbers::same_bits;
pub(crate) use ports::{Binding, Port, ports};
pub(crate) use printer::Printer;

pub(crate) use texel::Texel;
