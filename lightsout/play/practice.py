"""Fresh boards of a wanted difficulty, each with a proved par and a rating from its surprisal."""

from collections.abc import Callable
from math import log10, sqrt
from random import Random
from typing import NamedTuple

from lightsout import Board, Rules, SearchTooLarge, solve
from lightsout.play.edits import pressed
from lightsout.play.sight import surprisal

SIZES, STATES = range(3, 8), range(2, 5)  # that a player may choose

# For each tier: the boards' rating, and a share of the longest scramble, which keeps the tiers
# apart on a grid too small for that rating.
TIERS = {"easy": (750, 0.4), "medium": (1100, 0.6), "hard": (1400, 0.8), "expert": (1700, 1.0)}

# The rules that a rating chooses among, with the ratings of the boards that each is used for.
_LADDER = {
    Rules(4, 4): (0, 1050),
    Rules(5, 5): (600, 1500),
    Rules(6, 6): (900, 9999),
    Rules(4, 4, 3): (1050, 1450),
    Rules(5, 5, 3): (1250, 1650),
    Rules(6, 6, 3): (1450, 9999),
}

# Simulated players' log odds of a good win fall in line with log(bits + _EVEN_BITS), at about the
# slope of _TENFOLD. Each further press costs a little, since a hand can slip on an obvious board.
_EASIEST, _TENFOLD, _EVEN_BITS, _BITS_A_PRESS = 400, 700, 0.3, 0.05

_NEAR_ENOUGH = 30  # points
_SAMPLES = 16
# The time goes on following presses for surprisal, and more so where presses reach many lights.
_MOST_PRESSES, _MOST_WORK = 30, 4800
_TRIES = 8


class Puzzle(NamedTuple):
    board: Board
    par: int
    rating: int


def rated(board: Board) -> Puzzle:
    """Prove a board's par, and rate it.

    >>> rated(Board.parse("010/111/010"))[1:]
    (1, 400)
    """
    par = solve(board).clicks
    bits = surprisal(board, samples=_SAMPLES) + _BITS_A_PRESS * (par - 1)
    return Puzzle(board, par, round(_EASIEST + _TENFOLD * log10(1 + bits / _EVEN_BITS)))


def rules_for(rating: int, dice: Random) -> Rules:
    """Classic rules that have boards of about this rating."""
    return dice.choice([r for r, (low, high) in _LADDER.items() if low <= max(rating, 0) <= high])


def deal(
    rules: Rules,
    rating: int,
    dice: Random,
    share: float = 1,
    is_stale: Callable[[Board], bool] = lambda _board: False,
) -> Puzzle:
    """The nearest to `rating` of a few scrambles, each longer or shorter by how the last missed."""
    room = rules.cell_count * (rules.states - 1)
    longest = max(1, round(share * (room // 2 + 1)))
    presses = min(round(_usual_presses(rating, room)), longest)
    budget = min(_MOST_PRESSES, _MOST_WORK // sum(map(len, rules.effects)))
    found: list[Puzzle] = []
    for _ in range(_TRIES):
        puzzle = _rated_scramble(rules, presses, dice)
        found.append(puzzle)
        is_near = abs(puzzle.rating - rating) <= _NEAR_ENOUGH and not is_stale(puzzle.board)
        if is_near or sum(tried.par for tried in found) + presses > budget:
            break
        presses = min(max(presses + (1 if puzzle.rating < rating else -1), 1), longest)
    return min(found, key=lambda puzzle: (is_stale(puzzle.board), abs(puzzle.rating - rating)))


def _rated_scramble(rules: Rules, presses: int, dice: Random) -> Puzzle:
    try:
        return rated(_scramble(rules, presses, dice))
    except SearchTooLarge:  # as a few large lit-only boards are
        if presses == 1:
            raise
        return _rated_scramble(rules, presses // 2, dice)


def _usual_presses(rating: int, room: int) -> float:
    """A first guess. With more room presses overlap less, so it takes more of them."""
    bits = _EVEN_BITS * (10 ** (max(rating - _EASIEST, 0) / _TENFOLD) - 1)
    return 1 + float(room**0.3) * sqrt(bits)


def _scramble(rules: Rules, presses: int, dice: Random) -> Board:
    """A board that so many presses solve, or fewer. It is never dark."""
    slots = list(range(rules.cell_count)) * (rules.states - 1)
    board = lit = Board.dark(rules)
    for cell in dice.sample(slots, presses):
        board = pressed(board, cell)
        lit = board if board.lit else lit
    return lit
