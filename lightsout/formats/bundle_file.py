"""Lights Out bundles: five boards to race through, in rising difficulty.

A folder holds them one a file, as `bundle_<tier>_<NNN>.json`, or one a line, in `<tier>.jsonl`.
"""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec

from lightsout import Board, solve
from lightsout.errors import InputError, located
from lightsout.formats.files import KIB, MIB, decode_json, numbered_lines, read_game_text

BundleTier: TypeAlias = Literal["easy", "medium", "hard", "expert"]

BUNDLE_TIERS: tuple[BundleTier, ...] = ("easy", "medium", "hard", "expert")
PUZZLES_PER_BUNDLE = 5

FORMAT = 1
MAX_BUNDLES = 20_000  # of one tier
MAX_BUNDLE_BYTES = 64 * KIB
MAX_LINES_BYTES = 16 * MIB
# What a phone's screen can hold.
MAX_SIDE = 6
MAX_STATES = 3


class BundlePuzzle(msgspec.Struct, frozen=True):
    text: str = msgspec.field(name="board")
    states: int
    optimal: int
    difficulty: float  # 0 to 1

    @property
    def board(self) -> Board:
        return Board.parse(self.text, self.states)


class Bundle(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    tier: str
    puzzles: list[BundlePuzzle]


def read_bundles(folder: Path) -> dict[BundleTier, Sequence[Bundle]]:
    """The bundles of each tier that has any, easiest tier first.

    Numbered files are all checked now. A line of `<tier>.jsonl` is parsed and checked when it is
    taken, so indexing may raise InputError too.
    """
    try:
        paths = list(folder.iterdir())
    except OSError as error:
        raise InputError(f"{folder}: cannot be read as a folder: {error.strerror}") from None
    found = {tier: bundles for tier in BUNDLE_TIERS if (bundles := _read_tier(paths, tier))}
    if not found:
        raise InputError(
            f"{folder}: the folder has no Lights Out bundles (such as bundle_easy_000.json); "
            "`puzzlegen --game lights` makes them"
        )
    return found


def check_race_lengths(folder: Path, tiers: Mapping[BundleTier, Sequence[Bundle]]) -> None:
    """Refuse a tier that has lost whole lines, which would change every day's race.

    puzzlegen.cfg builds its tiers to one length. Races without one may have any lengths.
    """
    if not (folder / "puzzlegen.cfg").exists():
        return
    longest = max(map(len, tiers.values()))
    for tier in BUNDLE_TIERS:
        length = len(tiers.get(tier, ()))
        if length < longest and (folder / f"{tier}.jsonl").exists():
            raise InputError(
                f"{folder / tier}.jsonl: it has {length:,} of the {longest:,} races that another "
                "tier has, so it seems cut short; restore it or run: lightsout levels build --races"
            )


def numbered_files(paths: Sequence[Path], tier: str, suffix: str) -> list[Path]:
    """Those of `paths` that are named `bundle_<tier>_<NNN><suffix>`, in order of number."""
    name = re.compile(rf"bundle_{tier}_([0-9]{{3,}}){re.escape(suffix)}", re.IGNORECASE)
    numbered = ((int(match[1]), path) for path in paths if (match := name.fullmatch(path.name)))
    return [path for _, path in sorted(numbered)]


def _read_tier(paths: Sequence[Path], tier: BundleTier) -> Sequence[Bundle]:
    files = numbered_files(paths, tier, ".json")
    lines = next((path for path in paths if path.name.lower() == f"{tier}.jsonl"), None)
    if lines and files:
        raise InputError(f"{lines}: {files[0].name} holds {tier} bundles too; keep one kind")
    if lines:
        return _Lines(lines, tier)
    if len(files) > MAX_BUNDLES:
        raise InputError(f"{files[0].parent}: more {tier} bundles than the limit, {MAX_BUNDLES:,}")
    return tuple(_read_file(path, tier) for path in files)


def _read_file(path: Path, tier: BundleTier) -> Bundle:
    text = read_game_text(path, MAX_BUNDLE_BYTES)
    with located(path):
        return parse_bundle(text, tier)


class _Lines(Sequence[Bundle]):
    """The bundles of a `.jsonl` file, each parsed only when it is taken."""

    def __init__(self, path: Path, tier: BundleTier) -> None:
        lines = numbered_lines(read_game_text(path, MAX_LINES_BYTES))
        self._path, self._tier = path, tier
        self._lines = list(islice(lines, MAX_BUNDLES + 1))
        if len(self._lines) > MAX_BUNDLES:
            raise InputError(f"{path}: more bundles than the limit, {MAX_BUNDLES:,}")

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, index: int) -> Bundle:  # type: ignore[override]
        number, line = self._lines[index]
        try:
            return parse_bundle(line, self._tier)
        except InputError as error:
            cause = str(error).removeprefix("line 1: ")  # the parser saw this line alone
            raise InputError(f"{self._path}: line {number}: {cause}") from None


def parse_bundle(text: str, tier: BundleTier) -> Bundle:
    """One bundle, which its file's name says is of `tier`. Every par is proved again."""
    bundle = decode_json(text, Bundle, FORMAT)
    if bundle.tier.strip().lower() != tier:
        raise InputError(f"its tier is {bundle.tier[:40]}, but the file's name says {tier}")
    if len(bundle.puzzles) != PUZZLES_PER_BUNDLE:
        raise InputError(f"a bundle holds {PUZZLES_PER_BUNDLE} puzzles, not {len(bundle.puzzles)}")
    for number, puzzle in enumerate(bundle.puzzles, 1):
        with located(f"puzzle {number}"):
            _check(puzzle)
    return Bundle(tier=tier, puzzles=bundle.puzzles)


def _check(puzzle: BundlePuzzle) -> None:
    if not 2 <= puzzle.states <= MAX_STATES:
        raise InputError(f"a race has lights of 2 or {MAX_STATES} states, not {puzzle.states}")
    board = puzzle.board
    if (layout := board.rules.layout).across > MAX_SIDE:
        raise InputError(f"the board is {layout.title}; a phone holds {MAX_SIDE}×{MAX_SIDE}")
    if board.is_solved:
        raise InputError("the board has no light on")
    with located("the board is unsolvable"):
        clicks = solve(board).clicks
    if clicks != puzzle.optimal:
        raise InputError(f"its optimal is given as {puzzle.optimal}, but is {clicks}")
    if not 0 <= puzzle.difficulty <= 1:
        raise InputError(f"its difficulty must be from 0 to 1, not {puzzle.difficulty}")


def bundle_line(bundle: Bundle) -> str:
    """The bundle as a line of a `.jsonl` file."""
    return msgspec.json.encode(bundle).decode() + "\n"


def bundle_text(bundle: Bundle) -> str:
    """The bundle as a file of its own, a puzzle a line."""
    head = json.dumps({"format": FORMAT, "tier": bundle.tier})[:-1]
    lines = ",\n".join(f"  {json.dumps(entry)}" for entry in msgspec.to_builtins(bundle.puzzles))
    return f'{head}, "puzzles": [\n{lines}\n]}}\n'
