// Makes every panic a plain trap. The page could not show its message, and the code that builds them is large.

const CODE_SECTION = 10;
const DATA_SECTION = 11;
const FUNCTION_NAMES = 1;
const PANIC = /4core9panicking|unwrap_failed|expect_failed|slice_index_fail|slice_error_fail|len_mismatch_fail|panic_already|handle_error|handle_alloc_error/;

class Reader {
  /** @param {Uint8Array} bytes @param {number} at */
  constructor(bytes, at) {
    this.bytes = bytes;
    this.at = at;
  }

  number() {
    for (let value = 0, shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  /** What follows its own length. */
  part() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /** The content of the section of this kind, among those that follow. @param {number} kind @returns {Reader} */
  section(kind) {
    if (this.at >= this.bytes.length) throw new Error(`the module has no section ${kind}`);
    const [found, content] = [this.number(), this.part()];
    return found === kind ? new Reader(content, 0) : this.section(kind);
  }
}

/** Changes a module that still has its names. @param {Uint8Array<ArrayBuffer>} bytes */
export function snipPanics(bytes) {
  const module = new WebAssembly.Module(bytes);
  const imported = WebAssembly.Module.imports(module).length;
  const code = new Reader(bytes, 8).section(CODE_SECTION);
  const bodies = Array.from({ length: code.number() }, () => code.part());
  const names = new Reader(new Uint8Array(WebAssembly.Module.customSections(module, "name")[0]), 0).section(FUNCTION_NAMES);
  for (let left = names.number(); left > 0; left--) {
    const [index, name] = [names.number(), new TextDecoder().decode(names.part())];
    // No locals, then `unreachable` up to the closing `end`.
    if (PANIC.test(name)) bodies[index - imported].subarray(0, -1).fill(0);
  }
  clearPlaces(new Reader(bytes, 8).section(DATA_SECTION));
}

/** Clears the file, line and column of each panic. They lie in the first segment, with all constants. @param {Reader} data */
function clearPlaces(data) {
  // The count of segments, the kind of the first, `i32.const`, its address, and `end`.
  const address = Array.from({ length: 5 }, () => data.number())[3];
  const constants = data.part();
  const words = new DataView(constants.buffer, constants.byteOffset, constants.length);
  const files = [];
  for (let at = 0; at + 16 <= constants.length; at += 4) {
    const [start, length] = [words.getUint32(at, true) - address, words.getUint32(at + 4, true)];
    const file = constants.subarray(start, start + length + 1);
    if (start >= 0 && length < 300 && /^[ -~]+\.rs\0$/.test(new TextDecoder().decode(file))) {
      files.push(file);
      constants.fill(0, at, at + 16);
    }
  }
  files.forEach((file) => file.fill(0));
}
