"""Checks `softfrag inspect` and `softfrag profile` on a sample of real shaders. See
docs/debugging.md."""

import argparse
import json
import os
import random
import resource
import statistics
import struct
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import cases
from removal import without_line

WIDTH, HEIGHT = 48, 27
SECONDS = 60
CANDIDATES = 6  # lines to remove from each shader, one at a time
TIMED_SIZE = "320x180"
LEAST_TIMED_COST, TIMED_COST = 1000, 40000  # of a pixel: in one frame, and in all of a timed run


@dataclass(frozen=True)
class Shader:
    program: Path
    path: Path
    options: list[str]

    def run(self, command: str, *more: str) -> subprocess.CompletedProcess:
        words = [str(self.program), command, str(self.path), "--timeout", str(SECONDS)]
        return subprocess.run([*words, *self.options, *more], capture_output=True, check=False)

    def ask(self, command: str, *more: str) -> dict:
        """Raises ValueError, with the message, if the command fails."""
        run = self.run(command, "--json", *more)
        if run.returncode:
            raise ValueError(f"{command} ended with {run.returncode}: {run.stderr[-300:]!r}")
        return dict(json.loads(run.stdout))


def floats(value: dict) -> list[bytes]:
    """Red, green and blue, with every NaN alike."""
    return [struct.pack("<f", float(each)) for each in value["numbers"][:3]]


def stored(value: dict) -> list[bytes]:
    """The same after a target of 8 bits, as some hosts draw into."""
    levels = [round(255 * min(float(each), 1)) if float(each) > 0 else 0
              for each in value["numbers"]]
    return floats({"numbers": [level / 255 for level in levels]})


def rendered(shader: Shader, size: list[str], x: int, y: int) -> tuple[list[int], list[bytes]]:
    """A pixel of the whole frame, as bytes and as floats. Raises ValueError if it is not drawn."""
    plain, precise = (shader.run("render", *size, "-o", "-", "--format", name)
                      for name in ("rgba", "pfm"))
    if plain.returncode or precise.returncode:
        raise ValueError
    body = precise.stdout[-12 * WIDTH * HEIGHT:]
    numbers = struct.unpack_from("<3f", body, 12 * ((HEIGHT - 1 - y) * WIDTH + x))
    at = 4 * (y * WIDTH + x)
    return list(plain.stdout[at:at + 4]), floats({"numbers": list(map(str, numbers))})


def examine(shader: Shader) -> str:
    """Says how one shader fares. A pixel with a hazard is the more telling, where there is one."""
    size = ["-s", f"{WIDTH}x{HEIGHT}"]
    chance = random.Random(str(shader.path.parts[-2:]))
    x, y = chance.randrange(WIDTH), chance.randrange(HEIGHT)
    if shader.run("render", *size, "-o", "-", "--format", "rgba").returncode:
        return "render refuses"
    shader.ask("profile", *size)
    findings = [each for each in shader.ask("inspect", *size)["findings"] if "pixel" in each]
    for found in chance.sample(findings, min(len(findings), 1)):
        trace = shader.ask("inspect", *size, "--pixel", "%d,%d" % tuple(found["pixel"]),
                           "--pass", found["pass"])
        if not any(all(step.get(key) == found[key] for key in ("file", "line", "name"))
                   for run in trace["runs"] for step in run["steps"]):
            return "a hazard is not in its pixel's trace"
    trace = shader.ask("inspect", *size, "--pixel", f"{x},{y}")
    rgba8, color = rendered(shader, size, x, y)
    if trace["rgba8"] != rgba8 or floats(trace["color"]) != color:
        return "the colour differs"
    results = [run["result"] for run in trace["runs"]]
    if len(results) == 1 and results[0] and color not in (floats(results[0]), stored(results[0])):
        return "the colour is render's, but the trace ends in another"
    return "the colour is render's, and the trace ends in it"


def colors(shaders: list[Shader]) -> bool:
    verdicts: Counter[str] = Counter()
    for shader in shaders:
        try:
            verdict = examine(shader)
        except ValueError as reason:
            print(f"{shader.path}: {reason}")
            verdict = "fails"
        if not verdict.endswith(("in it", "refuses")):
            print(f"{shader.path}: {verdict}", flush=True)
        verdicts[verdict] += 1
    for verdict, count in verdicts.most_common():
        print(f"| {verdict} | {count} |")
    return all(verdict.startswith(("the colour is", "render refuses")) for verdict in verdicts)


