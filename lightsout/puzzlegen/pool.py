"""The puzzles of a run, gathered slot by slot, none of them twice."""

import hashlib
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from lightsout.puzzlegen.adapter import GameAdapter, Graded
from lightsout.puzzlegen.difficulty import Slot

# A slot is given up after this many hunts in a row that ran out of attempts, or that found only
# puzzles which the run has already.
MAX_FAILURES = 10
MAX_REPEATS = 200

_MAX_BATCH = 128


@dataclass
class Stock:
    """What has been found for one slot."""

    slot: Slot
    puzzles: list[Graded[Any]] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)  # candidates, by reason
    hunts: int = 0
    failures: int = 0
    repeats: int = 0
    problem: str = ""  # why the slot was given up


class Pool:
    def __init__(self, game: GameAdapter, seed: int, seen: set[Hashable]) -> None:
        """`seen` holds the identities of the run's puzzles, and grows."""
        self._game, self._seed, self._seen = game, seed, seen
        self.possible_scores = game.possible_scores()

    def fill(self, stock: Stock, count: int, advance: Callable[[], None] = lambda: None) -> None:
        """Hunt until the stock has `count` puzzles, or a problem. `advance` hears of each batch."""
        if not stock.slot.holds(self.possible_scores).any():
            lowest, highest = self.possible_scores[[0, -1]]
            stock.problem = (
                "the config's ranges and weights allow no such score "
                f"(theirs run from {lowest:.3f} to {highest:.3f})"
            )
        while not stock.problem and (missing := count - len(stock.puzzles)) > 0:
            # A batch grows with success, so that a hopeless slot wastes little, and with failure,
            # so that one stubborn puzzle has several cores.
            size = max(min(missing, 4 * len(stock.puzzles), _MAX_BATCH), 1)
            size = max(size, min(stock.failures + 1, MAX_FAILURES - stock.failures))
            seeds = [self._hunt_seed(stock.slot, stock.hunts + n) for n in range(size)]
            stock.hunts += size
            for puzzle, dropped in self._game.hunt(stock.slot, seeds):
                stock.dropped.update(dropped)
                if len(stock.puzzles) < count:
                    self._keep(stock, puzzle)
            stock.problem = _problem(stock)
            advance()

    def release(self, stock: Stock) -> None:
        """Let other slots have the puzzles of a stock that is being thrown away."""
        self._seen.difference_update(map(self._game.identity, stock.puzzles))

    def _keep(self, stock: Stock, puzzle: Graded[Any] | None) -> None:
        if puzzle is None:
            stock.failures += 1
        elif (identity := self._game.identity(puzzle)) in self._seen:
            stock.repeats += 1
            stock.failures = 0
            stock.dropped["repeated"] += 1
        else:
            self._seen.add(identity)
            stock.puzzles.append(puzzle)
            stock.failures = stock.repeats = 0

    def _hunt_seed(self, slot: Slot, number: int) -> int:
        text = f"{self._seed} {slot.low} {slot.high} {number}"
        return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def dropped_text(dropped: Counter[str]) -> str:
    """Such as `812 unsolvable, 40 too easy`."""
    return ", ".join(f"{count:,} {reason}" for reason, count in (+dropped).most_common())


def _problem(stock: Stock) -> str:
    if stock.repeats >= MAX_REPEATS:
        return (
            f"the last {stock.repeats} puzzles found were all in the run already, perhaps turned "
            "or mirrored; widen the config's ranges"
        )
    if stock.failures >= MAX_FAILURES:
        return (
            f"{stock.failures} puzzles in a row ran out of attempts (candidates: "
            f"{dropped_text(stock.dropped)}); raise max_attempts, or change the config's ranges"
        )
    return ""
