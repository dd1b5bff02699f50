"""From logs to a proposal, in the tuner and in code. Every tester here is simulated."""

from base64 import b64decode
from operator import attrgetter

import msgspec
import numpy as np
import pytest
from bs4 import BeautifulSoup
from msgspec.structs import replace

from lightsout import Board, InputError, Rules, Variant
from lightsout.campaign import Run
from lightsout.design import (
    Tuning,
    Weights,
    forecast_quits,
    playtest_findings,
    proposal_html,
    simulated_attempts,
    simulated_playtest,
    surprisal,
)
from lightsout.design.plots import plot_forecast
from lightsout.design.widgets import Tuner
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.playlog import PlayLog
from lightsout.layout import Graph, sized_layout
from lightsout.packs import Level, Pack
from tests.design.sample_levels import sample_folder
from tests.design.tool_driver import (
    buttons,
    click,
    control,
    embedded,
    enter,
    send,
    text,
    upload,
    value,
)

WALL = 7


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """A levels folder with a small pack, beside the logs of eight testers who met a wall."""
    root = tmp_path_factory.mktemp("workspace")
    tuning = Tuning(sample_folder(root))
    pack = tuning.new_pack("ring", Rules(4, 4, wrap=True), 6, title="<b>Ring</b>")
    tuning.save()
    course = tuning.opened("4x4-2").levels[:12]
    attempts = simulated_playtest(course, walls={WALL: 0.8})
    more = simulated_playtest(pack.levels[:4], 2)
    attempts += [replace(each, player=f"{each.player}b") for each in more]
    log = PlayLog(root / "logs")
    for each in attempts:
        log.append(each)
    return tuning.folder, log.path, attempts


@pytest.fixture(scope="module")
def shared_tuner(workspace):
    tuner = Tuner(4, 2, 1, workspace[0], logs="logs")
    click(tuner, "Playtests")
    return tuner


@pytest.fixture
def tuner(shared_tuner):
    while shared_tuner.tuning.can_undo:
        click(shared_tuner, "Undo")
    enter(shared_tuner, "Open", "4x4-2")
    click(shared_tuner, "Playtests")
    if value(shared_tuner, "Logs") != "logs":  # reading them again would drop what they showed
        enter(shared_tuner, "Logs", "logs")
    return shared_tuner


def go_to_the_end(tuner):
    enter(tuner, "Step slider", control(tuner, "Step slider")["max"])


def test_logs_are_typed_or_uploaded_and_a_mistake_loses_nothing(tuner, workspace):
    _, path, attempts = workspace
    enter(tuner, "Logs", "logs")
    enter(tuner, "Logs", "nowhere")
    assert "nowhere: cannot be read" in text(tuner)
    assert f"{len(attempts)} attempts by 10 simulated players, from logs" in text(tuner)
    lines = path.read_bytes().splitlines(keepends=True)
    upload(tuner, "Upload logs", "log.jsonl", b"".join(lines[:3]))
    upload(tuner, "Upload logs", "log.jsonl", b"".join(lines[2:5]))
    upload(tuner, "Upload logs", "notes.jsonl", b"it was fun")
    assert "5 attempts by 1 simulated player, from 3 uploaded files" in text(tuner)
    assert "notes.jsonl: no attempt could be read" in text(tuner)
    click(tuner, "Read")
    assert "Type the folder that holds the logs" in text(tuner)
    for view in ("Charts", "Advice"):
        click(tuner, view)
    assert "Too few played to name any level" in text(tuner)
    enter(tuner, "Open", "5x5-2")
    assert "Nobody played 5×5, 2 states in these logs" in text(tuner)


