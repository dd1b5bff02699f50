"""Measures, which are functions from boards to numbers: ours, and a designer's own.

Any of them can be plotted, aimed at by a curve, or required. The simulated players take a second to
import, so only a function that needs them does that. A build that chooses no board is then quick.
"""

import inspect
import math
import re
import runpy
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsFloat, TypeVar

import numpy as np

from lightsout.batches import matrix_of, press_matrix
from lightsout.board import Board, canonical, symmetries
from lightsout.design.players.taught import taught_run
from lightsout.errors import InputError
from lightsout.packs import Level
from lightsout.paths import levels_folder
from lightsout.play.sight import SAMPLES, Weights
from lightsout.solver import shortest_plans, solve

if TYPE_CHECKING:
    from lightsout.design.players.trials import Trial

T = TypeVar("T")

MAX_BITS = 2000
# What a curve's table holds besides the measure that it aims at.
CURVE_SETTINGS = ("clicks", "bend", "variation", "symmetric", "seed", "require", "no_shifts")

_SHOWN_RUNS = 100
_JUDGING_SEED = -1  # no report uses this luck, so reports do not flatter the choice
_FEWEST_SAMPLES, _MOST_SAMPLES = 3, 12  # in place of each run; a longer plan needs more
_MAX_COMPARED = 16  # equally overlapping solutions among which the plainest is sought
_matrix = lru_cache(maxsize=64)(lambda rules: press_matrix(rules).astype(np.int32))


@dataclass(frozen=True)
class Features:
    """Where several solutions are optimal, the figures are those of the one that overlaps least."""

    optimal: int
    lit: int
    overlap: int  # times that a press changes a cell that another pressed cell changes too
    dark_presses: int  # pressed cells that are off at the start
    forced_rises: int  # moments when every click left in the solution lights more than it clears
    decoys: int  # presses in no optimal solution that clear as much as the best right one
    clusters: int  # groups of presses that change no cell in common
    double_presses: int  # cells pressed more than once
    solutions: int  # optimal ones
    symmetry: int  # turns and flips that leave the board as it is: 1 (only itself) to 8


def board_features(board: Board) -> Features:
    """Measure what hides a board's solution. Raises what `solve` raises.

    >>> board_features(Board.parse("01010/11011/00000/11011/01010")).overlap
    4
    """
    # Ties break in reading order, so a board must be read one way up, however it is turned.
    board = canonical(board)
    rules, plans = board.rules, matrix_of(shortest_plans(board), len(board.cells))
    matrix, is_right = _matrix(rules), plans.max(axis=0) > 0
    overlaps = np.maximum((plans > 0) @ matrix.T - 1, 0).sum(axis=1)
    plainest = plans[overlaps == overlaps.min()][:_MAX_COMPARED].tolist()
    dark, rises, clusters, doubles = min(_plan_features(board, plan) for plan in plainest)
    # A lit cell comes one press nearer to dark, and a dark one goes all the way round.
    cleared = np.where(np.array(board.cells) > 0, 1, 1 - rules.states) @ matrix
    is_tempting = matrix.any(axis=0) & (cleared >= max(cleared[is_right], default=math.inf))
    return Features(
        optimal=int(plans[0].sum()),
        lit=board.lit,
        overlap=int(overlaps.min()),
        dark_presses=dark,
        forced_rises=rises,
        decoys=int((is_tempting & ~is_right).sum()),
        clusters=clusters,
        double_presses=doubles,
        solutions=len(plans),
        symmetry=symmetry_of(board),
    )


def symmetry_of(board: Board) -> int:
    images = (tuple(board.cells[cell] for cell in order) for order in symmetries(board.rules))
    return sum(image == board.cells for image in images)


def _plan_features(board: Board, plan: list[int]) -> tuple[int, int, int, int]:
    """Its dark presses, forced rises, clusters and double presses."""
    pressed, clusters = [cell for cell, count in enumerate(plan) if count], list[set[int]]()
    for cell in pressed:
        changed = set(board.rules.effects[cell])
        joined = changed.union(*(each for each in clusters if each & changed))
        clusters = [*(each for each in clusters if not each & changed), joined]
    dark = sum(board.cells[cell] == 0 for cell in pressed)
    return dark, _forced_rises(board, plan), len(clusters), sum(count > 1 for count in plan)


