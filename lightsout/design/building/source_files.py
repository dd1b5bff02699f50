"""The design sources as files and as documents: `curves.toml`, `packs/ID.toml`, `players.toml`.

A document here is a source in one spelling, with every default filled in, so that two files which
mean the same have one document. Writing changes a file only where its document has changed.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path, PurePath
from typing import Any

import tomlkit

from lightsout import Board, Rules, packs
from lightsout.design.building import source as sources
from lightsout.design.building.draft import FileKind, present
from lightsout.design.building.measures import CURVE_SETTINGS, MEASURES
from lightsout.design.building.merging import arranged
from lightsout.design.building.search import requirements
from lightsout.design.building.source import MAX_KEY, Curve, Curves, PackSlot, PackSource, Stretch
from lightsout.design.players import weights_file
from lightsout.errors import InputError, check_whole, located
from lightsout.formats import rules_schema
from lightsout.formats import toml_tables as toml
from lightsout.formats.files import KIB, MIB, converted, decode_toml, read_toml_text
from lightsout.formats.toml_tables import TomlTable, known_table, patch, plain_table
from lightsout.packs import LEVELS_PER_SET, MAX_PACK_LEVELS, TIERS, VARIANTS, Variant
from lightsout.paths import levels_folder
from lightsout.scoring import Thresholds

CURVES = "curves.toml"
FORMAT = 3  # of curves.toml, and of a pack's source

_CURVE_OPTIONS = ("bend", "variation", "symmetric", "seed")
# The format that brought each key of a curve. All the others came with the newest.
_SINCE = dict.fromkeys(("clicks", "effort", *_CURVE_OPTIONS), 1) | {"surprisal": 2, "win_rate": 2}
_TOP_KEYS = ("description", "length", "order", "deleted", "stars", "curve", "levels")
_RULES_KEYS = ("size", *rules_schema.RULE_NAMES, "outline")
_LEVEL_KEYS = ("board", "step", "breather", "deleted", *_RULES_KEYS)
# On a grid, a board of another size is more likely a slip, so there the level must say so.
_SIZED_BY_BOARD = ("hex", "triangles", "cube")
_SIGNPOST = re.compile(r"# (\d+) to \d+")  # among a classic set's pins
_NEW_PACK = f"""\
# A pack's design source. Change it here or in the tuner, then: lightsout levels build
# [levels] has a line for each level, in the order of play. The curve fills in those with no board.
format = {FORMAT}
"""


def source_name(pack_id: str) -> str:
    """The file that holds a pack's source, within its `levels` folder."""
    return CURVES if packs.variant_of(pack_id) else f"packs/{pack_id}.toml"


def holds_packs_alone(folder: Path) -> bool:
    """Whether this is a folder that only `lightsout packs new` has written to."""
    has_classic = (folder / CURVES).exists() or (folder / "classic").exists()
    return (folder / "packs").is_dir() and not has_classic


def stated_format(text: str) -> int:
    """The format of a source that has been read without fault."""
    return converted(plain_table(decode_toml(text))["format"], int)


def _text(table: TomlTable, key: str) -> str:
    return converted(table.get(key, ""), str, key).strip()


def _stars(table: object) -> Thresholds:
    return converted(known_table(table, "stars", [], ["three", "two"]), Thresholds, "stars")


def _curve(value: object, place: str, **defaults: object) -> Curve:
    """Any other key with a list is the measure aimed at, which may be a designer's own."""
    table = plain_table(value, place)
    own = [k for k, v in table.items() if k not in CURVE_SETTINGS and isinstance(v, list)]
    known = [*CURVE_SETTINGS[1:], *MEASURES, *(own if "clicks" in table else ())]
    given = known_table(value, place, ["clicks"], known)
    if not (aimed := [name for name in given if name not in CURVE_SETTINGS]):
        raise InputError(f"{place}.effort is missing; give that, surprisal or another measure")
    if len(aimed) > 1:
        raise InputError(f"{place}: a curve aims at {aimed[0]} or at {aimed[1]}; delete one")
    span = converted(given.pop(aimed[0]), tuple[float, float], f"{place}.{aimed[0]}")
    wanted = plain_table(given.pop("require", {}), f"{place}.require")
    curve = converted(defaults | given | {"aim": aimed[0], "span": span}, Curve, place)
    with located(f"{place}.require"):
        return replace(curve, require=requirements(wanted))


