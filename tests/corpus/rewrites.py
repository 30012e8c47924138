"""Changes to a shader that both renderers get, to tell why their pictures differ. If they agree
after one of these, the difference came from what it took away."""

import re

NUMBER = re.compile(r"(?<![\w.])(\d+\.\d*|\.\d+|\d+(?=[eE]))([eE][-+]?\d+)?")
WRAPS = re.compile(r"\b(fract|mod)\s*\(")
COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
STRUCT = re.compile(r"\bstruct\s+(\w+)\s*\{([^}]*)\}")
NUMERIC_TYPES = "float|u?int|bool|[biu]?vec[234]|mat[234]"

# What GLSL leaves undefined, pinned down. The shader's own overloads of these names stop it.
DEFINITIONS = """\
#define pow(x, y) pow(max(abs(x), 1e-12), y)
#define sqrt(x) sqrt(max(x, 0.0))
#define log(x) log(max(x, 1e-12))
#define log2(x) log2(max(x, 1e-12))
#define asin(x) asin(clamp(x, -1.0, 1.0))
#define acos(x) acos(clamp(x, -1.0, 1.0))
#define mod(x, y) mod(x, (y) + 64.0 * (1.0 - abs(sign(y))))
#define smoothstep(a, b, x) smoothstep(a, (b) + 1e-5, x)
#define normalize(x) normalize((x) + 1e-12)
"""


def shrink(number: re.Match) -> str:
    value = float(number[0])
    if not 20 <= value < 1e30:
        return number[0]
    while value >= 5:
        value /= 7
    return f"{value:.4f}"


def tame_hashes(source: str) -> str:
    """A hash such as fract(sin(x) * 43758.5) magnifies the last bit of a sine or a sum. With small
    factors in the statements that wrap, the same code runs but rounding no longer shows."""
    parts = re.split(r"(\n\s*\n|[{}])", source)
    return "".join(NUMBER.sub(shrink, part) if WRAPS.search(part) else part for part in parts)


def define_undefined(source: str) -> str:
    return DEFINITIONS + source


def initialize(declarators: str, zero: str) -> str:
    """Gives `zero` to each bare name in a list such as `a, b = f(c, d), e`."""
    parts, depth = [""], 0
    for character in declarators:
        depth += (character in "([") - (character in ")]")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return ",".join(f"{part} = {zero}" if part.strip().isidentifier() else part for part in parts)


def zero_of(kind: str, structs: dict[str, str]) -> str:
    if kind not in structs:
        return f"{kind}(0)"
    fields = [field.split(None, 1) for field in structs[kind].split(";") if len(field.split()) > 1]
    zeros = [zero_of(part, structs) for part, names in fields for _ in names.split(",")]
    return f"{kind}({', '.join(zeros)})"


def write_unwritten(source: str) -> str:
    """Browsers zero a variable each time that its declaration is reached. Mesa does so once, and
    never for a struct. So this spells the zeros out, and has `out` parameters keep values."""
    source = re.sub(r"([(,]\s*)out\b", r"\1inout", COMMENT.sub(" ", source))
    structs = {name: fields for name, fields in STRUCT.findall(source)
               if "[" not in fields and "#" not in fields}
    kinds = "|".join([NUMERIC_TYPES, *structs])
    declaration = rf"((?:(?<=[;{{}}])|\bfor\s*\()\s*({kinds})\s)([^;{{}}]*)(?=;)"

    def with_zeros(found: re.Match) -> str:
        return found[1] + initialize(found[3], zero_of(found[2], structs)) if found[1] else found[0]

    return re.sub(rf"\bstruct\b[^}}]*}}|{declaration}", with_zeros, source)


def nudge(source: str) -> str:
    """Changes the last bits of sines and fractions. This one is for llvmpipe against itself."""
    scaled = "".join(f"#define {name}(x) ({name}((x) * 1.0000002) * 0.9999998)\n"
                     for name in ("sin", "cos"))
    return scaled + "#define fract(x) fract((x) * 1.0000002)\n" + source
