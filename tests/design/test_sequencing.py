import pytest

from lightsout import InputError, Rules
from lightsout.design import Tuning, read_classic, read_packs
from lightsout.design.building.folder_checks import check_classic, check_packs
from lightsout.packs import Variant
from tests.design.sample_levels import sample_folder

FIVE = Variant(5, 2)


@pytest.fixture
def tuning(tmp_path):
    tuning = Tuning(sample_folder(tmp_path))
    tuning.new_pack("torus", Rules(5, 4, wrap=True), 8)
    return tuning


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
    assert Tuning(tuning.folder).breathers(FIVE) == {15} and not check_classic(tuning.folder)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda t: t.swap(FIVE, 3, 30), "level 30 has par 12, and level 3 needs 3–6"),
        (lambda t: t.delete(FIVE, 3), "always has 30 levels"),
        (lambda t: t.move("torus", 1, 9), "numbered 1 to 8, not 9"),
        (lambda t: t.retune("torus", clicks=(1, 21)), "no board of par 21"),
        (lambda t: t.insert("torus", 1, t.after("torus").levels[4].board), "already level 5"),
        (lambda t: t.pin(1, t.before[FIVE].levels[0].board, "torus"), "only a board's holes"),
        (lambda t: t.after("doughnut"), "is not one of .* torus"),
    ],
)
def test_a_refused_edit_changes_nothing(tuning, edit, message):
    with pytest.raises(InputError, match=message):
        edit(tuning)
    assert tuning.is_saved and not tuning.can_undo


def test_a_deleted_id_is_not_used_again_in_a_later_sitting(tuning):
    tuning.insert("torus", 3)
    tuning.save()
    tuning.delete("torus", 3)
    tuning.save()
    later = Tuning(tuning.folder)
    later.insert("torus", 1)
    later.mark_breather("torus", 8)
    later.save()
    pack = read_packs(tuning.folder)["torus"]
    assert [level.id for level in pack.levels] == [f"torus_{n:02}" for n in (10, *range(1, 9))]
    assert pack.levels[7].breather and pack.levels[7].optimal < pack.levels[6].optimal
    assert not check_packs(tuning.folder)


def test_two_designers_merge_a_curve_with_an_order_but_not_two_orders(tuning):
    second, third = Tuning(tuning.folder), Tuning(tuning.folder)
    tuning.swap("torus", 1, 2)
    second.retune("torus", seed=5)
    third.delete("torus", 8)
    tuning.save()
    second.save()
    with pytest.raises(InputError, match=r"torus\.toml: its levels have changed"):
        third.save()
    source = Tuning(tuning.folder).saved.packs["torus"]
    assert (source.curve.seed, [slot.key for slot in source.slots[:2]]) == (5, [2, 1])


def test_a_save_that_only_retires_an_id_does_not_erase_anothers_order(tuning):
    other = Tuning(tuning.folder)
    tuning.insert("torus", 2)
    tuning.delete("torus", 2)
    other.swap("torus", 2, 5)
    other.save()
    with pytest.raises(InputError, match="its levels have changed"):
        tuning.save()


def test_a_saved_id_never_passes_to_another_level(tuning):
    def saved_id(number):
        tuning.save()
        return read_packs(tuning.folder)["torus"].levels[number - 1].id

    tuning.insert("torus", 2)
    first = saved_id(2)
    tuning.undo()
    tuning.insert("torus", 8)
    second = saved_id(8)

    other = Tuning(tuning.folder)
    other.insert("torus", 1)
    other.save()
    tuning.insert("torus", 5)
    tuning.reload()
    tuning.undo()
    assert len({first, second, other.after("torus").levels[0].id, saved_id(5)}) == 4


def test_a_breather_is_never_harder_than_the_level_was(tuning):
    before = tuning.new_pack("small", Rules(4, 4)).levels[0]
    tuning.mark_breather("small", 1)
    assert tuning.after("small").levels[0].optimal == before.optimal == 1


def test_a_pack_cannot_borrow_the_start_of_a_classic_id(tuning):
    with pytest.raises(InputError, match="classic"):
        tuning.new_pack("5x5_3state_hard", Rules(5, 5), 2)
