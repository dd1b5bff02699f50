import base64
import json
from dataclasses import replace

import ipywidgets.widgets.widget
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lightsout import Board, Rules, solve
from lightsout.formats.pack_file import read_classic
from lightsout.formats.settings import VARIABLE
from lightsout.packs import Variant
from lightsout.scoring import Thresholds
from lightsout.ui import BoardView, Game, Playground
from tests.ui.fake_page import FakePage

SETS = read_classic()
STARTER = SETS[Variant(4, 2)]
LEVEL = STARTER.levels[24]


def opened(storage=None, level=LEVEL, sets=SETS):
    return FakePage(Game(sets), storage, {"level": level.id})


def wrong_cell(level):
    cells = (divmod(n, 4) for n in range(16))
    return next(cell for cell in cells if solve(level.board.press(*cell)).clicks >= level.optimal)


def test_all_180_levels_can_be_won_and_no_widget_is_added():
    page = FakePage(Game())
    page.click("Play", "Level 1")
    widgets = len(ipywidgets.widgets.widget._instances)
    for index, level in enumerate(level for found in SETS.values() for level in found.levels):
        if index:
            page.send(type="act", key="LevelScreen.next_level")
        assert page.link == {"level": level.id}
        page.hurry(*solve(level.board).cells)
    assert page.button("Next Level") is None
    page.click("Back to Levels", "Back")
    # (5 + ... + 34) × (1 + 2 + 3) × (1 + 2) × 3 stars
    assert "Total score 31,590" in page.text
    assert len(page.saved["stars"]) == 180
    assert len(ipywidgets.widgets.widget._instances) == widgets


def test_a_newcomer_has_only_the_first_set():
    session = FakePage(Game()).widget.stage.session
    assert list(filter(session.can_play, SETS)) == [Variant(4, 2)]


def test_the_tenth_win_unlocks_grids_states_and_their_lesson():
    page = FakePage(Game())
    page.click("How to Play")
    assert "3-state" not in page.text
    page.click("Got it", "Play", "5×5 (locked)", "3-state (locked)")
    assert "Complete 10 levels in 4×4 to unlock other grids" in page.text
    page.click("Level 11")
    for level in STARTER.levels[10:20]:
        page.clear(level.board)
        assert ("You unlocked" in page.text) == (level.number == 20)
        page.click("Next Level")
    page.click("Back to Levels", "6×6", "3-state", "Level 30")
    assert "6×6 3-State - Level 30" in page.text
    page.click("Back to Levels", "Back", "How to Play")
    assert "off → dim → bright → off" in page.text


def test_stars_within_reach_fall_and_a_worse_run_takes_none_away():
    page = opened()

    def reach():
        return page.soup.select_one(".lo-stars")["aria-label"]

    page.clear(LEVEL.board)
    page.click("Replay")
    assert reach() == "3 stars"
    page.press(wrong_cell(LEVEL))
    page.click("Undo")
    assert (reach(), page.board) == ("2 stars", LEVEL.board)
    page.clear(LEVEL.board)
    assert f"Moves {LEVEL.optimal + 1} Optimal {LEVEL.optimal} Points 58" in page.text
    assert "Your best of 87 points stands" in page.text
    assert page.saved["stars"] == {LEVEL.id: 3}


def test_the_sets_own_thresholds_apply():
    page = opened(sets={Variant(4, 2): replace(STARTER, thresholds=Thresholds(10, 5))})
    page.press(*[wrong_cell(LEVEL)] * 2)
    page.clear(LEVEL.board)
    assert page.saved["stars"] == {LEVEL.id: 3}


def test_a_hint_can_win_and_there_are_three():
    page = opened(level=STARTER.levels[0])
    page.click("Hint")
    assert page.saved["stars"] == {"4x4_2state_01": 2}
    page = opened()
    page.click(*["Hint"] * 5)
    assert solve(page.board).clicks == LEVEL.optimal - 3


def test_a_won_board_takes_no_more_presses():
    page = opened()
    page.clear(LEVEL.board)
    page.press((0, 0))
    page.click("Close")
    page.press((0, 0))
    page.click("Undo", "Hint")
    assert page.board.is_solved
    assert page.button("Next Level")


