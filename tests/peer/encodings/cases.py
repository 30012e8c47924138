"""The operations that an encoder can be given, each over the operands that its form allows."""
import itertools
import random
from dataclasses import dataclass, replace

SCRATCH, CONSTANTS, STATE, INPUTS, OUTPUTS, Y_INPUTS = BASES = range(1, 7)
BEFORE, AFTER, OWN = 1, 2, 3  # labels, as in encode.c
FIRST_MASK = 32
INDICES = range(1, 7)
FAR = 300_000  # operations between a jump and its label: over a megabyte
PRIMITIVE = 1  # an ir_family

# The result and then the operands: v is a vector, m memory, and t a mask if the target has those;
# - is no result.
SIGNATURES = {name: signature for signature, names in {
    "vv": "SQRT FLOOR ROUND CEIL TRUNC NEG ABS FROM_INT FROM_UINT TO_INT TO_INDEX SWIZZLE EXPONENT "
          "MANTISSA SHL_BY SHR_BY SAR_BY FIRST_LANE NOT",
    "vvv": "ADD SUB MUL DIV LESSER GREATER IADD ISUB IMUL UMUL_HIGH IAND IOR IXOR SHL SHR SAR "
           "SCALE IMIN IMAX UMIN MIN_NUMBER MAX_NUMBER AND AND_NOT OR XOR",
    "vvvv": "FMA FNMA FMS SELECT", "vtvv": "BLEND", "tvv": "LT LE EQ ILT ULT IEQ",
    "ttt": "OR_MASKS", "vt": "WIDEN_MASK", "vvm": "GATHER", "-vvm": "SCATTER", "-v": "SET_INDEX",
}.items() for name in names.split()}
VALUES = {"SWIZZLE": [0xa0, 0xf5, 0x44, 0xee, 0x4e, 0xb1], "SET_INDEX": [2, 4, 5, 6],
          "SHL_BY": range(32), "SHR_BY": range(32), "SAR_BY": range(32)}

# The passes, instruction selection and allocation have replaced these. PROBE is only interpreted.
NEVER_ENCODED = """CONSTANT SETTING COPY FROM_BITS TO_BITS IDIV_BY UDIV_BY TABLE TABLE_STORAGE
    LOOKUP TEXTURE TEXTURE_LOD TEXTURE_GRAD TEXTURE_SHADOW TEXEL TEXTURE_SIZE PART PARAMETER INPUT
    PHI RESULT LOAD STORE FILL CLEAR DECLARE KEEP OUTPUT PROBE ARGUMENT APPLY LABEL
    HEADER""".split()
# These are made only for a target that has them.
OPTIONAL = """FMS TO_INDEX SCALE EXPONENT MANTISSA MIN_NUMBER MAX_NUMBER BLEND WIDEN_MASK
    OR_MASKS""".split()


@dataclass(frozen=True)
class Memory:
    base: int
    offset: int
    splat: bool = False
    index: int = 0


@dataclass(frozen=True)
class Case:
    """A place is a register's number or a Memory."""
    name: str
    result: object = 0
    operands: tuple = ()
    value: int = 0
    detail: int = 0
    label: int = 0
    abi: int = 0
    gaps: tuple = (1, 1)

    @property
    def far(self):
        return FAR in self.gaps


def is_memory(place):
    return isinstance(place, Memory)


def is_encoded(name, family, has):
    if name in OPTIONAL or family > PRIMITIVE:
        return has
    return name not in NEVER_ENCODED


