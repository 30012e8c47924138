"""Takes one line's own work out of a shader. Deleting the line would also make dead code of all
that feeds it, so its value becomes the plain sum of the variables and calls that it read."""

import re

VECTORS = {"float": "v", "vec2": "v.x + v.y", "vec3": "v.x + v.y + v.z",
           "vec4": "v.x + v.y + v.z + v.w"}
HELPERS = "".join(f"float sum_({kind} v) {{ return {total}; }} "
                  f"{kind} like_({kind} v, float x) {{ return {kind}(x); }} "
                  for kind, total in VECTORS.items()) + (
    "float sum_(int v) { return float(v); } "
    "float sum_(mat2 m) { return sum_(m[0] + m[1]); } "
    "float sum_(mat3 m) { return sum_(m[0] + m[1] + m[2]); } ")
STATEMENT = re.compile(r"(?P<head>(?:[^;]*\{)?\s*)(?:(?P<type>\w+\s+)?(?P<target>[\w.]+)\s*"
                       r"(?P<sign>[-+*/]?)=|return\b)(?P<value>[^;]*);(?P<tail>[\s}]*(//.*)?)")
FUNCTION = re.compile(r"\b(\w+)\s+(\w+)\s*\([^;(){}]*\)\s*\{")


def end_of_call(text: str, start: int) -> int:
    depth = 0
    for at in range(start, len(text)):
        depth += {"(": 1, ")": -1}.get(text[at], 0)
        if not depth:
            return at + 1
    raise ValueError("the call goes on in the next line")


def operands(value: str, functions: set[str]) -> list[str]:
    found, done = [], 0
    for name in re.finditer(r"(?<![\w.])([A-Za-z_][\w.]*)\s*(\(?)", value):
        if name.start() < done:
            continue
        if name[1] in functions and name[2]:
            done = end_of_call(value, name.end() - 1)
            found.append(value[name.start():done])
        elif not name[2]:
            found.append(name[1])
    return list(dict.fromkeys(found))


def without_line(text: str, number: int) -> str:
    """Raises ValueError unless the line is one assignment or return. The result may not compile."""
    lines = text.split("\n")
    line = STATEMENT.fullmatch(lines[number - 1])
    if not line:
        raise ValueError("not one statement")
    functions = [each for each in FUNCTION.findall("\n".join(lines[:number])) if each[0] != "else"]
    value = line["value"] + (f", {line['target']}" if line["sign"] else "")
    total = " + ".join(f"sum_({each})" for each in operands(value, {f[1] for f in functions}))
    if not line["target"] and functions:
        statement = f"return {functions[-1][0]}({total});"
    elif line["type"]:
        statement = f"{line['type']}{line['target']} = {line['type']}({total});"
    else:
        statement = f"{line['target']} = like_({line['target']}, {total});"
    lines[number - 1] = line["head"] + statement + line["tail"]
    return HELPERS + "\n" + "\n".join(lines)
