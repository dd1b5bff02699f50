"""Plays the game in a browser as a person would: by roles, names, clicks and pixels."""

import json
import re
import time

from playwright.sync_api import expect

from lightsout import Board, solve
from lightsout.formats.pack_file import read_classic
from tests.served import wait_until

# Python can take long to start on a slow link, or while other test workers have the cores.
expect.set_options(timeout=60_000)

PHONE, SIDEWAYS, DESKTOP, MONITOR = (360, 640), (640, 360), (1280, 800), (1920, 1080)
LEVELS = {level.id: level for found in read_classic().values() for level in found.levels}
HOLD_MS = 100  # the shortest press that a hand makes
LOCAL_SAVE = "mesa_local_lightsout.progress"
UNLOCKING = {f"4x4_2state_{number:02}": 3 for number in range(21, 31)}
COUNT_TONES = """
    window.tones = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) { window.tones++; start.call(this, when); };
"""

_VALUES = {"off": 0, "on": 1, "dim": 1, "bright": 2}
_CLICK_ALL = """(cells, names) => {
    for (const name of names) cells.find((cell) => cell.ariaLabel.startsWith(name)).click();
}"""
_READ_PIXELS = """(cells, layer) => cells.map((cell) => {
    const canvas = cell.closest(".lo-board").querySelector(layer);
    const [area, box] = [canvas, cell].map((element) => element.getBoundingClientRect());
    const scale = canvas.width / area.width;
    const x = (box.x + 0.25 * box.width - area.x) * scale;
    const y = (box.y + 0.2 * box.height - area.y) * scale;
    return [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
})"""


def save_with(stars, **sections):
    return json.dumps({"format": 1, "stars": stars, **sections})


def new_device(browser, size=PHONE, save=None, real_clock=False, **options):
    """A browser profile of its own. To save waiting, motion is off unless asked for, and the
    guards against stray taps lapse at once. A test of double taps needs the `real_clock`.
    """
    context = new_context(browser, size, **options)
    prepare(context, save, real_clock)
    return context


def new_context(browser, size, **options):
    options = {"reduced_motion": "reduce", **options}
    context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
    context.set_default_timeout(30_000)
    return context


def prepare(context, save, real_clock):
    if not real_clock:
        context.add_init_script("window.lightsOutGuardSpeed = Infinity")
    if save:
        context.add_init_script(f"localStorage[{json.dumps(LOCAL_SAVE)}] ??= {json.dumps(save)}")


