"""Boards near a given one: those one small edit away, and those a step easier or harder."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, islice, product
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout.batches import matrix_of, optimal_clicks, press_matrix
from lightsout.board import Board, canonical, symmetries
from lightsout.design.building.generator import par_of
from lightsout.design.building.measures import figure_of, measured, symmetry_of
from lightsout.design.building.search import candidates
from lightsout.design.building.tuning import Tuning
from lightsout.design.players.population import PANEL
from lightsout.design.players.runs import play
from lightsout.design.players.weights_file import read_weights
from lightsout.design.words import counted
from lightsout.errors import SearchTooLarge
from lightsout.linear import system
from lightsout.packs import Pack
from lightsout.play.sight import Weights

SortOrder: TypeAlias = Literal["closest", "easiest", "hardest", "symmetric"]

MAX_VARIANTS = 64
_MAX_SOLUTIONS = 2**12  # of one board; every variant has them all searched
_RUNS = 40  # fewer than usual, to keep up with a designer's clicks
_MAX_REPAINTS = 20_000
_OFFERED = 4  # replacements
_PAR_STEPS = 3  # the level's own par, and the two next to it
_OF_EACH_KIND = 10
_LEAST_BITS = 0.1  # a smaller step would not even show in the figures
_LUCK = 0.02  # in a win rate


@dataclass(frozen=True)
class Neighbour:
    board: Board
    edit: str  # such as "1 press"
    changed: int  # cells that differ from the original
    optimal: int
    effort: float
    symmetry: int


def neighbours(board: Board, weights: Weights | None = None) -> list[Neighbour]:
    """List the solvable boards one small edit away. Those of an unsolvable one are its repairs."""
    return _with_efforts(_unplayed(board), weights or read_weights())


@lru_cache(maxsize=32)
def leading_neighbours(
    board: Board, weights: Weights, ranking: SortOrder, count: int
) -> tuple[list[Neighbour], int]:
    """The first `count` in a ranking, and how many there are in all.

    Effort takes the most time, so only a ranking by effort measures it for the others too.
    """
    found = _unplayed(board)
    needed = found if ranking in ("easiest", "hardest") else ranked(found, ranking)[:count]
    return ranked(_with_efforts(needed, weights), ranking)[:count], len(found)


def _unplayed(board: Board) -> list[Neighbour]:
    """The neighbours, each with an effort of 0."""
    rules = board.rules
    if system(rules).quiet_count > _MAX_SOLUTIONS:
        raise SearchTooLarge(
            f"variants are offered where a board has up to {_MAX_SOLUTIONS:,} solutions"
        )
    found, seen = list[Neighbour](), {canonical(board), Board.dark(rules)}
    for edit, images in _edits(board):
        pars = optimal_clicks(images, rules=rules)
        for row in np.flatnonzero(pars > 0)[:MAX_VARIANTS]:
            if (key := canonical(other := Board(rules, images[row].tolist()))) not in seen:
                seen.add(key)
                changed = int((images[row] != board.cells).sum())
                found.append(Neighbour(other, edit, changed, int(pars[row]), 0, symmetry_of(other)))
            if len(found) == MAX_VARIANTS:
                return found
    return found


def _with_efforts(variants: list[Neighbour], weights: Weights) -> list[Neighbour]:
    if not variants:
        return []
    moves, _ = play([variant.board for variant in variants], _RUNS, 0, weights, PANEL)
    efforts = moves.mean(axis=(1, 2)).tolist()
    return [replace(v, effort=effort) for v, effort in zip(variants, efforts, strict=True)]


def ranked(variants: list[Neighbour], ranking: SortOrder) -> list[Neighbour]:
    keys = {
        "closest": lambda each: (each.changed, each.effort),
        "easiest": lambda each: (each.effort, each.changed),
        "hardest": lambda each: (-each.effort, each.changed),
        "symmetric": lambda each: (-each.symmetry, each.changed),
    }
    return sorted(variants, key=keys[ranking])


def _edits(board: Board) -> Iterator[tuple[str, NDArray[np.int64]]]:
    """Kinds of edit, the most telling first, each with the boards that it gives."""
    rules, cells = board.rules, np.array(board.cells)
    places, steps = np.arange(rules.cell_count), range(1, rules.states)
    halves = [
        np.where(side, cells, cells[order])
        for order in np.array(symmetries(rules))
        if (order[order] == places).all()
        for side in (places <= order, places >= order)
    ]
    yield "mirrored", np.array(halves)
    presses = press_matrix(rules).T.astype(np.int64)
    edited = np.vstack([cells + step * presses for step in {1, rules.states - 1}]) % rules.states
    # A press that takes lights away is the likelier to be wanted, when not all can be offered.
    yield "1 press", edited[np.argsort((edited > 0).sum(axis=1), kind="stable")]
    for count in (1, 2, 3):
        paints = list(product(steps, repeat=count))
        choices = ((chosen, paint) for chosen in combinations(places, count) for paint in paints)
        if repaints := list(islice(choices, _MAX_REPAINTS)):
            where, added = np.array(repaints).transpose(1, 0, 2)
            images = np.tile(cells, (len(where), 1))
            np.put_along_axis(images, where, (cells[where] + added) % rules.states, axis=1)
            yield counted(count, "light"), images
            # Larger repaints are only for a board that smaller ones cannot repair.
            checks = matrix_of(system(rules).checks, rules.cell_count)
            if not (checks @ images.T % rules.states).any(0).all():
                return


def replacements(
    tuning: Tuning, drafted: Pack, number: int, start: Board, *, easier: bool
) -> list[Board]:
    """Offer boards that `tuning.pin` accepts as level `number`, from a small step to a large one.

    The steps are measured from `start`, which need not be the board that is drafted there.
    """
    way, weights = -1 if easier else 1, tuning.draft.weights
    allowed = tuning.source(drafted.id).allowed(number)
    steps = (par for n in range(_PAR_STEPS) if (par := par_of(start) + way * n) > 0)
    pars = sorted({min(max(par, allowed[0]), allowed[-1]) for par in steps})
    others = (other.board for other in drafted.levels if other.number != number)
    taken, options = set(map(canonical, (start, *others))), dict[Board, float]()
    own_bits, own = figure_of(start, "surprisal", weights), measured(start, weights)
    for par, symmetric in product(pars, (True, False)):
        for board in candidates(start.rules, par, number, None, symmetric)[:_OF_EACH_KIND]:
            if (key := canonical(board)) not in taken:
                taken.add(key)
                step = way * (figure_of(board, "surprisal", weights) - own_bits)
                # The win rate can disagree with surprisal, and must not go the other way.
                if step >= _LEAST_BITS and (
                    way * (measured(board, weights).won_by_sight - own.won_by_sight) <= _LUCK
                ):
                    options[board] = step
    places = {round(n * (len(options) - 1) / _OFFERED) for n in range(1, _OFFERED + 1)}
    return [v for n, v in enumerate(sorted(options, key=options.__getitem__)) if n in places]
