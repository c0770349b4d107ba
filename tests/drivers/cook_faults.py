#!/usr/bin/env python3
"""Stops a cook at each system call that changes the disk, once with a kill and once with "no space left".

After each, the index must point to the whole old output or the whole new, and the next cook must leave
exactly the new. Needs $GLKILN and strace.
"""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

GLKILN = str(Path(os.environ["GLKILN"]).resolve())
# strace matches these against the names that this architecture has.
CALLS = ["/^open", "write", "/^rename", "/^unlink", "/^mkdir", "utimensat"]
FAULTS = ["signal=KILL", "error=ENOSPC"]

Files = dict[str, bytes]


def cook(project: Path, *wrapper: str) -> int:
    command = [*wrapper, GLKILN, "cook", "--quiet", "-j1"]
    return subprocess.run(command, cwd=project, stderr=subprocess.DEVNULL, check=False).returncode


def visible(folder: Path) -> Files:
    return {path.name: path.read_bytes() for path in folder.iterdir() if not path.name.startswith(".")}


def reachable(folder: Path) -> Files:
    """The index and the files that it names."""
    names = ["index.json"]
    for program in json.loads((folder / "index.json").read_text())["programs"].values():
        for variant in program["variants"]:
            for entry in variant["targets"].values():
                names += [*entry["stages"].values(), entry["reflection"]]
    return {name: (folder / name).read_bytes() for name in names}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        project = Path(name)
        out, saved, log = project / "cooked", project / "saved", project / "log"
        subprocess.run([GLKILN, "init"], cwd=project, check=True)
        manifest = project / "kiln.toml"
        manifest.write_text(manifest.read_text() + '[generate]\nrust = "shaders.rs"\n')
        assert cook(project) == 0
        old = reachable(out)
        shutil.copytree(out, saved)
        include = project / "lib/color.glsl"
        include.write_text(include.read_text().replace("0.2126", "0.299"))
        assert cook(project) == 0
        new, whole = reachable(out), visible(out)
        assert new != old

        for fault in FAULTS:
            outcomes: list[bool] = []
            for call in CALLS:
                for count in range(1, 1000):
                    shutil.rmtree(out)
                    shutil.copytree(saved, out)
                    inject = f"--inject={call}:{fault}:when={count}"
                    code = cook(project, "strace", "-f", f"-o{log}", f"--trace={call}", inject)
                    if not any(mark in log.read_text() for mark in ["INJECTED", "SIGKILL"]):
                        assert code == 0, f"strace failed with {code}"
                        break
                    state = reachable(out)
                    assert state in (old, new), f"a mix after {inject}"
                    assert code != 0 or state == new, f"exit 0 with the old output after {inject}"
                    outcomes.append(state == new)
                    assert cook(project) == 0 and visible(out) == whole, f"no recovery after {inject}"
            assert any(outcomes) and not all(outcomes), "the faults missed the commit"
            print(f"{fault}: {outcomes.count(False)} left the old output and {outcomes.count(True)} the new")


if __name__ == "__main__":
    main()
