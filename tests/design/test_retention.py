"""Where players quit, and the comparison of two versions, against figures worked out elsewhere."""

import dataclasses
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from lightsout import InputError
from lightsout.design import (
    compare_versions,
    forecast_quits,
    funnel,
    playtest_findings,
    rate_levels,
    read_classic,
    simulated_playtest,
)
from lightsout.design.playtests.findings import first_mistakes
from lightsout.design.plots import comparison_table, plot_survival
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.playlog import PlayLog, Record
from lightsout.packs import Variant
from lightsout.paths import levels_folder

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

DAY = 86_400


def log(runs):
    """Each run is (first level, last level, whether that was won, when)."""
    rows = [
        (player, level, level < last or won, when - last + level)
        for player, (first, last, won, when) in enumerate(runs)
        for level in range(first, last + 1)
    ]
    return pd.DataFrame(rows, columns=["player", "level", "won", "time"])


def test_survival_is_that_of_the_textbook_example():
    """Freireich's 6-MP group (1963): weeks stand for levels, and censored cases play on."""
    quits, playing = (
        [6, 6, 6, 7, 10, 13, 16, 22, 23],
        [6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35],
    )
    runs = [(1, n, False, 100) for n in quits] + [(1, n, False, 30 * DAY) for n in playing]
    table = funnel(log(runs), over=False).set_index("level")
    published = {6: 0.857, 7: 0.807, 10: 0.753, 13: 0.690, 16: 0.627, 22: 0.538, 23: 0.448}
    assert table.survival[list(published)].round(3).to_dict() == published
    assert table.loc[23, ["survival_low", "survival_high"]].round(3).tolist() == [0.188, 0.680]
    assert (table.stopped.sum(), table.playing.sum()) == (9, 12)
    assert table.survival_low[5] == pytest.approx(21 / (21 + 1.96**2), abs=1e-3)
    assert funnel(log(runs), away="40 days").stopped.sum() == 0
    assert plot_survival(table.reset_index()).png()


def test_finishers_have_not_quit_but_whoever_fails_the_last_level_has():
    table = funnel(log([(1, 3, True, 9), (1, 3, False, 9), (1, 1, True, 9)]).drop(columns="time"))
    assert table[["stopped", "finished"]].to_numpy().tolist() == [[1, 0], [0, 0], [1, 1]]
    assert table.survival.tolist() == pytest.approx([2 / 3, 2 / 3, 1 / 3])


def test_testers_who_were_told_to_stop_at_a_level_have_finished_there():
    runs = [(1, 1, False, 9), (1, 2, True, 9), (1, 2, False, 9), (1, 4, False, 9)]
    assert funnel(log(runs), away=0).stopped.tolist() == [1, 2, 0, 1]
    table = funnel(log(runs), away=0, last_level=2)
    assert (table.stopped.tolist(), table.finished.tolist()) == ([1, 0, 0, 0], [0, 2, 0, 1])
    assert table.survival.tolist() == pytest.approx([0.75] * 4)
    with pytest.raises(InputError, match="as the logs do, such as '1', not 'two'"):
        funnel(log(runs), last_level="two")


def test_a_player_who_came_in_late_did_not_survive_the_levels_before():
    runs = [(1, 1, False, 9), (1, 3, False, 9), (3, 3, False, 9), (3, 4, False, 9), (9, 9, True, 9)]
    table = funnel(log(runs), away=0)
    assert table.survival.tolist() == pytest.approx([1 / 2, 1 / 2, 1 / 6, 0, 0])
    assert table.survival_high[3] > 0.2


def test_levels_in_no_one_order_have_no_curve():
    rng = np.random.default_rng(0)
    rows = [(player, level, True) for player in range(30) for level in rng.permutation(6)]
    table = funnel(pd.DataFrame(rows, columns=["player", "level", "won"]))
    assert table.survival.isna().all()
    assert plot_survival(table).png()


def records(player, level_outcomes, **fields):
    return [
        Record(
            player=player,
            attempt=str(n),
            started=n,
            level=level.id,
            board=str(level.board),
            optimal=level.optimal,
            outcome=outcome,
            **{"clicks": 5, "hints": 0, "seconds": 60} | fields,
        )
        for n, (level, outcome) in enumerate(level_outcomes)
    ]


