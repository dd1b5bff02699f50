"""Lights Out bundles: five boards to race through, in rising difficulty.

A folder holds them one a file, as `bundle_<tier>_<NNN>.json`, or one a line, in `<tier>.jsonl`.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal, TypeAlias, overload

import msgspec

from lightsout.board import Board
from lightsout.errors import InputError, located
from lightsout.formats.files import KIB, MIB, decode_json, numbered_lines, read_game_text
from lightsout.solver import solve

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


@dataclass(frozen=True)
class BundlePuzzle:
    board: Board
    optimal: int
    difficulty: float  # 0 to 1


@dataclass(frozen=True)
class Bundle:
    tier: BundleTier
    puzzles: tuple[BundlePuzzle, ...]


class _StoredPuzzle(msgspec.Struct):
    board: str
    states: int
    optimal: int
    difficulty: float


class _StoredBundle(msgspec.Struct):
    format: int
    tier: str
    puzzles: list[_StoredPuzzle]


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

    @overload
    def __getitem__(self, index: int) -> Bundle: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Bundle]: ...
    def __getitem__(self, index: int | slice) -> Bundle | Sequence[Bundle]:
        if isinstance(index, slice):
            return tuple(self[each] for each in range(len(self))[index])
        number, line = self._lines[index]
        try:
            return parse_bundle(line, self._tier)
        except InputError as error:
            cause = str(error).removeprefix("line 1: ")  # the parser saw this line alone
            raise InputError(f"{self._path}: line {number}: {cause}") from None


def parse_bundle(text: str, tier: BundleTier) -> Bundle:
    """One bundle, which its file's name says is of `tier`. Every par is proved again."""
    stored = decode_json(text, _StoredBundle, FORMAT)
    if stored.tier.strip().lower() != tier:
        raise InputError(f"its tier is {stored.tier[:40]}, but the file's name says {tier}")
    if len(stored.puzzles) != PUZZLES_PER_BUNDLE:
        raise InputError(f"a bundle holds {PUZZLES_PER_BUNDLE} puzzles, not {len(stored.puzzles)}")
    puzzles = []
    for number, entry in enumerate(stored.puzzles, 1):
        with located(f"puzzle {number}"):
            puzzles.append(_checked(entry))
    return Bundle(tier, tuple(puzzles))


def _checked(entry: _StoredPuzzle) -> BundlePuzzle:
    if not 2 <= entry.states <= MAX_STATES:
        raise InputError(f"a race has lights of 2 or {MAX_STATES} states, not {entry.states}")
    board = Board.parse(entry.board, entry.states)
    width, height = board.rules.width, board.rules.height
    if max(width, height) > MAX_SIDE:
        raise InputError(f"the board is {width}×{height}; a phone holds {MAX_SIDE}×{MAX_SIDE}")
    if board.is_solved:
        raise InputError("the board has no light on")
    with located("the board is unsolvable"):
        clicks = solve(board).clicks
    if clicks != entry.optimal:
        raise InputError(f"its optimal is given as {entry.optimal}, but is {clicks}")
    if not 0 <= entry.difficulty <= 1:
        raise InputError(f"its difficulty must be from 0 to 1, not {entry.difficulty}")
    return BundlePuzzle(board, clicks, entry.difficulty)


def bundle_line(bundle: Bundle) -> str:
    """The bundle as a line of a `.jsonl` file."""
    return msgspec.json.encode(_stored(bundle)).decode() + "\n"


def bundle_text(bundle: Bundle) -> str:
    """The bundle as a file of its own, a puzzle a line."""
    head = json.dumps({"format": FORMAT, "tier": bundle.tier})[:-1]
    entries = msgspec.to_builtins(_stored(bundle).puzzles)
    lines = ",\n".join(f"  {json.dumps(entry)}" for entry in entries)
    return f'{head}, "puzzles": [\n{lines}\n]}}\n'


def _stored(bundle: Bundle) -> _StoredBundle:
    entries = [
        _StoredPuzzle(str(p.board), p.board.rules.states, p.optimal, round(p.difficulty, 4))
        for p in bundle.puzzles
    ]
    return _StoredBundle(FORMAT, bundle.tier, entries)
