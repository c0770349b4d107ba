// `import lit from "./lit.glsl?target=webgl2"`, for Vite.

import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";

import { CompileError, compile } from "./index.js";

/** @import { Options, Result } from "./index.js" */

const SHADER = /\.(glsl|vert|tesc|tese|geom|frag|comp|task|mesh|rgen|rint|rahit|rchit|rmiss|rcall)$/;
/** Vite's own ways to import a file, and what it adds to an address. */
const LEFT_TO_VITE = ["raw", "url"];
const ADDED_BY_VITE = ["import", "t", "v"];

/** @param {string} path */
function read(path) {
  const bytes = readFileSync(path);
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8";
  return { name: path.replaceAll("\\", "/"), text: new TextDecoder(encoding).decode(bytes) };
}

/** `?minify&optimize=0&defines.FOG=1` over the plugin's options. @param {Options} base @param {URLSearchParams} query */
function optionsOf(base, query) {
  /** @type {Record<string, any>} */
  const options = { ...base };
  for (const [key, text] of query) {
    const [name, entry] = key.split(".");
    const value = ["", "true", "false"].includes(text) ? text !== "false" : /^(0|[1-9]\d*)$/.test(text) ? Number(text) : text;
    if (!ADDED_BY_VITE.includes(key)) options[name] = entry ? { ...options[name], [entry]: value } : value;
  }
  return options;
}

/** @param {Result} result */
function moduleOf({ shaders, reflection }) {
  const code = (/** @type {string | Uint8Array} */ it) => (typeof it === "string" ? JSON.stringify(it) : `new Uint8Array([${it}])`);
  const list = shaders.map(({ code: it, ...rest }) => `{ ...${JSON.stringify(rest)}, code: ${code(it)} }`);
  return `export const shaders = [${list}];
export const reflection = ${JSON.stringify(reflection)};
export const code = Object.fromEntries(shaders.map((shader) => [shader.stage, shader.code]));
export default { ...code, code, shaders, reflection };
`;
}

/** @param {Options & { include?: string[] }} settings @returns {import("vite").Plugin} */
export default function glkiln({ include = [], ...base } = {}) {
  let root = ".";
  return {
    name: "glkiln",
    enforce: "pre",
    configResolved: (config) => void (root = config.root),
    async load(id) {
      const [path, search] = id.split("?");
      const query = new URLSearchParams(search);
      if (!SHADER.test(path) || LEFT_TO_VITE.some((key) => query.has(key))) return null;
      this.addWatchFile(path);
      /** @type {(wanted: string, from: string, system: boolean) => ReturnType<typeof read> | undefined} */
      const includes = (wanted, from, system) => {
        const folders = [...(system ? [] : [dirname(from)]), ...include];
        const found = folders.map((folder) => resolve(root, folder, wanted)).find((it) => existsSync(it) && statSync(it).isFile());
        if (found) this.addWatchFile(found);
        return found ? read(found) : undefined;
      };
      try {
        const result = await compile({ sources: [read(path)], includes, ...optionsOf(base, query) });
        for (const warning of result.diagnostics) this.warn(warning.rendered);
        return { code: moduleOf(result), map: null, moduleType: "js" };
      } catch (error) {
        const first = error instanceof CompileError && error.diagnostics.find((it) => it.severity === "error");
        if (!first) throw error;
        const place = first.location ?? { file: path, line: 1, column: 1 };
        const loc = { file: place.file, line: place.line, column: place.column };
        throw Object.assign(new Error(first.message), { plugin: "glkiln", id: place.file, loc, frame: error.message, stack: "" });
      }
    },
  };
}
