"""The keys of `puzzlegen.cfg`, with their defaults and limits, and the reader of that file.

It has `key = value` lines, and then perhaps a `[lights]` section.
"""

# ruff: noqa: RUF009  (the calls in the defaults make dataclass fields)

import difflib
import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import Field, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from lightsout.errors import InputError, located
from lightsout.formats import bundle_file
from lightsout.formats.bundle_file import BUNDLE_TIERS, PUZZLES_PER_BUNDLE
from lightsout.formats.files import KIB, read_text

GAMES = ("gravity", "lights")
ALL_TIERS = "all"
TIER_PREFIX = "bundle_tier_"
# A file has room for 32, but the game shifts a 32-bit mask by the count, and then starts with none.
MOST_GEMS = 31
DEFAULT_PATH = Path("puzzlegen.cfg")
MAX_BYTES = 64 * KIB

# A quotation counts only where a value starts, since an apostrophe may be part of a name.
_QUOTED = r""""[^"]*"|'[^']*'|“[^“”]*”"""
_COMMENT = re.compile(rf"(=\s*(?:{_QUOTED}))|#.*|(?<!\S)(?:;|//).*")
_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,30}\s*")


class Range(NamedTuple):
    """Both ends are included."""

    low: int
    high: int

    @property
    def values(self) -> range:
        return range(self.low, self.high + 1)


class _Clash(InputError):
    """Values that are each allowed, but not together."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


def _within(least: int, most: int, default: int | Range) -> Any:
    return field(default=default, metadata={"limits": (least, most)})


def _one_of(*choices: str, default: str) -> Any:
    return field(default=default, metadata={"choices": choices})


def _choice_problem(name: str, choices: Sequence[str], value: str) -> str:
    return f"{name} must be {', '.join(choices[:-1])} or {choices[-1]}, not {value[:40]!r}"


def _tier_key(tier: str) -> Field[Any]:
    """The key that defines a tier of the user's own, whose name goes into file names."""
    if tier == ALL_TIERS or not re.fullmatch(r"[a-z0-9_-]{1,40}", tier):
        raise InputError(
            f"a tier cannot be named {tier[:40]!r}; use up to 40 letters, digits, - and _, "
            f"other than {ALL_TIERS!r}"
        )
    key: Field[Any] = _within(0, 100, Range(0, 100))
    key.name = TIER_PREFIX + tier
    return key


