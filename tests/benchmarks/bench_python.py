"""The zip's Python at 100 ms and 20 Mbit/s, beside a bare Pyodide that only boots.

The bare one is loaded by URL in a worker, and has our trimmed library.
"""

import os
import shutil
import tempfile
import time
import zlib
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from lightsout.export.downloads import CACHE_VARIABLE, build_facts, download
from tests.benchmarks.timing import report
from tests.browser.chromium import launch
from tests.browser.player import Player, new_device
from tests.exported import FileHost, export, unpacked
from tests.programs import find_chromium
from tests.slow_link import SlowLink

ROUNDS = 3
LINK = {"round_trip": 0.1, "megabits": 20}
BARE_WORKER = b"""
    import { loadPyodide } from "./pyodide.js";
    import createPyodideModule from "./pyodide.asm.js";
    const lockFileContents = { info: { abi_version: "%b" }, packages: {} };
    const indexURL = new URL(".", location).href;
    await loadPyodide({ indexURL, createPyodideModule, lockFileContents });
    postMessage({ frame: true });
"""
PROBE = """
    window.answered = new Promise((resolve) => {
        window.Worker = class extends Worker {
            constructor(...given) {
                super(...given);
                const hear = ({ data }) => data.frame && resolve(performance.now());
                this.addEventListener("message", hear);
            }
        };
    });
"""


def bare_site(files):
    def named(start):
        return next(data for name, data in files.items() if name.startswith(f"python/{start}-"))

    return {
        "index.html": b"<!DOCTYPE html><script>new Worker('worker.js', {type: 'module'})</script>",
        "worker.js": BARE_WORKER % build_facts(download())["abi_version"].encode(),
        "pyodide.js": named("pyodide"),
        "pyodide.asm.js": named("pyodide.asm"),
        "pyodide.asm.wasm": zlib.decompress(named("wasm")),
        "python_stdlib.zip": zlib.decompress(named("stdlib")),
    }


def two_visits(playwright, url):
    """Milliseconds until Python answers. Only a profile on disk keeps compiled code."""
    options = {"executable_path": find_chromium(playwright), "args": ["--disable-gpu"]}
    with (
        tempfile.TemporaryDirectory() as profile,
        playwright.chromium.launch_persistent_context(profile, **options) as context,
    ):
        context.add_init_script(PROBE)
        times = []
        for pause in (2000, 0):  # in which the copy for playing offline is made
            with context.new_page() as page:
                page.goto(url, wait_until="commit")
                times.append(page.evaluate("answered"))
                page.wait_for_timeout(pause)
        return times


def starts(playwright, ours, bare):
    rounds = [(two_visits(playwright, ours), two_visits(playwright, bare)) for _ in range(ROUNDS)]
    for visit, (name, most) in enumerate((("first", 1.15), ("second", 1.25))):
        game, floor = (median(times[side][visit] for times in rounds) for side in (0, 1))
        report(
            f"Zip: Python answers, {name} visit",
            f"{game:.0f} ms, {game / floor:.2f}×",
            baseline=f"bare Pyodide {floor:.0f} ms",
            target=f"≤ {most}×",
            met=game <= most * floor,
        )


def bytes_to_the_first_win(playwright, link):
    """Without the copy for playing offline, which adds the modes once Python is idle."""
    with launch(playwright) as browser, new_device(browser, service_workers="block") as context:
        before, player = link.bytes_down, Player(context, link.url)
        player.click("Play", "Level 1")
        player.win("4x4_2state_01")
        size = (link.bytes_down - before) / 1e6
    report("Zip: download up to the first win", f"{size:.2f} MB", target="≤ 5.0 MB", met=size <= 5)


def export_twice(folder):
    """The first has Pyodide already, and nothing that an earlier export made."""
    cache = download()
    shutil.copytree(cache, folder / cache.name, ignore=shutil.ignore_patterns("made"))
    os.environ[CACHE_VARIABLE] = str(folder)
    times, zips = [], []
    for path in (folder / "first.zip", folder / "second.zip"):
        start = time.perf_counter()
        export(path)
        times.append(time.perf_counter() - start)
        zips.append(path.read_bytes())
    assert zips[0] == zips[1]
    figure = f"{times[1]:.1f} s, {times[1] / times[0]:.2f}×"
    first = f"the first {times[0]:.1f} s"
    report("A second export", figure, baseline=first, target="≤ 5 s", met=times[1] <= 5)
    return unpacked(path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        files = export_twice(Path(folder))
        with (
            FileHost(files, gzips=True) as game_host,
            FileHost(bare_site(files), gzips=True) as bare_host,
            SlowLink(game_host.url, **LINK) as link,
            SlowLink(bare_host.url, **LINK) as bare_link,
        ):
            for host in (game_host, bare_host):
                host.headers["Cache-Control"] = "max-age=86400"
                host.page_headers["Cache-Control"] = "no-cache"  # as the manual asks
            starts(playwright, link.url, bare_link.url)
            bytes_to_the_first_win(playwright, link)
