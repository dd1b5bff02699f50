"""Each player's language: how it is chosen, and that every text follows it."""

import re
from html import unescape
from unittest import mock

import pytest

from lightsout import i18n
from lightsout.formats.pack_file import read_classic
from lightsout.i18n import _, level_text, speaking
from lightsout.packs import Variant
from lightsout.ui import Game
from lightsout.ui.hosts import assets
from lightsout.ui.hosts.first_screen import words
from tests.locales.catalogues import formats, template
from tests.ui.fake_page import FakePage
from tests.ui.tour import PSEUDO, pseudo_locale, toured

KEY = "lightsout.language"
LEVEL = read_classic()[Variant(4, 2)].levels[24]
_TEXTS = re.compile(r'>([^<]+)<|(?:aria-label|title|placeholder|data-waiting)="([^"]+)"')
_NOT_WORDS = re.compile(r"http\S+|UTC|^\w{4}(-\w+)+$")  # addresses and codes
_VERBATIM = re.compile(r'<(\w+)[^>]* translate="no".*?</\1>|<textarea.*?</textarea>', re.S)


def said(code, text):
    with speaking(code):
        translated = _(text)
    assert code == "en" or translated != text
    return translated


def texts(html):
    return [unescape(text or label) for text, label in _TEXTS.findall(_VERBATIM.sub("", html))]


@pytest.mark.parametrize(
    ("chosen", "tags", "code"),
    [
        ("ta", {"browser": ["ja-JP"], "profile": ["fr_fr"], "link": ["de"]}, "ta"),
        (None, {"browser": ["ja-JP"], "profile": ["fr_fr"], "link": ["de"]}, "de"),
        ("<b>", {"browser": ["ja-JP"], "profile": ["nb_no", "fr_fr"], "link": [""]}, "fr"),
        (None, ["", "nb-NO"], "en"),
    ],
)
def test_the_choice_comes_before_the_link_the_profile_and_the_browser(chosen, tags, code):
    page = FakePage(Game(), {KEY: chosen} if chosen else {}, languages=tags)
    assert page.button(said(code, "Play"))
    assert page.language == page.soup.select_one(".lo-stage")["lang"] == code


def test_a_choice_is_kept_and_can_be_given_back():
    page = FakePage(Game(), languages=["de"])
    page.click(said("de", "Language"), "العربية")
    page = FakePage(Game(), page.storage, languages=["de"])
    assert page.soup.select_one(".lo-stage")["dir"] == "rtl"
    page.click(said("ar", "Language"))
    page.send(type="act", key="MenuScreen.choose_language:")
    assert page.button(said("de", "Play")) and KEY not in page.storage


def test_a_late_sign_in_and_another_tab_change_the_language_and_keep_the_board():
    page = FakePage(Game(), link={"level": LEVEL.id}, languages=["", "en-GB"])
    page.press((0, 0))
    page.greet("ada", languages=["", "ru_ru", "en-GB"])
    assert page.button(said("ru", "Reset")) and page.board == LEVEL.board.press(0, 0)
    page.send(type="stored", key=KEY, text="th")
    assert page.button(said("th", "Reset")) and page.board == LEVEL.board.press(0, 0)


def test_a_members_choice_follows_them_and_binds_nobody_else_on_the_device():
    page = FakePage(Game(), user="ada", languages=["de"])
    page.click(said("de", "Language"), "ไทย")
    laptop = FakePage(Game(), user="ada", portal=page.portal, languages=["fr"])
    laptop.hear_portal()
    assert laptop.button(said("th", "Play")) and laptop.storage[KEY] == "th"

    page.greet("bob", languages=["ru"])
    assert page.button(said("ru", "Play")) and KEY not in page.storage
    page.greet("ada", languages=["de"])
    page.click(said("th", "Language"), "Polski")
    laptop.send(type="woke")
    assert laptop.button(said("pl", "Play"))


