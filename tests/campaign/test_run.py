import re
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lightsout import Board, InputError
from lightsout.campaign import (
    Bomb,
    Press,
    Run,
    Tick,
    Undo,
    moves_text,
    parse_moves,
    piece_shape,
)
from lightsout.campaign.moves import PIECES
from lightsout.campaign.run import RefusalKind, Refused
from lightsout.ui.screens.campaign.panels import goal_list, goal_panel
from lightsout.ui.screens.campaign.wording import loss_text, refusal_text
from tests.campaign.builders import PLUS, TWO_PLUSES, career_with, level, played, refused, shipped

CELLS = st.tuples(st.integers(0, 4), st.integers(0, 4))
ENDLESS = {"type": "reachScore", "target": 999_999}
SURVIVAL = {
    "board": ["...", "...", "..."],
    "objective": {"type": "surviveTime", "target": 10},
    "sparks": {"every": 3, "lights": ["a1 b1 a2", "c3 b3 c2"], "maxLit": 5},
}


@given(st.lists(CELLS, max_size=12), st.sampled_from([2, 3]), st.booleans())
def test_the_default_piece_is_the_classic_press(cells, states, wrap):
    run = Run.start(level(states=states, wrap=wrap, objective=ENDLESS))
    board = run.board
    for cell in cells:
        if not run.is_over:
            run, board = run.play(Press(cell)), board.press(*cell)
    assert run.board == board


def test_the_eleven_shapes_have_the_sizes_that_their_names_say():
    sizes = {name: len(shape) for name, shape in PIECES.items() if name != "plus"}
    assert sizes == {
        "single": 1,
        "line2": 2,
        "line3": 3,
        "line4": 4,
        "line5": 5,
        "square2x2": 4,
        "square3x3": 9,
        "lShape": 4,
        "reverseLShape": 4,
        "tShape": 4,
        "corner": 3,
    }


def test_a_piece_turns_clockwise_and_is_clipped_at_the_edge():
    assert piece_shape("line2", 1) == ((0, 0), (1, 0))
    assert played("a1'", board=PLUS, pieces=["line2"]).board == Board.parse("110/011/010")
    assert played("c1", board=PLUS, pieces=["line2"]).board == Board.parse("011/111/010")


def test_the_tray_refills_from_a_queue_that_repeats_and_hold_swaps():
    queue = {"pieces": ["single", "line2", "corner"], "tray": 2, "moveLimit": 5}
    assert played("2:a1", **queue).position.tray == ("single", "corner")
    assert played("2:a1 2:a1", **queue).position.tray == ("single", "single")
    held = played("h1", **queue)
    assert (held.position.tray, held.position.held) == (("corner", "line2"), "single")
    swapped = played("h1 h2", **queue)
    assert (swapped.position.tray, swapped.position.held) == (("corner", "single"), "line2")
    assert swapped.moves_left == 5


def test_a_lock_stops_a_press_but_not_its_neighbours_or_a_bomb():
    locked = {"board": PLUS, "locked": ["...", ".x.", "..."]}
    with refused("locked"):
        played("b2", **locked)
    assert played("b1", **locked).board.rows[1][1] == 0
    assert played("*b2", **locked).won


def test_points_for_lights_lines_combo_and_a_perfect_clear():
    first, both = played("b2").position, played("b2 d4").position
    assert (first.score, first.lines, first.combo) == (5 * 20 + 4 * 100, 4, 1)
    assert (both.score, both.lines, both.clears) == (10 * 20 + 10 * 100 + 50 + 300, 10, 1)


@given(st.lists(CELLS, min_size=1, max_size=4))
def test_toggling_back_and_forth_pays_nothing_more(cells):
    loop = [Press(cell) for cell in (*cells, *reversed(cells))]
    once = Run.start(level(board=["#####"] * 5, objective=ENDLESS)).play_all(loop)
    again = once.play_all(loop * 3).position
    at = once.position
    assert (again.score, again.lines, again.best_combo) == (at.score, at.lines, at.best_combo)


