"""Where a simulated population would quit a set of levels, as shipped and as drafted.

A player tries each level up to three times, and then passes over it. Every level, and far more
every failed try, brings a risk of quitting, which is smaller for the patient. The sizes of those
risks are assumptions until a playtest's quits correct them, for all boards and for each.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TypeAlias

import numpy as np
import pandas as pd

from lightsout.board import Board
from lightsout.compiling import shared_map
from lightsout.design.intervals import Floats
from lightsout.design.players.population import population
from lightsout.design.players.trials import trial
from lightsout.design.players.weights_file import read_weights
from lightsout.design.playtests.findings import Findings
from lightsout.design.random_streams import draws
from lightsout.design.words import counted
from lightsout.packs import Pack
from lightsout.play.sight import Weights

Chances: TypeAlias = Callable[[Board], Floats]  # of winning one try, indexed [draw, player]
Scales: TypeAlias = Callable[[Board], Floats]  # a factor on a board's risks, for each draw

MAX_LEVELS = 200  # of a longer pack, the first so many
TRIES = 3
RISK_OF_A_LEVEL, RISK_OF_A_FAILURE = 0.005, 0.025
_SCALES = np.geomspace(1 / 50, 5000, 161)  # factors on those risks
_SCALE_SPREAD = 0.5  # of the factor's logarithm, before any playtest
_FAR_OUT = 0.001  # how likely any other factor is beside the assumed one, so that quits can tell
_BOARD_SPREAD = 0.5  # of one board's own, around that
_WALLS = 0.05  # the share of boards that drive players away for a cause that the model lacks
_LEAST_SURPRISE = 0.5  # points of rating by which boards stray from their prediction
_RUNS, _DRAWS = 16, 400
_PLAYERS = population(40)
_PATIENCE = np.array([player.patience for player in _PLAYERS])
_LOG_SKILLS = np.log([player.skill for player in _PLAYERS])
_SKILLS = (_LOG_SKILLS - _LOG_SKILLS.mean()) / _LOG_SKILLS.std()  # on the ratings' scale


def forecast_quits(
    shipped: Pack,
    draft: Pack,
    findings: Findings | None = None,
    *,
    weights: Weights | None = None,
) -> pd.DataFrame:
    """Forecast the share of simulated players who have not quit after each level of two sets.

    `shipped`, `draft` and the `change` between them each have a 95% interval in `_low` and `_high`.
    `shipped_quits` and `draft_quits` are the shares who quit at the level itself. The `findings` of
    a playtest correct both the boards' difficulty and the risk of quitting. `attrs["basis"]` says
    in words what the forecast rests on.

    >>> from lightsout.design import Tuning
    >>> tuning = Tuning()
    >>> tuning.move("shapes", 1, 12)
    >>> forecast = forecast_quits(tuning.opened("shapes"), tuning.after("shapes"))
    >>> bool(forecast.change[10] < 0)
    True
    """
    chances, basis = _chances(findings, weights or read_weights())
    chances = lru_cache(maxsize=None)(chances)
    scales, fitted = _risk_scales(findings, chances)
    length = min(MAX_LEVELS, max(len(shipped.levels), len(draft.levels)))
    before, after = (
        _remaining([level.board for level in each.levels[:length]], length, chances, scales)
        for each in (shipped, draft)
    )
    table = pd.DataFrame(index=pd.RangeIndex(1, length + 1, name="level"))
    for name, shares in (("shipped", before), ("draft", after), ("change", after - before)):
        table[name] = shares.mean(axis=1)
        table[f"{name}_low"], table[f"{name}_high"] = np.quantile(shares, [0.025, 0.975], axis=1)
    for name in ("shipped", "draft"):
        table[f"{name}_quits"] = table[name].shift(fill_value=1) - table[name]
    table.attrs["basis"] = f"{basis} {fitted}"
    return table


def _risk(chance: Floats) -> Floats:
    failures = sum((1 - chance) ** n for n in range(1, TRIES + 1))
    return np.asarray((RISK_OF_A_LEVEL + RISK_OF_A_FAILURE * failures) / _PATIENCE)


def _remaining(boards: Sequence[Board], length: int, chances: Chances, scales: Scales) -> Floats:
    """Indexed [level, draw]. Past a set's end its finishers remain, as they did not quit."""
    risks = np.zeros((length, _DRAWS, len(_PLAYERS)))
    risks[: len(boards)] = shared_map(lambda b: scales(b)[:, None] * _risk(chances(b)), boards)
    return np.asarray(np.exp(-risks.cumsum(axis=0)).mean(axis=2))


def _luck(name: object) -> np.random.Generator:
    """A board has the same luck in both sets, so that only a change can make a difference."""
    return np.random.default_rng(draws(1, "forecast", str(name)))


