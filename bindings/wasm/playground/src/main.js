// The playground: compiles as you type, and keeps the page and its link in step with the state.

import { CompileError, createCompiler } from "../../js/index.js";
import { byId, element, showTabs } from "./dom.js";
import { Editor } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { Picture } from "./picture.js";
import { ResolverView } from "./resolver.js";
import { TARGETS, VIEWS, fromLink, stateOf, toLink } from "./state.js";

/** @import { Options, Result, Shader, Target } from "../../js/index.js" */

const STAGED = /\.(vert|tesc|tese|geom|frag|comp|task|mesh|rgen|rint|rahit|rchit|rmiss|rcall)$/;
const PAUSE_MS = 120;

let state = stateOf(Object.values(EXAMPLES)[0]);
/** @type {Result | CompileError} */
let outcome;
let timer = 0;

const compiler = await createCompiler();
const source = new Editor(byId("editor"), "Source", (text) => {
  state.files[state.file].text = text;
  clearTimeout(timer);
  timer = window.setTimeout(compile, PAUSE_MS);
});
const output = new Editor(byId("output"), "Output");
const picture = new Picture(byId("picture"));
const resolver = new ResolverView(show);
/** @type {HTMLFormElement} */
const form = byId("options");
const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** The first file is the program, with any others that are named for a stage. The rest are includes and modules.
 * @param {Options} options */
function attempt(options) {
  const macros = state.macros.split(/\s+/).filter(Boolean).map((macro) => macro.split("="));
  try {
    return compiler.compileSync({
      sources: state.files.filter((file, index) => index === 0 || STAGED.test(file.name)),
      includes: new Map(state.files.map((file) => [file.name, file.text])),
      defines: Object.fromEntries(macros.map(([name, value]) => [name, value ?? 1])),
      ...options,
    });
  } catch (error) {
    if (error instanceof CompileError) return error;
    throw error;
  }
}

function compile() {
  const started = performance.now();
  outcome = attempt({ target: /** @type {Target} */ (state.target), optimize: state.optimize, minify: state.minify });
  const errors = outcome.diagnostics.filter((it) => it.severity === "error").length;
  const time = `${(performance.now() - started).toFixed(1)} ms`;
  byId("status").textContent = errors > 0 ? `${errors} ${errors === 1 ? "error" : "errors"}` : `Compiled in ${time}`;
  byId("status").className = errors > 0 ? "failed" : "";

  const traced = VIEWS[state.view] === "Resolver" && attempt({ optimize: 0, trace_resolve: true });
  resolver.set(traced && !(traced instanceof CompileError) ? (traced.settled ?? []) : []);

  picture.clear();
  const drawn = attempt({ target: "webgl2" });
  const why = drawn instanceof CompileError ? drawn.diagnostics.find((it) => it.severity === "error")?.message : picture.show(drawn);
  byId("picture").hidden = Boolean(why);
  byId("why-not").textContent = why ? `No picture: ${why}.` : "";
  show();
}

/** @param {Shader} shader */
function textOf({ code }) {
  if (typeof code === "string") return code;
  const words = Array.from(new Uint32Array(code.buffer), (word) => `0x${word.toString(16).padStart(8, "0")},`);
  return `// ${code.length} bytes of SPIR-V\n${words.map((word, at) => word + (at % 6 === 5 ? "\n" : " ")).join("")}\n`;
}

function outputText() {
  if (outcome instanceof CompileError) return outcome.message;
  if (VIEWS[state.view] === "Reflection") return JSON.stringify(outcome.reflection, null, 2);
  const { shaders } = outcome;
  return shaders.map((shader) => (shaders.length > 1 ? `// ${shader.stage}\n` : "") + textOf(shader)).join("\n");
}

