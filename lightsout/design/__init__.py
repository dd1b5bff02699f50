"""The designers' tools. Each name loads on first use, so no tool pays for another's imports."""

from importlib import import_module

__all__: list[str] = []

_HOMES: dict[str, str] = {}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
