"""Renders random programs in every way, which must all give the same bytes: as machine code and
interpreted on each instruction set, on other builds, and through `port` and a C compiler.

The reference is the generator's own picture, or where it has none the portable interpreter's. The
programs go into manifests for `softfrag test`, as an emulator is slow to start.
"""
import argparse
import random
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from random_glsl import HEIGHT, WIDTH, Generator

PAM = f"P7\nWIDTH {WIDTH}\nHEIGHT {HEIGHT}\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n"


def write_program(folder, seed):
    """Gives its line of a manifest, and whether its golden is written."""
    source, pixels = Generator(seed).program()
    (folder / f"{seed}.glsl").write_text(source)
    if pixels:
        (folder / f"{seed}.pam").write_bytes(PAM.encode() + pixels)
    options = " -p photo=photo.ppm" * ("(photo" in source) + " --precise" * (seed % 8 == 7)
    return f"{seed}.pam {seed}.glsl -s {WIDTH}x{HEIGHT}{options}", bool(pixels)


def write_manifest(path, lines, options=""):
    path.write_text("".join(f"{line} {options}\n" for line in lines))
    return path


def passes(command, manifest, *options):
    words = [*shlex.split(command), "test", str(manifest), "--threads", "1", *options]
    done = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=False)
    lines = done.stdout.splitlines() or [""]
    print(f"programs: {shlex.join(words)}: {lines[-1]}", flush=True)
    if done.returncode:
        print(f"status {done.returncode}", *(x for x in lines if "FAILED" in x), sep="\n")
    return done.returncode == 0


def instruction_sets(command):
    def runs(isa):
        words = [*shlex.split(command), "render", "hash", "-s", "1x1", "--isa", isa, "-o", "-"]
        return subprocess.run(words, capture_output=True, check=False).returncode == 0
    isas = list(filter(runs, ("portable", "avx2", "avx512", "neon")))
    assert isas, f"{command} renders nothing"
    return isas


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the programs and pictures go")
    parser.add_argument("commands", nargs="+", help="builds of softfrag, each after any emulator")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--porting", help="the build of softfrag that runs GLSL as C")
    parser.add_argument("--ported", type=int, default=4, help="how many programs it gets")
    return parser.parse_args()


def main():
    asked = arguments()
    folder = asked.folder / f"from-{asked.first}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "photo.ppm").write_bytes(b"P6 8 8 255\n" + random.Random(0).randbytes(8 * 8 * 3))
    programs = [write_program(folder, asked.first + i) for i in range(asked.count)]
    lines = [line for line, _ in programs]
    untold = write_manifest(folder / "untold", [line for line, told in programs if not told])
    results = [passes(asked.commands[0], untold, "--isa", "portable", "--update")]

    compiled = write_manifest(folder / "compiled", lines)
    interpreted = write_manifest(folder / "interpreted", lines, "--interpret")
    for command in asked.commands:
        for isa in instruction_sets(command):
            manifests = [interpreted] if isa == "portable" else [interpreted, compiled]
            results += [passes(command, manifest, "--isa", isa) for manifest in manifests]
    if asked.porting:
        ported = write_manifest(folder / "ported", lines[:asked.ported])
        results.append(passes(asked.porting, ported))
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
