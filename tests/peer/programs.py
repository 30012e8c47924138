"""Renders random well-typed GLSL programs: programs.py PROGRAM COUNT [FIRST_SEED]

Each piece of a program is made as a pair: its text, and a function that interprets it for one
pixel. Pixels take different paths, and the picture is a hash of every variable, so each instruction
set must give exactly the interpreter's bytes. Every third program also puts arbitrary floats through
the built-in functions; the interpreter skips those, and the instruction sets must agree.
"""
import operator
import random
import subprocess
import sys
import tempfile
from pathlib import Path

WIDTH, HEIGHT = 19, 5
SIZES = {"int": 1, "ivec3": 3, "int[4]": 4, "S": 8}
PRELUDE = "struct S { int n; ivec3 v; int a[4]; };\nuniform int u = 5;\n"


def wrap(value):
    return (value + 2**31) % 2**32 - 2**31


INTEGER = {
    "@ + @": operator.add, "@ - @": operator.sub, "@ * @": operator.mul, "@ & @": operator.and_,
    "@ | @": operator.or_, "@ ^ @": operator.xor, "min(@, @)": min, "max(@, @)": max,
    "@ << (@ & 7)": lambda a, b: a << (b & 7),
    "@ >> (@ & 7)": lambda a, b: a >> (b & 7),
    "(@ & 65535) / ((@ & 15) + 1)": lambda a, b: (a & 65535) // ((b & 15) + 1),
    "(@ & 65535) % ((@ & 15) + 1)": lambda a, b: (a & 65535) % ((b & 15) + 1),
}
SCALAR = {
    "int(uint(@) >> (@ & 7))": lambda a, b: a % 2**32 >> (b & 7),
    "int(floor(float(@ & 255) * .25 - float(@ & 63)))": lambda a, b: (a & 255) // 4 - (b & 63),
}
COMPARISONS = {"<": operator.lt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}
LOOP_HEADS = ["int $ = 0; $ < @; $++", "int $ = -1; ++$ < @;", "int $; x >= 0 && @ > $; $ += 1, y"]
FLOAT = """sin(@) cos(@) tan(@) asin(@) acos(@) atan(@) atan(@,@) sinh(@) tanh(@) acosh(@) pow(@,@)
    exp(@) log(@) sqrt(@) inversesqrt(@) abs(@) sign(@) floor(@) round(@) fract(@) mod(@,@) min(@,@)
    max(@,@) clamp(@,@,@) mix(@,@,@) step(@,@) smoothstep(@,@,@) (@*@+@) (@/@) (@-@) (-@)
    float(int(@)) float(uint(@)) float(@<@) length(vec2(@,@)) normalize(vec2(@,@)).x""".split()


class Jump(Exception):
    """break, continue or return"""


class Discard(Exception):
    pass


def fill(template, texts):
    for text in texts:
        template = template.replace("@", text, 1)
    return f"({template})"


def execute(statements, env):
    for _, run in statements:
        run(env)


def text_of(statements):
    return "{\n" + "".join(text + "\n" for text, _ in statements) + "}"


def store(place, values):
    cells, indices = place
    for index, value in zip(indices, values):
        cells[index] = value
    return values


def fetch(place):
    return [place[0][index] for index in place[1]]


