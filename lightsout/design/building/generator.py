"""From a pack's source to its levels, under any rules, and the same on every machine.

Pins come first, and then the boards that are kept. Each curve gives each of its keys a usual board,
with no thought of order, pins, deletions or other curves. All other levels are chosen afterwards,
from the boards that are left. So no edit of one level changes a level that is on its own step,
unless a pin takes that level's very board.
"""

from collections import Counter
from collections.abc import Hashable, Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import islice
from math import fsum, isnan
from typing import TypeAlias

import numpy as np

from lightsout import Rules, Unsolvable, solve
from lightsout.board import Board, canonical, symmetries
from lightsout.design.building import source as sources
from lightsout.design.building.measures import MAX_BITS, MEASURES, Measure, measure_named
from lightsout.design.building.search import MAX_CANDIDATES, Sieve, candidates, typical_par
from lightsout.design.building.source import Aim, Curve, Curves, Kept, PackSlot, PackSource, Stretch
from lightsout.design.words import span_text
from lightsout.errors import InputError, located
from lightsout.packs import LEVELS_PER_SET, Level, Pack, Tier
from lightsout.play.sight import DEFAULT_WEIGHTS, Weights

DEFAULT_LENGTH = 20
MAX_FALL = 1  # within a tier, an unpinned level's par never falls further below its highest so far
_SCREENING_RUNS = 6  # by each simulated player, of every candidate
_FINAL_RUNS = 48  # of the finalists
_FINALISTS = 4
_ROUNDS = 3  # of finalists, until one is near enough
_NEAR_ENOUGH = 1.5  # steps of its measure
_SYMMETRY_WORTH = 2  # steps of its measure by which a symmetric board may be further from the aim
_UPRIGHT_WORTH = 1  # likewise a left-right mirror, which reads best, against other symmetries
_PICKS_PER_PAGE = MAX_CANDIDATES // 2  # so that the last pick of a page still has a choice
_PAGES_TRIED = 2  # before a par counts as used up
_PAGES_SIEVED = 8  # or where the curve requires something
_FIRST_SHARE = 0.7  # of a first curve's levels are symmetric; it ends at this share of usual bits
_FIRST_BEND = 0.6

_Boards: TypeAlias = dict[int, Board]  # by the level's key


class TooFewBoards(InputError):
    """A curve's range cannot fill its levels with distinct boards."""

    def __init__(self, message: str, found: int = 0) -> None:
        super().__init__(message)
        self.found = found


@lru_cache(maxsize=8192)
def par_of(board: Board) -> int:
    """Raises InputError where the board cannot be a level."""
    if board.is_solved:
        raise InputError("the board is already solved, so it cannot be a level")
    return solve(board).clicks


@lru_cache(maxsize=16384)
def forms_of(board: Board, no_shifts: bool = False) -> frozenset[Hashable]:
    """What a board shares with its rotations and reflections, and with the shifts of its lights."""
    if not no_shifts:
        return frozenset({canonical(board)})
    rules, excess, views = board.rules, board.excess, []
    (width, height), centres = rules.layout.size, rules.layout.centres
    for order in symmetries(rules):
        lit = [(*centres[cell], excess[old]) for cell, old in enumerate(order) if excess[old]]
        # Each lit cell is seen from one of them. On a torus, any may be that one.
        for left, top, _ in lit if rules.wrap else lit[:1]:
            seen = [(x - left, y - top, state) for x, y, state in lit]
            if rules.wrap:
                seen = [(x % width, y % height, state) for x, y, state in seen]
            views.append(sorted((round(100 * x), round(100 * y), state) for x, y, state in seen))
    return forms_of(board) | {(rules, repr(min(views)))}


_judged = lru_cache(maxsize=8192)(Measure.judged)


