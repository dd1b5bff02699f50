"""What is wrong with a pack of levels, ours or anyone's file of boards, and what it pays."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import NamedTuple

import pandas as pd

from lightsout import Rules, Unsolvable, score, solve
from lightsout.board import Board, canonical
from lightsout.design.players.taught import falls_to_one_chase, taught_run
from lightsout.design.words import counted
from lightsout.errors import InputError, located
from lightsout.formats.boards import BoardOptions, Entry, own_level_set, parse_boards, set_entries
from lightsout.formats.csv_table import find_header
from lightsout.formats.files import MIB, read_text
from lightsout.formats.pack_file import read_classic, read_packs
from lightsout.packs import Pack
from lightsout.scoring import DEFAULT_THRESHOLDS, MAX_STARS

MAX_BYTES = 2 * MIB
MAX_LEVELS = 20_000
_BAD_ROWS_LISTED = 10
_SHORTEST_SERIES = 5


class _Pack(NamedTuple):
    """Levels that are played in order."""

    name: str
    entries: list[Entry]
    own: Pack | None = None  # if they are ours, and so have stars, breathers and perhaps points


def _read(
    source: Path | None, states: int, options: BoardOptions, encoding: str | None
) -> list[_Pack]:
    """The packs of a file or a `packs` folder, or the six sets of a `levels` folder.

    None stands for the `levels` folder in use.
    """
    if source and source.is_dir() and source.resolve().name == "packs":
        if packs := read_packs(source.resolve().parent):
            return [_pack_of(pack) for pack in packs.values()]
        raise InputError(f"{source}: the folder has no built pack; run lightsout levels build")
    if source is None or source.is_dir():
        folder = source.parent if source and source.name == "classic" else source
        return [_pack_of(level_set) for level_set in read_classic(folder).values()]
    if source.suffix.lower() == ".toml":
        raise InputError(f"{source}: this is a design source; audit the .json that it builds")
    text = read_text(source, MAX_BYTES, encoding)
    with located(source):
        if level_set := own_level_set(text):
            return [_pack_of(level_set)]
        entries = _entries(text, states, options)
        if len(entries) > MAX_LEVELS:
            raise InputError(f"there are more levels than an audit's limit of {MAX_LEVELS:,}")
    return _split(entries)


def _pack_of(own: Pack) -> _Pack:
    return _Pack(own.id, set_entries(own), own)


def _entries(text: str, states: int, options: BoardOptions) -> list[Entry]:
    """The boards, or an error that lists a CSV's bad rows, so that one visit can mend them all."""
    header, lines = find_header(text, "board"), text.split("\n")
    first_row, problems = header[0] + 1 if header else len(lines), list[str]()
    while True:
        try:
            entries = parse_boards("\n".join(lines), states, options)
        except InputError as error:
            number = int(row[1]) if (row := re.match(r"line (\d+): ", str(error))) else 0
            if number <= first_row or not lines[number - 1]:
                problems = problems or [str(error)]
            elif len(problems) == _BAD_ROWS_LISTED:
                problems.append("and more rows below")
            else:
                problems.append(str(error))
                if lines[number - 1].count('"') % 2 == 0:  # else it goes on, inside a quoted cell
                    # Blank lines keep the numbering, and the next pass reads only what is below.
                    lines[first_row:number] = [""] * (number - first_row)
                    continue
        if problems:
            lead = "some rows cannot be read:\n  " if len(problems) > 1 else ""
            raise InputError(lead + "\n  ".join(problems))
        return entries


