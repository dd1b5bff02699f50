from itertools import pairwise
from random import Random

import numba
import pytest

from lightsout import InputError, solve
from lightsout.design.building.measures import board_features
from lightsout.gravity import GravityLevel, solver
from lightsout.puzzlegen import Config, make_bundles, parse_config, sample_pool
from lightsout.puzzlegen.gravity_game import GravityGame
from tests.gravity import reference

SPANS = {"easy": (10, 30), "medium": (25, 60), "hard": (50, 85), "expert": (75, 95)}
TINY = "seed=1\ngrid_width=5\ngrid_height=5\nnum_gems=4\nnum_crates=0\nnum_colors=2\n"


@pytest.fixture(scope="module")
def made():
    return make_bundles(Config(seed=1, num_puzzles=25, bundle_tier="all"))


def puzzles_of(made):
    return [puzzle for tier in made for bundle in tier.bundles for puzzle in bundle]


def upright(level):
    return min(map(tuple, reference.images(str(level).split("/"))))


def test_the_defaults_fill_every_tier_with_one_puzzle_from_each_slot(made):
    assert [(tier.tier, len(tier.bundles), tier.problems) for tier in made] == [
        (name, 5, []) for name in SPANS
    ]
    for tier in made:
        low, high = SPANS[tier.tier]
        edges = [(5 * low + n * (high - low)) / 500 for n in range(6)]
        for bundle in tier.bundles:
            assert all(a.difficulty < b.difficulty for a, b in pairwise(bundle))
            for puzzle, (floor, ceiling) in zip(bundle, pairwise(edges), strict=True):
                assert floor <= puzzle.difficulty <= ceiling


def test_levels_keep_to_the_config_and_are_scored_by_the_formula(made):
    for puzzle in puzzles_of(made):
        level, pieces = puzzle.level, reference.pieces_of(puzzle.level)
        colours, inside = len(reference.gem_counts(pieces)), (level.width - 2) * (level.height - 2)
        border = level.width * level.height - inside
        assert {level.width, level.height} <= set(range(6, 11))
        assert 4 <= len(level.gems) <= 12 and len(level.crates) <= 4 and colours in (2, 3)
        assert 0.15 <= (len(level.walls) - border) / inside <= 0.35
        assert [gem.colour for gem in level.gems] == [n % colours for n in range(len(level.gems))]
        assert not reference.matched(pieces)
        expected = reference.difficulty(level, puzzle.optimal)
        assert puzzle.difficulty == pytest.approx(expected, abs=0.000051)


def test_the_optimum_is_the_references_under_both_first_move_rules(made):
    for puzzle in puzzles_of(made)[::13]:
        for any_first_move in (False, True):
            solution, _ = reference.solve(puzzle.level, 15, any_first_move, prune=True)
            assert solution == puzzle.solution and len(solution) == puzzle.optimal


def test_the_real_games_rule_for_matching_wins_every_generated_level(made):
    assert not reference.is_won_by(GravityLevel.parse("####/#rr#/####"), "URDL")
    assert all(reference.is_won_by(p.level, p.solution) for p in puzzles_of(made))


@pytest.mark.parametrize(("tier", "share_if_allowed"), [("medium", 0.4), ("hard", 0.04)])
def test_circles_win_no_puzzle_unless_that_is_allowed(made, tier, share_if_allowed):
    def share(tiers):
        levels = [puzzle.level for puzzle in puzzles_of(tiers)[:25]]
        return sum(map(reference.falls_to_a_circle, levels)) / len(levels)

    assert share([bundles for bundles in made if bundles.tier == tier]) == 0
    allowed = parse_config(f"seed=1\nnum_puzzles=25\nbundle_tier={tier}\nblind_play=allow")
    assert share(make_bundles(allowed)) >= share_if_allowed


def test_random_keys_seldom_win_a_medium_puzzle(made):
    def rate(tiers):
        levels = [puzzle.level for puzzle in puzzles_of(tiers)[:20]]
        return sum(reference.random_win_rate(level, Random(1), 10) for level in levels) / 20

    allowed = make_bundles(parse_config("seed=1\nnum_puzzles=20\nblind_play=allow"))
    assert rate(made[1:2]) < 0.1 and rate(allowed) > 0.2


def test_a_config_that_yields_only_what_blind_play_wins_still_works_and_says_so():
    text = "seed=1\nnum_puzzles=5\nmax_solve_moves=1\nmax_attempts=200\n"
    (avoided,) = make_bundles(parse_config(text))
    assert len(avoided.bundles) == 1 and "blind play wins" in avoided.problems[0]
    (rejected,) = make_bundles(parse_config(text + "blind_play=reject"))
    assert not rejected.bundles and "won blindly" in rejected.problems[0]


