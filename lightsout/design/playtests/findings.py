"""What a playtest found in one set or pack, and where on a board people first went wrong."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from operator import attrgetter

import numpy as np
import pandas as pd
from babel.lists import format_list

from lightsout import Board, InputError, Unsolvable, solve
from lightsout.design.building.measures import measured
from lightsout.design.players.weights_file import read_weights
from lightsout.design.playtests import retention
from lightsout.design.playtests.attempts import people, read_playtest, record_table
from lightsout.design.playtests.ratings import Trend, advised, rated, set_trend
from lightsout.design.playtests.retention import Duration, LastLevel, Terms
from lightsout.design.words import counted, players_text
from lightsout.formats.playlog import Record
from lightsout.packs import Level, Pack
from lightsout.picture import Picture, light_colour
from lightsout.play.sight import Weights

_COOLEST, _HOTTEST = (255, 224, 200), (255, 84, 48)


class Findings:
    """The tables that the tuner and a proposal draw on."""

    def __init__(self, log: list[Record], played: Pack, terms: Terms, weights: Weights) -> None:
        # The other attempts tell who moved on to another set, and so did not quit.
        playtest = read_playtest(log, {played.id: played})
        ends = retention.endings(playtest, terms)
        ends, table = (rows[rows.set == played.id] for rows in (ends, playtest.table))
        playtest = playtest._replace(table=table)
        self.played, self.weights, self.players = played, weights, table.player.nunique()
        self.attempts = [each for each in log if each.level in playtest.levels]
        self.funnel, self.ratings = (
            rows.sort_values(["number", "current"], ascending=[True, False])
            for rows in (retention.counted_funnel(playtest, ends), rated(playtest, weights))
        )
        self.compare = partial(retention.compared, playtest, ends)  # two versions of a level
        self.questions = retention.questions(ends)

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
    attempts, terms = list(attempts), Terms(over, away, session, last_level)
    if {level.id for level in played.levels}.isdisjoint(each.level for each in attempts):
        return None
    return Findings(attempts, played, terms, weights or read_weights())


@dataclass(frozen=True)
class Mistakes:
    board: Board
    by_cell: Counter[int]  # the players whose first wrong press was there
    players: int  # whose presses are known

    @property
    def summary(self) -> str:
        if not self.by_cell:
            known = f"None of {counted(self.players, 'player')} made a wrong press."
            return known if self.players else "The logs have no presses on this board."
        ((cell, most),) = self.by_cell.most_common(1)
        return (
            f"{self.by_cell.total()} of {counted(self.players, 'player')} went wrong, {most} of "
            f"them first at {self.board.rules.layout.name(cell)}."
        )

    @property
    def pictures(self) -> list[tuple[Picture, str]]:
        """The board with a shortest plan, and the heat map, each with its caption."""
        rules = self.board.rules
        counts = [self.by_cell[cell] for cell in range(rules.cell_count)]
        fills = [_heat(n / max(counts)) if n else light_colour(0, rules.states) for n in counts]
        heat = Picture.of(rules, [min(n, 1) for n in counts], counts)
        return [
            (self.board.picture(solve(self.board).counts), "A shortest plan"),
            (replace(heat, fills=fills, goal=None), "First wrong presses"),
        ]


def first_mistakes(attempts: Iterable[Record], level: Level) -> Mistakes:
    """Count each player's first press, before any win, that brought the board no nearer its end."""
    par = cache(lambda board: solve(board).clicks)
    found: dict[str, int | None] = {}
    settled, played = set(), (level.id, str(level.board))
    records = sorted(attempts, key=attrgetter("player", "started", "attempt"))
    table = record_table(records).assign(set=[each.level.rpartition("_")[0] for each in records])
    for person, record in zip(people(table) if records else (), records, strict=True):
        if person in settled or (record.level, record.board) != played or not record.moves:
            continue
        with suppress(InputError, Unsolvable):  # a damaged line may not replay
            board = record.start()
            for move, attempt in record.steps():
                is_wrong = move.kind == "press" and par(attempt.board) >= par(board)
                found[person], board = move.cell if is_wrong else None, attempt.board
                if is_wrong or attempt.is_won:
                    settled.add(person)
                    break
    return Mistakes(level.board, Counter(n for n in found.values() if n is not None), len(found))


def _heat(share: float) -> str:
    mixed = (round(a + (b - a) * share) for a, b in zip(_COOLEST, _HOTTEST, strict=True))
    return f"#{bytes(mixed).hex()}"
