"""The gravity solver and the pipeline, beside the plain Python reference.

Name a CSV with a column `level_hex` to time its levels instead of random ones.
The original tool is no part of the project, so the reference stands in for it: see ORIGINAL_LEAD.
"""

import csv
import resource
import sys
import time
from pathlib import Path
from random import Random
from statistics import mean

from lightsout.gravity import Outcome, parse_level, solve_all
from lightsout.puzzlegen import Config, make_bundles, parse_config
from tests.benchmarks.timing import best_seconds, report
from tests.gravity import reference

# An estimate of how many times faster the original C++ solves than the reference with pruning: its
# stated time for 300 levels against the reference's on the same levels, rounded up.
ORIGINAL_LEAD = 5
ORIGINAL_SOLVES_A_PUZZLE = 30 / 1000 / (3.1 / 300)  # it makes 1,000 puzzles in 30 s
CAP = 2_000_000


def sample_levels():
    if len(sys.argv) < 2:
        levels = (reference.random_level(Random(seed)) for seed in range(10_000))
        apart = (level for level in levels if not reference.matched(reference.pieces_of(level)))
        return [next(apart) for _ in range(300)]
    with Path(sys.argv[1]).open() as file:
        return [parse_level(bytes.fromhex(row["level_hex"])) for row in csv.DictReader(file)]


def measure_solver(levels):
    """Returns the original's estimated seconds for a level."""
    start = time.perf_counter()
    expected = [reference.solve(level, prune=True)[0] for level in levels]
    plain = time.perf_counter() - start
    assert [answer.solution for answer in solve_all(levels)] == expected
    ours, target = best_seconds(lambda: solve_all(levels)), 30 * ORIGINAL_LEAD
    report(
        f"solve {len(levels)} gravity levels",
        f"{ours * 1e3:.0f} ms, {plain / ours:,.0f}×",
        baseline=f"plain Python {plain:.1f} s",
        target=f"≥ {target}×",
        met=plain / ours >= target,
    )
    return plain / ORIGINAL_LEAD / len(levels)


def measure_pipeline(original_seconds):
    theirs = 1000 * ORIGINAL_SOLVES_A_PUZZLE * original_seconds
    for tier in Config(bundle_tier="all").tiers:
        config = Config(seed=1, num_puzzles=1000, bundle_tier=tier)
        ours = best_seconds(lambda config=config: make_bundles(config), 2)
        report(
            f"1,000 graded puzzles, all {tier}",
            f"{ours:.2f} s, {theirs / ours:,.0f}×",
            baseline=f"original, any tier, about {theirs:.0f} s",
            # The original makes what comes, and that is mostly medium.
            **({"target": "≥ 15×", "met": theirs / ours >= 15} if tier == "medium" else {}),
        )


def measure_blind_play():
    """The players are the reference's, and share no code with the filter."""
    make_bundles(Config(seed=1, num_puzzles=5))  # loads the compiled search
    for tier, most in (("medium", 0.1), ("hard", 0)):
        seconds = {}
        for choice in ("allow", "avoid"):
            config = parse_config(
                f"seed=1\nnum_puzzles=1000\nbundle_tier={tier}\nblind_play={choice}"
            )
            start = time.process_time()
            (made,) = make_bundles(config)
            seconds[choice] = time.process_time() - start
            levels = [puzzle.level for bundle in made.bundles[:20] for puzzle in bundle]
            circles = mean(map(reference.falls_to_a_circle, levels))
            rates = [reference.random_win_rate(lv, Random(n), 20) for n, lv in enumerate(levels)]
            report(
                f"blind play on 100 {tier} puzzles, with {choice}",
                f"circles {circles:.0%}, random keys {mean(rates):.1%}, at worst {max(rates):.0%}",
                **(
                    {"target": f"circles ≤ {most:.0%}", "met": circles <= most}
                    if choice == "avoid"
                    else {}
                ),
            )
        ratio = seconds["avoid"] / seconds["allow"]
        report(f"CPU time of that filter, {tier}", f"{ratio:.1f}×")


def measure_memory():
    makeup = {"sides": (15, 15), "gems": (32, 32), "crates": (32, 32), "colours": (3, 3)}
    levels = [reference.random_level(Random(seed), **makeup) for seed in range(8)]
    answers = solve_all(levels, max_moves=64, max_states=CAP)
    capped = sum(answer.outcome is Outcome.GAVE_UP for answer in answers)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    report(
        f"peak memory, {capped} of the largest levels at the cap",
        f"{peak / 1e6:.0f} MB",
        target="< 1,000 MB",
        met=capped > 1 and peak < 1e9,
    )


if __name__ == "__main__":
    measure_pipeline(measure_solver(sample_levels()))
    measure_blind_play()
    measure_memory()
