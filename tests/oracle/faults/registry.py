"""The record of a fault, and the decorator that registers one."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import NamedTuple


class Fault(NamedTuple):
    operation: str
    function: Callable
    witness: tuple[tuple, ...]  # the arguments of one or more calls, which together show the fault

    @property
    def name(self):
        return self.function.__name__

    @property
    def description(self):
        return self.function.__doc__

    def fresh(self):
        """The faulty function. If its first parameter is `state`, that is bound to a new dict."""
        if next(iter(inspect.signature(self.function).parameters)) == "state":
            return partial(self.function, {})
        return self.function


FAULTS = []


def fault(operation, *witness):
    """Register a function as a faulty `operation`. Its docstring describes the fault."""

    def register(function):
        FAULTS.append(Fault(operation, function, witness))
        return function

    return register
