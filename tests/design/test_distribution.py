from collections import Counter
from functools import cache
from itertools import groupby, product
from math import comb
from operator import itemgetter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lightsout import Board, InputError, Rules, SearchTooLarge, optimal_clicks, solve
from lightsout.design import census, estimate_census, sample_boards, scramble_yields
from lightsout.design.counting import distribution
from lightsout.design.counting.exact import GroupCount, TableCount
from lightsout.design.intervals import wilson
from lightsout.linear import system
from lightsout.rules import SHAPES
from tests.notebook_runs import run_notebook
from tests.reference import search_back

# fmt: off
A079873 = [
    1, 25, 300, 2300, 12650, 53130, 176176, 467104, 982335, 1596279, 1935294, 1684446, 1004934,
    383670, 82614, 7350,
]
A079875 = [
    1, 25, 325, 2900, 19850, 110630, 520948, 2125078, 7644164, 24561916, 71147752, 186876765,
    446015084, 964537892, 1872111656, 3203446007, 4709112417, 5767439109, 5710406148, 4433675458,
    2590026921, 1073252214, 279734731, 36143633, 2147985,
]
# fmt: on


@cache
def search_outward(rules):
    """The boards of each optimum, by undoing one click at a time from the goal."""
    presses = tuple(filter(None, rules.effects))
    found = search_back(rules.goal or (0,) * rules.cell_count, presses, rules.states)
    return [{board for board, _ in ring} for _, ring in groupby(found.items(), itemgetter(1))]


@st.composite
def small_rules(draw):
    states, width, height = draw(
        st.sampled_from(
            [(2, 3, 3), (2, 5, 2), (2, 2, 3), (3, 2, 3), (3, 5, 1), (5, 2, 2), (7, 3, 1)]
        )
    )
    cells = st.tuples(st.integers(0, height - 1), st.integers(0, width - 1))
    shape = draw(st.sampled_from(sorted(SHAPES)))
    return Rules(
        width, height, states, shape, draw(st.booleans()), draw(st.sets(cells, max_size=2))
    )


def test_published_rows():
    assert census(size=5, states=2).tolist() == A079873
    assert census(size=5, states=3).tolist() == A079875


