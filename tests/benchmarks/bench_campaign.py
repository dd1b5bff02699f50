"""The campaign's busiest animation beside an idle page, and the cost of its busiest frames."""

from statistics import median

from playwright.sync_api import sync_playwright

from tests.benchmarks.timing import best_seconds, report
from tests.browser.chromium import launch
from tests.browser.player import DESKTOP, PHONE, Player, new_device
from tests.browser.test_campaign import LEVELS, won_up_to
from tests.served import Served
from tests.ui.test_campaign import start, visit

ROUNDS = 2
TARGET = 57 / 60

# From the winning press until the stars, their particles and most of the confetti are done.
FRAME_RATE = """() => new Promise((resolve) => {
    let first, frames = 0;
    requestAnimationFrame(function count(now) {
        first ??= now;
        if (now - first >= 3000) return resolve((1000 * frames) / (now - first));
        frames++;
        requestAnimationFrame(count);
    });
})"""


def celebration(browser, url, size):
    """Three stars on a 6×6 board with locks, tints and lights still glowing behind the card."""
    context = new_device(browser, size, won_up_to(33), reduced_motion="no-preference")
    idle = context.new_page().evaluate(FRAME_RATE)
    player, rates = Player(context, f"{url}?campaign=34"), []
    for round_number in range(ROUNDS):
        player.click("Replay" if round_number else "Play")
        for move in LEVELS[34].run:
            player.cell(*move.cell).click()
        rates.append(player.page.evaluate(FRAME_RATE))
        player.sees("Perfect!")
    context.close()
    report(
        "Three-star celebration, {}×{}".format(*size),
        f"{median(rates):.1f} fps, {median(rates) / idle:.2f}×",
        baseline=f"idle page {idle:.1f} fps",
        target=f"≥ {TARGET:.2f}×",
        met=median(rates) >= TARGET * idle,
    )


def frames():
    classic = visit()
    classic.click("Play", "Level 1")
    baseline = best_seconds(classic.widget.stage.frame, 50)
    for name, page in (("map", visit("map", 39)), ("details", visit(40, 39)), ("play", start(46))):
        seconds = best_seconds(page.widget.stage.frame, 50)
        report(
            f"A frame of the {name} screen",
            f"{1000 * seconds:.2f} ms, {seconds / baseline:.1f}×",
            baseline=f"classic 4×4 {1000 * baseline:.2f} ms",
            target="≤ 2 ms",
            met=seconds <= 0.002,
        )


if __name__ == "__main__":
    frames()
    with sync_playwright() as playwright, Served() as served:
        chromium = launch(playwright)
        for screen in (PHONE, DESKTOP):
            celebration(chromium, served.url, screen)
