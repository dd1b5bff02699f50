"""Grav-85: turn gravity until gems of a colour meet and vanish. Its levels, rules and solver."""

from lightsout.gravity.level import (
    Colour,
    Direction,
    Gem,
    GravityLevel,
    level_bytes,
    parse_level,
    read_levels,
)
from lightsout.gravity.physics import play
from lightsout.gravity.solver import Answer, Outcome, solve, solve_all

__all__ = [
    "Answer",
    "Colour",
    "Direction",
    "Gem",
    "GravityLevel",
    "Outcome",
    "level_bytes",
    "parse_level",
    "play",
    "read_levels",
    "solve",
    "solve_all",
]
