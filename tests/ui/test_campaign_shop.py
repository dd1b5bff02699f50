"""The shop: its purchases, and how they sync."""

import re
from dataclasses import replace

import pytest

from lightsout import InputError
from lightsout.campaign.economy import LIGHTS
from lightsout.formats.campaign_file import parse_economy
from lightsout.paths import project_folder
from lightsout.ui import Game
from lightsout.ui.runtime.lamps import PALETTES, Palette, drawing
from tests.campaign.builders import refused, shipped, won_up_to
from tests.ui.fake_page import FakePage
from tests.ui.test_campaign import coins, reload, visit

ECONOMY = (project_folder("levels") / "economy.toml").read_text(encoding="utf-8")


def test_a_look_is_paid_once_and_changes_the_lights_of_every_board():
    page = visit("map", won=20, stars=3)
    page.click("Shop", "Hearts")
    assert "Price 1,500 You have 5,750 Left after 4,250" in page.text
    page = reload(page)
    page.click("Buy", "Sunset", "Buy", "Tiles", "Hearts")
    assert coins(page) == 5750 - 1500 - 2500
    classic = FakePage(Game(), page.storage, {"level": "4x4_2state_01"})
    assert classic.widget.stage.frame().palette == replace(PALETTES["sunset"], shape="hearts")
    page.visit({"campaign": "collection"})
    assert page.button("Sunset, In use")


def test_every_shape_and_state_has_a_drawing_of_its_own():
    outlines = {
        tuple(path for path, _colour in drawing(value, 3, Palette(shape=shape)))
        for shape in LIGHTS
        for value in range(3)
    }
    assert len(outlines) == 3 * len(LIGHTS)


def test_a_click_on_buy_counts_once_however_often_it_arrives():
    page = visit("shop", won=20, stars=3)
    page.click("Undo")
    click = {"type": "act", "key": page.button("Buy")["data-action"], "scene": page.scene}
    page.send(**click)
    page.send(**click)
    page.click("Undo")
    page.send(**click)
    page.click("Cancel")
    assert (coins(page), bool(page.button("Undo, 150 coins, You have: 9"))) == (5600, True)
    page.click("Undo", "Buy")
    assert coins(page) == 5450


def test_what_is_locked_or_too_dear_cannot_be_bought():
    page = visit("shop", won=2, stars=3)
    page.click("Bomb, locked: Win level 40", "Pearls")
    assert "You need 200 more coins." in page.text
    assert not page.button("Buy")
    for name in ("bomb", "tiles", "levelMaster", "<b>"):
        page.visit({"campaign": "shop", "dialog": name})
        assert page.link == {"campaign": "shop"}
    with refused("not for sale"):
        won_up_to(19, 3).buy_ware("undo")


def test_two_devices_add_up_power_ups_and_pay_once_for_a_look():
    phone = won_up_to(20, 3)
    laptop = replace(phone, device="laptop").buy_ware("undo").buy_ware("gems").buy_ware("pearls")
    phone = phone.buy_ware("undo").buy_ware("gems")
    both = replace(phone, progress=phone.progress.merge(laptop.progress))
    assert both.progress == laptop.progress.merge(phone.progress)
    assert (both.power_ups("undo"), both.lights) == (10, "pearls")
    assert both.coins == 5750 - 2 * 150 - 900 - 600


def test_a_guests_purchases_join_those_of_the_account_in_the_same_browser():
    account, guest = won_up_to(20, 3).buy_ware("undo"), won_up_to(20, 3, guest="g001")
    joined = account.merge(guest.buy_ware("undo").buy_ware("gems").progress)
    assert (joined.power_ups("undo"), joined.lights, joined.coins) == (10, "gems", account.coins)


def test_opening_the_campaign_writes_receipts_into_an_older_save():
    assert visit("map", won=2, stars=3).saved["campaign"]["paid"]["coins"] == {"1": 200, "2": 200}


def test_an_economy_without_a_shop_has_the_usual_one_and_an_empty_one_sells_nothing():
    older = ECONOMY.partition("[shop]")[0]
    assert parse_economy(older).shop == shipped().economy.shop
    assert parse_economy(older + "[shop]\n").shop == {}


@pytest.mark.parametrize(
    ("line", "fault"),
    [("hats = 5", "shop.hats: the shop can sell only undo, "), ("undo = 0", "shop.undo: ")],
)
def test_a_faulty_ware_is_named(line, fault):
    with pytest.raises(InputError, match=re.escape(fault)):
        parse_economy(ECONOMY.replace("undo = 150", line))
