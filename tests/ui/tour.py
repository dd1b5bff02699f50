"""A simulated player who goes everywhere in the game, for checks that every screen must pass."""

import gettext
import json
import os
import random
import re
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cache
from html import unescape
from unittest import mock
from urllib.parse import parse_qsl

from lightsout import Unsolvable, i18n, solve
from lightsout.formats.pack_file import pack_ids, read_classic
from lightsout.formats.settings import Settings
from lightsout.ui import Game
from lightsout.ui.screens.learn.lessons import LESSONS
from tests.campaign.builders import shipped
from tests.ui.fake_page import FakePage
from tests.ui.test_campaign import SAVE, play_stored_run

PSEUDO = "xx"
# The languages whose layout is measured. LANGUAGES="fr hi" names others.
MEASURED = tuple(os.environ.get("LANGUAGES", "en de ru ta th ja ar").split())
_ACCENTED = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "áƀçďéƒğĥíĵķłɱñóþʠřšţúṽŵẋýžÁƁÇĎÉƑĞĤÍĴĶŁṀÑÓÞǪŘŠŢÚṼŴẊÝŽ",
)
_classic = cache(read_classic)
_VETERAN = {
    "format": 1,
    "stars": {f"4x4_2state_{number:02}": 3 for number in range(1, 31)},
    "campaign": {"stars": {str(number): 2 for number in range(1, 51)}},
}
_MIDWAY = {**_VETERAN, "campaign": {"stars": {str(number): 3 for number in range(1, 13)}}}
_NEWCOMER = {"format": 1}
# Where the tour starts, with whose save, and for how many steps it wanders from there.
_WALKS = (
    ("", _NEWCOMER, 12),
    ("level=5x5_2state_14&dialog=stars", _VETERAN, 0),
    ("dialog=language", _NEWCOMER, 0),
    ("level=6x6_3state_01", _NEWCOMER, 0),
    ("board=x", _NEWCOMER, 0),
    ("dialog=help", _VETERAN, 3),
    ("screen=levels", _NEWCOMER, 3),
    ("screen=levels", _VETERAN, 0),
    ("screen=saves", _VETERAN, 8),
    ("screen=leaderboard", _NEWCOMER, 0),
    ("screen=leaderboard", _VETERAN, 0),
    ("screen=races", _VETERAN, 25),
    ("screen=packs", _NEWCOMER, 0),
    ("screen=packs", _VETERAN, 0),
    ("screen=learn", _NEWCOMER, 0),
    ("screen=learn&dialog=method", _VETERAN, 3),
    ("screen=practice", _NEWCOMER, 30),
    ("screen=practice&tab=custom", _VETERAN, 4),
    ("screen=make", _NEWCOMER, 25),
    ("screen=playtest", _NEWCOMER, 8),
    ("board=010/111/010", _NEWCOMER, 4),
    ("level=4x4_2state_09", _NEWCOMER, 40),
    ("level=6x6_3state_12&dialog=method", _VETERAN, 2),
    ("level=pictures_03", _VETERAN, 2),
    ("campaign=map", _NEWCOMER, 8),
    ("campaign=collection", _MIDWAY, 2),
    ("campaign=shop", _MIDWAY, 12),
    ("campaign=13", _MIDWAY, 40),
    ("campaign=25", _MIDWAY, 3),
    ("campaign=41", _VETERAN, 15),
)
_ROWS = [
    {"rank": rank, "playerName": "Åñ", "displayValue": "12,345", "isCurrentUser": rank == 2}
    for rank in (1, 2, 3)
]


@cache
def _accented(text):
    parts = re.split(r"(\{.*?\})", text)
    return "".join(part if part[:1] == "{" else part.translate(_ACCENTED) for part in parts)


