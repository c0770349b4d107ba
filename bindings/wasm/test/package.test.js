// The packed tarball, installed in a fresh project. Run `npm run build` first.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { build, createServer } from "vite";

import { launch, serve } from "./browser.js";

const here = join(import.meta.dirname, "..");
const project = mkdtempSync(join(tmpdir(), "glkiln-"));
const write = (name, text) => writeFileSync(join(project, name), text);
const run = (command, words, cwd) => execFileSync(command, words, { cwd, encoding: "utf8" }).trim();
const tarball = run("npm", ["pack", "--silent", "--pack-destination", project], here);
write("package.json", '{ "type": "module" }');
run("npm", ["install", "--offline", "--no-audit", `./${tarball}`], project);
for (const name of ["three", "vite"]) symlinkSync(join(here, "node_modules", name), join(project, "node_modules", name));
write("entry.js", 'export * from "glkiln"; export { default as plugin } from "glkiln/vite";');
const { compile, CompileError, plugin } = await import(pathToFileURL(join(project, "entry.js")));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(project, { recursive: true });
});

const flat = (value, head = "") => `#version 450\n${head}\n#pragma stage(fragment)\nout vec4 color;\nvoid main() { color = vec4(${value}); }\n`;
const sources = (text) => [{ name: "shaders/a.glsl", text }];

test("it is small", () => {
  assert.ok(gzipSync(readFileSync(join(project, "node_modules/glkiln/js/glkiln.wasm")), { level: 9 }).length <= 1_000_000);
});

test("every target gives code and reflection", async () => {
  for (const target of ["webgl1", "webgl2", "glsl330", "wgsl", "hlsl", "msl"]) {
    const { shaders, reflection } = await compile({ sources: sources(flat("LEVEL")), target, defines: { LEVEL: 0.25 } });
    assert.match(shaders[0].code, /0\.25/);
    assert.deepEqual([shaders[0].stage, reflection.target], ["fragment", target]);
  }
  const { shaders } = await compile({ sources: sources(flat("1")), target: "spirv" });
  assert.equal(new Uint32Array(shaders[0].code.buffer)[0], 0x07230203);
});

test("includes and modules come from a map, a callback or a promise", async () => {
  const text = flat("tint * gain", 'import lib.tint;\n#include "gain.h"');
  const files = { "shaders/lib/tint.glsl": "const float tint = 0.5;", "gain.h": "const float gain = 0.25;" };
  const find = (path) => files[`shaders/${path}`] ?? files[path];
  for (const includes of [files, new Map(Object.entries(files)), find, async (path) => find(path)]) {
    assert.match((await compile({ sources: sources(text), includes })).shaders[0].code, /0\.125/);
  }
  await assert.rejects(compile({ sources: sources(text), includes: () => assert.fail("mine") }), /mine/);
  await assert.rejects(compile({ sources: sources(flat("1", '#include "constructor"')), includes: {} }), /cannot find/);
});

test("errors are data", async () => {
  const error = await compile({ sources: sources(flat("nothing")) }).catch((it) => it);
  assert.ok(error instanceof CompileError);
  assert.deepEqual([error.kind, error.diagnostics[0].code, error.diagnostics[0].location.line], ["shader", "E0301", 5]);
  await assert.rejects(compile({ sources: sources(""), tagret: "wgsl" }), { kind: "usage" });
});

test("deep input is an error, and the next call works", async () => {
  const nested = `${"sin(".repeat(50_000)}1.0${")".repeat(50_000)}`;
  for (const limits of [{}, { nesting: 100_000 }]) {
    const error = await compile({ sources: sources(flat(nested)), limits }).catch((it) => it);
    assert.equal(error.diagnostics[0].code, "E0204");
    assert.equal((await compile({ sources: sources(flat("1")) })).shaders.length, 1);
  }
});

test("the types hold", () => {
  write("typed.ts", `/// <reference types="glkiln/client" />
    import { compile } from "glkiln";
    import lit from "./lit.glsl?target=webgl2";
    const { shaders } = await compile({ sources: [{ name: "a.frag", text: lit.fragment ?? "" }], target: "wgsl" });
    export const stage: string = shaders[0].stage;
    // @ts-expect-error
    await compile({ sources: [], target: "dx9" });`);
  const words = ["--noEmit", "--strict", "--target", "es2022", "--module", "preserve", "typed.ts"];
  assert.equal(run(join(here, "node_modules/.bin/tsc"), words, project), "");
});

test("three.js draws the same pixels through it, and a worker compiles", async () => {
  cpSync(join(here, "test/three.html"), join(project, "three.html"));
  const page = await browser.newPage();
  await page.goto(`${await serve(project)}three.html`);
  await page.waitForFunction(() => window.draw);
  const [theirs, ours] = await page.evaluate(() => [window.draw(false), window.draw(true)]);
  assert.ok(ours.compiled >= 14);
  ours.pictures.forEach((pixels, material) => {
    assert.ok(new Set(pixels).size > 8, `material ${material} is blank`);
    assert.ok(pixels.every((value, at) => Math.abs(value - theirs.pictures[material][at]) <= 1), `material ${material} differs`);
  });

  write("worker.js", `import { compile } from "./node_modules/glkiln/js/index.js";
    postMessage((await compile(${JSON.stringify({ sources: sources(flat("0.5")), target: "wgsl" })})).shaders[0].code);`);
  const inWorker = () => new Promise((done) => (new Worker("worker.js", { type: "module" }).onmessage = ({ data }) => done(data)));
  assert.match(await page.evaluate(inWorker), /@fragment/);
});

test("Vite imports a shader, reloads when its include changes, and shows its errors", async () => {
  write("lit.glsl", flat("level", '#include "level.h"'));
  write("level.h", "const float level = 0.25;");
  write("index.html", '<script type="module" src="main.js"></script>');
  write("main.js", 'import lit from "./lit.glsl?target=webgl2"; document.body.textContent = lit.reflection.target + lit.fragment;');
  const config = { root: project, plugins: [plugin()], logLevel: "silent", configFile: false };
  assert.match((await build({ ...config, build: { write: false } })).output[0].code, /#version 300 es/);

  const server = await (await createServer({ ...config, server: { host: "127.0.0.1" }, optimizeDeps: { noDiscovery: true } })).listen();
  try {
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    await page.getByText(/webgl2.*0\.25/s).waitFor();
    write("level.h", "const float level = 0.75;");
    await page.getByText("0.75").waitFor();
    write("level.h", "const float level = <b>nothing;");
    await page.locator("vite-error-overlay").getByText("level.h:1:21").first().waitFor();
  } finally {
    await server.close();
  }
});
