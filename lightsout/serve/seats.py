"""Starts each visitor's game in a kernel of its own, and frees the seats of those who have gone."""

import asyncio
import json
import logging
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic

from lightsout.paths import project_folder
from lightsout.serve.kernels import Kernel, KernelEnded, Launcher
from lightsout.serve.levels import Edition, ServedLevels

# Together they stay under the 30 s after which the page says that the start is slow.
QUEUE_SECONDS = 15
START_SECONDS = 10

CLAIM_SECONDS = 5  # for a page to show that a browser runs it; a crawler or a preview never does
ARRIVAL_SECONDS = 60  # for it then to load its scripts and connect
RECONNECT_SECONDS = 15  # for a dropped connection to come back

_STARTS_AT_ONCE = 4  # more would be no quicker, and would slow the clicks of those who are playing

_log = logging.getLogger(__name__)


@dataclass
class Seat:
    kernel: Kernel
    levels: Edition  # held, so that its files stay for as long as the kernel may read them
    output: object  # of the notebook
    deadline: float
    idle_seconds: float
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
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
    def __init__(self, launcher: Launcher, levels: ServedLevels, limit: int, idle: float) -> None:
        """A player who does nothing for `idle` seconds loses their seat."""
        self.levels, self.limit = levels, limit
        self._launcher, self._idle_seconds = launcher, idle
        self._seats: dict[str, Seat] = {}
        self._arriving = 0  # who count too, so that a crowd cannot all take the last seat
        self._turns = asyncio.Semaphore(_STARTS_AT_ONCE)
        self._is_closed = self._start_failed = False

    @property
    def taken(self) -> int:
        return len(self._seats) + self._arriving

    @property
    def problems(self) -> list[str]:
        """What is wrong now, in words that anyone may read."""
        failure = "the latest game could not be started; see the server's log"
        return [*filter(None, [self.levels.problem, failure if self._start_failed else ""])]

    async def take(self, has_left: Callable[[], bool]) -> Seat | None:
        """A visitor's seat, or None if they cannot have a game soon."""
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
                seat = await self._start()
        except OSError as error:
            _log.error("A visitor got the full page, as their game did not start: %s", error)
            self._start_failed = True
            return None
        finally:
            self._arriving -= 1
        self._seats[seat.id], self._start_failed = seat, False
        if has_left():
            self.free(seat)
        return seat

    async def _start(self) -> Seat:
        kernel, levels = await self._launcher.launch(), self.levels.edition
        request = str(project_folder("voila") / "game.ipynb"), levels.settings.to_environment()
        try:
            output = await asyncio.wait_for(kernel.ask(json.dumps(request).encode()), START_SECONDS)
        except TimeoutError:
            cause = f"did not answer in {START_SECONDS} s"
        except KernelEnded:
            cause = "ended before the game was shown"
        else:
            deadline = monotonic() + CLAIM_SECONDS
            return Seat(kernel, levels, json.loads(output), deadline, self._idle_seconds)
        kernel.stop()
        raise OSError(f"its kernel {cause}")

    def find(self, seat_id: str) -> Seat | None:
        """None if its game no longer runs. A seat whose kernel has died is freed."""
        if (seat := self._seats.get(seat_id)) and seat.kernel.has_ended:
            _log.error("A player's kernel has died; their page will start another")
            self.free(seat)
        return self._seats.get(seat_id)

    def free(self, seat: Seat) -> None:
        del self._seats[seat.id]
        seat.kernel.stop()
        for hang_up in list(seat.hang_ups):
            hang_up()

    def sweep(self) -> None:
        """Free the seats that are overdue or dead."""
        for seat in filter(None, map(self.find, list(self._seats))):
            if seat.deadline < monotonic():
                self.free(seat)

    async def close(self) -> None:
        """Turn away those who wait, and end every game."""
        self._is_closed = True
        while self._arriving:
            await asyncio.sleep(0.01)
        for seat in list(self._seats.values()):
            self.free(seat)
