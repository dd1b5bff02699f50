"""The economy tuner, on the first levels of the campaign."""

import asyncio
import json
from html import unescape

import pytest

from lightsout.design.campaign import level_fields, save_level
from lightsout.design.campaign.careers import AttemptBook, CareerStep
from lightsout.design.campaign.draft import CampaignDraft
from lightsout.design.widgets import EconomyTuner
from lightsout.design.widgets.economy_tuner import (
    careers_view,
    estimate,
    numbers,
    save_effect,
    settings,
)
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.save_file import save_text
from lightsout.ui.runtime.markup import join
from tests.campaign.builders import won_up_to
from tests.design.tool_driver import click, enter, is_enabled, save, text, upload, value


@pytest.fixture
def short(levels):
    """Four levels, under an economy with no shop and no reward for the pack."""
    economy, path = levels / "economy.toml", levels / "campaign" / "pack-1.json"
    economy.write_text(economy.read_text("utf-8").partition("reward = {")[0], "utf-8")
    pack = json.loads(path.read_bytes())
    path.write_text(json.dumps(pack | {"levels": pack["levels"][:4]}))
    return levels


def test_a_change_is_worked_out_from_the_attempts_already_played(short, monkeypatch):
    tuner = EconomyTuner(short, careers=4)
    monkeypatch.setattr(AttemptBook, "run", None)
    click(tuner, "Progress")
    enter(tuner, "First win slider", 1000)
    for before, after in tuner.comparison.lives().values():
        assert len(before) == 4
        for old, new in zip(before, after, strict=True):
            assert [step.stars for step in old] == [step.stars for step in new]
            assert new[-1].player_level > old[-1].player_level
    assert "1 number changed" in text(tuner)
    assert text(tuner).partition("Player level")[2].partition("Coins left")[0].count("▲") == 3
    click(tuner, "Undo")
    assert value(tuner, "First win") == "100"


def test_the_shop_tab_shows_who_buys_a_look_at_its_price(short):
    tuner = EconomyTuner(short, careers=2)
    enter(tuner, "Skip", 25)
    enter(tuner, "Hint", 5)
    click(tuner, "Shop")
    assert "Gems, bought 0.0 0.0 0.0" in text(tuner)
    enter(tuner, "Gems", 50)
    assert "Gems, bought" + " 0.0 1.0 ▲" * 3 in text(tuner)


def test_a_draft_that_strands_players_is_warned_of(short):
    campaign = read_campaign(short)
    finished, stranded = (
        [[CareerStep(1, 0, 0, 0, False, 0, 0, 1, 1, left, False, (), (), ())]] * 4
        for left in (0, 1)
    )
    worse, better = (finished, stranded), (stranded, finished)
    page = careers_view(
        campaign, campaign, {"weak": worse, "average": worse, "strong": better}
    ).text
    assert "fewer weak and average players reach the end" in page


def test_in_a_kernel_the_tuner_opens_before_its_careers_are_played(short, monkeypatch):
    monkeypatch.setattr("lightsout.design.widgets.economy_tuner._FIRST_WORK", 0)

    async def session():
        tuner = EconomyTuner(short, careers=2)
        assert "0 of 2 careers each" in text(tuner)
        await tuner._worker
        assert "Reach the end 100% 34–100%" in text(tuner)

    asyncio.run(session())


def test_the_interval_is_students():
    # The differences in Student's sleep data, for which R's t.test gives 0.700 to 2.460.
    found = estimate([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4])
    assert found == pytest.approx((1.58, 0.700, 2.460), abs=0.001)


