import shutil
from random import Random

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from lightsout import Board, InputError, Rules
from lightsout.design import (
    calibrate,
    rate_levels,
    read_logs,
    simulated_attempts,
    simulated_playtest,
)
from lightsout.design.players.weights_file import read_weights
from lightsout.design.playtests.calibration import DEFAULT, FITTED, PAR, read_choices
from lightsout.design.playtests.testers import simulated_record
from lightsout.design.plots import plot_calibration
from lightsout.design.widgets import Tuner
from lightsout.packs import Level
from lightsout.paths import levels_folder
from lightsout.play.sight import DEFAULT_WEIGHTS, FEATURES, Weights
from lightsout.solver import solve
from tests.design.tool_driver import buttons, click, enter, save, text
from tests.play import reference_sight
from tests.released.test_stored_data import FIXTURES

PLANTED = Weights(gain=0.4, whole=2.5, lit=1, near=1.1, undo=-1, mirror=1, opens=0.3, chase=1)


def scrambled(rules, presses, rng):
    board = Board.dark(rules)
    for number in rng.sample(range(rules.cell_count), presses):
        board = board.press(*divmod(number, rules.width))
    return board


def course(rules, count=15):
    """Boards of about par 3 to 7, which stay the same when the shipped levels are retuned."""
    rng = Random(1)
    boards = [scrambled(rules, 3 + n // 3, rng) for n in range(count)]
    return [Level(n, board, solve(board).clicks) for n, board in enumerate(boards, 1)]


LEVELS = course(Rules(5, 5))


@pytest.fixture(scope="module")
def wayward():
    return simulated_playtest(LEVELS[:10], walls={9: 0.6})


@pytest.fixture(scope="module")
def found(wayward):
    return calibrate(wayward)


def test_planted_weights_are_recovered():
    found = calibrate(simulated_playtest(LEVELS[:10], weights=PLANTED))
    misses = (found.estimates.fitted - PLANTED.vector).abs()
    assert (misses < 3 * found.estimates.error + 0.05).all()
    assert misses[["gain", "whole", "lit", "near", "undo", "opens", "chase"]].max() < 0.25
    assert found.verdict == "better"
    bits = found.scores.bits
    assert bits[FITTED] + 0.2 < bits[DEFAULT] < bits[PAR] == pytest.approx(np.log2(25))


def test_a_fit_to_testers_who_follow_the_defaults_is_no_better_and_is_not_saved(tmp_path):
    found = calibrate(simulated_playtest(LEVELS[:8], 5, weights=DEFAULT_WEIGHTS), save_to=tmp_path)
    assert (found.verdict, found.saved) == ("no better", None)
    with pytest.raises(InputError, match="no better than the default weights"):
        found.save(tmp_path)
    assert not list(tmp_path.iterdir())
    assert found.save(tmp_path, force=True).exists()


def test_in_lit_only_play_a_dark_cell_is_no_option():
    board = Board.parse("0100/1110/0100/0011", rules=Rules(4, 4, lit_only=True))
    record = simulated_record("a", 0, Level(1, board, 1), ["p1.1", "u"], "left", 1, Random(0))
    presses, _ = read_choices([record], {"a": 0}, {(record.level, record.board): 0})
    assert (presses.counts.tolist(), presses.chosen.tolist()) == ([7], [2])
    assert presses.options[FEATURES.index("lit")].all()


def test_a_level_has_no_say_in_its_own_prediction(wayward, found):
    wall, drumming = LEVELS[8], ["p0.0", "p4.4"] * 30
    changed = [
        simulated_record(each.player, each.started, wall, drumming, "left", 1, Random(0))
        if each.level == wall.id
        else each
        for each in wayward
    ]
    after = calibrate(changed)
    assert abs(after.weights.near - found.weights.near) > 0.1
    # Each tester's pace is taken from all levels, so a trace remains.
    assert after.levels[FITTED][8] == pytest.approx(found.levels[FITTED][8], rel=0.05)


def test_several_testers_files_are_fitted_and_saved_in_one_call(wayward, found, tmp_path):
    paths = {each.player: tmp_path / f"{each.player}.txt" for each in wayward}
    for each in wayward:
        with paths[each.player].open("ab") as file:
            file.write(msgspec.json.encode(each) + b"\n")
    again = calibrate([*paths.values(), paths["simulated-0"]], save_to=tmp_path / "levels")
    assert read_weights(tmp_path / "levels") == again.weights == found.weights != DEFAULT_WEIGHTS
    assert "by 8 simulated testers" in again.saved.read_text()
    assert f"Saved to {again.saved}" in repr(again)
    assert plot_calibration(again).png()


def test_presses_are_scored_as_the_model_gives_them():
    board = Board.parse("_10/121/010", 3)
    level, moves = Level(1, board, 1), ["p0.1", "p1.1", "u", "h2.2", "p1.0"]
    record = simulated_record("a", 0, level, moves, "left", 1, Random(0))
    presses, faulty = read_choices([record], {"a": 0}, {(record.level, record.board): 0})
    first = board.press(0, 1)
    choices = [(board, -1, 1), (first, 1, 4), (first.press(2, 2), 8, 3)]
    chances = [reference_sight.chances(b, last, PLANTED)[n] for b, last, n in choices]
    _, bits = presses.chances(np.array(PLANTED.vector), np.ones(1))
    assert bits == pytest.approx(-np.log2(chances))
    assert not faulty


def test_a_cost_counts_resets_and_doubles_for_hints_and_giving_up(wayward):
    def cost(*tries):
        attempts = [
            replace(wayward[0], player=who, started=n, outcome=end, clicks=clicks, hints=hints)
            for who in "abc"
            for n, (end, clicks, hints) in enumerate(tries)
        ]
        return rate_levels(attempts).cost.dropna()

    assert wayward[0].optimal == 3
    assert cost(("reset", 4, 0), ("won", 5, 0), ("won", 3, 0))[0] == pytest.approx(9)
    assert cost(("won", 5, 1))[0] == cost(("left", 5, 0))[0] == pytest.approx(16)
    assert cost(("playing", 3, 0)).empty
    assert cost(("playing", 5, 0))[0] == pytest.approx(16)  # a tab that was closed in a struggle


@pytest.mark.parametrize("kept", ["two testers", "three levels", "format 1", "campaign", "broken"])
def test_thin_data_is_called_thin(wayward, kept, tmp_path):
    logs = {
        "two testers": [each for each in wayward if each.player < "simulated-2"],
        "three levels": [each for each in wayward if each.level <= LEVELS[2].id],
        "format 1": read_logs(FIXTURES / "logs").attempts,
        "campaign": [replace(each, mode="campaign") for each in wayward],
        "broken": [replace(each, board="01") for each in wayward],
    }
    found = calibrate(logs[kept], save_to=tmp_path)
    assert (found.verdict, list(tmp_path.iterdir())) == ("too thin", [])
    assert "too thin" in found._repr_html_()
    assert bool(found.skipped) == (kept in ("campaign", "broken"))
    if kept == "campaign":
        assert plot_calibration(found).get_axes()


def test_no_logs_are_refused_plainly(tmp_path):
    with pytest.raises(InputError, match="there are no attempts"):
        calibrate(tmp_path)
    with pytest.raises(InputError, match="nowhere: cannot be read"):
        calibrate(str(tmp_path / "nowhere"))


@pytest.mark.parametrize("rules", [Rules(4, 4, 3), Rules(5, 4, wrap=True)])
def test_simulated_logs_replay_to_what_they_say(rules):
    levels = course(rules, 4)
    for each in [*simulated_playtest(levels, 4), *simulated_attempts(levels, [0] * 4, 6)]:
        _move, end = [*each.steps()][-1]
        assert (end.is_won, end.clicks) == (each.outcome == "won", each.clicks)
        assert list(each.times) == sorted(each.times)


def test_the_tuners_button_fits_saves_and_can_be_taken_back(wayward, found, tmp_path):
    folder = tmp_path / "levels"
    (packs := folder / "packs").mkdir(parents=True)
    for path in levels_folder().glob("packs/shapes.*"):
        shutil.copy(path, packs)
    before = read_weights(folder)
    for name, attempts in (("all", wayward), ("few", wayward[:9])):
        (tmp_path / f"{name}.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(attempts))
    tuner = Tuner(folder=folder, pack="shapes", logs="few.jsonl")
    click(tuner, "Calibrate", "Fit the players")
    assert "too thin" in text(tuner) and tuner.tuning.is_saved

    enter(tuner, "Logs", "all.jsonl")
    assert "too thin" not in text(tuner)
    click(tuner, "Fit the players")
    assert f"Fitted weights {found.scores.bits[FITTED]:.2f}" in text(tuner)
    assert (read_weights(folder), tuner.tuning.draft.weights) == (before, found.weights)
    assert [path.name for path in tuner.write()] == ["players.toml"]
    assert read_weights(folder) == found.weights

    click(tuner, "See what a rebuild would change")
    offered = len(buttons(tuner, ".lo-wb-pair"))
    assert offered and tuner.tuning.is_saved
    click(tuner, "Rebuild them", "Save")
    assert len(buttons(tuner, ".lo-wb-pair")) == offered
    click(tuner, "Keep editing", "Undo", "Undo")
    save(tuner)
    assert read_weights(folder) == before
