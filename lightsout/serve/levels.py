"""The levels that players get: a checked copy, renewed whenever the host's files change."""

import asyncio
import logging
import os
import shutil
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from lightsout.errors import InputError
from lightsout.formats.bundle_file import check_race_lengths, read_bundles
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.pack_file import read_classic, read_packs
from lightsout.formats.settings import Settings
from lightsout.paths import levels_folder

_SUFFIXES = (".json", ".jsonl", ".toml", ".cfg")

_log = logging.getLogger(__name__)

_Stamps = dict[str, tuple[int, int, int]]  # by path, a file's size and times of change


class _NotCopied(InputError):
    """The cause, such as a full disk, may pass without any change to the files."""


class Edition:
    """One copy of the files, which is deleted when nothing refers to it any more."""

    def __init__(self, settings: Settings, parent: Path) -> None:
        parent.mkdir(mode=0o700, exist_ok=True)
        self.folder = Path(tempfile.mkdtemp(dir=parent))
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        self.settings = replace(
            settings,
            levels=str(self.folder / "levels"),
            bundles=settings.bundles and str(self.folder / "bundles"),
        )

    def check(self) -> None:
        """Read all that the game would, so that no player meets a fault. Pars are not proved."""
        levels = self.folder / "levels"
        read_classic(levels)
        read_packs(levels)
        read_campaign(levels)
        races = self.folder / "bundles" if self.settings.bundles else levels / "races"
        tiers = {tier: list(bundles) for tier, bundles in read_bundles(races).items()}
        if not self.settings.bundles:
            check_race_lengths(races, tiers)


class ServedLevels:
    edition: Edition
    _seen: tuple[_Stamps, _Stamps]  # of the host's files and of the copy, when last checked

    def __init__(self, settings: Settings, folder: Path) -> None:
        """Makes the first copy, in `folder`. Raises InputError for a faulty file."""
        self.problem = ""  # why the host's files are not those served, without their folder
        self._settings, self._folder = settings, folder
        self._sources = {"levels": Path(settings.levels or levels_folder())}
        if settings.bundles:
            self._sources["bundles"] = Path(settings.bundles)
        self._refreshing: asyncio.Task[None] | None = None
        self._renew(self._look())

    async def refresh(self) -> None:
        """Serve the files as they are now, unless one is faulty. A crowd shares one look."""
        if not self._refreshing or self._refreshing.done():
            self._refreshing = asyncio.create_task(asyncio.to_thread(self._refresh))
        await asyncio.shield(self._refreshing)

    def _refresh(self) -> None:
        found = self._look()
        # Systems clear old temporary files, so the copy is watched too.
        if (found, _stamps(self.edition.folder)) == self._seen:
            return
        try:
            self._renew(found)
            if self.problem:
                _log.warning("The levels are sound again, and new visitors get them")
            self.problem = ""
        except Exception as fault:
            problem = f"serving the last good levels: {fault}"
            for name, source in self._sources.items():
                problem = problem.replace(str(source), name)
            if problem != self.problem:
                is_ours = not isinstance(fault, InputError)
                _log.error("Still serving the last good levels: %s", fault, exc_info=is_ours)
            self.problem = problem
            if not isinstance(fault, _NotCopied):
                self._seen = found, _stamps(self.edition.folder)

    def _look(self) -> _Stamps:
        found: _Stamps = {}
        for name, source in self._sources.items():
            found |= _stamps(source, self._settings.record, deep=name == "levels")
        return found

    def _renew(self, files: _Stamps) -> None:
        """The copy is what gets checked, since the files may change again meanwhile."""
        file = self._sources["levels"]
        try:
            edition = Edition(self._settings, self._folder)
            for name, source in self._sources.items():
                for file in filter(lambda path: path.is_relative_to(source), map(Path, files)):
                    copy = edition.folder / name / file.relative_to(source)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, copy)
                if source.is_dir():
                    (edition.folder / name).mkdir(exist_ok=True)
        except OSError as error:
            cause = f"{file}: cannot be copied to the temporary folder: {error.strerror}"
            raise _NotCopied(cause) from None
        try:
            edition.check()
        except InputError as fault:
            cause = str(fault)
            for name, source in self._sources.items():
                cause = cause.replace(str(edition.folder / name), str(source))
            raise InputError(cause) from None
        self.edition, self._seen = edition, (files, _stamps(edition.folder))


def _stamps(folder: Path, logs: str | None = None, *, deep: bool = True) -> _Stamps:
    """Of the files that the game might read. The folder of playtest logs is passed over."""
    found = {}
    for parent, folders, names in os.walk(folder, followlinks=True):
        inner = (name for name in folders if deep and not name.startswith("."))
        folders[:] = [name for name in inner if f"{parent}{os.sep}{name}" != logs]
        for name in names:
            if name.lower().endswith(_SUFFIXES) and not name.startswith("."):
                with suppress(OSError):
                    facts = os.stat(path := f"{parent}{os.sep}{name}")  # noqa: PTH116
                    found[path] = (facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns)
    return found
