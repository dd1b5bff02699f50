"""The wait for a board that takes presses, and for a change of screen, beside a static page;
and for a lit-only hint.

GAME_ZIP names an export to use, which saves making one.
"""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from lightsout.formats.pack_file import read_packs
from lightsout.mesa.sdk import sdk_source
from tests.benchmarks.timing import report
from tests.browser.chromium import launch
from tests.browser.player import DESKTOP, PHONE, UNLOCKING, Player, new_device, save_with
from tests.browser.test_ahead import KEPT
from tests.exported import FileHost, export, unpacked
from tests.served import Served
from tests.slow_link import SlowLink

VISITS, CHANGES = 3, 30
LINKS = {"100 ms, 20 Mbit/s": (0.1, 20), "150 ms, 5 Mbit/s": (0.15, 5)}
FIRST = "4x4_2state_01"

# The least that a game on a portal can be: a page, its styles, the SDK and a script.
STATIC = {
    "index.html": b"<!DOCTYPE html><link rel=stylesheet href=a.css><script src=sdk.js></script>"
    b"<body><script src=a.js></script>",
    "a.css": b"body { background: navy }",
    "sdk.js": sdk_source().encode(),
    "a.js": b"""
        const show = (html) => (document.body.innerHTML = html);
        const menu = "<button class=lo-primary onclick=show(levels)>Play</button>";
        const levels = "<button class=lo-level onclick=show(board)>1</button>".repeat(30);
        const board = "<button class=lo-cell onclick='this.dataset.foreseen=1'></button>".repeat(16)
            + "<p class=lo-footer><button onclick=show(levels)>Back</button>";
        Mesa.init().then(() => show(menu));
    """,
}
TAP = """
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    async function shown(selector) {
        const isShown = () => document.querySelector(selector)?.checkVisibility();
        while (!isShown()) await new Promise(requestAnimationFrame);
        await painted();
        return document.querySelector(selector);
    }
"""
# A hand that taps each button as soon as it is painted, until a press shows on the board.
HURRY = f"""{TAP}(async () => {{
    const path = location.search.includes("level=") ? [] : [".lo-primary", ".lo-level"];
    for (const selector of path) (await shown(selector)).click();
    (await shown(".lo-cell")).click();
    if (!document.querySelector("[data-foreseen]")) throw new Error("The press was not shown.");
    await painted();
    window.pressed = performance.now();
}})()"""
CHANGE = f"""async (count) => {{ {TAP}
    const [steps, waits] = [[".lo-level", ".lo-footer button"], []];
    for (let step = 0; step < count; step++) {{
        await new Promise((resolve) => setTimeout(resolve, 200));
        const [start, button] = [performance.now(), document.querySelector(steps[step % 2])];
        await new Promise((resolve) => {{
            new MutationObserver(() => button.isConnected || resolve())
                .observe(document, {{ childList: true, subtree: true }});
            button.click();
        }});
        await painted();
        waits.push(performance.now() - start);
    }}
    return waits;
}}"""
# From the click to the painted board, for each of a level's hints.
HINTS = f"""async () => {{ {TAP}
    const waits = [];
    for (const used of [0, 1, 2]) {{
        await new Promise((resolve) => setTimeout(resolve, 200));
        const [start, hint] = [performance.now(), `[data-action="hint:${{used}}"]`];
        document.querySelector(hint).click();
        while (document.querySelector(hint)) await new Promise(requestAnimationFrame);
        await painted();
        waits.push(performance.now() - start);
    }}
    return waits;
}}"""


def device(browser, size=PHONE, save=None):
    return new_device(browser, size, save, reduced_motion="no-preference")


def hurry(context, url):
    page = context.new_page()
    page.add_init_script(HURRY)
    page.goto(url, wait_until="commit")
    return page, page.wait_for_function("window.pressed", polling=100).json_value()


def first_visit(browser, url):
    times = []
    for _ in range(VISITS):
        with device(browser) as context:
            times.append(hurry(context, url)[1])
    return np.median(times)


