import json
import shutil
from dataclasses import replace

import pytest

from lightsout import Board, Rules, Variant, solve
from lightsout.export.game import level_files
from lightsout.formats.links import pack_code
from lightsout.formats.pack_file import pack_path, pack_text
from lightsout.formats.save_file import read_save
from lightsout.formats.settings import VARIABLE
from lightsout.packs import Level, Pack, level_id
from lightsout.paths import levels_folder
from lightsout.ui import Game
from lightsout.ui.runtime.lamps import Palette, drawing
from lightsout.ui.state import session as library
from tests.ui.fake_page import FakePage

LONG_ID = "t" * 32


def scrambled(rules, *cells):
    board = Board.dark(rules).goal
    for cell in cells * (rules.states - 1):
        board = board.press(*cell)
    return board


def pack_of(name, title, boards):
    levels = (
        Level(n, board, solve(board).clicks, own_id=level_id(name, n))
        for n, board in enumerate(boards, 1)
    )
    return Pack(name, title, boards[0].rules, tuple(levels))


TORUS = Rules(7, 5, 4, wrap=True, holes={(2, 2)})
ROUND = pack_of("round", "Round <b>", [scrambled(TORUS, (0, n), (3, 3)) for n in range(3)])
SMILE = Rules(3, 3, goal=(1, 0, 1, 0, None, 0, 1, 1, 1))
ART = pack_of("art", "Art", [scrambled(SMILE, (0, 0), (2, 1))])
LONG = pack_of(LONG_ID, "Long", [scrambled(Rules(3, 3), (1, 1))] * 1050)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace") / "levels"
    shutil.copytree(levels_folder(), folder, ignore=shutil.ignore_patterns("packs"))
    (folder / "packs").mkdir()
    for pack in (ROUND, ART, LONG):
        pack_path(folder, pack.id).write_text(pack_text(pack))
    return folder


@pytest.fixture(autouse=True)
def settings(folder, monkeypatch):
    def choose(**flags):
        monkeypatch.setenv(VARIABLE, json.dumps({"levels": str(folder), **flags}))

    choose()
    return choose


def test_a_link_opens_one_pack_for_a_new_player_and_reads_no_other(monkeypatch):
    read, read_pack = [], library.read_pack
    monkeypatch.setattr(library, "read_pack", lambda p: read.append(p.stem) or read_pack(p))
    FakePage(Game())
    assert read == []
    page = FakePage(Game(), link={"pack": "round"})
    assert "The edges are joined" in page.text
    page.click("Level 2")
    assert (page.link, page.depth, read) == ({"level": "round_02"}, 3, ["round"])
    assert "Round <b> - Level 2" in page.text
    page.clear(page.board)
    assert page.saved["stars"] == {"round_02": 3}
    assert "Points" not in page.text
    assert "Level Complete!" in FakePage(Game(), page.storage, page.link).text
    page.click("Back to Levels", "Back")
    assert page.button("Art (locked)").has_attr("aria-disabled")
    assert page.button("Round <b>, 1 of 3 levels completed, 3 of 9 stars")
    page.click("Back")
    assert "Total score 0" in page.text
    page.visit({"screen": "saves"})
    assert "Packs Levels 1 Stars 3" in page.text


def test_testers_have_every_pack_and_their_attempts_are_recorded(settings, tmp_path):
    settings(unlocked=True, record=str(tmp_path))
    page = FakePage(Game())
    page.click("Packs", "Art", "Level 1", "Hint", "Hint")
    assert page.saved["stars"] == {"art_01": 1}
    assert not page.button("Next Level")
    lines = [json.loads(line) for log in tmp_path.iterdir() for line in log.open()]
    assert (lines[-1]["level"], lines[-1]["outcome"]) == ("art_01", "won")


def test_a_screen_reader_hears_states_gaps_and_goals():
    page = FakePage(Game(), link={"level": "round_01"})
    assert page.button("Row 1, column 7, 3 dots")
    assert page.button("Row 3, column 3, gap").has_attr("aria-disabled")
    page.visit({"level": "art_01"})
    assert page.button("Row 1, column 1, off, goal: on")
    assert page.button("Row 2, column 2, on, goal: any")
    assert "6 lights differ from the goal" in page.text


@pytest.mark.parametrize("states", range(2, 10))
def test_no_two_states_have_the_same_outlines(states):
    looks = {tuple(path for path, _ in drawing(n, states, Palette())) for n in range(states)}
    assert len(looks) == states


