"""How a package offers names whose modules are slow to import.

It imports them under `if TYPE_CHECKING`, where editors, mypy and import-linter see them. Each of
those imports is carried out when its name is first used.
"""

import ast
from collections.abc import Callable
from importlib import import_module
from importlib.resources import files


def lazy_names(package: str) -> tuple[list[str], Callable[[str], object], Callable[[], list[str]]]:
    """The `__all__`, `__getattr__` and `__dir__` of the package of this name."""
    source = ast.parse(files(package).joinpath("__init__.py").read_bytes())
    (block,) = (node for node in source.body if isinstance(node, ast.If))
    imports = (node for node in block.body if isinstance(node, ast.ImportFrom))
    homes = {alias.name: str(node.module) for node in imports for alias in node.names}

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(homes[name]), name)

    return sorted(homes), load, lambda: sorted(homes)
