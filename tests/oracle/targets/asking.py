"""Asking a target directly, with no cases and no grades."""

from dmref.oracle.operations import TIME_FACTORS
from dmref.oracle.targets.opening import open_target
from dmref.oracle.targets.protocol import NoAnswer

GREETING = """print('{"protocol": 1, "operations": ["logpmf"]}', flush=True)\n"""


def opened(target=None, command=None, dtype="float64", timeout=30, **options):
    return open_target(target, command, dtype, TIME_FACTORS, timeout, **options)


def numbered(count):
    """Requests that carry their own number as x[0]."""
    return [("logpmf", {"x": [number, 1], "alpha": [0.5, 2.5]}) for number in range(count)]


def answers_of(target, requests):
    """The values, with the problem's word in the place of each NoAnswer."""
    return [a.problem if isinstance(a, NoAnswer) else a for a in target.answers(requests)]
