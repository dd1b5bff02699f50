"""The game beside a bare 5×5 ipycanvas board under stock Voilà, in the same browser."""

import gc
import subprocess
import sys
import tempfile
import tracemalloc
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import nbformat
import numpy as np
import psutil
from ipywidgets.widgets.widget import _instances
from playwright.sync_api import sync_playwright

from lightsout.ui import Game
from tests.benchmarks.timing import report
from tests.browser.chromium import launch
from tests.browser.player import DESKTOP, LEVELS, UNLOCKING, new_device, save_with
from tests.served import Served, free_port, listening
from tests.ui.fake_page import FakePage

VISITS, CLICKS = 3, 40

BARE_BOARD = """
from ipycanvas import Canvas, hold_canvas
canvas, lit = Canvas(width=500, height=500), {(2, 2)}
def draw():
    with hold_canvas():
        for cell in range(25):
            canvas.fill_style = "gold" if divmod(cell, 5) in lit else "black"
            canvas.fill_rect(cell % 5 * 100, cell // 5 * 100, 96, 96)
def press(x, y):
    r, c = int(y // 100), int(x // 100)
    lit.symmetric_difference_update({(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)})
    draw()
canvas.on_client_ready(draw)
canvas.on_mouse_down(press)
canvas
"""

# Both pages are timed by the same probes: the input event, then drawing on a visible canvas.
# ipycanvas copies Python's drawing there with drawImage; the page's forecast draws with fill.
PROBES = """
    window.marks = { waits: [], forecasts: [] };
    const isBare = location.search.includes("bare");
    function note() {
        if (marks.input) marks.waits.push(performance.now() - marks.input);
        marks.input = 0;
    }
    addEventListener(isBare ? "mousedown" : "click", (e) => (marks.input = e.timeStamp), true);
    const { drawImage, fill, fillRect } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fill = function (...parameters) {
        fill.apply(this, parameters);
        if (!this.canvas.isConnected || !marks.input) return;
        marks.forecasts[marks.waits.length] = performance.now() - marks.input;
    };
    CanvasRenderingContext2D.prototype.fillRect = function (...parameters) {
        fillRect.apply(this, parameters);
        marks.drawn = true;
    };
    CanvasRenderingContext2D.prototype.drawImage = function (...parameters) {
        drawImage.apply(this, parameters);
        checkReady();
        if (this.canvas.isConnected) note();
    };
    function checkReady() {
        const sign = document.querySelector(isBare ? "canvas" : "#lo-root:not([data-starting])");
        if (sign && (marks.drawn || !isBare)) marks.ready ??= performance.now();
    }
    new MutationObserver(checkReady).observe(document, { childList: true, subtree: true });
"""
BYTES = """performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"""


@contextmanager
def stock_voila():
    with tempfile.TemporaryDirectory() as folder:
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(BARE_BOARD)])
        nbformat.write(notebook, Path(folder) / "bare.ipynb")
        port = free_port()
        command = [sys.executable, "-m", "voila", "bare.ipynb", "--no-browser", f"--port={port}"]
        with listening(command, port, cwd=folder, stderr=subprocess.DEVNULL) as process:
            yield process, f"http://localhost:{port}/?bare"


def visit(browser, url):
    """A first visit, with an empty cache."""
    context = new_device(browser, DESKTOP, save_with(UNLOCKING), reduced_motion="no-preference")
    context.add_init_script(PROBES)
    page, over_socket = context.new_page(), []
    page.on(
        "websocket", lambda s: s.on("framereceived", lambda data: over_socket.append(len(data)))
    )
    page.goto(url, wait_until="commit")
    page.wait_for_function("marks.ready", polling=100)
    return page, page.evaluate("marks.ready"), page.evaluate(BYTES) + sum(over_socket)


def waits(page, clicks):
    page.wait_for_timeout(500)
    page.evaluate("marks.waits = []; marks.forecasts = []; marks.input = 0")
    for done, click in enumerate(clicks, 1):
        click()
        page.wait_for_timeout(250)
        page.wait_for_function(f"marks.waits.length >= {done}")
    return np.percentile(page.evaluate("marks.waits"), [50, 95])


