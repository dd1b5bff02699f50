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
from lightsout.formats.campaign_file import pack_path, read_campaign

RANDOM_RUNS = 200
MAX_LUCK = 0.01


def check_campaign(folder: Path) -> list[str]:
    """List the faults of a `levels` folder's campaign, each with its file, level and field."""
    try:
        campaign = read_campaign(folder)
    except InputError as error:
        return [str(error)]
    faults = [(v.id, fault) for v in campaign.levels.values() for fault in _own(campaign, v)]
    lines = [
        f"{pack_path(folder, campaign.pack_of[key].number)}: level {key}: {fault}"
        for key, fault in faults + _clashes(campaign)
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


def brought_faults(before: Campaign, after: Campaign) -> list[str]:
    """The faults that `after` has and `before` has not. Levels are named by their places."""
    known, faults = _clashes(before), []
    for key, level in after.levels.items():
        old = before.levels.get(key)
        if level != old or before.pack_of[key].number != after.pack_of[key].number:
            faults += [
                (key, f) for f in _own(after, level) if not old or f not in _own(before, old)
            ]
    faults += [clash for clash in _clashes(after) if clash not in known]
    rare = [fault for fault in _rare_objectives(after) if fault not in _rare_objectives(before)]
    return [f"level {after.number_of[key]}: {fault}" for key, fault in faults] + rare


def _own(campaign: Campaign, level: CampaignLevel) -> list[str]:
    return check_level(level, allow_luck=campaign.pack_of[level.id].number == 1)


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


def _clashes(campaign: Campaign) -> list[tuple[int, str]]:
    """Faults that lie between levels, each with a level's id."""
    return [*_repeats(campaign), *_untaught(campaign), *_unreachable(campaign)]


def _rare_objectives(campaign: Campaign) -> list[str]:
    uses = Counter(goal.type for level in campaign.levels.values() for goal in level.objectives)
    return [
        f"fewer than two levels use {kind}" for kind in get_args(ObjectiveType) if uses[kind] < 2
    ]


def _untaught(campaign: Campaign) -> Iterator[tuple[int, str]]:
    known: set[str] = set()
    for level in campaign.levels.values():
        if (new := level.mechanics - known) and not level.teach:
            yield level.id, f"teach: this is the first level with {', '.join(sorted(new))}"
        known |= new


def _repeats(campaign: Campaign) -> Iterator[tuple[int, str]]:
    first: dict[object, CampaignLevel] = {}
    for level in campaign.levels.values():
        puzzle = level.board, level.objectives, level.pieces, level.sparks
        for field, key in (("title", level.title.casefold()), ("board", puzzle)):
            if first.setdefault(key, level) is not level:
                yield level.id, f"{field}: it repeats “{first[key].title}”"


def _unreachable(campaign: Campaign) -> Iterator[tuple[int, str]]:
    career = Career(campaign)
    while level := career.next_level:
        career = Career(campaign, Ledger(career.progress).raised("stars", level.id, to=1).progress)
    if shut := next((v for v in campaign.levels.values() if not career.stars(v)), None):
        yield shut.id, "unlock: a player who wins one star a level and buys nothing never gets here"
