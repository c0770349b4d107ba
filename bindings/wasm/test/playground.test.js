// The playground in Chromium. Run `npm run playground` first. With $SCREENSHOTS, a folder, it leaves pictures there.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { toLink } from "../playground/src/state.js";
import { launch, serve } from "./browser.js";

const address = await serve(join(import.meta.dirname, "../playground/dist"));
const browser = await launch();
const faults = [];
after(async () => {
  await browser.close();
  assert.deepEqual(faults, []);
});

async function open(link = address, viewport = { width: 1360, height: 800 }) {
  const page = await browser.newPage({ viewport, reducedMotion: "reduce", permissions: ["clipboard-read", "clipboard-write"] });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
  await page.goto(link);
  await page.locator("#files button").first().waitFor();
  return page;
}

const screenshot = (page, name) => process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
const shows = (page, id, text) => page.locator(id).getByText(text).first().waitFor();
const colours = (page) =>
  page.evaluate(() => {
    const gl = document.querySelector("canvas").getContext("webgl2");
    const pixels = new Uint32Array(gl.canvas.width * gl.canvas.height);
    gl.readPixels(0, 0, gl.canvas.width, gl.canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(pixels.buffer));
    return new Set(pixels).size;
  });

test("every example compiles without a warning, and is drawn or says why not", async () => {
  const page = await open();
  await screenshot(page, "embers");
  for (const [index, name] of (await page.locator("#example option").allTextContents()).entries()) {
    await page.getByLabel("Example").selectOption(name);
    assert.match(await page.locator("#status").textContent(), /^Compiled in [\d.]+ ms$/, name);
    assert.equal(await page.locator("#problems li").count(), 0, name);
    assert.match(await page.locator("#why-not").textContent(), name.includes("compute") ? /^No picture: .*compute/ : /^$/, name);
    if (index < 3) assert.ok((await colours(page)) > 100, name);
    if (index === 1) await screenshot(page, "playground");
  }
});

test("an error is underlined as it is typed, and options change the output", async () => {
  const page = await open();
  await page.getByLabel("Target").selectOption("hlsl");
  await shows(page, "#output", "cbuffer");
  await page.getByRole("tab", { name: "Reflection" }).click();
  await shows(page, "#output", "shader_model");
  await page.getByRole("textbox", { name: "Source" }).click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("float x = tiem;");
  await shows(page, "#problems", "there is no variable `tiem`");
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "tiem");
  await screenshot(page, "error");
});

test("the resolver's rounds are stepped through by keyboard", async () => {
  const page = await open();
  await page.getByLabel("Example").selectOption("The four resolvers");
  await page.getByRole("slider").focus();
  const seen = [];
  for (let round = 1; round < 9; round++) {
    seen.push(...(await page.locator(".settled.FunctionResolver").allTextContents()));
    if (round === 2) await screenshot(page, "resolver");
    await page.keyboard.press("ArrowRight");
  }
  assert.ok(seen.includes("pick(m.id)"), `${seen}`);
  await page.getByRole("tab", { name: "Resolver" }).focus();
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.locator(":focus").textContent(), "Output");
});

test("a link holds the files and options, and output is copied and downloaded", async () => {
  const page = await open();
  page.on("dialog", (dialog) => dialog.accept("extra.glsl"));
  await page.getByRole("button", { name: "Add file" }).click();
  await page.getByLabel("Target").selectOption("spirv");
  await page.getByRole("button", { name: "Copy link" }).click();
  await shows(page, "header", "Copied");
  const again = await open(await page.evaluate(() => navigator.clipboard.readText()));
  assert.deepEqual(await again.locator("#files button").allTextContents(), ["embers.glsl", "extra.glsl"]);
  const [download] = await Promise.all([again.waitForEvent("download"), again.getByRole("button", { name: "Download" }).click()]);
  assert.equal(readFileSync(await download.path()).readUInt32LE(), 0x07230203);
  await again.getByRole("button", { name: "Copy", exact: true }).click();
  await shows(again, "#options", "Copied");
  assert.match(await again.evaluate(() => navigator.clipboard.readText()), /0x07230203/);
});

test("text from a link stays text, and a damaged link says so", async () => {
  const markup = "<img src=x id=planted>";
  const page = await open(`${address}#${await toLink({ files: [{ name: `${markup}.frag`, text: `#error ${markup}\n` }], view: 2 })}`);
  await shows(page, "#problems", markup);
  assert.equal(await page.locator("#planted").count(), 0);
  await shows(await open(`${address}#nonsense`), "#result", "damaged");
});

test("it fits a phone", async () => {
  const page = await open(address, { width: 375, height: 720 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 375));
  await screenshot(page, "phone");
});
