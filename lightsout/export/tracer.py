"""Runs inside Pyodide: imports the whole game, and writes the bytecode of all that it took.

Players download only those modules, and compile none of them. Python's own go to /out/stdlib and
the rest to /out/game.
"""

import marshal
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path

# Modules that libraries import only inside a function, where importing the game does not reach.
LATE = (
    "_strptime",
    "encodings.ascii",
    "encodings.cp437",  # for reading the standard library's zip
    "encodings.utf_16",
    "encodings.utf_16_le",
    "encodings.utf_8_sig",
    "numpy._core._methods",
    "unicodedata",
)
# These only give docstrings to numpy's compiled functions, so they are shipped empty.
_ONLY_DOCS = ("numpy._core._add_newdocs", "numpy._core._add_newdocs_scalars")
# The rest of `ui` is all needed sooner or later; campaign screens load on first use.
_FOR_OTHER_HOSTS = "hosts"
_UNCHECKED_HEADER = MAGIC_NUMBER + bytes([1]) + bytes(11)


def import_game() -> None:
    sys.path += ["/source", "/site"]
    import_module("lightsout.ui.hosts.worker")
    for path in sorted(Path("/source/lightsout/ui").rglob("*.py")):
        if path.parent.name != _FOR_OTHER_HOSTS and path.stem != "__init__":
            import_module(".".join(path.with_suffix("").parts[2:]))
    for name in LATE:
        import_module(name)


def write_modules() -> None:
    for name, module in sorted(sys.modules.items()):
        spec = getattr(module, "__spec__", None)
        if not spec or not spec.has_location or spec.name != name:
            continue
        origin = Path(spec.origin)
        is_standard = origin.parts[1] == "lib"
        place = Path(*origin.parts[3 if is_standard else 2 :])
        data = b"" if name in _ONLY_DOCS else spec.loader.get_data(spec.origin)
        if place.suffix == ".py":
            code = compile(data, str(place), "exec", dont_inherit=True, optimize=2)
            place, data = place.with_suffix(".pyc"), _UNCHECKED_HEADER + marshal.dumps(code)
        target = Path("/out", "stdlib" if is_standard else "game", place)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)


if __name__ == "__main__":
    import_game()
    write_modules()
