//! Prints the generated programs for a range of seeds, one JSON object a line: `generate FIRST COUNT`.

mod generator;

use std::io::Write;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers: Vec<u64> =
        std::env::args().skip(1).map(|argument| argument.parse()).collect::<Result<_, _>>()?;
    let [first, count] = numbers[..] else { return Err("usage: generate FIRST COUNT".into()) };
    let mut output = std::io::stdout().lock();
    for seed in first..first + count {
        let program = generator::generate(seed, false);
        writeln!(
            output,
            "{}",
            serde_json::json!({ "seed": seed, "vert": program.vertex, "frag": program.fragment })
        )?;
    }
    Ok(())
}
