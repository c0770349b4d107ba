// Lays values out as reflection says.

// `values` has each member by its name in the source. Structs are objects, and matrices go by column.
export function packBlock(block, values) {
  const bytes = new DataView(new ArrayBuffer(block.size));
  write(bytes, 0, { members: block.members }, values);
  return bytes;
}

function write(bytes, offset, member, value, inArray = false) {
  if (value === undefined) return;
  if (member.array && !inArray) {
    value.forEach((element, index) => write(bytes, offset + index * member.array_strides[0], member, element, true));
  } else if (member.members) {
    for (const inner of member.members) write(bytes, offset + inner.offset, inner, value[inner.source_name]);
  } else {
    [value].flat().forEach((number, index) => {
      const [column, row] = [Math.floor(index / member.rows), index % member.rows];
      const [line, place] = member.row_major ? [row, column] : [column, row];
      const at = offset + line * (member.matrix_stride ?? 0) + place * 4;
      bytes[member.scalar === "float" ? "setFloat32" : "setInt32"](at, number, true);
    });
  }
}
