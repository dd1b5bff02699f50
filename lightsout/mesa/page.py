"""The player's browser page, whose functions Python can call and await.

Coroutines here are stepped by the page's replies, not by an event loop, and even their timers run
in the page. So there is no thread to race with, and a test can replay any order of events exactly.
"""

from collections.abc import Coroutine, Generator
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeAlias

Job: TypeAlias = Coroutine["Call", Any, None]


@dataclass(frozen=True)
class Call:
    """Awaiting it runs a function of the page, from `services.js`, and gives its result."""

    name: str
    arguments: tuple[object, ...] = ()

    def __await__(self) -> Generator["Call", Any, Any]:
        return (yield self)


def sleep(seconds: float) -> Call:
    return Call("sleep", (seconds,))


def clock(until: float = 0) -> Call:
    """Waits until the page's own clock shows `until`, and gives its reading, in milliseconds."""
    return Call("clock", (until,))


class Page:
    def __init__(self) -> None:
        self._outbox: list[dict[str, object]] = []
        self._waiting: dict[int, Job] = {}
        self._ids = count(1)

    def tell(self, name: str, *arguments: object) -> None:
        """Run a function of the page without waiting for it."""
        self._outbox.append({"name": name, "arguments": arguments})

    def start(self, job: Job) -> None:
        self._step(job, None)

    def answer(self, call_id: int, result: object) -> None:
        if job := self._waiting.pop(call_id, None):
            self._step(job, result)

    def cancel_all(self) -> None:
        """Forget every call under way, as when their replies may have been lost."""
        jobs, self._waiting = self._waiting, {}
        for job in jobs.values():
            job.close()

    def take_calls(self) -> list[dict[str, object]]:
        calls, self._outbox = self._outbox, []
        return calls

    def _step(self, job: Job, result: object) -> None:
        try:
            call = job.send(result)
        except StopIteration:
            return
        call_id = next(self._ids)
        self._waiting[call_id] = job
        self._outbox.append({"id": call_id, "name": call.name, "arguments": call.arguments})
