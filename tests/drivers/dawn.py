"""Checks and runs WGSL on Dawn, Chromium's WebGPU, with the methods of `lavapipe.Device`."""

import base64
import json
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import scene
from host import TOOLS, Compiled, DriverError, Json, constant_values, use_lavapipe


class Device:
    def __init__(self, *flags: str) -> None:
        use_lavapipe()
        package = TOOLS / "node" / "node_modules" / "webgpu" / "index.js"
        command = ["node", str(Path(__file__).with_suffix(".mjs")), str(package), *flags]
        self._node = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)

    def _ask(self, kind: str, compiled: Compiled, **request: Any) -> Any:
        assert self._node.stdin and self._node.stdout
        codes = [code.decode() for code in compiled.in_order()]
        print(json.dumps({"kind": kind, "codes": codes, "reflection": compiled.reflection, **request}), file=self._node.stdin, flush=True)
        # Dawn prints its warnings here too.
        answer = json.loads(next((line for line in self._node.stdout if line.startswith('{"id"')), '{"error": "Dawn crashed"}'))
        if answer.get("error"):
            raise DriverError(answer["error"])
        return answer.get("result")

    def check(self, compiled: Compiled, whole: bool) -> None:
        self._ask("check", compiled, whole=whole)

    def dispatch(
        self, compiled: Compiled, fill: Callable[[Json], bytes], groups: int = 1, constants: Mapping[int, bytes] = {}
    ) -> dict[str, bytes]:
        values = constant_values(compiled.reflection, constants)
        found = self._ask("dispatch", compiled, groups=groups, constants=values, **_contents(compiled.reflection, fill))
        sizes = {block["source_name"]: len(fill(block)) for block in compiled.reflection["blocks"]}
        return {name: base64.b64decode(data)[: sizes[name]] for name, data in found.items()}

    def draw(self, compiled: Compiled, fill: Callable[[Json], bytes], mesh: scene.Mesh) -> bytes:
        """Row 0 of the picture is at y = +1."""
        contents = _contents(compiled.reflection, fill)
        return base64.b64decode(self._ask("draw", compiled, mesh=mesh, size=scene.SIZE, clear=scene.CLEAR, **contents))


def _contents(reflection: Json, fill: Callable[[Json], bytes]) -> Json:
    def text(data: bytes) -> str:
        return base64.b64encode(data).decode()

    textures = {it["name"]: scene.texture(it["source_name"]) for it in reflection["resources"] if it["kind"] == "texture"}
    return {
        "blocks": {"{set}.{binding}".format(**block["slot"]): text(fill(block)) for block in reflection["blocks"]},
        "textures": {name: (size, text(texels)) for name, (size, texels) in textures.items()},
    }
