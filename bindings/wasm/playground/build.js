// Builds playground/dist: a folder that any web server can serve, from any path.

import { cpSync } from "node:fs";
import { join } from "node:path";

import { build } from "esbuild";

const here = import.meta.dirname;
const dist = join(here, "dist");
await build({
  entryPoints: [join(here, "src/main.js"), join(here, "src/style.css")],
  outdir: dist,
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".glsl": "text", ".frag": "text", ".comp": "text" },
});
cpSync(join(here, "index.html"), join(dist, "index.html"));
cpSync(join(here, "../js/glkiln.wasm"), join(dist, "glkiln.wasm"));
