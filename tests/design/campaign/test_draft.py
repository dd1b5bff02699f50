"""The campaign's draft: what it arranges, what it refuses, and how it merges."""

import pytest

from lightsout import InputError
from lightsout.campaign import Career, Run
from lightsout.campaign.level import Unlock
from lightsout.design.campaign import read_campaign
from lightsout.design.campaign.draft import CampaignDraft
from lightsout.ui.screens.campaign.wording import lock_text
from tests.cli.test_diff import git

OTHER_BOARD = {"board": ["...##", "..#.#", ".###.", "#.#..", "##..."], "run": "e1 c3 a5"}


def change(draft, level_id, **fields):
    draft.set_level(draft.fields(level_id) | fields)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.*") if path.name != ".lock"}


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"title": "Countdown"}, "level 27: title: it repeats “Countdown”"),
        ({"unlock": [{"type": "levelCompleted", "value": 28}]}, "level 27: unlock: a player"),
        ({"unlock": [{"type": "levelCompleted", "value": 99}]}, "there is no level 99"),
    ],
)
def test_a_level_that_would_break_the_campaign_is_not_saved(levels, fields, fault):
    before, draft = contents(levels), CampaignDraft(levels)
    change(draft, 27, **fields)
    with pytest.raises(InputError, match=fault):
        draft.save()
    assert contents(levels) == before


def test_a_move_that_would_leave_a_mechanic_untaught_is_not_saved(levels):
    draft = CampaignDraft(levels)
    draft.swap(12, 11)
    with pytest.raises(InputError, match="level 11: teach: this is the first level with createPat"):
        draft.save()


def test_a_new_level_is_moved_up_and_keeps_every_id_and_save(levels):
    untouched, before, draft = contents(levels), read_campaign(levels), CampaignDraft(levels)
    half_played = Run.start(before.levels[10]).play(before.levels[10].run[0]).saved
    draft.swap(new := draft.add_level(1), 10)
    draft.swap(2, 3)
    assert contents(levels) == untouched
    draft.save()
    after = read_campaign(levels)
    assert list(after.levels) == [1, 3, 2, *range(4, 10), new, *range(10, 51)]
    assert after.levels[new].unlock == before.levels[10].unlock
    assert after.levels[10].unlock == (Unlock("levelCompleted", new),)
    assert Run.resume(after.levels[10], half_played).saved == half_played
    assert lock_text(Career(after).lock(after.levels[4])) == "To open this level: Complete level 3."


def test_a_new_pack_gets_its_file_and_its_terms(levels):
    economy, draft = (levels / "economy.toml").read_text("utf-8"), CampaignDraft(levels)
    new = draft.add_pack()
    draft.save()
    campaign = read_campaign(levels)
    assert [level.id for level in campaign.packs[5].levels] == [new]
    assert campaign.economy.packs[6].unlock == (Unlock("packCompleted", 5),)
    terms = '[packs.6]\nxp = 1000\ncoins = 250\nunlock = [{ type = "packCompleted", value = 5 }]\n'
    written = (levels / "economy.toml").read_text("utf-8")
    assert terms in written and written.replace(terms, "").split() == economy.split()

    (levels / "economy.toml").write_text(economy, "utf-8")
    with pytest.raises(InputError, match=r"pack-6\.json is in the way"):
        CampaignDraft(levels).add_pack()


def test_a_pack_is_never_overfilled_emptied_or_missing(levels):
    draft = CampaignDraft(levels)
    with pytest.raises(InputError, match="holds up to 20 levels"):
        for _ in range(11):
            draft.add_level(1)
    only, _last = draft.add_pack(), draft.add_pack()
    with pytest.raises(InputError, match="a pack needs a level"):
        draft.remove_level(only)
    with pytest.raises(InputError, match="has no level 51"):
        draft.fields(51)
    (levels / "campaign/pack-2.json").unlink()
    with pytest.raises(InputError, match=r"pack-2\.json: there is no such file"):
        CampaignDraft(levels)


def test_two_drafts_and_a_hand_edit_of_one_pack_all_stand(levels):
    mine, theirs, path = (
        CampaignDraft(levels),
        CampaignDraft(levels),
        levels / "campaign/pack-1.json",
    )
    change(mine, 2, title="Mine")
    change(theirs, 2, description="Theirs")
    change(mine, first := mine.add_level(1), title="First")
    change(theirs, second := theirs.add_level(1), title="Second", **OTHER_BOARD)
    path.write_text(path.read_text("utf-8").replace('"Tutorial"', '"By hand"'), "utf-8")
    theirs.save()
    for step in (mine.reload, mine.reload, mine.undo):  # takes back only the title "First"
        step()
    mine.save()
    campaign = read_campaign(levels)
    assert campaign.packs[0].title == "By hand"
    assert (campaign.levels[2].title, campaign.levels[2].description) == ("Mine", "Theirs")
    assert [campaign.levels[key].title for key in (first, second)] == ["New level", "Second"]


def test_edits_that_are_sound_apart_and_faulty_together_are_not_saved(levels):
    mine, theirs = CampaignDraft(levels), CampaignDraft(levels)
    change(mine, 2, title="Twin")
    change(theirs, 12, title="Twin")
    theirs.save()
    with pytest.raises(InputError, match="level 12: title: it repeats “Twin”"):
        mine.save()


def test_two_branches_that_add_move_and_edit_in_one_pack_merge_in_git(levels):
    git(levels, "init", "-b", "shipped")
    git(levels, "add", ".")
    git(levels, "commit", "-m", "Ship")
    added = []
    for branch, passed, fields in (("a", range(10, 3, -1), {}), ("b", (), OTHER_BOARD)):
        git(levels, "checkout", "-b", branch, "shipped")
        draft = CampaignDraft(levels)
        added.append(draft.add_level(1))
        change(draft, added[-1], title=branch, **fields)
        for other in passed:
            draft.swap(added[-1], other)
        draft.set_number(("hint_price",) if passed else ("xp_curve",), 10)
        draft.save()
        git(levels, "commit", "-am", branch)
    git(levels, "merge", "a", "-m", "Merge")
    campaign = read_campaign(levels)
    assert [v.id for v in campaign.packs[0].levels] == [1, 2, 3, added[0], *range(4, 11), added[1]]
    assert (campaign.economy.hint_price, campaign.economy.xp_curve) == (10, 10)
