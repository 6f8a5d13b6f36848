"""The greeting: what an implementation says of itself before the first request."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

from dmref.errors import quote
from dmref.oracle.targets.protocol import VERSION, Message, NoAnswer
from dmref.text import one_line

LIMITS = ("max_categories", "max_n", "max_alpha", "min_alpha")
MAX_CATEGORIES = 1_000  # for a program that states none, which may have arrays of this length


@dataclass(frozen=True)
class Greeting:
    operations: list[str]
    version: str
    limits: dict[str, float]
    arrays: str  # "numpy" or "lists"
    misspelt: dict[str, str]  # a function's name, and the operation that it resembles

    @classmethod
    def read(cls, message: Message, names: Collection[str]) -> Self:
        offered = message.get("operations")
        if message.get("protocol") != VERSION or not isinstance(offered, list):
            expected = f'{{"protocol": {VERSION}, "operations": [...]}}'
            raise NoAnswer("malformed", f"greeted with {json.dumps(message)}, not {expected}")
        for name in offered:
            if name not in list(names):
                known = ", ".join(names)
                raise NoAnswer("malformed", f"offers {quote(name)}, which is none of {known}")
        misspelt = message["misspelt"] if isinstance(message.get("misspelt"), dict) else {}
        return cls(
            [name for name in names if name in offered],
            one_line(str(message.get("version", ""))),
            {"max_categories": MAX_CATEGORIES, **_limits(message.get("limits", {}))},
            "numpy" if message.get("arrays") == "numpy" else "lists",
            {one_line(name): one_line(str(meant)) for name, meant in misspelt.items()},
        )


def _limits(stated: Any) -> dict[str, float]:
    if not isinstance(stated, dict) or not set(stated) <= set(LIMITS):
        known = ", ".join(LIMITS)
        raise NoAnswer("malformed", f"states the limits {quote(stated)}; it may state {known}")
    for name, value in stated.items():
        if type(value) not in (int, float) or not 0 < value < float("inf"):
            raise NoAnswer("malformed", f"states {name} = {quote(value)}, not a number above 0")
    return stated
