export type Stage =
  | "vertex" | "tess_control" | "tess_evaluation" | "geometry" | "task" | "mesh" | "fragment" | "compute"
  | "ray_generation" | "intersection" | "any_hit" | "closest_hit" | "miss" | "callable";

export type Target =
  | "source" | "webgl1" | "webgl2" | "wgsl" | "spirv" | "spirv-gl" | "hlsl" | "msl"
  | `glsl${110 | 120 | 130 | 140 | 150 | 330 | 400 | 410 | 420 | 430 | 440 | 450 | 460}`
  | `essl${100 | 300 | 310 | 320}`;

export interface File {
  /** Such as `lit.frag`, which also gives the stage. */
  name: string;
  text: string;
}

type Found = File | string | null | undefined;

/** Includes and modules, by name or through a callback. `import a.b;` asks for `a/b.glsl`. */
export type Includes =
  | Record<string, string>
  | Map<string, string>
  | ((path: string, from: string, system: boolean) => Found | Promise<Found>);

type Values = Record<string, string | number | boolean>;

/** The options of a manifest. */
export interface Options {
  target?: Target;
  stage?: Stage;
  dialect?: "opengl" | "vulkan";
  default_version?: string | number;
  defines?: Values;
  spec?: Values;
  no_highp?: boolean;
  allow_warnings?: boolean;
  deny_warnings?: boolean;
  allow?: string[];
  deny?: string[];
  resources?: Record<string, number>;
  limits?: Record<string, number>;
  target_env?: `vulkan1.${0 | 1 | 2 | 3 | 4}`;
  shader_model?: string | number;
  msl_version?: string | number;
  framebuffer_fetch?: boolean;
  preset?: "sdl3" | "sokol";
  optimize?: 0 | 1 | boolean;
  keep?: string[];
  separable?: boolean;
  minify?: boolean;
  line_directives?: boolean;
  debug_info?: boolean;
  strip?: boolean;
  flip_y?: boolean;
  depth_to_gl?: boolean;
  depth_to_zero_one?: boolean;
  flip_frag_coord?: boolean;
  extensions?: string[];
  loop_cap?: number;
  texture_size_uniforms?: boolean;
  flat_as_smooth?: boolean;
  unsigned_as_signed?: boolean;
  /** By default true. Without reflection, what would need the host's help is refused. */
  reflect?: boolean;
  /** Fills `settled`. */
  trace_resolve?: boolean;
}

export interface Request extends Options {
  sources: (File & { stage?: Stage })[];
  includes?: Includes;
}

/** Lines and columns count from 1, and columns count characters. */
export interface Location {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Diagnostic {
  severity: "error" | "warning";
  code: string;
  warning: string | null;
  message: string;
  location: Location | null;
  label: string;
  included_from: Location[];
  related: { location: Location; label: string }[];
  notes: string[];
  help: string[];
  replacement: { location: Location; text: string } | null;
  /** All of it, with the lines of source, for people. */
  rendered: string;
}

export interface Shader {
  stage: Stage;
  /** Where a ray-tracing stage has several shaders. */
  name?: string;
  /** Text, or the bytes of a SPIR-V module. */
  code: string | Uint8Array;
}

/** An input, a uniform, a block or a resource. `docs/reflection.md` has the rest of its fields. */
export interface Reflected {
  name: string;
  source_name: string;
  [field: string]: any;
}

export interface Reflection {
  version: number;
  target: Target;
  inputs: Reflected[];
  outputs: Reflected[];
  uniforms: Reflected[];
  blocks: Reflected[];
  resources: Reflected[];
  specialization_constants: Reflected[];
  [field: string]: any;
}

/** One thing that a resolver settled. `start` and `end` count bytes of UTF-8. */
export interface Settled {
  stage: Stage;
  round: number;
  resolver: "TypeResolver" | "VariableResolver" | "ExpressionResolver" | "FunctionResolver";
  file: string;
  start: number;
  end: number;
  outcome: string;
}

export interface Result {
  shaders: Shader[];
  reflection: Reflection;
  /** The warnings. */
  diagnostics: Diagnostic[];
  settled?: Settled[];
}

export class CompileError extends Error {
  constructor(kind: CompileError["kind"], diagnostics: Diagnostic[]);
  kind: "shader" | "usage" | "internal";
  diagnostics: Diagnostic[];
}

export interface Compiler {
  compile(request: Request): Promise<Result>;
  /** For callers that cannot wait. Its include callback may not either. */
  compileSync(request: Request): Result;
}

/** Compiles one program for one target, or throws a `CompileError`. */
export function compile(request: Request): Promise<Result>;

/** Loads the WebAssembly: the package's own, or these bytes of it. */
export function createCompiler(wasm?: BufferSource | WebAssembly.Module): Promise<Compiler>;
