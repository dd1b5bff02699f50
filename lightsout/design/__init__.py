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
    from lightsout.design.pack_audit import audit
    from lightsout.design.players import difficulty, simulate
    from lightsout.design.playtests import funnel, rate_levels

__all__ = [
    "audit",
    "census",
    "difficulty",
    "estimate_census",
    "funnel",
    "rate_levels",
    "sample_boards",
    "scramble_yields",
    "simulate",
]

_HOMES = {
    "audit": "pack_audit",
    "census": "distribution",
    "difficulty": "players",
    "estimate_census": "distribution",
    "funnel": "playtests",
    "rate_levels": "playtests",
    "sample_boards": "distribution",
    "scramble_yields": "distribution",
    "simulate": "players",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
