#!/usr/bin/env python3
"""Builds llama-cpp-python's Vulkan back end with glslc and with glkiln, and compares what models compute.

Usage: llama.py FOLDER [glslc|glkiln]... It takes about half an hour on two cores, so CI does not run it.
Needs $GLKILN (a release build) and the tools of `.ci/install`. A build that FOLDER already has is kept.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from host import TOOLS, use_lavapipe

PACKAGE = "llama-cpp-python==0.3.36"
# The names of llama.cpp's file types.
QUANTISATIONS = ["F16", "Q4_0", "Q8_0", "Q4_K_M", "Q6_K", "IQ4_NL"]
WIDTH, HEADS, LAYERS, WORDS = 256, 4, 2, 512
# Of the largest logit. Both builds compute in 16-bit floats, in orders that their optimisers choose.
TOLERANCE = 5e-3

# It notes the processor time and the output of each call, and changes nothing.
STOPWATCH = """#!/bin/bash
TIMEFORMAT="%U %S $*"
{{ time "{compiler}" "$@" 2>&3; }} 3>&2 2>> "{log}"
"""


def build(work: Path, name: str) -> None:
    """Installs the package, unpatched, with `name` as its glslc."""
    (work / name / "bin").mkdir(parents=True, exist_ok=True)
    link, timed, log = work / name / "bin/glslc", work / name / "timed-glslc", work / name / "calls.log"
    link.unlink(missing_ok=True)
    link.symlink_to(Path(os.environ["GLKILN"]).resolve() if name == "glkiln" else TOOLS / "conda/bin/glslc")
    timed.write_text(STOPWATCH.format(compiler=link, log=log))
    timed.chmod(0o755)
    log.write_text("")
    vulkan = TOOLS / "vulkan"
    settings = {
        "GGML_VULKAN": "on",
        "LLAVA_BUILD": "off",
        "CMAKE_CXX_FLAGS_RELEASE": "-O0",
        "Vulkan_GLSLC_EXECUTABLE": timed,
        "Vulkan_INCLUDE_DIR": vulkan / "include",
        "Vulkan_LIBRARY": vulkan / "lib/libvulkan.so",
        "SPIRV-Headers_DIR": vulkan / "share/cmake/SPIRV-Headers",
    }
    command = [sys.executable, "-m", "pip", "install", "-q", "--no-binary", "llama-cpp-python", "--no-cache-dir"]
    command += ["--target", str(work / name / "site"), f"--config-settings=build-dir={work / name / 'build'}", PACKAGE]
    flags = " ".join(f"-D{key}={value}" for key, value in settings.items())
    subprocess.run(command, env={**os.environ, "CMAKE_ARGS": flags}, check=True)


def report(work: Path, name: str) -> set[str]:
    """Prints the compiler's time, validates its modules if it is ours, and returns their names."""
    calls = [line.split() for line in (work / name / "calls.log").read_text().splitlines()]
    calls = [call for call in calls if call[call.index("-o") + 1].endswith(".spv")]
    modules = {Path(call[call.index("-o") + 1]): call for call in calls}
    print(f"{name}: {len(modules)} shaders in {sum(float(c[0]) + float(c[1]) for c in calls):.1f} s of processor time")
    for module, call in modules.items() if name == "glkiln" else []:
        environment = next(word for word in call if word.startswith("--target-env=")).split("=")[1]
        subprocess.run([TOOLS / "conda/bin/spirv-val", "--target-env", environment, module], check=True)
    return {module.name for module in modules}


def write_model(path: Path) -> None:
    """A model of random weights."""
    import gguf

    random = np.random.default_rng(1)
    model = gguf.GGUFWriter(path, "llama")
    model.add_context_length(128)
    model.add_embedding_length(WIDTH)
    model.add_block_count(LAYERS)
    model.add_feed_forward_length(2 * WIDTH)
    model.add_head_count(HEADS)
    model.add_head_count_kv(HEADS)
    model.add_layer_norm_rms_eps(1e-5)
    model.add_vocab_size(WORDS)
    model.add_tokenizer_model("no_vocab")
    shapes: dict[str, tuple[int, ...]] = {"token_embd": (WORDS, WIDTH), "output": (WORDS, WIDTH), "output_norm": (WIDTH,)}
    for layer in range(LAYERS):
        parts: dict[str, tuple[int, ...]] = {f"attn_{part}": (WIDTH, WIDTH) for part in ["q", "k", "v", "output"]}
        parts |= {"ffn_gate": (2 * WIDTH, WIDTH), "ffn_up": (2 * WIDTH, WIDTH), "ffn_down": (WIDTH, 2 * WIDTH)}
        parts |= {"attn_norm": (WIDTH,), "ffn_norm": (WIDTH,)}
        shapes |= {f"blk.{layer}.{part}": shape for part, shape in parts.items()}
    for name, shape in shapes.items():
        weights = random.normal(len(shape) == 1, 0.05, shape)
        model.add_tensor(f"{name}.weight", weights.astype(np.float32))
    model.write_header_to_file()
    model.write_kv_data_to_file()
    model.write_tensors_to_file()


def print_logits(work: Path) -> None:
    """Runs in a process whose path has one of the builds: a prompt, for matrices, and one more token, for vectors."""
    import llama_cpp

    logits = {}
    for kind in QUANTISATIONS:
        path = work / f"{kind}.gguf"
        if not path.exists():
            parameters = llama_cpp.llama_model_quantize_default_params()
            parameters.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{kind}")
            assert llama_cpp.llama_model_quantize(bytes(work / "model.gguf"), bytes(path), parameters) == 0
        model = llama_cpp.Llama(str(path), n_gpu_layers=-1, n_ctx=128, logits_all=True)
        model.eval([(7 * index + 3) % WORDS for index in range(40)])
        model.eval([11])
        logits[kind] = model.scores[39:41].tolist()
    print(json.dumps(logits))


def logits_of(work: Path, name: str) -> dict[str, list[list[float]]]:
    environment = {**os.environ, "PYTHONPATH": str(work / name / "site"), "GGML_VK_VISIBLE_DEVICES": "0"}
    command = [sys.executable, __file__, str(work), "--logits"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0 and "Vulkan0 model buffer" in result.stderr, result.stderr[-3000:]
    logits: dict[str, list[list[float]]] = json.loads(result.stdout)
    return logits


def main() -> None:
    work, names = Path(sys.argv[1]).resolve(), sys.argv[2:] or ["glslc", "glkiln"]
    if names == ["--logits"]:
        print_logits(work)
        return
    for name in names:
        if not (work / name / "site").exists():
            shutil.rmtree(work / name, ignore_errors=True)
            build(work, name)
    if len(names) < 2:
        return
    assert report(work, "glslc") == report(work, "glkiln"), "the builds found different features"
    use_lavapipe()
    write_model(work / "model.gguf")
    theirs, ours = logits_of(work, "glslc"), logits_of(work, "glkiln")
    differences = {
        kind: np.abs(np.subtract(ours[kind], theirs[kind])).max() / np.abs(theirs[kind]).max() for kind in QUANTISATIONS
    }
    print(*(f"{kind}: logits differ by {it:.1e} of the largest" for kind, it in differences.items()), sep="\n")
    sys.exit(0 if all(it <= TOLERANCE for it in differences.values()) else 1)


if __name__ == "__main__":
    main()
