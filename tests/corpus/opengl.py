"""Draws a pair of shaders on llvmpipe, through ctypes and so with no code of softfrag's."""

import ctypes
import os
import re
from collections.abc import Callable
from ctypes import byref, c_char_p, c_float, c_int, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np

FLOAT, INT, UNSIGNED_INT, UNSIGNED_BYTE = 0x1406, 0x1404, 0x1405, 0x1401
VERTEX_SHADER, FRAGMENT_SHADER, LINK_STATUS = 0x8B31, 0x8B30, 0x8B82
UNIFORM, UNIFORM_BLOCK, PROGRAM_INPUT, ACTIVE_RESOURCES = 0x92E1, 0x92E2, 0x92E3, 0x92F5
TYPE, ARRAY_SIZE, OFFSET, BLOCK_INDEX, ARRAY_STRIDE, MATRIX_STRIDE = range(0x92FA, 0x9300)
DATA_SIZE, LOCATION = 0x9303, 0x930E
ARRAY_BUFFER, ELEMENT_BUFFER, UNIFORM_BUFFER, STATIC_DRAW = 0x8892, 0x8893, 0x8A11, 0x88E4
FRAMEBUFFER, RENDERBUFFER, COLOR_ATTACHMENT, DEPTH_ATTACHMENT = 0x8D40, 0x8D41, 0x8CE0, 0x8D00
RGBA, RGBA8, DEPTH, DEPTH_32F = 0x1908, 0x8058, 0x1902, 0x8CAC
TEXTURE_1D, TEXTURE_2D, TEXTURE_3D, CUBE, ARRAY_2D = 0x0DE0, 0x0DE1, 0x806F, 0x8513, 0x8C1A
RECTANGLE, CUBE_ARRAY = 0x84F5, 0x9009

# By OpenGL's number: the scalar, rows and columns.
NUMBERS = {FLOAT: ("f", 1, 1), INT: ("i", 1, 1), UNSIGNED_INT: ("ui", 1, 1),
           **{0x8B50 + n: ("f", 2 + n, 1) for n in range(3)},
           **{0x8B53 + n: ("i", 2 + n, 1) for n in range(3)},
           **{0x8DC6 + n: ("ui", 2 + n, 1) for n in range(3)},
           **{0x8B56 + n: ("i", 1 + n, 1) for n in range(4)},
           **{0x8B5A + n: ("f", 2 + n, 2 + n) for n in range(3)},
           **{0x8B65 + n: ("f", rows, columns) for n, (columns, rows)
              in enumerate([(2, 3), (2, 4), (3, 2), (3, 4), (4, 2), (4, 3)])}}
SAMPLERS = {0x8B5D: TEXTURE_1D, 0x8B5E: TEXTURE_2D, 0x8B5F: TEXTURE_3D, 0x8B60: CUBE,
            0x8B63: RECTANGLE, 0x8DC1: ARRAY_2D, 0x900C: CUBE_ARRAY}
SHADOWS = {0x8B62: TEXTURE_2D, 0x8DC4: ARRAY_2D, 0x8DC5: CUBE}
DTYPES = {"f": np.float32, "i": np.int32, "ui": np.uint32}


class Refused(Exception):
    """llvmpipe cannot compile or link the shaders."""


@dataclass(frozen=True)
class Resource:
    program: int
    name: str
    type: int
    length: int
    location: int
    block: int = -1
    offset: int = 0
    array_stride: int = 0
    matrix_stride: int = 0


def load_mesa() -> ctypes.CDLL:
    """From the prefix in MESA, or else from the system. Variables start at zero."""
    os.environ.update(LIBGL_ALWAYS_SOFTWARE="true", GALLIUM_DRIVER="llvmpipe", LP_NUM_THREADS="0",
                      MESA_SHADER_CACHE_DISABLE="true", MESA_DEBUG="silent", glsl_zero_init="true",
                      MESA_GL_VERSION_OVERRIDE="4.6COMPAT", MESA_GLSL_VERSION_OVERRIDE="460")
    if os.environ.get("MESA"):
        ctypes.CDLL(f"{os.environ['MESA']}/lib/libEGL_mesa.so.0")
    return ctypes.CDLL("libEGL.so.1")


