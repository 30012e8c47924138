"""How alike two pictures are, and contact sheets of those that are not."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 256, 144
LEVELS, SHARE = 8, 0.95  # two pictures look the same if SHARE of their pixels are within LEVELS
BLOCK = 16
SHEET_ROWS, SHEET_COLUMNS = 8, 2


@dataclass(frozen=True)
class Score:
    overall: float  # the share of pixels within LEVELS
    foreground: float  # the same, of the pixels that are not background in one picture or both
    blurred: float  # the mean difference in levels, after averaging over blocks

    @property
    def same(self) -> bool:
        return self.overall >= SHARE

    @property
    def same_foreground(self) -> bool:
        return self.same and self.foreground >= SHARE


def load(path: Path) -> np.ndarray:
    return np.fromfile(path, np.uint8).reshape(HEIGHT, WIDTH, 4)[..., :3].astype(np.int32)


def near(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.abs(a - b).max(axis=-1) <= LEVELS


def commonest_color(picture: np.ndarray) -> np.ndarray:
    pixels = picture.reshape(-1, 3)
    _, firsts, counts = np.unique(pixels @ (1, 256, 65536), return_index=True, return_counts=True)
    return pixels[firsts[counts.argmax()]]


def score(reference_path: Path, path: Path) -> Score:
    reference, picture = load(reference_path), load(path)
    agree = near(reference, picture)
    background = commonest_color(reference)
    foreground = ~(near(reference, background) & near(picture, background))
    blocks = (reference - picture).reshape(HEIGHT // BLOCK, BLOCK, WIDTH // BLOCK, BLOCK, 3)
    return Score(agree.mean(), agree[foreground].mean() if foreground.any() else 1.0,
                 np.abs(blocks.mean(axis=(1, 3))).mean())


def write_sheets(stem: Path, pairs: list[tuple[str, Path, Path]]) -> None:
    """Under each label: the reference, the other picture, and in white where they differ."""
    for old in stem.parent.glob(f"{stem.name}-*.png"):
        old.unlink()
    page_size = SHEET_ROWS * SHEET_COLUMNS
    for start in range(0, len(pairs), page_size):
        command = ["montage", "-font", "DejaVu-Sans", "-size", f"{3*WIDTH}x{HEIGHT}", "-depth", "8"]
        for label, reference_path, path in pairs[start : start + page_size]:
            reference, picture = load(reference_path), load(path)
            where = np.repeat(~near(reference, picture)[..., None] * 255, 3, axis=2)
            strip = path.with_name("strip.rgb")
            np.hstack([reference, picture, where]).astype(np.uint8).tofile(strip)
            command += ["-label", label, str(strip)]
        command += ["-tile", f"{SHEET_COLUMNS}x", "-geometry", "+6+0"]
        subprocess.run(command + [f"{stem}-{start // page_size}.png"], check=True)