def _curve_table(curve: Curve) -> TomlTable:
    def written(*ends: float) -> list[float]:
        return [int(end) if float(end).is_integer() else end for end in ends]

    options = {name: getattr(curve, name) for name in _CURVE_OPTIONS}
    required = {name: written(low, high) for name, low, high in curve.require}
    rare = present({"require": required or None, "no_shifts": curve.no_shifts or None})
    return {"clicks": list(curve.clicks), curve.aim: written(*curve.span), **options, **rare}


def read_curves(folder: Path | None = None) -> Curves:
    """Read `curves.toml`, the design source of the classic sets, and the folder's weights."""
    path = Path(folder or levels_folder()) / CURVES
    text, weights = read_toml_text(path, KINDS[CURVES].limit), weights_file.read_weights(folder)
    with located(path):
        return replace(parse_curves(text), weights=weights)


def parse_curves(text: str) -> Curves:
    required = ["seed", *(variant.name for variant in VARIANTS)]
    return curves_of(toml.top_table(text, FORMAT, required, ["stars", "kept"]))


def curves_of(top: TomlTable) -> Curves:
    """From the document of `curves.toml`, or from the file's own table."""
    check_whole(seed := converted(top.get("seed", 1), int, "seed"), "seed", 0, sources.MAX_SEED)
    sets = {variant.name: _classic_set(top[variant.name], variant, seed) for variant in VARIANTS}
    return Curves(sets, _stars(top.get("stars", {})), kept=kept_of(top))


def kept_of(top: TomlTable) -> sources.Kept:
    entries = converted(top.get("kept", {}), dict[str, tuple[str, str]], "kept")
    return {(name.strip().lower(), mark): board for name, (mark, board) in entries.items()}


def kept_table(kept: sources.Kept) -> TomlTable:
    return {level: [mark, board] for (level, mark), board in kept.items()}


def _classic_set(value: object, variant: Variant, seed: int) -> PackSource:
    name, keys, tiers, pins = variant.name, range(1, LEVELS_PER_SET + 1), [], {}
    table = known_table(value, name, TIERS, ["pins", "breathers"])
    for tier, first in zip(TIERS, keys[:: packs.LEVELS_PER_TIER], strict=True):
        curve = _curve(table[tier], f"{name}.{tier}", seed=seed)
        with located(f"{name}.{tier}"):
            tiers.append(Stretch(tier, curve, range(first, first + packs.LEVELS_PER_TIER), name))
    advice = f"levels are numbered 1 to {LEVELS_PER_SET}"
    stated = known_table(table.get("pins", {}), f"{name}.pins", [], map(str, keys), advice)
    for key, typed in stated.items():
        with located(f"{name}.pins.{key}"):
            pins[int(key)] = Board.parse(converted(typed, str), rules=variant.rules)
    breathers = converted(table.get("breathers", []), frozenset[int], f"{name}.breathers")
    for rest in breathers:
        check_whole(rest, f"a level in {name}.breathers", 1, LEVELS_PER_SET)
    slots = tuple(PackSlot(n, n, pins.get(n), breather=n in breathers) for n in keys)
    return PackSource(name, variant.title, variant.rules, slots, tuple(tiers))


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


@lru_cache(maxsize=8)
def _read_curves(text: str, _name: str) -> TomlTable:
    return curves_document(parse_curves(text))


def _write_curves(document: TomlTable, text: str, name: str) -> str:
    before: TomlTable = {**_read_curves(text, name), "format": stated_format(text)}
    used = (key for variant in VARIANTS for tier in TIERS for key in document[variant.name][tier])
    needed = max(before["format"], *(_SINCE.get(key, FORMAT) for key in used))
    file = patch(tomlkit.parse(text.rstrip("\n") + "\n"), before, document | {"format": needed})
    for set_id in (variant.name for variant in VARIANTS):
        old, new, table = before[set_id], document[set_id], toml.child(file, set_id)
        if old["breathers"] and not new["breathers"]:
            patch(table, {"breathers": True}, {})
        for key in sorted(new["pins"].keys() - old["pins"].keys(), key=int):
            _place_pin(toml.plain_lines(toml.child(table, "pins")), key)
    return tomlkit.dumps(file)


