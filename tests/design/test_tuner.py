"""The tuner without a browser: its controls are set, and its clicks arrive as messages."""

import re
import shutil

import pytest

from lightsout import InputError
from lightsout.design import write_weights
from lightsout.design.building.tuning import Tuning
from lightsout.design.players.taught import taught_run
from lightsout.design.widgets import Editor, Tuner
from lightsout.formats.pack_file import read_classic
from lightsout.packs import VARIANTS, Variant
from lightsout.scoring import Thresholds
from tests.design.sample_levels import STRANGER, sample_folder
from tests.design.tool_driver import buttons, click, enter, is_enabled, save, send, text, value

FIVE = Variant(5, 2)


@pytest.fixture
def folder(tmp_path):
    return sample_folder(tmp_path)


@pytest.fixture
def tuner(folder):
    return Tuner(5, 2, 14, folder)


def curve(tuning, tier):
    return next(each.curve for each in tuning.source(FIVE).stretches if each.name == tier)


def set_span(tuner, label, ends, group):
    for end, number in zip(("from", "to"), ends, strict=True):
        enter(tuner, f"{label} {end}", number, group)


def edit_by_hand(folder, old, new):
    source = folder / "curves.toml"
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))


def test_looking_at_every_set_and_tab_changes_nothing(tuner):
    for variant in VARIANTS:
        enter(tuner, "Open", variant.name)
        hard = tuner.tuning.source(variant).stretches[2].curve
        assert value(tuner, "Par to", "Hard") == str(hard.clicks[1])
        click(tuner, "Before and after", "Stars", "Play", "Level 14")
        assert "Click a level" in text(tuner)
    assert tuner.tuning.is_saved and not tuner.tuning.can_undo


def test_too_few_boards_are_reported_at_once_and_from_any_set(tuner):
    enter(tuner, "Open", "4x4-2")
    set_span(tuner, "Par", (1, 1), "Easy")
    assert "Too few distinct boards" in text(tuner)
    enter(tuner, "Open", "6x6-2")
    assert re.search("4x4-2.*: too few", text(tuner)) and not is_enabled(tuner, "Save")
    click(tuner, "Discard")
    assert "too few" not in text(tuner).lower()


def test_an_effort_out_of_reach_is_pointed_out(tuner):
    set_span(tuner, "Effort", (5, 10), "Hard")
    assert re.search(
        "No board easy enough for the curve was found for levels [^:]*[ –]30:", text(tuner)
    )


def test_a_curve_takes_up_another_measure_from_where_its_levels_stand(tuner, folder):
    enter(tuner, "Aim at", "Won by sight", "Medium")
    first, last = curve(tuner.tuning, "medium").span
    assert first > last and value(tuner, "Won by sight from", "Medium") == f"{last:g}"
    enter(tuner, "Aim at", "Surprisal", "Medium")
    set_span(tuner, "Surprisal", (0, 7.5), "Medium")
    enter(tuner, "Surprisal from slider", 3, "Medium")
    assert "in bits" in text(tuner)
    save(tuner)
    source = (folder / "curves.toml").read_text()
    line = source.partition("[5x5-2]")[2].splitlines()[2]
    assert "surprisal = [3, 7.5] }" in line and "effort" not in line and "format = 1" not in source
    assert Tuning(folder).source(FIVE) == tuner.tuning.source(FIVE)


def test_a_cliff_is_named_and_marked_until_it_is_gone():
    tuner = Tuner(5, 2, 14)
    assert "liff" not in text(tuner)
    set_span(tuner, "Par", (5, 6), "Medium")
    enter(tuner, "Aim at", "Won by sight", "Medium")
    enter(tuner, "Won by sight to", 50, "Medium")
    enter(tuner, "Won by sight from", 35, "Medium")
    assert "A cliff at level 21: won by sight falls from" in text(tuner) and "Cliff" in text(tuner)
    click(tuner, "Discard")
    assert "liff" not in text(tuner)


def test_new_weights_change_no_board_until_a_rebuild_is_asked_for(folder):
    before = read_classic(folder)
    write_weights(STRANGER, folder)
    tuner = Tuner(folder=folder)
    save(tuner)
    assert read_classic(folder) == before
    click(tuner, "Rebuild", "Save")
    listed = [each.text for each in buttons(tuner, ".lo-wb-pair b")]
    click(tuner, "Confirm and save")
    after = read_classic(folder)
    pairs = (pair for v in VARIANTS for pair in zip(before[v].levels, after[v].levels, strict=True))
    assert listed == [f"Level {new.number}" for old, new in pairs if old.board != new.board] != []


def test_one_drag_is_one_undo(tuner):
    click(tuner, "Shuffle", group="Easy")
    for bend, drag in ((0.1, "first"), (0.2, "second"), (0.3, "second")):
        enter(tuner, "Bend slider", bend, "Medium", gesture=drag)
    assert curve(tuner.tuning, "medium").bend == 0.3
    click(tuner, "Undo")
    assert (value(tuner, "Bend", "Medium"), value(tuner, "Seed", "Easy")) == ("0.1", "2")


