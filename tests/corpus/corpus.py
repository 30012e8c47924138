"""Compares softfrag with llvmpipe on a random sample of Shadertoy's shaders. See
docs/conformance.md. Results stay in the work folder, so a run that was stopped goes on."""

import argparse
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cases
import scores
from causes import Rewrite, find_cause
from renderers import KINDS, Renderers

Sample = dict[Path, dict]  # each case's folder and its JSON

# Ways of running softfrag that must not change a byte.
SETTINGS = {
    "portable": ("--isa", "portable", "--threads", "2"),
    "avx2": ("--isa", "avx2", "--threads", "3"),
    "interpreted": ("--interpret", "--threads", "8"),
}


def share(label: str, count: int, total: int) -> None:
    print(f"| {label} | {count} of {total} | {100 * count / max(total, 1):.1f}% |")


def print_head() -> None:
    print("\n| | Cases | Share |\n|---|--:|--:|")


def score_all(renderers: Renderers, folders: list[Path]) -> dict[Path, scores.Score]:
    """For those that both renderers draw."""
    pictures = {folder: renderers.softfrag(folder) for folder in renderers.llvmpipe(folders)}
    return {folder: scores.score(folder / "llvmpipe.rgba", picture)
            for folder, picture in pictures.items() if picture}


def write_sheets(name: str, scored: dict[Path, scores.Score]) -> None:
    pairs = [(f"{folder.name} {score.overall:.2f} {score.foreground:.2f}",
              folder / "llvmpipe.rgba", folder / "softfrag.rgba")
             for folder, score in scored.items()]
    if pairs:
        cases_folder = next(iter(scored)).parent
        scores.write_sheets(cases_folder.with_name(f"{cases_folder.name}-{name}"), pairs)


def check(renderers: Renderers, sample: Sample) -> bool:
    """The scores, each failure to run, and sheets of those that differ only in the foreground."""
    accepted = renderers.llvmpipe(list(sample))
    scored = score_all(renderers, accepted)
    for folder in accepted:
        if folder not in scored:
            print(f"{folder.name}: {(folder / 'softfrag.txt').read_text(errors='replace')[:400]}")
    print_head()
    share("llvmpipe draws", len(accepted), len(sample))
    share("softfrag runs", len(scored), len(accepted))
    share("Look the same", sum(each.same for each in scored.values()), len(accepted))
    share("Foreground too", sum(each.same_foreground for each in scored.values()), len(accepted))
    write_sheets("foreground", {folder: each for folder, each in scored.items()
                                if each.same and each.foreground < 0.75})
    return bool(scored)


@dataclass(frozen=True)
class Trials:
    renderers: Renderers
    folder: Path
    shader: dict

    def copy(self, name: str, rewrite: Rewrite) -> Path:
        folder = self.folder.with_name(f"{self.folder.name}.{name}")
        cases.lay_out(folder, self.shader, rewrite)
        return folder

    def llvmpipe(self, name: str, rewrite: Rewrite, **environment: str) -> Path | None:
        drawn = self.renderers.llvmpipe([self.copy(name, rewrite)], environment)
        return drawn[0] / "llvmpipe.rgba" if drawn else None

    def softfrag(self, name: str, rewrite: Rewrite, *options: str) -> Path | None:
        return self.renderers.softfrag(self.copy(name, rewrite), options=options)


def explain(renderers: Renderers, sample: Sample) -> bool:
    """Sorts the cases that differ by cause, with contact sheets for each cause."""
    differing = {folder: score for folder, score in score_all(renderers, list(sample)).items()
                 if not score.same}
    causes = {folder: find_cause(Trials(renderers, folder, sample[folder]),
                                 folder / "llvmpipe.rgba", folder / "softfrag.rgba")
              for folder in differing}
    print_head()
    for cause, count in Counter(causes.values()).most_common():
        share(cause, count, len(causes))
        write_sheets(cause.split()[0].lower(), {folder: score for folder, score in differing.items()
                                                if causes[folder] == cause})
    return True


def identical(renderers: Renderers, sample: Sample) -> bool:
    """Whether every instruction set and thread count, and the interpreter, give the same bytes."""
    pictures = [picture for picture in map(renderers.softfrag, sample) if picture]
    odd = set()
    for picture in pictures:
        for name, options in SETTINGS.items():
            other = renderers.softfrag(picture.parent, f"softfrag-{name}", options)
            if not other or other.read_bytes() != picture.read_bytes():
                print(f"{picture.parent.name}: {name} {'differs' if other else 'fails'}")
                odd.add(picture)
    print_head()
    share("Identical", len(pictures) - len(odd), len(pictures))
    return bool(pictures) and not odd


def list_drawn(renderers: Renderers, sample: Sample) -> bool:
    """Names the folders that llvmpipe draws, for the benchmark."""
    print(*renderers.llvmpipe(list(sample)), sep="\n")
    return True


COMMANDS = {"check": check, "explain": explain, "identical": identical, "list": list_drawn}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=COMMANDS)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--corpus", type=Path, required=True, help="a folder of JSON files")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--work", type=Path, default=Path("build/corpus"))
    parser.add_argument("--first", type=int, default=0, help="place in the shuffled corpus")
    parser.add_argument("--count", type=int, default=100)
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    drawn = cases.sample(options.corpus, options.kind == "projects", options.first, options.count)
    if not drawn:
        sys.exit(f"{options.corpus} has no such shaders: it should hold Shadertoy's JSON files")
    sample = {options.work / options.kind / name: shader for name, shader in drawn}
    for folder, shader in sample.items():
        cases.lay_out(folder, shader)
    renderers = Renderers(options.build, KINDS[options.kind])
    return 0 if COMMANDS[options.command](renderers, sample) else 1


if __name__ == "__main__":
    sys.exit(main())
