from dataclasses import replace

import pandas as pd
import pytest

from lightsout import Board, InputError, stars
from lightsout.design import audit, new_pack, sample_boards
from lightsout.design.analysis import audit as auditing
from lightsout.design.analysis.audit import FAULTS, economy, verdict
from lightsout.design.plots.audit import (
    economy_table,
    findings_table,
    plot_economy,
    plot_pars,
    plot_spare_clicks,
)
from lightsout.formats.pack_file import pack_text, read_classic
from lightsout.packs import Variant
from lightsout.paths import project_folder
from lightsout.scoring import Thresholds
from tests.notebook_runs import run_notebook

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

FAULTY = """id,board,optimal
plus,0100/1110/0100/0000,1
corner,1000/0000/0000/0000,4
turned,0000/0010/0111/0010,1
two,1100/1000/0001/0011,3
dark,0000/0000/0000/0000,
again,1100/1000/0001/0011,2
"""


@pytest.fixture
def saved(tmp_path):
    def save(text, name="pack.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


def pack_of_pars(pars):
    boards = (sample_boards(6, optimal=par, seed=n)[0] for n, par in enumerate(pars))
    return "\n".join(["board", *map(str, boards)])


def test_each_fault_is_found_where_it_was_planted(saved):
    levels = audit(saved(FAULTY))
    assert {fault: levels.name[levels[fault]].tolist() for fault in FAULTS} == {
        "unsolvable": ["corner"],
        "already_solved": ["dark"],
        "wrong_par": ["two"],
        "duplicate": ["turned", "again"],
        "spike": [],
        "dip": [],
    }
    assert levels.finding.tolist() == [
        "",
        "no clicks can clear it",
        "a turn or flip of plus",
        "par is given as 3, but the optimum is 2",
        "no light is on",
        "the same as two",
    ]
    assert levels.optimal.tolist() == [1, pd.NA, 1, 2, 0, 2]
    assert verdict(levels).startswith("6 levels, 5 flagged: unsolvable 1, already solved 1")


def test_a_spreadsheets_version_audits_the_same(saved):
    messy = "\ufeffWinter pack\r\n" + FAULTY.replace(",", ";").replace("\n", "\r\n") + ";;\r\n"
    clean = audit(saved(FAULTY)).drop(columns="place")
    assert audit(saved(messy.replace("board", "Board"))).drop(columns="place").equals(clean)


@pytest.mark.parametrize(
    ("pars", "spikes", "dips"),
    [
        ([3, 4, 4, 9, 5, 6, 6], [4], []),
        ([8, 8, 9, 4, 9, 10, 10], [], [4]),
        ([9, 3, 4, 5, 6, 7, 2], [1], [7]),
        ([3, 4, 4, 6, 4, 4, 5], [], []),
        ([2, 6, 10, 14, 18, 22], [], []),
        ([3, 3, 3, 3, 12, 12, 12, 12], [], []),
        ([7], [], []),
    ],
)
def test_spikes_and_dips(saved, pars, spikes, dips):
    levels = audit(saved(pack_of_pars(pars)))
    assert levels.number[levels.spike].tolist() == spikes
    assert levels.number[levels.dip].tolist() == dips


def test_series_and_rule_sets_are_packs_of_their_own(saved):
    rows = pack_of_pars(range(2, 12)).split()[1:]
    names = [f"{series}-{n}" for series in ("warm", "cold") for n in range(1, 6)]
    text = "\n".join(["id,board", *map(",".join, zip(names, rows, strict=True))])
    levels = audit(saved(text))
    assert levels.pack.tolist() == ["warm"] * 5 + ["cold"] * 5
    assert levels.number.tolist() == [1, 2, 3, 4, 5] * 2
    mixed = audit(saved("board,states\n010/111/010,2\n010/111/010,3\n"))
    assert mixed.pack.tolist() == ["3x3-2", "3x3-3"]
    assert not mixed.duplicate.any()


def test_the_classic_levels_have_no_grave_fault_and_pay_by_the_formula():
    levels = audit()
    assert len(levels) == 180
    assert not levels[["unsolvable", "already_solved", "wrong_par", "duplicate"]].any(axis=None)
    # Levels 1 to 30 add up to 5 + 6 + ... + 34 = 585 points a star on 4×4.
    assert economy(levels).points.tolist() == [3 * 585 * n for n in (1, 2, 3, 2, 4, 6)]
    assert audit(project_folder("levels") / "classic").equals(levels)


@pytest.mark.parametrize("thresholds", [Thresholds(), Thresholds(80, 50), Thresholds(99, 99)])
def test_spare_clicks_follow_the_sets_own_thresholds(saved, thresholds):
    level_set = replace(read_classic()[Variant(6, 3)], thresholds=thresholds)
    levels = audit(saved(pack_text(level_set), "set.json"))
    assert levels.equals(audit(level_set))
    for row in levels.itertuples():
        for spare, wanted in ((row.spare_three, 3), (row.spare_two, 2)):
            moves = row.optimal + spare
            assert stars(moves, row.optimal, thresholds=thresholds) >= wanted
            assert stars(moves + 1, row.optimal, thresholds=thresholds) < wanted


def test_every_bad_row_is_listed(saved):
    text = FAULTY.replace("1000/0000/0000/0000", "10x0/0000").replace(",3\n", ",three\n")
    with pytest.raises(InputError) as caught:
        audit(saved(text + "late,1.01011E+24,3\n"))
    head, *rows = str(caught.value).split("\n")
    assert head.endswith("pack.csv: some rows cannot be read:")
    assert [row.split(":")[0].strip() for row in rows] == ["line 3", "line 5", "line 8"]
    assert "spreadsheet" in rows[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no board was found"),
        ("id,board\n", "no board was found"),
        ("board,board\n1,1\n", "line 1: two columns"),
        ("board\n12\n", r"pack\.csv: line 2: 2 cells"),
        ('board,par\n1/1,"a\nb"\n1/1,1\n1/1,1\n', r"csv: line 2: optimal must be [^\n]*$"),
        ("board\n" + "2/2\n" * 50, "line 11: .*\n  and more rows below"),
        ("board\n" + "/".join(["0" * 32] * 32) + "\n" * 3 * 2**20, "limit of 2 MiB"),
    ],
    ids=["empty", "header", "columns", "one", "quoted", "many", "large"],
)
def test_a_bad_file_is_explained(saved, text, message):
    with pytest.raises(InputError, match=message):
        audit(saved(text))


