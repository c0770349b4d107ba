"""Each target's own compiler, or the nearest that runs here. A judge says what is wrong with each program."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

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


class Docket:
    """Holds programs until there are enough for their judge, which is slow to start."""

    def __init__(self, judges: Mapping[str, Judge] = JUDGES) -> None:
        self._judges, self._waiting = judges, defaultdict[str, list[tuple[str, Compiled]]](list)
        self.judged, self.faults = Counter[str](), 0

    def add(self, target: str, label: str, compiled: Compiled) -> None:
        if target in self._judges:
            self._waiting[target].append((label, compiled))
            if len(self._waiting[target]) == 50:
                self._judge(target)

    def close(self) -> None:
        for target in list(self._waiting):
            self._judge(target)

    def _judge(self, target: str) -> None:
        labels, programs = zip(*self._waiting.pop(target), strict=True)
        self.judged[target] += len(programs)
        for label, fault in zip(labels, self._judges[target](list(programs)), strict=True):
            if fault:
                print(f"{label}: {fault}", flush=True)
                self.faults += 1