def _typical(rules: Rules, par: int, seed: int, measure: str, weights: Weights) -> float | None:
    """The median among the candidates, or None where scrambling finds none."""
    boards = candidates(rules, par, seed, None, False, 0)
    figures = _judged(measure_named(measure), boards, weights, _SCREENING_RUNS)
    return float(np.median(figures)) if boards else None


class _Supply:
    """Hands out boards along a stretch, none of which has a form that is `taken`."""

    def __init__(
        self, rules: Rules, stretch: Stretch, weights: Weights, taken: set[Hashable], salt: int = 0
    ) -> None:
        self._rules, self._stretch, self._weights, self._taken = rules, stretch, weights, taken
        self._seed, self._sieve = stretch.curve.seed + salt, Sieve(stretch.curve.require, weights)
        self._counts: Counter[int] = Counter()  # of the boards in use, by par
        self._used_up: set[int] = set()

    def is_free(self, board: Board) -> bool:
        return self._taken.isdisjoint(forms_of(board, self._stretch.curve.no_shifts))

    def note(self, board: Board) -> Board:
        self._counts[par_of(board)] += 1
        self._taken |= forms_of(board, self._stretch.curve.no_shifts)
        return board

    def take(
        self, pars: range, par: int, aim: Aim, symmetric: bool, share: Tier | None = None
    ) -> Board | None:
        """Of the nearest par that still has boards, the one whose figure is nearest the aim."""
        is_tier, is_sieved = self._stretch.tier, self._stretch.curve.require
        # Ten levels need one page of candidates, unless it is sieved.
        pages = _PAGES_SIEVED if is_sieved else 1 if is_tier else _PAGES_TRIED
        for tried in sorted(set(pars) - self._used_up, key=lambda p: (abs(p - par), p)):
            first = 0 if is_tier else self._counts[tried] // _PICKS_PER_PAGE
            batch = partial(candidates, self._rules, tried, self._seed, share)
            for page in range(first, first + pages):
                options = self._finalists(batch(True, page), aim, True) if symmetric else []
                if not any(miss <= _SYMMETRY_WORTH for miss, _ in options):
                    free = self._finalists(batch(False, page), aim, False)
                    options += [(miss + _SYMMETRY_WORTH, board) for miss, board in free]
                if options:
                    return self.note(min(options, key=lambda each: (each[0], each[1].excess))[1])
                self._counts[tried] = (page + 1) * _PICKS_PER_PAGE
            if not is_tier:
                self._used_up.add(tried)
        return None

    def _finalists(
        self, boards: tuple[Board, ...], aim: Aim, symmetric: bool
    ) -> list[tuple[float, Board]]:
        """The nearest boards, each with how many steps of the measure it is off."""
        scale, weights = measure_named(aim.measure), self._weights
        rough = _judged(scale, boards, weights, _SCREENING_RUNS)
        lights, mirror = [board.excess for board in boards], self._rules.layout.mirror
        is_askew = [symmetric and each != tuple(each[cell] for cell in mirror) for each in lights]

        def miss(row: int, figure: float) -> float:
            return abs(figure - aim.value) / scale.step + _UPRIGHT_WORTH * is_askew[row]

        @cache
        def is_usable(row: int) -> bool:
            return self.is_free(boards[row]) and self._sieve.passes(boards[row])

        def judge(row: int) -> float:
            return _judged(scale, (boards[row],), weights, _FINAL_RUNS)[0]

        rows = [row for row, figure in enumerate(rough) if not isnan(figure)]
        final, bias = dict[int, float](), 0.0
        for _ in range(_ROUNDS):
            order = sorted((miss(row, rough[row] + bias), row) for row in rows if row not in final)
            fresh = list(islice((row for _, row in order if is_usable(row)), _FINALISTS))
            final |= zip(fresh, scale.mapped(judge, fresh), strict=True)
            if not final or min(miss(*each) for each in final.items()) <= _NEAR_ENOUGH:
                break
            # Boards that are picked by a noisy figure tend to be off it in one direction.
            bias = fsum(figure - rough[row] for row, figure in final.items()) / len(final)
        return [(miss(row, figure), boards[row]) for row, figure in final.items()]

    def shortage(self, key: int, pars: range) -> TooFewBoards:
        rules, seed, aim = self._rules, self._seed, self._stretch.curve.aim
        if self._sieve.failures:
            tight = self._sieve.tight_one()
            return TooFewBoards(f"too few boards of par {span_text(pars)} will do; {tight}")
        if isnan(_typical(rules, pars[0], seed, aim, self._weights) or 0):
            return TooFewBoards(f"the curve aims at {aim}, which does not apply to these boards")
        if not (tier := self._stretch.tier):
            found = sum(isinstance(form, Board) and form.rules == rules for form in self._taken)
            return TooFewBoards(
                f"too few distinct boards: scrambling finds only {found:,} with a par of "
                f"{pars[0]} to {pars[-1]}; ask for fewer levels, a wider range or a larger board",
                found,
            )
        found = sum(len(candidates(rules, par, seed, None, False, 0)) for par in pars)
        supply = f"only {found}, and other levels have them all" if found else "none"
        return TooFewBoards(
            f"too few distinct boards: level {key} needs one of par {span_text(pars)}, "
            f"and scrambling finds {supply}; {'widen' if found else 'lower'} the {tier} range"
        )


