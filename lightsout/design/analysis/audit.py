"""What is wrong with a pack of levels, and what it pays."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import pandas as pd

from lightsout.board import Board
from lightsout.design.analysis.packs import AuditedPack, pack_of, read_packs
from lightsout.design.words import counted
from lightsout.errors import InputError, located
from lightsout.formats.boards import BoardOptions, Entry
from lightsout.levels import LevelSet
from lightsout.scoring import MAX_STARS, Thresholds, score, stars
from lightsout.solver import Unsolvable, solve
from lightsout.symmetry import canonical

# The audit's true-or-false columns, gravest first, and what a reader is told.
FAULTS = {
    "unsolvable": "unsolvable",
    "already_solved": "already solved",
    "wrong_par": "wrong par",
    "duplicate": "duplicate",
    "spike": "spike",
    "dip": "dip",
}
_NEIGHBOURS = 3  # on each side, to judge a spike or a dip by
_MAY_BE_MISSING = ("stated", "optimal", "points", "spare_three", "spare_two")


def audit(
    source: str | Path | LevelSet | None = None,
    states: int = 2,
    *,
    jump: int = 3,
    encoding: str | None = None,
    ignore_columns: Sequence[str] = (),
) -> pd.DataFrame:
    """Audit levels: a row for each, with a column for each fault and the `finding` in words.

    `source` is a file of boards, a `levels` or `packs` folder, or a LevelSet; by default, the
    classic levels in use.
    `states` applies where a file does not give its own. A spike or a dip lies `jump` clicks or more
    above or below its neighbours on both sides. `encoding` names a file's encoding, and
    `ignore_columns` the columns to pass over.
    """
    if not jump >= 1:
        raise InputError(f"jump must be 1 click or more, not {jump}")
    if isinstance(source, LevelSet):
        packs = [pack_of(source)]
    else:
        options = BoardOptions(ignore_columns=tuple(ignore_columns))
        packs = read_packs(Path(source).expanduser() if source else None, states, options, encoding)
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


def _rows(
    pack: AuditedPack, jump: int, first_seen: dict[Board, Entry]
) -> Iterator[dict[str, object]]:
    optima = [_optimum(entry) for entry in pack.entries]
    jumps = _jumps(optima)
    for index, (entry, optimal) in enumerate(zip(pack.entries, optima, strict=True)):
        rules, gap = entry.board.rules, jumps.get(index, 0)
        original = first_seen.setdefault(canonical(entry.board), entry)
        twin = "" if original is entry else original.name or original.place
        findings = {
            "unsolvable": optimal is None and "no clicks can clear it",
            "already_solved": optimal == 0
            and ("it is its own goal" if rules.goal else "no light is on"),
            "wrong_par": _par_problem(entry, optimal),
            "duplicate": twin
            and f"{'the same as' if original.board == entry.board else 'a turn or flip of'} {twin}",
            "spike": gap >= jump and f"{gap:g} clicks above its neighbours",
            "dip": -gap >= jump
            and index + 1 not in pack.breathers
            and f"{-gap:g} clicks below its neighbours",
        }
        scored = pack.is_scored and optimal
        yield {
            "pack": pack.name,
            "number": index + 1,
            "name": entry.name,
            "place": entry.place,
            "board": entry.board,
            "stated": entry.par,
            "optimal": optimal,
            **{fault: bool(words) for fault, words in findings.items()},
            "duplicate_of": twin,
            "points": score(index + 1, rules.width, rules.states, MAX_STARS) if scored else None,
            "spare_three": _spare(optimal, 3, pack.thresholds) if optimal else None,
            "spare_two": _spare(optimal, 2, pack.thresholds) if optimal else None,
            "finding": "; ".join(words for words in findings.values() if words),
        }


def _par_problem(entry: Entry, optimal: int | None) -> str:
    if optimal is None:
        return ""
    if entry.said_unsolvable:
        return f"it is given as unsolvable, but the optimum is {optimal}"
    if entry.par not in (None, optimal):
        return f"par is given as {entry.par}, but the optimum is {optimal}"
    return ""


def _optimum(entry: Entry) -> int | None:
    with located(entry.place):
        try:
            return solve(entry.board).clicks
        except Unsolvable:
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


def _spare(optimal: int, wanted: int, thresholds: Thresholds) -> int | None:
    """The most clicks over the optimum that still earn `wanted` stars; None for no limit."""
    percent = thresholds.three if wanted == MAX_STARS else thresholds.two
    if not percent:
        return None
    moves = 100 * optimal // percent
    return moves - optimal - (stars(moves, optimal, thresholds=thresholds) < wanted)
