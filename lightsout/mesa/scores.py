"""Sends scores to the leaderboards when they rise, until the portal takes or refuses them."""

from collections.abc import Callable

from lightsout.mesa.account_storage import AccountStorage
from lightsout.mesa.page import sleep
from lightsout.mesa.sdk import Mesa, MesaError, Score, back_off

TOTAL_BOARD = "default"
_NOTE = "submitted"


class Scores:
    def __init__(self, mesa: Mesa, notes: AccountStorage) -> None:
        self._mesa, self._notes = mesa, notes
        self._acknowledged = notes.get(_NOTE, dict[str, int]) or {}
        self._best: dict[str, Score] = {}
        self._is_sending = False
        self.watchers: dict[str, Callable[[], None]] = {}  # called when a board takes a score

    def offer(self, best: dict[str, Score]) -> None:
        """The player's best on some leaderboards; those that are news get submitted."""
        self._best |= best
        if self._mesa.account.kind == "member" and not self._is_sending and self._news():
            self._mesa.page.start(self._send())

    def _news(self) -> list[tuple[str, Score]]:
        return [
            (board, score)
            for board, score in self._best.items()
            if board not in self._acknowledged or score.value > self._acknowledged[board]
        ]

    async def _send(self) -> None:
        self._is_sending, pauses = True, back_off()
        while news := self._news():
            failed = False
            for board, score in news:
                try:
                    await self._mesa.submit(board, score)
                except MesaError as error:
                    if not error.is_final:
                        failed = True
                        continue
                self._acknowledged[board] = score.value
                current = {b: v for b, v in self._acknowledged.items() if b in self._best}
                self._notes.put(_NOTE, current)
                if watcher := self.watchers.get(board):
                    watcher()
            if failed:
                await sleep(next(pauses))
        self._is_sending = False