def test_stars_follow_a_moved_level_and_a_half_played_board_keeps_its_goal():
    page = FakePage(Game(), link={"level": "round_01"})
    page.clear(page.board)
    page.visit({"level": "art_01"})
    page.press((1, 2))
    menu = FakePage(Game(), dict(page.storage))
    menu.click("Continue level 1, Art")
    assert menu.board == page.board

    moved = [replace(level, number=n) for n, level in enumerate(ROUND.levels[::-1], 1)]
    redrawn = pack_of("art", "Art", [ART.levels[0].board.with_goal("on")])
    drafts = {"round": replace(ROUND, levels=tuple(moved)), "art": redrawn}
    later = FakePage(Game(drafts), page.storage, {"pack": "round"})
    assert later.button("Level 3, completed")
    assert later.button("Level 1, not completed")
    later.visit({"level": "art_01"})
    assert later.board == page.board
    later.click("Reset")
    assert later.board == redrawn.levels[0].board


def test_a_long_pack_is_paged_and_its_stars_are_imported_and_rescued():
    stars = {level.id: 2 for level in LONG.levels[:1030]}
    text = json.dumps({"format": 1, "stars": stars})
    page = FakePage(Game(), link={"screen": "saves"})
    page.click("Import", "Add this text", text=text)
    assert page.saved["stars"] == stars
    assert read_save(text.replace("{", "", 1)).progress.section("stars") == stars
    page.visit({"pack": LONG_ID})
    assert page.button("Level 1031").has_attr("data-focus")
    page.click("Later levels", "Levels 1041–1050 of 1050", "501–520 ✓", "Earlier levels")
    reloaded = FakePage(Game(), page.storage, page.link)
    reloaded.click("Level 490", "Back to Levels")
    assert "Levels 481–500 of 1050" in reloaded.text


def test_a_faulty_or_unknown_pack_is_explained_and_the_others_play(settings, folder, tmp_path):
    assert "leads to no pack" in FakePage(Game(), link={"pack": "../classic/4x4-2"}).text
    assert "leads to no level" in FakePage(Game(), link={"level": "art_99"}).text
    copy = shutil.copytree(folder, tmp_path / "levels")
    pack_path(copy, "art").write_text("{")
    settings(levels=str(copy), unlocked=True)
    page = FakePage(Game(), link={"screen": "packs"})
    assert "packs/art.json: line 1" in page.text
    page.click("Round <b>", "Level 1")
    assert page.board == ROUND.levels[0].board
    shutil.rmtree(copy / "packs")
    assert "no packs yet" in FakePage(Game(), link={"screen": "packs"}).text


@pytest.mark.parametrize("rules", [Rules(7, 7), Rules(5, 5, wrap=True), Rules(10, 3, 9)])
def test_a_notebook_plays_a_draft_to_its_end(rules):
    boards = [scrambled(rules, (1, 1)), scrambled(rules, (2, 2))]
    variant = Variant(rules.width, rules.states)
    levels = tuple(Level(n, board, 1) for n, board in enumerate(boards, 1))
    plain = Pack(variant.name, variant.title, variant.rules, levels)
    game = Game({variant: plain}, level=plain.levels[0].id, sandbox=True)
    page = FakePage(game)
    for draft in (plain, pack_of("draft", "Draft", boards)):
        game.load({draft.id: draft}, draft.levels[0].id)
        page.clear(boards[0])
        page.click("Next Level")
        page.clear(boards[1])
        page.click("Back to Levels")
        assert page.button("Level 2")["data-done"] == ""


def test_an_export_takes_the_packs(folder):
    assert level_files(folder)["levels/packs/art.json"].decode() == pack_text(ART)


GIFT = pack_of("gift", "For <b>Ada</b>", [scrambled(TORUS, (1, n)) for n in range(3)])


def test_a_link_carries_a_pack_that_the_game_lacks_and_it_stays():
    page = FakePage(Game(), link={"pack": (code := pack_code(GIFT)).lower()})
    assert "For <b>Ada</b>" in page.text and page.link == {"pack": code}
    page.click("Level 2")
    assert page.button("Copy link")["data-copy"].endswith(f"?pack={code}")
    page.reload()
    page.clear(GIFT.levels[1].board)
    assert "Level Complete!" in page.text
    later = FakePage(Game(), page.storage, {"screen": "packs"})
    assert later.button("Art (locked)").has_attr("aria-disabled")
    assert later.button("For <b>Ada</b>, 1 of 3 levels completed, 3 of 9 stars")


def test_a_long_title_is_cut_short_and_a_worse_win_names_the_stars_that_stand():
    page = FakePage(Game({"art": replace(ART, title="Art " * 15)}), link={"level": "art_01"})
    assert "Art " * 7 + "Ar… - Level 1" in page.text
    page.clear(page.board)
    page.click("Replay", "Hint", "Hint")
    assert "Your best of 3 stars stands." in page.text


def test_a_player_who_is_stuck_where_the_method_fails_is_offered_pressing_twice():
    page = FakePage(Game(), link={"board": str(scrambled(Rules(2, 2), (0, 0), (0, 1), (1, 0)))})
    page.press(*[(1, 1)] * 20)
    assert "Stuck? Try a short lesson. Pressing twice" in page.text
