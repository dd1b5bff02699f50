"""Starts each visitor's game in a kernel of its own, and frees the seats of those who have gone."""

import asyncio
import logging
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from time import monotonic

from lightsout.formats.settings import Settings
from lightsout.serve.kernels import Kernel
from lightsout.serve.levels import Edition, ServedLevels

QUEUE_SECONDS = 15  # with a start's own limit, under the 30 s after which the page says it is slow
CLAIM_SECONDS = 5  # for a page to show that a browser runs it; a crawler or a preview never does
ARRIVAL_SECONDS = 60  # for it then to load its scripts and connect
RECONNECT_SECONDS = 15  # for a dropped connection to come back

_STARTS_AT_ONCE = 4  # more would be no quicker, and would slow the clicks of those who are playing
_CHECKS = 20  # kernels in one sweep; asking hundreds whether they live would hold up clicks

_log = logging.getLogger(__name__)


@dataclass
class Seat:
    id: str  # its kernel's
    kernel: Kernel
    levels: Edition  # held, so that its files stay for as long as the kernel may read them
    deadline: float
    idle_seconds: float
    is_claimed: bool = False
    hang_ups: set[Callable[[], None]] = field(default_factory=set)  # one for each connection

    def claim(self) -> None:
        """Only the first claim counts, so asking again keeps no seat for ever."""
        if not self.is_claimed:
            self.is_claimed, self.deadline = True, monotonic() + ARRIVAL_SECONDS

    def keep(self) -> None:
        """Its player is active."""
        self.is_claimed, self.deadline = True, monotonic() + self.idle_seconds

    def connect(self, hang_up: Callable[[], None]) -> None:
        self.hang_ups.add(hang_up)
        self.keep()

    def disconnect(self, hang_up: Callable[[], None]) -> None:
        if self.hang_ups == {hang_up}:
            self.deadline = monotonic() + RECONNECT_SECONDS
        self.hang_ups.discard(hang_up)


class Seats:
    def __init__(
        self,
        start_game: Callable[[str, Settings], Awaitable[tuple[Kernel, str]]],
        levels: ServedLevels,
        limit: int,
        idle_seconds: float,
    ) -> None:
        self.levels, self.limit = levels, limit
        self._start_game, self._idle_seconds = start_game, idle_seconds
        self.occupied: dict[str, Seat] = {}
        self._arriving = 0  # who count too, so that a crowd cannot all take the last seat
        self._unchecked: list[str] = []
        self._turns = asyncio.Semaphore(_STARTS_AT_ONCE)
        self._is_closed = self._start_failed = False

    @property
    def taken(self) -> int:
        return len(self.occupied) + self._arriving

    @property
    def problems(self) -> list[str]:
        """What is wrong now, in words that anyone may read."""
        failure = "the latest game could not be started; see the server's log"
        return [*filter(None, [self.levels.problem, failure if self._start_failed else ""])]

    async def take(self, has_left: Callable[[], bool]) -> str | None:
        """The rest of a visitor's page, or None if they cannot have a game soon."""
        deadline = monotonic() + QUEUE_SECONDS
        self._arriving += 1
        try:
            await self.levels.refresh()
            async with self._turns:
                if self._is_closed or has_left():
                    return None
                if monotonic() > deadline:
                    _log.warning(
                        "A visitor got the full page after %d s in the queue", QUEUE_SECONDS
                    )
                    return None
                kernel_id, levels = str(uuid.uuid4()), self.levels.edition
                kernel, page = await self._start_game(kernel_id, levels.settings)
        except Exception as error:
            _log.error("A visitor got the full page, as their game did not start: %s", error)
            self._start_failed = True
            return None
        finally:
            self._arriving -= 1
        seat = Seat(kernel_id, kernel, levels, monotonic() + CLAIM_SECONDS, self._idle_seconds)
        self.occupied[kernel_id], self._start_failed = seat, False
        if has_left():
            self.free(seat)
        return page

    def free(self, seat: Seat) -> None:
        if self.occupied.pop(seat.id, None):
            seat.kernel.stop()
            for hang_up in list(seat.hang_ups):
                hang_up()

    async def check(self, kernel_id: str) -> None:
        """Free a seat if its kernel has died."""
        if (seat := self.occupied.get(kernel_id)) and not await seat.kernel.is_alive():
            _log.error("A player's kernel has died; their page will start another")
            self.free(seat)

    async def sweep(self) -> None:
        """Free the seats that are overdue or dead."""
        for seat in [seat for seat in self.occupied.values() if seat.deadline < monotonic()]:
            self.free(seat)
        unchecked = self._unchecked or list(self.occupied)
        self._unchecked = unchecked[_CHECKS:]
        for kernel_id in unchecked[:_CHECKS]:
            await self.check(kernel_id)

    async def close(self) -> None:
        """Turn away those who wait, and end every game."""
        self._is_closed = True
        while self._arriving:
            await asyncio.sleep(0.01)
        for seat in list(self.occupied.values()):
            self.free(seat)
