"""Choosing a board: of those with one par, the one whose simulated effort is nearest an aim."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lightsout.board import Board
from lightsout.design.building.scrambles import Candidates, candidates, class_keys
from lightsout.design.players.earlier_runs import play
from lightsout.errors import InputError
from lightsout.levels import Tier
from lightsout.rules import Rules
from lightsout.solver import solve

_SCREENING_RUNS = 8  # by each simulated player, of every candidate
_FINAL_RUNS = 64  # of the finalists
_FINALISTS = 5
_SYMMETRY_WORTH = 2.0  # clicks of effort by which a symmetric board may be further from the aim
_UPRIGHT_WORTH = 1.0  # likewise a left-right mirror, which reads best, against other symmetries
_JUDGING_SEED = -1  # no report uses this luck, so reports do not flatter the choice


class TooFewBoards(InputError):
    """A curve's range cannot fill its levels with distinct boards."""


class Pick(NamedTuple):
    excess: tuple[int, ...]  # the lights, counted from the goal
    par: int
    key: int  # shared with its rotations and reflections
    pinned: bool = False

    def board(self, rules: Rules) -> Board:
        pairs = zip(self.excess, rules.goal or (0,) * len(self.excess), strict=True)
        return Board(rules, tuple((light + (goal or 0)) % rules.states for light, goal in pairs))


@lru_cache(maxsize=4096)
def pinned_pick(board: Board) -> Pick:
    """A designer's own board, solved. Raises InputError where it cannot be a level."""
    if board.is_solved:
        raise InputError("the board is already solved, so it cannot be a level")
    key = int(class_keys(board.rules, np.array([board.excess], np.uint8))[0])
    return Pick(board.excess, solve(board).clicks, key, pinned=True)


def nearest_first(pars: Iterable[int], wanted: int) -> list[int]:
    return sorted(pars, key=lambda par: (abs(par - wanted), par))


class BoardFinder(NamedTuple):
    """One batch of candidates. Each `page` is another batch, for packs that need many."""

    rules: Rules
    par: int
    seed: int
    share: Tier | None = None
    page: int = 0

    def best(self, aim: float, taken: set[int], *, symmetric: bool) -> Pick | None:
        options = self._finalists(aim, taken, symmetric=True) if symmetric else []
        if not any(miss <= _SYMMETRY_WORTH for miss, _ in options):
            free = self._finalists(aim, taken, symmetric=False)
            options += [(miss + _SYMMETRY_WORTH, pick) for miss, pick in free]
        return min(options)[1] if options else None

    def typical_effort(self) -> float | None:
        """The median among the candidates, or None where scrambling finds none."""
        efforts = _screened(self, False)[1]
        return float(np.median(efforts)) if len(efforts) else None

    def _finalists(
        self, aim: float, taken: set[int], *, symmetric: bool
    ) -> list[tuple[float, Pick]]:
        boards, rough = _screened(self, symmetric)
        grids = boards.cells.reshape(-1, self.rules.height, self.rules.width)
        askew = _UPRIGHT_WORTH * symmetric * (grids != grids[:, :, ::-1]).any(axis=(1, 2))
        order = np.argsort(np.abs(rough - aim) + askew, kind="stable")
        rows = [row for row in order if boards.keys[row] not in taken][:_FINALISTS]
        picks = [Pick(tuple(boards.cells[r].tolist()), self.par, boards.keys[r]) for r in rows]
        return [
            (abs(_judged(self.rules, pick) - aim) + askew[row], pick)
            for row, pick in zip(rows, picks, strict=True)
        ]


@lru_cache(maxsize=2048)
def _screened(search: BoardFinder, symmetric: bool) -> tuple[Candidates, NDArray[np.float64]]:
    rules, par, seed, share, page = search
    boards = candidates(rules, par, seed, share, symmetric, page=page)
    return boards, _efforts(rules, boards.cells, par, _SCREENING_RUNS)


@lru_cache(maxsize=2**14)
def _judged(rules: Rules, pick: Pick) -> float:
    return float(_efforts(rules, np.array([pick.excess], np.uint8), pick.par, _FINAL_RUNS)[0])


def _efforts(rules: Rules, cells: NDArray[np.uint8], par: int, runs: int) -> NDArray[np.float64]:
    clicks, _ = play(rules, cells, np.full(len(cells), par), runs, _JUDGING_SEED)
    # An exact sum and one division: no order of adding can change the last bit.
    means: NDArray[np.float64] = clicks.sum(axis=(1, 2), dtype=np.int64) / (clicks.shape[1] * runs)
    return means
