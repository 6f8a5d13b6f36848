"""The time to start, as the least of 20 whole processes each."""

import os
import resource
import subprocess
import sys
import tempfile


def process_seconds(words, environment):
    def children():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = children()
    subprocess.run([sys.executable, *words], check=True, capture_output=True, env=environment)
    return children() - before


def rows(data):
    programs = [("-c", "import mpmath"), ("-c", "import dmref"), ("-m", "dmref", "--help")]
    with tempfile.TemporaryDirectory() as cache:  # both sides start from compiled bytecode
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        rounds = [[process_seconds(words, environment) for words in programs] for _ in range(20)]
    peer, library, command = map(min, zip(*rounds, strict=True))
    yield "`import dmref`", "`import mpmath`", library, peer
    yield "`dmref --help`", "`import mpmath`", command, peer
