"""Two replicas behind real nginx, with the configuration that we ship."""

import signal
import subprocess

import pytest

from lightsout.paths import project_folder
from tests.browser.recovery import goes_on, mid_level
from tests.programs import find_nginx
from tests.served import Served, free_port, is_listening, wait_until


@pytest.mark.thorough
def test_a_player_outlives_their_replica(device, tmp_path):
    with Served() as first, Served() as second:
        port, shipped = free_port(), (project_folder("voila") / "nginx.conf").read_text()
        for old, new in (
            (":8871", f":{first.port}"),
            (":8872", f":{second.port}"),
            ("8080", f"127.0.0.1:{port}"),
        ):
            shipped = shipped.replace(old, new)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; error_log stderr; events {{}}\n"
            f"http {{ access_log off; {scratch}\n{shipped}}}"
        )
        with subprocess.Popen(
            [find_nginx(), "-e", "stderr", "-c", tmp_path / "nginx.conf"]
        ) as nginx:
            try:
                wait_until(lambda: is_listening(port))
                player = mid_level(device(), f"http://127.0.0.1:{port}/")
                spare, used = sorted(
                    (first, second), key=lambda replica: replica.health()["players"]
                )
                (kernel,) = used.kernels()
                used.stop(signal.SIGKILL)
                player.cell(2, 2).click()
                goes_on(player, (2, 2))
                assert spare.health()["players"] == 1
                wait_until(lambda: not kernel.is_running() or kernel.status() == "zombie")
                # HEAD on the page starts no kernel.
                for path, statuses in (("", {200, 429}), ("health", {200})):
                    address = f"http://127.0.0.1:{port}/{path}"
                    assert {player.page.request.head(address).status for _ in range(50)} == statuses
            finally:
                nginx.terminate()
