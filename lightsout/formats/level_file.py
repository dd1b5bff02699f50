"""`levels/classic/*.json`: one built set of levels a file."""

import json
from functools import lru_cache
from pathlib import Path

import msgspec

from lightsout.board import Board
from lightsout.errors import InputError, located
from lightsout.formats.files import MIB, decode_json, read_game_text
from lightsout.packs import LEVELS_PER_SET, VARIANTS, Level, Pack, Variant
from lightsout.paths import levels_folder
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds

FORMAT = 1
MAX_BYTES = MIB


class _StoredLevel(msgspec.Struct):
    id: str
    number: int
    tier: str
    board: str
    optimal: int


class _StoredSet(msgspec.Struct):
    size: int
    states: int
    levels: list[_StoredLevel]
    stars: Thresholds = DEFAULT_THRESHOLDS


def set_path(folder: Path, variant: Variant) -> Path:
    """Where a set lives under a `levels` folder."""
    return folder / "classic" / f"{variant.name}.json"


def read_classic(folder: Path | None = None) -> dict[Variant, Pack]:
    """Read all six sets of a `levels` folder."""
    sets = {}
    for variant in VARIANTS:
        path = set_path(folder or levels_folder(), variant)
        sets[variant] = found = read_set(path)
        if found.variant != variant:
            raise InputError(f"{path}: the file holds the {found.id} levels")
    return sets


def read_set(path: Path) -> Pack:
    text = read_game_text(path, MAX_BYTES)
    with located(path):
        return parse_set(text)


@lru_cache(maxsize=len(VARIANTS))  # a kernel finds here what its warm parent has parsed
def parse_set(text: str) -> Pack:
    """Checks the file's form. Whether its pars are right is for `lightsout levels check`."""
    stored = decode_json(text, _StoredSet, FORMAT)
    variant = Variant(stored.size, stored.states)
    if variant not in VARIANTS:
        raise InputError(f"{variant.name} is not one of the six classic variants")
    if not 1 <= len(stored.levels) <= LEVELS_PER_SET:
        raise InputError(f"a set holds 1 to {LEVELS_PER_SET} levels, not {len(stored.levels)}")
    rules, levels = variant.rules, []
    for number, entry in enumerate(stored.levels, 1):
        with located(f"level {number}"):
            level = Level(number, Board.parse(entry.board, rules=rules), entry.optimal)
            for field in ("number", "id", "tier"):
                found, wanted = str(getattr(entry, field)), str(getattr(level, field))
                if found.strip().lower() != wanted:
                    raise InputError(f"its {field} must be {wanted}, not {found[:40]}")
            if level.optimal < 1 or level.board.is_solved:
                raise InputError("a level needs a light that is on, and an optimal of 1 or more")
        levels.append(level)
    return Pack.of_variant(variant, tuple(levels), stored.stars)


def set_text(level_set: Pack) -> str:
    """The file's text, a level a line, so that a retuning reads well as a diff."""
    assert level_set.variant
    head = {
        "format": FORMAT,
        **level_set.variant._asdict(),
        "stars": msgspec.to_builtins(level_set.thresholds),
    }
    entries = (
        _StoredLevel(level.id, level.number, level.tier, str(level.board), level.optimal)
        for level in level_set.levels
    )
    lines = ",\n".join(f"  {json.dumps(msgspec.to_builtins(entry))}" for entry in entries)
    return f'{json.dumps(head)[:-1]}, "levels": [\n{lines}\n]}}\n'
