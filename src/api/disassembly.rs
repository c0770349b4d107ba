//! SPIR-V as text that `spirv-as` reads back.

use itertools::Itertools;
use rspirv::binary::{Assemble, Disassemble};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

pub(super) fn disassemble(words: &[u32]) -> Option<String> {
    let module = rspirv::dr::load_words(words).ok()?;
    let globals = module.types_global_values.iter().filter_map(|it| Some((it.result_id?, it)));
    let globals: FxHashMap<u32, &Instruction> = globals.collect();
    // rspirv writes specialisation constants and narrow numbers as if their bits were another type's.
    let corrected = |line: &str| {
        let id = line.strip_prefix('%')?.split(' ').next()?.parse().ok()?;
        let constant =
            globals.get(&id).filter(|it| matches!(it.class.opcode, Op::Constant | Op::SpecConstant))?;
        let ty = constant.result_type?;
        Some(format!(
            "%{id} = Op{} %{ty} {}",
            constant.class.opname,
            literal(globals.get(&ty)?, &constant.assemble()[3..])
        ))
    };
    Some(
        module
            .disassemble()
            .lines()
            .map(|line| corrected(line).unwrap_or_else(|| line.to_owned()) + "\n")
            .collect(),
    )
}

fn literal(ty: &Instruction, words: &[u32]) -> String {
    use Operand::LiteralBit32 as Number;
    match (ty.class.opcode, &ty.operands[..], words) {
        (Op::TypeFloat, [Number(32)], &[bits]) if f32::from_bits(bits).is_finite() => {
            format!("{:?}", f32::from_bits(bits))
        }
        (Op::TypeInt, [_, Number(1)], &[bits]) => bits.cast_signed().to_string(),
        (Op::TypeInt, _, &[bits]) => bits.to_string(),
        // The assembler takes a word after `!` as it is.
        _ => words.iter().map(|word| format!("!{word:#x}")).join(" "),
    }
}
