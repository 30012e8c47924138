"""What a host's wrapper makes of one shader: a script for llvmpipe, as described in
tests/peer/llvmpipe_script.h, and the values that a user would give softfrag."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import media

FPS = 60
STILL_FRAME, LAST_STEPPED_FRAME = 600, 10
BLACK, MAGENTA = (0, 0, 0), (255, 0, 255)
HIGH_PRECISION = "precision highp int; precision highp sampler2D;\n"

Value = float | Iterable[float]


class Unreadable(Exception):
    """The host would refuse the file before compiling it."""


@dataclass(frozen=True)
class Settings:
    width: int
    height: int
    host_source: Path | None  # a checkout of the host, for the GLSL that it adds to shaders
    vary: bool  # whether to move parameters from their defaults
    timed_frames: int  # for the benchmark: draw this many from frame 0, whatever the shader


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig", "replace").replace("\r\n", "\n")
    except OSError as error:
        raise Unreadable(error) from error


def without_comments(source: str) -> str:
    return re.sub(r"//[^\n]*|/\*.*?\*/", " ", source, flags=re.S)


def mentions(source: str, name: str) -> int:
    return len(re.findall(rf"\b{name}\b", without_comments(source)))


def declared(source: str, glsl_type: str) -> list[str]:
    """The names of the uniforms of a type, but for arrays."""
    lists = re.findall(rf"\buniform\s+(?:\w+p\s+)?{glsl_type}\s+([\w\s,]+);",
                       without_comments(source))
    return list(dict.fromkeys(name for each in lists for name in re.findall(r"\w+", each)))


def full_precision(source: str) -> str:
    """Desktop GPUs ignore low precision, and Mesa does not."""
    return re.sub(r"\b(mediump|lowp)\b", "highp", source)


def as_webgl(vertex: str, fragment: str) -> list[tuple[str, str]]:
    """GLSL ES 1.00, or else desktop GLSL: unlike Mesa, a browser lets a global start from a
    uniform."""
    fragment = re.sub(r"#version 100\b", "", fragment)
    return [(f"#version {each}\n{vertex}", f"#version {each}\n{HIGH_PRECISION}{fragment}")
            for each in (100, 130)]


def numbers(value: Value) -> list[str]:
    return [f"{float(each):.9g}" for each in np.ravel(value)]


@dataclass
class Script:
    folder: Path
    settings: Settings
    backdrop: tuple[int, int, int] = BLACK  # what the host lays the picture over
    opaque: bool = False  # whether it ignores alpha
    last_frame: int = 0
    values: dict[str, str] = field(default_factory=dict)  # for softfrag's -p
    channels: list[Path] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    images: dict[str, tuple[int, int, str]] = field(default_factory=dict)
    leaving_gaps: set[str] = field(default_factory=set)

    @property
    def size(self) -> tuple[int, int]:
        return self.settings.width, self.settings.height

    def host_file(self, name: str) -> str:
        if not self.settings.host_source:
            raise SystemExit(f"--host-source must name the checkout that has {name}")
        return (self.settings.host_source / name).read_text()

    def frames(self, stepped: bool) -> Iterator[tuple[int, float]]:
        """Each frame's number and time. Only a shader that keeps state starts from frame 0."""
        self.last_frame = LAST_STEPPED_FRAME if stepped else STILL_FRAME
        timed = self.settings.timed_frames
        for frame in range(timed) if timed else range(0 if stepped else STILL_FRAME,
                                                      self.last_frame + 1):
            yield frame, frame / FPS

    def image(self, name: str, size: tuple[int, int], style: str, file: str = "-") -> None:
        """`style` is the format, the filter and the wrap."""
        self.images[name] = (*size, style)
        self.lines.append(f"image {name} {size[0]} {size[1]} {style} {file}")

    def pixels(self, name: str, rows: np.ndarray, style: str) -> None:
        """An image from RGBA8 rows, the first of which lies at v = 0."""
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / f"{name}.texels").write_bytes(rows.tobytes())
        self.image(name, (rows.shape[1], rows.shape[0]), style, f"{name}.texels")

    def load(self, name: str, path: Path, style: str) -> None:
        """An upright image from a file, which ImageMagick decodes."""
        run = subprocess.run(["convert", f"{path}[0]", "-depth", "8", "-flip", "-alpha", "set",
                              "-print", "%w %h\n", "rgba:-"], capture_output=True, check=False)
        if run.returncode:
            raise Unreadable(f"cannot read {path}")
        size, texels = run.stdout.split(b"\n", 1)
        width, height = map(int, size.split())
        self.pixels(name, np.frombuffer(texels, np.uint8).reshape(height, width, 4), style)

    def photo(self, name: str, style: str, upright: bool = True, holes: bool = False) -> Path:
        """A generated image of the frame's size. Returns its file for softfrag."""
        number = sum(line.endswith(".photo") for line in self.lines)
        path, texels = media.photo(self.folder.parent.parent / "media", number % 4, self.size,
                                   upright, holes)
        self.image(name, self.size, style, os.path.relpath(texels, self.folder))
        return path

    def program(self, name: str, candidates: list[tuple[str, str]]) -> None:
        """From the first pair of vertex and fragment shaders that llvmpipe takes."""
        names = []
        for index, pair in enumerate(candidates):
            for extension, text in zip(("vert", "frag"), pair):
                names.append(f"{name}-{index}.{extension}")
                self.files[names[-1]] = text
        if mentions(candidates[0][1], "discard") or mentions(candidates[0][0], "gl_Position") > 1:
            self.leaving_gaps.add(name)
        self.lines.append(f"program {name} {' '.join(names)}")

    def draw(self, program: str, target: str, uniforms: dict[str, Value],
             samplers: dict[str, str], option: str = "") -> None:
        """The target starts from zeros. A pass that reads it sees what it held before."""
        drawn = f"{target}'" if target in samplers.values() else target
        if drawn not in self.images:
            width, height, style = self.images[target]
            self.image(drawn, (width, height), style)
        self.lines.append(f"use {program}")
        self.lines += [f"set {name} {' '.join(numbers(value))}" for name, value in uniforms.items()]
        self.lines += [f"bind {sampler} {image}" for sampler, image in samplers.items()]
        if option == "blend" or program in self.leaving_gaps:
            self.clear(drawn)
        self.lines.append(f"draw {drawn} {option}".strip())
        if drawn != target:
            self.lines.append(f"swap {drawn} {target}")

    def clear(self, image: str) -> None:
        self.lines.append(f"clear {image} 0 0 0 0")

    def show(self, image: str) -> None:
        self.lines.append(f"show {image}")

    def save(self) -> None:
        """Forgets llvmpipe's picture if anything has changed."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, text in (self.files | {"script.txt": "\n".join(self.lines) + "\n"}).items():
            path, contents = self.folder / name, text.encode()
            if not path.exists() or path.read_bytes() != contents:
                path.write_bytes(contents)
                for result in self.folder.glob("llvmpipe.*"):
                    result.unlink()
