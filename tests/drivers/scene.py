"""What every API draws with the programs of shaders/: the cases, and all data by its name in the source.

Matrices are flat lists, by column. Clip space is OpenGL's. Row 0 of a texture is at v = 0, and row 0 of a
picture at y = -1. Every texture is RGBA8, filtered linearly, with no mipmaps, and clamped to its edge.
Every draw is unindexed, with no culling and a depth test of `less`.
"""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

SIZE = 128
CLEAR = (0.2, 0.2, 0.2, 1.0)

Vector = list[float]
Mesh = dict[str, list[Vector]]


class Case(NamedTuple):
    name: str
    sources: tuple[str, ...]
    arguments: tuple[str, ...] = ()
    # The name of a function in MESHES. "grid" is drawn as patches of three vertices.
    mesh: str = "ring"
    # The oldest desktop and ES versions that must be able to express it.
    since: tuple[int, int] = (110, 100)
    # Whether red and green hold the high and low parts of one number.
    packed: bool = False


def _defined(*macros: str) -> tuple[str, ...]:
    return tuple(f"-D{macro}=1" for macro in macros)


def _specialised(**values: object) -> tuple[str, ...]:
    return tuple(f"--spec={name}={str(value).lower()}" for name, value in values.items())


LIT = ("lit.vert", "lit.frag")
LIBRARY = (f"-I{Path(__file__).resolve().parents[2] / 'shaders/lib'}",)
CASES = [
    Case("lit", LIT),
    Case("lit-full", LIT, _defined("NORMAL_MAP", "OCCLUSION_MAP", "VERTEX_COLOR", "SHADOWS", "CLEARCOAT", "FOG")),
    Case("lit-skinned", LIT, _defined("SKINNED", "EMISSIVE", "ALPHA_TEST")),
    *(Case(name, (f"materials/{name}.glsl",), LIBRARY) for name in ["brick", "mossy_brick", "hot_copper"]),
    Case("skinned", ("skinned.glsl",), _specialised(use_fog=True, bands=4)),
    Case("shadow", ("shadow.glsl",), _defined("SKINNED") + _specialised(cut_out=True), packed=True),
    Case("blur", ("blur.glsl",), _specialised(radius=6), "screen"),
    Case("tonemap", ("tonemap.glsl",), (), "screen"),
    Case("terrain", ("terrain.glsl",), (), "grid", (400, 320)),
]
COMPUTE = Case("particles", ("particles.comp",), since=(430, 310))


def _dot(a: Vector, b: Vector) -> float:
    return sum(x * y for x, y in zip(a, b, strict=False))


def _cross(a: Vector, b: Vector) -> Vector:
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


def _unit(a: Vector) -> Vector:
    return [x / math.hypot(*a) for x in a]


def _transform(matrix: Vector, point: Vector) -> Vector:
    return [_dot(matrix[row::4], point) for row in range(4)]


def _product(a: Vector, b: Vector) -> Vector:
    return [x for column in range(0, 16, 4) for x in _transform(a, b[column : column + 4])]


def _look_from(eye: Vector) -> Vector:
    back = _unit(eye)
    right = _unit(_cross([0, 1, 0], back))
    axes = [right, _cross(back, right), back]
    return [x for i in range(3) for x in (*(axis[i] for axis in axes), 0)] + [*(-_dot(a, eye) for a in axes), 1]


def _turn(angle: float, lift: float = 0.0) -> Vector:
    c, s = math.cos(angle), math.sin(angle)
    return [c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, 0, lift, 0, 1]


EYE = [1.2, 2.1, 4.0]
SUN = _unit([0.6, -0.75, -0.1])
PERSPECTIVE = [2.6, 0, 0, 0, 0, 2.6, 0, 0, 0, 0, -1.2, -1, 0, 0, -2.2, 0]
SUN_BOX = [0.3, 0, 0, 0, 0, 0.3, 0, 0, 0, 0, -0.25, 0, 0, 0, -1, 1]
MODEL = _turn(-0.3)
PARTICLES = [
    {"position": [i * 0.25, i % 5 * 0.125, 1.0], "life": i % 7 * 0.25, "velocity": [1.0, i % 3 - 2.0, 0.5], "drag": 0.5}
    for i in range(100)
]