def measure(browser, url, process, open_board):
    """The last visits stay open, so that memory is shared out among several players."""
    visit(browser, url)[0].close(run_before_unload=True)
    pages, times, sizes = zip(*(visit(browser, url) for _ in range(VISITS)), strict=True)
    page = pages[-1]
    open_board(page)
    box = page.locator("canvas").first.bounding_box()
    spot = (box["x"] + box["width"] * 0.3, box["y"] + box["height"] * 0.3)
    clicks = waits(page, [lambda: page.mouse.click(*spot)] * CLICKS)
    kernels = psutil.Process(process.pid).children(recursive=True)
    memory = sum(kernel.memory_full_info().pss for kernel in kernels) / VISITS / 2**20
    return page, np.median(times), max(sizes) / 1e6, clicks, memory


def open_5x5(page):
    page.click(".lo-primary")  # Play
    page.get_by_role("tab", name="5×5").click()
    page.get_by_role("button", name="Level 20").click()


def in_a_browser(browser):
    with stock_voila() as (process, url):
        _, bare_start, bare_size, bare_clicks, bare_memory = measure(
            browser, url, process, lambda page: None
        )
        for context in browser.contexts:
            context.close()
    with Served() as served:
        page, start, size, (p50, p95), memory = measure(
            browser, served.url, served.process, open_5x5
        )
        forecasts = page.evaluate("marks.forecasts")
        assert len(forecasts) == CLICKS
    compare("Navigation to a game that answers", start, "ms", bare_start, times_bare=1)
    compare("The same, against the aim for forked kernels", start, "ms", bare_start, most=1000)
    shown = np.percentile(forecasts, [50, 95])
    compare("Click to canvas, forecast, p50", shown[0], "ms", bare_clicks[0], times_bare=0.5)
    compare("Click to canvas, forecast, p95", shown[1], "ms", bare_clicks[1], most=35)
    compare("Click to canvas, from Python, p50", p50, "ms", bare_clicks[0], times_bare=0.5)
    compare("Click to canvas, from Python, p95", p95, "ms", bare_clicks[1], most=35)
    compare("First load, websocket included", size, "MB", bare_size, most=1.6)
    compare(f"PSS a player, {VISITS} players", memory, "MiB", bare_memory, most=60)


def compare(name, ours, unit, bare=None, *, times_bare=None, most=None):
    report(
        name,
        f"{ours:.4g} {unit}" + (f", {ours / bare:.2f}×" if bare else ""),
        baseline=f"bare board {bare:.4g} {unit}" if bare else "",
        target=f"≤ {most} {unit}" if most else f"≤ {times_bare}×",
        met=bool(ours <= (most or times_bare * bare)),
    )


def over_500_levels():
    """After a first round of all 180, in which the save and the caches fill."""
    page = FakePage(game := Game())
    page.click("Play", "Level 1")

    def play(count):
        for level in islice(cycle(LEVELS.values()), count):
            game.load(game.stage.session.sets, level.id)
            page.clear(level.board)
            assert page.board.is_solved
            page.fire_timers()
            page.told.clear()
        gc.collect()
        return tracemalloc.get_traced_memory()[0] / 2**10, len(_instances)

    tracemalloc.start()
    before, after = play(180), play(500)
    growth, widgets = np.subtract(after, before)
    report(
        "Growth over 500 levels",
        f"{growth:+.0f} KiB, {widgets:+.0f} widgets",
        baseline=f"{before[1]} widgets after 180 levels",
        target="none (under 64 KiB)",
        met=bool(growth < 64 and not widgets),
    )


if __name__ == "__main__":
    with sync_playwright() as playwright:
        # Stock Voilà links to a CDN, which should neither be asked nor be waited for.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
        in_a_browser(launch(playwright, offline))
    over_500_levels()
