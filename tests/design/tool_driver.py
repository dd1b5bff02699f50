"""Reads and clicks the tuner or the editor as the browser would, without one."""

import re
from html import unescape


def html(widget):
    return getattr(widget, "html", "") + "".join(map(html, getattr(widget, "children", ())))


def text(tool):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html(tool))).split())


def click(tool, action, value=""):
    """Only what is on show and enabled can be clicked."""
    assert re.search(f'data-action="{action}" data-value="{value}"(?! disabled)', html(tool))
    tool._on_message(None, {"action": action, "value": str(value)}, [])
