"""Any game's log, as a DataFrame or a CSV file; and ratings that use clicks and time."""

import json
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from lightsout import InputError, Variant
from lightsout.design import funnel, rate_levels, read_classic, recorded_or_simulated
from lightsout.design.playtests.foreign_logs import read_table
from lightsout.design.plots import plot_funnel, plot_ratings

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

# Section 6 of the Law School Admission Test, from Bock and Lieberman (1970): how many of 1,000
# people gave each pattern of five answers, from 00000 to 11111.
LSAT = [3, 6, 2, 11, 1, 1, 3, 4, 1, 8, 0, 16, 0, 3, 2, 15]
LSAT += [10, 29, 14, 81, 3, 28, 15, 80, 16, 56, 21, 173, 11, 61, 28, 298]
CLEAN = "player,level,won,seconds\nann,9,1,4.5\nann,10,0,\nbob,9,1,6\nbob,10,1,20\n"


def test_the_lsat_ratings_are_those_of_the_r_package_ltm():
    answers = np.repeat(list(product((0, 1), repeat=5)), LSAT, axis=0)
    log = pd.DataFrame(answers).melt(var_name="level", value_name="won", ignore_index=False)
    rated = rate_levels(log.reset_index(names="player"))
    assert rated.rating.tolist() == pytest.approx(
        [-2.730, -0.999, -0.240, -1.306, -2.099], abs=0.01
    )


@pytest.mark.parametrize("cost", ["clicks", "seconds"])
def test_a_level_that_costs_more_rates_harder_though_everyone_wins(cost):
    log = pd.DataFrame(product(range(8), range(1, 7)), columns=["player", "level"])
    log[cost] = np.where(log.level == 4, 16, 6)
    rated = rate_levels(log.assign(won=True, par=6)).set_index("level")
    assert np.ptp(rated.by_wins) < 1e-6
    assert rated.rating[4] > rated.rating.drop(4).max() + 1
    assert np.ptp(rate_levels(log.assign(won=True, par=log[cost])).rating) < 1e-6


@pytest.mark.parametrize(("link", "error", "coverage"), [(0.3, 0.75, 0.93), (0, 1.1, 0.85)])
def test_costs_sharpen_a_small_test_and_harm_little_when_they_are_noise(link, error, coverage):
    rng, truth, misses, held = np.random.default_rng(3), np.linspace(-2, 2, 20), [], []
    log = pd.DataFrame(product(range(8), range(20)), columns=["player", "level"])
    for _ in range(10):
        margin = truth[log.level] - rng.normal(size=8)[log.player]
        won = rng.logistic(size=160) > margin
        clicks = 20 * np.exp(link * margin + rng.normal(0, 0.3, 160))
        rated = rate_levels(log.assign(won=won, clicks=np.where(won, clicks, clicks / 2)))
        misses.append([np.std(rated[name] - truth) for name in ("rating", "by_wins")])
        held.append(((rated.low < truth) & (truth < rated.high)).mean())
    with_costs, without = np.mean(misses, axis=0)
    assert with_costs < error * without
    assert np.mean(held) > coverage


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN + "Total,38,3,30.5\n",
        CLEAN.replace(",9,1,", ",9.0,1.00E+00,"),
        CLEAN.replace("0,\n", "0\n").replace("ann", '"ann\nlee"'),
        "\ufeffMy test\r\n\r\nPlayer;LEVEL;Won;Seconds\r\nann;9;TRUE;4,5\r\nann;10;no;NA\r\n"
        ";;;\r\nbob;9;yes;6\r\nbob;10;1;20\r\n",
        "player,level,won,seconds,time\nbob,10,1,20,2025-01-01 10:01\nann,10,0,,2024-01-01T10:01Z\n"
        "ann,9,1,4.5,2024-01-01 10:00\nbob,9,1,6,2025-01-01\n",
    ],
)
def test_a_csv_file_reads_as_people_save_it(tmp_path, text):
    (path := tmp_path / "log.csv").write_bytes(text.encode())
    table = funnel(path, over=True)[["level", "tried", "won", "stopped", "finished", "seconds"]]
    assert table.to_numpy().tolist() == [[9, 2, 2, 0, 0, 5.25], [10, 2, 1, 1, 1, 20]]


def test_columns_go_by_the_logs_own_names_and_levels_by_the_order_of_play():
    names = ["$tart", "cave", "boss"]
    log = pd.DataFrame({"User": [1, 1, 1, 2, 2], "Map": names + names[:2], "ok": [1, 1, 1, 1, 0]})
    columns = {"player": "User", "level": "Map", "won": "ok"}
    table, rated = funnel(log, columns=columns), rate_levels(log, columns=columns)
    assert table.level.tolist() == rated.level.tolist() == names
    assert table.stopped.tolist() == [0, 1, 0]
    assert funnel(log.assign(finished=True), columns=columns).stopped.sum() == 0
    for plot in (plot_funnel(table), plot_ratings(rated)):
        assert [label.get_text() for label in plot.axes[0].get_xticklabels()] == names