def build_pack(source: PackSource, curves: Curves, built: Kept | None = None) -> Pack:
    """The pack's levels. A board that was `built` stays while its level asks for the same."""
    _check_pins(source)
    boards, taken = _Boards(), set[Hashable]()
    for slot in sorted(source.slots, key=lambda slot: not slot.board):
        if board := slot.board or _kept(source, slot, curves.kept, built or {}):
            no_shifts = bool(source.stretches) and source.stretch_of(slot).curve.no_shifts
            if slot.board or taken.isdisjoint(forms_of(board, no_shifts)):
                boards[slot.key] = board
                taken |= forms_of(board, no_shifts)
    if len(boards) < len(source.slots):
        (_fill_tiers if source.variant else _fill_curve)(source, curves, boards, taken)
    levels = []
    for number, slot in enumerate(source.slots, 1):
        board, own_id = boards[slot.key], "" if source.variant else source.id_of(slot)
        levels.append(Level(number, board, par_of(board), own_id=own_id, breather=slot.breather))
    stars = source.stars or curves.stars
    return Pack(source.id, source.title, source.rules, tuple(levels), source.description, stars)


def _check_pins(source: PackSource) -> None:
    first_seen: dict[Hashable, int] = {}
    for number, board in source.pins.items():
        with located(f"{source.id}.pins.{number}" if source.variant else f"level {number}"):
            try:
                par = par_of(board)
            except Unsolvable as proof:
                raise InputError(f"the board cannot be solved: {proof}") from None
            source.check_par(number, par, "change that tier's range, or unpin the level")
            if source.variant and (twin := first_seen.setdefault(forms_of(board), number)) < number:
                raise InputError(f"this board is also pinned at level {twin}, maybe turned")


def _kept(source: PackSource, slot: PackSlot, earlier: Kept, built: Kept) -> Board | None:
    if not (text := earlier.get(asked := source.asked(slot)) or built.get(asked)):
        return None
    with located(f"kept.{asked[0]}"):
        return _level_board(text, slot.rules or source.rules)


@lru_cache(maxsize=8192)
def _level_board(text: str, rules: Rules) -> Board:
    par_of(board := Board.parse(text, rules=rules))
    return board


def _turn(key: int) -> int:
    """When a level of a tier chooses. A set's last has no choice of par, so it goes first."""
    return key % LEVELS_PER_SET