def _chances(findings: Findings | None, weights: Weights) -> tuple[Chances, str]:
    if not findings or findings.ratings.predicted.isna().all():
        cause = ", as the playtest is too small to rate them" if findings else ""
        basis = f"The boards' difficulty comes from the player model alone{cause}."
        return partial(_simulated_chances, weights=weights), basis
    rated = findings.ratings.dropna(subset="predicted").drop_duplicates("board").set_index("board")
    misses = (rated.rating - rated.predicted) ** 2 - rated.error**2
    surprise = max(_LEAST_SURPRISE**2, np.average(misses, weights=rated.error**-2))
    by_board = rated.to_dict("index")  # two threads look boards up, which a DataFrame cannot bear

    def chances(board: Board) -> Floats:
        rating, variance = findings.predicted(board), surprise
        if seen := by_board.get(str(board)):
            # A board that was picked for its extreme rating owes part of it to luck.
            trust = surprise / (surprise + seen["error"] ** 2)
            rating, variance = rating + trust * (seen["rating"] - rating), (1 - trust) * surprise
        ratings = _luck(board).normal(rating, np.sqrt(variance), (_DRAWS, 1))
        return np.asarray(1 / (1 + np.exp(ratings - _SKILLS)))

    basis = f"Boards are as difficult as the playtest of {findings.who} found them"
    if np.ptp(rated.predicted) == 0:
        return chances, (
            f"{basis}. Its ratings do not rise with the player model's, so all boards that nobody "
            "played count as equally difficult, and changes among them do not show."
        )
    basis += "; for those that nobody played, the player model is scaled to it."
    if (furthest := findings.funnel.number.max()) < len(findings.played.levels):
        basis += f" Nobody played past level {furthest}, so later levels may look far too easy."
    return chances, basis


@lru_cache(maxsize=4096)
def _win_rates(board: Board, weights: Weights) -> Floats:
    return np.asarray(trial(board, _RUNS, weights=weights, players=_PLAYERS).won.mean(axis=1))


def _simulated_chances(board: Board, weights: Weights) -> Floats:
    rates = _win_rates(board, weights)
    return _luck(board).binomial(_RUNS, rates, (_DRAWS, len(rates))) / _RUNS


def _risk_scales(findings: Findings | None, chances: Chances) -> tuple[Scales, str]:
    """Draws of a factor on each board's assumed risks, by how well it explains the quits seen.

    A board's factor lies near a common one, unless it is a wall, where any share may quit.
    """
    logs = np.log(_SCALES)
    belief = -((logs / _SCALE_SPREAD) ** 2) / 2
    near = np.exp(-(((logs - logs[:, None]) / _BOARD_SPREAD + _BOARD_SPREAD / 2) ** 2) / 2)
    near /= near.sum(axis=1, keepdims=True)  # [common factor, board's factor]
    own: dict[Board, Floats] = {}
    basis = "The risk of quitting is an assumption."
    if findings:
        belief = np.logaddexp(belief, np.log(_FAR_OUT))
        # Whoever fails the test's last level stops there for want of another, which tells nothing.
        funnel = findings.funnel
        ended = funnel.number[funnel.finished > 0]
        last = int(ended.min()) if len(ended) else len(findings.played.levels)
        seen = funnel[funnel.current & (funnel.number < min(last, MAX_LEVELS + 1))]
        present = np.full(len(_PLAYERS), 1 / len(_PLAYERS))
        for number, tried, unknown, quits in seen[["number", "tried", "unknown", "stopped"]].values:
            board = findings.played.levels[number - 1].board
            staying = present * np.exp(-np.outer(_SCALES, _risk(chances(board)).mean(axis=0)))
            stays = staying.sum(axis=1).clip(1e-12, 1 - 1e-12)
            fit = quits * np.log1p(-stays) + (tried - unknown - quits) * np.log(stays)
            wall = -np.gradient(stays**3) * bool(quits)  # most walls stop well under half
            joint = (near + _WALLS * wall + 1e-300) * np.exp(fit - fit.max())
            belief += np.log(joint.sum(axis=1))
            own[board] = joint.cumsum(axis=1) / joint.sum(axis=1, keepdims=True)
            present = staying[fit.argmax()] + 1e-12
            present /= present.sum()
        told = counted(int(seen.stopped.sum()), "quit")
        basis = f"The risk of quitting at each board follows the playtest's {told}."
        basis += "".join(f" {question}" for question in findings.questions.values())
    weight = np.exp(belief - belief.max())
    common = _luck("risk").choice(len(_SCALES), _DRAWS, p=weight / weight.sum())

    def scales(board: Board) -> Floats:
        if board not in own:
            return _SCALES[common]
        lots = _luck(f"risk {board}").random((_DRAWS, 1))
        return np.asarray(_SCALES[(own[board][common, :-1] < lots).sum(axis=1)])

    return scales, basis
