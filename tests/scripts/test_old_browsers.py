"""The style sheets against MDN's tables of what each browser can do."""

import json
import re
from functools import cache

import pytest

from lightsout.ui.hosts import assets
from tests.scripts.__main__ import HERE, install

OLDEST = {"chrome": 113, "firefox": 121, "safari": 16.4}  # as the manual names them
# Without these a line breaks less evenly, and a long word wraps where it would have shrunk.
NICETIES = {"text-wrap", "font-size-adjust"}


@cache
def tables():
    install()
    data = HERE / "node_modules/@mdn/browser-compat-data/data.json"
    return json.loads(data.read_bytes())["css"]


def is_supported(feature, prefixes=(None,)):
    def has(browser, entry):
        since = re.search(r"[\d.]+", str(entry["version_added"]))
        is_plain = not entry.keys() & {"flags", "alternative_name"}
        is_usable = is_plain and entry.get("prefix") in prefixes
        return since and float(since[0]) <= OLDEST[browser] and is_usable

    support = feature["__compat"]["support"]
    lists = {b: s if isinstance(s := support[b], list) else [s] for b in OLDEST}
    return all(any(has(browser, entry) for entry in lists[browser]) for browser in OLDEST)


def parts(feature, name):
    """Those of a feature's parts, at any depth, that describe a keyword or a function."""
    for key, part in feature.items():
        if key != "__compat":
            if "__compat" in part and key in (name, f"{name}_un{name}"):
                yield part
            yield from parts(part, name)


def lacking(styles):
    css, found = tables(), set()
    for selector, body in re.findall(
        r"([^{};]+)\{([^{}]*)\}", re.sub(r"(?s)/\*.*?\*/", "", styles)
    ):
        for name in set(re.findall(r":([a-z][\w-]*)", selector)) & css["selectors"].keys():
            if not is_supported(css["selectors"][name]):
                found.add(f":{name}")
        earlier = set()
        for name, value in re.findall(r"([\w-]+):([^;]+);", body):
            feature = {} if name.startswith("-") else css["properties"].get(name, {})
            prefixes = (None, "-webkit-") if f"-webkit-{name}" in earlier else (None,)
            if feature and not is_supported(feature, prefixes):
                found.add(name)
            elif name not in earlier:  # or else that is the fallback
                for word, is_call in re.findall(r"(?<![\w-])([a-z][\w-]*)(\(?)", value):
                    known = list(parts(css["types"] if is_call else feature, word))
                    if known and not any(is_supported(part, prefixes) for part in known):
                        found.add(f"{name}: {word}")
            earlier.add(name)
    return found


def test_the_oldest_browsers_lack_only_niceties():
    assert {
        found for found in lacking(assets.styles()) if found.split(":")[0] not in NICETIES
    } == set()


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        ("p:dir(rtl) { top: 0; }", ":dir"),
        ("p { user-select: none; }", "user-select"),
        ("p { align-content: safe center; }", "align-content: safe"),
        ("p { color: light-dark(red, blue); }", "color: light-dark"),
    ],
)
def test_the_check_finds_selectors_properties_keywords_and_functions(rule, fault):
    assert lacking(rule) == {fault}
