"""Calibration: fits the player model to logs, and tests the fit on what it has not seen.

The fit is a conditional logit: each press is one choice among all that the rules allow. A tester
follows the shared weights times a skill of their own. Without that, the weak testers, who make the
most presses, would speak for everyone.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lightsout import Board, InputError, Unsolvable, solve
from lightsout.design.display import Notice, Table
from lightsout.design.intervals import Floats
from lightsout.design.players.features import features
from lightsout.design.players.population import population
from lightsout.design.players.runs import play
from lightsout.design.players.weights_file import write_weights
from lightsout.design.playtests.attempts import NO_ATTEMPTS, record_table, visits
from lightsout.design.playtests.ratings import MIN_TESTERS, fit_trend, level_costs, log_cost
from lightsout.design.words import counted, is_simulated
from lightsout.formats.playlog import Record, read_logs
from lightsout.play.sight import DEFAULT_WEIGHTS, FEATURES, MAX_WEIGHT, NO_PRESS, Weights, knowledge

FitVerdict: TypeAlias = Literal["better", "no better", "too thin"]

PAR, DEFAULT, FITTED = PREDICTORS = ("par alone", "default weights", "fitted weights")
MIN_PRESSES = 500
MIN_LEVELS = 6  # each played by `MIN_TESTERS`
MAX_LEVELS = 500  # the most played are judged
MIN_GAIN = 0.02  # bits a press
MAX_PRESSES = 20_000  # a random sample of attempts stands for more, which would change little
MAX_PER_ATTEMPT = 200  # so that one tester who drums on the board does not decide the fit
_WEIGHT_PRIOR = 3.0  # the standard deviation of a weight around its default, before any data
_SKILL_PRIOR = 0.5  # that of the logarithm of a tester's skill
_MAX_STEPS = 40
_SETTLED = 0.005
_FOLDS = 5
_POPULATION, _RUNS = population(5), 32
_SURE = 2.0  # standard errors, among levels


@dataclass(frozen=True, eq=False)
class Choices:
    """Logged presses. `options` has a column of features for each button of each, end to end."""

    options: Floats
    counts: NDArray[np.intp]  # of each press's columns
    chosen: NDArray[np.intp]  # among those columns
    testers: NDArray[np.intp]
    levels: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        return np.cumsum(self.counts) - self.counts

    def where(self, kept: NDArray[np.bool_]) -> "Choices":
        rest = (column[kept] for column in (self.counts, self.chosen, self.testers, self.levels))
        return Choices(self.options.compress(kept.repeat(self.counts), axis=1), *rest)

    def chances(self, weights: Floats, skills: Floats) -> tuple[Floats, Floats]:
        """The chance of each option, and how surprising each press was, in bits."""
        appeals = weights @ self.options * skills[self.testers].repeat(self.counts)
        appeals -= np.maximum.reduceat(appeals, self.starts).repeat(self.counts)
        odds = np.exp(appeals)
        totals = np.add.reduceat(odds, self.starts)
        surprises = np.log(totals) - appeals[self.starts + self.chosen]
        return odds / totals.repeat(self.counts), surprises / np.log(2)


def read_choices(
    attempts: Sequence[Record], testers: Mapping[str, int], levels: Mapping[tuple[str, str], int]
) -> tuple[Choices, int]:
    """The presses that testers chose, and how many attempts could not be replayed."""
    options, columns, faulty = [np.zeros((0, len(FEATURES)), np.int16)], list[tuple[int, ...]](), 0
    for record in Random(0).sample(attempts, len(attempts)):
        if len(columns) >= MAX_PRESSES:
            break
        labels = testers[record.player], levels[record.level, record.board]
        try:
            for seen, chosen in list(_choices(record)) if record.moves else ():
                options.append(seen)
                columns.append((len(seen), chosen, *labels))
        except InputError:
            faulty += 1
    table = np.ascontiguousarray(np.concatenate(options).T, float)
    return Choices(table, *np.array(columns, np.intp).reshape(-1, 4).T), faulty


def _choices(record: Record) -> Iterator[tuple[NDArray[np.int16], int]]:
    """For each choice: the features of the allowed presses, and which of them was made.

    A hint is no choice. With two states, to undo a press at once is to make it again.
    """
    board, last = record.start(), NO_PRESS
    for move, attempt in record.steps():
        if attempt.clicks > MAX_PER_ATTEMPT:
            return
        is_again = move.kind == "undo" and board.rules.states == 2
        cell = move.cell if move.kind == "press" else last if is_again else NO_PRESS
        if cell != NO_PRESS:
            allowed, seen = _options(board, last)
            if cell in allowed:
                yield seen, allowed.index(cell)
        board, last = attempt.board, move.cell if move.kind in ("press", "hint") else NO_PRESS


@lru_cache(maxsize=4096)  # testers pass through the same positions
def _options(board: Board, last: int) -> tuple[list[int], NDArray[np.int16]]:
    buttons, seen = knowledge(board.rules).buttons, features(board, last)
    if not board.rules.lit_only:
        return buttons, seen
    return list(filter(board.can_press, buttons)), seen[seen[:, FEATURES.index("lit")] > 0]


class Fit(NamedTuple):
    vector: Floats
    errors: Floats  # standard errors, as if presses were independent
    skills: Floats  # each tester's; their geometric mean is 1

    @property
    def weights(self) -> Weights:
        """Rounded, so that what is judged is what a file will hold."""
        return Weights(*self.vector.clip(-MAX_WEIGHT, MAX_WEIGHT).round(2) + 0)


def _fit_weights(presses: Choices, testers: int, start: Fit | None = None) -> Fit:
    """The most probable weights and skills. A weight that no press bears on keeps its default.

    Each round is a Newton step for the weights, then one for the skills. `start` only saves rounds.
    """
    vector, errors = np.array(DEFAULT_WEIGHTS.vector), np.full(len(FEATURES), _WEIGHT_PRIOR)
    if not len(presses):
        return Fit(vector, errors, np.ones(testers))
    vector, errors, skills = start or (vector, errors, np.ones(testers))
    for _ in range(_MAX_STEPS):
        before = np.concatenate([vector, skills])
        vector, errors, chances = _better_weights(presses, vector, skills)
        skills = _better_skills(presses, vector, skills, chances)
        if np.abs(np.concatenate([vector, skills]) - before).max() < _SETTLED:
            break
    return Fit(vector, errors, skills)


def _better_weights(presses: Choices, vector: Floats, skills: Floats) -> tuple[Floats, ...]:
    """The new weights, their standard errors, and the options' chances under them."""

    def judged(weights: Floats) -> tuple[Floats, float]:
        chances, bits = presses.chances(weights, skills)
        strayed = np.square((weights - DEFAULT_WEIGHTS.vector) / _WEIGHT_PRIOR).sum() / 2
        return chances, np.log(2) * bits.sum() + strayed

    chances, loss = judged(vector)
    own = skills[presses.testers]
    weighted = presses.options * (chances * np.square(own).repeat(presses.counts))
    expected = np.add.reduceat(weighted, presses.starts, axis=1) / own
    slope = presses.options[:, presses.starts + presses.chosen] @ own - expected.sum(axis=1)
    slope -= (vector - DEFAULT_WEIGHTS.vector) / _WEIGHT_PRIOR**2
    curvature = weighted @ presses.options.T - expected @ expected.T
    curvature += np.eye(len(vector)) / _WEIGHT_PRIOR**2
    covariance = np.linalg.inv(curvature)
    step = covariance @ slope
    while True:
        chances, new_loss = judged(vector + step)
        if new_loss <= loss or not np.abs(step).max() > _SETTLED:
            return vector + step, np.sqrt(covariance.diagonal()), chances
        step /= 2