def test_a_handle_stops_at_the_other_and_never_moves_it(tuner):
    enter(tuner, "Par from slider", 11, "Medium")
    assert curve(tuner.tuning, "medium").clicks == (8, 8)


@pytest.mark.parametrize(
    ("label", "typed", "message"),
    [
        ("Bend", "5", "Bend must be -1 to 1, not 5.0"),
        ("Seed", "1,20", "Type a whole number"),
        ("Seed", "1.000", "Type a whole number"),
        ("Seed", "", "Type a whole number"),
        ("Variation", "nan", "Type a number"),
        ("Par from", "9", "not [9, 8]"),
    ],
)
def test_a_refused_number_stays_with_its_message_until_it_is_mended(tuner, label, typed, message):
    shown = value(tuner, label, "Medium")
    enter(tuner, label, typed, "Medium")
    click(tuner, "Level 3")
    assert value(tuner, label, "Medium") == typed and message in text(tuner)
    assert tuner.tuning.is_saved and not is_enabled(tuner, "Save")
    click(tuner, "Undo")
    assert value(tuner, label, "Medium") == shown and message not in text(tuner)


def test_a_number_is_read_as_people_write_it(tuner):
    enter(tuner, "Seed", " 1,200", "Easy")
    assert curve(tuner.tuning, "easy").seed == 1200


def test_an_old_board_can_be_kept_after_the_fact(tuner, folder):
    before = read_classic(folder)[FIVE].levels
    click(tuner, "Shuffle", group="Medium")
    click(tuner, "Before and after")
    click(tuner, "Keep old level 16")
    save(tuner)
    after = read_classic(folder)[FIVE].levels
    assert after[15] == before[15] and after[16] != before[16]
    assert "Level 17 Keep old" in text(tuner) and "Level 16 Keep old" not in text(tuner)


def test_a_moved_board_is_named_and_can_come_home(tuner):
    old = tuner.tuning.before[FIVE].levels[13].board
    set_span(tuner, "Effort", (18, 32), "Medium")
    for label, number in {"Par to": 7, "Bend": 0.3, "Symmetric": 8}.items():
        enter(tuner, label, number, "Medium")
    click(tuner, "Before and after")
    assert old in [level.board for level in tuner.tuning.after(FIVE).levels[14:]]
    assert "was level 14" in text(tuner)
    click(tuner, "Keep old level 14")
    boards = [level.board for level in tuner.tuning.after(FIVE).levels]
    assert (boards.index(old), boards.count(old)) == (13, 1)
    click(tuner, "Keep old level 20")
    assert "has par 8, and level 20 needs 5–7" in text(tuner)


def test_star_thresholds_push_each_other_and_reach_every_set(tuner, folder):
    click(tuner, "Stars")
    enter(tuner, "★★★ above, % slider", 60)
    assert value(tuner, "★★ above, %") == "60"
    par = tuner.tuning.after(FIVE).levels[-1].optimal
    spare = max(n for n in range(99) if par / (par + n) > 0.6)
    shown = buttons(tuner, ".lo-wb-star-mix :last-child > b ~ *")
    assert [each.text for each in shown] == [str(spare)] * 2
    save(tuner)
    assert {found.thresholds for found in read_classic(folder).values()} == {Thresholds(60, 60)}


def test_reload_undo_and_save_keep_the_other_tools_level(tuner, folder):
    enter(tuner, "Par to", 7, "Medium")
    click(tuner, "Pin level 12")
    editor = Editor(tuner.tuning.before[FIVE].levels[2].board, folder)
    click(editor, "Levels", "Level 3", "Pin as level 3")
    save(editor)
    click(tuner, "Reload", "Reload", "Undo")
    save(tuner)
    saved = Tuning(folder)
    assert (list(saved.pins(FIVE)), curve(saved, "medium").clicks) == ([3], (5, 7))


@pytest.mark.parametrize(("side", "kept"), [("Keep mine", (8, 10)), ("Keep the file's", (9, 11))])
def test_two_edits_of_one_thing_wait_for_a_choice(tuner, folder, side, kept):
    enter(tuner, "Par to", 10, "Hard")
    edit_by_hand(folder, "clicks = [8, 12]", "clicks = [9, 11]")
    for _ in range(2):
        click(tuner, "Save")
        assert [each.text for each in buttons(tuner, ".lo-wb-conflict pre")] == [
            "[8, 10]",
            "[9, 11]",
        ]
        assert "Confirm" not in text(tuner) and curve(Tuning(folder), "hard").clicks == (9, 11)
        click(tuner, "Keep editing")
    click(tuner, "Save", side, "Confirm and save")
    assert curve(Tuning(folder), "hard").clicks == kept


def test_a_conflict_over_a_whole_curve_shows_what_each_side_changed(tuner, folder):
    tuner.tuning.retune(FIVE, "medium", win_rate=(45, 15))
    (other := Tuning(folder)).retune(FIVE, "medium", surprisal=(2, 7))
    other.save()
    click(tuner, "Save")
    mine, theirs = (each.text for each in buttons(tuner, ".lo-wb-conflict button"))
    assert "win_rate: nothing → [45, 15]" in mine and "surprisal: nothing → [2, 7]" in theirs
    assert "clicks" not in mine + theirs


