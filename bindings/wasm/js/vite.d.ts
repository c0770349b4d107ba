import type { Plugin } from "vite";

import type { Options } from "./index.js";

/** The options serve every shader, and an import's query outranks them. `include` lists folders to search. */
export default function glkiln(options?: Options & { include?: string[] }): Plugin;
