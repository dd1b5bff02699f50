"""Packs of levels to audit: ours, or anyone's file of boards."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lightsout.errors import InputError, located
from lightsout.formats.boards import Entry, parse_boards
from lightsout.formats.files import MIB, read_text
from lightsout.formats.level_file import parse_set, read_classic
from lightsout.formats.table import find_header
from lightsout.levels import LevelSet
from lightsout.rules import Rules
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds

MAX_BYTES = 2 * MIB
MAX_LEVELS = 20_000
_BAD_ROWS_LISTED = 10
_SHORTEST_SERIES = 5


@dataclass(frozen=True)
class AuditedPack:
    """Levels that are played in order."""

    name: str
    entries: list[Entry]
    thresholds: Thresholds = DEFAULT_THRESHOLDS


def read_packs(source: Path | None, states: int) -> list[AuditedPack]:
    """A file's packs, or the six sets of a `levels` folder; None stands for the folder in use."""
    if source is None or source.is_dir():
        folder = source.parent if source and source.name == "classic" else source
        return [pack_of(level_set) for level_set in read_classic(folder).values()]
    text = read_text(source, MAX_BYTES)
    with located(source):
        if text.lstrip().startswith("{"):
            return [pack_of(parse_set(text))]
        entries = _entries(text, states)
        if len(entries) > MAX_LEVELS:
            raise InputError(f"there are more levels than an audit's limit of {MAX_LEVELS:,}")
    return _split(entries)


def pack_of(level_set: LevelSet) -> AuditedPack:
    entries = [
        Entry(level.board, f"level {level.number}", level.id, level.optimal)
        for level in level_set.levels
    ]
    return AuditedPack(level_set.variant.name, entries, level_set.thresholds)


def _entries(text: str, states: int) -> list[Entry]:
    """The boards, or an error that lists a CSV's bad rows, so that one visit can mend them all."""
    header, lines = find_header(text, "board"), text.split("\n")
    problems: list[str] = []
    while True:
        try:
            entries = parse_boards("\n".join(lines), states)
        except InputError as error:
            row = re.match(r"line (\d+): ", str(error))
            if not (header and row and int(row[1]) > header[0] + 1 and lines[int(row[1]) - 1]):
                problems = problems or [str(error)]
            elif len(problems) == _BAD_ROWS_LISTED:
                problems.append("and more rows below")
            elif lines[int(row[1]) - 1].count('"') % 2:  # the row goes on, inside a quoted cell
                problems.append(str(error))
            else:
                problems.append(str(error))
                # Blank lines keep the numbering, and the next pass reads only what is below.
                lines[header[0] + 1 : int(row[1])] = [""] * (int(row[1]) - header[0] - 1)
                continue
        if problems:
            lead = "some rows cannot be read:\n  " if len(problems) > 1 else ""
            raise InputError(lead + "\n  ".join(problems))
        return entries


def _split(entries: list[Entry]) -> list[AuditedPack]:
    """A pack for each rule set and, where all names run like easy-1, easy-2, for each series."""
    stems = [re.sub(r"(?<!\d)\d+$", "", entry.name).rstrip(" _-#.:/") for entry in entries]
    by_stem = _grouped(zip(stems, entries, strict=True))
    if len(by_stem) == 1 or min(map(len, by_stem.values())) < _SHORTEST_SERIES:
        by_stem = {"": entries}
    packs = []
    for stem, series in by_stem.items():
        by_rules = _grouped((_rules_name(entry.board.rules), entry) for entry in series)
        for rules, members in by_rules.items():
            name = stem if stem and len(by_rules) == 1 else f"{stem} {rules}".strip()
            packs.append(AuditedPack(name, members))
    return packs


def _grouped(pairs: Iterable[tuple[str, Entry]]) -> dict[str, list[Entry]]:
    groups = defaultdict(list)
    for key, entry in pairs:
        groups[key].append(entry)
    return groups


def _rules_name(rules: Rules) -> str:
    return f"{rules.width}x{rules.height}-{rules.states}{'' if rules.is_classic else ' wired'}"