def _window(stretch: Stretch, key: int, peers: _Boards) -> range:
    """The pars that a level may have. In a tier, none may cause a steep fall among its `peers`."""
    allowed, others = stretch.allowed(key), stretch.keys if stretch.tier else ()
    pars = [(n, par_of(peers[n])) for n in others if n in peers]
    low = max([allowed.start, *(par - MAX_FALL for n, par in pars if n < key)])
    high = min([allowed.stop - 1, *(par + MAX_FALL for n, par in pars if n > key)])
    return range(low, high + 1)


@lru_cache(maxsize=512)  # by the measures too, since a designer may define one anew
def _usual(rules: Rules, stretch: Stretch, weights: Weights, *_: Measure) -> Mapping[int, Board]:
    """A board for each key. A tier keeps to its own share of boards, and gets none if short."""
    curve, tier, high = stretch.curve, stretch.tier, stretch.curve.clicks[1]
    supply, boards = _Supply(rules, stretch, weights, set()), _Boards()
    if not tier and not candidates(rules, high, curve.seed, None, False, 0):
        raise TooFewBoards(f"scrambling finds no board of par {high}; lower the range")
    for key in sorted(stretch.keys, key=_turn if tier else None):
        pars, aims = _window(stretch, key, boards), (stretch.pars[key], stretch.aim_at(key))
        if board := supply.take(pars, *aims, stretch.is_symmetric_at(key), tier):
            boards[key] = board
        elif tier:
            return {}
        else:
            raise supply.shortage(key, pars)
    if tier or all(par_of(board) == stretch.pars[key] for key, board in boards.items()):
        return boards
    # Where a par ran out, its steps took others, and those may be out of order.
    return dict(zip(stretch.keys, sorted(boards.values(), key=par_of), strict=True))


def _fill_curve(source: PackSource, curves: Curves, boards: _Boards, taken: set[Hashable]) -> None:
    """Give a board to each level of a pack that `boards` lacks."""
    (stretch,), wanted = source.stretches, [slot for slot in source.slots if slot.key not in boards]

    @cache
    def supply_for(rules: Rules) -> _Supply:
        # Levels that differ only in their goals would else be offered the very same presses.
        salt = int(sources.digest(rules.goal), 16) if rules.goal != source.rules.goal else 0
        return _Supply(rules, stretch, curves.weights, taken, salt)

    free = _Boards()
    if not all(slot.rules for slot in wanted):
        with located("curve.clicks"):
            usual = _usual(source.rules, stretch, curves.weights, *MEASURES.values())
        free = {key: each for key, each in usual.items() if supply_for(source.rules).is_free(each)}
        for each in usual.values():
            supply_for(source.rules).note(each)
    pars = range(1, stretch.curve.clicks[1] + 1)
    for slot in sorted(wanted, key=lambda slot: slot.key):
        own, supply = free.get(slot.key), supply_for(slot.rules or source.rules)
        if own and slot == PackSlot(slot.key, slot.key):
            boards[slot.key] = own
            continue
        symmetric = slot.breather or stretch.is_symmetric_at(slot.step or 1)
        with located(f"level {source.slots.index(slot) + 1}"):
            if not (board := supply.take(pars, *aims_of(slot, stretch), symmetric)):
                raise supply.shortage(slot.key, pars)
        is_rest = slot.breather and not slot.rules  # it is then never harder than the level was
        boards[slot.key] = min(board, own, key=par_of) if is_rest and own else board


