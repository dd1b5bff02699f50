"""The design sources as files and as documents: `curves.toml`, `packs/ID.toml`, `players.toml`.

A document here is a source in one spelling, with every default filled in, so that two files which
mean the same have one document. Writing changes a file only where its document has changed.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, replace
from difflib import get_close_matches
from pathlib import Path, PurePath
from typing import Any, TypeAlias

import tomlkit

from lightsout.board import Board
from lightsout.design.building.draft import FileKind, inline, inline_text, patch, plain
from lightsout.design.building.measures import CURVE_SETTINGS, MEASURES
from lightsout.design.building.merging import arranged
from lightsout.design.building.search import requirements
from lightsout.design.building.source import (
    MAX_KEY,
    MAX_SEED,
    Curve,
    Curves,
    Kept,
    PackSlot,
    PackSource,
    Stretch,
)
from lightsout.design.players import weights_file
from lightsout.errors import InputError, check_whole, located
from lightsout.formats.files import KIB, MIB, check_format, converted, decode_toml, read_toml_text
from lightsout.formats.rules_schema import (
    RULE_NAMES,
    level_fields,
    level_rules,
    outline_text,
    read_rules,
    stored_rules,
    written_rules,
)
from lightsout.packs import (
    LEVELS_PER_SET,
    LEVELS_PER_TIER,
    MAX_PACK_LEVELS,
    TIERS,
    VARIANTS,
    Variant,
    check_fits,
    check_heading,
    check_length,
    variant_of,
)
from lightsout.paths import levels_folder
from lightsout.rules import Rules
from lightsout.scoring import Thresholds

TomlTable: TypeAlias = dict[str, Any]

CURVES, PLAYERS = "curves.toml", "players.toml"
CURVES_FORMAT, PACK_FORMAT = 3, 3

_TOP_KEYS = ("description", "length", "order", "deleted", "stars", "curve", "levels")
_RULES_KEYS = ("size", *RULE_NAMES, "outline")
_LEVEL_KEYS = ("board", "step", "breather", "deleted", *_RULES_KEYS)
_SIGNPOST = re.compile(r"# (\d+) to \d+")  # among a classic set's pins
_NEW_PACK = f"""\
# A pack's design source. Change it here or in the tuner, then: lightsout levels build
# [levels] has a line for each level, in the order of play. The curve fills in those with no board.
format = {PACK_FORMAT}
"""


def source_name(pack_id: str) -> str:
    """The file that holds a pack's source, within its `levels` folder."""
    return CURVES if variant_of(pack_id) else f"packs/{pack_id}.toml"


def holds_packs_alone(folder: Path) -> bool:
    """Whether this is a folder that only `lightsout packs new` has written to."""
    has_classic = (folder / CURVES).exists() or (folder / "classic").exists()
    return (folder / "packs").is_dir() and not has_classic


def stated_format(text: str) -> int:
    """The format of a source that has been read without fault."""
    return converted(_plain_table(decode_toml(text), "")["format"], int, "format")


def _plain_table(value: object, place: str) -> TomlTable:
    table = {}
    for key, entry in converted(value, dict[str, Any], place).items():
        if (name := plain(key)) in table:
            raise InputError(f"{_within(place, name)} is given twice")
        table[name] = entry
    return table


def _known_table(
    value: object, place: str, required: Collection[str], optional: Iterable[str], advice: str = ""
) -> TomlTable:
    """The table at `place`, in which a misspelt key is an error, never a silent default."""
    known, table = [*required, *optional], _plain_table(value, place)
    for name in table:
        if name not in known:
            close = get_close_matches(name, known, 1)
            guess = f"did you mean {close[0]}?" if close else f"use one of {', '.join(known)}"
            raise InputError(f"{_within(place, name)} is not a known key; {advice or guess}")
    if missing := [name for name in required if name not in table]:
        raise InputError(f"{_within(place, missing[0])} is missing")
    return table


def top_table(text: str, newest: int, required: list[str], optional: Iterable[str]) -> TomlTable:
    """The top of a file that must state its format."""
    table = _plain_table(decode_toml(text), "")
    check_format(table.get("format", newest), newest)
    return _known_table(table, "", ["format", *required], optional)


def _within(place: str, name: str) -> str:
    return f"{place}.{name[:40]}".lstrip(".")


def _text(table: TomlTable, key: str) -> str:
    return converted(table.get(key, ""), str, key).strip()


