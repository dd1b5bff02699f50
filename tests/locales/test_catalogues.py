"""Every language's catalogue is whole and current, and its formats are Babel's."""

import datetime
import gettext

import pytest
from babel.dates import format_date
from babel.lists import format_list
from babel.messages import Catalog
from babel.numbers import format_decimal, format_percent

from lightsout import i18n
from tests.locales import catalogues
from tests.locales.catalogues import TRANSLATED, faults, locale_of

PLAYMESA = """en_us es_es fr_fr de_de it_it pt_pt ru_ru ja_jp ko_kr zh_cn hi_in ar_sa nl_nl pl_pl
tr_tr vi_vn th_th sv_se cs_cz el_gr hu_hu ro_ro uk_ua id_id ms_my tl_ph bn_bd ta_in fa_ir"""


def test_each_of_the_portals_locales_has_a_language_of_its_own():
    assert sorted(i18n.best_language({"browser": [tag]}) for tag in PLAYMESA.split()) == sorted(
        i18n.LANGUAGES
    )
    assert i18n.best_language({"browser": ["", "../de", "nb-NO", " FIL-ph ", "de"]}) == "tl"
    assert i18n.best_language({"browser": ["klingon"]}) == "en"


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_catalogue_is_complete_and_its_files_are_current(code):
    stored = catalogues.read(code)
    current, advice = catalogues.updated(code, stored), "run `make locales`"
    assert list(faults(code, current)) == []
    assert catalogues.po_path(code).read_bytes() == catalogues.po_bytes(current), advice
    assert i18n.catalogue_path(code).read_bytes() == catalogues.mo_bytes(code, stored), advice
    for needed in ("Model-translated", "native speaker", "make locales", "Glossary"):
        assert needed in stored.header_comment


@pytest.mark.parametrize("code", TRANSLATED)
def test_plural_forms_numbers_and_dates_agree_with_the_cldr(code):
    locale = locale_of(code)
    with i18n.catalogue_path(code).open("rb") as file:
        form_of = gettext.GNUTranslations(file).plural
    # Numbers of one grammatical category share a form. Only Vietnamese merges two categories.
    pairs = {(locale.plural_form(n), form_of(n)) for n in range(1200)}
    assert len(pairs) == len(dict(pairs))
    assert code == "vi" or len(pairs) == len({form for _category, form in pairs})
    with i18n.speaking(code):
        for value in (0, 999, 1000, 31_590, 123_456_789, -4_500):
            written = format_decimal(abs(value), locale=locale)
            assert i18n.number(value) == ("-" if value < 0 else "") + written
        assert i18n.listed("bcd") in format_list(list("abcde"), locale=locale)
        assert i18n.decimal("1:23.4") == "1:" + format_decimal(23.4, locale=locale)
        assert i18n.percent(0.75) == format_percent(0.75, locale=locale)
        for month in range(1, 13):
            date = datetime.date(2027, month, month + 3)
            assert i18n.day(date) == format_date(date, "long", locale)


@pytest.mark.parametrize(
    ("code", "forms", "cause"),
    [
        ("de", ("ein Zug", "{n} Züge"), None),
        ("de", ("{n} Zug", ""), "not translated"),
        ("de", ("{n} Zug", "{m} Züge"), "needs the placeholders"),
        ("de", ("{n} Zug", "{n} Züge}"), "needs the placeholders"),
        ("ru", ("{n} ход", "{n} ходы"), "needs 3 plural forms"),
        ("ru", ("один", "{n}", "{n}"), "needs the placeholders"),  # the first form is for 21 too
    ],
)
def test_the_check_names_a_faulty_translation(code, forms, cause):
    catalogue = Catalog(code)
    catalogue.add(("{n} move", "{n} moves"), forms)
    found = list(faults(code, catalogue))
    assert [cause in fault and fault.startswith(f"{code}.po") for fault in found] == [True] * bool(
        cause
    )
