"""Lays a screen's HTML out in Chromium, and finds text that is clipped or overlaps."""

from pathlib import Path

from lightsout.ui.hosts import assets
from lightsout.ui.hosts.first_screen import page_top

_FIT = Path(assets.__file__).parents[1] / "runtime/scripts/fit.js"

_MEASURE = """(html) => {
    const root = document.getElementById("root");
    root.innerHTML = html;
    fitLabels(root);
    const faults = [], lines = [];
    const box = (element) => element.getBoundingClientRect();
    const isShown = (element) =>
        element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
        !element.closest("[inert], svg, textarea, .lo-spoken, .lo-banner, .lo-cell, .lo-badge");
    const meet = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    const layer = (element) => element.closest(".lo-messages, .lo-overlay, .lo-lesson-offer");

    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
        const [text, holder] = [node.data.trim(), node.parentElement];
        if (!text || !isShown(holder)) continue;
        const range = document.createRange();
        range.selectNode(node);
        for (const { left, right, top, bottom, height } of range.getClientRects()) {
            // A font's box is taller than its letters.
            const line = { left, right, top: top + 0.3 * height, bottom: bottom - 0.3 * height };
            let isScrolled = false;
            for (let above = holder; above !== root; above = above.parentElement) {
                const { overflowX, overflowY } = getComputedStyle(above), edge = box(above);
                const isFrame = above.matches("button, .lo-dialog, .lo-card, .lo-stats");
                const isBeside = line.left < edge.left - 1 || line.right > edge.right + 1;
                const isBeyond = line.top < edge.top - 1 || line.bottom > edge.bottom + 1;
                isScrolled ||= isBeyond && overflowY === "auto";
                const cutsSides = isFrame || /hidden|clip/.test(overflowX);
                const cutsEnds = !isScrolled && (isFrame || /hidden|clip/.test(overflowY));
                if ((isBeside && cutsSides) || (isBeyond && cutsEnds))
                    faults.push(`clipped: ${text}`);
            }
            if (!isScrolled) lines.push({ ...line, node, text, holder });
        }
    }
    const solids = [...root.querySelectorAll("button, .lo-board, .lo-icon")].filter(
        (solid) => solid.checkVisibility() && !solid.closest("[inert], .lo-cell"),
    );
    for (const line of lines) {
        const isNear = (other) => layer(other) === layer(line.holder);
        for (const other of lines) {
            if (other.node !== line.node && isNear(other.holder) && meet(line, other))
                faults.push(`overlap: ${[line.text, other.text].sort().join(" | ")}`);
        }
        for (const solid of solids) {
            if (!solid.contains(line.holder) && isNear(solid) && meet(line, box(solid)))
                faults.push(`overlap: ${line.text} | .${solid.classList[0]}`);
        }
    }
    return [...new Set(faults)];
}"""


class Proofs:
    """A page with the game's styles and its fitting of labels, and no Python behind it."""

    def __init__(self, context):
        self.page = context.new_page()
        self.page.set_content(page_top("Proofs") + '<div id="root" class="lo-root"></div>')
        self.page.add_script_tag(content=_FIT.read_text("utf-8").replace("export ", ""))

    def faults(self, *screens):
        """A list for each screen. They go in one call, so that the browser paints only the last."""
        return self.page.evaluate(f"(screens) => screens.map({_MEASURE})", screens)