def seconds_for(shader: Shader, command: str, *more: str, tries: int = 1) -> float | None:
    times = []
    for _ in range(tries):
        start = time.perf_counter()
        if shader.run(command, *more).returncode:
            return None
        times.append(time.perf_counter() - start)
    return min(times)


def latency(shaders: list[Shader]) -> bool:
    """The whole command, for the middle pixel of a frame of the usual size."""
    times = sorted(filter(None, (seconds_for(each, "inspect", "--pixel", "640,360")
                                 for each in shaders)))
    print(f"{len(times)} shaders: median {1000 * statistics.median(times):.1f} ms, "
          f"9 in 10 within {1000 * times[len(times) * 9 // 10]:.1f} ms")
    return True


def processor_seconds(shader: Shader, frames: int) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    shader.run("render", "-s", TIMED_SIZE, "--frames", str(frames), "--fps", "1e6",
               "--threads", "1", "--format", "rgba", "-o", os.devnull).check_returncode()
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def removals(shader: Shader, profile: dict) -> dict[int, Shader]:
    """By rank, the shader without each of its first lines. One whose loops then run for longer or
    shorter does other work, and is left out."""
    text, found = shader.path.read_text(errors="replace"), {}
    for rank, line in enumerate(profile["lines"][:CANDIDATES]):
        other = replace(shader, path=shader.path.with_name(f"without{rank}.glsl"))
        try:
            other.path.write_text(without_line(text, line["line"]))
            loops = other.ask("profile", "-s", f"{WIDTH}x{HEIGHT}")["loops"]
        except ValueError:
            continue
        before, after = (sum(loop["entries"] * loop["mean"] for loop in each)
                         for each in (profile["loops"], loops))
        if abs(after - before) <= 0.02 * before:
            found[rank] = other
    return found


def ranks(shaders: list[Shader]) -> bool:
    """Whether removing the first line saves more time than removing any of the next few."""
    winners = []
    for shader in shaders:
        try:
            profile = shader.ask("profile", "-s", f"{WIDTH}x{HEIGHT}")
        except ValueError:
            continue
        others = removals(shader, profile) if profile["mean"] >= LEAST_TIMED_COST else {}
        if 0 not in others or len(others) < 3:
            continue
        frames = max(1, round(TIMED_COST / profile["mean"]))
        rounds = [[processor_seconds(each, frames) for each in (shader, *others.values())]
                  for _ in range(5)]
        whole, *times = [min(each[i] for each in rounds) for i in range(len(others) + 1)]
        saved = {rank: 100 * (1 - each / whole) for rank, each in zip(others, times)}
        winners.append(max(saved, key=saved.__getitem__))
        shares = [f"{profile['lines'][rank]['percent']:.0f}% saves {each:.0f}%"
                  for rank, each in saved.items()]
        print(f"{shader.path.parent.name}: {', '.join(shares)}", flush=True)
    print(f"the first line saves the most in {winners.count(0)} of {len(winners)}")
    return bool(winners)


COMMANDS = {"colors": colors, "latency": latency, "ranks": ranks}


def sample(options: argparse.Namespace) -> list[Shader]:
    program = Path(options.build, "softfrag")
    if options.kind not in ("shaders", "projects"):
        paths = sorted(options.corpus.rglob(options.kind))
        random.Random(cases.SEED).shuffle(paths)
        return [Shader(program, path, ["--time", "0.5", "-I", str(options.corpus)])
                for path in paths[options.first:][:options.count]]
    projects, found = options.kind == "projects", []
    for name, shader in cases.sample(options.corpus, projects, options.first, options.count):
        folder = Path(options.work, options.kind, name)
        cases.lay_out(folder, shader)
        found.append(Shader(program, folder / "project.json",
                            ["--first-frame", "3", "--media", str(options.work / "media")])
                     if projects else Shader(program, folder / "shader.glsl", ["--time", "10"]))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=COMMANDS)
    parser.add_argument("kind", help="shaders or projects of Shadertoy's, or a pattern: '*.fs'")
    parser.add_argument("--corpus", type=Path, required=True, help="the folder that has them")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--work", type=Path, default=Path("build/corpus"))
    parser.add_argument("--first", type=int, default=0, help="place in the shuffled corpus")
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    shaders = sample(options)
    if not shaders:
        sys.exit(f"{options.corpus} has no such shaders")
    return 0 if COMMANDS[options.command](shaders) else 1


if __name__ == "__main__":
    sys.exit(main())
