"""What a live object remembers between calls, saved so that it can be put back.

A process forgets when it is started again. A live object cannot be started again, so a failure
that depends on earlier calls is traced by returning its variables to their first values. Only the
user's own Python code is followed. What compiled code or an installed library holds stays as it is.
"""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from dmref.oracle.targets.functions import is_users_file

MAX_ITEMS = 100_000  # a larger container is taken for data, which no call changes
ABSENT = object()
CACHED_FUNCTION: Any = type(cache(len))


class State:
    def __init__(self, functions: Iterable[object]) -> None:
        self.functions = list(functions)
        self._restorers: list[Callable[[], object]] = []
        seen: dict[int, object] = {}
        waiting = deque(self.functions)
        while waiting and len(seen) < MAX_ITEMS:
            item = waiting.popleft()
            if id(item) not in seen and not isinstance(item, int | float | str):
                seen[id(item)] = item
                waiting.extend(self._save(item))

    def restore(self) -> None:
        for restorer in self._restorers:
            with suppress(Exception):  # what refuses to be written stays as it is
                restorer()

    def _save(self, item: Any) -> Iterable[object]:
        """Save one object, and return the objects that it refers to."""
        kind = type(item)
        if kind is FunctionType:
            return self._save_function(item)
        if kind is MethodType:
            return item.__self__, item.__func__
        if kind is partial:
            return item.func, item.args, item.keywords
        if kind is CellType:
            return self._save_cell(item)
        if issubclass(kind, list | dict | set | deque | tuple):
            return self._save_container(item) if len(item) <= MAX_ITEMS else ()
        if (kind.__module__, kind.__name__) == ("numpy", "ndarray"):
            if item.flags.writeable and item.size <= MAX_ITEMS:
                self._restorers.append(partial(item.__setitem__, ..., item.copy()))
            return ()
        return self._save_object(item)

    def _save_function(self, function: FunctionType) -> Iterator[object]:
        yield getattr(function, "__wrapped__", None)
        if is_users_file(function.__code__.co_filename):
            yield from (function.__closure__, function.__defaults__, function.__kwdefaults__)
            yield vars(function)
            for name in _names(function.__code__):
                value = function.__globals__.get(name, ABSENT)
                self._restorers.append(partial(_assign, function.__globals__, name, value))
                yield value

    def _save_cell(self, cell: CellType) -> Iterator[object]:
        with suppress(ValueError):  # the variable has no value yet
            self._restorers.append(partial(setattr, cell, "cell_contents", cell.cell_contents))
            yield cell.cell_contents

    def _save_container(self, container: Any) -> Iterable[object]:
        saved = dict(container) if isinstance(container, dict) else list(container)
        if not isinstance(container, tuple):
            self._restorers.append(partial(_refill, container, saved))
        return saved.values() if isinstance(saved, dict) else saved

    def _save_object(self, item: Any) -> Iterator[object]:
        if isinstance(item, CACHED_FUNCTION):
            self._restorers.append(item.cache_clear)
            yield item.__wrapped__
        elif isinstance(item, ModuleType):
            if _is_own(item):
                yield from (value for name, value in vars(item).items() if name[:2] != "__")
        elif isinstance(item, type):
            if _is_own(sys.modules.get(item.__module__)):
                self._restorers.append(partial(_reset_class, item, dict(vars(item))))
                yield from (*vars(item).values(), *item.__bases__)
        elif type(item).__name__ == "SimpleNamespace" or _is_own_instance(item):
            yield from (getattr(item, "__dict__", None), type(item))


def _is_own(module: ModuleType | None) -> bool:
    """Whether a module is the user's. A class from a notebook or from `exec` may have none."""
    if module is None or module.__name__ == "__main__":
        return True
    file = getattr(module, "__file__", None) or ""  # a built-in module has none
    return bool(file) and is_users_file(file)


def _is_own_instance(item: object) -> bool:
    return _is_own(sys.modules.get(type(item).__module__))


def _names(code: CodeType) -> Iterator[str]:
    """Every name that the code, or a function inside it, may read or set as a global."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _assign(namespace: dict[str, Any], name: str, value: object) -> None:
    if value is ABSENT:
        namespace.pop(name, None)
    else:
        namespace[name] = value


def _reset_class(owner: type, saved: dict[str, Any]) -> None:
    for name, value in list(vars(owner).items()):
        if name not in saved:
            delattr(owner, name)
        elif value is not saved[name]:
            setattr(owner, name, saved[name])


def _refill(container: Any, saved: Any) -> None:
    """Put back a container's saved items, but only if they changed: some cannot be written."""
    now = [*container, *container.values()] if isinstance(saved, dict) else list(container)
    then = [*saved, *saved.values()] if isinstance(saved, dict) else saved
    if list(map(id, now)) == list(map(id, then)):
        return
    container.clear()
    if isinstance(container, dict | set):
        container.update(saved)
    else:
        container.extend(saved)
