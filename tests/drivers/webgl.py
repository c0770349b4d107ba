"""Draws in headless Chromium, with the binding code of examples/webgl."""

import base64
import html
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import scene
from host import ROOT, Compiled, Json

EXAMPLES = ROOT / "examples"
FLAGS = """--headless --use-angle=swiftshader --enable-unsafe-swiftshader --no-first-run --disable-quic --disable-sync
    --disable-background-networking --disable-component-update --virtual-time-budget=20000 --dump-dom""".split()


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def _status(site: Path, page: str) -> str:
    """Serves a folder to the browser, and returns the text that a page leaves in its <pre>."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(site)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
        address = f"http://127.0.0.1:{server.server_port}/{page}"
        command = ["chromium", *FLAGS, *sandbox, f"--user-data-dir={profile}", address]
        dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout
        server.shutdown()
    return html.unescape(re.findall(r"<pre[^>]*>(.*?)</pre>", dom, re.S)[0])


def draw(jobs: list[tuple[scene.Mesh, Compiled]], values: Json = scene.VALUES, size: int = scene.SIZE) -> list[bytes | str]:
    """The picture of each job, or why it has none."""
    textures = {resource["source_name"] for _, compiled in jobs for resource in compiled.reflection["resources"]}
    meshes = {id(mesh): mesh for mesh, _ in jobs}
    data = {
        "size": size,
        "clear": scene.CLEAR,
        "values": values,
        "meshes": meshes,
        "textures": {name: list(scene.texture(name)[1]) for name in textures},
        "jobs": [
            {"mesh": str(id(mesh)), "reflection": compiled.reflection}
            | {extension: text.decode() for extension, text in compiled.stages.items()}
            for mesh, compiled in jobs
        ],
    }
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("target"))
        shutil.copy(Path(__file__).with_name("webgl.html"), folder)
        Path(folder, "jobs.js").write_text(f"export default {json.dumps(data)};")
        results = json.loads(_status(Path(folder), "webgl.html"))
    return [result.get("error") or base64.b64decode(result["picture"]) for result in results]


COMPILING = """<pre></pre><script type="module">
import shaders from "./shaders.js";
const gl = document.createElement("canvas").getContext("webgl2");
gl.getSupportedExtensions().forEach((name) => gl.getExtension(name));
document.querySelector("pre").textContent = JSON.stringify(shaders.map(([isVertex, text]) => {
  const shader = gl.createShader(isVertex ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
  gl.shaderSource(shader, text);
  gl.compileShader(shader);
  return gl.getShaderParameter(shader, gl.COMPILE_STATUS) ? "" : gl.getShaderInfoLog(shader) || "refused";
}));
</script>"""


def complaints(shaders: list[tuple[bool, str]]) -> list[str]:
    """What WebGL 2 has against each text. The flag says that it is of a vertex stage."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "index.html").write_text(COMPILING)
        Path(folder, "shaders.js").write_text(f"export default {json.dumps(shaders)};")
        return list(json.loads(_status(Path(folder), "index.html")))


def run_example(compiled: Compiled) -> str:
    """What the example page says after its first frame, given `lit` as its instructions compile it."""
    with tempfile.TemporaryDirectory() as folder:
        site = shutil.copytree(EXAMPLES, Path(folder, "site"), ignore=shutil.ignore_patterns("out", "target"))
        (site / "webgl/out").mkdir()
        for extension, content in (compiled.stages | {"json": json.dumps(compiled.reflection).encode()}).items():
            (site / "webgl/out" / f"lit.{extension}").write_bytes(content)
        return _status(site, "webgl/index.html?still")
