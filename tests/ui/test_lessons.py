import json
import re
from collections import Counter
from itertools import product

import pytest

from lightsout import Board, Rules, solve
from lightsout.formats.pack_file import read_classic
from lightsout.play.attempt import Attempt, BoardMove
from lightsout.play.method import chase, chase_presses, helpful_lessons, is_stuck
from lightsout.solver import Unsolvable
from lightsout.ui import Game
from lightsout.ui.screens.learn.exercise import (
    ALL_DARK,
    UNSOLVABLE,
    Decide,
    Method,
    Mistake,
    lit_among,
)
from lightsout.ui.screens.learn.lessons import LESSONS
from tests.ui.fake_page import FakePage
from tests.ui.test_method import UNLOCKED

SETS = read_classic()
STEPS = [step for lesson in LESSONS.values() for step in lesson.steps]


def right_presses(task):
    presses = ()
    while wanted := task.wanted(presses):
        presses += (wanted[-1],)
    return presses


def finish(page, step):
    for cell in right_presses(step.task):
        page.click("It cannot be solved") if cell == UNSOLVABLE else page.press(cell)


def test_all_lessons_are_played_through_and_leave_the_score_alone():
    page = FakePage(Game(), link={"screen": "learn"})
    page.click("Any order")
    for lesson in LESSONS.values():
        for step in lesson.steps:
            finish(page, step)
            assert step.prompt in page.html
            assert step.moral in page.html
            page.send(type="act", key=re.search(r'lo-primary".*?data-action="(.*?)"', page.html)[1])
    assert len(page.soup.select(".lo-lesson-card[data-done]")) == 9
    page.click("Back")
    assert "Total score 0" in page.text
    assert page.saved["stars"] == {}


def test_what_the_steps_say_of_their_boards_is_true():
    for step in STEPS:
        task, presses = step.task, right_presses(step.task)
        start, end = task.start, task.after(presses)
        assert presses
        assert end.is_solved or step.moral != ALL_DARK
        assert task.after(step.pattern) == start
        if step.moral.startswith(("Nothing has changed", "The board is as it was")):
            assert end == start
        if getattr(task, "trap", None) == Mistake.SWAPPED_OUT:
            assert task.after(task.numbers).is_solved
            assert len(presses) == solve(start).clicks < len(task.numbers)
        if isinstance(task, Method) and step.shows_table and task.until != "chased":
            assert min(presses) < start.rules.width
        if isinstance(task, Decide) and presses == (UNSOLVABLE,):
            with pytest.raises(Unsolvable):
                solve(start)
        if step.shows_count:
            assert all(lit_among(start.after(cell), step.pattern) % 2 for cell in range(25))
    assert [len(right_presses(step.task)) for step in LESSONS["overlap"].steps] == [2, 2, 2, 3]
    assert len(right_presses(LESSONS["twice"].steps[1].task)) == 2
    quiet, stars = (
        [len(right_presses(s.task)) for s in LESSONS[n].steps] for n in ("quiet", "stars")
    )
    assert (quiet[1], quiet[3:5], stars[1]) == (2, [6, 2], 2)
    three_states, trimmed = (step.task for step in LESSONS["quiet"].steps[5:])
    assert trimmed.after(Counter(trimmed.numbers).elements()).is_solved
    own = Counter(trimmed.numbers) - Counter(three_states.cells)
    assert max(own.values()) == 2 and trimmed.after(own.elements()).is_solved


def test_every_kind_of_mistake_can_be_made_and_has_a_reply_of_its_own():
    made = set()
    for task in (step.task for step in STEPS):
        presses, size = right_presses(task), task.start.rules.cell_count
        cells = [*range(size), *[UNSOLVABLE] * isinstance(task, Decide)]
        made |= {task.mistake(presses[:n], cell) for n in range(len(presses))[:3] for cell in cells}
    assert made == {None, *Mistake}
    assert len(Mistake) == len(Mistake.__members__)  # two with one reply would be one member


@pytest.mark.parametrize(
    ("lesson", "step", "presses", "reply"),
    [
        ("order", 1, [(1, 2)], "comes later"),
        ("twice", 2, [(0, 1)], "That number is even"),
        ("twice", 2, [(2, 0), (2, 0)], "pressed that light already"),
        ("overlap", 2, [(0, 1)], "beside the one to press"),
        ("overlap", 2, [(4, 4)], "turn on more lights"),
        ("chase", 1, [(0, 0)], "not the lit one itself"),
        ("chase", 1, [(1, 1)], "above that one is already off"),
        ("chase", 1, [(3, 1)], "too low"),
        ("chase", 2, [(0, 1)], "too high"),
        ("mend", 1, [(4, 2)], "still asks for a press in the top row"),
        ("mend", 1, [(0, 0)], "No lit bottom light"),
        ("unsolvable", 2, [(0, 0)], "odd count of lit lights"),
        ("quiet", 2, [(1, 0)], "only the lights without a number"),
    ],
)
def test_a_mistake_is_answered_and_not_made(lesson, step, presses, reply):
    page = FakePage(Game(), link={"lesson": lesson, "tab": str(step)})
    page.press(*presses[:-1])
    before = page.board
    page.press(presses[-1])
    assert reply in page.soup.select_one(".lo-commentary").get_text()
    assert page.board == before
    page.press(presses[-1])
    assert page.soup.select("[data-hinted]")