class Generator:
    """Values are lists of ints, and an environment maps a variable's name to its list."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.floats = seed % 3 == 2
        self.globals = [(f"g{i}", kind) for i, kind in enumerate(SIZES)]
        self.variables, self.inputs = list(self.globals), ["x", "y", "u", "u"]
        self.functions, self.jumps, self.result, self.names = [], [], None, 0

    def name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def place(self, kind, depth):
        """Something to assign to. Its function gives a variable's list and indices into it."""
        holders = {"int": SIZES, "S": ["S"]}.get(kind, [kind, "S"])
        name, found = self.random.choice([v for v in self.variables if v[1] in holders])
        text, cells = name, list(range(SIZES[found]))
        if found == "S" and kind != "S":
            found = self.random.choice(list(SIZES)[:3]) if kind == "int" else kind
            field, start = {"int": (".n", 0), "ivec3": (".v", 1), "int[4]": (".a", 4)}[found]
            text, cells = text + field, cells[start:start + SIZES[found]]
        if found == "ivec3" and self.random.random() < .5:
            order = self.random.sample(range(3), SIZES[kind])
            text += "." + "".join("xyz"[i] for i in order)
            cells = [cells[i] for i in order]
        if len(cells) == SIZES[kind]:
            return text, lambda env: (env[name], cells)
        index, run = self.value("int", depth - 1, False) if depth else self.literal()
        return (f"{text}[({index} & 7) % {len(cells)}]",
                lambda env: (env[name], [cells[(run(env)[0] & 7) % len(cells)]]))

    def literal(self):
        number = self.random.choice([0, 1, 2, 3, 7, -1, self.random.randrange(-999, 99999)])
        return f"({number})", lambda env: [number]

    def leaf(self, kind, depth):
        if kind == "int" and self.random.random() < .5:
            name = self.random.choice(self.inputs)
            return self.random.choice([self.literal(), (name, lambda env: list(env[name]))])
        text, place = self.place(kind, min(max(depth, 0), 2))
        return text, lambda env: fetch(place(env))

    def float_value(self, depth):
        if depth <= 0:
            return self.random.choice(["float(%s & 15) * .3", "float(%s)", "intBitsToFloat(%s)"]
                                      ).join("()") % self.leaf("int", 0)[0]
        template = self.random.choice(FLOAT)
        return fill(template, [self.float_value(depth - 1) for _ in range(template.count("@"))])

    def arithmetic(self, kind, depth, effects):
        if self.floats and kind == "int" and self.random.random() < .3:
            return f"floatBitsToInt({self.float_value(2)})", None
        template, apply = self.random.choice(list((INTEGER | SCALAR if kind == "int" else INTEGER).items()))
        a, run_a = self.value(kind, depth, effects)
        b, run_b = self.value(self.random.choice([kind, "int"]), depth, effects)
        return fill(template, [a, b]), lambda env: [
            wrap(apply(*pair)) for pair in zip(run_a(env), run_b(env) * 3)]

    def constructor(self, kind, depth, effects):
        kinds = list(SIZES)[:3] if kind == "S" else ["int"] * SIZES[kind]
        parts = [self.value(part, depth - 1, effects) for part in kinds]
        return (f"{kind}({', '.join(text for text, _ in parts)})",
                lambda env: [number for _, run in parts for number in run(env)])

    def choice(self, kind, depth, effects):
        (test, holds), (a, run_a), (b, run_b) = (
            self.condition(depth, effects), *(self.value(kind, depth, effects) for _ in "ab"))
        return f"({test} ? {a} : {b})", lambda env: run_a(env) if holds(env) else run_b(env)

    def assignment(self, kind, depth, _effects=True):
        # Where GLSL leaves the order open, only one side has anything to do.
        effects = self.random.random() < .3
        target, place = self.place(kind, 0 if effects else 2)
        value, run = self.value(kind, depth, effects)
        form = self.random.choice(["=", "+=", "^=", "++"] if SIZES[kind] < 4 and not effects else "=")
        if form == "=":
            return f"({target} = {value})", lambda env: store(place(env), run(env))

        def update(env):
            where, apply = place(env), operator.xor if form == "^=" else operator.add
            old, change = fetch(where), [1] * 3 if form == "++" else run(env)
            new = store(where, [wrap(apply(*pair)) for pair in zip(old, change)])
            return old if form == "++" else new
        return f"{target}++" if form == "++" else f"({target} {form} {value})", update

    def call(self, kind, depth, effects):
        fitting = [function for function in self.functions if function[1] == kind]
        if not fitting:
            return self.leaf(kind, depth)
        name, _, (first, second), run_body = self.random.choice(fitting)
        (a, run_a), (b, place) = self.value(first, depth, effects), self.place(second, 0)

        def run(env):
            result, changed = run_body(env, run_a(env), fetch(place(env)))
            store(place(env), changed)
            return result
        return f"{name}({a}, {b})", run

    def value(self, kind, depth, effects=True):
        if depth <= 0 or self.random.random() < .2:
            return self.leaf(kind, depth)
        makers = [self.choice, self.constructor] + [self.arithmetic] * 5 * (SIZES[kind] < 4)
        return self.random.choice(makers + [self.assignment, self.call] * effects)(kind, depth - 1, effects)

    def condition(self, depth, effects=True):
        if depth > 0 and self.random.random() < .3:
            (a, run_a), (b, run_b) = (self.condition(depth - 1, effects) for _ in "ab")
            return self.random.choice([(f"({a} && {b})", lambda env: run_a(env) and run_b(env)),
                                       (f"({a} || !{b})", lambda env: run_a(env) or not run_b(env))])
        (a, run_a), (b, run_b) = (self.value("int", depth - 1, effects) for _ in "ab")
        sign, compare = self.random.choice(list(COMPARISONS.items()))
        return (f"(({a} & 3) {sign} ({b} & 3))",
                lambda env: compare(run_a(env)[0] & 3, run_b(env)[0] & 3))

    def declaration(self, _depth):
        name, kind = self.name("v"), self.random.choice(["int", *SIZES])
        value, run = self.value(kind, 2) if self.random.random() < .8 else ("", lambda _: [0] * SIZES[kind])
        self.variables.append((name, kind))
        return f"{kind} {name}{value and ' = ' + value};", lambda env: env.update({name: list(run(env))})

    def expression(self, _depth):
        text, run = self.assignment(self.random.choice(["int", "int", "ivec3", *SIZES]), 2)
        return text + ";", run

    def jump(self, _depth):
        word = self.random.choice(self.jumps + ["return"])
        test, holds = self.condition(1)
        if self.random.random() < .1:
            return self.discard(test, holds)
        value, run_value = self.value(self.result, 1) if word == "return" else ("", lambda _: None)

        def run(env):
            if holds(env):
                raise Jump(word, run_value(env))
        return f"if ({test}) {word} {value};", run

    @staticmethod
    def discard(test, holds):
        def run(env):
            if env["x"][0] % 5 == 0 and holds(env):
                raise Discard
        return f"if (x % 5 == 0 && {test}) discard;", run

    def branch(self, depth):
        test, holds = self.condition(2)
        a, b = self.block(depth), self.block(depth) if self.random.random() < .5 else []
        return (f"if ({test}) {text_of(a)} else {text_of(b)}",
                lambda env: execute(a if holds(env) else b, env))

    def loop(self, depth):
        counter, (bound, run_bound) = self.name("i"), self.value("int", 1)
        if self.random.random() < .4:  # the porter unrolls these, or makes tables for them
            turns = self.random.choice([1, 2, 3, 3, 7, 20] if depth == 0 else [2, 3])
            bound, run_bound = str(turns), lambda _: [turns]
        else:
            bound, run_bound = f"({bound} & 3)", lambda env, whole=run_bound: [whole(env)[0] & 3]
        self.inputs += [counter] * 3
        body = self.block(depth, ["break", "continue"])
        del self.inputs[-3:]
        tests_first = self.random.random() < .7

        def run(env):
            env[counter] = [0]
            while (not tests_first and env[counter] == [0]) or env[counter][0] < run_bound(env)[0]:
                try:
                    execute(body, env)
                except Jump as jump:
                    if jump.args[0] == "break":
                        return
                    if jump.args[0] == "return":
                        raise
                env[counter][0] += 1
        if tests_first:
            head = self.random.choice(LOOP_HEADS).replace("$", counter).replace("@", bound)
            return f"for ({head}) {text_of(body)}", run
        return f"int {counter}; do {text_of(body)} while (++{counter} < {bound});", run

    def switch(self, depth):
        value, run_value = self.value("int", 1)
        labels = self.random.sample([0, 1, 2, "default"], 3)
        cases = [self.block(depth - 1, ["break"]) for _ in labels]

        def run(env):
            label = run_value(env)[0] & 3
            label = label if label in labels else "default"
            try:
                for case in cases[labels.index(label):] if label in labels else []:
                    execute(case, env)
            except Jump as jump:
                if jump.args[0] != "break":
                    raise
        body = "".join(f"{'case ' * (label != 'default')}{label}: {text_of(case)}\n"
                       for label, case in zip(labels, cases))
        return f"switch ({value} & 3) {{\n{body}}}", run

    def statements(self, depth, count):
        makers = [self.declaration, self.expression, self.expression, self.expression]
        makers += [self.jump] * (depth < 3) + [self.branch, self.loop, self.loop, self.switch] * (depth > 0)
        return [self.random.choice(makers)(depth - 1) for _ in range(count)]

    def block(self, depth, jumps=()):
        outside = self.variables, self.jumps
        self.variables, self.jumps = list(self.variables), self.jumps + list(jumps)
        statements = self.statements(depth, self.random.randint(1, 3))
        self.variables, self.jumps = outside
        return statements

    def function(self, result, depth):
        name, kinds = self.name("f"), self.random.choices(list(SIZES), k=2)
        direction = self.random.choice(["out", "inout"])
        self.variables, self.result = self.globals + list(zip("ab", kinds)), result
        body = self.statements(depth, 2 * depth)
        for variable, kind in self.variables[len(self.globals):]:
            body.append((f"note({variable});", lambda env, v=variable: note(env, env[v])))
        value, run_value = self.value(result, 1)

        def run(env, a, b):
            env = env | {"a": list(a), "b": b if direction == "inout" else [0] * len(b)}
            try:
                execute(body, env)
                return run_value(env), env["b"]
            except Jump as jump:
                return jump.args[1], env["b"]
        self.functions.append((name, result, kinds, run))
        text = text_of(body + [(f"return {value};", None)])
        return f"{result} {name}({kinds[0]} a, {direction} {kinds[1]} b) {text}\n"

    def program(self):
        """The source, and the picture's bytes if the interpreter can tell them."""
        source = PRELUDE + NOTE + "".join(f"{kind} {name};\n" for name, kind in self.globals)
        for depth in (1, 2, 1):
            source += self.function(self.random.choice(["int", "int", "ivec3", *SIZES]), depth)
        source += self.function("S", 3)
        self.variables, self.functions = self.globals, self.functions[-1:]
        call, run = self.call("S", 0, False)
        source += MAIN.replace("@", call)

        def pixel(x, y):
            env = {name: [0] * SIZES[kind] for name, kind in self.globals}
            env |= {"x": [x], "y": [y], "u": [5], "hash": [0], "g0": [x * 7 + y], "g1": [y, 5, x]}
            try:
                note(env, run(env) + [number for name, _ in self.globals for number in env[name]])
            except Discard:
                return bytes(4)
            return env["hash"][0].to_bytes(4, "little", signed=True)
        rows = range(HEIGHT - 1, -1, -1)
        return source, None if self.floats else b"".join(pixel(x, y) for y in rows for x in range(WIDTH))


