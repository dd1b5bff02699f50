"""What a visitor can and cannot do, and how the server starts and stops."""

import asyncio
import http.client
import resource
import signal
import socket
import urllib.request

import pytest
from tornado.httpclient import HTTPClientError
from typer.testing import CliRunner
from websockets import ConnectionClosed

from lightsout.cli import app
from lightsout.export.archive import zipped
from lightsout.serve import run, seats
from lightsout.serve.door import make_room
from lightsout.serve.seats import Seats
from tests.served import Served, wait_until
from tests.wire import BINARY, JSON, WirePlayer

LEVEL = "4x4_2state_30"


@pytest.fixture(scope="module")
def served():
    with Served("--max-players", 3, "--frame-ancestor", "HTTPS://Portal.example/") as server:
        yield server


def request(served, path, method="GET"):
    connection = http.client.HTTPConnection("127.0.0.1", served.port, timeout=30)
    connection.request(method, path)
    return connection.getresponse()


@pytest.mark.parametrize(
    "path",
    [
        "/game.ipynb",
        "/voila/files/game.ipynb",
        "/voila/files/nginx.conf",
        "/voila/render/game.ipynb",
        "/voila/templates/lightsout/index.html.j2",
        "/voila/static/../../../../../../../sdk/mesa-client.js",
        "/voila/static/%2e%2e/%2e%2e/lab/static/x.js",
        "/voila/static//etc/x.js",
        "/voila/labextensions/%00.js",
        "/api/contents",
        "/api/kernels",
        "/api/kernelspecs",
    ],
)
def test_no_other_route_answers_or_starts_a_kernel(served, path):
    assert request(served, path).status == 404
    assert served.health() == {"status": "ok", "players": 0, "max_players": 3}


@pytest.mark.parametrize("protocol", [BINARY, JSON], ids=["binary", "json"])
def test_a_visitor_cannot_run_code_or_see_another_player(served, tmp_path, protocol):
    async def scenario():
        ada, ben = [await WirePlayer.join(served.url, protocol) for _ in range(2)]
        await ada.hello(level=LEVEL)
        await ada.act("cell:0:0")
        code = f"open({str(tmp_path / 'ran')!r}, 'w')"
        for channel in ("shell", "control"):
            await ben.send("execute_request", {"code": code, "silent": False}, channel)
            await ben.send("inspect_request", {"code": code, "cursor_pos": 1}, channel)
        await ben.send("comm_msg", {"comm_id": ada.widget_id, "data": {"method": "request_state"}})
        await ben.hello(level=LEVEL)
        assert "Moves: 0" in ben.html
        assert ben.heard <= {"comm_msg", "status", "stream"}
        await ada.act("cell:0:0")
        assert "Moves: 2" in ada.html
        await ada.leave()
        await ben.leave()

    asyncio.run(scenario())
    assert not (tmp_path / "ran").exists()
    assert served.kernels() == []


def test_a_crowd_takes_exactly_the_free_seats(served):
    async def scenario():
        joining = (WirePlayer.join(served.url) for _ in range(8))
        results = await asyncio.gather(*joining, return_exceptions=True)
        refusals = [result for result in results if isinstance(result, HTTPClientError)]
        assert [refusal.code for refusal in refusals] == [503] * 5
        assert len(served.kernels()) == 3
        for player in set(results) - set(refusals):
            await player.leave()

    asyncio.run(scenario())


def test_only_the_named_origin_may_frame_the_game_and_stopping_leaves_no_kernel(served):
    page = request(served, "/")
    assert page.getheader("Content-Security-Policy") == "frame-ancestors https://portal.example"
    page.read()
    (kernel,) = served.kernels()
    served.stop(signal.SIGINT)
    assert served.process.returncode == 0
    wait_until(lambda: not kernel.is_running() or kernel.status() == "zombie")


