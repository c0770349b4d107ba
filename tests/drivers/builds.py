#!/usr/bin/env python3
"""Builds and runs generated C, and the CMake example under Ninja and Make.

Needs $GLKILN, cc, c++, cmake, ninja and make.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

GLKILN = str(Path(os.environ["GLKILN"]).resolve())
ROOT = Path(__file__).resolve().parents[2]

# Valid as C and as C++. The offsets are worked out from the specification's rules.
MAIN = r"""
#include <stdio.h>
#include <string.h>
#include "cooked/shaders.h"

#define LAYOUTS(name) shaders_my__layouts_____##name
typedef LAYOUTS(Scene) Scene;

int main(void) {
    LAYOUTS(variant) variant = {"9 /* \"?\?/ \\ é */", false, 2.5};
    const shaders_shader *shader = LAYOUTS(find)(variant, SHADERS_TARGET_GLSL450);
    assert(shader && !shader->vertex.data);
    assert(strlen((const char *)shader->compute.data) == shader->compute.size);
    fputs((const char *)shader->compute.data, stdout);
    variant.wide = true;
    assert(!LAYOUTS(find)(variant, SHADERS_TARGET_SPIRV));
    assert(!shaders_type__find(SHADERS_TARGET_GLSL450));

    shader = shaders_type__find(SHADERS_TARGET_SPIRV);
    assert((uintptr_t)shader->compute.data % 4 == 0 && *(const uint32_t *)shader->compute.data == 0x07230203);
    assert(strstr((const char *)shader->reflection.data, "Particles"));
    assert(SHADERS_TYPE__SPIRV_SCENE_BINDING == 3 && SHADERS_TYPE__SPIRV_PARTICLES_ITEMS_STRIDE == 32);
    assert(offsetof(Scene, tall) == 80 && offsetof(Scene, self_) == 176 && offsetof(Scene, auto_) == 480);
    assert(offsetof(Scene, lights[1].cone[1]) == 192 + 48 + 32 && offsetof(Scene, grid[1][2]) == 288 + 80);
    return 0;
}
"""


def run(folder: Path, *command: str) -> str:
    result = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    assert result.returncode == 0, f"{command}:\n{result.stdout}"
    return result.stdout


def generated_c(folder: Path) -> None:
    shutil.copy(ROOT / "tests/cook/layouts.toml", folder / "kiln.toml")
    shutil.copy(ROOT / "tests/cook/layouts.comp", folder)
    (folder / "main.c").write_text(MAIN)
    run(folder, GLKILN, "cook")
    expected = run(folder, GLKILN, "compile", "layouts.comp", "--target=glsl450", "-DLEVEL=9", "-DWIDE=0", "-DSCALE=2.5")
    strict = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
    run(folder, "cc", "-std=c11", *strict, "-c", "cooked/shaders.c")
    for compiler in (["cc", "-std=c11"], ["c++", "-std=c++11", "-xc++"]):
        run(folder, *compiler, *strict, "main.c", "-xnone", "shaders.o", "-o", "main")
        assert run(folder, "./main") == expected
        print(f"{compiler[0]}: generated code runs")


def cmake_example(folder: Path, generator: str) -> None:
    source = folder / f"{generator} é"
    shutil.copytree(ROOT / "examples/cmake", source)
    run(source, "cmake", "-B", "build", "-G", generator, f"-DGLKILN={GLKILN}")

    def build() -> str:
        return run(source, "cmake", "--build", "build")

    assert "cooked 3 variants" in build()
    assert "floor(" in run(source, "build/example")
    assert "cooked 3 variants" not in build(), "a build with nothing to do cooked again"
    include = source / "shaders/bands.glsl"
    include.write_text(include.read_text().replace("floor", "ceil"))
    build()
    assert "ceil(" in run(source, "build/example"), "an edit to an include was missed"
    print(f"{generator}: the example builds, and follows its includes")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        generated_c(Path(name))
        for generator in ["Ninja", "Unix Makefiles"]:
            cmake_example(Path(name), generator)


if __name__ == "__main__":
    main()
