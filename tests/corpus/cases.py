"""Draws a seeded sample from a folder of Shadertoy's JSON files, and lays each out in a folder:
shader.glsl or project.json for softfrag, and plan.txt with its sources for llvmpipe."""

import itertools
import json
import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import media

SEED = 1
CUBEMAP, IMAGE = 4, 5
OUTPUTS = {257: 0, 258: 1, 259: 2, 260: 3, 41: CUBEMAP}  # by the API's ids
KINDS = {"cubemap": "cube", "volume": "3d"}


def drawn_passes(shader: dict) -> list[dict]:
    """In the order that they run."""
    order = ["buffer", "cubemap", "image"]
    passes = [each for each in shader["renderpass"] if each["type"] in order]
    return sorted(passes, key=lambda each: order.index(each["type"]))


def is_project(shader: dict) -> bool:
    passes = drawn_passes(shader)
    return len(passes) > 1 or bool(passes[0]["inputs"])


def shuffled(corpus: Path) -> Iterator[tuple[str, dict]]:
    paths = sorted(corpus.glob("*.json"))
    random.Random(SEED).shuffle(paths)
    for path in paths:
        shader = json.loads(path.read_bytes()).get("Shader")  # some files hold only an error
        if shader and drawn_passes(shader):
            yield path.stem, shader


def sample(corpus: Path, projects: bool, first: int, count: int) -> list[tuple[str, dict]]:
    """A stretch of one fixed shuffle, so that two samples can be kept apart."""
    fitting = (each for each in shuffled(corpus) if is_project(each[1]) == projects)
    return list(itertools.islice(fitting, first, first + count))


def whole_source(shader: dict, render_pass: dict) -> str:
    common = [each["code"] for each in shader["renderpass"] if each["type"] == "common"]
    return "\n".join(common + [render_pass["code"]])


def site_sampler(shader: dict, render_pass: dict, source: dict) -> dict:
    """The site keeps a buffer's sampler in its texture: it sets the wrap once for each input that it
    loads, and the filter for each channel that it binds."""
    if source["id"] not in OUTPUTS:
        return source["sampler"]
    loaded = [each for reader in shader["renderpass"] for each in reader["inputs"]]
    bound = sorted(render_pass["inputs"], key=lambda each: each["channel"])
    return {setting: [each for each in inputs if each["id"] == source["id"]][-1]["sampler"][setting]
            for setting, inputs in (("wrap", loaded), ("filter", bound))}


def channel_line(shader: dict, render_pass: dict, channel: int, media_folder: Path) -> str:
    inputs = {each["channel"]: each for each in render_pass["inputs"]}
    if channel not in inputs:
        return "none - - 0 0 0 -"
    source = inputs[channel]
    kind, sampler = source["ctype"], site_sampler(shader, render_pass, source)
    if source["id"] in OUTPUTS:
        size, origin = [0, 0, 1], OUTPUTS[source["id"]]
    else:
        name, flip = Path(source["src"]).name, sampler["vflip"] == "true"
        path, size = media.provide(media_folder, kind, name, flip)
        origin = f"../../{media_folder.name}/{path.name}"
    filtering = sampler["filter"] if sampler["filter"] in ("linear", "mipmap") else "nearest"
    wrap = "clamp" if sampler["wrap"] == "clamp" or kind == "cubemap" else "repeat"
    return " ".join(map(str, [KINDS.get(kind, "2d"), filtering, wrap, *size, origin]))


def prepared(shader: dict, rewrite: Callable[[str], str]) -> dict:
    """A copy with its sources rewritten, and a still in place of each video or webcam."""
    shader = json.loads(json.dumps(shader))
    for render_pass in shader["renderpass"]:
        render_pass["code"] = rewrite(render_pass["code"])
        for source in render_pass["inputs"]:
            if source["ctype"] in ("video", "webcam"):
                source.update(ctype="texture", src="/media/a/still.png", id=5)
    return shader


def write_text(path: Path, text: str) -> None:
    path.write_bytes(text.encode(errors="replace"))


def lay_out(folder: Path, shader: dict, rewrite: Callable[[str], str] = str) -> None:
    """`folder` is WORK/SET/NAME, and the media go to WORK/media."""
    if (folder / "plan.txt").exists():
        return
    media_folder = folder.parent.parent / "media"
    for each in (folder, media_folder):
        each.mkdir(parents=True, exist_ok=True)
    shader = prepared(shader, rewrite)
    passes = drawn_passes(shader)
    if is_project(shader):
        write_text(folder / "project.json", json.dumps({"Shader": shader}))
    else:
        write_text(folder / "shader.glsl", whole_source(shader, passes[0]))
    plan = []
    for index, each in enumerate(passes):
        # Browsers zero the output colour. Mesa does not, but as `inout` it gets main's zeros.
        source = re.sub(r"(main(Image|Cubemap)\s*\(\s*)out\b", r"\1inout",
                        whole_source(shader, each))
        write_text(folder / f"pass{index}.glsl", source)
        output = IMAGE if each["type"] == "image" else OUTPUTS[each["outputs"][0]["id"]]
        plan.append(f"{output} pass{index}.glsl")
        plan += [channel_line(shader, each, channel, media_folder) for channel in range(4)]
    write_text(folder / "plan.txt", "\n".join(plan) + "\n")
