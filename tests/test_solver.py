import itertools
import pickle
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from lightsout import (
    Board,
    InputError,
    Rules,
    SearchTooLarge,
    Unsolvable,
    optimal_clicks,
    quiet_patterns,
    solve,
)
from lightsout.batches import press_matrix, shortest_plans_of
from lightsout.board import canonical, symmetries
from lightsout.linear import row_reduce, system
from lightsout.packs import VARIANTS
from lightsout.solver import shortest_plans
from tests.reference import distances, echelon
from tests.strategies import boards


def all_on(size):
    return Board(Rules(size, size), (1,) * size**2)


def played(board, cells):
    for cell in cells:
        board = board.press(*cell)
    return board


@pytest.mark.parametrize(
    ("options", "published"),
    [
        ({}, "0 0 0 4 2 0 0 0 8 0 6 0 0 4 0 8 2 0 16 0"),  # OEIS A159257
        ({"wrap": True}, "0 0 4 0 8 8 0 0 4 16"),  # A165738
        ({"states": 3}, "0 1 0 2 3 0 0 4"),
    ],
)
def test_nullities(options, published):
    expected = list(map(int, published.split()))
    sizes = range(1, len(expected) + 1)
    assert [len(quiet_patterns(Rules(n, n, **options))) for n in sizes] == expected


def test_all_on_boards_match_a075464():
    clicks = [solve(all_on(n)).clicks for n in range(1, 13)]
    assert clicks == [1, 4, 5, 4, 15, 28, 33, 40, 25, 44, 55, 72]
    assert [solve(all_on(n)).clicks for n in (33, 35, 40)] == [469, 563, 696]


def test_every_5x5_board_matches_a079873():
    # The last two cells can be left out of any plan, so these plans give each solvable board once.
    matrix = press_matrix(Rules(5, 5)).astype(np.float32)[:, :23]
    plans = (np.arange(2**18)[:, None] >> np.arange(23) & 1).astype(np.float32)
    low, counts = (plans @ matrix.T).astype(np.uint8), np.zeros(16, int)
    for high in itertools.product((0, 1), repeat=5):
        cells = (low + (matrix[:, 18:] @ high).astype(np.uint8)) & 1
        counts += np.bincount(optimal_clicks(cells.reshape(-1, 5, 5)), minlength=16)
    assert counts.tolist() == [
        *(1, 25, 300, 2300, 12650, 53130, 176176, 467104),
        *(982335, 1596279, 1935294, 1684446, 1004934, 383670, 82614, 7350),
    ]


