"""The campaign's screens, driven through the page's real messages."""

import json
import shutil
import subprocess
import sys

import pytest
from ipywidgets.widgets.widget import _instances

from lightsout.campaign import Hold, Tick
from lightsout.campaign.economy import THEMES
from lightsout.formats.settings import VARIABLE, Settings
from lightsout.paths import project_folder
from lightsout.ui import Game
from lightsout.ui.runtime.lamps import PALETTES, Palette
from tests.campaign.builders import shipped
from tests.ui.fake_page import FakePage

SAVE = "mesa_local_lightsout.progress"


def visit(link=None, won=0, stars=1, storage=None):
    section = {"stars": {str(n): stars for n in range(1, won + 1)}}
    storage = storage or {SAVE: json.dumps({"format": 1, "stars": {}, "campaign": section})}
    return FakePage(Game(), storage, {"campaign": str(link)} if link else None)


def start(number, won=None):
    page = visit(number, number - 1 if won is None else won)
    page.click("Play")
    return page


def reload(page):
    return FakePage(Game(), page.storage, page.link)


def wait(page, seconds):
    for _ in range(seconds):
        page.fire_timers()


def play_stored_run(page, level):
    for move in level.run:
        if isinstance(move, Tick):
            for left in range(move.seconds, 0, -3):  # the clock takes up to three seconds at once
                page.now += 1000 * min(left, 3)
                page.fire_timers()
            continue
        if level.has_tray:
            page.send(type="act", key=f"RunScreen.pick_up:{move.slot}")
        if isinstance(move, Hold):
            page.send(type="act", key="RunScreen.hold")
        else:
            page.press(move.cell)


def coins(page):
    return page.widget.stage.session.career.coins


def balance(page):
    return coins(visit("map", storage=dict(page.storage)))


def lose(page, times=1):
    for attempt in range(times):
        if attempt:
            page.click("Retry")
        while "Level Failed" not in page.text:
            page.press((0, 0))


def comes_back(page):
    """The same page after a reload, which must look as it did."""
    again = reload(page)
    assert (again.text, again.link, again.scene) == (page.text, page.link, page.scene)
    return again


def test_all_fifty_stored_runs_earn_everything_with_no_new_widget():
    page = visit()
    widgets = set(_instances)
    page.click("Campaign", "Next: level 1")
    for level in shipped().levels.values():
        assert page.link == {"campaign": str(level.id), "screen": "details"}
        assert f"Level {level.id}<" in page.html
        page.click("Play")
        play_stored_run(page, level)
        assert "Perfect!" in page.html, level.title
        page.click("Next Level" if level.id < 50 else "Continue")
    page.click("One last switch…")
    assert "Good night, city! 150/150" in page.text
    page.click("Map", "Collection")
    assert page.saved["campaign"]["stars"] == {str(n): 3 for n in range(1, 51)}
    # Levels 7,500, star bonuses 7,500, packs 5,750, and 1,000 for the last star.
    assert page.soup.select_one("[aria-label='21,750 coins']")
    assert "Player level 115 Master" in page.text
    assert page.soup.select_one("[aria-label='Master avatar border']")
    assert len(page.soup.select(".lo-honours [data-owned]")) == 5
    assert set(_instances) <= widgets


def test_a_replay_pays_nothing_twice():
    page = start(1)
    page.press((1, 1), (3, 3))
    assert "+500 XP +200 coins" in page.text
    page.click("Replay")
    page.press((1, 1), (3, 3))
    assert "You have won all that this level pays." in page.text
    page = reload(page)
    page.click("Map")
    assert coins(page) == 200


def test_the_move_counter_warns_and_then_the_level_fails():
    page, states = start(1), []
    for _ in range(9):
        page.press((0, 4))
        states.append(page.soup.select_one("[data-urgency]")["data-urgency"])
    assert states == ["normal"] * 4 + ["warning"] * 2 + ["critical"] * 3
    assert page.told.count(("sound", "warn")) == 3
    page.press((0, 4))
    assert "Level Failed Out of moves." in page.text
    assert "Failed attempts: 1 of 3" in page.html
    assert not page.button("Skip")
    page.click("Hint")
    assert "You need 100 more coins." in page.text


def test_three_failures_offer_a_skip_that_opens_the_next_level():
    page = start(12)
    before = coins(page)
    for _ in range(3):
        page.press((2, 2))
        page.click("Restart")
    page.press((2, 2))
    page.click("Back", "Skip", "Pay and skip")
    assert page.link == {"campaign": "13", "screen": "details"}
    page.click("Back")
    assert coins(page) == before - 500
    assert page.button("Level 12")["aria-label"].endswith("skipped")
    assert page.button("Next: level 13")


def test_a_hint_stays_until_it_is_used_and_is_paid_for_once_even_across_a_reload():
    page = start(3)
    page.click("Hint")
    assert "Buy a hint?" in page.text
    page.click("Cancel")
    assert (coins(page), page.soup.select(".lo-advice")) == (100, [])
    page.click("Hint", "Buy")
    assert "Press row 2, column 2." in page.text
    assert (coins(page), len(page.soup.select(".lo-advice"))) == (0, 5)
    page.fire_timers()
    assert page.soup.select(".lo-advice")
    page = reload(page)
    assert "Press row 2, column 2." in page.text
    page.press((1, 1))
    assert not page.soup.select(".lo-advice")
    page.click("Hint")
    assert "You need 100 more coins." in page.text


