//! The language server, over the real protocol. In a text, `‸` marks the cursor.

#![cfg(feature = "cli")]

mod client;
#[path = "../common/mod.rs"]
mod common;

use client::{Client, uri};
use common::Project;
use serde_json::{Value, json};

const BLOCKS: &str = "#version 450
struct Inner { vec3 tint; float gain; };
layout(std140) uniform Scene { mat4 view; Inner inner[2]; } b;
uniform Loose { float exposure; };
const int COUNT = 2 * 3;
layout(location = 0) out vec4 color;
Inner pick(int index, float bias) { return b.inner[index]; }
";

struct Editor {
    client: Client,
    project: Project,
    /// The document and the position of the last `‸`.
    cursor: Value,
}

impl Editor {
    fn new<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Editor {
        let mut client = Client::spawn();
        client.initialize();
        Editor { client, project: Project::new(files), cursor: Value::Null }
    }

    /// With `a.frag` open: the blocks above, and `body` as the start of `main`.
    fn in_main(body: &str) -> Editor {
        let mut editor = Editor::new([]);
        editor.open("a.frag", &format!("{BLOCKS}void main() {{\n{body}\n}}\n"));
        editor
    }

    fn uri(&self, name: &str) -> String {
        uri(&self.project.path(name))
    }

    fn open(&mut self, name: &str, marked: &str) -> Vec<Value> {
        let before = marked.split('‸').next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        self.cursor = json!({ "textDocument": { "uri": self.uri(name) }, "position": position });
        self.client.open(&self.uri(name), &marked.replace('‸', ""))
    }

    fn reply(&mut self, method: &str, mut parameters: Value) -> Value {
        parameters.as_object_mut().unwrap().extend(self.cursor.as_object().unwrap().clone());
        self.client.request(&format!("textDocument/{method}"), parameters)
    }

    fn ask(&mut self, method: &str) -> Value {
        let mut reply = self.reply(
            method,
            json!({ "context": (method == "references").then(|| json!({ "includeDeclaration": true })) }),
        );
        assert_eq!(reply["error"], Value::Null);
        reply["result"].take()
    }

    fn completions(&mut self) -> Vec<String> {
        texts(&self.ask("completion"), "label")
    }

    #[track_caller]
    fn offers(&mut self, offered: &str, withheld: &str) {
        let labels = self.completions();
        let has = |word: &&str| labels.iter().any(|label| label == word);
        assert_eq!(offered.split_whitespace().find(|word| !has(word)), None, "not among {labels:?}");
        assert_eq!(withheld.split_whitespace().find(has), None);
    }

    fn hover(&mut self) -> String {
        self.ask("hover")["contents"]["value"].as_str().unwrap().replace("```glsl\n", "").replace("\n```", "")
    }

    fn places(&mut self, method: &str) -> Vec<String> {
        self.ask(method)
            .as_array()
            .unwrap()
            .iter()
            .map(|at| place(at["uri"].as_str().unwrap(), &at["range"]))
            .collect()
    }

    fn rename(&mut self, name: &str) -> Result<Vec<String>, String> {
        let reply = self.reply("rename", json!({ "newName": name }));
        let changes =
            reply["result"]["changes"].as_object().ok_or_else(|| reply["error"]["message"].to_string())?;
        let edits = changes
            .iter()
            .flat_map(|(uri, edits)| edits.as_array().unwrap().iter().map(|edit| place(uri, &edit["range"])));
        let mut edits: Vec<String> = edits.collect();
        edits.sort();
        Ok(edits)
    }
}

