// Draws a fragment shader over the whole canvas in WebGL 2, with a vertex stage and uniforms that are made up for it.

/** @import { Result } from "../../js/index.js" */

/** A vertex stage that gives each input of `fragment` something to show. @param {string} fragment */
function vertexStageFor(fragment) {
  const inputs = [...fragment.matchAll(/^((?:flat |centroid )*)in (?:\w+p )?(\w+) (\w+);/gm)];
  /** @type {Record<string, string>} */
  const values = { float: "at.x", vec2: "at", vec3: "vec3(at * 2.0 - 1.0, 1.0)", vec4: "vec4(at, 1.0, 1.0)" };
  return `#version 300 es
    ${inputs.map(([, qualifiers, type, name]) => `${qualifiers}out ${type} ${name};`).join("\n")}
    #define at (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0)
    void main() {
      gl_Position = vec4(at * 2.0 - 1.0, 0.0, 1.0);
      ${inputs.map(([, , type, name]) => `${name} = ${values[type] ?? `${type}(0)`};`).join("\n")}
    }`;
}

export class Picture {
  /** @type {(() => void) | undefined} */
  #draw;
  /** @type {(() => void)[]} */
  #cleanUp = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true });
    const isStill = matchMedia("(prefers-reduced-motion: reduce)");
    const frame = () => {
      if (!isStill.matches) this.#draw?.();
      requestAnimationFrame(frame);
    };
    frame();
    const { gl } = this;
    if (!gl) return;
    // Every sampler reads this chequer.
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    const texels = Uint8Array.from({ length: 64 }, (_, at) => ((at + (at >> 3)) % 2 ? 230 : 110));
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.LUMINANCE, 8, 8, 0, gl.LUMINANCE, gl.UNSIGNED_BYTE, texels);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  }

  clear() {
    this.#draw = undefined;
    this.#cleanUp.splice(0).forEach((step) => step());
  }

  /** Returns why there is no picture, or nothing. @param {Result} compiled for webgl2 */
  show({ shaders, reflection }) {
    const { gl, canvas } = this;
    const fragment = shaders.find((shader) => shader.stage === "fragment")?.code;
    if (!gl) return "this browser has no WebGL 2";
    if (typeof fragment !== "string") return "the program has no fragment stage";
    if (reflection.resources.some((resource) => resource.type !== "sampler2D")) return "it reads a texture that is not a sampler2D";

    const program = gl.createProgram();
    this.#cleanUp.push(() => gl.deleteProgram(program));
    for (const [kind, text] of /** @type {const} */ ([[gl.VERTEX_SHADER, vertexStageFor(fragment)], [gl.FRAGMENT_SHADER, fragment]])) {
      const shader = gl.createShader(kind);
      if (!shader) return "the browser has lost its WebGL context";
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      gl.deleteShader(shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) return `its inputs need a mesh of their own (${gl.getProgramInfoLog(program)?.trim()})`;
    gl.useProgram(program);

    /** The value of a uniform, by its name and type. @type {(name: string, type: string) => number[] | undefined} */
    const valueOf = (name, type) => {
      if (/time/i.test(name) && type === "float") return [performance.now() / 1000];
      return /resolution/i.test(name) && type === "vec2" ? [canvas.width, canvas.height] : undefined;
    };
    const blocks = reflection.blocks.filter((block) => gl.getUniformBlockIndex(program, block.name) !== gl.INVALID_INDEX);
    const buffers = blocks.map((block, binding) => {
      const buffer = gl.createBuffer();
      this.#cleanUp.push(() => gl.deleteBuffer(buffer));
      gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, block.name), binding);
      return buffer;
    });
    this.#draw = () => {
      if (canvas.clientWidth > 0 && canvas.width !== canvas.clientWidth) [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight];
      gl.viewport(0, 0, canvas.width, canvas.height);
      for (const { name, source_name, type } of reflection.uniforms) {
        const value = valueOf(source_name, type);
        if (value) gl[value.length === 1 ? "uniform1fv" : "uniform2fv"](gl.getUniformLocation(program, name), value);
      }
      blocks.forEach((block, binding) => {
        const data = new Float32Array(Math.ceil(block.size / 16) * 4);
        for (const member of block.members) data.set(valueOf(member.source_name, member.type) ?? [], member.offset / 4);
        gl.bindBufferBase(gl.UNIFORM_BUFFER, binding, buffers[binding]);
        gl.bufferData(gl.UNIFORM_BUFFER, data, gl.STREAM_DRAW);
      });
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    };
    this.#draw();
    return "";
  }
}
