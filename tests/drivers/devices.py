"""Keeps each driver in a process of its own, which is replaced if the driver crashes or hangs."""

import functools
import importlib
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from host import DriverError

MODULES = {"spirv": "lavapipe", "wgsl": "dawn", "wgpu": "webgpu", "hlsl": "slang", "msl": "metal"}
HUNG = "driver: crashed or hung"
T = TypeVar("T")


@functools.cache
def open_device(name: str) -> Any:
    """By its target. A GL target may end in `@` and the name of one of Mesa's drivers."""
    if name in MODULES:
        return importlib.import_module(MODULES[name]).Device()
    target, _, driver = name.partition("@")
    os.environ["GALLIUM_DRIVER"] = driver or "llvmpipe"
    return importlib.import_module("gl_host").Device(target.startswith("essl"), int(target[4:]))


def _call(name: str, work: Callable[..., T], *arguments: Any) -> T | str:
    try:
        return work(open_device(name), *arguments)
    except DriverError as error:
        return f"driver: {error}"


class Devices:
    def __init__(self) -> None:
        self._processes: dict[str, ProcessPoolExecutor] = {}

    def run(self, name: str, work: Callable[..., T], *arguments: Any, seconds: int = 60) -> T | str:
        """What `work(device, *arguments)` gives, or why it gave nothing."""
        process = self._processes[name] = self._processes.get(name) or ProcessPoolExecutor(1)
        try:
            return process.submit(_call, name, work, *arguments).result(seconds)
        except (TimeoutError, BrokenProcessPool):
            for child in (process._processes or {}).values():
                child.kill()
            del self._processes[name]
            return HUNG

    def close(self) -> None:
        while self._processes:
            self._processes.popitem()[1].shutdown()
