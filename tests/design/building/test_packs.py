import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lightsout import Board, InputError, Rules, solve
from lightsout.board import canonical
from lightsout.design import (
    audit,
    difficulty,
    funnel,
    new_pack,
    parse_boards,
    rate_levels,
    read_packs,
    simulated_attempts,
    surprisal,
)
from lightsout.design.building import generator
from lightsout.design.building.checks import check_levels, cliffs
from lightsout.design.building.search import class_keys
from lightsout.design.building.source import Curve, PackSlot, PackSource
from lightsout.design.building.source_files import (
    pack_document,
    parse_pack_source,
    write_pack,
)
from lightsout.design.plots.playtests import plot_funnel, plot_ratings
from lightsout.formats.boards import read_boards
from lightsout.paths import project_folder
from lightsout.play.sight import DEFAULT_WEIGHTS
from tests.design.sample_levels import CURVES, STRANGER

SHIPPED = project_folder("levels")
PACKS = read_packs(SHIPPED)
HEART = Board.parse("_#_#_ ##### ##### _###_ __#__").with_goal("on").rules
HEAD = 'format = 1\ntitle = "T"\n'
RULES = '[rules]\nsize = "3"\n'
CURVE = "[curve]\nclicks = [1, 3]\neffort = [1, 9]\n"


def build_pack(source):
    return generator.build_pack(source, CURVES)


def first_source(rules, length=None):
    return generator.with_first_curve(PackSource("p", "P", rules), length)


def fewest_moves(board):
    """By breadth-first search over presses, with no algebra."""
    rules = board.rules
    cells = [rules.layout.places[cell] for cell in rules.buttons]
    seen, edge, moves = {board}, {board}, 0
    while not any(found.is_solved for found in edge):
        edge = {found.press(*cell) for found in edge for cell in cells} - seen
        assert edge
        seen |= edge
        moves += 1
    return moves


@pytest.mark.parametrize(
    "rules",
    [
        Rules(3, 3, shape="merlin"),
        Rules(5, 2, wrap=True),
        Rules(3, 2, 3, "lines"),
        Rules(2, 2, 4),
        Rules(3, 3, shape="diagonal", locked={(0, 0)}),
        Board.parse("_#_/###/###").with_goal("010/101/010").rules,
    ],
    ids=repr,
)
def test_a_generated_par_is_the_fewest_moves_under_the_packs_rules(rules):
    levels = build_pack(first_source(rules, 6)).levels
    pars = [level.optimal for level in levels]
    assert pars == [fewest_moves(level.board) for level in levels] == sorted(pars)
    assert pars[0] == 1 < pars[-1]
    assert len({canonical(level.board) for level in levels}) == 6


def test_boards_too_large_for_a_number_still_have_keys_of_their_own():
    one_light = np.eye(100, dtype=np.uint8)
    assert len(set(class_keys(Rules(10, 10), one_light))) == 15  # an eighth of the grid
    assert len(set(class_keys(Rules(7, 7, 3), one_light[:49, :49]))) == 10


def test_a_long_pack_outlasts_a_batch_of_candidates():
    source = PackSource("p", "P", Rules(4, 4)).with_curve(Curve((4, 4), (9, 15)), 60)
    assert len({canonical(level.board) for level in build_pack(source).levels}) == 60


def test_scarce_rules_give_a_shorter_pack_unless_a_length_is_asked_for():
    rules = Rules(2, 2)
    assert len(first_source(rules).slots) == 5  # one, two side by side, two across, three, four
    with pytest.raises(InputError, match="finds only 5"):
        first_source(rules, 6)


EDITS = st.tuples(
    st.sampled_from(["move", "insert", "delete", "breather", "pin", "place"]),
    st.integers(0, 99),
    st.integers(0, 99),
)


