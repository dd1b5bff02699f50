"""Runs inside Pyodide: imports the whole game, and writes the bytecode of all that it took.

Players download only those modules, and compile none of them. What Python needs to start goes to
/out/stdlib, what the game needs to start to /out/game, and each mode to a folder of its own name.
Whatever our code imports inside a function is shipped too, or else the export fails.
"""

import ast
import marshal
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path

# Imported inside functions that only designers reach. No board that the game plays is so large
# that it needs `batches`.
FOR_DESIGNERS = {"chardet", "lightsout.batches", "lightsout.ui.hosts", "psutil", "tempfile"}

# Python imports these only when a text needs them, which importing the game does not bring about.
_CODECS = ("ascii", "cp437", "utf_16", "utf_16_be", "utf_16_le", "utf_32", "utf_8_sig")
_UI = Path("/source/lightsout/ui")
_UNCHECKED_HEADER = MAGIC_NUMBER + bytes([1]) + bytes(11)
_written: set[str] = set()
_late: list[ast.Import | ast.ImportFrom] = []


def trace() -> None:
    write_part("stdlib", (f"encodings.{codec}" for codec in _CODECS))
    sys.path += ["/source", "/site"]
    methods = import_module("sitecustomize").reuse_dataclass_code()
    write_part("game", ["lightsout.ui.hosts.worker"])
    # What two modes share goes with the smaller.
    modes = {path.stem: modules_in(path) for path in _UI.glob("screens/[!_]*")}
    modes["campaign"].append("lightsout.formats.campaign_file")  # which Session imports late
    for mode in sorted(modes, key=lambda mode: (len(modes[mode]), mode)):
        write_part(mode, modes[mode])
    for statement in _late:  # which grows meanwhile
        exec(ast.unparse(statement), {})
        write_part("other", [])
    Path("/out/game/dataclasses.bin").write_bytes(marshal.dumps(methods))


def modules_in(mode: Path) -> list[str]:
    paths = sorted(mode.rglob("[!_]*.py")) if mode.is_dir() else [mode]
    return [".".join(path.with_suffix("").parts[2:]) for path in paths]


def late_imports(source: bytes) -> Iterator[ast.Import | ast.ImportFrom]:
    """The imports inside functions, which importing the module does not carry out."""
    functions = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    for node in (inner for function in functions for inner in ast.walk(function)):
        match node:
            case ast.ImportFrom(name) | ast.Import([ast.alias(name), *_]):
                if name not in FOR_DESIGNERS:
                    yield node


def write_part(part: str, names: Iterable[str]) -> None:
    """Import `names`, and write each loaded module that is in no earlier part."""
    for name in names:
        import_module(name)
    for name, module in sorted(sys.modules.items()):
        spec = getattr(module, "__spec__", None)
        if name in _written or not spec or not spec.has_location or spec.name != name:
            continue
        _written.add(name)
        origin = Path(spec.origin)
        place = Path(*spec.parent.split("."), origin.name)
        data = spec.loader.get_data(spec.origin)
        if place.parts[0] == "lightsout":
            _late.extend(late_imports(data))
        if place.suffix == ".py":
            place, data = place.with_suffix(".pyc"), bytecode(data, str(place))
        # The rest of a package in the library's zip is looked for only there.
        is_zipped = Path("/out/stdlib", place.parts[0]).is_dir()
        target = Path("/out", "stdlib" if is_zipped else part, place)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)


def bytecode(source: bytes, name: str) -> bytes:
    """Without docstrings, assertions or the annotations of functions, which play never reads."""
    for node in ast.walk(tree := ast.parse(source)):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.returns = None
    code = compile(tree, name, "exec", dont_inherit=True, optimize=2)
    return _UNCHECKED_HEADER + marshal.dumps(code)


if __name__ == "__main__":
    trace()
