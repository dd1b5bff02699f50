"""The review against brute force: a search of every board, and of every subset of the presses."""

import random
from collections import Counter
from functools import reduce
from itertools import product

import pytest

from lightsout import Board, Rules, quiet_patterns, solve
from lightsout.errors import InputError
from lightsout.play import review as reviewing
from lightsout.play.attempt import REDO, UNDO, Attempt, Move
from lightsout.play.review import review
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
    return reduce(lambda board, cell: board.press(*cell), cells, board)


def wander(start, rng):
    """A win by way of random presses, undos and redos, with the board after each press."""
    rules, attempt, boards = start.rules, Attempt.begin(start), []
    cells = [c for c in product(range(rules.height), range(rules.width)) if rules.can_press(c)]
    moves = [Move("press", cell) for cell in cells] + [UNDO, UNDO, REDO]
    plan = rng.choices(moves, k=rng.randrange(14))
    while not attempt.is_won:
        move = plan.pop() if plan else Move("press", rng.choice(solve(attempt.board).cells))
        if attempt.allows(move):
            attempt = attempt.push(move)
            boards += [attempt.board] * (move.kind == "press")
    return attempt, boards


def subsets(cells):
    counts = Counter(cells)
    for chosen in product(*(range(count + 1) for count in counts.values())):
        yield list(Counter(dict(zip(counts, chosen, strict=True))).elements())


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_every_verdict_and_distance_agrees_with_brute_force(case):
    rules, distances, rng = Rules(**case), reference.distances(**case), random.Random(1)
    for cells in rng.choices([cells for cells, far in distances.items() if far], k=25):
        start, par = Board(rules, cells), distances[cells]
        attempt, boards = wander(start, rng)
        run = review(attempt)
        assert [step.board for step in run.steps] == boards
        assert run.distances == [distances[board.cells] for board in (start, *boards)]
        needed, cancelled, quiet, detour, undone = (
            [step.cell for step in run.steps if step.verdict == verdict]
            for verdict in reviewing.VERDICTS
        )
        assert len(undone) == attempt.clicks - attempt.cursor
        left = needed + quiet + detour
        assert pressed(start, left).is_solved
        assert max(Counter(left).values()) < rules.states
        assert all(count % rules.states == 0 for count in Counter(cancelled).values())
        assert pressed(start, quiet) == start
        assert len(quiet) == max(len(s) for s in subsets(left) if pressed(start, s) == start)
        assert len(run.solution) == par
        assert pressed(start, run.solution).is_solved
        on_the_way = (
            len(s)
            for s in subsets(needed + detour)
            if distances[pressed(start, s).cells] == par - len(s)
        )
        assert len(needed) == max(on_the_way)
        assert pressed(start, detour) == pressed(start, run.shortcut)
        assert not detour or len(detour) > len(run.shortcut) > 0

        assert (run.first_slip is None) == (attempt.clicks == par)
        if run.first_slip is not None:
            retried = run.before_slip()
            assert retried.clicks == run.first_slip == par - distances[retried.board.cells]
            assert distances[boards[run.first_slip].cells] >= distances[retried.board.cells]


def test_a_published_quiet_pattern_is_found_whole_or_as_a_detour():
    pattern = [(row, column) for row in (0, 2, 4) for column in (0, 1, 3, 4)]
    start = Board.dark(Rules(5, 5)).press(1, 2)
    run = review(Attempt.replay(start, "".join(f"p{r}.{c}" for r, c in [*pattern, (1, 2)])))
    assert [step.verdict for step in run.steps] == ["quiet"] * 12 + ["needed"]
    start = pressed(Board.dark(Rules(5, 5)), pattern[:3])
    run = review(Attempt.replay(start, "".join(f"p{r}.{c}" for r, c in pattern[3:])))
    assert {step.verdict for step in run.steps} == {"detour"}
    assert run.shortcut == tuple(pattern[:3])


def test_quiet_patterns_beyond_the_first_batch_are_found(monkeypatch):
    monkeypatch.setattr(reviewing, "_PLANS_AT_ONCE", 2)
    rules = Rules(4, 4)
    pattern = quiet_patterns(rules)[-1]
    cells = list(product(range(4), repeat=2))
    quiet = [(row, column) for row, column in cells if pattern[row][column]]
    last = next(cell for cell in cells if cell not in quiet)
    log = "".join(f"p{r}.{c}" for r, c in [*quiet, last])
    run = review(Attempt.replay(Board.dark(rules).press(*last), log))
    assert [step.cell for step in run.steps if step.verdict == "quiet"] == quiet


def test_a_press_that_changes_only_free_lights_is_quiet():
    start = Board.dark(Rules(5, 1, goal=(1, 1, 0, None, None)))
    run = review(Attempt.replay(start, "p0.4p0.0"))
    assert [step.verdict for step in run.steps] == ["quiet", "needed"]


def test_an_unfinished_attempt_is_refused():
    with pytest.raises(InputError, match="won"):
        review(Attempt.begin(Board.parse("010/111/010")))
