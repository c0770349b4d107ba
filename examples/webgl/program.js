// Links glkiln's output for webgl1 or webgl2, and binds it from its reflection alone.
// The caller gives everything by its name in the source, so the same data serves both targets.

import { packBlock } from "../web/blocks.js";

export function createContext(canvas, reflection, attributes) {
  const gl = canvas.getContext(reflection.target === "webgl2" ? "webgl2" : "webgl", attributes);
  if (!gl) throw new Error(`this browser has no ${reflection.target}`);
  // WebGL's names for two of the extensions differ from GLSL's.
  const aliases = { GL_EXT_draw_buffers: "WEBGL_draw_buffers", GL_ANGLE_multi_draw: "WEBGL_multi_draw" };
  for (const name of reflection.stages.flatMap((stage) => stage.extensions ?? [])) {
    if (!gl.getExtension(aliases[name] ?? name.replace("GL_", ""))) throw new Error(`this browser has no ${name}`);
  }
  return gl;
}

export function createTexture(gl, size, rgba) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, size, size, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(rgba));
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  return texture;
}

export class Program {
  constructor(gl, vertex, fragment, reflection) {
    const program = gl.createProgram();
    Object.assign(this, { gl, program, reflection });
    for (const [type, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
      gl.attachShader(program, shader);
    }
    for (const input of reflection.inputs.filter((input) => input.host_assigns)) {
      gl.bindAttribLocation(program, input.location, input.name);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    gl.useProgram(program);

    // WebGL's shaders never state a binding, so the host is free to number blocks and textures itself.
    this.blocks = reflection.blocks.filter((block) => !block.flattened).map((block, binding) => {
      const [buffer, index] = [gl.createBuffer(), gl.getUniformBlockIndex(program, block.name)];
      if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, index, binding);
      gl.bindBufferBase(gl.UNIFORM_BUFFER, binding, buffer);
      return { block, buffer };
    });
  }

  // `values` has each loose uniform and each member of a block. Structs are objects, and matrices go by column.
  setValues(values) {
    const { gl } = this;
    for (const uniform of this.reflection.uniforms) {
      const path = uniform.source_name.match(/\w+/g).slice(uniform.block ? 1 : 0);
      this.#setUniform(uniform.name, uniform, path.reduce((value, step) => value?.[step], values) ?? uniform.default);
    }
    for (const { block, buffer } of this.blocks) {
      gl.bindBuffer(gl.UNIFORM_BUFFER, buffer);
      gl.bufferData(gl.UNIFORM_BUFFER, packBlock(block, values), gl.DYNAMIC_DRAW);
    }
  }

  #setUniform(name, entry, value, inArray = false) {
    const { gl } = this;
    if (value === undefined) return;
    if (entry.members && entry.array && !inArray) {
      value.forEach((element, index) => this.#setUniform(`${name}[${index}]`, entry, element, true));
    } else if (entry.members) {
      for (const member of entry.members) this.#setUniform(`${name}.${member.name}`, member, value[member.source_name]);
    } else {
      const [location, numbers] = [gl.getUniformLocation(this.program, name), [value].flat(2)];
      const width = entry.type.replace(/^\D+/, "") || "1";
      if (entry.type.startsWith("mat")) gl[`uniformMatrix${width}fv`](location, false, numbers);
      else gl[`uniform${width}${{ f: "f", v: "f", u: "ui" }[entry.type[0]] ?? "i"}v`](location, numbers);
    }
  }

  // `textureNamed` gives the texture for a name in the source.
  setTextures(textureNamed) {
    const { gl } = this;
    this.reflection.resources.forEach((resource, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, textureNamed(resource.source_name));
      gl.uniform1i(gl.getUniformLocation(this.program, resource.name), unit);
    });
  }

  // `mesh` has each attribute's value at each vertex. Returns the number of vertices.
  setMesh(mesh) {
    const { gl } = this;
    for (const input of this.reflection.inputs) {
      const location = input.location ?? gl.getAttribLocation(this.program, input.name);
      if (location < 0) continue;
      const values = mesh[input.source_name];
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(values.flat()), gl.STATIC_DRAW);
      gl.vertexAttribPointer(location, values[0].length, gl.FLOAT, false, 0, 0);
      gl.enableVertexAttribArray(location);
    }
    return Object.values(mesh)[0].length;
  }
}
