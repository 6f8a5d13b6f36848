"""Compiling stan.cpp against the headers of a CmdStan, once, into the user's cache folder."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from dmref.errors import InvalidValueError
from dmref.text import one_line

SOURCE = Path(__file__).with_name("stan.cpp")
MATH = "stan/lib/stan_math"
INCLUDES = ["stan/src", MATH] + [
    f"{MATH}/lib/{name}" for name in ("eigen_*", "boost_*", "sundials_*/include", "tbb_*/include")
]
# The definitions are CmdStan's. -O1 compiles sooner than its -O3, and drops unused calls of TBB.
FLAGS = ["-std=c++17", "-O1", "-w", "-D_REENTRANT", "-DBOOST_DISABLE_ASSERTS"]


def command() -> list[str] | None:
    """The compiled adapter, or None if there is no CmdStan or no compiler."""
    prefix = Path(os.environ.get("CONDA_PREFIX", sys.prefix))
    cmdstan = Path(os.environ.get("CMDSTAN") or prefix / "bin" / "cmdstan").resolve()
    version = cmdstan / MATH / "stan/math/version.hpp"
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    if not version.is_file() or not shutil.which(compiler[0]):
        return None
    includes = [f"-I{folder}" for pattern in INCLUDES for folder in cmdstan.glob(pattern)]
    words = [*compiler, *FLAGS, *includes]
    key = hashlib.sha256(repr(words).encode() + version.read_bytes() + SOURCE.read_bytes())
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    program = cache / "dmref" / f"stan-{key.hexdigest()[:16]}"
    if not program.is_file():
        _compile(words, program)
    return [str(program)]


def _compile(words: list[str], program: Path) -> None:
    """The program appears only when it is whole, since another check may be looking for it."""
    program.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=program.parent) as folder:
        built = Path(folder) / "stan"
        done = subprocess.run([*words, SOURCE, "-o", built], capture_output=True, text=True)
        if done.returncode:
            errors = [line for line in done.stderr.splitlines() if "error" in line] or [done.stderr]
            raise InvalidValueError(f"the adapter for Stan did not compile: {one_line(errors[0])}")
        built.replace(program)
