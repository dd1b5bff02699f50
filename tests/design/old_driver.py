"""Reads and clicks the tuner or an editor as the browser would, without one."""

from html import unescape

from bs4 import BeautifulSoup
from ipywidgets import Button

from lightsout.design.widgets.old_tool import Panel
from tests.ui.fake_page import FakePage


def on_show(widget, kind):
    if isinstance(widget, kind):
        yield widget
    for child in getattr(widget, "children", ()):
        yield from on_show(child, kind)


def html(tool):
    return unescape("".join(FakePage(panel).html for panel in on_show(tool, Panel)))


def text(tool):
    return " ".join(FakePage(panel).text for panel in on_show(tool, Panel))


def buttons(tool, selector):
    pages = (BeautifulSoup(FakePage(panel).html, "html.parser") for panel in on_show(tool, Panel))
    return [button for page in pages for button in page.select(selector)]


def click(tool, name):
    """Click the first button on show whose name begins with these words. It must be enabled."""
    for page in map(FakePage, on_show(tool, Panel)):
        for button in page.soup.select("button"):
            label = button.get("aria-label") or (button.b or button).get_text()
            if f"{label} ".startswith((f"{name} ", f"{name},")):
                assert not button.has_attr("aria-disabled"), name
                return page.send(type="act", key=button["data-action"])
    raise AssertionError(f"no button {name!r} among: {text(tool)}")


def click_stock(tool, name, index=0):
    [button for button in on_show(tool, Button) if button.description == name][index].click()
