// All that the page holds, and the link that carries it.

/** @typedef {{ files: import("../../js/index.js").File[], file: number, view: number, target: string,
 *   optimize: boolean, minify: boolean, macros: string }} State */

export const TARGETS = "wgsl webgl2 webgl1 hlsl msl spirv spirv-gl glsl120 glsl330 glsl410 glsl460 essl100 essl300 essl320 source".split(" ");
export const VIEWS = ["Output", "Reflection", "Resolver"];
/** A short link can hold a very long text. */
const MOST_BYTES = 4 << 20;

/** A sound state from anything, since a link may hold anything. @param {any} given @returns {State} */
export function stateOf(given) {
  const files = [...given.files].map((file) => ({ name: String(file.name), text: String(file.text).replace(/\r\n?/g, "\n") }));
  if (files.length === 0) throw new Error("no files");
  /** @type {(index: unknown, list: unknown[]) => number} */
  const within = (index, list) => (typeof index === "number" && index in list ? index : 0);
  return {
    files,
    file: within(given.file, files),
    view: within(given.view, VIEWS),
    target: TARGETS.includes(given.target) ? given.target : TARGETS[0],
    optimize: given.optimize !== false,
    minify: given.minify === true,
    macros: String(given.macros ?? ""),
  };
}

/** @param {State} state */
export async function toLink(state) {
  const packed = new Blob([JSON.stringify(state)]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")).replaceAll("+", "-").replaceAll("/", "_");
}

/** @param {string} link */
export async function fromLink(link) {
  const bytes = Uint8Array.from(atob(link.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream({
    transform: (chunk, out) => ((size += chunk.length) > MOST_BYTES ? out.error(new Error("too long")) : out.enqueue(chunk)),
  });
  return stateOf(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(limit)).json());
}
