"""glslsandbox, after static/index.html in mrdoob/glsl-sandbox."""

from pathlib import Path

from script import Script, as_webgl, declared, full_precision, mentions, read_text

SUFFIXES = (".frag", ".glsl")

VERTEX = """attribute vec2 corner;
uniform vec2 _extent;
varying vec2 surfacePosition;
void main() { gl_Position = vec4(corner, 0, 1); surfacePosition = corner * _extent * 0.5; }
"""


def wrap(script: Script, path: Path) -> None:
    source = full_precision(read_text(path))
    script.program("main", as_webgl(VERTEX, source))
    script.image("frame", script.size, "rgba8 nearest clamp")
    extent = script.size[0] / script.size[1], 1
    if "mouse" in declared(source, "vec2"):
        script.values["mouse"] = "0.5,0.5"
    # Any sampler reads unit 0, where the site binds the last frame.
    samplers = {name: "frame" for name in declared(source, "sampler2D")}
    for _, time in script.frames(stepped=any(mentions(source, name) > 1 for name in samplers)):
        script.draw("main", "frame", {"time": time, "mouse": (0.5, 0.5), "resolution": script.size,
                                      "surfaceSize": extent, "_extent": extent}, samplers)
        script.show("frame")
