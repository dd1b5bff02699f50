"""Bundles as files. A run adds its own to those in the folder, and records its seed."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from filelock import FileLock

from lightsout.errors import InputError
from lightsout.formats.bundle_file import MAX_BUNDLES, MAX_LINES_BYTES, numbered_files
from lightsout.formats.files import read_bytes, write_atomically
from lightsout.puzzlegen.bundles import TierBundles, adapter_for
from lightsout.puzzlegen.config import Config
from lightsout.puzzlegen.grading import Puzzles

SEEDS = "seeds.log"

Files: TypeAlias = dict[Path, str | bytes | None]  # None deletes


def write_bundles(config: Config, made: Sequence[TierBundles], *, replace: bool) -> list[str]:
    """Write each bundle that the folder lacks, and say where: such as `hard.jsonl lines 3 to 4`.

    They come after the tier's earlier bundles, or with `replace` take their place.
    """
    folder, made = config.output_dir, [tier for tier in made if tier.bundles]
    if not made:
        return []
    is_lines = config.game == "lights" and config.lights.output_format == "jsonl"
    command = f"--game {config.game} -t {config.bundle_tier} -n {config.num_puzzles}"
    files: Files = {}
    with FileLock(folder / ".lock"):  # or two runs at once would take the same numbers
        add = _add_lines if is_lines else _add_files
        places = [place for tier in made for place in add(config, tier, replace, files)]
        if places:
            lines = "".join(f"{place}: {command} -s {config.seed}\n" for place in places)
            files[folder / SEEDS] = _content(folder / SEEDS) + lines.encode()
        write_atomically(files)
    return places


def _add_lines(config: Config, made: TierBundles, replace: bool, files: Files) -> Iterator[str]:
    game, path = adapter_for(config), config.output_dir / f"{made.tier}.jsonl"
    kept = [] if replace else _content(path).splitlines()
    lines = (game.encode(made.tier, puzzles).rstrip() for puzzles in made.bundles)
    known = set(kept)
    if new := [line for line in lines if line not in known]:
        _check_room(made, len(kept) + len(new))
        files[path] = b"\n".join([*kept, *new, b""])
        yield f"{path.name} lines {len(kept) + 1} to {len(kept) + len(new)}"


def _add_files(config: Config, made: TierBundles, replace: bool, files: Files) -> Iterator[str]:
    game, folder, tier = adapter_for(config), config.output_dir, made.tier
    paths = list(folder.iterdir())
    kept = numbered_files(paths, tier, game.suffix)
    if replace:
        files |= dict.fromkeys([*kept, *(path.with_suffix(".txt") for path in kept)])
        kept = []
    # The two games' sidecars have the same names, so the numbers go on from any file's.
    names = (re.match(rf"bundle_{tier}_(\d+)\.", p.name, re.I) for p in paths if p not in files)
    first = max((int(name[1]) + 1 for name in names if name), default=0)
    known = set(map(_content, kept))
    new = [puzzles for puzzles in made.bundles if game.encode(tier, puzzles) not in known]
    _check_room(made, len(kept) + len(new))
    for number, puzzles in enumerate(new, first):
        files[folder / f"bundle_{tier}_{number:03}{game.suffix}"] = game.encode(tier, puzzles)
        files[folder / f"bundle_{tier}_{number:03}.txt"] = _sidecar(puzzles)
    if new:
        yield f"bundle_{tier}_{first:03}{game.suffix} to bundle_{tier}_{number:03}{game.suffix}"


def _content(path: Path) -> bytes:
    return read_bytes(path, MAX_LINES_BYTES) if path.exists() else b""


def _check_room(made: TierBundles, count: int) -> None:
    if count > MAX_BUNDLES:
        raise InputError(
            f"a folder holds at most {MAX_BUNDLES:,} {made.tier} bundles, and this run would make "
            f"{count:,}; give another with -o, or add --replace"
        )


def _sidecar(puzzles: Puzzles) -> str:
    return "# Bundle metadata\n" + "".join(
        f"level_{number}: difficulty={puzzle.difficulty:.4f} optimal_moves={puzzle.optimal}\n"
        for number, puzzle in enumerate(puzzles)
    )
