"""Compares softfrag with llvmpipe on a random sample of Shadertoy's shaders. See
docs/conformance.md. Results stay in the work folder, so a run that was stopped goes on."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import cases
import rewrites
import scores
from renderers import KINDS, Renderers

Sample = dict[Path, dict]  # each case's folder and its JSON

# Ways of running softfrag that must not change a byte.
SETTINGS = {
    "portable": ("--isa", "portable", "--threads", "2"),
    "avx2": ("--isa", "avx2", "--threads", "3"),
    "interpreted": ("--interpret", "--threads", "8"),
}
# Without these, llvmpipe blends 8-bit texels with 8-bit weights, and estimates mip levels.
EXACT_FILTERING = "no_aos_sampling,no_rho_approx,no_quad_lod"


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


def rewritten(sample: Sample, folder: Path, name: str, rewrite: Callable[[str], str]) -> Path:
    copy = folder.with_name(f"{folder.name}.{name}")
    cases.lay_out(copy, sample[folder], rewrite)
    return copy


def find_cause(renderers: Renderers, sample: Sample, folder: Path, score: scores.Score) -> str:
    def agree_after(name: str, rewrite: Callable[[str], str]) -> bool:
        copy = rewritten(sample, folder, name, rewrite)
        return any(each.same for each in score_all(renderers, [copy]).values())

    def differ_as_much(one: Path, other: Path | None) -> bool:
        itself = scores.score(one, other or one)
        return 1 - itself.overall > (1 - score.overall) / 2 and itself.blurred > score.blurred / 3

    def llvmpipe_after(name: str, rewrite: Callable[[str], str], **settings: str) -> Path | None:
        drawn = renderers.llvmpipe([rewritten(sample, folder, name, rewrite)], settings)
        return drawn[0] / "llvmpipe.rgba" if drawn else None

    passes = sample[folder]["renderpass"]
    theirs, ours = folder / "llvmpipe.rgba", folder / "softfrag.rgba"
    has_hash = any(rewrites.tame_hashes(each["code"]) != each["code"] for each in passes)
    if has_hash and agree_after("tamed", rewrites.tame_hashes):
        return "Hash noise"
    if differ_as_much(theirs, llvmpipe_after("nudged", rewrites.nudge)):
        return "Rounding"
    if agree_after("defined", lambda text: rewrites.define_undefined(rewrites.tame_hashes(text))):
        return "Undefined arguments"
    if agree_after("written", lambda text: rewrites.write_unwritten(rewrites.tame_hashes(text))):
        return "Unwritten variables"
    if any(each["inputs"] for each in passes) and differ_as_much(
            theirs, llvmpipe_after("filtered", str, GALLIVM_PERF=EXACT_FILTERING)):
        return "Filtering"
    if differ_as_much(ours, renderers.softfrag(folder, "softfrag-precise", ("--precise",))):
        return "Rounding"
    return "Other"


def explain(renderers: Renderers, sample: Sample) -> bool:
    """Sorts the cases that differ by cause, with contact sheets for each cause."""
    differing = {folder: score for folder, score in score_all(renderers, list(sample)).items()
                 if not score.same}
    causes = {folder: find_cause(renderers, sample, folder, score)
              for folder, score in differing.items()}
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
