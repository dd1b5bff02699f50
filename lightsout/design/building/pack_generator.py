"""From a pack's source to its levels, under any rules.

The curve first gives each of its steps a board, with no thought of order, pins or deletions. All
other levels are chosen afterwards, from the boards that are left. So no edit of one level changes
a level on its own step, unless a pin takes that level's very board.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import lru_cache

from lightsout.design.building.curve import MAX_BITS, Curve, eased
from lightsout.design.building.finder import (
    BoardFinder,
    Pick,
    TooFewBoards,
    nearest_first,
    pinned_pick,
)
from lightsout.design.building.kept import Kept, digest, kept_pick, mark_of
from lightsout.design.building.measures import Aim
from lightsout.design.building.pack_source import Heading, PackSource, Slot
from lightsout.design.building.scrambles import MAX_CANDIDATES, candidates, typical_par
from lightsout.errors import InputError, located
from lightsout.packs import Level, Pack
from lightsout.play.sight import DEFAULT_WEIGHTS, Weights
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

    def __init__(self, rules: Rules, seed: int, weights: Weights) -> None:
        self.rules, self.seed, self.weights = rules, seed, weights
        self.taken: set[int] = set()
        self._counts: Counter[int] = Counter()
        self._used_up: set[int] = set()

    def note(self, pick: Pick) -> None:
        if not pick.pinned:
            self._counts[pick.par] += 1
        self.taken.add(pick.key)

    def take(self, pars: range, par: int, aim: Aim, *, symmetric: bool) -> Pick:
        """A board of the nearest par that still has one."""
        for tried in nearest_first(set(pars) - self._used_up, par):
            for _ in range(_PAGES_TRIED):
                page = self._counts[tried] // _PICKS_PER_PAGE
                finder = BoardFinder(self.rules, tried, self.seed, self.weights, page=page)
                if pick := finder.best(aim, self.taken, symmetric=symmetric):
                    self.note(pick)
                    return pick
                self._counts[tried] = (page + 1) * _PICKS_PER_PAGE
            self._used_up.add(tried)
        raise UsedUp(len(self.taken), pars)


def build_pack(
    source: PackSource,
    stars: Thresholds = DEFAULT_THRESHOLDS,
    weights: Weights = DEFAULT_WEIGHTS,
    kept: Kept | None = None,
) -> Pack:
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
    if curve := source.curve:
        for slot in source.slots if kept else ():
            rules, level_id = slot.rules or source.rules, source.pack.level_id(slot.key)
            pick = kept_pick(kept or {}, level_id, slot_mark(source, curve, slot), rules)
            if pick and not slot.board and pick.key not in pinned[rules]:
                picks[slot.key] = pick
                pinned[rules].add(pick.key)
        if len(picks) < len(source.slots):
            picks |= _generated(source, curve, weights, pinned, done=picks.keys())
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
    head = source.pack
    return Pack(head.name, head.title, head.rules, tuple(levels), head.description, stars)


def slot_mark(source: PackSource, curve: Curve, slot: Slot) -> str:
    """What a kept board must have been kept for, to stand in a level."""
    rules = slot.rules or source.rules
    grid = rules.width, rules.states, rules.wrap, rules.effects, sorted(rules.holes), rules.goal
    return digest(mark_of(curve, source.length, slot.step or 0, slot.breather), *grid)


def aims(source: PackSource, slot: Slot) -> tuple[int, Aim] | None:
    """The par and the figure that the curve asks of a level; None for a pinned one."""
    curve, step = source.curve, slot.step
    if slot.board or curve is None or step is None:
        return None
    par = int(curve.at(curve.clicks, step, source.length) + 0.5)
    if step == slot.key <= source.length:
        par = _par_aims(curve, source.length)[slot.key - 1]
    aim = curve.aim_at(step, source.length)
    return eased(par, aim) if slot.breather else (par, aim)


_par_aims = lru_cache(maxsize=64)(Curve.par_aims)


def _generated(
    source: PackSource,
    curve: Curve,
    weights: Weights,
    pinned: dict[Rules, set[int]],
    done: Collection[int],
) -> dict[int, Pick]:
    """Boards for the levels whose keys are not `done`, none of which is among the `pinned`."""
    wanted = [(slot, number) for number, slot in enumerate(source.slots, 1) if slot.key not in done]
    supplies = {
        rules: _Supply(rules, curve.seed + _own_seed(rules, source), weights)
        for rules in {source.rules, *(slot.rules for slot, _ in wanted if slot.rules)}
    }
    picks: dict[int, Pick] = {}
    usual: dict[int, Pick] = {}  # by key, the curve's own boards that no pin has taken
    if any(slot.rules is None for slot, _ in wanted):
        with located("curve.clicks"):
            steps = _steps(source.rules, curve, source.length, weights)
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


def _own_seed(rules: Rules, source: PackSource) -> int:
    """Levels that differ only in their goals would else be offered the very same presses."""
    return int(digest(rules.goal), 16) if rules.goal != source.rules.goal else 0


@lru_cache(maxsize=128)
def _steps(rules: Rules, curve: Curve, length: int, weights: Weights) -> list[Pick]:
    low, high = curve.clicks
    if not candidates(rules, high, curve.seed, None, False, page=0).keys:
        raise TooFewBoards(f"scrambling finds no board of par {high}; lower the range")
    supply, pars = _Supply(rules, curve.seed, weights), curve.par_aims(length)
    picks = [
        supply.take(
            range(low, high + 1), par, curve.aim_at(step, length), symmetric=step <= curve.symmetric
        )
        for step, par in enumerate(pars, 1)
    ]
    # Where a par ran out, its steps took others, and those may be out of order.
    return picks if pars == [pick.par for pick in picks] else sorted(picks, key=lambda p: p.par)


def first_source(
    pack: Heading, length: int | None = None, weights: Weights = DEFAULT_WEIGHTS
) -> PackSource:
    """A curve from one press to boards as hard as a random one, or less far in a short pack.

    It climbs further where it would run out of boards. Given no `length`, it has 20 levels, or as
    many as the rules allow.
    """
    rules, wanted = pack.rules, length or DEFAULT_LENGTH
    usual = typical_par(rules)
    curve = _curve_up_to(rules, min(usual + 1, _SHORT_PACK_PAR + wanted // 2), wanted, weights)
    try:
        _steps(rules, curve, wanted, weights)
    except UsedUp:
        curve = _curve_up_to(rules, 2 * usual + 1, wanted, weights)
        try:
            _steps(rules, curve, wanted, weights)
        except UsedUp as shortage:
            if length:
                raise
            return first_source(pack, shortage.found, weights)
    return PackSource.from_curve(pack, curve, wanted)


def _curve_up_to(rules: Rules, top: int, length: int, weights: Weights) -> Curve:
    for par in range(min(top, Curve.MOST_CLICKS), 0, -1):
        if (bits := BoardFinder(rules, par, 1, weights).typical("surprisal")) is not None:
            span = 0, min(round(bits), MAX_BITS)
            return Curve((1, par), surprisal=span, symmetric=(length + 1) // 2)
    raise InputError("no press changes a light under these rules, so they have no levels")