def test_the_notebooks_reader_passes_a_table_on(tmp_path):
    (path := tmp_path / "log.CSV").write_text(CLEAN)
    for logs in (str(path), pd.read_csv(path)):
        attempts, origin, _ = recorded_or_simulated(logs, [], [], 1)
        assert (origin, funnel(attempts).won.tolist()) == ("recorded", [2, 1])


def test_a_table_of_our_own_levels_puts_them_in_their_sets():
    level = read_classic()[Variant(4, 3)].levels[6]
    rated = rate_levels(pd.DataFrame({"player": [1, 2], "level": level.id, "won": [True, False]}))
    assert rated.loc[0, ["set", "number", "current"]].tolist() == ["4x4-3", 7, True]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("won", "solved", "no column is named 'won' among player, level, solved, seconds; name"),
        ("bob,9,1", "bob,9,2", "line 4: won must be 1 or 0, true or false, or yes or no, not '2'"),
        ("bob,9", ",9", "line 4: player must be a name or a number, not ''"),
        ("4.5", '"1,234"', "line 2: seconds must be a number from 0 up, with no thousands mark"),
        ("bob,9", "bob,#N/A", "line 4: level must be a name or a number, not '#N/A'"),
        ("bob,9", "bob,NaN", "line 4: level must be a name or a number, not 'NaN'"),
        ("bob,9", "1.23457E+11,9", "a name is 1.23457E+11, which a spreadsheet has rounded"),
        ("bob,9,1,6\nbob,10", '"b\nb",9,1\nbob,', "line 6: level must be a name or a number"),
        ("4.5", "-1", "line 2: seconds must be a number from 0 up"),
        ("seconds", "time", "line 3: time must be a number of seconds, or a date such as"),
        ("player", "user", "no header row names a 'player' column; name yours with columns="),
        (CLEAN, "player,level,won,clicks\na,1,1,1.250", "line 2: clicks must be a number from 0"),
        (CLEAN, "player,level,won,time\na,1,1,45730.41", "time has 45730.41, which may be a"),
        (CLEAN, "player,level,won\n", "there are no attempts"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(tmp_path, old, new, message):
    (path := tmp_path / "log.csv").write_text(CLEAN.replace(old, new))
    with pytest.raises(InputError) as refusal:
        rate_levels(path)
    assert str(refusal.value).startswith(f"{path}: {message}")


LOGS = Path(__file__).with_name("logs")  # invented ones


@cache
def plain_funnel(name, away):
    return funnel(LOGS / name, away=away)


@pytest.mark.parametrize("case", json.loads((LOGS / "answers.json").read_text()), ids=str)
def test_an_analytics_export_gives_the_funnel_of_the_plain_log(case):
    path, columns = LOGS / case["file"], case["columns"]
    away = 0 if "attempts" in columns else "30 min"  # counts have no clock
    assert_frame_equal(funnel(path, columns=columns, away=away), plain_funnel("plain.csv", away))
    assert_frame_equal(read_table(pd.read_csv(path), columns), read_table(path, columns))


@pytest.mark.parametrize("name", ["dotted-dates", "us-dates", "level-case", "level-accent"])
def test_a_typed_log_gives_the_funnel_of_the_plain_one(name):
    found = funnel(LOGS / f"typed/{name}.csv", away="30 min").replace({"Gegadié": "Intro"})
    assert_frame_equal(found, plain_funnel("typed/plain.csv", "30 min"))


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (["\N{FULLWIDTH DIGIT ONE}", "2", "1"], [1, 2, 1]),
        (["1E+00", "1,2E+01", "1.0"], [1, 12, 1]),
        ([1.0, 1.5, 1.0], [1.0, 1.5, 1.0]),
        (["1.0", "boss", "1.00E+00"], ["1", "boss", "1"]),
        (["1.0", "1.1", "1.10"], ["1.0", "1.1", "1.10"]),
        (["1", "1,000", "Nan"], ["1", "1,000", "Nan"]),
    ],
)
def test_a_number_names_one_level_or_version_however_it_is_saved(typed, read):
    log = pd.DataFrame({"player": [*"aab"], "level": typed, "version": typed, "won": [1, 0, 0]})
    table = read_table(log, {})
    assert list(map(repr, table.level)) == list(map(repr, read))
    assert table.board.nunique() == len(set(read))


def dated(*times):
    return pd.DataFrame({"player": [*"aab"], "level": [1, 2, 1], "won": [1, 0, 0], "time": times})


