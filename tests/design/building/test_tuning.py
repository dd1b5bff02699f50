import shutil

import pytest

from lightsout import Board, InputError, Rules
from lightsout.design import Tuning, new_pack, read_classic, read_packs
from lightsout.design.building.checks import check_levels
from lightsout.design.building.saving import build_folder
from lightsout.packs import Variant
from tests.design.sample_levels import by_hand, sample_folder

FIVE = Variant(5, 2)


@pytest.fixture(scope="module")
def with_torus(tmp_path_factory):
    tuning = Tuning(sample_folder(tmp_path_factory.mktemp("torus")))
    tuning.new_pack("torus", Rules(5, 4, wrap=True), 8)
    tuning.save()
    return tuning.folder


@pytest.fixture
def tuning(with_torus, tmp_path):
    return Tuning(shutil.copytree(with_torus, tmp_path / "levels"))


def boards(level_set):
    return [level.board for level in level_set.levels]


def test_a_classic_set_is_swapped_moved_and_rested_by_hand(tuning):
    wanted = boards(tuning.before[FIVE])
    wanted[11], wanted[16] = wanted[16], wanted[11]
    wanted.insert(21, wanted.pop(24))
    tuning.swap(FIVE, 12, 17)
    tuning.move("5x5-2", 25, 22)
    assert boards(tuning.after(FIVE)) == wanted

    tuning.mark_breather(FIVE, 15)
    tuning.save()
    saved = read_classic(tuning.folder)[FIVE]
    assert [n for n in range(1, 31) if boards(saved)[n - 1] != wanted[n - 1]] == [15]
    assert saved.levels[14].optimal < 5  # below its tier
    assert Tuning(tuning.folder).source(FIVE).breathers == {15} and not check_levels(tuning.folder)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda t: t.swap(FIVE, 3, 30), "level 30 has par 12, and level 3 needs 3–6"),
        (lambda t: t.delete(FIVE, 3), "always has 30 levels"),
        (lambda t: t.move("torus", 1, 9), "numbered 1 to 8, not 9"),
        (lambda t: t.retune("torus", clicks=(1, 21)), "no board of par 21"),
        (lambda t: t.insert("torus", 1, t.after("torus").levels[4].board), "already level 5"),
        (lambda t: t.pin(1, t.after("torus").levels[0].board, FIVE), "not have the rules"),
        (lambda t: t.retune("torus", clicks=3), "clicks must be a pair of numbers, not 3"),
        (lambda t: t.retune("torus", lit=(1, 4), par=(1, 4)), "at lit or at par, not at both"),
        (lambda t: t.retune(FIVE, seed=2), "name one of the curves of 5x5-2: easy, medium"),
        (lambda t: t.new_pack("torus"), "the pack torus exists already"),
        (lambda t: t.pin(1, Board.parse("1" + "0" * 24)), "an unsolvable board cannot be"),
        (lambda t: t.pin(1, Board.parse("010/111/010")), "any other board can go into a pack"),
        (lambda t: t.new_pack("p", Rules(2, 1, goal=(1, None))), "give every cell a state"),
        (lambda t: t.after("doughnut"), "is not one of .* torus"),
    ],
)
def test_a_refused_edit_changes_nothing(tuning, edit, message):
    with pytest.raises(InputError, match=message):
        edit(tuning)
    assert tuning.is_saved and not tuning.can_undo


def test_a_deleted_id_is_not_used_again_even_if_the_curve_shrinks_and_grows(tuning):
    tuning.delete("torus", "torus_08")
    with pytest.raises(InputError, match="deleted already"):
        tuning.delete("torus", "torus_08")
    tuning.mark_breather("torus", 7)
    tuning.save()
    by_hand(tuning.folder / "packs/torus.toml", "length = 8", "length = 7")
    tuning.reload()
    tuning.insert("torus", 1)
    tuning.save()
    by_hand(tuning.folder / "packs/torus.toml", "length = 7", "length = 9")
    build_folder(tuning.folder)
    new, *levels = read_packs(tuning.folder)["torus"].levels
    assert [level.id for level in levels] == [f"torus_{n:02}" for n in (*range(1, 8), 9)]
    assert len(new.id) == len("torus_12345678")
    assert levels[6].breather and levels[6].optimal < levels[5].optimal
    assert not check_levels(tuning.folder)


def test_designers_merge_a_curve_an_order_a_deletion_and_new_levels(tuning):
    drafts = [Tuning(tuning.folder) for _ in range(5)]
    drafts[0].swap("torus", 1, 2)
    drafts[1].retune("torus", seed=5)
    drafts[2].delete("torus", 8)
    drafts[3].insert("torus", 5)
    drafts[4].insert("torus", 5)
    for draft in drafts:
        draft.save()
    source = Tuning(tuning.folder).source("torus")
    assert [slot.key * (slot.key < 9) for slot in source.slots] == [2, 1, 3, 4, 0, 0, 5, 6, 7]
    assert source.stretches[0].curve.seed == 5
    assert len(set(boards(read_packs(tuning.folder)["torus"]))) == 9


def test_a_breather_is_never_harder_than_the_level_was(tuning):
    before = tuning.new_pack("small", Rules(4, 4)).levels[0]
    tuning.mark_breather("small", 1)
    assert tuning.after("small").levels[0].optimal == before.optimal == 1


def test_a_pack_cannot_borrow_the_start_of_a_classic_id(tuning):
    with pytest.raises(InputError, match="classic"):
        tuning.new_pack("5x5_3state_hard", Rules(5, 5), 2)


def test_a_list_of_boards_has_no_curve_and_packs_alone_have_no_shared_stars(tmp_path):
    board = Board.parse("010/111/010")
    with pytest.raises(InputError, match="2 levels were asked for, and there are 1 boards"):
        new_pack("p", length=2, boards=[board], folder=tmp_path)
    with pytest.raises(InputError, match="2,001 boards, and a pack holds 2,000 at most"):
        new_pack("p", boards=[board] * 2001, folder=tmp_path)
    new_pack("p", boards=[board], folder=tmp_path)
    tuning = Tuning(tmp_path)
    with pytest.raises(InputError, match="so it has no curve to tune"):
        tuning.retune("p", seed=2)
    with pytest.raises(InputError, match="so each level needs a board"):
        tuning.unpin("p", 1)
    with pytest.raises(InputError, match=r"has no curves\.toml, which holds the star thresholds"):
        tuning.set_stars(three=95)
