"""What a visitor can and cannot do, and how the server starts and stops.

Most of it is one server on an unkind machine: few open files, no home, and files that break.
"""

import asyncio
import http.client
import mimetypes
import re
import resource
import signal
import socket
import urllib.request

import psutil
import pytest
from tornado.httpclient import AsyncHTTPClient
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from typer.testing import CliRunner
from websockets import ConnectionClosed

from lightsout.cli import app
from lightsout.serve import run
from lightsout.serve.door import make_room
from lightsout.serve.portal import portal_application
from tests.served import LIGHTSOUT, Served, is_alive, small_levels, wait_until
from tests.wire import BINARY, JSON, TurnedAway, WirePlayer

LEVEL = "4x4_2state_30"
SEATS = 4  # that fit 160 open files


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    small_levels(folder)
    (folder / "tmp").mkdir()
    return folder


@pytest.fixture(scope="module")
def server(folder):
    env = {"HOME": str(folder / "levels/curves.toml/none"), "TMPDIR": str(folder / "tmp")}
    machine = {"command": ("nohup", *LIGHTSOUT), "cwd": folder, "open_files": (64, 160), "env": env}
    with Served("--frame-ancestor", "HTTPS://Portal.example/", **machine) as server:
        yield server


@pytest.fixture
def served(server):
    server.clear_log()
    return server


def request(served, path, method="GET"):
    connection = http.client.HTTPConnection("127.0.0.1", served.port, timeout=30)
    connection.request(method, path)
    return connection.getresponse()


async def play(served, **link):
    player = await WirePlayer.join(served.url)
    await player.hello(**link)
    await player.leave()
    return player.html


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
    assert served.health() == {"status": "ok", "players": 0, "max_players": SEATS}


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
    wait_until(lambda: not served.kernels())


def test_only_the_named_origin_may_frame_the_game(served):
    policy = request(served, "/", "HEAD").getheader("Content-Security-Policy")
    assert policy == "frame-ancestors https://portal.example"


def test_the_seats_that_fit_the_open_files_are_all_played_and_leave_nothing(served, folder):
    assert f"Only {SEATS} of the 100 seats fit the limit of 160 open files" in served.said

    async def crowd():
        joining = (WirePlayer.join(served.url) for _ in range(SEATS + 8))
        results = await asyncio.gather(*joining, return_exceptions=True)
        players = [result for result in results if isinstance(result, WirePlayer)]
        assert [result.code for result in results if result not in players] == [503] * 8
        await asyncio.gather(*(player.hello(level=LEVEL) for player in players))
        assert all("Moves: 0" in player.html for player in players)
        assert len(served.kernels()) == SEATS
        listening = (c for kernel in served.kernels() for c in kernel.net_connections("tcp"))
        assert not any(listening)  # so no two kernels can want one port
        await asyncio.gather(*(player.leave() for player in players))

    server = psutil.Process(served.process.pid)
    before = server.num_fds(), set((folder / "tmp").rglob("*"))
    asyncio.run(crowd())
    wait_until(lambda: server.num_fds() <= before[0] + 8)  # the first socket starts two threads
    wait_until(lambda: set((folder / "tmp").rglob("*")) <= before[1])
    assert served.log == ""


def test_more_connections_than_open_files_wait_their_turn_while_a_player_plays(served):
    async def scenario():
        player = await WirePlayer.join(served.url)
        visitors = [await asyncio.open_connection("127.0.0.1", served.port) for _ in range(200)]
        await player.hello(level=LEVEL)
        await player.act("cell:1:1")
        assert "Moves: 1" in player.html
        for _, writer in visitors:
            writer.write(b"GET /health HTTP/1.0\r\n\r\n")
        for reader, writer in visitors:
            assert b'"status": "ok"' in await reader.read()
            writer.close()
        await player.leave()

    asyncio.run(scenario())
    assert served.log == ""


def test_a_server_under_nohup_outlives_its_terminal(served):
    served.process.send_signal(signal.SIGHUP)
    assert "Total score" in asyncio.run(play(served))


def test_head_answers_as_get_would_and_takes_no_seat(served):
    for path in ("", "sdk.js", "words/de.js", "voila/static/voila.js"):
        request = urllib.request.Request(served.url + path, method="HEAD")
        with urllib.request.urlopen(request) as got:
            assert (got.status, got.read()) == (200, b"")
    assert served.health()["players"] == 0


def test_voilas_script_brings_every_chunk_that_it_names(served):
    chunks, entry = request(served, "/voila/static/voila.js").read().rsplit(b"\n})();", 1)
    named = set(re.findall(rb"\.e\((\d+)\)", entry))
    paths = (f"/voila/static/{int(number)}.voila.js" for number in named)
    files = [reply.read() for path in paths if (reply := request(served, path)).status == 200]
    assert len(files) > 20
    assert all(file[:500] in chunks for file in files)


