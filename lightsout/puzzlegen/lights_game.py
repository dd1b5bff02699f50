"""The pipeline's adapter for Lights Out."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import product
from random import Random

import numpy as np

from lightsout import Rules, solve
from lightsout.board import Board, canonical
from lightsout.design.building.measures import MEASURES, board_features
from lightsout.design.intervals import Floats
from lightsout.design.players.weights_file import read_weights
from lightsout.formats.bundle_file import Bundle, BundlePuzzle, bundle_line, bundle_text
from lightsout.play.sight import Weights
from lightsout.puzzlegen.config import Config
from lightsout.puzzlegen.grading import Graded, Hunt, Metric, Puzzles, Scoring, Slot

_FULL_OVERLAP, _FULL_DARK_PRESSES, _FULL_FORCED_RISES = 24, 6, 3
# The player model's score. Lost runs tell easy boards of any size apart, and surprisal hard ones.
_BY_PLAYERS = Scoring({"surprisal": Metric(0, 20, 70), "lost runs": Metric(0, 100, 30)})
_RUNS = 16  # by each simulated player
_PATIENCE = 4  # moved clicks that come no nearer the slot, before a fresh plan is drawn


class LightsGame:
    suffix = ".json"

    def __init__(self, config: Config) -> None:
        self._config, knobs = config, config.lights
        self.scoring = Scoring(
            {
                "par": Metric(1, knobs.par.high, knobs.weight_par),
                "size": Metric(4, 6, knobs.weight_size),
                "states": Metric(2, 3, knobs.weight_states),
                "overlap": Metric(0, _FULL_OVERLAP, knobs.weight_overlap),
                "dark presses": Metric(0, _FULL_DARK_PRESSES, knobs.weight_dark_presses),
                "forced rises": Metric(0, _FULL_FORCED_RISES, knobs.weight_forced_rises),
            }
        )
        self._weights: Weights | None = None
        self._spares: list[Graded[Board]] = []  # played out in vain, but good for another slot
        if knobs.measure == "players":
            races = config.output_dir
            self.scoring = _BY_PLAYERS
            self._weights = read_weights(races.parent if races.name == "races" else None)
        variants = product(knobs.grid_size.values, knobs.num_states.values)
        self._scores = {
            (rules, par): self._scores_of(rules, par)
            for rules in (Rules(size, size, states) for size, states in variants)
            for par in knobs.par.values
        }

    def possible_scores(self) -> Floats:
        return np.unique(np.concatenate(list(self._scores.values())))

    def hunt(self, slot: Slot, seeds: Sequence[int]) -> list[Hunt]:
        recipes = [recipe for recipe, scores in self._scores.items() if slot.holds(scores).any()]
        fitting = np.flatnonzero(slot.holds(np.array([p.difficulty for p in self._spares])))
        spares = [self._spares.pop(index) for index in fitting[: len(seeds)][::-1]]
        hunts = (self._hunt(slot, recipes, Random(seed)) for seed in seeds[len(spares) :])
        return [*((puzzle, Counter[str]()) for puzzle in spares), *hunts]

    def identity(self, puzzle: Graded[Board]) -> Hashable:
        return canonical(puzzle.level)

    def encode(self, tier: str, puzzles: Puzzles) -> bytes:
        stored = [
            BundlePuzzle(str(p.level), p.level.rules.states, p.optimal, p.difficulty)
            for p in puzzles
        ]
        write = bundle_line if self._config.lights.output_format == "jsonl" else bundle_text
        return write(Bundle(tier=tier, puzzles=stored)).encode()

    def _scores_of(self, rules: Rules, par: int) -> Floats:
        """Bounded by counting alone: each click after the first overlaps on five cells at most."""
        if self._weights:  # counting bounds nothing that the players do
            return np.arange(1001) / 1000
        overlap, dark, rises = np.ogrid[: min(5 * (par - 1), _FULL_OVERLAP) + 1, : par + 1, :par]
        tangles = {"overlap": overlap, "dark presses": dark, "forced rises": rises}
        plain = {"par": par, "size": rules.layout.side, "states": rules.states}
        return np.unique(self.scoring.score({**plain, **tangles}))

    def _hunt(self, slot: Slot, recipes: list[tuple[Rules, int]], dice: Random) -> Hunt:
        """Draw a plan, and move its clicks one at a time while its board comes nearer the slot."""
        dropped: Counter[str] = Counter()
        stale = _PATIENCE
        for _ in range(self._config.max_attempts):
            if stale >= _PATIENCE:
                rules, par = dice.choice(recipes)
                kept = plan = [dice.randrange(rules.cell_count) for _ in range(par)]
                nearest = 1.0
            else:
                plan = [*dice.sample(kept, par - 1), dice.randrange(rules.cell_count)]
            stale += 1
            # The rest of a full round of each press leads from the dark board to the plan's own.
            best = solve(board := Board.dark(rules).after(*plan * (rules.states - 1)))
            if best.clicks < self._config.lights.par.low:
                dropped["under par"] += 1
                continue
            measures = _played(board, self._weights, slot) if self._weights else _measures(board)
            score = self.scoring.score(measures)
            solution = rules.layout.text(best.counts)
            puzzle = Graded(board, best.clicks, solution, float(score), measures)
            if slot.holds(score):
                return puzzle, dropped
            # Only fresh draws are spared, since a moved click leaves much the same board.
            if self._weights and plan is kept and 0 < measures["lost runs"] < 100:
                self._spares.append(puzzle)
            dropped["too easy" if score < slot.low else "too hard"] += 1
            if (distance := abs(float(score) - (slot.low + slot.high) / 2)) < nearest:
                kept, nearest, stale = plan, distance, 0
        return None, dropped


def _played(board: Board, weights: Weights, slot: Slot) -> dict[str, float]:
    """Runs cost most, so a board whose surprisal alone rules it out of `slot` gets none."""
    (bits,) = MEASURES["surprisal"].judged([board], weights, _RUNS)
    fewest, most = ({"surprisal": bits, "lost runs": share} for share in (0.0, 100.0))
    if _BY_PLAYERS.score(fewest) > slot.high:
        return fewest
    if _BY_PLAYERS.score(most) < slot.low:
        return most
    (won,) = MEASURES["win_rate"].judged([board], weights, _RUNS)
    return {"surprisal": bits, "lost runs": 100 - won}


def _measures(board: Board) -> dict[str, float]:
    found = board_features(board)
    return {
        "par": found.optimal,
        "size": board.rules.layout.side,
        "states": board.rules.states,
        "overlap": found.overlap,
        "dark presses": found.dark_presses,
        "forced rises": found.forced_rises,
    }
