"""Runs as Pyodide starts, and stands in for modules that are imported there but never used.

With all that they would import, they are half the weight of Python's library.
"""

import gc
import marshal
import sys
from collections.abc import Callable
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


def reuse_dataclass_code(known: dict[str, bytes]) -> None:
    """Spare `dataclasses` the compiling of the methods that it writes: a fifth of the game's start.

    `known` has their bytecode by source, and grows. tracer.py fills it for the players.
    """
    import dataclasses

    def run(source: str, *scopes: dict[str, Any]) -> None:
        if source not in known:
            known[source] = marshal.dumps(compile(source, "<string>", "exec", optimize=2))
        exec(marshal.loads(known[source]), *scopes)

    vars(dataclasses).update(exec=run)


def start_game(pack: Any, settings: str, download: Callable[[str], Any]) -> Callable[[str], str]:
    """What ui/hosts/scripts/python.js calls, with the game's files in a JavaScript buffer."""
    gc.disable()  # nothing that the imports make is garbage, so looking would only take time
    files = marshal.loads(pack.to_bytes())
    reuse_dataclass_code(marshal.loads(files.pop("dataclasses.bin")))
    for folder in {name.rpartition("/")[0] for name in files}:
        Path("/game", folder).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        Path("/game", name).write_bytes(content)
    sys.path.append("/game")
    from lightsout.ui.hosts import worker

    worker.download_on_first_use("/game", download)
    receive = worker.host(settings)
    gc.freeze()
    gc.enable()
    return receive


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
