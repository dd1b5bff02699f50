"""Boards that an earlier generator chose, which stay in their levels until those are retuned.

Each is kept with a mark of all that its level asked for. Once the level asks for anything else,
the marks differ, and today's generator fills it.
"""

from collections.abc import Mapping
from hashlib import blake2b
from typing import NamedTuple, TypeAlias

from lightsout.board import Board
from lightsout.design.building.curve import Curve
from lightsout.design.building.finder import Pick, pinned_pick
from lightsout.errors import located
from lightsout.formats.schema import converted
from lightsout.rules import Rules


class KeptBoard(NamedTuple):
    mark: str
    board: str


Kept: TypeAlias = Mapping[str, KeptBoard]  # by level id


def digest(*parts: object) -> str:
    return blake2b("|".join(map(str, parts)).encode(), digest_size=4).hexdigest()


def mark_of(curve: Curve, *others: float) -> str:
    """`others` is what else decides a level's board, such as whether it is a breather."""
    shape = curve.bend, curve.variation, curve.symmetric, curve.seed
    return digest(curve.aim, *(n + 0.0 for n in (*curve.clicks, *curve.span, *shape, *others)))


def kept_pick(kept: Kept, level_id: str, mark: str, rules: Rules) -> Pick | None:
    entry = kept.get(level_id)
    if entry is None or entry.mark != mark:
        return None
    with located(f"kept.{level_id}"):
        return pinned_pick(Board.parse(entry.board, rules=rules))._replace(pinned=False)


def parse_kept(table: object) -> dict[str, KeptBoard]:
    entries = converted(table, dict[str, KeptBoard], "kept")
    return {name.strip().lower(): entry for name, entry in entries.items()}
