from dataclasses import replace
from random import Random

import msgspec
import numpy as np
import pandas as pd
import pytest

from lightsout import Board, InputError
from lightsout.design import funnel, rate_levels, simulated_playtest
from lightsout.design.playtests.findings import first_mistakes
from lightsout.design.playtests.ratings import fit_wins
from lightsout.design.playtests.testers import (
    planted_difficulties,
    recorded_or_simulated,
    simulated_attempts,
    simulated_record,
)
from lightsout.design.plots import plot_first_mistakes
from lightsout.design.plots.playtests import plot_funnel, plot_ratings, retune_table
from lightsout.formats.pack_file import read_classic
from lightsout.formats.playlog import Record, read_logs
from lightsout.packs import Level, Variant
from tests.notebook_runs import run_notebook

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


@pytest.fixture(scope="module")
def levels():
    return read_classic()[Variant(5, 2)].levels


def attempt(player, started, level, outcome, hints=0):
    return Record(
        player=player,
        attempt=f"{player}{started}",
        started=started,
        level=level.id,
        board=str(level.board),
        optimal=level.optimal,
        outcome=outcome,
        clicks=9,
        hints=hints,
        seconds=9,
    )


def record(folder, attempts):
    folder.mkdir(exist_ok=True)
    (folder / "all.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(attempts))


def test_planted_difficulties_come_back_from_log_files(levels, tmp_path):
    planted = np.random.default_rng(1).uniform(-2.5, 2, 12)
    record(tmp_path, simulated_attempts(levels[:12], planted, 300))
    rated = rate_levels(read_logs(tmp_path).attempts)
    assert np.corrcoef(rated.rating, planted)[0, 1] > 0.98
    assert np.abs(rated.rating - planted).mean() < 0.2


def test_the_fit_sees_through_who_plays_what():
    """Only those who won most of the first ten levels go on, which flatters the last ten."""
    rng, planted, held, raw = np.random.default_rng(2), np.tile(np.linspace(-1, 1, 10), 2), [], []
    for _ in range(30):
        won = rng.logistic(size=(400, 20)) < rng.normal(0, 1.5, (400, 1)) - planted
        played = (np.arange(20) < 10) | (won[:, :10].sum(axis=1, keepdims=True) > 5)
        fit = fit_wins(*np.nonzero(played), won[played])
        held.append(np.abs(fit.difficulty - planted) < 1.96 * fit.error)
        raw.append(won[:, 10:][played[:, 10]].mean() - won[:, :10].mean())
    assert np.mean(raw) > 0.15
    assert 0.91 < np.mean(held) < 0.98


@pytest.mark.parametrize(
    ("surprises", "advice"), [({}, {}), ({4: 2.5, 13: -2.5}, {4: "soften", 13: "harden"})]
)
def test_exactly_the_surprises_are_named(levels, surprises, advice):
    planted = planted_difficulties(levels[:15], surprises)
    rated = rate_levels(simulated_attempts(levels[:15], planted, 200))
    assert {row.number: row.advice for row in rated.itertuples() if row.advice} == advice


def test_eight_testers_who_do_not_obey_the_model_give_a_wall_away(levels):
    """The wall takes two fifths of their skill, which more than doubles their moves."""
    named = false_alarms = 0
    for seed, wall in enumerate(levels[3:13]):
        rated = rate_levels(simulated_playtest(levels[:15], 8, seed, walls={wall.number: 0.4}))
        advice = {row.number: row.advice for row in rated.itertuples() if row.advice}
        named += advice.pop(wall.number, None) == "soften"
        false_alarms += len(advice)
    assert named >= 8
    assert false_alarms < 10


def test_a_table_of_wins_alone_names_a_wall_too(levels):
    rows = [(n, v.id, n < (4 if v.number == 6 else 18)) for n in range(20) for v in levels[:10]]
    rated = rate_levels(pd.DataFrame(rows, columns=["player", "level", "won"]))
    assert rated.advice.tolist() == [""] * 5 + ["soften"] + [""] * 4


def test_only_first_unhinted_wins_count(levels):
    one, two = levels[:2]
    attempts = [
        attempt("ann", 1, one, "won"),
        attempt("ann", 0, one, "reset"),
        attempt("bob", 0, one, "won", hints=1),
        attempt("bob", 1, one, "won"),
        attempt("bob", 2, two, "playing"),
        attempt("cyd", 0, one, "won"),
        attempt("cyd", 1, two, "won"),
        attempt("dee", 0, one, "left"),
    ]
    rated = rate_levels(attempts)
    assert rated[["attempts", "wins", "hinted"]].to_numpy().tolist() == [[4, 1, 1], [2, 1, 0]]
    assert "too few attempts" in repr(retune_table(rated))
    counts = funnel(attempts, over=False)[["tried", "won", "stopped", "attempts"]]
    assert counts.to_numpy().tolist() == [[4, 3, 2, 6], [2, 1, 1, 2]]


def test_a_retuned_level_is_rated_apart_from_its_former_board(levels):
    former = [replace(levels[0], board=levels[1].board), *levels[1:]]
    planted = planted_difficulties(levels[:6], {})
    before = simulated_attempts(former[:1], [2.0], 100, seed=1)
    after = simulated_attempts(levels[:6], planted, 100)
    rated = rate_levels([*before, *after])
    versions = rated[rated.number == 1].set_index("current")
    assert versions.rating[False] > 1 > -1 > versions.rating[True]
    assert versions.advice.tolist() == ["", ""]
    for plot in (plot_ratings(rated), plot_funnel(funnel([*before, *after], last_level=[]))):
        assert any("former board" in text.get_text() for text in plot.legends[0].texts)
        assert plot.png()


@pytest.mark.parametrize(("name", "board"), [("race-7", "01/10"), ("5x5_2state_01", "<b>")])
def test_unknown_levels_and_boards_are_rated_without_a_prediction(name, board):
    level = type("Level", (), {"id": name, "board": board, "optimal": 2})
    attempts = [attempt(f"p{n}", 0, level, "won") for n in range(20)]
    rated = rate_levels(attempts)
    assert -8 < rated.rating[0] < -2
    assert np.isnan(rated.predicted[0])
    assert plot_ratings(rated).png()
    assert plot_funnel(funnel(attempts, last_level=[])).png()


def test_each_players_first_wrong_press_is_counted_once():
    level = Level(1, Board.parse("000/000/000").press(0, 0).press(2, 2), 2)
    plays = [("ann", "p0.0 p1.1 u p0.1"), ("ann", "p0.2"), ("bob", "p2.2"), ("bob", "p1.1")]
    plays += [("cyd", "p0.0 p0.0"), ("dee", "h0.0 p2.2"), ("dee", "p1.0"), ("eve", "p9.9")]
    attempts = [
        simulated_record(player, n, level, moves.split(), "left", 1, Random(0))
        for n, (player, moves) in enumerate(plays)
    ]
    found = first_mistakes(attempts, level)
    assert found.by_cell == {4: 2, 0: 1}
    assert found.summary == "3 of 4 players went wrong, 2 of them first at row 2, column 2."
    assert plot_first_mistakes(attempts, level).png()


def test_no_attempts_and_too_many_are_explained():
    with pytest.raises(InputError, match="there are no attempts"):
        rate_levels([])
    with pytest.raises(InputError, match="1,000 levels"):
        fit_wins(np.zeros(1001, int), np.arange(1001), np.ones(1001, bool))


def test_a_folder_without_logs_is_said_to_be_so(levels, tmp_path):
    attempts, origin, notice = recorded_or_simulated(tmp_path / "none", levels, [0] * 30, 5)
    assert {each.player for each in attempts} == {f"simulated-{n}" for n in range(5)}
    assert origin == "simulated"
    assert f"SIMULATED: {tmp_path / 'none'} does not exist" in notice.text


def test_the_notebook_reads_recorded_logs(tmp_path):
    levels = read_classic()[Variant(4, 3)].levels[:10]
    record(tmp_path / "logs", simulated_attempts(levels, planted_difficulties(levels, {6: 3}), 60))
    (tmp_path / "logs/torn.jsonl").write_text('{"format": 1, "pla')
    text = run_notebook(
        "07-playtests", logs=str(tmp_path / "logs"), last_level=[], repeats=1, players=10
    )
    assert "by 60 players" in text
    assert "torn.jsonl: no attempt could be read" in text
    assert "4x4_3state_06 | soften" in text
    assert "SIMULATED" not in text