def test_mending_takes_the_table_line_by_line_or_with_its_pairs_cancelled():
    task = Method(Board.parse("00000/00000/00000/00000/11011"))
    for tops in ([3, 4, 1, 4], [1, 3], [1, 3, 4, 4]):
        presses = ()
        for column in tops:
            assert task.mistake(presses, column) is None
            presses += (column,)
        assert task.wanted(presses) == chase_presses(task.after(presses))


def test_a_step_survives_a_reload_and_the_steps_done_reach_another_device():
    page = FakePage(Game(), link={"lesson": "order"}, user="ann")
    finish(page, LESSONS["order"].steps[0])
    page.click("Next step")
    page.press((3, 1))
    reloaded = FakePage(Game(), page.storage, page.link, user="ann")
    assert (reloaded.link, reloaded.board) == ({"lesson": "order", "tab": "2"}, page.board)
    other = FakePage(Game(), link={"screen": "learn"}, user="ann", portal=page.portal)
    other.hear_portal()
    other.click("Any order")
    assert other.link["tab"] == "2"


@pytest.mark.parametrize(
    "learn",
    [
        3,
        {"steps": "x", "offered": [1], "reviews": 7},
        {"steps": {"order": -4}, "offered": {"x": "4x4_2state_01"}},
    ],
)
def test_odd_saves_and_links_do_no_harm(learn):
    storage = {"mesa_local_lightsout.progress": json.dumps({"format": 1, "learn": learn})}
    page = FakePage(Game(), storage, {"lesson": "order", "tab": "9", "level": "nowhere"})
    assert page.link["tab"] == "1"
    page.click("Back")
    assert page.link == {"screen": "learn"}
    page.visit({"level": "4x4_2state_01"})
    assert "Moves: 0" in page.text
    page.visit({"lesson": "nothing"})
    assert "no lesson of this game" in page.text


def flounder(page, level, moves):
    """Presses one cell that leads away from the goal, again and again."""
    cells = product(range(level.board.rules.width), repeat=2)
    page.press(*[max(cells, key=lambda cell: solve(level.board.press(*cell)).clicks)] * moves)


def offered(page):
    return page.soup.select_one(".lo-lesson-offer").get_text(" ")


def test_a_stuck_player_is_offered_the_fitting_lesson_once_and_keeps_the_board():
    level, other = [level for level in SETS[5, 2].levels if 5 <= level.optimal <= 7][:2]
    page = FakePage(Game(), dict(UNLOCKED), {"level": level.id})
    flounder(page, level, 10)
    page.click("Reset")
    flounder(page, level, 9)
    assert not offered(page)
    flounder(page, level, 2)
    board, page = page.board, FakePage(Game(), page.storage, page.link)
    assert "Chasing the lights" in offered(page)
    page.send(type="act", key=page.soup.select_one(".lo-offered")["data-action"])
    page = FakePage(Game(), page.storage, page.link)
    assert page.link == {"lesson": "chase", "level": level.id, "tab": "1"}
    page.click("Back")
    assert page.board == board
    flounder(page, level, 12)
    assert not offered(page)
    page.visit({"level": other.id})
    flounder(page, other, 22)
    assert not offered(page)


def test_a_player_who_chases_already_is_offered_mending_and_may_decline():
    level = next(
        n for n in SETS[5, 2].levels if 5 <= n.optimal <= 7 and not chase(n.board).is_solved
    )
    page = FakePage(Game(), dict(UNLOCKED), {"level": level.id})
    while cells := chase_presses(page.board):
        page.press(*cells)
    page.press(*[(4, 4)] * 22)
    assert "Mending the top row" in offered(page)
    page.click("Dismiss")
    assert not offered(page)


def test_the_method_is_not_taken_for_being_stuck_but_guessing_at_the_top_row_is():
    start = Board.dark(Rules(6, 6, 3)).press(0, 0).press(0, 3).press(2, 2)
    attempt = Attempt.begin(start)
    for cell in right_presses(Method(start)):
        attempt = attempt.push(BoardMove("press", cell))
        assert not is_stuck(attempt, 6, attempt.clicks)
    assert attempt.clicks > 40

    attempt = Attempt.begin(start)
    for _guess in range(2):
        attempt = attempt.push(BoardMove("press", 5))
        while cells := chase_presses(attempt.board):
            attempt = attempt.push(BoardMove("press", cells[0]))
    assert is_stuck(attempt, 6, attempt.clicks)
    assert helpful_lessons(attempt, 6) == ["mend", "three"]
