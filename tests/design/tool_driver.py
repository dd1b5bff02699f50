"""Reads and works a tool as its script in the browser would, without one.

Parsing a whole page takes longer than the tool takes to draw it, so most of it is only searched.
"""

import json
import re
from base64 import b64encode
from functools import lru_cache
from html import escape, unescape
from itertools import count

from bs4 import BeautifulSoup
from ipywidgets import Widget, widget_serialization

_ids = map(str, count())
_BOARD = re.compile(r"(<svg xmlns[^>]*>).*?</svg>")
_BUTTON = re.compile(r"<button .*?</button>", re.S)
_CONTROL = re.compile(r"<input [^>]*>|<select .*?</select>|<textarea .*?</textarea>", re.S)


@lru_cache(maxsize=4)
def _parsed(markup):
    """Boards are left empty, since their lights make up most of a page."""
    return BeautifulSoup(_BOARD.sub(r"\1</svg>", markup), "html.parser")


def _words(markup, gap):
    return unescape(re.sub("<[^>]*>", gap, markup))


def html(tool):
    return unescape(tool.html)


def text(tool):
    return " ".join(_words(tool.html, " ").split())


def buttons(tool, selector):
    return _parsed(tool.html).select(selector)


def embedded(tool) -> Widget:
    """The game or the board that is set into the tool."""
    (model,) = re.findall('data-widget="([^"]*)"', tool.html)
    return widget_serialization["from_json"](f"IPY_MODEL_{model}", None)


def send(tool, key, text="", gesture=""):
    tool.receive({"id": next(_ids), "key": key, "text": text, "gesture": gesture})


def find_button(tool, name, group=None):
    """The button of this name, or else the first whose name begins with these words."""
    labelled = [(_label(each), each) for each in _BUTTON.findall(_within(tool, group))]
    found = [each for label, each in labelled if label == name]
    found += [each for label, each in labelled if label.startswith((f"{name} ", f"{name},"))]
    assert found, f"no button {name!r} among: {text(tool)}"
    return _parsed(found[0]).button


def _label(button):
    named = re.match('<[^>]* aria-label="([^"]+)"', button) or re.search("<b>(.*?)</b>", button)
    return _words(named[1] if named else button, "")


def is_enabled(tool, name):
    return not find_button(tool, name).has_attr("aria-disabled")


def click(tool, *names, group=None):
    for name in names:
        button = find_button(tool, name, group)
        assert not button.has_attr("aria-disabled"), f"{name} is disabled: {text(tool)[:400]}"
        send(tool, button["data-action"])


def save(tool):
    """Click Save, and confirm if the tool shows a list first."""
    click(tool, "Save")
    if "Confirm and save" in tool.html:
        click(tool, "Confirm and save")


def _within(tool, group):
    if not group:
        return tool.html
    _, rest = tool.html.split(f'role="group" aria-label="{escape(group)}"', 1)
    depth = 1
    for div in re.finditer("<(/?)div", rest):
        depth += -1 if div[1] else 1
        if not depth:
            return rest[: div.start()]
    raise AssertionError(f"the group {group!r} is no div")


def control(tool, label, group=None):
    named = f' aria-label="{escape(label)}"'
    found = [each for each in _CONTROL.findall(_within(tool, group)) if named in each]
    assert found, f"no control {label!r} among: {text(tool)}"
    return _parsed(found[0]).find()


def value(tool, label, group=None):
    """What a control shows: a text, a list's chosen value, or whether a box is ticked."""
    found = control(tool, label, group)
    if found.name == "select":
        return found.find(selected=True)["value"]
    if found.get("type") == "checkbox":
        return found.has_attr("checked")
    return found.text.removeprefix("\n") if found.name == "textarea" else found["value"]


def enter(tool, label, given, group=None, gesture=""):
    """Type in a box, tick one, or choose from a list by value or by text.

    A slider's handle is "LABEL slider", and the ends of a span are "LABEL from" and "LABEL to".
    """
    found = control(tool, label, group)
    assert not found.has_attr("disabled"), label
    if found.name == "select":
        options = found.select("option")
        (given,) = (each["value"] for each in options if str(given) in (each["value"], each.text))
    elif found.get("type") == "checkbox":
        given = "on" * given
    send(tool, found["data-edit"], str(given), gesture)


def upload(tool, label, name, content):
    enter(tool, label, json.dumps([{"name": name, "content": b64encode(content).decode()}]))