def note(env, numbers):
    for number in numbers:
        env["hash"][0] = wrap(env["hash"][0] * 1000003 + number)


NOTE = """int x, y, hash;
void note(int n) { hash = hash * 1000003 + n; }
void note(ivec3 v) { note(v.x); note(v.y); note(v.z); }
void note(int a[4]) { for (int i = 0; i < 4; i++) note(a[i]); }
void note(S s) { note(s.n); note(s.v); note(s.a); }
"""
MAIN = """void main() {
x = int(gl_FragCoord.x), y = int(gl_FragCoord.y), g0 = x * 7 + y, g1 = ivec3(y, 5, x);
note(@); note(g0); note(g1); note(g2); note(g3);
gl_FragColor = vec4(ivec4(hash) >> ivec4(0, 8, 16, 24) & 255) / 255.;
}
"""


def render(program, shader, isa):
    return subprocess.run([program, "render", shader, "-s", f"{WIDTH}x{HEIGHT}", "--isa", isa,
                           "--format", "rgba", "-o", "-"], capture_output=True, check=False)


def main():
    program, count, first = sys.argv[1], int(sys.argv[2]), int([*sys.argv, 0][3])
    isas = [isa for isa in ("portable", "avx2", "avx512", "neon")
            if render(program, "gradient", isa).returncode == 0]
    assert isas, f"{program} renders nothing"
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(first, first + count):
            source, expected = Generator(seed).program()
            shader = Path(folder, "random.glsl")
            shader.write_text(source)
            for isa in isas:
                done = render(program, shader, isa)
                expected = expected or done.stdout
                if done.returncode or done.stdout != expected:
                    kept = Path(program).with_name(f"random{seed}.glsl")
                    kept.write_text(source)
                    print(f"{kept} on {isa}: {done.stderr.decode() or 'wrong pixels'}", flush=True)
                    failures += 1
                    break
    print(f"programs: {count} on {', '.join(isas)}, {failures} failures")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
