"""What the server checks before any player can meet it."""

import asyncio
import errno
import shutil
from pathlib import Path

import pytest

from lightsout.errors import InputError
from lightsout.formats.settings import Settings
from lightsout.serve.levels import ServedLevels
from tests.served import small_levels


@pytest.fixture
def folder(tmp_path):
    return small_levels(tmp_path)


def opened(folder):
    return ServedLevels(Settings(levels=str(folder)), folder.with_name("served"))


def test_a_fault_in_any_file_that_the_game_reads_stops_the_start(folder):
    """A new kind of level file fails this until the server checks it too."""
    design = ("curves.toml", "players.toml", "packs/*.toml", "races/*.cfg")
    sources = {path for pattern in design for path in folder.glob(pattern)}
    files = (path for path in sorted(folder.rglob("[!.]*.*")) if path not in sources)
    for path in {(path.parent, path.parent == folder and path): path for path in files}.values():
        good = path.read_bytes()
        path.write_bytes(good[:-20] + b"\n[")
        with pytest.raises(InputError) as refusal:
            opened(folder)
        assert str(refusal.value).startswith(f"{path}: ")
        path.write_bytes(good)


@pytest.mark.parametrize("lines", [0, 2])
def test_a_race_file_that_has_lost_whole_lines_is_refused(folder, lines):
    path = folder / "races/hard.jsonl"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:lines]))
    with pytest.raises(InputError, match=f"hard.jsonl: it has {lines} of the 3 races"):
        opened(folder)


def test_a_copy_stays_while_a_game_holds_it_and_a_cleared_one_is_made_again(folder):
    levels = opened(folder)
    held, first = levels.edition, levels.edition.folder
    (folder / "packs/shapes.json").unlink()
    asyncio.run(levels.refresh())
    assert (first / "levels/packs/shapes.json").exists()
    assert not Path(levels.edition.settings.levels, "packs/shapes.json").exists()
    del held
    assert not first.exists()

    shutil.rmtree(first.parent)
    asyncio.run(levels.refresh())
    assert Path(levels.edition.settings.levels, "economy.toml").exists()


def test_levels_that_met_a_full_disk_are_served_once_it_has_room(folder, monkeypatch, caplog):
    def fail(_source, copy):
        raise OSError(errno.ENOSPC, "No space left on device", copy)

    levels = opened(folder)
    (folder / "packs/shapes.json").unlink()
    with monkeypatch.context() as full:
        full.setattr(shutil, "copyfile", fail)
        for _ in range(3):
            asyncio.run(levels.refresh())
    assert "No space left" in levels.problem and str(folder.parent) not in levels.problem
    assert len(caplog.records) == 1

    asyncio.run(levels.refresh())
    assert not levels.problem
    assert not Path(levels.edition.settings.levels, "packs/shapes.json").exists()
