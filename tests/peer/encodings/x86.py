"""What each operation must disassemble to on x86-64, in Intel's syntax. An expectation is a text,
or a set of texts that all do the job."""
import itertools
import re

from cases import FIRST_MASK, SCRATCH, Memory, is_memory

BASES = [None, "rbx", "rbp", "r13", "r14", "r15", "r12"]
INDICES = [None, "rax", "rcx", "r8", "r9", "r10", "r11"]
POINTERS = ["constants", "state", "inputs", "outputs", "y_inputs"]
SYSTEM_V, WINDOWS = 0, 1

# Each way to do it in one instruction. Those that have a memory operand too early never match.
SIMPLE = {
    "ADD": "vaddps r,a,b|vaddps r,b,a", "SUB": "vsubps r,a,b", "MUL": "vmulps r,a,b|vmulps r,b,a",
    "DIV": "vdivps r,a,b", "SQRT": "vsqrtps r,a", "LESSER": "vminps r,a,b",
    "GREATER": "vmaxps r,a,b", "LT": "vcmplt_oqps r,a,b|vcmpgt_oqps r,b,a",
    "LE": "vcmple_oqps r,a,b|vcmpge_oqps r,b,a", "EQ": "vcmpeqps r,a,b|vcmpeqps r,b,a",
    "IADD": "vpaddd r,a,b|vpaddd r,b,a", "ISUB": "vpsubd r,a,b",
    "IMUL": "vpmulld r,a,b|vpmulld r,b,a", "IAND": "vandps r,a,b|vandps r,b,a",
    "IOR": "vorps r,a,b|vorps r,b,a", "IXOR": "vxorps r,a,b|vxorps r,b,a",
    "SHL": "vpsllvd r,a,b", "SHR": "vpsrlvd r,a,b", "SAR": "vpsravd r,a,b",
    "SHL_BY": "vpslld r,a,n", "SHR_BY": "vpsrld r,a,n", "SAR_BY": "vpsrad r,a,n",
    "ILT": "vpcmpgtd r,b,a", "IEQ": "vpcmpeqd r,a,b|vpcmpeqd r,b,a", "FROM_INT": "vcvtdq2ps r,a",
    "TO_INDEX": "vcvttps2dq r,a", "SWIZZLE": "vpermilps r,a,n",
    "IMIN": "vpminsd r,a,b|vpminsd r,b,a", "IMAX": "vpmaxsd r,a,b|vpmaxsd r,b,a",
    "UMIN": "vpminud r,a,b|vpminud r,b,a", "AND": "vandps r,a,b|vandps r,b,a",
    "OR": "vorps r,a,b|vorps r,b,a", "XOR": "vxorps r,a,b|vxorps r,b,a",
    "AND_NOT": "vandnps r,b,a",
    "UMUL_HIGH": "vpshufd s,a,0xf5; vpmuludq s,s,b; vpmuludq r,a,b; vshufps r,r,s,0xdd; "
                 "vpshufd r,r,0xd8",
}
# Bit 3 keeps an inexact result from raising an exception.
ROUNDINGS = {"ROUND": 8, "FLOOR": 9, "CEIL": 10, "TRUNC": 11}


