"""Generated media under the names of Shadertoy's stock files, for both renderers to read."""

import struct
import zlib
from pathlib import Path

import numpy as np

# The stock noise files, by the start of their names: side and channels. Shaders rely on both.
WHITE_NOISE = {
    "0a405623": (64, 1), "0c7bf5fe": (256, 1), "85a6d686": (8, 1),
    "3083c722": (64, 4), "f735bee5": (256, 4), "cb49c003": (1024, 4),
    "27012b4e": (32, 1), "aea6b99d": (32, 4),
}
PEBBLES = "ad56fba9"
PHOTO_SIDE, FACE_SIDE = 512, 128


def generator(name: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(name.encode()))


def clouds(name: str, side: int, channels: int) -> np.ndarray:
    """A picture that tiles, with a photograph's falling spectrum."""
    frequencies = np.fft.fftfreq(side, 1 / side)
    falloff = 1 / (1 + np.hypot(*np.meshgrid(frequencies, frequencies))) ** 1.6
    noise = generator(name).normal(size=(channels, side, side))
    planes = np.fft.ifft2(np.fft.fft2(noise) * falloff).real.transpose(1, 2, 0)
    return np.clip(128 + 50 * (planes - planes.mean()) / planes.std(), 0, 255).astype(np.uint8)


def white_noise(name: str, dimensions: int) -> np.ndarray:
    side, channels = WHITE_NOISE.get(name[:8], (32, 4))
    return generator(name).integers(0, 256, (side,) * dimensions + (channels,), np.uint8)


def to_rgba(texels: np.ndarray) -> np.ndarray:
    """As OpenGL fills missing channels, so one channel is red."""
    rgba = np.zeros(texels.shape[:-1] + (4,), np.uint8)
    rgba[..., 3] = 255
    rgba[..., : texels.shape[-1]] = texels
    return rgba


def write_pam(path: Path, pixels: np.ndarray) -> None:
    height, width, depth = pixels.shape
    kind = {1: "GRAYSCALE", 3: "RGB", 4: "RGB_ALPHA"}[depth]
    header = f"P7\nWIDTH {width}\nHEIGHT {height}\nDEPTH {depth}\nMAXVAL 255\nTUPLTYPE {kind}\n"
    path.write_bytes(f"{header}ENDHDR\n".encode() + pixels.tobytes())


def make_texture(path: Path, flip: bool) -> np.ndarray:
    if path.name[:8] in WHITE_NOISE:
        pixels = white_noise(path.name, 2)
    else:
        pixels = clouds(path.name, PHOTO_SIDE, 1 if path.name.startswith(PEBBLES) else 3)
    write_pam(path, pixels)
    return pixels[None, ::-1] if flip else pixels[None]


def make_cubemap(path: Path, flip: bool) -> np.ndarray:
    paths = [path] + [path.with_stem(f"{path.stem}_{face}") for face in range(1, 6)]
    faces = np.stack([clouds(face.name, FACE_SIDE, 3) for face in paths])
    for face, pixels in zip(paths, faces):
        write_pam(face, pixels)
    return faces[[0, 1, 3, 2, 4, 5], ::-1] if flip else faces


def make_volume(path: Path, _flip: bool) -> np.ndarray:
    texels = white_noise(path.name, 3)
    path.write_bytes(struct.pack("<4s3I2BH", b"BIN", *texels.shape, 0, 0) + texels.tobytes())
    return texels


def make_keyboard(_path: Path, _flip: bool) -> np.ndarray:
    return np.zeros((1, 3, 256, 1), np.uint8)


def make_silence(_path: Path, _flip: bool) -> np.ndarray:
    texels = np.zeros((1, 2, 512, 1), np.uint8)
    texels[0, 1] = 128
    return texels


MAKERS = {"texture": make_texture, "cubemap": make_cubemap, "volume": make_volume,
          "keyboard": make_keyboard}


def provide(folder: Path, kind: str, name: str, flip: bool) -> tuple[Path, list[int]]:
    """Writes softfrag's file for an input. Returns llvmpipe's, and its width, height and depth."""
    if kind not in MAKERS:
        name = "silence"
    stem = f"{kind}-{name}-{flip:d}"
    if not any(folder.glob(f"{stem}@*")):
        texels = to_rgba(MAKERS.get(kind, make_silence)(folder / name, flip))
        depth, height, width, _ = texels.shape
        size = f"{width}x{height}x{depth if kind == 'volume' else 1}"
        (folder / f"{stem}@{size}").write_bytes(texels.tobytes())
    path = next(folder.glob(f"{stem}@*"))
    return path, [int(side) for side in path.name.split("@")[1].split("x")]


def photo(folder: Path, number: int, size: tuple[int, int], upright: bool, holes: bool
          ) -> tuple[Path, Path]:
    """Clouds with sharp-edged discs, which `holes` makes transparent. Returns softfrag's file and
    llvmpipe's."""
    width, height = size
    path = folder / f"photo{number}-{width}x{height}{'-holes' * holes}.pam"
    texels = path.with_suffix(f".{upright:d}.photo")
    if not texels.exists():
        pixels = to_rgba(clouds(f"photo{number}", max(size), 3)[:height, :width])
        y, x = np.mgrid[:height, :width] / height
        discs = np.hypot((x + 0.1 * number) % 0.6 - 0.3, (y + 0.2 * x) % 0.5 - 0.25) < 0.12
        pixels[discs] = 0 if holes else pixels[discs] // 4 + (190, 150, 20 + 40 * number, 192)
        folder.mkdir(parents=True, exist_ok=True)
        write_pam(path, pixels if holes else pixels[..., :3])
        texels.write_bytes((pixels[::-1] if upright else pixels).tobytes())
    return path, texels
