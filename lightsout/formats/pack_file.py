"""Built packs, one a file: `levels/packs/ID.json`, and `levels/classic/ID.json` for the six sets.

The head holds the pack's id, title and rules, or a classic set's size and states. A level's `board`
shows its own holes, and its `goal` is the dark board unless given. In a goal, `?` stands for a cell
that may end in any state. The marks are for the next build, and the game does not read them.
"""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from lightsout import Board, Rules, packs
from lightsout.errors import InputError, located
from lightsout.formats.files import MIB, decode_json, read_game_text
from lightsout.formats.rules_schema import StoredRules, holes_in, rules_from, stored_rules
from lightsout.layout import HOLE
from lightsout.packs import LEVELS_PER_SET, LEVELS_PER_TIER, VARIANTS, Level, Pack, Variant
from lightsout.paths import levels_folder
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds

FORMAT = 2  # in which a level may have `rules` of its own; a pack with none such is still format 1
MAX_BYTES = 2 * MIB

_LINE_START = re.compile(r'^ *\{("format"|"id": "[^"]*")(?=.*"mark")', re.MULTILINE)


class _StoredLevel(msgspec.Struct):
    id: str
    board: str
    optimal: int
    goal: str = ""
    breather: bool = False
    rules: StoredRules | None = None
    number: int = 0  # only a classic level states its place
    tier: str = ""


class _StoredPack(msgspec.Struct):
    levels: list[_StoredLevel]
    id: str = ""
    title: str = ""
    description: str = ""
    rules: StoredRules | None = None
    stars: Thresholds = DEFAULT_THRESHOLDS
    size: int = 0  # a classic set has these two, and no id, title or rules
    states: int = 0


def pack_path(folder: Path, pack_id: str) -> Path:
    """Where a pack lives under a `levels` folder."""
    return folder / ("classic" if packs.variant_of(pack_id) else "packs") / f"{pack_id}.json"


def pack_ids(folder: Path | None = None) -> list[str]:
    """The built packs of a `levels` folder, in order, without reading any."""
    paths = ((folder or levels_folder()) / "packs").glob("*.json")
    return sorted(path.stem for path in paths if not path.name.startswith("."))


def read_classic(folder: Path | None = None) -> dict[Variant, Pack]:
    """Read the six classic sets of a `levels` folder."""
    return {v: read_pack(pack_path(folder or levels_folder(), v.name)) for v in VARIANTS}


def read_packs(folder: Path | None = None) -> dict[str, Pack]:
    """Read every other pack of a `levels` folder, by id. It need not have any."""
    folder = folder or levels_folder()
    return {name: read_pack(folder / "packs" / f"{name}.json") for name in pack_ids(folder)}


def read_pack(path: Path) -> Pack:
    text = read_game_text(path, MAX_BYTES)
    with located(path):
        try:
            pack = parse_pack(text)
        except InputError:
            if is_merged(text):
                raise InputError(
                    "it holds two versions of some lines, as after a merge in git; "
                    "to mend that, run: lightsout levels build"
                ) from None
            raise
        if pack.id != path.stem:
            raise InputError(f"the file holds the pack {pack.id}, so its name is {pack.id}.json")
    return pack


def is_merged(text: str) -> bool:
    """Whether git has left both sides' lines in a built file."""
    starts = _LINE_START.findall(text)
    return len(set(starts)) < len(starts) or "<<<<<<<" in text


@lru_cache(maxsize=32)  # a kernel finds here what its warm parent has parsed
def parse_pack(text: str) -> Pack:
    """Checks the file's form. Whether its pars are right is for `lightsout levels check`."""
    stored = decode_json(text, _StoredPack, FORMAT)
    pack_id, title, description, rules = _heading(stored)
    levels = []
    for number, entry in enumerate(stored.levels, 1):
        with located(f"level {number}"):
            if stored.rules:
                levels.append(_level(number, _board(entry, stored.rules), entry, entry.id.strip()))
            else:
                levels.append(_classic_level(number, entry, rules))
    return Pack(pack_id, title, rules, tuple(levels), description, stored.stars)


def _heading(stored: _StoredPack) -> tuple[str, str, str, Rules]:
    """The pack's id, title, description and rules."""
    if stored.rules:
        with located("rules"):
            rules = rules_from(stored.rules)
        pack_id, title, description = map(str.strip, (stored.id, stored.title, stored.description))
        packs.check_heading(pack_id, title, description, rules)
        packs.check_length(len(stored.levels))
        return pack_id, title, description, rules
    if not (stored.size and stored.states):
        raise InputError("a pack must state its rules, and a classic set its size and states")
    if (variant := Variant(stored.size, stored.states)) not in VARIANTS:
        raise InputError(f"{variant.name} is not one of the six classic variants")
    if not 1 <= len(stored.levels) <= LEVELS_PER_SET:
        raise InputError(f"a set holds 1 to {LEVELS_PER_SET} levels, not {len(stored.levels)}")
    return variant.name, variant.title, "", variant.rules


def _board(entry: _StoredLevel, shared: StoredRules) -> Board:
    rules = entry.rules or shared
    holes = holes_in(entry.board, rules_from(rules).layout) if HOLE in entry.board else ()
    own = msgspec.structs.replace(rules, holes=tuple(holes), goal=entry.goal)
    return Board.parse(entry.board, rules=rules_from(own))


def _level(number: int, board: Board, entry: _StoredLevel, own_id: str = "") -> Level:
    if entry.optimal < 1 or board.is_solved:
        raise InputError("a level needs an unsolved board, and an optimal of 1 or more")
    return Level(number, board, entry.optimal, own_id=own_id, breather=entry.breather)


def _classic_level(number: int, entry: _StoredLevel, rules: Rules) -> Level:
    level = _level(number, Board.parse(entry.board, rules=rules), entry)
    for field in ("number", "id", "tier"):
        found, wanted = str(getattr(entry, field) or "missing"), str(getattr(level, field))
        if found.strip().lower() != wanted:
            raise InputError(f"its {field} must be {wanted}, not {found[:40]}")
    return level


def pack_text(pack: Pack, marks: Mapping[str, str] | None = None) -> str:
    """The file's text, a level a line, so that a retuning reads well as a diff and merges in git.

    `marks` are by level id, and "" for the head.
    """

    def line(fields: dict[str, Any], name: str) -> str:
        mark = {"mark": marks[name]} if marks else {}
        return json.dumps(msgspec.to_builtins(fields | mark), ensure_ascii=False)

    about = {"id": pack.id, "title": pack.title, "description": pack.description}
    head = pack.variant._asdict() if pack.variant else about | {"rules": stored_rules(pack.rules)}
    lines, version = list[str](), 1
    for level in pack.levels:
        place: dict[str, Any] = {"number": level.number, "tier": level.tier} if pack.variant else {}
        entry = {"id": level.id, **place, "board": str(level.board), "optimal": int(level.optimal)}
        own = stored_rules(level.board.rules)
        entry |= {k: v for k, v in (("goal", own.goal), ("breather", level.breather)) if v}
        if not packs.plays_alike(level.board.rules, pack.rules):
            entry["rules"], version = msgspec.structs.replace(own, holes=(), goal=""), FORMAT
        # Git merges the changes of two tiers only if a line stands between them.
        starts_tier = pack.variant and level.number % LEVELS_PER_TIER == 1 and lines
        lines.append(("\n  " if starts_tier else "  ") + line(entry, level.id))
    top = line({"format": version, **head, "stars": pack.thresholds}, "").removesuffix("}")
    return top + ', "levels": [\n' + ",\n".join(lines) + "\n]}\n"
