//! Times an edit in the language server against `glkiln check`, on one shader of 5,000 lines.
//!
//! `cargo bench --bench editor`

#[path = "../tests/lsp/client.rs"]
mod client;

use std::process::Command;
use std::time::{Duration, Instant};

use client::{Client, uri};
use serde_json::{Value, json};

const LINES: usize = 5000;
const ROUNDS: usize = 101;

/// A shader whose last but one line is empty, inside `main`.
fn shader() -> String {
    let mut text = "#version 450
struct Light { vec3 position; vec3 color; float range; };
uniform Scene { Light lights[8]; vec3 eye; } scene;
in vec3 surface;
out vec4 color;
vec3 shade0(vec3 normal) { return normal; }
"
    .to_owned();
    let functions = LINES / 10;
    for index in 1..=functions {
        text += &format!(
            "vec3 shade{index}(vec3 normal) {{
    vec3 sum = shade{}(normal);
    for (int i = 0; i < 8; i++) {{
        vec3 to_light = scene.lights[i].position - surface;
        float falloff = clamp(1.0 - length(to_light) / scene.lights[i].range, 0.0, 1.0);
        vec3 halfway = normalize(normalize(to_light) + normalize(scene.eye - surface));
        sum += scene.lights[i].color * falloff * pow(max(dot(normal, halfway), 0.0), {index}.0);
    }}
    return sum * 0.5;
}}
",
            index - 1
        );
    }
    text + &format!("void main() {{\n    color = vec4(shade{functions}(surface), 1.0);\n\n}}\n")
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn main() {
    let (folder, text) = (tempfile::tempdir().unwrap(), shader());
    let path = folder.path().join("large.frag");
    std::fs::write(&path, &text).unwrap();
    let (document, line) = (uri(&path), text.lines().count() - 2);
    let mut client = Client::spawn();
    client.initialize();
    assert_eq!(client.open(&document, &text), [] as [Value; 0]);

    // What is typed, where the cursor is then, whether the line is valid, and a completion that must come.
    let edits = [("scene.lights[1].", 16, false, "range"), ("color *= 2.0;", 2, true, "shade250")];
    let mut times: [Vec<Duration>; 3] = Default::default();
    for _ in 0..ROUNDS {
        let mut check = Command::new(env!("CARGO_BIN_EXE_glkiln"));
        times[0].push(time(|| assert!(check.arg("check").arg(&path).status().unwrap().success())));
        for (times, (typed, character, valid, wanted)) in times[1..].iter_mut().zip(edits) {
            let whole_line = json!({ "start": { "line": line, "character": 0 }, "end": { "line": line, "character": 99 } });
            let cursor = json!({ "textDocument": { "uri": document }, "position": { "line": line, "character": character } });
            times.push(time(|| {
                client.change(&document, whole_line, typed);
                let completions = client.request("textDocument/completion", cursor);
                assert!(completions["result"].as_array().unwrap().iter().any(|item| item["label"] == wanted));
                assert_eq!(client.diagnostics(&document).is_empty(), valid);
            }));
        }
    }
    client.request("shutdown", Value::Null);
    assert!(client.exit());

    let medians = times.map(|mut times| times.select_nth_unstable(ROUNDS / 2).1.as_secs_f64());
    println!("{} lines, {} bytes, median of {ROUNDS} rounds", text.lines().count(), text.len());
    let rows = ["glkiln check", "edit, diagnostics and members", "edit, diagnostics and all names"];
    for (row, median) in rows.iter().zip(medians) {
        println!("{row:32} {:7.2} ms {:5.2} x", median * 1e3, median / medians[0]);
    }
}
