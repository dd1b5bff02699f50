import msgspec
import pytest

from lightsout.mesa.sdk import Account
from lightsout.mesa.storage import SHELF_SIZE, Shelf
from tests.mesa.world import ADA, BEN, Tab, World

GUEST = Account()


class Board(msgspec.Struct):
    level: str
    moves: str


BOARDS = Shelf("attempt", Board, lambda board: board.level)


def play(tab, level, moves="a1"):
    BOARDS.put(tab.notes, Board(level, moves))
    tab.pump()


def shelved(tab):
    return [(board.level, board.moves) for board in BOARDS.notes(tab.notes)]


def test_a_full_shelf_drops_the_board_left_longest_ago():
    world, storage = World(), {}
    tab = Tab(world, storage)
    for level in [*range(SHELF_SIZE), 0, SHELF_SIZE]:
        play(tab, str(level))
    levels = [int(level) for level, _ in shelved(Tab(world, storage))]
    assert levels == [SHELF_SIZE, 0, *range(SHELF_SIZE - 1, 1, -1)]
    assert len(storage) == SHELF_SIZE


def test_two_tabs_keep_each_others_boards():
    world, storage = World(), {}
    first, second = Tab(world, storage), Tab(world, storage)
    play(first, "one")
    play(second, "two")
    assert sorted(shelved(Tab(world, storage))) == [("one", "a1"), ("two", "a1")]


def test_a_single_note_of_the_first_release_is_on_the_shelf_until_it_is_replaced():
    storage = {"lightsout.note.user:ada.attempt": '{"level":"one","moves":"b2"}'}
    tab = Tab(World(), storage)
    play(tab, "two")
    assert shelved(tab) == [("two", "a1"), ("one", "b2")]
    play(tab, "one", "b2 c3")
    BOARDS.remove(tab.notes, "two")
    assert shelved(tab) == [("one", "b2 c3")]


@pytest.mark.parametrize("durable", [True, False])
def test_a_guests_boards_move_into_the_first_account_and_replace_none_of_its_own(durable):
    world, storage = World(), {}

    def visit(account):
        tab = Tab(world, storage, account, durable)
        world.run(10)
        return tab

    play(visit(ADA), "one", "hers")
    world.run(10)
    if not durable:
        storage.clear()
    storage["lightsout.note.guest.attempt"] = '{"level":"old","moves":"b2"}'
    guest = visit(GUEST)
    play(guest, "one")
    play(guest, "two")
    expected = [("old", "b2"), ("one", "hers"), ("two", "a1")]
    assert sorted(shelved(visit(ADA))) == expected
    assert shelved(visit(BEN)) == shelved(visit(GUEST)) == []
    if not durable:
        storage.clear()
    assert sorted(shelved(visit(ADA))) == expected


def test_a_reconnection_does_not_undo_what_another_tab_has_done_since():
    world, storage = World(), {}
    guest = Tab(world, storage, GUEST)
    play(guest, "one")
    world.run(10)
    Tab(world, storage, ADA)
    guest.sign_in(BEN)
    assert shelved(guest) == []


def test_notes_that_land_in_the_next_account_are_never_taken():
    world = World()
    tab = Tab(world, {}, ADA, durable=False)
    world.run(10)
    play(tab, "one")
    tab.sdk.user = BEN.id
    world.run(10)
    assert "one" in world.portal["ben", "lightsout.notes"]
    ben = Tab(world, {}, BEN, durable=False)
    world.run(10)
    assert shelved(ben) == []


def test_notes_that_could_not_be_read_at_first_arrive_later():
    world = World()
    tab = Tab(world, {}, ADA, durable=False)
    play(tab, "one")
    world.run(10)
    world.refusal = "network_error"
    tab = Tab(world, {}, ADA, durable=False)
    world.run(10)
    assert (tab.notes.is_loading, shelved(tab)) == (False, [])
    play(tab, "two")
    world.refusal = None
    world.run(60)
    later = Tab(world, {}, ADA, durable=False)
    world.run(10)
    assert sorted(shelved(later)) == [("one", "a1"), ("two", "a1")]
