"""Counts the players, each of whom holds a kernel, and frees the kernels of those who have gone."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

from tornado.web import HTTPError

ARRIVAL_SECONDS = 60  # for a page to load its scripts and connect
RECONNECT_SECONDS = 15  # for a dropped connection to come back


class Seats:
    def __init__(self, kernels: Any, limit: int, idle_seconds: float) -> None:
        self._kernels, self.limit, self._idle_seconds = kernels, limit, idle_seconds
        self._arriving = 0
        self._connections: Counter[str] = Counter()
        self._deadlines: dict[str, float] = {}

    @property
    def taken(self) -> int:
        return len(self._kernels.list_kernel_ids()) + self._arriving

    @contextmanager
    def held(self) -> Iterator[None]:
        """Holds a seat until its kernel exists, so that a crowd cannot all take the last one."""
        self._arriving += 1
        try:
            yield
        finally:
            self._arriving -= 1

    def connected(self, kernel_id: str) -> None:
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
            kernel_id: self._deadlines.get(kernel_id, now + ARRIVAL_SECONDS)
            for kernel_id in self._kernels.list_kernel_ids()
        }
        for kernel_id in list(self._deadlines):
            # Its player may free a kernel while we are at it.
            with suppress(KeyError, HTTPError):
                kernel = self._kernels.get_kernel(kernel_id)
                if self._deadlines[kernel_id] < now or not await kernel.is_alive():
                    await self._kernels.shutdown_kernel(kernel_id, now=True)
