"""Every key of the config file, with its default and its limits."""

# ruff: noqa: RUF009  (the calls in the defaults make dataclass fields)

import re
import secrets
from collections.abc import Sequence
from dataclasses import Field, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from lightsout.errors import InputError
from lightsout.formats import bundle_file
from lightsout.formats.bundle_file import BUNDLE_TIERS, PUZZLES_PER_BUNDLE

GAMES = ("gravity", "lights")
ALL_TIERS = "all"
TIER_PREFIX = "bundle_tier_"
# A file has room for 32, but the game shifts a 32-bit mask by the count, and then starts with none.
MOST_GEMS = 31


class Range(NamedTuple):
    """Both ends are included."""

    low: int
    high: int

    @property
    def values(self) -> range:
        return range(self.low, self.high + 1)


class Conflict(InputError):
    """Values that are each allowed, but not together."""

    def __init__(self, message: str, keys: list[str]) -> None:
        super().__init__(message)
        self.keys = keys


def _within(least: int, most: int, default: int | Range) -> Any:
    return field(default=default, metadata={"limits": (least, most)})


def _one_of(*choices: str, default: str) -> Any:
    return field(default=default, metadata={"choices": choices})


def _choice_problem(name: str, choices: Sequence[str], value: str) -> str:
    return f"{name} must be {', '.join(choices[:-1])} or {choices[-1]}, not {value[:40]!r}"


def tier_key(tier: str) -> Field[Any]:
    """The key that defines a tier of the user's own, whose name goes into file names."""
    if tier == ALL_TIERS or not re.fullmatch(r"[a-z0-9_-]{1,40}", tier):
        raise InputError(
            f"a tier cannot be named {tier[:40]!r}; use up to 40 letters, digits, - and _, "
            f"other than {ALL_TIERS!r}"
        )
    key: Field[Any] = _within(0, 100, Range(0, 100))
    key.name = TIER_PREFIX + tier
    return key


def check_value(key: Field[Any], value: Any) -> None:
    if (choices := key.metadata.get("choices")) and value not in choices:
        raise InputError(_choice_problem(key.name, choices, value))
    if limits := key.metadata.get("limits"):
        low, high = value if isinstance(value, Range) else (value, value)
        if low > high:
            raise InputError(f"{key.name} is a reversed range; write [{high}, {low}]")
        for end in (low, high):
            if not limits[0] <= end <= limits[1]:
                raise InputError(f"{key.name} must be from {limits[0]} to {limits[1]:,}, not {end}")


@dataclass(frozen=True)
class _Checked:
    def __post_init__(self) -> None:
        for key in fields(self):
            check_value(key, getattr(self, key.name))
        weights = {k.name: getattr(self, k.name) for k in fields(self) if "weight_" in k.name}
        if weights and (total := sum(weights.values())) != 100:
            listed = ", ".join(f"{name} = {weight}" for name, weight in weights.items())
            raise Conflict(f"the weights sum to {total}, not 100 ({listed})", list(weights))


@dataclass(frozen=True)
class GravityKnobs(_Checked):
    grid_width: Range = _within(3, 15, Range(6, 10))
    grid_height: Range = _within(3, 15, Range(6, 10))
    num_gems: Range = _within(2, 32, Range(4, 12))
    num_crates: Range = _within(0, 32, Range(0, 4))
    num_colors: Range = _within(1, 3, Range(2, 3))
    wall_density: Range = _within(0, 100, Range(15, 35))
    max_solve_moves: int = _within(1, 64, 15)
    max_visited_states: int = _within(1, 10_000_000, 2_000_000)
    weight_moves: int = _within(0, 100, 45)
    weight_gems: int = _within(0, 100, 20)
    weight_colors: int = _within(0, 100, 15)
    weight_density: int = _within(0, 100, 20)
    blind_play: str = _one_of("avoid", "reject", "allow", default="avoid")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.num_gems.high < 2 * self.num_colors.low:
            raise Conflict(
                f"{self.num_colors.low} colours need {2 * self.num_colors.low} gems, since a lone "
                f"gem never matches, but num_gems ends at {self.num_gems.high}",
                ["num_gems", "num_colors"],
            )


