"""What a designer asks of a pack: its rules, its curves, and its levels in the order of play."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple, Self, TypeAlias

from lightsout import Board, InputError, Rules, packs
from lightsout.design.building.measures import CURVE_SETTINGS, MAX_BITS, MEASURES, measure_named
from lightsout.design.building.search import MeasureRange, requirements
from lightsout.design.random_streams import draws
from lightsout.design.words import span_text
from lightsout.formats.files import converted
from lightsout.packs import LEVELS_PER_SET, LEVELS_PER_TIER, MAX_PACK_LEVELS, TIERS, Tier, Variant
from lightsout.play.sight import DEFAULT_WEIGHTS, Weights
from lightsout.scoring import Thresholds

MAX_SEED = 2**31 - 1
MAX_VARIATION = 3
MAX_KEY = 99_999_999

# A board's text, by its level's id and the mark of what that level asked for when it was chosen.
Kept: TypeAlias = Mapping[tuple[str, str], str]


class Aim(NamedTuple):
    measure: str
    value: float


class Limits(NamedTuple):
    clicks: int
    effort: int
    symmetric: int


PACK_LIMITS = Limits(200, 500, MAX_PACK_LEVELS)
_TIER_LIMITS = Limits(72, 200, LEVELS_PER_TIER)  # 72 is every cell of the largest board, twice


@dataclass(frozen=True)
class Curve:
    """Levels whose par climbs through `clicks`, while the measure `aim` goes through `span`."""

    clicks: tuple[int, int]
    span: tuple[float, float]
    aim: str = "effort"
    bend: float = 0.0
    variation: float = 0.0
    symmetric: int = 0
    seed: int = 1
    require: tuple[MeasureRange, ...] = ()
    no_shifts: bool = False  # no two levels have one shape of lights, in whatever place

    def retuned(self, **settings: Any) -> Self:
        """With other settings. A range for any measure makes the curve aim at that measure."""
        aimed = [measure_named(name).name for name in settings if name not in CURVE_SETTINGS]
        if len(aimed) > 1:
            raise InputError(f"a curve aims at {aimed[0]} or at {aimed[1]}, not at both")
        for name in aimed:
            settings |= {"aim": name, "span": _pair(name, settings.pop(name))}
        clicks = _pair("clicks", settings.get("clicks", self.clicks))
        settings["clicks"] = converted(clicks, tuple[int, int], "clicks")
        if "require" in settings:
            settings["require"] = requirements(settings["require"])
        return replace(self, **settings)

    def mark(self, *others: float) -> str:
        """`others` is what else decides a level's board, such as whether it is a breather."""
        shape = self.bend, self.variation, self.symmetric, self.seed
        numbers = [n + 0.0 for n in (*self.clicks, *self.span, *shape, *others)]
        required = [f"{name} {low + 0.0} {high + 0.0}" for name, low, high in self.require]
        return digest(self.aim, *numbers, *required, *["no shifts"] * self.no_shifts)


def _pair(name: str, value: Any) -> tuple[float, float]:
    try:
        first, last = map(float, value)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a pair of numbers, not {str(value)[:40]}") from None
    return first, last


