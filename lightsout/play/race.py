"""A race: several boards against one clock. Time is an argument here, in milliseconds."""

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Self, TypeAlias

from lightsout.board import Board
from lightsout.play.attempt import Attempt, BoardMove
from lightsout.play.progress import Progress

Splits: TypeAlias = tuple[int, ...]  # the clock at the end of each board, such as (8200, 21900)

LONGEST = 10**9 - 1  # the clock stops here, after eleven days
DAYS_KEPT = 7  # for which a save knows the best time of each tier

_DAY_BEST = re.compile(r"([a-z]+)[0-9] ([0-9]{4}-[0-9]{2}-[0-9]{2}) ([0-9]{9}) ")  # slot and text


@dataclass(frozen=True)
class Race:
    boards: tuple[Board, ...]
    started: int  # since the epoch, so that no reload can set the clock back
    splits: Splits = ()
    attempts: tuple[Attempt, ...] = ()  # one for each board that has been begun

    @property
    def is_over(self) -> bool:
        return len(self.splits) >= len(self.boards)

    @property
    def stage(self) -> int:
        """The index of the board in play; at the finish, of the last."""
        return min(len(self.splits), len(self.boards) - 1)

    @property
    def attempt(self) -> Attempt:
        begun = self.attempts[self.stage :]
        return begun[0] if begun else Attempt.begin(self.boards[self.stage])

    @property
    def board(self) -> Board:
        return self.boards[-1].goal if self.is_over else self.attempt.board

    def clock(self, now: int) -> int:
        latest = self.splits[-1] if self.splits else 0
        return latest if self.is_over else min(max(now - self.started, latest), LONGEST)

    def push(self, move: BoardMove, now: int) -> Self:
        attempt = self.attempt.push(move)
        splits = (*self.splits, self.clock(now)) if attempt.is_won else self.splits
        return replace(self, splits=splits, attempts=(*self.attempts[: self.stage], attempt))

    def with_board_reset(self) -> Self:
        return replace(self, attempts=self.attempts[: self.stage])


def rank_value(milliseconds: int) -> int:
    """Larger for faster, which is how both leaderboards and progress choose the better."""
    return LONGEST - milliseconds


def as_save(tier: str, day: date, boards: str, splits: Splits) -> Progress:
    """A run on `day`'s race, whose fingerprint is `boards`. A merge keeps it if it is the fastest.

    One text holds the whole run, so that a merge never mixes the splits of two runs. A save never
    loses a key, so the days take turns in a fixed number of slots. There the text begins with the
    day, which makes a merge prefer the later day, and then the faster run.
    """
    run = f"{rank_value(splits[-1]):09} {' '.join(map(str, splits))}"
    return Progress({"races": {tier: run}, "days": {_slot(tier, day): f"{day} {run} {boards}"}})


def record(progress: Progress, tier: str) -> Splits:
    """The player's fastest race of a tier, on any day; empty if there is none."""
    return _splits(str(progress.section("races").get(tier, "")).split()[1:])


def day_best(progress: Progress, tier: str, day: date, boards: str) -> Splits | None:
    """The fastest run on `day`'s race: empty if there was none, None if the save cannot tell."""
    days = progress.section("days")
    if record(progress, tier) and not any(slot.startswith(tier) for slot in days):
        return None  # the first release kept no days
    words = str(days.get(_slot(tier, day), "")).split()
    if not words or words[0] < str(day):
        return ()
    return _splits(words[2:-1]) if (words[0], words[-1]) == (str(day), boards) else None


def day_times(progress: Progress) -> list[tuple[str, str, int]]:
    """The tier, the day and the time of every day's best in a save."""
    found = (_DAY_BEST.match(f"{slot} {text}") for slot, text in progress.section("days").items())
    return [(best[1], best[2], LONGEST - int(best[3])) for best in found if best]


def _slot(tier: str, day: date) -> str:
    return f"{tier}{day.toordinal() % DAYS_KEPT}"


def _splits(words: list[str]) -> Splits:
    return tuple(map(int, words)) if all(w.isdecimal() and len(w) < 10 for w in words) else ()


def gap(milliseconds: int, rival: int) -> float:
    """The seconds between two times as `clock_text` shows them, so that the figures add up."""
    return (milliseconds // 100 - rival // 100) / 10


def clock_text(milliseconds: int, *, tenths: bool = True) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes}:{rest // 1000:02}" + (f".{rest % 1000 // 100}" if tenths else "")
