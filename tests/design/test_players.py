from functools import cache, partial
from multiprocessing import get_context
from threading import Barrier, get_ident

import numpy as np
import pandas as pd
import pytest

from lightsout import Board, InputError, Rules
from lightsout.compiling import shared_map
from lightsout.design import (
    Player,
    Weights,
    population,
    read_weights,
    sample_boards,
    surprisal,
    write_weights,
)
from lightsout.design.building.generator import build_pack
from lightsout.design.players.population import PLAYERS
from lightsout.design.players.trials import difficulty, simulate, trial
from lightsout.design.widgets.editor import scrambled
from lightsout.packs import Variant
from lightsout.scoring import Thresholds
from tests.design.sample_levels import CURVES
from tests.play import reference_sight as reference

CHASER = PLAYERS.index("light-chaser")


@cache
def levels_of(size):
    return build_pack(CURVES.packs[Variant(size, 2).name], CURVES).levels


def test_every_player_wins_a_one_click_board_at_once():
    table = simulate([Board.parse("0100/1110/0100/0000")], runs=50)
    assert list(table.index) == [(0, player) for player in PLAYERS]
    assert (table[["solve_rate", "clicks", "effort", "stars_3"]] == 1).all(axis=None)
    assert table.solve_rate_low.to_numpy() == pytest.approx(50 / (50 + 1.96**2), abs=1e-4)


def test_one_chase_clears_any_4x4_board():
    for level in levels_of(4):
        assert trial(level.board).won[CHASER].mean() > 0.97


@pytest.mark.parametrize(
    "rules",
    [
        Rules(5, 5),
        Rules(4, 4, 3),
        Rules(3, 4, 7),
        Rules(5, 5, wrap=True),
        Rules(4, 5, shape="knight"),
        Rules(4, 4, shape="neighbours"),
        Rules(4, 4, locked={(0, 0), (2, 1)}),
        Rules(1, 1, 5),
        Rules(32, 1),
    ],
    ids=repr,
)
def test_no_player_beats_the_solver_or_outlasts_its_patience(rules):
    for seed in range(5):
        runs = trial(scrambled(Board.dark(rules), seed), runs=100)
        patience = (rules.cell_count - len(rules.locked)) * (rules.states - 1) + 20
        assert runs.optimal <= runs.clicks.min() and runs.clicks.max() <= patience
        assert (runs.clicks[~runs.won] == patience).all()


def test_wins_are_real_where_the_solution_is_unique():
    """On 6×6 a win presses each cell of the one solution, and any other in pairs."""
    for level in levels_of(6)[:12]:
        runs = trial(level.board, runs=50)
        assert runs.won.any()
        assert ((runs.clicks[runs.won] - level.optimal) % 2 == 0).all()


def test_a_boards_figures_depend_on_the_seed_and_not_on_its_company():
    alone, together = simulate(levels_of(5)[13:14], seed=3), simulate(levels_of(5)[::-1], seed=3)
    pd.testing.assert_frame_equal(alone, together.loc[["5x5_2state_14"]])
    assert not alone.equals(simulate(levels_of(5)[13:14], seed=4))


def test_intervals_cover_the_long_run_figure_about_95_times_in_100():
    level, names = levels_of(5)[10:11], ["solve_rate", "clicks", "effort", "stars_1"]
    truth = simulate(level, runs=20_000, seed=1000)
    covered = [
        (table[f"{name}_low"] <= truth[name]) & (truth[name] <= table[f"{name}_high"])
        for table in (simulate(level, seed=seed) for seed in range(40))
        for name in names
    ]
    assert 0.91 < np.mean(covered) < 0.99


def test_stars_add_up_to_the_solve_rate_and_follow_the_thresholds():
    usual, kind = (
        simulate(levels_of(5), 50, thresholds=t) for t in (Thresholds(), Thresholds(0, 0))
    )
    assert np.allclose(usual.stars_1 + usual.stars_2 + usual.stars_3, usual.solve_rate)
    assert kind.stars_3.equals(usual.solve_rate) and usual.stars_1.any()


def test_looking_ahead_helps_and_only_the_chaser_wins_hard_levels():
    rates = simulate(levels_of(5)).solve_rate.unstack()
    assert rates["look-ahead"].mean() > rates["greedy"].mean() + 0.03
    hard = rates.iloc[20:].mean()
    assert hard["light-chaser"] > 0.3 and hard.drop("light-chaser").max() < 0.15


def test_a_turned_board_is_as_difficult():
    turned = [Board.from_rows(np.rot90(level.board.rows)) for level in levels_of(5)[5:15]]
    upright = difficulty([level.board for level in levels_of(5)[5:15]], runs=1000)
    assert difficulty(turned, runs=1000) == pytest.approx(upright, abs=1.5)


def test_dark_unsolvable_and_no_boards():
    dark, unsolvable = Board.parse("00/00"), Board.parse("1000/0000/0000/0000")
    assert difficulty([dark, unsolvable]) == pytest.approx([0, np.nan], nan_ok=True)
    assert simulate([]).empty
    with pytest.raises(InputError, match="level 1: an odd number"):
        simulate([dark, unsolvable])
    with pytest.raises(InputError, match="runs must be a whole number from 2 to 100,000"):
        simulate([dark], runs=0)


