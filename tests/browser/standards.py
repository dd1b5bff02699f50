"""What every screen must meet at every size: it fits, its targets are big, and axe is content."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

from tests.browser.player import DESKTOP, PHONE, SIDEWAYS

_MEASURE = """() => {
    const shown = (element) => !element.closest("[inert]") && element.checkVisibility();
    const name = (element) => element.ariaLabel ?? element.textContent;
    const all = document.querySelectorAll(":is(.lo-game, .lo-outside) button");
    const buttons = [...all].filter(shown);
    const box = (element) => element.getBoundingClientRect();
    const panes = [...document.querySelectorAll("html, .lo-screen, .lo-overlay")];
    return {
        small: buttons.filter((b) => Math.min(box(b).width, box(b).height) < 43.99).map(name),
        beside: buttons.filter((b) => box(b).left < 0 || box(b).right > innerWidth).map(name),
        below: buttons.filter((b) => box(b).top < 0 || box(b).bottom > innerHeight).map(name),
        cramped: buttons.filter((b) => b.scrollWidth > b.clientWidth + 1).map(name),
        wide: panes.filter((pane) => shown(pane) && pane.scrollWidth > pane.clientWidth).map(name),
    };
}"""
# Only axe's serious and critical rules count, so the others are not run.
_AXE = """async () => {
    const minor = axe._audit.rules.filter(({ impact }) => ["minor", "moderate"].includes(impact));
    const rules = Object.fromEntries(minor.map(({ id }) => [id, { enabled: false }]));
    const options = { rules, resultTypes: ["violations"], reporter: "no-passes", selectors: false };
    const { violations } = await axe.run(options);
    return violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]);
}"""

_checked = set()


def check_screen(player, name, may_scroll=False):
    """Set SCREENSHOTS to a folder to keep a picture of each screen at each size."""
    page = player.page
    player.looks()
    if name in _checked:  # under the other host, which shows the same HTML and styles
        page.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})
        return
    for width, height in (DESKTOP, SIDEWAYS, PHONE):
        page.set_viewport_size({"width": width, "height": height})
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{width}x{height}.png")
        faults = page.evaluate(_MEASURE)
        if may_scroll:
            del faults["below"]
        assert not any(faults.values()), f"{name} at {width}×{height}: {faults}"
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    assert page.evaluate(_AXE) == [], name
    _checked.add(name)
