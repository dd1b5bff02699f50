"""What `lightsout levels check` finds in a `levels` folder: a line for each fault.

Pars, a curve's requirements and the rules of a classic set are checked with no help from the
generator. Each pack is then built again and compared. As in any build, a board stays if its mark
shows that the generator chose it for just what its level now asks, and it is untouched since.
"""

from collections.abc import Iterator
from itertools import zip_longest
from operator import attrgetter
from pathlib import Path

from lightsout.board import Board, canonical
from lightsout.design.building.measures import MEASURES, UnknownMeasure, load_measures
from lightsout.design.building.saving import LevelsDraft
from lightsout.design.building.source import MAX_FALL, PackSource, span_text
from lightsout.design.building.source_files import source_name
from lightsout.errors import InputError, located
from lightsout.formats.bundle_file import read_bundles
from lightsout.formats.pack_file import pack_path, read_classic, read_packs
from lightsout.formats.playable import check_race_lengths
from lightsout.packs import LEVELS_PER_SET, Pack
from lightsout.play.sight import DEFAULT_WEIGHTS
from lightsout.solver import Unsolvable, solve


def check_levels(folder: Path, *, afresh: bool = False) -> list[str]:
    """A built pack with no source, such as one that a friend sent, is only solved.

    `afresh` trusts no mark, and chooses every board again under today's weights and measures.
    """
    if afresh:
        load_measures(folder)
    draft = LevelsDraft(folder)
    if afresh:
        draft.rebuild()
    sources = draft.saved.packs
    classic = read_classic(folder).values() if any(s.variant for s in sources.values()) else ()
    packs = {pack.id: pack for pack in classic} | read_packs(folder)
    problems = [
        f"{folder / source_name(n)}: it has not been built" for n in sources if n not in packs
    ]
    for name, pack in packs.items():
        with located(pack_path(folder, name)):
            found = list(faults(pack, sources.get(name)))
        if name in sources:
            try:
                with located(folder / source_name(name)):
                    fresh = draft.after(name)
            except UnknownMeasure:  # an export checks too, so measures.py is not run
                found.append("its source has changed since it was built")
            else:
                found = found or _differences(pack, fresh) or list(_unmet(pack, sources[name]))
        problems += [f"{pack_path(folder, name)}: {fault}" for fault in found]
    return problems


def faults(pack: Pack, source: PackSource | None = None) -> Iterator[str]:
    """A sentence for each wrong par, and for each way in which a classic set breaks its curves."""
    for level in pack.levels:
        try:
            if (clicks := solve(level.board).clicks) != level.optimal:
                yield (
                    f"level {level.number}: its optimal is given as {level.optimal}, "
                    f"but the fewest clicks are {clicks}"
                )
        except Unsolvable:
            yield f"level {level.number}: the board cannot be solved"
    if source and source.variant:
        yield from _classic_faults(pack, source)


def _unmet(pack: Pack, source: PackSource) -> Iterator[str]:
    """What a curve requires, as far as that needs neither weights nor a designer's program."""
    for level, slot in zip(pack.levels, source.slots, strict=True):
        for wanted in () if slot.board else source.stretch_of(slot).curve.require:
            scale = MEASURES.get(wanted.measure)
            if scale and not scale.is_own and not scale.is_simulated:
                figure = scale.figure(level.board, DEFAULT_WEIGHTS)
                if not wanted.low <= figure <= wanted.high:
                    yield f"level {level.number}: its curve requires {wanted}, not {figure:g}"


def _classic_faults(pack: Pack, source: PackSource) -> Iterator[str]:
    if len(pack.levels) != LEVELS_PER_SET:
        yield f"the set has {len(pack.levels)} levels, not {LEVELS_PER_SET}"
    first_seen: dict[Board, int] = {}
    by_hand = source.breathers | source.pins.keys()
    for level in pack.levels:
        name, par = f"level {level.number}", level.optimal
        if par not in (allowed := source.allowed(level.number)):
            yield f"{name}: its par is {par}, and the {level.tier} curve needs {span_text(allowed)}"
        on_curve = (o for o in pack.levels[: level.number] if o.number not in by_hand)
        peak = max((o.optimal for o in on_curve if o.tier == level.tier), default=par)
        if par < peak - MAX_FALL and level.number not in by_hand:
            yield f"{name}: par falls from {peak} to {par} within the {level.tier} tier"
        if (twin := first_seen.setdefault(canonical(level.board), level.number)) != level.number:
            yield f"{name}: it is level {twin} again, up to rotation or reflection"
        if source.pins.get(level.number, level.board) != level.board:
            yield f"{name}: it is not the board pinned in curves.toml"


def _differences(stored: Pack, fresh: Pack) -> list[str]:
    source = Path(source_name(fresh.id)).name
    heading = attrgetter("title", "description", "rules", "thresholds")
    if heading(stored) != heading(fresh):
        return [f"its title, description, rules or star thresholds are not those of {source}"]
    # Earlier releases did not write which classic levels are breathers.
    return [
        f"level {number}: it is not the board that {source} builds"
        for number, (level, wanted) in enumerate(zip_longest(stored.levels, fresh.levels), 1)
        if level != wanted and not (fresh.variant and level.board == wanted.board)
    ]


def check_races(folder: Path) -> list[str]:
    problems = []
    tiers = read_bundles(folder / "races")
    try:
        check_race_lengths(folder / "races", tiers)
    except InputError as fault:
        problems.append(str(fault))
    for bundles in tiers.values():
        for index in range(len(bundles)):
            try:
                bundles[index]  # taking a line proves its pars
            except InputError as fault:
                problems.append(str(fault))
    return problems
