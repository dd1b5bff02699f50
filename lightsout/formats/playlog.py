"""Playtest logs: JSON lines, in a file of its own for each visit, so that no two writers meet."""

import re
import secrets
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec

from lightsout.errors import InputError, located
from lightsout.formats.files import MIB, decode, decode_json, numbered_lines, read_bytes

FORMAT = 1
SUFFIX = ".jsonl"
MAX_FILES = 100_000
MAX_FILE_BYTES = 16 * MIB
MAX_TOTAL_BYTES = 256 * MIB
_MAX_BAD_LINES = 1000  # with no good line among them, the file is something else

Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """An attempt as it stood at one moment.

    An attempt is logged at its first move, now and then while it lasts, and when it ends. Its line
    with the most clicks stands, an ending before "playing"; so a closed tab shows as "playing".
    """

    format: int = FORMAT
    player: str  # a random token that the browser keeps; it says nothing about the person
    attempt: str  # a random token, the same across reloads
    started: Count  # the number of attempts that this player had begun before, on any level
    level: str
    board: str  # the level's start, which tells versions of a retuned level apart
    optimal: Count
    outcome: Literal["playing", "won", "reset", "left"]
    clicks: Count
    hints: Count
    seconds: Count


class PlayLog:
    def __init__(self, folder: Path) -> None:
        self.path = folder / f"{secrets.token_hex(8)}{SUFFIX}"

    def append(self, record: Record) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.write(msgspec.json.encode(record) + b"\n")


class Logs(NamedTuple):
    attempts: list[Record]  # the line that stands for each attempt, in each player's order
    skipped: list[str]  # a sentence for each file that was left out, wholly or in part


def read_logs(source: Path) -> Logs:
    """Read the attempts in a log file, or in a folder and its subfolders. Copies count once."""
    standing: dict[tuple[str, str], Record] = {}
    skipped: list[str] = []
    for path in _log_files(source):
        try:
            for record in _records(path):
                key = record.player, record.attempt
                standing[key] = max(standing.get(key, record), record, key=_progress)
        except InputError as error:
            name = path.name if path == source else path.relative_to(source)
            skipped.append(f"{name}{str(error).removeprefix(str(path))}")
    return Logs(sorted(standing.values(), key=lambda r: (r.player, r.started, r.attempt)), skipped)


def _progress(record: Record) -> tuple[int, bool, bool, int, int]:
    ended, won = record.outcome != "playing", record.outcome == "won"
    return record.clicks, ended, won, record.hints, record.seconds


def _log_files(source: Path) -> list[Path]:
    try:
        source.stat()
        found = source.rglob("*") if source.is_dir() else [source]
        logs = (p for p in found if (p == source or p.suffix.lower() == SUFFIX) and p.is_file())
        paths = sorted(islice(logs, MAX_FILES + 1))
        sizes = [path.stat().st_size for path in paths]
    except OSError as error:
        raise InputError(f"{source}: cannot be read: {error.strerror}") from None
    if len(paths) > MAX_FILES:
        raise InputError(f"{source}: there are more log files than the limit of {MAX_FILES:,}")
    if sum(size for size in sizes if size <= MAX_FILE_BYTES) > MAX_TOTAL_BYTES:
        raise InputError(f"{source}: the logs exceed the limit of {MAX_TOTAL_BYTES // MIB} MiB")
    return paths


def _records(path: Path) -> Iterator[Record]:
    """Every good line; and then, if there were bad ones, an InputError that names the first."""
    data = read_bytes(path, MAX_FILE_BYTES)
    with located(path):
        # A power cut can leave zeros where a line was being written.
        lines = numbered_lines(decode(re.sub(rb"\0{2,}", b"\n", data)))
        good, bad, first_problem = 0, 0, ""
        for number, line in lines:
            try:
                yield decode_json(line, Record, FORMAT)
                good += 1
            except InputError as error:
                bad += 1
                cause = str(error).removeprefix("line 1: ")
                first_problem = first_problem or f"line {number}: {cause[:200]}"
                if bad >= _MAX_BAD_LINES and not good:
                    break
        if bad and not good:
            raise InputError(f"no attempt could be read ({first_problem})")
        if bad:
            raise InputError(f"{bad:,} of {good + bad:,} lines left out ({first_problem})")
