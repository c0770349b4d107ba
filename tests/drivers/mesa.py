"""An OpenGL or OpenGL ES context on Mesa's software driver, with no display."""

import ctypes
import os
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int, c_uint, c_void_p
from typing import Any

from host import DriverError

SHADER_TYPES = {"vert": 0x8B31, "tesc": 0x8E88, "tese": 0x8E87, "geom": 0x8DD9, "frag": 0x8B30, "comp": 0x91B9}
COMPILE_STATUS, LINK_STATUS = 0x8B81, 0x8B82
GL_OF_GLSL = {110: 20, 120: 21, 130: 30, 140: 31, 150: 32}

EGL_PLATFORM_SURFACELESS, EGL_OPENGL_ES_API, EGL_OPENGL_API = 0x31DD, 0x30A0, 0x30A2
EGL_MAJOR_VERSION, EGL_MINOR_VERSION, EGL_NONE = 0x3098, 0x30FB, 0x3038


def ints(*values: int) -> ctypes.Array[c_int]:
    return (c_int * len(values))(*values)


class Context:
    """`context.Clear(...)` calls glClear, and raises if that sets an error.

    Mesa gives its newest version whatever is asked for, unless the environment pins one. It reads that once,
    so a process can have only one context.
    """

    def __init__(self, es: bool, glsl: int) -> None:
        self.es, self.glsl = es, glsl
        major, minor = divmod(max(glsl // 10, 20) if es else GL_OF_GLSL.get(glsl, glsl // 10), 10)
        os.environ.update(LIBGL_ALWAYS_SOFTWARE="1", LP_NUM_THREADS="0", MESA_SHADER_CACHE_DISABLE="true")
        # Pictures are small, so compiling takes longer than drawing.
        os.environ["GALLIVM_PERF"] = "nopt"
        # LLVM aborts on some shaders with AVX-512.
        os.environ["GALLIUM_OVERRIDE_CPU_CAPS"] = "avx"
        if es:
            os.environ["MESA_GLES_VERSION_OVERRIDE"] = f"{major}.{minor}"
        else:
            os.environ.update(MESA_GL_VERSION_OVERRIDE=f"{major}.{minor}", MESA_GLSL_VERSION_OVERRIDE=str(glsl))
        egl = self._egl = ctypes.CDLL("libEGL.so.1")
        for function in (egl.eglGetPlatformDisplay, egl.eglCreateContext, egl.eglGetProcAddress):
            function.restype = c_void_p
        display = c_void_p(egl.eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS, None, None))
        api = EGL_OPENGL_ES_API if es else EGL_OPENGL_API
        if not egl.eglInitialize(display, None, None) or not egl.eglBindAPI(api):
            raise DriverError(f"EGL did not start: {egl.eglGetError():#x}")
        version = ints(EGL_MAJOR_VERSION, major, EGL_MINOR_VERSION, minor, EGL_NONE)
        context = c_void_p(egl.eglCreateContext(display, None, None, version))
        if not context or not egl.eglMakeCurrent(display, None, None, context):
            raise DriverError(f"no context of version {major}.{minor}: {egl.eglGetError():#x}")

    def function(self, name: str, result: Any = c_int) -> Callable[..., Any]:
        return ctypes.CFUNCTYPE(result)(self._egl.eglGetProcAddress(f"gl{name}".encode()))

    def __getattr__(self, name: str) -> Callable[..., int]:
        function, get_error = self.function(name), self.function("GetError")

        def checked(*arguments: Any) -> int:
            result: int = function(*arguments)
            if error := get_error():
                raise DriverError(f"gl{name} set error {error:#x}")
            return result

        return checked

    def new(self, kind: str) -> int:
        """A new name from `glGen<kind>`."""
        name = c_uint()
        getattr(self, f"Gen{kind}")(1, byref(name))
        return name.value

    def program(self, stages: dict[str, bytes], before_linking: Callable[[int], None] = lambda _: None) -> int:
        """Compiles and links sources, given by the extension of their stage."""
        program = self.CreateProgram()
        for extension, source in stages.items():
            shader = self.CreateShader(SHADER_TYPES[extension])
            self.ShaderSource(shader, 1, byref(c_char_p(source)), None)
            self.CompileShader(shader)
            self._require("Shader", shader, COMPILE_STATUS)
            self.AttachShader(program, shader)
        before_linking(program)
        self.LinkProgram(program)
        self._require("Program", program, LINK_STATUS)
        return program

    def _require(self, kind: str, name: int, status: int) -> None:
        passed, log = c_int(), ctypes.create_string_buffer(4096)
        getattr(self, f"Get{kind}iv")(name, status, byref(passed))
        if not passed:
            getattr(self, f"Get{kind}InfoLog")(name, len(log), None, log)
            raise DriverError(log.value.decode())
