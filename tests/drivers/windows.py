#!/usr/bin/env python3
"""Builds glkiln for Windows, and runs it under Wine: a cook, a compile and the language server give what Linux gives.

Needs $GLKILN, MinGW, Wine, and in $GLKILN_TOOLS/rust a toolchain with rust-src. With an argument, tests that program.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

GLKILN = str(Path(os.environ["GLKILN"]).resolve())
ROOT = Path(__file__).resolve().parents[2]
TARGET = "x86_64-pc-windows-gnu"
WINE = "/usr/lib/wine/wine64"

# Rust's standard library imports this, and Wine 8 lacks it.
RANDOM = """
__declspec(dllimport) unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *data, unsigned long long size) { return SystemFunction036(data, size); }
"""

SHADER = '#version 450\r\n#include "../lib\\tint.glsl"\r\nlayout(location = 0) out vec4 c;\r\nvoid main() { c = tint; }\r\n'
MANIFEST = """targets = ["spirv", "glsl330"]
debug_info = true
line_directives = true
confine_includes = true
generate = { rust = "s.rs", c = "s.h" }
[programs.a]
sources = ['my shaders\\é.FRAG']
"""
COMMANDS = [
    ["cook", "shaders", "-o", "out/examples", "--depfile", "out/examples.d"],
    ["cook", "-o", "out/cooked", "--depfile", "out/cooked.d"],
    ["cook", "-o", "part1", "--shard", "1/2"],
    ["cook", "-o", "part2", "--shard", "2/2"],
    ["merge", "part1", "part2", "-o", "out/merged"],
    ["compile", "my shaders/é.FRAG", "--target=spirv", "-g", "--reflect", "-o", "out/one", "--depfile", "out/one.d"],
    ["compile", "my shaders/é.FRAG", "--target=webgl2", "-o", "out/" + "/".join(["long" * 20] * 4)],
    ["glslc", "-E", "my shaders/é.FRAG", "-o", "out/text"],
]


def build() -> Path:
    toolchain = Path(os.environ["GLKILN_TOOLS"]) / "rust/bin"
    environment = {**os.environ, "PATH": f"{toolchain}:{os.environ['PATH']}", "RUSTC_BOOTSTRAP": "1"}
    folder = ROOT / "target/windows"
    command = ["cargo", "build", "-q", "-Zbuild-std", "--bin=glkiln", "--target", TARGET, "--target-dir", folder]
    subprocess.run(command, cwd=ROOT, env=environment, check=True)
    return folder / TARGET / "debug/glkiln.exe"


def run(program: list[str], folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    result = subprocess.run([*program, *arguments], cwd=folder, input=stdin, capture_output=True, check=False)
    assert result.returncode == 0, f"{program} {arguments} gave {result.returncode}:\n{result.stderr.decode()}"
    return result.stdout + result.stderr


def outputs(program: list[str], folder: Path) -> dict[str, bytes]:
    shutil.copytree(ROOT / "shaders", folder / "shaders")
    for name in ["my shaders", "lib"]:
        (folder / name).mkdir()
    (folder / "kiln.toml").write_text(MANIFEST, encoding="utf-16")
    (folder / "my shaders/é.FRAG").write_bytes(SHADER.encode("utf-16"))
    # The second round replaces files and removes stale ones.
    for value in ["0.25", "0.5"]:
        (folder / "lib/tint.glsl").write_text(f"const vec4 tint = vec4({value});\n")
        for command in COMMANDS:
            run(program, folder, *command)
    assert b" 0 compiled" in run(program, folder, *COMMANDS[0])
    files = [path for path in (folder / "out").rglob("*") if path.is_file() and not path.name.startswith(".")]
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def conversation(program: list[str], folder: Path, root: str) -> str:
    """The server's replies about a file and its include, with `root`, the folder's URI, taken out."""
    document = {"uri": f"{root}/my%20shaders/%C3%A9.FRAG"}
    at = {"textDocument": document, "position": {"line": 3, "character": 19}}
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "textDocument/didOpen", "params": {"textDocument": {**document, "languageId": "glsl", "version": 1, "text": SHADER}}},
        {"id": 2, "method": "textDocument/hover", "params": at},
        {"id": 3, "method": "textDocument/references", "params": {**at, "context": {"includeDeclaration": True}}},
        {"id": 4, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages]
    frames = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
    frames = run(program, folder, "lsp", stdin=frames).decode().split("Content-Length: ")[1:]
    replies = [json.loads(frame.split("\r\n\r\n")[1]) for frame in frames]
    text = json.dumps([reply for reply in replies if "id" in reply])
    return text.replace(root, "").replace(root.replace("z%3A", "Z:"), "")


def main() -> None:
    built = sys.argv[1] if sys.argv[1:] else build()
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        os.environ.update(WINEPREFIX=str(root / "wine"), WINEDEBUG="-all", LC_ALL="C.UTF-8")
        compiler = ["x86_64-w64-mingw32-gcc", "-shared", "-xc", "-", "-o", "bcryptprimitives.dll", "-ladvapi32"]
        run(compiler, root, stdin=RANDOM.encode())
        windows = [WINE, str(shutil.copy(built, root / "glkiln.exe"))]
        try:
            run(windows, root, "--version")
            ours, theirs = outputs([GLKILN], root / "linux"), outputs(windows, root / "windows")
            differing = [name for name in sorted({*ours, *theirs}) if ours.get(name) != theirs.get(name)]
            assert not differing, f"these differ on Windows: {differing}"
            run(windows, root / "windows", "glslc", "my shaders\\é.FRAG", "-o", "NUL")
            # VS Code spells a drive like this.
            replies = conversation(windows, root / "windows", f"file:///z%3A{root}/windows")
            assert replies == conversation([GLKILN], root / "linux", f"file://{root}/linux"), replies
            assert '"/lib/tint.glsl"' in replies and "vec4(0.5" in replies, replies
        finally:
            # It ends the server of this prefix only.
            subprocess.run(["wineserver", "-k"], check=False)
    print(f"{len(ours)} files and the language server's replies are the same under Wine")


if __name__ == "__main__":
    main()