def test_going_dark_twice_is_one_perfect_clear():
    goal = {"type": "createPattern", "pattern": ["#.#", "...", "#.#"]}
    assert played("b2 b2 b2", board=PLUS, objective=goal).position.clears == 1


@pytest.mark.parametrize(
    ("objective", "extra", "moves"),
    [
        ({"type": "reachScore", "target": 501}, {}, "b2 d4"),
        ({"type": "clearLines", "target": 5}, {}, "b2 d4"),
        ({"type": "achieveCombo", "target": 2}, {}, "b2 d4"),
        ({"type": "clearAllBlocks"}, {"waves": [TWO_PLUSES]}, "b2 d4 d4 b2"),
        ({"type": "perfectClear", "target": 2}, {"waves": [TWO_PLUSES] * 2}, "b2 d4 d4 b2"),
        ({"type": "clearWithMoves", "target": 4}, {}, "a1 a1 b2 d4"),
        ({"type": "createPattern", "pattern": ["#??", "???", "??#"]}, {"board": PLUS}, "a1 c3"),
        (
            {"type": "clearSpecificColor", "color": "red"},
            {"board": PLUS, "tints": [".r.", "b..", ".r."]},
            "c1 c3",
        ),
        (
            {"type": "useOnlyPieces", "pieces": ["plus"]},
            {"pieces": ["single", "plus", "plus"]},
            "2:b2 3:d4",
        ),
        (SURVIVAL["objective"], SURVIVAL, "+3 a1 +3 c3 +4"),
        (
            {"type": "clearLines", "target": 1},
            {"also": [{"type": "achieveCombo", "target": 2}]},
            "b2 d4",
        ),
    ],
)
def test_each_objective_is_won_on_the_last_move_and_not_before(objective, extra, moves):
    changes = extra | {"objective": objective}
    before, after = played(moves.rpartition(" ")[0], **changes), played(moves, **changes)
    assert (before.is_over, before.stars, after.won) == (False, 0, True)
    ticks = [goal_list(run).text.count("data-met") for run in (before, after)]
    assert ticks[0] < ticks[1] == len(after.level.objectives)


@pytest.mark.parametrize(
    ("loss", "changes", "moves"),
    [
        ("moves", {"moveLimit": 2}, "a1 a1"),
        ("moves", {"objective": {"type": "clearWithMoves", "target": 1}}, "b2"),
        ("time", {"timeLimit": 5}, "b2 +4 +1"),
        ("flooded", SURVIVAL, "+60"),
        ("dark", {"objective": ENDLESS}, "b2 d4"),
        (
            "jammed",
            {
                "objective": {"type": "useOnlyPieces", "pieces": ["plus"]},
                "pieces": ["plus", "single", "single"],
                "tray": 1,
            },
            "b2",
        ),
    ],
)
def test_each_way_to_lose(loss, changes, moves):
    run = played(moves, **changes)
    assert (run.loss, run.stars) == (loss, 0)
    assert loss_text(run)
    with refused("over"):
        run.play(Undo())


@pytest.mark.parametrize(
    ("requirement", "meets", "misses"),
    [
        ({"type": "score", "value": 1550}, "b2 d4", "b2 b2 d4 b2"),
        ({"type": "movesRemaining", "value": 7}, "b2 d4", "a1 a1 b2 d4"),
        ({"type": "timeRemaining", "value": 10}, "+20 b2 d4", "+21 b2 d4"),
        ({"type": "noHoldsUsed"}, "b2 d4", "h1 b2 d4"),
        ({"type": "noUndosUsed"}, "b2 d4", "a1 u b2 d4"),
        ({"type": "comboAchieved", "value": 2}, "b2 d4", "b2 b2 b2 d4"),
    ],
)
def test_star_requirements_and_that_each_star_needs_those_below(requirement, meets, misses):
    limits = {"moveLimit": 9, "timeLimit": 30, "pieces": ["plus"]}
    assert played(meets, threeStars=[requirement], **limits).stars == 3
    assert played(misses, threeStars=[requirement], **limits).stars == 2
    run = played(misses, twoStars=[requirement], **limits)
    assert run.stars == 1
    assert all(map(run.meets, run.level.three_stars))


