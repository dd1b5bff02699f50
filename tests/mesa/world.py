"""A portal and browsers on a simulated clock, with faults drawn from a seed."""

import heapq
import json
import random
from functools import partial
from itertools import count

from lightsout.mesa.page import Page
from lightsout.mesa.sdk import Account, Mesa
from lightsout.mesa.storage import AccountStorage, Device, hand_over_notes
from lightsout.mesa.sync import PROGRESS_KEY, Sync, hand_over_progress
from lightsout.play.progress import Progress

ADA, BEN = Account("member", "ada", "Ada"), Account("member", "ben", "Ben")
CODES = ["timeout", "rate_limited", "quota_exceeded", "network_error"]


class World:
    def __init__(self, seed=0, fault_rate=0.0):
        self.random, self.fault_rate = random.Random(seed), fault_rate
        self.now, self._events, self._order = 0.0, [], count()
        self.portal, self.submitted, self.writes = {}, [], 0
        self.refusal, self.requests = None, 0  # an error code that every request gets
        self.late_by = 0  # seconds after which the next write lands, although it has timed out

    def later(self, seconds, event):
        heapq.heappush(self._events, (self.now + seconds, next(self._order), event))

    def run(self, seconds):
        end = self.now + seconds
        while self._events and self._events[0][0] <= end:
            self.now, _, event = heapq.heappop(self._events)
            event()
        self.now = end

    @property
    def is_quiet(self):
        return not self._events

    def stars(self, account=ADA):
        return json.loads(self.portal.get((account.id, PROGRESS_KEY), "{}")).get("stars", {})

    def request(self, reply, user, method, *arguments):
        """A request may be refused, or carried out with its reply lost."""
        self.requests += 1
        if self.refusal:
            return self.later(0.1, lambda: reply({"error": {"code": self.refusal}}))
        if self.late_by and method == "data.setItem":
            self.later(self.late_by, lambda: self._carry_out(user, method, *arguments))
            self.late_by = 0
            return self.later(5, lambda: reply({"error": {"code": "timeout"}}))
        fault = self.random.random() < self.fault_rate and self.random.choice(["refused", "lost"])
        error = {"error": {"code": self.random.choice(CODES)}}

        def arrive():
            result = error if fault == "refused" else self._carry_out(user, method, *arguments)
            delay = 5 if fault == "lost" else self.random.uniform(0, 0.5)
            self.later(delay, lambda: reply(error if fault else result))

        return self.later(self.random.uniform(0, 0.5), arrive)

    def _carry_out(self, user, method, *arguments):
        if method == "data.getItem":
            return self.portal.get((user, arguments[0]))
        if method == "data.setItem":
            self.portal[user, arguments[0]] = arguments[1]
            self.writes += 1
        else:
            self.submitted.append(arguments[0])
        return {"success": True}


class OfficialSdk:
    """A write waits 1 s for a later one on its key, then goes to whoever is signed in by then."""

    def __init__(self, world):
        self.world, self.user, self.waiting = world, None, {}

    def call(self, reply, method, *arguments):
        if method != "data.setItem":
            self.world.request(reply, self.user, method, *arguments)
            return
        key = arguments[0]
        if overtaken := self.waiting.get(key):
            self.world.later(0, lambda: overtaken({"superseded": True}))
        self.waiting[key] = reply

        def send():
            if self.waiting.get(key) is reply:
                self.world.request(self.waiting.pop(key), self.user, method, *arguments)

        self.world.later(1, send)


class Tab:
    """`storage` is the browser's; tabs of one browser share it."""

    def __init__(self, world, storage, account=ADA, durable=True):
        self.world, self.storage, self.problems = world, storage, []
        self.page, self.sdk = Page(), OfficialSdk(world)
        self.device = Device(self.page, {}, durable)
        self.sync = None
        self.sign_in(account)

    def sign_in(self, account):
        """The page says hello as another player."""
        self.page.cancel_all()
        self.sdk.user = account.id
        self.device.reconnect(dict(self.storage), self.device.durable)
        if self.sync:
            self.sync.stop()
        adopted = []
        if account.kind == "member":
            hand_over_progress(self.device, account)
            adopted = hand_over_notes(self.device, account)
        self.mesa = Mesa(self.page, account)
        self.notes = AccountStorage(self.device, self.mesa, adopted)
        self.sync = Sync(self.device, self.mesa, self.problems.append)
        self.sync.start()
        self.pump()

    def win(self, level, stars):
        self.sync.record(Progress().with_stars(level, stars))
        self.pump()

    def wake(self):
        self.sync.refresh()
        self.pump()

    def close(self):
        self.page.cancel_all()

    def pump(self):
        for call in self.page.take_calls():
            reply = partial(self._answer, call.get("id"))
            match call["name"], call["arguments"]:
                case "sleep", (seconds,):
                    self.world.later(seconds, reply)
                case "mesa", (_, _, *rest):
                    self.sdk.call(reply, *rest)
                case "store", (key, text):
                    self._store(key, text)
                case "swap", (key, expected, text):
                    if self.storage.get(key) == expected:
                        self._store(key, text)
                    reply([self.storage.get(key), self.device.durable])

    def _answer(self, call_id, result=None):
        self.page.answer(call_id, result)
        self.pump()

    def _store(self, key, text):
        if text is None:
            self.storage.pop(key, None)
        else:
            self.storage[key] = text
