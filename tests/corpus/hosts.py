"""Compares softfrag with llvmpipe on shaders written for a host other than Shadertoy. See
docs/conformance.md. llvmpipe's pictures stay in the work folder."""

import argparse
import random
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import scores
from causes import Rewrite, find_cause
from corpus import print_head, share
from renderers import Kind, Renderers, limit_time
from script import Script, Settings, Unreadable
from wrappers import bonzomatic, glslsandbox, glslviewer, isf, transitions, twigl

HOSTS = {"isf": isf, "transitions": transitions, "glslviewer": glslviewer,
         "bonzomatic": bonzomatic, "glslsandbox": glslsandbox, "twigl": twigl}
SEED = 1
LLVMPIPE_SECONDS = 15
TIMED_SIZE, TIMED_FRAMES = (1920, 1080), 4
# Other drivers allow these, and shaders rely on it.
LENIENCE = dict.fromkeys(["allow_glsl_extension_directive_midshader",
                          "allow_glsl_builtin_const_expression"], "true")
REFUSAL = re.compile(r"unordered writes|doubles are not supported")

Options = argparse.Namespace


@dataclass(frozen=True)
class Case:
    path: Path
    script: Script

    @property
    def folder(self) -> Path:
        return self.script.folder


def sample(options: Options) -> list[Path]:
    """A stretch of one fixed shuffle."""
    paths = sorted(path for folder in options.folders for path in folder.rglob("*")
                   if path.suffix in HOSTS[options.host].SUFFIXES and path.is_file()
                   and re.search(options.having.encode(), path.read_bytes()))
    random.Random(SEED).shuffle(paths)
    return paths[options.first:][:options.count]


def wrap(options: Options, path: Path, folder: Path, settings: Settings) -> Case:
    script = Script(folder, settings)
    HOSTS[options.host].wrap(script, path)
    script.save()
    return Case(path, script)


def lay_out(options: Options, paths: list[Path], settings: Settings) -> list[Case]:
    """Leaves out the files that the host would not read."""
    found = []
    for path in paths:
        inside = next(path.relative_to(each) for each in options.folders if each in path.parents)
        name = re.sub(r"[^\w.-]", "_", str(inside.with_suffix("")))
        try:
            found.append(wrap(options, path, options.work / options.name / name, settings))
        except Unreadable as reason:
            print(f"left out: {path}: {reason}", file=sys.stderr)
    return found


def drawn_by_llvmpipe(options: Options, cases: list[Case], **environment: str) -> list[Case]:
    renderers = Renderers(options.build, Kind(0, 0, LLVMPIPE_SECONDS, "script.txt"))
    folders = set(renderers.llvmpipe([case.folder for case in cases], LENIENCE | environment))
    return [case for case in cases if case.folder in folders]


def render(options: Options, case: Case, *more: str) -> str | None:
    """Runs softfrag as a user would, unless it has already. Returns its message if it fails."""
    script, program = case.script, options.build / "softfrag"
    picture, reason = case.folder / "softfrag.rgba", case.folder / "softfrag.txt"
    changed = max(each.stat().st_mtime for each in (program, case.folder / "script.txt"))
    if not reason.exists() or reason.stat().st_mtime < changed:
        picture.unlink(missing_ok=True)
        command = [program, "render", case.path, "-s", "%dx%d" % script.size, "--threads", "1",
                   "--first-frame", str(script.last_frame), "-o", picture, *more]
        for folder in options.folders if options.host == "glslviewer" else []:
            command += ["-I", folder]  # some include files from above their own folder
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


class Comparison:
    """Both renderers' results for a sample. The dictionaries' keys are the cases' folders."""

    def __init__(self, options: Options):
        self.paths = sample(options)
        settings = Settings(scores.WIDTH, scores.HEIGHT, options.host_source, options.vary, 0)
        cases = lay_out(options, self.paths, settings)
        self.cases = {case.folder: case for case in cases}
        self.drawn = [case.folder for case in drawn_by_llvmpipe(options, cases)]
        self.failures = {case.folder: render(options, case) for case in cases}
        self.wanted = [each for each in self.drawn if not REFUSAL.search(self.failures[each] or "")]
        self.pictures = {each: [as_shown(self.cases[each], by) for by in ("llvmpipe", "softfrag")]
                         for each in self.wanted if not self.failures[each]}
        self.scores = {each: scores.score(*pair) for each, pair in self.pictures.items()}
        self.differing = [each for each, score in self.scores.items() if not score.same]

    def write_sheets(self, stem: Path, folders: list[Path]) -> None:
        scores.write_sheets(stem, [(f"{each.name[-60:]} {self.scores[each].overall:.2f}",
                                    *self.pictures[each]) for each in folders])


def check(options: Options) -> bool:
    """The scores, and each failure to run."""
    run = Comparison(options)
    for folder in run.wanted:
        if run.failures[folder]:
            print(f"{folder.name}: {run.failures[folder][:400]}")
    print_head()
    share("llvmpipe draws", len(run.drawn), len(run.paths))
    share("Refused by name", len(run.drawn) - len(run.wanted), len(run.drawn))
    total, results = len(run.wanted), run.scores.values()
    share("softfrag runs", len(results), total)
    share("Look the same", sum(each.same for each in results), total)
    share("Foreground too", sum(each.same_foreground for each in results), total)
    share("One flat colour", sum(is_flat(pair[0]) for pair in run.pictures.values()), total)
    others = run.cases.keys() - set(run.drawn)
    share("Others that run", sum(not run.failures[each] for each in others), len(others))
    return bool(results)


@dataclass(frozen=True)
class Trials:
    options: Options
    case: Case

    def copy(self, name: str, rewrite: Rewrite) -> Case:
        """A header and a #version stay first. Images and a vertex shader stay beside it."""
        original = self.case.path
        folder = self.case.folder.with_name(f"{self.case.folder.name}.{name}")
        path = folder / "source" / original.name
        if not path.exists():
            path.parent.mkdir(parents=True)
            text = glslviewer.with_includes(original, set())
            head = re.match(r"\s*(/\*.*?\*/)?\s*(#version[^\n]*\n)?", text, re.S)[0]
            path.write_text(f"{head}\n{rewrite(text[len(head):])}")
            for each in original.parent.iterdir() if self.options.host == "isf" else []:
                if each.suffix != original.suffix:
                    (path.parent / each.name).symlink_to(each.resolve())
        return wrap(self.options, path, folder, self.case.script.settings)

    def llvmpipe(self, name: str, rewrite: Rewrite, **environment: str) -> Path | None:
        drawn = drawn_by_llvmpipe(self.options, [self.copy(name, rewrite)], **environment)
        return as_shown(drawn[0], "llvmpipe") if drawn else None

    def softfrag(self, name: str, rewrite: Rewrite, *options: str) -> Path | None:
        copy = self.copy(name, rewrite)
        return None if render(self.options, copy, *options) else as_shown(copy, "softfrag")


def explain(options: Options) -> bool:
    """Sorts the cases that differ by cause, with contact sheets for each cause."""
    run = Comparison(options)
    causes = {folder: find_cause(Trials(options, run.cases[folder]), *run.pictures[folder])
              for folder in run.differing}
    print_head()
    for cause, count in Counter(causes.values()).most_common():
        share(cause, count, len(causes))
        run.write_sheets(options.work / f"{options.name}-{cause.split()[0].lower()}",
                         [each for each in causes if causes[each] == cause])
    return True


def list_timed(options: Options) -> bool:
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


COMMANDS = {"check": check, "explain": explain, "list": list_timed}


def parse_arguments() -> Options:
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
