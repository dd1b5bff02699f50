import os
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lightsout import Board, InputError, solve
from lightsout.board import canonical
from lightsout.design import Weights, difficulty, read_packs, simulate, surprisal
from lightsout.design.building.checks import check_levels, faults
from lightsout.design.building.generator import TooFewBoards, build_pack
from lightsout.design.building.measures import board_features
from lightsout.design.building.search import candidates
from lightsout.design.players.taught import falls_to_one_chase, taught_run
from lightsout.design.random_streams import STEP, mix
from lightsout.formats.pack_file import read_classic
from lightsout.packs import TIERS, VARIANTS, Variant
from lightsout.paths import project_folder
from tests.design.sample_levels import CURVES, STRANGER, sample_folder

SHIPPED = project_folder("levels")
FOUR, FIVE = Variant(4, 2), Variant(5, 2)


def build_set(curves, variant):
    return build_pack(curves.packs[variant.name], curves)


def pinned(curves, variant, number, board):
    return curves.with_pack(curves.packs[variant.name].with_pin(number, board))


def sample(variant):
    return build_set(CURVES, variant)


RANGES = {
    (4, 2): [(1, 3), (3, 5), (5, 6)],  # the game allows 7, but see the test of that par
    (5, 2): [(3, 6), (5, 8), (8, 12)],
    (6, 2): [(3, 8), (7, 12), (12, 18)],
    (4, 3): [(3, 7), (7, 10), (10, 14)],
    (5, 3): [(4, 8), (8, 12), (12, 20)],
    (6, 3): [(5, 10), (10, 18), (18, 30)],
}


def moved(curves, variant):
    built = build_set(curves, variant)
    assert not list(faults(built, curves.packs[variant.name]))
    pairs = zip(sample(variant).levels, built.levels, strict=True)
    return {new.number for old, new in pairs if old != new}


def turns(board):
    grid = np.array(board.rows)
    return [np.rot90(side, k) for side in (grid, grid.T) for k in range(4)]


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
def test_a_shipped_set_has_the_ranges_of_the_game_and_climbs(variant):
    boards = [level.board for level in read_classic(SHIPPED)[variant].levels]
    pars = [solve(board).clicks for board in boards]
    assert (pars[0], pars[-1]) == (RANGES[variant][0][0], RANGES[variant][2][1])
    for first, (low, high) in zip((0, 10, 20), RANGES[variant], strict=True):
        tier = pars[first : first + 10]
        assert low <= min(tier) and max(tier) <= high
        assert all(b >= a - 1 for a, b in pairwise(tier))
    assert len({min(turn.tobytes() for turn in turns(board)) for board in boards}) == 30
    assert sum(board_features(board).symmetry > 1 for board in boards[:10]) >= 8

    # By a player with other tastes, and luck that the generator never saw.
    bits = surprisal(boards, seed=77, weights=STRANGER)
    assert np.corrcoef(bits.argsort().argsort(), range(30))[0, 1] > 0.93
    assert bits[25:].mean() > bits[20:25].mean() > bits[10:20].mean() > bits[:10].mean()
    assert np.corrcoef(bits[20:].argsort().argsort(), range(10))[0, 1] > 0.75


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
def test_a_shipped_set_climbs_for_the_taught_player_too(variant):
    boards = [level.board for level in read_classic(SHIPPED)[variant].levels]
    moves = pd.Series([taught_run(board).moves for board in boards[10:]])
    assert np.corrcoef(moves.rank(), range(20))[0, 1] > 0.89
    assert not any(map(falls_to_one_chase, boards[20:]))


def test_the_sample_levels_are_what_their_curves_build_today(tmp_path):
    """If not, run `lightsout levels build --afresh` on tests/design/sample_folder."""
    assert check_levels(sample_folder(tmp_path), afresh=True) == []


def test_every_4x4_board_of_par_7_falls_to_one_chase():
    classes = candidates(FOUR.rules, 7, 1, None, False)
    boards = {Board.from_rows(turn) for board in classes for turn in turns(board)}
    assert len(boards) == 32 and {taught_run(board) for board in boards} == {(7, 1)}