def _place_pin(lines: list[Any], key: str) -> None:
    """Move a new pin to its place by number, where git sees it apart from pins further off."""

    def number_of(line: Any) -> int:
        signpost = _SIGNPOST.match(line[1].as_string())
        return int(line[0].key if line[0] else signpost[1] if signpost else MAX_KEY)

    if lines:
        pin = lines.pop([line[0] and line[0].key for line in lines].index(key))
        earlier = [n for n, line in enumerate(lines, 1) if number_of(line) <= int(key)]
        lines.insert(max(earlier, default=0), pin)


def parse_pack_source(text: str, pack_id: str) -> PackSource:
    return _pack(toml.top_table(text, FORMAT, ["title", "rules"], _TOP_KEYS), pack_id)


def pack_of(document: TomlTable, pack_id: str) -> PackSource:
    lines = {str(key): line for key, line in _level_lines(document).items()}
    return _pack({**document, "format": FORMAT, "levels": lines}, pack_id)


def _pack(top: TomlTable, pack_id: str) -> PackSource:
    given = known_table(top["rules"], "rules", [], _RULES_KEYS)
    with located("rules"):
        rules = rules_schema.read_rules(given)
    source = PackSource(pack_id, _text(top, "title"), rules, description=_text(top, "description"))
    if ("curve" in top) != ("length" in top):
        raise InputError("a curve and its length go together; a list of boards has neither")
    length = converted(top.get("length", 0), int, "length")
    if "curve" in top:
        curve = _curve(top["curve"], "curve")
        with located("length"):
            packs.check_length(length)
        with located("curve"):
            source = source.with_curve(curve, length)
    slots, (stated, deleted) = {slot.key: slot for slot in source.slots}, _stated(top)
    for key, own in stated.items():
        # The empty lines of a curve that has been shortened stand for nothing.
        if key not in deleted and (own or not length):
            with located(f"levels.{key}"):
                slots[key] = _slot(key, own, rules, _text(given, "goal"), length)
    order = _order(top, slots.keys() - deleted, list(stated))
    packs.check_length(len(order))
    stars = _stars(top["stars"]) if "stars" in top else None
    return replace(source, slots=tuple(slots[key] for key in order), stars=stars)


def _stated(top: TomlTable) -> tuple[dict[int, TomlTable], set[int]]:
    """What each line under [levels] says, by key, and the keys that are retired."""
    stated, deleted = {}, converted(top.get("deleted", []), set[int], "deleted")
    for key in deleted:
        check_whole(key, "a key in deleted", 1, MAX_KEY)
    for name, entry in plain_table(top.get("levels", {}), "levels").items():
        place, is_short = f"levels.{name[:40]}", len(name) <= len(str(MAX_KEY))
        if not (name.isascii() and name.isdigit() and is_short and int(name)):
            raise InputError(f"{place}: a level's key is a whole number from 1 to {MAX_KEY:,}")
        written = entry if isinstance(entry, dict) else {"board": entry}
        own = stated[int(name)] = known_table(written, place, [], _LEVEL_KEYS)
        if converted(own.get("deleted", False), bool, f"{place}.deleted"):
            deleted.add(int(name))
    return stated, deleted


def _slot(key: int, own: TomlTable, shared: Rules, shared_goal: str, length: int) -> PackSlot:
    text = _text(own, "board")
    fields = {name: own[name] for name in _RULES_KEYS if name in own and name != "goal"}
    if text and str(own.get("layout", shared.layout.kind)).strip().lower() in _SIZED_BY_BOARD:
        fields.setdefault("outline", text)
    rules = rules_schema.level_rules(shared, fields) if fields else shared
    packs.check_fits(rules)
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


def _own_step(key: int, length: int) -> int | None:
    return key if key <= length else None


def _order(top: TomlTable, keys: set[int], lines: list[int]) -> list[int]:
    """The order of play: `order`, or that of the lines, or before format 3 that of the keys."""
    if "order" not in top:
        stated = [key for key in lines if key in keys and converted(top["format"], int) == FORMAT]
        # A level with no line follows the one with the key before its own.
        return arranged({key: key for key in keys}, stated, sorted(keys))
    order = converted(top["order"], list[int], "order")
    if twice := [key for key, count in Counter(order).items() if count > 1]:
        raise InputError(f"order: {twice[0]} is listed twice")
    if unknown := set(order) - keys:
        raise InputError(f"order: no level has the key {min(unknown)}")
    if missing := keys - set(order):
        raise InputError(f"order: {min(missing)} is missing; list it here, or in deleted")
    return order