@pytest.mark.parametrize(
    "requirement",
    [
        {"type": "perfectClears", "value": 1},
        {"type": "specificObjective", "objective": {"type": "clearLines", "target": 6}},
    ],
)
def test_a_star_can_ask_for_more_than_the_objective(requirement):
    goal = {"type": "createPattern", "pattern": ["#??", "???", "???"]}
    changes = {"board": PLUS, "objective": goal, "threeStars": [requirement]}
    assert (played("a1", **changes).stars, played("b2 a1", **changes).stars) == (2, 3)


def test_undo_refunds_the_move_and_its_points_but_not_the_time():
    run = played("+2 b2 +3 u", moveLimit=5, timeLimit=30, pieces=["plus", "single"])
    assert run.position == Run.start(run.level).position._replace(clock=5, undos=1)
    assert played("+3 a1 +2 u", **SURVIVAL).board == Board.parse("110/100/000")


@given(st.lists(st.integers(1, 4), min_size=1, max_size=8))
def test_it_does_not_matter_how_time_is_sliced(seconds):
    start = run = Run.start(shipped().levels[21])
    for span in seconds:
        run = run if run.is_over else run.play(Tick(span))
    assert run.position == start.play(Tick(sum(seconds))).position
    assert len(run.moves) == 1


def test_the_next_spark_is_announced():
    assert played("+4", **SURVIVAL).position.next_spark == (2, [8, 7, 5])


def test_the_move_counter_warns_at_five_and_is_critical_at_three():
    panels = (goal_panel(played("a1 " * used, moveLimit=6)).text for used in range(5))
    states = [re.search(r'data-urgency="(\w+)"', panel)[1] for panel in panels]
    assert states == ["normal", "warning", "warning", "critical", "critical"]


def test_the_ghost_shows_what_a_move_would_do():
    run = played("b2")
    ghost = run.ghost(Press((3, 3)))
    assert ghost.cells == dict.fromkeys([(2, 3), (3, 2), (3, 3), (3, 4), (4, 3)], 0)
    assert (ghost.points, ghost.lines, ghost.combo, ghost.wins) == (1050, 6, 2, True)
    assert len(run.ghost(Bomb((0, 0))).cells) == 4
    assert run.ghost(Press((9, 9))) is None


def test_moves_read_back_from_their_text():
    text = "+12 c3 h2 3:b4''' *f6 u ?"
    assert moves_text(parse_moves(text)) == text
    for junk in ("z9", "4:a1", "+", "h0", "a1 " * 9000):
        with pytest.raises(InputError):
            parse_moves(junk)


def test_a_saved_run_resumes_only_on_an_unchanged_level():
    campaign = shipped()
    run = Run.start(campaign.levels[24]).play_all(parse_moves("+2 b2 h1 +3 ?"))
    assert Run.resume(run.level, run.saved) == run
    for other in (run.saved.replace(run.level.fingerprint, "00000000"), "", "24/"):
        assert Run.resume(run.level, other) is None
    for junk in (f"{run.saved} zz", f"{run.saved} 3:a1"):
        with pytest.raises(InputError):
            Run.resume(run.level, junk)


def test_every_refusal_is_data_and_has_a_sentence_of_its_own():
    run = played("")
    assert run.obstacle(Undo()).kind == "nothing to undo"
    assert [run.obstacle(move).kind for move in parse_moves("h1 +1")] == ["no hold", "no clock"]
    assert run.obstacle(Press((0, 0))) is None
    lock = career_with().lock(shipped().levels[2])
    about = {"barred piece": "plus", "no power-up": "bomb", "too few coins": 3, "shut": lock}
    said = {refusal_text(Refused(kind, about.get(kind))) for kind in get_args(RefusalKind)}
    assert len(said) == len(get_args(RefusalKind))
    assert all(sentence.endswith(".") for sentence in said)
