"""Extracts what players read into each language's .po file, checks those, and compiles them."""

import datetime
import gettext
import io
import json
import re
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path

from babel import Locale
from babel.dates import format_date
from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import extract_from_file
from babel.numbers import format_decimal, format_percent

from lightsout import i18n
from lightsout.formats.files import write_atomically

ROOT = Path(__file__).parents[2]
TRANSLATED = [code for code in i18n.LANGUAGES if code != i18n.ENGLISH]

_KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}
_LEVEL_FIELDS = {"title": "The title", "description": "The description", "teach": "The advice"}
_REGIONS = {"pt": "pt_PT", "tl": "fil"}
# Babel gives these languages one more form, for whole millions, which nothing here counts.
_TWO_FORMS = {"es": "n != 1", "it": "n != 1", "pt": "n != 1", "fr": "n > 1"}
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|[{}]")
_SIGNED = re.compile(r"(?<![}\d])[+×]\{\w+\}")
_COUNTS = range(200)
_UNDATED = datetime.datetime(2000, 1, 1)  # a date would change every file at each update


def locale_of(code):
    return Locale.parse(_REGIONS.get(code, code))


def po_path(code):
    return i18n.catalogue_path(code).with_suffix(".po")


@cache
def template():
    """Every text of the package, and of the shipped campaign and packs."""
    found = Catalog()
    for path in sorted((ROOT / "lightsout/ui").rglob("*.py")):
        place = [(path.relative_to(ROOT).as_posix(), None)]
        extracted = extract_from_file("python", path, _KEYWORDS, ["Translators:"], None, True)
        for _line, text, comments, context in extracted:
            found.add(text, locations=place, auto_comments=comments, context=context)
    for path in sorted([*ROOT.glob("levels/campaign/*.json"), *ROOT.glob("levels/packs/*.json")]):
        pack, place = json.loads(path.read_bytes()), [(path.relative_to(ROOT).as_posix(), None)]
        for holder in (pack, *pack["levels"]):
            kind = "pack" if holder is pack else "level"
            for field in filter(holder.get, _LEVEL_FIELDS):
                about = [f"{_LEVEL_FIELDS[field]} of a {kind}."]
                found.add(holder[field], None, place, auto_comments=about, context=i18n.LEVELS)
    economy = (ROOT / "levels/economy.toml").read_text("utf-8")
    for name in _honours(tomllib.loads(economy)):
        about = ["The name of a badge, a title of honour or an avatar's border."]
        found.add(
            name, None, [("levels/economy.toml", None)], auto_comments=about, context=i18n.LEVELS
        )
    return found


def _honours(value):
    if isinstance(value, list):
        for item in value:
            yield from _honours(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from item if key in ("badges", "titles", "borders") else _honours(item)


def read(code):
    with po_path(code).open(encoding="utf-8-sig") as file:
        return pofile.read_po(file, abort_invalid=True)


def updated(code, old):
    """The template, with the translations and the header of the catalogue `old`."""
    new = Catalog(
        locale_of(code),
        header_comment=old.header_comment,
        project="Lights Out",
        version="1",
        msgid_bugs_address=" ",
        creation_date=_UNDATED,
        revision_date=_UNDATED,
        last_translator="Model-translated",
        language_team="None",
        fuzzy=False,
    )
    if code in _TWO_FORMS:
        new.mime_headers = [("Plural-Forms", f"nplurals=2; plural=({_TWO_FORMS[code]});")]
    for message in filter(lambda entry: entry.id, template()):
        known = old.get(message.id, message.context)
        is_same = known and known.id == message.id
        blank = ("",) * new.num_plurals if message.pluralizable else ""
        new.add(
            message.id,
            known.string if is_same else blank,
            flags=known.flags if is_same else (),
            auto_comments=message.auto_comments,
            user_comments=known.user_comments if is_same else (),
            context=message.context,
        )
    return new


def po_bytes(catalogue):
    """Without the line that names Babel's version, so that every version writes the same."""
    written = io.BytesIO()
    pofile.write_po(written, catalogue, width=0)
    return re.sub(rb'"Generated-By: .*\n', b"", written.getvalue())


def formats(code):
    """What `i18n`'s functions for figures, dates and lists fill in, from Babel's CLDR."""
    locale = locale_of(code)
    found = {
        "1,000,000": format_decimal(10**6, locale=locale),
        "0.5": format_decimal(0.5, locale=locale),
        ", ": locale.list_patterns["standard"]["middle"].format("", ""),
        "{share}%": format_percent(0.27, locale=locale).replace("27", "{share}"),
    }
    for month, english in enumerate(i18n.DATES, 1):
        written = format_date(datetime.date(2033, month, 27), "long", locale)
        found[english] = written.replace("2033", "{year}").replace("27", "{day}")
    return found


def mo_bytes(code, catalogue):
    """Adds the formats to `catalogue`, and keeps a sign to the left of its number."""
    written = io.BytesIO()
    for message in catalogue if code in i18n.RIGHT_TO_LEFT else ():
        forms = message.string if message.pluralizable else [message.string]
        isolated = tuple(_SIGNED.sub("\u2066\\g<0>\u2069", form) for form in forms)
        message.string = isolated if message.pluralizable else isolated[0]
    for english, local in formats(code).items():
        catalogue.add(english, local, context=i18n.FORMAT)
    mofile.write_mo(written, catalogue)
    return written.getvalue()


def faults(code, catalogue):
    """What would leave a player with English, a missing figure or a crash."""
    counts_of = Counter(map(gettext.c2py(catalogue.plural_expr), _COUNTS))
    for message in filter(lambda entry: entry.id, catalogue):
        english = message.id[-1] if message.pluralizable else message.id
        forms = message.string if message.pluralizable else [message.string]
        place, wanted = f"{po_path(code).name}: {english!r}", set(_PLACEHOLDER.findall(english))
        if message.fuzzy or not all(forms):
            yield f"{place} is not translated"
        elif message.pluralizable and len(forms) != catalogue.num_plurals:
            yield f"{place} needs {catalogue.num_plurals} plural forms"
        else:
            for index, form in enumerate(forms):
                used = set(_PLACEHOLDER.findall(form))
                # A form for one number alone may say it in a word, as Arabic's dual does.
                may_drop = message.pluralizable and counts_of[index] == 1
                if used - wanted or len(wanted - used) > may_drop:
                    yield f"{place} needs the placeholders {sorted(wanted)}, in {form!r}"


def update(code):
    """Bring one language's two files up to date, unless it has faults. Gives those."""
    catalogue = updated(code, read(code))
    write_atomically({po_path(code): po_bytes(catalogue)})
    if not (found := list(faults(code, catalogue))):
        write_atomically({i18n.catalogue_path(code): mo_bytes(code, read(code))})
    return found
