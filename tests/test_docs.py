"""Every example in the manual runs, page by page, in an empty folder.

docs/architecture.md describes the kinds of block.
"""

import doctest
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r"^(?:<!-- needs: (?P<needs>.*?) -->\n)?"
    r'```(?P<kind>\w*)(?: title="(?P<title>[^"\n]+)")?\n(?P<body>(?:.*\n)*?)```$',
    re.MULTILINE,
)
SHELL_LINE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
NOT_RUN = {"text", "json", "math", "sh"}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def marked(page):
    """Making the vectors takes long, and their own tests do it on every run."""
    return pytest.param(page, marks=[pytest.mark.slow] if page.name == "vectors.md" else [])


def is_present(name):
    return bool(shutil.which(name) or importlib.util.find_spec(name))


def run_console(body, names):
    for line, expected in SHELL_LINE.findall(body):
        status = int(match[1]) if (match := re.search(r"# exits (\d)$", line)) else 0
        result = subprocess.run(["bash", "-c", line], capture_output=True, text=True, check=False)
        assert result.returncode == status, f"{line}\n{result.stdout}{result.stderr}"
        output = result.stdout + (result.stderr if status else "")
        matches = doctest.OutputChecker().check_output(expected, output, FLAGS)
        assert matches or not expected.strip(), f"{line}\n{output}"


def run_doctest(body, names):
    test = doctest.DocTestParser().get_doctest(body, names, "the example", None, 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
    names.update(test.globs)


@pytest.mark.parametrize("page", list(map(marked, PAGES)), ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "100")
    runners = {"console": run_console, "pycon": run_doctest, "python": exec}
    names = {"__name__": "__main__"}
    for block in BLOCK.finditer(page.read_text(encoding="utf-8")):
        if block["title"]:
            Path(block["title"]).write_text(block["body"], encoding="utf-8")
        elif block["kind"] not in NOT_RUN and all(
            map(is_present, re.findall(r"[^,\s]+", block["needs"] or ""))
        ):
            runners[block["kind"]](block["body"], names)


@each_page
def test_links_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", line.lower()).replace(" ", "-") for line in headings]
            assert anchor in slugs, f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
