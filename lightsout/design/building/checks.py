"""What is wrong with packs: the faults that `lightsout levels check` finds, strays and cliffs.

Pars, a curve's requirements and the rules of a classic set are checked with no help from the
generator. Each pack is then built again and compared. As in any build, a board stays if its mark
shows that the generator chose it for just what its level now asks, and it is untouched since.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest
from operator import attrgetter
from pathlib import Path

from lightsout.board import Board, canonical
from lightsout.design.building.generator import MAX_FALL
from lightsout.design.building.measures import MEASURES, UnknownMeasure, figures_of, load_measures
from lightsout.design.building.saving import LevelsDraft
from lightsout.design.building.source import Curves, PackSource
from lightsout.design.building.source_files import source_name
from lightsout.design.words import span_text
from lightsout.errors import InputError, located
from lightsout.formats.bundle_file import check_race_lengths, read_bundles
from lightsout.formats.pack_file import pack_path, read_classic, read_packs
from lightsout.packs import LEVELS_PER_SET, Level, Pack
from lightsout.play.sight import DEFAULT_WEIGHTS, Weights
from lightsout.solver import Unsolvable, solve

RECENT = 3  # levels that a player is used to
_STRAY_STEPS = 5  # of its measure's least step, by which a level may miss its curve unremarked
_STRAY_SHARE = 0.15  # or this share of the bits that it aims at, if that is more
_CLIFF_POINTS, _CLIFF_FACTOR = 12, 3  # a win rate falls by so much, and to less than a third
_CLIFF_BITS, _CLIFF_SHARE = 4, 0.3  # or surprisal rises by both of these


def check_levels(folder: Path, *, afresh: bool = False) -> list[str]:
    """A built pack with no source, such as one that a friend sent, is only solved.

    `afresh` trusts no mark, and chooses every board again under today's weights and measures.
    """
    draft = LevelsDraft(folder)
    if afresh:
        load_measures(folder)
        draft.rebuild()
    sources = draft.saved.packs
    classic = read_classic(folder).values() if any(s.variant for s in sources.values()) else ()
    packs = {pack.id: pack for pack in classic} | read_packs(folder)
    unbuilt = (folder / source_name(name) for name in sources if name not in packs)
    problems = [f"{path}: it has not been built" for path in unbuilt]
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
    tiers, problems = read_bundles(folder / "races"), []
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


def strays(curves: Curves, pack: Pack, numbers: Collection[int]) -> tuple[list[int], list[int]]:
    """Those of these levels that are much harder, and much easier, than their curve asks."""
    harder, easier, source = list[int](), list[int](), curves.packs[pack.id]
    for number, (measure, wanted) in source.aims().items():
        # A curve may aim at a measure that only some notebook has defined.
        scale = MEASURES.get(measure)
        if scale and number in numbers and not curves.is_kept(source, source.slot(number)):
            board = pack.levels[number - 1].board
            miss = scale.harder * (scale.figure(board, curves.weights) - wanted)
            share = _STRAY_SHARE * wanted * (measure == "surprisal")
            if abs(miss) > max(_STRAY_STEPS * scale.step, share):
                (harder if miss > 0 else easier).append(number)
    return harder, easier


def cliff_text(rates: Sequence[float], bits: Sequence[float]) -> str:
    """How a level is a cliff, if it is, from the figures of those before it and then its own."""
    if len(rates) > 1:
        lowest, rate = min(rates[:-1]), rates[-1]
        if rate < min(lowest - _CLIFF_POINTS, lowest / _CLIFF_FACTOR):
            return f"won by sight falls from {lowest:.0f}% to {rate:.0f}%"
    if len(bits) > 1:
        highest, own = max(bits[:-1]), bits[-1]
        if own > highest + max(_CLIFF_BITS, _CLIFF_SHARE * highest):
            return f"surprisal jumps from {highest:.1f} to {own:.1f} bits"
    return ""


def cliffs(levels: Sequence[Level], weights: Weights) -> dict[int, str]:
    """By number, the levels that are far harder than all of the three before, breathers aside."""
    climbing = [level for level in levels if not level.breather]
    rates, bits = (figures_of(climbing, name, weights) for name in ("win_rate", "surprisal"))
    approaches = {v.number: slice(max(0, n - RECENT), n + 1) for n, v in enumerate(climbing)}
    return {n: text for n, way in approaches.items() if (text := cliff_text(rates[way], bits[way]))}