def test_the_limit_on_levels(saved, monkeypatch):
    monkeypatch.setattr(auditing, "MAX_LEVELS", 5)
    with pytest.raises(InputError, match="limit of 5"):
        audit(saved(FAULTY))


@pytest.mark.parametrize(
    "text",
    [
        FAULTY,
        "board\n1000/0000/0000/0000\n",
        "board\n010/111/010\n",
        "id,board\n" + "".join(f"$\\x{{$ {n},11/10\nb{n},11/10\n" for n in range(5)),
        "board\n" + "".join(f"{'1' * width}/\n" for width in range(1, 4)),
    ],
    ids=["faulty", "unplayable", "unscored", "dollars", "many packs"],
)
def test_any_pack_can_be_shown(saved, text, monkeypatch):
    monkeypatch.setattr("lightsout.design.plots.audit.MAX_PANELS", 2)
    levels = audit(saved(text))
    for plot in (plot_pars, plot_economy, plot_spare_clicks):
        assert plot(levels).png().startswith(b"\x89PNG")
    assert economy_table(levels)._repr_html_()
    assert findings_table(levels)._repr_html_().count("<svg") == (levels.finding != "").sum()


def test_boards_come_back_as_boards(saved):
    assert audit(saved("0100/1110/0100/0000\n", "one.txt"), states=3).board.tolist() == [
        Board.parse("0100/1110/0100/0000", states=3)
    ]


def test_the_notebook_audits_another_pack(saved, tmp_path):
    source = saved(pack_of_pars([3, 4, 4, 6, 4, 4, 5]))
    text = run_notebook("06-audit", source=str(source), jump=2)
    assert "7 levels, 1 flagged: spike 1." in text


@pytest.mark.parametrize("label", ["par\n{},Unsolvable", "par\n{},-1", "Solvable\n{},no"])
def test_a_solvable_board_that_is_labelled_unsolvable(saved, label):
    wrong, right = (
        audit(saved("board," + label.format(board))) for board in ("010/111/010", "1" + "0" * 15)
    )
    assert wrong.finding.tolist() == ["it is given as unsolvable, but the optimum is 1"]
    assert wrong.wrong_par.all() and not right.wrong_par.any()


@pytest.mark.parametrize(
    ("pars", "ending"),
    [
        ((1, 1), "no faults."),
        ((1, ""), "No par was checked for 1 level with none given."),
        (("", ""), "No par was checked, since none was found in the file."),
    ],
)
def test_the_verdict_says_which_pars_went_unchecked(saved, pars, ending):
    text = "board,Optimal Moves\n010/111/010,{}\n110/100/000,{}\n".format(*pars)
    assert verdict(audit(saved(text))).endswith(ending)


def test_another_games_json_is_audited_and_earns_no_points(saved):
    levels = audit(saved('{"levels": [{"grid": "0100/1110/0100/0000", "par": 7}]}', "a.json"))
    assert levels.wrong_par.all() and levels.points.isna().all()


def test_a_file_is_read_as_the_caller_says(tmp_path):
    (path := tmp_path / "p.csv").write_text("board,name,goal\n010/111/010,Шифр,fun\n", "cp1251")
    how = {"encoding": "cp1251", "ignore_columns": ["goal"]}
    assert audit(path, **how).name.tolist() == ["Шифр"]
    assert new_pack("mine", boards=path, folder=tmp_path, **how).levels[0].optimal == 1


def test_the_audit_follows_the_taught_player(saved):
    """A press below the top row is chased away; one in it takes a chase, a mend and another."""
    levels = audit(saved("board\n010/111/010\n111/010/000\n0100/0000/0000/0000\n"))
    assert levels.method_moves.fillna(-1).tolist() == [1, 7, -1]
    assert levels.one_chase.tolist() == [True, False, False]
