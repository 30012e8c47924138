"""Random well-typed GLSL programs.

Each piece of a program is made as a pair: its text, and a function that works it out for one pixel.
Pixels take different paths, and the picture is a hash of every variable. Every other program also
puts arbitrary floats through the built-in functions, textures and derivatives; nothing here can
tell its picture.
"""
import operator
import random

WIDTH, HEIGHT = 19, 5
SIZES = {"int": 1, "ivec3": 3, "int[4]": 4, "S": 8}
PRELUDE = """struct S { int n; ivec3 v; int a[4]; };
uniform int u = 5;
uniform bool yes = true;
uniform sampler2D photo;
"""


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
    float(int(@)) float(uint(@)) float(@<@) length(vec2(@,@)) normalize(vec2(@,@)).x
    cosh(@) asinh(@) atanh(@) exp2(@) log2(@) ceil(@) trunc(@) (@-@*@) (@*@-@) float(@<=@)
    dFdx(@) dFdy(@) fwidth(@) texture(photo,vec2(@,@)).x texture(photo,vec2(@,.3),@).y
    textureLod(photo,vec2(@,@),@).z textureGrad(photo,vec2(@,@),vec2(@),vec2(.1,@)).x
    texelFetch(photo,ivec2(@,@)&7,0).y float(textureSize(photo,int(@)&3).x)""".split()
DIVISORS = [2, 3, 5, 6, 7, 10, 16, 255, 641, 1000, 65537, 2**30 + 1, 2**31 - 1]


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
        self.floats = seed % 2 == 1
        self.length = self.random.choice([2, 2, 3, 5])  # a long program interleaves fewer vectors
        self.globals = [(f"g{i}", kind) for i, kind in enumerate(SIZES)]
        self.variables, self.inputs = list(self.globals), ["x", "y", "u", "u"]
        self.functions, self.jumps, self.result, self.names = [], [], None, 0
        self.truths, self.arrays = ["t"], [("m", "int", 12)]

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

    def index(self, length):
        """As often as not, one that all the pixels share."""
        name = self.random.choice(self.inputs[2:])
        text, run = self.random.choice([(name, lambda env: env[name]), self.leaf("int", 0)])
        return f"[({text} & 255) % {length}]", lambda env: (run(env)[0] & 255) % length

    def element(self, *_):
        name, _, length = self.random.choice(self.arrays)
        index, at = self.index(length)
        return f"int({name}{index})", lambda env: [env[name][at(env)]]

    def table(self, *_):
        """Its entries are constants, the frame's values or the pixel's."""
        name, length = self.random.choice(["1", "u", "x"]), self.random.randint(2, 9)
        factors = [self.random.randrange(-999, 999) for _ in range(length)]
        index, at = self.index(length)
        return (f"int[]({', '.join(f'{name} * {factor}' for factor in factors)}){index}",
                lambda env: [env.get(name, [1])[0] * factors[at(env)]])

    def steady(self, *_):
        """Long work that only a loop's counter decides goes into a table."""
        name = self.inputs[-1]
        if self.floats:
            return f"floatBitsToInt(tan(float({name} + u)))", None
        return f"(({name} + 99) * 999 / u)", lambda env: [(env[name][0] + 99) * 999 // env["u"][0]]

    def division(self, _kind, depth, effects):
        divisor, (text, run) = self.random.choice(DIVISORS), self.value("int", depth, effects)
        template, apply = self.random.choice([
            ("@ / $", lambda a: abs(a) // divisor * (-1 if a < 0 else 1)),
            ("int(uint(@) / $u)", lambda a: a % 2**32 // divisor),
            ("int(uint(@) % $u)", lambda a: a % 2**32 % divisor)])
        return fill(template.replace("$", str(divisor)), [text]), lambda env: [apply(run(env)[0])]

    def leaf(self, kind, depth):
        if kind == "int" and self.random.random() < .5:
            name = self.random.choice(self.inputs)
            return self.random.choice([self.literal(), (name, lambda env: list(env[name]))])
        text, place = self.place(kind, min(max(depth, 0), 2))
        return text, lambda env: fetch(place(env))

    def float_value(self, depth):
        if depth <= 0:
            forms = ["float(@ & 15) * .3", "float(@)", "intBitsToFloat(@)"]
            return fill(self.random.choice(forms), [self.leaf("int", 0)[0]])
        template = self.random.choice(FLOAT)
        return fill(template, [self.float_value(depth - 1) for _ in range(template.count("@"))])

    def arithmetic(self, kind, depth, effects):
        if self.floats and kind == "int" and self.random.random() < .3:
            return f"floatBitsToInt({self.float_value(2)})", None
        operations = INTEGER | SCALAR if kind == "int" else INTEGER
        template, apply = self.random.choice(list(operations.items()))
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
        updates = SIZES[kind] < 4 and not effects
        form = self.random.choice(["=", "+=", "^=", "++"] if updates else "=")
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
        makers += [self.element, self.table, self.steady, self.division] * (kind == "int")
        makers += [self.assignment, self.call] * effects
        return self.random.choice(makers)(kind, depth - 1, effects)

    def condition(self, depth, effects=True):
        if self.random.random() < .2:
            name = self.random.choice(self.truths + ["yes"])
            return name, lambda env: env[name][0]
        if depth > 0 and self.random.random() < .3:
            (a, run_a), (b, run_b) = (self.condition(depth - 1, effects) for _ in "ab")
            return self.random.choice([
                (f"({a} && {b})", lambda env: run_a(env) and run_b(env)),
                (f"({a} ^^ {b})", lambda env: run_a(env) != run_b(env)),
                (f"({a} || !{b})", lambda env: run_a(env) or not run_b(env))])
        (a, run_a), (b, run_b) = (self.value("int", depth - 1, effects) for _ in "ab")
        sign, compare = self.random.choice(list(COMPARISONS.items()))
        return (f"(({a} & 3) {sign} ({b} & 3))",
                lambda env: compare(run_a(env)[0] & 3, run_b(env)[0] & 3))

    def declaration(self, _depth):
        name, kind = self.name("v"), self.random.choice(["int", *SIZES])
        zero = "", lambda _: [0] * SIZES[kind]
        value, run = self.value(kind, 2) if self.random.random() < .8 else zero
        self.variables.append((name, kind))
        return (f"{kind} {name}{value and ' = ' + value};",
                lambda env: env.update({name: list(run(env))}))

    def array_declaration(self, _depth):
        """A long one is cleared by a call."""
        name, length = self.name("w"), self.random.choice([5, 9, 40, 600])
        kind = self.random.choice(["int", "int", "bool"])
        self.arrays.append((name, kind, length))
        return f"{kind} {name}[{length}];", lambda env: env.update({name: [0] * length})

    def array_store(self, _depth):
        name, kind, length = self.random.choice(self.arrays)
        (index, at), (value, run) = self.index(length), self.value("int", 2, False)
        convert = {"int": int, "bool": bool}[kind]
        return (f"{name}{index} = {kind}({value});",
                lambda env: store((env[name], [at(env)]), [convert(run(env)[0])]))

    def noted_call(self, _depth):
        """A long function that has several callers is not inlined."""
        text, run = self.call(self.random.choice(self.functions)[1], 1, False)
        return f"note({text});", lambda env: note(env, run(env))

    def truth_store(self, _depth):
        name, (test, holds) = self.random.choice(self.truths), self.condition(1)
        return f"{name} = {test};", lambda env: store((env[name], [0]), [holds(env)])

    def pressure(self, depth):
        """More numbers and masks than there are registers, which all live through a loop."""
        outside = self.variables, self.truths
        numbers = [self.name("p") for _ in range(self.random.choice([2, 5, 9, 36]))]
        truths = [self.name("t") for _ in range(self.random.choice([1, 3, 9]))]
        starts = [(name, "int", *self.arithmetic("int", 0, False)) for name in numbers]
        starts += [(name, "bool", *self.condition(0, False)) for name in truths]
        self.variables = self.variables + [(name, "int") for name in numbers]
        self.truths = self.truths + truths
        body = [self.loop(depth), self.rotation(numbers), self.rotation(truths)]
        self.variables, self.truths = outside

        def run(env):
            for name, kind, _, start in starts:
                env[name] = list(start(env)) if kind == "int" else [start(env)]
            execute(body, env)
            note(env, [env[name][0] for name in numbers + truths])
        lines = [(f"{kind} {name} = {text};", None) for name, kind, text, _ in starts]
        notes = [(f"note(int({name}));", None) for name in numbers + truths]
        return text_of(lines + body + notes), run

    def rotation(self, names):
        """The variables trade places in a loop, so its moves form a cycle."""
        names = self.random.sample(names, min(len(names), self.random.randint(2, 6)))
        kind, bound = "bool" if names[0][0] == "t" else "int", self.random.choice("xu")
        moves = " ".join(f"{a} = {b};" for a, b in zip(names, names[1:] + ["first"]))

        def run(env):
            values, turns = [env[name] for name in names], env[bound][0] & 3
            env.update({name: values[(i + turns) % len(names)] for i, name in enumerate(names)})
        return f"for (int r; r < ({bound} & 3); r++) {{ {kind} first = {names[0]}; {moves} }}", run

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
        if self.random.random() < .4:  # the compiler unrolls these, or makes tables for them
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
        makers += [self.array_declaration, self.array_store, self.array_store, self.truth_store]
        makers += [self.jump] * 2 * (depth < 3) + [self.noted_call] * 2 * bool(self.functions)
        makers += [self.branch, self.branch, self.loop, self.loop, self.switch] * (depth > 0)
        makers += [self.pressure] * (depth > 0)
        return [self.random.choice(makers)(depth - 1) for _ in range(count)]

    def block(self, depth, jumps=()):
        outside = self.variables, self.arrays, self.jumps
        self.variables, self.arrays = list(self.variables), list(self.arrays)
        self.jumps = self.jumps + list(jumps)
        statements = self.statements(depth, self.random.randint(1, 3))
        self.variables, self.arrays, self.jumps = outside
        return statements

    def function(self, result, depth):
        name, kinds = self.name("f"), self.random.choices(list(SIZES), k=2)
        direction = self.random.choice(["out", "inout"])
        self.variables, self.result = self.globals + list(zip("ab", kinds)), result
        body = self.statements(depth, self.length * depth)
        del self.arrays[1:]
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
        """The source, and the picture's bytes if they can be told."""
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
            env |= {"yes": [True], "t": [x > 2 * y], "m": [0] * 12}
            try:
                note(env, run(env) + [number for name, _ in self.globals for number in env[name]])
                note(env, env["t"] + env["m"])
            except Discard:
                return bytes(4)
            return env["hash"][0].to_bytes(4, "little", signed=True)
        pixels = (pixel(x, y) for y in reversed(range(HEIGHT)) for x in range(WIDTH))
        return source, None if self.floats else b"".join(pixels)


def note(env, numbers):
    for number in numbers:
        env["hash"][0] = wrap(env["hash"][0] * 1000003 + number)


NOTE = """int x, y, hash, m[12];
bool t;
void note(int n) { hash = hash * 1000003 + n; }
void note(ivec3 v) { note(v.x); note(v.y); note(v.z); }
void note(int a[4]) { for (int i = 0; i < 4; i++) note(a[i]); }
void note(S s) { note(s.n); note(s.v); note(s.a); }
"""
MAIN = """void main() {
x = int(gl_FragCoord.x), y = int(gl_FragCoord.y), g0 = x * 7 + y, g1 = ivec3(y, 5, x);
t = x > 2 * y;
note(@); note(g0); note(g1); note(g2); note(g3); note(int(t));
for (int i = 0; i < 12; i++) note(m[i]);
gl_FragColor = vec4(ivec4(hash) >> ivec4(0, 8, 16, 24) & 255) / 255.;
}
"""
