"""The files that the docs show, so that the tests run those and not copies."""

import re
from types import ModuleType

from tests.conftest import ROOT


def listing(page, title):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.search(rf'```\w+ title="{re.escape(title)}"\n(.*?)```', text, re.DOTALL)[1]


def module(page, title):
    loaded = ModuleType(title)
    exec(listing(page, title), vars(loaded))
    return loaded


careful = module("checking.md", "careful.py")
textbook = module("checking.md", "my_impl.py")