def pack_document(source: PackSource) -> TomlTable:
    rules, stretch = source.rules, next(iter(source.stretches), None)
    length = len(stretch.keys) if stretch else 0
    document = {
        "title": source.title,
        "description": source.description,
        "length": length or None,
        "rules": rules_schema.written_rules(rules),
        "stars": source.stars and asdict(source.stars),
        "curve": stretch and _curve_table(stretch.curve),
        "levels": [_entry(slot, rules, length) for slot in source.slots],
    }
    return present(document)


def _entry(slot: PackSlot, shared: Rules, length: int) -> TomlTable:
    board = slot.board
    entry: TomlTable = {"id": slot.key, "board": board and str(board)}
    if own := slot.rules:
        entry |= rules_schema.level_fields(shared, own)
        # A board's own text can add holes, but cannot take the pack's away.
        inherited = shared.holes if own.layout == shared.layout else frozenset()
        if not own.holes >= inherited if board else own.holes != inherited:
            entry["outline"] = rules_schema.outline_text(own)
        if board and own.layout.kind in _SIZED_BY_BOARD:
            entry |= {"size": None, "outline": None}
        if own.goal or shared.goal:
            entry["goal"] = rules_schema.stored_rules(own).goal or "off"
    step = None if slot.step == _own_step(slot.key, length) else slot.step
    return present(entry | {"step": step, "breather": slot.breather or None})


def _level_lines(document: TomlTable, earlier: Iterable[int] = ()) -> dict[int, TomlTable | str]:
    """What stands under [levels] for each level, and then for the `earlier` keys that are gone."""
    lines: dict[int, TomlTable | str] = {}
    for entry in document.get("levels", ()):
        own = {name: value for name, value in entry.items() if name != "id"}
        lines[entry["id"]] = own["board"] if own.keys() == {"board"} else own
    # A key that a curve or a hand could give out again is retired, so no level inherits its stars.
    retired = {*earlier, *range(1, document.get("length", 0) + 1)} - lines.keys()
    return {key: {"deleted": True} for key in sorted(retired) if key <= MAX_PACK_LEVELS} | lines


@lru_cache(maxsize=128)
def _read_pack(text: str, name: str) -> TomlTable:
    return pack_document(parse_pack_source(text, PurePath(name).stem))


def write_pack(document: TomlTable, text: str = "", name: str = "") -> str:
    before = _read_pack(text, name) if text else {}
    file = tomlkit.parse((text or _NEW_PACK).rstrip("\n") + "\n")
    patch(file, before | {"levels": True}, document | {"levels": True})
    is_newer = "stars" in document or document.get("curve", {}).keys() - _SINCE.keys()
    if is_newer or any(before.get(key) != document.get(key) for key in ("levels", "length")):
        _write_levels(file, before, document)
    return tomlkit.dumps(file)


def _write_levels(file: Any, before: TomlTable, document: TomlTable) -> None:
    """Give each level a line of its own, in the order of play, so that git can merge them."""
    top, old = plain_table(file.unwrap()), _level_lines(before | {"length": 0})
    (stated, deleted), order = _stated(top), [entry["id"] for entry in document["levels"]]
    lines = _level_lines(document, [*old, *deleted])
    patch(file, top, top | {"format": FORMAT, "order": None, "deleted": None})
    if "levels" not in top:
        # Parsed whole, since tomlkit looks through all of a table for each line that is added.
        text = "".join(f"{key} = {toml.inline_text(line)}\n" for key, line in lines.items())
        file["levels"], lines = tomlkit.parse(f"[levels]\n{text}")["levels"], {}
    table = toml.child(file, "levels")
    spellings = {int(key): key for key in table}
    for key in stated.keys() - lines.keys():
        del table[spellings[key]]
    for key, line in lines.items():
        if key not in stated or line != old.get(key, stated[key]):
            table[spellings.get(key, str(key))] = toml.inline(line)
    if body := toml.plain_lines(table):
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


KINDS = {
    CURVES: FileKind(256 * KIB, _read_curves, _write_curves),
    "packs/*.toml": FileKind(MIB, _read_pack, write_pack),
    # The weights are one thing, since half of one fit and half of another fit nothing.
    weights_file.WEIGHTS_FILE: FileKind(
        weights_file.MAX_BYTES,
        lambda text, _name: {"fit": weights_file.parse_weights(text)},
        lambda document, text, _name: weights_file.weights_text(text, *document["fit"]),
    ),
}
