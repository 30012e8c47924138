"""glslViewer 3.5 with no mesh, after src/core in patriciogonzalezvivo/glslViewer and its library,
vera. --host-source is a checkout of vera, for the shader that fills a pyramid by default."""

import math
import re
from pathlib import Path

import numpy as np

from script import FPS, Script, Value, declared, full_precision, mentions, read_text

SUFFIXES = (".frag",)
BUFFER = "rgba32f linear repeat"
MAX_PYRAMID_DEPTH = 12
DEFINES = {"PLATFORM_LINUX": "", "GLSLVIEWER": "352", "SCENE_SH_ARRAY": "u_SH",
           "SCENE_CUBEMAP": "u_cubeMap"}
CAMERA_DISTANCE, EXPOSURE = 2, 2.60417e-05
SCENE = {
    "u_camera": (0, 0, CAMERA_DISTANCE), "u_cameraDistance": CAMERA_DISTANCE,
    "u_cameraNearClip": 0.01, "u_cameraFarClip": 1000, "u_cameraExposure": EXPOSURE,
    "u_iblLuminance": 30000 * EXPOSURE, "u_light": (0, 1000, 1000), "u_lightColor": (1, 1, 1),
    "u_lightIntensity": 1, "u_pixelDensity": 1, "u_view2d": np.eye(3), "u_normalMatrix": np.eye(3),
} | dict.fromkeys(["u_modelMatrix", "u_viewMatrix", "u_projectionMatrix",
                   "u_modelViewProjectionMatrix"], np.eye(4))

VERTEX = """#if __VERSION__ >= 130
#define attribute in
#define varying out
#endif
attribute vec2 corner;
varying vec4 v_position;
varying vec2 v_texcoord;
void main() { gl_Position = v_position = vec4(corner, 0, 1); v_texcoord = corner * 0.5 + 0.5; }
"""


def with_includes(path: Path, seen: set[Path]) -> str:
    """Each file goes in once, whatever conditions stand around it."""
    def include(found: re.Match) -> str:
        named = (path.parent / found[1]).resolve()
        if named in seen or not named.exists():
            return ""
        seen.add(named)
        return with_includes(named, seen)

    return re.sub(r'^\s*#(?:pragma )?include\s*"(.*)".*', include, read_text(path), flags=re.M)


def tests_for(source: str, macro: str) -> set[str]:
    pattern = rf"^\s*#(?:(?:el)?if\s+defined\s*\(\s*|ifdef\s+)({macro})\b"
    return set(re.findall(pattern, source, re.M))


def add_program(script: Script, name: str, source: str, defines: dict[str, str]) -> None:
    """With no #version it is GLSL 1.10, in which most drivers allow what 1.30 does."""
    own = re.match(r"#version.*\n", source)
    lines = "".join(f"#define {macro} {text}\n" for macro, text in (DEFINES | defines).items())
    body = full_precision(source[own.end():] if own else source)
    versions = [own[0]] if own else ["#version 110\n", "#version 130\n"]
    script.program(name, [(version + VERTEX, version + lines + body) for version in versions])


def buffer_size(script: Script, source: str, name: str) -> tuple[int, int]:
    """A comment after the declaration gives a size, as in 64x32, or a scale."""
    start = rf"uniform\s*sampler2D\s*{name};\s*/+\s"
    if found := re.search(start + r"(\d+)x(\d+)", source):
        return int(found[1]), int(found[2])
    found = re.search(start + r"(\d*\.\d+|\d+)", source)
    return tuple(int(side * float(found[1] if found else 1)) for side in script.size)


def add_passes(script: Script, source: str, macro: str, uniform: str) -> list[str]:
    """A program and an image for each, under the name of its uniform."""
    names = [f"{uniform}{i}" for i in range(len(tests_for(source, rf"{macro}_\d+")))]
    for i, name in enumerate(names):
        add_program(script, name, source, {f"{macro}_{i}": ""})
        script.image(name, buffer_size(script, source, name), BUFFER)
    return names