function show() {
  const file = state.files[state.file];
  const isResolver = VIEWS[state.view] === "Resolver";
  showTabs(byId("files"), state.files.map((it) => it.name), state.file, (index) => ((state.file = index), show()));
  showTabs(byId("views"), VIEWS, state.view, (index) => ((state.view = index), compile()));
  /** @type {HTMLButtonElement} */ (byId("remove")).disabled = state.files.length === 1;
  [byId("output").hidden, form.hidden, byId("resolver").hidden] = [isResolver, isResolver, !isResolver];
  source.show(file);
  source.underline(file.name, outcome.diagnostics);
  source.mark(isResolver ? resolver.show(state.files, file) : []);
  output.show({ text: outputText() });

  const problems = outcome.diagnostics.map(({ severity, message, location: at }) => {
    const onclick = () => {
      state.file = Math.max(state.files.findIndex((it) => it.name === at?.file), 0);
      show();
      if (at) source.goTo(at);
    };
    return element("li", {}, element("button", { className: severity, onclick }, `${at ? `${at.file}:${at.line}: ` : ""}${message}`));
  });
  byId("problems").replaceChildren(...problems);
  void saveLink();
}

async function saveLink() {
  history.replaceState(null, "", `#${await toLink(state)}`);
}

/** @param {import("./state.js").State} next */
function load(next) {
  state = next;
  [field("target").value, field("macros").value] = [state.target, state.macros];
  [field("optimize").checked, field("minify").checked] = [state.optimize, state.minify];
  compile();
}

async function loadLink() {
  const given = location.hash.length > 1 ? await fromLink(location.hash.slice(1)).catch(() => null) : state;
  load(given ?? state);
  if (!given) byId("status").textContent = "That link is damaged, so this is an example";
}

/** @param {string} id @param {() => Promise<string> | string} text */
function copies(id, text) {
  const [button, label] = [byId(id), byId(id).textContent];
  button.onclick = async () => {
    const write = async () => navigator.clipboard.writeText(await text());
    button.textContent = await write().then(() => "Copied", () => "Cannot copy");
    setTimeout(() => (button.textContent = label), 1200);
  };
}

/** @param {string} name @param {string | Uint8Array} content */
function download(name, content) {
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (content)], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** A name that no file has yet, if the user gives one. @param {string} suggested */
function askName(suggested) {
  const name = prompt("The file's name. One that ends in .vert, .frag or .comp is a stage.", suggested)?.trim();
  return name && state.files.every((file) => file.name !== name) ? name : undefined;
}

copies("copy", outputText);
copies("share", () => saveLink().then(() => location.href));
byId("download").onclick = () => {
  const stem = state.files[0].name.replace(/\..*/, "");
  if (outcome instanceof CompileError) return download(`${stem}.log`, outputText());
  if (VIEWS[state.view] === "Reflection") return download(`${stem}.json`, outputText());
  const ending = { wgsl: "wgsl", hlsl: "hlsl", msl: "metal", spirv: "spv", "spirv-gl": "spv" }[state.target] ?? "glsl";
  for (const shader of outcome.shaders) download([stem, shader.name, shader.stage, ending].filter(Boolean).join("."), shader.code);
};
byId("add").onclick = () => {
  const name = askName(`module${state.files.length}.glsl`);
  if (name) state.file = state.files.push({ name, text: "" }) - 1;
  compile();
};
byId("rename").onclick = () => {
  const file = state.files[state.file];
  file.name = askName(file.name) ?? file.name;
  compile();
};
byId("remove").onclick = () => {
  if (!confirm(`Remove ${state.files[state.file].name}?`)) return;
  state.files.splice(state.file, 1);
  state.file = Math.max(state.file - 1, 0);
  compile();
};
form.onsubmit = (event) => event.preventDefault();
form.oninput = () => {
  Object.assign(state, { target: field("target").value, macros: field("macros").value });
  Object.assign(state, { optimize: field("optimize").checked, minify: field("minify").checked });
  compile();
};
/** @type {HTMLSelectElement} */
const examples = byId("example");
examples.append(...Object.keys(EXAMPLES).map((name) => element("option", {}, name)));
examples.onchange = () => load(stateOf(EXAMPLES[examples.value]));
field("target").append(...TARGETS.map((name) => element("option", {}, name)));
window.onhashchange = loadLink;
await loadLink();
