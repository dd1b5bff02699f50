"""Where players quit, and the comparison of two versions, against figures worked out elsewhere."""

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from lightsout import InputError
from lightsout.design import compare_versions, funnel, read_classic
from lightsout.design.plots import comparison_table, plot_survival
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.playlog import Record
from lightsout.packs import Variant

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
    table = funnel(log(runs)).set_index("level")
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
    assert table.survival.tolist() == pytest.approx([1 / 2, 1 / 2, 1 / 6, 0, np.nan], nan_ok=True)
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
        *records("finishes", [(one, "won"), (last, "won"), (two, "left")], time=1),
        *records("closes the tab", [(one, "won"), (two, "playing")], time=1),
        *records("looks back", [(one, "won"), (two, "left"), (one, "won")], time=1),
        *records("is slow", [(one, "won"), (two, "playing")], time=1, seconds=880),
    ]

    def endings(attempts, **options):
        table = funnel(attempts, **options).set_index("level")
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
    table = funnel(now + records("bob", [(logged, "won")], mode="campaign", version="0"))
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
