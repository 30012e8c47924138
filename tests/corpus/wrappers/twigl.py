"""twigl, after src/fragmen.js in doxas/twigl. A file does not say which mode it is for, so they are
tried in turn. --host-source is a checkout of twigl, for the functions of its geekest mode."""

import re
from pathlib import Path

from rewrites import write_unwritten
from script import HIGH_PRECISION, Script, full_precision, read_text, without_comments

SUFFIXES = (".frag", ".glsl")

VERTEX = "#version %s\n%s vec2 corner;\nvoid main() { gl_Position = vec4(corner, 0, 1); }\n"
UNIFORMS = "precision highp float; uniform vec2 r, m; uniform float t, f, s; uniform sampler2D b;\n"


def modes(source: str, functions: str) -> list[tuple[str, str]]:
    """Classic or geek, then geeker, then geekest, each in GLSL ES 1.00 and 3.00."""
    whole = source if re.search(r"void\s+main\s*\(", source) else f"void main() {{\n{source}\n}}"
    # These shaders count on a browser's zeros, in loops too.
    source, whole = write_unwritten(source), write_unwritten(whole)
    found = []
    for prelude, text in (("", source), (UNIFORMS, source),
                          (f"#define FC gl_FragCoord\n{UNIFORMS}{functions}\n", whole)):
        output = "out vec4 o;\n" if prelude else ""
        prelude = HIGH_PRECISION + prelude
        found += [(VERTEX % ("100", "attribute"), f"#version 100\n{prelude}{text}"),
                  (VERTEX % ("300 es", "in"), f"#version 300 es\n{prelude}{output}{text}")]
    return found


def wrap(script: Script, path: Path) -> None:
    source = full_precision(read_text(path))
    script.opaque = True
    script.program("main", modes(source, script.host_file("src/shader_snippet/noise.glsl")))
    script.image("frame", script.size, "rgba32f linear clamp")
    reads_back = re.search(r"(texture\w*|texelFetch)\s*\(\s*(b|backbuffer)\b",
                           without_comments(source))
    for frame, time in script.frames(stepped=bool(reads_back)):
        uniforms = {"resolution": script.size, "time": time, "frame": frame + 1}
        uniforms |= {name[0]: value for name, value in uniforms.items()}
        script.draw("main", "frame", uniforms, {"backbuffer": "frame", "b": "frame"})
        script.show("frame")