# Names are distinct across all blocks, so one table serves loose uniforms and members alike.
VALUES: dict[str, Any] = {
    "view_projection": _product(PERSPECTIVE, _look_from(EYE)),
    "eye": EYE,
    "fog_density": 0.07,
    "fog_color": [0.25, 0.3, 0.4],
    "model": MODEL,
    "normal_matrix": [MODEL[4 * column + row] for column in range(3) for row in range(3)],
    "lights": [
        {"position": [0, 0, 0], "range": 0, "direction": SUN, "cone": -1, "color": [2.6, 2.4, 2.1]},
        {"position": [1.6, 0.2, 1.4], "range": 6, "direction": [0, -1, 0], "cone": -1, "color": [0.6, 1.8, 4.0]},
        {"position": [-1.2, 2, 1], "range": 8, "direction": [0, -1, 0], "cone": 0.96, "color": [14, 5, 1]},
    ],
    "light_count": 3,
    "sky_color": [0.14, 0.17, 0.24],
    "ground_color": [0.06, 0.05, 0.04],
    "bones": [_turn(0.12 * i, 0.05 * i) for i in range(24)],
    "light_view_projection": _product(SUN_BOX, _look_from([-4 * x for x in SUN])),
    "shadow_texel": [1 / 256, 1 / 256],
    "shadow_bias": 0.012,
    "base_color": [1.0, 0.95, 0.9, 1.0],
    "emission": [0.1, 0.0, 0.06],
    "metallic": 0.15,
    "roughness": 0.4,
    "clearcoat": 0.7,
    "alpha_cutoff": 0.5,
    "rim_color": [0.3, 0.7, 1.0],
    "texel_size": [1 / 64, 1 / 64],
    "white_balance": [1.1, 0.2, 0.0, 0.0, 0.9, 0.1, 0.05, 0.0, 0.8],
    "exposure": 1.4,
    "bloom_strength": 0.6,
    "saturation": 0.8,
    "detail": 13.0,
    "height_scale": 0.9,
    "gravity": [0.0, -8.0, 0.0],
    "time_step": 0.25,
    "restitution": 0.5,
    "particle_count": 90,
    "alive": 0,
    "particles": PARTICLES,
}


def after_one_step() -> dict[str, Any]:
    """The members of `Particles` after two work groups of particles.comp. The arithmetic is exact."""
    step, moved, alive = VALUES["time_step"], [], 0
    for index, old in enumerate(PARTICLES):
        new = dict(old)
        if index < VALUES["particle_count"] and old["life"] > 0:
            velocity = [v + (g - v * old["drag"]) * step for v, g in zip(old["velocity"], VALUES["gravity"], strict=False)]
            position = [p + v * step for p, v in zip(old["position"], velocity, strict=False)]
            if position[1] < 0:
                position[1] *= -VALUES["restitution"]
                velocity[1] *= -VALUES["restitution"]
            new.update(position=position, velocity=velocity, life=old["life"] - step)
            alive += new["life"] > 0
        moved.append(new)
    return {"alive": alive, "particles": moved}


def _cells(columns: int, rows: int) -> list[tuple[float, float]]:
    corners = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)]
    return [((x + dx) / columns, (y + dy) / rows) for y in range(rows) for x in range(columns) for dx, dy in corners]


def _mesh(vertices: list[dict[str, Vector]]) -> Mesh:
    return {name: [vertex[name] for vertex in vertices] for name in vertices[0]}


def _on_ring(u: float, v: float) -> dict[str, Vector]:
    def tilted(x: float, y: float, z: float) -> Vector:
        return [x, 0.6 * y - 0.8 * z, 0.6 * z + 0.8 * y]

    cu, su, cv, sv = (f(2 * math.pi * t) for t in (u, v) for f in (math.cos, math.sin))
    reach, bend = 0.75 + 0.3 * cv, 0.5 + 0.5 * cu
    return {
        "position": tilted(reach * cu, 0.3 * sv, -reach * su),
        "normal": tilted(cv * cu, sv, -cv * su),
        "tangent": [*tilted(-su, 0, -cu), 1],
        "uv": [u, v],
        "tint": [1, 0.45 + 0.3 * su, 0.15, 1],
        "joints": [1, 9, 0, 23],
        "weights": [0.8 * (1 - bend), 0.8 * bend, 0.15, 0.05],
    }