@pytest.mark.parametrize(
    "options",
    [
        {"width": 4, "height": 4, "states": 2},
        {"width": 3, "height": 3, "states": 3},
        {"width": 2, "height": 2, "states": 3},
        {"width": 5, "height": 1, "states": 5},
        {"width": 2, "height": 2, "states": 7},
        {"width": 3, "height": 2, "states": 3, "wrap": True},
        {"width": 3, "height": 2, "states": 4},
        {"width": 2, "height": 2, "states": 6},
        {"width": 3, "height": 2, "states": 6, "wrap": True},
        {"width": 2, "height": 2, "states": 9},
        {"width": 3, "height": 3, "states": 2, "shape": "merlin", "goal": (1,) * 4 + (0,) * 5},
        {"width": 3, "height": 3, "states": 2, "shape": "lines"},
        {"width": 3, "height": 2, "states": 4, "shape": "lines", "holes": [(0, 1)]},
        {"width": 3, "height": 2, "states": 4, "holes": [(0, 0)], "goal": (0, 1, 2, 3, 3, 1)},
        {"width": 4, "height": 1, "states": 8, "shape": [(0, 0), (0, 1)], "wrap": True},
        {"width": 3, "height": 4, "states": 2, "locked": [(0, 1), (2, 2)]},
        {"width": 3, "height": 3, "states": 3, "shape": [(0, 0), (0, 1), (1, 2)], "wrap": True},
        {
            "width": 3,
            "height": 3,
            "states": 3,
            "shape": [(2, 2)],
        },  # a null space searched in halves
    ],
    ids=str,
)
def test_every_small_board_matches_brute_force(options):
    rules, known = Rules(**options), distances(**options)
    every = list(itertools.product(range(rules.states), repeat=rules.cell_count))
    cells = np.array(every).reshape(-1, rules.height, rules.width)
    assert optimal_clicks(cells, rules=rules).tolist() == [known.get(b, -1) for b in every]
    for board in list(known)[:: len(known) // 50 + 1]:
        assert solve(Board(rules, board)).clicks == known[board]


@pytest.mark.parametrize("states", [2, 3, 7])
def test_elimination_matches_the_schoolbooks(states):
    noise = np.random.default_rng(1).integers(states, size=(9, 14)).astype(np.uint8)
    for matrix in (noise, press_matrix(Rules(5, 5)), press_matrix(Rules(4, 3, wrap=True))):
        _, rows = row_reduce(list(map(bytes, matrix)), states)
        assert [list(row) for row in rows if any(row)] == echelon(matrix.tolist(), states)


def test_distinct_4x4_boards_up_to_symmetry():
    found = {canonical(Board(Rules(4, 4), b)): n for b, n in distances(4, 4, 2).items()}
    assert np.bincount(list(found.values())).tolist() == [1, 3, 21, 77, 202, 202, 90, 6]


@given(boards())
def test_a_plan_clears_its_board_or_a_proof_holds(board):
    rules = board.rules
    assume(system(rules).quiet_count <= 2**16)
    (batch,) = optimal_clicks([board.rows], rules=rules)
    try:
        solution = solve(board)
    except Unsolvable as proof:
        weights = np.ravel(proof.pattern)
        difference = np.subtract(board.cells, rules.goal or 0)
        assert weights @ difference % rules.states == proof.remainder != 0
        assert not any(weights[list(changed)].sum() % rules.states for changed in rules.effects)
        assert batch == -1
    else:
        assert played(board, solution.cells).is_solved
        assert batch == solution.clicks


@given(st.sampled_from(VARIANTS), st.lists(st.integers(0, 35), max_size=30))
def test_symmetry_keeps_the_optimum(variant, presses):
    cells = [divmod(n % variant.size**2, variant.size) for n in presses]
    grid = np.array(played(Board.dark(variant.rules), cells).rows)
    images = [np.rot90(side, turns) for side in (grid, grid.T) for turns in range(4)]
    (clicks,) = set(optimal_clicks(images, variant.states).tolist())
    assert 0 <= clicks <= len(presses) * (variant.states - 1)


def test_a_large_grid_searches_a_million_solutions():
    rules, scramble = Rules(32, 32), [(0, 0), (7, 30), (16, 16), (31, 2)]
    assert len(quiet_patterns(rules)) == 20
    assert solve(played(Board.dark(rules), scramble)).cells == scramble


@pytest.mark.parametrize(("states", "wrap"), [(2, True), (9, False), (9, True)])
def test_elimination_keeps_to_a_band_of_a_few_grid_rows(states, wrap):
    rules = Rules(24, 24, states, wrap=wrap)
    operations = system(rules)._elimination._operations
    terms = sum(len(rows) for _, sources in operations for rows in sources.values())
    assert terms < 5 * rules.width * rules.cell_count
    board = Board.dark(rules).after(*range(0, rules.cell_count, 7))
    assert board.after(*solve(board, shortest=False).order).is_solved


def test_the_largest_grid_keeps_its_sums_exact():
    board = Board.dark(Rules(64, 64, 9, shape=[(0, 0), (0, -1), (1, 0)]))
    board = Board(board.rules, np.random.default_rng(1).integers(9, size=64 * 64))
    solution = solve(board)
    assert board.after(*solution.order).is_solved
    assert optimal_clicks([board.rows], rules=board.rules).tolist() == [solution.clicks]
    with pytest.raises(SearchTooLarge, match="more than 1,024 cells"):
        solve(Board.dark(Rules(33, 32, shape="lines")).press(0, 0))


@pytest.mark.parametrize("states", [4, 6, 8, 9])
def test_any_wiring_with_composite_states_matches_every_plan(states):
    rng, plans = np.random.default_rng(states), np.indices((states,) * 5).reshape(5, -1).T
    numbers, cheapest_first = states ** np.arange(4, -1, -1), plans[plans.sum(axis=1).argsort()]
    matrices = (m for m in rng.integers(2, size=(5000, 5, 5)) if abs(np.linalg.det(m)) > 1.5)
    for matrix in itertools.islice(matrices, 12):
        rules = Rules(5, 1, states, wiring=[np.flatnonzero(column).tolist() for column in matrix.T])
        solved, first = np.unique(-cheapest_first @ matrix.T % states @ numbers, return_index=True)
        expected = np.full(len(plans), -1)
        expected[solved] = cheapest_first[first].sum(axis=1)
        assert np.array_equal(optimal_clicks(plans[:, None], rules=rules), expected)


@pytest.mark.parametrize("rules", [Rules(9, 9, 4), Rules(5, 5, 6), Rules(5, 5, 4, "lines")])
def test_a_large_null_space_with_composite_states(rules):
    # Each of these cells is one press short of a full round.
    way_back = [(0, 1), (2, 2), (4, 3)]
    board = played(Board.dark(rules), way_back * (rules.states - 1))
    assert solve(board).cells == way_back
    assert played(board, solve(board, shortest=False).cells).is_solved


def test_a_proof_speaks_of_the_goal():
    with pytest.raises(Unsolvable, match="odd number of lights differ from the goal"):
        solve(Board.parse("00/").with_goal("10/"))
    with pytest.raises(Unsolvable, match=r"add up to (\d) modulo 4; .*the goal has (?!\1)"):
        solve(Board.parse("20/", 4).with_goal("10/"))


def test_symmetries_keep_the_holes_and_the_goal():
    heart = Board.parse("0_0/000/_0_")
    assert len(symmetries(heart.rules)) == 2
    assert len(symmetries(heart.with_goal("100/000/000").rules)) == 1
    assert len(symmetries(Board.parse("000/000/000").with_goal("on").rules)) == 8


def test_too_large_a_search_is_refused_but_a_proof_is_still_given():
    dark = Board.dark(Rules(31, 31, wrap=True))
    with pytest.raises(SearchTooLarge, match=r"2\^40 solutions.*limited to 2\^24"):
        solve(dark.press(0, 0))
    with pytest.raises(Unsolvable):
        solve(Board(dark.rules, (1, *dark.cells[1:])))


def test_a_proof_survives_a_process_boundary():
    with pytest.raises(Unsolvable, match="10101/10101/00000/10101/10101") as caught:
        solve(Board.parse("1" + "0" * 24))
    assert pickle.loads(pickle.dumps(caught.value)).pattern == caught.value.pattern


def test_an_empty_batch_and_booleans():
    assert optimal_clicks(np.zeros((0, 5, 5), int)).shape == (0,)
    assert optimal_clicks(np.ones((1, 5, 5), bool)).tolist() == [15]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (np.zeros((4, 4), int), "shape"),
        (np.zeros((1, 4, 4)), "float64"),
        ([[[0, 1], [0]]], "differ in length"),
        ([[[0, 0]], [[0, 2]]], "board 1 has a cell outside 0 to 1"),
        ([[[0, 256]]], "board 0"),
        ([[[-1, 0]]], "board 0"),
    ],
)
def test_a_bad_batch_is_refused(cells, cause):
    with pytest.raises(InputError, match=cause):
        optimal_clicks(cells)


