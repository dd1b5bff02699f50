"""A start that goes wrong is over soon, says why, and leaves nothing behind."""

import asyncio
import os
import signal
import sys
from types import SimpleNamespace
from unittest import mock

import psutil
import pytest

from lightsout.formats.settings import Settings
from lightsout.serve import kernels, seats, server
from lightsout.serve.seats import Seats


class Levels:
    problem, edition = "", SimpleNamespace(settings=Settings())

    async def refresh(self):
        pass


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts one game in a kernel that is not forked, as on macOS and Windows."""
    monkeypatch.setattr(kernels, "CAN_FORK", False)
    monkeypatch.setattr(signal, "signal", lambda *_handler: None)  # Voilà would take SIGTERM

    async def visit():
        voila = server.GameServer("/", tmp_path)
        await voila.renderer.initialize()
        table = Seats(voila.start_game, Levels(), limit=1, idle_seconds=60)
        others = set(psutil.Process().children())
        page = await table.take(lambda: False)
        await table.close()
        assert set(psutil.Process().children()) <= others  # not even a zombie
        assert not any(tmp_path.iterdir())  # no socket or connection file
        return page

    with mock.patch.dict(os.environ):
        yield lambda: asyncio.run(visit())


def test_a_kernel_that_starts_afresh_shows_the_game(start):
    assert '"model_id"' in start()


@pytest.mark.parametrize(
    ("command", "patience", "cause"),
    [
        (["/nowhere/python"], 60, "No such file"),
        ([sys.executable, "-c", "pass"], 60, "ended before the game was shown"),
        ([sys.executable, "-c", "import time; time.sleep(60)"], 0.1, "did not answer"),
    ],
    ids=["missing", "dead", "silent"],
)
def test_a_kernel_that_fails_gives_no_game(start, monkeypatch, caplog, command, patience, cause):
    monkeypatch.setattr(kernels, "_LAUNCHER", command)
    monkeypatch.setattr(server, "START_SECONDS", patience)
    assert start() is None
    assert cause in caplog.text


def test_a_visitor_who_has_queued_too_long_gets_no_game(start, monkeypatch, caplog):
    monkeypatch.setattr(seats, "QUEUE_SECONDS", -1)
    assert start() is None
    assert "in the queue" in caplog.text


def test_seats_are_freed_when_dropped_never_taken_up_or_idle(monkeypatch):
    async def start_game(_kernel_id, _settings):
        return mock.Mock(is_alive=mock.AsyncMock()), "page"

    async def scenario():
        async def left_at(second):
            monkeypatch.setattr(seats, "monotonic", lambda: second)
            await table.sweep()
            seated["busy"].keep()
            seated["absent"].claim()
            return [name for name, seat in seated.items() if seat.id in table.occupied]

        table, hang_up = Seats(start_game, Levels(), limit=5, idle_seconds=600), mock.Mock()
        names = ("bare", "dropped", "absent", "idle", "busy")
        await asyncio.gather(*(table.take(lambda: False) for _ in names))
        seated = dict(zip(names, table.occupied.values(), strict=True))
        for name in ("dropped", "idle", "busy"):
            seated[name].connect(hang_up)
        seated["dropped"].disconnect(hang_up)
        assert len(await left_at(4)) == 5
        assert await left_at(6) == ["dropped", "absent", "idle", "busy"]
        assert await left_at(20) == ["absent", "idle", "busy"]
        assert await left_at(70) == ["idle", "busy"]
        assert await left_at(610) == ["busy"]
        hang_up.assert_called_once()

    monkeypatch.setattr(seats, "monotonic", lambda: 0)
    asyncio.run(scenario())
