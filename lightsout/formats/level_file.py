"""The former home of the classic sets' reader, until its last importers have moved."""

from pathlib import Path

from lightsout.formats.pack_file import pack_path, pack_text, read_classic  # noqa: F401
from lightsout.packs import Variant

set_text = pack_text


def set_path(folder: Path, variant: Variant) -> Path:
    return pack_path(folder, variant.name)
