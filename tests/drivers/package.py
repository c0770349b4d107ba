#!/usr/bin/env python3
"""Installs glkiln from its package and from a git URL, cooks with each, and builds the cargo example.

Needs cargo and git. It takes the last commit, and builds the crate three times without optimisation.
"""

import os
import subprocess
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# One folder for all builds, so that dependencies are compiled once. It is not the one that holds $GLKILN.
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "installed"


def run(folder: Path, *command: str | Path) -> str:
    environment = {**os.environ, "CARGO_TARGET_DIR": str(TARGET)}
    return subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def install_and_cook(folder: Path, *source: str | Path) -> bytes:
    """Returns the index."""
    folder.mkdir()
    run(folder, "cargo", "install", "--quiet", "--debug", "--locked", "--root", ".", *source)
    run(folder, "bin/glkiln", "init", "game")
    run(folder, "bin/glkiln", "cook", "game")
    return (folder / "cooked/index.json").read_bytes()


def cargo_example(example: Path) -> None:
    before = run(example, "cargo", "run", "--quiet")
    assert "upload 32 bytes to binding 2" in before, before
    shader = example / "shaders/glow.frag"
    shader.write_text(shader.read_text().replace("binding = 2", "binding = 7"))
    assert "to binding 7" in run(example, "cargo", "run", "--quiet"), "cargo missed an edit"
    shader.write_text(shader.read_text().replace("sin(time)", "sin(tmie)"))
    result = subprocess.run(["cargo", "build", "--target-dir", TARGET], cwd=example, capture_output=True, text=True, check=False)
    assert result.returncode != 0 and "shaders/glow.frag:14:" in result.stderr, result.stderr


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        clone = folder / "clone"
        run(folder, "git", "clone", "--quiet", ROOT, clone)
        # Installing is the check that `--no-verify` skips.
        run(clone, "cargo", "package", "--quiet", "--no-verify", "--locked")
        with tarfile.open(max(TARGET.glob("package/glkiln-*.crate"), key=os.path.getmtime)) as crate:
            crate.extractall(folder / "crate")
        (unpacked,) = (folder / "crate").iterdir()
        from_package = install_and_cook(folder / "from-package", "--path", unpacked)
        from_git = install_and_cook(folder / "from-git", "--git", clone.as_uri(), "glkiln")
        assert from_package == from_git and b"sprite" in from_git
        cargo_example(clone / "examples/cargo")
    print("the package, the git URL and the cargo example all cook")


if __name__ == "__main__":
    main()