def test_a_save_writes_no_board_that_it_did_not_list(tuner, folder):
    before = read_classic(folder)
    click(tuner, "Shuffle", "Save")
    assert "in 1 set" in text(tuner)
    edit_by_hand(folder, "clicks = [8, 12]", "clicks = [8, 11]")
    click(tuner, "Confirm and save")
    assert "the files have changed meanwhile" in text(tuner) and read_classic(folder) == before
    assert "Level 30" in text(tuner)
    click(tuner, "Confirm and save")
    assert read_classic(folder)[FIVE].levels[29].optimal == 11


def test_a_source_broken_meanwhile_is_not_overwritten(tuner, folder):
    click(tuner, "Shuffle")
    (folder / "curves.toml").write_text("format = <b>")
    save(tuner)
    assert "not valid TOML" in text(tuner) and not tuner.tuning.is_saved
    assert (folder / "curves.toml").read_text() == "format = <b>"


def test_it_opens_without_built_levels_and_can_build_them(folder):
    built = read_classic(folder)
    shutil.rmtree(folder / "classic")
    save(Tuner(folder=folder))
    assert read_classic(folder) == built


def test_it_opens_on_a_source_that_asks_too_much(folder):
    source = folder / "curves.toml"
    source.write_text(source.read_text().replace("clicks = [8, 12]", "clicks = [8, 40]"))
    tuner = Tuner(folder=folder)
    assert "Too few distinct boards" in text(tuner)
    assert value(tuner, "Par to slider", "Hard") == "40"


def test_bad_arguments(folder):
    with pytest.raises(InputError, match="'7x7-2' is not one of 4x4-2"):
        Tuner(7, folder=folder)
    with pytest.raises(InputError, match="numbered 1 to 30"):
        Tuner(level=31, folder=folder)


def test_a_column_of_the_chart_selects_its_level(tuner):
    send(tuner, buttons(tuner, ".lo-wb-column")[4]["data-action"])
    assert "Level 5. Simulated players" in text(tuner)
    send(tuner, "Tuner._select:31")
    assert "Level 5. Simulated players" in text(tuner)


def test_copy_link_gives_the_chosen_levels_board(tuner):
    (copy,) = buttons(tuner, "[data-action=copy-link]")
    board = tuner.tuning.after(FIVE).levels[13].board
    assert copy["data-copy"] == f"http://127.0.0.1:8866/?board={board}"


def chart_titles(tool):
    return [each.text for each in buttons(tool, ".lo-wb-column title")]


def test_the_chart_shows_both_players_and_flags_what_one_chase_wins(tuner):
    levels = tuner.tuning.after(FIVE).levels
    for level, title in zip(levels, chart_titles(tuner), strict=True):
        run = taught_run(level.board)
        assert f"by the method {run.moves} moves" in title and "won by sight" in title
        is_fallen = run.chases == 1 and level.optimal / run.moves > 0.9
        assert title.endswith("falls to one chase") == is_fallen
    assert "Falls to one chase" in text(tuner)


def test_a_designers_own_measure_is_plotted_aimed_at_and_required(folder):
    (folder / "measures.py").write_text(
        "from lightsout.design import measure\n"
        "@measure(unit='lights')\n"
        "def top_heavy(board):\n"
        "    return sum(board.rows[0]) - sum(board.rows[-1])\n"
    )
    tuner = Tuner(folder=folder)

    def figures():
        boards = (level.board for level in tuner.tuning.after(FIVE).levels[10:20])
        return [sum(board.rows[0]) - sum(board.rows[-1]) for board in boards]

    enter(tuner, "Plot", "Top heavy")
    assert f"top heavy {figures()[0]} lights" in chart_titles(tuner)[10]
    enter(tuner, "Aim at", "Top heavy", "Medium")
    enter(tuner, "Top heavy from", -3, "Medium")
    enter(tuner, "Top heavy to", 3, "Medium")
    assert figures()[0] < -1 < 1 < figures()[-1]
    enter(tuner, "Require", "Top heavy", "Medium")
    enter(tuner, "Top heavy, at least", 1, "Medium")
    assert min(figures()) == 1
    save(tuner)
    assert Tuning(folder).source(FIVE) == tuner.tuning.source(FIVE)
    enter(tuner, "Top heavy, at least", 6, "Medium")
    assert "tight requirement is top_heavy of 6 or more" in text(tuner)
    click(tuner, "Drop Top heavy")
    assert not curve(tuner.tuning, "medium").require and is_enabled(tuner, "Save")

    (folder / "measures.py").unlink()
    without = Tuner(folder=folder)
    assert "no measure named top_heavy" in text(without)
    enter(without, "Open", "4x4-2")
    assert not buttons(without, "[role=alert]")


def test_a_falling_curve_takes_its_ends_in_either_order(tuner):
    for label, given in {
        "Aim at": "win_rate",
        "Won by sight from": 45,
        "Won by sight to": 25,
    }.items():
        enter(tuner, label, given, "Medium")
    assert curve(tuner.tuning, "medium").span == (45, 25)
