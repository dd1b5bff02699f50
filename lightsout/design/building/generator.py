"""From a pack's source to its levels, under any rules, and the same on every machine.

Pins come first, and then the boards that are kept. Each curve gives each of its keys a usual board,
with no thought of order, pins, deletions or other curves. All other levels are chosen afterwards,
from the boards that are left. So no edit of one level changes a level that is on its own step,
unless a pin takes that level's very board.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from hashlib import blake2b
from itertools import islice
from math import fsum, isnan
from typing import NamedTuple, TypeAlias

import numpy as np

from lightsout.board import Board, symmetries
from lightsout.design.building.measures import (
    MAX_BITS,
    Aim,
    Measure,
    board_of,
    judged,
    measure_named,
)
from lightsout.design.building.search import (
    MAX_CANDIDATES,
    Sieve,
    candidates,
    class_keys,
    typical_par,
)
from lightsout.design.building.source import (
    MAX_CLICKS,
    MAX_FALL,
    Curve,
    Curves,
    Kept,
    PackSlot,
    PackSource,
    Stretch,
    digest,
    span_text,
)
from lightsout.errors import InputError, located
from lightsout.packs import LEVELS_PER_SET, Level, Pack, Tier
from lightsout.play.sight import DEFAULT_WEIGHTS, Weights
from lightsout.rules import Rules
from lightsout.solver import Unsolvable, solve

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
        return board_of(rules, self.excess)

    def by_shape(self, rules: Rules) -> "Pick":
        """With a key that it also shares with every shift of its lights."""
        return self._replace(key=_shape_key(rules, self.excess))


@lru_cache(maxsize=16384)
def _shape_key(rules: Rules, excess: tuple[int, ...]) -> int:
    """Each lit cell is seen from one of them. On a torus, any may be that one."""
    (width, height), centres, views = rules.layout.size, rules.layout.centres, []
    for order in symmetries(rules):
        lit = [
            (*centres[cell], excess[origin]) for cell, origin in enumerate(order) if excess[origin]
        ]
        for left, top, _ in lit if rules.wrap else lit[:1]:
            seen = [(x - left, y - top, state) for x, y, state in lit]
            if rules.wrap:
                seen = [(x % width, y % height, state) for x, y, state in seen]
            views.append(sorted((round(100 * x), round(100 * y), state) for x, y, state in seen))
    return int.from_bytes(blake2b(repr(min(views)).encode(), digest_size=8).digest())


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
    no_shifts: bool = False

    def best(self, aim: Aim, taken: set[int], sieve: Sieve, *, symmetric: bool) -> Pick | None:
        options = self._finalists(aim, taken, sieve, symmetric=True) if symmetric else []
        if not any(miss <= _SYMMETRY_WORTH for miss, _ in options):
            free = self._finalists(aim, taken, sieve, symmetric=False)
            options += [(miss + _SYMMETRY_WORTH, pick) for miss, pick in free]
        return min(options)[1] if options else None

    def typical(self, measure: str) -> float | None:
        """The median among the candidates, or None where scrambling finds none."""
        figures = _screened(self, measure_named(measure), False).rough
        return float(np.median(figures)) if len(figures) else None

    def _finalists(
        self, aim: Aim, taken: set[int], sieve: Sieve, *, symmetric: bool
    ) -> list[tuple[float, Pick]]:
        """The nearest boards, each with how many steps of the measure it is off."""
        scale = measure_named(aim.measure)
        batch, step = _screened(self, scale, symmetric), scale.step
        boards, rough = batch.boards, batch.rough

        @cache
        def is_usable(row: int) -> bool:
            pick = batch.pick(row)
            return (
                not isnan(rough[row])
                and pick.key not in taken
                and sieve.passes(pick.board(self.rules))
            )

        mirrored = boards.cells[:, self.rules.layout.mirror]
        askew = _UPRIGHT_WORTH * symmetric * (boards.cells != mirrored).any(axis=1)
        figures: dict[int, float] = {}  # by row
        options, bias = list[tuple[float, Pick]](), 0.0
        for _ in range(_ROUNDS):
            order = np.argsort(np.abs(rough + bias - aim.value) / step + askew, kind="stable")
            fresh = (r for r in order.tolist() if r not in figures and is_usable(r))
            for row, figure in batch.final(list(islice(fresh, _FINALISTS))).items():
                figures[row] = figure
                options.append((abs(figure - aim.value) / step + askew[row], batch.pick(row)))
            if not options or min(options)[0] <= _NEAR_ENOUGH:
                break
            # Boards that are picked by a noisy figure tend to be off it in one direction.
            bias = fsum(figure - rough[row] for row, figure in figures.items()) / len(figures)
        return options


class _Screened:
    """A batch of candidates, with a rough figure for each, and a closer one for its finalists."""

    def __init__(self, search: BoardFinder, measure: Measure, symmetric: bool) -> None:
        rules, par, seed, weights, share, page, _ = self._search = search
        self.boards = candidates(rules, par, seed, share, symmetric, page=page)
        self._judged = partial(judged, rules, par=par, measure=measure.name, weights=weights)
        self.rough = self._judged(self.boards.cells, runs=_SCREENING_RUNS)
        self._final: dict[int, float] = {}

    def pick(self, row: int) -> Pick:
        pick = Pick(tuple(self.boards.cells[row].tolist()), self._search.par, self.boards.keys[row])
        return pick.by_shape(self._search.rules) if self._search.no_shifts else pick

    def final(self, rows: Sequence[int]) -> dict[int, float]:
        if new := [row for row in rows if row not in self._final]:
            figures = self._judged(self.boards.cells[new], runs=_FINAL_RUNS)
            self._final |= zip(new, figures.tolist(), strict=True)
        return {row: self._final[row] for row in rows}


_screened = lru_cache(maxsize=2048)(_Screened)


DEFAULT_LENGTH = 20
_PICKS_PER_PAGE = MAX_CANDIDATES // 2  # so that the last pick of a page still has a choice
_PAGES_TRIED = 2  # before a par counts as used up
_PAGES_SIEVED = 8  # or where the curve requires something
_FIRST_SHARE = 0.7  # of a first curve's levels are symmetric; it ends at this share of usual bits
_FIRST_BEND = 0.6

_Picks: TypeAlias = dict[int, Pick]  # by the level's key
_Taken: TypeAlias = defaultdict[Rules, set[int]]  # the keys of the boards in use


class TooFewBoards(InputError):
    """A curve's range cannot fill its levels with distinct boards."""

    def __init__(self, message: str, found: int = 0) -> None:
        super().__init__(message)
        self.found = found