@dataclass(frozen=True)
class Stretch:
    """A curve, and the keys of the levels that it makes.

    A classic set has one for each tier, and any other pack has one at most.

    >>> Stretch("curve", Curve(clicks=(1, 9), span=(1, 40)), range(1, 6)).pars
    {1: 1, 2: 3, 3: 5, 4: 7, 5: 9}
    """

    name: str
    curve: Curve
    keys: range
    set_id: str = ""  # of the classic set that it is a tier of

    def __post_init__(self) -> None:
        curve, limits = self.curve, self.limits
        spans: list[Any] = [("clicks", curve.clicks, 1, limits.clicks, 1)]
        if (scale := MEASURES.get(curve.aim)) and not scale.is_own:
            most = limits.effort if curve.aim == "effort" else scale.most or MAX_BITS
            spans.append((curve.aim, curve.span, scale.least or 0, most, scale.harder))
        # A designer's own measure may not be loaded here, so any finite span will do for it.
        elif not all(map(math.isfinite, curve.span)):
            raise InputError(f"{curve.aim} must be [first, last], not {list(curve.span)}")
        for name, (first, last), least, most, way in spans:
            if not (least <= first <= most and least <= last <= most and way * first <= way * last):
                order = "[low, high]" if way > 0 else "[high, low]"
                raise InputError(
                    f"{name} must be {order} within {least} to {most}, not [{first:g}, {last:g}]"
                )
        for name, least, most in (
            ("bend", -1, 1),
            ("variation", 0, MAX_VARIATION),
            ("symmetric", 0, limits.symmetric),
            ("seed", 0, MAX_SEED),
        ):
            if not least <= getattr(curve, name) <= most:
                raise InputError(f"{name} must be {least} to {most}, not {getattr(curve, name)}")

    @property
    def tier(self) -> Tier | None:
        return next((tier for tier in TIERS if tier == self.name), None)

    @property
    def limits(self) -> Limits:
        return _TIER_LIMITS if self.tier else PACK_LIMITS

    @cached_property
    def pars(self) -> dict[int, int]:
        """The par that each key aims at. The first and the last do not vary."""
        curve, name = self.curve, (self.set_id, self.name) if self.tier else ()
        lots = draws(len(self.keys[1:-1]), "variation", curve.seed, *name).tolist()
        nudges = [0, *(curve.variation * (lot % 2001 - 1000) / 1000 for lot in lots), 0]
        return {key: self.par_at(key, by) for key, by in zip(self.keys, nudges, strict=False)}

    def par_at(self, step: float, nudge: float = 0) -> int:
        low, high = self.curve.clicks
        return min(max(int(self._at(self.curve.clicks, step) + nudge + 0.5), low), high)

    def aim_at(self, step: float) -> Aim:
        return Aim(self.curve.aim, self._at(self.curve.span, step))

    def is_symmetric_at(self, step: float) -> bool:
        return step - self.keys.start + 1 <= self.curve.symmetric

    def allowed(self, key: int) -> range:
        """The pars that the curve may give. A classic set starts and ends at its very limits."""
        low, high = self.curve.clicks
        if self.tier and key in (1, LEVELS_PER_SET):
            low = high = low if key == 1 else high
        return range(low, high + 1)

    def _at(self, span: tuple[float, float], step: float) -> float:
        # Adding, multiplying and dividing round alike on every machine; powers need not.
        t = min(max((step - self.keys.start) / max(len(self.keys) - 1, 1), 0), 1)
        return span[0] + (span[1] - span[0]) * (t + self.curve.bend * t * (t - 1))


@dataclass(frozen=True)
class PackSlot:
    """One level of a pack. Its `key` gives its id, and goes with it wherever it is moved."""

    key: int
    step: float | None = None  # where on the curve its board comes from
    board: Board | None = None  # a pin, which the curve leaves alone
    rules: Rules | None = None  # its own, if they are not the pack's
    breather: bool = False


