"""Finds a run that earns three stars with no power-up, at a pace that a person can keep.

Its beam search is far wider than a hint's, since it plays many positions at once, as arrays.
That mirrors the scoring of `position`, but ignores the clock. So its plans are only proposals,
which are then played through a real `Run`.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lightsout.campaign import Move, Press, Refused, Run, position
from lightsout.campaign.beam import COMBO_WORTH, LINE_WORTH, WAVE_WORTH, Plan, flair_of
from lightsout.campaign.hints import MAX_DEPTH, algebraic_plan, best_finish, follow
from lightsout.campaign.level import DARKENING, CampaignLevel
from lightsout.campaign.moves import PLUS, piece_rules
from lightsout.campaign.position import Position
from lightsout.design.campaign.players import after_thought
from lightsout.errors import InputError

Array: TypeAlias = NDArray[Any]

_WIDTHS = (200, 3000)
_FLAIRS = (0, 1.5, 5)
_WINS_A_DEPTH = 8


def find_run(level: CampaignLevel) -> tuple[Move, ...]:
    """Find a three-star run, or raise InputError, saying how near it came. One may still exist."""
    wins = []
    for run in _survivals(level) if level.sparks else map(_paced, _finishes(level)):
        if run.stars == 3:
            return run.moves
        wins += [run] * run.won
    if not wins:
        raise InputError(f"level {level.id}: no way to win was found")
    best = max(wins, key=lambda run: (run.stars, run.position.score))
    at = best.position
    raise InputError(
        f"level {level.id}: the best run found earns {best.stars} of 3 stars, with "
        f"{at.moves_used} moves, {at.score:,} points and a ×{at.best_combo} combo"
    )


def _finishes(level: CampaignLevel) -> Iterator[Run]:
    """Runs of many styles, those that are quick to find first."""
    start = Run.start(level)
    choices: list[set[int]] = [set()]
    if not level.has_tray:
        yield follow(start, plan := algebraic_plan(start))
        if level.picture:
            yield follow(start, algebraic_plan(start, via_dark=True))
        choices.insert(0, {number for _, number in plan})
    holding = (False, True) if level.has_hold else (False,)
    for width, only, flair, holds in product(_WIDTHS, choices, _FLAIRS, holding):
        found = Search(level, flair, only, holds).plans(width)
        yield from (follow(start, plan) for plan, wins in found if wins)


def _paced(untimed: Run) -> Run:
    run = Run.start(untimed.level)
    with suppress(Refused):  # the clock ran out
        for move in untimed.moves:
            run = after_thought(run).play(move)
    return run


def _survivals(level: CampaignLevel) -> Iterator[Run]:
    """Players who wait until a press puts out at least so many lights, for each such number."""
    for patience in range(7):
        run = Run.start(level)
        while not (run := after_thought(run)).is_over:
            if end := best_finish(run):
                move, at = end.moves[len(run.moves)], run.position
                gain, used = at.lit - end.position.lit, end.position.moves_used - at.moves_used
                if not patience or gain >= patience * used or not isinstance(move, Press):
                    run = run.play(move)
        yield run


class _Beam(NamedTuple):
    """Some fields of `Position`, with an entry for each position."""

    cells: Array
    unpaid: Array
    open_lines: Array
    clear_pays: Array
    distance: Array
    record: Array
    wave: Array
    score: Array
    lines: Array
    combo: Array
    best_combo: Array
    clears: Array

    @classmethod
    def of(cls, positions: Sequence[Position]) -> "_Beam":
        cells, *rest = ([getattr(at, name) for at in positions] for name in cls._fields)
        return cls(np.array(cells, np.int8), *map(np.array, rest))

    def take(self, rows: Array) -> "_Beam":
        return _Beam(*[column[rows] for column in self])


def _count(masks: Array) -> Array:
    return np.bitwise_count(masks).astype(int)


class Search:
    """`flair` is how many lights 100 points are worth. `only` may limit the cells to press."""

    def __init__(self, level: CampaignLevel, flair: float, only: set[int], holds: bool) -> None:
        self.level, self.flair, self.start = level, flair or flair_of(level), Position.start(level)
        self.hand = self.start.within_reach if holds else self.start.tray
        self.pieces, count = list(dict.fromkeys(level.pieces or [PLUS])), level.rules.cell_count
        self.covers = np.zeros((len(self.pieces), count, count), bool)  # by piece, press and light
        for (number, piece), cell in product(enumerate(self.pieces), only or range(count)):
            lights = list(piece_rules(level.rules, piece).effects[cell])
            self.covers[number, cell, lights] = level.allows(piece)
        self.aim = np.array([wanted or 0 for wanted in level.aim], np.int8)
        self.matters = np.array([wanted is not None for wanted in level.aim])
        self.lines, self.bits = np.array(level.line_masks), 1 << np.arange(count, dtype=np.int64)
        self.waves = _Beam.of([self.start.with_board(wave) for wave in level.waves])

    def plans(self, width: int) -> Iterator[tuple[Plan, bool]]:
        """At each length: some plans that win, then the best that does not."""
        level, beam = self.level, _Beam.of([self.start])
        hands = np.array([[self.pieces.index(piece) for piece in self.hand]])
        steps = np.zeros((1, 0, 2), np.int8)  # for each position, its pieces and cells so far
        for length in range(min(level.moves_allowed or MAX_DEPTH, MAX_DEPTH)):
            parents, slots, cells = self._best_presses(beam, hands, 3 * width)
            hands, rows = hands[parents], np.arange(len(parents))
            beam = self._after(beam.take(parents), self.covers[hands[rows, slots], cells])
            last = np.stack([hands[rows, slots], cells], 1, dtype=np.int8)
            steps = np.hstack([steps[parents], last[:, None]])
            hands[rows, slots] = self.pieces.index(level.queued(len(self.hand) + length))
            order = np.argsort(-self._worth(beam, beam.distance), kind="stable")
            won = self._won(beam)
            alive = ~won & (beam.cells.any(axis=1) | bool(level.picture))
            wins, order = order[won[order]], order[alive[order]]
            for row in (*wins[:_WINS_A_DEPTH], *order[:1]):
                yield tuple((self.pieces[n], cell) for n, cell in steps[row].tolist()), won[row]
            if not len(order):
                return
            # Presses commute, so most positions arrive many times over. Keep the best of each.
            facts = np.column_stack([beam.cells, np.sort(hands), beam.combo]).astype(np.int8)
            firsts = np.unique(facts[order].view(f"V{facts.shape[1]}"), return_index=True)[1]
            keep = order[np.sort(firsts)[:width]]
            beam, hands, steps = beam.take(keep), hands[keep], steps[keep]

    def _best_presses(self, beam: _Beam, hands: Array, limit: int) -> tuple[Array, ...]:
        """Size up every press. For the `limit` that look best: the position, slot and cell."""
        stepped = self._wrapped(beam.cells + 1)

        def sums(now: Array, then: Array) -> Array:
            """For each press: the sum of `then` over the lights under it, and `now` elsewhere."""
            changes = np.tensordot(then - now, self.covers.astype(np.float32), (1, 2))
            changes += now.sum(axis=1)[:, None, None]
            return changes[np.arange(len(hands))[:, None], hands]

        left = sums(self._steps(beam.cells), self._steps(stepped))
        promise = self._worth(beam, np.zeros(1))[:, None, None] - left
        if self.level.target("achieveCombo") or self.flair >= 1:
            promise += (left < beam.record[:, None, None]) * (2 + 3 * beam.combo[:, None, None])
        for index, line in enumerate(self.lines if self.level.counts_lines else ()):
            on_line = self.bits & line != 0
            goes_dark = sums(beam.cells * on_line, stepped * on_line) == 0
            promise[goes_dark & (beam.open_lines[:, None, None] >> index & 1 == 1)] += LINE_WORTH
        chosen = np.flatnonzero(self.covers.sum(axis=2)[hands])
        if len(chosen) > limit:
            # A stable sort, because a partition breaks ties differently on different processors.
            ranks = np.clip((promise.max() - promise.ravel()[chosen]) * 8, 0, 30_000)
            chosen = chosen[np.argsort(ranks.astype(np.int16), kind="stable")[:limit]]
        return np.unravel_index(chosen, promise.shape)

    def _wrapped(self, cells: Array) -> Any:
        """Modulo the number of states. numpy's own % is many times slower."""
        return cells - cells // self.level.rules.states * self.level.rules.states

    def _steps(self, cells: Array) -> Any:
        """How far each light is from the aim."""
        return self._wrapped(self.aim - cells) * self.matters

    def _after(self, was: _Beam, covered: Array) -> _Beam:
        cells = self._wrapped(was.cells + covered)
        lit, left = (cells != 0) @ self.bits, self._steps(cells).sum(axis=1)
        unpaid = was.unpaid & ((cells != self.aim) @ self.bits)
        lit_lines = (lit[:, None] & self.lines != 0) @ self.bits[: len(self.lines)]
        open_lines = was.open_lines & lit_lines
        lines = _count(was.open_lines ^ open_lines)
        combo = (was.combo + 1) * (left < was.record)
        cleared = was.clear_pays & (lit == 0)
        points = (
            position.LIGHT_POINTS * _count(was.unpaid ^ unpaid)
            + position.LINE_POINTS * lines
            + position.COMBO_POINTS * np.clip(combo - 1, 0, position.MAX_COMBO_STEPS)
            + position.CLEAR_POINTS * cleared
        )
        # These columns belong to the board, so the next wave replaces them; the tally carries on.
        record = np.minimum(left, was.record)
        deal = cells, unpaid, open_lines, was.clear_pays ^ cleared, left, record
        tally = was.score + points, was.lines + lines, combo, np.maximum(combo, was.best_combo)
        beam = _Beam(*deal, was.wave, *tally, was.clears + cleared)
        if len(rows := np.flatnonzero(cleared & (beam.wave < len(self.level.waves)))):
            for column, fresh in zip(deal, self.waves, strict=False):
                column[rows] = fresh[beam.wave[rows]]
            beam.wave[rows] += 1
        return beam

    def _worth(self, beam: _Beam, left: Array) -> Array:
        level = self.level
        worth: Array = beam.score * (self.flair / 100) - left + WAVE_WORTH * beam.wave
        if lines := level.target("clearLines"):
            worth += LINE_WORTH * np.minimum(beam.lines, lines)
        if combo := level.target("achieveCombo"):
            worth += COMBO_WORTH * np.where(beam.best_combo >= combo, combo, beam.combo)
        return worth

    def _won(self, beam: _Beam) -> Array:
        target = self.level.target
        won: Array = (beam.score >= target("reachScore")) & (beam.lines >= target("clearLines"))
        won &= (beam.best_combo >= target("achieveCombo")) & (beam.clears >= target("perfectClear"))
        aiming = (*DARKENING, "createPattern", "clearSpecificColor")
        must_arrive = any(goal.type in aiming for goal in self.level.objectives)
        return won & (beam.distance == 0) if must_arrive else won