def _check_value(key: Field[Any], value: Any) -> None:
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
            _check_value(key, getattr(self, key.name))
        weights = {k.name: getattr(self, k.name) for k in fields(self) if "weight_" in k.name}
        if weights and (total := sum(weights.values())) != 100:
            listed = ", ".join(f"{name} = {weight}" for name, weight in weights.items())
            raise _Clash(f"the weights sum to {total}, not 100 ({listed})", *weights)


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
            raise _Clash(
                f"{self.num_colors.low} colours need {2 * self.num_colors.low} gems, since a lone "
                f"gem never matches, but num_gems ends at {self.num_gems.high}",
                "num_gems",
                "num_colors",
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
            _check_value(_tier_key(tier), Range(*scores))
        for tier, (low, high) in self._tier_ranges.items():
            if low == high:
                key = TIER_PREFIX + tier
                raise _Clash(f"{key} must span some scores, to be cut into five slots", key)
        if not self.tiers:
            choices = [*self._tier_ranges, ALL_TIERS]
            raise _Clash(
                f"{_choice_problem('bundle_tier', choices, self.bundle_tier)}; a config defines "
                f"another with a line such as {TIER_PREFIX}mine = [40, 70]",
                "bundle_tier",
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


_KNOBS = {"gravity": GravityKnobs, "lights": LightsKnobs}
_GAME_KEYS = {game: {key.name: key for key in fields(knobs)} for game, knobs in _KNOBS.items()}
_SHARED_KEYS = {k.name: k for k in fields(Config) if k.name not in ("game", "custom_tiers", *GAMES)}


def read_config(
    path: Path | str,
    game: str = "gravity",
    warn: Callable[[str], None] = lambda _: None,
    *,
    encoding: str | None = None,
) -> Config:
    """Read the settings for `game` from a `puzzlegen.cfg`."""
    text = read_text(Path(path), MAX_BYTES, encoding)
    with located(path):
        return parse_config(text, game, lambda message: warn(f"{path}: {message}"))


def parse_config(
    text: str, game: str = "gravity", warn: Callable[[str], None] = lambda _: None
) -> Config:
    """Read the settings for `game` from a text. Keys that are left out keep their defaults."""
    # By section, and "" before the first: each key's line and value.
    sections = defaultdict[str, dict[str, tuple[int, Any]]](dict)
    for line, section, key, value in _settings(text):
        if earlier := sections[section].get(key):
            warn(f"line {line} sets {key} again, and overrides line {earlier[0]}")
        if doubt := _doubt(key, value):
            warn(f"line {line}: {doubt}")
        sections[section][key] = line, value

    def built(kind: Callable[..., Any], keys: Container[str], section: str, **others: Any) -> Any:
        given = sections[""] | sections[section]
        try:
            return kind(**{key: given[key][1] for key in given if key in keys}, **others)
        except _Clash as clash:
            lines = sorted(given[key][0] for key in clash.keys if key in given)
            raise InputError(f"{', '.join(f'line {n}' for n in lines)}: {clash}") from None

    knobs = {name: built(_KNOBS[name], _GAME_KEYS[name], name) for name in GAMES}
    given = sections[""] | sections[game]
    tiers = tuple((tier, given[key][1]) for key in given if (tier := _custom_tier(key)))
    config: Config = built(Config, _SHARED_KEYS, game, game=game, custom_tiers=tiers, **knobs)
    return config


def with_flag(config: Config, key: str, text: str) -> Config:
    """`config` with one of the keys that both games share set as the command line gives it."""
    return replace(config, **{key: _value(_SHARED_KEYS[key], text)})


def _custom_tier(key: str) -> str:
    """The tier of the user's own that `key` defines, if it does."""
    is_custom = key.startswith(TIER_PREFIX) and key not in _SHARED_KEYS
    return key.removeprefix(TIER_PREFIX) if is_custom else ""


def _doubt(key: str, value: Any) -> str:
    """Why an allowed setting may not do what was meant."""
    if key == "num_gems" and value.high > MOST_GEMS:
        return f"Grav-85 starts a level of 32 gems with none, so levels get at most {MOST_GEMS}"
    tier = _custom_tier(key)
    if (near := difflib.get_close_matches(tier, BUNDLE_TIERS, 1, 0.75)) and near[0] not in tier:
        return f"this defines a new tier, {tier}; did you mean {near[0]}?"
    return ""


def _settings(text: str) -> Iterator[tuple[int, str, str, Any]]:
    """Each setting's line, section, key and value."""
    section = ""
    for number, whole_line in enumerate(text.split("\n"), 1):
        if not (line := _COMMENT.sub(lambda match: match[1] or "", whole_line).strip()):
            continue
        with located(f"line {number}"):
            if heading := re.fullmatch(r"\[\s*(\w+)\s*\]", line):
                if (section := heading[1].lower()) not in GAMES:
                    raise InputError(f"the sections are [gravity] and [lights], not {line[:40]}")
                continue
            name, equals, value = (part.strip() for part in line.partition("="))
            if not (name and equals):
                raise InputError(f"expected key = value, not {line[:40]!r}")
            key = _key(name.lower(), section or "gravity")
            unquoted = value[1:-1] if re.fullmatch(_QUOTED, value) else value
            if unquoted is value and value.startswith(('"', "'", "“")):
                raise InputError(f"{key.name} must be one value in quotes, not {value[:40]}")
            yield number, section, key.name, _value(key, unquoted)


def _key(name: str, game: str) -> Field[Any]:
    keys = _SHARED_KEYS | _GAME_KEYS[game]
    if name in keys:
        return keys[name]
    if home := next((other for other in GAMES if name in _GAME_KEYS[other]), None):
        raise InputError(f"{name} is not a key of {game}; put it under a line [{home}]")
    if name.startswith(TIER_PREFIX):
        return _tier_key(name.removeprefix(TIER_PREFIX))
    near = difflib.get_close_matches(name[:40], keys, 1)
    raise InputError(f"unknown key {name[:40]!r}" + (f"; did you mean {near[0]}?" if near else ""))


def _value(key: Field[Any], text: str) -> Any:
    name, typed = key.name, repr(text[:40])
    if not text.strip():
        raise InputError(f"{name} has no value")
    value: object
    if isinstance(key.default, Path):
        value = Path.home() / text[2:] if text.startswith("~/") else Path(text)
    elif isinstance(key.default, str):
        value = text.strip().lower()
    elif isinstance(key.default, Range):
        ends = text[1:-1].split(",") if text.startswith("[") and text.endswith("]") else [text]
        if len(ends) > 2 or not all(map(_NUMBER.fullmatch, ends)):
            raise InputError(f"{name} must be two whole numbers, as in [4, 6], not {typed}")
        value = Range(int(ends[0]), int(ends[-1]))  # one number is a range of one
    elif _NUMBER.fullmatch(text):
        value = int(text)
    else:
        raise InputError(f"{name} must be a whole number, not {typed}")
    _check_value(key, value)
    return value
