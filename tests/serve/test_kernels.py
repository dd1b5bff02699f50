"""Starting kernels. A start that goes wrong is over soon, says why, and leaves nothing behind."""

import asyncio
import json
import sys
from types import SimpleNamespace

import psutil
import pytest

from lightsout.formats.settings import Settings
from lightsout.serve import kernels, seats
from lightsout.serve.seats import Seats
from tests.served import is_alive

PROBE = """
import os, random, secrets, sys, types, numpy, lightsout
modes = [f"lightsout.ui.screens.{mode}" for mode in ("practice", "make", "learn", "campaign")]
found = {"shared": hasattr(lightsout, "left_behind"), "modes": set(modes) <= set(sys.modules)}
found["own"] = random.random(), numpy.random.random(), secrets.token_hex(8), os.getpid()
lightsout.left_behind = True
try: found["flood"] = len(bytes(2**29))
except MemoryError: found["flood"] = "refused"
types.SimpleNamespace(_repr_mimebundle_=lambda: found)
"""
# The warm parent, whose first fork fails.
SHORT_OF_MEMORY = """
import os
from lightsout.serve import warm_parent
def fail(fork=os.fork):
    os.fork = fork
    raise OSError(12, "No memory")
os.fork = fail
warm_parent.main()
"""


class Levels:
    problem, edition = "", SimpleNamespace(settings=Settings())

    async def refresh(self):
        pass


def start():
    """One visitor's seat, in a kernel that is not forked, as on macOS and Windows."""

    async def visit():
        table = Seats(launcher := kernels.Launcher(), Levels(), limit=1, idle=60)
        seat = await table.take(lambda: False)
        await table.close()
        await launcher.close()
        return seat

    before = psutil.Process().children()
    seat = asyncio.run(visit())
    assert set(psutil.Process().children()) <= set(before)
    return seat


def test_a_kernel_that_starts_afresh_shows_the_game():
    assert "model_id" in start().output["application/vnd.jupyter.widget-view+json"]


@pytest.mark.parametrize(
    ("command", "patience", "cause"),
    [
        (["/nowhere/python"], 60, "No such file"),
        ([sys.executable, "-c", "pass"], 60, "ended before the game was shown"),
        ([sys.executable, "-c", "import time; time.sleep(600)"], 0.1, "did not answer"),
    ],
    ids=["missing", "dead", "silent"],
)
def test_a_kernel_that_fails_gives_no_game(monkeypatch, caplog, command, patience, cause):
    monkeypatch.setattr(kernels, "_PYTHON", command)
    monkeypatch.setattr(seats, "START_SECONDS", patience)
    assert start() is None
    assert cause in caplog.text


def test_a_visitor_who_has_queued_too_long_gets_no_game(monkeypatch, caplog):
    monkeypatch.setattr(seats, "QUEUE_SECONDS", -1)
    assert start() is None
    assert "in the queue" in caplog.text


def test_seats_are_freed_when_dropped_never_taken_up_or_idle(monkeypatch):
    class Kernel:
        has_ended = False

        async def ask(self, _request):
            return b"{}"

        def stop(self):
            self.has_ended = True

    async def launch():
        return Kernel()

    def left_at(second):
        monkeypatch.setattr(seats, "monotonic", lambda: second)
        table.sweep()
        seated["busy"].keep()
        seated["absent"].claim()
        return [name for name, seat in seated.items() if not seat.kernel.has_ended]

    def hang_up():
        pass

    monkeypatch.setattr(seats, "monotonic", lambda: 0)
    table = Seats(SimpleNamespace(launch=launch), Levels(), limit=5, idle=600)
    names = ("bare", "dropped", "absent", "idle", "busy")
    seated = {name: asyncio.run(table.take(lambda: False)) for name in names}
    for name in ("dropped", "idle", "busy"):
        seated[name].connect(hang_up)
    seated["dropped"].disconnect(hang_up)
    assert len(left_at(4)) == 5
    assert left_at(6) == ["dropped", "absent", "idle", "busy"]
    assert left_at(20) == ["absent", "idle", "busy"]
    assert left_at(70) == ["idle", "busy"]
    assert (left_at(610), table.taken) == (["busy"], 1)


if sys.platform == "linux":

    def test_forked_kernels_have_every_mode_share_nothing_and_cannot_take_all_memory(
        monkeypatch, tmp_path
    ):
        """The warm parent outlives a failed fork, and one that has ended is started again."""
        cells = [{"cell_type": "code", "source": PROBE}]
        (notebook := tmp_path / "probe.ipynb").write_text(json.dumps({"cells": cells}))

        async def probe(launcher):
            kernel = await launcher.launch()
            found = json.loads(await kernel.ask(json.dumps([str(notebook), {}]).encode()))
            process = psutil.Process(found["own"][-1])
            kernel.stop()
            while is_alive(process):
                await asyncio.sleep(0.01)
            return found

        async def scenario():
            monkeypatch.setattr(kernels, "_PYTHON", [sys.executable, "-c", "pass"])
            launcher = kernels.ForkingLauncher()
            launcher._parent.wait()
            monkeypatch.setattr(kernels, "_PYTHON", [sys.executable, "-c", SHORT_OF_MEMORY])
            try:
                with pytest.raises(OSError, match="no kernel could be started: No memory"):
                    await launcher.launch()
                return await probe(launcher), await probe(launcher)
            finally:
                await launcher.close()

        first, second = asyncio.run(scenario())
        assert len({*first.pop("own"), *second.pop("own")}) == 8
        assert first == second == {"shared": False, "modes": True, "flood": "refused"}
