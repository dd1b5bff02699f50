"""Writing a `levels` folder. Everything is built before anything is written."""

from collections.abc import Mapping
from pathlib import Path

from lightsout.design.building.curves import Curves
from lightsout.design.building.curves_file import (
    curves_path,
    edited_text,
    parse_curves,
    read_source,
)
from lightsout.design.building.generator import build
from lightsout.errors import located
from lightsout.formats.files import write_atomically
from lightsout.formats.level_file import set_path, set_text


def rebuild(folder: Path) -> list[Path]:
    """Build the sets from the folder's curves.toml; the files that changed."""
    return _build_and_write(folder, read_source(folder), {})


def save(folder: Path, old: Curves, new: Curves) -> list[Path]:
    """Make the changes from `old` to `new` in curves.toml, and rebuild; the files that changed.

    Only those changes are made, so whatever was saved since `old` was read is kept.
    """
    path = curves_path(folder)
    text = read_source(folder)
    with located(path):
        parse_curves(text)
    edited = edited_text(text, old, new)
    return _build_and_write(folder, edited, {path: edited} if edited != text else {})


def _build_and_write(folder: Path, source: str, also: Mapping[Path, str]) -> list[Path]:
    with located(curves_path(folder)):
        sets = build(parse_curves(source))
    built = {set_path(folder, variant): set_text(found) for variant, found in sets.items()}
    changed = {**also, **{path: text for path, text in built.items() if not _holds(path, text)}}
    write_atomically(changed)
    return list(changed)


def _holds(path: Path, text: str) -> bool:
    try:
        return path.stat().st_size == len(text) and path.read_bytes() == text.encode()
    except OSError:
        return False
