"""A seeded, simulated player who mixes taps, double taps, Back, reloads, idling, cuts and accounts.

Whatever the order: stars never fall or change owner, coins fall only on a purchase that was asked
for, and "Saved" is true. RANDOM_PLAYER="seed steps" plays another or a longer game.
"""

import json
import os
import random
import re
from collections import Counter
from contextlib import suppress
from itertools import cycle
from urllib.parse import parse_qs

from playwright.sync_api import Error

from lightsout import Board, solve
from tests.browser.player import Player, save_with
from tests.browser.recovery import CAN_IDLE, goes_idle
from tests.slow_link import SlowLink

SEED, STEPS = map(int, os.environ.get("RANDOM_PLAYER", "1 48").split())
KEY = "lightsout.progress"
# Each member heads for levels of their own, so that a star with the wrong one stands out.
OWN_LEVELS = {"ada": range(1, 13, 2), "ben": range(2, 13, 2)}
START = save_with({}, campaign={"stars": dict.fromkeys(range(1, 6), 3)})

# Back works only outside a frame, so here the portal lives in the page, and its data in the test.
SDK = """window.Mesa = {
    init: async () => {},
    user: { isLoggedIn: () => true, get: () => ({ id: localStorage.who, username: "Simulated" }) },
    audio: { isMuted: () => true },
    game: new Proxy({}, { get: () => () => {} }),
    data: {
        getItem: (key) => portal(localStorage.who, key),
        async setItem(key, text) {
            const { who } = localStorage;
            await new Promise((resolve) => setTimeout(resolve, 1000));
            return portal(who, key, text);
        },
    },
    leaderboard: new Proxy({}, { get: () => async () => ({ success: true, entries: [] }) }),
};"""
LOOK = """() => {
    const root = document.querySelector("#lo-root:not([data-starting])");
    const shown = (element) => element.checkVisibility() && !element.closest("[inert]");
    const describe = (button) => {
        const { x, y, width, height } = button.getBoundingClientRect();
        const name = button.ariaLabel ?? button.innerText;
        return { name, spot: [x + width / 2, y + height / 2] };
    };
    const all = (selector) => [...root.querySelectorAll(selector)].filter(shown);
    return root && !root.dataset.unseen && {
        scene: root.firstChild.dataset.scene,
        text: root.innerText,
        saysSaved: all("[data-status=saved] > span").length > 0,
        buttons: all("button:not([aria-disabled], .lo-cell, [data-choose-file])").map(describe),
        cells: all(".lo-cell:not([aria-disabled])").map(describe),
        isBehind: (document.documentElement.dataset.connection ?? "fine") !== "fine",
    };
}"""