def pyramid_steps(script: Script, base: str) -> list[tuple[str, int, list[str]]]:
    """Makes the levels. Returns each step's target, its depth, and the images that it reads."""
    width, height, _ = script.images[base]
    depth = min(int(math.log2(min(width, height)) - 1), MAX_PYRAMID_DEPTH)
    downs = [base] + [f"{base}-down{level}" for level in range(1, depth + 1)]
    ups = [f"{base}-up{level}" for level in range(depth)] + downs[-1:]
    for level, name in [*enumerate(downs[1:], 1), *enumerate(ups[:-1])]:
        script.image(name, (width >> level, height >> level), "rgba32f nearest clamp")
    return ([(downs[i + 1], i, [downs[i]]) for i in range(depth)] +
            [(ups[i], i, [downs[i], ups[i + 1]]) for i in reversed(range(depth))])


def add_pyramid_program(script: Script, source: str) -> None:
    if not tests_for(source, "PYRAMID_ALGORITHM"):
        source = script.host_file("include/vera/shaders/poissonfill.h").split('R"(')[1]
        source = source.split(')"')[0]
    add_program(script, "pyramid", source, {"PYRAMID_ALGORITHM": ""})


def wrap(script: Script, path: Path) -> None:
    source = with_includes(path, set())
    constants: dict[str, Value] = dict(SCENE)
    for name in declared(source, "sampler2D"):
        if re.fullmatch(r"u_tex\d+|u_noise", name) and mentions(source, name) > 1:
            holes = bool(tests_for(source, r"PYRAMID_\d+"))
            photo = script.photo(name, "rgba8 linear repeat", holes=holes)
            script.values[name] = f"{photo}:linear"
            constants[f"{name}Resolution"] = script.size
    buffers = add_passes(script, source, "BUFFER", "u_buffer")
    doubles = add_passes(script, source, "DOUBLE_BUFFER", "u_doubleBuffer")
    pyramids = {name: [] for name in add_passes(script, source, "PYRAMID", "u_pyramid")}
    samplers = {name: f"{name}-up0" if name in pyramids else name for name in script.images}
    if pyramids:
        pyramids = {name: pyramid_steps(script, name) for name in pyramids}
        add_pyramid_program(script, source)
    add_program(script, "main", source, {"MODEL_VERTEX_TEXCOORD": "v_texcoord"})
    script.image("frame", script.size, "rgba8 linear repeat")
    if postprocessing := tests_for(source, "POSTPROCESSING"):
        add_program(script, "post", source, {"POSTPROCESSING": ""})
        script.image("u_scene", script.size, "rgba8 linear repeat")

    def draw(program: str, target: str, uniforms: dict[str, Value] | None = None,
             inputs: dict[str, str] | None = None, option: str = "") -> None:
        size = script.images[target][:2]
        own = {"u_resolution": size, "u_pixel": 1 / np.array(size)} | (uniforms or {})
        script.draw(program, target, constants | own, samplers | (inputs or {}), option)

    for frame, time in script.frames(stepped=bool(buffers or doubles)):
        constants |= {"u_time": time, "u_delta": 1 / FPS, "u_frame": frame,
                      "u_date": (2020, 0, 1, time)}
        for name in buffers:
            script.clear(name)
            draw(name, name)
        for name in doubles:
            draw(name, name)
        for name, steps in pyramids.items():
            draw(name, name)
            for target, depth, read in steps:
                draw("pyramid", target,
                     {"u_pyramidDepth": depth, "u_pyramidTotalDepth": len(steps) // 2,
                      "u_pyramidUpscaling": len(read) > 1},
                     {f"u_pyramidTex{i}": image for i, image in enumerate(read)}, option="blend")
        if postprocessing:
            draw("main", "u_scene", option="blend")
            draw("post", "frame", inputs={"u_scene": "u_scene"})
        else:
            draw("main", "frame")
        script.show("frame")