@dataclass(frozen=True)
class PackSource:
    """The design source of one pack. Methods count levels from 1, and return changed copies."""

    id: str
    title: str
    rules: Rules
    slots: tuple[PackSlot, ...] = ()
    stretches: tuple[Stretch, ...] = ()
    description: str = ""
    stars: Thresholds | None = None  # its own, in place of those of curves.toml

    def __post_init__(self) -> None:
        if not self.variant:
            packs.check_heading(self.id, self.title, self.description, self.rules)
        _check_goal(self.rules)

    @cached_property
    def variant(self) -> Variant | None:
        return packs.variant_of(self.id)

    @property
    def pins(self) -> dict[int, Board]:
        """The boards that a retuning leaves alone, by level number."""
        return {number: slot.board for number, slot in enumerate(self.slots, 1) if slot.board}

    @property
    def breathers(self) -> frozenset[int]:
        return frozenset(number for number, slot in enumerate(self.slots, 1) if slot.breather)

    def slot(self, number: int) -> PackSlot:
        _check_number(number, len(self.slots))
        return self.slots[number - 1]

    def id_of(self, slot: PackSlot) -> str:
        return packs.level_id(self.id, slot.key)

    def stretch_of(self, slot: PackSlot) -> Stretch:
        """The stretch that an unpinned level's board comes from."""
        return next(each for each in self.stretches if int(slot.step or 1) in each.keys)

    def numbers(self, stretch: Stretch) -> range:
        """The numbers of the levels along a stretch."""
        return stretch.keys if stretch.tier else range(1, len(self.slots) + 1)

    def allowed(self, number: int) -> range:
        """The pars that a level may have. In a tier, only a breather may lie below its range."""
        rules = (slot := self.slot(number)).rules or self.rules
        if not self.variant:
            return range(1, rules.cell_count * rules.states)
        span = self.stretch_of(slot).allowed(number)
        return range(1, span.stop) if slot.breather else span

    def check_par(self, number: int, par: int, advice: str = "", whose: str = "this board") -> None:
        if par not in (allowed := self.allowed(number)):
            problem = f"{whose} has par {par}, and level {number} needs {span_text(allowed)}"
            raise InputError(f"{problem}; {advice}" if advice else problem)

    def aims(self) -> dict[int, Aim]:
        """What the curves ask of each level, by number, but for pins and breathers."""
        return {
            number: self.stretch_of(slot).aim_at(slot.step)
            for number, slot in enumerate(self.slots, 1)
            if slot.step and not slot.board and not slot.breather
        }

    def asked(self, slot: PackSlot) -> tuple[str, str]:
        """An unpinned level's id, and a mark of all that it asks for, by which its board is kept.

        Files hold these marks, so what is digested is a stored format.
        """
        stretch, rules = self.stretch_of(slot), slot.rules or self.rules
        if stretch.tier:
            return self.id_of(slot), stretch.curve.mark(slot.breather)
        grid = rules.width, rules.states, rules.wrap, rules.effects, sorted(rules.holes), rules.goal
        mark = stretch.curve.mark(len(stretch.keys), slot.step or 0, slot.breather)
        return self.id_of(slot), digest(mark, *grid, *["lit-only"] * rules.lit_only)

    def with_curve(self, curve: Curve, length: int) -> Self:
        """With `length` levels, all from one curve."""
        packs.check_length(length)
        stretch = Stretch("curve", curve, range(1, length + 1))
        slots = tuple(PackSlot(n, n) for n in stretch.keys)
        return replace(self, slots=slots, stretches=(stretch,))

    def retuned(self, stretch: str = "curve", **settings: Any) -> Self:
        """Such as `retuned(clicks=(1, 12), seed=2)`, or in a classic set `retuned("easy", …)`."""
        if not (named := {each.name: each for each in self.stretches}):
            raise InputError(f"{self.id} is a list of boards, so it has no curve to tune")
        if stretch not in named:
            raise InputError(f"name one of the curves of {self.id}: {', '.join(named)}")
        named[stretch] = replace(named[stretch], curve=named[stretch].curve.retuned(**settings))
        return replace(self, stretches=tuple(named.values()))

    def spliced(self, number: int, count: int, *slots: PackSlot) -> Self:
        """With `slots` in the place of `count` levels, from level `number` on."""
        _check_number(number, len(self.slots) + 1 - count)
        slots = (*self.slots[: number - 1], *slots, *self.slots[number - 1 + count :])
        packs.check_length(len(slots))
        return replace(self, slots=slots)

    def with_slot(self, number: int, **fields: Any) -> Self:
        return self.spliced(number, 1, replace(self.slot(number), **fields))

    def with_pin(self, number: int, board: Board | None) -> Self:
        """Hold `board` in level `number`; None hands the level back to the curve."""
        return self.spliced(number, 1, self.holding(self.slot(number), board, number))

    def holding(self, slot: PackSlot, board: Board | None, number: int) -> PackSlot:
        """`slot` as level `number`: with `board`, or else on the curve, between its neighbours."""
        if board:
            if self.variant and board.rules != self.rules:
                raise InputError(f"the board does not have the rules of the {self.id} set")
            packs.check_fits(board.rules)
            _check_goal(board.rules)
            own = None if board.rules == self.rules else board.rules
            return replace(slot, board=board, rules=own)
        if not self.stretches:
            raise InputError(
                f"{self.id} is a list of boards with no curve, so each level needs a board"
            )
        earlier = [each.step for each in self.slots[: number - 1] if each.step] or [1]
        later = [each.step for each in self.slots[number - 1 :] if each.step]
        between = (earlier[-1] + (later[0] if later else len(self.stretches[0].keys))) / 2
        return replace(slot, board=None, step=slot.step or round(between, 2))


@dataclass(frozen=True)
class Curves:
    """The design sources of a `levels` folder. Methods return changed copies."""

    packs: Mapping[str, PackSource]  # by id, the classic sets first
    stars: Thresholds
    weights: Weights = DEFAULT_WEIGHTS
    kept: Kept = field(default_factory=dict, repr=False)  # from earlier generators

    def with_tier(self, variant: Variant, tier: Tier, **settings: object) -> Self:
        """Such as `with_tier(Variant(5, 2), "medium", clicks=(5, 7))`."""
        return self.with_pack(self.packs[variant.name].retuned(tier, **settings))

    def with_pack(self, source: PackSource) -> Self:
        """Such as `with_pack(curves.packs["torus"].retuned(clicks=(1, 9)))`."""
        return replace(self, packs={**self.packs, source.id: source})

    def is_kept(self, source: PackSource, slot: PackSlot) -> bool:
        """Whether an earlier generator's board stands in this level."""
        return not slot.board and source.asked(slot) in self.kept


def digest(*parts: object) -> str:
    return blake2b("|".join(map(str, parts)).encode(), digest_size=4).hexdigest()


def _check_number(number: int, count: int) -> None:
    if not 1 <= number <= count:
        raise InputError(f"levels are numbered 1 to {count}, not {number}")


def _check_goal(rules: Rules) -> None:
    if rules.goal and None in rules.goal:
        raise InputError("a pack's goal must give every cell a state")