class Player:
    def __init__(self, context, url, framed=False, waits=True):
        self.page = context.new_page()
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(error.message))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.game = self.page.frame_locator("iframe") if framed else self.page
        self.page.goto(url, wait_until="commit")
        if waits:
            self.waits_for_python()

    def visit(self, url):
        self.page.goto(url, wait_until="commit")
        self.waits_for_python()

    def waits_for_python(self):
        expect(self.game.locator("#lo-root:not([data-starting])")).to_be_visible()

    def reload(self):
        self.page.reload(wait_until="commit")
        self.waits_for_python()

    def leave(self):
        """Close the tab as a person does, which frees its kernel."""
        self.page.close(run_before_unload=True)

    def button(self, name):
        """By its whole name, or by the part before a comma."""
        return self.game.get_by_role("button", name=re.compile(rf"^{re.escape(name)}(,|$)"))

    def click(self, *names):
        for name in names:
            expect(self.game.locator("[data-awaiting]")).to_have_count(0)
            self.button(name).click(delay=HOLD_MS)

    def spot(self, target):
        """The middle of a button, named or located, once the player has had time to see it."""
        target = self.button(target) if isinstance(target, str) else target
        expect(target).to_be_visible()
        self.looks()
        box = target.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def touch(self, spot, *, hold=HOLD_MS, again_after=None, times=2, at=None):
        """A finger on a spot, whatever is there. With `again_after`, in ms, it taps `times`."""
        starts = [0] if again_after is None else [n * (hold + again_after) for n in range(times)]
        self.strokes(*((start, hold, spot) for start in starts), at=at)

    def strokes(self, *strokes, at=None):
        """A finger for each (start, hold, spot, *spots that it slides over), with times in ms."""
        events = []
        for finger, (start, hold, *spots) in enumerate(strokes):
            kinds = ["Start", *["Move"] * (len(spots) - 1), "End"]
            for step, (kind, (x, y)) in enumerate(zip(kinds, [*spots, spots[-1]], strict=True)):
                due = (start + hold * step / len(spots)) / 1000
                events.append((due, f"touch{kind}", {"id": finger, "x": x, "y": y}))
        session, now = self.page.context.new_cdp_session(self.page), at or time.time()
        # Each event carries the time at which it was due, however busy the machine is.
        for due, kind, point in sorted(events, key=lambda event: event[0]):
            time.sleep(max(0, now + due - time.time()))
            event = {"type": kind, "touchPoints": [point], "timestamp": now + due}
            session.send("Input.dispatchTouchEvent", event)

    def enter(self, *, at):
        """The Enter key, which likewise carries the time at which it was due."""
        session = self.page.context.new_cdp_session(self.page)
        key = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13, "timestamp": at}
        time.sleep(max(0, at - time.time()))
        session.send("Input.dispatchKeyEvent", {"type": "keyDown", "text": "\r", **key})
        session.send("Input.dispatchKeyEvent", {"type": "keyUp", **key})

    def sign_in(self, name, *, waits=True):
        """At the local portal. It `waits` until the game shows that account."""
        self.page.get_by_label("Name").fill(name)
        self.page.get_by_role("button", name="Sign in").click()
        if waits:
            own_scene = f"[data-scene^='user:user-{name.lower()} ']"
            expect(self.game.locator(own_scene)).to_be_attached()

    def sign_out(self):
        self.page.get_by_role("button", name="Sign out").click()

    def looks(self):
        """Take in a new screen, as a person does before pressing the same spot or key again."""
        expect(self.game.locator("[data-awaiting], [data-unseen]")).to_have_count(0)

    def type(self, key):
        self.looks()
        self.page.keyboard.press(key)

    def cell(self, row, column):
        return self.button(f"Row {row + 1}, column {column + 1}")

    def sees(self, text):
        expect(self.game.get_by_text(text).filter(visible=True).first).to_be_visible()

    def until(self, condition):
        return wait_until(condition, pause=lambda s: self.page.wait_for_timeout(1000 * s))

    def board(self):
        """The board as a screen reader hears it."""
        cells = self.game.locator(".lo-cell")
        expect(cells.first).to_be_visible()
        rows, states = {}, 2
        for name in cells.evaluate_all("cells => cells.map(cell => cell.ariaLabel)"):
            row, _, state = name.split(", ")[:3]
            rows.setdefault(row, []).append(_VALUES[state])
            states = 3 if state in ("dim", "bright") else states
        return Board.from_rows(rows.values(), states)

    def painted(self, states, layer="canvas"):
        """Each light's state, read from the canvas's pixels: dark, grey or yellow."""

        def state(red, _green, blue, alpha):
            return None if not alpha else 0 if red < 90 else states - 1 if red > blue + 90 else 1

        pixels = self.game.locator(".lo-cell").evaluate_all(_READ_PIXELS, layer)
        return tuple(state(*pixel) for pixel in pixels)

    def sees_painted(self, board):
        self.until(lambda: self.painted(board.rules.states) == board.cells)

    def clicks_at_once(self, cells):
        """In one tick, before any answer can have come back."""
        names = [f"Row {row + 1}, column {column + 1}," for row, column in cells]
        self.game.locator(".lo-cell").evaluate_all(_CLICK_ALL, names)

    def clear(self, board, *, by_hand=True):
        """The first and the last press are always a hand's, held as long as a hand holds."""
        first, *rest = solve(board).cells
        self.cell(*first).click(delay=HOLD_MS)
        if not by_hand:
            self.clicks_at_once(rest[:-1])
        # The first click has waited until the board was ready and still.
        for cell in rest if by_hand else rest[-1:]:
            self.cell(*cell).click(delay=HOLD_MS, force=True)

    def win(self, level_id, *, by_hand=True):
        """From the start of that level, which must be on screen."""
        level = LEVELS[level_id]
        self.sees(re.compile(rf"- Level {level.number}$"))
        self.clear(level.board, by_hand=by_hand)
        self.sees("Level Complete!")

    def stored(self, key=LOCAL_SAVE):
        text = self.game.locator("body").evaluate("(_, key) => localStorage.getItem(key)", key)
        return json.loads(text) if text else {}


def another_site(served):
    """A name under .localhost is loopback too, but a different site from 127.0.0.1."""
    return served.portal_url.replace("127.0.0.1", "portal.localhost")


def framed(context, served, url, query, **options):
    """The local portal, told to frame `url` in a sandbox in place of its own game."""

    def answer(route):
        if route.request.method == "GET":
            route.fulfill(json={"game": url, "sandbox": True})
        else:
            route.continue_()

    context.route("**/api", answer)
    return Player(context, f"{another_site(served)}?{query}", framed=True, **options)
