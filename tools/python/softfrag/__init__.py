"""Renders fragment shaders on the CPU into NumPy arrays, with the same pixels on every machine.

    pixels = softfrag.render("waves.glsl", size=(640, 360), time=2, uniforms={"gain": 1.5})
"""

from __future__ import annotations

import itertools
import os
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from ctypes import byref, c_char_p, c_void_p
from dataclasses import dataclass
from typing import Any, Union

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._arrays import as_rgba, image_arguments, number_arguments
from ._library import Error, c_text, call, library

__all__ = ["Error", "Param", "Shader", "render"]
__version__: str = library.frag_version().decode()

Text = Union[str, "os.PathLike[str]"]
Value = Union[Text, ArrayLike]
Option = Union[Text, float, Sequence[Text], None]

_SAMPLERS = ("texture", "cubemap", "volume", "texture array")


@dataclass(frozen=True)
class Param:
    """A parameter or uniform. The fields are those of frag_param."""

    name: str
    type: str
    role: str
    help: str
    choices: tuple[str, ...]
    count: int
    rows: int
    columns: int
    length: int
    channel: int
    min: float
    max: float
    used: bool


def _describe(param: int) -> Param:
    def text(field: bytes) -> str:
        return str(library.frag_param_text(param, field).decode())

    def number(field: bytes) -> float:
        return float(library.frag_param_number(param, field))

    return Param(
        name=text(b"name"), type=text(b"type"), role=text(b"role"), help=text(b"help"),
        choices=tuple(filter(None, text(b"choices").split("|"))),
        count=int(number(b"count")), rows=int(number(b"rows")), columns=int(number(b"columns")),
        length=int(number(b"length")), channel=int(number(b"channel")),
        min=number(b"min"), max=number(b"max"), used=not number(b"unused"))


def _words(options: Mapping[str, Option]) -> Iterator[bytes]:
    for name, option in options.items():
        for value in option if isinstance(option, (list, tuple)) else [option]:
            if isinstance(value, os.PathLike):
                value = os.fspath(value)
            if isinstance(value, (bool, np.bool_)):
                value = int(value)
            if value is not None:
                yield c_text(f"{name}={value}")


class Shader:
    """A shader with its parameters, files and state, for rendering many frames.

    `source` is an effect's name, a file, a project, or GLSL or a project's JSON as text. The
    options are those of frag_program_open_with, such as aa=2, define=["A=1"] or mesh="a.obj".
    Calls on one Shader take turns; different ones render at the same time.
    """

    def __init__(self, source: Text, uniforms: Mapping[str, Value] | None = None,
                 **options: Option) -> None:
        given = dict(uniforms or {})
        # Files go in with the options, as their kinds decide what an iChannel is declared as.
        texts = {name: os.fspath(value) for name, value in given.items()
                 if isinstance(value, (str, os.PathLike))}
        words = [*_words({"from": "name" if isinstance(source, os.PathLike) else None, **options}),
                 *_words({"set": [f"{name}={text}" for name, text in texts.items()],
                          "later": [name for name in given if name not in texts]})]
        self._lock = threading.Lock()
        self._program = c_void_p()
        call("frag_program_open_with", byref(self._program), c_text(source),
             (c_char_p * (len(words) + 1))(*words))
        self._free = weakref.finalize(self, library.frag_program_free, self._program)
        self._free.atexit = False  # a daemon thread may still be rendering

        addresses = (library.frag_program_param(self._program, i) for i in itertools.count())
        described = map(_describe, itertools.takewhile(bool, addresses))
        self.params: Mapping[str, Param] = {param.name: param for param in described}
        self.notes: list[str] = (
            library.frag_program_notes(self._program).decode(errors="replace").splitlines())
        self.update({name: value for name, value in given.items() if name not in texts})

    def _call(self, function: str, *arguments: object) -> None:
        with self._lock:
            if not self._free.alive:
                raise ValueError("the shader is closed")
            call("frag_program_" + function, self._program, *arguments)

    def set(self, name: str, value: Value, sampler: str = "") -> None:
        """Takes numbers, an image with its top row first, or text such as a file's name.

        `sampler` holds an image's options, such as "nearest:clamp".
        """
        if isinstance(value, (str, os.PathLike)):
            text = c_text(value) + (b":" + c_text(sampler) if sampler else b"")
            self._call("set_text", c_text(name), text)
        elif name in self.params and self.params[name].type in _SAMPLERS:
            pixels = as_rgba(value)
            self._call("set_pixels", c_text(name), *image_arguments(pixels), c_text(sampler))
        else:
            self._call("set_numbers", c_text(name), *number_arguments(value))

    def update(self, uniforms: Mapping[str, Value]) -> None:
        for name, value in uniforms.items():
            self.set(name, value)

    def get(self, name: str, time: float = 0) -> NDArray[np.float64]:
        """A parameter's numbers at a time."""
        values = np.zeros(self.params[name].count if name in self.params else 1)
        self._call("get_numbers", c_text(name), time, *number_arguments(values))
        return values

    def add_key(self, name: str, time: float, value: ArrayLike) -> None:
        self._call("add_key", c_text(name), time, *number_arguments(value))

    def clear_keys(self, name: str) -> None:
        self._call("clear_keys", c_text(name))

    def render(self, size: tuple[int, int] = (1280, 720), time: float = 0,
               uniforms: Mapping[str, Value] | None = None, dtype: DTypeLike = "uint8",
               out: NDArray[Any] | None = None) -> NDArray[Any]:
        """One frame, of the shape (height, width, 4) with its top row first.

        The uniforms stay set. `out` is an array to fill, which then gives the size and the dtype.
        """
        self.update(uniforms or {})
        width, height = size
        pixels = np.empty((height, width, 4), dtype) if out is None else out
        if not pixels.flags.writeable:
            raise ValueError("out is read-only")
        self._call("render_pixels", time, *image_arguments(pixels))
        return pixels

    def close(self) -> None:
        """Frees the shader now, which otherwise happens when it is collected."""
        with self._lock:
            self._free()

    def __enter__(self) -> Shader:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def render(source: Text, size: tuple[int, int] = (1280, 720), time: float = 0,
           uniforms: Mapping[str, Value] | None = None, dtype: DTypeLike = "uint8",
           **options: Option) -> NDArray[Any]:
    """Opens a Shader, and renders one frame of it."""
    with Shader(source, uniforms, **options) as shader:
        return shader.render(size, time, dtype=dtype)
