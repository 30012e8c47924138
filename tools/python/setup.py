"""Builds the C library with its own Makefile, and puts it in the package."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parents[2]


class BuildLibrary(build_ext):
    def get_ext_filename(self, fullname: str) -> str:
        return os.path.join(*fullname.split(".")) + ".so"

    def build_extension(self, ext: Extension) -> None:
        # Relative to the root, as make cannot take a space in a target's name.
        build = os.environ.get("SOFTFRAG_BUILD", "build/python")
        jobs = f"-j{os.cpu_count() or 1}"
        subprocess.run(["make", jobs, f"BUILD={build}", "shared-library"], cwd=ROOT, check=True)
        target = Path(self.get_ext_fullpath(ext.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / build / "bundled-library", target)


setup(
    version=re.findall(r'FRAG_VERSION "(.*)"', (ROOT / "include/softfrag/base.h").read_text())[0],
    ext_modules=[Extension("softfrag.libsoftfrag", [])],
    cmdclass={"build_ext": BuildLibrary},
)