def _given(table: Mapping[str, Any]) -> TomlTable:
    return {key: value for key, value in table.items() if value is not None}


def _curve(value: object, place: str, **defaults: object) -> Curve:
    """Any other key with a list is the measure aimed at, which may be a designer's own."""
    table = _plain_table(value, place)
    aimed = [k for k, v in table.items() if k not in CURVE_SETTINGS and isinstance(v, list)]
    known = [*CURVE_SETTINGS[1:], *MEASURES, *(aimed if "clicks" in table else ())]
    given = _known_table(value, place, ["clicks"], known)
    if not (aimed := [name for name in given if name not in CURVE_SETTINGS]):
        raise InputError(f"{place}.effort is missing; give that, surprisal or another measure")
    if len(aimed) > 1:
        raise InputError(f"{place}: a curve aims at {aimed[0]} or at {aimed[1]}; delete one")
    span = converted(given.pop(aimed[0]), tuple[float, float], f"{place}.{aimed[0]}")
    wanted = _plain_table(given.pop("require", {}), f"{place}.require")
    curve = converted(defaults | given | {"aim": aimed[0], "span": span}, Curve, place)
    with located(f"{place}.require"):
        return replace(curve, require=requirements(wanted))


def _curve_table(curve: Curve) -> TomlTable:
    def written(*ends: float) -> list[float]:
        return [int(end) if float(end).is_integer() else end for end in ends]

    options = {name: getattr(curve, name) for name in ("bend", "variation", "symmetric", "seed")}
    required = {name: written(low, high) for name, low, high in curve.require}
    rare = _given({"require": required or None, "no_shifts": curve.no_shifts or None})
    return {"clicks": list(curve.clicks), curve.aim: written(*curve.span), **options, **rare}


def _format_for(curve: TomlTable) -> int:
    """The first format of `curves.toml` that could hold this curve."""
    if curve.keys() & {"require", "no_shifts"}:
        return CURVES_FORMAT
    if "effort" in curve:
        return 1
    return 2 if curve.keys() & {"surprisal", "win_rate"} else CURVES_FORMAT


def _stars(table: object) -> Thresholds:
    return converted(_known_table(table, "stars", [], ["three", "two"]), Thresholds, "stars")


def read_curves(folder: Path | None = None) -> Curves:
    """Read `curves.toml`, the design source of the classic sets, and the folder's weights."""
    path = Path(folder or levels_folder()) / CURVES
    text, weights = read_toml_text(path, KINDS[CURVES].limit), weights_file.read_weights(folder)
    with located(path):
        return replace(parse_curves(text), weights=weights)


def parse_curves(text: str) -> Curves:
    top = top_table(text, CURVES_FORMAT, ["seed", *(v.name for v in VARIANTS)], ["stars", "kept"])
    seed = converted(top["seed"], int, "seed")
    check_whole(seed, "seed", 0, MAX_SEED)
    return curves_of(top, seed)


def curves_of(top: TomlTable, seed: int = 1) -> Curves:
    """From the document of `curves.toml`, or from the file's own table."""
    return Curves(
        {variant.name: _classic_set(top[variant.name], variant, seed) for variant in VARIANTS},
        _stars(top.get("stars", {})),
        kept=kept_of(top.get("kept", {})),
    )


def kept_of(table: object) -> Kept:
    entries = converted(table, dict[str, tuple[str, str]], "kept")
    return {(name.strip().lower(), mark): board for name, (mark, board) in entries.items()}


def kept_table(kept: Kept) -> TomlTable:
    return {level: [mark, board] for (level, mark), board in kept.items()}


def _classic_set(value: object, variant: Variant, seed: int) -> PackSource:
    table, tiers, pins = _known_table(value, variant.name, TIERS, ["pins", "breathers"]), [], {}
    for index, tier in enumerate(TIERS):
        curve = _curve(table[tier], place := f"{variant.name}.{tier}", seed=seed)
        with located(place):
            tiers.append(
                Stretch(tier, curve, index * LEVELS_PER_TIER + 1, LEVELS_PER_TIER, variant)
            )
    place, numbers = f"{variant.name}.pins", range(1, LEVELS_PER_SET + 1)
    advice = f"levels are numbered 1 to {LEVELS_PER_SET}"
    for key, typed in _known_table(
        table.get("pins", {}), place, [], map(str, numbers), advice
    ).items():
        board = converted(typed, str, f"{place}.{key}")
        with located(f"{place}.{key}"):
            pins[int(key)] = Board.parse(board, rules=variant.rules)
    place = f"{variant.name}.breathers"
    breathers = converted(table.get("breathers", []), frozenset[int], place)
    for rest in breathers:
        check_whole(rest, f"a level in {place}", 1, LEVELS_PER_SET)
    slots = tuple(PackSlot(n, n, pins.get(n), breather=n in breathers) for n in numbers)
    return PackSource(variant.name, variant.title, variant.rules, slots, tuple(tiers))