@settings(max_examples=20, deadline=None)
@given(st.lists(EDITS, max_size=6))
def test_an_edit_changes_no_other_level_and_survives_the_file(edits):
    source = PackSource("p", "P", HEART).with_curve(Curve((1, 7), (1, 25)), 8)
    text = write_pack(pack_document(source)).replace("[curve]", "# mine\n[curve]")
    own = Board.parse("_0000/00000/00100/01110/00100").press(0, 1)
    curve_boards = {level.id: level.board for level in build_pack(source).levels}
    used = set(curve_boards)
    for kind, first, second in edits:
        before = build_pack(source).levels
        a, b = first % len(before) + 1, second % len(before) + 1
        ids = [level.id for level in before]
        match kind:
            case "move":
                slots = list(source.slots)
                slots.insert(b - 1, slots.pop(a - 1))
                new = replace(source, slots=tuple(slots))
                ids.insert(b - 1, ids.pop(a - 1))
            case "insert" | "place":
                new = source.spliced(a, 0, PackSlot(10**7 + len(used)))
                new = new.with_pin(a, own if kind == "place" else None)
                ids.insert(a - 1, build_pack(new).levels[a - 1].id)
            case "delete":
                new = source.spliced(a, 1)
                del ids[a - 1]
            case "breather":
                new = source.with_slot(a, breather=True)
            case "pin":
                new = source.with_pin(a, before[a - 1].board)
        after = build_pack(new).levels
        assert [level.id for level in after] == ids
        assert all(curve_boards.get(v.id, v.board) == v.board for v in after if not v.breather)
        text, source = write_pack(pack_document(new), text, "p.toml"), new
        used |= set(ids)
        for written in (text, write_pack(pack_document(new))):
            assert parse_pack_source(written, "p") == new
    assert "# mine" in text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD.replace("1", "4") + RULES, "this is format 4"),
        (HEAD + RULES, "1 to 2,000 levels, not 0"),
        (HEAD + RULES.replace("3", "11") + "[levels]\n1 = '1'", "up to 10×10, not 11×11"),
        (HEAD + RULES + "wrapp = true", "rules.wrapp is not a known key; did you mean wrap"),
        (HEAD + RULES + CURVE, "a curve and its length go together"),
        (HEAD + "length = 99999999\n" + RULES + CURVE, "length: a pack holds 1 to 2,000"),
        (HEAD + "length = 3\norder = [1, 2]\n" + RULES + CURVE, "order: 3 is missing"),
        (HEAD + "length = 2\norder = [1, 2, 2]\n" + RULES + CURVE, "2 is listed twice"),
        (HEAD + "length = 2\n" + RULES + CURVE + "[levels]\n3.goal = 'on'", "levels.3: it is past"),
        (HEAD + "length = 1\norder = [1, 2]\n" + RULES + CURVE, "no level has the key 2"),
        (HEAD + "length = 2\n" + RULES + CURVE + "[levels]\n3.step = 3", "step must be within"),
        (HEAD + "length = 2\n" + RULES + "[curve]\nclicks = [1, 3]", "curve.effort is missing"),
        (HEAD + RULES + "[levels]\nfirst = '111'", "levels.first: a level's key is a whole"),
        (HEAD + RULES + "[levels]\n1 = '11/11'", "levels.1: "),
        (HEAD + RULES + "[levels]\n7 = '000/000/000'", "level 1: the board is already solved"),
        (HEAD + RULES.replace("3", "2x1") + "[levels]\n1 = '10'", "level 1: .* cannot be solved"),
        (HEAD + "length = 2\n" + RULES + CURVE.replace("3]", "10]"), "no board of par 10"),
    ],
)
def test_a_bad_source_is_refused_with_its_place(text, message):
    with pytest.raises(InputError, match=message):
        build_pack(parse_pack_source(text, "p"))


