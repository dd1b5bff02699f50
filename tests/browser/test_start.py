"""The first screen, and what a player is told when the game cannot start."""

import pytest
from playwright.sync_api import expect

from lightsout.mesa.sdk import sdk_path
from tests.browser.player import LEVELS, UNLOCKING, Player, save_with
from tests.browser.standards import check_screen
from tests.exported import FileHost, unpacked
from tests.served import Served

# What each host cannot start without.
PYTHON = ("**/voila.js", "**/wasm-*.bin")
WATCH_TOTALS = """
    window.totals = new Set();
    new MutationObserver(() => {
        const total = document.querySelector(".lo-total strong");
        if (total) totals.add(total.textContent);
    }).observe(document, { childList: true, subtree: true, characterData: true });
"""
# The widget manager polls for a model, and gives up without a last look if a pause runs long, as in
# a background tab. This holds the kernel's replies until such a pause has begun.
LONG_PAUSE = """
    let held = [];
    window.WebSocket = class extends WebSocket {
        set onmessage(listener) {
            super.onmessage = (event) =>
                held && this.hasAsked ? held.push(() => listener(event)) : listener(event);
        }
        send(data) {
            const text = typeof data === "string" ? data : new TextDecoder().decode(data);
            this.hasAsked ||= text.includes("request_states");
            super.send(data);
        }
    };
    const later = setTimeout;
    window.setTimeout = (run, ms, ...rest) => {
        if (!held || !new Error().stack.includes("get_model")) return later(run, ms, ...rest);
        const replies = held;
        held = null;
        replies.forEach((deliver) => deliver());
        const hasStarted = () => !document.querySelector("[data-starting]");
        const wait = () => (hasStarted() ? run() : later(wait, 100));
        return later(wait, 2100);
    };
"""


def held_back(context):
    """Python's download waits until the function that this gives is called."""
    held = []
    for pattern in PYTHON:
        context.route(pattern, lambda route: held.append(route))
    return lambda: context.unroute_all(behavior="ignoreErrors")


def test_the_menu_is_in_the_first_html_and_an_early_tap_counts(device, host):
    context = device(save=save_with(UNLOCKING), has_touch=True)
    context.add_init_script(WATCH_TOTALS)
    release = held_back(context)
    player = Player(context, host.url, waits=False)
    player.sees("Switching on the lights")
    for name in ("Learn", "Play"):  # the player changes their mind
        player.touch(player.spot(name))
        expect(player.game.locator("[aria-busy]")).to_have_text(name)
    check_screen(player, "first-screen")
    release()
    player.sees("Select Level")
    expect(player.game.get_by_text("Switching on the lights")).to_have_count(0)
    player.click("Back")
    player.sees("Total score 885")
    assert player.page.evaluate("[...totals]") == ["", "885"]


def test_no_menu_shows_before_the_script_that_hears_its_taps(device, game_zip):
    html = unpacked(game_zip)["index.html"].decode()
    page = device().new_page()
    page.set_content(html.partition('<script id="lo-words"')[0])  # as far as a slow link has got
    expect(page.locator(".lo-menu")).to_be_attached()
    expect(page.locator(".lo-menu")).to_be_hidden()


def test_no_total_shows_until_the_portal_has_been_read(device, host):
    host.ask_portal("Una", "data:set", key="lightsout.progress", value=save_with(UNLOCKING))
    context = device()
    context.add_init_script(WATCH_TOTALS)
    player = Player(context, f"{host.portal_url}?user=Una&delay=1000", framed=True)
    player.sees("Total score 885")
    assert player.game.locator("body").evaluate("() => [...totals]") == ["", "885"]


def test_a_link_hides_the_menus_buttons_while_it_waits(device, served):
    context = device()
    release = held_back(context)
    # A level's screen is rendered ahead, so only a mode's link is sure to wait.
    player = Player(context, f"{served.url}?screen=make", waits=False)
    player.sees("Switching on the lights")
    expect(player.button("Play")).to_be_hidden()
    player.page.wait_for_timeout(500)
    expect(player.game.locator("#lo-root[data-starting]")).to_be_attached()
    release()
    player.sees("Make a board")