class Pseudo(gettext.NullTranslations):
    """Accents every letter that went through a catalogue, and notes the texts that it is asked."""

    def __init__(self):
        super().__init__()
        self.asked = set()

    def gettext(self, message):
        self.asked.add(message)
        return _accented(message)

    def ngettext(self, one, many, count):
        return self.gettext(one if count == 1 else many)

    def pgettext(self, context, message):
        return self.gettext(message)


@contextmanager
def pseudo_locale():
    pseudo, real = Pseudo(), i18n._catalogue
    with (
        mock.patch.object(i18n, "_catalogue", lambda c: pseudo if c == PSEUDO else real(c)),
        mock.patch.dict(i18n.LANGUAGES, {PSEUDO: "Pseudo"}),
        mock.patch("lightsout.ui.state.language.is_installed", return_value=True),
    ):
        yield pseudo


def _walk():
    """Yields the page after each step."""
    rng, tried = random.Random(1), Counter()
    for start, save, steps in _WALKS:
        yield (page := _arrive(start, save))
        for _step in range(steps):
            _take_step(page, rng, tried)
            yield page
    yield from _packs()
    yield from _lessons()
    yield from _race()
    yield from _setbacks()
    yield from _campaign()


def _packs():
    page = _arrive("", _VETERAN)
    for name in pack_ids():
        level = {"level": f"{name}_20"}
        for link in ({"pack": name}, level, {**level, "dialog": "rule"}):
            page.visit(link)
            yield page


def _lessons():
    page = _arrive("", _NEWCOMER)
    for lesson in LESSONS.values():
        for step in range(len(lesson.steps)):
            page.visit({"lesson": lesson.id, "tab": str(step + 1)})
            yield page
            for cell in ((0, 0), (2, 1), *_solution(page.board)):
                page.press(cell)
                yield page


def _race():
    page = _arrive("screen=races", _VETERAN)
    _press_main_button(page)
    for _board in range(5):
        page.fire_timers()
        page.clear(page.board)
        yield page


def _setbacks():
    """The cards that only a particular run of play brings up."""
    page = _arrive("level=5x5_2state_02", _VETERAN)
    for _round in range(8):
        page.press((0, 0), (4, 4), (2, 2))
    yield page
    page.visit({})
    yield page
    for link in ("screen=practice", "screen=races", "campaign=13"):
        page = _arrive(link, _MIDWAY)
        _press_main_button(page)
        page.fire_timers()
        page.press((0, 0))
        for dialog in ("give-up", "restart", "pause", "hint"):
            page.visit({**page.link, "dialog": dialog})
            yield page
    page = _arrive("screen=practice", _VETERAN)
    _press_main_button(page)
    page.clear(page.board)
    yield page
    page = _arrive("campaign=2", {**_VETERAN, "campaign": {"stars": {"1": 3}}})
    _press_main_button(page)
    for _move in range(20):
        page.press((2, 2))
    yield page


def _campaign():
    """Each level's details as they first appear, and its board with every tool unlocked."""
    veteran = _arrive("campaign=map", _VETERAN)
    for level in shipped().levels.values():
        won = {"stars": {str(number): 1 for number in range(1, level.id)}}
        yield (page := _arrive(f"campaign={level.id}", {**_NEWCOMER, "campaign": won}))
        veteran.visit(page.link)
        yield veteran
        _press_main_button(veteran)
        yield veteran
        if level.id in (1, 9, 10, 20, 30, 40, 50):
            page.visit({**page.link, "dialog": "about"})
            yield page
            page.visit({"campaign": str(level.id), "screen": "play"})
            play_stored_run(page, level)
            yield page
    _press_main_button(page)
    yield page
    _act(page, "button.lo-moon")
    yield page
    veteran.visit({"campaign": "46", "screen": "play", "dialog": "hint"})
    _act(veteran, ".lo-dialog .lo-primary")
    yield veteran
    veteran.visit({"campaign": "50", "screen": "play"})
    while not veteran.soup.select_one(".lo-failure"):
        veteran.press((0, 0))
    yield veteran
    yield _arrive("campaign=25", _NEWCOMER)
    yield (page := _arrive("campaign=map&tab=3", _NEWCOMER))
    _act(page, ".lo-stop:last-child")
    yield page


