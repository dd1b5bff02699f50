"""The packs that a player can open. None is read until it is needed."""

from collections.abc import Iterable
from pathlib import Path

from lightsout.errors import InputError
from lightsout.formats.pack_file import pack_ids, pack_path, read_pack
from lightsout.packs import Pack


class PackLibrary:
    """The packs of a `levels` folder, and a designer's `drafts`, which stand in for them."""

    def __init__(self, folder: Path, drafts: Iterable[Pack] = ()) -> None:
        self._folder = folder
        self._read = {pack.id: pack for pack in drafts}
        self.faults: dict[str, str] = {}  # by id, why a pack could not be read

    def ids(self) -> list[str]:
        return sorted({*self._read, *pack_ids(self._folder)})

    def get(self, pack_id: str) -> Pack | None:
        """None if there is no such pack, or its file is faulty."""
        is_unread = pack_id not in self._read and pack_id not in self.faults
        if is_unread and pack_id in self.ids():
            try:
                self._read[pack_id] = read_pack(pack_path(self._folder, pack_id))
            except InputError as fault:
                self.faults[pack_id] = str(fault).removeprefix(f"{self._folder}/")
        return self._read.get(pack_id)

    def all(self) -> list[Pack]:
        self.faults.clear()  # a download that failed may work now
        return [pack for pack_id in self.ids() if (pack := self.get(pack_id))]