def test_leaving_the_first_screen_frees_the_seat(device):
    with Served() as served:
        context = device()
        held_back(context)
        player = Player(context, served.url, waits=False)
        expect(player.game.locator("#rendered_cells script")).to_be_attached()
        assert served.health()["players"] == 1
        player.page.goto(f"{served.url}nothing")
        player.until(lambda: served.health()["players"] == 0)


def test_voila_starts_although_it_has_stopped_looking_for_the_model(device, served):
    context = device()
    context.add_init_script(LONG_PAUSE)
    player = Player(context, served.url)
    expect(player.game.locator("body")).to_contain_text("model not found")
    player.click("Play", "Level 1")
    player.sees_painted(LEVELS["4x4_2state_01"].board)
    assert player.requests.count(served.url) == 1


def test_a_visit_under_voila_takes_few_requests_no_mathjax_and_the_styles_once(device, served):
    player = Player(device(), served.url)
    player.click("Play", "Level 1")
    player.sees_painted(LEVELS["4x4_2state_01"].board)
    assert len(player.requests) < 40
    assert not player.page.evaluate("'MathJax' in window")
    assert sum(".lo-menu" in text for text in player.page.locator("style").all_text_contents()) == 1
    assert player.errors == []


def test_voilas_script_fails_to_download_and_the_player_tries_again(device, served):
    context = device()
    context.route("**/voila.js", lambda route: route.abort())
    player = Player(context, served.url, waits=False)
    player.sees("could not be downloaded")
    context.unroute_all()
    player.click("Try again")
    player.waits_for_python()


@pytest.fixture(scope="module")
def files(game_zip):
    return unpacked(game_zip)


def test_each_cause_that_stops_the_zip_is_named_and_a_retry_works(device, files):
    inline = "style-src 'unsafe-inline'; img-src 'self' data:; script-src 'self' 'unsafe-inline'"
    no_wasm = f"default-src 'self'; {inline}"
    enough = f"{no_wasm} 'wasm-unsafe-eval'"

    def changed(part, change):
        name = next(name for name in files if part in name)
        return {**files, name: change(files[name])}

    faults = [
        (no_wasm, files, "needs WebAssembly, which is blocked"),
        (f"{enough}; worker-src 'none'", files, "needs a web worker, which is blocked"),
        (enough, changed("wasm-", lambda data: data[:100_000]), "could not be downloaded"),
        *(
            (enough, changed(part, lambda _: None), "could not be downloaded")
            for part in ("stdlib-", "worker-", "pyodide.asm-", "mesa-sdk")
        ),
    ]
    with FileHost(files) as host:
        player = Player(device(service_workers="block"), "about:blank", waits=False)
        for policy, host.files, said in faults:
            host.headers["Content-Security-Policy"] = policy
            player.page.goto(host.url)
            player.sees(said)
        check_screen(player, "cannot-start")
        host.files = files
        player.click("Try again")
        player.waits_for_python()
        player.click("Play", "Level 1")
        player.win("4x4_2state_01")


def test_the_zip_opened_from_a_folder_says_that_it_needs_a_server(device, files, tmp_path):
    (page := tmp_path / "index.html").write_bytes(files["index.html"])
    Player(device(), page.as_uri(), waits=False).sees("Put it on a web server")


def test_a_kernel_that_fails_shows_the_full_page_which_tries_again(device, tmp_path):
    (sdk := tmp_path / "sdk/mesa-sdk.js").parent.mkdir()
    with Served(cwd=tmp_path) as served:
        sdk.write_bytes(b" " * 2**21)  # too large, which only a kernel finds out
        context = device()
        context.route("**/sdk.js", lambda route: route.fulfill(path=sdk_path()))
        player = Player(context, served.url, waits=False)
        player.sees("Every seat is taken")
        expect(player.button("Play")).to_be_hidden()
        sdk.unlink()
        player.waits_for_python()
