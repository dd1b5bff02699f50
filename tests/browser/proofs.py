"""Lays a screen's HTML out in Chromium, and finds whatever does not fit."""

import json
from contextlib import contextmanager
from pathlib import Path

from lightsout.ui.hosts import assets
from lightsout.ui.hosts.first_screen import page_top

_FIT = Path(assets.__file__).parents[1] / "runtime/scripts/fit.js"

_HELPERS = """
const root = document.getElementById("root");
// There is only one, since the browser updates every range at each change to the page.
const range = document.createRange();
const boxes = new Map(), styles = new Map();
const kept = (map, read) => (element) =>
    map.get(element) ?? map.set(element, read(element)).get(element);
const box = kept(boxes, (element) => element.getBoundingClientRect().toJSON());
const cuts = kept(styles, (element) => {
    const { overflowX, overflowY } = getComputedStyle(element);
    const isFrame = element.matches("button, .lo-dialog, .lo-card, .lo-stats");
    const [sides, ends] = [overflowX, overflowY].map((way) => isFrame || /hidden|clip/.test(way));
    return { sides, ends, scrolls: overflowY === "auto" };
});
const isShown = (element) =>
    !element.closest("[inert]") && element.checkVisibility({ visibilityProperty: true });
const shown = (selector) => [...root.querySelectorAll(selector)].filter(isShown);
const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
"""

_TEXT_FAULTS = """
function textFaults() {
    const faults = [], lines = [];
    const isRead = (element) =>
        element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
        !element.closest("[inert], svg, textarea, .lo-spoken, .lo-banner, #sample");
    const layer = (element) => element.closest(".lo-messages, .lo-overlay, .lo-lesson-offer");

    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
        const [text, holder] = [node.data.trim(), node.parentElement];
        if (!text || !isRead(holder)) continue;
        if (parseFloat(getComputedStyle(holder).fontSize) < 11) faults.push(`tiny: ${text}`);
        if (holder.closest(".lo-cell, .lo-badge")) continue;
        range.selectNode(node);
        for (const { left, right, top, bottom, height } of range.getClientRects()) {
            // A font's box is taller than its letters.
            const line = { left, right, top: top + 0.3 * height, bottom: bottom - 0.3 * height };
            let isScrolled = false;
            for (let above = holder; above !== root; above = above.parentElement) {
                const edge = box(above);
                const isBeside = line.left < edge.left - 1 || line.right > edge.right + 1;
                const isBeyond = line.top < edge.top - 1 || line.bottom > edge.bottom + 1;
                if (!isBeside && !isBeyond) continue;
                const { sides, ends, scrolls } = cuts(above);
                isScrolled ||= isBeyond && scrolls;
                if ((isBeside && sides) || (isBeyond && ends && !isScrolled))
                    faults.push(`clipped: ${text}`);
            }
            if (!isScrolled) lines.push({ ...line, node, text, holder, layer: layer(holder) });
        }
    }
    const solids = shown("button:not(.lo-cell), .lo-board, .lo-icon:not(.lo-cell *)").map(
        (element) => ({ element, edge: box(element), layer: layer(element) }),
    );
    for (const line of lines) {
        for (const other of lines) {
            if (other.node !== line.node && other.layer === line.layer && meet(line, other))
                faults.push(`overlap: ${[line.text, other.text].sort().join(" | ")}`);
        }
        for (const { element, edge, layer } of solids) {
            if (layer === line.layer && meet(line, edge) && !element.contains(line.holder))
                faults.push(`overlap: ${line.text} | .${element.classList[0]}`);
        }
    }
    return faults;
}
"""