def test_a_guests_choice_outlasts_a_sign_in():
    page = FakePage(Game())
    page.click("Language", "Polski")
    page.greet("ada", languages=["de"])
    assert page.button(said("pl", "Play"))


@pytest.mark.parametrize(
    ("link", "clicks", "text"),
    [
        ({"lesson": "none"}, (), "That link leads to no lesson of this game."),
        ({"board": "0/0"}, (), "That board is already solved."),
        ({"level": LEVEL.id}, ("Copy link",), "Select the text, and copy it yourself."),
        ({"screen": "saves"}, ("Export", "Copy"), "Select the text, and copy it yourself."),
    ],
)
def test_a_message_on_screen_follows_a_change_of_language(link, clicks, text):
    page = FakePage(Game(), link=link)
    page.click(*clicks)
    assert text in page.text
    page.send(type="stored", key=KEY, text="de")
    assert said("de", text) in page.text


@pytest.mark.parametrize("code", i18n.RIGHT_TO_LEFT)
def test_a_sign_stays_to_the_left_of_its_number(code):
    assert "\u2066+300\u2069" in said(code, "+{n} XP").format(n=300)
    assert "\u2066×2\u2069" in said(code, "{name} ×{n}").format(name="", n=2)
    assert "{size}×{size}" in said(code, "{size}×{size} {states}-State - Level {number}")


def test_two_players_in_one_process_keep_their_own_languages():
    pages = {code: FakePage(Game(), languages=[code]) for code in ("ja", "en", "pl")}
    for code, page in pages.items():
        page.click(said(code, "Play"))
    for code, page in pages.items():
        assert said(code, "Select Level") in page.text
    assert i18n.language() == "en"


def test_a_catalogue_that_cannot_be_fetched_leaves_the_game_as_it_was_and_says_so():
    with mock.patch("lightsout.ui.state.language.is_installed", "en".__eq__):
        page = FakePage(Game())
        page.click("Language", "Deutsch")
    assert page.button("Play") and "could not be downloaded" in page.text


def test_a_designers_own_title_stays_even_where_the_game_has_that_word():
    with speaking("de"):
        assert level_text("First Steps") != "First Steps"
        assert [level_text(own) for own in ("Reset", "My Pack", "")] == ["Reset", "My Pack", ""]


def test_the_pages_without_python_list_the_same_texts_in_every_language():
    assert len({len(words(code)["texts"]) for code in i18n.LANGUAGES}) == 1
    with pseudo_locale():
        assert not re.search("[A-Za-z]", "".join(words(PSEUDO)["texts"]))


def test_the_styles_set_no_uneven_sides_that_would_stay_put_from_right_to_left():
    sides = re.findall(r"(?:padding|margin): [\w.-]+ ([\w.-]+) [\w.-]+ ([\w.-]+);", assets.styles())
    assert [(right, left) for right, left in sides if right != left] == []


def test_the_pseudo_locale_finds_no_bare_english():
    tour = toured(())
    shown = {text for html in tour.screens for text in texts(html)}
    assert [text for text in shown if re.search("[A-Za-z]{2}", _NOT_WORDS.sub("", text))] == []
    known = [{entry.id} if isinstance(entry.id, str) else set(entry.id) for entry in template()]
    assert tour.asked - set().union(*known) <= set(formats("de"))
    assert sum(bool(forms & tour.asked) for forms in known) > 0.75 * len(known)


def test_nothing_that_a_screen_keeps_is_translated():
    """The tour played in the pseudo-locale, so a kept text would show its accents in English."""
    for stop in toured(()).stops:
        assert not re.search("[áéíóúšţ]", "".join(texts(stop.markup["en"]))), stop.link
        keys = {
            tuple(re.findall(r'data-(?:action|scene|key)="(.*?)"', stop.markup[code]))
            for code in ("en", "ar")
        }
        assert len(keys) == 1, stop.link