def test_the_table_counts_and_any_attempt_replays(tuner, workspace):
    played = [each for each in workspace[2] if each.level == Variant(4, 2).level_id(WALL)]
    click(tuner, "Table")
    cells = [cell.text for cell in buttons(tuner, f"tbody tr:nth-child({WALL}) > *")]
    winners = {each.player for each in played if each.outcome == "won"}
    assert cells[2:4] == [str(len({each.player for each in played})), str(len(winners))]
    assert (cells[6].replace("·", "0"), cells[-1]) == (str(sum(e.hints for e in played)), "soften")

    click(tuner, f"Level {WALL}")
    click(tuner, "Replay")
    assert len(control(tuner, "Attempt").select("option")) == len(played)
    won = next(each for each in played if each.outcome == "won")
    enter(tuner, "Attempt", played.index(won))
    click(tuner, "Watch")
    send(tuner, buttons(tuner, "[data-tick]")[0]["data-tick"])
    cell = map(int, won.moves[0][1:].split("."))
    assert embedded(tuner).board == Board.parse(won.board).press(*cell)
    enter(tuner, "Step", len(won.moves))
    assert embedded(tuner).board.is_solved
    assert "Solved." in text(tuner)


def test_campaign_and_race_attempts_replay_though_nobody_played_the_set(tuner, workspace):
    levels = read_campaign().levels.values()
    has = attrgetter("has_hold"), attrgetter("sparks"), attrgetter("picture"), attrgetter("tints")
    chosen = {f"campaign_{v.id:02}": v for v in (next(filter(trait, levels)) for trait in has)}
    race = replace(workspace[2][0], mode="race", level="race_easy-2027-01-31_2")
    attempts = [race, replace(race, mode="campaign", level="campaign_99", attempt="bare")]
    for name, level in chosen.items():
        moves = tuple(map(str, level.run))
        run = {"moves": moves, "times": tuple(range(len(moves))), "setup": level.setup}
        attempts.append(replace(race, mode="campaign", level=name, attempt=name, **run))
    upload(tuner, "Upload logs", "modes.jsonl", msgspec.json.Encoder().encode_lines(attempts))
    click(tuner, "Replay")
    for name, level in chosen.items():
        enter(tuner, "Level", name)
        assert embedded(tuner).board == level.board
        go_to_the_end(tuner)
        assert embedded(tuner).board == Run.start(level).play_all(level.run).board
        assert "Won, with ★★★." in text(tuner)
    enter(tuner, "Level", "Race easy-2027-01-31, board 2 (1 attempt)")
    go_to_the_end(tuner)
    assert "Solved." in text(tuner)
    enter(tuner, "Level", "campaign_99")
    assert "the log does not give the setup of campaign_99" in text(tuner)
    click(tuner, "Table")


def test_the_level_at_which_the_test_ended_is_not_where_testers_quit(tuner):
    def quits_and_finishers():
        return [cell.text for cell in buttons(tuner, "tbody tr:nth-child(12) > *")][7:9]

    click(tuner, "Table")
    enter(tuner, "The test is", "over")
    enter(tuner, "Testers had", "as long as they liked")
    enter(tuner, "and were to stop", "at the end of the set")
    quits, finishers = quits_and_finishers()
    assert (int(quits) > 4, finishers) == (True, "·")
    enter(tuner, "and were to stop", "after level 12")
    assert quits_and_finishers() == ["·", quits]
    click(tuner, "Forecast and proposal")
    assert f"the playtest's {8 - int(quits)} quit" in text(tuner)
    enter(tuner, "and were to stop", "at the end of the set")


