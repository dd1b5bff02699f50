"""Reading `levels/packs/ID.toml`, and changing it without losing a designer's comments."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from lightsout.board import Board
from lightsout.design.building.curve import Curve
from lightsout.design.building.curve_tables import put_curve, stated_curve
from lightsout.design.building.keys import child, known_table, plain_table, put
from lightsout.design.building.pack_source import MAX_KEY, Heading, PackSource, Slot, check_length
from lightsout.errors import InputError, check_whole, located
from lightsout.formats.files import MIB, decode_toml, read_toml_text
from lightsout.formats.rules_schema import (
    RULE_NAMES,
    holes_in,
    outline_text,
    read_rules,
    stored_rules,
    written_rules,
)
from lightsout.formats.schema import check_format, converted
from lightsout.rules import Rules

FORMAT = 2
MAX_BYTES = MIB

_TOP_KEYS = ("description", "length", "order", "deleted", "curve", "levels")
_RULES_KEYS = (*RULE_NAMES, "outline")
_LEVEL_KEYS = ("board", "outline", "goal", "step", "breather")
_HEADER = "# A pack's design source. Change it here or in the tuner, then: lightsout levels build\n"


def source_path(folder: Path, pack_id: str) -> Path:
    return folder / "packs" / f"{pack_id}.toml"


def source_ids(folder: Path) -> list[str]:
    """The packs of a `levels` folder that have a source."""
    paths = (folder / "packs").glob("*.toml")
    return sorted(path.stem for path in paths if not path.name.startswith("."))


def read_pack_source(path: Path) -> PackSource:
    text = read_toml_text(path, MAX_BYTES)
    with located(path):
        return parse_pack_source(text, path.stem)


def parse_pack_source(text: str, pack_id: str) -> PackSource:
    document = plain_table(decode_toml(text), "")
    check_format(document.get("format", FORMAT), FORMAT)
    top = known_table(document, "", ["format", "title", "rules"], _TOP_KEYS)
    given = known_table(top["rules"], "rules", ["size"], _RULES_KEYS)
    with located("rules"):
        rules = read_rules(given)
    title, description = (_text(top, key) for key in ("title", "description"))
    pack, (curve, length) = Heading(pack_id, title, rules, description), _curve(top)
    slots = {key: Slot(key, key) for key in range(1, length + 1)}
    for name, entry in plain_table(top.get("levels", {}), "levels").items():
        place = f"levels.{name[:40]}"
        if not (name.isascii() and name.isdigit() and len(name) <= len(str(MAX_KEY))):
            raise InputError(f"{place}: a level's key is a whole number from 1 to {MAX_KEY:,}")
        written = entry if isinstance(entry, dict) else {"board": entry}
        own = known_table(written, place, [], _LEVEL_KEYS)
        with located(place):
            slots[int(name)] = _slot(int(name), own, rules, _text(given, "goal"), length)
    deleted = frozenset(converted(top.get("deleted", []), list[int], "deleted"))
    for key in deleted:
        check_whole(key, "a key in deleted", 1, MAX_KEY)
    order = _order(top, sorted(slots.keys() - deleted))
    return PackSource(pack, tuple(slots[key] for key in order), curve, length, deleted)


def _text(table: dict[str, Any], key: str) -> str:
    return converted(table.get(key, ""), str, key).strip()


def _with_outline(rules: Rules, outline: str) -> Rules:
    """The rules with a hole for each `_` of `outline`, which is drawn like a board."""
    if not outline:
        return rules
    with located("the outline"):
        return replace(rules, holes=frozenset(holes_in(outline, (rules.width, rules.height))))


def _curve(top: dict[str, Any]) -> tuple[Curve | None, int]:
    if ("curve" in top) != ("length" in top):
        raise InputError("a curve and its length go together; a list of boards has neither")
    if "curve" not in top:
        return None, 0
    length = converted(top["length"], int, "length")
    with located("length"):
        check_length(length)
    return converted(stated_curve(top["curve"], "curve"), Curve, "curve"), length


def _slot(key: int, own: dict[str, Any], shared: Rules, shared_goal: str, length: int) -> Slot:
    check_whole(key, "a level's key", 1, MAX_KEY)
    rules, text = _with_outline(shared, _text(own, "outline")), _text(own, "board")
    board = Board.parse(text, rules=rules) if text else Board.dark(rules)
    if "goal" in own or board.rules != shared:
        board = board.with_goal(_text(own, "goal") or shared_goal.replace("_", "0") or "off")
    step = converted(own["step"], float, "step") if "step" in own else _own_step(key, length)
    if step is None and not text:
        raise InputError(
            f"it is past the curve's length of {length}, so it needs a board or a step"
            if length
            else "the pack has no curve, so each level needs a board"
        )
    if step is not None and not 1 <= step <= length:
        raise InputError(f"step must be within the curve's length of {length}, not {step}")
    breather = converted(own.get("breather", False), bool, "breather")
    own_rules = None if board.rules == shared else board.rules
    return Slot(key, step, board if text else None, own_rules, breather)


def _own_step(key: int, length: int) -> int | None:
    return key if key <= length else None


def _order(top: dict[str, Any], keys: list[int]) -> list[int]:
    order = converted(top.get("order", keys), list[int], "order")
    if twice := [key for key, count in Counter(order).items() if count > 1]:
        raise InputError(f"order: {twice[0]} is listed twice")
    if unknown := set(order) - set(keys):
        raise InputError(f"order: no level has the key {min(unknown)}")
    if missing := set(keys) - set(order):
        raise InputError(f"order: {min(missing)} is missing; list it here, or in deleted")
    return order


def source_text(source: PackSource) -> str:
    """A new file's text, a level a line."""
    document = _document(source)
    levels = document.pop("levels")
    lines = (f"{key} = {_inline(own).as_string()}\n" for key, own in levels.items())
    return f"{_HEADER}{tomlkit.dumps(_given(document))}\n[levels]\n{''.join(lines)}"


