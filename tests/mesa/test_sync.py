import json
import random

import pytest

from lightsout.mesa.scores import ScoreSender
from lightsout.mesa.sdk import Account, Score, fit_text
from lightsout.mesa.storage import AccountStorage
from lightsout.mesa.sync import PROGRESS_KEY, copy_key
from tests.mesa.world import ADA, BEN, Tab, World

ONE, TWO = "4x4_2state_01", "4x4_2state_02"
SAVED = json.dumps({"format": 1, "stars": {ONE: 3}})


def test_hundreds_of_schedules_of_faults_converge_with_nothing_lost():
    for seed in range(300):
        random.seed(seed)  # the jitter of the back-off
        world, won = World(seed, fault_rate=0.4), {}
        dice, browsers = world.random, [{}, {}, {}]
        # The first browser has two tabs.
        tabs = [Tab(world, storage) for storage in (browsers[0], *browsers)]
        for _ in range(14):
            index = dice.randrange(len(tabs))
            if dice.random() < 0.7:
                level, stars = f"4x4_2state_{dice.randint(1, 9):02}", dice.randint(1, 3)
                won[level] = max(won.get(level, 0), stars)
                tabs[index].win(level, stars)
            else:
                tabs[index].close()
                tabs[index] = Tab(world, tabs[index].storage)
            world.run(dice.choice([0, 0.1, 1, 4]))
        world.fault_rate = 0
        world.run(600)
        assert world.is_quiet, seed
        assert world.stars() == won, seed
        for tab in tabs:
            tab.wake()
        world.run(60)
        for tab in tabs:
            assert (tab.sync.progress.section("stars"), tab.sync.status) == (won, "saved"), seed
            assert json.loads(tab.storage[copy_key(ADA)])["stars"] == won, seed


def test_nothing_is_written_over_a_save_that_could_not_be_read():
    world = World(fault_rate=1)
    world.portal["ada", PROGRESS_KEY] = SAVED
    tab = Tab(world, {})
    tab.win(TWO, 2)
    assert TWO in tab.storage[copy_key(ADA)]
    world.run(300)
    assert (world.writes, tab.sync.status) == (0, "offline")
    world.fault_rate = 0
    world.run(60)
    assert (world.stars(), tab.sync.status) == ({ONE: 3, TWO: 2}, "saved")


def test_a_visit_without_a_win_writes_nothing():
    world = World()
    world.portal["ada", PROGRESS_KEY] = SAVED
    tab = Tab(world, {})
    world.run(60)
    assert (world.writes, tab.sync.progress.stars(ONE)) == (0, 3)


@pytest.mark.parametrize("durable", [True, False])
def test_a_guest_joins_the_first_account_only(durable):
    world, storage = World(), {}
    Tab(world, storage, Account("guest"), durable).win(ONE, 3)
    Tab(world, storage, ADA, durable).win(TWO, 1)
    ben = Tab(world, storage, BEN, durable)
    ben.win("4x4_2state_03", 2)
    world.run(60)
    assert world.stars(ADA) == {ONE: 3, TWO: 1}
    assert world.stars(BEN) == ben.sync.progress.section("stars") == {"4x4_2state_03": 2}


def test_saved_is_said_only_while_the_portal_has_the_win():
    world, storage = World(), {}
    first, second = Tab(world, storage), Tab(world, storage)
    world.run(600)
    first.win(ONE, 3)
    first.close()
    second.device.observe(copy_key(ADA), storage[copy_key(ADA)])
    second.sync.notice_other_tab(copy_key(ADA))
    second.pump()
    seen = set()
    for _ in range(200):
        seen.add((second.sync.status, ONE in world.stars()))
        world.run(0.05)
    assert seen == {("saving", False), ("saving", True), ("saved", True)}


@pytest.mark.parametrize(("durable", "status"), [(True, "browser"), (False, "unsaved")])
def test_a_guests_win_is_never_called_saved(durable, status):
    tab = Tab(World(), {}, Account("guest"), durable)
    tab.win(ONE, 3)
    assert tab.sync.status == status


@pytest.mark.parametrize("late_by", [20, 60, 170])
@pytest.mark.parametrize("who_stays", [0, 1])
def test_a_win_that_a_late_write_erases_is_put_back(late_by, who_stays):
    world = World()
    tabs = [Tab(world, {}), Tab(world, {})]
    world.run(600)
    world.late_by = late_by
    tabs[0].win(ONE, 3)
    world.run(late_by - 10)
    tabs[1].win(TWO, 2)
    world.run(10)
    assert world.stars() == {ONE: 3, TWO: 2}
    tabs[1 - who_stays].close()
    erased = 0
    for _ in range(600):
        world.run(1)
        erased += TWO not in world.stars()
    assert 0 < erased < 20
    assert world.is_quiet


def until_the_write_waits(tab):
    while PROGRESS_KEY not in tab.sdk.waiting:
        tab.world.run(0.01)


@pytest.mark.parametrize("switch_after", [0, 0.9])
@pytest.mark.parametrize("bens_copy", ["here", "elsewhere"])
def test_a_write_that_lands_in_the_next_account_is_never_taken(switch_after, bens_copy):
    world, storage, at_home = World(), {}, {}
    ben = Tab(world, storage if bens_copy == "here" else at_home, BEN)
    ben.win(TWO, 2)
    tab = Tab(world, storage)
    world.run(600)
    tab.win(ONE, 3)
    until_the_write_waits(tab)
    world.run(switch_after)
    tab.sdk.user = BEN.id
    tab.close()
    world.run(2)
    assert world.stars(BEN) == {ONE: 3}

    tab.sign_in(BEN)
    world.run(60)
    assert not tab.sync.progress.stars(ONE)
    assert tab.problems == ([] if bens_copy == "here" else ["foreign"])
    if bens_copy == "elsewhere":
        ben.wake()
    tab.sign_in(ADA)
    world.run(60)
    assert (world.stars(ADA), world.stars(BEN)) == ({ONE: 3}, {TWO: 2})