def test_junk_and_a_client_that_stops_reading_leave_the_log_empty(served):
    async def scenario():
        player = await WirePlayer.join(served.url)
        for junk in (b"", b"\xff" * 8, b"\x03" + b"\0" * 40, "{", "[]", '{"header": 1}'):
            await player.socket.send(junk)
        await player.hello()
        player.socket.transport.pause_reading()
        control = {"comm_id": "control", "target_name": "jupyter.widget.control", "data": {}}
        await player.send("comm_open", control, metadata={"version": "1.0.0"})
        with pytest.raises(ConnectionClosed):
            for _ in range(3000):  # each answer holds the widget's whole script
                data = {"method": "request_states"}
                await player.send("comm_msg", {"comm_id": "control", "data": data})
                await asyncio.sleep(0.002)
        await player.leave()

    asyncio.run(scenario())
    assert served.log == ""


def test_files_that_break_while_serving_are_told_of_and_the_last_good_ones_played(served, folder):
    path = folder / "levels/classic/4x4-2.json"
    good = path.read_text()
    path.write_text(good[:500])
    (folder / "levels/economy.toml").rename(folder / "economy.toml")
    assert "Moves: 0" in asyncio.run(play(served, level=LEVEL))
    assert str(folder) not in asyncio.run(play(served, screen="campaign"))
    health = served.health()
    assert health["status"] == "degraded"
    assert health["problems"][0].startswith("serving the last good levels: levels/classic/4x4-2.js")
    assert served.log.count(f"Still serving the last good levels: {path}: line ") == 1

    (folder / "economy.toml").rename(folder / "levels/economy.toml")
    path.write_text(re.sub(r'"optimal": \d+', '"optimal": 14', good))
    assert "Best: 14 moves" in asyncio.run(play(served, level=LEVEL))
    assert served.health() == {"status": "ok", "players": 0, "max_players": SEATS}


def test_a_kernel_that_fails_after_the_first_screen_gives_the_full_page(served, folder):
    (sdk := folder / "sdk/mesa-sdk.js").parent.mkdir()
    sdk.write_bytes(b" " * 2**21)
    with pytest.raises(TurnedAway, match=r"location\.reload"):
        asyncio.run(play(served))
    assert f"{sdk}: the file is larger than the limit" in served.log
    assert (served.health()["status"], served.health()["players"]) == ("degraded", 0)
    sdk.unlink()
    assert "Total score" in asyncio.run(play(served))
    assert served.health()["status"] == "ok"


def test_stopping_in_the_middle_of_a_burst_is_clean(served, folder):
    visitors = []
    for _ in range(SEATS):
        visitors.append(socket.create_connection(("127.0.0.1", served.port)))
        visitors[-1].sendall(b"GET / HTTP/1.0\r\n\r\n")
    wait_until(served.kernels)
    children = psutil.Process(served.process.pid).children(recursive=True)
    served.stop(signal.SIGTERM)
    for visitor in visitors:
        visitor.close()
    assert (served.process.returncode, served.log) == (0, "")
    wait_until(lambda: not any(map(is_alive, children)))
    assert not any((folder / "tmp").iterdir())


def test_only_clicks_keep_a_seat_and_ctrl_c_leaves_no_kernel(folder):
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

    with Served("--idle-minutes", 0.06, cwd=folder) as served:
        asyncio.run(scenario(served))
        (kernel,) = served.kernels()
        served.stop(signal.SIGINT)
        assert (served.process.returncode, served.log) == (0, "")
        wait_until(lambda: not is_alive(kernel))


def test_no_error_in_a_chore_ends_the_server_and_a_repeat_is_logged_once(monkeypatch, caplog):
    monkeypatch.setattr(run, "_CHORE_SECONDS", 0)
    errors = [asyncio.CancelledError(), KeyError(), *[OSError(24, "Too many open files")] * 3]

    async def chore():
        raise errors.pop()

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(run.repeat(chore))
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


def test_media_types_owe_nothing_to_the_systems_table(tmp_path, monkeypatch):
    """Windows keeps that in its registry, where programs often call a script plain text."""
    mimetypes.init()
    for suffix in (".js", ".css"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")

    async def types(*names):
        (listener,) = bind_sockets(0, "127.0.0.1")
        server = HTTPServer(portal_application("", tmp_path / "db", sandbox=False))
        server.add_socket(listener)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        replies = [await AsyncHTTPClient().fetch(url + name) for name in names]
        server.stop()
        return [reply.headers["Content-Type"].partition(";")[0] for reply in replies]

    assert asyncio.run(types("portal.js", "portal.css")) == ["text/javascript", "text/css"]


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
