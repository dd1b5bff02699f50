"""Runs as Pyodide starts, and stands in for modules that are imported there but never used.

With all that they would import, they are half the weight of Python's library.
"""

import marshal
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

LEFT_OUT = (
    "_pyodide.docstring",
    "asyncio",
    "html.entities",
    "inspect",
    "msgspec._json_schema",
    "msgspec.inspect",
    "msgspec.yaml",
    "pyodide",
    "pyodide._package_loader",
    "pyodide.code",
    "pyodide.ffi",
    "shutil",
)


class _LeftOut(ModuleType):
    """Any name can be imported from it, and none can be called."""

    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)

        def refuse(*_: object, **__: object) -> NoReturn:
            raise TypeError(f"{self.__name__}.{name} is left out by export/sitecustomize.py")

        return type(name, (), {"__new__": refuse})


def reuse_dataclass_code(file: str | None = None) -> dict[str, bytes]:
    """Spare `dataclasses` the compiling of the methods that it writes: a fifth of the game's start.

    Gives their bytecode by source, as it grows. tracer.py keeps that in the `file` for a player.
    """
    import dataclasses

    known: dict[str, bytes] = marshal.loads(Path(file).read_bytes()) if file else {}

    def run(source: str, *scopes: dict[str, Any]) -> None:
        if source not in known:
            known[source] = marshal.dumps(compile(source, "<string>", "exec", optimize=2))
        exec(marshal.loads(known[source]), *scopes)

    vars(dataclasses).update(exec=run)
    return known


if sys.platform == "emscripten":
    sys.modules.update({name: _LeftOut(name) for name in LEFT_OUT})
    # The little that is used. Pyodide asks only for the signature of a function of `*arguments`.
    kinds = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY", "VAR_POSITIONAL", "empty")
    arguments = SimpleNamespace(name="arguments", kind="VAR_POSITIONAL")
    vars(sys.modules["inspect"]).update(
        Parameter=SimpleNamespace({kind: kind for kind in kinds}),
        signature=lambda *_, **__: SimpleNamespace(parameters={"arguments": arguments}),
        iscoroutinefunction=lambda _: False,
        unwrap=lambda function: function,
    )
    vars(sys.modules["_pyodide.docstring"]).update(get_cmeth_docstring=lambda _: "")
    vars(sys.modules["pyodide._package_loader"]).update(
        SITE_PACKAGES=Path("/game"), DSO_DIR=Path("/game"), init_loaded_packages=lambda: None
    )
