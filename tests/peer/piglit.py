"""Runs piglit's GLSL tests: piglit.py PROGRAM PIGLIT_FOLDER COUNT|all

Compiler tests must be accepted or refused as they say. Execution tests are put many to a shader, a
row of pixels each, and run three ways: with inputs that differ by pixel, that are the same for the
frame, and that are constant, as the compiler has a path for each. COUNT picks that many of each kind
of generated test, by a fixed seed.
"""
import os
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

BATCH = 30
CONSTANT_DRAWS = 4

EXECUTION = [
    "generated_tests/spec/glsl-1.[1-5]0/execution/built-in-functions/fs-*",
    "generated_tests/spec/glsl-es-3.00/execution/built-in-functions/fs-*",
    "generated_tests/spec/glsl-1.[12]0/execution/variable-indexing/fs-temp-*",
]
FOLDING = ["generated_tests/spec/glsl-1.[2-5]0/compiler/built-in-functions/*.frag"]
COMPILER = [
    "tests/spec/glsl-es-[13].00/compiler/**/*",
    "tests/spec/oes_standard_derivatives/compiler/*",
    "generated_tests/spec/glsl-es-3.00/compiler/**/*",
]

# Tests that do not apply, and why.
EXCUSED = {
    "array-length-is-not-float.vert": "int converts to float",
    "bad-type.vert": "int converts to float",
    "mismatched-return-precision.frag": "every precision is highp",
    **{f"glsl-es-1.00/compiler/global-initializer/from-{source}.{stage}": "WebGL 1 allows it"
       for source in ("global", "uniform") for stage in ("frag", "vert")},
}


@dataclass
class Test:
    name: str
    code: str
    uniforms: dict[str, str]  # name: type
    draws: list[dict[str, str]]  # name: value
    colors: list[list[float]]


def literal(kind: str, words: list[str]) -> str:
    if re.match("float|vec|mat", kind):
        words = [re.sub(r"^(-?)inf$", r"\g<1>1e256", word) for word in words]
        words = [word if re.search("[.e]", word) else word + "." for word in words]
    return f"{kind}({', '.join(words)})"


def read_test(path: Path) -> Test:
    parts = re.split(r"^\[([a-z ]+)\]\n", path.read_text(), flags=re.M)
    sections = dict(zip(parts[1::2], parts[2::2]))
    code = sections["fragment shader"].replace("varying vec4 color;", "")  # never read
    declaration = re.compile(r"^uniform (?:\w+p )?(\w+) (\w+);", re.M)
    uniforms = {name: kind for kind, name in declaration.findall(code)}
    test = Test(path.name, declaration.sub(r"\1 \2;", code), uniforms, [], [])
    values = {name: f"{kind}(0)" for name, kind in uniforms.items()}
    for line in sections["test"].splitlines():
        words = line.split()
        if line.startswith("uniform") and words[2] in uniforms:
            values[words[2]] = literal(uniforms[words[2]], words[3:])
        elif line.startswith("draw"):
            test.draws.append(dict(values))
        elif "probe" in words[:2]:
            numbers = [float(number) for number in re.findall(r"[\d.]+", line)]
            test.colors.append(numbers[-4:] if "rgba" in words else numbers[-3:] + [1])
    assert len(test.draws) == len(test.colors) > 0, path
    return test


def test_source(test: Test, row: int, mode: str) -> str:
    """The test under names of its own, and `run_ROW(draw)`, which leaves its colour in `shown`."""
    code = re.sub(r"^out (\w+p )?vec4 \w+;", "", test.code, flags=re.M)
    code = re.sub(r"\b(gl_FragColor|frag_color)\b", "shown", code)
    code += "\nvoid run(int draw) {\n"
    if mode == "constant":
        for i, draw in enumerate(test.draws[:CONSTANT_DRAWS]):
            assignments = "".join(f"{name} = {value}; " for name, value in draw.items())
            code += f"if (draw == {i}) {{ {assignments}main(); }}\n"
    else:
        for name, kind in test.uniforms.items():
            code += f"{name} = {kind}[]({', '.join(draw[name] for draw in test.draws)})[draw];\n"
        code += "main();\n"
    names = set(re.findall(r"^(?:const )?(?:\w+p )?\w+ (\w+) ?[;(=]", code, flags=re.M)) - {"float"}
    return re.sub(rf"\b({'|'.join(names)})\b", rf"\1_{row}", code) + "}\n"


