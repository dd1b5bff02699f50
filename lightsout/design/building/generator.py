"""From curves to levels. A tier's boards depend on that tier's curve and the set's pins alone."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout.board import Board
from lightsout.design.building.curves import (
    MAX_FALL,
    Curves,
    SetCurves,
    TierCurve,
    numbers_of,
    span_text,
)
from lightsout.design.building.scrambles import Candidates, candidates, class_keys
from lightsout.design.players.runs import play
from lightsout.errors import InputError, located
from lightsout.levels import LEVELS_PER_SET, TIERS, Level, LevelSet, Tier, Variant, tier_of
from lightsout.solver import solve

_SCREENING_RUNS = 8  # by each simulated player, of every candidate
_FINAL_RUNS = 64  # of the finalists
_FINALISTS = 5
_SYMMETRY_WORTH = 2.0  # clicks of effort by which a symmetric board may be further from the aim
_UPRIGHT_WORTH = 1.0  # likewise a left-right mirror, which reads best, against other symmetries
_JUDGING_SEED = -1  # no report uses this luck, so reports do not flatter the choice


class _Pick(NamedTuple):
    cells: tuple[int, ...]
    par: int
    key: int


_Picks: TypeAlias = dict[int, _Pick]  # by level number


class TooFewBoards(InputError):
    """A tier's range cannot fill its ten levels with distinct boards."""


def build(curves: Curves) -> dict[Variant, LevelSet]:
    """All six sets, the same on every machine."""
    return {variant: build_set(curves, variant) for variant in curves.sets}


def build_set(curves: Curves, variant: Variant) -> LevelSet:
    source = curves.sets[variant]
    pins = _checked_pins(source, variant)
    picks, short = dict(pins), []
    for tier in TIERS:
        curve = source.tiers[tier]
        kept = _beside_pins(_unpinned_tier(variant, tier, curve), pins)
        try:
            picks |= _filled(variant, tier, curve, kept | pins, share=tier)
        except TooFewBoards:
            short.append(tier)
    # Only a tier that has run out reaches into the others' shares, and takes what they left.
    for tier in short:
        with located(f"{variant.name}.{tier}.clicks"):
            picks |= _filled(variant, tier, source.tiers[tier], picks, share=None)
    rules = variant.rules
    levels = (Level(n, Board(rules, pick.cells), pick.par) for n, pick in sorted(picks.items()))
    return LevelSet(variant, tuple(levels), curves.stars)


def _checked_pins(source: SetCurves, variant: Variant) -> _Picks:
    pins: _Picks = {}
    for number, board in source.pins.items():
        with located(f"{variant.name}.pins.{number}"):
            key = int(class_keys(variant, np.array([board.cells], np.uint8))[0])
            pin, tier = _Pick(board.cells, solve(board).clicks, key), tier_of(number)
            if pin.par not in (allowed := source.tiers[tier].allowed(number)):
                raise InputError(
                    f"the board pinned at level {number} has par {pin.par}, and that level needs "
                    f"{span_text(allowed)}; change the {tier} range, or unpin the level"
                )
            for other, earlier in pins.items():
                if earlier.key == pin.key:
                    raise InputError(f"this board is also pinned at level {other}, maybe turned")
                if pin.par not in _window(number, {other: earlier}, allowed):
                    raise InputError(
                        f"par would fall from {earlier.par} at level {other} to {pin.par} at "
                        f"level {number}; within a tier it may fall by {MAX_FALL} at most"
                    )
        pins[number] = pin
    return pins


def _window(number: int, picks: _Picks, allowed: range) -> range:
    """The part of `allowed` in which level `number` causes no steep fall among `picks`."""
    peers = [(n, picks[n].par) for n in numbers_of(tier_of(number)) if n in picks]
    low = max([allowed.start, *(par - MAX_FALL for n, par in peers if n < number)])
    high = min([allowed.stop - 1, *(par + MAX_FALL for n, par in peers if n > number)])
    return range(low, high + 1)


@lru_cache(maxsize=512)
def _unpinned_tier(variant: Variant, tier: Tier, curve: TierCurve) -> Mapping[int, _Pick]:
    """Pins are laid over this, so that a pin moves only the levels that clash with it."""
    with suppress(TooFewBoards):
        return _filled(variant, tier, curve, {}, share=tier)
    return {}