@pytest.mark.parametrize(
    "times",
    [
        ("10.03.2025 14:10:00", "10.03.25 14:20", "11.3.2025"),
        ("3/13/2025 2:10 PM", "3/13/2025 2:20 PM", "3/14/2025 12:00 AM"),
        ("13/3/2025 14:10", "13/3/2025 14:20", "14/3/2025"),
        ("13 Mar 2025 14:10", "Mar 13, 2025 2:20 PM", "2025/03/14"),
        ("13-Mar-25 14:10", "13-Mar-25 14:20", "14-Mar-25"),
        ("20250313141000", "20250313142000", "20250314"),
        (20250313141000, 20250313142000, 20250314000000),
        *([unit * (1_741_875_000 + n) for n in (0, 600, 35_400)] for unit in (1e3, 1e6, 10**9)),
    ],
)
def test_times_are_read_in_any_usual_form(times):
    assert (read_table(dated(*times), {}).time.diff()[1:] == [600, 34_800]).all()


def test_times_that_a_spreadsheet_has_rounded_are_refused():
    with pytest.raises(InputError, match=r"1,74162E\+12, which a spreadsheet has rounded"):
        funnel(dated("1,74162E+12", "1,74162E+12", "1,74163E+12"))


def test_a_date_that_reads_two_ways_is_refused_only_if_that_matters():
    log = dated("3/1/2025 14:10", "3/1/2025 14:20", "3/2/2025 14:00")
    assert funnel(log, away="1 hour").stopped.sum() == 1
    with pytest.raises(InputError, match="day or the month first, and that changes who has quit"):
        funnel(log, away="7 days")
    with pytest.raises(InputError, match="and that changes the order of play"):
        funnel(dated("1/2/2025", "2/1/2025", "3/3/2025"))
    with pytest.raises(InputError, match="row 1: time must be"):
        funnel(dated("13/2/2025", "2/13/2025", "3/3/2025"))


def test_a_start_with_no_end_is_an_attempt_and_other_events_are_left_out():
    rows = [("a", "first_open", None), ("a", "Start", 1), ("a", "Start", 1), ("a", "Complete", 1)]
    rows += [("a", "post_score", 1), ("a", "Start", 2)]
    log = pd.DataFrame(rows, columns=["player", "event", "level"])
    with pytest.warns(UserWarning, match="failure: 'post_score'; they were left out"):
        table = funnel(log, over=True)
    assert table[["attempts", "won", "stopped"]].to_numpy().tolist() == [[2, 1, 0], [1, 0, 1]]
    with pytest.raises(InputError, match="an end event needs a column that says who won"):
        funnel(log.assign(event="level_end"))


def test_counts_keep_their_totals_and_must_be_possible():
    log = pd.DataFrame({"player": [1, 2], "level": 1, "attempts": [3, 0], "won": 0, "clicks": 30})
    assert funnel(log).loc[0, ["tried", "attempts", "clicks"]].tolist() == [1, 3, 30]
    with pytest.raises(InputError, match="row 1: won must be at most the number of attempts"):
        funnel(log.assign(won=1))
    with pytest.raises(InputError, match="more than the limit of 5,000,000 attempts"):
        funnel(log.assign(attempts=10**9))
    with pytest.warns(UserWarning, match="the column 'attempts' was ignored"):
        assert funnel(log.assign(player=1)).attempts[0] == 2


def test_a_name_in_capitals_is_one_player_but_ids_that_differ_in_case_are_two():
    log = pd.DataFrame({"player": ["Anna", "ANNA ", "xK3f", "Xk3F"], "level": 1, "won": False})
    assert funnel(log).tried[0] == 3


@pytest.mark.parametrize(
    ("more", "columns", "message"),
    [
        ({}, {"user": "player"}, "'user' is not one of player, level"),
        ({"WON": 1}, {}, "two columns are named 'won'"),
        (
            {"kind": "login"},
            {"event": "kind"},
            "a start, end, win or failure: 'login'",
        ),
        ({"attempts": 0}, {}, "there are no attempts"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(more, columns, message):
    with pytest.raises(InputError, match=message):
        read_table(pd.DataFrame({"player": [1], "level": 1, "won": 0} | more), columns)


def test_durations_are_seconds_and_an_event_column_of_other_things_is_passed_over():
    log = pd.DataFrame({"player": [1], "level": 1, "won": 0, "event": "spring fair"})
    assert read_table(log.assign(seconds=pd.Timedelta("2 min")), {}).seconds.tolist() == [120]


def test_times_that_may_be_milliseconds_from_a_start_of_their_own_are_doubted():
    with pytest.warns(UserWarning, match="time was read as seconds"):
        read_table(dated(0, 60_000, 0), {})