def test_advice_puts_an_easier_board_in_the_draft_and_one_click_proposes_it(tuner, workspace):
    click(tuner, "Table", "Level 2", "Advice")
    assert [each.text for each in buttons(tuner, ".lo-wb-advice button")] == ["Soften level 7"]
    click(tuner, "Level 2")
    assert "There is no advice on level 2" in text(tuner) and "Use as" not in text(tuner)
    click(tuner, "Table", "Advice", "Use as level 7")
    (change,) = tuner.tuning.changes(tuner.tuning.after("4x4-2"))
    old, new = surprisal([change.before, change.after])
    assert (change.after.number, new < old) == (WALL, True)
    assert "Soften level 7 ✓" in text(tuner)

    click(tuner, "Forecast and proposal")
    assert f"more past level {WALL}" in text(tuner)
    assert "Simulated, by a model" in text(tuner)
    for _ in range(2):
        click(tuner, "Write a proposal")
    first, second = sorted((workspace[0].parent / "proposals").iterdir())
    (link,) = buttons(tuner, "a[download]")
    assert b64decode(link["href"].split(",")[1]) == second.read_bytes()
    page = BeautifulSoup(first.read_text("utf-8"), "html.parser")
    assert [each.text for each in page.select("article h4")] == [f"Level {WALL} new board"]
    assert len(page.select("article svg")) == 2
    assert "by 8 simulated players, level 7 took more moves than predicted." in page.text
    assert "Nobody played past level 12" in page.text
    assert not page.select("script, [src], a, link:not([href='data:,'])")


def test_advice_follows_a_level_that_has_moved(tuner):
    enter(tuner, "Open", "ring")
    click(tuner, "Table", "Level 3", "Later", "Advice")
    assert "Level 4 (played as 3)" in text(tuner)
    click(tuner, "Harder", "Use as level 4")
    (change,) = tuner.tuning.changes(tuner.tuning.after("ring"))
    assert (change.before.number, change.after.number) == (3, 4)


def test_a_pack_gets_replacements_and_a_proposal_too(tuner):
    enter(tuner, "Open", "ring")
    for name in ("Table", "Level 3", "Charts", "Advice", "Harder", "Use as level 3"):
        click(tuner, name)
    tuning = tuner.tuning
    (change,) = tuning.changes(tuning.after("ring"))
    old, new = surprisal([change.before, change.after])
    assert (change.after.board.rules.wrap, new > old) == (True, True)
    tuning.delete("ring", 1)
    page = BeautifulSoup(proposal_html(tuning), "html.parser")
    assert page.h1.text == "Retune <b>Ring</b>"
    assert [h.text for h in page.select("article h4")] == ["Level 2 new board", "Level 1 removed"]


def test_a_proposal_needs_a_change_and_outlives_a_save(tmp_path):
    tuning = Tuning(sample_folder(tmp_path))
    with pytest.raises(InputError, match="nothing to propose"):
        proposal_html(tuning)
    tuning.swap("4x4-2", 12, 17)
    tuning.save()
    tuning.set_stars(three=95)
    page = proposal_html(tuning)
    assert "was level 17" in page and "90% → 95%" in page


def course(*boards):
    five, levels = Variant(5, 2), tuple(Level(n, b, 1) for n, b in enumerate(boards, 1))
    return Pack(five.name, five.title, five.rules, levels)


def test_a_hard_board_costs_players_wherever_it_stands():
    easy = Board.dark(Rules(5, 5)).press(2, 2)
    hard = Board.parse("00000/00000/00100/00000/00000")
    forecast = forecast_quits(course(hard, easy, easy), course(easy, easy, hard))
    assert (forecast.shipped_quits.idxmax(), forecast.draft_quits.idxmax()) == (1, 3)
    assert forecast.change_low[2] > 0.01
    assert forecast.loc[3, ["change_low", "change_high"]].tolist() == pytest.approx([0, 0])
    assert plot_forecast(forecast).png()


def test_a_playtest_corrects_the_forecast_toward_the_quits_that_it_saw(workspace):
    """The testers' own chances of quitting are unknown to the forecast."""
    shipped, rng = Tuning(workspace[0]).opened("4x4-2"), np.random.default_rng(0)
    attempts, last = [], rng.geometric(0.2, 100)
    for n, each in ((n, each) for n in range(100) for each in workspace[2]):
        if each.player == f"simulated-{n % 8}" and int(each.level[-2:]) <= last[n]:
            attempts.append(replace(each, player=str(n)))
    findings = playtest_findings(attempts, shipped)
    assumed, corrected = (forecast_quits(shipped, shipped, f) for f in (None, findings))
    assert assumed.shipped[10] > 0.7
    assert corrected.shipped[10] == pytest.approx((last > 10).mean(), abs=0.05)
    assert corrected.shipped_low[10] < corrected.shipped[10] < corrected.shipped_high[10]