def _fill_tiers(source: PackSource, curves: Curves, boards: _Boards, taken: set[Hashable]) -> None:
    """Give a board to each level of a classic set that `boards` lacks."""
    wanted = {slot.key: source.stretch_of(slot) for slot in source.slots if slot.key not in boards}
    off_curve = source.pins.keys() | (source.breathers - wanted.keys())
    supplies, shares = {}, {}
    for tier in dict.fromkeys(wanted.values()):
        # Where an earlier generator filled a tier, a gap is filled around its boards.
        is_earlier, measures = _is_earlier(source, tier, curves), MEASURES.values()
        with located(f"{source.id}.{tier.name}"):
            usual = {} if is_earlier else _usual(source.rules, tier, curves.weights, *measures)
        supply = supplies[tier] = _Supply(source.rules, tier, curves.weights, taken)
        boards |= {n: supply.note(b) for n, b in usual.items() if n in wanted and supply.is_free(b)}
        # Only a tier that has run out reaches into the others' shares, and takes what they left.
        shares[tier] = [tier.tier, None] if usual or is_earlier else [None]
    for key in sorted(wanted.keys() - boards.keys(), key=_turn):
        tier = wanted[key]
        pars = _window(tier, key, {n: each for n, each in boards.items() if n not in off_curve})
        aims = tier.pars[key], tier.aim_at(key), tier.is_symmetric_at(key)
        offers = (supplies[tier].take(pars, *aims, share) for share in shares[tier])
        with located(f"{source.id}.{tier.name}.clicks"):
            if not (board := next(filter(None, offers), None)):
                raise supplies[tier].shortage(key, pars)
        boards[key] = board
    # A breather has now got a board like any other level, and exchanges it for an easier one.
    for key in sorted(source.breathers & wanted.keys()):
        tier, par = wanted[key], par_of(own := boards[key])
        if easier := supplies[tier].take(range(1, par), *_eased(par, tier.aim_at(key)), True):
            boards[key] = easier
            taken -= forms_of(own, tier.curve.no_shifts)


def _is_earlier(source: PackSource, tier: Stretch, curves: Curves) -> bool:
    """Whether every level of the tier that is no pin and no breather has a kept board."""
    slots = [slot for slot in map(source.slot, tier.keys) if not slot.board and not slot.breather]
    return bool(slots) and all(curves.is_kept(source, slot) for slot in slots)


def _eased(par: int, aim: Aim) -> tuple[int, Aim]:
    """What a breather aims at, in the place of a level with these aims: it is half as hard."""
    scale = measure_named(aim.measure)
    easiest = scale.least if scale.harder > 0 else scale.most
    value = aim.value if easiest is None else (aim.value + easiest) / 2
    return max(1, 3 * par // 5), Aim(aim.measure, value)


def aims_of(slot: PackSlot, stretch: Stretch) -> tuple[int, Aim]:
    """The par and the figure that an unpinned level asks for."""
    step = slot.step or 1
    par = stretch.pars[slot.key] if step == slot.key else stretch.par_at(step)
    return _eased(par, stretch.aim_at(step)) if slot.breather else (par, stretch.aim_at(step))


def with_first_curve(
    source: PackSource, length: int | None = None, weights: Weights = DEFAULT_WEIGHTS
) -> PackSource:
    """With a gentle curve, from one press to a par of 9 in 20 levels, and further in more.

    It stops just past a random board's par, unless it would run out of boards. Given no `length`,
    it has 20 levels, or as many as the rules allow.
    """
    rules, wanted, usual_par = source.rules, length or DEFAULT_LENGTH, typical_par(source.rules)

    def up_to(top: int) -> PackSource:
        for par in range(min(top, sources.PACK_LIMITS.clicks), 0, -1):
            if (bits := _typical(rules, par, 1, "surprisal", weights)) is not None:
                break
        else:
            raise InputError("no press changes a light under these rules, so they have no levels")
        span = 0, min(round(_FIRST_SHARE * bits, 1), MAX_BITS)
        symmetric = round(_FIRST_SHARE * wanted)
        curve = Curve((1, par), span, "surprisal", _FIRST_BEND, symmetric=symmetric, no_shifts=True)
        curved = source.with_curve(curve, wanted)
        _usual(rules, curved.stretches[0], weights, *MEASURES.values())
        return curved

    with suppress(TooFewBoards):
        return up_to(min(usual_par + 1, 3 + 3 * wanted // 10))
    try:
        return up_to(2 * usual_par + 1)
    except TooFewBoards as shortage:
        if length or not shortage.found:
            raise
        return with_first_curve(source, shortage.found, weights)
