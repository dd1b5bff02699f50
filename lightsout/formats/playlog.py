"""Playtest logs: JSON lines, in a file of its own for each visit, so that no two writers meet."""

import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self, TypeAlias

import msgspec
from msgspec.structs import replace

from lightsout.board import Board
from lightsout.errors import InputError, located
from lightsout.formats.files import MIB, decode_json, decode_json_bytes, numbered_lines, read_bytes
from lightsout.formats.rules_schema import StoredRules, rules_from
from lightsout.packs import split_level_id
from lightsout.play.attempt import Attempt, BoardMove, read_moves

if TYPE_CHECKING:  # the game imports this module at its start, and the campaign only when opened
    from lightsout.campaign import Move, Run

FORMAT = 2
SUFFIX = ".jsonl"
MAX_FILES = 100_000
MAX_FILE_BYTES = 16 * MIB
MAX_TOTAL_BYTES = 256 * MIB
_MAX_BAD_LINES = 1000  # with no good line among them, the file is something else
_CLASSIC_ID = re.compile(r"\d+x\d+_(\d)state_\d+")

Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]
Mode: TypeAlias = Literal["classic", "pack", "campaign", "race", "practice", "shared"]
AttemptStatus: TypeAlias = Literal["playing", "won", "lost", "reset", "left"]
Source: TypeAlias = str | Path | Iterable[str | Path]  # log files, or folders of them


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """An attempt as it stood at one moment.

    An attempt is logged at every move, and when it ends. Its furthest line stands, an ending before
    "playing"; so a closed tab shows as "playing". Format 1 had none of the fields after `seconds`.
    """

    format: int = FORMAT
    player: str  # a random token that the browser keeps; it says nothing about the person
    attempt: str  # a random token, the same across reloads
    started: Count  # the number of attempts that this player had begun before, on any level
    level: str
    board: str  # the level's start, which tells versions of a retuned level apart
    optimal: Count  # 0 in the campaign, whose levels have no par
    outcome: AttemptStatus
    clicks: Count
    hints: Count
    seconds: Count
    mode: Mode = "classic"
    rules: StoredRules | None = None
    version: str = ""  # a campaign level's fingerprint, as more than its board can be retuned
    setup: dict[str, Any] | None = None  # the campaign level itself, as a pack file would give it
    time: Annotated[int, msgspec.Meta(ge=0, le=2**33)] = 0  # Unix time, to the minute; 0 if unknown
    earlier: Count = 0  # how many moves come before `moves`, in earlier lines
    moves: tuple[str, ...] = ()  # as `play.attempt` writes them, or else `campaign.moves`
    times: tuple[Count, ...] = ()  # for each move, the milliseconds of play since the board showed

    def __post_init__(self) -> None:
        if len(self.moves) != len(self.times):
            raise ValueError(f"there are {len(self.moves)} moves, but {len(self.times)} times")

    def start(self) -> Board:
        """The board on which the attempt began. Raises InputError if its rules are not known."""
        if self.rules:
            return _board(self.board, self.rules)
        if classic := _CLASSIC_ID.fullmatch(self.level):
            return Board.parse(self.board, int(classic[1]))
        raise InputError(f"the log does not give the rules of {self.level[:60]}")

    def steps(self) -> Iterator[tuple[BoardMove, Attempt]]:
        """Replay the attempt: each move, and the attempt after it. The campaign has `runs`."""
        if self.mode == "campaign":
            raise InputError("a campaign attempt is replayed by runs(), not by steps()")
        attempt = Attempt.begin(self.start())
        for move in read_moves("".join(self.moves), attempt.start.rules.layout):
            yield move, (attempt := attempt.push(move))

    def first_run(self) -> "Run":
        """A campaign attempt before its first move, on the level as it was then."""
        from lightsout.campaign import Run
        from lightsout.formats.campaign_level import parse_level

        if not self.setup:
            raise InputError(f"the log does not give the setup of {self.level[:60]}")
        with located("setup"):
            return Run.start(parse_level(self.setup))

    def runs(self) -> Iterator[tuple["Move", "Run"]]:
        """Replay a campaign attempt: each move, and the run after it."""
        from lightsout.campaign import parse_moves

        run = self.first_run()
        for move in parse_moves(" ".join(self.moves)):
            yield move, (run := run.play(move))

    def since(self, count: int) -> Self:
        """This whole attempt as a line that leaves out its first `count` moves.

        Only a line with the first move holds the setup.
        """
        moves, times, setup = self.moves[count:], self.times[count:], None if count else self.setup
        return replace(self, earlier=count, moves=moves, times=times, setup=setup)


@lru_cache(maxsize=1024)
def _board(text: str, rules: StoredRules) -> Board:
    return Board.parse(text, rules=rules_from(rules))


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


def read_logs(source: Source) -> Logs:
    """Read the attempts in a log file, a folder with its subfolders, or a list of either.

    Copies count once. Each attempt comes whole, with all of its moves.
    """
    standing: dict[tuple[str, str], Record] = {}
    made: dict[tuple[str, str], dict[int, tuple[str, int]]] = defaultdict(dict)
    setups: dict[tuple[str, str], dict[str, Any] | None] = {}
    skipped: list[str] = []
    for place in map(Path, [source] if isinstance(source, str | Path) else source):
        for path in _log_files(place):
            try:
                for record in _records(path):
                    key = record.player, record.attempt
                    standing[key] = max(standing.get(key, record), record, key=_progress)
                    setups[key] = record.setup or setups.get(key)
                    timed = zip(record.moves, record.times, strict=True)
                    made[key].update(enumerate(timed, record.earlier))
            except InputError as error:
                name = path.name if path == place else path.relative_to(place)
                skipped.append(f"{name}{str(error).removeprefix(str(path))}")
    attempts = (_whole(record, made[key], setups[key]) for key, record in standing.items())
    return Logs(sorted(attempts, key=lambda r: (r.player, r.started, r.attempt)), skipped)


def _progress(record: Record) -> tuple[int, int, bool, bool, int, int, str]:
    ended, won = record.outcome != "playing", record.outcome == "won"
    moves = record.earlier + len(record.moves)
    return record.clicks, moves, ended, won, record.hints, record.seconds, record.outcome


def _whole(
    record: Record, made: dict[int, tuple[str, int]], setup: dict[str, Any] | None
) -> Record:
    """Fill in what a line leaves out. If an earlier line was lost, the moves stop short there."""
    if record.format == 1 and split_level_id(record.level):
        return replace(record, mode="pack")
    if not record.earlier:
        return record
    known = [made[n] for n in range(next(n for n in range(len(made) + 1) if n not in made))]
    moves, times = tuple(move for move, _ in known), tuple(time for _, time in known)
    return replace(record, earlier=0, moves=moves, times=times, setup=setup)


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
        lines = numbered_lines(decode_json_bytes(re.sub(rb"\0{2,}", b"\n", data)))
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