def test_another_process_on_older_instructions_builds_the_same_bytes(tmp_path):
    shutil.copy(SHIPPED / "curves.toml", tmp_path)
    shutil.copytree(SHIPPED / "packs", tmp_path / "packs", ignore=shutil.ignore_patterns("*.json"))
    plain = {"PYTHONHASHSEED": "5", "OPENBLAS_NUM_THREADS": "1", "NUMBA_CPU_NAME": "generic"}
    command = [sys.executable, "-m", "lightsout", "levels", "build", "--folder", tmp_path]
    subprocess.run(command, env=os.environ | plain, check=True, capture_output=True)
    assert read_classic(tmp_path) == read_classic(SHIPPED)
    assert read_packs(tmp_path) == read_packs(SHIPPED)
    name = "classic/6x6-3.json"
    assert (tmp_path / name).read_bytes() == (SHIPPED / name).read_bytes()


def test_the_random_numbers_are_splitmix64():
    stream = mix(np.uint64(1234567) + STEP * np.arange(1, 3, dtype=np.uint64))
    assert stream.tolist() == [6457827717110365317, 3203168211198807973]


@pytest.mark.parametrize(("par", "count"), [(1, 3), (2, 21), (7, 6), (8, 0)])
def test_scrambling_finds_every_scarce_board_and_shares_them_out(par, count):
    everything = [str(canonical(board)) for board in candidates(FOUR.rules, par, 1, None, False)]
    shares = [board for tier in TIERS for board in candidates(FOUR.rules, par, 1, tier, False)]
    assert len(everything) == count
    assert sorted(str(canonical(board)) for board in shares) == sorted(everything)


@settings(max_examples=20)
@given(
    st.sampled_from([FOUR, FIVE, Variant(4, 3)]),
    st.sampled_from(TIERS),
    st.tuples(st.integers(2, 5), st.integers(0, 2)),
    st.integers(-10, 10),
    st.integers(0, 3),
    st.integers(0, 3),
)
def test_retuning_a_tier_keeps_the_rules_and_the_other_tiers(
    variant, tier, span, bend, variation, seed
):
    clicks = (span[0], span[0] + max(span[1], span[0] == 2))
    curves = CURVES.with_tier(
        variant, tier, clicks=clicks, bend=bend / 10, variation=variation, seed=seed
    )
    first = 10 * TIERS.index(tier)
    assert moved(curves, variant) <= set(range(first + 1, first + 11))


def test_a_tier_that_has_run_out_takes_what_the_others_left():
    curves = CURVES.with_tier(FOUR, "medium", clicks=(2, 2))
    assert moved(curves, FOUR) == set(range(11, 21))


def test_a_curve_that_lingers_on_a_scarce_par_moves_up_early():
    curves = CURVES.with_tier(FOUR, "easy", clicks=(1, 2), bend=1, variation=0)
    assert [level.optimal for level in build_set(curves, FOUR).levels[:10]] == [1] * 3 + [2] * 7


@pytest.mark.parametrize(
    ("tier", "clicks", "message"),
    [
        ("easy", (1, 1), "4x4-2.easy.clicks: too few .* level 4 .* only 3"),
        ("hard", (7, 7), "4x4-2.hard.clicks: too few .* only 6"),
        ("hard", (5, 8), "level 30 needs one of par 8, and scrambling finds none"),
        ("hard", (60, 72), "finds none"),
    ],
)
def test_a_range_with_too_few_boards_is_refused(tier, clicks, message):
    with pytest.raises(TooFewBoards, match=message):
        build_set(CURVES.with_tier(FOUR, tier, clicks=clicks), FOUR)


def test_a_lower_effort_gives_easier_boards_of_the_same_par():
    curves = [CURVES.with_tier(FIVE, "medium", effort=(n, n)) for n in (15, 40)]
    soft, stiff = (build_set(c, FIVE).levels[10:20] for c in curves)
    assert [level.optimal for level in soft] == [level.optimal for level in stiff]
    gaps = difficulty(level.board for level in stiff) - difficulty(level.board for level in soft)
    assert gaps.mean() > 5


