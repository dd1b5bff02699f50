"""A difficulty curve: the par, and a simulated measure, that a run of levels climbs through."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from lightsout.design.building.measures import SCALES, Aim, Measure
from lightsout.design.random_streams import draws
from lightsout.errors import InputError
from lightsout.packs import MAX_PACK_LEVELS

MAX_SEED = 2**31 - 1
MAX_VARIATION = 3
MAX_BITS = 2000
OPTIONS = ("bend", "variation", "symmetric", "seed")
_ANY_EFFORT = (1, 200)


@dataclass(frozen=True)
class Curve:
    """Levels whose par climbs through `clicks`, and whose boards aim at one measure.

    That is `surprisal` or `win_rate` where one is given, and else `effort`.

    >>> Curve(clicks=(1, 9), effort=(1, 40)).par_aims(5)
    [1, 3, 5, 7, 9]
    """

    MOST_CLICKS: ClassVar[int] = 200
    MOST_EFFORT: ClassVar[int] = 500
    MOST_SYMMETRIC: ClassVar[int] = MAX_PACK_LEVELS

    clicks: tuple[int, int]
    effort: tuple[int, int] = _ANY_EFFORT
    bend: float = 0.0
    variation: float = 0.0
    symmetric: int = 0
    seed: int = 1
    surprisal: tuple[float, float] | None = None  # in bits
    win_rate: tuple[int, int] | None = None  # the percentage won by sight, which falls

    def __post_init__(self) -> None:
        if self.surprisal and self.win_rate:
            raise InputError("a curve aims at surprisal or at win_rate, not at both")
        if self.aim != "effort":
            object.__setattr__(self, "effort", _ANY_EFFORT)
        limits = {"effort": (1, self.MOST_EFFORT), "surprisal": (0, MAX_BITS), "win_rate": (0, 100)}
        for name, (least, most) in {
            "clicks": (1, self.MOST_CLICKS),
            self.aim: limits[self.aim],
        }.items():
            first, last = getattr(self, name)
            object.__setattr__(self, name, (first, last))
            falls = name == "win_rate"
            low, high = (last, first) if falls else (first, last)
            if not least <= low <= high <= most:
                order = "[high, low]" if falls else "[low, high]"
                raise InputError(
                    f"{name} must be {order} within {least} to {most}, not [{first}, {last}]"
                )
        for name, least, most in (
            ("bend", -1, 1),
            ("variation", 0, MAX_VARIATION),
            ("symmetric", 0, self.MOST_SYMMETRIC),
            ("seed", 0, MAX_SEED),
        ):
            if not least <= getattr(self, name) <= most:
                raise InputError(f"{name} must be {least} to {most}, not {getattr(self, name)}")

    @property
    def aim(self) -> Measure:
        return "surprisal" if self.surprisal else "win_rate" if self.win_rate else "effort"

    @property
    def span(self) -> tuple[float, float]:
        """What the first and the last level aim at."""
        return self.surprisal or self.win_rate or self.effort

    @property
    def settings(self) -> dict[str, Any]:
        """The curve as a file states it, with None for the measures that it does not aim at."""
        measures: dict[str, Any] = {m: self.span if m == self.aim else None for m in SCALES}
        return {"clicks": self.clicks, **measures} | {name: getattr(self, name) for name in OPTIONS}

    def changes_from(self, old: "Curve") -> dict[str, Any]:
        """The settings that `retuned` needs to make this curve of `old`."""
        before = old.settings
        return {k: v for k, v in self.settings.items() if v is not None and v != before[k]}

    def retuned(self, **settings: Any) -> Self:
        """With other settings. A range for a measure makes the curve aim at that measure."""
        if len(aimed := [name for name in SCALES if settings.get(name)]) > 1:
            raise InputError(f"a curve aims at {aimed[0]} or at {aimed[1]}, not at both")
        cleared: dict[str, Any] = {"surprisal": None, "win_rate": None} if aimed else {}
        return replace(self, **cleared | settings)

    def at(self, span: tuple[float, float], step: float, length: int) -> float:
        """The point of `span` at `step`, which runs from 1 to `length`."""
        # Adding, multiplying and dividing round alike on every machine; powers need not.
        t = min(max((step - 1) / max(length - 1, 1), 0), 1)
        return span[0] + (span[1] - span[0]) * (t + self.bend * t * (t - 1))

    def aim_at(self, step: float, length: int) -> Aim:
        return Aim(self.aim, self.at(self.span, step, length))

    def par_aims(self, length: int, *name: str) -> list[int]:
        """The par that each of `length` levels aims at. The first and last do not vary."""
        lots = draws(max(length - 2, 0), "variation", self.seed, *name).tolist()
        nudges = [0, *(self.variation * (lot % 2001 - 1000) / 1000 for lot in lots), 0][:length]
        pars = (self.at(self.clicks, step, length) + n for step, n in enumerate(nudges, 1))
        return [min(max(int(par + 0.5), self.clicks[0]), self.clicks[1]) for par in pars]


def eased(par: int, aim: Aim) -> tuple[int, Aim]:
    """What a breather aims at, in the place of a level with these aims."""
    return max(1, 3 * par // 5), aim.eased()
