"""Reading `levels/curves.toml`, and changing it without losing a designer's comments."""

from dataclasses import asdict, replace
from pathlib import Path

import tomlkit

from lightsout.board import Board
from lightsout.design.building.curve import MAX_SEED
from lightsout.design.building.curve_tables import put_curve, stated_curve
from lightsout.design.building.curves import Curves, SetCurves, TierCurve
from lightsout.design.building.kept import parse_kept
from lightsout.design.building.keys import child, known_table, plain, put
from lightsout.design.players.weights_file import read_weights
from lightsout.errors import check_whole, located
from lightsout.formats.files import KIB, decode_toml, read_toml_text
from lightsout.formats.schema import check_format, converted
from lightsout.packs import LEVELS_PER_SET, TIERS, VARIANTS, Variant
from lightsout.paths import levels_folder
from lightsout.scoring import Thresholds

FORMAT = 2
MAX_BYTES = 256 * KIB


def curves_path(folder: Path | None = None) -> Path:
    return Path(folder or levels_folder()) / "curves.toml"


def read_source(folder: Path | None = None) -> str:
    return read_toml_text(curves_path(folder), MAX_BYTES)


def read_curves(folder: Path | None = None) -> Curves:
    """Read `curves.toml`, the design source of a `levels` folder, and the folder's weights."""
    text, weights = read_source(folder), read_weights(folder)
    with located(curves_path(folder)):
        return replace(parse_curves(text), weights=weights)


def parse_curves(text: str) -> Curves:
    document = decode_toml(text)
    check_format({plain(k): value for k, value in document.items()}.get("format", FORMAT), FORMAT)
    top = known_table(
        document, "", ["format", "seed", *(v.name for v in VARIANTS)], ["stars", "kept"]
    )
    seed = converted(top["seed"], int, "seed")
    check_whole(seed, "seed", 0, MAX_SEED)
    stars = known_table(top.get("stars", {}), "stars", [], ["three", "two"])
    return Curves(
        {variant: _set(top[variant.name], variant, seed) for variant in VARIANTS},
        converted(stars, Thresholds, "stars"),
        kept=parse_kept(top.get("kept", {})),
    )


def _set(value: object, variant: Variant, seed: int) -> SetCurves:
    table, tiers, pins = known_table(value, variant.name, TIERS, ["pins", "breathers"]), {}, {}
    for tier in TIERS:
        key = f"{variant.name}.{tier}"
        given = stated_curve(table[tier], key)
        tiers[tier] = converted({"seed": seed, **given}, TierCurve, key)
    key = f"{variant.name}.pins"
    numbers = map(str, range(1, LEVELS_PER_SET + 1))
    advice = f"levels are numbered 1 to {LEVELS_PER_SET}"
    for number, typed in known_table(table.get("pins", {}), key, [], numbers, advice).items():
        board = converted(typed, str, f"{key}.{number}")
        with located(f"{key}.{number}"):
            pins[int(number)] = Board.parse(board, rules=variant.rules)
    key = f"{variant.name}.breathers"
    breathers = converted(table.get("breathers", []), list[int], key)
    for rest in breathers:
        check_whole(rest, f"a level in {key}", 1, LEVELS_PER_SET)
    return SetCurves(tiers, dict(sorted(pins.items())), frozenset(breathers))


def edited_text(text: str, old: Curves, new: Curves) -> str:
    """`text` with the settings in which `new` differs from `old`. All else stays as written."""
    document = tomlkit.parse(text)
    for name, percent in asdict(new.stars).items():
        if percent != getattr(old.stars, name):
            put(child(document, "stars"), name, percent)
    for variant in VARIANTS:
        before, after = old.sets[variant], new.sets[variant]
        for tier in TIERS:
            if after.tiers[tier] != before.tiers[tier]:
                table = child(child(document, variant.name), tier)
                put_curve(document, table, before.tiers[tier], after.tiers[tier], FORMAT)
        for number in sorted({*before.pins, *after.pins}):
            if (board := after.pins.get(number)) != before.pins.get(number):
                pins = child(child(document, variant.name), "pins")
                put(pins, str(number), board and str(board))
        if after.breathers != before.breathers:
            put(child(document, variant.name), "breathers", sorted(after.breathers) or None)
    return tomlkit.dumps(document)
