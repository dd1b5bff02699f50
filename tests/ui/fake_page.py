"""Stands in for the browser: drives a widget through its real messages, and reads its HTML."""

import json
import re
from copy import copy
from functools import lru_cache
from html import unescape
from itertools import count

from bs4 import BeautifulSoup

from lightsout import solve
from lightsout.ui.runtime.messages import Act

ADDRESS = "https://games.example/lights/"

HEIR_KEY = "lightsout.heir"

_CLICKS = "lightsout.unanswered."
_NOBODY_YET = object()
_clients = count()
# Parsing a whole screen takes longer than rendering it, so texts and buttons are found by pattern.
_HIDDEN = re.compile(
    r'<main[^>]* inert=.*</main>|<div class="lo-banner".*?</div>'
    r'|<span class="lo-badge".*?</span>',
    re.S,
)
_BUTTON = re.compile(r'<button(?:[^>]* aria-label="([^"]*)")?[^>]*>(.*?)</button>', re.S)
_TAG = re.compile("<[^>]*>")


def _visible(html):
    """What is on screen, less anything behind a dialog."""
    return _HIDDEN.sub("", html)


@lru_cache(maxsize=8)
def _parsed(html):
    return BeautifulSoup(html, "html.parser")


class FakePage:
    """One tab. `storage` is its browser's localStorage, and `portal` holds every account's data."""

    def __init__(self, widget, storage=None, link=None, user=None, portal=None, **hello):
        """Given a `portal`'s data, the page holds its answers back until `hear_portal`."""
        self.storage, self.link = {} if storage is None else storage, dict(link or {})
        self.portal, self.rows, self.submitted = {} if portal is None else portal, [], []
        self.unheard = None if portal is None else []
        self.now, self.depth = 0, None  # the page's clock in milliseconds, and the screen's depth
        self.tabs = [self]  # those that hear of each other's writes
        self._load(widget, user, **hello)

    def _load(self, widget, user, **hello):
        self.widget, self.client, self.number = widget, f"page{next(_clients)}", 0
        self.html, self.calls, self.timers, self.told = "", [], [], []
        self.user, self.is_deaf, self.is_cut, self.is_paused = _NOBODY_YET, False, False, False
        self._waiting, self._news = [], []  # messages held by a cut; other tabs' writes
        self._board = None
        widget.send = self._receive
        self.greet(user, **hello)

    def open_tab(self, link=None, widget=None):
        """Another tab of this browser, signed in as this one is."""
        tab = copy(self)
        tab.link, tab.unheard = dict(link or {}), None
        self.tabs.append(tab)
        tab._load(widget or type(self.widget)(), self.user)
        return tab

    def cut(self):
        """Nothing reaches Python until `mend`. Clicks, sign-ins and other tabs' writes queue up."""
        self._board, self.is_cut = self.board, True

    def mend(self):
        """The connection is back. If Python has gone meanwhile, the page reloads."""
        if self.is_paused:
            self.reload()
        elif self.is_cut:
            self.is_cut = False
            waiting, self._waiting = self._waiting, []
            for content in waiting:
                self.deliver(content)
            self.storage.pop(self._clicks_key, None)
            self._run_calls()
            self.greet(self.user)

    def pause(self):
        """The server frees this page's Python."""
        self.cut()
        self.is_paused = True

    def reload(self, widget=None):
        self._load(widget or type(self.widget)(), self.user)

    def close(self):
        self.pause()
        self.tabs.remove(self)

    def greet(self, user=None, heir=None, **hello):
        """Sign in as `user`, or out, or just say hello again. It does what client.js does."""
        is_another, self.user = user != self.user, user
        if user and is_another and HEIR_KEY not in self.storage:
            self._store(HEIR_KEY, user)
        heir = heir or self.storage.get(HEIR_KEY, "")
        if (heir or user) and (clicks := self._inherit("")):
            self._hello({"kind": "guest"}, clicks, "")
        if isinstance(hello.get("languages"), list):
            hello["languages"] = {"browser": hello["languages"]}
        account = {"kind": "member", "id": user, "name": user} if user else {"kind": "local"}
        self._hello(account, self._inherit(user or "") if is_another else [], heir, hello)
        self._run_calls()

    def _hello(self, account, clicks, heir, changes=()):
        items = {key: text for key, text in self.storage.items() if not key.startswith(_CLICKS)}
        usual = {"type": "hello", "account": account, "items": items, "durable": True}
        usual |= {"link": self.link, "address": ADDRESS, "unanswered": clicks, "heir": heir}
        self._keep_clicks(clicks)
        self.durable = (hello := usual | dict(changes))["durable"]
        self._post(hello)

    @property
    def _clicks_key(self):
        return _CLICKS + self.client

    def _keep_clicks(self, clicks):
        """As unanswered.js does."""
        scenes = {click["act"].get("scene") for click in clicks}
        self._take_clicks(lambda click: click["act"].get("scene") in scenes)
        if clicks and self.is_cut:
            kept = json.loads(self.storage.get(self._clicks_key, "[]"))
            self.storage[self._clicks_key] = json.dumps(kept + clicks)

    def _inherit(self, owner):
        return self._take_clicks(lambda click: click["owner"] == owner)

    def _take_clicks(self, is_wanted):
        taken = []
        for key in [k for k in self.storage if k.startswith(_CLICKS) and k != self._clicks_key]:
            clicks = json.loads(self.storage.pop(key))
            taken += filter(is_wanted, clicks)
            if rest := [click for click in clicks if not is_wanted(click)]:
                self.storage[key] = json.dumps(rest)
        return taken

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
        if body.get("type") == "act":
            stamp = "".join(re.findall(r'data-stamp="(\w+)"', self.html))
            click = {"owner": self.user or "", "link": self.link, "act": body, "stamp": stamp}
            self._keep_clicks([click])
        self._post(body)
        self._run_calls()

    def _post(self, body):
        self.number += 1
        content = {"client": self.client, "number": self.number, "body": body}
        (self._waiting.append if self.is_cut else self.deliver)(content)

    def _run_calls(self):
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
                self._post({"type": "reply", "id": call["id"], "result": result})
        for tab in [*self.tabs]:
            while tab._news:
                tab._hear(*tab._news.pop(0))

    def _hear(self, key, text):
        if key == HEIR_KEY and text and not self.user:
            self.greet(heir=text)
        else:
            self.send(type="stored", key=key, text=self.storage.get(key))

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
                else:
                    self._news.append((key, self.storage.get(key)))
                return [self.storage.get(key), self.durable]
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
        for tab in self.tabs:
            if tab is not self and self.storage.get(key) != text:
                tab._news.append((key, text))
        if text is None:
            self.storage.pop(key, None)
        else:
            self.storage[key] = text

    @property
    def soup(self):
        return _parsed(_visible(self.html))

    @property
    def scene(self):
        return unescape(re.search(r'data-scene="(.*?)"', self.html)[1])

    @property
    def text(self):
        return " ".join(unescape(_TAG.sub(" ", _visible(self.html))).split())

    def button(self, name):
        """By its whole name, or by the part before a comma; None if there is none."""
        return (html := self._button_html(name)) and _parsed(html).button

    def _button_html(self, name):
        for button in _BUTTON.finditer(_visible(self.html)):
            label = unescape(button[1] or _TAG.sub("", button[2]))
            if label == name or label.startswith(f"{name},"):
                return button[0]
        return None

    def click(self, *names, text=""):
        """`text` is what the page brings back from a button's errand."""
        for name in names:
            button = self._button_html(name)
            assert button, f"no button {name!r} among: {self.text}"
            key = unescape(re.search(r'data-action="(.*?)"', button)[1])
            self.send(type="act", key=key, scene=self.scene, text=text)

    def press(self, *cells):
        """Each is an index, or a row and a column."""
        for cell in cells:
            row, column = self.board.rules.layout.places[cell] if isinstance(cell, int) else cell
            self.send(type="act", key=f"cell:{row}:{column}", scene=self.scene)

    def hurry(self, *cells):
        """Press rows and columns of one board, with a frame only after the last."""
        for row, column in cells[:-1]:
            self.widget.stage.act(Act(f"cell:{row}:{column}", self.scene))
        self.press(*cells[-1:])

    def clear(self, board):
        self.press(*solve(board).cells)

    @property
    def board(self):
        return self._board if self.is_cut else self.widget.stage.frame().board

    @property
    def saved(self):
        return json.loads(self.storage.get("mesa_local_lightsout.progress", "{}"))
