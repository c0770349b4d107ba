// Builds js/glkiln.wasm. It needs Rust with the target wasm32-unknown-unknown, and binaryen's wasm-opt.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { snipPanics } from "./snip.js";

const here = import.meta.dirname;
const target = "wasm32-unknown-unknown";
// The stack lies first in memory, so that overflowing it traps and damages nothing.
const stack = ["-C", "link-arg=-zstack-size=8388608", "-C", "link-arg=--stack-first"];
// Vector moves shorten copies. Names that spell out their types sort each function beside its like.
const env = { ...process.env, RUSTFLAGS: "-C target-feature=+simd128 -C symbol-mangling-version=v0" };
execFileSync("cargo", ["rustc", "--profile", "wasm", "--target", target, "--", ...stack], { cwd: here, env, stdio: "inherit" });

const built = join(process.env.CARGO_TARGET_DIR ?? join(here, "../../target"), target, "wasm/glkiln_wasm.wasm");
const out = join(here, "js/glkiln.wasm");
const features = ["bulk-memory", "sign-ext", "nontrapping-float-to-int", "mutable-globals", "multivalue", "reference-types", "simd"];
// Functions that stay small and lie beside their like compress best.
const passes = ["--flatten", "--rereloop", "-Oz", "-Oz", "--one-caller-inline-max-function-size=0", "--skip-pass=merge-similar-functions", "--skip-pass=memory-packing"];
passes.push("--low-memory-unused", "--reorder-functions-by-name", "--strip-debug");
const module = new Uint8Array(readFileSync(built));
snipPanics(module);
writeFileSync(out, module);
execFileSync("wasm-opt", [...features.map((name) => `--enable-${name}`), ...passes, out, "-o", out], { stdio: "inherit" });
console.log(`glkiln.wasm: ${Math.round(gzipSync(readFileSync(out), { level: 9 }).length / 1000)} kB gzipped`);
