"""Both zips, unpacked on a plain file host: alone, and framed by a portal on another site."""

import json
import re

import pytest
from playwright.sync_api import expect

from lightsout.export.game import shell_site, version_of
from tests.browser.player import LEVELS, Player, another_site, framed, save_with
from tests.browser.standards import check_screen
from tests.browser.test_start import held_back
from tests.exported import FileHost, unpacked
from tests.served import Served, free_port, small_levels, wait_until

ONE, TWO, HARD = (f"4x4_2state_{n:02}" for n in (1, 2, 25))
IS_KEPT = "navigator.serviceWorker.controller?.scriptURL.endsWith"


@pytest.fixture(scope="module")
def files(game_zip):
    return unpacked(game_zip)


def test_the_whole_game_syncs_from_a_sandboxed_frame_and_asks_for_nothing_else(
    device, served, files
):
    served.ask_portal("Ada", "data:set", key="lightsout.progress", value=save_with({TWO: 3}))
    with FileHost(files) as host:
        context, asked = device(), []
        context.on("request", lambda request: asked.append(request.url))
        player = framed(context, served, host.url, "user=Ada")
        player.sees("Total score 18")
        player.click("Play", "Level 1")
        player.win(ONE)
        player.until(lambda: served.stars_of("Ada") == {ONE: 3, TWO: 3})
        player.click("Next Level")
        player.sees("- Level 2")
        expect(player.button("Copy link")).to_have_count(0)
        player.click("Back to Levels", "Back", "Leaderboard")
        expect(player.game.locator("tr[aria-current]")).to_contain_text("33")

        # The sandbox blocks downloads, and says nothing.
        player.click("Back", "Saved", "Export")
        text = player.game.get_by_label("Your save").input_value()
        assert json.loads(text)["stars"] == {ONE: 3, TWO: 3}
        player.click("Close")
        player.sign_out()
        player.sign_in("Ben")
        player.click("Saved", "Import")
        player.game.get_by_label("Text to import").fill(f" {text}\n")
        player.click("Add this text")
        player.until(lambda: served.stars_of("Ben") == {ONE: 3, TWO: 3})

    assert player.errors == []
    assert all(url.startswith((host.url, another_site(served), "blob:")) for url in asked)
    assert not [name for name in host.asked if name.startswith("offline")]


def test_a_mode_is_downloaded_when_it_is_opened_and_a_failure_can_be_retried(device, files):
    def modes():
        return [name.split("-")[1] for name in host.asked if name.startswith("python/mode-")]

    with FileHost(files) as host:
        player = Player(device(service_workers="block"), f"{host.url}?level={ONE}")
        player.win(ONE)
        assert modes() == []
        player.click("Back to Levels", "Back")
        host.files = {}
        player.click("Campaign")
        player.sees("could not be downloaded")
        host.files = files
        player.click("Campaign")
        player.until(lambda: "campaign" in player.page.url)
        assert modes() == ["campaign", "campaign"]


def next_version(files):
    """As another export would be: a changed page, a renamed pack and a new service worker."""
    pack, worker = (next(name for name in files if part in name) for part in ("game-", "offline-"))
    names = {name: re.sub(r"-\w+\.", f"-{version_of(b'next')}.", name) for name in (pack, worker)}
    renamed = {names.get(name, name): content for name, content in files.items()}
    for text in ("index.html", names[worker]):
        for old, new in {**names, "<title>Lights Out": "<title>Next"}.items():
            renamed[text] = renamed[text].replace(old.encode(), new.encode())
    return renamed, worker, names[worker]


