"""Fits the model's weights to logged presses.

This is a conditional logit: each press is one choice among all of the board's buttons. A tester
follows the shared weights times a skill of their own. Without that, the weak testers, who make the
most presses, would speak for everyone.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lightsout.design.intervals import Floats
from lightsout.design.players.features import features
from lightsout.errors import InputError
from lightsout.formats.playlog import Record
from lightsout.play.sight import DEFAULT_WEIGHTS, FEATURES, MAX_WEIGHT, NO_PRESS, Weights, knowledge

MAX_PRESSES = 20_000  # a random sample of attempts stands for more, which would change little
MAX_PER_ATTEMPT = 200  # so that one tester who drums on the board does not decide the fit
_WEIGHT_PRIOR = 3.0  # the standard deviation of a weight around its default, before any data
_SKILL_PRIOR = 0.5  # that of the logarithm of a tester's skill
_MAX_STEPS = 40
_SETTLED = 0.005


@dataclass(frozen=True, eq=False)
class Choices:
    """Logged presses. `options` has a row of features for each button of each, end to end."""

    options: Floats
    counts: NDArray[np.intp]  # of each press's rows
    chosen: NDArray[np.intp]  # among those rows
    testers: NDArray[np.intp]
    levels: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        return np.cumsum(self.counts) - self.counts

    def where(self, kept: NDArray[np.bool_]) -> "Choices":
        rest = (column[kept] for column in (self.counts, self.chosen, self.testers, self.levels))
        return Choices(self.options[kept.repeat(self.counts)], *rest)

    def log_chances(self, weights: Floats, skills: Floats) -> Floats:
        """The logarithm of each option's chance."""
        appeals = self.options @ weights * skills[self.testers].repeat(self.counts)
        appeals -= np.maximum.reduceat(appeals, self.starts).repeat(self.counts)
        totals = np.add.reduceat(np.exp(appeals), self.starts)
        logs: Floats = appeals - np.log(totals).repeat(self.counts)
        return logs

    def bits(self, weights: Floats, skills: Floats) -> Floats:
        """How surprising each press was."""
        bits: Floats = -self.log_chances(weights, skills)[self.starts + self.chosen] / np.log(2)
        return bits


def read_choices(
    attempts: Sequence[Record], testers: Mapping[str, int], levels: Mapping[tuple[str, str], int]
) -> tuple[Choices, int]:
    """The presses that testers chose, and how many attempts could not be replayed."""
    options, columns, faulty = [np.zeros((0, len(FEATURES)))], list[tuple[int, ...]](), 0
    for record in Random(0).sample(attempts, len(attempts)):
        if len(columns) >= MAX_PRESSES:
            break
        labels = testers[record.player], levels[record.level, record.board]
        try:
            for seen, chosen in list(_choices(record)) if record.moves else ():
                options.append(seen.astype(float))
                columns.append((len(seen), chosen, *labels))
        except InputError:
            faulty += 1
    return Choices(np.concatenate(options), *np.array(columns, np.intp).reshape(-1, 4).T), faulty


def _choices(record: Record) -> Iterator[tuple[NDArray[np.int16], int]]:
    """For each choice: the features of the buttons, and which of them was pressed.

    A hint is no choice. With two states, to undo a press at once is to make it again.
    """
    board, last = record.start(), NO_PRESS
    buttons = knowledge(board.rules).buttons
    for move, attempt in record.steps():
        if attempt.clicks > MAX_PER_ATTEMPT:
            return
        is_again = move.kind == "undo" and board.rules.states == 2
        cell = move.cell if move.kind == "press" else last if is_again else NO_PRESS
        if cell in buttons:
            yield features(board, last), buttons.index(cell)
        board, last = attempt.board, move.cell if move.kind in ("press", "hint") else NO_PRESS


class Fit(NamedTuple):
    vector: Floats
    errors: Floats  # standard errors, as if presses were independent
    skills: Floats  # each tester's; their geometric mean is 1

    @property
    def weights(self) -> Weights:
        """Rounded, so that what is judged is what a file will hold."""
        return Weights(*self.vector.clip(-MAX_WEIGHT, MAX_WEIGHT).round(2) + 0)


def fit_weights(presses: Choices, testers: int, start: Fit | None = None) -> Fit:
    """The most probable weights and skills. A weight that no press bears on keeps its default.

    Each round is a Newton step for the weights, then one for the skills. `start` only saves rounds.
    """
    vector, errors = np.array(DEFAULT_WEIGHTS.vector), np.full(len(FEATURES), _WEIGHT_PRIOR)
    skills = np.ones(testers)
    if not len(presses):
        return Fit(vector, errors, skills)
    if start:
        vector, skills = start.vector, start.skills
    for _ in range(_MAX_STEPS):
        before = np.concatenate([vector, skills])
        vector, errors = _better_weights(presses, vector, skills)
        skills = _better_skills(presses, vector, skills)
        if np.abs(np.concatenate([vector, skills]) - before).max() < _SETTLED:
            break
    return Fit(vector, errors, skills)


def _better_weights(presses: Choices, vector: Floats, skills: Floats) -> tuple[Floats, Floats]:
    def loss(weights: Floats) -> float:
        strayed = np.square((weights - DEFAULT_WEIGHTS.vector) / _WEIGHT_PRIOR).sum() / 2
        return float(np.log(2) * presses.bits(weights, skills).sum() + strayed)

    seen = presses.options * skills[presses.testers].repeat(presses.counts)[:, None]
    weighted = seen * np.exp(presses.log_chances(vector, skills))[:, None]
    expected = np.add.reduceat(weighted, presses.starts)
    slope = (seen[presses.starts + presses.chosen] - expected).sum(axis=0)
    slope -= (vector - DEFAULT_WEIGHTS.vector) / _WEIGHT_PRIOR**2
    curvature = weighted.T @ seen - expected.T @ expected + np.eye(len(vector)) / _WEIGHT_PRIOR**2
    covariance = np.linalg.inv(curvature)
    step, now = covariance @ slope, loss(vector)
    while np.abs(step).max() > _SETTLED and loss(vector + step) > now:
        step /= 2
    return vector + step, np.sqrt(covariance.diagonal())


def _better_skills(presses: Choices, vector: Floats, skills: Floats) -> Floats:
    appeals = presses.options @ vector * skills[presses.testers].repeat(presses.counts)
    weighted = appeals * np.exp(presses.log_chances(vector, skills))
    expected = np.add.reduceat(weighted, presses.starts)
    variance = np.add.reduceat(weighted * appeals, presses.starts) - expected**2
    surplus = appeals[presses.starts + presses.chosen] - expected
    logs = np.log(skills)
    slope = np.bincount(presses.testers, surplus, len(skills)) - logs / _SKILL_PRIOR**2
    curvature = np.bincount(presses.testers, variance, len(skills)) + 1 / _SKILL_PRIOR**2
    logs += (slope / curvature).clip(-_SKILL_PRIOR, _SKILL_PRIOR)
    better: Floats = np.exp(logs - logs.mean())
    return better
