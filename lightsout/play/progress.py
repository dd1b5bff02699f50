"""What a player has achieved: a JSON document that only grows.

Two copies merge field by field: objects merge key by key, and of any other two values the larger
stands. That is the join of a lattice, so copies may meet in any order, any number of times, and
agree. It needs no knowledge of the fields, so those of a later release survive an earlier one.
Anything stored here must therefore be a best-so-far number, or a set kept as an object's keys.
"""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from typing import Any, TypeAlias

from lightsout.packs import LEVELS_PER_SET, VARIANTS, Variant, split_level_id
from lightsout.scoring import score

Document: TypeAlias = Mapping[str, Any]  # such as {"stars": {"4x4_2state_01": 3}}

STARTER = Variant(4, 2)
LEVELS_TO_UNLOCK = 10


@dataclass(frozen=True)
class Progress:
    document: Document = field(default_factory=dict)

    def merge(self, other: "Progress") -> "Progress":
        return Progress(_join(self.document, other.document))

    def with_stars(self, level_id: str, stars: int) -> "Progress":
        return self.merge(Progress({"stars": {level_id: stars}}))

    def without(self, name: str) -> "Progress":
        return Progress({key: value for key, value in self.document.items() if key != name})

    def section(self, name: str, *inner: str) -> Document:
        """An object of the document, or one within that; empty if there is none."""
        found = self.document.get(name)
        if not isinstance(found, dict):
            return {}
        return Progress(found).section(*inner) if inner else found

    def stars(self, level_id: str) -> int:
        return int(self.section("stars").get(level_id, 0))

    def stars_in(self, variant: Variant) -> list[int]:
        """The best stars of each level of a set, in order."""
        stars = self.section("stars")
        return [int(stars.get(level_id, 0)) for level_id in _level_ids(variant)]

    def pack_stars(self, pack_ids: Collection[str]) -> dict[str, int]:
        """The best stars of each level won in these packs, by the level's id."""
        return {
            level_id: stars
            for level_id, stars in self.section("stars").items()
            if (parts := split_level_id(level_id)) and parts[0] in pack_ids
        }

    @property
    def wins(self) -> int:
        """How many levels have been won, in the classic sets, the packs and the campaign."""
        return len(self.section("stars")) + len(self.section("campaign", "stars"))

    @cached_property
    def total_score(self) -> int:
        return sum(
            score(number, *variant, stars)
            for variant in VARIANTS
            for number, stars in enumerate(self.stars_in(variant), 1)
            if stars
        )

    @cached_property
    def levels_to_unlock(self) -> int:
        """How many more 4×4 levels open the rest of the game; 0 once it is open."""
        small = (self.stars_in(variant) for variant in VARIANTS if variant.size == STARTER.size)
        return max(0, LEVELS_TO_UNLOCK - sum(map(bool, chain(*small))))


@cache
def _level_ids(variant: Variant) -> list[str]:
    return [variant.level_id(number) for number in range(1, LEVELS_PER_SET + 1)]


def _join(left: Any, right: Any) -> Any:
    if isinstance(left, dict) and isinstance(right, dict):
        both = {key: _join(left[key], right[key]) for key in left.keys() & right.keys()}
        return left | right | both
    if type(left) is type(right) is int:
        return max(left, right)
    return max(left, right, key=_rank)


def _rank(value: Any) -> tuple[int, float, str]:
    """One total order over all JSON values: objects, then numbers, then the rest by their text."""
    if isinstance(value, dict):
        return 2, 0, ""
    text = json.dumps(value, sort_keys=True)
    return (1, value, text) if type(value) in (int, float) else (0, 0, text)
