"""What each operation must disassemble to on arm64, without objdump's aliases."""
import re
from dataclasses import replace

from cases import SCRATCH, Memory, is_memory

POINTERS = ["constants", "state", "inputs", "outputs", "y_inputs"]

# R, A, B and C are the result and the operands, and S is the spare register. They have four lanes,
# or in lower case sixteen bytes.
SIMPLE = {
    "ADD": "fadd R,A,B", "SUB": "fsub R,A,B", "MUL": "fmul R,A,B", "DIV": "fdiv R,A,B",
    "MIN_NUMBER": "fminnm R,A,B", "MAX_NUMBER": "fmaxnm R,A,B",
    "NEG": "fneg R,A", "ABS": "fabs R,A", "SQRT": "fsqrt R,A", "ROUND": "frintn R,A",
    "FLOOR": "frintm R,A", "CEIL": "frintp R,A", "TRUNC": "frintz R,A", "LT": "fcmgt R,B,A",
    "LE": "fcmge R,B,A", "EQ": "fcmeq R,A,B", "LESSER": "fcmgt R,B,A; bsl r,a,b",
    "GREATER": "fcmgt R,A,B; bsl r,a,b", "IADD": "add R,A,B", "ISUB": "sub R,A,B",
    "IMUL": "mul R,A,B", "IAND": "and r,a,b", "IOR": "orr r,a,b", "IXOR": "eor r,a,b",
    "SHL": "ushl R,A,B", "SHR": "neg S,B; ushl R,A,S", "SAR": "neg S,B; sshl R,A,S",
    "ILT": "cmgt R,B,A", "ULT": "cmhi R,B,A", "IEQ": "cmeq R,A,B", "FROM_INT": "scvtf R,A",
    "FROM_UINT": "ucvtf R,A", "TO_INT": "fcvtzs R,A", "AND": "and r,a,b", "AND_NOT": "bic r,a,b",
    "OR": "orr r,a,b", "XOR": "eor r,a,b", "NOT": "not r,a",
    "IMIN": "smin R,A,B", "IMAX": "smax R,A,B", "UMIN": "umin R,A,B",
    "FIRST_LANE": "dup R,A.s[0]",
    "UMUL_HIGH": "umull S.2d,A.2s,B.2s; umull2 R.2d,A,B; uzp2 R,S,R",
}
SWIZZLES = {(0, 0, 2, 2): "trn1 R,A,A", (1, 1, 3, 3): "trn2 R,A,A", (1, 0, 3, 2): "rev64 R,A",
            (0, 1, 0, 1): "zip1 R.2d,A.2d,A.2d", (2, 3, 2, 3): "zip2 R.2d,A.2d,A.2d",
            (2, 3, 0, 1): "ext r,a,a,#8"}
OPPOSITES = {"cbz": "cbnz", "cbnz": "cbz", "b.mi": "b.pl", "b.pl": "b.mi", "b.gt": "b.le"}
SAVED = ["x19,x20", "x21,x22", "x23,x24", "d8,d9", "d10,d11", "d12,d13", "d14,d15"]


def fill(template, case):
    registers = dict(zip("RSABC", [case.result, 31, *case.operands]))

    def spell(found):
        return f"v{registers[found[1].upper()]}" + (
            found[2] or (".4s" if found[1].isupper() else ".16b"))
    return re.sub(r"(?<=[ ,])([RSABCrabc])(\.2[ds]|\.s\[0\])?(?=[,;]|$)", spell, template)


def copy(to, source):
    return [f"orr v{to}.16b,v{source}.16b,v{source}.16b"] * (to != source)


def assign(register, number):
    high, low = divmod(number, 1 << 16)
    return [f"movz {register},#{low}"] + [f"movk {register},#{high},lsl #16"] * (high > 0)


def address(memory, offset):
    """The instructions that add an offset and any index to a base, and where the sum is."""
    base, steps = f"x{18 + memory.base}", []
    if offset:
        steps = ([f"add x11,{base},#{offset}"] if offset < 4096
                 else assign("w11", offset) + [f"add x11,{base},x11"])
    if memory.index:
        steps.append(f"add x11,{'x11' if offset else base},x{2 + memory.index}")
    return steps, "x11" if steps else base


def access(mnemonic, register, memory):
    """The instruction itself has twelve bits of offset, in units of its size."""
    rest = memory.offset % (4096 * {"w": 4, "x": 8, "q": 16}[register[0]])
    steps, base = address(memory, memory.offset - rest)
    return steps + [f"{mnemonic} {register},[{base}{f',#{rest}' if rest else ''}]"]


def subtract(size, memory, number):
    return [*access("ldr", f"{size}10", memory), *assign("w11", number % 2**32),
            f"subs {size}10,{size}10,{size}11", *access("str", f"{size}10", memory)]


def branch(case, mnemonic, register, label):
    """A conditional branch reaches a megabyte."""
    register += "," * bool(register)
    if case.far:
        return [f"{OPPOSITES[mnemonic]} {register}.+8", f"b L{label}"]
    return [f"{mnemonic} {register}L{label}"]


