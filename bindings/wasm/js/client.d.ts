// The types of imported shaders: `/// <reference types="glkiln/client" />`. The query must end with the target.

interface GlkilnModule extends Partial<Record<import("./index.js").Stage, string>> {
  code: Partial<Record<import("./index.js").Stage, string>>;
  shaders: import("./index.js").Shader[];
  reflection: import("./index.js").Reflection;
}

declare module "*target=webgl1" {
  const program: GlkilnModule;
  export default program;
}
declare module "*target=webgl2" {
  const program: GlkilnModule;
  export default program;
}
declare module "*target=wgsl" {
  const program: GlkilnModule;
  export default program;
}