fn texts(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

/// `file:line:character`, counted from 0 as the protocol does.
fn place(uri: &str, range: &Value) -> String {
    format!("{}:{}:{}", uri.rsplit('/').next().unwrap(), range["start"]["line"], range["start"]["character"])
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

fn errors(diagnostics: Vec<Value>) -> Vec<Value> {
    diagnostics.into_iter().filter(|diagnostic| diagnostic["severity"] == 1).collect()
}

#[test]
fn a_quick_fix_cures_its_diagnostic_in_a_line_that_is_not_ascii() {
    let mut editor = Editor::new([]);
    let text = "#version 330\r\nout vec4 color;\r\nvoid main() { /* 光😀é */ colour = vec4(1); }\r\n";
    let found = errors(editor.open("größe 1.frag", text));
    assert_eq!((found.len(), &found[0]["range"]), (1, &range(2, 25, 31)));

    let uri = editor.uri("größe 1.frag");
    let actions =
        editor.reply("codeAction", json!({ "range": range(2, 0, 0), "context": { "diagnostics": found } }));
    let edit = &actions["result"][0]["edit"]["changes"][&uri][0];
    assert_eq!(edit["newText"], "color");
    editor.client.change(&uri, edit["range"].clone(), "color");
    assert_eq!(editor.client.diagnostics(&uri), [] as [Value; 0]);
}

#[test]
fn an_unsaved_include_counts_and_closing_it_goes_back_to_the_disk() {
    let mut editor = Editor::new([("lib.glsl", "const float gain = 1.0;\n")]);
    let (main, library) = (editor.uri("a.frag"), editor.uri("lib.glsl"));
    assert!(
        editor
            .open("a.frag", "#include \"lib.glsl\"\nvoid main() { gl_FragColor = vec4(gain); }\n")
            .is_empty()
    );
    assert!(editor.open("lib.glsl", "const float gain = 1.0;\n").is_empty());

    editor.client.change(&library, range(0, 19, 22), "loudness");
    let at_include = errors(editor.client.diagnostics(&main));
    assert_eq!(at_include[0]["range"], range(0, 9, 19));
    assert_eq!(at_include[0]["relatedInformation"][0]["location"]["uri"], library);
    assert_eq!(errors(editor.client.diagnostics(&library))[0]["range"], range(0, 19, 27));

    editor.client.notify("textDocument/didClose", json!({ "textDocument": { "uri": library } }));
    assert!(editor.client.diagnostics(&library).is_empty());
    assert!(editor.client.diagnostics(&main).is_empty());
}

#[test]
fn an_include_is_checked_in_a_shader_that_uses_it() {
    let shader = "#version 330\nuniform float time;\n#include \"lib/wave.glsl\"\nvoid main() { gl_Position = wave(); }\n";
    let wave = "vec4 wave() { return vec4(time * float(gl_VertexID)); }\n";
    let mut editor = Editor::new([("a.vert", shader), ("lib/wave.glsl", wave)]);
    assert_eq!(editor.open("lib/wave.glsl", wave), [] as [Value; 0]);
    assert_eq!(errors(editor.open("lib/unused.glsl", wave)).len(), 2);
}

#[test]
fn the_manifest_gives_folders_macros_and_targets() {
    let manifest = "targets = [\"webgl1\"]\ninclude = [\"lib\"]\n[programs.a]\nsources = [\"src/a.frag\"]\nvariants = { LEVEL = [1, 2] }\n";
    let shader = "#version 330\n#include <out.glsl>\nuniform sampler2D image;\nvoid main() {\ncolor = vec4(LEVEL);\n}\n";
    let mut editor =
        Editor::new([("kiln.toml", manifest), ("lib/out.glsl", "out vec4 color;\n"), ("src/a.frag", shader)]);
    assert!(errors(editor.open("src/a.frag", shader)).is_empty());

    let uri = editor.uri("src/a.frag");
    editor.client.change(&uri, range(4, 8, 19), "texelFetch(image, ivec2(LEVEL), 0)");
    let refusals = errors(editor.client.diagnostics(&uri));
    assert!(refusals[0]["code"].as_str().unwrap().starts_with("E07"), "{refusals:?}");
    assert_eq!(refusals[0]["range"]["start"]["line"], 4);

    let mistakes = editor.open("kiln.toml", &manifest.replace("targets", "targts"));
    assert_eq!(mistakes[0]["range"], range(0, 0, 6));
}

#[test]
fn members_complete_through_any_chain_on_an_unfinished_line() {
    for line in [
        "b.inner[1].‸",
        "float x = pick(0, 1.0).g‸",
        "color = vec4(max(1.0, (b.inner[COUNT - 5]).‸",
        "b.inner[0].‸\ncolor = vec4(1);",
    ] {
        assert_eq!(Editor::in_main(line).completions(), ["tint", "gain"], "{line}");
    }
    assert_eq!(Editor::in_main("b.inner.‸").completions(), ["length()"]);
    Editor::in_main("b.inner[1].tint.‸").offers("x z rgb xy", "w rgba");
    Editor::in_main("color.wz‸").offers("wzy", "wzr");
    Editor::in_main("float x = 1.‸").offers("", "color x");
}

#[test]
fn names_complete_by_scope_version_and_stage() {
    let body = "#define LIMIT 4\nfloat early;\n{ float gone; }\nfor (int i = 0; i < 2; i++) { float near; ‸ }\nfloat late;";
    let offered = "early i near exposure b COUNT pick Inner LIMIT gl_FragCoord dFdx textureGather uint";
    Editor::in_main(body).offers(offered, "gone late index view gl_Position texture2DLod EmitVertex");

    let mut editor = Editor::new([]);
    editor.open("old.vert", "#version 100\nfloat f(float weight) {\n  return we‸");
    editor.offers("weight gl_Position texture2DLod attribute", "gl_FragCoord texture dFdx uint");
    editor.open("a.comp", "#version 450\nlayout(local_size_x = 1, ‸");
    editor.offers("local_size_y std430", "triangles gl_WorkGroupID");
}

#[test]
fn hover_gives_types_qualifiers_values_and_offsets() {
    let hover = |body: &str| Editor::in_main(body).hover();
    assert_eq!(hover("int i = CO‸UNT;"), "const int COUNT = 6\n");
    assert_eq!(hover("col‸or = vec4(1);"), "layout(location = 0) out vec4 color\n");
    assert_eq!(hover("b.inn‸er[0];"), "Inner[2] inner\nOffset 64 in `Scene`, 32 bytes, stride 16");
    assert_eq!(hover("b.inner[0].ga‸in;"), "float gain\nOffset 12 in `Inner`, 4 bytes, as `Scene` holds it");
    assert_eq!(hover("pi‸ck(0, 1.0);"), "Inner pick(int index, float bias)\n");
    assert_eq!(hover("m‸ix(color, color, 0.5);"), "vec4 mix(vec4, vec4, float)\n");
    assert_eq!(hover("gl_Frag‸Coord;"), "in vec4 gl_FragCoord\n");
    assert_eq!(hover("#define HALF 0.5\nHA‸LF;"), "#define HALF 0.5\n");
}

#[test]
fn signature_help_follows_the_argument() {
    let help = Editor::in_main("pick(int(max(1.0, 2.0)), (‸").ask("signatureHelp");
    assert_eq!(texts(&help["signatures"], "label"), ["Inner pick(int index, float bias)"]);
    assert_eq!(
        (&help["activeParameter"], &help["signatures"][0]["parameters"][1]["label"]),
        (&json!(1), &json!([22, 32]))
    );

    let help = Editor::in_main("clamp(color, ‸0.0, 1.0);").ask("signatureHelp");
    let active = help["activeSignature"].as_u64().unwrap() as usize;
    assert_eq!(help["signatures"][active]["label"], "vec4 clamp(vec4, float, float)");
}

#[test]
fn references_and_rename_reach_every_shader_and_variant_that_uses_an_include() {
    let manifest = "targets = [\"glsl330\"]\n[programs.a]\nsources = [\"a.frag\"]\n[programs.b]\nsources = [\"b.frag\"]\nvariants = { FOG = [0, 1] }\n";
    let library = "\u{feff}float fade(float x) { return x; }\nvec2 fade(vec2 x) { return x; }\n";
    let a = "#include \"lib.glsl\"\nvoid main() { gl_FragColor = vec4(fa‸de(1.0), fade(vec2(1)), 1); }\n";
    let b = "#include \"lib.glsl\"\nvoid main() {\n#if FOG\ngl_FragColor = vec4(fade(0.5));\n#endif\n}\n";
    let mut editor = Editor::new([
        ("kiln.toml", manifest),
        ("lib.glsl", library),
        ("a.frag", &a.replace('‸', "")),
        ("b.frag", b),
    ]);
    editor.open("a.frag", a);
    let everywhere = ["a.frag:1:34", "b.frag:3:20", "lib.glsl:0:6"];
    assert_eq!(editor.places("definition"), ["lib.glsl:0:6"]);
    assert_eq!(editor.places("references"), everywhere);
    assert_eq!(editor.rename("dim").unwrap(), everywhere);

    editor.open("a.frag", "#include \"li‸b.glsl\"\n");
    assert_eq!(editor.places("definition"), ["lib.glsl:0:0"]);
}

#[test]
fn names_are_followed_across_the_stages_of_a_program_file() {
    let text = "#version 330
uniform float gain;
#pragma stage(vertex)
in vec3 position;
void main() { out vec3 to_eye = -position * gain; gl_Position = vec4(to_eye, 1); }
#pragma stage(fragment)
out vec4 color;
void main() { color = vec4(to_eye * gain, 1); }
";
    let mut editor = Editor::new([]);
    assert!(editor.open("a.glsl", &text.replace("(to_eye *", "(‸to_eye *")).is_empty());
    assert_eq!(editor.places("definition"), ["a.glsl:4:23"]);
    assert_eq!(editor.rename("view").unwrap(), ["a.glsl:4:23", "a.glsl:4:69", "a.glsl:7:27"]);
    editor.offers("position to_eye gain color gl_FragCoord", "gl_Position");

    editor.open("a.glsl", &text.replace("float gain", "float ‸gain"));
    assert_eq!(editor.places("references"), ["a.glsl:1:14", "a.glsl:4:44", "a.glsl:7:36"]);
    assert_eq!(
        texts(&editor.ask("documentSymbol"), "name"),
        ["gain", "position", "main", "to_eye", "color", "main"]
    );
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let mut editor = Editor::in_main("float ‸level = 1.0;\ncolor = vec4(level * exposure);");
    for (name, reason) in [
        ("exposure", "clash"),
        ("sample", "reserved"),
        ("gl_x", "reserved"),
        ("2x", "not a name"),
        ("", "not a name"),
    ] {
        assert!(editor.rename(name).unwrap_err().contains(reason), "{name}");
    }
    assert_eq!(editor.rename("view").unwrap(), ["a.frag:8:6", "a.frag:9:13"]);
    assert!(Editor::in_main("gl_Frag‸Coord;").rename("x").unwrap_err().contains("your own"));
    assert_eq!(
        Editor::in_main("In‸ner(vec3(1), 1.0);").rename("Lamp").unwrap(),
        ["a.frag:1:7", "a.frag:2:42", "a.frag:6:0", "a.frag:8:0"]
    );
}

#[test]
fn an_editor_that_states_no_capabilities_gets_plain_answers_at_its_own_uri() {
    let mut client = Client::spawn();
    client.initialize_with(json!({}));
    let uri = "file:///my shaders/[old]/a.frag";
    let text = "struct Light { vec3 tint; };\nvoid main() {}\n";
    client.notify(
        "textDocument/didOpen",
        json!({ "textDocument": { "uri": uri, "languageId": "glsl", "version": 1, "text": text } }),
    );
    let outline = client.request("textDocument/documentSymbol", json!({ "textDocument": { "uri": uri } }));
    assert_eq!(texts(&outline["result"], "name"), ["Light", "tint", "main"]);
    assert_eq!(outline["result"][0]["location"]["uri"], uri);
}

#[test]
fn the_outline_nests_members() {
    let outline = Editor::in_main("broken +").ask("documentSymbol");
    assert_eq!(texts(&outline, "name"), ["Inner", "Scene", "b", "Loose", "COUNT", "color", "pick", "main"]);
    assert_eq!(texts(&outline[1]["children"], "name"), ["view", "inner"]);
}

#[test]
fn every_request_is_answered_at_every_stage_of_typing() {
    let text =
        format!("{BLOCKS}void main() {{ /* é */ if (exposure > 0.0) color.rgb = pick(1, 2.0).tint; }}");
    let mut editor = Editor::new([]);
    for (end, _) in text.char_indices().step_by(3) {
        editor.open("a.frag", &text[..end]);
        for method in ["completion", "hover", "signatureHelp", "definition", "references", "documentSymbol"] {
            editor.ask(method);
        }
    }
}

#[test]
fn bad_requests_get_errors_and_the_server_goes_on() {
    let mut client = Client::spawn();
    let code = |reply: Value| reply["error"]["code"].clone();
    assert_eq!(code(client.request("textDocument/hover", json!({}))), -32002);
    client.initialize();
    assert_eq!(code(client.request("textDocument/sing", json!({}))), -32601);
    assert_eq!(code(client.request("textDocument/hover", json!({ "position": 3 }))), -32602);
    let far = json!({ "textDocument": { "uri": "untitled:1" }, "position": { "line": 99, "character": 99 } });
    assert_eq!(code(client.request("textDocument/hover", far.clone())), -32602);
    client.send("{ not JSON");
    assert_eq!(code(client.receive()), -32700);

    assert_eq!(errors(client.open("untitled:1", "float x = y;")).len(), 1);
    assert_eq!(client.request("textDocument/hover", far).get("result"), Some(&Value::Null));
    assert_eq!(client.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert!(client.exit());
    assert!(!Client::spawn().exit());
}

const SURFACE: &str = "#version 450
virtual const int count = 2;
virtual vec3 base_color(vec2 uv) { return vec3(0.5); }
private float exposure() { return 1.0; }
float gain() { return exposure(); }
#pragma stage(fragment)
out vec3 color;
void main() { color = base_color(vec2(count)) * gain(); }
";

#[test]
fn modules_complete_their_paths_names_and_virtuals() {
    let mut editor = Editor::new([("lib/surface.glsl", SURFACE)]);
    let mut offers = |text: &str, offered: &str, withheld: &str| {
        editor.open("brick.glsl", &format!("#version 450\n{text}\n"));
        editor.offers(offered, withheld);
    };
    offers("import ‸", "lib", "brick surface");
    offers("import lib.‸", "surface", "lib");
    offers(
        "import lib.surface;\n#pragma stage(fragment)\nfloat f() { return surface::‸; }",
        "gain count",
        "exposure f sin",
    );
    offers(
        "import lib.surface;\n#pragma stage(fragment)\nfloat f() { return ‸; }",
        "gain surface sin",
        "exposure",
    );
    offers("import lib.surface;\noverride ‸", "base_color count", "gain main");
    assert!(texts(&editor.ask("completion"), "insertText").contains(&"vec3 base_color(vec2 uv)".to_owned()));
}

#[test]
fn an_override_leads_to_its_virtual_and_back_and_is_checked_again() {
    let brick = "#version 450\nimport surface;\noverride vec3 base_c‸olor(vec2 uv) { return super(uv); }\n";
    let mut editor = Editor::new([("surface.glsl", SURFACE)]);
    assert_eq!(errors(editor.open("brick.glsl", brick)), [Value::Null; 0]);
    assert_eq!(editor.places("definition"), ["surface.glsl:2:13"]);
    editor.open("surface.glsl", &SURFACE.replacen("base_color", "base_c‸olor", 1));
    assert_eq!(editor.places("definition"), ["brick.glsl:2:14"]);

    editor.client.change(&editor.uri("surface.glsl"), range(2, 0, 8), "");
    let found = errors(editor.client.diagnostics(&editor.uri("brick.glsl")));
    assert_eq!(texts(&found.into(), "code"), ["E0326"]);
}
