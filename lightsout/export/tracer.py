"""Runs inside Pyodide: imports the whole game, and keeps the bytecode of all that it took.

Players download only those modules, and compile none of them. They come in parts: "stdlib" is what
Python needs to start, "game" what the game needs, and each mode has one of its own name. Whatever
our code imports inside a function is shipped too, or else the export fails.
"""

import ast
import codecs
import marshal
import sys
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER
from pathlib import Path

# Imported inside functions that only designers reach. No board that the game plays is so large
# that it needs `batches`.
FOR_DESIGNERS = {"chardet", "lightsout.batches", "lightsout.ui.hosts", "psutil", "tempfile"}

# Of ui/screens. What two modes share goes with the smaller, so that one is first.
_MODES = ("make", "packs", "practice", "race", "learn", "campaign")
# Python imports these only when a text needs them, which importing the game does not bring about.
_CODECS = ("ascii", "cp437", "utf_16", "utf_16_be", "utf_16_le", "utf_32", "utf_8_sig")
_UNCHECKED_HEADER = MAGIC_NUMBER + bytes([1]) + bytes(11)

_parts: dict[str, dict[str, bytes]] = {}  # each with its files, by path
_kept: set[str] = set()
_late: list[ast.stmt] = []


def trace() -> None:
    for codec in _CODECS:
        codecs.lookup(codec)
    keep_as("stdlib")
    sys.path += ["/source", "/site"]
    methods: dict[str, bytes] = {}
    sys.modules["sitecustomize"].reuse_dataclass_code(methods)
    import lightsout.ui.hosts.worker  # noqa: F401

    keep_as("game")
    for mode in _MODES:
        import_late(mode, naming=mode)
    import_late("other")
    _parts["game"]["dataclasses.bin"] = marshal.dumps(methods)
    Path("/out/parts").write_bytes(marshal.dumps(_parts, 2))


def import_late(part: str, naming: str = "") -> None:
    """Carry out the imports inside functions that have this name in them, and keep the result."""
    for statement in _late:  # which grows meanwhile
        if naming in ast.dump(statement):
            exec(compile(ast.Module([statement], []), "<late>", "exec"), {})
            keep_as(part)


def keep_as(part: str) -> None:
    """Keep each loaded module that is in no earlier part."""
    for name in sorted(sys.modules.keys() - _kept):
        _kept.add(name)
        spec = getattr(sys.modules[name], "__spec__", None)
        if not spec or not spec.has_location or spec.name != name:
            continue
        place = Path(*spec.parent.split("."), Path(spec.origin).name)
        data = spec.loader.get_data(spec.origin)
        if place.suffix == ".py":
            tree = ast.parse(data)
            _late.extend(late_imports(tree) if place.parts[0] == "lightsout" else ())
            place, data = place.with_suffix(".pyc"), bytecode(tree, str(place))
        # The rest of a package in the library's zip is looked for only there.
        is_zipped = f"{place.parts[0]}/__init__.pyc" in _parts.get("stdlib", ())
        _parts.setdefault("stdlib" if is_zipped else part, {})[str(place)] = data


def statements(node: ast.AST) -> Iterator[ast.AST]:
    """Those inside `node`, at any depth. `ast.walk` would visit ten times as many nodes."""
    for field in ("body", "handlers", "cases", "orelse", "finalbody"):
        for inner in getattr(node, field, ()):
            yield inner
            yield from statements(inner)


def functions(tree: ast.Module) -> Iterator[ast.FunctionDef | ast.AsyncFunctionDef]:
    return (s for s in statements(tree) if isinstance(s, ast.FunctionDef | ast.AsyncFunctionDef))


def late_imports(tree: ast.Module) -> Iterator[ast.stmt]:
    """The imports inside functions, which importing the module does not carry out."""
    for node in (inner for function in functions(tree) for inner in statements(function)):
        match node:
            case ast.ImportFrom(name) | ast.Import([ast.alias(name), *_]):
                if name not in FOR_DESIGNERS:
                    yield node


def bytecode(tree: ast.Module, name: str) -> bytes:
    """Without docstrings, assertions or the annotations of functions, which play never reads."""
    for function in functions(tree):
        function.returns = None
        for argument in ast.iter_child_nodes(function.args):
            if isinstance(argument, ast.arg):
                argument.annotation = None
    code = compile(tree, name, "exec", dont_inherit=True, optimize=2)
    return _UNCHECKED_HEADER + marshal.dumps(code)


if __name__ == "__main__":
    trace()
