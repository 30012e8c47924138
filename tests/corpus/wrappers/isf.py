"""ISF, after mrRay/ISF_Spec. Where that is silent, it follows the reference, mrRay/VVISF-GL."""

import ast
import json
import math
import operator
import random
import re
from pathlib import Path

import numpy as np

from script import FPS, MAGENTA, Script, Unreadable, Value, numbers, read_text

SUFFIXES = (".fs",)
PROGRESS = 0.4
STYLE = "linear clamp"
VERSIONS = ("120", "330 compatibility")
TYPES = {"event": "bool", "bool": "bool", "long": "int", "float": "float", "point2D": "vec2",
         "color": "vec4"}
SILENCE = {"audio": 128, "audioFFT": 0}
OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
             ast.Div: operator.truediv}
FUNCTIONS = {"floor": math.floor, "ceil": math.ceil, "round": round, "min": min, "max": max,
             "abs": abs, "sqrt": math.sqrt, "pow": pow}

COMMON = """uniform int PASSINDEX, FRAMEINDEX;
uniform vec2 RENDERSIZE;
uniform float TIME, TIMEDELTA;
uniform vec4 DATE;
varying vec2 isf_FragNormCoord;
#define vv_FragNormCoord isf_FragNormCoord
#define IMG_SIZE(image) _isf_size(image)
#define _isf_size(image) _##image##_imgSize
"""
VERTEX = """attribute vec2 _corner;
#define vv_vertShaderInit isf_vertShaderInit
void isf_vertShaderInit() {
    gl_Position = vec4(_corner, 0, 1);
    isf_FragNormCoord = _corner * 0.5 + 0.5;
}
"""
FRAGMENT = """#define isf_FragColor gl_FragColor
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at) { return texture2D(image, at); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at, float bias) { return texture2D(image, at, bias); }
#define IMG_PIXEL(image, at) texture2D(image, (at) / IMG_SIZE(image))
#define IMG_THIS_NORM_PIXEL(image) texture2D(image, isf_FragNormCoord)
#define IMG_THIS_PIXEL(image) IMG_PIXEL(image, gl_FragCoord.xy)
"""
PLAIN_VERTEX = "void main() { isf_vertShaderInit(); }"
COPY = "uniform sampler2D _last;\nvoid main() { gl_FragColor = IMG_THIS_NORM_PIXEL(_last); }"


def split_header(text: str) -> tuple[dict, str]:
    """VDMX allows a comma after the last item."""
    found = re.search(r"/\*(.*?)\*/", text, re.S)
    header = re.sub(r",(\s*[]}])", r"\1", found[1]) if found else ""
    try:
        return dict(json.loads(header, strict=False)), text[found.end():]
    except (ValueError, TypeError) as error:
        raise Unreadable(f"the header: {error}") from error


def is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def float_range(entry: dict) -> tuple[float, float]:
    bounds = entry.get("MIN"), entry.get("MAX")
    return bounds if all(map(is_number, bounds)) else (0, 1)


def default_of(entry: dict) -> Value:
    kind, given = entry["TYPE"], entry.get("DEFAULT")
    if kind == "float":
        low, high = float_range(entry)
        if not is_number(given):
            return (low + high) / 2
        return low if given < low else min(given, high)
    if kind == "bool":
        return given > 0 if isinstance(given, (int, float)) else True
    if kind == "long":
        return int(given) if is_number(given) else 0
    count = {"point2D": 2, "color": 4}.get(kind, 1)
    return given if isinstance(given, list) and len(given) == count else [0] * count


def moved(entry: dict, chance: random.Random) -> Value | None:
    """Many filters do nothing at their defaults."""
    if entry["TYPE"] == "float":
        low, high = float_range(entry)
        return round(low + (high - low) * chance.uniform(0.2, 0.8), 4)
    if entry["TYPE"] == "long" and entry.get("VALUES"):
        return chance.choice(entry["VALUES"])
    if entry["TYPE"] == "color":
        return [round(chance.random(), 3) for _ in range(3)] + [1]
    return chance.randrange(2) if entry["TYPE"] == "bool" else None


def parameters(script: Script, inputs: list[dict], seed: str) -> dict[str, Value]:
    values, chance = {}, random.Random(seed)
    for entry in (each for each in inputs if each["TYPE"] in TYPES):
        name = entry["NAME"]
        chosen = moved(entry, chance) if script.settings.vary else None
        if name == "progress" and entry["TYPE"] == "float":
            chosen = PROGRESS
        if chosen is not None:
            script.values[name] = ",".join(numbers(chosen))
        values[name] = default_of(entry) if chosen is None else chosen
    return values


def by_name(section: dict | list) -> dict[str, dict]:
    """IMPORTED and PERSISTENT_BUFFERS may be dictionaries or lists."""
    if isinstance(section, dict):
        return section
    return dict((each, {}) if isinstance(each, str) else (each["NAME"], each) for each in section)


