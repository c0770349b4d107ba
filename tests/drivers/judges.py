"""Each target's own compiler, or the nearest that runs here. A judge says what is wrong with each program."""

import functools
import re
from collections.abc import Callable

import dawn
import direct3d
import metal
from host import Compiled, DriverError, validate

Judge = Callable[[list[Compiled]], list[str | None]]


@functools.cache
def _dawn() -> dawn.Device:
    return dawn.Device("backend=null")


def _wgsl(programs: list[Compiled]) -> list[str | None]:
    def fault(compiled: Compiled) -> str | None:
        try:
            _dawn().check(compiled, whole=compiled.is_within_limits and list(compiled.stages) in (["comp"], ["vert", "frag"]))
        except DriverError as error:
            return re.sub(r"\s+", " ", str(error))[:300]
        return None

    return [fault(compiled) for compiled in programs]


def _spirv(programs: list[Compiled]) -> list[str | None]:
    return [next(filter(None, map(validate, it.in_order())), None) for it in programs]


JUDGES: dict[str, Judge] = {"wgsl": _wgsl, "hlsl": direct3d.judge, "msl": metal.judge, "spirv": _spirv}