EVERY_FEATURE = Weights(0.3, 1.1, -0.6, 0.8, -1.2, 1.4, 0.9, 1.7, 0.7)


@pytest.mark.parametrize("rules", reference.RULES, ids=repr)
def test_surprisal_and_wins_in_par_match_an_exact_sum(rules):
    board = reference.scrambled(rules, [1, rules.width - 2, rules.width + 1, rules.cell_count - 3])
    exact = reference.exact_surprisal(board, EVERY_FEATURE)
    assert surprisal([board], 20_000, weights=EVERY_FEATURE)[0] == pytest.approx(exact, abs=0.04)
    runs = trial(board, 20_000, weights=EVERY_FEATURE, players=[Player("brief", patience=0.2)])
    in_par = (runs.won & (runs.clicks == runs.optimal)).sum()
    assert abs(in_par - 20_000 * 2**-exact) < 4 * (20_000 * 2**-exact) ** 0.5 + 1


def test_free_play_with_slips_matches_an_exact_sum():
    board, player = reference.scrambled(Rules(3, 3), [0, 2, 4]), Player("brief", patience=0.17)
    assert player.move_limit(board.rules) == 5
    runs = trial(board, 40_000, weights=EVERY_FEATURE, players=[player])
    assert runs.won.mean() == pytest.approx(
        reference.win_chance(board, EVERY_FEATURE, 5), abs=0.008
    )


def test_surprisal_tells_hard_boards_of_one_par_apart_and_repeats():
    boards = sample_boards(6, 2, optimal=15, count=30, seed=1)
    first, second = surprisal(boards), surprisal(boards, seed=1)
    assert np.ptp(first) > 8 and np.corrcoef(first, second)[0, 1] > 0.95
    assert surprisal(boards[::-1]).tolist() == first[::-1].tolist()


def test_surprisal_of_dark_unsolvable_and_very_long_boards():
    dark, unsolvable = Board.parse("00/00"), Board.parse("1000/0000/0000/0000")
    assert surprisal([dark, unsolvable]) == pytest.approx([0, np.nan], nan_ok=True)
    assert surprisal([]).shape == (0,)
    long = reference.scrambled(Rules(20, 20), range(400))
    in_any_order = 400 * np.log2(400) - np.log2(np.arange(1, 401)).sum()
    assert surprisal([long], 2, skill=0)[0] == pytest.approx(in_any_order)
    assert 1100 < surprisal([long], 2, weights=Weights(*[50] * 9))[0] < np.inf


def test_skill_and_patience_both_win_more():
    players = [Player("usual"), Player("skilled", skill=1.6), Player("patient", patience=4)]
    rates = simulate(levels_of(5)[5:15], players=players).solve_rate.unstack().mean()
    assert min(rates.skilled, rates.patient) > rates.usual + 0.05
    crowd = population(200, skill=(0.5, 2))
    assert np.mean([0.5 <= player.skill <= 2 for player in crowd]) == 0.9
    assert abs(np.corrcoef([(p.skill, p.patience) for p in crowd], rowvar=False)[0, 1]) < 0.2


def test_weights_are_the_defaults_until_a_file_holds_others(tmp_path):
    assert read_weights(tmp_path) == Weights()
    path = write_weights(EVERY_FEATURE, tmp_path, note='Fitted to "one"\nplaytest')
    assert read_weights(tmp_path) == EVERY_FEATURE
    path.write_bytes(b"\xef\xbb\xbfFormat = 1\r\n[Weights]\r\nGAIN = 2\r\n")
    assert read_weights(tmp_path) == Weights(gain=2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "this is format 2"),
        ("format = 1\nweights.gian = 1", "weights.gian is not a known key; did you mean gain"),
        ("format = 1\nweights.gain = nan", "weights: gain must be -50 to 50"),
        ("format = 1\nweights.gain = 'high'", "weights.gain: expected a decimal number"),
        ("", "format is missing"),
        ("format = 1\nFORMAT = 1", "format is given twice"),
        ("format = 1\nweights = 1", "weights: expected named fields"),
    ],
)
def test_a_bad_weights_file_is_named(tmp_path, text, message):
    (tmp_path / "players.toml").write_text(text)
    with pytest.raises(InputError, match=f"players.toml: {message}"):
        read_weights(tmp_path)


def test_a_players_runs_do_not_depend_on_who_else_plays():
    crowd, board = population(70), levels_of(5)[12].board
    together = trial(board, 5, players=crowd)
    for place in (0, 62, 63, 69):
        alone = trial(board, 5, players=[crowd[place]])
        assert together.clicks[place].tolist() == alone.clicks[0].tolist()


def test_shared_work_raises_either_threads_error_and_can_be_shared_again():
    both_at_work, caller = Barrier(2, timeout=60), get_ident()

    def fail_in(is_caller, _item):
        both_at_work.wait()
        if (get_ident() == caller) == is_caller:
            raise InputError("planted")

    for is_caller in (True, False, True):
        with pytest.raises(InputError, match="planted"):
            shared_map(partial(fail_in, is_caller), [1, 2])


def test_work_can_be_shared_in_a_forked_process():
    assert shared_map(abs, [-1, -2]) == [1, 2]
    with get_context("fork").Pool(1) as pool:
        assert pool.apply_async(shared_map, (abs, [-1, -2])).get(60) == [1, 2]
