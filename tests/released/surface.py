"""Describes the public surface: names, parameters, flags and routes.

surface.json is this program's output in a checkout of 5eb8448, the release:

    PYTHONPATH=. python path/to/surface.py > path/to/surface.json
"""

import ast
import enum
import inspect
import json
import os
import re
import tempfile
import textwrap
from importlib import import_module
from pathlib import Path
from unittest import mock

from typer.main import get_command

IMPORT = re.compile(r"from (lightsout[\w.]*) import (?:\(([^)]*)\)|(.*))")


def find(path):
    """What `from module import name` gives, for "module:name"."""
    module, name = path.split(":")
    return getattr(__import__(module, fromlist=[name]), name)


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("lightsout")


def parameters(function):
    """As in a signature, but with `...` for a default that is no plain value."""

    def text(parameter):
        default = parameter.default
        if default is not parameter.empty and not isinstance(default, int | float | str | None):
            default = ...
        return str(parameter.replace(annotation=parameter.empty, default=default))

    found = inspect.signature(function).parameters.values()
    return [("keyword " if p.kind is p.KEYWORD_ONLY else "") + text(p) for p in found]


def attributes_set_on_self(cls):
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(cls)))
    except OSError:
        return []
    stores = (n for n in ast.walk(tree) if isinstance(n, ast.Attribute))
    return [
        n.attr for n in stores if isinstance(n.ctx, ast.Store) and ast.unparse(n.value) == "self"
    ]


def members(cls):
    """Each public method with its parameters, and each attribute with None."""
    names = {
        name
        for base in filter(is_ours, cls.__mro__)
        for name in (*vars(base), *inspect.get_annotations(base), *attributes_set_on_self(base))
        if not name.startswith("_")
    }
    found = {name: getattr(cls, name, None) for name in sorted(names)}
    return {
        k: parameters(v) if inspect.isroutine(v) and is_ours(v) else None for k, v in found.items()
    }


def describe(thing):
    """{member: parameters or None}, where the member "()" is the call of the thing itself."""
    if inspect.ismodule(thing):
        own = {k: v for k, v in vars(thing).items() if callable(v) and not k.startswith("_")}
        return {k: parameters(v) for k, v in own.items() if v.__module__ == thing.__name__}
    if not is_ours(thing) or not callable(thing):
        return {}
    if not inspect.isclass(thing):
        return {"()": parameters(thing)}
    is_plain_error = issubclass(thing, Exception) and not is_ours(thing.__init__)
    has_no_call = is_plain_error or issubclass(thing, enum.Enum)
    return ({} if has_no_call else {"()": parameters(thing)}) | members(thing)


def commands():
    """{command: {flag or argument: default}}."""

    def walk(name, command):
        yield (
            name,
            {
                flag: None if p.default is None else str(p.default)
                for p in command.params
                for flag in (*p.opts, *p.secondary_opts)
            },
        )
        for word, below in getattr(command, "commands", {}).items():
            yield from walk(f"{name} {word}", below)

    apps = {"lightsout": "lightsout.cli:app", "puzzlegen": "lightsout.puzzlegen.command:app"}
    return {k: v for name, app in apps.items() for k, v in walk(name, get_command(find(app)))}


def routes():
    options = find("lightsout.serve.options:Options")("127.0.0.1", 0, "/", (), 1, 60)
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ):
        game = find("lightsout.serve.server:GameServer")(options, folder).application()
        portal = find("lightsout.serve.portal:portal_application")("", Path(folder, "portal"))
    return {
        name: [rule.matcher.regex.pattern for rule in application.wildcard_router.rules]
        for name, application in {"game": game, "portal": portal}.items()
    }


def listed_names():
    for file in Path("lightsout").rglob("*.py"):
        if "\n__all__" in file.read_text("utf-8"):
            module = ".".join(file.with_suffix("").parts).removesuffix(".__init__")
            yield from (f"{module}:{name}" for name in import_module(module).__all__)


def imported_names():
    texts = [page.read_text("utf-8") for page in (Path("README.md"), *Path("docs").glob("*.md"))]
    for notebook in Path().glob("*/*.ipynb"):
        texts += ("".join(cell["source"]) for cell in json.loads(notebook.read_bytes())["cells"])
    for module, *names in IMPORT.findall("\n".join(texts)):
        yield from (f"{module}:{name}" for name in re.findall(r"\w+", "".join(names)))


if __name__ == "__main__":
    listed = sorted(listed_names())
    names = {name: describe(find(name)) for name in sorted({*listed, *imported_names()})}
    surface = {"names": names, "listed": listed, "commands": commands(), "routes": routes()}
    print(re.sub(r"\n {4,}|\n {3}(?=\])", " ", json.dumps(surface, indent=1)))