def _better_skills(presses: Choices, vector: Floats, skills: Floats, chances: Floats) -> Floats:
    appeals = vector @ presses.options * skills[presses.testers].repeat(presses.counts)
    expected = np.add.reduceat(chances * appeals, presses.starts)
    variance = np.add.reduceat(chances * appeals**2, presses.starts) - expected**2
    surplus = appeals[presses.starts + presses.chosen] - expected
    logs = np.log(skills)
    slope = np.bincount(presses.testers, surplus, len(skills)) - logs / _SKILL_PRIOR**2
    curvature = np.bincount(presses.testers, variance, len(skills)) + 1 / _SKILL_PRIOR**2
    logs += (slope / curvature).clip(-_SKILL_PRIOR, _SKILL_PRIOR)
    return np.asarray(np.exp(logs - logs.mean()))


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    """What `calibrate` found. In a notebook it shows as its verdict and its scores.

    `scores` has a row for each predictor: `bits` of surprise at a held-out press, and the typical
    `miss` of a held-out level's cost, as a share. `levels` has a row for each level and board, with
    its `observed` cost and each predictor's. `estimates` has each weight.
    """

    weights: Weights
    verdict: FitVerdict
    summary: str
    testers: int
    presses: int
    is_simulated: bool
    estimates: pd.DataFrame
    scores: pd.DataFrame
    levels: pd.DataFrame
    noise: float  # the miss that a perfect predictor would show, with so few testers
    skipped: list[str]
    saved: Path | None = None

    @property
    def note(self) -> str:
        """Where the weights came from, for their file."""
        testers = counted(self.testers, "simulated tester" if self.is_simulated else "tester")
        return f"Fitted to {self.presses:,} presses by {testers}. Verdict: {self.verdict}."

    def save(self, folder: Path | str | None = None, *, force: bool = False) -> Path:
        """Write the weights to a `levels` folder, where the tuner and the generator use them.

        A fit that is too thin, or no better, is refused unless you `force` it.
        """
        if self.verdict != "better" and not force:
            raise InputError(f"{self.summary} Nothing was saved; force=True saves it anyway.")
        return write_weights(self.weights, folder, self.note)

    def _parts(self) -> tuple[Notice, Table]:
        lines = [self.note, self.summary, *self.skipped]
        if self.saved:
            lines.append(f"Saved to {self.saved}. Run `lightsout levels build` to retune by it.")
        is_warning = self.verdict != "better" or self.is_simulated
        names = {"bits": "bits a held-out press", "miss": "miss on a held-out level"}
        formats = {names["bits"]: ".2f", names["miss"]: ".0%"}
        scores = self.scores.rename(columns=names).reset_index()
        return Notice("\n".join(lines), is_warning), Table(scores, formats)

    def __repr__(self) -> str:
        return "\n".join(map(repr, self._parts()))

    def _repr_html_(self) -> str:
        return "".join(part._repr_html_() for part in self._parts())


