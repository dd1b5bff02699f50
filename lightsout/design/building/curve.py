"""A difficulty curve: the par and the simulated effort that a run of levels climbs through."""

from dataclasses import dataclass
from typing import ClassVar

from lightsout.design.random_streams import draws
from lightsout.errors import InputError
from lightsout.levels import MAX_PACK_LEVELS

MAX_SEED = 2**31 - 1
MAX_VARIATION = 3


@dataclass(frozen=True)
class Curve:
    """Levels whose par climbs through `clicks`, and simulated difficulty through `effort`.

    >>> Curve(clicks=(1, 9), effort=(1, 40)).par_aims(5)
    [1, 3, 5, 7, 9]
    """

    MOST_CLICKS: ClassVar[int] = 200
    MOST_EFFORT: ClassVar[int] = 500
    MOST_SYMMETRIC: ClassVar[int] = MAX_PACK_LEVELS

    clicks: tuple[int, int]
    effort: tuple[int, int]
    bend: float = 0.0
    variation: float = 0.0
    symmetric: int = 0
    seed: int = 1

    def __post_init__(self) -> None:
        for name, most in (("clicks", self.MOST_CLICKS), ("effort", self.MOST_EFFORT)):
            low, high = getattr(self, name)
            object.__setattr__(self, name, (low, high))
            if not 1 <= low <= high <= most:
                raise InputError(
                    f"{name} must be [low, high] within 1 to {most}, not [{low}, {high}]"
                )
        for name, least, most in (
            ("bend", -1, 1),
            ("variation", 0, MAX_VARIATION),
            ("symmetric", 0, self.MOST_SYMMETRIC),
            ("seed", 0, MAX_SEED),
        ):
            if not least <= getattr(self, name) <= most:
                raise InputError(f"{name} must be {least} to {most}, not {getattr(self, name)}")

    def at(self, span: tuple[int, int], step: float, length: int) -> float:
        """The point of `span` at `step`, which runs from 1 to `length`."""
        # Adding, multiplying and dividing round alike on every machine; powers need not.
        t = min(max((step - 1) / max(length - 1, 1), 0), 1)
        return span[0] + (span[1] - span[0]) * (t + self.bend * t * (t - 1))

    def effort_aims(self, length: int) -> list[float]:
        """The effort that each of `length` levels aims at."""
        return [self.at(self.effort, step, length) for step in range(1, length + 1)]

    def par_aims(self, length: int, *name: str) -> list[int]:
        """The par that each of `length` levels aims at. The first and last do not vary."""
        lots = draws(max(length - 2, 0), "variation", self.seed, *name).tolist()
        nudges = [0, *(self.variation * (lot % 2001 - 1000) / 1000 for lot in lots), 0][:length]
        pars = (self.at(self.clicks, step, length) + n for step, n in enumerate(nudges, 1))
        return [min(max(int(par + 0.5), self.clicks[0]), self.clicks[1]) for par in pars]


def eased(par: int, effort: float) -> tuple[int, float]:
    """What a breather aims at, in the place of a level with these aims."""
    return max(1, 3 * par // 5), effort / 2
