#!/usr/bin/env python3
"""Tests libglkiln_c once installed, and libshaderc_shared with clients that were written for shaderc.

Usage: c_libraries.py FOLDER, where `cargo build --workspace` has left the two. Needs the tools of `.ci/install`.
"""

import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from host import ROOT, TOOLS, use_lavapipe

VALGRIND = ["valgrind", "-q", "--error-exitcode=1", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect"]
FILTER = "libplacebo=w=400:h=300:upscaler=ewa_lanczos:deband=1"
# Preloaded before either library, it adds up the time that compiling takes.
STOPWATCH = """#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <time.h>
void *shaderc_compile_into_spv(void *a, void *b, size_t c, int d, void *e, void *f, void *g) {
    struct timespec from, to;
    __typeof__(shaderc_compile_into_spv) *real = dlsym(RTLD_NEXT, __func__);
    clock_gettime(CLOCK_MONOTONIC, &from);
    void *result = real(a, b, c, d, e, f, g);
    clock_gettime(CLOCK_MONOTONIC, &to);
    fprintf(stderr, "compiled in %f ms\\n", (to.tv_sec - from.tv_sec) * 1e3 + (to.tv_nsec - from.tv_nsec) / 1e6);
    return result;
}
"""


def run(*command: str | Path, **environment: str) -> subprocess.CompletedProcess[bytes]:
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, check=False)
    assert result.returncode == 0, f"{command}\n{result.stdout[-3000:]!r}\n{result.stderr.decode()[-3000:]}"
    return result


def check_installed(libraries: Path, work: Path) -> None:
    prefix = work / "prefix"
    run("cmake", "-S", ROOT / "bindings/c", "-B", work / "build", f"-DGLKILN_LIBRARIES={libraries}", "-DCMAKE_INSTALL_LIBDIR=lib")
    run("cmake", "--install", work / "build", "--prefix", prefix)
    run("cmake", "-S", ROOT / "examples/c", "-B", work / "example", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", work / "example")
    assert run(*VALGRIND, work / "example/example").stdout.count(b"fragment: ") == 3
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "glkiln", PKG_CONFIG_PATH=str(prefix / "lib/pkgconfig")).stdout.decode())
    run("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", ROOT / "bindings/c/tests/misuse.c", *flags, "-pthread", "-o", work / "misuse")
    run(*VALGRIND, work / "misuse", LD_LIBRARY_PATH=str(prefix / "lib"))
    run("c++", "-fsyntax-only", "-x", "c++", prefix / "include/glkiln.h")
    print("libglkiln_c: found by CMake and pkg-config, and clean under valgrind")


def check_interface(library: Path) -> None:
    header = re.sub(r"//.*", "", (TOOLS / "ffmpeg/include/shaderc/shaderc.h").read_text())
    declared = set(re.findall(r"SHADERC_EXPORT[^;(]*?(\w+)\(", header))
    exported = set(re.findall(r"shaderc_\w+", run("nm", "-D", "--defined-only", library).stdout.decode()))
    assert len(declared) > 40 and declared == exported, declared ^ exported


def check_ffmpeg(library: Path, work: Path) -> None:
    (work / "stopwatch.c").write_text(STOPWATCH)
    run("cc", "-shared", "-fPIC", work / "stopwatch.c", "-o", work / "stopwatch.so")
    command = ["-v", "error", "-init_hw_device", "vulkan", "-f", "lavfi", "-i", "testsrc2", "-vf", FILTER, "-frames:v", "3"]
    frames = []
    for name, preloaded in [("shaderc", ""), ("glkiln", f" {library}")]:
        preload = f"{work / 'stopwatch.so'}{preloaded}"
        runs = [run(TOOLS / "ffmpeg/bin/ffmpeg", *command, "-f", "rawvideo", "-", LD_PRELOAD=preload) for _ in range(3)]
        times = [[float(time) for time in re.findall(rb"compiled in (\S+) ms", it.stderr)] for it in runs]
        assert times[0], "the filter compiled nothing"
        print(f"libplacebo with {name}: {len(times[0])} shaders in {statistics.median(map(sum, times)):.0f} ms")
        frames.append(runs[0].stdout)
    difference = max(abs(a - b) for a, b in zip(*frames, strict=True))
    assert len(set(frames[0])) > 100 and difference <= 1, f"the frames differ by {difference}"
    print(f"the frames differ by at most {difference} of 255")


def main() -> None:
    libraries = Path(sys.argv[1]).resolve()
    use_lavapipe()
    with tempfile.TemporaryDirectory() as folder:
        check_installed(libraries, Path(folder))
        check_interface(libraries / "libshaderc_shared.so")
        check_ffmpeg(libraries / "libshaderc_shared.so", Path(folder))
        client = ["cargo", "run", "-q", "--locked", "--manifest-path", str(ROOT / "bindings/shaderc/client/Cargo.toml")]
        run(*client, "--target-dir", folder, SHADERC_LIB_DIR=str(libraries), LD_LIBRARY_PATH=str(libraries))
        print("the shaderc crate links to it, and compiles with includes and macros")


if __name__ == "__main__":
    main()
