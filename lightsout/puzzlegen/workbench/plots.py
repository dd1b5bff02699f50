"""Pictures of a pool, its weights and its bundles. The plots serve either game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from lightsout.design.display import Table
from lightsout.design.intervals import Floats
from lightsout.design.plots.panels import Plot, figure, panels
from lightsout.design.style import ACCENT, FAINT, GRID, INK, TIER_LOOKS, WARNING, Cues
from lightsout.formats.bundle_file import BUNDLE_TIERS, PUZZLES_PER_BUNDLE
from lightsout.gravity import Direction, GravityLevel, play
from lightsout.gravity.picture import levels_svg
from lightsout.puzzlegen.bundles import TierBundles, adapter_for
from lightsout.puzzlegen.config import Config
from lightsout.puzzlegen.grading import Graded, Slot

Sample: TypeAlias = Sequence[Graded[Any]]

_LOOKS: dict[str, Cues] = dict(
    zip(BUNDLE_TIERS, [*TIER_LOOKS.values(), Cues("#7b4fa8", "D", "-.", "---")], strict=True)
)
_BINS = np.linspace(0, 1, 41).round(3).tolist()
_REWEIGHTINGS: dict[int, dict[str, Any]] = {
    0: {"color": WARNING, "ls": "--", "label": "dropped"},
    2: {"color": ACCENT, "ls": "-", "label": "doubled"},
}


def pool_plot(pool: Sample, config: Config) -> Plot:
    """Plot the pool's scores, above a bar for each tier with the share that it holds."""
    scores = np.array([puzzle.difficulty for puzzle in pool])
    title = f"Difficulty of {len(pool):,} unsteered puzzles"
    plot, (counts, bars) = figure(title, 2, height=4.2, sharex=True, height_ratios=[5, 2])
    counts.hist(scores, _BINS, color=ACCENT, edgecolor="white", linewidth=0.6)
    counts.set_ylabel("puzzles")
    counts.count_along("y", 6)
    for tier in BUNDLE_TIERS:
        low, high = config.tier_scores(tier)
        bar = bars.barh(tier, high - low, left=low, height=0.82, color=_LOOKS[tier].colour)
        share = f"{Slot(low, high).holds(scores).mean():.1%} of the pool"
        ink = INK if tier == "medium" else "white"
        bars.bar_label(bar, [share], label_type="center", color=ink, size=9, weight="bold")
    bars.set(xlim=(0, 1), xlabel="difficulty", xticks=_BINS[::4])
    bars.invert_yaxis()
    bars.grid(False)
    return plot


def weights_plot(pool: Sample, config: Config) -> Plot:
    """Plot the same puzzles scored again, with each weight in turn dropped and doubled."""
    scoring, measures = adapter_for(config).scoring, _measures(pool)
    title = "What each weight does to the pool"
    named = [(f"{name}, weight {each.weight:g}", name) for name, each in scoring.metrics.items()]
    plot, metrics = panels(
        title, named, 2, row_height=2, x="difficulty", y="puzzles", sharex=True, sharey=True
    )
    for panel, name in metrics:
        panel.hist(scoring.score(measures), _BINS[::2], color=FAINT, label="as configured")
        for factor, style in _REWEIGHTINGS.items():
            scores = scoring.reweighted(name, factor * scoring.metrics[name].weight).score(measures)
            panel.hist(scores, _BINS[::2], histtype="step", lw=1.8, **style)
        panel.set_xlim(0, 1)
    return plot.with_key()


def weights_table(pool: Sample, config: Config) -> Table:
    """Tabulate what each metric adds on average, and its share of the scores' variance."""
    scoring = adapter_for(config).scoring
    parts = scoring.parts(_measures(pool))
    total = np.sum(list(parts.values()), axis=0)
    rows = [
        {
            "metric": name,
            "weight": f"{scoring.metrics[name].weight:g}" if name in scoring.metrics else "bonus",
            "adds on average": part.mean(),
            "share of variance": np.mean((part - part.mean()) * total) / (total.var() or np.nan),
        }
        for name, part in parts.items()
    ]
    return Table(pd.DataFrame(rows), {"adds on average": ".3f", "share of variance": ".0%"})


def curves_plot(made: Sequence[TierBundles], title: str = "Each bundle's curve") -> Plot:
    """Plot a line for each bundle, through the five slots of its tier."""
    named = [(f"{tier.tier} ({len(tier.bundles):,})", tier) for tier in made]
    across = "place in the bundle; the boxes are the slots"
    plot, tiers = panels(title, named, x=across, y="difficulty", sharey=True)
    places = range(1, PUZZLES_PER_BUNDLE + 1)
    for panel, tier in tiers:
        look, slots = _LOOKS.get(tier.tier, _LOOKS["easy"]), [stock.slot for stock in tier.stocks]
        heights, lows = [slot.high - slot.low for slot in slots], [slot.low for slot in slots]
        panel.bar(places, heights, 0.86, lows, color=GRID, edgecolor=FAINT, linewidth=0.6)
        for puzzles in tier.bundles:
            scores = [puzzle.difficulty for puzzle in puzzles]
            panel.plot(
                places, scores, f"-{look.marker}", color=look.colour, lw=0.8, ms=2.5, alpha=0.6
            )
        panel.set(xticks=places, ylim=(0, 1.02))
    return plot


@dataclass(frozen=True, repr=False)
class Strip:
    """Gravity levels side by side, each under a caption."""

    levels: Sequence[GravityLevel]
    captions: Sequence[str]

    def __repr__(self) -> str:
        return " | ".join(self.captions)

    def _repr_svg_(self) -> str:
        return levels_svg([level.sketch for level in self.levels], self.captions)


def bundle_strip(puzzles: Sequence[Graded[GravityLevel]]) -> Strip:
    """Draw a gravity bundle's levels, each under its score and par."""
    captions = [f"{puzzle.difficulty:.2f}, par {puzzle.optimal}" for puzzle in puzzles]
    return Strip([puzzle.level for puzzle in puzzles], captions)


def solution_strip(level: GravityLevel, solution: str) -> Strip:
    """Draw the start, and the position after each move."""
    moves = [f"{n}. {Direction.parse(move).name.lower()}" for n, move in enumerate(solution, 1)]
    return Strip([play(level, solution[:n]) for n in range(len(moves) + 1)], ["start", *moves])


def _measures(pool: Sample) -> dict[str, Floats]:
    return {name: np.array([puzzle.measures[name] for puzzle in pool]) for name in pool[0].measures}