def test_only_clicks_keep_a_seat():
    async def scenario(served):
        clicker, chatterer = [await WirePlayer.join(served.url) for _ in range(2)]
        with pytest.raises(ConnectionClosed):
            async with asyncio.timeout(60):
                while True:
                    await clicker.act("anything")
                    await chatterer.say(type="woke")
                    await asyncio.sleep(0.2)
        await clicker.act("anything")
        assert served.health()["players"] == 1

    with Served("--idle-minutes", 0.1) as served:
        asyncio.run(scenario(served))


class Games:
    def __init__(self, *names):
        self.running = dict.fromkeys(names)

    async def check(self, kernel_id):
        return True

    async def end(self, kernel_id):
        del self.running[kernel_id]


def test_no_error_in_a_chore_ends_the_server_and_a_repeat_is_logged_once(monkeypatch, caplog):
    monkeypatch.setattr(run, "_SWEEP_SECONDS", 0)
    stop, errors = asyncio.Event(), [KeyError(), *[OSError(24, "Too many open files")] * 3]

    async def chore():
        if errors:
            raise errors.pop()
        stop.set()

    asyncio.run(run.repeat_until(stop, chore))
    assert [record.exc_info[0] for record in caplog.records] == [OSError, KeyError]


@pytest.mark.parametrize(
    ("soft", "hard", "ceiling", "seats"),
    [(1024, 524_288, 524_288, 2000), (1024, 1024, 1024, 112), (256, -1, 10_240, 1264)],
    ids=["linux", "a hard limit", "macos"],
)
def test_seats_are_capped_only_if_the_limit_cannot_be_raised(
    monkeypatch, soft, hard, ceiling, seats
):
    limits = [soft, hard]

    def set_limit(_resource, wanted):
        if wanted[0] > ceiling:
            raise ValueError("not allowed")
        limits[:] = wanted

    monkeypatch.setattr(resource, "getrlimit", lambda _resource: tuple(limits))
    monkeypatch.setattr(resource, "setrlimit", set_limit)
    fitting, said = make_room(2000)
    assert (fitting, bool(said)) == (seats, seats < 2000)


def test_seats_are_freed_when_dropped_never_taken_up_or_idle(monkeypatch):
    games = Games("bare", "dropped", "absent", "idle", "busy")
    table = Seats(games, limit=5, idle_seconds=600)

    def left_at(second):
        monkeypatch.setattr(seats, "monotonic", lambda: second)
        asyncio.run(table.sweep())
        table.active("busy")
        table.claim("absent")
        return list(games.running)

    left_at(0)
    for kernel_id in ("dropped", "idle", "busy"):
        table.connected(kernel_id)
    table.disconnected("dropped")
    assert len(left_at(4)) == 5
    assert left_at(6) == ["dropped", "absent", "idle", "busy"]
    assert left_at(20) == ["absent", "idle", "busy"]
    assert left_at(70) == ["idle", "busy"]
    assert left_at(610) == ["busy"]


def test_media_types_owe_nothing_to_the_systems_table(tmp_path):
    """Windows keeps that in its registry, where programs often call a script plain text."""
    types = "import mimetypes; mimetypes.add_type('text/plain', '.js')"
    (tmp_path / "sitecustomize.py").write_text(types)
    (game := tmp_path / "game.zip").write_bytes(zipped({"index.html": b"", "worker.js": b""}))
    with Served("--zip", game, "--portal", env={"PYTHONPATH": str(tmp_path)}) as served:
        for script in (f"{served.url}worker.js", f"{served.portal_url}portal.js"):
            with urllib.request.urlopen(script) as reply:
                assert reply.headers.get_content_subtype() == "javascript"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--frame-ancestor", "*"], "one origin"),
        (["--frame-ancestor", "https://a.example; script-src *"], "one origin"),
        (["--base-url", "a b"], "takes a path"),
        (["--bundles", "nowhere", "--port", "0"], "nowhere: cannot be read"),
        (["--record", __file__], "cannot hold the logs"),
        ([], "is already in use; choose another with --port"),
    ],
)
def test_a_bad_start_is_explained(flags, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = CliRunner().invoke(app, ["play", "--no-browser", "--port", port, *flags])
    assert (result.exit_code, cause in result.stderr) == (2, True)
