"""What a designer asks of a pack: its rules, its curves, and its levels in the order of play."""

import math
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple, Self, TypeAlias

from lightsout.board import Board
from lightsout.design.building.measures import (
    CURVE_SETTINGS,
    MAX_BITS,
    MEASURES,
    Aim,
    Measure,
    measure_named,
)
from lightsout.design.building.search import Requirement, requirements
from lightsout.design.random_streams import draws
from lightsout.errors import InputError
from lightsout.formats.files import converted
from lightsout.packs import (
    LEVELS_PER_SET,
    LEVELS_PER_TIER,
    MAX_PACK_LEVELS,
    TIERS,
    Tier,
    Variant,
    check_fits,
    check_heading,
    check_length,
    level_id,
    plays_alike,
    variant_of,
)
from lightsout.play.sight import DEFAULT_WEIGHTS, Weights
from lightsout.rules import Rules
from lightsout.scoring import Thresholds

MAX_SEED = 2**31 - 1
MAX_VARIATION = 3
MAX_KEY = 99_999_999
MAX_FALL = 1  # within a tier, an unpinned level's par never falls further below its highest so far

# A board's text, by its level's id and the mark of what that level asked for when it was chosen.
Kept: TypeAlias = Mapping[tuple[str, str], str]


class Limits(NamedTuple):
    clicks: int
    effort: int
    symmetric: int


_PACK_LIMITS = Limits(200, 500, MAX_PACK_LEVELS)
_TIER_LIMITS = Limits(72, 200, LEVELS_PER_TIER)  # 72 is every cell of the largest board, twice
MAX_CLICKS = _PACK_LIMITS.clicks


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
    require: tuple[Requirement, ...] = ()
    no_shifts: bool = False  # no two levels have one shape of lights, in whatever place

    def check(self, limits: Limits) -> None:
        """A designer's own measure may not be loaded here, so any finite span will do for it."""
        _check_span("clicks", self.clicks, 1, limits.clicks)
        if (scale := MEASURES.get(self.aim)) and not scale.is_own:
            most = limits.effort if self.aim == "effort" else scale.most or MAX_BITS
            _check_span(self.aim, self.span, scale.least or 0, most, falls=scale.harder < 0)
        elif not all(map(math.isfinite, self.span)):
            raise InputError(f"{self.aim} must be [first, last], not {list(self.span)}")
        for name, least, most in (
            ("bend", -1, 1),
            ("variation", 0, MAX_VARIATION),
            ("symmetric", 0, limits.symmetric),
            ("seed", 0, MAX_SEED),
        ):
            if not least <= getattr(self, name) <= most:
                raise InputError(f"{name} must be {least} to {most}, not {getattr(self, name)}")

    @property
    def measures(self) -> tuple[Measure, ...]:
        return tuple(map(measure_named, (self.aim, *(each.measure for each in self.require))))

    def retuned(self, **settings: Any) -> Self:
        """With other settings. A range for any measure makes the curve aim at that measure."""
        aimed = [measure_named(name).name for name in settings if name not in CURVE_SETTINGS]
        if len(aimed) > 1:
            raise InputError(f"a curve aims at {aimed[0]} or at {aimed[1]}, not at both")
        for name in aimed:
            settings |= {"aim": name, "span": _pair(name, settings.pop(name))}
        if "clicks" in settings:
            settings["clicks"] = converted(
                _pair("clicks", settings["clicks"]), tuple[int, int], "clicks"
            )
        if "require" in settings:
            settings["require"] = requirements(settings["require"])
        return replace(self, **settings)


def _pair(name: str, value: Any) -> tuple[float, float]:
    try:
        first, last = map(float, value)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a pair of numbers, not {str(value)[:40]}") from None
    return first, last


def _check_span(
    name: str, span: tuple[float, float], least: float, most: float, *, falls: bool = False
) -> None:
    low, high = span[::-1] if falls else span
    if not least <= low <= high <= most:
        order = "[high, low]" if falls else "[low, high]"
        raise InputError(
            f"{name} must be {order} within {least} to {most}, not [{span[0]:g}, {span[1]:g}]"
        )


