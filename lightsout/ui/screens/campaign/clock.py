"""Counts a timed run's seconds by the page's own clock, so that a slow link stretches nothing."""

from collections.abc import Callable

from lightsout.mesa.page import Page, clock

_SECOND = 1000
_MOST_AT_ONCE = 3  # seconds; in a longer silence the player could not have played either


class RunClock:
    def __init__(self, page: Page, on_seconds: Callable[[int], None]) -> None:
        self._page, self._on_seconds = page, on_seconds
        self._round = 0  # a count that is not the latest does nothing more
        self._due: float | None = None  # when the next second ends, while the clock runs
        self._rest: float = _SECOND  # of the second in which it stopped

    def start(self) -> None:
        self.stop()
        self._page.start(self._count(self._round))

    def stop(self) -> None:
        self._round += 1
        if self._due is not None:
            due, self._due = self._due, None
            self._page.start(self._keep_rest(due))

    async def _keep_rest(self, due: float) -> None:
        """Or pausing again and again would stop time."""
        self._rest = min(max(due - await clock(), 0), _SECOND)

    async def _count(self, this_round: int) -> None:
        due = await clock()
        due += self._rest
        while this_round == self._round:
            self._due = due
            now = await clock(due)
            if this_round == self._round:
                seconds = 1 + int(max(now - due, 0) // _SECOND)
                self._due = due = due + seconds * _SECOND
                self._on_seconds(min(seconds, _MOST_AT_ONCE))
