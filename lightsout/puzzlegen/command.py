"""The `puzzlegen` command."""

import time
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from lightsout.console import (
    Program,
    console,
    print_error,
    print_warning,
    printable,
    refusing_bad_input,
)
from lightsout.design.words import counted
from lightsout.errors import InputError, located
from lightsout.formats.bundle_file import BUNDLE_TIERS, PUZZLES_PER_BUNDLE
from lightsout.puzzlegen.bundles import make_bundles
from lightsout.puzzlegen.config import DEFAULT_PATH, read_config, with_flag
from lightsout.puzzlegen.output import prepare_folder, write_bundles
from lightsout.puzzlegen.report import print_tier, progress_bars
from lightsout.puzzlegen.settings import Config

NOTHING_WRITTEN = 1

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
    tier: Annotated[
        str | None,
        Option(
            "-t",
            "--tier",
            metavar="TIER",
            help="easy, medium, hard, expert, one that the config defines, or all.",
        ),
    ] = None,
    seed: Annotated[
        str | None, Option("-s", "--seed", metavar="N", help="Seed; 0 picks one at random.")
    ] = None,
    output: Annotated[
        str | None, Option("-o", "--output", metavar="DIR", help="Folder for the bundles.")
    ] = None,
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
        if path or DEFAULT_PATH.exists():
            config = read_config(
                path or DEFAULT_PATH, config.game, print_warning, encoding=encoding
            )
        for (flag, key), text in flags.items():
            if text is not None:
                with located(flag):
                    config = with_flag(config, key, text)
        if solve:
            _solve(solve, config, as_json, any_first_move)
        elif as_json or any_first_move:
            raise InputError("--json and --any-first-move go with --solve FILE")
        else:
            generate(config.seeded(), verbose)


def _solve(path: Path, config: Config, as_json: bool, any_first_move: bool) -> None:
    if config.game != "gravity":
        raise InputError("--solve reads Grav-85 levels; `lightsout solve` solves Lights Out boards")
    from lightsout.puzzlegen.solving import print_solutions  # numba is slow to import

    print_solutions(path, config, as_json=as_json, any_first_move=any_first_move)


def generate(config: Config, verbose: bool) -> None:
    start, folder = time.perf_counter(), config.output_dir
    prepare_folder(folder)
    with progress_bars(config) as progress:
        made = make_bundles(config, progress)
        older = write_bundles(config, made)  # before the bars' last drawing, which may fail
    for tier in made:
        print_tier(tier, verbose)
        for problem in tier.problems:
            print_warning(problem)
        if config.game == "lights" and tier.tier not in BUNDLE_TIERS:
            print_warning(f"the game's races load only the four usual tiers, and not {tier.tier}")
    if older:
        print_warning(
            f"{folder} still holds {counted(len(older), 'older bundle')}, from {older[0].name} on"
        )
    if not (written := sum(len(tier.bundles) for tier in made)):
        print_error(f"no bundle was written (seed {config.seed})")
        raise typer.Exit(NOTHING_WRITTEN)
    wanted = config.num_bundles * len(made)
    console().print(
        f"\nWrote {f'{written:,} of ' if written < wanted else ''}{counted(wanted, 'bundle')} "
        f"({written * PUZZLES_PER_BUNDLE:,} puzzles) to {printable(str(folder))} "
        f"in {time.perf_counter() - start:.1f} s, with seed {config.seed}."
    )
