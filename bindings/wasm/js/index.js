// glkiln for browsers, workers and node. `../src/lib.rs` is the other half.

/** @import { Compiler, Diagnostic, File, Includes, Request, Result } from "./index.js" */
/** @typedef {(path: string, from: string, system: boolean) => File | undefined} Find */

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class CompileError extends Error {
  /** @param {"shader" | "usage" | "internal"} kind @param {Diagnostic[]} diagnostics */
  constructor(kind, diagnostics) {
    super(diagnostics.map((diagnostic) => diagnostic.rendered).join("\n\n"));
    this.name = "CompileError";
    this.kind = kind;
    this.diagnostics = diagnostics;
  }
}

/** The error for a compile that the engine stopped. @param {unknown} cause */
function stopped(cause) {
  const isDeep = !(cause instanceof WebAssembly.RuntimeError) || /memory|bounds/.test(cause.message);
  const message = isDeep ? "the shader is too deep or too large for this JavaScript engine" : "glkiln failed: please report it";
  const code = isDeep ? "E0204" : "E0003";
  const rest = { warning: null, location: null, label: "", included_from: [], related: [], notes: [], help: [], replacement: null };
  return new CompileError(isDeep ? "shader" : "internal", [{ severity: "error", code, message, rendered: `error: ${message}`, ...rest }]);
}

/** One instance, with the call that it is serving. */
class Instance {
  /** @type {Uint8Array} */
  #next = new Uint8Array();
  #request = "";
  #response = "";
  /** @type {Find} */
  #find = () => undefined;
  /** @type {{ memory: WebAssembly.Memory, compile(): void } | undefined} */
  exports;

  imports = {
    host: {
      request: () => this.#offer(this.#request),
      /** @type {(path: number, pathLength: number, from: number, fromLength: number, system: number) => number} */
      find: (path, pathLength, from, fromLength, system) => {
        const file = this.#find(this.#text(path, pathLength), this.#text(from, fromLength), system !== 0);
        return this.#offer(file ? `${file.name}\0${file.text}` : "");
      },
      /** @type {(to: number) => void} */
      take: (to) => this.#bytes(to, this.#next.length).set(this.#next),
      /** @type {(json: number, length: number) => void} */
      respond: (json, length) => void (this.#response = this.#text(json, length)),
    },
  };

  /** @param {string} request @param {Find} find */
  run(request, find) {
    this.#request = request;
    this.#find = find;
    this.exports?.compile();
    return JSON.parse(this.#response);
  }

  /** @param {string} text */
  #offer(text) {
    this.#next = encoder.encode(text);
    return this.#next.length;
  }

  /** @param {number} start @param {number} length */
  #bytes(start, length) {
    return new Uint8Array(this.exports?.memory.buffer ?? new ArrayBuffer(0), start >>> 0, length);
  }

  /** @param {number} start @param {number} length */
  #text(start, length) {
    return decoder.decode(this.#bytes(start, length));
  }
}

/** `path` as the file `from` means it. @param {string} from @param {string} path */
function beside(from, path) {
  /** @type {string[]} */
  const parts = [];
  for (const part of [...from.split("/").slice(0, -1), ...path.split("/")]) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** What the caller's includes say of a path: a file, nothing, or a promise of either.
 * @param {Includes} includes @param {string} path @param {string} from @param {boolean} system */
function ask(includes, path, from, system) {
  /** @type {(found: File | string | null | undefined, name?: string) => File | undefined} */
  const named = (found, name = path) => (typeof found === "string" ? { name, text: found } : (found ?? undefined));
  if (typeof includes === "function") {
    const found = includes(path, from, system);
    return found instanceof Promise ? found.then((it) => named(it)) : named(found);
  }
  /** @type {(name: string) => string | undefined} */
  const get = (name) => (includes instanceof Map ? includes.get(name) : Object.hasOwn(includes, name) ? includes[name] : undefined);
  const names = system ? [path] : [beside(from, path), path];
  return names.map((name) => named(get(name), name)).find(Boolean);
}

async function compileModule() {
  const url = new URL("./glkiln.wasm", import.meta.url);
  // Bundlers for browsers must not follow this import.
  const files = url.protocol === "file:" && globalThis.process?.getBuiltinModule?.("node:fs");
  return WebAssembly.compile(files ? files.readFileSync(url) : await (await fetch(url)).arrayBuffer());
}

/** @param {BufferSource | WebAssembly.Module} [wasm] @returns {Promise<Compiler>} */
export async function createCompiler(wasm) {
  const module = wasm instanceof WebAssembly.Module ? wasm : await (wasm ? WebAssembly.compile(wasm) : compileModule());
  /** @type {Instance | undefined} */
  let idle;

  /** @param {Request} request @param {Find} find @returns {Result} */
  function run({ sources, includes: _, ...options }, find) {
    const request = JSON.stringify({ sources, options: { reflect: true, ...options } });
    // An instance that was stopped half way is never used again, and a callback that compiles gets its own.
    const instance = idle ?? new Instance();
    idle = undefined;
    instance.exports ??= /** @type {any} */ (new WebAssembly.Instance(module, instance.imports).exports);
    /** @type {unknown[]} */
    const thrown = [];
    /** @type {Find} */
    const guarded = (...path) => {
      try {
        return find(...path);
      } catch (error) {
        return void thrown.push(error);
      }
    };
    let response;
    try {
      response = instance.run(request, guarded);
    } catch (cause) {
      throw stopped(cause);
    }
    idle = instance;
    if (thrown.length > 0) throw thrown[0];
    const { error, ...result } = response;
    if (error) throw new CompileError(error, result.diagnostics);
    for (const shader of result.shaders) {
      if (Array.isArray(shader.code)) shader.code = new Uint8Array(Uint32Array.from(shader.code).buffer);
    }
    return result;
  }

  return {
    compileSync: (request) =>
      run(request, (...path) => {
        const found = ask(request.includes ?? {}, ...path);
        if (found instanceof Promise) throw new TypeError("`compileSync` cannot wait for an include: use `compile`");
        return found;
      }),

    // WebAssembly cannot wait, so it is run again once the files that it asked for have come.
    async compile(request) {
      /** @type {Map<string, File | undefined>} */
      const known = new Map();
      for (;;) {
        /** @type {Promise<unknown>[]} */
        const awaited = [];
        /** @type {Find} */
        const find = (...path) => {
          const key = JSON.stringify(path);
          if (!known.has(key)) {
            const found = ask(request.includes ?? {}, ...path);
            known.set(key, found instanceof Promise ? undefined : found);
            if (found instanceof Promise) awaited.push(found.then((file) => known.set(key, file)));
          }
          return known.get(key);
        };
        try {
          const result = run(request, find);
          if (awaited.length === 0) return result;
        } catch (error) {
          if (awaited.length === 0 || known.size > 1 << 16) throw error;
        }
        await Promise.all(awaited);
      }
    },
  };
}

/** @type {Promise<Compiler> | undefined} */
let shared;

/** @param {Request} request */
export async function compile(request) {
  shared ??= createCompiler().catch((error) => {
    shared = undefined;
    throw error;
  });
  return (await shared).compile(request);
}
