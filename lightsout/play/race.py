"""A race: several boards against one clock. Time is an argument here, in milliseconds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self, TypeAlias
from zlib import crc32

from lightsout.board import Board
from lightsout.play.progress import Progress

Splits: TypeAlias = tuple[int, ...]  # the clock at the end of each board, such as (8200, 21900)

LONGEST = 10**9 - 1  # the clock stops here, after eleven days


@dataclass(frozen=True)
class Race:
    boards: tuple[Board, ...]
    started: int  # since the epoch, so that no reload can set the clock back
    splits: Splits = ()

    @property
    def is_finished(self) -> bool:
        return len(self.splits) >= len(self.boards)

    @property
    def stage(self) -> int:
        """The index of the board in play; at the finish, of the last."""
        return min(len(self.splits), len(self.boards) - 1)

    def clock(self, now: int) -> int:
        latest = self.splits[-1] if self.splits else 0
        return latest if self.is_finished else min(max(now - self.started, latest), LONGEST)

    def with_board_cleared(self, now: int) -> Self:
        return replace(self, splits=(*self.splits, self.clock(now)))


def bundle_of_day(day: date, count: int) -> int:
    return day.toordinal() % count


def fingerprint(boards: Sequence[Board]) -> str:
    """Ties a time to the boards that it was set on."""
    return f"{crc32(repr(list(boards)).encode()):08x}"


def rank_value(milliseconds: int) -> int:
    """Larger for faster, which is how both leaderboards and progress choose the better."""
    return LONGEST - milliseconds


def with_record(progress: Progress, tier: str, splits: Splits) -> Progress:
    """One text holds the whole run, so that a merge never mixes the splits of two runs."""
    text = f"{rank_value(splits[-1]):09} {' '.join(map(str, splits))}"
    return progress.merge(Progress({"races": {tier: text}}))


def record(progress: Progress, tier: str) -> Splits:
    """The player's fastest race of a tier, on any day; empty if there is none."""
    words = str(progress.section("races").get(tier, "")).split()[1:]
    return tuple(map(int, words)) if all(w.isdecimal() and len(w) < 10 for w in words) else ()


def clock_text(milliseconds: int, *, tenths: bool = True) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes}:{rest // 1000:02}" + (f".{rest % 1000 // 100}" if tenths else "")
