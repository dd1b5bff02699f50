"""`levels/packs/ID.json`: one built pack a file.

The head holds the pack's id, title and rules. A level's `board` shows its own holes, and its
`goal` is the dark board unless given. In a goal, `?` stands for a cell that may end in any state.
"""

import json
from pathlib import Path

import msgspec

from lightsout.board import Board
from lightsout.errors import InputError, located
from lightsout.formats.files import MIB, decode_json, read_game_text
from lightsout.formats.rules_schema import StoredRules, holes_in, rules_from, stored_rules
from lightsout.notation import HOLE
from lightsout.packs import MAX_PACK_LEVELS, Level, Pack, check_heading
from lightsout.paths import levels_folder
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds

FORMAT = 1
MAX_BYTES = 2 * MIB


class _StoredLevel(msgspec.Struct, omit_defaults=True):
    id: str
    board: str
    optimal: int
    goal: str = ""
    breather: bool = False


class _StoredPack(msgspec.Struct):
    id: str
    title: str
    rules: StoredRules
    levels: list[_StoredLevel]
    description: str = ""
    stars: Thresholds = DEFAULT_THRESHOLDS


def pack_path(folder: Path, pack_id: str) -> Path:
    """Where a pack lives under a `levels` folder."""
    return folder / "packs" / f"{pack_id}.json"


def pack_ids(folder: Path | None = None) -> list[str]:
    """The built packs of a `levels` folder, in order, without reading any."""
    paths = ((folder or levels_folder()) / "packs").glob("*.json")
    return sorted(path.stem for path in paths if not path.name.startswith("."))


def read_packs(folder: Path | None = None) -> dict[str, Pack]:
    """Read every pack of a `levels` folder, by id. It need not have any."""
    folder = folder or levels_folder()
    return {pack_id: read_pack(pack_path(folder, pack_id)) for pack_id in pack_ids(folder)}


def read_pack(path: Path) -> Pack:
    text = read_game_text(path, MAX_BYTES)
    with located(path):
        pack = parse_pack(text)
        if pack.id != path.stem:
            raise InputError(f"the file holds the pack {pack.id}, so its name is {pack.id}.json")
    return pack


def parse_pack(text: str) -> Pack:
    """Checks the file's form. Whether its pars are right is for `lightsout levels check`."""
    stored = decode_json(text, _StoredPack, FORMAT)
    with located("rules"):
        rules = rules_from(stored.rules)
    pack_id, title, description = map(str.strip, (stored.id, stored.title, stored.description))
    check_heading(pack_id, title, description, rules)
    if len(stored.levels) > MAX_PACK_LEVELS:
        raise InputError(
            f"a pack holds 1 to {MAX_PACK_LEVELS:,} levels, not {len(stored.levels):,}"
        )
    levels = []
    for number, entry in enumerate(stored.levels, 1):
        with located(f"level {number}"):
            board = _board(entry, stored.rules)
            if entry.optimal < 1 or board.is_solved:
                raise InputError("a level needs an unsolved board, and an optimal of 1 or more")
        level_id = entry.id.strip()
        levels.append(Level(number, board, entry.optimal, own_id=level_id, breather=entry.breather))
    return Pack(pack_id, title, rules, tuple(levels), description, stored.stars)


def pack_text(pack: Pack) -> str:
    """The file's text, a level a line, so that a retuning reads well as a diff."""
    head = {
        "format": FORMAT,
        "id": pack.id,
        "title": pack.title,
        "description": pack.description,
        "rules": stored_rules(pack.rules),
        "stars": pack.thresholds,
    }
    entries = (
        _StoredLevel(
            level.id,
            str(level.board),
            int(level.optimal),
            stored_rules(level.board.rules).goal,
            level.breather,
        )
        for level in pack.levels
    )
    lines = ",\n".join(f"  {_json(entry)}" for entry in entries)
    return f'{_json(head)[:-1]}, "levels": [\n{lines}\n]}}\n'


def _json(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value), ensure_ascii=False)


def _board(entry: _StoredLevel, shared: StoredRules) -> Board:
    holes = holes_in(entry.board, (shared.width, shared.height)) if HOLE in entry.board else ()
    own = msgspec.structs.replace(shared, holes=tuple(holes), goal=entry.goal)
    return Board.parse(entry.board, rules=rules_from(own))