def _forced_rises(board: Board, plan: list[int]) -> int:
    """Play the plan, always by the click that leaves the fewest cells lit; how often more are."""
    rules, cells, rises = board.rules, list(board.cells), 0
    left = [number for number, count in enumerate(plan) for _ in range(count)]
    lighting = [1, *[0] * (rules.states - 2), -1]  # by a cell's state: what a press does to it
    while left:
        change, number = min((sum(lighting[cells[c]] for c in rules.effects[n]), n) for n in left)
        rises += change > 0
        left.remove(number)
        for cell in rules.effects[number]:
            cells[cell] = (cells[cell] + 1) % rules.states
    return rises


class UnknownMeasure(InputError):
    """A source or a call names a measure that is not in the table."""


@dataclass(frozen=True, eq=False)
class Measure:
    """A figure is NaN where the measure does not apply."""

    name: str
    title: str
    figure: Callable[[Board, Weights], float]
    unit: str = ""
    # Of a simulated measure: quicker figures from so many runs, and with other luck.
    estimate: Callable[[Sequence[Board], Weights, int], list[float]] | None = None
    harder: int = 1  # 1 where a higher figure is harder, else -1
    step: float = 1  # a difference that is about the least to matter
    least: float | None = 0
    most: float | None = None
    is_own: bool = False
    folder: Path | None = None  # whose `measures.py` defines it

    @property
    def is_simulated(self) -> bool:
        return self.estimate is not None

    def judged(self, boards: Sequence[Board], weights: Weights, runs: int) -> list[float]:
        """The figures by which a generator chooses among boards of one par."""
        if self.estimate and boards:
            return self.estimate(boards, weights, runs)
        return [self.figure(board, weights) for board in boards]

    def mapped(self, work: Callable[[T], float], items: Sequence[T]) -> list[float]:
        """`work` for each item, on two threads where that is a simulation."""
        if not self.is_simulated:
            return list(map(work, items))
        from lightsout.compiling import shared_map

        return shared_map(work, items)

    @property
    def decimals(self) -> int:
        return max(0, -math.floor(math.log10(self.step)))

    def text(self, figure: float) -> str:
        if math.isnan(figure):
            return "–"
        number = f"{figure:.{self.decimals}f}"
        return f"{number}%" if self.unit == "%" else f"{number} {self.unit}".rstrip()


@lru_cache(maxsize=4096)
def measured(board: Board, weights: Weights) -> "Trial":
    """The simulated runs behind every figure that the tuner and the editor show."""
    from lightsout.design.players.trials import trial

    return trial(board, _SHOWN_RUNS, weights=weights)


@lru_cache(maxsize=4096)
def _bits(board: Board, weights: Weights) -> float:
    from lightsout.design.players.runs import bits_of

    return bits_of([board], SAMPLES, 0, weights)[0]


