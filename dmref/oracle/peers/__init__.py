"""The built-in targets. Each adapter calls its library in the way that the library documents."""

import shutil
from importlib.util import find_spec
from pathlib import Path

from dmref.errors import InvalidValueError

# Each name, with how to install what it needs.
PEERS = {
    "scipy": "pip install scipy",
    "numpy": "pip install numpy",
    "pyro": "pip install pyro-ppl",
    "numpyro": "pip install numpyro",
    "pymc": "pip install pymc",
    "extradistr": "apt install r-cran-extradistr r-cran-jsonlite",
}


def is_installed(package: str) -> bool:
    try:
        return find_spec(package) is not None
    except ValueError:  # loaded, though not from a file
        return False


def locate(name: str) -> str:
    """The adapter's module, or its R script."""
    if name == "extradistr":
        if shutil.which("Rscript"):
            return str(Path(__file__).with_name("extradistr.R"))
    elif is_installed(name):
        return f"{__name__}.{name}"
    raise InvalidValueError(f"{name} is not installed; to get it, run: {PEERS[name]}")
