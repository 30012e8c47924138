"""Compares softfrag with llvmpipe on pairs of desktop or Vulkan shaders. See docs/conformance.md.

softfrag reads the files as they are, and finds its own camera, time and size by their names.
llvmpipe gets those from the table here, and Vulkan's dialect by way of glslang and SPIRV-Cross.
Every other uniform has a value that follows from its name, the same on both sides."""

import argparse
import difflib
import multiprocessing
import pickle
import re
import subprocess
import sys
import zlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import media
import opengl
import scores
from corpus import print_head, share
from script import Unreadable, read_text, without_comments

SIZE, SECONDS, LLVMPIPE_SECONDS = (scores.WIDTH, scores.HEIGHT), 10, 20
VERTEX_SUFFIX = {".fs": ".vs", ".frag": ".vert"}
REFUSAL = re.compile(r"cannot be used: [\w ]+ are not supported|extension \w+ is not supported")
LAYERS = {opengl.CUBE: "cube", opengl.CUBE_ARRAY: "cube", opengl.TEXTURE_3D: "3d",
          opengl.ARRAY_2D: "array"}
ATTRIBUTES = {"position": "pos|position|vertex", "normal": "normal|norm",
              "uv": "texcoords?|tex|uv|multitexcoord0", "color": "color"}
VIEWS = ["view", "modelview", "mvp", "modelviewprojection", "viewproj", "viewprojection"]
Mesh = dict[str, np.ndarray]


def torus(flat: bool) -> Mesh:
    """It touches the unit sphere, so that the model matrix is the identity. For a shader that drops
    z, its front half alone is pressed flat, as two halves would fight over their depth."""
    u, v = (grid.ravel() for grid in np.meshgrid(np.linspace(0, 1, 33), np.linspace(0, 1, 17)))
    around, across = 2 * np.pi * u, 2 * np.pi * v
    out = np.stack([np.cos(around), np.sin(around), 0 * u], axis=1)
    normal = out * np.cos(across)[:, None] + np.outer(np.sin(across), [0, 0, 1])
    first = (33 * np.arange(8 if flat else 16)[:, None] + np.arange(32)).reshape(-1, 1)
    return {"position": (0.6 * out + 0.4 * normal) * [1, 1, not flat], "normal": normal,
            "uv": np.stack([u, v], axis=1), "color": 0.55 + 0.4 * normal,
            "triangles": first + [0, 1, 34, 0, 34, 33]}


def quad() -> Mesh:
    uv = np.array([[0., 0], [1, 0], [0, 1], [1, 1]])
    return {"position": np.c_[2 * uv - 1, np.zeros(4)], "normal": np.tile([0., 0, 1], (4, 1)),
            "uv": uv, "color": np.ones((4, 3)), "triangles": np.array([0, 1, 2, 2, 1, 3])}


def write_obj(path: Path, mesh: Mesh) -> None:
    rows = [("v", np.c_[mesh["position"], mesh["color"]]), ("vt", mesh["uv"]),
            ("vn", mesh["normal"])]
    lines = [f"{key} {' '.join(f'{x:.7f}' for x in row)}" for key, table in rows for row in table]
    lines += ["f " + " ".join(f"{i}/{i}/{i}" for i in corners)
              for corners in mesh["triangles"].reshape(-1, 3) + 1]
    path.write_text("\n".join(lines) + "\n")


