"""Sends scores to the leaderboards when they rise, until the portal takes them."""

from collections import Counter
from collections.abc import Callable

from lightsout.mesa.page import sleep
from lightsout.mesa.sdk import Mesa, MesaError, Score, back_off
from lightsout.mesa.storage import AccountStorage
from lightsout.play import race
from lightsout.play.progress import Progress

TOTAL_BOARD = "default"

_NOTE = "ranked"
_REFUSALS = 4  # after which a score waits for the next visit, or until it rises


def scores_in(progress: Progress) -> dict[str, Score]:
    """Every score that a save holds, by its leaderboard, whichever device it was won on."""
    total = progress.total_score
    scores = {TOTAL_BOARD: Score(total, f"{total:,}")} if total else {}
    for tier, day, milliseconds in race.day_times(progress):
        scores[f"race-{tier}-{day}"] = race_score(milliseconds)
    return scores


def race_score(milliseconds: int) -> Score:
    return Score(race.rank_value(milliseconds), race.clock_text(milliseconds))


class ScoreSender:
    def __init__(self, mesa: Mesa, notes: AccountStorage) -> None:
        self._mesa, self._notes = mesa, notes
        self._taken = notes.get(_NOTE, dict[str, int]) or {}
        self._best: dict[str, Score] = {}
        self._refusals: Counter[tuple[str, Score]] = Counter()
        self._is_sending = False
        self.watchers: dict[str, Callable[[], None]] = {}  # called when a board takes a score

    def offer(self, scores: dict[str, Score]) -> None:
        """The player's scores on some leaderboards; those that are news get submitted."""
        for board, score in scores.items():
            self._best[board] = max(score, self._best.get(board, score))
        if self._mesa.account.kind == "member" and not self._is_sending and self._news():
            self._mesa.page.start(self._send())

    def _news(self) -> list[tuple[str, Score]]:
        return [
            (board, score)
            for board, score in self._best.items()
            if score.value > self._taken.get(board, -1) and self._refusals[board, score] < _REFUSALS
        ]

    async def _send(self) -> None:
        self._is_sending, pauses = True, back_off()
        while news := self._news():
            taken = [await self._submit(board, score) for board, score in news]
            if not all(taken):
                await sleep(next(pauses))
        self._is_sending = False

    async def _submit(self, board: str, score: Score) -> bool:
        try:
            await self._mesa.submit(board, score)
        except MesaError as error:
            self._refusals[board, score] += error.is_refusal
            return False
        self._taken[board] = score.value
        self._notes.put(_NOTE, {key: n for key, n in self._taken.items() if key in self._best})
        if watcher := self.watchers.get(board):
            watcher()
        return True
