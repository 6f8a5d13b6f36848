"""No output of any command replaces one of its inputs, however the path is spelled."""

import argparse
import gzip
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from dmref import DirichletMixture, InvalidValueError, read_counts, read_mixture, write_mixture
from dmref.cli import COMMANDS, _parser, paths
from dmref.cli import eval as eval_command
from dmref.cli.parameters import PARAMETERS
from dmref.files import write_text
from dmref.files.protection import protecting_inputs

# The options that take free text and name no file. Any other needs a `type` from `paths`.
NOT_PATHS = {
    *(PARAMETERS.keys() - {"model"}),
    *eval_command.INPUTS,
    *("quantity", "names", "category", "components", "prior", "strength", "epsilon"),
    *("columns", "frequency", "trials", "long", "label", "sheet", "encoding"),
    *("regimes", "operations", "max_n", "max_alpha", "cases", "draws", "seed", "timeout"),
    *("search", "tolerance", "min_alpha", "max_categories"),
}
MIXTURE = DirichletMixture([0.5, 0.5], [[9, 2, 1], [1, 3, 7]])


def options(parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            yield from (own for part in action.choices.values() for own in options(part))
        elif action.nargs != 0 and not action.choices and action.type not in (int, float):
            yield action


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_says_whether_it_names_a_file(name):
    for action in options(_parser(name)):
        kinds = paths.Input | paths.Output
        is_path = isinstance(action.type, type) and issubclass(action.type, kinds)
        assert is_path or action.dest in NOT_PATHS, f"give {action.dest} a type from cli/paths.py"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text("oak,ash,elm\n9,2,0\n1,3,7\n8,1,1\n0,4,9\n")
    Path("cells").mkdir()
    Path("package").mkdir()
    for name in ("impl.py", "package/impl.py", "helper.py", "adapter", "a b", "known.json"):
        Path(name).write_text("precious\n")
    for name in ("words", "cells/barcodes.tsv", "data.png", "p-2.alphas"):
        Path(name).write_text("precious\n")
    Path("link.csv").symlink_to("data.csv")
    Path("here").symlink_to(".")
    os.link("data.csv", "twin.png")
    write_mixture(MIXTURE, "m", names=["oak", "ash", "elm"])
    write_mixture(MIXTURE, "e.mixdchlet")
    for suffix in (".lambda", ".alphas"):
        Path(f"z{suffix}.gz").write_bytes(gzip.compress(Path("m" + suffix).read_bytes()))
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "check impl.py --write-baseline impl.py",
        "check impl.py --write-baseline helper.py",
        "check package.impl --write-baseline here/package/impl.py",
        "check --exec ./adapter --write-baseline adapter",
        "check --exec 'sh -c \"cat --table=words\"' --write-baseline words",
        "check --exec 'run \"a b\"' --write-baseline 'a b'",
        "check impl.py --baseline known.json --write-baseline ./known.json",
        "fit data.csv --responsibilities link.csv",
        "fit link.csv --shares here/data.csv",
        "fit data.csv --vocabulary words --summary words",
        "fit cells --summary cells/barcodes.tsv",
        "fit data.csv --start m --responsibilities m.alphas",
        "fit data.csv m --start m --summary m.categories.json",
        "fit data.csv --start m.lambda --summary m.alphas",
        "fit data.csv --start z --summary z.alphas.gz",
        "fit data.csv --start z.lambda.gz --summary z.alphas",
        "fit data.csv --summary out --responsibilities here/out",
        "fit m.alphas m",
        "fit m.alphas m --start m",
        "fit e.mixdchlet e.mixdchlet",
        "select -M 1-3 p-2.alphas -o p",
        "select data.csv --test words --summary words",
        "score m.alphas data.csv --responsibilities m.lambda",
        "score e.mixdchlet data.csv --responsibilities e.mixdchlet",
        "score m data.csv --held words --responsibilities words",
        "sample --model m.lambda --n 3 -o m.alphas",
        "sample --model m --n 3 -o out --labels out",
        "plot fitted data.png -o data.png",
        "plot fitted data.csv -o twin.png",
        "plot alphas m --data data.png -o data.png",
        "plot trace data.png -o data.png",
        "plot accuracy --exec 'cat data.png' -o data.png",
    ],
)
def test_an_output_that_is_an_input_is_refused_before_any_work(command, folder, line):
    before = contents(folder)
    status, out, err = command(*shlex.split(line))
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert "would replace" in err
    assert contents(folder) == before


@pytest.mark.parametrize(("start", "model"), [("here/m.alphas", "m"), ("e.mixdchlet",) * 2])
def test_a_model_is_resumed_in_place(command, folder, start, model):
    assert command("fit", "data.csv", model, "--start", start, "-I", 1, "--jobs", 1)[0] == 0
    assert read_mixture(model) != MIXTURE


def test_select_writes_easel_files(command, folder):
    assert command("select", "-M", 1, "--jobs", 1, "data.csv", "-o", "s.mixdchlet")[0] == 0
    assert Path("s-1.mixdchlet").read_text().startswith("3 1\n1 ")


def test_a_file_that_no_option_names_is_safe_once_it_is_read(folder):
    with protecting_inputs(), pytest.raises(InvalidValueError, match="has read"):
        read_counts("link.csv")
        write_text("data.csv", "")
    write_text("data.csv", "a program may rewrite its own files")


def shell(line):
    dmref = shlex.join([sys.executable, "-m", "dmref"])
    return subprocess.run(line.replace("dmref", dmref), shell=True, capture_output=True)


@pytest.mark.parametrize(
    "line", ["fit - --summary data.csv < link.csv", "fit twin.png >> data.csv"]
)
def test_redirected_streams_count_too(folder, line):
    before = contents(folder)
    assert b"would replace" in shell(f"dmref {line}").stderr
    assert contents(folder) == before


def test_closed_streams(folder):
    done = shell("dmref fit data.csv new >&-")
    assert done.returncode == 0 and read_mixture("new").category_names == ("oak", "ash", "elm")
    assert shell("dmref fit - <&-").stderr.endswith(b"standard input: is closed\n")


def test_a_name_that_standard_output_cannot_spell(folder):
    write_mixture(MIXTURE, "m", names=["鲤", "é", "z"])
    done = shell("PYTHONIOENCODING=ascii dmref eval predictive --model m --x 1,0,0")
    assert done.returncode == 0 and b"\\u9ca4" in done.stdout