def _estimated_bits(boards: Sequence[Board], weights: Weights, runs: int) -> list[float]:
    from lightsout.design.players.runs import bits_of

    samples = runs * min(max(solve(boards[0]).clicks // 2, _FEWEST_SAMPLES), _MOST_SAMPLES)
    return bits_of(boards, samples, _JUDGING_SEED, weights)


def _played(wins: bool, boards: Sequence[Board], weights: Weights, runs: int) -> list[float]:
    from lightsout.design.players.population import BY_SIGHT, PANEL
    from lightsout.design.players.runs import play

    players = BY_SIGHT if wins else PANEL
    moves, won = play(boards, runs, _JUDGING_SEED, weights, players)
    # An exact sum and one division: no order of adding can change the last bit.
    return [int(each.sum()) / (len(players) * runs) for each in (100 * won if wins else moves)]


def _method_moves(board: Board, _weights: Weights) -> float:
    return run.moves if (run := taught_run(board)) else math.nan


def _one_chase(board: Board, _weights: Weights) -> float:
    """The efficiency that a single chase is given stars for, or 0 where it does not win."""
    run = taught_run(board)
    return 100 * solve(board).clicks / run.moves if run and run.chases == 1 and run.moves else 0


_wins, _moves = partial(_played, True), partial(_played, False)
_features = lru_cache(maxsize=4096)(board_features)


def _feature(name: str) -> Measure:
    harder = -1 if name in ("clusters", "solutions", "symmetry") else 1
    title = name.replace("_", " ").capitalize()
    return Measure(name, title, lambda board, _: getattr(_features(board), name), harder=harder)


def _win_rate(board: Board, weights: Weights) -> float:
    return 100 * measured(board, weights).won_by_sight


def _effort(board: Board, weights: Weights) -> float:
    return measured(board, weights).effort


_OURS = (
    Measure("surprisal", "Surprisal", _bits, "bits", _estimated_bits, step=0.4, most=MAX_BITS),
    Measure("win_rate", "Won by sight", _win_rate, "%", _wins, harder=-1, step=3, most=100),
    Measure("effort", "Effort", _effort, "moves", _moves, step=1.25, least=1),
    Measure("par", "Par", lambda board, _: solve(board).clicks, "moves"),
    Measure("method_moves", "By the method", _method_moves, "moves"),
    Measure("one_chase", "One chase", _one_chase, "%", harder=-1, step=5, most=100),
    *(_feature(field.name) for field in fields(Features) if field.name != "optimal"),
)
MEASURES = {each.name: each for each in _OURS}


def measure_named(name: str) -> Measure:
    if name not in MEASURES:
        close = get_close_matches(name, {*MEASURES, *CURVE_SETTINGS} - {name}, 1)
        others = f"define it in levels/measures.py, or use one of {', '.join(MEASURES)}"
        advice = f"did you mean {close[0]}?" if close else others
        raise UnknownMeasure(f"there is no measure named {name[:40]}; {advice}")
    return MEASURES[name]


def figure_of(board: Board, name: str, weights: Weights) -> float:
    """A solvable board's figure, as the tools show it."""
    return measure_named(name).figure(board, weights)


def figures_of(levels: Sequence[Level], name: str, weights: Weights) -> list[float]:
    return measure_named(name).mapped(lambda level: figure_of(level.board, name, weights), levels)


def measure(
    function: Callable[[Board], object] | None = None,
    *,
    title: str = "",
    unit: str = "",
    harder: int = 1,
    step: float = 1,
) -> Any:
    """Add a function from a board to a number to the measures, under the function's name.

    `harder` is -1 if a lower figure is the harder, and `step` is the least difference that matters.
    The function may give None where it does not apply. Write `@measure`, or `@measure(unit="…")`.
    """
    if function is None:
        return partial(measure, title=title, unit=unit, harder=harder, step=step)
    if not callable(function):
        raise InputError('write @measure, or name what you give it, as in @measure(title="…")')
    name = function.__name__
    if name in CURVE_SETTINGS or any(name == ours.name for ours in _OURS):
        raise InputError(f"{name} is a name of ours; give the measure another")
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", name):
        raise InputError(f"a measure's name has small letters, digits and _; {name!r} will not do")
    if harder not in (1, -1) or not 0 < step < math.inf:
        raise InputError(f"{name}: harder must be 1 or -1, and step more than 0")
    figure = lru_cache(maxsize=8192)(partial(_own_figure, function))
    title = title or name.replace("_", " ").capitalize()
    MEASURES[name] = Measure(name, title, figure, unit, None, harder, step, least=None, is_own=True)
    return function


def _own_figure(function: Callable[[Board], Any], board: Board, _weights: Weights) -> float:
    try:
        if (figure := function(board)) is None:
            return math.nan
        if isinstance(figure, SupportsFloat) and not math.isinf(figure):
            return float(figure)
        cause = f"it returned {repr(figure)[:40]}"
    except Exception as error:
        cause = _described(error, inspect.getfile(inspect.unwrap(function)))
    raise InputError(f"the measure {function.__name__} gave no number for {board}: {cause}")


def _described(error: Exception, file: str) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"line {frame.lineno}: " for frame in frames if frame.filename == file]
    return f"{places[-1] if places else ''}{type(error).__name__}: {error}"


def load_measures(folder: Path) -> None:
    """Run the folder's `measures.py`, if it has one. Only a designer's tools may call this."""
    path = folder.absolute() / "measures.py"
    _load(str(path), path.read_bytes() if path.is_file() else None)


def refresh_measures(names: Iterable[str]) -> None:
    """Take in edits to the file that defines these, and look in the workspace for the unknown."""
    for name in names:
        if name not in MEASURES:
            load_measures(levels_folder())
        elif folder := MEASURES[name].folder:
            load_measures(folder)


@lru_cache(maxsize=1)  # a file that has not changed keeps its measures, and what they have measured
def _load(file: str, content: bytes | None) -> None:
    for name in [name for name, each in MEASURES.items() if each.folder]:
        del MEASURES[name]
    before = dict(MEASURES)
    try:
        if content is not None:
            runpy.run_path(file)
    except Exception as error:
        _load.cache_clear()
        raise InputError(f"{file}: {_described(error, file)}") from None
    finally:
        added = [each for name, each in MEASURES.items() if before.get(name) is not each]
        MEASURES.update({each.name: replace(each, folder=Path(file).parent) for each in added})
