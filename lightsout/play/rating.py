"""A player's practice rating, and how a save holds it so that any copies merge.

Ratings are on Elo's scale: 400 points over a board's own rating give odds of ten to one.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from math import exp, log, pi, sqrt
from typing import NamedTuple, Self
from zlib import crc32

from lightsout.play.progress import Progress

GOOD_STARS = 2  # a win with as many, and no hint, is a good win
AIM = 0.75  # the share of good wins that boards are chosen for
LOWEST, HIGHEST = 100, 3000
LANES, RESULTS_KEPT = 16, 24

_POINTS = 400 / log(10)  # for each unit of log odds
_FIRST_DOUBT, _LEAST_DOUBT = 300, 80
_SETTLED_DOUBT = 120

_RESULT = re.compile(r" ([0-9]{1,10}),([0-9]{1,4}),([0-4])")
_LANE = re.compile(
    rf"([0-9]{{10}}) ([0-9]{{1,4}}) ([0-9]{{1,3}}) ([0-9]{{1,9}}) ([0-9]{{1,10}})"
    rf"(?:{_RESULT.pattern}){{0,{RESULTS_KEPT}}}"
)
_FOLDED = re.compile(rf"([0-9]{{10}}) ([0-9]{{1,9}})((?: [0-9]{{1,10}}){{{LANES}}})")


class RatedOutcome(IntEnum):
    """How a first attempt stands. Where two devices disagree, the later in this list holds."""

    BEGUN = 0
    ABANDONED = 1  # another board was dealt meanwhile; this counts as lost
    HINTED = 2  # this does not count
    WON = 3
    LOST = 4


class RatedTry(NamedTuple):
    """Names an attempt: when it began, in seconds, and the rating of its board."""

    time: int
    difficulty: int

    @property
    def author(self) -> int:
        """The first lane of the device that began it."""
        return self.time % LANES


@dataclass(frozen=True)
class Rating:
    """A belief about a player: `points`, give or take `doubt`, after so many `boards`."""

    points: int = 800
    doubt: int = _FIRST_DOUBT
    boards: int = 0

    @property
    def is_settled(self) -> bool:
        return self.doubt <= _SETTLED_DOUBT

    @property
    def fitting(self) -> int:
        """The rating of a board that this player wins well three times in four."""
        return round(self.points - _POINTS * log(AIM / (1 - AIM)))

    def after(self, difficulty: int, outcome: RatedOutcome) -> Self:
        """Update the belief as a normal one, much as Glicko does.

        The doubt stays whole until the first loss. Boards are chosen to be won, so an opening run
        of wins says only that the player is better, and an expert should not have to crawl up.

        >>> [Rating().after(609, end).points for end in (RatedOutcome.WON, RatedOutcome.LOST)]
        [917, 541]
        """
        if outcome in (RatedOutcome.BEGUN, RatedOutcome.HINTED):
            return self
        won, variance = outcome == RatedOutcome.WON, (self.doubt / _POINTS) ** 2
        damping = 1 / sqrt(1 + 3 * variance / pi**2)
        chance = 1 / (1 + exp(damping * (difficulty - self.points) / _POINTS))
        change = max(1, round(_POINTS * variance * damping * abs(won - chance)))
        if not (won and self.doubt == _FIRST_DOUBT):
            variance -= (variance * damping) ** 2 * chance * (1 - chance)
        points = min(max(self.points + (change if won else -change), LOWEST), HIGHEST)
        doubt = max(round(_POINTS * sqrt(variance)), _LEAST_DOUBT)
        return type(self)(points, doubt, self.boards + 1)


@dataclass(frozen=True)
class History:
    """The latest results, and `base`, the rating after all the earlier ones.

    A device writes its whole history as one text, into two of a fixed number of lanes. The text
    begins with `revision`, one more than any that the device has seen, so a merge keeps a lane's
    latest, and of two strangers in one lane the longer history. Reading pools the lanes' results
    and plays them, in order of time, onto the base that has seen most boards. That depends on the
    lanes alone, and so not on the order in which saves met.

    A result that arrives late may be older than some in the base, and must still count. So its
    time also names its author, and `folded` says for each author how far the base has come.
    """

    base: Rating = field(default_factory=Rating)
    folded: tuple[int, ...] = (0,) * LANES
    results: Mapping[RatedTry, RatedOutcome] = field(default_factory=dict)
    revision: int = 0

    @classmethod
    def of(cls, progress: Progress) -> Self:
        texts = progress.section("practice")
        bases, revision = [(0, cls().folded, Rating().points, _FIRST_DOUBT)], 0
        results: dict[RatedTry, RatedOutcome] = {}
        for name in map(str, range(LANES)):
            if not (lane := _LANE.fullmatch(str(texts.get(name)))):
                continue
            written, points, doubt, boards, latest = map(int, lane.groups()[:5])
            # An earlier release kept one time for all authors.
            marks = _FOLDED.fullmatch(str(progress.section("practice-folded").get(name)))
            is_current = marks and (int(marks[1]), int(marks[2])) == (written, boards)
            folded = (
                tuple(map(int, marks[3].split())) if marks and is_current else (latest,) * LANES
            )
            bases.append((boards, folded, points, min(doubt, _FIRST_DOUBT)))
            revision = max(revision, written)
            for time, difficulty, outcome in _RESULT.findall(lane[0]):
                key = RatedTry(int(time), int(difficulty))
                results[key] = max(RatedOutcome(int(outcome)), results.get(key, RatedOutcome.BEGUN))
        boards, folded, points, doubt = max(bases)
        later = {key: results[key] for key in sorted(results) if key.time > folded[key.author]}
        return cls(Rating(points, doubt, boards), folded, later, revision)

    @property
    def ratings(self) -> list[Rating]:
        """The base, and then the rating after each result."""
        ratings = [self.base]
        for key, outcome in self.results.items():
            ratings.append(ratings[-1].after(key.difficulty, outcome))
        return ratings

    @property
    def rating(self) -> Rating:
        return self.ratings[-1]

    def new_key(self, now: int, difficulty: int, device: str) -> RatedTry:
        """It comes after all that are known, even on a device whose clock is behind."""
        time = max(now, 1 + max([*self.folded, *(key.time for key in self.results)]))
        return RatedTry(time + (_lanes(device)[0] - time) % LANES, difficulty)

    def with_outcomes(self, outcomes: Mapping[RatedTry, RatedOutcome]) -> Self:
        results = dict(sorted({**self.results, **outcomes}.items()))
        return replace(self, results=results, revision=self.revision + 1)

    def written(self, device: str) -> Progress:
        """What `device` adds to its save."""
        keys, folded = list(self.results), list(self.folded)
        spare = max(0, len(keys) - RESULTS_KEPT)
        for key in keys[:spare]:
            folded[key.author] = key.time
        base, names = self.ratings[spare], [str(lane) for lane in _lanes(device)]
        text = f"{self.revision:010} {base.points} {base.doubt} {base.boards} {max(folded)}"
        text += "".join(f" {k.time},{k.difficulty},{self.results[k]:d}" for k in keys[spare:])
        marks = " ".join(map(str, [f"{self.revision:010}", base.boards, *folded]))
        return Progress(
            {"practice": dict.fromkeys(names, text), "practice-folded": dict.fromkeys(names, marks)}
        )


def _lanes(device: str) -> tuple[int, int]:
    """With two lanes each, only one pair of devices in 120 can write over all of each other's."""
    step, first = divmod(crc32(device.encode()), LANES)
    return first, (first + 1 + step % (LANES - 1)) % LANES