def build_pack(source: PackSource, curves: Curves, built: Kept | None = None) -> Pack:
    """The pack's levels. A board that was `built` stays while its level asks for the same."""
    picks, taken = _pins(source), _Taken(set)
    no_shifts = any(stretch.curve.no_shifts for stretch in source.stretches)

    def keyed(pick: Pick, slot: PackSlot) -> Pick:
        return pick.by_shape(slot.rules or source.rules) if no_shifts else pick

    for slot in source.slots:
        if slot.board:
            taken[slot.board.rules].add(keyed(picks[slot.key], slot).key)
    for slot in source.slots:
        if not slot.board and (pick := _kept(source, slot, curves.kept, built or {})):
            _use(keyed(pick, slot), slot.key, picks, taken[slot.rules or source.rules])
    if len(picks) < len(source.slots):
        _fill(source, curves, picks, taken)
    levels = tuple(
        Level(
            number,
            slot.board or picks[slot.key].board(slot.rules or source.rules),
            picks[slot.key].par,
            own_id="" if source.variant else source.id_of(slot),
            breather=slot.breather,
        )
        for number, slot in enumerate(source.slots, 1)
    )
    stars = source.stars or curves.stars
    return Pack(source.id, source.title, source.rules, levels, source.description, stars)


def _use(pick: Pick, key: int, picks: _Picks, taken: set[int]) -> None:
    """Give a level this board, unless another has it."""
    if pick.key not in taken:
        picks[key] = pick
        taken.add(pick.key)


