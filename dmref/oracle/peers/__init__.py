"""The built-in targets. Each adapter calls its library in the way that the library documents."""

import shutil
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dmref.errors import InvalidValueError
from dmref.oracle.peers import stan

Start = str | list[str]  # a Python module's name, or the words of a command
LARGEST_INT = 2**31 - 1
ANY_SIZE = {"max_categories": LARGEST_INT}


@dataclass(frozen=True)
class Peer:
    name: str
    about: str  # what is called
    install: str
    find: Callable[[], Start | None]  # None if it is not installed
    options: Mapping[str, Any] = field(default_factory=dict)  # those of `check`, as its defaults
    limits: Mapping[str, float] = field(default_factory=lambda: ANY_SIZE)  # as in a greeting

    def start(self) -> Start:
        if found := self.find():
            return found
        raise InvalidValueError(f"{self.name} is not installed; to get it, run: {self.install}")


def is_installed(package: str) -> bool:
    try:
        return find_spec(package) is not None
    except ValueError:  # loaded, though not from a file
        return False


def _python(adapter: str, *packages: str) -> Start | None:
    return f"{__name__}.{adapter}" if all(map(is_installed, packages)) else None


def _r(adapter: str, package: str) -> Start | None:
    probe = ["Rscript", "-e", f"find.package('jsonlite'); find.package('{package}')"]
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
        return None
    folder = Path(__file__).with_name("r")
    return ["Rscript", str(folder / "serve.R"), str(folder / f"{adapter}.R")]


def _cran(package: str) -> str:
    return f"""Rscript -e 'install.packages(c("{package}", "jsonlite"))'"""


_SLOW = {"quick": True}  # JAX compiles for each shape, and some fitters loop in R

# fmt: off
_RECORDS = [
    Peer("scipy", "SciPy's `dirichlet_multinomial`, `betabinom` and `dirichlet`, on NumPy arrays",
         "pip install scipy", partial(_python, "scipy", "scipy")),
    Peer("numpy", "NumPy's `Generator.dirichlet`, and then `Generator.multinomial`",
         "pip install numpy", partial(_python, "numpy", "numpy")),
    Peer("torch", "PyTorch's `Dirichlet`",
         "pip install torch", partial(_python, "torch", "torch")),
    Peer("pyro", "Pyro's `DirichletMultinomial` and `BetaBinomial`, with gradients by autograd",
         "pip install pyro-ppl 'torch==2.13.*'",  # Pyro 1.9.2 does not load on PyTorch 2.16
         partial(_python, "pyro", "pyro")),
    Peer("numpyro", "NumPyro's `DirichletMultinomial`, `BetaBinomial` and `Dirichlet`",
         "pip install numpyro", partial(_python, "numpyro", "numpyro"), _SLOW),
    Peer("tfp", "TensorFlow Probability's three distributions, on its JAX substrate",
         "pip install tfp-nightly jax",  # the release 0.25 does not load on a current JAX
         partial(_python, "tfp", "tensorflow_probability", "jax"), _SLOW),
    Peer("pymc", "PyMC's `DirichletMultinomial`, `BetaBinomial` and `Dirichlet`",
         "pip install pymc", partial(_python, "pymc", "pymc")),
    Peer("stan", "Stan Math's `dirichlet_multinomial`, `beta_binomial` and `dirichlet` functions",
         "conda install -c conda-forge cmdstan cxx-compiler (or set CMDSTAN and CXX)",
         # Its counts are ints, and its sampler never returns for the largest of them.
         stan.command, limits={**ANY_SIZE, "max_n": LARGEST_INT - 1}),
    Peer("extradistr", "The `dirmnom`, `bbinom` and `dirichlet` functions of R's extraDistr",
         _cran("extraDistr"), partial(_r, "extradistr", "extraDistr")),
    Peer("vgam", "The `betabinom.ab` functions and `rdiric`, of R's VGAM",
         _cran("VGAM"), partial(_r, "vgam", "VGAM")),
    Peer("vglm", "VGAM's fitter, `vglm` with `dirmultinomial`. It is too slow for large tables",
         _cran("VGAM"), partial(_r, "vglm", "VGAM"), _SLOW, {"max_categories": 10, "max_n": 200}),
    Peer("dirmult", "`dirmult` and `rdirichlet`, of R's dirmult",
         _cran("dirmult"), partial(_r, "dirmult", "dirmult"), _SLOW),
    Peer("dmn", "`dmn` of Bioconductor's DirichletMultinomial, judged as the MAP fit that it is",
         """Rscript -e 'BiocManager::install(c("DirichletMultinomial", "jsonlite"))'""",
         partial(_r, "dmn", "DirichletMultinomial"),
         {"method": "map"},  # its prior is Gamma(0.1, 0.1), which is dmref's default too
         {**ANY_SIZE, "max_n": LARGEST_INT}),
]
# fmt: on
PEERS = {peer.name: peer for peer in _RECORDS}


def named(target: object) -> Peer | None:
    """A `Path` is always a file, whatever its name."""
    return PEERS.get(target) if isinstance(target, str) else None
