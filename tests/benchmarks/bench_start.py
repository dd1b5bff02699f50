"""The wait for the game under both hosts at 100 ms and 20 Mbit/s, beside a bare static page."""

import gzip
import tempfile
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from tests.benchmarks.timing import report
from tests.browser.chromium import launch
from tests.browser.player import PHONE, Player, new_device, save_with
from tests.exported import FileHost, export, unpacked
from tests.served import Served
from tests.slow_link import SlowLink

VISITS = 5
LINK = {"round_trip": 0.1, "megabits": 20}
FIRST = "4x4_2state_01"
HINTED = (12, 27, 35, 42, 49)  # campaign levels

BARE = {
    "index.html": b"<!DOCTYPE html><link rel=stylesheet href=a.css><script src=a.js></script>"
    b"<h1>Lights Out</h1><button>Play</button>",
    "a.css": b"body { background: navy }",
    "a.js": b"addEventListener('click', () => {})",
}
PROBES = """
    window.marks = { screens: [], stalls: [0] };
    addEventListener("click", (event) => (marks.click = event.timeStamp), true);
    new MutationObserver(() => {
        if (document.querySelector(".lo-board canvas")) marks.board ??= performance.now();
        const { click } = marks;
        marks.click = 0;
        const note = () => marks.screens.push(performance.now() - click);
        if (click) requestAnimationFrame(() => setTimeout(note));
    }).observe(document, { childList: true, subtree: true });
    new MutationObserver(() => {
        const note = () => (marks.tamil ??= performance.now());
        if (document.documentElement.lang === "ta") requestAnimationFrame(() => setTimeout(note));
    }).observe(document, { attributeFilter: ["lang"], subtree: true });
    new PerformanceObserver((list) => {
        marks.stalls.push(...list.getEntries().map(({ duration }) => duration));
    }).observe({ type: "longtask" });
"""
PAINTED = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"


def device(browser, save=None):
    context = new_device(browser, PHONE, save, reduced_motion="no-preference")
    context.add_init_script(PROBES)
    return context


def wait_for(browser, url, mark):
    """The median of first visits, each with an empty cache, in milliseconds."""
    times = []
    for _ in range(VISITS):
        with device(browser) as context:
            page = context.new_page()
            page.goto(url, wait_until="commit")
            page.wait_for_timeout(1500)
            times.append(page.wait_for_function(mark, polling=200).json_value())
            page.close(run_before_unload=True)
    return np.median(times)


def ratio(name, ours, theirs, baseline, most, aim=None):
    figure, baseline = f"{ours:.0f} ms, {ours / theirs:.2f}×", f"{baseline} {theirs:.0f} ms"
    for bound, word in ((most, "≤"), (aim, "aim")):
        if bound:
            met = bool(ours <= bound * theirs)
            report(name, figure, baseline=baseline, target=f"{word} {bound}×", met=met)


def bytes_to_the_first_win(browser, link):
    """Without the copy for playing offline, which comes from the browser's own cache."""
    with new_device(browser, service_workers="block") as context:
        before, player = link.bytes_down, Player(context, link.url)
        player.click("Play", "Level 1")
        player.win(FIRST)
        megabytes = (link.bytes_down - before) / 1e6
    for bound, word in ((7.5, "≤"), (6, "aim")):
        name = "Zip: download up to the first win"
        report(name, f"{megabytes:.2f} MB", target=f"{word} {bound} MB", met=megabytes <= bound)


def screens_and_hints(browser, url):
    campaign = {"stars": dict.fromkeys(map(str, range(1, 51)), 3)}
    with device(browser, save_with({}, campaign=campaign)) as context:
        player = Player(context, url)
        for name in islice(cycle(["Play", "Level 20", "Back to Levels", "Back"]), 40):
            player.page.wait_for_timeout(700)
            player.click(name)
        player.page.wait_for_timeout(700)
        p95 = np.percentile(player.page.evaluate("marks.screens"), 95)
        report("Zip: change of screen, p95", f"{p95:.0f} ms", target="< 50 ms", met=bool(p95 < 50))

        stalls, waits = [], []
        for number in HINTED:
            player.visit(f"{url}?campaign={number}")
            player.click("Play")
            player.looks()
            player.cell(0, 0).click()  # off the stored run, so that the hint has to search
            player.page.wait_for_timeout(700)
            player.page.evaluate("marks.stalls = [0]; marks.screens = []")
            player.click("Hint")
            waits.append(player.page.wait_for_function("marks.screens[0]").json_value())
            stalls.append(max(player.page.evaluate("marks.stalls")))
        report(
            "Zip: longest task of the page in a hint",
            f"{max(stalls):.0f} ms" if max(stalls) else "under 50 ms",
            baseline=f"slowest hint {max(waits):.0f} ms",
            target="under 50 ms",
            met=not max(stalls),
        )


def main(browser, files):
    board = f"?level={FIRST}"
    with FileHost(BARE, gzips=True) as host, SlowLink(host.url, **LINK) as link:
        bare = wait_for(browser, link.url, PAINTED)
    with Served() as served, SlowLink(served.url, **LINK) as link:
        Player(new_device(browser), served.url).leave()  # the server compresses its scripts once
        ratio("Voilà: the menu", wait_for(browser, link.url, PAINTED), bare, "bare page", 3)
        voila = wait_for(browser, link.url + board, "marks.board")
    with FileHost(files, gzips=True) as host, SlowLink(host.url, **LINK) as link:
        ratio("Zip: the menu", wait_for(browser, link.url, PAINTED), bare, "bare page", 3)
        tamil = wait_for(browser, f"{link.url}?lang=ta", "marks.tamil")
        ratio("Zip: the menu in Tamil", tamil, bare, "bare page", 3)
        ours = wait_for(browser, link.url + board, "marks.board")
        ratio("Zip: a playable board", ours, voila, "Voilà", 1.75, 1.3)
        bytes_to_the_first_win(browser, link)
        screens_and_hints(browser, link.url)
    sizes = Counter()
    for name, content in files.items():
        if name.startswith("languages/"):
            sizes[name.partition("-")[0]] += len(gzip.compress(content))
    report("Zip: what the largest language adds", f"{max(sizes.values()) / 1e3:.0f} kB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        export(path := Path(folder, "game.zip"), "--no-check")
        main(launch(playwright), unpacked(path))