def test_a_half_played_board_resumes_with_its_history_even_if_retuned():
    first = opened()
    first.press((0, 0), (1, 1))
    first.click("Undo")
    again = FakePage(Game(), dict(first.storage))
    again.click("Continue level 25", "Redo")
    assert (again.board, "Moves: 2" in again.text) == (LEVEL.board.press(0, 0).press(1, 1), True)

    retuned = replace(LEVEL, board=STARTER.levels[25].board, optimal=STARTER.levels[25].optimal)
    levels = (*STARTER.levels[:24], retuned)
    later = opened(first.storage, sets={Variant(4, 2): replace(STARTER, levels=levels)})
    assert (later.board, f"Best: {LEVEL.optimal} moves" in later.text) == (first.board, True)
    later.clear(later.board)
    assert LEVEL.id in later.saved["stars"]
    later.click("Replay")
    assert later.board == retuned.board


def test_a_designer_sees_a_retuned_level_at_once():
    page = FakePage(Game(level=LEVEL.id, sandbox=True))
    page.press((0, 0))
    retuned = replace(LEVEL, board=STARTER.levels[25].board, optimal=STARTER.levels[25].optimal)
    page.widget.load({0: replace(STARTER, levels=(*STARTER.levels[:24], retuned))}, LEVEL.id)
    assert page.board == retuned.board


@pytest.mark.parametrize(
    ("level", "said"), [("6x6_3state_01", "That level is locked"), ("<b>", "leads to no level")]
)
def test_a_link_that_cannot_be_followed_says_why(level, said):
    page = FakePage(Game(), link={"level": level})
    assert said in page.text
    assert "Total score" in page.text


def test_messages_apply_once_and_in_order():
    page = opened()

    def press(offset, key):
        body = {"type": "act", "key": key}
        page.deliver({"client": page.client, "number": page.number + offset, "body": body})

    for offset, key in ((1, "cell:0:0"), (1, "cell:0:0"), (3, "cell:2:2"), (2, "cell:1:1")):
        press(offset, key)
    assert page.board == LEVEL.board.press(0, 0).press(1, 1)


junk = st.recursive(
    st.none()
    | st.integers()
    | st.floats()
    | st.text("aé\0\ud83d", max_size=4)
    | st.sampled_from(["act", "reply"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["type", "key", "id", "client", "number", "body"]), inner)
    ),
    max_leaves=6,
)


def test_malformed_messages_are_ignored():
    page = opened()

    @given(junk)
    def deliver(content):
        page.deliver(content)
        page.number += 1
        page.deliver({"client": page.client, "number": page.number, "body": content})

    deliver()
    for key in ("cell:9:9", "cell:-1:0", "LevelScreen.next_level", "__init__"):
        page.send(type="act", key=key)
    page.press((0, 0))
    assert page.board == LEVEL.board.press(0, 0)


@pytest.mark.parametrize(
    ("content", "said", "stars"),
    [
        ('{"format": 1, "stars": {"4x4_2state_01": 2}}\r\n'.encode("utf-16"), "added to", 2),
        (b'{"format": 1, "stars": {"4x4_2state_01": 2', "damaged", 2),
        (b'{"format": 2, "stars": {"4x4_2state_01": 2}}', "newer version", 0),
        (b"\x89PNG\0\0", "not a Lights Out save", 0),
        (b'{"format": 1, "name": "left-pad"}', "not a Lights Out save", 0),
        (b'{"format": 1, "stars": {"react": 3}, "races": {"elf": "1 2"}}', "not a Lights Out", 0),
        (b'{"format": 1, "campaign": {"name": "Spring sale"}}', "not a Lights Out save", 0),
        (b'{"format": 1, "stars": {}}', "holds no progress", 0),
        (b"", "not a Lights Out save", 0),
        (
            ('{"format":1,"stars":{"4x4_2state_01":2},"x":"' + "é" * 50_000 + '"}').encode(),
            "grow past 32 KiB",
            0,
        ),
        (b" " * 300_000, "limit of 256 KiB", 0),
    ],
    ids=lambda value: str(value)[:12],
)
def test_importing_a_file(content, said, stars):
    page = FakePage(Game())
    page.click("Saved in this browser", "Import")
    page.click("Choose a file", text=f"{base64.b64encode(content).decode()} mine.json")
    assert "mine.json " in page.text
    assert said in page.text
    assert page.saved.get("stars", {}).get("4x4_2state_01", 0) == stars
    assert stars or not page.saved


