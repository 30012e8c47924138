"""NumPy arrays as the arguments that the library takes."""

from ctypes import POINTER, c_double
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_FORMATS = {np.dtype(np.uint8): 0, np.dtype(np.uint16): 1, np.dtype(np.float32): 2}  # frag_format


def as_rgba(image: ArrayLike) -> NDArray[Any]:
    """A packed RGBA array from a grey, RGB or RGBA one."""
    pixels = np.asarray(image)
    if pixels.dtype.kind == "f":
        pixels = pixels.astype(np.float32, copy=False)
    if pixels.ndim == 2:
        pixels = pixels[..., np.newaxis]
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4):
        raise ValueError(f"an image has the shape (height, width[, 3 or 4]), not {pixels.shape}")
    if pixels.shape[2] == 4:
        return np.ascontiguousarray(pixels)
    opaque = np.iinfo(pixels.dtype).max if pixels.dtype.kind == "u" else 1
    rgba = np.full((*pixels.shape[:2], 4), opaque, pixels.dtype)
    rgba[..., :3] = pixels
    return rgba


def image_arguments(pixels: NDArray[Any]) -> tuple[object, ...]:
    """The address, width, height, stride and format. The caller keeps the array alive."""
    if pixels.dtype not in _FORMATS:
        raise TypeError(f"pixels are uint8, uint16 or float32, not {pixels.dtype}")
    if pixels.ndim != 3 or pixels.shape[2] != 4 or not pixels.flags.c_contiguous:
        raise ValueError("pixels must be one contiguous array of the shape (height, width, 4)")
    return pixels.ctypes.data, pixels.shape[1], pixels.shape[0], 0, _FORMATS[pixels.dtype]


def number_arguments(value: ArrayLike) -> tuple[object, int]:
    """A pointer, which keeps the doubles alive, and their count."""
    numbers = np.ascontiguousarray(value, np.float64)
    return numbers.ctypes.data_as(POINTER(c_double)), numbers.size
