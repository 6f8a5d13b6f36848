"""The `dmref` command.

Each subcommand is a module with `configure(parser)` and `run(arguments)`, which returns the exit
status. The module's docstring is its help. Only the module that is asked for is loaded. Its
options say which files they read and write, by the classes in `paths`.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from dmref import __version__
from dmref.errors import DmrefError

BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 2, 130, 141

COMMANDS = {
    "check": "judge an implementation against the true values",
    "vectors": "write test vectors for use in any language",
    "eval": "print a probability, moment or other value to any number of digits",
    "sample": "draw count vectors and synthetic corpora",
    "fit": "fit one distribution or a mixture to count data",
    "select": "compare numbers of components",
    "score": "score new data under a model",
    "plot": "draw distributions, fits and an implementation's accuracy",
}

DESCRIPTION = """The Dirichlet-multinomial distribution and its mixtures, with every digit right.

examples:
  dmref check scipy
  dmref eval logpmf --alpha 3,4,5 --x 1,2,3 --digits 50"""


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser("dmref", description=DESCRIPTION, formatter_class=layout)
    parser.add_argument("--version", action="version", version=f"dmref {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, formatter_class=layout)
        if name == chosen:
            module = import_module(f"dmref.cli.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.configure(command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    _prepare_streams()
    try:
        status = _run(_parser(words[0]).parse_args(words))
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has exited
        return CLOSED_PIPE
    except (DmrefError, OSError) as error:
        path = error.filename if isinstance(error, OSError) else None
        cause = f"{path}: {error.args[1]}" if path else error
        print(f"dmref {words[0]}: {cause}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        _drop_unwritable_output()
    return status


def _run(arguments: argparse.Namespace) -> int:
    from dmref.cli import paths  # here, so that --help need not load the readers

    with paths.checked(arguments):
        return int(arguments.run(arguments))


def _prepare_streams() -> None:
    """Make a closed stream discard its output, and any other escape the letters that it lacks."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _drop_unwritable_output() -> None:
    """Discard output that cannot be written, which Python would try again at exit, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
