"""Writing a `levels` folder. Everything is built before anything is written."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from lightsout.design.building.curves import Curves
from lightsout.design.building.curves_file import (
    curves_path,
    edited_text,
    parse_curves,
    read_curves,
)
from lightsout.design.building.generator import build_set
from lightsout.design.building.pack_generator import build_pack
from lightsout.design.building.pack_source import PackSource
from lightsout.design.building.pack_source_file import (
    edited_source_text,
    parse_pack_source,
    source_path,
)
from lightsout.design.building.sources import Sources, holds_packs_alone, read_sources
from lightsout.design.waiting import announced
from lightsout.errors import InputError, located
from lightsout.formats.files import write_atomically
from lightsout.formats.level_file import set_path, set_text
from lightsout.formats.pack_file import pack_path, pack_text
from lightsout.packs import Pack, Variant
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds


def folder_stars(folder: Path) -> Thresholds:
    """The star thresholds of a folder's packs: those of its curves.toml, if it has one."""
    return read_curves(folder).stars if curves_path(folder).exists() else DEFAULT_THRESHOLDS


def pack_of(curves: Curves, pack_id: str) -> Pack:
    return build_pack(curves.packs[pack_id], curves.stars, curves.weights, curves.kept)


def rebuild(folder: Path) -> list[Path]:
    """Build the classic sets and the packs from the folder's sources; the files that changed."""
    sources = read_sources(folder, classic=not holds_packs_alone(folder))
    return _write(_built_texts(folder, sources.curves), sources)


def save(folder: Path, old: Curves, new: Curves) -> list[Path]:
    """Make the changes from `old` to `new` in the sources, and rebuild; the files that changed.

    Only those changes are made, so whatever was saved since `old` was read is kept.
    """
    sources = read_sources(folder)
    edited = edited_text(sources.curves_text, old, new)
    texts = {curves_path(folder): edited} if edited != sources.curves_text else {}
    with located(curves_path(folder)):
        stated = parse_curves(edited)
    curves = replace(sources.curves, sets=stated.sets, stars=stated.stars)
    for name in sorted(old.packs.keys() & new.packs.keys()):
        if old.packs[name] != new.packs[name]:
            with located(path := source_path(folder, name)):
                texts[path] = _edited_pack(sources, old.packs[name], new.packs[name])
                curves = curves.with_pack(parse_pack_source(texts[path], name))
    return _write(texts | _built_texts(folder, curves), sources)


def _edited_pack(sources: Sources, old: PackSource, new: PackSource) -> str:
    if (now := sources.curves.packs.get(old.pack.name)) is None:
        raise InputError("cannot be read: it has been deleted since it was opened")
    # Two new levels could share a key, so two sequences are never merged.
    is_sequenced = (new.slots, new.deleted) != (old.slots, old.deleted)
    if is_sequenced and (now.slots, now.rules) != (old.slots, old.rules):
        raise InputError(
            "its levels have changed since it was opened; reload to see them, "
            "and then undo if yours are to replace them"
        )
    return edited_source_text(sources.pack_texts[old.pack.name], now, now.with_changes(old, new))


def _built_texts(folder: Path, curves: Curves) -> dict[Path, str]:
    texts, names = {}, list[Variant | str]([*curves.sets, *curves.packs])
    for name in announced("Rebuilding the levels", names):
        if isinstance(name, str):
            with located(source_path(folder, name)):
                texts[pack_path(folder, name)] = pack_text(pack_of(curves, name))
        else:
            with located(curves_path(folder)):
                texts[set_path(folder, name)] = set_text(build_set(curves, name))
    return texts


def _write(texts: Mapping[Path, str], sources: Sources) -> list[Path]:
    changed = {path: text for path, text in texts.items() if not _holds(path, text.encode())}
    write_atomically({**sources.records, **changed})
    return list(changed)


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.stat().st_size == len(data) and path.read_bytes() == data
    except OSError:
        return False