@pytest.mark.parametrize("pack", PACKS.values(), ids=PACKS)
def test_a_shipped_pack_starts_with_one_press_and_climbs(pack):
    climbing = [level for level in pack.levels if not level.breather]
    pars = [solve(level.board).clicks for level in climbing]
    assert 12 <= len(pack.levels) <= 20 and pack.description and pars[0] == 1
    bits = surprisal(climbing, seed=77, weights=STRANGER)
    steadiness = np.corrcoef(bits.argsort().argsort(), range(len(pars)))[0, 1]
    if len({level.board.rules.layout for level in pack.levels}) > 1:
        # Par says little from one layout to the next, and each new one begins more gently.
        assert steadiness > 0.85 and bits[-1] > 9
    else:
        assert steadiness > 0.94 and pars[-1] >= 9
        assert all(-1 <= later - earlier <= 2 for earlier, later in pairwise(pars))
    assert not cliffs(pack.levels, DEFAULT_WEIGHTS)
    assert (audit(pack).finding == "").all()


def test_the_lit_only_pack_is_small_enough_for_quick_hints_and_makes_order_matter():
    levels = read_packs()["lit-only"].levels
    assert all(level.board.rules.lit_only and len(level.board.cells) <= 19 for level in levels)
    freed = [Board(replace(v.board.rules, lit_only=False), v.board.cells) for v in levels]
    assert sum(v.optimal > solve(b).clicks for v, b in zip(levels, freed, strict=True)) >= 6


def test_shapes_and_pictures_are_new_in_every_level():
    assert len({level.board.rules.holes for level in PACKS["shapes"].levels}) == 20
    assert len({level.board.rules.goal for level in PACKS["pictures"].levels}) == 20


def test_the_audit_and_the_board_reader_take_built_packs():
    levels = audit(SHIPPED / "packs")
    assert levels.pack.unique().tolist() == list(PACKS) and levels.points.isna().all()
    path, boards = SHIPPED / "packs/pictures.json", [v.board for v in PACKS["pictures"].levels]
    assert audit(path).board.tolist() == [entry.board for entry in read_boards(path)] == boards


def test_the_audit_keeps_rule_sets_apart(tmp_path):
    path, lit = tmp_path / "mixed.csv", "111/111/111"
    path.write_text(f"board,shape,wrap\n{lit},plus,no\n{lit},plus,yes\n{lit},lines,no\n")
    levels = audit(path)
    assert levels.pack.tolist() == ["3x3-2", "3x3-2 wrap", "3x3-2 lines"]
    assert not levels.duplicate.any()


def test_playtest_logs_follow_a_packs_levels_when_they_move():
    pack = PACKS["shapes"]
    attempts = simulated_attempts(pack.levels, [-1] * 20, 30)
    ratings = rate_levels(attempts)
    assert set(ratings.set) == {"shapes"} and ratings.current.all()
    efforts = difficulty(level.board for level in pack.levels[:3])  # from other simulated runs
    assert ratings.effort[:3].tolist() == pytest.approx(efforts.tolist(), rel=0.05)
    for plot in (plot_ratings(ratings), plot_funnel(funnel(attempts))):
        assert plot.axes[0].get_xlim()[1] == 20.8
    turned = tuple(replace(level, number=21 - level.number) for level in reversed(pack.levels))
    counts = funnel(attempts, {"shapes": replace(pack, levels=turned)}).set_index("level")
    testers = {attempt.player for attempt in attempts if attempt.level == "shapes_01"}
    assert (counts.number["shapes_01"], counts.tried["shapes_01"]) == (20, len(testers))


def test_a_file_of_boards_keeps_its_own_rules_and_names_a_bad_row(tmp_path):
    path = tmp_path / "boards.csv"
    path.write_text("board,states\n020/222/020,3\n_20/222/020,3\n0100/1110/0100/0000,2\n")
    with pytest.raises(InputError, match="line 4: this board is 4×4"):
        new_pack("all", Rules(3, 3, 3), boards=parse_boards(path.read_text()), folder=tmp_path)
    assert not (tmp_path / "packs").exists()
    assert new_pack("all", boards=path, folder=tmp_path).levels[-1].board.rules == Rules(4, 4)
    new_pack("mixed", length=2, boards=path, folder=tmp_path)
    stored = json.loads((tmp_path / "packs/mixed.json").read_text("utf-8"))
    assert [level["board"] for level in stored["levels"]] == ["020/222/020", "_20/222/020"]
    assert stored["rules"]["states"] == 3 and not check_levels(tmp_path)
