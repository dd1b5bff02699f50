"""The pipeline's adapter for Grav-85."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache, cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from lightsout.design.intervals import Floats
from lightsout.errors import InputError
from lightsout.gravity.layouts import Recipes, find_levels
from lightsout.gravity.level import WALL, Colour, GravityLevel, canonical, level_bytes
from lightsout.puzzlegen.config import MOST_GEMS, Config
from lightsout.puzzlegen.grading import Graded, Hunt, Metric, Puzzles, Scoring, Slot

_ODD_COLOUR_BONUS = 5  # hundredths; such a colour needs a match of three or more
_SHORTEST_PUZZLE, _SHORTEST_OF_PAIRS = 3, 11  # moves


class GravityGame:
    suffix = ".bin"

    def __init__(self, config: Config) -> None:
        self._max_attempts = config.max_attempts
        self._knobs = knobs = config.gravity
        self.scoring = Scoring(
            {
                "moves": Metric(1, knobs.max_solve_moves, knobs.weight_moves),
                "gems": Metric(2, 16, knobs.weight_gems),
                "colors": Metric(1, 3, knobs.weight_colors),
                "density": Metric(0.1, 0.5, knobs.weight_density),
            },
            {"odd colors": Metric(0, len(Colour), len(Colour) * _ODD_COLOUR_BONUS)},
        )
        self._blind_proof = knobs.blind_play != "allow"
        self._recipes = cache(self._recipes_for)

    def grade(self, level: GravityLevel, solution: str) -> Graded[GravityLevel]:
        """Score a level, given a shortest solution."""
        counts, interior = Counter(gem.colour for gem in level.gems), level.interior
        measures = {
            "moves": len(solution),
            "gems": len(level.gems),
            "colors": len(counts),
            "density": interior.count(WALL) / len(interior),
            "odd colors": sum(count % 2 for count in counts.values()),
        }
        return Graded(level, len(solution), solution, float(self.scoring.score(measures)), measures)

    def possible_scores(self) -> Floats:
        return np.unique(self._scores[0])

    def hunt(self, slot: Slot, seeds: Sequence[int]) -> list[Hunt]:
        limits = self._max_attempts, self._knobs.max_visited_states
        finds = find_levels(self._recipes(slot), seeds, *limits, self._blind_proof)
        return [(self.grade(v, moves) if v else None, dropped) for v, moves, dropped in finds]

    def identity(self, puzzle: Graded[GravityLevel]) -> Hashable:
        return canonical(puzzle.level)

    def encode(self, tier: str, puzzles: Puzzles) -> bytes:
        return b"".join(level_bytes(puzzle.level) for puzzle in puzzles)

    def _recipes_for(self, slot: Slot) -> Recipes:
        """The make-ups that can score in the slot, each with the lengths of solution that do."""
        scores, kind = self._scores
        fits = slot.holds(scores)
        fewest = fits.argmax(axis=1) + 1
        moves = np.column_stack([fewest, fewest + fits.sum(axis=1) - 1]).astype(np.int16)
        rows = np.hstack([self._makeups, moves[kind]]).compress(fits.any(axis=1).take(kind), axis=0)
        # Blind play nearly always wins the shortest, and short ones with two gems of each colour,
        # where no match can hurt. Those are tried only if there are no others.
        _, _, _, gems, colours, _, _, _, most_moves = rows.T
        is_deep = most_moves >= np.where(gems == 2 * colours, _SHORTEST_OF_PAIRS, _SHORTEST_PUZZLE)
        return rows.compress(is_deep, axis=0) if self._blind_proof and is_deep.any() else rows

    @cached_property
    def _scores(self) -> tuple[Floats, NDArray[np.intp]]:
        """The score of each kind of make-up by length of solution, and each make-up's kind."""
        width, height, walls, gems, colours = self._makeups.T[:5].astype(np.int64)
        density = walls / (width * height)
        _, first, kind = np.unique(
            (gems * 4 + colours) * 2 + density, return_index=True, return_inverse=True
        )
        gems, colours, density = (values[first, None] for values in (gems, colours, density))
        each, spare = np.divmod(gems, colours)  # gem i has colour i mod the colour count
        measures = {
            "moves": np.arange(1, self._knobs.max_solve_moves + 1),
            "gems": gems,
            "colors": colours,
            "density": density,
            "odd colors": np.where(each % 2, colours - spare, spare),
        }
        return self.scoring.score(measures), kind

    @cached_property
    def _makeups(self) -> Recipes:
        """Every size, density and set of gems in the config's ranges that has room to be played."""
        knobs = self._knobs
        grids = [
            (width - 2, height - 2, self._walls((width - 2) * (height - 2), percent))
            for width, height in product(knobs.grid_width.values, knobs.grid_height.values)
            for percent in knobs.wall_density.values
        ]
        fewest_gems, most_gems = (min(count, MOST_GEMS) for count in knobs.num_gems)
        sets = [
            (gems, colours, *knobs.num_crates)
            for gems, colours in product(range(fewest_gems, most_gems + 1), knobs.num_colors.values)
            if gems >= 2 * colours
        ]
        left, right = np.array(grids, np.int16), np.array(sets, np.int16)
        rows = np.hstack([left.repeat(len(sets), axis=0), np.tile(right, (len(grids), 1))])
        width, height, walls, gems, _, fewest_crates, most_crates = rows.T
        np.minimum(most_crates, width * height - walls - gems - 1, out=most_crates)
        if not (roomy := most_crates >= fewest_crates).any():
            raise InputError(
                "the largest grid has no room for the fewest walls, gems and crates: widen "
                "grid_width or grid_height, or lower wall_density, num_gems or num_crates"
            )
        return rows.compress(roomy, axis=0)

    def _walls(self, area: int, percent: int) -> int:
        """The nearest whole number of walls, kept within wall_density if any number is."""
        low, high = self._knobs.wall_density
        fewest, most = -(-area * low // 100), area * high // 100
        nearest = round(area * percent / 100)
        return min(max(nearest, fewest), most) if fewest <= most else nearest
