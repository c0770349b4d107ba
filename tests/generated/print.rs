//! Prints the generated programs for a range of seeds, one JSON object a line: `generate [--kernels] FIRST COUNT`.

mod generator;

use std::io::Write;

use generator::kernels::{Extra, generate_kernel};
use serde_json::json;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (flags, numbers): (Vec<String>, _) = std::env::args().skip(1).partition(|it| it == "--kernels");
    let numbers: Vec<u64> = numbers.iter().map(|argument| argument.parse()).collect::<Result<_, _>>()?;
    let [first, count] = numbers[..] else { return Err("usage: generate [--kernels] FIRST COUNT".into()) };
    let mut output = std::io::stdout().lock();
    for seed in first..first + count {
        let line = if flags.is_empty() {
            let program = generator::generate(seed, false);
            json!({ "seed": seed, "vert": program.vertex, "frag": program.fragment })
        } else {
            let kernel = generate_kernel(seed);
            let extra = match kernel.extra {
                Extra::None => "",
                Extra::Subgroups => "subgroups",
                Extra::Widths => "widths",
                Extra::ScalarLayout => "scalar layout",
                Extra::ImageArrays => "image arrays",
            };
            json!({ "seed": seed, "extra": extra, "comp": kernel.text, "library": kernel.library })
        };
        writeln!(output, "{line}")?;
    }
    Ok(())
}
