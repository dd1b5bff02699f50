"""Stars for a run, and points for a level."""

from dataclasses import astuple, dataclass

from lightsout.errors import InputError

MAX_STARS = 3


@dataclass(frozen=True)
class Thresholds:
    """The efficiency, in whole percent, that a run must exceed to earn three or two stars."""

    three: int = 90
    two: int = 70

    def __post_init__(self) -> None:
        if not 0 <= self.two <= self.three < 100:
            raise InputError(
                "star thresholds must satisfy 0 ≤ two ≤ three < 100, "
                f"not two = {self.two} and three = {self.three}"
            )

    def spare(self, par: int) -> list[int | None]:
        """The most moves over par that still earn three stars, and two; None for no limit."""
        return [(100 * par - 1) // least - par if least else None for least in astuple(self)]


DEFAULT_THRESHOLDS = Thresholds()


def stars(
    moves: int, optimal: int, hints: int = 0, *, thresholds: Thresholds = DEFAULT_THRESHOLDS
) -> int:
    """Rate a win by its efficiency, optimal / moves. One hint allows 2 stars, and more 1.

    >>> stars(moves=11, optimal=10), stars(moves=10, optimal=10, hints=1)
    (3, 2)
    """
    if min(moves, optimal, hints) < 0:
        raise InputError("moves, optimal and hints cannot be negative")
    # Whole numbers keep a run of exactly 90% from rounding to either side of it.
    passed = sum(
        moves <= optimal or 100 * optimal > percent * moves
        for percent in (thresholds.two, thresholds.three)
    )
    return max(1, min(1 + passed, MAX_STARS - hints))


def score(level: int, size: int, states: int, stars: int) -> int:
    """Work out the points for a level's best stars."""
    if level < 1 or size < 4 or not 0 <= stars <= MAX_STARS:
        raise InputError("a score needs a level from 1, a size from 4, and 0 to 3 stars")
    return (level + 4) * (size - 3) * (2 if states == 3 else 1) * stars