def curves_document(curves: Curves) -> TomlTable:
    sets = {
        source.id: {
            **{stretch.name: _curve_table(stretch.curve) for stretch in source.stretches},
            "breathers": source.breathers,
            "pins": {str(number): str(board) for number, board in source.pins.items()},
        }
        for source in curves.packs.values()
        if source.variant
    }
    return {"stars": asdict(curves.stars), **sets, "kept": kept_table(curves.kept)}


def _write_curves(document: TomlTable, text: str, _name: str) -> str:
    file, before = tomlkit.parse(text.rstrip("\n") + "\n"), curves_document(parse_curves(text))
    patch(file, before, document)
    for variant in VARIANTS:
        old, new, table = before[variant.name], document[variant.name], _child(file, variant.name)
        if old["breathers"] and not new["breathers"]:
            patch(table, {"breathers": True}, {})
        for key in new["pins"].keys() - old["pins"].keys():
            _place_pin(_child(table, "pins"), key)
    needed = max(_format_for(document[v.name][tier]) for v in VARIANTS for tier in TIERS)
    patch(file, {"format": (stated := stated_format(text))}, {"format": max(stated, needed)})
    return tomlkit.dumps(file)


def _child(table: Any, name: str) -> Any:
    return next(table[key] for key in table if plain(key) == name)


def _lines(table: Any) -> list[Any]:
    """The (key, item) pairs of a table that has a heading and only plain lines; else none.

    Blank lines and comments have None for a key. Rearranging the list rearranges the text.
    """
    if not isinstance(table, tomlkit.items.Table) or table.is_super_table():
        return []
    body = table.value.body
    return [] if any(isinstance(item, tomlkit.items.Table) for _, item in body) else body


def _place_pin(table: Any, key: str) -> None:
    """Move a new pin to its place by number, where git sees it apart from pins further off."""

    def number_of(line: Any) -> int | None:
        signpost = _SIGNPOST.match(line[1].as_string())
        return int(line[0].key) if line[0] else int(signpost[1]) if signpost else None

    if lines := _lines(table):
        pin = lines.pop([line[0] and line[0].key for line in lines].index(key))
        earlier = [n for n, line in enumerate(lines, 1) if (number_of(line) or MAX_KEY) <= int(key)]
        lines.insert(max(earlier, default=0), pin)


def parse_pack_source(text: str, pack_id: str) -> PackSource:
    return _pack(top_table(text, PACK_FORMAT, ["title", "rules"], _TOP_KEYS), pack_id)


def pack_of(document: TomlTable, pack_id: str) -> PackSource:
    lines = {str(entry["id"]): _line(entry) for entry in document["levels"]}
    gone = [key for key in range(1, document.get("length", 0) + 1) if str(key) not in lines]
    return _pack({**document, "format": PACK_FORMAT, "levels": lines, "deleted": gone}, pack_id)


def _pack(top: TomlTable, pack_id: str) -> PackSource:
    given = _known_table(top["rules"], "rules", [], _RULES_KEYS)
    with located("rules"):
        rules = read_rules(given)
    title, description = _text(top, "title"), _text(top, "description")
    check_heading(pack_id, title, description, rules)
    stretches = _stretches(top)
    length = sum(stretch.length for stretch in stretches)
    slots = {n: PackSlot(n, n) for n in range(1, length + 1)}
    stated, deleted = _stated(top), _deleted(top)
    for key, own in stated.items():
        # The empty lines of a curve that has been shortened stand for nothing.
        if key not in deleted and (own or not length):
            with located(f"levels.{key}"):
                slots[key] = _slot(key, own, rules, _text(given, "goal"), length)
    order = _order(top, sorted(slots.keys() - deleted), list(stated))
    check_length(len(order))
    stars, played = _stars(top["stars"]) if "stars" in top else None, (slots[key] for key in order)
    return PackSource(pack_id, title, rules, tuple(played), stretches, description, stars)


