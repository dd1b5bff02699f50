"""Lights Out: the rules, solver and scoring that the game and the workbench share."""

from lightsout.board import Board
from lightsout.errors import InputError, SearchTooLarge
from lightsout.linear import press_matrix
from lightsout.packs import VARIANTS, Variant
from lightsout.rules import Rules
from lightsout.scoring import score, stars
from lightsout.solver import Solution, Unsolvable, optimal_clicks, quiet_patterns, solve

__all__ = [
    "VARIANTS",
    "Board",
    "InputError",
    "Rules",
    "SearchTooLarge",
    "Solution",
    "Unsolvable",
    "Variant",
    "optimal_clicks",
    "press_matrix",
    "quiet_patterns",
    "score",
    "solve",
    "stars",
]
