"""Reads and works a tool as its script in the browser would, without one."""

import json
from base64 import b64encode
from html import unescape
from itertools import count

from bs4 import BeautifulSoup
from ipywidgets import Widget, widget_serialization

_ids = map(str, count())


def page(tool):
    return BeautifulSoup(tool.html, "html.parser")


def html(tool):
    return unescape(tool.html)


def text(tool):
    return " ".join(page(tool).get_text(" ").split())


def buttons(tool, selector):
    return page(tool).select(selector)


def embedded(tool) -> Widget:
    """The game or the board that is set into the tool."""
    (slot,) = buttons(tool, "[data-widget]")
    return widget_serialization["from_json"](f"IPY_MODEL_{slot['data-widget']}", None)


def send(tool, key, text="", gesture=""):
    tool.receive({"id": next(_ids), "key": key, "text": text, "gesture": gesture})


def find_button(tool, name, group=None):
    """The button of this name, or else the first whose name begins with these words."""
    found = _within(tool, group).select("button")
    labels = [each.get("aria-label") or (each.b or each).get_text() for each in found]
    if name in labels:
        return found[labels.index(name)]
    for button, label in zip(found, labels, strict=True):
        if label.startswith((f"{name} ", f"{name},")):
            return button
    raise AssertionError(f"no button {name!r} among: {text(tool)}")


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
    return page(tool).find(role="group", attrs={"aria-label": group}) if group else page(tool)


def control(tool, label, group=None):
    found = _within(tool, group).find(attrs={"aria-label": label, "data-edit": True})
    assert found, f"no control {label!r} among: {text(tool)}"
    return found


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
