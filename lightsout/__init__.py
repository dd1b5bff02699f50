"""Lights Out: the rules, solver and scoring that the game and the workbench share."""

from typing import TYPE_CHECKING

from lightsout.board import Board
from lightsout.errors import InputError, SearchTooLarge
from lightsout.layout import Cube, Graph, Hexagons, Triangles
from lightsout.packs import VARIANTS, Variant
from lightsout.rules import Rules
from lightsout.scoring import score, stars
from lightsout.solver import Solution, Unsolvable, quiet_patterns, solve

if TYPE_CHECKING:
    from lightsout.batches import optimal_clicks, press_matrix

__all__ = [
    "VARIANTS",
    "Board",
    "Cube",
    "Graph",
    "Hexagons",
    "InputError",
    "Rules",
    "SearchTooLarge",
    "Solution",
    "Triangles",
    "Unsolvable",
    "Variant",
    "optimal_clicks",
    "press_matrix",
    "quiet_patterns",
    "score",
    "solve",
    "stars",
]


def __getattr__(name: str) -> object:
    """These two need numpy, which a player and a single `solve` do without."""
    if name not in ("optimal_clicks", "press_matrix"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from lightsout.batches import optimal_clicks, press_matrix

    return optimal_clicks if name == "optimal_clicks" else press_matrix
