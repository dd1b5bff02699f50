"""One server on an unkind machine: few open files, no home, and files and processes that break."""

import asyncio
import re
import shutil
import signal
import socket
import urllib.request

import psutil
import pytest
from websockets import ConnectionClosed

from lightsout.paths import project_folder
from tests.served import LIGHTSOUT, Served, wait_until
from tests.wire import TurnedAway, WirePlayer

LEVEL = "4x4_2state_30"
SEATS = 16  # that fit 256 open files


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    shutil.copytree(project_folder("levels"), folder / "levels")
    (folder / "tmp").mkdir()
    return folder


@pytest.fixture(scope="module")
def served(folder):
    env = {"HOME": str(folder / "levels/curves.toml/none"), "TMPDIR": str(folder / "tmp")}
    with Served(command=("nohup", *LIGHTSOUT), cwd=folder, open_files=(64, 256), env=env) as server:
        yield server


async def play(served, **link):
    player = await WirePlayer.join(served.url)
    await player.hello(**link)
    await player.leave()
    return player.html


def test_the_seats_that_fit_the_open_files_are_all_played_and_leave_nothing(served, folder):
    assert f"Only {SEATS} of the 100 seats fit the limit of 256 open files" in served.said

    async def crowd():
        joining = (WirePlayer.join(served.url) for _ in range(SEATS + 8))
        results = await asyncio.gather(*joining, return_exceptions=True)
        players = [result for result in results if isinstance(result, WirePlayer)]
        assert [result.code for result in results if result not in players] == [503] * 8
        await asyncio.gather(*(player.hello(level=LEVEL) for player in players))
        assert all("Moves: 0" in player.html for player in players)
        listening = (c for kernel in served.kernels() for c in kernel.net_connections("tcp"))
        assert not any(listening)  # so no two kernels can want one port
        await asyncio.gather(*(player.leave() for player in players))

    server = psutil.Process(served.process.pid)
    before = server.num_fds(), set((folder / "tmp").rglob("*"))
    asyncio.run(crowd())
    wait_until(lambda: server.num_fds() <= before[0] + 8)  # the first socket starts two threads
    assert set((folder / "tmp").rglob("*")) == before[1]
    assert served.log == ""


def test_more_connections_than_open_files_wait_their_turn_while_a_player_plays(served):
    async def scenario():
        player = await WirePlayer.join(served.url)
        visitors = [await asyncio.open_connection("127.0.0.1", served.port) for _ in range(300)]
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
            for _ in range(3000):  # each answer holds every style sheet
                data = {"method": "request_states"}
                await player.send("comm_msg", {"comm_id": "control", "data": data})
                await asyncio.sleep(0.005)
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
    before, visitors = served.log, []
    for _ in range(SEATS):
        visitors.append(socket.create_connection(("127.0.0.1", served.port)))
        visitors[-1].sendall(b"GET / HTTP/1.0\r\n\r\n")
    wait_until(served.kernels)
    children = psutil.Process(served.process.pid).children(recursive=True)
    served.stop(signal.SIGTERM)
    for visitor in visitors:
        visitor.close()
    assert (served.process.returncode, served.log) == (0, before)
    assert not any(child.is_running() for child in children)
    assert not any((folder / "tmp").iterdir())
