"""Loads the C library, and declares the part of <softfrag/program.h> that needs no struct."""

import os
import sys
from ctypes import (CDLL, POINTER, c_char_p, c_double, c_int, c_ssize_t, c_void_p,
                    create_string_buffer)
from pathlib import Path
from typing import Union

_ERROR_SIZE = 1024


class Error(RuntimeError):
    """A failure in the library, with its message."""


def _load() -> CDLL:
    """The library that the environment names, or that pip built, or else the installed one."""
    bundled = Path(__file__).with_name("libsoftfrag.so")
    installed = "libsoftfrag.dylib" if sys.platform == "darwin" else bundled.name
    usual = str(bundled) if bundled.exists() else installed
    try:
        return CDLL(os.environ.get("SOFTFRAG_LIBRARY") or usual)
    except OSError as error:
        raise ImportError(f"{error}; install with pip, or set SOFTFRAG_LIBRARY") from None


library = _load()

_image = [c_void_p, c_int, c_int, c_ssize_t, c_int]
_numbers = [POINTER(c_double), c_int]
for _name, _result, _arguments in [
    ("version", c_char_p, []),
    ("param_text", c_char_p, [c_void_p, c_char_p]),
    ("param_number", c_double, [c_void_p, c_char_p]),
    ("program_open_with", c_int, [POINTER(c_void_p), c_char_p, POINTER(c_char_p), c_void_p]),
    ("program_free", None, [c_void_p]),
    ("program_param", c_void_p, [c_void_p, c_int]),
    ("program_notes", c_char_p, [c_void_p]),
    ("program_set_text", c_int, [c_void_p, c_char_p, c_char_p, c_void_p]),
    ("program_set_numbers", c_int, [c_void_p, c_char_p, *_numbers, c_void_p]),
    ("program_set_pixels", c_int, [c_void_p, c_char_p, *_image, c_char_p, c_void_p]),
    ("program_get_numbers", c_int, [c_void_p, c_char_p, c_double, *_numbers, c_void_p]),
    ("program_add_key", c_int, [c_void_p, c_char_p, c_double, *_numbers, c_void_p]),
    ("program_clear_keys", c_int, [c_void_p, c_char_p, c_void_p]),
    ("program_render_pixels", c_int, [c_void_p, c_double, *_image, c_void_p]),
]:
    _function = getattr(library, "frag_" + _name)
    _function.restype, _function.argtypes = _result, _arguments


def call(name: str, *arguments: object) -> None:
    """Calls a function that takes a frag_error last, and raises its failure."""
    error = create_string_buffer(_ERROR_SIZE)
    if getattr(library, name)(*arguments, error):
        raise Error(error.value.decode(errors="replace"))


def c_text(text: Union[str, "os.PathLike[str]"]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError("a name or a source cannot hold a zero byte")
    return encoded
