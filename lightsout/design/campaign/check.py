"""What must be true of a campaign before it ships."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import get_args

from lightsout.campaign import Campaign, CampaignLevel, Career, Hold, Press, Refused, Run, Tick
from lightsout.campaign.ledger import Ledger
from lightsout.campaign.level import ObjectiveType
from lightsout.design.campaign.finder import SECONDS_A_MOVE
from lightsout.design.campaign.players import random_run
from lightsout.errors import InputError
from lightsout.formats.campaign_file import check_references, pack_path, read_campaign

RANDOM_RUNS = 200
MAX_LUCK = 0.01


def check_campaign(folder: Path) -> list[str]:
    """List the faults of a `levels` folder's campaign, each with its file, level and field."""
    try:
        campaign = read_campaign(folder)
    except InputError as error:
        return [str(error)]
    faults = [
        (level, fault)
        for pack in campaign.packs
        for level in pack.levels
        for fault in check_level(level, allow_luck=pack.number == 1)
    ]
    faults += _clashes(campaign)
    lines = [
        f"{pack_path(folder, campaign.pack_of[level.id].number)}: level {level.id}: {fault}"
        for level, fault in faults
    ]
    lines += [f"{folder / 'campaign'}: {fault}" for fault in _rare_objectives(campaign)]
    return lines + _unread_packs(campaign, folder)


def _unread_packs(campaign: Campaign, folder: Path) -> list[str]:
    known = {pack_path(folder, pack.number) for pack in campaign.packs}
    following = len(known) + 1
    return [
        f"{path}: the game would not show this pack; the next pack is pack-{following}.json, "
        f"and needs [packs.{following}] in {folder / 'economy.toml'}"
        for path in sorted((folder / "campaign").glob("*.json"))
        if path not in known and not path.name.startswith(".")
    ]


def check_replacement(before: Campaign, after: Campaign, level: CampaignLevel) -> list[str]:
    """The faults of `level`, and those that it brings to the campaign."""
    check_references(after, level.unlock)
    own = check_level(level, allow_luck=after.pack_of[level.id].number == 1)
    return own + brought_faults(before, after)


def brought_faults(before: Campaign, after: Campaign) -> list[str]:
    """The faults that `after` has and `before` has not, apart from those of a changed level."""

    def shared_faults(whole: Campaign) -> list[str]:
        clashes = (f"level {each.id}: {fault}" for each, fault in _clashes(whole))
        return [*clashes, *_rare_objectives(whole)]

    known = shared_faults(before)
    left_first_pack = (v for v in before.packs[0].levels if after.pack_of[v.id].number > 1)
    lucky = [f"level {v.id}: {fault}" for v in left_first_pack for fault in check_level(v)]
    return lucky + [fault for fault in shared_faults(after) if fault not in known]


def check_level(level: CampaignLevel, *, allow_luck: bool = False) -> list[str]:
    """List the faults of one level by itself."""
    faults = [f"run: {fault}"] if (fault := _run_fault(level)) else []
    idle = Run.start(level)
    if level.seconds_allowed and not idle.is_over:
        idle = idle.play(Tick(level.seconds_allowed))
    if idle.won:
        faults.append("objective: doing nothing wins")
    elif not allow_luck and (share := luck(level)) >= MAX_LUCK:
        faults.append(f"threeStars: random pressing earns them in {share:.1%} of runs")
    return faults


@lru_cache(maxsize=256)  # the editor checks the same levels at every save
def luck(level: CampaignLevel, runs: int = RANDOM_RUNS) -> float:
    """The share of runs in which random pressing earns three stars."""
    random = Random(level.id)
    return sum(random_run(level, random).stars == 3 for _ in range(runs)) / runs


def _run_fault(level: CampaignLevel) -> str | None:
    run, last_moved = Run.start(level), 0
    for number, move in enumerate(level.run, 1):
        if not isinstance(move, Press | Hold | Tick) or (isinstance(move, Press) and move.turns):
            return f"move {number} ({move}) needs a power-up or a purchase"
        if level.seconds_allowed and not isinstance(move, Tick):
            if run.position.clock - last_moved < SECONDS_A_MOVE:
                return f"move {number} ({move}) comes too fast; allow {SECONDS_A_MOVE} seconds"
            last_moved = run.position.clock
        try:
            run = run.play(move)
        except Refused as refusal:
            return f"move {number} ({move}) is refused: {refusal}"
    return None if run.stars == 3 else f"it earns {run.stars} of 3 stars"


def mechanics(level: CampaignLevel) -> set[str]:
    """What a player must have been told about."""
    present = {
        "pieces": level.has_tray,
        "hold": level.has_hold,
        "three states": level.rules.states == 3,
        "wrapping": level.rules.wrap,
        "locked cells": level.rules.locked,
        "waves": level.waves,
        "a move limit": level.moves_allowed,
        "a time limit": level.time_limit,
        "several objectives": len(level.objectives) > 1,
        "free cells in a picture": None in (level.picture or ()),
    }
    return {name for name, used in present.items() if used} | {o.type for o in level.objectives}


def _clashes(campaign: Campaign) -> list[tuple[CampaignLevel, str]]:
    return [*_repeats(campaign), *_untaught(campaign), *_unreachable(campaign)]


def _rare_objectives(campaign: Campaign) -> list[str]:
    uses = Counter(goal.type for level in campaign.levels.values() for goal in level.objectives)
    return [
        f"fewer than two levels use {kind}" for kind in get_args(ObjectiveType) if uses[kind] < 2
    ]


def _untaught(campaign: Campaign) -> Iterator[tuple[CampaignLevel, str]]:
    known: set[str] = set()
    for level in campaign.levels.values():
        if (new := mechanics(level) - known) and not level.teach:
            yield level, f"teach: this is the first level with {', '.join(sorted(new))}"
        known |= new


def _repeats(campaign: Campaign) -> Iterator[tuple[CampaignLevel, str]]:
    first: dict[object, int] = {}
    for level in campaign.levels.values():
        puzzle = level.board, level.objectives, level.pieces, level.sparks
        for field, key in (("title", level.title.casefold()), ("board", puzzle)):
            if first.setdefault(key, level.id) != level.id:
                yield level, f"{field}: it repeats level {first[key]}"


def _unreachable(campaign: Campaign) -> Iterator[tuple[CampaignLevel, str]]:
    career = Career(campaign)
    while level := career.next_level:
        career = Career(campaign, Ledger(career.progress).raised("stars", level.id, to=1).progress)
    if shut := next((v for v in campaign.levels.values() if not career.stars(v)), None):
        yield shut, "unlock: a player who wins one star a level and buys nothing never gets here"