@dataclass(frozen=True)
class Stretch:
    """A curve, and the keys of the `length` levels that it makes, which begin at `first`.

    A classic set has one for each tier, and any other pack has one at most.

    >>> Stretch("curve", Curve(clicks=(1, 9), span=(1, 40)), 1, 5).pars
    {1: 1, 2: 3, 3: 5, 4: 7, 5: 9}
    """

    name: str
    curve: Curve
    first: int
    length: int
    variant: Variant | None = None  # of the classic set that it is a tier of

    def __post_init__(self) -> None:
        self.curve.check(self.limits)

    @property
    def tier(self) -> Tier | None:
        return next((tier for tier in TIERS if tier == self.name), None)

    @property
    def limits(self) -> Limits:
        return _TIER_LIMITS if self.tier else _PACK_LIMITS

    @property
    def keys(self) -> range:
        return range(self.first, self.first + self.length)

    @cached_property
    def pars(self) -> dict[int, int]:
        """The par that each key aims at. The first and the last do not vary."""
        curve, name = self.curve, (self.variant.name, self.name) if self.variant else ()
        lots = draws(max(self.length - 2, 0), "variation", curve.seed, *name).tolist()
        nudges = [0, *(curve.variation * (lot % 2001 - 1000) / 1000 for lot in lots), 0]
        low, high = curve.clicks
        return {
            key: min(max(int(self._at(curve.clicks, key) + nudge + 0.5), low), high)
            for key, nudge in zip(self.keys, nudges, strict=False)
        }

    def par_at(self, step: float) -> int:
        return int(self._at(self.curve.clicks, step) + 0.5)

    def aim_at(self, step: float) -> Aim:
        return Aim(self.curve.aim, self._at(self.curve.span, step))

    def is_symmetric_at(self, step: float) -> bool:
        return step - self.first + 1 <= self.curve.symmetric

    def allowed(self, key: int) -> range:
        """The pars that the curve may give. A classic set starts and ends at its very limits."""
        low, high = self.curve.clicks
        if self.tier and key in (1, LEVELS_PER_SET):
            low = high = low if key == 1 else high
        return range(low, high + 1)

    def _at(self, span: tuple[float, float], step: float) -> float:
        # Adding, multiplying and dividing round alike on every machine; powers need not.
        t = min(max((step - self.first) / max(self.length - 1, 1), 0), 1)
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
            check_heading(self.id, self.title, self.description, self.rules)
        _check_goal(self.rules)

    def with_curve(self, curve: Curve, length: int) -> Self:
        """With `length` levels, all from one curve."""
        check_length(length)
        slots = tuple(PackSlot(key, key) for key in range(1, length + 1))
        return replace(self, slots=slots, stretches=(Stretch("curve", curve, 1, length),))

    def with_boards(self, boards: Iterable[Board]) -> Self:
        """As a list of these boards."""
        slots = (self._holding(PackSlot(key), board) for key, board in enumerate(boards, 1))
        return replace(self, slots=tuple(slots), stretches=())

    @cached_property
    def variant(self) -> Variant | None:
        return variant_of(self.id)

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
        return level_id(self.id, slot.key)

    def stretch_of(self, slot: PackSlot) -> Stretch:
        """The stretch that an unpinned level's board comes from."""
        return next(each for each in reversed(self.stretches) if each.first <= (slot.step or 1))

    def numbers(self, stretch: Stretch) -> range:
        """The numbers of the levels along a stretch."""
        return stretch.keys if stretch.tier else range(1, len(self.slots) + 1)

    def allowed(self, number: int) -> range:
        """The pars that a level may have. In a tier, only a breather may lie below its range."""
        if not self.variant:
            rules = self.slot(number).rules or self.rules
            return range(1, rules.cell_count * rules.states)
        span = self.stretch_of(slot := self.slot(number)).allowed(number)
        return range(1, span.stop) if slot.breather else span

    def aims(self) -> dict[int, Aim]:
        """What the curves ask of each level, by number, but for pins and breathers."""
        return {
            number: self.stretch_of(slot).aim_at(slot.step)
            for number, slot in enumerate(self.slots, 1)
            if slot.step and not slot.board and not slot.breather
        }

    def mark(self, slot: PackSlot) -> str:
        """A digest of all that an unpinned level asks for. Its board stands while this does.

        Files hold these marks, so what is digested is a stored format.
        """
        stretch, rules = self.stretch_of(slot), slot.rules or self.rules
        if stretch.tier:
            return curve_mark(stretch.curve, slot.breather)
        grid = rules.width, rules.states, rules.wrap, rules.effects, sorted(rules.holes), rules.goal
        mark = curve_mark(stretch.curve, stretch.length, slot.step or 0, slot.breather)
        return digest(mark, *grid, *["lit-only"] * rules.lit_only)

    def retuned(self, stretch: str = "curve", **settings: Any) -> Self:
        """Such as `retuned(clicks=(1, 12), seed=2)`, or in a classic set `retuned("easy", …)`."""
        if not self.stretches:
            raise InputError(f"{self.id} is a list of boards, so it has no curve to tune")
        if stretch not in (names := [each.name for each in self.stretches]):
            raise InputError(f"name one of the curves of {self.id}: {', '.join(names)}")
        stretches = (
            replace(each, curve=each.curve.retuned(**settings)) if each.name == stretch else each
            for each in self.stretches
        )
        return replace(self, stretches=tuple(stretches))

    def with_rules(self, rules: Rules) -> Self:
        """Under other rules, with no pins. Levels keep their own rules, outlines and goals where
        those still fit.
        """
        fits_still = (rules.layout, rules.states) == (self.rules.layout, self.rules.states)
        slots = []
        for number, slot in enumerate(self.slots, 1):
            if (own := slot.rules) and plays_alike(own, self.rules):
                own = replace(rules, holes=own.holes, goal=own.goal) if fits_still else None
            slots.append(replace(self._unpinned(number), rules=own))
        return replace(self, rules=rules, slots=tuple(slots))

    def with_pin(self, number: int, board: Board | None) -> Self:
        """Hold `board` in level `number`; None hands the level back to the curve."""
        slot = self._holding(self.slot(number), board) if board else self._unpinned(number)
        return self._with_slot(number, slot)

    def with_breather(self, number: int, breather: bool = True) -> Self:
        """Mark a level as a rest. Unless it is pinned, it gets an easier board."""
        return self._with_slot(number, replace(self.slot(number), breather=breather))

    def with_inserted(self, number: int, board: Board | None = None) -> Self:
        """A new level `number`: `board`, or else one from the curve, between its neighbours."""
        _check_number(number, len(self.slots) + 1)
        check_length(len(self.slots) + 1)
        # Drawn at random, since another draft or another branch may be adding levels too.
        key = MAX_KEY - secrets.randbelow(MAX_KEY * 9 // 10)
        slot = (
            self._holding(PackSlot(key), board)
            if board
            else PackSlot(key, self._step_before(number))
        )
        return replace(self, slots=(*self.slots[: number - 1], slot, *self.slots[number - 1 :]))

    def without(self, number: int) -> Self:
        _check_number(number, len(self.slots))
        check_length(len(self.slots) - 1)
        return replace(self, slots=self.slots[: number - 1] + self.slots[number:])

    def _with_slot(self, number: int, slot: PackSlot) -> Self:
        return replace(self, slots=(*self.slots[: number - 1], slot, *self.slots[number:]))

    def _holding(self, slot: PackSlot, board: Board) -> PackSlot:
        own = board.rules
        if self.variant and own != self.rules:
            raise InputError(f"the board does not have the rules of the {self.id} set")
        check_fits(own)
        _check_goal(own)
        return replace(slot, board=board, rules=None if own == self.rules else own)

    def _unpinned(self, number: int) -> PackSlot:
        slot = self.slot(number)
        return replace(slot, board=None, step=slot.step or self._step_before(number))

    def _step_before(self, number: int) -> float:
        """A step of the curve between those of level `number` and the level before."""
        if not self.stretches:
            raise InputError(
                f"{self.id} is a list of boards with no curve, so each level needs a board"
            )
        earlier = [slot.step for slot in self.slots[: number - 1] if slot.step] or [1]
        later = [slot.step for slot in self.slots[number - 1 :] if slot.step]
        return round((earlier[-1] + (later[0] if later else self.stretches[0].length)) / 2, 2)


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
        return not slot.board and (source.id_of(slot), source.mark(slot)) in self.kept


def digest(*parts: object) -> str:
    return blake2b("|".join(map(str, parts)).encode(), digest_size=4).hexdigest()


def curve_mark(curve: Curve, *others: float) -> str:
    """`others` is what else decides a level's board, such as whether it is a breather."""
    shape = curve.bend, curve.variation, curve.symmetric, curve.seed
    numbers = [n + 0.0 for n in (*curve.clicks, *curve.span, *shape, *others)]
    required = [f"{name} {low + 0.0} {high + 0.0}" for name, low, high in curve.require]
    return digest(curve.aim, *numbers, *required, *["no shifts"] * curve.no_shifts)


def span_text(span: range) -> str:
    return str(span[0]) if len(span) == 1 else f"{span[0]}–{span[-1]}"


def _check_number(number: int, count: int) -> None:
    if not 1 <= number <= count:
        raise InputError(f"levels are numbered 1 to {count}, not {number}")


def _check_goal(rules: Rules) -> None:
    if rules.goal and None in rules.goal:
        raise InputError("a pack's goal must give every cell a state")
