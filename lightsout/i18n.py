"""Everything that players read passes through here, in the language that `speaking` has set.

Babel compiles the catalogues, and puts each language's number and date formats into them, so
that a player's Python needs only `gettext`.
"""

import datetime
import gettext
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

ENGLISH = "en"

# PlayMesa's languages, each under its own name.
LANGUAGES = {
    "id": "Bahasa Indonesia",
    "ms": "Bahasa Melayu",
    "cs": "Čeština",
    "de": "Deutsch",
    "en": "English",
    "es": "Español",
    "fr": "Français",
    "it": "Italiano",
    "hu": "Magyar",
    "nl": "Nederlands",
    "pl": "Polski",
    "pt": "Português",
    "ro": "Română",
    "sv": "Svenska",
    "tl": "Tagalog",
    "vi": "Tiếng Việt",
    "tr": "Türkçe",
    "el": "Ελληνικά",
    "ru": "Русский",
    "uk": "Українська",
    "ar": "العربية",
    "fa": "فارسی",
    "hi": "हिन्दी",
    "bn": "বাংলা",
    "ta": "தமிழ்",
    "th": "ไทย",
    "ko": "한국어",
    "zh": "简体中文",
    "ja": "日本語",
}
OTHER_CODES = {"fil": "tl"}  # what browsers call a language, where PlayMesa differs
# Who has a say in the language, the first before the others. The page's scripts are given this.
DECIDERS = ("choice", "link", "profile", "browser")
RIGHT_TO_LEFT = ("ar", "fa")
CATALOGUES = Path(__file__).with_name("locale")
FORMAT = "format"  # the context of the entries that Babel's data fills in
LEVELS = "levels"  # and of the texts of level files

_language = ContextVar("language", default=ENGLISH)


def best_language(asked: Mapping[str, Iterable[str]]) -> str:
    """The first that we speak of each decider's tags, such as `pt-BR` or `zh_cn`; else English."""
    tags = (tag for decider in DECIDERS for tag in asked.get(decider, ()))
    codes = (re.split("[-_]", tag.strip().lower())[0] for tag in tags)
    spoken = (OTHER_CODES.get(code, code) for code in codes)
    return next((code for code in spoken if code in LANGUAGES), ENGLISH)


def language() -> str:
    return _language.get()


def direction() -> str:
    return "rtl" if language() in RIGHT_TO_LEFT else "ltr"


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Translate into one of `LANGUAGES` within a block, whatever other threads and tasks do."""
    before = _language.set(code)
    try:
        yield
    finally:
        _language.reset(before)


def catalogue_path(code: str) -> Path:
    return CATALOGUES / f"{code}.mo"


def is_installed(code: str) -> bool:
    return code == ENGLISH or catalogue_path(code).exists()


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == ENGLISH:
        return gettext.NullTranslations()
    with catalogue_path(code).open("rb") as file:
        return gettext.GNUTranslations(file)


def _(text: str) -> str:
    return text and _catalogue(language()).gettext(text)


def ngettext(one: str, many: str, count: int) -> str:
    return _catalogue(language()).ngettext(one, many, count)


def pgettext(context: str, text: str) -> str:
    """For a text that means one thing here and another elsewhere."""
    return _catalogue(language()).pgettext(context, text)


def level_text(text: str) -> str:
    """A title or text from a level file. One that no catalogue has stays in its own words."""
    return text and _catalogue(language()).pgettext(LEVELS, text)


def N_(text: str) -> str:  # noqa: N802
    """Mark a constant for the catalogues. Pass it to `_` when it is shown."""
    return text


def number(value: int) -> str:
    """A whole number, with the language's separators. Digits are 0 to 9 in every language."""
    million = _format("1,000,000")
    separator = million.strip("01")[0]
    *_first, further, last = map(len, million.split(separator))  # India groups by 2, then 3
    return re.sub(rf"(?<=\d)(?=(\d{{{further}}})*\d{{{last}}}$)", separator, str(value))


def decimal(written: str) -> str:
    """A figure such as `1:23.4`, with the language's own mark in place of the point."""
    return written.replace(".", _format("0.5")[1])


def percent(share: float) -> str:
    """`percent(0.5)` is "50%" in English."""
    return _format("{share}%").format(share=round(100 * share))


def day(date: datetime.date) -> str:
    """A date in words, in the Gregorian calendar."""
    return _format(DATES[date.month - 1]).format(day=date.day, year=date.year)


def listed(items: Iterable[str]) -> str:
    """With the language's own comma between them."""
    return _format(", ").join(items)


def _format(english: str) -> str:
    return _catalogue(language()).pgettext(FORMAT, english)


_MONTHS = "January February March April May June July August September October November December"
DATES = tuple(f"{{day}} {month} {{year}}" for month in _MONTHS.split())
