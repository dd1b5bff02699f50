"""Choosing a board: of those with one par, the one whose simulated figure is nearest an aim."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import islice
from math import fsum
from typing import NamedTuple

import numpy as np

from lightsout.board import Board
from lightsout.design.building.measures import SCALES, Aim, Measure, judged
from lightsout.design.building.scrambles import candidates, class_keys
from lightsout.errors import InputError
from lightsout.packs import Tier
from lightsout.play.sight import Weights
from lightsout.rules import Rules
from lightsout.solver import solve

_SCREENING_RUNS = 6  # by each simulated player, of every candidate
_FINAL_RUNS = 48  # of the finalists
_FINALISTS = 4
_ROUNDS = 3  # of finalists, until one is near enough
_NEAR_ENOUGH = 1.5  # steps of its measure
_SYMMETRY_WORTH = 2  # steps of its measure by which a symmetric board may be further from the aim
_UPRIGHT_WORTH = 1  # likewise a left-right mirror, which reads best, against other symmetries


class Pick(NamedTuple):
    excess: tuple[int, ...]  # the lights, counted from the goal
    par: int
    key: int  # shared with its rotations and reflections
    pinned: bool = False

    def board(self, rules: Rules) -> Board:
        if not rules.goal:
            return Board(rules, self.excess)
        pairs = zip(self.excess, rules.goal, strict=True)
        return Board(rules, tuple((light + (goal or 0)) % rules.states for light, goal in pairs))


@lru_cache(maxsize=4096)
def pinned_pick(board: Board) -> Pick:
    """A designer's own board, solved. Raises InputError where it cannot be a level."""
    if board.is_solved:
        raise InputError("the board is already solved, so it cannot be a level")
    key = int(class_keys(board.rules, np.array([board.excess], np.uint8))[0])
    return Pick(board.excess, solve(board).clicks, key, pinned=True)


class BoardFinder(NamedTuple):
    """One batch of candidates. Each `page` is another batch, for packs that need many."""

    rules: Rules
    par: int
    seed: int
    weights: Weights
    share: Tier | None = None
    page: int = 0

    def best(self, aim: Aim, taken: set[int], *, symmetric: bool) -> Pick | None:
        options = self._finalists(aim, taken, symmetric=True) if symmetric else []
        if not any(miss <= _SYMMETRY_WORTH for miss, _ in options):
            free = self._finalists(aim, taken, symmetric=False)
            options += [(miss + _SYMMETRY_WORTH, pick) for miss, pick in free]
        return min(options)[1] if options else None

    def typical(self, measure: Measure) -> float | None:
        """The median among the candidates, or None where scrambling finds none."""
        figures = _screened(self, measure, False).rough
        return float(np.median(figures)) if len(figures) else None

    def _finalists(self, aim: Aim, taken: set[int], *, symmetric: bool) -> list[tuple[float, Pick]]:
        """The nearest boards, each with how many steps of the measure it is off."""
        batch, step = _screened(self, aim.measure, symmetric), SCALES[aim.measure].step
        boards, rough = batch.boards, batch.rough
        grids = boards.cells.reshape(-1, self.rules.height, self.rules.width)
        askew = _UPRIGHT_WORTH * symmetric * (grids != grids[:, :, ::-1]).any(axis=(1, 2))
        figures: dict[int, float] = {}  # by row
        options, bias = list[tuple[float, Pick]](), 0.0
        for _ in range(_ROUNDS):
            order = np.argsort(np.abs(rough + bias - aim.value) / step + askew, kind="stable")
            fresh = (r for r in order.tolist() if r not in figures and boards.keys[r] not in taken)
            for row, figure in batch.final(list(islice(fresh, _FINALISTS))).items():
                pick = Pick(tuple(boards.cells[row].tolist()), self.par, boards.keys[row])
                figures[row] = figure
                options.append((abs(figure - aim.value) / step + askew[row], pick))
            if not options or min(options)[0] <= _NEAR_ENOUGH:
                break
            # Boards that are picked by a noisy figure tend to be off it in one direction.
            bias = fsum(figure - rough[row] for row, figure in figures.items()) / len(figures)
        return options


class _Screened:
    """A batch of candidates, with a rough figure for each, and a closer one for its finalists."""

    def __init__(self, search: BoardFinder, measure: Measure, symmetric: bool) -> None:
        rules, par, seed, weights, share, page = search
        self.boards = candidates(rules, par, seed, share, symmetric, page=page)
        self._judged = partial(judged, rules, par=par, measure=measure, weights=weights)
        self.rough = self._judged(self.boards.cells, runs=_SCREENING_RUNS)
        self._final: dict[int, float] = {}

    def final(self, rows: Sequence[int]) -> dict[int, float]:
        if new := [row for row in rows if row not in self._final]:
            figures = self._judged(self.boards.cells[new], runs=_FINAL_RUNS)
            self._final |= zip(new, figures.tolist(), strict=True)
        return {row: self._final[row] for row in rows}


_screened = lru_cache(maxsize=2048)(_Screened)
