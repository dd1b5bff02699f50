"""Packs of levels under any rules. Six are the classic sets, of 30 levels in three tiers."""

import re
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from lightsout.board import Board
from lightsout.errors import InputError, located
from lightsout.fingerprints import board_fingerprint
from lightsout.rules import Rules
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds, score

Tier: TypeAlias = Literal["easy", "medium", "hard"]

TIERS: tuple[Tier, ...] = ("easy", "medium", "hard")
LEVELS_PER_TIER = 10
LEVELS_PER_SET = LEVELS_PER_TIER * len(TIERS)
SIZES = (4, 5, 6)

MAX_PACK_LEVELS = 2_000
MAX_PACK_SIDE = 10  # more cells than this are too small for a finger on a phone
MAX_TITLE = 60
MAX_DESCRIPTION = 200

# A pack's id names a file and begins its levels' ids, so it must not look like a classic one.
PACK_ID = re.compile(r"(?!\d+x\d+(?:-\d\Z|_\dstate(?:_|\Z)))[a-z0-9][a-z0-9_-]{0,31}")
_CLASSIC_ID = re.compile(r"([0-9]{1,2})x\1-([0-9])")
_PACK_LEVEL_ID = re.compile(rf"(?!\d+x\d+_\dstate_)({PACK_ID.pattern})_([a-z0-9]{{1,8}})")


class Variant(NamedTuple):
    """The size and the number of states of one classic set."""

    size: int
    states: int

    @property
    def name(self) -> str:
        """Such as `5x5-2`: the name of the set's file."""
        return f"{self.size}x{self.size}-{self.states}"

    @property
    def title(self) -> str:
        return f"{self.size}×{self.size}, {self.states} states"

    @property
    def rules(self) -> Rules:
        return Rules(self.size, self.size, self.states)

    def level_id(self, number: int) -> str:
        return f"{self.size}x{self.size}_{self.states}state_{number:02}"


VARIANTS = tuple(Variant(size, states) for states in (2, 3) for size in SIZES)


def variant_of(pack_id: str) -> Variant | None:
    """The variant of the classic set with this id, or None for any other pack's id."""
    found = _CLASSIC_ID.fullmatch(pack_id)
    return Variant(int(found[1]), int(found[2])) if found else None


def level_id(pack_id: str, key: int) -> str:
    """The id of the level that has `key` in a pack. It keeps that wherever it is moved.

    >>> level_id("torus", 3), level_id("5x5-2", 3)
    ('torus_03', '5x5_2state_03')
    """
    variant = variant_of(pack_id)
    return variant.level_id(key) if variant else f"{pack_id}_{key:02}"


def split_level_id(level_id: str) -> tuple[str, str] | None:
    """The pack's id and the level's key in it, or None for an id that is no pack level's."""
    found = _PACK_LEVEL_ID.fullmatch(level_id)
    return (found[1], found[2]) if found else None


def tier_of(number: int) -> Tier:
    return TIERS[min((number - 1) // LEVELS_PER_TIER, len(TIERS) - 1)]


@dataclass(frozen=True)
class Level:
    """The level at place `number` (from 1) of a set. A `breather` is meant to be an easy one.

    Stars are kept by `id`. A classic level's is that of its place. A pack's level has `own_id`,
    from `level_id`. Any other is known by its board.
    """

    number: int
    board: Board
    optimal: int
    _: KW_ONLY
    own_id: str = ""
    breather: bool = False

    @property
    def variant(self) -> Variant:
        return Variant(self.board.rules.width, self.board.rules.states)

    @cached_property
    def id(self) -> str:
        rules = self.board.rules
        if self.own_id:
            return self.own_id
        if rules.is_classic and rules.width == rules.height:
            return self.variant.level_id(self.number)
        return f"board_{board_fingerprint(self.board)}"

    @cached_property
    def is_classic(self) -> bool:
        """Whether it holds one of the 180 places that the total score counts."""
        placed = self.variant in VARIANTS and self.number <= LEVELS_PER_SET
        return placed and self.id == self.variant.level_id(self.number)

    @property
    def tier(self) -> Tier:
        return tier_of(self.number)

    def points(self, stars: int) -> int:
        """What these stars are worth. Only a level with the id of its place has points."""
        is_placed = self.id == self.variant.level_id(self.number)
        return score(self.number, *self.variant, stars) if is_placed else 0


@dataclass(frozen=True)
class Pack:
    """Levels in the order of play. Each may have rules of its own in place of `rules`."""

    id: str
    title: str
    rules: Rules
    levels: tuple[Level, ...]
    description: str = ""
    thresholds: Thresholds = DEFAULT_THRESHOLDS

    def __post_init__(self) -> None:
        if not self.variant:
            check_heading(self.id, self.title, self.description, self.rules)
            _check_levels(self)

    @property
    def variant(self) -> Variant | None:
        """Which classic set this is, if it is one."""
        return variant_of(self.id)


def check_id(pack_id: str) -> None:
    if not PACK_ID.fullmatch(pack_id):
        raise InputError(
            "a pack's id is 1 to 32 small letters, digits, - or _, such as my-pack, "
            f"and not that of a classic set; {pack_id[:40]!r} will not do"
        )


def check_heading(pack_id: str, title: str, description: str, rules: Rules) -> None:
    """Refuse what a designer's own pack cannot be called, or be played on."""
    check_id(pack_id)
    if not title.strip() or len(title) > MAX_TITLE:
        raise InputError(f"a pack's title has 1 to {MAX_TITLE} characters")
    if len(description) > MAX_DESCRIPTION:
        raise InputError(f"a pack's description has at most {MAX_DESCRIPTION} characters")
    check_fits(rules)


def check_fits(rules: Rules) -> None:
    if rules.layout.across > MAX_PACK_SIDE:
        title = rules.layout.title
        cause = f"not {title}" if rules.is_grid else "and these lights would be smaller"
        raise InputError(f"the game plays boards up to {MAX_PACK_SIDE}×{MAX_PACK_SIDE}, {cause}")


def check_length(length: int) -> None:
    if not 1 <= length <= MAX_PACK_LEVELS:
        raise InputError(f"a pack holds 1 to {MAX_PACK_LEVELS:,} levels, not {length:,}")


def _check_levels(pack: Pack) -> None:
    check_length(len(pack.levels))
    places: dict[str, int] = {}
    for number, level in enumerate(pack.levels, 1):
        with located(f"level {number}"):
            if level.number != number:
                raise InputError(f"its number must be {number}, not {level.number}")
            if (split_level_id(level.own_id) or ("",))[0] != pack.id:
                raise InputError(
                    f"its id must be {pack.id}_ and 1 to 8 small letters or digits, "
                    f"not {level.own_id[:50]!r}"
                )
            if places.setdefault(level.id, number) != number:
                raise InputError(f"its id {level.id} is also that of level {places[level.id]}")
            check_fits(level.board.rules)


def plays_alike(own: Rules, shared: Rules) -> bool:
    """Whether the rules differ in holes and goal at most."""
    if (own.layout, own.states, own.lit_only) != (shared.layout, shared.states, shared.lit_only):
        return False
    return own == replace(shared, holes=own.holes, goal=own.goal)
