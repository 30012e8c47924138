"""Compares softfrag with llvmpipe on shaders written for a host other than Shadertoy. See
docs/conformance.md. llvmpipe's pictures stay in the work folder."""

import argparse
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import scores
from corpus import print_head, share
from renderers import Kind, Renderers, limit_time
from script import Script, Settings, Unreadable
from wrappers import bonzomatic, glslsandbox, glslviewer, isf, transitions, twigl

HOSTS = {"isf": isf, "transitions": transitions, "glslviewer": glslviewer,
         "bonzomatic": bonzomatic, "glslsandbox": glslsandbox, "twigl": twigl}
SEED = 1
LLVMPIPE_SECONDS = 15
TIMED_SIZE, TIMED_FRAMES = (1920, 1080), 6
# Other drivers allow these, and shaders rely on it.
LENIENCE = dict.fromkeys(["allow_glsl_extension_directive_midshader",
                          "allow_glsl_builtin_const_expression"], "true")
REFUSAL = re.compile(r"unordered writes|double")


@dataclass(frozen=True)
class Case:
    path: Path
    script: Script

    @property
    def folder(self) -> Path:
        return self.script.folder


def sample(options: argparse.Namespace) -> list[Path]:
    """A stretch of one fixed shuffle."""
    paths = sorted(path for folder in options.folders for path in folder.rglob("*")
                   if path.suffix in HOSTS[options.host].SUFFIXES and path.is_file()
                   and re.search(options.having.encode(), path.read_bytes()))
    random.Random(SEED).shuffle(paths)
    return paths[options.first:][:options.count]


def lay_out(options: argparse.Namespace, paths: list[Path], settings: Settings) -> list[Case]:
    """Leaves out the files that the host would not read."""
    found = []
    for path in paths:
        inside = next(path.relative_to(each) for each in options.folders if each in path.parents)
        name = re.sub(r"[^\w.-]", "_", str(inside.with_suffix("")))
        script = Script(options.work / options.name / name, settings)
        try:
            HOSTS[options.host].wrap(script, path)
        except Unreadable as reason:
            print(f"left out: {path}: {reason}", file=sys.stderr)
            continue
        script.save()
        found.append(Case(path, script))
    return found


def render(program: Path, case: Case) -> str | None:
    """Runs softfrag as a user would, unless it has already. Returns its message if it fails."""
    script = case.script
    picture, reason = case.folder / "softfrag.rgba", case.folder / "softfrag.txt"
    changed = max(each.stat().st_mtime for each in (program, case.folder / "script.txt"))
    if not reason.exists() or reason.stat().st_mtime < changed:
        picture.unlink(missing_ok=True)
        command = [program, "render", case.path, "-s", "%dx%d" % script.size, "--threads", "1",
                   "--first-frame", str(script.last_frame), "-o", picture]
        for number, channel in enumerate(script.channels):
            command += [f"--channel{number}", channel]
        for name, value in script.values.items():
            command += ["-p", f"{name}={value}"]
        run = subprocess.run(command, stderr=subprocess.PIPE, preexec_fn=limit_time, check=False)
        reason.write_bytes(run.stderr or f"ended with {run.returncode}\n".encode())
    return None if picture.exists() else reason.read_text(errors="replace")


def as_shown(case: Case, renderer: str) -> Path:
    """Lays a picture over the host's backdrop, so that alpha counts where it shows."""
    pixels = np.fromfile(case.folder / f"{renderer}.rgba", np.uint8).reshape(-1, 4).astype(float)
    if renderer != "llvmpipe" or not case.script.opaque:
        alpha = pixels[:, 3:] / 255
        pixels[:, :3] = pixels[:, :3] * alpha + np.array(case.script.backdrop) * (1 - alpha)
    path = case.folder / f"shown-{renderer}.rgba"
    pixels.round().astype(np.uint8).tofile(path)
    return path


