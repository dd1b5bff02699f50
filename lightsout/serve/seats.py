"""Counts the players, each of whom holds a kernel, and frees the kernels of those who have gone."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from lightsout.serve.games import Games

CLAIM_SECONDS = 5  # for a page to show that a browser runs it; a crawler or a preview never does
ARRIVAL_SECONDS = 60  # for it then to load its scripts and connect
RECONNECT_SECONDS = 15  # for a dropped connection to come back

_CHECKS = 20  # kernels in one sweep; asking hundreds whether they live would hold up clicks


class Seats:
    def __init__(self, games: Games, limit: int, idle_seconds: float) -> None:
        self._games, self.limit, self._idle_seconds = games, limit, idle_seconds
        self._arriving = 0
        self._connections: Counter[str] = Counter()
        self._deadlines: dict[str, float] = {}
        self._claimed: set[str] = set()
        self._unchecked: list[str] = []

    @property
    def taken(self) -> int:
        return len(self._games.running) + self._arriving

    @property
    def is_full(self) -> bool:
        return self.taken >= self.limit

    @contextmanager
    def held(self) -> Iterator[None]:
        """Holds a seat until its game runs, so that a crowd cannot all take the last one."""
        self._arriving += 1
        try:
            yield
        finally:
            self._arriving -= 1

    def claim(self, kernel_id: str) -> None:
        """Only the first claim counts, so asking again keeps no seat for ever."""
        if kernel_id not in self._claimed:
            self._claimed.add(kernel_id)
            self._deadlines[kernel_id] = monotonic() + ARRIVAL_SECONDS

    def connected(self, kernel_id: str) -> None:
        self.claim(kernel_id)
        self._connections[kernel_id] += 1
        self.active(kernel_id)

    def active(self, kernel_id: str) -> None:
        self._deadlines[kernel_id] = monotonic() + self._idle_seconds

    def disconnected(self, kernel_id: str) -> None:
        self._connections[kernel_id] -= 1
        if self._connections[kernel_id] <= 0:
            del self._connections[kernel_id]
            self._deadlines[kernel_id] = monotonic() + RECONNECT_SECONDS

    async def sweep(self) -> None:
        """Free the kernels that are overdue or dead."""
        now = monotonic()
        self._deadlines = {
            kernel_id: self._deadlines.get(kernel_id, now + CLAIM_SECONDS)
            for kernel_id in self._games.running
        }
        self._claimed &= self._deadlines.keys()
        overdue = [kernel_id for kernel_id, deadline in self._deadlines.items() if deadline < now]
        await asyncio.gather(*map(self._games.end, overdue))
        self._unchecked = self._unchecked or list(self._deadlines)
        batch, self._unchecked = self._unchecked[:_CHECKS], self._unchecked[_CHECKS:]
        for kernel_id in batch:
            await self._games.check(kernel_id)
