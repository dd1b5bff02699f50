"""The designers' tools. Each name loads on first use, so no tool pays for another's imports."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lightsout.design.distribution import (
        census,
        estimate_census,
        sample_boards,
        scramble_yields,
    )

__all__ = ["census", "estimate_census", "sample_boards", "scramble_yields"]

_HOMES = {
    "census": "distribution",
    "estimate_census": "distribution",
    "sample_boards": "distribution",
    "scramble_yields": "distribution",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