def is_flat(picture: Path) -> bool:
    pixels = scores.load(picture)
    return bool(scores.near(pixels, pixels[0, 0]).all())


def drawn_by_llvmpipe(options: argparse.Namespace, cases: list[Case]) -> list[Case]:
    renderers = Renderers(options.build, Kind(0, 0, LLVMPIPE_SECONDS, "script.txt"))
    folders = set(renderers.llvmpipe([case.folder for case in cases], LENIENCE))
    return [case for case in cases if case.folder in folders]


def check(options: argparse.Namespace) -> bool:
    """The scores, each failure to run, and contact sheets of those that differ."""
    paths = sample(options)
    settings = Settings(scores.WIDTH, scores.HEIGHT, options.host_source, options.vary, 0)
    cases = lay_out(options, paths, settings)
    drawn = drawn_by_llvmpipe(options, cases)
    failures = {case.folder: render(options.build / "softfrag", case) for case in cases}
    wanted = [case for case in drawn if not REFUSAL.search(failures[case.folder] or "")]
    pairs = {case.folder: (as_shown(case, "llvmpipe"), as_shown(case, "softfrag"))
             for case in wanted if not failures[case.folder]}
    scored = {folder: scores.score(*pair) for folder, pair in pairs.items()}
    for case in wanted:
        if case.folder not in scored:
            print(f"{case.folder.name}: {failures[case.folder][:400]}")
    print_head()
    share("llvmpipe draws", len(drawn), len(paths))
    share("Refused by name", len(drawn) - len(wanted), len(drawn))
    share("softfrag runs", len(scored), len(wanted))
    share("Look the same", sum(each.same for each in scored.values()), len(wanted))
    share("Foreground too", sum(each.same_foreground for each in scored.values()), len(wanted))
    share("One flat colour on llvmpipe", sum(is_flat(pair[0]) for pair in pairs.values()),
          len(wanted))
    others = [case for case in cases if not (case.folder / "llvmpipe.rgba").exists()]
    share("softfrag runs of the others", sum(not failures[case.folder] for case in others),
          len(others))
    scores.write_sheets(options.work / f"{options.name}-differ",
                        [(f"{folder.name[-50:]} {each.overall:.2f}", *pairs[folder])
                         for folder, each in scored.items() if not each.same])
    return bool(scored)


def list_timed(options: argparse.Namespace) -> bool:
    """Names folders for the benchmark. Each has softfrag.args: the shader's file, and then its
    options for frag_program_open_with."""
    options.name += "-timed"
    settings = Settings(*TIMED_SIZE, options.host_source, options.vary, TIMED_FRAMES)
    for case in lay_out(options, sample(options), settings):
        lines = [case.path]
        lines += [f"channel{i}={path}" for i, path in enumerate(case.script.channels)]
        lines += [f"set={name}={value}" for name, value in case.script.values.items()]
        (case.folder / "softfrag.args").write_text("".join(f"{line}\n" for line in lines))
        print(case.folder)
    return True


COMMANDS = {"check": check, "list": list_timed}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=COMMANDS)
    parser.add_argument("host", choices=HOSTS)
    parser.add_argument("folders", type=Path, nargs="+", help="searched for the host's files")
    parser.add_argument("--host-source", type=Path, help="a checkout of twigl, or of vera")
    parser.add_argument("--having", default="", help="take only files that match this pattern")
    parser.add_argument("--vary", action="store_true", help="move ISF's inputs from their defaults")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--work", type=Path, default=Path("build/corpus"))
    parser.add_argument("--first", type=int, default=0, help="place in the shuffled files")
    parser.add_argument("--count", type=int)
    options = parser.parse_args()
    options.name = f"{options.host}-{options.folders[0].name}{'-varied' * options.vary}"
    return options


if __name__ == "__main__":
    arguments = parse_arguments()
    sys.exit(0 if COMMANDS[arguments.command](arguments) else 1)