@pytest.mark.parametrize("variant", [FOUR, FIVE])
def test_pinning_a_level_where_it_is_moves_nothing(variant):
    for level in sample(variant).levels:
        assert not moved(pinned(CURVES, variant, level.number, level.board), variant)


def test_a_pin_outlasts_a_new_seed():
    curves = pinned(CURVES, FIVE, 14, sample(FIVE).levels[13].board)
    changed = moved(curves.with_tier(FIVE, "medium", seed=9), FIVE)
    assert 14 not in changed and len(changed) >= 7


@given(st.integers(2, 29), st.integers(0, 3), st.integers(0, 47))
def test_any_fitting_pin_changes_its_own_level_and_at_most_that_of_its_twin(number, step, index):
    tier = sample(FIVE).levels[number - 1].tier
    par = CURVES.packs[FIVE.name].stretches[TIERS.index(tier)].curve.clicks[0] + step
    boards = candidates(FIVE.rules, par, 99, tier, False)
    curves = pinned(CURVES, FIVE, number, boards[index % len(boards)])
    twin = canonical(curves.packs[FIVE.name].pins[number])
    twins = {level.number for level in sample(FIVE).levels if canonical(level.board) == twin}
    assert moved(curves, FIVE) <= {number, *twins}


def test_a_tier_without_shifts_does_not_hide_a_pin_from_the_other_tiers():
    curves = CURVES.with_tier(FIVE, "hard", no_shifts=True)
    changed = moved(pinned(curves, FIVE, 13, sample(FIVE).levels[9].board), FIVE)
    assert changed - set(range(21, 31)) == {10, 13}


def test_pinning_another_tiers_board_replaces_that_one_level():
    turned = Board.from_rows(turns(sample(FIVE).levels[9].board)[1])
    assert moved(pinned(CURVES, FIVE, 13, turned), FIVE) == {10, 13}


@pytest.mark.parametrize(
    ("pins", "message"),
    [
        ({14: 30}, "pins.14: .* par 12, and level 14 needs 5–8"),
        ({1: 10}, "pins.1: .* needs 3;"),
        ({12: 14, 14: 14}, "pins.14: this board is also pinned at level 12"),
    ],
)
def test_pins_that_break_a_rule_are_refused(pins, message):
    curves = CURVES
    for number, source in pins.items():
        curves = pinned(curves, FIVE, number, sample(FIVE).levels[source - 1].board)
    with pytest.raises(InputError, match=message):
        build_set(curves, FIVE)


def test_a_tier_follows_a_curve_of_surprisal_or_of_win_rate():
    by_bits = build_set(CURVES.with_tier(FIVE, "hard", surprisal=(8, 15), bend=0), FIVE)
    assert surprisal(by_bits.levels[20:], seed=5) == pytest.approx(np.linspace(8, 15, 10), abs=1.2)
    by_wins = build_set(CURVES.with_tier(FIVE, "medium", win_rate=(50, 14), bend=0), FIVE)
    rates = (
        simulate(by_wins.levels[10:20], seed=5).solve_rate.unstack().drop(columns="light-chaser")
    )
    assert rates.mean(axis=1).tolist() == pytest.approx(np.linspace(0.5, 0.14, 10), abs=0.1)


def test_other_weights_choose_other_boards_of_the_same_pars():
    curves = CURVES.with_tier(FIVE, "hard", surprisal=(8, 15), bend=0)
    usual, other = (
        build_set(replace(curves, weights=w), FIVE).levels[20:] for w in (Weights(), STRANGER)
    )
    assert [level.optimal for level in usual] == [level.optimal for level in other]
    misses = [
        abs(surprisal(v, weights=STRANGER) - np.linspace(8, 15, 10)).mean() for v in (usual, other)
    ]
    assert misses[1] < 0.7 * misses[0]


def test_star_thresholds_change_no_board():
    curves = replace(CURVES, stars=replace(CURVES.stars, three=99))
    assert not moved(curves, FIVE)
    assert build_set(curves, FIVE).thresholds.three == 99