class X86:
    objdump = ["x86_64-linux-gnu-objdump", "-m", "i386:x86-64", "-M", "intel"]
    abis = [SYSTEM_V, WINDOWS]

    def __init__(self, offsets):
        self.offsets = offsets

    @staticmethod
    def tidy(text):
        return text.replace("+0x0]", "]")

    @staticmethod
    def address(memory, index=""):
        index = f"+{INDICES[memory.index]}*1" if memory.index else index
        offset = f"+{memory.offset:#x}" if memory.offset else ""
        return f"[{BASES[memory.base]}{index}{offset}]"

    def place(self, place):
        if is_memory(place):
            size = "DWORD BCST" if place.splat else f"{self.letter.upper()}MMWORD PTR"
            return f"{size} {self.address(place)}"
        return f"k{place - FIRST_MASK}" if place >= FIRST_MASK else f"{self.letter}mm{place}"

    def word(self, memory, index=""):
        return f"DWORD PTR {self.address(memory, index)}"

    def member(self, size, name):
        return f"{size} PTR {self.address(Memory(SCRATCH, self.offsets[name]))}"

    def fill(self, template, case):
        places = zip("rsabc", [case.result, self.spares["v"], *case.operands])
        words = {letter: self.place(place) for letter, place in places} | {"n": hex(case.value)}
        return re.sub(r"(?<=[ ,{])[rsabcn]\b", lambda found: words[found[0]], template)

    def move(self, to, source):
        if any(not is_memory(x) and x >= FIRST_MASK for x in (to, source)):
            return "kmovw " + ",".join(f"WORD PTR {self.address(x)}" if is_memory(x)
                                       else self.place(x) for x in (to, source))
        if is_memory(source) and source.splat:
            return f"vbroadcastss {self.place(to)},{self.word(source)}"
        return f"vmovups {self.place(to)},{self.place(source)}"

    def tied(self, case, first, text):
        """For an instruction whose result overwrites its first operand."""
        if first == case.result:
            return {text}
        moved = f"{self.move(case.result, first)}; {text}"
        return set() if case.result in case.operands else {moved}

    def fused(self, case):
        """The digits say which of the instruction's operands are the factors and the addend."""
        mnemonic = {"FMA": "vfmadd", "FMS": "vfmsub", "FNMA": "vfnmadd"}[case.name]
        (a, b, c), texts = case.operands, set()
        for digits, order in itertools.product(("132", "213", "231"), ((a, b, c), (b, a, c))):
            first, second, third = (order[digits.index(digit)] for digit in "123")
            operands = ",".join(map(self.place, (case.result, second, third)))
            texts |= self.tied(case, first, f"{mnemonic}{digits}ps {operands}")
        return texts

    def batch(self, case):
        windows = case.abi == WINDOWS
        saved = [(f"xmm{6 + i}", f"XMMWORD PTR [rsp+{16 * i:#x}]") for i in range(10 * windows)]
        return self.tidy("; ".join([
            "endbr64", *(f"push {base}" for base in BASES[1:]), "sub rsp,0xa8",
            *(f"vmovups {slot},{xmm}" for xmm, slot in saved),
            f"mov rbx,{'rcx' if windows else 'rdi'}",
            *(f"mov {base},{self.member('QWORD', to)}" for base, to in zip(BASES[2:], POINTERS)),
            f"L3: call L{case.detail}; test edx,edx; jne L4",
            *(f"add {base},{4 * case.value:#x}" for base in BASES[4:]),
            f"sub {self.member('DWORD', 'count')},{case.value:#x}; jg L3",
            "L4: mov eax,edx; vzeroupper", *(f"vmovups {xmm},{slot}" for xmm, slot in saved),
            "add rsp,0xa8", *(f"pop {base}" for base in BASES[:0:-1]), "ret"]))

    def serve(self, case):
        run, request, detail = ("rcx", "edx", "r8d") if case.abi else ("rdi", "esi", "edx")
        return (f"mov {run},rbx; mov {request},{case.value:#x}; mov {detail},{case.detail:#x}; "
                f"call {self.member('QWORD', 'serve')}"
                + (f"; mov edx,eax; test edx,edx; jne L{case.label}" if case.label else ""))

    def set_index(self, case, source):
        index = {"rax": "eax", "rcx": "ecx"}.get(INDICES[case.detail], INDICES[case.detail] + "d")
        load = (f"mov {index},{self.word(source)}" if is_memory(source)
                else f"vmovd {index},xmm{source}")
        return f"{load}; shl {index},{case.value:#x}"

    def control(self, case):
        label, number = f"L{case.label}", hex(case.value)
        spend = f"sub {self.member('QWORD', 'fuel')},{number}"
        return {
            "MOVE": lambda: self.move(case.result, *case.operands),
            "SET_INDEX": lambda: self.set_index(case, *case.operands),
            "GATHER": lambda: self.gather(case, *case.operands),
            "SCATTER": lambda: self.scatter(*case.operands),
            "BATCH": lambda: self.batch(case),
            "SERVE": lambda: self.serve(case),
            "ENTER": lambda: f"{label}: sub rsp,0x28",
            "RETURN": lambda: f"mov edx,0x0; {label}: add rsp,0x28; ret",
            "CALL": lambda: f"call L{case.value}; test edx,edx; jne {label}",
            "GOTO": lambda: f"jmp {label}",
            "FIRST_LANE": lambda: f"vbroadcastss {self.place(case.result)},xmm{case.operands[0]}",
            "GOTO_IF": lambda: self.fill(f"{self.test(*case.operands)}; jne {label}", case),
            "GOTO_UNLESS": lambda: self.fill(f"{self.test(*case.operands)}; je {label}", case),
            "START_COUNT": lambda: f"mov {self.word(*case.operands)},0x100001",
            "COUNT": lambda: f"mov edx,{number}; sub {self.word(*case.operands)},0x1; js {label}",
            "SPEND": lambda: spend,
            "WATCH": lambda: f"{spend}; jns {label}",
        }[case.name]()

    def expect(self, case):
        if case.name in self.simple:
            return {self.fill(way, case) for way in self.simple[case.name].split("|")}
        return self.fused(case) if case.name in ("FMA", "FMS", "FNMA") else {self.control(case)}


