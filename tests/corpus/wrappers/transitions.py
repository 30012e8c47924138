"""gl-transitions, after its specification and the gl-transition package. Both pictures have the
frame's proportions, so none of the package's ways of fitting them applies."""

import re
from pathlib import Path

from script import MAGENTA, Script, as_webgl, declared, read_text

SUFFIXES = (".glsl",)
PROGRESS = 0.4
STYLE = "rgba8 linear clamp"

VERTEX = """attribute vec2 corner;
varying vec2 _uv;
void main() { gl_Position = vec4(corner, 0, 1); _uv = corner * 0.5 + 0.5; }
"""
FRAGMENT = """precision highp float;
varying vec2 _uv;
uniform sampler2D from, to;
uniform float progress, ratio;
vec4 getFromColor(vec2 uv) { return texture2D(from, uv); }
vec4 getToColor(vec2 uv) { return texture2D(to, uv); }
%s
void main() { gl_FragColor = transition(_uv); }
"""


def parse_value(glsl_type: str, text: str) -> list[float]:
    inside = re.sub(r"^\s*\w*vec\d", "", text).replace("true", "1").replace("false", "0")
    found = [float(each) for each in re.findall(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", inside)]
    count = int(glsl_type[-1]) if glsl_type[-1].isdigit() else 1
    return (found * count)[:count]


def defaults(source: str) -> dict[str, list[float]]:
    """`uniform float a; // = 1` or `uniform float a /* = 1 */, b /* = 2 */;`."""
    found = {}
    for glsl_type, names, after in re.findall(
            r"^\s*uniform\s+(\w+)\s+((?:/\*.*?\*/|[^;\n])+);(?:[ \t]*/[/*]\s*=([^;\n]*))?",
            source, re.M):
        for name, own in re.findall(r"(\w+)\s*(?:/\*\s*=(.*?)\*/)?", names):
            if value := parse_value(glsl_type, own or after):
                found[name] = value
    return found


def wrap(script: Script, path: Path) -> None:
    source = read_text(path)
    script.backdrop = MAGENTA
    script.channels = [script.photo(name, STYLE) for name in ("from", "to")]
    extra = declared(source, "sampler2D")
    script.values = {name: str(script.photo(name, STYLE)) for name in extra}
    script.values["progress"] = str(PROGRESS)
    script.program("main", as_webgl(VERTEX, FRAGMENT % source))
    script.image("frame", script.size, STYLE)
    uniforms = defaults(source) | {"progress": PROGRESS, "ratio": script.size[0] / script.size[1]}
    for _ in script.frames(stepped=False):
        script.draw("main", "frame", uniforms, {name: name for name in ["from", "to", *extra]})
        script.show("frame")
