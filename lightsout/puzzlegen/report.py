"""What the command prints."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import box, progress
from rich.table import Table

from lightsout.console import console
from lightsout.design.words import counted
from lightsout.formats.bundle_file import PUZZLES_PER_BUNDLE
from lightsout.puzzlegen.bundles import ReportProgress, TierBundles
from lightsout.puzzlegen.pool import dropped_text
from lightsout.puzzlegen.settings import Config


@contextmanager
def progress_bars(config: Config) -> Iterator[ReportProgress]:
    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("puzzles"),
        progress.TimeElapsedColumn(),
    )
    total = config.num_bundles * PUZZLES_PER_BUNDLE
    with progress.Progress(*columns, console=console(stderr=True)) as bars:
        tasks = {tier: bars.add_task(tier, total=total, start=False) for tier in config.tiers}

        def show(tier: str, found: int) -> None:
            bars.start_task(tasks[tier])
            bars.update(tasks[tier], completed=found)

        yield show


def print_tier(made: TierBundles, verbose: bool) -> None:
    output, bundles = console(), made.bundles
    heading = f"{made.tier}: {counted(len(bundles), 'bundle')}, scores {made.span}"
    if made.span != made.scores:
        heading += f" (the reachable part of {made.scores})"
    output.print(f"\n{heading}", style="bold")
    if bundles:
        output.print(_slot_table(made))
    if not verbose:
        return
    for number, stock in enumerate(made.stocks, 1):
        output.print(f"slot {number} dropped: {dropped_text(stock.dropped) or 'nothing'}")
    lines = (
        f"bundle {number:03} level_{place}: solvable, optimal_moves={puzzle.optimal} "
        f"difficulty={puzzle.difficulty:.4f} solution={puzzle.solution}\n"
        for number, puzzles in enumerate(bundles)
        for place, puzzle in enumerate(puzzles)
    )
    output.out("".join(lines), end="")


def _slot_table(made: TierBundles) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for heading in ("Slot", "Scores", "Puzzles", "Optimal", "Candidates"):
        table.add_column(heading, justify="right")
    for number, stock in enumerate(made.stocks, 1):
        optima = [puzzle.optimal for puzzle in stock.puzzles]
        table.add_row(
            str(number),
            str(stock.slot),
            f"{len(optima):,}",
            " to ".join(map(str, sorted({min(optima), max(optima)}))),
            f"{len(optima) + stock.dropped.total():,}",
        )
    return table