def test_it_installs_plays_offline_and_takes_a_new_version_with_the_board_kept(device, files):
    later, worker, later_worker = next_version(files)
    with FileHost(files) as host:
        host.headers["Cache-Control"] = "max-age=86400"  # even for the page
        player = Player(device(), f"{host.url}?level={HARD}")
        page = player.page
        player.until(lambda: page.evaluate(f"{IS_KEPT}('{worker}')"))
        browser = page.context.new_cdp_session(page)
        manifest = browser.send("Page.getAppManifest")
        assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], host.url)
        obstacles = browser.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {obstacle["errorId"] for obstacle in obstacles} <= {"in-incognito"}

        def goes_on_after_a_reload(moves):
            player.visit(f"{host.url}?level={HARD}")
            player.cell(0, moves - 1).click()
            player.sees(f"Moves: {moves}")

        def offline():
            host.files = {}
            browser.send("Network.clearBrowserCache")
            page.context.set_offline(True)

        player.cell(0, 0).click()
        player.sees("Moves: 1")
        offline()
        player.visit(f"{host.url}?pack=diagonals")  # a mode that was never opened
        player.sees("Criss-Cross")
        page.context.set_offline(False)
        # The new page arrives, but not its game.
        host.files = {name: data for name, data in later.items() if "game-" not in name}
        goes_on_after_a_reload(2)
        assert page.title() == "Lights Out"
        assert [name for name in host.asked if "game-" in name and name not in files]
        host.files = later
        goes_on_after_a_reload(3)
        assert page.title() == "Next"
        player.until(lambda: page.evaluate(f"{IS_KEPT}('{later_worker}')"))
        player.until(lambda: len(page.evaluate("caches.keys()")) == 1)
        offline()
        goes_on_after_a_reload(4)
        assert page.title() == "Next"
        player.sees_painted(LEVELS[HARD].board.press(0, 0).press(0, 1).press(0, 2).press(0, 3))


def test_the_shell_relays_the_sdk_and_says_why_there_is_no_game(device, served, tmp_path):
    port, context = free_port(), device(permissions=["clipboard-read", "clipboard-write"])
    with FileHost(shell_site(served.url)) as host:
        player = framed(context, served, host.url, f"user=Cy&level={ONE}", waits=False)
        player.sees("does not allow this page")
        flags = player.game.locator("code").inner_text().split()
        assert set(flags) == {"--frame-ancestor", host.origin, another_site(served).rstrip("/")}
        portal_url = player.page.url
        player.page.goto("about:blank")

        host.files, seated_context = shell_site(f"http://localhost:{port}/lo/"), device()
        held_back(seated_context)
        seated = Player(seated_context, host.url, waits=False)
        seated.sees("server is not answering")
        check_screen(seated, "shell-down")
        flags += ["--base-url", "lo", "--max-players", 1]
        flags += ["--share-url", "https://portal.example/play?game=7#top"]
        with Served(*flags, port=port, cwd=small_levels(tmp_path).parent) as server:
            seated.until(lambda: any("/api/kernels/" in url for url in seated.requests))
            shell_page, player.game = player.game, player.game.frame_locator("iframe")
            player.page.goto(portal_url)
            player.sees("Every seat is taken")
            expect(shell_page.locator("#lo-notice")).to_be_hidden()
            seated.leave()
            player.waits_for_python()
            player.click("Copy link")
            player.sees("Link copied")
            copied = player.page.evaluate("navigator.clipboard.readText()")
            assert copied == f"https://portal.example/play?game=7&level={ONE}#top"
            player.win(ONE)
            player.until(lambda: served.stars_of("Cy") == {ONE: 3})

            # Another frame of the portal's is neither heard by the game nor passed on upward.
            player.page.evaluate(
                """() => new Promise((done) => {
                    const other = document.body.appendChild(document.createElement("iframe"));
                    addEventListener("message", ({ data }) => (window.leaked ||= data.isStray));
                    other.contentWindow.eval(`
                        const shell = parent.frames[0];
                        shell.postMessage({ type: "mesa:init", user: null, nonce: "x" }, "*");
                        shell.postMessage({ source: "mesa-sdk", isStray: true }, "*");
                    `);
                    setTimeout(() => done(other.remove()), 600);
                })"""
            )
            assert not player.page.evaluate("window.leaked")
            player.click("Next Level")
            player.win(TWO)
            player.until(lambda: served.stars_of("Cy") == {ONE: 3, TWO: 3})
            player.leave()
            # A line that was only dropped would keep its seat for 15 s.
            wait_until(lambda: server.health()["players"] == 0, seconds=10)
