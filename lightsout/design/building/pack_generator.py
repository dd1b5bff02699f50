"""From a pack's source to its levels, under any rules.

The curve first gives each of its steps a board, with no thought of order, pins or deletions. All
other levels are chosen afterwards, from the boards that are left. So no edit of one level changes
a level on its own step, unless a pin takes that level's very board.
"""

from collections import Counter, defaultdict
from functools import lru_cache

from lightsout.design.building.curve import Curve, eased
from lightsout.design.building.finder import (
    BoardFinder,
    Pick,
    TooFewBoards,
    nearest_first,
    pinned_pick,
)
from lightsout.design.building.pack_source import PackSource, Slot
from lightsout.design.building.scrambles import MAX_CANDIDATES, typical_par
from lightsout.errors import InputError, located
from lightsout.levels import Level, LevelSet, Pack
from lightsout.rules import Rules
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds
from lightsout.solver import Unsolvable

_PICKS_PER_PAGE = MAX_CANDIDATES // 2  # so that the last pick of a page still has a choice
_PAGES_TRIED = 2  # before a par counts as used up
DEFAULT_LENGTH = 20
_SHORT_PACK_PAR = 4  # a first curve climbs this far, and further by one for every two levels


class UsedUp(TooFewBoards):
    def __init__(self, found: int, pars: range) -> None:
        self.found = found
        super().__init__(
            f"too few distinct boards: scrambling finds only {found:,} with a par of "
            f"{pars[0]} to {pars[-1]}; ask for fewer levels, a wider range or a larger board"
        )


class _Supply:
    """Hands out distinct boards under one set of rules."""

    def __init__(self, rules: Rules, seed: int) -> None:
        self.rules, self.seed = rules, seed
        self.taken: set[int] = set()
        self._counts: Counter[int] = Counter()
        self._used_up: set[int] = set()

    def note(self, pick: Pick) -> None:
        if not pick.pinned:
            self._counts[pick.par] += 1
        self.taken.add(pick.key)

    def take(self, pars: range, par: int, effort: float, *, symmetric: bool) -> Pick:
        """A board of the nearest par that still has one."""
        for tried in nearest_first(set(pars) - self._used_up, par):
            for _ in range(_PAGES_TRIED):
                page = self._counts[tried] // _PICKS_PER_PAGE
                finder = BoardFinder(self.rules, tried, self.seed, page=page)
                if pick := finder.best(effort, self.taken, symmetric=symmetric):
                    self.note(pick)
                    return pick
                self._counts[tried] = (page + 1) * _PICKS_PER_PAGE
            self._used_up.add(tried)
        raise UsedUp(len(self.taken), pars)


def build_pack(source: PackSource, stars: Thresholds = DEFAULT_THRESHOLDS) -> LevelSet:
    """The pack's levels, the same on every machine."""
    picks: dict[int, Pick] = {}
    pinned: dict[Rules, set[int]] = defaultdict(set)
    for number, slot in enumerate(source.slots, 1):
        if slot.board:
            with located(f"level {number}"):
                try:
                    picks[slot.key] = pinned_pick(slot.board)
                except Unsolvable as proof:
                    raise InputError(f"the board cannot be solved: {proof}") from None
            pinned[slot.board.rules].add(picks[slot.key].key)
    if source.curve and len(picks) < len(source.slots):
        picks |= _generated(source, source.curve, pinned)
    levels = (
        Level(
            number,
            slot.board or picks[slot.key].board(slot.rules or source.rules),
            picks[slot.key].par,
            own_id=source.pack.level_id(slot.key),
            breather=slot.breather,
        )
        for number, slot in enumerate(source.slots, 1)
    )
    return LevelSet(source.pack, tuple(levels), stars)


def aims(source: PackSource, slot: Slot) -> tuple[int, float] | None:
    """The par and the effort that the curve asks of a level; None for a pinned one."""
    curve, step = source.curve, slot.step
    if slot.board or curve is None or step is None:
        return None
    par = int(curve.at(curve.clicks, step, source.length) + 0.5)
    if step == slot.key <= source.length:
        par = _par_aims(curve, source.length)[slot.key - 1]
    effort = curve.at(curve.effort, step, source.length)
    return eased(par, effort) if slot.breather else (par, effort)


