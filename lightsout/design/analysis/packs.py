"""Packs of levels to audit: ours, or anyone's file of boards."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from lightsout.errors import InputError, located
from lightsout.formats import pack_file
from lightsout.formats.boards import BoardOptions, Entry, own_level_set, parse_boards, set_entries
from lightsout.formats.files import MIB, read_text
from lightsout.formats.level_file import read_classic
from lightsout.formats.table import find_header
from lightsout.levels import LevelSet, Variant
from lightsout.rules import Rules
from lightsout.scoring import DEFAULT_THRESHOLDS, Thresholds

_Key = TypeVar("_Key")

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
    breathers: frozenset[int] = frozenset()  # level numbers
    is_scored: bool = False  # only our classic levels earn points


def read_packs(
    source: Path | None, states: int, options: BoardOptions, encoding: str | None
) -> list[AuditedPack]:
    """The packs of a file or a `packs` folder, or the six sets of a `levels` folder.

    None stands for the `levels` folder in use.
    """
    if source and source.is_dir() and source.resolve().name == "packs":
        if packs := pack_file.read_packs(source.resolve().parent):
            return [pack_of(pack) for pack in packs.values()]
        raise InputError(f"{source}: the folder has no built pack; run lightsout levels build")
    if source is None or source.is_dir():
        folder = source.parent if source and source.name == "classic" else source
        return [pack_of(level_set) for level_set in read_classic(folder).values()]
    if source.suffix.lower() == ".toml":
        raise InputError(f"{source}: this is a design source; audit the .json that it builds")
    text = read_text(source, MAX_BYTES, encoding)
    with located(source):
        if level_set := own_level_set(text):
            return [pack_of(level_set)]
        entries = _entries(text, states, options)
        if len(entries) > MAX_LEVELS:
            raise InputError(f"there are more levels than an audit's limit of {MAX_LEVELS:,}")
    return _split(entries)


def pack_of(level_set: LevelSet) -> AuditedPack:
    entries = set_entries(level_set)
    breathers = frozenset(level.number for level in level_set.levels if level.breather)
    is_scored = isinstance(level_set.variant, Variant)
    return AuditedPack(level_set.id, entries, level_set.thresholds, breathers, is_scored)


def _entries(text: str, states: int, options: BoardOptions) -> list[Entry]:
    """The boards, or an error that lists a CSV's bad rows, so that one visit can mend them all."""
    header, lines = find_header(text, "board"), text.split("\n")
    problems: list[str] = []
    while True:
        try:
            entries = parse_boards("\n".join(lines), states, options)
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
        by_rules = _grouped((_shared(entry.board.rules), entry) for entry in series)
        namesakes: Counter[str] = Counter()
        for rules, members in by_rules.items():
            name = stem if stem and len(by_rules) == 1 else f"{stem} {_rules_name(rules)}".strip()
            namesakes[name] += 1
            count = namesakes[name]
            packs.append(AuditedPack(f"{name} ({count})" if count > 1 else name, members))
    return packs


def _grouped(pairs: Iterable[tuple[_Key, Entry]]) -> dict[_Key, list[Entry]]:
    groups = defaultdict(list)
    for key, entry in pairs:
        groups[key].append(entry)
    return groups


def _shared(rules: Rules) -> Rules:
    """The rules that a pack's levels have in common: each may have its own holes and goal."""
    return replace(rules, holes=frozenset(), goal=None) if rules.holes or rules.goal else rules


def _rules_name(rules: Rules) -> str:
    shape = rules.shape if isinstance(rules.shape, str) else "custom"
    marks = {shape: shape != "plus", "wrap": rules.wrap, "wired": rules.wiring or rules.locked}
    grid = f"{rules.width}x{rules.height}-{rules.states}"
    return " ".join([grid, *(mark for mark, holds in marks.items() if holds)])
