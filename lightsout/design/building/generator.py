"""From curves to classic levels. A tier's boards depend on no other tier's curve."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from lightsout.design.building.curve import eased
from lightsout.design.building.curves import (
    MAX_FALL,
    Curves,
    SetCurves,
    TierCurve,
    numbers_of,
    span_text,
)
from lightsout.design.building.finder import (
    BoardFinder,
    Pick,
    TooFewBoards,
    nearest_first,
    pinned_pick,
)
from lightsout.design.building.kept import kept_pick, mark_of
from lightsout.design.building.scrambles import candidates
from lightsout.errors import InputError, located
from lightsout.packs import LEVELS_PER_SET, TIERS, Level, Pack, Tier, Variant, tier_of
from lightsout.play.sight import Weights

_Picks: TypeAlias = dict[int, Pick]  # by level number


class _Order(NamedTuple):
    """All that a tier's boards depend on, apart from pins."""

    variant: Variant
    tier: Tier
    curve: TierCurve
    weights: Weights


def build(curves: Curves) -> dict[Variant, Pack]:
    """All six sets, the same on every machine."""
    return {variant: build_set(curves, variant) for variant in curves.sets}


def build_set(curves: Curves, variant: Variant) -> Pack:
    source = curves.sets[variant]
    pins = _checked_pins(source, variant)
    pinned, short = {pin.key for pin in pins.values()}, []
    kept = _kept(curves, variant, breather=False)
    picks = {number: pick for number, pick in kept.items() if pick.key not in pinned} | pins
    fixed, spoken_for = dict(picks), {pick.key for pick in picks.values()}
    for tier in TIERS:
        order = _Order(variant, tier, source.tiers[tier], curves.weights)
        unpinned = _unpinned_tier(order) if kept.keys().isdisjoint(numbers_of(tier)) else {}
        free = {number: pick for number, pick in unpinned.items() if pick.key not in spoken_for}
        try:
            picks |= _filled(order, free | fixed, share=tier)
        except TooFewBoards:
            short.append(order)
    rests = _kept(curves, variant, breather=True)
    # Only a tier that has run out reaches into the others' shares, and takes what they left.
    for order in short:
        with located(f"{variant.name}.{order.tier}.clicks"):
            picks |= _filled(order, picks, share=None)
    for number in sorted(source.breathers - pins.keys()):
        rest, taken = rests.get(number), {pick.key for pick in picks.values()}
        is_free = rest and rest.key not in taken
        picks[number] = rest if rest and is_free else _breather(curves, variant, number, picks)
    rules = variant.rules
    levels = (Level(n, pick.board(rules), pick.par) for n, pick in sorted(picks.items()))
    return Pack.of_variant(variant, tuple(levels), curves.stars)


def level_mark(source: SetCurves, number: int) -> str:
    """What a kept board must have been kept for, to stand in level `number`."""
    return mark_of(source.tiers[tier_of(number)], number in source.breathers)


def _kept(curves: Curves, variant: Variant, *, breather: bool) -> _Picks:
    picks = {
        number: kept_pick(curves.kept, variant.level_id(number), mark, variant.rules)
        for tier, curve in curves.sets[variant].tiers.items()
        for mark in [mark_of(curve, breather)]
        for number in numbers_of(tier)
    }
    return {number: pick for number, pick in picks.items() if pick}


def _checked_pins(source: SetCurves, variant: Variant) -> _Picks:
    pins: _Picks = {}
    for number, board in source.pins.items():
        with located(f"{variant.name}.pins.{number}"):
            pin = pinned_pick(board)
            if pin.par not in (allowed := source.allowed(number)):
                raise InputError(
                    f"the board pinned at level {number} has par {pin.par}, and that level needs "
                    f"{span_text(allowed)}; change the {tier_of(number)} range, or unpin the level"
                )
            for other, earlier in pins.items():
                if earlier.key == pin.key:
                    raise InputError(f"this board is also pinned at level {other}, maybe turned")
        pins[number] = pin
    return pins


def _window(number: int, picks: _Picks, allowed: range) -> range:
    """The part of `allowed` in which level `number` causes no steep fall among unpinned levels."""
    numbers = (n for n in numbers_of(tier_of(number)) if n in picks and not picks[n].pinned)
    peers = [(n, picks[n].par) for n in numbers]
    low = max([allowed.start, *(par - MAX_FALL for n, par in peers if n < number)])
    high = min([allowed.stop - 1, *(par + MAX_FALL for n, par in peers if n > number)])
    return range(low, high + 1)


@lru_cache(maxsize=512)
def _unpinned_tier(order: _Order) -> Mapping[int, Pick]:
    """Pins are laid over this, so that a pin moves only a level whose board it takes."""
    with suppress(TooFewBoards):
        return _filled(order, {}, share=order.tier)
    return {}


def _filled(order: _Order, fixed: _Picks, share: Tier | None) -> _Picks:
    """`fixed`, with a board for each of the tier's levels that it lacks."""
    variant, tier, curve, weights = order
    picks, pars, aims = dict(fixed), curve.pars(variant, tier), curve.level_aims
    rules = variant.rules
    # The last level has no choice of par, so it chooses before the others use those boards up.
    for step, number in sorted(enumerate(numbers_of(tier)), key=lambda s: s[1] != LEVELS_PER_SET):
        if number in picks:
            continue
        window = _window(number, picks, curve.allowed(number))
        taken = {pick.key for pick in picks.values()}
        for par in nearest_first(window, pars[step]):
            search = BoardFinder(rules, par, curve.seed, weights, share)
            if pick := search.best(aims[step], taken, symmetric=step < curve.symmetric):
                picks[number] = pick
                break
        else:
            found = sum(len(candidates(rules, par, curve.seed, None, False).keys) for par in window)
            supply = f"only {found}, and other levels have them all" if found else "none"
            raise TooFewBoards(
                f"too few distinct boards: level {number} needs one of par {span_text(window)}, "
                f"and scrambling finds {supply}; {'widen' if found else 'lower'} the {tier} range"
            )
    return picks


def _breather(curves: Curves, variant: Variant, number: int, picks: _Picks) -> Pick:
    """An easier board in place of the level's own, which stays where there is none."""
    tier, own = tier_of(number), picks[number]
    curve, taken = curves.sets[variant].tiers[tier], {pick.key for pick in picks.values()}
    wanted, aim = eased(own.par, curve.level_aims[numbers_of(tier).index(number)])
    for par in nearest_first(range(1, own.par), wanted):
        search = BoardFinder(variant.rules, par, curve.seed, curves.weights)
        if pick := search.best(aim, taken, symmetric=True):
            return pick
    return own
