"""Finds a run that earns three stars with no power-up, at a pace that a person can keep.

Its beam search is far wider than a hint's, since it plays many positions at once, as 64-bit masks.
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
from lightsout.campaign.beam import COMBO_WORTH, LINE_WORTH, WAVE_WORTH, Plan, flair_of, piece_masks
from lightsout.campaign.hints import MAX_DEPTH, algebraic_plan, best_finish, follow
from lightsout.campaign.level import DARKENING, CampaignLevel
from lightsout.campaign.moves import PIECES
from lightsout.campaign.position import Position
from lightsout.design.campaign.players import after_thought
from lightsout.errors import InputError
from lightsout.lit_only import mask_of

Array: TypeAlias = NDArray[Any]

_NAMES = tuple(PIECES)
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
    """An entry for each position. `ones` and `twos` mark the cells in state 1 and in state 2."""

    ones: Array
    twos: Array
    unpaid: Array
    open_lines: Array
    clear_pays: Array
    record: Array
    wave: Array
    score: Array
    lines: Array
    combo: Array
    best_combo: Array
    clears: Array

    @classmethod
    def of(cls, positions: Sequence[Position]) -> "_Beam":
        planes = ([_plane(at.cells, state) for at in positions] for state in (1, 2))
        rest = ([getattr(at, name) for at in positions] for name in cls._fields[2:])
        return cls(*(np.array(column, np.int64) for column in (*planes, *rest)))

    def take(self, rows: Array) -> "_Beam":
        return _Beam(*[column[rows] for column in self])


def _plane(cells: Sequence[int | None], state: int) -> int:
    return mask_of(number for number, value in enumerate(cells) if value == state)


def _count(masks: Array) -> Array:
    return np.bitwise_count(masks.view(np.uint64)).astype(np.int64)


class Search:
    """`flair` is how many lights 100 points are worth. `only` may limit the cells to press."""

    def __init__(self, level: CampaignLevel, flair: float, only: set[int], holds: bool) -> None:
        self.level, self.flair, self.start = level, flair or flair_of(level), Position.start(level)
        self.hand = self.start.within_reach if holds else self.start.tray
        self.masks = np.zeros((len(_NAMES), level.rules.cell_count), np.int64)
        for piece in filter(level.allows, set(level.pieces or _NAMES[:1])):
            self.masks[_NAMES.index(piece)] = piece_masks(level.rules, piece)
        self.masks[:, [n for n in range(level.rules.cell_count) if only and n not in only]] = 0
        self.aim = [_plane(level.aim, state) for state in range(3)]
        self.lines = np.array(level.line_masks, np.int64)
        self.line_bits = 1 << np.arange(len(self.lines))
        self.waves = _Beam.of([self.start.with_board(wave) for wave in level.waves])

    def plans(self, width: int) -> Iterator[tuple[Plan, bool]]:
        """At each length: some plans that win, then the best that does not."""
        level, beam = self.level, _Beam.of([self.start])
        # In a browser numpy's own integers have 32 bits, too few for the keys.
        hands = np.array([[_NAMES.index(piece) for piece in self.hand]], np.int64)
        steps = np.zeros((1, 0, 2), np.int8)  # for each position, its pieces and cells so far
        for length in range(min(level.moves_allowed or MAX_DEPTH, MAX_DEPTH)):
            parents, slots, cells, beam = self._expand(beam, hands, 3 * width)
            hands, rows = hands[parents], np.arange(len(parents))
            last = np.stack([hands[rows, slots], cells], 1, dtype=np.int8)
            steps = np.hstack([steps[parents], last[:, None]])
            hands[rows, slots] = _NAMES.index(level.queued(len(self.hand) + length))
            left = self._distance(beam.ones, beam.twos)
            order = np.argsort(-self._worth(beam, left), kind="stable")
            won = self._won(beam, left)
            alive = ~won & ((beam.ones | beam.twos != 0) | bool(level.picture))
            wins, order = order[won[order]], order[alive[order]]
            for row in (*wins[:_WINS_A_DEPTH], *order[:1]):
                yield tuple((_NAMES[piece], cell) for piece, cell in steps[row].tolist()), won[row]
            if not len(order):
                return
            # Presses commute, so most positions arrive many times over. Keep the best of each.
            firsts = np.unique(_keys(beam, hands)[order], return_index=True)[1]
            keep = order[np.sort(firsts)[:width]]
            beam, hands, steps = beam.take(keep), hands[keep], steps[keep]

    def _expand(self, beam: _Beam, hands: Array, limit: int) -> tuple[Array, Array, Array, _Beam]:
        """Try every press, and score in full the `limit` that look best."""
        masks = self.masks[hands].reshape(len(hands), -1)
        ones, twos = self._pressed(beam.ones[:, None], beam.twos[:, None], masks)
        left = self._distance(ones, twos)
        promise = self._worth(beam, np.zeros(1, np.int64))[:, None] - left
        if self.level.target("achieveCombo") or self.flair >= 1:
            promise += (left < beam.record[:, None]) * (2 + 3 * beam.combo[:, None])
        if self.level.counts_lines:
            lit = ones | twos
            for index, line in enumerate(self.lines):
                pays = (beam.open_lines[:, None] >> index & 1).astype(bool)
                promise += ((lit & line == 0) & pays) * float(LINE_WORTH)
        chosen = np.flatnonzero(masks)
        if len(chosen) > limit:
            # A stable sort, because a partition breaks ties differently on different processors.
            ranks = np.clip((promise.max() - promise.ravel()[chosen]) * 8, 0, 30_000)
            chosen = chosen[np.argsort(ranks.astype(np.int16), kind="stable")[:limit]]
        parents, presses = np.divmod(chosen, masks.shape[1])
        slots, cells = np.divmod(presses, self.masks.shape[1])
        picked = (array.ravel()[chosen] for array in (ones, twos, left))
        return parents, slots, cells, self._scored(beam.take(parents), *picked)

    def _pressed(self, ones: Array, twos: Array, masks: Array) -> tuple[Array, Array]:
        if self.level.rules.states == 2:
            return ones ^ masks, np.zeros_like(masks)
        return ones & ~masks | masks & ~(ones | twos), twos & ~masks | ones & masks

    def _distance(self, ones: Array, twos: Array) -> Array:
        to_0, to_1, to_2 = self.aim
        if self.level.rules.states == 2:
            return _count((ones ^ to_1) & (to_0 | to_1))
        off = ~(ones | twos)
        near, far = off & to_1 | ones & to_2 | twos & to_0, off & to_2 | ones & to_0 | twos & to_1
        steps: Array = _count(near) + 2 * _count(far)
        return steps

    def _scored(self, was: _Beam, ones: Array, twos: Array, left: Array) -> _Beam:
        lit = ones | twos
        unpaid = was.unpaid & ((ones ^ self.aim[1]) | (twos ^ self.aim[2]))
        open_lines = was.open_lines & ((lit[:, None] & self.lines != 0) @ self.line_bits)
        lines = _count(was.open_lines ^ open_lines)
        combo = (was.combo + 1) * (left < was.record)
        cleared = was.clear_pays * (lit == 0)
        points = (
            position.LIGHT_POINTS * _count(was.unpaid ^ unpaid)
            + position.LINE_POINTS * lines
            + position.COMBO_POINTS * np.minimum(np.maximum(combo - 1, 0), position.MAX_COMBO_STEPS)
            + position.CLEAR_POINTS * cleared
        )
        # These columns belong to the board, so the next wave replaces them; the tally carries on.
        record = np.minimum(left, was.record)
        deal = ones, twos, unpaid, open_lines, was.clear_pays - cleared, record
        tally = was.score + points, was.lines + lines, combo, np.maximum(combo, was.best_combo)
        beam = _Beam(*deal, was.wave, *tally, was.clears + cleared)
        if len(rows := np.flatnonzero(cleared * (beam.wave < len(self.level.waves)))):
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

    def _won(self, beam: _Beam, left: Array) -> Array:
        target = self.level.target
        won: Array = (beam.score >= target("reachScore")) & (beam.lines >= target("clearLines"))
        won &= (beam.best_combo >= target("achieveCombo")) & (beam.clears >= target("perfectClear"))
        aiming = (*DARKENING, "createPattern", "clearSpecificColor")
        return won & (left == 0) if any(o.type in aiming for o in self.level.objectives) else won


def _keys(beam: _Beam, hands: Array) -> Array:
    """A number for each position, the same for those with one board, hand and combo.

    The lights in state 1 fill bits 0 to 35, the hand starts at bit 38, and the combo at bit 56.
    Those in state 2 have no bits left, so a large odd factor scatters them over the rest. A hand
    is a sum, as its order does not matter; fifth powers keep different hands apart. Should two
    positions share a number, the search loses a candidate, and proposes nothing wrong.
    """
    hand = ((hands + 1) ** 5).sum(axis=1)
    keys: Array = beam.ones + beam.twos * 0x9E3779B1 + (hand << 38) + (beam.combo << 56)
    return keys
