"""Runs HLSL on lavapipe, through the compiler in the `slangpy` package, with the methods of `lavapipe.Device`."""

import copy
import ctypes
import importlib.util
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from ctypes import c_char_p, c_size_t, c_void_p
from pathlib import Path

import lavapipe
import scene
from host import PEER_FAULT, Compiled, DriverError, Json, validate

STAGES = {"vert": "vertex", "tesc": "hull", "tese": "domain", "geom": "geometry", "frag": "fragment", "comp": "compute"}
# Where each kind of register starts among a set's bindings.
SHIFTS = {"b": 0, "t": 32, "u": 64, "s": 96}
FLAGS = "-target spirv -entry main -o unwritten.spv -O0 -fvk-use-dx-layout -fvk-use-dx-position-w".split()
FLAGS += [word for letter, shift in SHIFTS.items() for word in (f"-fvk-{letter}-shift", str(shift), "all")]


class Device:
    def __init__(self) -> None:
        package = importlib.util.find_spec("slangpy")
        assert package and package.origin
        self._slang = slang = ctypes.CDLL(str(next(Path(package.origin).parent.glob("libslang-compiler.so*"))))
        slang.spCreateSession.restype = slang.spCreateCompileRequest.restype = slang.spGetEntryPointCode.restype = c_void_p
        slang.spGetDiagnosticOutput.restype = c_char_p
        self._session, self._vulkan = c_void_p(slang.spCreateSession(None)), lavapipe.Device()

    def _module(self, extension: str, code: bytes) -> bytes:
        slang, size = self._slang, c_size_t()
        request = c_void_p(slang.spCreateCompileRequest(self._session))
        with tempfile.NamedTemporaryFile(suffix=".hlsl") as source:
            Path(source.name).write_bytes(code)
            words = [word.encode() for word in [source.name, *FLAGS, "-stage", STAGES[extension]]]
            if slang.spProcessCommandLineArguments(request, (c_char_p * len(words))(*words), len(words)) < 0 or slang.spCompile(request) < 0:
                raise DriverError("Slang: " + slang.spGetDiagnosticOutput(request).decode()[-600:])
        address = slang.spGetEntryPointCode(request, 0, ctypes.byref(size))
        module = ctypes.string_at(address, size.value)
        slang.spDestroyCompileRequest(request)
        return module

    def _translate(self, compiled: Compiled) -> Compiled:
        reflection = copy.deepcopy(compiled.reflection)
        for slot in (it["slot"] for it in reflection["blocks"] + reflection["resources"]):
            slot.update(set=slot.get("space", slot["set"]), binding=SHIFTS[slot["register"][0]] + int(slot["register"][1:]))
        if "vert" in compiled.stages:
            # Slang numbers attributes in their order, whatever their semantics.
            declared = compiled.stages["vert"].decode().partition("struct Input")[2].partition("}")[0]
            order = [int(location) for location in re.findall(r": ?LOC(\d+)", declared)]
            reflection["inputs"] = [it | {"location": order.index(it["location"])} for it in reflection["inputs"] if it["location"] in order]
        return Compiled({extension: self._module(extension, code) for extension, code in compiled.stages.items()}, reflection)

    def dispatch(
        self, compiled: Compiled, fill: Callable[[Json], bytes], groups: int = 1, constants: Mapping[int, bytes] = {}
    ) -> dict[str, bytes]:
        with self._translated(compiled) as translated:
            return self._vulkan.dispatch(translated, fill, groups)

    def draw(self, compiled: Compiled, fill: Callable[[Json], bytes], mesh: scene.Mesh) -> bytes:
        with self._translated(compiled) as translated:
            return self._vulkan.draw(translated, fill, mesh)

    @contextmanager
    def _translated(self, compiled: Compiled) -> Iterator[Compiled]:
        translated = self._translate(compiled)
        try:
            yield translated
        except DriverError as error:
            if complaint := next(filter(None, map(validate, translated.in_order())), None):
                raise DriverError(f"{PEER_FAULT}Slang wrote an invalid module: {complaint}") from error
            raise
