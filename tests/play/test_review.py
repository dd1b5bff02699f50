"""The review against brute force: a search of every board, and of every subset of the presses."""

import random
from collections import Counter
from itertools import pairwise, product
from typing import get_args

import pytest

from lightsout import Board, Rules, quiet_patterns, solve
from lightsout.errors import InputError
from lightsout.formats.pack_file import read_classic
from lightsout.play import review as reviewing
from lightsout.play.attempt import REDO, UNDO, Attempt, BoardMove
from lightsout.play.method import chase_presses, mending_presses
from lightsout.play.review import review
from lightsout.quiet import QuietPlans
from tests import reference

CASES = {
    "classic": {"width": 3, "height": 2, "states": 2},
    "three states": {"width": 2, "height": 2, "states": 3},
    "four states": {"width": 3, "height": 2, "states": 4},
    "six states": {"width": 2, "height": 2, "states": 6},
    "wrapped": {"width": 3, "height": 3, "states": 2, "wrap": True},
    "lines": {"width": 3, "height": 3, "states": 2, "shape": "lines"},
    "holes and locks": {
        "width": 4,
        "height": 3,
        "states": 2,
        "holes": {(1, 1)},
        "locked": {(0, 3)},
    },
    "picture": {"width": 3, "height": 2, "states": 3, "goal": (1, 0, 2, 0, 0, 1)},
}


def pressed(board, cells):
    return board.after(*cells)


def wander(start, rng):
    """A win by way of random presses, undos and redos, with the board before and after each."""
    attempt, boards = Attempt.begin(start), []
    moves = [BoardMove("press", cell) for cell in start.rules.buttons] + [UNDO, UNDO, REDO]
    plan = rng.choices(moves, k=rng.randrange(14))
    while not attempt.is_won:
        move = plan.pop() if plan else BoardMove("press", rng.choice(solve(attempt.board).order))
        if attempt.allows(move):
            before, attempt = attempt.board, attempt.push(move)
            boards += [(before, attempt.board)] * (move.kind == "press")
    return attempt, boards


def subsets(cells):
    counts = Counter(cells)
    for chosen in product(*(range(count + 1) for count in counts.values())):
        yield list(Counter(dict(zip(counts, chosen, strict=True))).elements())


def cells_by_verdict(run):
    return (
        [press.cell for press in run.presses if press.verdict == verdict]
        for verdict in get_args(reviewing.Verdict)
    )


def check_story(run):
    """What each verdict claims is true, and agrees with the chart and the first slip."""
    start, slip = run.start, run.first_slip
    needed, _cancelled, quiet, detour, _undone = cells_by_verdict(run)
    assert pressed(start, quiet) == start
    assert pressed(start, detour) == pressed(start, run.shortcut)
    assert not detour or len(detour) > len(run.shortcut) > 0
    assert run.solution == (*needed, *run.shortcut)
    assert len(run.solution) == solve(start).clicks
    assert pressed(start, run.solution).is_solved
    for press in run.presses:
        if press.verdict == "needed":
            assert press.distance == press.distance_before - 1
        if press.verdict == "cancelled":
            assert [run.presses[n].cell for n in press.group] == [press.cell] * start.rules.states
    assert (slip is None) == (len(run.presses) == len(run.solution))
    if slip is not None:
        assert run.presses[slip].verdict != "needed"
        assert run.distances[: slip + 1] == [len(run.solution) - n for n in range(slip + 1)]
        assert {press.verdict for press in run.presses[:slip]} <= {"needed", "cancelled", "undone"}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_every_verdict_and_distance_agrees_with_brute_force(case):
    rules, distances, rng = Rules(**case), reference.distances(**case), random.Random(1)
    for cells in rng.choices([cells for cells, far in distances.items() if far], k=25):
        start, par = Board(rules, cells), distances[cells]
        attempt, boards = wander(start, rng)
        run = review(attempt)
        check_story(run)
        assert [(p.board, p.distance_before, p.distance) for p in run.presses] == [
            (after, distances[before.cells], distances[after.cells]) for before, after in boards
        ]
        _needed, _cancelled, quiet, detour, undone = cells_by_verdict(run)
        assert len(undone) == attempt.clicks - attempt.cursor
        assert run.distances[0] == par
        if quiet:
            idle = (s for s in subsets(quiet + detour) if pressed(start, s) == start)
            assert len(quiet) == max(map(len, idle))
        if run.first_slip is not None:
            retried = run.before_slip()
            assert retried.clicks == run.first_slip == par - distances[retried.board.cells]


def test_every_classic_level_has_one_story_when_it_is_won_by_chasing_or_by_wandering():
    rng = random.Random(2)
    levels = [level for pack in read_classic().values() for level in pack.levels]
    assert len(levels) == 180
    for level in levels:
        chased = Attempt.begin(level.board)
        while not chased.is_won:
            below = chase_presses(chased.board)[:1]
            top = enumerate([] if below else mending_presses(chased.board))
            for cell in below or [cell for cell, count in top for _ in range(count)]:
                chased = chased if chased.is_won else chased.push(BoardMove("press", cell))
        run = review(chased)
        check_story(run)
        falls = [after < before for before, after in pairwise(run.distances)]
        assert all(
            fell for fell, p in zip(falls, run.presses, strict=True) if p.verdict == "needed"
        )
        check_story(review(wander(level.board, rng)[0]))


def test_a_good_press_that_is_taken_back_is_the_slip():
    start = Board.dark(Rules(5, 5)).after(0, 24)
    run = review(Attempt.replay(start, "p0.0up4.4p0.0"))
    assert [press.verdict for press in run.presses] == ["undone", "needed", "needed"]
    assert run.first_slip == 0


def test_a_published_quiet_pattern_is_found_whole_or_as_a_detour():
    pattern = [5 * row + column for row in (0, 2, 4) for column in (0, 1, 3, 4)]
    run = review(Attempt.pressed(Board.dark(Rules(5, 5)).after(7), [*pattern, 7]))
    assert [press.verdict for press in run.presses] == ["quiet"] * 12 + ["needed"]
    run = review(Attempt.pressed(Board.dark(Rules(5, 5)).after(*pattern[:3]), pattern[3:]))
    assert {press.verdict for press in run.presses} == {"detour"}
    assert run.shortcut == tuple(pattern[:3])


def test_quiet_patterns_beyond_the_first_batch_are_found(monkeypatch):
    monkeypatch.setattr("lightsout.quiet._AT_ONCE", 2)
    monkeypatch.setattr(reviewing, "quiet_plans", QuietPlans)
    rules = Rules(4, 4)
    pattern = quiet_patterns(rules)[-1]
    quiet = [cell for cell in range(16) if pattern[cell // 4][cell % 4]]
    last = next(cell for cell in range(16) if cell not in quiet)
    run = review(Attempt.pressed(Board.dark(rules).after(last), [*quiet, last]))
    assert [press.cell for press in run.presses if press.verdict == "quiet"] == quiet


def test_a_press_that_changes_only_free_lights_is_quiet():
    start = Board.dark(Rules(5, 1, goal=(1, 1, 0, None, None)))
    run = review(Attempt.replay(start, "p0.4p0.0"))
    assert [press.verdict for press in run.presses] == ["quiet", "needed"]


def test_an_unfinished_attempt_is_refused():
    with pytest.raises(InputError, match="won"):
        review(Attempt.begin(Board.parse("010/111/010")))