def _press_main_button(page):
    _act(page, ".lo-primary")


def _act(page, selector):
    page.send(type="act", key=page.soup.select_one(selector)["data-action"])


def _solution(board):
    try:
        return solve(board).cells
    except Unsolvable:
        return []


def _arrive(query, save):
    link = dict(parse_qsl(query))
    settings = Settings(playtest=link.get("screen") == "playtest")
    with mock.patch.dict(os.environ, settings.to_environment()):
        page = FakePage(Game(_classic()), {SAVE: json.dumps(save)}, link, languages=[PSEUDO])
    if save is _VETERAN and link.get("screen") in ("leaderboard", "races"):
        page.rows = _ROWS
        page.greet("Åñ", languages=[PSEUDO], link=link)
    return page


def _take_step(page, rng, tried):
    """Does what has been tried least, of the buttons, winning, and playing at random."""
    shown = page.html.rpartition("</main>")[2] if " inert=" in page.html else page.html
    keys = [unescape(key) for key in re.findall(r'data-action="([^"]+)"(?! aria-disabled)', shown)]
    cells = [key for key in keys if key.startswith("cell:")]
    choices = [key for key in keys if key not in cells and "choose_language" not in key]
    choices += ["win", "blunder"] if cells else []
    screen = re.search(r'<main[^>]* data-key="(\w+)"', page.html)[1]
    kinds = {key: (screen, re.sub(r"\d+", "", key)) for key in choices}
    key = min(choices, key=lambda key: (tried[kinds[key]], rng.random()))
    tried[kinds[key]] += 1 if key in keys else 0.3
    if key == "win":
        page.press(*_solution(page.board))
        page.fire_timers()
    elif key == "blunder":
        for cell in rng.choices(cells, k=rng.choice([1, 2, 12])):
            page.send(type="act", key=cell)
    else:
        page.send(type="act", key=key)


@dataclass
class Stop:
    """A screen on which the tour first met some text, some part, or some level or pack."""

    link: dict
    has_new_part: bool
    markup: dict  # by language


@dataclass
class Tour:
    screens: set  # the HTML after every step, in the pseudo-locale
    stops: list
    asked: set  # the English texts that it met


@cache
def toured(languages=MEASURED):
    screens, stops, known, parts, levels = set(), [], 0, set(), set()
    campaign = mock.patch("lightsout.formats.campaign_file.read_campaign", return_value=shipped())
    # Other practice boards or races would take the tour another way.
    dice = mock.patch("lightsout.ui.modes.practice.Random", return_value=random.Random(1))
    day = mock.patch("lightsout.ui.modes.race.today", return_value=date(2027, 1, 2))
    with pseudo_locale() as pseudo, campaign, dice, day:
        for page in _walk():
            screens.add(page.html)
            new_parts = _parts(page.html) - parts
            level = tuple(map(page.link.get, ("campaign", "screen", "level", "pack")))
            if new_parts or level not in levels or len(pseudo.asked) > known:
                known, parts, levels = len(pseudo.asked), parts | new_parts, levels | {level}
                markup = {code: _markup(page, code) for code in {"en", "ar", *languages}}
                stops.append(Stop(page.link, bool(new_parts), markup))
    return Tour(screens, stops, pseudo.asked)


def _parts(html):
    """Each kind of element on show, with the kind of screen or card that it is on."""
    shown = html.rpartition("</main>")[2] if " inert=" in html else html.partition("<main")[2]
    kinds = re.findall(r'class="([^"]+)"', shown)
    holder = next(kind for kind in kinds[1:] if kind != "lo-confetti")
    return {(holder, kind) for kind in kinds}


def _markup(page, code):
    with i18n.speaking(code):
        return page.widget.stage.frame().markup
