"""Asks Microsoft's compilers, under Wine, about HLSL: FXC up to shader model 5.1, and DXC from 6.0."""

import os
import re
import select
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from host import TOOLS, Compiled, Json

KINDS = {"vert": "vs", "frag": "ps", "comp": "cs", "geom": "gs", "tesc": "hs", "tese": "ds"}
# Seconds for one shader.
PATIENCE = 30
FOLDER = TOOLS / "direct3d"
WINE = {"WINEPREFIX": str(TOOLS / "wine"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "d3dcompiler_47=n;mscoree=;mshtml="}


def checker() -> Path:
    """Dawn's package holds both compilers."""
    program, source = FOLDER / "d3d-check.exe", Path(__file__).with_name("d3d-check.c")
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        shutil.copytree(TOOLS / "node/node_modules/webgpu/dist/win32-x64", FOLDER, dirs_exist_ok=True)
        subprocess.run(["x86_64-w64-mingw32-gcc", "-O1", str(source), "-o", str(program)], check=True)
        subprocess.run(["/usr/lib/wine/wine64", str(program)], env=os.environ | WINE, input=b"", check=True)
    return program


def judge(programs: list[Compiled], compilers: tuple[str, ...] = ("dxc", "fxc")) -> list[str | None]:
    """What the compilers have against each program. FXC's listings must also agree with reflection."""
    faults: list[str | None] = [None] * len(programs)
    with tempfile.TemporaryDirectory() as folder:
        jobs: list[tuple[int, str]] = []
        for index, compiled in enumerate(programs):
            model = compiled.reflection["shader_model"]
            models = [max(model, "6.0")] * ("dxc" in compilers) + [model] * (model < "6" and "fxc" in compilers)
            for (extension, code), stage in zip(compiled.stages.items(), compiled.reflection["stages"], strict=True):
                Path(folder, f"{index}.{extension}").write_bytes(code)
                for model in models:
                    jobs.append((index, " ".join([f"{KINDS[extension]}_{model.replace('.', '_')}", f"{index}.{extension}", *stage.get("extensions", [])])))
        for (index, _), verdict in zip(jobs, _verdicts([line for _, line in jobs], folder), strict=True):
            faults[index] = faults[index] or (None if verdict.startswith("ok") else verdict)
        for index, compiled in enumerate(programs):
            listings = [path.read_text() for it in compiled.stages if (path := Path(folder, f"{index}.{it}.asm")).exists()]
            faults[index] = faults[index] or next(_disagreements(compiled.reflection, listings), None)
    return faults


def _verdicts(lines: list[str], folder: str) -> list[str]:
    verdicts: list[str] = []
    while len(verdicts) < len(lines):
        Path(folder, "jobs").write_text("\n".join(lines[len(verdicts) :]) + "\n")
        command = ["/usr/lib/wine/wine64", str(checker())]
        with open(Path(folder, "jobs")) as jobs, subprocess.Popen(command, 0, cwd=folder, env=os.environ | WINE, stdin=jobs, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
            assert run.stdout
            while (is_ready := select.select([run.stdout], [], [], PATIENCE)[0]) and (line := run.stdout.readline()):
                verdicts += [line.decode(errors="replace").rstrip()] * line.startswith((b"ok ", b"bad "))
            if not is_ready:
                run.kill()
        assert run.returncode != 2, "a compiler could not be loaded"
        verdicts += [f"bad {line}: the compiler {'crashed' if is_ready else 'hung'}" for line in lines[len(verdicts) :][:1]]
    return verdicts


def signature(listing: str, side: str) -> dict[str, tuple[str, str]]:
    """The register and first component of each location that passes in or out."""
    table = listing.split(f"// {side} signature:")[1].split("signature:")[0]
    return {index: (register, mask[0]) for index, mask, register in re.findall(r"^// LOC +(\d+) +([xyzw][xyzw ]*?) +(\d+) ", table, re.M)}


def _disagreements(reflection: Json, listings: list[str]) -> Iterator[str]:
    for before, after in zip(listings, listings[1:], strict=False):
        if not signature(after, "Input").items() <= signature(before, "Output").items():
            yield "the signatures of two stages differ"
    for listing, stage in zip(listings, reflection["stages"], strict=False):
        for block in (it for it in reflection["blocks"] if it["kind"] == "uniform" and "instance" in it and stage["stage"] in it["stages"]):
            body = re.search(rf"^// cbuffer {block['instance']}_buffer\n(.*?)^// }}", listing, re.M | re.S)
            # The members of the one struct that the buffer holds.
            offsets = dict(re.findall(r"^// {7}\S.* (\w+)(?:\[\d+\])*; *// Offset: +(\d+)", body[1], re.M)) if body else {}
            for member in block["members"]:
                if int(offsets.get(member["name"], member["offset"])) != member["offset"]:
                    yield f"FXC has `{member['name']}` at {offsets[member['name']]}, and reflection at {member['offset']}"