def test_a_save_shows_what_it_keeps_and_loses(short):
    tuner = EconomyTuner(short, careers=2)
    upload(tuner, "Open a save", "ann.json", save_text(won_up_to(2, 3).progress).encode())
    click(tuner, "Pay")
    enter(tuner, "Tutorial", 10, "Coins a level")
    assert "Coins 400 Worth in hints 4 Coins still to win 400 320" in text(tuner)
    assert "keeps all that they have" in text(tuner)
    click(tuner, "Progress")
    enter(tuner, "Curve", 1)
    assert "Player level 15 32" in text(tuner)
    upload(tuner, "Open a save", "notes.txt", b"milk, eggs")
    assert "notes.txt: this is not a save" in text(tuner)
    assert "ann.json" in text(tuner)


def test_the_tuner_opens_with_a_save_plays_more_and_follows_the_levels(short):
    (path := short / "ann.json").write_text(save_text(won_up_to(2, 3).progress))
    tuner = EconomyTuner(short, careers=2, save=path)
    click(tuner, "Play more")
    assert "4 careers each" in text(tuner) and "Coins 400" in text(tuner)
    upload(tuner, "Open a save", "next.json", b'{"format": 99}')
    assert "next.json: this save is from a newer version" in text(tuner)
    save_level(level_fields(1, short) | {"title": "Retitled"}, short)
    click(tuner, "Reload")
    assert tuner.comparison.packs[0].levels[0].title == "Retitled"


def test_a_draft_that_shuts_a_players_pack_is_warned_of(levels):
    draft = CampaignDraft(levels)
    draft.set_number(("packs", "2", "unlock", 0, "levels"), 10)
    draft.set_number(("packs", "2", "unlock", 1, "value"), 150)
    effect = save_effect(draft.saved(), draft.drafted(), ("ann", won_up_to(7, 1).progress), None)
    assert "lowers this player's open levels" in unescape(join(effect).text)


def test_saving_changes_the_numbers_and_nothing_else(levels):
    draft, path = CampaignDraft(levels), levels / "economy.toml"
    before = path.read_text("utf-8")
    draft.set_number(("perfect_coins",), 75)
    draft.set_number(("star_coins", 1), 120)
    draft.set_number(("packs", "2", "unlock", 2, "value"), 350)
    draft.set_number(("shop", "gems"), 0)
    assert path.read_text("utf-8") == before
    by_hand = before.replace("value = 25 ", "value = 26 ") + "# mine\n"
    path.write_text(by_hand, "utf-8")
    assert draft.save() == [path]
    assert path.read_text("utf-8") == (
        by_hand.replace("perfect_coins = 50", "perfect_coins = 75")
        .replace("star_coins = [0, 50, 100]", "star_coins = [0, 120, 120]")
        .replace("value = 300", "value = 350")
        .replace("gems = 900\n", "")
    )


@pytest.mark.parametrize("folder", ["levels", "short"])
def test_every_slider_reaches_the_file(folder, request):
    draft = CampaignDraft(path := request.getfixturevalue(folder))
    wanted = {setting.key: setting.reach for setting in settings(draft.saved())}
    for key, number in wanted.items():
        draft.set_number(key, number)
    draft.save()
    assert numbers(read_campaign(path)) == wanted


def test_a_typed_number_is_saved_as_meant_or_refused_until_it_is_mended(short):
    tuner = EconomyTuner(short, careers=2)
    enter(tuner, "Hint", "1,200")  # beyond the slider's end
    for typed, why in (("12", "from 1 to 9"), ("1,2", "a whole number"), ("", "a whole number")):
        enter(tuner, "Failures to skip", typed)
        click(tuner, "Only skips")
        assert why in text(tuner)
        assert (value(tuner, "Failures to skip"), is_enabled(tuner, "Save")) == (typed, False)
    enter(tuner, "Failures to skip", "4")
    save(tuner)
    economy = read_campaign(short).economy
    assert (economy.hint_price, economy.failures_to_skip) == (1200, 4)


def test_a_number_that_is_moved_and_moved_back_is_no_edit(short):
    draft = CampaignDraft(short)
    for coins in (50, 0):
        draft.set_number(("packs", "1", "reward", "coins"), coins)
    assert draft.is_saved