_par_aims = lru_cache(maxsize=64)(Curve.par_aims)


def _generated(source: PackSource, curve: Curve, pinned: dict[Rules, set[int]]) -> dict[int, Pick]:
    wanted = [(slot, number) for number, slot in enumerate(source.slots, 1) if not slot.board]
    supplies = {
        rules: _Supply(rules, curve.seed)
        for rules in {source.rules, *(slot.rules for slot, _ in wanted if slot.rules)}
    }
    picks: dict[int, Pick] = {}
    usual: dict[int, Pick] = {}  # by key, the curve's own boards that no pin has taken
    if any(slot.rules is None for slot, _ in wanted):
        with located("curve.clicks"):
            steps = _steps(source.rules, curve, source.length)
        for pick in steps:
            supplies[source.rules].note(pick)
        usual = {n: pick for n, pick in enumerate(steps, 1) if pick.key not in pinned[source.rules]}
        plain = (slot.key for slot, _ in wanted if slot == Slot(slot.key, slot.key))
        picks = {key: usual[key] for key in plain if key in usual}
    for rules, supply in supplies.items():
        supply.taken |= pinned[rules]
    for slot, number in sorted(wanted, key=lambda pair: pair[0].key):
        if slot.key not in picks and (aim := aims(source, slot)):
            symmetric = slot.breather or (slot.step or 0) <= curve.symmetric
            with located(f"level {number}"):
                picks[slot.key] = supplies[slot.rules or source.rules].take(
                    range(1, curve.clicks[1] + 1), *aim, symmetric=symmetric
                )
            own = usual.get(slot.key) if slot.breather and not slot.rules else None
            if own and own.par < picks[slot.key].par:  # the easier boards have run out
                picks[slot.key] = own
    return picks


@lru_cache(maxsize=128)
def _steps(rules: Rules, curve: Curve, length: int) -> list[Pick]:
    low, high = curve.clicks
    if BoardFinder(rules, high, curve.seed).typical_effort() is None:
        raise TooFewBoards(f"scrambling finds no board of par {high}; lower the range")
    supply, pars = _Supply(rules, curve.seed), curve.par_aims(length)
    picks = [
        supply.take(range(low, high + 1), par, effort, symmetric=step < curve.symmetric)
        for step, (par, effort) in enumerate(zip(pars, curve.effort_aims(length), strict=True))
    ]
    # Where a par ran out, its steps took others, and those may be out of order.
    return picks if pars == [pick.par for pick in picks] else sorted(picks, key=lambda p: p.par)


def first_source(pack: Pack, length: int | None = None) -> PackSource:
    """A curve from one press to boards as hard as a random one, or less far in a short pack.

    It climbs further where it would run out of boards. Given no `length`, it has 20 levels, or as
    many as the rules allow.
    """
    rules, wanted = pack.rules, length or DEFAULT_LENGTH
    usual = typical_par(rules)
    curve = _curve_up_to(rules, min(usual + 1, _SHORT_PACK_PAR + wanted // 2), wanted)
    try:
        _steps(rules, curve, wanted)
    except UsedUp:
        curve = _curve_up_to(rules, 2 * usual + 1, wanted)
        try:
            _steps(rules, curve, wanted)
        except UsedUp as shortage:
            if length:
                raise
            return first_source(pack, shortage.found)
    return PackSource.from_curve(pack, curve, wanted)


def _curve_up_to(rules: Rules, top: int, length: int) -> Curve:
    for par in range(min(top, Curve.MOST_CLICKS), 0, -1):
        if effort := BoardFinder(rules, par, seed=1).typical_effort():
            efforts = (1, min(round(effort), Curve.MOST_EFFORT))
            return Curve((1, par), efforts, symmetric=(length + 1) // 2)
    raise InputError("no press changes a light under these rules, so they have no levels")