def batch_source(tests: list[Test], mode: str) -> str:
    call = "run_{0}(x);"
    if mode == "uniform":
        call = "for (int i = iFrame; i < {1}; i++) {{ run_{0}(i); if (i == x) break; }}"
    source = "vec4 shown;\n" + "".join(test_source(t, row, mode) for row, t in enumerate(tests))
    source += "void main() {\nint x = int(gl_FragCoord.x), y = int(iResolution.y - gl_FragCoord.y);\n"
    for row, test in enumerate(tests):
        source += f"if (y == {row}) {call.format(row, len(test.draws))}\n"
    return source + "gl_FragColor = shown;\n}\n"


def run_batch(program: str, tests: list[Test], mode: str) -> list[str]:
    width = max(len(test.draws) for test in tests)
    Path("batch.glsl").write_text(batch_source(tests, mode))
    size = f"{width}x{len(tests)}"
    done = subprocess.run([program, "render", "batch.glsl", "-s", size, "--format", "rgba", "-o", "-"],
                          capture_output=True, check=False)
    if done.returncode:
        return [f"{test.name} ({mode}): {done.stderr.decode()}" for test in tests[:1]]
    failures = []
    for row, test in enumerate(tests):
        for x, color in enumerate(test.colors[:CONSTANT_DRAWS if mode == "constant" else None]):
            pixel = done.stdout[4 * (row * width + x):][:4]
            if any(abs(got - 255 * wanted) > 1 for got, wanted in zip(pixel, color, strict=True)):
                failures.append(f"{test.name} ({mode}): wrong for {test.draws[x]}")
                break
    return failures


def compiles_as_expected(program: str, path: Path) -> list[str]:
    text = path.read_bytes()
    expected = re.search(rb"expect_result: *(\w+)", text)[1] == b"pass"
    if not re.search(rb"^\s*#\s*version", text, flags=re.M):
        text = b"#version 100\n" + text
    if not re.search(rb"\bmain\s*\(", text):
        text += b"\nvoid main() {}\n"
    Path("test.glsl").write_bytes(text)
    Path("empty.glsl").write_text("void main() { gl_FragColor = vec4(0); }")
    files = ["empty.glsl", "--vertex", "test.glsl"] if path.suffix == ".vert" else ["test.glsl"]
    done = subprocess.run([program, "port", *files, "-o", "-"], capture_output=True, check=False)
    # These tests compile one stage alone, so they may not link.
    accepted = done.returncode == 0 or re.search(b"nothing sets the|writes no colour", done.stderr)
    if accepted if expected else not accepted and b"test.glsl:" in done.stderr:
        return []
    return [f"{path.name}: {done.stderr.decode() or 'accepted'}"]


def find(piglit: Path, patterns: list[str], count: str) -> list[Path]:
    paths = sorted(path for pattern in patterns for path in piglit.glob(pattern)
                   if path.suffix in (".frag", ".vert", ".shader_test")
                   and not any(map(path.match, EXCUSED)))
    if not paths:
        sys.exit(f"no tests in {piglit}: install piglit, or set PIGLIT")
    return paths if count == "all" else random.Random(1).sample(paths, int(count))


def main() -> int:
    program, piglit, count = os.path.abspath(sys.argv[1]), Path(sys.argv[2]).resolve(), sys.argv[3]
    compiled = find(piglit, COMPILER, "all") + find(piglit, FOLDING, count)
    tests = [read_test(path) for path in find(piglit, EXECUTION, count)]
    failures = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for path in compiled:
            failures += compiles_as_expected(program, path)
        for start in range(0, len(tests), BATCH):
            for mode in ("varying", "uniform", "constant"):
                failures += run_batch(program, tests[start:start + BATCH], mode)
    print(*failures, sep="\n", end="\n" * bool(failures))
    print(f"piglit: {len(compiled)} compiler tests ({len(EXCUSED)} more do not apply), "
          f"{len(tests)} execution tests three ways, {len(failures)} failures")
    return bool(failures)


sys.exit(main())