def _stretches(top: TomlTable) -> tuple[Stretch, ...]:
    if ("curve" in top) != ("length" in top):
        raise InputError("a curve and its length go together; a list of boards has neither")
    if "curve" not in top:
        return ()
    length, curve = converted(top["length"], int, "length"), _curve(top["curve"], "curve")
    with located("length"):
        check_length(length)
    with located("curve"):
        return (Stretch("curve", curve, 1, length),)


def _stated(top: TomlTable) -> dict[int, TomlTable]:
    """What each line under [levels] says, by key."""
    stated = {}
    for name, entry in _plain_table(top.get("levels", {}), "levels").items():
        place, is_short = f"levels.{name[:40]}", len(name) <= len(str(MAX_KEY))
        if not (name.isascii() and name.isdigit() and is_short and int(name)):
            raise InputError(f"{place}: a level's key is a whole number from 1 to {MAX_KEY:,}")
        written = entry if isinstance(entry, dict) else {"board": entry}
        stated[int(name)] = _known_table(written, place, [], _LEVEL_KEYS)
    return stated


def _deleted(top: TomlTable) -> set[int]:
    deleted = converted(top.get("deleted", []), set[int], "deleted")
    for key in deleted:
        check_whole(key, "a key in deleted", 1, MAX_KEY)
    return deleted | {
        key
        for key, own in _stated(top).items()
        if converted(own.get("deleted", False), bool, f"levels.{key}.deleted")
    }


def _slot(key: int, own: TomlTable, shared: Rules, shared_goal: str, length: int) -> PackSlot:
    text = _text(own, "board")
    fields = {name: own[name] for name in _RULES_KEYS if name in own and name != "goal"}
    if text and _board_gives_layout(str(own.get("layout", shared.layout.kind))):
        fields.setdefault("outline", text)
    rules = level_rules(shared, fields) if fields else shared
    check_fits(rules)
    board = Board.parse(text, rules=rules) if text else Board.dark(rules)
    if "goal" in own or fields or board.rules != shared:
        goal_fits = rules.layout == shared.layout or shared_goal.lower() == "on"
        inherited = shared_goal.replace("_", "0") if goal_fits else ""
        board = board.with_goal(_text(own, "goal") or inherited or "off")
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
    return PackSlot(key, step, board if text else None, own_rules, breather)


def _board_gives_layout(kind: str) -> bool:
    """On a grid, a board of another size is more likely a slip, so there the level must say so."""
    return kind.strip().lower() in ("hex", "triangles", "cube")


def _own_step(key: int, length: int) -> int | None:
    return key if key <= length else None


def _order(top: TomlTable, keys: list[int], lines: list[int]) -> list[int]:
    """The order of play: `order`, or that of the lines, or before format 3 that of the keys."""
    played = set(keys)
    if "order" in top:
        order = converted(top["order"], list[int], "order")
        if twice := [key for key, count in Counter(order).items() if count > 1]:
            raise InputError(f"order: {twice[0]} is listed twice")
        if unknown := set(order) - played:
            raise InputError(f"order: no level has the key {min(unknown)}")
        if missing := played - set(order):
            raise InputError(f"order: {min(missing)} is missing; list it here, or in deleted")
        return order
    if converted(top["format"], int) < PACK_FORMAT:
        return keys
    # A level with no line follows the one with the key before its own.
    return arranged({key: key for key in keys}, [key for key in lines if key in played], keys)


def pack_document(source: PackSource) -> TomlTable:
    rules, stretch = source.rules, next(iter(source.stretches), None)
    length = stretch.length if stretch else 0
    return _given(
        {
            "title": source.title,
            "description": source.description,
            "length": length or None,
            "rules": written_rules(rules),
            "stars": source.stars and asdict(source.stars),
            "curve": stretch and _curve_table(stretch.curve),
            "levels": [_entry(slot, rules, length) for slot in source.slots],
        }
    )


