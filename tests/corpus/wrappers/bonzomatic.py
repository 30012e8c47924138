"""Bonzomatic, after src/main.cpp and src/platform_glfw/Renderer.cpp in Gargaj/Bonzomatic. There is
no sound, and each image that the shader reads is a generated one."""

import re
from pathlib import Path

from script import FPS, Script, declared, mentions, read_text

SUFFIXES = (".glsl",)
FFT_SIZE = 1024
PREVIOUS = "texPreviousFrame"

VERTEX = """#version 410 core
layout(location = 0) in vec2 corner;
out vec2 out_texcoord;
void main() { gl_Position = vec4(corner, 0.5, 1); out_texcoord = corner * 0.5 + 0.5; }
"""


def wrap(script: Script, path: Path) -> None:
    source = read_text(path)
    script.opaque = True
    # NVIDIA's driver has texture2D and its kin in a core profile too.
    lenient = re.sub(r"(#version\s+\d+)\s+core", r"\1 compatibility", source)
    script.program("main", [(VERTEX, source), (VERTEX, lenient)])
    script.image("frame", script.size, "rgb8 linear repeat")
    script.image("silence", (FFT_SIZE, 0), "rgb8 linear repeat")
    samplers = dict.fromkeys(["texFFT", "texFFTSmoothed", "texFFTIntegrated"], "silence")
    for name in declared(source, "sampler2D"):
        if name == PREVIOUS and mentions(source, name) > 1:
            samplers[name] = "frame"
        elif mentions(source, name) > 1:
            script.values[name] = str(script.photo(name, "srgb8 linear repeat", upright=False))
            samplers[name] = name
    for _, time in script.frames(stepped=PREVIOUS in samplers):
        script.draw("main", "frame", {"fGlobalTime": time, "fFrameTime": 1 / FPS,
                                      "v2Resolution": script.size}, samplers)
        script.show("frame")
