#!/usr/bin/env python3
"""Checks dependency files against real Make and Ninja, with every character that a path may hold.

A name is either refused, or both tools rebuild after the file changes and only then. Needs $GLKILN, make and ninja.
"""

import os
import subprocess
import tempfile
from pathlib import Path

GLKILN = str(Path(os.environ["GLKILN"]).resolve())
# The names travel in the environment, so that only the depfile has to spell them.
COMPILE = '"$$GLKILN" compile a.frag -I "$$FOLDER" -o out --depfile a.d && echo >> log'
BUILDS = {
    "make": ("Makefile", f"out/a.frag:\n\t{COMPILE}\n-include a.d\n"),
    "ninja": ("build.ninja", f"rule r\n  command = {COMPILE}\n  depfile = a.d\nbuild out/a.frag: r\n"),
}
REFUSED_ANYWHERE = set(";=|\"&'*<>?^`")


def follows(tool: str, folder: str, name: str) -> bool:
    """Whether the tool follows the include `folder/name`. False if glkiln refuses to name it."""
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        (root / BUILDS[tool][0]).write_text(BUILDS[tool][1])
        (root / "a.frag").write_text(f'#include "{name}"\nvoid main() {{}}\n')
        include = root / folder / name
        include.parent.mkdir(exist_ok=True)
        include.write_text("\n")
        environment = {**os.environ, "GLKILN": GLKILN, "FOLDER": f"./{folder}"}

        def build() -> int:
            """How often the shader has been compiled, or 0 if it was refused."""
            result = subprocess.run([tool], cwd=root, env=environment, capture_output=True, check=False)
            output = result.stdout + result.stderr
            if b"a depfile cannot name" in output:
                return 0
            assert result.returncode == 0, f"{tool}, {include}: {output!r}"
            return len((root / "log").read_text())

        if build() == 0:
            return False
        assert build() == 1, f"{tool} rebuilds for ever with {include}"
        later = (root / "out/a.frag").stat().st_mtime + 10
        os.utime(include, (later, later))
        assert build() == 2, f"{tool} misses a change to {include}"
        if "%" not in folder + name:
            include.unlink()
            (root / "a.frag").write_text("void main() {}\n")
            os.utime(root / "a.frag", (later, later))
            assert build() == 3, f"{tool} stops when {include} is deleted"
        return True


def main() -> None:
    marks = [chr(code) for code in range(32, 127) if not chr(code).isalnum() and chr(code) != "/"]
    marks += ["\t", "\n", "\x7f", "é", "着", "\\ ", "\\\\", "\\#", "\\:", "\\$", "$$", "[x]", "(x)", "$(x)", ": ", " :"]
    paths = [(folder, "i.h") for mark in marks for folder in (f"a{mark}b", f"{mark}a")]
    # In an `#include`, a backslash is a separator and a quote ends the name.
    paths += [("a", f"i{mark}") for mark in marks if not set(mark) & set('\\"\n')]
    refused = []
    for folder, name in paths:
        verdicts = {follows(tool, folder, name) for tool in BUILDS}
        assert len(verdicts) == 1
        refused += [f"{folder}/{name}"] if verdicts == {False} else []
    plain = {path for path in refused if path.isprintable() and not set(path) & REFUSED_ANYWHERE}
    pairs = {f"{before}\\{mark}{after}/i.h" for mark in "#:$" for before, after in [("a", "b"), ("", "a")]}
    assert plain == pairs | {"~a/i.h", "a/i ", "a/i:", "a/i: ", "a/i :", "a/i(x)", "a/i$(x)"}, sorted(plain)
    print(f"{len(paths) - len(refused)} names are followed by Make and Ninja, and {len(refused)} are refused")


if __name__ == "__main__":
    main()
