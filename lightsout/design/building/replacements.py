"""Boards that could take a level's place, and are easier or harder by the player model."""

from typing import NamedTuple

from lightsout.board import Board, canonical
from lightsout.design.building.measures import board_of, figure_of, measured
from lightsout.design.building.scrambles import candidates
from lightsout.design.building.tuning import Tuning
from lightsout.packs import Level, Pack

OFFERED = 4
_PAR_STEPS = 3  # the level's own par, and the two next to it
_OF_EACH_KIND = 10
_LEAST_BITS = 0.1  # a smaller step would not even show in the figures
_LUCK = 0.02  # in a win rate


class Replacement(NamedTuple):
    board: Board
    par: int
    bits: float  # of surprisal


def replacements(tuning: Tuning, drafted: Pack, level: Level, *, easier: bool) -> list[Replacement]:
    """Offer boards that `tuning.pin` accepts in `level`'s place, from a small step to a large one.

    The steps are measured from `level.board`, which need not be the board that is drafted there.
    """
    rules, way, weights = level.board.rules, -1 if easier else 1, tuning.draft.weights
    pars = [par for n in range(_PAR_STEPS) if (par := level.optimal + way * n) > 0]
    allowed = tuning.source(drafted.id).allowed(level.number)
    pars = sorted({min(max(par, allowed[0]), allowed[-1]) for par in pars})
    others = (other.board for other in drafted.levels if other.number != level.number)
    taken, found = {canonical(board) for board in (level.board, *others)}, []
    for par in pars:
        for symmetric in (True, False):
            batch = candidates(rules, par, level.number, None, symmetric)
            for cells in batch.cells[:_OF_EACH_KIND].tolist():
                board = board_of(rules, cells)
                if (key := canonical(board)) not in taken:
                    taken.add(key)
                    found.append(Replacement(board, par, figure_of(board, "surprisal", weights)))
    own_bits = figure_of(level.board, "surprisal", weights)
    own_wins = measured(level.board, weights).won_by_sight

    def is_a_step(option: Replacement) -> bool:
        """By surprisal; and the win rate, which can disagree with it, must not go the other way."""
        return (
            way * (option.bits - own_bits) >= _LEAST_BITS
            and way * (measured(option.board, weights).won_by_sight - own_wins) <= _LUCK
        )

    options = sorted(filter(is_a_step, found), key=lambda option: way * option.bits)
    steps = range(1, OFFERED + 1) if options else ()
    places = (round(step * (len(options) - 1) / OFFERED) for step in steps)
    return [options[place] for place in dict.fromkeys(places)]