class Avx2(X86):
    name, letter, lanes, broadcasts = "avx2", "y", 8, False
    vectors, masks, spares = range(15), [], {"v": 15}
    simple = SIMPLE | {name: f"vroundps r,a,{mode:#x}" for name, mode in ROUNDINGS.items()} | {
        "NOT": "vpcmpeqd s,s,s; vxorps r,s,a", "SELECT": "vblendvps r,c,b,a"}

    @staticmethod
    def test(lanes):
        return "vptest a,a"

    def gather(self, case, indices, memory):
        words = self.word(memory, f"+ymm{indices}*4")
        return self.fill(f"vxorps r,r,r; vpcmpeqd s,s,s; vpgatherdd r,{words},s", case)

    def scatter(self, indices, words, memory):
        def cell(offset):
            return Memory(SCRATCH, self.offsets["sampler"] + offset)
        to = self.word(memory, "+rax*1")
        return "; ".join([
            f"vpslld ymm15,ymm{indices},0x2", self.move(cell(0), 15), self.move(cell(32), words),
            *(f"mov eax,{self.word(cell(at))}; mov ecx,{self.word(cell(32 + at))}; mov {to},ecx"
              for at in range(0, 32, 4))])


class Avx512(X86):
    name, letter, lanes, broadcasts = "avx512", "z", 16, True
    vectors, masks = range(31), range(FIRST_MASK + 1, FIRST_MASK + 8)
    spares = {"v": 31, "t": FIRST_MASK}
    simple = SIMPLE | {name: f"vrndscaleps r,a,{mode:#x}" for name, mode in ROUNDINGS.items()} | {
        "OR_MASKS": "korw r,a,b", "WIDEN_MASK": "vpmovm2d r,a", "BLEND": "vblendmps r{a},c,b",
        "NOT": "vpternlogd r,a,a,0x55", "ULT": "vpcmpltud r,a,b",
        "FROM_UINT": "vcvtudq2ps r,a", "SCALE": "vscalefps r,a,b", "EXPONENT": "vgetexpps r,a",
        "MIN_NUMBER": "vrangeps r,a,b,0x4|vrangeps r,b,a,0x4",
        "MAX_NUMBER": "vrangeps r,a,b,0x5|vrangeps r,b,a,0x5",
        "MANTISSA": "vgetmantps r,a,0xc"}  # in [1, 2), and NaN for a negative number

    @staticmethod
    def test(lanes):
        return "kortestw a,a" if lanes >= FIRST_MASK else "vptestmd k0,a,a; kortestw k0,k0"

    def select(self, case):
        """Bit n of the table is the result where the three operands' bits spell n."""
        texts = set()
        for order in itertools.permutations(range(3)):
            first, second, third = (case.operands[i] for i in order)
            table = 0
            for n in range(8):
                test, yes, no = (n >> (2 - order.index(i)) & 1 for i in range(3))
                table |= (yes if test else no) << n
            operands = ",".join(map(self.place, (case.result, second, third)))
            texts |= self.tied(case, first, f"vpternlogd {operands},{table:#x}")
        return texts

    def expect(self, case):
        return self.select(case) if case.name == "SELECT" else super().expect(case)

    @staticmethod
    def under_full_mask(text):
        return f"kmovw k0,k1; kxnorw k1,k0,k0; {text}; kmovw k1,k0"

    def gather(self, case, indices, memory):
        text = f"vpgatherdd r{{k1}},{self.word(memory, f'+zmm{indices}*4')}"
        return self.fill(f"vxorps r,r,r; {self.under_full_mask(text)}", case)

    def scatter(self, indices, words, memory):
        to = self.word(memory, f"+zmm{indices}*4")
        return self.under_full_mask(f"vpscatterdd {to}{{k1}},zmm{words}")