def move(to, source):
    if is_memory(to):
        return access("str", f"q{source}", to)
    if not is_memory(source):
        return copy(to, source)
    if not source.splat:
        return access("ldr", f"q{to}", source)
    steps, base = address(source, source.offset)
    return steps + [f"ld1r {{v{to}.4s}},[{base}]"]


def each_lane(mnemonic, words, indices, memory):
    steps, base = address(memory, memory.offset)
    for lane in range(4):
        steps += [f"umov w10,v{indices}.s[{lane}]", f"add x10,{base},x10,lsl #2",
                  f"{mnemonic} {{v{words}.s}}[{lane}],[x10]"]
    return steps


def select(case):
    mask, yes, no = case.operands
    if case.result in (yes, no):
        return [fill("bit r,b,a" if case.result == no else "bif r,c,a", case)]
    return copy(case.result, mask) + [fill("bsl r,b,c", case)]


def shift(mnemonic, case):
    """No instruction shifts right by 0."""
    return [fill(f"{mnemonic if case.value else 'shl'} R,A,#{case.value}", case)]


def any_lane(case, mnemonic):
    return [fill("umaxp S,A,A", case), "fmov x10,d31", *branch(case, mnemonic, "x10", case.label)]


class Neon:
    name, lanes, broadcasts, abis = "neon", 4, False, [2]
    vectors, masks, spares = range(31), [], {"v": 31}
    objdump = ["aarch64-linux-gnu-objdump", "-m", "aarch64", "-M", "no-aliases"]

    def __init__(self, offsets):
        self.run = {name: Memory(SCRATCH, offset) for name, offset in offsets.items()}

    @staticmethod
    def tidy(text):
        text = text.split("//")[0].strip().replace(", ", ",")
        return re.sub(r"#0x(\w+)", lambda found: f"#{int(found[1], 16)}", text)

    def batch(self, case):
        def saved(mnemonic):
            return [f"{mnemonic} {pair},[sp,#{16 + 16 * i}]" for i, pair in enumerate(SAVED)]
        loads = [access("ldr", f"x{20 + i}", self.run[name])[0] for i, name in enumerate(POINTERS)]
        first, *rest = saved("ldp")
        case = replace(case, gaps=(1, 1))  # only its call goes far
        return ["stp x29,x30,[sp,#-128]!", "add x29,sp,#0", *saved("stp"), "orr x19,xzr,x0", *loads,
                f"L3: bl L{case.detail}", *branch(case, "cbnz", "w0", 4),
                *(f"add x{base},x{base},#{4 * case.value}" for base in (22, 23, 24)),
                *subtract("w", self.run["count"], case.value), *branch(case, "b.gt", "", 3),
                f"L4: {first}", *rest, "ldp x29,x30,[sp],#128", "ret"]

    def steps(self, case):
        result, x, label, index = case.result, case.operands, case.label, f"w{2 + case.detail}"
        failed = branch(case, "cbnz", "w0", label)
        spend = subtract("x", self.run["fuel"], case.value)
        return {
            "FMA": lambda: copy(result, x[2]) + [fill("fmla R,A,B", case)],
            "FNMA": lambda: copy(result, x[2]) + [fill("fmls R,A,B", case)],
            "SELECT": lambda: select(case),
            "SHL_BY": lambda: shift("shl", case),
            "SHR_BY": lambda: shift("ushr", case),
            "SAR_BY": lambda: shift("sshr", case),
            "SWIZZLE": lambda: [
                fill(SWIZZLES[tuple(case.value >> 2 * i & 3 for i in range(4))], case)],
            "MOVE": lambda: move(result, *x),
            "SET_INDEX": lambda: [f"fmov {index},s{x[0]}",
                                  f"orr {index},wzr,{index},lsl #{case.value}"],
            "GATHER": lambda: each_lane("ld1", result, *x),
            "SCATTER": lambda: each_lane("st1", x[1], x[0], x[2]),
            "BATCH": lambda: self.batch(case),
            "ENTER": lambda: [f"L{label}: stp x29,x30,[sp,#-16]!", "add x29,sp,#0"],
            "RETURN": lambda: ["movz w0,#0", f"L{label}: ldp x29,x30,[sp],#16", "ret"],
            "CALL": lambda: [f"bl L{case.value}", *failed],
            "SERVE": lambda: ["orr x0,xzr,x19", *assign("w1", case.value),
                              *assign("w2", case.detail), *access("ldr", "x10", self.run["serve"]),
                              "blr x10", *failed * bool(label)],
            "GOTO": lambda: [f"b L{label}"],
            "GOTO_IF": lambda: any_lane(case, "cbnz"),
            "GOTO_UNLESS": lambda: any_lane(case, "cbz"),
            "START_COUNT": lambda: assign("w10", 2**20 + 1) + access("str", "w10", x[0]),
            "COUNT": lambda: [*assign("w0", case.value), *subtract("w", x[0], 1),
                              *branch(case, "b.mi", "", label)],
            "SPEND": lambda: spend,
            "WATCH": lambda: spend + branch(case, "b.pl", "", label),
        }[case.name]()

    def expect(self, case):
        if case.name in SIMPLE:
            return {fill(SIMPLE[case.name], case)}
        return {"; ".join(self.steps(case))}
