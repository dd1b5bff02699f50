"""What a playtest found in one set or pack: the tables that the tuner and a proposal draw on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
from babel.lists import format_list

from lightsout.board import Board
from lightsout.design.building.measures import measured
from lightsout.design.players.weights_file import read_weights
from lightsout.design.playtests.attempts import read_playtest
from lightsout.design.playtests.costs import Trend, advised, set_trend
from lightsout.design.playtests.ratings import rated
from lightsout.design.playtests.retention import (
    Duration,
    LastLevel,
    Terms,
    compared,
    counted_funnel,
    endings,
    questions,
)
from lightsout.design.words import counted, players_text
from lightsout.formats.playlog import Record
from lightsout.packs import Pack
from lightsout.play.sight import Weights


@dataclass(frozen=True, eq=False)
class Findings:
    played: Pack
    attempts: list[Record]  # at its levels
    funnel: pd.DataFrame
    ratings: pd.DataFrame
    weights: Weights
    compare: Callable[[str], pd.DataFrame]  # `compare_versions`, for a level's id
    questions: dict[str, str]  # that the log cannot answer, by the term that would
    players: int

    @property
    def who(self) -> str:
        return players_text(self.attempts, self.players)

    @property
    def advice(self) -> dict[int, str]:
        """By level number, "soften" or "harden"; the furthest from its prediction first."""
        named = advised(self.ratings)
        return dict(zip(named.number, named.advice, strict=True))

    @property
    def summary(self) -> str:
        """The advice, as a sentence. It is empty where there is none."""
        sentences = []
        for word, way in (("soften", "more"), ("harden", "fewer")):
            if numbers := sorted(number for number, said in self.advice.items() if said == word):
                named = format_list(list(map(str, numbers)), locale="en_GB")
                levels = f"level{'s' * (len(numbers) > 1)} {named}"
                sentences.append(f"{levels} took {way} moves than predicted")
        return f"In a playtest by {self.who}, {', and '.join(sentences)}." if sentences else ""

    def predicted(self, board: Board) -> float:
        """The rating that these players would give another board; NaN if too few played."""
        runs = measured(board, self.weights)
        return float(self._trend.at(np.log([runs.optimal, runs.effort])))

    @cached_property
    def _trend(self) -> Trend:
        return set_trend(self.ratings, self.ratings.rating)

    def evidence(self, number: int) -> str:
        """How a level went, in a sentence or two."""
        seen, rated = (t[t.current & (t.number == number)] for t in (self.funnel, self.ratings))
        if seen.empty:
            return "Nobody played this board."
        counts, rating = seen.iloc[0], rated.iloc[0]
        quits = f"{counts.stopped or 'none'} quit here"
        if counts.unknown:
            quits = f"{counts.stopped} to {counts.stopped + counts.unknown} quit here"
        text = (
            f"{rating.wins} of {counted(counts.tried, 'player')} won at the first attempt, and "
            f"{quits}. The typical player spent {counts.clicks:.0f} "
            f"moves on par {self.played.levels[number - 1].optimal}."
        )
        if pd.notna(ratio := rating.cost / rating.predicted_cost):
            text += f" Counting hints and giving up, it cost {ratio:.1f} times the prediction."
        return text


def playtest_findings(
    attempts: Iterable[Record],
    played: Pack,
    *,
    over: bool | None = None,
    away: Duration = None,
    session: Duration = None,
    last_level: LastLevel = None,
    weights: Weights | None = None,
) -> Findings | None:
    """Gather the funnel, the ratings and the advice for one set, or None if nobody played it.

    `over`, `away`, `session` and `last_level` are as for `funnel`.
    """
    attempts, ids, sets = list(attempts), {v.id for v in played.levels}, {played.id: played}
    if not (own := [each for each in attempts if each.level in ids]):
        return None
    weights = weights or read_weights()
    # The other attempts tell who moved on to another set, and so did not quit.
    playtest = read_playtest(attempts, sets)
    ends = endings(playtest, Terms(over, away, session, last_level))
    ends, table = (rows[rows.set == played.id] for rows in (ends, playtest.table))
    playtest = playtest._replace(table=table)
    counts, ratings = counted_funnel(playtest, ends), rated(playtest, weights)
    counts, ratings = (
        table.sort_values(["number", "current"], ascending=[True, False])
        for table in (counts, ratings)
    )
    compare = partial(compared, playtest, ends)
    return Findings(
        played, own, counts, ratings, weights, compare, questions(ends), table.player.nunique()
    )
