"""All the design sources of a `levels` folder, read together."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from lightsout.design.building.curves import Curves
from lightsout.design.building.curves_file import curves_path, parse_curves, read_source
from lightsout.design.building.earlier_builds import kept_path, read_earlier_builds
from lightsout.design.building.keys import stated_format
from lightsout.design.building.pack_source_file import (
    MAX_BYTES,
    parse_pack_source,
    source_ids,
    source_path,
)
from lightsout.design.players.weights_file import read_weights
from lightsout.errors import located
from lightsout.formats.files import read_toml_text
from lightsout.scoring import DEFAULT_THRESHOLDS


@dataclass(frozen=True)
class Sources:
    curves: Curves  # with the packs, the weights and the kept boards
    curves_text: str
    pack_texts: Mapping[str, str]  # by id
    records: Mapping[Path, str]  # what is to be written with the next build


def holds_packs_alone(folder: Path) -> bool:
    """Whether this is a folder that only `lightsout packs new` has written to."""
    has_classic = curves_path(folder).exists() or (folder / "classic").exists()
    return (folder / "packs").is_dir() and not has_classic


def read_sources(folder: Path, *, classic: bool = True) -> Sources:
    """Read a folder. Without `classic`, it may lack `curves.toml`, and then has no sets."""
    earlier, curves, text = read_earlier_builds(folder), Curves({}, DEFAULT_THRESHOLDS), ""
    known = set(earlier.read)
    if classic or curves_path(folder).exists():
        text = read_source(folder)
        with located(curves_path(folder)):
            curves = parse_curves(text)
        for variant in curves.sets if stated_format(text) == 1 else ():
            earlier.take_set(folder, curves, variant)
    packs, texts = {}, {}
    for name in source_ids(folder):
        texts[name] = read_toml_text(path := source_path(folder, name), MAX_BYTES)
        with located(path):
            packs[name] = parse_pack_source(texts[name], name)
        if stated_format(texts[name]) == 1:
            earlier.take_pack(folder, packs[name])
    kept, weights = {**curves.kept, **earlier.kept}, read_weights(folder)
    records = {kept_path(folder): earlier.text} if earlier.read != known else {}
    return Sources(replace(curves, packs=packs, weights=weights, kept=kept), text, texts, records)
