"""What a designer asks of the classic levels: a curve for each tier, pins, and star thresholds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from lightsout.board import Board
from lightsout.design.building.curve import Curve
from lightsout.design.building.kept import Kept
from lightsout.design.building.measures import Aim
from lightsout.design.building.pack_source import PackSource, check_number
from lightsout.errors import InputError
from lightsout.packs import LEVELS_PER_SET, LEVELS_PER_TIER, TIERS, Tier, Variant, tier_of
from lightsout.play.sight import DEFAULT_WEIGHTS, Weights
from lightsout.scoring import Thresholds

MAX_CLICKS = 72  # every cell of the largest board, twice
MAX_EFFORT = 200
MAX_FALL = 1  # within a tier, an unpinned level's par never falls further below its highest so far


@dataclass(frozen=True)
class TierCurve(Curve):
    """The curve of ten classic levels."""

    MOST_CLICKS: ClassVar[int] = MAX_CLICKS
    MOST_EFFORT: ClassVar[int] = MAX_EFFORT
    MOST_SYMMETRIC: ClassVar[int] = LEVELS_PER_TIER

    @property
    def level_aims(self) -> list[Aim]:
        """What each of the ten levels aims at."""
        return [self.aim_at(step + 1, LEVELS_PER_TIER) for step in range(LEVELS_PER_TIER)]

    def pars(self, variant: Variant, tier: Tier) -> list[int]:
        """The par that each of the ten levels aims at. The first and last do not vary."""
        return self.par_aims(LEVELS_PER_TIER, variant.name, tier)

    def allowed(self, number: int) -> range:
        """The pars that level `number` may have: a set starts and ends at its very limits."""
        low, high = self.clicks
        return range(high if number == LEVELS_PER_SET else low, (low if number == 1 else high) + 1)


@dataclass(frozen=True)
class SetCurves:
    tiers: Mapping[Tier, TierCurve]
    pins: Mapping[int, Board] = field(default_factory=dict)  # by level number
    breathers: frozenset[int] = frozenset()

    def allowed(self, number: int) -> range:
        """The pars that level `number` may have. A breather may lie below its tier's range."""
        span = self.tiers[tier_of(number)].allowed(number)
        return range(1, span.stop) if number in self.breathers else span


@dataclass(frozen=True)
class Curves:
    """All of `levels/curves.toml` and, in a `Tuning`, the packs. Methods return changed copies."""

    sets: Mapping[Variant, SetCurves]
    stars: Thresholds
    packs: Mapping[str, PackSource] = field(default_factory=dict)  # by id
    weights: Weights = DEFAULT_WEIGHTS
    kept: Kept = field(default_factory=dict, repr=False)

    def with_tier(self, variant: Variant, tier: Tier, **settings: object) -> Self:
        """Such as `with_tier(Variant(5, 2), "medium", clicks=(5, 7))`."""
        old = self.sets[variant]
        curve = old.tiers[tier].retuned(**settings)
        return self._with_set(variant, replace(old, tiers={**old.tiers, tier: curve}))

    def with_pin(self, variant: Variant, number: int, board: Board | None) -> Self:
        """Hold `board` in level `number`; None hands the level back to the generator."""
        check_number(number, LEVELS_PER_SET)
        if board and board.rules != variant.rules:
            raise InputError(f"the board does not have the rules of the {variant.name} set")
        old = self.sets[variant]
        pins = {n: pin for n, pin in sorted({**old.pins, number: board}.items()) if pin}
        return self._with_set(variant, replace(old, pins=pins))

    def with_breather(self, variant: Variant, number: int, breather: bool = True) -> Self:
        """Mark a level as a rest. Unless it is pinned, it gets an easier board."""
        check_number(number, LEVELS_PER_SET)
        old = self.sets[variant]
        marked = old.breathers | {number} if breather else old.breathers - {number}
        return self._with_set(variant, replace(old, breathers=marked))

    def with_pack(self, source: PackSource) -> Self:
        """Such as `with_pack(curves.packs["torus"].with_curve(clicks=(1, 9)))`."""
        return replace(self, packs={**self.packs, source.pack.name: source})

    def with_changes(self, old: "Curves", new: "Curves") -> Self:
        """These curves, changed in the ways in which `new` differs from `old`."""
        merged = replace(self, stars=new.stars) if new.stars != old.stars else self
        for variant, before in old.sets.items():
            after = new.sets[variant]
            for tier in TIERS:
                settings = after.tiers[tier].changes_from(before.tiers[tier])
                merged = merged.with_tier(variant, tier, **settings)
            for number, _ in before.pins.items() ^ after.pins.items():
                merged = merged.with_pin(variant, number, after.pins.get(number))
            for number in before.breathers ^ after.breathers:
                merged = merged.with_breather(variant, number, number in after.breathers)
        for name in self.packs.keys() & old.packs.keys() & new.packs.keys():
            changed = self.packs[name].with_changes(old.packs[name], new.packs[name])
            merged = merged.with_pack(changed)
        return merged

    def _with_set(self, variant: Variant, curves: SetCurves) -> Self:
        return replace(self, sets={**self.sets, variant: curves})


def numbers_of(tier: Tier) -> range:
    first = TIERS.index(tier) * LEVELS_PER_TIER + 1
    return range(first, first + LEVELS_PER_TIER)


def span_text(span: range) -> str:
    return str(span[0]) if len(span) == 1 else f"{span[0]}–{span[-1]}"