def test_our_own_logs_tell_quitting_from_moving_on_finishing_and_running_out_of_time():
    sets = read_classic()
    (one, two, *_, last), other = sets[Variant(4, 2)].levels, sets[Variant(5, 2)].levels[0]
    attempts = [
        *records("moves on", [(one, "won"), (two, "left"), (other, "playing")], time=DAY),
        *records("finishes", [*((v, "won") for v in sets[4, 2].levels), (two, "left")], time=1),
        *records("closes the tab", [(one, "won"), (two, "playing")], time=1),
        *records("looks back", [(one, "won"), (two, "left"), (one, "won")], time=1),
        *records("is slow", [(one, "won"), (two, "playing")], time=1, seconds=880),
    ]

    def endings(attempts, **options):
        table = funnel(attempts, **{"over": False} | options).set_index("level")
        return [table[end][table[end] > 0].to_dict() for end in ("stopped", "finished", "playing")]

    assert endings(attempts) == [{two.id: 3}, {last.id: 1}, {other.id: 1}]
    assert endings(attempts, session="30 min")[::2] == [{two.id: 2}, {two.id: 1, other.id: 1}]
    unplayed = sets[Variant(4, 2)].levels[4].id
    assert endings(attempts, last_level=unplayed) == endings(attempts)
    ended = endings(attempts, last_level=[two.id, other.id])
    assert ended == [{}, {two.id: 4, last.id: 1, other.id: 1}, {}]
    no_clock = [replace(each, time=0) for each in attempts]
    assert endings(no_clock)[::2] == [{two.id: 1}, {two.id: 2, other.id: 1}]
    assert endings(no_clock, away=0)[::2] == [{two.id: 3, other.id: 1}, {}]
    with pytest.raises(InputError, match="session must be seconds, or a time such as"):
        funnel(attempts, session="a while")


def test_a_campaign_level_has_its_place_and_its_versions():
    level = read_campaign().packs[0].levels[1]
    logged = type(
        "Level", (), {"id": f"campaign_{level.id:02}", "board": level.board, "optimal": 0}
    )
    now = records("ann", [(logged, "lost")], mode="campaign", version=level.fingerprint)
    table = funnel(now + records("bob", [(logged, "won")], mode="campaign", version="0"), over=True)
    assert table[["number", "current", "survival"]].to_numpy().tolist() == [
        [2, False, 0],
        [2, True, 0],
    ]


def test_two_versions_differ_by_the_published_interval():
    """Newcombe (1998), example (a): 56/70 less 48/80 lies within 0.0524 to 0.3339."""
    won = [True] * 48 + [False] * 32 + [True] * 56 + [False] * 14
    table = pd.DataFrame({"player": range(150), "level": "x", "won": won})
    table["version"], table["clicks"] = ["b"] * 80 + ["a"] * 70, [8, 12] * 40 + [4, 8] * 35
    again = table[:80].assign(version="a", won=True)  # they know the level, and must not count
    found = compare_versions(pd.concat([table, again]), "x").set_index("measure")
    assert found.loc["won at once"].tolist() == pytest.approx([0.6, 0.8, 0.2, 0.0524, 0.3339], 1e-3)
    assert found.loc["quit here", ["before", "after"]].tolist() == [0, 0.2]
    assert found.loc["clicks", ["low", "high"]].tolist() == pytest.approx([-4.65, -3.35], abs=0.01)
    assert "+5% to +33% | up" in repr(comparison_table(compare_versions(table, "x")))
    assert compare_versions(table, "x", ("a", "b")).change[0] == pytest.approx(-0.2)
    with pytest.raises(InputError, match="versions must be two of b, a"):
        compare_versions(table, "x", ("a", "c"))
    with pytest.raises(InputError, match="only one version"):
        compare_versions(table[:80], "x")


FIVE = read_classic()[Variant(5, 2)]


def went(player, numbers, ending="won", **fields):
    """Wins at these levels of 5×5, but for the last, which has this ending."""
    outcomes = [*["won"] * (len(numbers) - 1), ending]
    levels = [FIVE.levels[number - 1] for number in numbers]
    return records(player, zip(levels, outcomes, strict=True), **fields)


def wall_test():
    """Two of six close the tab at level 4, as the others go on to level 8, the test's last."""
    quitters = [went(name, range(1, 5), "playing", time=DAY) for name in "ab"]
    others = [went(name, range(1, 9), time=DAY) for name in "cdef"]
    return [each for visit in quitters + others for each in visit], FIVE.levels[7].id


