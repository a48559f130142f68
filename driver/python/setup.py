"""Has the project's CMake build the module for pip. CMAKE_ARGS may give it further arguments."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.sdist import sdist

HERE = Path(__file__).resolve().parent
# A source distribution carries the C++ in a folder of its own.
ROOT = HERE / "cpp" if (HERE / "cpp").is_dir() else HERE.parents[1]


def cmake(*arguments: object) -> None:
    subprocess.run(["cmake", *map(str, arguments)], check=True)


class BuildWithCMake(build_ext):
    def build_extension(self, extension: Extension) -> None:
        prefix = Path(self.get_ext_fullpath(extension.name)).resolve().parents[1]
        options = ["-DTILELIFE_PYTHON_ONLY=ON", f"-DPython3_EXECUTABLE={sys.executable}"]
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0))
        # Beside the usual build, so that a compiler's cache sees the same relative paths.
        with tempfile.TemporaryDirectory(prefix="build-pip-", dir=ROOT) as folder:
            cmake("-S", ROOT, "-B", folder, *options, *shlex.split(os.environ.get("CMAKE_ARGS", "")))
            cmake("--build", folder, "--target", "tilelife_python", "--parallel", jobs)
            cmake("--install", folder, "--component", "python", "--prefix", prefix, "--strip")


class SdistWithCpp(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        made = shutil.ignore_patterns(Path(base_dir).name, "build", "dist", "*.egg-info", "__pycache__", ".*")
        for folder in ("kernel", "tiles", "driver"):
            shutil.copytree(ROOT / folder, Path(base_dir, "cpp", folder), ignore=made)
        shutil.copy(ROOT / "CMakeLists.txt", Path(base_dir, "cpp"))


setup(
    version=re.search(r"project\(tilelife VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1],
    ext_modules=[Extension("tilelife._core", sources=[])],
    cmdclass={"build_ext": BuildWithCMake, "sdist": SdistWithCpp},
)