def _pins(source: PackSource) -> _Picks:
    pins: _Picks = {}
    for number, board in source.pins.items():
        with located(f"{source.id}.pins.{number}" if source.variant else f"level {number}"):
            try:
                pin = pinned_pick(board)
            except Unsolvable as proof:
                raise InputError(f"the board cannot be solved: {proof}") from None
            if pin.par not in (allowed := source.allowed(number)):
                raise InputError(
                    f"this board has par {pin.par}, and level {number} needs {span_text(allowed)}; "
                    "change that tier's range, or unpin the level"
                )
            if source.variant and (twins := [n for n, p in pins.items() if p.key == pin.key]):
                raise InputError(f"this board is also pinned at level {twins[0]}, maybe turned")
        pins[source.slot(number).key] = pin
    return pins


def _kept(source: PackSource, slot: PackSlot, earlier: Kept, built: Kept) -> Pick | None:
    asked = source.id_of(slot), source.mark(slot)
    if not (text := earlier.get(asked) or built.get(asked)):
        return None
    with located(f"kept.{asked[0]}"):
        board = Board.parse(text, rules=slot.rules or source.rules)
        return pinned_pick(board)._replace(pinned=False)


class _Supply:
    """Hands out boards under one set of rules, none of which is among the `taken`."""

    def __init__(
        self, rules: Rules, stretch: Stretch, weights: Weights, taken: set[int], salt: int = 0
    ) -> None:
        curve = stretch.curve
        self._finder = BoardFinder(rules, 0, curve.seed + salt, weights, no_shifts=curve.no_shifts)
        self._sieve = Sieve(curve.require, weights)
        self._stretch, self._taken = stretch, taken
        self._counts: Counter[int] = Counter()
        self._used_up: set[int] = set()

    def note(self, pick: Pick) -> None:
        self._counts[pick.par] += 1
        self._taken.add(pick.key)

    def take(
        self, pars: range, par: int, aim: Aim, *, symmetric: bool, share: Tier | None = None
    ) -> Pick | None:
        """A board of the nearest par that still has one."""
        for tried in sorted(set(pars) - self._used_up, key=lambda p: (abs(p - par), p)):
            for page in self._pages(tried):
                finder = self._finder._replace(par=tried, share=share, page=page)
                if pick := finder.best(aim, self._taken, self._sieve, symmetric=symmetric):
                    self.note(pick)
                    return pick
                self._counts[tried] = (page + 1) * _PICKS_PER_PAGE
            if not self._stretch.tier:
                self._used_up.add(tried)
        return None

    def _pages(self, par: int) -> range:
        """The batches of candidates to look in. Ten levels need one, unless it is sieved."""
        tier, is_sieved = self._stretch.tier, self._stretch.curve.require
        first = 0 if tier else self._counts[par] // _PICKS_PER_PAGE
        return range(first, first + (_PAGES_SIEVED if is_sieved else 1 if tier else _PAGES_TRIED))

    def shortage(self, key: int, pars: range) -> TooFewBoards:
        rules, seed, aim = self._finder.rules, self._finder.seed, self._stretch.curve.aim
        if self._sieve.has_refused:
            return TooFewBoards(
                f"too few boards of par {span_text(pars)} will do; {self._sieve.tight_one()}"
            )
        if isnan(self._finder._replace(par=pars[0]).typical(aim) or 0):
            return TooFewBoards(f"the curve aims at {aim}, which does not apply to these boards")
        if not (tier := self._stretch.tier):
            return TooFewBoards(
                f"too few distinct boards: scrambling finds only {len(self._taken):,} with a "
                f"par of {pars[0]} to {pars[-1]}; ask for fewer levels, a wider range or a "
                "larger board",
                len(self._taken),
            )
        found = sum(len(candidates(rules, par, seed, None, False).keys) for par in pars)
        supply = f"only {found}, and other levels have them all" if found else "none"
        return TooFewBoards(
            f"too few distinct boards: level {key} needs one of par {span_text(pars)}, "
            f"and scrambling finds {supply}; {'widen' if found else 'lower'} the {tier} range"
        )


def _is_late(stretch: Stretch, key: int) -> bool:
    """A classic set's last level has no choice of par, so it chooses before all the late ones."""
    return not (stretch.tier and key == LEVELS_PER_SET)