def test_a_log_that_cannot_tell_whether_the_test_is_over_asks():
    attempts, last = wall_test()
    with pytest.warns(UserWarning, match=r"Is the test over\? 2 players may have quit.*over=True"):
        wall = funnel(attempts, last_level=last).iloc[3]
    assert (wall.stopped, wall.playing, wall.unknown) == (0, 0, 2)
    assert np.isnan(wall.survival) and wall.survival_low < 2 / 3 and wall.survival_high == 1
    wall = funnel(attempts, over=True, last_level=last).iloc[3]
    assert (wall.stopped, wall.unknown, wall.survival) == (2, 0, pytest.approx(2 / 3))
    assert funnel(attempts, over=False, last_level=last).playing[3] == 2


def test_testers_who_all_leave_after_winning_one_level_may_have_been_told_to():
    attempts, _ = wall_test()
    with pytest.warns(UserWarning, match=r"Were testers to stop early\? 4 players"):
        assert funnel(attempts, over=True, session="inf").stopped.sum() == 2
    assert funnel(attempts, over=True, session="inf", last_level=[]).stopped.sum() == 6


def test_eight_who_played_half_an_hour_are_not_taken_for_quitters():
    visits = [
        went(f"p{n}", range(1, 9 + n), time=n * DAY + 1, seconds=(1650 + 20 * n) // (8 + n))
        for n in range(8)
    ]
    attempts = [each for visit in visits for each in visit] + went("bored", [1, 2], time=1)

    def counts(**terms):
        return funnel(attempts, **terms)[["stopped", "playing", "unknown"]].sum().tolist()

    for terms in ({}, {"over": True}):
        with pytest.warns(UserWarning, match=r"Was there a time limit\? 8 players"):
            assert counts(**terms) == [1, 0, 8]
    assert counts(over=True, session="30 min") == [1, 8, 0]
    assert counts(over=True, session="inf") == counts(away=0) == [9, 0, 0]


@pytest.mark.parametrize(("copies", "least", "most"), [(1, 0.15, 0.34), (20, 0.3, 0.36)])
def test_the_forecast_follows_observed_quits_as_far_as_the_evidence_goes(copies, least, most):
    attempts, last = wall_test()
    attempts = [
        replace(each, player=f"{each.player}{n}") for each in attempts for n in range(copies)
    ]
    findings = playtest_findings(attempts, FIVE, over=True, last_level=last)
    levels = list(FIVE.levels)
    levels[3] = levels[2]
    forecast = forecast_quits(FIVE, dataclasses.replace(FIVE, levels=tuple(levels)), findings)
    assert least < forecast.shipped_quits[4] < most
    assert forecast.shipped_quits[[3, 5]].max() < 0.03 and forecast.draft_quits[4] < 0.03


def test_people_who_share_a_browser_all_count_but_one_who_hunts_stars_counts_once():
    def at_one_browser(*visits):
        attempts = [each for visit in visits for each in visit]
        return [replace(each, started=n, attempt=str(n)) for n, each in enumerate(attempts)]

    par = FIVE.levels[0].optimal
    shared = at_one_browser(*(went("pc", range(1, end), "left", clicks=par) for end in (5, 4, 7)))
    with pytest.warns(UserWarning, match="2 more players were found in shared browsers"):
        table, rated = funnel(shared, away=0), rate_levels(shared)
    assert table.tried.tolist() == rated.attempts.tolist() == [3, 3, 3, 2, 1, 1]
    assert table.stopped.tolist() == [0, 0, 1, 1, 0, 1]
    hunter = at_one_browser(went("pc", range(1, 7), clicks=20), went("pc", [1, 2, 3, 5]))
    assert funnel(hunter, away=0).tried.tolist() == [1] * 6


@pytest.mark.parametrize("route", [[1, 2, 3, 4, 5, 30], [30, 1, 2, 3, 4, 5]])
def test_a_look_at_the_last_level_is_neither_surviving_to_it_nor_finishing(route):
    visits = [went(name, route if name in "ab" else range(1, 6)) for name in "abcde"]
    table = funnel([each for visit in visits for each in visit], away=0)
    assert table.survival[:5].tolist() == [1, 1, 1, 1, 0]
    assert (table.stopped[4], table.finished.sum()) == (5, 0)


def test_our_levels_taken_in_no_one_order_have_no_curve_either():
    rng = np.random.default_rng(0)
    visits = [went(str(n), rng.permutation(30)[:9] + 1) for n in range(12)]
    table = funnel([each for visit in visits for each in visit], away=0)
    assert table.survival.isna().all() and table.stopped.sum() == 12


@pytest.mark.parametrize("stray", [[1], [9], [20], [13, 12, 11, 10]])
def test_a_stray_visitor_leaves_the_curve_standing(stray):
    visits = [went(str(n), range(10, 12 + n % 3)) for n in range(6)] + [went("stray", stray)]
    table = funnel([each for visit in visits for each in visit], away=0).set_index("number")
    assert table.survival[[10, 11, 12, 13]].tolist() == pytest.approx([1, 2 / 3, 1 / 3, 0], abs=0.1)


def test_a_stray_level_in_a_table_changes_nobody_elses_ending():
    plain = log([(1, 3, True, 9), (1, 3, True, 9), (1, 2, False, 9)]).drop(columns="time")
    table = funnel(pd.concat([plain, pd.DataFrame([(9, 99, False)], columns=plain.columns)]))
    assert table.finished.tolist() == [0, 0, 2, 0]
    ours = plain.assign(level=[FIVE.levels[n - 1].id for n in plain.level])
    table = funnel(pd.concat([ours, pd.DataFrame([(9, "debug", False)], columns=plain.columns)]))
    assert table.set.tolist() == ["5x5-2"] * 3 + [""]


def test_logs_are_placed_in_the_campaign_of_their_own_workspace(tmp_path):
    unused = shutil.ignore_patterns("packs", "races")
    folder = shutil.copytree(levels_folder(), tmp_path / "levels", ignore=unused)
    pack = json.loads((path := folder / "campaign/pack-1.json").read_text("utf-8"))
    pack["levels"].reverse()
    path.write_text(json.dumps(pack))
    level = read_campaign().packs[0].levels[0]
    logged = type("Level", (), {"id": "campaign_01", "board": level.board, "optimal": 0})
    (attempt,) = records("ann", [(logged, "won")], mode="campaign")
    PlayLog(tmp_path / "playtests").append(attempt)
    assert funnel(tmp_path / "playtests").number.tolist() == [len(pack["levels"])]
    assert funnel([attempt], {"mine": read_campaign(folder)}).number[0] == len(pack["levels"])


def half_quit_at_the_third(levels):
    rows = [(p, level, p < 2 or n < 2) for p in range(4) for n, level in enumerate(levels)]
    log = pd.DataFrame(rows, columns=["player", "level", "won"])
    return log[(log.player < 2) | (log.level != levels[3])]


@pytest.mark.parametrize("levels", [["L8", "L9", "L10", "L11"], ["Yard", "Wood", "Cave", "Abyss"]])
def test_rows_of_counts_need_not_be_in_the_order_of_play(levels):
    table = funnel(half_quit_at_the_third(levels).assign(attempts=1)[::-1])
    assert table.level[2:].tolist() == levels[2:]
    assert table.stopped.tolist() == [0, 0, 2, 0]


def test_gameanalytics_ids_are_read_with_the_newest_first_and_times_that_tie():
    log = half_quit_at_the_third(levels := ["W:a", "W:b", "W:c", "W:d"])
    events = [
        (row.player, f"{status}:{row.level}", 1_780_000_000 + row.player)
        for row in log.itertuples()
        for status in ("Start", "Complete" if row.won else "Fail")
    ]
    log = pd.DataFrame(events[::-1], columns=["player", "id", "time"])
    table = funnel(log, columns={"event": "id", "level": "id"}, over=True)
    assert (table.level.tolist(), table.attempts.tolist()) == (levels, [4, 4, 4, 2])
    assert table.stopped.tolist() == [0, 0, 2, 0]


def test_a_stray_visitor_past_the_last_level_does_not_bring_survival_to_nothing():
    stray = pd.DataFrame({"player": [9], "level": [40], "won": [False]})
    table = funnel(pd.concat([half_quit_at_the_third([1, 2, 3, 4]), stray]))
    assert table.survival.fillna(-1).tolist() == [1, 1, 0.5, 0.5, -1]


def test_the_heat_map_counts_everyone_who_shared_a_browser():
    apart = simulated_playtest(FIVE.levels[:6], testers=3)
    shared = [replace(each, player="pc", started=n) for n, each in enumerate(apart)]
    assert first_mistakes(shared, FIVE.levels[2]) == first_mistakes(apart, FIVE.levels[2])
    assert first_mistakes(shared, FIVE.levels[2]).players == 3
