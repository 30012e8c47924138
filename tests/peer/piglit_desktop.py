"""Runs piglit's tests of desktop GLSL: piglit_desktop.py PROGRAM PIGLIT_FOLDER COUNT|all [PATTERN]

A compiler test that piglit expects to pass must be accepted. Those that it expects to fail are only
counted, as softfrag is not a validator. An execution test is drawn as it stands, a render for each
draw, and must pass its probes as machine code and interpreted, with the same bytes. COUNT picks
that many of each kind, by a fixed seed, and cuts long ones short. With REASONS set, it says why
tests need OpenGL itself.
"""
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

FOLDERS = [f"tests/spec/{name}" for name in """
    glsl-[134].[0-9]0 arb_arrays_of_arrays arb_shading_language_420pack arb_gpu_shader5
    arb_derivative_control arb_enhanced_layouts arb_explicit_attrib_location
    arb_explicit_uniform_location arb_fragment_coord_conventions arb_separate_shader_objects
    arb_shader_subroutine arb_texture_rectangle arb_texture_query_levels arb_texture_cube_map_array
    arb_uniform_buffer_object arb_shader_atomic_counters arb_shader_storage_buffer_object
    """.split()] + [f"generated_tests/spec/{name}" for name in """
    arb_gpu_shader5 arb_shader_bit_encoding arb_shading_language_packing arb_shader_texture_lod
    arb_texture_query_lod ARB_shader_image_load_store glsl-3.30 glsl-4.00/compiler
    """.split()]

# Tests that do not apply, and why.
EXCUSED = {
    "preprocessor/disabled-*": "they are for a driver that lacks the extension",
    "*-inline-explosion.*": "its calls pass the limit on operations",
    "component-layout/vs-to-fs.*": "it passes the limit of 64 numbers in varyings",
    "component-layout/interleaved.vert": "it passes the limit of 16 attributes",
    "layout-09.*": "its location cannot be linked, and is refused at once",
    "glsl-const-folding-01.*": "it calls a function that is never defined",
    "fs-underflow-*-compare-zero.*": "it expects denormals to be flushed",
}

MOST_DRAWS = 12
UNDRAWN = (0.25, 0.5, 0.75, 0.0)  # no test draws this colour
REFUSED_BY_NAME = re.compile(r"cannot be used: |the extension \w+ is not supported")
PASSTHROUGH = "in vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }"
Color = tuple[float, ...]


class NeedsOpenGL(Exception):
    """The test uses a stage, a state or a query that no command of softfrag has."""


@dataclass
class Scene:
    program: str
    width: int
    height: int
    values: dict[str, str] = field(default_factory=dict)  # for -p
    textures: dict[int, str] = field(default_factory=dict)
    units: dict[str, int] = field(default_factory=dict)  # of samplers
    layers: list[bytes] = field(default_factory=list)
    clear: Color = (0, 0, 0, 0)
    ortho: list[float] | None = None  # left, right, bottom and top
    tolerance: float = 0.01

    def pixel(self, x: int, y: int) -> Color:
        offset = 8 * ((self.height - 1 - min(y, self.height - 1)) * self.width
                      + min(x, self.width - 1))
        for layer in reversed(self.layers):
            color = tuple(level / 65535 for level in struct.unpack_from(">4H", layer, offset))
            if any(abs(a - b) > 1e-4 for a, b in zip(color, UNDRAWN)):
                return color
        return self.clear


def run(*command: str) -> tuple[bytes, str]:
    """The output, and the message if it failed."""
    done = subprocess.run(command, capture_output=True, check=False)
    return done.stdout, (done.stderr.decode(errors="replace") or "crashed") * bool(done.returncode)


def numbers(text: str) -> list[float]:
    return [float(word) for word in re.findall(r"(?<![\w.])-?[\d.]+(?:e[-+]?\d+)?", text)]


def with_version(source: str, require: str) -> str:
    if re.search(r"^\s*#\s*version", source, flags=re.M):
        return source
    version = re.search(r"GLSL >= (\d)\.(\d\d)", require)
    return f"#version {''.join(version.groups()) if version else 110}\n{source}"


