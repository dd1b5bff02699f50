"""Languages in a real browser: the choice, and the pages without Python."""

import re

from playwright.sync_api import expect

from lightsout.ui.hosts.first_screen import CAUSES, FULL, NOT_FOUND
from tests.browser.player import LEVELS, Player, framed
from tests.browser.standards import check_screen
from tests.browser.test_start import held_back
from tests.exported import FileHost, unpacked
from tests.served import Served
from tests.ui.test_languages import said

HARD = LEVELS["4x4_2state_25"]


def test_the_first_screen_a_choice_and_a_right_to_left_board(device, host):
    context = device(locale="de-AT", has_touch=True)
    release = held_back(context)
    player = Player(context, host.url, waits=False)
    page = player.page
    expect(player.button(said("de", "Play"))).to_be_visible()
    release()
    player.waits_for_python()
    player.click(said("de", "Language"))
    check_screen(player, "languages", may_scroll=True)
    player.click("العربية")
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    check_screen(player, "menu-ar")
    fetched = {
        re.search(r"/(\w\w)[-.]", url[-22:])[1]
        for url in player.requests
        if re.search("/(words|languages)/", url)
    }
    assert fetched <= {"de", "ar"} and "ar" in fetched

    # The choice outranks the link, on the first screen too.
    player.visit(f"{host.url}?lang=fr&level={HARD.id}")
    expect(page.locator("#lo-trouble")).to_contain_text(said("ar", CAUSES["fault"]))
    cells = page.locator(".lo-cell")
    assert player.spot(cells.nth(0))[0] < player.spot(cells.nth(1))[0]
    player.touch(player.spot(cells.nth(0)), hold=150)
    player.sees_painted(HARD.board.press(0, 0))
    player.type("ArrowRight")
    expect(cells.nth(1)).to_be_focused()
    check_screen(player, "level-ar")
    # The key in the place of Z, on an Arabic keyboard, undoes.
    key = {"key": "ئ", "code": "KeyZ"}
    keyboard = page.context.new_cdp_session(page)
    for kind in ("keyDown", "keyUp"):
        keyboard.send("Input.dispatchKeyEvent", {"type": kind, **key})
    player.sees_painted(HARD.board)
    assert player.errors == []


def test_a_late_sign_in_brings_the_profiles_language_and_keeps_the_board(device, served, game_zip):
    with FileHost(unpacked(game_zip)) as files:
        player = framed(device(), served, files.url, f"level={HARD.id}&language=ja_jp")
        player.cell(1, 1).click(delay=120)
        player.sees("Moves: 1")
        player.sign_in("Yui")
        expect(player.button(said("ja", "Reset"))).to_be_visible()
        player.sees_painted(HARD.board.press(1, 1))
    assert {name[10:12] for name in files.asked if name.startswith("languages/")} == {"ja"}


def test_the_zip_keeps_its_players_language_for_offline_play(device, game_zip):
    with FileHost(unpacked(game_zip)) as files:
        player = Player(device(), files.url)
        player.click("Language", "Українська")
        is_kept = """async () => {
            const [name] = await caches.keys();
            const kept = name ? await (await caches.open(name)).keys() : [];
            return kept.filter(({ url }) => url.includes("/languages/")).length === 2;
        }"""
        player.until(lambda: player.page.evaluate(is_kept))
        files.files = {}
        player.page.context.set_offline(True)
        player.click(said("uk", "Language"), "Polski")
        player.sees(said("uk", CAUSES["download"]))
        player.reload()
        player.click(said("uk", "Play"))
        player.sees(said("uk", "Select Level"))


def test_the_full_page_and_an_error_page_follow_the_player(device):
    with Served("--max-players", 1) as server:
        seated = Player(device(), server.url)
        context = device(locale="ru-RU")
        turned_away = Player(context, server.url, waits=False)
        turned_away.sees(said("ru", FULL[1]))
        turned_away.page.evaluate("localStorage['lightsout.language'] = 'fa'")
        lost = Player(context, f"{server.url}nowhere", waits=False)
        lost.sees(said("fa", NOT_FOUND[1]))
        check_screen(lost, "not-found-fa")
        assert lost.page.title() == said("fa", NOT_FOUND[0])
        seated.sees("Total score")
