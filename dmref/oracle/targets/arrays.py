"""Arguments as NumPy arrays, in the integer types and memory layouts that callers really use.

The arguments alone decide the type and the layout, so a case is the same in every run.
"""

import zlib
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from dmref.oracle.cases.arguments import Arguments, flattened

ALPHAS = ("alpha", "alphas", "a", "b")  # these become integers where they are whole

# Each layout, as the source code that makes it. `Argument.build` does the same.
LAYOUTS = {
    "contiguous": 'np.array({value}, "{type}")',
    "strided": 'np.array({value}, "{type}").repeat(2, -1)[..., ::2]',
    "read-only": 'np.lib.stride_tricks.as_strided(np.array({value}, "{type}"), writeable=False)',
}
STYLES = list(product((32, 64), LAYOUTS))


class Argument(NamedTuple):
    """A list with the type and layout of its array, or a lone number with neither."""

    value: Any
    type: str = ""
    layout: str = ""

    def build(self) -> Any:
        import numpy  # only the target's side gets this far

        if not self.layout:
            return self.value
        array = numpy.array(self.value, self.type)
        if self.layout == "read-only":
            array.flags.writeable = False
        return array.repeat(2, -1)[..., ::2] if self.layout == "strided" else array


def as_arrays(arguments: Arguments, dtype: str) -> Iterator[Argument]:
    """Each argument with the type and layout in which a NumPy target gets it.

    >>> [(each.value, each.type) for each in as_arrays({"alpha": [4e9, 1.0], "n": 3}, "float64")]
    [([4000000000, 1], 'int64'), (3, '')]
    """
    bits, layout = STYLES[zlib.crc32(repr(arguments).encode()) % len(STYLES)]
    real = "float32" if dtype == "bfloat16" else dtype  # NumPy has no bfloat16
    for name, value in arguments.items():
        items = flattened(value)
        # An integer type must hold the total too, or no caller would have chosen it.
        total = sum(map(abs, items))
        if name in ALPHAS:
            is_whole = total < 2**62 and all(item == int(item) for item in items)
        else:
            is_whole = all(type(item) is int for item in items)
        value = _integers(value) if is_whole else value
        integer = f"int{bits}" if total < 2**31 else "int64"
        if isinstance(value, list):
            yield Argument(value, integer if is_whole else real, layout)
        else:
            yield Argument(value)


def _integers(value: Any) -> Any:
    return list(map(_integers, value)) if isinstance(value, list) else int(value)
