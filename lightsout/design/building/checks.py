"""What must hold of a built set. These checks share no logic with the generator."""

from collections.abc import Iterator

from lightsout.board import Board
from lightsout.design.building.curves import MAX_FALL, Curves, span_text
from lightsout.packs import LEVELS_PER_SET, Level, Pack
from lightsout.solver import Unsolvable, solve
from lightsout.symmetry import canonical


def faults(level_set: Pack, curves: Curves) -> Iterator[str]:
    """A sentence for each way in which `level_set` breaks the rules or its curves."""
    assert level_set.variant
    source = curves.sets[level_set.variant]
    if len(level_set.levels) != LEVELS_PER_SET:
        yield f"the set has {len(level_set.levels)} levels, not {LEVELS_PER_SET}"
    if level_set.thresholds != curves.stars:
        yield "its star thresholds are not those of curves.toml"
    first_seen: dict[Board, int] = {}
    by_hand = source.breathers | source.pins.keys()
    for level in level_set.levels:
        name, par = f"level {level.number}", level.optimal
        if problem := _wrong_par(level):
            yield f"{name}: {problem}"
        if par not in (allowed := source.allowed(level.number)):
            yield f"{name}: its par is {par}, and the {level.tier} curve needs {span_text(allowed)}"
        on_curve = (o for o in level_set.levels[: level.number] if o.number not in by_hand)
        peak = max((o.optimal for o in on_curve if o.tier == level.tier), default=par)
        if par < peak - MAX_FALL and level.number not in by_hand:
            yield f"{name}: par falls from {peak} to {par} within the {level.tier} tier"
        if (twin := first_seen.setdefault(canonical(level.board), level.number)) != level.number:
            yield f"{name}: it is level {twin} again, up to rotation or reflection"
        if source.pins.get(level.number, level.board) != level.board:
            yield f"{name}: it is not the board pinned in curves.toml"


def pack_faults(pack: Pack) -> Iterator[str]:
    """A sentence for each level of a pack that cannot be solved, or not in its par."""
    for level in pack.levels:
        if problem := _wrong_par(level):
            yield f"level {level.number}: {problem}"


def _wrong_par(level: Level) -> str | None:
    try:
        clicks = solve(level.board).clicks
    except Unsolvable:
        return "the board cannot be solved"
    if clicks != level.optimal:
        return f"its optimal is given as {level.optimal}, but the fewest clicks are {clicks}"
    return None
