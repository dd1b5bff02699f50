"""Two replicas behind real nginx, with the configuration that we ship."""

import asyncio
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from lightsout.paths import project_folder
from tests.browser.recovery import goes_on, mid_level
from tests.programs import find_nginx
from tests.served import Served, free_port, is_alive, listening, small_levels, wait_until
from tests.wire import WirePlayer


@pytest.fixture(scope="module")
def replicas(tmp_path_factory):
    serve = partial(
        Served, "--max-players", cwd=small_levels(tmp_path_factory.mktemp("host")).parent
    )
    with serve(2) as small, serve(4) as large:
        yield small, large


@pytest.fixture(scope="module")
def url(replicas, tmp_path_factory):
    port, shipped = free_port(), (project_folder("voila") / "nginx.conf").read_text()
    shipped = shipped.replace("8080", f"127.0.0.1:{port}")
    for old, replica in zip((":8871", ":8872"), replicas, strict=True):
        shipped = shipped.replace(old, f":{replica.port}")
    folder = tmp_path_factory.mktemp("nginx")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; error_log stderr crit; events {{}}\n"
        f"http {{ access_log off; {scratch}\n{shipped}}}"
    )
    with listening([find_nginx(), "-e", "stderr", "-c", folder / "nginx.conf"], port):
        yield f"http://127.0.0.1:{port}/"


def test_a_classroom_behind_one_address_gets_the_seats_of_every_replica(replicas, url):
    def seated():
        return [replica.health()["players"] for replica in replicas]

    async def scenario():
        pupils = [await WirePlayer.join(url) for _ in range(4)]
        assert seated() == [2, 2]
        pupils += [await WirePlayer.join(url) for _ in range(2)]
        for pupil in pupils:
            await pupil.hello()
            assert "Total score" in pupil.html
        for pupil in pupils:
            await pupil.leave()

    with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's event loop
        thread.submit(asyncio.run, scenario()).result()
    assert seated() == [0, 0]


def test_a_player_outlives_their_replica_and_a_crowd_is_asked_to_wait(device, replicas, url):
    player = mid_level(device(), url)
    spare, used = sorted(replicas, key=lambda replica: replica.health()["players"])
    (kernel,) = used.kernels()
    used.stop(signal.SIGKILL)
    player.cell(2, 2).click()
    goes_on(player, (2, 2))
    assert spare.health()["players"] == 1
    wait_until(lambda: not is_alive(kernel))

    def ask(method, path="/"):
        connection = HTTPConnection(urlsplit(url).netloc, timeout=30)
        connection.request(method, path)
        return connection.getresponse()

    wait_until(lambda: ask("HEAD").status == 429, pause=lambda _: None)  # HEAD takes no seat
    assert ask("GET", "/health").status == 200
    refusal = wait_until(
        lambda: (reply := ask("GET")).status != 200 and reply, pause=lambda _: None
    )
    assert (refusal.status, refusal.headers["Retry-After"]) == (429, "5")
    assert b"<h1>Every seat is taken" in refusal.read()