def load_images(script: Script, header: dict, inputs: list[dict], folder: Path) -> None:
    for entry in inputs:
        name, kind = entry["NAME"], entry["TYPE"]
        if kind == "image":
            script.values[name] = str(script.photo(name, f"rgba8 {STYLE}"))
        elif kind in SILENCE:
            width = int(entry["MAX"]) if is_number(entry.get("MAX")) else 512
            rows = np.full((2, max(width, 1), 4), (SILENCE[kind],) * 3 + (255,), np.uint8)
            script.pixels(name, rows, f"rgba8 {STYLE}")
    for name, entry in by_name(header.get("IMPORTED") or {}).items():
        script.load(entry.get("NAME", name), folder / str(entry.get("PATH")), f"rgba8 {STYLE}")


def is_on(flag: object) -> bool:
    return flag.lower() in ("true", "yes", "1") if isinstance(flag, str) else bool(flag)


def evaluate(node: ast.expr, variables: dict[str, Value]) -> float:
    if isinstance(node, ast.BinOp):
        return OPERATORS[type(node.op)](evaluate(node.left, variables),
                                        evaluate(node.right, variables))
    if isinstance(node, ast.Call):
        return FUNCTIONS[node.func.id](*(evaluate(each, variables) for each in node.args))
    return float(variables[node.id] if isinstance(node, ast.Name) else ast.literal_eval(node))


def side(equation: object, variables: dict[str, Value]) -> int:
    try:
        tree = ast.parse(str(equation).replace("$", "").strip(), mode="eval")
        found = evaluate(tree.body, variables)
    except (SyntaxError, KeyError, TypeError, ValueError, ArithmeticError) as error:
        raise Unreadable(f"the size {equation}: {error}") from error
    return max(int(found), 1)


def make_targets(script: Script, header: dict, passes: list[dict], values: dict[str, Value]
                 ) -> dict[str, dict]:
    targets = {name: entry | {"PERSISTENT": True}
               for name, entry in by_name(header.get("PERSISTENT_BUFFERS") or {}).items()}
    for each in passes:
        if "TARGET" in each:
            targets[each["TARGET"]] = each | targets.get(each["TARGET"], {})
    variables = values | dict(zip(("WIDTH", "HEIGHT"), script.size))
    for name, entry in targets.items():
        size = tuple(side(entry.get(axis, axis), variables) for axis in ("WIDTH", "HEIGHT"))
        script.image(name, size, f"{'rgba32f' if is_on(entry.get('FLOAT')) else 'rgba8'} {STYLE}")
    return targets


def add_program(script: Script, name: str, declarations: str, vertex: str, fragment: str) -> None:
    def whole(version: str, prelude: str, text: str) -> str:
        own = re.search(r"^\s*#version(.*)", text, re.M)
        first = "".join(re.findall(r"^\s*#extension.*\n", text, re.M))
        text = re.sub(r"^\s*#(version|extension).*", "", text, flags=re.M)
        return (f"#version {own[1] if own else version}\n{first}{COMMON}{declarations}{prelude}"
                f"#line 1\n{text}\n")

    script.program(name, [(whole(version, VERTEX, vertex), whole(version, FRAGMENT, fragment))
                          for version in VERSIONS])


def declare(inputs: list[dict], images: list[str]) -> str:
    lines = [f"uniform {TYPES[each['TYPE']]} {each['NAME']};\n"
             for each in inputs if each["TYPE"] in TYPES]
    lines += [f"uniform sampler2D {name}; uniform vec4 _{name}_imgRect;"
              f"uniform vec2 _{name}_imgSize; uniform bool _{name}_flip;\n" for name in images]
    return "".join(lines)


def wrap(script: Script, path: Path) -> None:
    header, source = split_header(read_text(path))
    inputs = [each for each in header.get("INPUTS") or [] if "NAME" in each and "TYPE" in each]
    passes = header.get("PASSES") or [{}]
    script.backdrop = MAGENTA
    uniforms = parameters(script, inputs, path.name)
    load_images(script, header, inputs, path.parent)
    targets = make_targets(script, header, passes, uniforms)
    samplers = {name: name for name in script.images}
    for name, (width, height, _) in script.images.items():
        # As for the rectangle textures that VDMX uses.
        uniforms[f"_{name}_imgRect"] = 0, 0, width, height
        uniforms[f"_{name}_imgSize"] = width, height
    vertex = path.with_suffix(".vs")
    add_program(script, "main", declare(inputs, list(samplers)),
                read_text(vertex) if vertex.exists() else PLAIN_VERTEX, source)
    script.image("_frame", script.size, f"rgba8 {STYLE}")
    shown = passes[-1].get("TARGET", "_frame")
    stretched = script.images[shown][:2] != script.size
    if stretched:
        add_program(script, "copy", "", PLAIN_VERTEX, COPY)
    kept = [name for name, entry in targets.items() if is_on(entry.get("PERSISTENT"))]
    for frame, time in script.frames(stepped=bool(kept)):
        uniforms |= {"TIME": time, "TIMEDELTA": min(frame, 1) / FPS, "FRAMEINDEX": frame,
                     "DATE": (2020, 1, 1, time)}
        for name in targets:
            if name not in kept and frame and not script.settings.timed_frames:
                script.clear(name)
        for index, each in enumerate(passes):
            target = each.get("TARGET", "_frame")
            own = {"PASSINDEX": index, "RENDERSIZE": script.images[target][:2]}
            script.draw("main", target, uniforms | own, samplers, "quad" * vertex.exists())
        if stretched:
            script.draw("copy", "_frame", {}, {"_last": shown})
        script.show("_frame" if stretched else shown)
