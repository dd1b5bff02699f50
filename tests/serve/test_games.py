"""A start that goes wrong is over soon, says why, and leaves nothing behind."""

import asyncio
import os
import signal
import sys
from unittest import mock

import pytest

from lightsout.serve import games, kernels, levels
from lightsout.serve.options import Options
from lightsout.serve.server import GameServer


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts one game in a kernel that is not forked, as on macOS and Windows."""
    for module in (games, kernels):
        monkeypatch.setattr(module, "CAN_FORK", False)
    monkeypatch.setattr(levels, "check_playable", lambda *_folder, **_options: None)
    monkeypatch.setattr(signal, "signal", lambda *_handler: None)  # Voilà would take SIGTERM

    async def visit():
        server = GameServer(Options("127.0.0.1", 0, "/", (), 1, 60), str(tmp_path))
        server.application()
        await server.games.open()
        page = await server.games.start(lambda: False)
        await server.games.close()
        assert all(path.is_dir() for path in tmp_path.iterdir())  # no socket or connection file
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
    monkeypatch.setattr(games, "START_SECONDS", patience)
    assert start() is None
    assert cause in caplog.text


def test_a_visitor_who_has_queued_too_long_gets_no_game(start, monkeypatch, caplog):
    monkeypatch.setattr(games, "QUEUE_SECONDS", 0)
    assert start() is None
    assert "in the queue" in caplog.text