# Only a list may scroll. A swipe to reach anything else could play a move.
_ROOM_FAULTS = """
function roomFaults() {
    const name = (element) => (element.lastElementChild ?? element).className;
    const label = (element) => element.ariaLabel ?? element.textContent;
    const isList = (pane) => pane.querySelector(".lo-collection, .lo-pack-list");
    const spills = (pane) =>
        pane.scrollWidth > pane.clientWidth + 1 ||
        (pane.scrollHeight > pane.clientHeight + 1 && !isList(pane));
    const panes = shown(".lo-screen, .lo-overlay, .lo-briefing, .lo-coach, .lo-goals");
    const isSmall = (button) => Math.min(button.offsetWidth, button.offsetHeight) < 44;
    const lights = shown(".lo-run .lo-cell:first-child");
    const boards = shown(".lo-arena > .lo-board");
    const hides = (cover, needed) => shown(cover).flatMap((above) =>
        shown(needed).filter((e) => !above.contains(e) && meet(box(above), box(e)))
            .map((e) => `${cover} covers ${e.className}`));
    return [
        ...panes.filter(spills).map((pane) => `spills: ${name(pane)}`),
        ...shown("button:not(.lo-cell)").filter(isSmall).map((b) => `small: ${label(b)}`),
        ...lights.filter((light) => light.offsetWidth < 33).map(() => "small: the lights"),
        ...boards.filter((board) => Math.max(board.offsetWidth, board.offsetHeight) < 150)
            .map(() => "small: the board"),
        ...hides(".lo-toast", "h1, .lo-stats, .lo-tools, .lo-footer"),
        ...hides(".lo-banner", "h1, .lo-stats"),
        ...hides(".lo-notice", "h1, .lo-screen button"),
        ...hides(".lo-offered", "h1, button"),
    ];
}
"""

# Most of a screen's elements are drawings inside a box of a fixed size, with no bearing on what
# fits, so they are left out. Each screen gets a toast, and the banner of a lost connection.
_LOAD = """(htmls) => {
    const drawings = "svg > *, .lo-confetti > *, .lo-miniature > *, .lo-arena .lo-cell + .lo-cell";
    const toast = `<p id="sample" class="lo-toast">${"A few words. ".repeat(4)}</p>`;
    window.screens = JSON.parse(htmls).map((html) => {
        const holder = Object.assign(document.createElement("div"), { innerHTML: html });
        const screen = holder.firstChild;
        // What lies under a card is measured where it has none.
        screen.querySelector("[inert]")?.replaceChildren();
        for (const part of screen.querySelectorAll(drawings))
            if (part.ownerSVGElement || !part.textContent) part.remove();
        screen.querySelector(".lo-messages")?.insertAdjacentHTML("beforeend", toast);
        return screen;
    });
}"""
_MEASURE = """(numbers) => {
    root.dataset.connection = "lost";
    const found = numbers.map((number) => {
        root.replaceChildren(screens[number]);
        boxes.clear();
        styles.clear();
        fitLabels(root);
        return [...new Set([...textFaults(), ...roomFaults()])];
    });
    delete root.dataset.connection;
    root.replaceChildren();
    return JSON.stringify(found);
}"""


class Proofs:
    """A page with the game's styles and its fitting of labels, and no Python behind it."""

    def __init__(self, context):
        self.page = context.new_page()
        self.page.set_content(page_top("Proofs") + '<div id="root" class="lo-root"></div>')
        self.page.add_script_tag(content=_FIT.read_text("utf-8").replace("export ", ""))
        self.page.add_script_tag(content=_HELPERS + _TEXT_FAULTS + _ROOM_FAULTS)

    def load(self, screens):
        """Parses the screens once for all sizes. As JSON they travel faster than as a list."""
        self.page.evaluate(_LOAD, json.dumps(screens))

    def faults(self, size, numbers):
        """A list for each of those screens. They go in one call, so the browser paints none."""
        self._resize(size)
        return json.loads(self.page.evaluate(_MEASURE, numbers))

    def show(self, size, html):
        """One screen, whole."""
        self._resize(size)
        self.page.evaluate("(html) => { root.innerHTML = html; fitLabels(root); }", html)

    @contextmanager
    def styled(self, css):
        sheet = self.page.add_style_tag(content=css)
        try:
            yield
        finally:
            sheet.evaluate("(sheet) => sheet.remove()")

    def _resize(self, size):
        self.page.set_viewport_size({"width": size[0], "height": size[1]})