@dataclass(frozen=True)
class LightsKnobs(_Checked):
    grid_size: Range = _within(3, bundle_file.MAX_SIDE, Range(4, 6))
    num_states: Range = _within(2, bundle_file.MAX_STATES, Range(2, 3))
    par: Range = _within(1, 40, Range(3, 12))
    weight_par: int = _within(0, 100, 40)
    weight_size: int = _within(0, 100, 5)
    weight_states: int = _within(0, 100, 15)
    weight_overlap: int = _within(0, 100, 20)
    weight_dark_presses: int = _within(0, 100, 10)
    weight_forced_rises: int = _within(0, 100, 10)
    output_format: str = _one_of("json", "jsonl", default="json")
    measure: str = _one_of("features", "players", default="features")


@dataclass(frozen=True)
class Config(_Checked):
    """One run's settings. `Config()` holds the defaults."""

    game: str = _one_of(*GAMES, default="gravity")
    seed: int = _within(0, 2**64 - 1, 0)
    num_puzzles: int = _within(1, bundle_file.MAX_BUNDLES * PUZZLES_PER_BUNDLE, 100)
    max_attempts: int = _within(1, 1_000_000_000, 1000)
    bundle_tier_easy: Range = _within(0, 100, Range(0, 30))
    bundle_tier_medium: Range = _within(0, 100, Range(25, 60))
    bundle_tier_hard: Range = _within(0, 100, Range(50, 85))
    bundle_tier_expert: Range = _within(0, 100, Range(75, 100))
    output_dir: Path = Path("bundles")
    bundle_tier: str = "medium"
    gravity: GravityKnobs = GravityKnobs()
    lights: LightsKnobs = LightsKnobs()
    custom_tiers: tuple[tuple[str, Range], ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        for tier, scores in self.custom_tiers:
            check_value(tier_key(tier), Range(*scores))
        for tier, (low, high) in self._tier_ranges.items():
            if low == high:
                key = TIER_PREFIX + tier
                raise Conflict(f"{key} must span some scores, to be cut into five slots", [key])
        if not self.tiers:
            choices = [*self._tier_ranges, ALL_TIERS]
            raise Conflict(
                f"{_choice_problem('bundle_tier', choices, self.bundle_tier)}; a config defines "
                f"another with a line such as {TIER_PREFIX}mine = [40, 70]",
                ["bundle_tier"],
            )

    @property
    def _tier_ranges(self) -> dict[str, Range]:
        standard = {tier: getattr(self, TIER_PREFIX + tier) for tier in BUNDLE_TIERS}
        return standard | dict(self.custom_tiers)

    @property
    def tiers(self) -> list[str]:
        return [tier for tier in self._tier_ranges if self.bundle_tier in (tier, ALL_TIERS)]

    @property
    def num_bundles(self) -> int:
        """Of each tier: enough to hold `num_puzzles`."""
        return -(-self.num_puzzles // PUZZLES_PER_BUNDLE)

    def tier_scores(self, tier: str) -> tuple[float, float]:
        low, high = self._tier_ranges[tier]
        return low / 100, high / 100

    def is_blind_proof(self, tier: str) -> bool:
        """Whether a tier drops what blind play wins. In an easy one, little else is found."""
        starts_low = self.tier_scores(tier)[0] < self.tier_scores("medium")[0]
        is_easy = tier == "easy" if tier in BUNDLE_TIERS else starts_low
        return self.game == "gravity" and self.gravity.blind_play != "allow" and not is_easy

    def allowing_blind_play(self) -> Self:
        return replace(self, gravity=replace(self.gravity, blind_play="allow"))

    def seeded(self) -> Self:
        """This config, with a random seed in place of 0."""
        return self if self.seed else replace(self, seed=1 + secrets.randbelow(2**31 - 1))