def _split(entries: list[Entry]) -> list[_Pack]:
    """A pack for each rule set and, where all names run like easy-1, easy-2, for each series."""
    stems = [re.sub(r"(?<!\d)\d+$", "", entry.name).rstrip(" _-#.:/") for entry in entries]
    lengths = Counter(stems).values()
    if len(lengths) == 1 or min(lengths) < _SHORTEST_SERIES:
        stems = [""] * len(entries)
    series: dict[str, dict[Rules, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for stem, entry in zip(stems, entries, strict=True):
        series[stem][_shared(entry.board.rules)].append(entry)
    packs = []
    for stem, by_rules in series.items():
        namesakes: Counter[str] = Counter()
        for rules, members in by_rules.items():
            name = stem if stem and len(by_rules) == 1 else f"{stem} {_rules_name(rules)}".strip()
            namesakes[name] += 1
            count = namesakes[name]
            packs.append(_Pack(f"{name} ({count})" if count > 1 else name, members))
    return packs


def _shared(rules: Rules) -> Rules:
    """The rules that a pack's levels have in common: each may have its own holes and goal."""
    return replace(rules, holes=frozenset(), goal=None) if rules.holes or rules.goal else rules


def _rules_name(rules: Rules) -> str:
    shape = rules.shape if isinstance(rules.shape, str) else "custom"
    marks = {shape: shape != "plus", "wrap": rules.wrap, "wired": rules.wiring or rules.locked}
    marks["lit-only"] = rules.lit_only
    grid = f"{rules.layout.title.replace('×', 'x')}-{rules.states}"
    return " ".join([grid, *(mark for mark, holds in marks.items() if holds)])


# The audit's true-or-false columns, gravest first, and what a reader is told.
_COLUMNS = "unsolvable", "already_solved", "wrong_par", "duplicate", "spike", "dip"
FAULTS = {column: column.replace("_", " ") for column in _COLUMNS}
_NEIGHBOURS = 3  # on each side, to judge a spike or a dip by
_MAY_BE_MISSING = ("stated", "optimal", "method_moves", "points", "spare_three", "spare_two")


def audit(
    source: str | Path | Pack | None = None,
    states: int = 2,
    *,
    jump: int = 3,
    encoding: str | None = None,
    ignore_columns: Sequence[str] = (),
) -> pd.DataFrame:
    """Audit levels: a row for each, with a column for each fault and the `finding` in words.

    `source` is a file of boards, a `levels` or `packs` folder, or a Pack; by default, the
    classic levels in use.
    `states` applies where a file does not give its own. A spike or a dip lies `jump` clicks or more
    above or below its neighbours on both sides. `encoding` names a file's encoding, and
    `ignore_columns` the columns to pass over. `method_moves` are those of the simulated player who
    follows the lessons, and `one_chase` is whether a single chase earns three stars.
    """
    if not jump >= 1:
        raise InputError(f"jump must be 1 click or more, not {jump}")
    if isinstance(source, Pack):
        packs = [_pack_of(source)]
    else:
        options = BoardOptions(ignore_columns=tuple(ignore_columns))
        packs = _read(Path(source).expanduser() if source else None, states, options, encoding)
    first_seen: dict[Board, Entry] = {}
    with located(source if isinstance(source, str | Path) else "the levels"):
        rows = [row for pack in packs for row in _rows(pack, jump, first_seen)]
    return pd.DataFrame(rows).astype(dict.fromkeys(_MAY_BE_MISSING, "Int64"))


def economy(levels: pd.DataFrame) -> pd.DataFrame:
    """For each pack of an audit, what its playable levels pay at three stars, and for what work."""
    packs = levels[levels.optimal.fillna(0) > 0].groupby("pack", sort=False)
    points, clicks = packs.points.sum(min_count=1), packs.optimal.sum()
    return pd.DataFrame(
        {
            "levels": packs.size(),
            "clicks": clicks,
            "points": points,
            "share of points": points / points.sum(),
            "points a click": points / clicks,
            "no click to spare": packs.spare_three.agg(lambda spare: (spare == 0).sum()),
        }
    )


def verdict(levels: pd.DataFrame) -> str:
    """Sum up an audit in a sentence, and say in another if any par went unchecked."""
    counts = {label: int(levels[fault].sum()) for fault, label in FAULTS.items()}
    found = ", ".join(f"{label} {count:,}" for label, count in counts.items() if count)
    flagged = int((levels.finding != "").sum())
    total = counted(len(levels), "level")
    summary = f"{total}, {flagged:,} flagged: {found}." if found else f"{total}, no faults."
    if levels.stated.isna().all() and not levels.wrong_par.any():
        return f"{summary} No par was checked, since none was found in the file."
    if unchecked := int((levels.stated.isna() & ~levels.unsolvable & ~levels.wrong_par).sum()):
        return f"{summary} No par was checked for {counted(unchecked, 'level')} with none given."
    return summary


def _rows(pack: _Pack, jump: int, first_seen: dict[Board, Entry]) -> Iterator[dict[str, object]]:
    optima = [_optimum(entry) for entry in pack.entries]
    jumps, own = _jumps(optima), pack.own
    thresholds, variant = (own.thresholds, own.variant) if own else (DEFAULT_THRESHOLDS, None)
    for index, (entry, optimal) in enumerate(zip(pack.entries, optima, strict=True)):
        rules, gap = entry.board.rules, jumps.get(index, 0)
        original = first_seen.setdefault(canonical(entry.board), entry)
        twin = "" if original is entry else original.name or original.place
        likeness = "the same as" if original.board == entry.board else "a turn or flip of"
        is_rest = own and own.levels[index].breather
        solved = "it is its own goal" if rules.goal else "no light is on"
        findings = {
            "unsolvable": optimal is None and "no clicks can clear it",
            "already_solved": optimal == 0 and solved,
            "wrong_par": optimal is not None and _par_problem(entry, optimal),
            "duplicate": twin and f"{likeness} {twin}",
            "spike": gap >= jump and f"{gap:g} clicks above its neighbours",
            "dip": -gap >= jump and not is_rest and f"{-gap:g} clicks below its neighbours",
        }
        taught = optimal and taught_run(entry.board)
        spare = thresholds.spare(optimal) if optimal else [None, None]
        yield {
            "pack": pack.name,
            "number": index + 1,
            "name": entry.name,
            "place": entry.place,
            "board": entry.board,
            "stated": entry.par,
            "optimal": optimal,
            "method_moves": taught.moves if taught else None,
            "one_chase": bool(taught) and falls_to_one_chase(entry.board, thresholds),
            **{fault: bool(words) for fault, words in findings.items()},
            "duplicate_of": twin,
            "points": score(index + 1, *variant, MAX_STARS) if variant and optimal else None,
            "spare_three": spare[0],
            "spare_two": spare[1],
            "finding": "; ".join(words for words in findings.values() if words),
        }


def _par_problem(entry: Entry, optimal: int) -> str:
    if entry.said_unsolvable:
        return f"it is given as unsolvable, but the optimum is {optimal}"
    if entry.par not in (None, optimal):
        return f"par is given as {entry.par}, but the optimum is {optimal}"
    return ""


def _optimum(entry: Entry) -> int | None:
    with located(entry.place), suppress(Unsolvable):
        return solve(entry.board).clicks
    return None


def _jumps(optima: list[int | None]) -> dict[int, float]:
    """How far each playable level stands above (or below) the nearer of its two sides' medians.

    A steady climb, a step up and a fresh start all leave a level between its sides, so they are
    no jump. The first level can only spike and the last only dip, as a pack is meant to climb.
    """
    playable = {index: optimal for index, optimal in enumerate(optima) if optimal}
    pars, jumps = list(playable.values()), {}
    for at, (index, par) in enumerate(playable.items()):
        before, after = pars[max(0, at - _NEIGHBOURS) : at], pars[at + 1 : at + 1 + _NEIGHBOURS]
        sides = [median(side) for side in (before, after) if side]
        above = max(0, par - max(sides)) if after else 0
        below = max(0, min(sides) - par) if before else 0
        jumps[index] = above - below
    return jumps
