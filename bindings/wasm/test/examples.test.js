// The hosts in examples/, which bind through reflection alone, draw one picture in WebGL and in WebGPU.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { compile } from "../js/index.js";
import { launch, serve } from "./browser.js";

const root = join(import.meta.dirname, "../../..");
const read = (name) => ({ name, text: readFileSync(name, "utf8") });

async function draw(browser, site, example, ending, options) {
  const sources = ["vert", "frag"].map((stage) => read(join(root, `shaders/lit.${stage}`)));
  const { shaders, reflection } = await compile({ sources, includes: (path, from) => read(join(dirname(from), path)), ...options });
  cpSync(join(root, "examples", example), join(site, example), { recursive: true });
  mkdirSync(join(site, example, "out"), { recursive: true });
  const files = { [`vert${ending}`]: shaders[0].code, [`frag${ending}`]: shaders[1].code, json: JSON.stringify(reflection) };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(site, example, `out/lit.${name}`), text);

  const page = await browser.newPage();
  await page.goto(`${await serve(site)}${example}/index.html?still`);
  await page.waitForFunction(() => document.querySelector("pre").textContent !== "Loading");
  assert.match(await page.locator("pre").textContent(), /^Drawn/);
  const picture = await page.locator("canvas").screenshot();
  return page.evaluate(async (png) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
    const context = new OffscreenCanvas(512, 512).getContext("2d");
    context.drawImage(image, 0, 0);
    return [...context.getImageData(0, 0, 512, 512).data];
  }, picture.toString("base64"));
}

test("examples/webgpu draws what examples/webgl does", async (context) => {
  const site = mkdtempSync(join(tmpdir(), "glkiln-"));
  const browser = await launch("--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader");
  context.after(() => browser.close().then(() => rmSync(site, { recursive: true })));
  cpSync(join(root, "examples/web"), join(site, "web"), { recursive: true });
  const webgl = await draw(browser, site, "webgl", "", { target: "webgl2" });
  const webgpu = await draw(browser, site, "webgpu", ".wgsl", { target: "wgsl", depth_to_zero_one: true });
  assert.ok(new Set(webgpu).size > 200, "the picture is blank");
  const apart = webgpu.filter((channel, index) => Math.abs(channel - webgl[index]) > 6).length / webgpu.length;
  assert.ok(apart < 0.01, `${apart} of the channels differ`);
});