def test_a_forecast_says_when_it_cannot_tell_unplayed_boards_apart(workspace):
    played = Tuning(workspace[0]).opened("4x4-2")
    for slope, is_blind in ((1, False), (-1, True)):
        findings = playtest_findings(workspace[2], played)
        rating = slope * np.log(findings.ratings.effort)
        findings.ratings["rating"] = rating
        findings.ratings["predicted"] = [findings.predicted(v.board) for v in played.levels[:12]]
        basis = forecast_quits(played, played, findings).attrs["basis"]
        assert ("changes among them do not show" in basis) == is_blind


def test_a_proposal_shows_its_progress_while_it_is_written(tuner, monkeypatch):
    monkeypatch.setattr("lightsout.design.widgets.tool._PATIENCE", 0)
    tuner.tuning.swap("4x4-2", 12, 13)
    click(tuner, "Forecast and proposal")
    sent = []
    tuner.observe(lambda change: sent.append(change.new), "html")
    click(tuner, "Write a proposal")
    tuner.unobserve(None, "html")
    assert any("Writing the proposal: set 1 of" in html for html in sent)
    assert "Writing the proposal" not in sent[-1]


def test_the_tab_asks_whether_the_test_is_over_and_maps_first_mistakes(workspace, tmp_path):
    folder, _, attempts = workspace
    log = PlayLog(tmp_path)
    for each in attempts:
        if each.mode == "classic" and (each.player > "simulated-1" or each.level[-2:] <= "07"):
            log.append(replace(each, time=10**9))
    tuner = Tuner(4, 2, WALL, folder, logs=tmp_path)
    click(tuner, "Playtests")
    assert "Is the test over?" in text(tuner) and "0 to " in text(tuner)
    enter(tuner, "The test is", "over")
    enter(tuner, "Testers had", "as long as they liked")
    enter(tuner, "and were to stop", "after level 12")
    assert "?" not in text(tuner)
    click(tuner, "Mistakes")
    assert f"Level {WALL}. 8 of 8 players went wrong" in text(tuner)
    assert len(buttons(tuner, ".lo-wb-mistakes svg")) == 2


@pytest.mark.parametrize(
    ("rules", "name"),
    [
        (Rules.on(sized_layout("hex", 3, 3)), "row"),
        (Rules.on(sized_layout("cube", 2, 2)), "row"),
        (Rules.on(Graph([(n, n % 2) for n in range(7)], [(n, n + 1) for n in range(6)])), "light"),
        (Rules(4, 4, lit_only=True), "row"),
    ],
    ids=["hex", "cube", "graph", "lit-only"],
)
def test_a_playtest_of_any_layout_is_mapped_and_replayed(tmp_path, rules, name):
    tuning = Tuning(sample_folder(tmp_path))
    levels = tuning.new_pack("other", rules, 3).levels
    tuning.save()
    chosen = simulated_playtest(levels, 4, walls={3: 0.9})
    obeying = simulated_playtest(levels, 2, weights=Weights())
    for each in (*chosen, *obeying, *simulated_attempts(levels, [0, 0, 0], 4)):
        *_, (_, end) = each.steps()
        assert end.is_won == (each.outcome == "won")
    log = PlayLog(tmp_path / "logs")
    for each in chosen:
        log.append(each)
    tuner = Tuner(4, 2, 1, tuning.folder, logs=log.path)
    enter(tuner, "Open", "other")
    click(tuner, "Playtests", "Charts", "Table", "Level 3", "Mistakes")
    assert f"of them first at {name} " in text(tuner)
    click(tuner, "Replay")
    enter(tuner, "Step slider", 1)
    assert f"the player pressed {name} " in text(tuner)