def _on_floor(u: float, v: float) -> dict[str, Vector]:
    return {
        "position": [4.4 * u - 2.2, -0.9, 2.2 - 4.4 * v],
        "normal": [0, 1, 0],
        "tangent": [1, 0, 0, 1],
        "uv": [u, v],
        "tint": [0.7, 0.75, 0.8, 1],
        "joints": [0, 0, 0, 0],
        "weights": [1, 0, 0, 0],
    }


MESHES: dict[str, Callable[[], Mesh]] = {
    "ring": lambda: _mesh([_on_ring(*at) for at in _cells(40, 20)] + [_on_floor(*at) for at in _cells(4, 4)]),
    "grid": lambda: _mesh([_on_floor(*at) for at in _cells(4, 4)]),
    "screen": lambda: {"corner": [[-1, -1], [3, -1], [-1, 3]]},
}


@cache
def mesh(name: str) -> Mesh:
    """Each attribute's value at each vertex."""
    return MESHES[name]()


def _shadow_map(size: int) -> list[float]:
    """The depth of the ring as the sun sees it."""
    depths = [0.999] * (size * size)
    to_clip = _product(VALUES["light_view_projection"], MODEL)
    points = [[x * 0.5 + 0.5 for x in _transform(to_clip, [*_on_ring(*at)["position"], 1])] for at in _cells(40, 20)]
    for corners in zip(points[0::3], points[1::3], points[2::3], strict=False):
        xs, ys, zs = ([corner[axis] for corner in corners] for axis in range(3))
        for row in range(int(min(ys) * size), int(max(ys) * size) + 1):
            for column in range(int(min(xs) * size), int(max(xs) * size) + 1):
                areas = _cross([x - (column + 0.5) / size for x in xs], [y - (row + 0.5) / size for y in ys])
                if min(areas) > 0 or max(areas) < 0:
                    depths[row * size + column] = min(depths[row * size + column], _dot(areas, zs) / sum(areas))
    return depths


def _albedo(u: float, v: float) -> Vector:
    shade = 0.95 if (int(u * 12) + int(v * 6)) % 2 else 0.72
    return [shade, shade, shade * (0.8 + 0.2 * u), 0.0 if int(u * 16) % 4 == 3 else 1.0]


def _frame(u: float, v: float) -> Vector:
    return [u, 0.9 if math.hypot(u - 0.4, v - 0.6) < 0.25 else 0.1, int(u * 5) % 2 * v, 1]


def _bumps(u: float, v: float) -> Vector:
    return [x * 0.5 + 0.5 for x in _unit([0.2 * math.sin(u * 24 * math.pi), 0.2 * math.sin(v * 12 * math.pi), 1])] + [1]


IMAGES: dict[str, Callable[[float, float], Vector]] = {
    "albedo_map": _albedo,
    "normal_map": _bumps,
    "occlusion_map": lambda u, v: [0.7 + 0.3 * math.cos(v * 2 * math.pi), 0, 0, 1],
    "height_map": lambda u, v: [0.5 + 0.45 * math.sin(u * 8) * math.cos(v * 6), 0, 0, 1],
    "frame": _frame,
    "squares": lambda u, v: [int(u * 8) / 15, int(v * 8) / 15, (int(u * 8) + int(v * 8)) / 15, 1],
    "mirrored": lambda u, v: IMAGES["squares"](1 - u, v),
    "bloom": lambda u, v: [math.exp(-20 * ((u - 0.7) ** 2 + (v - 0.3) ** 2)) * k for k in (1, 0.8, 0.5, 1)],
}


@cache
def texture(name: str) -> tuple[int, bytes]:
    """The side of a square texture, and its texels."""
    if name == "shadow_map":
        size = 256
        texels = [[math.floor(depth * 255) / 255, depth * 255 % 1, 0, 1] for depth in _shadow_map(size)]
    else:
        size = 96
        texels = [IMAGES[name]((x + 0.5) / size, (y + 0.5) / size) for y in range(size) for x in range(size)]
    return size, bytes(round(channel * 255) for texel in texels for channel in texel)
