import shlex
import sys

import pytest


@pytest.fixture
def script(tmp_path):
    def write(code, name="impl.py"):
        (tmp_path / name).write_text(code)
        return tmp_path / name

    return write


@pytest.fixture
def program(script):
    """A Python program as a command, which starts quickly as it loads no site packages."""
    return lambda code: shlex.join([sys.executable, "-S", str(script(code))])