def calibrate(
    logs: str | Path | Iterable[str | Path | Record], *, save_to: Path | str | None = None
) -> Calibration:
    """Fit the player model's weights to logs: a file, a folder, a list of those, or attempts.

    Levels are held out a fifth at a time. Their presses and their costs are predicted from the
    rest, by par alone, by the default weights and by fitted ones. With `save_to`, a `levels`
    folder, a fit that proves better is saved there.

    >>> from lightsout.design import read_packs, simulated_playtest
    >>> calibrate(simulated_playtest(read_packs()["shapes"].levels[:3], testers=2)).verdict
    'too thin'
    """
    attempts, skipped = _read(logs)
    usable = [each for each in attempts if each.mode != "campaign"]
    testers = {name: n for n, name in enumerate(sorted({each.player for each in usable}))}
    samples = {(each.level, each.board): each for each in usable}
    versions = {version: n for n, version in enumerate(sorted(samples))}
    presses, faulty = read_choices(usable, testers, versions)
    if left_out := len(attempts) - len(usable):
        skipped.append(f"Left out: {counted(left_out, 'campaign run')}, as the aims differ there.")
    if faulty:
        failed = counted(faulty, "attempt")
        skipped.append(f"Left out: the presses of {failed} that failed to replay.")
    fit = _fit_weights(presses, len(testers))

    seen = visits(record_table(usable))
    costs = level_costs(seen, seen.clicks).nlargest(MAX_LEVELS, "testers").sort_index()
    records = [samples[version] for version in versions]
    boards = {n: board for n in costs.index if (board := _playable(records[n]))}
    costs = costs.loc[list(boards)]
    bits, guesses = _held_out(presses, fit, costs.cost, list(boards.values()), len(versions))
    levels = seen.groupby("version")[["level", "board", "par"]].last().loc[costs.index]
    levels = levels.assign(testers=costs.testers, observed=np.exp(costs.cost))
    misses = guesses.rsub(costs.cost, axis=0).abs()
    scores = pd.DataFrame({"bits": bits.mean(), "miss": np.expm1(misses.mean())})
    verdict, summary = _judge(presses, bits, misses)
    found = Calibration(
        weights=fit.weights,
        verdict=verdict,
        summary=summary,
        testers=len(set(presses.testers)),
        presses=len(presses),
        is_simulated=is_simulated(usable),
        estimates=pd.DataFrame(
            {"default": DEFAULT_WEIGHTS.vector, "fitted": fit.weights.vector, "error": fit.errors},
            pd.Index(FEATURES, name="weight"),
        ),
        scores=scores.rename_axis("predictor"),
        levels=levels.join(guesses.apply(np.exp)).reset_index(drop=True),
        noise=float(np.expm1(costs.error.mean() * np.sqrt(2 / np.pi))),
        skipped=skipped,
    )
    if save_to is not None and verdict == "better":
        return replace(found, saved=found.save(save_to))
    return found