class OpenGL:
    """A current context. `gl.Clear(...)` calls glClear."""

    def __init__(self) -> None:
        self.egl = egl = load_mesa()
        for function in (egl.eglGetPlatformDisplay, egl.eglCreateContext, egl.eglGetProcAddress):
            function.restype = c_void_p
        surfaceless, opengl_api = 0x31DD, 0x30A2
        display = c_void_p(egl.eglGetPlatformDisplay(surfaceless, None, None))
        if not (egl.eglInitialize(display, None, None) and egl.eglBindAPI(opengl_api)
                and egl.eglMakeCurrent(display, None, None,
                                       c_void_p(egl.eglCreateContext(display, None, None, None)))):
            raise SystemExit("llvmpipe gives no OpenGL context")

    def __getattr__(self, name: str) -> Callable[..., Any]:
        result = c_char_p if name == "GetString" else c_int
        function = ctypes.CFUNCTYPE(result)(self.egl.eglGetProcAddress(f"gl{name}".encode()))
        return lambda *arguments: function(*(
            each.ctypes.data_as(c_void_p) if isinstance(each, np.ndarray)
            else c_float(each) if isinstance(each, float) else each for each in arguments))

    def new(self, kind: str) -> int:
        name = c_int()
        getattr(self, f"Gen{kind}s")(1, byref(name))
        return name.value

    def link(self, stages: dict[int, str], separable: bool) -> int:
        program = self.CreateProgram()
        self.ProgramParameteri(program, 0x8258, separable)
        for stage, text in stages.items():
            shader = self.CreateShader(stage)
            self.ShaderSource(shader, 1, byref(c_char_p(text.encode())), None)
            self.CompileShader(shader)
            self.AttachShader(program, shader)
        self.LinkProgram(program)
        linked, log = c_int(), ctypes.create_string_buffer(300)
        self.GetProgramiv(program, LINK_STATUS, byref(linked))
        self.GetProgramInfoLog(program, len(log), None, log)
        if not linked.value:
            raise Refused(log.value.decode(errors="replace"))
        return int(program)

    def use(self, vertex: str, fragment: str, by_location: bool) -> list[int]:
        """Gives the programs, of which the first has the vertex stage."""
        stages = {VERTEX_SHADER: vertex, FRAGMENT_SHADER: fragment}
        if not by_location:
            self.UseProgram(program := self.link(stages, False))
            return [program]
        programs = [self.link({stage: text}, True) for stage, text in stages.items()]
        self.BindProgramPipeline(pipeline := self.new("ProgramPipeline"))
        for bit, program in enumerate(programs, 1):
            self.UseProgramStages(pipeline, bit, program)
        return programs

    def described(self, program: int, interface: int, wanted: list[int]) -> list[Any]:
        """The name and these properties of each of a program's resources."""
        count, name, found = c_int(), ctypes.create_string_buffer(256), []
        self.GetProgramInterfaceiv(program, interface, ACTIVE_RESOURCES, byref(count))
        for index in range(count.value):
            values = np.zeros(len(wanted), np.int32)
            self.GetProgramResourceName(program, interface, index, len(name), None, name)
            self.GetProgramResourceiv(program, interface, index, len(wanted),
                                      np.array(wanted, np.int32), len(wanted), None, values)
            found.append([re.sub(r"\[0\]$", "", name.value.decode()), *map(int, values)])
        return found

    def attributes(self, program: int) -> list[Resource]:
        return [Resource(program, *each) for each
                in self.described(program, PROGRAM_INPUT, [TYPE, ARRAY_SIZE, LOCATION])]

    def uniforms(self, program: int) -> list[Resource]:
        """Also gives each uniform block a buffer, whose binding is its index."""
        for index, (_, size) in enumerate(self.described(program, UNIFORM_BLOCK, [DATA_SIZE])):
            self.UniformBlockBinding(program, index, index)
            self.BindBufferBase(UNIFORM_BUFFER, index, self.new("Buffer"))
            self.BufferData(UNIFORM_BUFFER, c_void_p(size), np.zeros(size, np.uint8), STATIC_DRAW)
        wanted = [TYPE, ARRAY_SIZE, LOCATION, BLOCK_INDEX, OFFSET, ARRAY_STRIDE, MATRIX_STRIDE]
        return [Resource(program, *each) for each in self.described(program, UNIFORM, wanted)]

    def set(self, uniform: Resource, index: int, numbers: np.ndarray) -> None:
        scalar, rows, columns = NUMBERS[uniform.type]
        values = np.ascontiguousarray(numbers, DTYPES[scalar]).reshape(columns, rows)
        if uniform.block >= 0:
            buffer = c_int()
            self.GetIntegeri_v(0x8A28, uniform.block, byref(buffer))
            for column, vector in enumerate(values):
                at = uniform.offset + index * uniform.array_stride + column * uniform.matrix_stride
                self.NamedBufferSubData(buffer, c_void_p(at), c_void_p(4 * rows), vector)
        elif columns > 1:
            shape = f"{columns}" + f"x{rows}" * (rows != columns)
            getattr(self, f"ProgramUniformMatrix{shape}fv")(
                uniform.program, uniform.location + index, 1, 0, values)
        else:
            getattr(self, f"ProgramUniform{rows}{scalar}v")(
                uniform.program, uniform.location + index, 1, values)

    def bind(self, sampler: Resource, index: int, unit: int, layers: np.ndarray | None) -> None:
        """`layers` is RGBA8, by layer, row and column. A shadow's depth is the red."""
        self.ProgramUniform1i(sampler.program, sampler.location + index, unit)
        if layers is None:
            return
        shadow = sampler.type in SHADOWS
        target = (SHADOWS | SAMPLERS)[sampler.type]
        self.ActiveTexture(0x84C0 + unit)
        self.BindTexture(target, self.new("Texture"))
        count, height, width, _ = layers.shape
        texels = np.ascontiguousarray(layers[..., 0] / np.float32(255) if shadow else layers)
        stored, given = (DEPTH_32F, (DEPTH, FLOAT)) if shadow else (RGBA8, (RGBA, UNSIGNED_BYTE))
        if target == TEXTURE_1D:
            self.TexImage1D(target, 0, stored, width, 0, *given, texels)
        elif target in (TEXTURE_3D, ARRAY_2D, CUBE_ARRAY):
            self.TexImage3D(target, 0, stored, width, height, count, 0, *given, texels)
        else:
            for face, layer in enumerate(texels):
                self.TexImage2D(0x8515 + face if target == CUBE else target, 0, stored, width,
                                height, 0, *given, layer)
        linear, trilinear, min_filter = 0x2601, 0x2703, 0x2801
        compare_mode, by_reference = 0x884C, 0x884E
        if shadow or target == RECTANGLE:
            self.TexParameteri(target, min_filter, linear)
            self.TexParameteri(target, compare_mode, by_reference * shadow)
        else:
            self.GenerateMipmap(target)
            self.TexParameteri(target, min_filter, trilinear)

    def feed(self, attribute: Resource, numbers: np.ndarray) -> None:
        """`numbers` has a row for each vertex."""
        scalar, _, columns = NUMBERS[attribute.type]
        for column, part in enumerate(np.split(numbers, columns, axis=1)):
            values = np.ascontiguousarray(part, DTYPES[scalar])
            location = attribute.location + column
            self.BindBuffer(ARRAY_BUFFER, self.new("Buffer"))
            self.BufferData(ARRAY_BUFFER, c_void_p(values.nbytes), values, STATIC_DRAW)
            self.EnableVertexAttribArray(location)
            if scalar == "f":
                self.VertexAttribPointer(location, values.shape[1], FLOAT, 0, 0, None)
            else:
                self.VertexAttribIPointer(location, values.shape[1], INT, 0, None)

    def draw(self, triangles: np.ndarray, size: tuple[int, int], depth_test: bool) -> bytes:
        """RGBA8, from the top row down."""
        self.BindFramebuffer(FRAMEBUFFER, self.new("Framebuffer"))
        for attachment, stored in ((COLOR_ATTACHMENT, RGBA8), (DEPTH_ATTACHMENT, DEPTH_32F)):
            self.BindRenderbuffer(RENDERBUFFER, buffer := self.new("Renderbuffer"))
            self.RenderbufferStorage(RENDERBUFFER, stored, *size)
            self.FramebufferRenderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, buffer)
        seamless_cubes, depth, less_or_equal = 0x884F, 0x0B71, 0x0203
        self.Enable(seamless_cubes)
        if depth_test:
            self.Enable(depth)
        self.DepthFunc(less_or_equal)
        self.Viewport(0, 0, *size)
        self.Clear(0x4100)
        self.DrawElements(4, triangles.size, UNSIGNED_INT, triangles.astype(np.uint32))
        if fault := self.GetError():
            raise Refused(f"OpenGL error {fault:#x}")
        pixels = np.zeros((size[1], size[0], 4), np.uint8)
        self.ReadPixels(0, 0, *size, RGBA, UNSIGNED_BYTE, pixels)
        return pixels[::-1].tobytes()
