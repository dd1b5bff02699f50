"""`levels/packs/ID.json`: one built pack a file.

The head holds the pack's id, title and rules. A level's `board` shows its own holes, and its
`goal` is the dark board unless given. In a goal, `?` stands for a cell that may end in any state.
"""

import json
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import msgspec

from lightsout.board import Board
from lightsout.errors import InputError, located
from lightsout.formats.files import MIB, decode_json, read_game_text
from lightsout.layout import rows_text
from lightsout.notation import HOLE, parse_rows
from lightsout.packs import MAX_PACK_LEVELS, Level, Pack, check_heading
from lightsout.paths import levels_folder
from lightsout.rules import Cell, Goal, Rules, Shape, Wiring
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds

FORMAT = 1
MAX_BYTES = 2 * MIB

_ANY_STATE = "?"


class StoredRules(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`Rules` as packs and play logs hold them."""

    width: int
    height: int
    states: int
    shape: str | Shape = "plus"
    wrap: bool = False
    locked: tuple[Cell, ...] = ()
    wiring: Wiring | None = None
    holes: tuple[Cell, ...] = ()
    goal: str = ""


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
            board = _board(entry, rules)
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
            _goal_text(level.board.rules),
            level.breather,
        )
        for level in pack.levels
    )
    lines = ",\n".join(f"  {_json(entry)}" for entry in entries)
    return f'{_json(head)[:-1]}, "levels": [\n{lines}\n]}}\n'


def _json(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value), ensure_ascii=False)


def stored_rules(rules: Rules) -> StoredRules:
    return StoredRules(
        rules.width,
        rules.height,
        rules.states,
        rules.shape,
        bool(rules.wrap),
        tuple(sorted(rules.locked)),
        rules.wiring,
        tuple(sorted(rules.holes)),
        _goal_text(rules),
    )


def rules_from(stored: StoredRules) -> Rules:
    fields = msgspec.structs.asdict(stored)
    goal = fields.pop("goal")
    grid = Rules(**fields)
    return replace(grid, goal=_goal(goal, grid))


def _board(entry: _StoredLevel, shared: Rules) -> Board:
    cells = [cell for row in parse_rows(entry.board, (shared.width, shared.height)) for cell in row]
    holes = frozenset(divmod(n, shared.width) for n, cell in enumerate(cells) if cell is None)
    return Board(_level_rules(shared, holes, entry.goal), tuple(cell or 0 for cell in cells))


@lru_cache(maxsize=64)
def _level_rules(shared: Rules, holes: frozenset[Cell], goal: str) -> Rules:
    """Levels that play alike share one value, and with it the table of what each press does."""
    return replace(shared, holes=holes, goal=_goal(goal, shared))


def _goal(text: str, rules: Rules) -> Goal | None:
    if not text.strip():
        return None
    with located("the goal"):
        rows = parse_rows(text.replace(_ANY_STATE, HOLE), (rules.width, rules.height))
    return tuple(state for row in rows for state in row)


def _goal_text(rules: Rules) -> str:
    if rules.goal is None:
        return ""
    cells = [_ANY_STATE if state is None else state for state in rules.goal]
    return rows_text(cells[at : at + rules.width] for at in range(0, len(cells), rules.width))