def _beside_pins(picks: Mapping[int, _Pick], pins: _Picks) -> _Picks:
    taken = {pin.key for pin in pins.values()}
    return {
        number: pick
        for number, pick in picks.items()
        if pick.key not in taken and _window(number, pins, range(pick.par, pick.par + 1))
    }


def _filled(
    variant: Variant, tier: Tier, curve: TierCurve, fixed: _Picks, share: Tier | None
) -> _Picks:
    """`fixed`, with a board for each of the tier's levels that it lacks."""
    picks, pars, efforts = dict(fixed), curve.pars(variant, tier), curve.efforts
    # The last level has no choice of par, so it chooses before the others use those boards up.
    for step, number in sorted(enumerate(numbers_of(tier)), key=lambda s: s[1] != LEVELS_PER_SET):
        if number in picks:
            continue
        window = _window(number, picks, curve.allowed(number))
        taken = {pick.key for pick in picks.values()}
        for par in _nearest_first(window, pars[step]):
            search = _BoardFinder(variant, par, curve.seed, share)
            if pick := search.best(efforts[step], taken, symmetric=step < curve.symmetric):
                picks[number] = pick
                break
        else:
            found = sum(
                len(candidates(variant, par, curve.seed, None, False).keys) for par in window
            )
            supply = f"only {found}, and other levels have them all" if found else "none"
            raise TooFewBoards(
                f"too few distinct boards: level {number} needs one of par {span_text(window)}, "
                f"and scrambling finds {supply}; {'widen' if found else 'lower'} the {tier} range"
            )
    return picks


def _nearest_first(pars: Iterable[int], wanted: int) -> list[int]:
    return sorted(pars, key=lambda par: (abs(par - wanted), par))


class _BoardFinder(NamedTuple):
    """Finds, among boards of one par, the one whose simulated effort is nearest an aim."""

    variant: Variant
    par: int
    seed: int
    share: Tier | None

    def best(self, aim: float, taken: set[int], *, symmetric: bool) -> _Pick | None:
        options = self._finalists(aim, taken, symmetric=True) if symmetric else []
        if not any(miss <= _SYMMETRY_WORTH for miss, _ in options):
            free = self._finalists(aim, taken, symmetric=False)
            options += [(miss + _SYMMETRY_WORTH, pick) for miss, pick in free]
        return min(options)[1] if options else None

    def _finalists(
        self, aim: float, taken: set[int], *, symmetric: bool
    ) -> list[tuple[float, _Pick]]:
        boards, rough = _screened(self, symmetric)
        grids = boards.cells.reshape(-1, self.variant.size, self.variant.size)
        askew = _UPRIGHT_WORTH * symmetric * (grids != grids[:, :, ::-1]).any(axis=(1, 2))
        order = np.argsort(np.abs(rough - aim) + askew, kind="stable")
        rows = [row for row in order if boards.keys[row] not in taken][:_FINALISTS]
        picks = [_Pick(tuple(boards.cells[r].tolist()), self.par, boards.keys[r]) for r in rows]
        return [
            (abs(_judged(self.variant, pick) - aim) + askew[row], pick)
            for row, pick in zip(rows, picks, strict=True)
        ]


@lru_cache(maxsize=2048)
def _screened(search: _BoardFinder, symmetric: bool) -> tuple[Candidates, NDArray[np.float64]]:
    boards = candidates(*search, symmetric)
    return boards, _efforts(search.variant, boards.cells, search.par, _SCREENING_RUNS)


@lru_cache(maxsize=2**14)
def _judged(variant: Variant, pick: _Pick) -> float:
    return float(_efforts(variant, np.array([pick.cells], np.uint8), pick.par, _FINAL_RUNS)[0])


def _efforts(
    variant: Variant, cells: NDArray[np.uint8], par: int, runs: int
) -> NDArray[np.float64]:
    clicks, _ = play(variant.rules, cells, np.full(len(cells), par), runs, _JUDGING_SEED)
    # An exact sum and one division: no order of adding can change the last bit.
    means: NDArray[np.float64] = clicks.sum(axis=(1, 2), dtype=np.int64) / (clicks.shape[1] * runs)
    return means
