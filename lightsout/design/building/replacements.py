"""Boards that could take a level's place, and are easier or harder by the player model."""

from functools import lru_cache
from typing import NamedTuple

from lightsout.board import Board
from lightsout.design.building.finder import Pick
from lightsout.design.building.scrambles import candidates
from lightsout.design.building.tuning import Tuning
from lightsout.design.players.plan_chances import surprisal
from lightsout.design.players.trials import Trial, trial
from lightsout.levels import Level, LevelSet, Variant
from lightsout.play.sight import Weights
from lightsout.symmetry import canonical

OFFERED = 4
_PAR_STEPS = 3  # the level's own par, and the two next to it
_OF_EACH_KIND = 10
_LUCK = 0.02  # in a win rate


class Replacement(NamedTuple):
    board: Board
    par: int
    bits: float  # of surprisal


@lru_cache(maxsize=4096)
def bits(board: Board, weights: Weights) -> float:
    return float(surprisal([board], weights=weights)[0])


@lru_cache(maxsize=4096)
def simulated(board: Board, weights: Weights) -> Trial:
    return trial(board, weights=weights)


def replacements(
    tuning: Tuning, drafted: LevelSet, level: Level, *, easier: bool, weights: Weights
) -> list[Replacement]:
    """Offer boards that `tuning.pin` accepts in `level`'s place, from a small step to a large one.

    The steps are measured from `level.board`, which need not be the board that is drafted there.
    """
    rules, way = level.board.rules, -1 if easier else 1
    pars = [par for n in range(_PAR_STEPS) if (par := level.optimal + way * n) > 0]
    if isinstance(drafted.variant, Variant):
        allowed = tuning.draft.sets[drafted.variant].allowed(level.number)
        pars = sorted({min(max(par, allowed[0]), allowed[-1]) for par in pars})
    others = (other.board for other in drafted.levels if other.number != level.number)
    taken, found = {canonical(board) for board in (level.board, *others)}, []
    for par in pars:
        for symmetric in (True, False):
            for cells in candidates(rules, par, level.number, None, symmetric).cells[
                :_OF_EACH_KIND
            ]:
                board = Pick(tuple(cells.tolist()), par, 0).board(rules)
                if (key := canonical(board)) not in taken:
                    taken.add(key)
                    found.append(Replacement(board, par, bits(board, weights)))
    own_bits, own_wins = bits(level.board, weights), simulated(level.board, weights).won_by_sight

    def is_a_step(option: Replacement) -> bool:
        """By surprisal; and the win rate, which can disagree with it, must not go the other way."""
        return (
            way * (option.bits - own_bits) > 0
            and way * (simulated(option.board, weights).won_by_sight - own_wins) <= _LUCK
        )

    options = sorted(filter(is_a_step, found), key=lambda option: way * option.bits)
    steps = range(1, OFFERED + 1) if options else ()
    places = (round(step * (len(options) - 1) / OFFERED) for step in steps)
    return [options[place] for place in dict.fromkeys(places)]