def later_visit(browser, url):
    """Each visit leaves the first level half played, and lasts until its screens are kept."""
    times, kept = [], None
    with device(browser) as context:
        while True:
            page, wait = hurry(context, url)
            times.append(wait)
            if len(times) > VISITS:
                return np.median(times[1:])
            page.wait_for_function("!document.querySelector('[data-starting]')", timeout=120_000)
            page.evaluate("document.querySelector('.lo-footer button').click()")
            if page.locator("#lo-root").count():  # which the static page has not
                renewed = page.wait_for_function(f"(old) => ({KEPT}) != old && ({KEPT})", arg=kept)
                kept = renewed.json_value()
            page.close()


def changes_of_screen(browser, url, size):
    with device(browser, size, save_with({FIRST: 3})) as context:
        page = context.new_page()
        page.goto(url)
        page.wait_for_function("!document.querySelector('[data-starting]')")
        page.click(".lo-primary")
        page.wait_for_selector(".lo-level")
        return np.percentile(page.evaluate(CHANGE, CHANGES), 95)


def starts(browser, urls):
    for number, (link_name, link) in enumerate(LINKS.items()):
        cases = [("menu to a press", first_visit, "")]
        if not number:
            cases += [("by a link", first_visit, f"?level={FIRST}"), ("again", later_visit, "")]
        for case, measure, query in cases:
            waits = {}
            for name, url in urls.items():
                with SlowLink(url, *link) as slow:
                    waits[name] = measure(browser, slow.url + ("" if name == "static" else query))
            static = waits.pop("static")
            for name, wait in waits.items():
                report(
                    f"{name}, {link_name}: {case}",
                    f"{wait:.0f} ms, {wait / static:.2f}×",
                    baseline=f"static page {static:.0f} ms",
                    target="≤ 2×",
                    met=bool(wait <= 2 * static),
                )


def screens(browser, urls):
    for size in (PHONE, DESKTOP):
        waits = {name: changes_of_screen(browser, url, size) for name, url in urls.items()}
        static = waits.pop("static")
        for name, wait in waits.items():
            report(
                "{}: change of screen, p95, {}×{}".format(name, *size),
                f"{wait:.0f} ms, {wait / static:.1f}×",
                baseline=f"static page {static:.0f} ms",
                target="≤ 50 ms",
                met=bool(wait <= 50),
            )


def hints(browser, url):
    """On the levels with the longest solutions, each in a new Python, so first hints are cold."""
    levels = [level for pack in read_packs().values() for level in pack.levels]
    lit_only = [level for level in levels if level.board.rules.lit_only]
    waits = []
    for level in sorted(lit_only, key=lambda level: level.optimal)[-VISITS:]:
        with device(browser, save=save_with(UNLOCKING)) as context:
            player = Player(context, f"{url}?level={level.id}")
            player.sees("Moves: 0")
            player.looks()
            waits.append(player.page.evaluate(HINTS))
    slowest = np.max(waits)
    report(
        "Zip: slowest lit-only hint",
        f"{slowest:.0f} ms",
        baseline=f"first hints {np.max(waits, axis=0)[0]:.0f} ms, median {np.median(waits):.0f} ms",
        target="≤ 200 ms",
        met=bool(slowest <= 200),
    )


@contextmanager
def hosts(browser):
    with tempfile.TemporaryDirectory() as folder:
        if not (path := Path(os.environ.get("GAME_ZIP", f"{folder}/game.zip"))).exists():
            export(path, "--no-check")
        files = unpacked(path)
    static, zipped = FileHost(STATIC, gzips=True), FileHost(files, gzips=True)
    with static, zipped, Served() as served:
        with new_device(browser) as context:
            Player(context, served.url)  # the server compresses its scripts once
        yield {"static": static.url, "Zip": zipped.url, "Voilà": served.url}


if __name__ == "__main__":
    with sync_playwright() as playwright, hosts(chromium := launch(playwright)) as addresses:
        starts(chromium, addresses)
        screens(chromium, addresses)
        hints(chromium, addresses["Zip"])
