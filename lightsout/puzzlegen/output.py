"""Bundles as files. All of a run's files are written in full before any replaces an old one."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from lightsout.formats.bundle_file import numbered_files
from lightsout.formats.files import check_writable, write_atomically
from lightsout.puzzlegen.bundles import TierBundles, adapter_for
from lightsout.puzzlegen.config import Config
from lightsout.puzzlegen.grading import Puzzles

# As `write_atomically` names them. Those of earlier releases lack the number of the process.
_DRAFT = re.compile(r"\.(?:bundle_.+\.(?:bin|json|txt)|.+\.jsonl)\.[0-9a-f]{8}(?:\.(\d{1,9}))?")


def prepare_folder(folder: Path) -> None:
    """Refuse a folder that cannot be written, and clear it of the drafts of killed runs."""
    with suppress(OSError):  # first, since they may be what fills the disk
        for path in folder.glob(".*"):
            draft = _DRAFT.fullmatch(path.name)
            if draft and not (draft[1] and psutil.pid_exists(int(draft[1]))):
                path.unlink(missing_ok=True)
    check_writable(folder)


def write_bundles(config: Config, made: Sequence[TierBundles]) -> list[Path]:
    """Returns the older bundles of these tiers that are still in the folder."""
    files = {path: content for tier in made for path, content in _files(config, tier)}
    if not files:
        return []
    write_atomically(files)
    older = [path for path in config.output_dir.iterdir() if path not in files]
    suffix = adapter_for(config).suffix
    return [path for tier in made for path in numbered_files(older, tier.tier, suffix)]


def sidecar_text(puzzles: Puzzles) -> str:
    lines = (
        f"level_{number}: difficulty={puzzle.difficulty:.4f} optimal_moves={puzzle.optimal}\n"
        for number, puzzle in enumerate(puzzles)
    )
    return "# Bundle metadata\n" + "".join(lines)


def _files(config: Config, made: TierBundles) -> Iterator[tuple[Path, str | bytes]]:
    game, folder, tier = adapter_for(config), config.output_dir, made.tier
    if config.game == "lights" and config.lights.output_format == "jsonl":
        if made.bundles:
            yield folder / f"{tier}.jsonl", b"".join(game.encode(tier, b) for b in made.bundles)
        return
    for number, puzzles in enumerate(made.bundles):
        yield folder / f"bundle_{tier}_{number:03}{game.suffix}", game.encode(tier, puzzles)
        yield folder / f"bundle_{tier}_{number:03}.txt", sidecar_text(puzzles)