def placed(vertex: str) -> str:
    """The vertex shader, with its position moved from the frame's quad to the uniform `rect`."""
    name = re.search(r"^\s*(?:layout *\(.*\) *)?(?:in|attribute) (vec[24]) (piglit_vertex|vertex);",
                     vertex, flags=re.M)
    corner = "vec4(rect.xy + (aPosition.xy * .5 + .5) * rect.zw, 0, 1)"
    text = "attribute vec4 aPosition; uniform vec4 rect;"
    if name:
        vertex = vertex.replace(name[0], f"\n{name[1]} {name[2]} = {name[1]}({corner});")
    vertex = re.sub(r"\bftransform\(\)", "(gl_ModelViewProjectionMatrix * gl_Vertex)", vertex)
    vertex = re.sub(r"\bgl_Vertex\b", corner, vertex)
    vertex = re.sub(r"^\s*(in|attribute) vec4 piglit_texcoord;", "\n", vertex, flags=re.M)
    vertex = re.sub(r"\b(gl_MultiTexCoord0|piglit_texcoord)\b",
                    "vec4(texels.xy + (aPosition.xy * .5 + .5) * texels.zw, 0, 1)", vertex)
    return re.sub(r"#\s*version.*", rf"\g<0>\n{text} uniform vec4 texels;", vertex, count=1)


def uniform_text(kind: str, words: list[str]) -> str:
    def real(word: str) -> str:
        bits = "x" in word and struct.pack("I", int(word, 16))
        value = struct.unpack("f", bits)[0] if bits else float(word)
        return repr(value) if abs(value) < 3.5e38 else "inf"

    def whole(word: str) -> str:
        value = int(word.rstrip("uU;"), 16 if "x" in word else 10) % 2**32
        return str(value - 2**32 * (value >= 2**31 and kind[0] == "i"))
    if re.match("double|dvec|dmat", kind):
        return ""
    return ",".join(map(real if re.match("float|vec|mat", kind) else whole, words))


def parameters(scene: Scene) -> dict[str, str]:
    """The type of each parameter, by its name."""
    listed, _ = run(scene.program, "list", "test.frag", "--vertex", "test.vert")
    return dict(re.findall(r"^  (\S+?)=\S*\s+([\w\[\]]+)", listed.decode(), flags=re.M))


def set_uniform(scene: Scene, known: dict[str, str], kind: str, name: str,
                words: list[str]) -> None:
    array, index = re.fullmatch(r"(.*?)(?:\[(\d+)\])?", name).groups()  # type: ignore[union-attr]
    if re.match("bool|bvec", known.get(array, known.get(name, ""))):
        words = [str(int(float(word) != 0)) for word in words]
    if "sampler" in known.get(name, ""):
        scene.units[name] = int(words[0])
    elif name in known and "[" not in known[name]:
        padding = ["0"] * (int((re.findall(r"vec(\d)", known[name]) or ["0"])[0]) - len(words))
        scene.values[name] = uniform_text(kind, words + padding)
    elif array in known:
        length = int(re.findall(r"\[(\d+)\]", known[array])[0])
        items = scene.values.get(array, ",".join("0" * length * len(words))).split(",")
        first = int(index or 0) * len(words)
        items[first:first + len(words)] = uniform_text(kind, words).split(",")
        scene.values[array] = ",".join(items)


def instance_name(text: str, name: str) -> str:
    """OpenGL names a member after its block, and softfrag after the block's instance."""
    block = re.match(r"\w*", name)[0]  # type: ignore[index]
    instance = re.search(rf"uniform\s+{block}\s*{{[^}}]*}}\s*(\w+)", text)
    return name.replace(block, instance[1], 1) if instance else name


