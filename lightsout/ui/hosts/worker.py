"""Hosts the game in a worker of the player's own browser, under Pyodide: see scripts/worker.js."""

import json
import marshal
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from lightsout.errors import InputError
from lightsout.formats.pack_file import pack_path, read_pack
from lightsout.formats.settings import Settings
from lightsout.i18n import _
from lightsout.packs import VARIANTS, Pack, Variant
from lightsout.ui.game import GameStage


def download_on_first_use(folder: str, download: Callable[[str], Any]) -> None:
    """Fill in a mode's empty files as one of them is opened, for an import or for its levels.

    `download` gives a file of the zip as a JavaScript buffer, which is empty if it failed.
    """
    listed = json.loads(Path(folder, "late.json").read_bytes())
    late = {f"{folder}/{name}": file for name, file in listed.items()}

    def hear(event: str, details: tuple[Any, ...]) -> None:
        if event != "open" or not (file := late.get(str(details[0]))):
            return
        try:
            mode = marshal.loads(zlib.decompress(download(file).to_bytes()))
        except zlib.error:
            failure = _("A part of the game could not be downloaded. Check your connection.")
            raise InputError(failure) from None
        for name, content in mode.items():
            del late[f"{folder}/{name}"]
            Path(folder, name).write_bytes(content)

    sys.addaudithook(hear)


class _ClassicSets(Mapping[Variant, Pack]):
    """Each is read as it is first needed, since the export has checked them all."""

    def __init__(self, folder: Path) -> None:
        self._paths = {variant: pack_path(folder, variant.name) for variant in VARIANTS}
        self._read = cache(read_pack)

    def __getitem__(self, variant: Variant) -> Pack:
        return self._read(self._paths[variant])

    def __iter__(self) -> Iterator[Variant]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def host(settings: str) -> Callable[[str], str]:
    """Gives the function that answers the page. Settings, messages and answers are all JSON."""
    chosen = msgspec.json.decode(settings, type=Settings)
    stage = GameStage(_ClassicSets(Path(str(chosen.levels))), chosen)
    return lambda message: json.dumps(stage.receive(json.loads(message)))