class RandomPlayer:
    def __init__(self, context, link, has_server):
        self.rng, self.link, self.has_server = random.Random(SEED), link, has_server
        self.who, self.saves = "ada", dict.fromkeys(OWN_LEVELS, START)
        self.touched, self.won = ({name: set() for name in OWN_LEVELS} for _ in range(2))
        self.agreed, self.story, self.faults, self.is_cut = Counter(), [], [], False
        self._write_fails = cycle([False, True, False, False])
        context.expose_function("portal", self._portal)
        context.add_init_script(f'{CAN_IDLE} localStorage.who ??= "ada";')
        for script in ("**/sdk.js", "**/mesa-sdk.js*"):
            context.route(script, lambda route: route.fulfill(body=SDK))
        self.player = Player(context, link.url)
        self.page = self.player.page

    def _portal(self, who, key, text=None):
        if key != KEY or text is None:
            return self.saves[who] if key == KEY else None
        if next(self._write_fails):
            return {"error": {"code": "network_error"}}
        before, self.saves[who] = self.stars(who), text
        if any(self.stars(who).get(level, 0) < stars for level, stars in before.items()):
            self.faults.append(f"{who}'s stars fell")
        return {"success": True}

    def stars(self, who):
        return json.loads(self.saves[who])["stars"]

    def spent(self, who):
        campaign = json.loads(self.saves[who])["campaign"]
        tables = (campaign.get(name, {}) for name in ("hints", "skips", "packs", "levels"))
        return sum(sum(table.values()) for table in tables)

    def look(self):
        """Wait for an answer and for the time that it takes to see it, and check what is there."""

        def screen():
            with suppress(Error):  # the page is reloading
                return self.page.evaluate(LOOK)

        self.page.wait_for_timeout(300)
        seen = self.player.until(screen)
        owner, link, *_ = seen["scene"].split(" ")
        is_own = owner == f"user:{self.who}"
        seen["level"] = parse_qs(link).get("level", [None])[0] if is_own else None
        if seen["level"] and "Level Complete!" in seen["text"]:
            self.won[self.who].add(seen["level"])
        if seen["saysSaved"] and is_own:
            assert self.won[self.who] <= self.stars(self.who).keys(), "Saved is false"
        self.check()
        return seen

    def check(self):
        assert not self.faults
        for who in OWN_LEVELS:
            assert self.stars(who).keys() <= self.touched[who], f"{who} has another's stars"
            assert self.spent(who) <= self.agreed[who], f"{who} paid unasked"

    def tap(self, seen, button):
        gap = self.rng.choice([None, self.rng.randint(150, 600)])
        self.story.append(f"{button['name']!r}, again after {gap}")
        self.touched[self.who].add(seen["level"])
        if button["name"].startswith("Pay and"):
            price = re.search(r"Price\s+([\d,]+)", seen["text"])[1]
            self.agreed[self.who] += int(price.replace(",", ""))
        elif price := re.fullmatch(r"Hint, (\d+) coins", button["name"]):
            self.agreed[self.who] += int(price[1])
        self.player.touch(button["spot"], hold=self.rng.randint(100, 250), again_after=gap)

    def tap_anything(self, seen):
        if choices := seen["buttons"] + seen["cells"][:2]:
            self.tap(seen, self.rng.choice(choices))

    def head_for(self, seen, *names):
        """Tap the first of `names` that is there; else go up a screen."""
        for name in (*names, "Cancel", "Close", "Got it", "Map", "Back to Levels", "Back"):
            for button in seen["buttons"]:
                if button["name"].partition(",")[0] == name:
                    return self.tap(seen, button)
        return self.tap_anything(seen)

    def go_winning(self, seen):
        if not (seen["level"] and len(seen["cells"]) == 16) or seen["isBehind"]:
            tile = f"Level {self.rng.choice(OWN_LEVELS[self.who])}"
            return self.head_for(seen, *([] if "campaign" in seen["scene"] else ["Play", tile]))
        self.story.append(f"solves {seen['level']}")
        self.touched[self.who].add(seen["level"])
        board = Board.parse("".join(str(int(c["name"].endswith(" on"))) for c in seen["cells"]))
        for row, column in solve(board).cells:
            self.player.touch(seen["cells"][4 * row + column]["spot"])
        return None

    def go_shopping(self, seen):
        inside = ("Hint", "Play", "Continue", "Pay and open", "Open now", "Level 6")
        wanted = [name for name in inside if self.rng.random() < 0.8]
        wanted = wanted if "campaign" in seen["scene"] else ["Campaign"]
        self.head_for(seen, *wanted)

    def go_back(self, _seen):
        has_way_back = "(history.state?.depths?.length ?? 0) > 1"
        self.page.evaluate(f"history.go({has_way_back} ? -1 : 1)")

    def reload(self, _seen):
        self.mend()
        with suppress(Error):  # the page may be reloading by itself
            self.page.reload(wait_until="commit")

    def idle(self, seen):
        if self.has_server and not self.is_cut and not seen["isBehind"]:
            goes_idle(self.player)

    def cut(self, _seen):
        self.is_cut = True
        self.link.cut()

    def mend(self):
        self.is_cut = False
        self.link.mend()

    def recover(self):
        """The link is back, and the game catches up by itself."""
        self.mend()
        self.player.until(lambda: not self.look()["isBehind"])

    def switch_account(self, _seen):
        self.mend()
        self.who = "ben" if self.who == "ada" else "ada"
        self.player.until(self._set_account)

    def _set_account(self):
        with suppress(Error):
            return self.page.evaluate("(who) => (localStorage.who = who)", self.who)

    def play(self):
        mishaps = [self.go_back, self.reload, self.idle, self.cut, self.switch_account]
        for step in range(STEPS):
            aim = self.go_shopping if step % 24 > 11 else self.go_winning
            if step % 4 == 3:
                if self.is_cut and self.rng.random() < 0.7:
                    self.recover()
                deed = mishaps[step // 4 % 5] if step < 20 else self.rng.choice(mishaps)
            else:
                deed = self.rng.choices([aim, self.tap_anything], [5, 1])[0]
            seen = self.look()
            self.story.append(f"{self.who}: {deed.__name__} on {seen['scene']}")
            deed(seen)

    def come_back(self):
        """In the end each member gets a good connection, and the portal then has all their wins."""
        for _member in OWN_LEVELS:
            self.switch_account(None)
            self.reload(None)
            self.look()
            self.player.until(lambda: self.won[self.who] <= self.stars(self.who).keys())
        self.check()


def test_a_random_player_loses_nothing(device, host, request):
    with SlowLink(host.url, round_trip=0.2) as link:
        context = device(has_touch=True, real_clock=True, service_workers="block")
        game = RandomPlayer(context, link, has_server="voila" in request.node.name)
        try:
            game.play()
            game.come_back()
        finally:
            print(*game.story, game.won, game.agreed, sep="\n")
    assert any(game.won.values()), "the player never won, so little was checked"