def test_attempts_are_recorded_only_when_asked(tmp_path, monkeypatch):
    quiet = opened()
    quiet.press((0, 0))
    assert "lightsout.device" not in quiet.storage

    monkeypatch.setenv(VARIABLE, json.dumps({"record": str(tmp_path)}))
    page = opened()
    page.press((0, 0))
    page = opened(page.storage)
    page.click("Reset")
    page.clear(LEVEL.board)
    lines = [
        json.loads(line) for log in tmp_path.iterdir() for line in log.read_text().splitlines()
    ]
    endings = {
        line["attempt"]: (line["started"], line["outcome"], line["clicks"]) for line in lines
    }
    assert list(endings.values()) == [(0, "reset", 1), (1, "won", LEVEL.optimal)]
    assert len({line["player"] for line in lines}) == 1


def test_testers_can_be_sent_straight_to_any_level(monkeypatch):
    monkeypatch.setenv(VARIABLE, json.dumps({"unlocked": True}))
    page = FakePage(Game(), link={"level": "5x5_2state_14"})
    assert "5×5 2-State - Level 14" in page.text
    page.clear(page.board)
    page.fire_timers()
    assert "Level Complete!" in page.text
    assert "You unlocked" not in page.text


def test_a_sandbox_is_unlocked_and_takes_other_levels():
    game = Game(SETS, level="6x6_3state_30", sandbox=True)
    page = FakePage(game)
    assert "6×6 3-State - Level 30" in page.text
    game.load(SETS, LEVEL.id)
    assert page.board == LEVEL.board


def test_the_playground_and_the_bare_board_take_any_rules():
    board = Board.dark(Rules(5, 2, 5, wrap=True, locked={(0, 0)})).press(1, 1)
    page = FakePage(Playground(board))
    page.click("Hint")
    assert "Moves: 1" in page.text
    page.click("Reset")
    assert page.board == board
    page.clear(board)
    assert "Solved!" in page.text
    page.widget.load(Board.parse("1000/0000/0000/0000"))
    assert ("Unsolvable" in page.text, page.button("Hint")) == (True, None)

    pressed = []
    FakePage(BoardView(board, pressed.append)).press((0, 0), (1, 4), (2, 0))
    assert pressed == [(0, 0), (1, 4)]


@pytest.mark.parametrize("lights", ["0000/0000/0000/0000", "1000/0000/0000/0000"])
def test_an_attempt_that_began_on_a_won_or_hopeless_board_is_dropped(lights):
    page = opened()
    page.press((0, 0))
    storage = {key: text.replace(str(LEVEL.board), lights) for key, text in page.storage.items()}
    assert storage != page.storage
    assert opened(storage).board == LEVEL.board


def test_a_link_to_a_locked_grid_says_how_to_open_it():
    page = FakePage(Game(), link={"screen": "levels", "tab": "5x5-2"})
    assert "to unlock other grids" in page.soup.select_one(".lo-notice").get_text()


@pytest.mark.parametrize("address", ["", "https://games.example/"])
def test_a_copied_code_stays_on_show_and_a_copied_link_does_not(address):
    page = FakePage(Game(), link={"level": LEVEL.id}, address=address)
    page.click("Copy link" if address else "Copy code", text="done")
    assert ("Link copied" if address else "Copied.") in page.text
    assert ("Friends can enter this code" in page.text) == (not address)


def test_importing_the_same_save_twice_says_so():
    page = FakePage(Game(), link={"screen": "saves"})
    for said in ("was added to your progress", "You already have all"):
        page.click("Import", "Add this text", text='{"format":1,"stars":{"4x4_2state_01":2}}')
        assert said in page.text