def test_weights_and_the_move_limit_change_the_scores():
    text = "seed=1\nnum_puzzles=30\nmax_solve_moves=8\nweight_moves=60\nweight_gems=5"
    for puzzle in sample_pool(parse_config(text)):
        expected = reference.difficulty(puzzle.level, puzzle.optimal, 8, (0.6, 0.05, 0.15, 0.2))
        assert puzzle.optimal <= 8 and puzzle.difficulty == pytest.approx(expected, abs=0.000051)


def test_a_seed_gives_the_same_puzzles_on_any_number_of_cores(monkeypatch):
    config, runs = Config(seed=3, num_puzzles=15, bundle_tier="hard"), []
    for cores, first_workspace in ((1, 100_000), (7, 100_000), (3, 300)):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", cores)
        monkeypatch.setattr(solver, "_QUICK_STATES", first_workspace)
        runs.append(puzzles_of(make_bundles(config)))
    assert runs[0] == runs[1] == runs[2]
    assert runs[0] != puzzles_of(make_bundles(Config(seed=4, num_puzzles=15, bundle_tier="hard")))


def test_a_small_space_runs_dry_without_a_repeat_and_says_so():
    (easy,) = made = make_bundles(parse_config(TINY + "num_puzzles=1000\nbundle_tier=easy"))
    levels = [puzzle.level for puzzle in puzzles_of(made)]
    assert 0 < len(levels) == len(set(map(upright, levels))) < 1000
    assert "easy slot 5" in easy.problems[-1] and "in the run already" in easy.problems[-1]


def test_slots_shrink_to_what_generation_really_reaches():
    # The ranges allow 64 moves, but six gems in a 4×4 interior never need nearly so many.
    cramped = "grid_width=6\ngrid_height=6\nnum_gems=[4,6]\nnum_crates=0\nnum_colors=2"
    (medium,) = make_bundles(parse_config(f"seed=1\nnum_puzzles=5\nmax_solve_moves=64\n{cramped}"))
    assert len(medium.bundles) == 1
    assert medium.span.low == 0.25 and medium.span.high < 0.6


def test_max_attempts_counts_for_each_puzzle():
    (medium,) = make_bundles(parse_config("seed=1\nnum_puzzles=100\nmax_attempts=60"))
    assert len(medium.bundles) == 20
    (expert,) = make_bundles(parse_config("seed=1\nmax_attempts=1\nbundle_tier=expert"))
    assert not expert.bundles and "raise max_attempts" in expert.problems[-1]


def test_a_pool_that_cannot_be_filled_is_refused():
    with pytest.raises(InputError, match=r"only \d+ puzzles were found: .*in the run already"):
        sample_pool(
            parse_config("num_puzzles=9\n[lights]\ngrid_size=3\npar=1\nnum_states=2", "lights")
        )


def test_the_largest_levels_can_be_generated():
    text = "seed=1\nnum_puzzles=2\ngrid_width=15\ngrid_height=15\nnum_gems=32\nnum_crates=32"
    for puzzle in sample_pool(parse_config(text + "\nmax_solve_moves=9\nnum_colors=[1,3]")):
        pieces = reference.pieces_of(puzzle.level)
        assert len(pieces) == 31 + 32 and not reference.matched(pieces)
        for letter in puzzle.solution:
            pieces = reference.move(pieces, puzzle.level.walls, letter)
        assert not reference.gem_counts(pieces)


def test_a_config_with_no_room_is_refused():
    with pytest.raises(InputError, match="no room"):
        GravityGame(parse_config("grid_width=3\ngrid_height=4")).possible_scores()


def test_lights_out_fills_every_tier_and_scores_by_its_own_metrics():
    made = make_bundles(Config(game="lights", seed=1, num_puzzles=5, bundle_tier="all"))
    assert [len(tier.bundles) for tier in made] == [1, 1, 1, 1]
    for puzzle in puzzles_of(made):
        rules, found = puzzle.level.rules, board_features(puzzle.level)
        assert 3 <= puzzle.optimal == solve(puzzle.level).clicks <= 12
        expected = (
            0.40 * (puzzle.optimal - 1) / 11
            + 0.05 * (rules.width - 4) / 2
            + 0.15 * (rules.states - 2)
            + 0.20 * min(found.overlap / 24, 1)
            + 0.10 * min(found.dark_presses / 6, 1)
            + 0.10 * min(found.forced_rises / 3, 1)
        )
        assert puzzle.difficulty == pytest.approx(expected, abs=0.000051)
