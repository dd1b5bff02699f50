"""The public API: its page, its docstrings and their examples, and what the notebooks import."""

import doctest
import inspect
import json
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
IMPORT = re.compile(r"from (lightsout[\w.]*) import (?:\(([^)]*)\)|(.*))")
SECTIONS = re.findall(
    r"^## `([\w.]+)`\n(.*?)(?=^## |\Z)", (ROOT / "docs/api.md").read_text("utf-8"), re.M | re.S
)
FACADES = {
    module: set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|([^|]*)", text, re.M))))
    for module, text in SECTIONS
}
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted(ROOT.glob("lightsout/**/*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.parametrize("facade", FACADES)
def test_the_page_lists_every_name_and_each_function_says_what_it_does(facade):
    module = __import__(facade, fromlist=["*"])
    assert FACADES[facade] == set(module.__all__)
    things = (getattr(module, name) for name in FACADES[facade])
    assert [f.__name__ for f in things if inspect.isfunction(f) and not f.__doc__] == []


def test_no_module_hides_a_name_that_loads_on_first_use():
    design = import_module("lightsout.design")
    assert not set(design.__all__) & {m.name for m in pkgutil.iter_modules(design.__path__)}
    assert all(callable(getattr(design, name)) for name in design.__all__)
    assert dir(design) == design.__all__ and not hasattr(design, "nonesuch")


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_in_docstrings(module):
    failed, attempted = doctest.testmod(import_module(module))
    assert attempted and not failed


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda p: p.stem)
def test_a_notebook_imports_from_the_facades_and_links_to_what_exists(path):
    text = "\n".join("".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"])
    for module, *names in IMPORT.findall(text):
        assert set(re.findall(r"\w+", "".join(names))) <= FACADES[module]
    for link in re.findall(r"\]\(([\w-]+\.ipynb)\)", text):
        assert path.with_name(link).exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.stem)
def test_the_manual_imports_only_what_the_page_lists(page):
    for module, *names in IMPORT.findall(page.read_text("utf-8")):
        assert set(re.findall(r"\w+", "".join(names))) <= FACADES[module]


def test_the_start_notebook_links_to_every_other():
    start, *others = sorted(ROOT.glob("notebooks/*.ipynb"))
    assert [path.name for path in others if f"({path.name})" not in start.read_text("utf-8")] == []