def _entry(slot: PackSlot, shared: Rules, length: int) -> TomlTable:
    own, board = slot.rules, slot.board
    # A board's own text can add holes, but cannot take the pack's away.
    inherited = shared.holes if own and own.layout == shared.layout else frozenset()
    has_outline = own and (not own.holes >= inherited if board else own.holes != inherited)
    fields = level_fields(shared, own) if own else {}
    if own and has_outline:
        fields["outline"] = outline_text(own)
    if board and _board_gives_layout(board.rules.layout.kind):
        fields |= {"size": None, "outline": None}
    return _given(
        {
            "id": slot.key,
            "board": str(board) if board else None,
            **fields,
            "goal": stored_rules(own).goal or "off" if own and (own.goal or shared.goal) else None,
            "step": None if slot.step == _own_step(slot.key, length) else slot.step,
            "breather": slot.breather or None,
        }
    )


def _line(entry: TomlTable) -> TomlTable | str:
    """What stands for a level under [levels]."""
    own = {name: value for name, value in entry.items() if name != "id"}
    return str(own["board"]) if own.keys() == {"board"} else own


def new_pack_text(source: PackSource) -> str:
    return _write_pack(pack_document(source), "", source_name(source.id))


def _write_pack(document: TomlTable, text: str, name: str) -> str:
    before = _read_pack(text, name) if text else {}
    file = tomlkit.parse((text or _NEW_PACK).rstrip("\n") + "\n")
    patch(file, before | {"levels": True}, document | {"levels": True})
    is_newer = "stars" in document or _format_for(document.get("curve", {"effort": 1})) > 2
    if is_newer or any(before.get(key) != document.get(key) for key in ("levels", "length")):
        _write_levels(file, before.get("levels", []), document)
    return tomlkit.dumps(file)


def _write_levels(file: Any, before: list[TomlTable], document: TomlTable) -> None:
    """Give each level a line of its own, in the order of play, so that git can merge them."""
    top = _plain_table(file.unwrap(), "")
    old, new = ({e["id"]: _line(e) for e in entries} for entries in (before, document["levels"]))
    stated, order = _stated(top), list(new)
    # A key that a curve or a hand could give out again is retired, so no level inherits its stars.
    retired = {*old, *_deleted(top), *range(1, document.get("length", 0) + 1)} - new.keys()
    lines = {key: {"deleted": True} for key in sorted(retired) if key <= MAX_PACK_LEVELS} | new
    patch(file, top, top | {"format": PACK_FORMAT, "order": None, "deleted": None})
    if "levels" not in top:
        # Parsed whole, since tomlkit looks through all of a table for each line that is added.
        text = "".join(f"{key} = {inline_text(line)}\n" for key, line in lines.items())
        file["levels"] = tomlkit.parse(f"[levels]\n{text}")["levels"]
        lines = {}
    table = _child(file, "levels")
    spellings = {int(key): key for key in table}
    for key in stated.keys() - lines.keys():
        del table[spellings[key]]
    for key, line in lines.items():
        if key not in stated or line != old.get(key, stated[key]):
            table[spellings.get(key, str(key))] = inline(line)
    if body := _lines(table):
        _rearrange(body, order, list(stated))
    else:
        file["order"] = order


def _rearrange(lines: list[Any], order: list[int], earlier: list[int]) -> None:
    """Put the lines in `order`, each with the comments above it. The others stay as they were."""
    groups, comments = {}, []
    for key, item in lines:
        comments.append((key, item))
        if key:
            groups[int(key.key)], comments = comments, []
    ordered = arranged(groups, order, earlier, sorted(groups))
    lines[:] = [line for group in ordered for line in group] + comments


def _read_pack(text: str, name: str) -> TomlTable:
    return pack_document(parse_pack_source(text, PurePath(name).stem))


def _read_players(text: str, _name: str) -> TomlTable:
    """The weights are one thing, since half of one fit and half of another fit nothing."""
    weights = weights_file.parse_weights(text)
    return {"fit": (weights, str(_plain_table(decode_toml(text), "").get("note", "")))}


def _write_players(document: TomlTable, text: str, name: str) -> str:
    weights, note = document["fit"]
    if not text:
        return weights_file.weights_text(weights, note)
    (old_weights, old_note), file = _read_players(text, name)["fit"], tomlkit.parse(text)
    before = {"note": old_note, "weights": asdict(old_weights)}
    patch(file, before, {"note": note or None, "weights": asdict(weights)})
    return tomlkit.dumps(file)


KINDS = {
    CURVES: FileKind(256 * KIB, lambda text, _: curves_document(parse_curves(text)), _write_curves),
    "packs/*.toml": FileKind(MIB, _read_pack, _write_pack),
    PLAYERS: FileKind(weights_file.MAX_BYTES, _read_players, _write_players),
}
