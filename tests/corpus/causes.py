"""Tells why two renderers' pictures of a shader differ, by changing it and rendering again."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

import rewrites
import scores

Rewrite = Callable[[str], str]

# Without these, llvmpipe blends 8-bit texels with 8-bit weights, and estimates mip levels.
EXACT_FILTERING = "no_aos_sampling,no_rho_approx,no_quad_lod"


class Trials(Protocol):
    """Renders one shader after a rewrite, whose results are kept under `name`."""

    def llvmpipe(self, name: str, rewrite: Rewrite, **environment: str) -> Path | None: ...

    def softfrag(self, name: str, rewrite: Rewrite, *options: str) -> Path | None: ...


def find_cause(trials: Trials, theirs: Path, ours: Path) -> str:
    score = scores.score(theirs, ours)

    def agree_after(name: str, rewrite: Rewrite) -> bool:
        reference = trials.llvmpipe(name, rewrite)
        picture = reference and trials.softfrag(name, rewrite)
        return bool(picture) and scores.score(reference, picture).same

    def differ_as_much(one: Path, other: Path | None) -> bool:
        itself = scores.score(one, other or one)
        return 1 - itself.overall > (1 - score.overall) / 2 and itself.blurred > score.blurred / 3

    if agree_after("tamed", rewrites.tame_hashes):
        return "Hash noise"
    if differ_as_much(theirs, trials.llvmpipe("nudged", rewrites.nudge)):
        return "Rounding"
    if agree_after("defined", lambda text: rewrites.define_undefined(rewrites.tame_hashes(text))):
        return "Undefined arguments"
    if agree_after("written", lambda text: rewrites.write_unwritten(rewrites.tame_hashes(text))):
        return "Unwritten variables"
    if differ_as_much(theirs, trials.llvmpipe("filtered", str, GALLIVM_PERF=EXACT_FILTERING)):
        return "Filtering"
    if differ_as_much(ours, trials.softfrag("precise", str, "--precise")):
        return "Rounding"
    return "Other"
