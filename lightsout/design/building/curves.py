"""What a designer asks of the classic levels: a curve for each tier, pins, and star thresholds."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from lightsout.board import Board
from lightsout.design.random_streams import draws
from lightsout.errors import InputError
from lightsout.levels import LEVELS_PER_SET, LEVELS_PER_TIER, TIERS, Tier, Variant
from lightsout.scoring import Thresholds

MAX_CLICKS = 72  # every cell of the largest board, twice
MAX_EFFORT = 200
MAX_SEED = 2**31 - 1
MAX_VARIATION = 3
MAX_FALL = 1  # within a tier, par never falls further below its highest so far


@dataclass(frozen=True)
class TierCurve:
    """Ten levels, whose par climbs through `clicks` and simulated difficulty through `effort`."""

    clicks: tuple[int, int]
    effort: tuple[int, int]
    bend: float
    variation: float
    symmetric: int
    seed: int

    def __post_init__(self) -> None:
        for name, most in (("clicks", MAX_CLICKS), ("effort", MAX_EFFORT)):
            low, high = getattr(self, name)
            object.__setattr__(self, name, (low, high))
            if not 1 <= low <= high <= most:
                raise InputError(
                    f"{name} must be [low, high] within 1 to {most}, not [{low}, {high}]"
                )
        for name, least, most in (
            ("bend", -1, 1),
            ("variation", 0, MAX_VARIATION),
            ("symmetric", 0, LEVELS_PER_TIER),
            ("seed", 0, MAX_SEED),
        ):
            if not least <= getattr(self, name) <= most:
                raise InputError(f"{name} must be {least} to {most}, not {getattr(self, name)}")

    def _along(self, span: tuple[int, int]) -> list[float]:
        # Adding, multiplying and dividing round alike on every machine; powers need not.
        steps = [step / (LEVELS_PER_TIER - 1) for step in range(LEVELS_PER_TIER)]
        return [span[0] + (span[1] - span[0]) * (t + self.bend * t * (t - 1)) for t in steps]

    @property
    def efforts(self) -> list[float]:
        """The effort that each of the ten levels aims at."""
        return self._along(self.effort)

    def pars(self, variant: Variant, tier: Tier) -> list[int]:
        """The par that each of the ten levels aims at. The first and last do not vary."""
        lots = draws(LEVELS_PER_TIER - 2, "variation", self.seed, variant.name, tier).tolist()
        nudges = [0, *(self.variation * (lot % 2001 - 1000) / 1000 for lot in lots), 0]
        low, high = self.clicks
        pairs = zip(self._along(self.clicks), nudges, strict=True)
        return [min(max(int(par + nudge + 0.5), low), high) for par, nudge in pairs]

    def allowed(self, number: int) -> range:
        """The pars that level `number` may have: a set starts and ends at its very limits."""
        low, high = self.clicks
        return range(high if number == LEVELS_PER_SET else low, (low if number == 1 else high) + 1)


@dataclass(frozen=True)
class SetCurves:
    tiers: Mapping[Tier, TierCurve]
    pins: Mapping[int, Board] = field(default_factory=dict)  # by level number


@dataclass(frozen=True)
class Curves:
    """All of `levels/curves.toml`. The methods return changed copies."""

    sets: Mapping[Variant, SetCurves]
    stars: Thresholds

    def with_tier(self, variant: Variant, tier: Tier, **settings: object) -> Self:
        """Such as `with_tier(Variant(5, 2), "medium", clicks=(5, 7))`."""
        old = self.sets[variant]
        curve = replace(old.tiers[tier], **settings)  # type: ignore[arg-type]
        return self._with_set(variant, replace(old, tiers={**old.tiers, tier: curve}))

    def with_pin(self, variant: Variant, number: int, board: Board | None) -> Self:
        """Hold `board` in level `number`; None hands the level back to the generator."""
        if not 1 <= number <= LEVELS_PER_SET:
            raise InputError(f"levels are numbered 1 to {LEVELS_PER_SET}, not {number}")
        if board and board.rules != variant.rules:
            raise InputError(f"the board does not have the rules of the {variant.name} set")
        old = self.sets[variant]
        pins = {n: pin for n, pin in sorted({**old.pins, number: board}.items()) if pin}
        return self._with_set(variant, replace(old, pins=pins))

    def with_changes(self, old: "Curves", new: "Curves") -> Self:
        """These curves, changed in the ways in which `new` differs from `old`."""
        merged = replace(self, stars=new.stars) if new.stars != old.stars else self
        for variant, before in old.sets.items():
            after = new.sets[variant]
            for tier in TIERS:
                settings = asdict(after.tiers[tier]).items() - asdict(before.tiers[tier]).items()
                merged = merged.with_tier(variant, tier, **dict(settings))
            for number, _ in before.pins.items() ^ after.pins.items():
                merged = merged.with_pin(variant, number, after.pins.get(number))
        return merged

    def _with_set(self, variant: Variant, curves: SetCurves) -> Self:
        return replace(self, sets={**self.sets, variant: curves})


def numbers_of(tier: Tier) -> range:
    first = TIERS.index(tier) * LEVELS_PER_TIER + 1
    return range(first, first + LEVELS_PER_TIER)


def span_text(span: range) -> str:
    return str(span[0]) if len(span) == 1 else f"{span[0]}–{span[-1]}"
