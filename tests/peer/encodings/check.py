"""check.py ENCODE: all that the encoders write must disassemble, with binutils' objdump, to the
text that x86.py and arm64.py expect. An operation that has no cases or no expectation fails."""
import re
import subprocess
import sys
import tempfile
from collections import Counter

from arm64 import Neon
from cases import OWN, Cases, is_encoded, is_memory
from x86 import Avx2, Avx512

ORIGIN = 1 << 28  # so that no jump goes below address 0
JUMP = re.compile(r"((?:j\w+|call|bl?|b\.\w+|cbn?z) (?:\w+,)?)0x(\w+)")


def output_of(command, text=""):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True,
                          check=True).stdout.splitlines()


def request(case, number):
    words = [case.abi, *case.gaps, number, case.label, case.value, case.detail]
    for x in [case.result, *case.operands, 0, 0, 0][:4]:
        words += [-1, x.base, +x.splat, x.index, x.offset] if is_memory(x) else [x, 0, 0, 0, 0]
    return " ".join(map(str, words)) + "\n"


def disassemble(target, code):
    """Each instruction's text, by its address."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(code)
        file.flush()
        lines = output_of([*target.objdump, "-D", "-z", "-b", "binary", "--no-show-raw-insn",
                           f"--adjust-vma={ORIGIN}", file.name])
    parts = (line.split(":\t", 1) for line in lines if ":\t" in line)
    return {int(at, 16): target.tidy(" ".join(text.split())) for at, text in parts}


def text_between(listing, start, end, labels):
    """With the labels' names for their addresses. Any other jump is told by its distance."""
    if start not in listing:
        return "the middle of an instruction"
    texts = []
    for at in filter(listing.__contains__, range(start, end)):
        text, jump = listing[at], JUMP.fullmatch(listing[at])
        if jump:
            to = int(jump[2], 16)
            text = jump[1] + (f"L{labels[to]}" if to in labels else f".{to - at:+}")
        texts.append(f"L{labels[at]}: {text}" if at in labels else text)
    return "; ".join(texts)


def encode_and_read(program, target, cases, numbers):
    requests = "".join(request(case, numbers[case.name]) for case in cases)
    code, spans = bytearray(), []
    for line in output_of([program, target.name], requests):
        *offsets, digits = line.split(" ")
        start = ORIGIN + len(code)
        code += bytes.fromhex(digits)
        # A label that the operation did not place is where the first one is.
        labels = {start + int(offset): label for label, offset in enumerate(offsets, 1)
                  if label < OWN or offset != offsets[0]}
        spans.append((start, ORIGIN + len(code), labels))
    assert len(spans) == len(cases)
    listing = disassemble(target, code)
    return [text_between(listing, *span) for span in spans]


def check(program, kind):
    facts = [line.split() for line in output_of([program, kind.name, "list"])]
    target = kind({fact[1]: int(fact[2]) for fact in facts if fact[0] == "offset"})
    cases, numbers = [], {}
    for _, name, *rest in (fact for fact in facts if fact[0] == "operation"):
        number, family, has, in_memory, apart = map(int, rest)
        if is_encoded(name, family, has):
            numbers[name] = number
            cases += Cases(target).of(name, in_memory, apart)
    assert {case.name for case in cases} == set(numbers)

    wrong = Counter()
    for case, text in zip(cases, encode_and_read(program, target, cases, numbers)):
        expected = target.expect(case)
        if text not in expected:
            if not wrong[case.name]:
                print(f"{target.name}: {case}\n  is   {text}\n  not  {' or '.join(expected)}")
            wrong[case.name] += 1
    print(f"encodings: {len(cases)} forms of {len(numbers)} operations on {target.name}, "
          f"{sum(wrong.values())} wrong")
    return not wrong


if __name__ == "__main__":
    sys.exit(not all([check(sys.argv[1], kind) for kind in (Avx2, Avx512, Neon)]))
