from contextlib import ExitStack
from functools import partial

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch
from tests.browser.devices import Devices
from tests.browser.lab import end_kernels, running_lab
from tests.browser.player import DESKTOP, new_device
from tests.served import Served

# A page lives for seconds, so neither optimising Pyodide nor collecting garbage pays off.
_SHORT_VISITS = (
    "--no-wasm-tier-up",
    "--no-wasm-dynamic-tiering",
    "--single-threaded-gc",
    "--min-semi-space-size=32",
    "--initial-old-space-size=256",
    "--no-script-streaming",  # which would compile again what the process has compiled before
)


@pytest.fixture(scope="package")
def playwright():
    # Playwright holds the thread's event loop, so it must be gone before other kinds of test run.
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="package")
def browser(playwright):
    flags = ("--process-per-site", "--audio-buffer-size=8192")
    browser = launch(playwright, f"--js-flags={' '.join(_SHORT_VISITS)}", *flags)
    yield browser
    browser.close()


@pytest.fixture(scope="package")
def game_server():
    with Served("--portal") as server:
        yield server


@pytest.fixture(scope="package")
def zip_server(game_zip):
    with Served("--zip", game_zip, "--portal") as server:
        yield server


@pytest.fixture(scope="module")
def served(game_server):
    """The game under Voilà, alone at `url` and in the local portal at `portal_url`."""
    game_server.empty_portal()
    return game_server


@pytest.fixture(scope="module")
def zipped(zip_server):
    """The same for the exported game, which the portal puts in a sandboxed frame."""
    zip_server.empty_portal()
    return zip_server


@pytest.fixture(params=["served", "zipped"], ids=["voila", "zip"])
def host(request):
    """For what differs by host. Both run the same screens and scripts, which need only one."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="package")
def devices(browser):
    return Devices(browser)


@pytest.fixture
def device(devices):
    """Gives browser profiles (see `new_device`) with nothing stored, for the length of the test."""
    with ExitStack() as returning:
        yield partial(devices.lend, returning)


@pytest.fixture(scope="package")
def lab_server(tmp_path_factory):
    with running_lab(*map(tmp_path_factory.mktemp, ("workspace", "jupyter"))) as running:
        yield running


@pytest.fixture(scope="module")
def lab(lab_server, browser):
    """A page of JupyterLab, loaded once as that is slow, and its levels folder."""
    url, folder = lab_server
    with new_device(browser, DESKTOP) as context:
        context.set_default_timeout(90_000)
        page = context.new_page()
        page.goto(url)
        yield page, folder
        end_kernels(page)
