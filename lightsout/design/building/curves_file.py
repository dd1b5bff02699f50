"""Reading `levels/curves.toml`, and changing it without losing a designer's comments."""

from collections.abc import Iterable
from dataclasses import asdict, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import tomlkit

from lightsout.board import Board
from lightsout.design.building.curves import MAX_SEED, Curves, SetCurves, TierCurve
from lightsout.errors import InputError, check_whole, located
from lightsout.formats.files import KIB, decode_toml, read_toml_text
from lightsout.formats.schema import check_format, converted
from lightsout.levels import LEVELS_PER_SET, TIERS, VARIANTS, Variant
from lightsout.paths import levels_folder
from lightsout.scoring import Thresholds

FORMAT = 1
MAX_BYTES = 256 * KIB

_TIER_DEFAULTS = {"bend": 0.0, "variation": 0.0, "symmetric": 0}


def curves_path(folder: Path | None = None) -> Path:
    return Path(folder or levels_folder()) / "curves.toml"


def read_source(folder: Path | None = None) -> str:
    return read_toml_text(curves_path(folder), MAX_BYTES)


def read_curves(folder: Path | None = None) -> Curves:
    """Read `curves.toml`, the design source of a `levels` folder."""
    text = read_source(folder)
    with located(curves_path(folder)):
        return parse_curves(text)


def parse_curves(text: str) -> Curves:
    document = decode_toml(text)
    check_format({_plain(k): value for k, value in document.items()}.get("format", FORMAT), FORMAT)
    top = _table(document, "", ["format", "seed", *(v.name for v in VARIANTS)], ["stars"])
    seed = converted(top["seed"], int, "seed")
    check_whole(seed, "seed", 0, MAX_SEED)
    stars = _table(top.get("stars", {}), "stars", [], ["three", "two"])
    return Curves(
        {variant: _set(top[variant.name], variant, seed) for variant in VARIANTS},
        converted(stars, Thresholds, "stars"),
    )


def _set(value: object, variant: Variant, seed: int) -> SetCurves:
    table, tiers, pins = _table(value, variant.name, TIERS, ["pins"]), {}, {}
    for tier in TIERS:
        key = f"{variant.name}.{tier}"
        given = _table(table[tier], key, ["clicks", "effort"], [*_TIER_DEFAULTS, "seed"])
        tiers[tier] = converted({**_TIER_DEFAULTS, "seed": seed, **given}, TierCurve, key)
    key = f"{variant.name}.pins"
    numbers = map(str, range(1, LEVELS_PER_SET + 1))
    for number, typed in _table(table.get("pins", {}), key, [], numbers).items():
        board = converted(typed, str, f"{key}.{number}")
        with located(f"{key}.{number}"):
            pins[int(number)] = Board.parse(board, rules=variant.rules)
    return SetCurves(tiers, dict(sorted(pins.items())))


def _plain(key: str) -> str:
    """Keys are read whatever their case, and a pin may be `04` as in a level's id."""
    return key.strip().lower().replace("×", "x").lstrip("0") or key


def _table(
    value: object, place: str, required: Iterable[str], optional: Iterable[str]
) -> dict[str, Any]:
    prefix, known, table = f"{place}." if place else "", [*required, *optional], {}
    for key, entry in converted(value, dict[str, Any], place).items():
        if (name := _plain(key)) in table:
            raise InputError(f"{prefix}{name} is given twice")
        if name not in known:
            close = get_close_matches(name, known, 1)
            advice = f"did you mean {close[0]}?" if close else f"use one of {', '.join(known)}"
            if place.endswith("pins"):
                advice = f"levels are numbered 1 to {LEVELS_PER_SET}"
            raise InputError(f"{prefix}{key[:40]} is not a known key; {advice}")
        table[name] = entry
    if missing := [name for name in required if name not in table]:
        raise InputError(f"{prefix}{missing[0]} is missing")
    return table


def edited_text(text: str, old: Curves, new: Curves) -> str:
    """`text` with the settings in which `new` differs from `old`. All else stays as written."""
    document = tomlkit.parse(text)
    for name, percent in asdict(new.stars).items():
        if percent != getattr(old.stars, name):
            _put(_child(document, "stars"), name, percent)
    for variant in VARIANTS:
        before, after = old.sets[variant], new.sets[variant]
        for tier in TIERS:
            for name in (field.name for field in fields(TierCurve)):
                if (value := getattr(after.tiers[tier], name)) != getattr(before.tiers[tier], name):
                    _put(_child(_child(document, variant.name), tier), name, value)
        for number in sorted({*before.pins, *after.pins}):
            if (board := after.pins.get(number)) != before.pins.get(number):
                pins = _child(_child(document, variant.name), "pins")
                _put(pins, str(number), board and str(board))
    return tomlkit.dumps(document)


def _spelling(table: Any, name: str) -> str:
    return next((str(key) for key in table if _plain(key) == name), name)


def _child(table: Any, name: str) -> Any:
    if (key := _spelling(table, name)) not in table:
        table[key] = {}
    return table[key]


def _put(table: Any, name: str, value: object) -> None:
    if value is None:
        table.pop(_spelling(table, name), None)
    else:
        table[_spelling(table, name)] = list(value) if isinstance(value, tuple) else value