class Cases:
    def __init__(self, target):
        self.target, self.random = target, random.Random(1)

    def registers(self, kind):
        return kind == "t" and self.target.masks or self.target.vectors

    def memories(self, splat):
        """Each base, at both sides of each limit on a short or a scaled displacement."""
        unit = 4 if splat else 4 * self.target.lanes
        limits = [128, 128 * unit, 4096, 4096 * unit, 1 << 16, 1 << 24]
        offsets = sorted({0, unit, *limits, *(limit - unit for limit in limits)})
        return [Memory(base, offset, splat, index) for base in BASES for offset in offsets
                for index in (0, self.random.choice(INDICES))]

    def placings(self, kinds):
        """Each register in each position, and then each way for positions to share one."""
        pools = [self.registers(kind) for kind in kinds]
        for position, pool in enumerate(pools):
            for register in pool:
                yield [register if i == position else self.random.choice(other)
                       for i, other in enumerate(pools)]
        for pattern in itertools.product(range(len(kinds)), repeat=len(kinds)):
            picks = {kind: self.random.sample(self.registers(kind), len(kinds)) for kind in "vtm-"}
            if not self.target.masks:
                picks["t"] = picks["v"]
            yield [picks[kind][i] for kind, i in zip(kinds, pattern)]

    def with_memory(self, name, kinds, in_memory):
        placings = list(self.placings(kinds))
        if "m" not in kinds:
            yield from placings
        memories = self.memories(False)
        if self.target.broadcasts or name == "GATHER":
            memories += self.memories(True)
        if "m" in kinds:
            memories = [memory for memory in memories if not memory.index]
        for position in range(1, len(kinds)):
            if in_memory >> (position - 1) & 1:
                count = max(len(memories), len(placings))
                for i in range(count):
                    places = list(placings[i % len(placings)])
                    places[position] = memories[i % len(memories)]
                    yield places

    def arithmetic(self, name, in_memory, apart):
        values = itertools.cycle(VALUES.get(name, [0]))
        for result, *operands in self.with_memory(name, SIGNATURES[name], in_memory):
            if not any(apart >> i & 1 and x == result for i, x in enumerate(operands)):
                index = self.random.choice(INDICES) if name == "SET_INDEX" else 0
                yield Case(name, result, tuple(operands), next(values), index)

    def moves(self):
        for kind in "vt" if self.target.masks else "v":
            registers = [*self.registers(kind), self.target.spares[kind]]
            for to, source in itertools.permutations(registers, 2):
                yield Case("MOVE", to, (source,))
            for memory in self.memories(False) + self.memories(True):
                yield Case("MOVE", self.random.choice(registers), (memory,))
                if not memory.splat:
                    yield Case("MOVE", memory, (self.random.choice(registers),))

    def control(self, name):
        """Without the jumps' labels."""
        numbers = [1, 127, 128, 65535, 65536, 0x12345678]
        counters = [m for m in self.memories(True) if m.base == SCRATCH and not m.index]
        if name in ("GOTO_IF", "GOTO_UNLESS"):
            return [Case(name, operands=(truth,))
                    for truth in [*self.target.masks, *self.target.vectors]]
        if name in ("START_COUNT", "COUNT"):
            return [Case(name, operands=(counter,), value=number)
                    for counter, number in zip(counters, itertools.cycle(numbers))]
        if name in ("SERVE", "SPEND", "WATCH"):
            return [Case(name, value=a, detail=b) for a, b in zip(numbers, reversed(numbers))]
        if name == "BATCH":
            return [Case(name, value=self.target.lanes * vectors) for vectors in (1, 2, 4, 8)]
        assert name in ("ENTER", "RETURN", "CALL", "GOTO"), f"{name} has no cases"
        return [Case(name)]

    def jumps(self, name):
        for abi, (i, case) in itertools.product(self.target.abis, enumerate(self.control(name))):
            case = replace(case, abi=abi)
            if name in ("ENTER", "RETURN"):
                yield replace(case, label=OWN)
            elif name in ("SERVE", "SPEND", "START_COUNT"):
                yield case
            if name in ("ENTER", "RETURN", "SPEND", "START_COUNT"):
                continue
            # The long distances take time, so only the first case has them.
            for label, gap in itertools.product((BEFORE, AFTER), [1, 999] + [FAR] * (i == 0)):
                gaps = (gap, 1) if label == BEFORE else (1, gap)
                if name == "BATCH":
                    yield replace(case, label=OWN, detail=label, gaps=gaps)
                else:
                    callee = {"value": BEFORE + AFTER - label} if name == "CALL" else {}
                    yield replace(case, label=label, gaps=gaps, **callee)

    def of(self, name, in_memory, apart):
        if name in SIGNATURES:
            return self.arithmetic(name, in_memory, apart)
        return self.moves() if name == "MOVE" else self.jumps(name)
