"""The economy tuner, on the first levels of the campaign."""

import asyncio
import json
import shutil
from datetime import datetime
from types import SimpleNamespace

import pytest

from lightsout import InputError
from lightsout.design.campaign.careers import Attempts
from lightsout.design.campaign.comparison import estimate
from lightsout.design.campaign.rebalance import Rebalance, settings
from lightsout.design.widgets import EconomyTuner
from lightsout.design.widgets.economy_views import careers
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.save_file import save_text
from lightsout.paths import project_folder
from tests.campaign.builders import won_up_to
from tests.design.old_driver import click, text


@pytest.fixture
def levels(tmp_path):
    shutil.copytree(project_folder("levels") / "campaign", tmp_path / "campaign")
    shutil.copy(project_folder("levels") / "economy.toml", tmp_path)
    return tmp_path


@pytest.fixture
def short(levels):
    """Four levels, under an economy with no shop and no reward for the pack."""
    economy, path = levels / "economy.toml", levels / "campaign" / "pack-1.json"
    economy.write_text(economy.read_text("utf-8").partition("reward = {")[0], "utf-8")
    pack = json.loads(path.read_bytes())
    path.write_text(json.dumps(pack | {"levels": pack["levels"][:4]}))
    return levels


def upload(tuner, name, content):
    tuner.upload.value = [
        {
            "name": name,
            "content": content.encode(),
            "type": "",
            "size": 1,
            "last_modified": datetime.now(),
        }
    ]


def test_a_change_is_worked_out_from_the_attempts_already_played(short, monkeypatch):
    tuner = EconomyTuner(short, careers=4)
    monkeypatch.setattr(Attempts, "run", None)
    tuner.sliders["first_win_xp",].value = 1000
    for before, after in tuner.comparison.lives().values():
        assert len(before) == 4
        for old, new in zip(before, after, strict=True):
            assert [step.stars for step in old] == [step.stars for step in new]
            assert new[-1].player_level > old[-1].player_level
    assert "1 number changed" in text(tuner)
    assert text(tuner).partition("Player level")[2].partition("Coins left")[0].count("▲") == 3
    click(tuner, "Undo")
    assert tuner.sliders["first_win_xp",].value == 100


def test_a_draft_that_strands_players_is_warned_of(short):
    campaign = read_campaign(short)
    finished, stranded = (
        [[SimpleNamespace(left=left, hints=0, skipped=0, player_level=1, coins=0)]] * 4
        for left in (0, 1)
    )
    worse, better = (finished, stranded), (stranded, finished)
    page = careers(campaign, campaign, {"weak": worse, "average": worse, "strong": better}).text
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
    upload(tuner, "ann.json", save_text(won_up_to(2, 3).progress))
    tuner.sliders["packs", "1", "coins"].value = 10
    assert "Coins 400 Worth in hints 4 Coins still to win 400 320" in text(tuner)
    assert "keeps all that they have" in text(tuner)
    tuner.sliders["xp_curve",].value = 20
    assert "lowers this player's player level" in text(tuner)
    upload(tuner, "notes.txt", "milk, eggs")
    assert "notes.txt: this is not a save" in text(tuner)
    assert "ann.json" in text(tuner)


def test_saving_changes_the_numbers_and_nothing_else(levels):
    rebalance = Rebalance(levels)
    before = rebalance.path.read_text("utf-8")
    rebalance.set(("perfect_coins",), 75)
    rebalance.set(("star_coins", 1), 120)
    rebalance.set(("packs", "2", "unlock", 2, "value"), 350)
    rebalance.set(("shop", "gems"), 0)
    assert rebalance.path.read_text("utf-8") == before
    rebalance.save()
    assert rebalance.path.read_text("utf-8") == (
        before.replace("perfect_coins = 50", "perfect_coins = 75")
        .replace("star_coins = [0, 50, 100]", "star_coins = [0, 120, 120]")
        .replace("value = 300", "value = 350")
        .replace("gems = 900\n", "")
    )


@pytest.mark.parametrize("folder", ["levels", "short"])
def test_every_slider_reaches_the_file(folder, request):
    rebalance = Rebalance(path := request.getfixturevalue(folder))
    rebalance._use({setting.key: setting.most for setting in settings(rebalance.saved)})
    rebalance.save()
    assert [s.key for s in settings(read_campaign(path)) if s.value != s.most] == []


def test_a_file_that_was_edited_meanwhile_is_not_overwritten(levels):
    rebalance = Rebalance(levels)
    rebalance.set(("hint_price",), 200)
    rebalance.path.write_text(edited := rebalance.path.read_text("utf-8") + "# mine\n", "utf-8")
    with pytest.raises(InputError, match="has changed since it was read"):
        rebalance.save()
    assert rebalance.path.read_text("utf-8") == edited
