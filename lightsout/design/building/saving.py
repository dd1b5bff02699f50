"""Writing a `levels` folder. Everything is built before anything is written."""

from collections.abc import Mapping
from pathlib import Path

from lightsout.design.building.curves import Curves
from lightsout.design.building.curves_file import (
    curves_path,
    edited_text,
    parse_curves,
    read_curves,
    read_source,
)
from lightsout.design.building.generator import build
from lightsout.design.building.pack_generator import build_pack
from lightsout.design.building.pack_source import PackSource
from lightsout.design.building.pack_source_file import (
    MAX_BYTES,
    edited_source_text,
    parse_pack_source,
    source_ids,
    source_path,
)
from lightsout.errors import InputError, located
from lightsout.formats.files import read_toml_text, write_atomically
from lightsout.formats.level_file import set_path, set_text
from lightsout.formats.pack_file import pack_path, pack_text
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds


def holds_packs_alone(folder: Path) -> bool:
    """Whether this is a folder that only `lightsout packs new` has written to."""
    has_classic = curves_path(folder).exists() or (folder / "classic").exists()
    return (folder / "packs").is_dir() and not has_classic


def folder_stars(folder: Path) -> Thresholds:
    """The star thresholds of a folder's packs: those of its curves.toml, if it has one."""
    return read_curves(folder).stars if curves_path(folder).exists() else DEFAULT_THRESHOLDS


def rebuild(folder: Path) -> list[Path]:
    """Build the classic sets and the packs from the folder's sources; the files that changed."""
    sets = {} if holds_packs_alone(folder) else _set_texts(folder, read_source(folder))
    sources = {name: _pack_source_text(folder, name) for name in source_ids(folder)}
    return _write(sets | _pack_texts(folder, sources, folder_stars(folder)))


def save(folder: Path, old: Curves, new: Curves) -> list[Path]:
    """Make the changes from `old` to `new` in the sources, and rebuild; the files that changed.

    Only those changes are made, so whatever was saved since `old` was read is kept.
    """
    path = curves_path(folder)
    text = read_source(folder)
    with located(path):
        parse_curves(text)
    edited = edited_text(text, old, new)
    texts = ({path: edited} if edited != text else {}) | _set_texts(folder, edited)
    sources = {name: _pack_source_text(folder, name) for name in source_ids(folder)}
    for name in sorted(old.packs.keys() & new.packs.keys()):
        if old.packs[name] != new.packs[name]:
            sources[name] = _edited_pack(folder, old.packs[name], new.packs[name])
            texts[source_path(folder, name)] = sources[name]
    return _write(texts | _pack_texts(folder, sources, parse_curves(edited).stars))


def _pack_source_text(folder: Path, pack_id: str) -> str:
    return read_toml_text(source_path(folder, pack_id), MAX_BYTES)


def _edited_pack(folder: Path, old: PackSource, new: PackSource) -> str:
    name = old.pack.name
    text = _pack_source_text(folder, name)
    with located(source_path(folder, name)):
        now = parse_pack_source(text, name)
        # Two new levels could share a key, so two sequences are never merged.
        is_sequenced = (new.slots, new.deleted) != (old.slots, old.deleted)
        if is_sequenced and (now.slots, now.rules) != (old.slots, old.rules):
            raise InputError(
                "its levels have changed since it was opened; reload to see them, "
                "and then undo if yours are to replace them"
            )
        return edited_source_text(text, now, now.with_changes(old, new))


def _set_texts(folder: Path, source: str) -> dict[Path, str]:
    with located(curves_path(folder)):
        sets = build(parse_curves(source))
    return {set_path(folder, variant): set_text(found) for variant, found in sets.items()}


def _pack_texts(folder: Path, sources: Mapping[str, str], stars: Thresholds) -> dict[Path, str]:
    texts = {}
    for name, source in sources.items():
        with located(source_path(folder, name)):
            built = build_pack(parse_pack_source(source, name), stars)
        texts[pack_path(folder, name)] = pack_text(built)
    return texts


def _write(texts: Mapping[Path, str]) -> list[Path]:
    changed = {path: text for path, text in texts.items() if not _holds(path, text.encode())}
    write_atomically(changed)
    return list(changed)


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.stat().st_size == len(data) and path.read_bytes() == data
    except OSError:
        return False