def _window(stretch: Stretch, key: int, picks: _Picks) -> range:
    """The pars that a level may have. In a tier, none may cause a steep fall, pins aside."""
    allowed, others = stretch.allowed(key), stretch.keys if stretch.tier else ()
    peers = [(n, picks[n].par) for n in others if n in picks and not picks[n].pinned]
    low = max([allowed.start, *(par - MAX_FALL for n, par in peers if n < key)])
    high = min([allowed.stop - 1, *(par + MAX_FALL for n, par in peers if n > key)])
    return range(low, high + 1)


def _usual(rules: Rules, stretch: Stretch, weights: Weights) -> Mapping[int, Pick]:
    """A board for each key. A tier keeps to its own share of boards, and gets none if short."""
    return _usual_by(rules, stretch, weights, stretch.curve.measures)


@lru_cache(maxsize=512)  # by the measures too, since a designer may define one anew
def _usual_by(
    rules: Rules, stretch: Stretch, weights: Weights, _measures: tuple[Measure, ...]
) -> Mapping[int, Pick]:
    curve, tier, high = stretch.curve, stretch.tier, stretch.curve.clicks[1]
    if not tier and not candidates(rules, high, curve.seed, None, False, page=0).keys:
        raise TooFewBoards(f"scrambling finds no board of par {high}; lower the range")
    supply, picks = _Supply(rules, stretch, weights, set()), _Picks()
    for key in sorted(stretch.keys, key=lambda key: _is_late(stretch, key)):
        pars, aim = _window(stretch, key, picks), stretch.aim_at(key)
        symmetric = stretch.is_symmetric_at(key)
        if pick := supply.take(pars, stretch.pars[key], aim, symmetric=symmetric, share=tier):
            picks[key] = pick
        elif tier:
            return {}
        else:
            raise supply.shortage(key, pars)
    if tier or all(pick.par == stretch.pars[key] for key, pick in picks.items()):
        return picks
    # Where a par ran out, its steps took others, and those may be out of order.
    return dict(zip(stretch.keys, sorted(picks.values(), key=lambda p: p.par), strict=True))


def _fill(source: PackSource, curves: Curves, picks: _Picks, taken: _Taken) -> None:
    """Give a board to each level that `picks` lacks."""
    wanted = {slot: source.stretch_of(slot) for slot in source.slots if slot.key not in picks}
    usual, weights = _Picks(), curves.weights
    # Where an earlier generator filled a tier, a gap is filled around its boards.
    earlier = [each for each in source.stretches if each.tier and _is_earlier(source, each, curves)]
    for stretch in dict.fromkeys(each for slot, each in wanted.items() if not slot.rules):
        with located(f"{source.id}.{stretch.name}" if stretch.tier else "curve.clicks"):
            usual |= {} if stretch in earlier else _usual(source.rules, stretch, weights)
    free = {key: pick for key, pick in usual.items() if pick.key not in taken[source.rules]}
    # A breather in a tier first gets a board like any other level, and then an easier one.
    resting = [slot for slot in wanted if slot.breather and source.variant]
    for slot in wanted:
        if slot.key in free and (slot == PackSlot(slot.key, slot.key) or slot in resting):
            _use(free[slot.key], slot.key, picks, taken[source.rules])
    supplies: dict[tuple[Rules, Stretch], _Supply] = {}
    for slot, stretch in wanted.items():
        if (rules := slot.rules or source.rules, stretch) not in supplies:
            # Levels that differ only in their goals would else be offered the very same presses.
            salt = int(digest(rules.goal), 16) if rules.goal != source.rules.goal else 0
            supply = supplies[rules, stretch] = _Supply(rules, stretch, weights, taken[rules], salt)
            for pick in () if stretch.tier or slot.rules else usual.values():
                supply.note(pick)
    rested = source.breathers - {slot.key for slot in resting}
    rest = [slot for slot in wanted if slot.key not in picks]
    for slot in sorted(rest, key=lambda slot: (_is_late(wanted[slot], slot.key), slot.key)):
        stretch, key = wanted[slot], slot.key
        supply = supplies[slot.rules or source.rules, stretch]
        if stretch.tier:
            pars = _window(stretch, key, {n: p for n, p in picks.items() if n not in rested})
            with located(f"{source.id}.{stretch.name}.clicks"):
                has_share = key in usual or stretch in earlier
                picks[key] = _in_tier(key, stretch, supply, pars, has_share=has_share)
        else:
            with located(f"level {source.slots.index(slot) + 1}"):
                own = None if slot.rules else free.get(key)
                picks[key] = _off_curve(slot, stretch, supply, own)
    for slot in resting:
        own, stretch = picks[slot.key], wanted[slot]
        aims = _eased(own.par, stretch.aim_at(slot.key))
        if easier := supplies[source.rules, stretch].take(range(1, own.par), *aims, symmetric=True):
            picks[slot.key] = easier
            taken[source.rules].remove(own.key)