def test_a_save_that_was_read_before_the_stray_write_landed_is_put_back():
    world = World()
    world.portal["ben", PROGRESS_KEY] = SAVED
    tab = Tab(world, {})
    world.run(60)
    tab.win(TWO, 2)
    until_the_write_waits(tab)
    tab.sign_in(BEN)
    world.run(2)
    assert world.stars(BEN) == {TWO: 2}
    world.run(10)
    assert world.stars(BEN) == tab.sync.progress.section("stars") == {ONE: 3}


@pytest.mark.parametrize("code", ["not_found", "invalid_input"])
@pytest.mark.parametrize(("lasts", "taken_at_once"), [(2, True), (600, False)])
def test_a_refused_score_is_tried_a_few_times_and_again_next_visit(code, lasts, taken_at_once):
    world, storage, counts = World(), {}, []
    for refusal in (code, None):
        tab = Tab(world, storage)
        world.run(600)
        world.refusal, world.requests = refusal, 0
        ScoreSender(tab.mesa, tab.notes).offer({"default": Score(15, "15")})
        tab.pump()
        world.run(lasts)
        world.refusal = None
        world.run(600)
        assert world.requests <= 4
        counts.append(len(world.submitted))
    assert counts == [taken_at_once, 1]


@pytest.mark.parametrize("failure", [None, "network_error"])
def test_neither_of_two_crossing_writes_is_called_saved_while_it_is_missing(failure):
    crossings = 0
    for seed in range(100):
        random.seed(seed)
        world = World(seed)
        tabs = {ONE: Tab(world, {}), TWO: Tab(world, {})}
        world.run(600)
        world.refusal = failure
        for level, tab in tabs.items():
            tab.win(level, 3)
            world.run(world.random.uniform(0, 1.5))
        world.run(5 if failure else 0)
        world.refusal, seen, was_erased = None, set(), False
        for _ in range(400):
            world.run(0.1)
            stars = world.stars()
            seen |= stars.keys()
            was_erased |= seen != stars.keys()
            assert all(n in stars for n, tab in tabs.items() if tab.sync.status == "saved"), seed
        assert [tab.sync.status for tab in tabs.values()] == ["saved", "saved"], seed
        crossings += was_erased
    assert crossings > 20


@pytest.mark.parametrize("fault_rate", [0, 1])
def test_the_original_games_save_is_merged_in_and_never_written(fault_rate):
    world = World(fault_rate=fault_rate)
    original = json.dumps({"levelStars": {ONE: 1, TWO: 2}, "totalScore": 17})
    world.portal |= {("ada", "lights_out_progress"): original, ("ada", PROGRESS_KEY): SAVED}
    tab = Tab(world, {})
    while tab.sync.is_loading:
        world.run(0.01)
    assert fault_rate or tab.sync.progress.stars(TWO) == 2
    world.fault_rate = 0
    world.run(60)
    assert (world.stars(), world.portal["ada", "lights_out_progress"]) == (
        {ONE: 3, TWO: 2},
        original,
    )


def test_damaged_saves_are_set_aside_in_both_places():
    world, storage = World(), {copy_key(ADA): f'{{"stars":{{"{TWO}":2'}
    world.portal["ada", PROGRESS_KEY] = SAVED[:-1]
    tab = Tab(world, storage)
    world.run(60)
    assert world.stars() == {ONE: 3, TWO: 2}
    assert SAVED[:-1] in world.portal.values()
    assert f'{{"stars":{{"{TWO}":2' in storage.values()
    assert tab.problems == ["damaged", "damaged"]


def test_a_newer_save_is_never_overwritten():
    world, newer = World(), SAVED.replace('"format": 1', '"format": 2')
    world.portal["ada", PROGRESS_KEY] = newer
    tab = Tab(world, {})
    tab.win(TWO, 2)
    world.run(600)
    assert world.portal == {("ada", PROGRESS_KEY): newer}
    assert (set(tab.problems), tab.sync.status) == ({"newer"}, "offline")
    assert TWO in tab.storage[copy_key(ADA)]


def test_a_score_is_retried_and_then_sent_only_when_it_rises():
    world, storage = World(), {}
    account = Account("member", "ada", "A" * 49 + "🙂")
    for total, fault_rate in ((15, 1), (15, 0), (15, 0), (33, 0)):
        world.fault_rate = fault_rate
        tab = Tab(world, storage, account)
        ScoreSender(tab.mesa, AccountStorage(tab.device, tab.mesa)).offer(
            {"default": Score(total, str(total))}
        )
        tab.pump()
        world.run(100)
        world.fault_rate, before = 0, len(world.submitted)
        world.run(100)
        assert len(world.submitted) - before == fault_rate
        if fault_rate:
            del world.submitted[:-1]
        tab.close()
    sent = [(entry["playerName"], entry["sortValue"]) for entry in world.submitted]
    assert sent == [("A" * 49, 15), ("A" * 49, 33)]


def test_names_are_cut_between_characters():
    assert fit_text("🙂" * 40) == "🙂" * 25