def edited_source_text(text: str, old: PackSource, new: PackSource) -> str:
    """`text`, which holds `old`, changed to hold `new`. All else stays as written."""
    document, before, after = tomlkit.parse(text), _document(old), _document(new)
    for name, value in after.items():
        if name == "curve" and old.curve and new.curve:
            put_curve(document, child(document, name), old.curve, new.curve, FORMAT)
        elif name == "levels":
            for key in {**before[name], **value}:
                if (entry := value.get(key)) != before[name].get(key):
                    put(child(document, name), key, _inline(entry) if entry is not None else None)
        elif value != before[name]:
            put(document, name, value)
    return tomlkit.dumps(document)


def _document(source: PackSource) -> dict[str, Any]:
    """What the file holds, with None for a key that it leaves out."""
    rules, keys = source.rules, [slot.key for slot in source.slots]
    levels = {str(slot.key): _level(slot, source) for slot in source.slots}
    return {
        "format": FORMAT,
        "title": source.pack.title,
        "description": source.pack.description,
        "length": source.length or None,
        "order": None if keys == sorted(keys) else keys,
        "deleted": sorted(source.deleted) or None,
        "rules": written_rules(rules),
        "curve": source.curve and _given(source.curve.settings),
        "levels": {key: own for key, own in levels.items() if own},
    }


def _level(slot: Slot, source: PackSource) -> dict[str, object] | str:
    own, shared, board = slot.rules, source.rules, slot.board
    # A board's own text can add holes, but cannot take the pack's away.
    has_outline = own and (not own.holes >= shared.holes if board else own.holes != shared.holes)
    entry = {
        "board": str(board) if board else None,
        "outline": outline_text(own) if own and has_outline else None,
        "goal": stored_rules(own).goal or "off" if own and (own.goal or shared.goal) else None,
        "step": None if slot.step == _own_step(slot.key, source.length) else slot.step,
        "breather": slot.breather or None,
    }
    return str(board) if _given(entry).keys() == {"board"} else _given(entry)


def _given(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value is not None}


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return tomlkit.item(value)
    table = tomlkit.inline_table()
    table.update(value)
    return table