def _is_earlier(source: PackSource, tier: Stretch, curves: Curves) -> bool:
    """Whether every level of the tier that is no pin and no breather has a kept board."""
    slots = [slot for slot in map(source.slot, tier.keys) if not slot.board and not slot.breather]
    return bool(slots) and all(curves.is_kept(source, slot) for slot in slots)


def _eased(par: int, aim: Aim) -> tuple[int, Aim]:
    """What a breather aims at, in the place of a level with these aims."""
    return max(1, 3 * par // 5), aim.eased()


def _in_tier(key: int, stretch: Stretch, supply: _Supply, pars: range, *, has_share: bool) -> Pick:
    """Only a tier that has run out reaches into the others' shares, and takes what they left."""
    aims, symmetric = (stretch.pars[key], stretch.aim_at(key)), stretch.is_symmetric_at(key)
    for share in (stretch.tier, None) if has_share else (None,):
        if pick := supply.take(pars, *aims, symmetric=symmetric, share=share):
            return pick
    raise supply.shortage(key, pars)


def aims_of(slot: PackSlot, stretch: Stretch) -> tuple[int, Aim]:
    """The par and the figure that an unpinned level asks for."""
    step = slot.step or 1
    par = stretch.pars[slot.key] if step == slot.key else stretch.par_at(step)
    return _eased(par, stretch.aim_at(step)) if slot.breather else (par, stretch.aim_at(step))


def _off_curve(slot: PackSlot, stretch: Stretch, supply: _Supply, own: Pick | None) -> Pick:
    """A board of any par up to the curve's highest. A breather's is never harder than its `own`."""
    pars = range(1, stretch.curve.clicks[1] + 1)
    symmetric = slot.breather or stretch.is_symmetric_at(slot.step or 1)
    if not (pick := supply.take(pars, *aims_of(slot, stretch), symmetric=symmetric)):
        raise supply.shortage(slot.key, pars)
    return own if slot.breather and own and own.par < pick.par else pick


def with_first_curve(
    source: PackSource, length: int | None = None, weights: Weights = DEFAULT_WEIGHTS
) -> PackSource:
    """With a gentle curve, from one press to a par of 9 in 20 levels, and further in more.

    It stops just past a random board's par, unless it would run out of boards. Given no `length`,
    it has 20 levels, or as many as the rules allow.
    """
    rules, wanted = source.rules, length or DEFAULT_LENGTH
    typical = typical_par(rules)

    def up_to(top: int) -> PackSource:
        curved = source.with_curve(_curve_up_to(rules, top, wanted, weights), wanted)
        _usual(rules, curved.stretches[0], weights)
        return curved

    with suppress(TooFewBoards):
        return up_to(min(typical + 1, 3 + 3 * wanted // 10))
    try:
        return up_to(2 * typical + 1)
    except TooFewBoards as shortage:
        if length or not shortage.found:
            raise
        return with_first_curve(source, shortage.found, weights)


def _curve_up_to(rules: Rules, top: int, length: int, weights: Weights) -> Curve:
    for par in range(min(top, MAX_CLICKS), 0, -1):
        if (bits := BoardFinder(rules, par, 1, weights).typical("surprisal")) is not None:
            span = 0, min(round(_FIRST_SHARE * bits, 1), MAX_BITS)
            symmetric = round(_FIRST_SHARE * length)
            return Curve(
                (1, par), span, "surprisal", _FIRST_BEND, symmetric=symmetric, no_shifts=True
            )
    raise InputError("no press changes a light under these rules, so they have no levels")
