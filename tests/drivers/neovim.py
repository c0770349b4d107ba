#!/usr/bin/env python3
"""Edits a shader in headless Neovim, with `glkiln lsp` as its language server.

Needs $GLKILN, and Neovim 0.11 or later as `nvim`. The steps are in neovim.lua. The set-up lines that it runs
are those of docs/editor.md.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
FILES = {
    "lib.glsl": "struct Inner { vec3 tint; float gain; };\n",
    "größe.frag": """#version 330
#include "lib.glsl"
uniform Scene { Inner inner[2]; } b;
out vec4 color;
void main() {
    /* 光😀 */ colour = vec4(b.inner[0].gain);
}
""",
}


def main() -> int:
    manual = (HERE.parent.parent / "docs" / "editor.md").read_text(encoding="utf-8")
    (setup,) = re.findall(r"```lua\n(.*?)```", manual, re.DOTALL)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in {**FILES, "setup.lua": setup}.items():
            (folder / file).write_text(text, encoding="utf-8")
        (folder / "glkiln").symlink_to(Path(os.environ["GLKILN"]).resolve())
        environment = {**os.environ, "PATH": name + os.pathsep + os.environ["PATH"], "XDG_STATE_HOME": name}
        command = ["nvim", "--headless", "--clean", "-n", "-l", str(HERE / "neovim.lua")]
        return subprocess.run(command, cwd=folder, env=environment, timeout=100, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
