"""Square RGBA8 pictures, bottom row first: comparing them, and saving them to look at."""

import math
import struct
import zlib
from pathlib import Path

# Drivers differ in filtering, in the last bits of `pow`, and in which triangle gets a pixel on an edge.
TOLERANCE = 6
OUTLIERS = 0.01


def _pixels(picture: bytes) -> list[bytes]:
    return [picture[at : at + 4] for at in range(0, len(picture), 4)]


def _distance(a: bytes, b: bytes, packed: bool) -> float:
    # The low part of a packed number wraps around, so compare the whole number, to 12 bits.
    return abs((a[0] - b[0]) * 255 + a[1] - b[1]) / 16 if packed else max(abs(x - y) for x, y in zip(a, b, strict=False))


def fault(picture: bytes, reference: bytes, packed: bool = False) -> str | None:
    """Why a picture is blank or unlike the reference, if it is."""
    pixels = _pixels(picture)
    if (colours := len(set(pixels))) < 200:
        return f"the picture has only {colours} colours"
    pairs = zip(pixels, _pixels(reference), strict=True)
    off = sum(a != b and _distance(a, b, packed) > TOLERANCE for a, b in pairs) / len(pixels)
    return f"{off:.1%} of the pixels differ from the reference" if off > OUTLIERS else None


def save(path: Path, rows: list[list[bytes]]) -> None:
    """Writes rows of pictures of one size as a PNG, without alpha."""
    side, columns = math.isqrt(len(rows[0][0]) // 4), max(map(len, rows))
    lines = []
    for row in rows:
        for y in reversed(range(side)):
            line = bytearray(b"".join(picture[4 * side * y : 4 * side * (y + 1)] for picture in row))
            del line[3::4]
            lines.append(b"\0" + line.ljust(3 * side * columns, b"\0"))

    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = struct.pack(">IIBBBBB", side * columns, len(lines), 8, 2, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(b"".join(lines), 9)) + chunk(b"IEND", b"")
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)