def make_texture(scene: Scene, words: list[str], line: str) -> None:
    given = numbers(line)
    if words[1] == "rgbw" and len(given) > 2:
        width, height = map(int, given[1:3])
        quarters = [[1., 0, 0, 1], [0., 1, 0, 1], [0., 0, 1, 1], [1., 1, 1, 1]]
    elif words[1] == "checkerboard" and given[1] == 0:
        width, height = map(int, given[2:4])
        quarters = [given[4:8], given[8:12], given[8:12], given[4:8]]
    else:
        raise NeedsOpenGL(f"texture {words[1]}")
    texels = bytes(round(255 * level) for y in reversed(range(height)) for x in range(width)
                   for level in quarters[2 * (y >= height // 2) + (x >= width // 2)])
    name = f"unit{int(given[0])}.pam"
    header = f"P7\nWIDTH {width}\nHEIGHT {height}\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\n"
    Path(name).write_bytes(f"{header}ENDHDR\n".encode() + texels)
    scene.textures[int(given[0])] = name + ":nearest:clamp"


def draw(scene: Scene, known: dict[str, str], line: str) -> str:
    given = numbers(line) if line.startswith("draw rect") else [-1, -1, 2, 2]
    x, y, width, height = given[:4]
    if "ortho" in line:
        x, width = 2 * x / scene.width - 1, 2 * width / scene.width
        y, height = 2 * y / scene.height - 1, 2 * height / scene.height
    values = {**scene.values, "rect": f"{x},{y},{width},{height}",
              "texels": ",".join(map(str, given[4:] or [0, 0, 0, 0])),
              "scene.background": ",".join(map(str, UNDRAWN))}
    for name, kind in known.items():
        if "sampler" in kind and scene.units.get(name, 0) in scene.textures:
            values[name] = scene.textures[scene.units.get(name, 0)]
        if scene.ortho and re.fullmatch("gl_(ModelView)?ProjectionMatrix", name):
            left, right, bottom, top = scene.ortho
            across, up = right - left, top - bottom
            values[name] = (f"{2 / across},0,0,0,0,{2 / up},0,0,0,0,-1,0,"
                            f"{-(right + left) / across},{-(top + bottom) / up},0,1")
    command = [scene.program, "render", "test.frag", "--vertex", "test.vert", "--threads", "1",
               "-s", f"{scene.width}x{scene.height}", "--format", "pam", "--depth", "16", "-o", "-"]
    for name, value in values.items():
        command += ["-p", f"{name}={value}"] * bool(value)
    picture, message = run(*command)
    if not message and run(*command, "--interpret")[0] != picture:
        return "the interpreter differs"
    scene.layers.append(picture[-8 * scene.width * scene.height:])
    return message


def probe(scene: Scene, line: str) -> str:
    given = numbers(line)
    count = 4 if "rgba" in line else 3
    area, wanted = given[:len(given) - count], given[len(given) - count:]
    if "all" in line:
        area, wanted = [0, 0, scene.width, scene.height], given[:count]
    elif "rect" not in line:
        area, wanted = given[:2], given[2:2 + count]
    if "relative" in line:
        area = [share * size for share, size in zip(area, [scene.width, scene.height] * 2)]
    x, y, width, height = [int(number) for number in area] + [1, 1][len(area) - 2:]
    for at in ((x + i * (width - 1) // 6, y + j * (height - 1) // 6)
               for i in range(7 if width > 1 else 1) for j in range(7 if height > 1 else 1)):
        got = scene.pixel(*at)
        if any(abs(a - min(max(b, 0), 1)) > scene.tolerance for a, b in zip(got, wanted)):
            return f"{line}: got {[round(level, 3) for level in got]} at {at}"
    return ""


def write_shaders(text: str) -> tuple[str, list[str]]:
    """Gives what the test requires, and its commands."""
    parts = re.split(r"^\[([a-z ]+)\] *\n", text, flags=re.M)
    names, sections = parts[1::2], dict(zip(parts[1::2], parts[2::2]))
    if len(sections) < len(names):
        raise NeedsOpenGL("several files to a stage")
    if set(names) - {"require", "test", "fragment shader", "vertex shader", "vertex data",
                     "vertex shader passthrough"} or "fragment shader" not in names:
        raise NeedsOpenGL("other stages")
    data = sections.get("vertex data", "").split()
    if data and (data[0] != "vertex/float/2" or len(data) != 9):
        raise NeedsOpenGL("vertex buffers")
    fixed = "void main() { gl_Position = ftransform(); gl_TexCoord[0] = gl_MultiTexCoord0; }"
    vertex = sections.get("vertex shader",
                          PASSTHROUGH if "vertex shader passthrough" in names else fixed)
    require = sections.get("require", "")
    Path("test.vert").write_text(placed(with_version(vertex, require).lstrip()))
    Path("test.frag").write_text(with_version(sections["fragment shader"], require))
    lines = [line.split("#")[0].strip() for line in sections.get("test", "").splitlines()]
    return require, [line for line in lines if line]


def execute(program: str, path: Path, short: bool) -> str:
    """A message if it fails."""
    require, lines = write_shaders(text := path.read_text())
    size = re.search(r"^SIZE (\d+) (\d+)", require, flags=re.M)
    scene = Scene(program, int(size[1]), int(size[2])) if size else Scene(program, 250, 250)
    known, draws = parameters(scene), 0
    for first, name in re.findall(r"binding *= *(\d+)\) *uniform sampler\w+ (\w+)", text):
        elements = [each for each in known if each.split("[")[0] == name]
        scene.units.update((each, int(first) + i) for i, each in enumerate(elements))
    for line in lines:
        words, message = re.findall(r"[^\s,;]+", line), ""
        if line == "link error":
            raise NeedsOpenGL("a mistake in linking")
        elif line == "link success":
            message = run(program, "port", "test.frag", "--vertex", "test.vert", "-o", "-")[1]
        elif words[0] == "uniform":
            set_uniform(scene, known, words[1], instance_name(text, words[2]), words[3:])
        elif words[0] == "subuniform":
            functions = re.findall(r"subroutine *\(.*?\)\s*\w+\s+(\w+)", text)
            given = re.search(rf"index *= *(\d+)[^;{{]*\b{words[3]}\b", text)
            index = given[1] if given else str(functions.index(words[3]))
            set_uniform(scene, known, "int", words[2], [index])
        elif line.startswith("clear color"):
            scene.clear = tuple(numbers(line))
        elif line == "clear":
            scene.layers = []
        elif words[0] == "ortho":
            scene.ortho = numbers(line) or [0, scene.width, 0, scene.height]
        elif words[0] == "tolerance":
            scene.tolerance = max(numbers(line))
        elif words[0] == "texture":
            make_texture(scene, words, line)
        elif re.match(r"texparameter \w+ (min|mag) nearest$|enable GL_CLIP_PLANE", line):
            pass
        elif re.match("draw|probe", line) and any("inf" in each for each in scene.values.values()):
            pass  # -p takes only finite numbers
        elif re.match("draw rect|draw arrays GL_TRIANGLE_FAN 0 4", line):
            draws += 1
            message = draw(scene, known, line)
        elif re.match("(relative )?probe (all |rect )?rgb", line):
            message = probe(scene, line)
        else:
            raise NeedsOpenGL(" ".join(words[:2]))
        if message or (short and draws >= MOST_DRAWS and "probe" in line):
            return message
    return ""


def compile_alone(program: str, path: Path) -> str:
    text = path.read_text(errors="replace")
    version = re.search(r"glsl_version: *(\d)\.(\d\d)", text)
    text = with_version(text, f"GLSL >= {version[1]}.{version[2]}" if version else "")
    if not re.search(r"\bmain\s*\(", text):
        text += "\nvoid main() {}\n"
    Path("test.glsl").write_text(text)
    Path("empty.glsl").write_text("void main() { gl_FragColor = vec4(0); }")
    files = ["empty.glsl", "--vertex", "test.glsl"] if path.suffix == ".vert" else ["test.glsl"]
    message = run(program, "port", *files, "-o", "-")[1]
    # These tests compile one stage alone, so they may not link.
    return "" if re.search("nothing sets the|writes no colour|never defined", message) else message


def judge(program: str, path: Path, short: bool) -> tuple[str, str]:
    """What became of a test, and a message if that is a failure."""
    if path.suffix == ".shader_test":
        try:
            kind, message = "execution", execute(program, path, short)
        except NeedsOpenGL as reason:
            return "execution, needs OpenGL" + f" ({reason})" * bool(os.getenv("REASONS")), ""
    else:
        kind, message = "valid", compile_alone(program, path)
        if re.search(rb"expect_result: *fail", path.read_bytes()) and message != "crashed":
            return f"invalid, {'refused' if message else 'accepted'}", ""
    if REFUSED_BY_NAME.search(message):
        return f"{kind}, refused by name", ""
    return f"{kind}, {'failed' if message else 'passed'}", message


def main() -> int:
    program, piglit, count = os.path.abspath(sys.argv[1]), Path(sys.argv[2]).resolve(), sys.argv[3]
    paths = sorted(path for folder in FOLDERS for path in piglit.glob(f"{folder}/**/*")
                   if re.search("".join(sys.argv[4:]), str(path)))
    outcomes: Counter[str] = Counter()
    short = count != "all"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for suffixes in ((".frag", ".vert"), (".shader_test",)):
            tests = [path for path in paths if path.suffix in suffixes]
            for path in random.Random(1).sample(tests, int(count)) if short else tests:
                excused = any(map(path.match, EXCUSED))
                outcome, message = ("excused", "") if excused else judge(program, path, short)
                outcomes[outcome] += 1
                if message:
                    print(f"{path.relative_to(piglit)}: {message.strip()}")
    print("piglit, desktop:", "; ".join(f"{n} {name}" for name, n in sorted(outcomes.items())))
    return not outcomes or any("failed" in outcome for outcome in outcomes)


sys.exit(main())