@cache
def every_solvable_board(rules):
    known = distances(rules.width, rules.height, rules.states, locked=rules.locked)
    return np.array(list(known)), np.array(list(known.values()))


@pytest.mark.parametrize("rules", [Rules(3, 3), Rules(3, 2, 3), Rules(4, 3, locked={(1, 1)})])
@given(data=st.data())
def test_a_goal_costs_as_much_as_the_nearest_board_that_meets_it(rules, data):
    p, count = rules.states, rules.cell_count
    goal = data.draw(st.lists(st.sampled_from([None, *range(p)]), min_size=count, max_size=count))
    lights = np.unravel_index(data.draw(st.integers(0, p**count - 1)), (p,) * count)
    board = Board(replace(rules, goal=goal), lights)
    cared = [n for n, wanted in enumerate(goal) if wanted is not None]
    # Presses that would clear `rest` take `rest` away from any board.
    rests, clicks = every_solvable_board(rules)
    meets = (board.cells - rests)[:, cared] % p == [goal[n] for n in cared]
    costs = clicks[meets.all(axis=1)].tolist()
    if not costs:
        with pytest.raises(Unsolvable):
            solve(board)
        return
    for shortest in (True, False):
        solution = solve(board, shortest=shortest)
        assert all(played(board, solution.cells).cells[n] == goal[n] for n in cared)
        assert solution.clicks == min(costs)


def test_a_goal_with_too_many_plans_is_refused_unless_a_short_one_will_do():
    board = Board(Rules(6, 6, goal=[0] * 3 + [None] * 33), (1,) * 36)
    with pytest.raises(SearchTooLarge):
        solve(board)
    solution = solve(board, shortest=False)
    assert played(board, solution.cells).cells[:3] == (0, 0, 0)
    assert solution.clicks <= 3


@pytest.mark.parametrize("rules", [Rules(4, 4), Rules(3, 3, wrap=True), Rules(2, 2, 3)])
def test_shortest_plans_are_all_the_cheapest_of_every_plan(rules):
    p = rules.states
    plans = np.indices((p,) * rules.cell_count, np.int8).reshape(rules.cell_count, -1).T
    cleared = -plans @ press_matrix(rules).T % p
    numbers = cleared @ p ** np.arange(rules.cell_count)
    for row in range(0, len(plans), len(plans) // 20):
        cells, fitting = cleared[row], plans[numbers == numbers[row]]
        cheapest = fitting[fitting.sum(axis=1) == fitting.sum(axis=1).min()]
        assert sorted(map(list, shortest_plans(Board(rules, cells)))) == cheapest.tolist()


@pytest.mark.parametrize(
    "rules",
    [
        Rules(4, 4),
        Rules(6, 6),
        Rules(4, 4, 4),
        Rules(6, 6, 3, wrap=True),
        Rules(3, 3, goal=(1, None, 0) * 3),
    ],
)
def test_the_shortest_plans_of_a_batch_are_those_of_each_board(rules):
    presses = np.random.default_rng(1).integers(rules.states, size=(12, rules.cell_count))
    lights = (presses @ press_matrix(rules).T + Board.dark(rules).goal.cells) % rules.states
    boards = [board for cells in lights if not (board := Board(rules, cells)).is_solved]
    found = shortest_plans_of(rules, np.array([board.excess for board in boards], np.uint8))
    assert [list(map(bytes, plans)) for plans in found] == list(map(shortest_plans, boards))