def test_six_by_six_has_one_plan_a_board():
    assert census(6).tolist() == [comb(36, clicks) for clicks in range(37)]
    # Choose the cells that are pressed twice, then those that are pressed once.
    expected = [
        sum(comb(36, twice) * comb(36 - twice, n - 2 * twice) for twice in range(n // 2 + 1))
        for n in range(73)
    ]
    assert census(6, 3).tolist() == expected
    assert census(6, 3).sum() == 3**36


@given(small_rules())
def test_both_methods_agree_with_a_plain_search(rules):
    expected = [len(ring) for ring in search_outward(rules)]
    assert GroupCount(rules).counts == expected
    assert TableCount(rules).counts == expected
    assert census(rules=rules).tolist() == expected


@pytest.mark.parametrize(
    "rules",
    [
        Rules(3, 2, 4),
        Rules(3, 2, 6, wrap=True),
        Rules(2, 2, 6),
        Rules(2, 2, 9),
        Rules(5, 1, 8),
        Rules(3, 3, 4, "lines", holes={(1, 1), (0, 0)}),
        Rules(3, 3, shape="merlin", goal=(1, 1, 1, 1, 0, 1, 1, 1, 1)),
    ],
    ids=str,
)
def test_holes_goals_and_any_states_agree_with_a_plain_search(rules):
    assert census(rules=rules).tolist() == [len(ring) for ring in search_outward(rules)]


@pytest.mark.parametrize(
    "rules", [Rules(4, 4), Rules(4, 4, 3), Rules(5, 5, wrap=True), Rules(3, 3, 5, wrap=True)]
)
def test_the_methods_agree_on_larger_rules(rules):
    assert GroupCount(rules).counts == TableCount(rules).counts


@pytest.mark.parametrize("rules", [Rules(17, 17), Rules(9, 9, 3), Rules(32, 32, 7), Rules(8, 8)])
def test_counts_past_64_bits_stay_exact(rules):
    counts = census(rules=rules)
    assert counts.sum() == rules.states ** (rules.cell_count - len(system(rules).orders))
    assert counts[1] == rules.cell_count


def test_lit_only_play_is_counted_and_drawn_as_the_solver_has_it():
    rules = Rules(3, 3, lit_only=True)
    pars = [solve(Board(rules, cells)).clicks for cells in product((0, 1), repeat=9)]
    assert census(rules=rules).tolist() == np.bincount(pars).tolist()
    hardest = sample_boards(rules=rules, optimal=max(pars), count=3)
    assert [solve(board).clicks for board in hardest] == [max(pars)] * 3


def test_a_callers_change_does_not_reach_the_next_caller():
    counts = census(4)
    counts[1] = 0
    assert census(4)[1] == 16


@pytest.mark.parametrize("rules", [Rules(9, 9), Rules(30, 30), Rules(5, 5, 7), Rules(8, 8, 3)])
def test_what_is_out_of_reach_is_refused(rules):
    with pytest.raises(SearchTooLarge, match="estimate_census"):
        census(rules=rules)


def test_sampled_intervals_cover_the_exact_shares():
    exact = census(5) / 2**23
    runs = [estimate_census(5, samples=2000, seed=seed) for seed in range(40)]
    covered = [run.low[n] <= exact[n] <= run.high[n] for run in runs for n in range(6, 15)]
    assert 0.92 < np.mean(covered) < 0.98


def test_sampling_respects_locked_cells():
    rules = Rules(3, 3, 3, locked={(0, 0), (1, 1)})
    exact = census(rules=rules)
    sampled = estimate_census(rules=rules, samples=50_000)
    assert (sampled.share - exact / exact.sum()).abs().max() < 0.01


def test_wilson_matches_newcombes_examples():
    low, high = wilson([81, 0, 29, 0], [263, 20, 29, 0])
    assert low == pytest.approx([0.2553, 0, 0.8830, 0], abs=1e-4)
    assert high == pytest.approx([0.3662, 0.1611, 1, 1], abs=1e-4)


def test_scramble_yields_follow_from_counting():
    two = scramble_yields(6, up_to=2, samples=20_000)
    assert two.loc[1, 1] == 1
    assert two.loc[2, 0] == pytest.approx(1 / 36, abs=0.005)  # the same cell twice
    three = scramble_yields(6, 3, up_to=2, samples=20_000)
    assert three.loc[1, 2] == 1  # one click takes two more to undo
    assert three.loc[2, 1] == pytest.approx(1 / 36, abs=0.005)
    assert (np.diag(scramble_yields(6, 3, up_to=72, method="planned", samples=50), 1) == 1).all()
    planned = scramble_yields(4, up_to=8, method="planned", samples=20_000)
    assert planned.sum(axis=1).tolist() == pytest.approx([1] * 8)
    assert planned.loc[3, 3] == 1
    assert planned.loc[4, 4] == 1  # the lightest quiet plan has 8 clicks
    assert planned.loc[5, 5] < 1


def assert_uniform(boards, population):
    seen = Counter(board.cells for board in boards)
    assert seen.keys() == population
    expected, freedom = len(boards) / len(population), len(population) - 1
    chi_square = sum((n - expected) ** 2 / expected for n in seen.values())
    assert chi_square < freedom + 4 * (2 * freedom) ** 0.5


@pytest.mark.parametrize(
    ("rules", "optimal"),
    [
        (Rules(4, 4), 7),
        (Rules(2, 3), 2),
        (Rules(5, 1, 3), 4),
        (Rules(2, 2, 3), 3),
        (Rules(3, 2, 4, goal=(1, 2, 3, 0, 0, 0)), 3),
        (Rules(3, 2, 6, holes={(0, 1)}), 3),
        (Rules(3, 2, 3, locked={(0, 0)}), 4),
        (Rules(4, 4, shape="neighbours", wrap=True), 3),
    ],
)
def test_draws_are_uniform(rules, optimal):
    population = search_outward(rules)[optimal]
    count = 40 * len(population)
    assert_uniform(sample_boards(rules=rules, optimal=optimal, count=count), population)


@pytest.mark.parametrize(
    ("rules", "optimal"),
    [(Rules(2, 3), 2), (Rules(5, 1, 3), 2), (Rules(4, 4), 7), (Rules(3, 2, 4, goal=(3,) * 6), 2)],
)
def test_drawing_by_rejection_is_uniform_too(rules, optimal):
    population = search_outward(rules)[optimal]
    assert_uniform(distribution._by_rejection(rules, optimal, 100 * len(population), 0), population)


@pytest.mark.parametrize(
    ("size", "states", "optimal"),
    [(5, 2, 15), (5, 3, 24), (5, 3, 1), (6, 3, 71), (6, 2, 0), (17, 2, 160), (9, 2, 4), (9, 2, 28)],
)
def test_draws_reach_the_tails(size, states, optimal):
    boards = sample_boards(size, states, optimal=optimal, count=5, seed=3)
    assert optimal_clicks([board.rows for board in boards], states).tolist() == [optimal] * 5
    assert boards == sample_boards(size, states, optimal=optimal, count=5, seed=3)


def test_the_one_hardest_board_is_found():
    (board,) = sample_boards(6, 3, optimal=72)
    assert isinstance(board, Board)
    assert solve(board).presses == ((2,) * 6,) * 6


def test_boards_too_rare_to_find_are_refused(monkeypatch):
    monkeypatch.setattr(distribution, "_SEARCH_TRIES", 200)
    with pytest.raises(SearchTooLarge, match="200 tries in a row found none"):
        sample_boards(9, optimal=70)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: census(), "give either a size"),
        (lambda: census(5, rules=Rules(4, 4)), "give either a size"),
        (lambda: census(rules=Rules(2, 1, goal=(1, None))), "gives every cell"),
        (lambda: census(5, 10), "2 to 9"),
        (lambda: sample_boards(5, optimal=16), "the most is 15"),
        (lambda: sample_boards(5, optimal=-1), "optimal must be"),
        (lambda: sample_boards(5, optimal=3, seed=-1), "seed must be"),
        (lambda: estimate_census(5, samples=0), "samples must be"),
        (lambda: estimate_census(30, samples=10**5), "samples must be"),
        (lambda: scramble_yields(4, up_to=17, method="planned"), "from 1 to 16"),
        (lambda: scramble_yields(4, method="best"), "'random' or 'planned'"),
    ],
)
def test_bad_requests_are_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_first_notebook_takes_another_puzzle():
    text = run_notebook("01-rules-and-algebra", puzzle="010/111/010", states=3, largest=6)
    assert "2 moves; all dark afterwards: True" in text


def test_the_census_notebook_takes_another_variant():
    text = run_notebook("02-click-counts", size=4, states=2, samples=500)
    assert "4×4 with 2 states has 4,096 solvable boards." in text
    assert "Boards of par 7, one in 128" in text


def test_the_estimate_that_a_census_recommends_takes_its_own_default(monkeypatch):
    monkeypatch.setattr(distribution, "_MAX_WORK", 2**32)  # for speed
    with pytest.raises(SearchTooLarge, match="estimate_census"):
        census(19)
    assert estimate_census(19).sampled.sum() == 180 // 32
    assert len(scramble_yields(19)) == 20
    with pytest.raises(InputError, match="samples must be a whole number from 1 to 180"):
        estimate_census(19, samples=181)


def test_a_census_recommends_no_estimate_that_is_out_of_reach_too():
    with pytest.raises(SearchTooLarge) as caught:
        census(39)
    assert "estimate_census" not in str(caught.value)