def camera(on_mesh: bool, has_view: bool = True) -> dict[str, np.ndarray]:
    """The matrices of softfrag's default view: 40 degrees high, with a margin of 5%."""
    view, projection = np.eye(4), np.eye(4)
    if on_mesh:
        focal, yaw, pitch = 1 / np.tan(np.radians(20)), np.radians(30), np.radians(20)
        distance = np.hypot(1, 1.05 * focal)
        back = np.array([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
        right = np.array([np.cos(yaw), 0, -np.sin(yaw)])
        view[:3] = np.c_[[right, np.cross(back, right), back], [0, 0, -distance]]
        near, far = distance / 8, distance * 8
        projection = np.diag([focal * SIZE[1] / SIZE[0], focal, (far + near) / (near - far), 0])
        projection[2, 3], projection[3, 2] = 2 * far * near / (near - far), -1
    return {"model": np.eye(4) if has_view else view, "view": view, "modelview": view,
            "normal": view, "projection": projection, "proj": projection,
            **dict.fromkeys(VIEWS[2:], projection @ view)}


def invented(name: str, kind: int, matrices: dict[str, np.ndarray]) -> np.ndarray:
    """A value with which most shaders show something."""
    scalar, rows, columns = opengl.NUMBERS[kind]
    random = np.random.default_rng(zlib.crc32(name.encode()))
    last = name.split(".")[-1].lower()
    if scalar != "f":
        return np.ones(rows, int)
    if columns > 1:
        guess = next((key for key in ("mvp", "viewproj", "proj", "view") if key in last), "model")
        return matrices["mvp" if "space" in last else guess][:rows, :columns].T.ravel()
    values = random.uniform(0.3, 1, rows).round(3)
    if rows > 2 and "pos" in last:
        reach = 0.2 if re.search(r"inst|obj|^\d*position$", last) else 3  # an offset, or a light
        values = np.r_[values[:3] * reach, 1][:rows]
    return values


@dataclass
class Case:
    """What softfrag is told, which the wrapper works out as it sets llvmpipe up."""
    fragment: Path
    folder: Path
    includes: list[str]
    vertex: Path | None = None
    options: list[str] = field(default_factory=list)
    instances: list[str] = field(default_factory=list)  # of uniform blocks
    units: int = 0  # of textures, so far

    def command(self, program: Path, verb: str) -> list[str]:
        return [str(program), verb, str(self.fragment), "--vertex", str(self.vertex),
                *(word for folder in self.includes for word in ("-I", folder))]

    def give(self, name: str, value: str | np.ndarray) -> None:
        text = value if isinstance(value, str) else ",".join(f"{x:.9g}" for x in value)
        self.options += ["-p", f"{name}={text}"]


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise opengl.Refused(done.stdout + done.stderr)
    return done.stdout


def for_opengl(case: Case, path: Path, vulkan: bool) -> str:
    if not vulkan:
        return re.sub(r'#include "(.*)"',
                      lambda found: for_opengl(case, path.parent / found[1], False),
                      read_text(path))
    binary, stage = case.folder / "stage.spv", "frag" if path == case.fragment else "vert"
    source = case.folder / f"stage.{stage}"  # with includes, which glslc has without asking
    directive = "#extension GL_GOOGLE_include_directive : enable"
    source.write_text(re.sub("#version.*", rf"\g<0>\n{directive}", read_text(path), count=1))
    run("glslangValidator", "-V", "--target-env", "vulkan1.1", source, "-o", binary,
        *(f"-I{folder}" for folder in (path.parent, *case.includes)))
    text = run("spirv-cross", binary, "--version", "450", "--no-es", "--separate-shader-objects",
               "--glsl-emit-ubo-as-plain-uniforms", "--no-support-nonzero-baseinstance")
    return re.sub(r"\b(mediump|lowp)\b", "highp", text)


def name_in_source(name: str, source: str, listed: dict[str, str]) -> str:
    """OpenGL names a block's member after the block, and SPIRV-Cross makes names up."""
    block, _, member = name.partition(".")
    instance = re.search(rf"\buniform\s+{re.escape(block)}\s*{{[^}}]*}}\s*(\w+)", source)
    if member and (instance or re.fullmatch(r"_\d+", block)):
        return f"{instance[1]}.{member}" if instance else member
    joined = name.removeprefix("SPIRV_Cross_Combined")
    return max((each for each in listed if joined.startswith(each)), key=len, default=name
               ) if joined != name else name


def bind_texture(gl: opengl.OpenGL, case: Case, sampler: opengl.Resource, index: int, name: str,
                 listed: dict[str, str]) -> None:
    target = (opengl.SAMPLERS | opengl.SHADOWS).get(sampler.type)
    unit = case.units = case.units + 1
    if not target or name not in listed:
        gl.bind(sampler, index, unit, None)
        return
    kind = LAYERS.get(target)
    count, width, height = (6, 32, 32) if kind else (1, *SIZE)
    phases = np.random.default_rng(zlib.crc32(name.encode())).uniform(0, 6, (count, 1, 1, 4))
    x = np.linspace(0, 2 * np.pi, width)[:, None]
    y = np.linspace(0, 2 * np.pi, height)[:, None, None]
    layers = (150 + 50 * np.sin(x * [1, 2, 3, 1] + phases) + 50 * np.cos(y * [3, 1, 2, 2] + phases)
              ).astype(np.uint8)[:, :1 if target == opengl.TEXTURE_1D else None]
    gl.bind(sampler, index, unit, layers)
    path = case.folder / f"texture{len(case.options)}.pam"
    media.write_pam(path, np.hstack(list(layers if kind == "cube" else layers[:, ::-1])))
    case.give(name, f"{path}:{kind}" if kind else str(path))


def stem_of(name: str) -> str:
    return re.sub(r"^(u|m|mat|gl)?_|^u(?=[A-Z])|_?[mM]atrix$|_", "", name.split(".")[-1]).lower()


def set_uniform(gl: opengl.OpenGL, case: Case, uniform: opengl.Resource, name: str,
                listed: dict[str, str], matrices: dict[str, np.ndarray]) -> None:
    _, rows, columns = opengl.NUMBERS[uniform.type]
    stem = stem_of(name)
    length = re.search(r"\[(\d+)\]", listed.get(name, ""))
    owner = name.rpartition(".")[0]
    if rows == columns > 2 and stem in matrices and not length and owner in ["", *case.instances]:
        matrix = matrices[stem].copy()
        matrix[:3, 3] *= stem != "normal"
        gl.set(uniform, 0, matrix[:rows, :columns].T)
    elif name in listed:
        values = [invented(f"{i}{name}", uniform.type, matrices)
                  for i in range(int(length[1]) if length else 1)]
        for index, value in enumerate(values[:uniform.length]):
            gl.set(uniform, index, value)
        case.give(name, np.concatenate(values))
    elif "time" in stem or re.search("resolution|size", stem):
        gl.set(uniform, 0, np.array([SECONDS] if "time" in stem else [*SIZE, 1][:rows]))


def feed_attribute(gl: opengl.OpenGL, case: Case, attribute: opengl.Resource, mesh: Mesh,
                   listed: dict[str, str]) -> None:
    _, rows, columns = opengl.NUMBERS[attribute.type]
    count = len(mesh["position"])
    plain = attribute.name.lower().replace("_", "")
    key = next((key for key, names in ATTRIBUTES.items()
                if re.fullmatch(f"(a|in|v|i|gl)?(vertex)?({names})0?", plain)), None)
    if key:
        data = np.c_[mesh[key], np.tile([0, 0, 0, 1][mesh[key].shape[1]:], (count, 1))][:, :rows]
    else:
        value = invented(attribute.name, attribute.type, camera(False))
        if attribute.name in listed:
            case.give(attribute.name, value)
        else:
            value = np.array([0, 0, 0, 1][:rows] * columns)
        data = np.tile(value, (count, 1))
    gl.feed(attribute, data)


def varyings(source: str, storage: str) -> list[tuple[str, str, str]]:
    """The location or "", the type or block, and the name of each that is declared so."""
    location, named = r"(?:location *= *(\w+)[^;{]*)?", r"(?:flat |\w+p )?(\w+)\s*(\w*)\s*[;{[]"
    return re.findall(rf"{location}\b{storage}\s+{named}", without_comments(source))


def fits(vertex: str, fragment: str) -> bool:
    """Mesa links a stage whose inputs nothing writes, as when a geometry shader is missing."""
    def feeds(output: tuple[str, str, str], wanted: tuple[str, str, str]) -> bool:
        if not wanted[0] or not output[0]:
            return output[1:] == wanted[1:]
        return output[0] == wanted[0] and (output[1] == wanted[1] or "vec" in output[1]
                                           and output[1] > wanted[1])
    outputs = varyings(vertex, "out")
    return "gl_Position" in vertex and all(
        any(feeds(output, each) for output in outputs) or "gl_" in each[1] + each[2]
        for each in varyings(fragment, "in"))


def link_nearest(gl: opengl.OpenGL, case: Case, vulkan: bool) -> tuple[list[int], str]:
    """Pairs the fragment shader with the vertex shader whose name is most like its own, of those in
    its folder that fit. Gives the programs and both sources."""
    def distance(path: Path) -> tuple[float, Path]:
        return -difflib.SequenceMatcher(None, path.stem, case.fragment.stem).ratio(), path

    fragment = for_opengl(case, case.fragment, vulkan)
    reason = opengl.Refused("no vertex shader fits")
    for case.vertex in sorted(case.fragment.parent.glob("*" + VERTEX_SUFFIX[case.fragment.suffix]),
                              key=distance)[:4]:
        try:
            vertex = for_opengl(case, case.vertex, vulkan)
            if fits(vertex, fragment):
                return gl.use(vertex, fragment, vulkan), vertex + fragment
        except opengl.Refused as refusal:
            reason = refusal
    raise reason


def reads_view(uniforms: list[opengl.Resource], source: str) -> bool:
    """False if the shaders project what their model matrix gives."""
    uses = re.sub(r"\bmat4 \w+;", "", without_comments(source))
    names = {stem_of(each.name) for each in uniforms
             if re.search(rf"\b{re.escape(each.name.split('.')[-1])}\b", uses)}
    return not names & {"projection", "proj"} or bool(names & set(VIEWS))


def choose_mesh(case: Case, attributes: list[opengl.Resource], vertex: str, on_mesh: bool) -> Mesh:
    flat = any("pos" in each.name.lower() and opengl.NUMBERS.get(each.type) == ("f", 2, 1)
               for each in attributes)
    mesh = torus(flat) if on_mesh else quad()
    if on_mesh:
        write_obj(case.folder / "torus.obj", mesh)
        case.options += ["--mesh", str(case.folder / "torus.obj"), "-p", "scene.depth=lequal"]
    corners = re.search(r"\bvec\d *\w* *\[(3|6)\]", without_comments(vertex))
    if corners and all(each.location < 0 for each in attributes):
        mesh["triangles"] = np.arange(int(corners[1]))  # its own, as its application would know
    return mesh


def draw_reference(case: Case, program: Path, vulkan: bool) -> Case:
    gl = opengl.OpenGL()
    programs, source = link_nearest(gl, case, vulkan)
    vertex = read_text(Path(str(case.vertex)))
    case.instances = re.findall(r"\buniform\s+\w+\s*{[^}]*}\s*(\w+)",
                                vertex + read_text(case.fragment))
    uniforms = [each for linked in programs for each in gl.uniforms(linked)]
    on_mesh = any(opengl.NUMBERS.get(each.type) == ("f", 4, 4) for each in uniforms)
    mesh = choose_mesh(case, gl.attributes(programs[0]), vertex, on_mesh)
    matrices = camera(on_mesh, reads_view(uniforms, source))
    listing = subprocess.run(case.command(program, "list"), capture_output=True, text=True,
                             errors="replace", check=False).stdout
    listed = dict(re.findall(r"^  (\S+?)=\S*\s+([\w\[\]]+)", listing, flags=re.M))
    for uniform in uniforms:
        name = name_in_source(uniform.name, source, listed)
        if uniform.type in opengl.NUMBERS:
            set_uniform(gl, case, uniform, name, listed, matrices)
        for index in range(uniform.length * (uniform.type not in opengl.NUMBERS)):
            element = name if name in listed else f"{name}[{index}]"
            bind_texture(gl, case, uniform, index, element, listed)
    for attribute in gl.attributes(programs[0]):
        if attribute.location >= 0 and attribute.type in opengl.NUMBERS:
            feed_attribute(gl, case, attribute, mesh, listed)
    (case.folder / "llvmpipe.rgba").write_bytes(gl.draw(mesh["triangles"], SIZE, on_mesh))
    return case


def render(program: Path, case: Case, name: str, *options: str) -> str:
    """Gives the message if it fails."""
    command = case.command(program, "render") + case.options + [
        "-s", "%dx%d" % SIZE, "--time", str(SECONDS), "--threads", "1", "--timeout", "60", *options,
        "-o", str(case.folder / f"{name}.rgba")]
    (case.folder / f"{name}.command").write_text(" ".join(command))
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return (done.stderr or f"ended with {done.returncode}") * bool(done.returncode)


def prepared(options: argparse.Namespace, case: Case) -> Case | None:
    """Draws llvmpipe's picture, unless an earlier run has. None if there is none."""
    kept, reason = case.folder / "case.pickle", case.folder / "llvmpipe.txt"
    try:
        if not kept.exists() and not reason.exists():
            with multiprocessing.Pool(1) as pool:  # a fresh context, and a crash costs one case
                job = pool.apply_async(draw_reference, (case, options.program, options.vulkan))
                kept.write_bytes(pickle.dumps(job.get(LLVMPIPE_SECONDS)))
    except (opengl.Refused, Unreadable, multiprocessing.TimeoutError) as refusal:
        reason.write_text(str(refusal))
    return pickle.loads(kept.read_bytes()) if kept.exists() else None


def judge(options: argparse.Namespace, case: Case) -> list[str]:
    """The rows of the table that a case counts in."""
    message = render(options.program, case, "softfrag")
    if message:
        print(f"{case.folder.name}: {message[:300].strip()}")
        return ["drawn", "refused"] if REFUSAL.search(message) else ["drawn"]
    pictures = [case.folder / f"{name}.rgba" for name in ("llvmpipe", "softfrag", "other")]
    score, reference = scores.score(*pictures[:2]), scores.load(pictures[0])
    ways = [(options.program, "--interpret"), *((each,) for each in options.also)]
    facts = {"same": score.same, "foreground": score.same_foreground,
             "flat": scores.near(reference, reference[0, 0]).all(),
             "agree": all(not render(way[0], case, "other", *way[1:])
                          and pictures[1].read_bytes() == pictures[2].read_bytes() for way in ways)}
    return ["drawn", "run", *(name for name, holds in facts.items() if holds)]


def judge_alone(options: argparse.Namespace, case: Case) -> list[str]:
    """For a shader that llvmpipe does not draw, if a vertex shader has its name."""
    if not case.vertex or not case.vertex.exists():
        return []
    message = render(options.program, case, "softfrag")
    if message and not REFUSAL.search(message):
        print(f"{case.folder.name} (nor on llvmpipe): {message[:300].strip()}")
        return ["other"]
    return ["other", "other refused" if message else "other run"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--vulkan", action="store_true", help="the shaders are in Vulkan's dialect")
    parser.add_argument("-I", dest="includes", action="append", default=[], metavar="FOLDER")
    parser.add_argument("--also", type=Path, action="append", default=[], metavar="PROGRAM",
                        help="another build of the command that must give the same bytes")
    parser.add_argument("--only", default="", help="a regular expression for the paths")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()

    opengl.load_mesa()
    paths = sorted(path for path in options.folder.rglob("*")
                   if path.suffix in VERTEX_SUFFIX and re.search(options.only, str(path)))
    counts: Counter[str] = Counter()
    differing = []
    for path in paths:
        name = re.sub(r"[^\w.-]", "_", str(path.relative_to(options.folder)))
        folder = options.work / options.folder.name / name
        folder.mkdir(parents=True, exist_ok=True)
        bare = Case(path, folder, options.includes, path.with_suffix(VERTEX_SUFFIX[path.suffix]))
        case = prepared(options, bare)
        counts.update(rows := judge(options, case) if case else judge_alone(options, bare))
        if "run" in rows and "foreground" not in rows:
            differing.append((name[-60:], folder / "llvmpipe.rgba", folder / "softfrag.rgba"))
    wanted = counts["drawn"] - counts["refused"]
    print_head()
    share("llvmpipe draws", counts["drawn"], len(paths))
    share("Refused by name", counts["refused"], counts["drawn"])
    for label, key in (("softfrag runs", "run"), ("Look the same", "same"),
                       ("Foreground too", "foreground"), ("One flat colour on llvmpipe", "flat")):
        share(label, counts[key], wanted)
    share("The same bytes every way", counts["agree"], counts["run"])
    share("Of the other pairs, softfrag runs", counts["other run"], counts["other"])
    share("And refuses by name", counts["other refused"], counts["other"])
    scores.write_sheets(options.work / f"{options.folder.name}-differ", differing)
    return counts["run"] == 0


if __name__ == "__main__":
    sys.exit(main())
