from collections import Counter
from functools import cache
from random import Random

import numba
import pytest

from lightsout import InputError
from lightsout.gravity import GravityLevel, Outcome, play, solve, solve_all, solver
from tests.gravity import reference

# Each: how many levels, the depth to compare to, and their make-up.
FAMILIES = {
    "small": (150, 15, {"sides": (3, 7), "gems": (2, 6), "crates": (0, 2), "colours": (1, 3)}),
    "default": (30, 7, {}),
    "one full word": (15, 6, {"sides": (10, 10)}),
    "several words": (12, 6, {"sides": (11, 15), "gems": (2, 6), "colours": (1, 2)}),
    "largest": (2, 4, {"sides": (15, 15), "gems": (32, 32), "crates": (32, 32)}),
}


@cache
def family(name):
    count, depth, makeup = FAMILIES[name]
    return [reference.random_level(Random(seed), **makeup) for seed in range(count)], depth


@pytest.mark.parametrize("name", FAMILIES)
def test_moves_agree_with_the_reference(name):
    random = Random(1)
    for level in family(name)[0][:6]:
        pieces = reference.pieces_of(level)
        for letter in random.choices("URDL", k=6):
            level, pieces = play(level, letter), reference.move(pieces, level.walls, letter)
            assert reference.pieces_of(level) == pieces


@pytest.mark.parametrize("any_first_move", [False, True])
@pytest.mark.parametrize("name", FAMILIES)
def test_solutions_agree_with_a_reference_that_prunes_nothing(name, any_first_move):
    levels, depth = family(name)
    answers = solve_all(levels, max_moves=depth, any_first_move=any_first_move)
    expected = [reference.solve(level, depth, any_first_move)[0] for level in levels]
    assert [answer.solution for answer in answers] == expected
    assert any(expected) or name == "largest"


@pytest.mark.parametrize("name", ["default", "several words", "largest"])
def test_a_failed_search_visits_exactly_the_positions_that_the_reference_does(name):
    levels, depth = family(name)
    compared = 0
    for level, answer in zip(levels, solve_all(levels, max_moves=depth + 3), strict=True):
        if answer.outcome is Outcome.TOO_DEEP:
            _, seen = reference.solve(level, depth + 2, prune=True)
            assert answer.states == 1 + len({position for position, _ in seen})
            compared += 1
    assert compared


def test_unsolvable_means_at_any_depth():
    levels, _ = family("small")
    outcomes = [answer.outcome for answer in solve_all(levels, max_moves=3)]
    for level, outcome in zip(levels, outcomes, strict=True):
        if outcome is Outcome.UNSOLVABLE:
            assert reference.solve(level, 200)[0] is None
    assert min(Counter(outcomes)[kind] for kind in list(Outcome)[:3]) >= 5


def test_a_chain_reaction_is_one_move():
    level = GravityLevel.parse("##########/#rg.b.bgr#/##########")
    assert play(level, "L").is_solved
    assert solve(level).solution == "R"


def test_crates_never_match_and_gems_do_not_meet_round_the_edge():
    level = GravityLevel.parse("#####/#ccr#/#r###/#####")
    assert str(play(level, "R")) == str(level)


def test_only_the_game_allows_the_start_gravity_as_a_first_move():
    floating = GravityLevel.parse("#####/#r###/#.###/#.r.#/#####", "D")
    assert solve(floating, any_first_move=True).solution == "D"
    assert solve(floating).solution == "UD"


def test_the_four_outcomes_are_told_apart():
    level = next(level for level in family("default")[0] if (solve(level).optimal or 0) > 6)
    optimal = solve(level).optimal
    assert solve(level, max_moves=optimal).outcome is Outcome.SOLVED
    assert solve(level, max_moves=optimal - 1).outcome is Outcome.TOO_DEEP
    assert solve(level, max_states=5).outcome is Outcome.GAVE_UP
    assert solve(GravityLevel.parse("#####/#r#r#/#####")).outcome is Outcome.UNSOLVABLE
    assert solve(GravityLevel.parse("###/#c#/###")).optimal == 0


def test_levels_of_all_sizes_get_the_same_answers_together_as_alone():
    levels = family("default")[0] + family("several words")[0]
    expected = solve_all(levels, max_states=3000)
    assert expected == [solve(level, max_states=3000) for level in levels]
    assert {answer.outcome for answer in expected} == set(Outcome)


def test_a_search_that_outgrows_its_first_workspace_gets_the_same_answer(monkeypatch):
    levels = family("default")[0] + family("several words")[0]
    expected = solve_all(levels, max_states=3000)
    monkeypatch.setattr(solver, "_QUICK_STATES", 10)
    assert solve_all(levels, max_states=3000) == expected


def test_easy_levels_get_every_core_however_high_the_limit(monkeypatch):
    asked = []
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 32)
    monkeypatch.setattr(
        solver, "shared_map", lambda work, jobs, cores: asked.append(cores) or [*map(work, jobs)]
    )
    solve_all(family("small")[0], max_states=solver.MAX_STATES)
    assert asked == [32]


@pytest.mark.parametrize(
    "limit", [{"max_moves": 65}, {"max_moves": 0}, {"max_states": 10**9}, {"max_moves": 2.5}]
)
def test_limits_are_checked(limit):
    with pytest.raises(InputError, match="must be a whole number from 1 to"):
        solve(GravityLevel.parse("####/#rr#/####"), **limit)