def test_a_reload_or_a_reconnection_keeps_the_board_and_one_running_clock():
    page = start(23)
    wait(page, 7)
    page.press((0, 0))
    board = page.board
    page = reload(page)
    wait(page, 5)
    page.click("Resume")
    assert page.board == board
    assert "0:53" in page.text
    page.send(type="hello", account={"kind": "local"}, items=dict(page.storage), durable=True)
    wait(page, 3)
    assert "0:50" in page.text
    page.click("Back")
    wait(page, 3)
    page.click("Back", "Continue level 23")
    wait(page, 1)
    assert "0:49" in page.text
    page.click("Restart")
    wait(page, 59)
    assert "0:01" in page.text
    wait(page, 1)
    assert "Out of time." in page.text


def test_power_ups_are_spent_and_the_ghost_follows_them():
    page = start(8, won=40)

    def ghost():
        return page.button("Row 3, column 3")["data-reach"]

    page.click("Piece 2")
    assert ghost() == "13 14 15 16"
    page.click("Rotation")
    assert ghost() == "8 14 20 26"
    page.press((2, 2))
    page.click("Undo")
    assert page.board == shipped().levels[8].board
    page.click("Bomb")
    assert ghost() == "7 8 9 13 14 15 19 20 21"
    page.press((1, 2))
    assert page.board.lit == shipped().levels[8].board.lit - 7
    left = [page.button(name)["aria-label"] for name in ("Undo", "Rotation", "Bomb")]
    assert left == ["Undo, 15 left", "Rotation, 13 left", "Bomb, 12 left"]


def test_a_piece_that_is_not_allowed_is_refused_with_a_reason():
    page = start(10)
    page.press((0, 2), (2, 2))
    assert "This piece is not allowed here: Big square." in page.text
    assert "9 moves left" in page.text


def test_a_locked_pack_says_how_to_open_it_and_can_be_bought():
    page = visit(11, won=1)
    assert "Complete 7 Tutorial levels" in page.text
    assert not page.button("Play")
    page.click("Open pack")
    assert "You need 250 more coins." in page.text
    page = visit("map", won=2, stars=3)
    page.click("Pattern (locked)", "Open now", "Pay and open", "Level 11", "Play")
    assert coins(page) == 100


def test_premium_opens_every_pack(monkeypatch):
    monkeypatch.setenv(VARIABLE, Settings(premium=True).to_environment()[VARIABLE])
    assert visit(41).button("Play")
    assert not visit(42).button("Play")


@pytest.mark.parametrize("link", ["51", "0", "-1", "<b>", "²"])
def test_a_bad_link_leaves_the_menu_with_a_notice(link):
    page = visit(link)
    assert "That link leads to no level" in page.text
    assert page.button("Campaign")


def test_a_faulty_pack_is_named_and_the_classic_game_goes_on(tmp_path, monkeypatch):
    folder = shutil.copytree(project_folder("levels"), tmp_path / "levels")
    pack = folder / "campaign" / "pack-1.json"
    pack.write_text(pack.read_text().replace('"moveLimit": 14', '"moveLimit": 0'))
    monkeypatch.setenv(VARIABLE, Settings(levels=str(folder)).to_environment()[VARIABLE])
    page = visit()
    page.click("Campaign")
    assert "level 2: moveLimit" in page.text
    page.click("Play", "Level 1")


def test_an_earned_theme_restyles_the_classic_game_and_persists():
    assert tuple(PALETTES) == THEMES
    page = visit("collection", won=20)
    page.click("Crystal Ice")
    assert page.widget.stage.frame().palette == Palette()
    page.click("Wooden Classic")
    page = visit(storage=page.storage)
    page.click("Play", "Level 1")
    assert page.soup.select_one(".lo-game")["data-theme"] == "woodenClassic"
    assert page.widget.stage.frame().palette == PALETTES["woodenClassic"]


@pytest.mark.parametrize("choices", [{"levelMaster": 9}, {"x": "y"}, [1], {"classic": None}])
def test_a_theme_that_is_junk_or_not_earned_is_ignored(choices):
    save = json.dumps({"format": 1, "stars": {}, "campaign": {"theme": choices}})
    assert visit(storage={SAVE: save}).widget.stage.frame().palette == Palette()


def test_the_menu_does_not_import_the_campaign():
    section = {"stars": {"1": 3}, "theme": {"woodenClassic": 1, "classic": 2}}
    storage = {SAVE: json.dumps({"format": 1, "stars": {}, "campaign": section})}
    script = (
        "import sys; from lightsout.ui import Game; from tests.ui.fake_page import FakePage;"
        f"assert FakePage(Game(), {storage!r}).button('Campaign');"
        "print([name for name in sys.modules if 'campaign' in name])"
    )
    root = project_folder("levels").parent
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True) == "[]\n"
