"""Runs llvmpipe and softfrag on the folders that cases.py lays out, and keeps the results there."""

import os
import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path

from scores import HEIGHT, WIDTH

SOFTFRAG_SECONDS = 60  # of processor time


@dataclass(frozen=True)
class Kind:
    first_frame: int
    last_frame: int
    llvmpipe_seconds: int
    file: str


KINDS = {"shaders": Kind(600, 600, 10, "shader.glsl"), "projects": Kind(0, 10, 15, "project.json")}


def limit_time() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (SOFTFRAG_SECONDS, SOFTFRAG_SECONDS))


@dataclass(frozen=True)
class Renderers:
    build: Path
    kind: Kind

    def llvmpipe(self, folders: list[Path], settings: dict[str, str] | None = None) -> list[Path]:
        """Returns the folders that have a picture."""
        missing = [folder for folder in folders if not any(folder.glob("llvmpipe.*"))]
        if missing:
            kind = self.kind
            numbers = [WIDTH, HEIGHT, kind.first_frame, kind.last_frame, kind.llvmpipe_seconds]
            program = self.build / "tests/corpus-reference"
            subprocess.run([program, *map(str, numbers), *missing], check=True,
                           env=os.environ | (settings or {}))
        return [folder for folder in folders if (folder / "llvmpipe.rgba").exists()]

    def softfrag(self, folder: Path, name: str = "softfrag", options: tuple[str, ...] = ()
                 ) -> Path | None:
        """Returns the picture, or leaves the reason for having none in NAME.txt."""
        picture, reason = folder / f"{name}.rgba", folder / f"{name}.txt"
        program = self.build / "softfrag"
        for result in (picture, reason):
            if result.exists() and result.stat().st_mtime < program.stat().st_mtime:
                result.unlink()
        if not picture.exists() and not reason.exists():
            command = [program, "render", folder / self.kind.file, "-o", picture,
                       "-s", f"{WIDTH}x{HEIGHT}", "--first-frame", str(self.kind.last_frame),
                       *(options or ("--threads", "1"))]
            if self.kind is KINDS["projects"]:
                command += ["--media", folder.parent.parent / "media"]
            run = subprocess.run(command, stderr=subprocess.PIPE,
                                 preexec_fn=limit_time, check=False)
            if run.returncode:
                reason.write_bytes(run.stderr or f"ended with {run.returncode}\n".encode())
        return picture if picture.exists() else None