def _read(logs: str | Path | Iterable[str | Path | Record]) -> tuple[list[Record], list[str]]:
    given = [logs] if isinstance(logs, str | Path) else list(logs)
    if not all(isinstance(each, str | Path | Record) for each in given):
        raise InputError("logs are files, folders, or the attempts that read_logs gives")
    paths = (Path(each).expanduser() for each in given if isinstance(each, str | Path))
    read, skipped = read_logs(paths)
    if not (attempts := [*read, *(each for each in given if isinstance(each, Record))]):
        raise InputError(next(iter(skipped), NO_ATTEMPTS))
    return attempts, skipped


def _playable(record: Record) -> Board | None:
    """The board, if the simulated players can try it."""
    with suppress(InputError, Unsolvable):
        board = record.start()
        knowledge(board.rules)
        return board if solve(board).clicks else None
    return None


def _held_out(
    presses: Choices, fit: Fit, costs: pd.Series, boards: Sequence[Board], versions: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """By each predictor, the bits of every press and the cost of every judged level."""
    # Neighbouring levels go to different folds, so that each fold spans the curve.
    folds = np.arange(versions) % _FOLDS
    folds[costs.index.to_numpy(int)] = np.arange(len(costs)) % _FOLDS
    bits = pd.DataFrame(np.nan, range(len(presses)), PREDICTORS)
    guesses = pd.DataFrame(np.nan, costs.index, PREDICTORS)
    pars = [solve(board).clicks for board in boards]
    by_default = _simulated_costs(boards, pars, DEFAULT_WEIGHTS)
    for fold in np.unique(folds):
        is_held = folds[presses.levels] == fold
        trained = _fit_weights(presses.where(~is_held), len(fit.skills), fit)
        if len(held := presses.where(is_held)):
            # Par says nothing of which press comes next, so by par alone all are as likely.
            vectors = np.zeros(len(FEATURES)), DEFAULT_WEIGHTS.vector, trained.weights.vector
            surprises = [held.chances(np.array(vector), trained.skills)[1] for vector in vectors]
            bits.loc[is_held] = np.column_stack(surprises)
        if len(costs) >= MIN_LEVELS:
            known = folds[costs.index] != fold
            by_fit = _simulated_costs(boards, pars, trained.weights)
            for name, more in zip(PREDICTORS, ([], [by_default], [by_fit]), strict=True):
                scales = np.column_stack([np.log(pars), *more])
                trend = fit_trend(scales[known], costs.to_numpy()[known])
                guesses.loc[~known, name] = trend.at(scales[~known])
    return bits, guesses


def _simulated_costs(boards: Sequence[Board], pars: Sequence[int], weights: Weights) -> Floats:
    """The logarithm of what each board costs simulated players of varied skill and patience."""
    costs = np.zeros(len(boards))
    for rules in {board.rules for board in boards}:
        places = [n for n, board in enumerate(boards) if board.rules == rules]
        moves, won = play([boards[n] for n in places], _RUNS, 0, weights, _POPULATION)
        costs[places] = log_cost(moves, np.take(pars, places)[:, None, None], won).mean((1, 2))
    return costs


def _judge(presses: Choices, bits: pd.DataFrame, misses: pd.DataFrame) -> tuple[FitVerdict, str]:
    if len(presses) < MIN_PRESSES or len(misses) < MIN_LEVELS:
        old = "" if len(presses) else " Logs of format 1 hold no presses."
        return "too thin", (
            f"The data is too thin to judge a fit. That takes {MIN_PRESSES} presses, and "
            f"{MIN_LEVELS} levels that {MIN_TESTERS} testers have played to an end; "
            f"these logs have {len(presses):,} and {len(misses)}.{old}"
        )
    # Presses on one level are alike, so the levels are what is counted as evidence.
    gains = bits[DEFAULT] - bits[FITTED]
    if gains.mean() < MIN_GAIN or not _is_surely_positive(gains.groupby(presses.levels).sum()):
        return "no better", "The fit is no better than the default weights at held-out presses."
    if _is_surely_positive(misses[FITTED] - misses[DEFAULT]):
        return "no better", (
            "The fit is no better: it predicts held-out presses better than the default weights, "
            "but held-out levels worse."
        )
    rivals = {PAR: "par alone", DEFAULT: "the default weights"}
    unbeaten = [rivals[n] for n in rivals if not _is_surely_positive(misses[n] - misses[FITTED])]
    on_levels = "it beats both them and par alone"
    if unbeaten:
        on_levels = f"it is not surely better than {' or '.join(unbeaten)}"
    return "better", (
        "The fit predicts held-out presses better than the default weights. "
        f"On held-out levels {on_levels}."
    )


def _is_surely_positive(values: pd.Series) -> bool:
    return bool(values.mean() > _SURE * values.std() / len(values) ** 0.5)
