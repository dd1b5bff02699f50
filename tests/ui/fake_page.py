"""Stands in for the browser: drives a widget through its real messages, and reads its HTML."""

import json
import re
from functools import lru_cache
from html import unescape
from itertools import count

from bs4 import BeautifulSoup

from lightsout import solve

ADDRESS = "https://games.example/lights/"

_clients = count()


@lru_cache(maxsize=8)
def _parsed(html):
    soup = BeautifulSoup(html, "html.parser")
    for hidden in soup.find_all(inert=True) + soup.find_all(class_=["lo-banner", "lo-badge"]):
        hidden.extract()
    return soup


class FakePage:
    def __init__(self, widget, storage=None, link=None, user=None, portal=None, **hello):
        """Given a `portal`'s data, the page holds its answers back until `hear_portal`."""
        self.widget, self.storage = widget, {} if storage is None else storage
        self.client, self.number = f"page{next(_clients)}", 0
        self.html, self.link, self.calls, self.timers, self.told = "", dict(link or {}), [], [], []
        self.portal, self.rows, self.submitted = portal or {}, [], []
        self.unheard = None if portal is None else []
        self.now, self.depth = 0, None  # the page's clock in milliseconds, and the screen's depth
        self.is_deaf = False
        widget.send = self._receive
        self.greet(user, **hello)

    def greet(self, user=None, **hello):
        account = {"kind": "member", "id": user, "name": user} if user else {"kind": "local"}
        usual = {"account": account, "items": dict(self.storage), "durable": True}
        self.send(type="hello", **usual | {"link": self.link, "address": ADDRESS} | hello)

    def visit(self, link):
        """The browser's Back or Forward."""
        self.link = link
        self.send(type="visit", link=link)

    def _receive(self, frame):
        frame = json.loads(json.dumps(frame, ensure_ascii=False).encode())
        if self.is_deaf:
            return
        self.html = frame["html"] or self.html
        self.calls += frame["calls"]

    def deliver(self, content):
        self.widget._handle_custom_msg(content, [])

    def send(self, **body):
        self.number += 1
        self.deliver({"client": self.client, "number": self.number, "body": body})
        while self.calls:
            call = self.calls.pop(0)
            is_to_come = call["name"] == "clock" and call["arguments"][0] > self.now
            if call["name"] == "sleep" or is_to_come:
                self.timers.append(call)
                continue
            if call["name"] == "mesa" and self.unheard is not None:
                self.unheard.append(call)
                continue
            result = self._run(call["name"], *call["arguments"])
            if "id" in call:
                self.send(type="reply", id=call["id"], result=result)

    def hear_portal(self):
        self.calls, self.unheard = self.unheard, None
        self.send(type="woke")

    def fire_timers(self):
        timers, self.timers = self.timers, []
        for call in timers:
            if call["name"] == "clock":
                self.now = max(self.now, *call["arguments"])
            self.send(type="reply", id=call["id"], result=self.now)

    def _run(self, name, *arguments):
        match name, arguments:
            case "clock", _:
                return self.now
            case "store", (key, text):
                self._store(key, text)
            case "swap", (key, expected, text):
                if self.storage.get(key) == expected:
                    self._store(key, text)
                return [self.storage.get(key), True]
            case "mesa", ("member", user, "data.getItem", key):
                return self.portal.get((user, key))
            case "mesa", ("member", user, "data.setItem", key, text):
                self.portal[user, key] = text
                return {"success": True}
            case "mesa", (_, user, "leaderboard.submit", entry):
                self.submitted.append((user, entry["key"], entry["displayValue"]))
                return {"success": True}
            case "mesa", (_, _, "leaderboard.get" | "leaderboard.getTop", _):
                return {"entries": self.rows}
            case "mesa", (_, _, "data.getItem", key):
                return self.storage.get(f"mesa_local_{key}")
            case "mesa", (_, _, "data.setItem", key, text):
                self._store(f"mesa_local_{key}", text)
                return {"success": True}
            case "speak", (code,):
                self.language = code
            case "setLink", (link, depth):
                self.depth = depth
                self.link = {name: value for name, value in link.items() if value}
            case _:
                self.told.append((name, *arguments))
        return None

    def _store(self, key, text):
        if text is None:
            self.storage.pop(key, None)
        else:
            self.storage[key] = text

    @property
    def soup(self):
        """What is on screen, less anything behind a dialog."""
        return _parsed(self.html)

    @property
    def scene(self):
        return unescape(re.search(r'data-scene="(.*?)"', self.html)[1])

    @property
    def text(self):
        return " ".join(self.soup.get_text(" ").split())

    def button(self, name):
        """By its whole name, or by the part before a comma; None if there is none."""
        for button in self.soup.find_all("button"):
            label = button.get("aria-label") or button.get_text()
            if label == name or label.startswith(f"{name},"):
                return button
        return None

    def click(self, *names, text=""):
        """`text` is what the page brings back from a button's errand."""
        for name in names:
            button = self.button(name)
            assert button, f"no button {name!r} among: {self.text}"
            self.send(type="act", key=button["data-action"], scene=self.scene, text=text)

    def press(self, *cells):
        for row, column in cells:
            self.send(type="act", key=f"cell:{row}:{column}", scene=self.scene)

    def clear(self, board):
        self.press(*solve(board).cells)

    @property
    def board(self):
        return self.widget.stage.frame().board

    @property
    def saved(self):
        return json.loads(self.storage.get("mesa_local_lightsout.progress", "{}"))
