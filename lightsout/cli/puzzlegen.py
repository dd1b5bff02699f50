"""The `puzzlegen` command."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich import progress as bar
from rich.table import Table
from typer import Option

from lightsout.cli.console import (
    Program,
    console,
    print_error,
    print_warning,
    refusing_bad_input,
    say,
)
from lightsout.design.words import counted
from lightsout.errors import InputError, located, warn
from lightsout.formats.bundle_file import BUNDLE_TIERS, PUZZLES_PER_BUNDLE
from lightsout.formats.files import check_writable, remove_leftovers
from lightsout.puzzlegen.bundles import ReportProgress, TierBundles, make_bundles
from lightsout.puzzlegen.config import DEFAULT_PATH, Config, read_config, with_flag
from lightsout.puzzlegen.output import SEEDS, write_bundles

NOTHING_WRITTEN = 1
_TIERS = "easy, medium, hard, expert, one that the config defines, or all."

app = Program(add_completion=False, pretty_exceptions_enable=False)


@app.command(context_settings={"help_option_names": ["-h", "--help"]})
def puzzlegen(
    path: Annotated[
        Path | None,
        Option("-c", "--config", help="Config file. Default: puzzlegen.cfg, if there is one here."),
    ] = None,
    count: Annotated[
        str | None,
        Option("-n", "--count", metavar="N", help="Puzzles of each tier; five make a bundle."),
    ] = None,
    tier: Annotated[str | None, Option("-t", "--tier", metavar="TIER", help=_TIERS)] = None,
    seed: Annotated[
        str | None, Option("-s", "--seed", metavar="N", help="Seed; 0 picks one at random.")
    ] = None,
    output: Annotated[
        str | None, Option("-o", "--output", metavar="DIR", help="Folder for the bundles.")
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Delete the folder's earlier bundles of the same tiers.")
    ] = False,
    verbose: Annotated[
        bool, Option("-v", "--verbose", help="List every puzzle, and why candidates were dropped.")
    ] = False,
    game: Annotated[str, Option("--game", metavar="GAME", help="gravity or lights.")] = "gravity",
    solve: Annotated[
        Path | None, Option(metavar="FILE", help="Solve each level of a Grav-85 .bin file instead.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="With --solve: a JSON line a level.")] = False,
    any_first_move: Annotated[
        bool,
        Option("--any-first-move", help="With --solve: the first move may be the start gravity."),
    ] = False,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The config's encoding, such as cp1251.")
    ] = None,
) -> None:
    """Make bundles of five solved puzzles in rising difficulty, for Grav-85 or Lights Out."""
    flags = {
        ("-n", "num_puzzles"): count,
        ("-t", "bundle_tier"): tier,
        ("-s", "seed"): seed,
        ("-o", "output_dir"): output,
    }
    with refusing_bad_input():
        config = Config(game=game.lower())
        if path := path or (DEFAULT_PATH if DEFAULT_PATH.exists() else None):
            config = read_config(path, config.game, print_warning, encoding=encoding)
        for (flag, key), text in flags.items():
            if text is not None:
                with located(flag):
                    config = with_flag(config, key, text)
        if solve:
            _solve(solve, config, as_json, any_first_move)
        elif as_json or any_first_move:
            raise InputError("--json and --any-first-move go with --solve FILE")
        else:
            generate(config.seeded(), verbose=verbose, replace=replace)


def _solve(path: Path, config: Config, as_json: bool, any_first_move: bool) -> None:
    if config.game != "gravity":
        raise InputError("--solve reads Grav-85 levels; `lightsout solve` solves Lights Out boards")
    # These load numba, which is slow to import.
    from lightsout.gravity import Direction, Outcome, read_levels, solve_all
    from lightsout.gravity.physics import instants
    from lightsout.puzzlegen.gravity_game import GravityGame

    levels, game, knobs = read_levels(path), GravityGame(config), config.gravity
    answers = solve_all(
        levels,
        max_moves=knobs.max_solve_moves,
        max_states=knobs.max_visited_states,
        any_first_move=any_first_move,
    )
    failures = {
        Outcome.UNSOLVABLE: "proven unsolvable",
        Outcome.TOO_DEEP: f"too deep: no solution within max_solve_moves = {knobs.max_solve_moves}",
        Outcome.GAVE_UP: f"gave up at max_visited_states = {knobs.max_visited_states}; "
        "it may be solvable",
    }
    for number, (level, answer) in enumerate(zip(levels, answers, strict=True), 1):
        moves = answer.solution
        score = None if moves is None else game.grade(level, moves).difficulty
        if moves and next(instants(level, Direction.parse(moves[0]))).vanishing:
            warn(
                f"level {number}: the first move of {moves} matches gems though nothing "
                "moves; Grav-85 matches only after something has moved, and may not win this way"
            )
        if as_json:
            record = {"optimal": answer.optimal, "solution": moves, "difficulty": score}
            typer.echo(json.dumps(record | {"outcome": str(answer.outcome)}))
            continue
        pieces = f"{counted(len(level.gems), 'gem')}, {counted(len(level.crates), 'crate')}"
        found = failures.get(answer.outcome) or (
            f"optimal {answer.optimal} ({moves or 'no gems'}), difficulty {score:.4f}"
        )
        typer.echo(f"level {number}: {level.width}×{level.height}, {pieces}: {found}")


def generate(config: Config, *, verbose: bool, replace: bool) -> None:
    start, folder = time.perf_counter(), config.output_dir
    remove_leftovers(folder)  # first, since they may be what fills the disk
    check_writable(folder)
    with _progress_bars(config) as progress:
        made = make_bundles(config, progress)
        # Before the bars' last drawing, which may fail.
        places = write_bundles(config, made, replace=replace)
    for tier in made:
        _print_tier(tier, verbose)
        for problem in tier.problems:
            print_warning(problem)
        if config.game == "lights" and tier.tier not in BUNDLE_TIERS:
            print_warning(f"the game's races load only the four usual tiers, and not {tier.tier}")
    if not (written := sum(len(tier.bundles) for tier in made)):
        print_error(f"no bundle was written (seed {config.seed})")
        raise typer.Exit(NOTHING_WRITTEN)
    wanted = config.num_bundles * len(made)
    console().print(
        f"\nMade {f'{written:,} of ' if written < wanted else ''}{counted(wanted, 'bundle')} "
        f"({written * PUZZLES_PER_BUNDLE:,} puzzles) "
        f"in {time.perf_counter() - start:.1f} s, with seed {config.seed}."
    )
    saved = f"The new ones are in {folder}, and its {SEEDS} keeps their seed: {', '.join(places)}."
    say(saved if places else f"{folder} has them all already.")


@contextmanager
def _progress_bars(config: Config) -> Iterator[ReportProgress]:
    columns = (
        bar.TextColumn("{task.description}"),
        bar.BarColumn(),
        bar.MofNCompleteColumn(),
        bar.TextColumn("puzzles"),
        bar.TimeElapsedColumn(),
    )
    total = config.num_bundles * PUZZLES_PER_BUNDLE
    with bar.Progress(*columns, console=console(stderr=True)) as bars:
        tasks = {tier: bars.add_task(tier, total=total, start=False) for tier in config.tiers}

        def show(tier: str, found: int) -> None:
            bars.start_task(tasks[tier])
            bars.update(tasks[tier], completed=found)

        yield show


def _print_tier(made: TierBundles, verbose: bool) -> None:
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
        output.print(f"slot {number} dropped: {stock.dropped_text or 'nothing'}")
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
