"""What must be true of a campaign before it ships."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import get_args

from lightsout.campaign import Campaign, CampaignLevel, Hold, Press, Refused, Run, Tick
from lightsout.campaign.hints import moves_for
from lightsout.campaign.level import ObjectiveType
from lightsout.design.campaign.careers import Standing
from lightsout.design.campaign.players import SECONDS_A_MOVE, after_thought
from lightsout.errors import InputError
from lightsout.formats.campaign_file import pack_path, read_campaign

RANDOM_RUNS = 200
MAX_LUCK = 0.01
_RANDOM_MOVES = 60  # where a level sets no limit


def check_campaign(folder: Path) -> list[str]:
    """List the faults of a `levels` folder's campaign, each with its file, level and field."""
    try:
        campaign = read_campaign(folder)
    except InputError as error:
        return [str(error)]
    lines = [
        f"{pack_path(folder, campaign.pack_of[key].number)}: level {key}: {fault}"
        if key
        else f"{folder / 'campaign'}: {fault}"
        for key, fault in _faults(campaign, campaign.levels)
    ]
    known = {pack_path(folder, pack.number) for pack in campaign.packs}
    following = len(known) + 1
    return lines + [
        f"{path}: the game would not show this pack; the next pack is pack-{following}.json, "
        f"and needs [packs.{following}] in {folder / 'economy.toml'}"
        for path in sorted((folder / "campaign").glob("*.json"))
        if path not in known and not path.name.startswith(".")
    ]


def brought_faults(before: Campaign, after: Campaign) -> list[str]:
    """The faults that `after` has and `before` has not. Levels are named by their places."""
    changed = [
        key
        for key, level in after.levels.items()
        if level != before.levels.get(key)
        or before.pack_of[key].number != after.pack_of[key].number
    ]
    faults = list(_faults(after, changed))
    known = set(_faults(before, before.levels.keys() & changed) if faults else ())
    brought = (found for found in faults if found not in known)
    return [f"level {after.number_of[key]}: {fault}" if key else fault for key, fault in brought]


def _faults(campaign: Campaign, level_ids: Iterable[int]) -> Iterator[tuple[int, str]]:
    """Those of these levels, and those between all levels, each with a level's id or with 0."""
    for key in level_ids:
        is_tutorial = campaign.pack_of[key].number == 1
        yield from ((key, f) for f in check_level(campaign.levels[key], allow_luck=is_tutorial))
    levels, first = campaign.levels.values(), dict[object, CampaignLevel]()
    for level in levels:
        puzzle = level.board, level.objectives, level.pieces, level.sparks
        for field, mark in (("title", level.title.casefold()), ("board", puzzle)):
            if first.setdefault(mark, level) is not level:
                yield level.id, f"{field}: it repeats “{first[mark].title}”"
    taught: set[str] = set()
    for level in levels:
        if (new := level.mechanics - taught) and not level.teach:
            yield level.id, f"teach: this is the first level with {', '.join(sorted(new))}"
        taught |= new
    if shut := _first_out_of_reach(campaign):
        yield shut.id, "unlock: a player who wins one star a level and buys nothing never gets here"
    uses = Counter(goal.type for level in levels for goal in level.objectives)
    for kind in get_args(ObjectiveType):
        if uses[kind] < 2:
            yield 0, f"fewer than two levels use {kind}"


def _first_out_of_reach(campaign: Campaign) -> CampaignLevel | None:
    standing, waiting = Standing(campaign), dict(campaign.levels)
    while level := next(filter(standing.is_open, waiting.values()), None):
        standing.pass_level(waiting.pop(level.id), 1)
    return next(iter(waiting.values()), None)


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
def luck(level: CampaignLevel) -> float:
    """The share of runs in which random pressing earns three stars."""
    random = Random(level.id)
    return sum(_random_run(level, random).stars == 3 for _ in range(RANDOM_RUNS)) / RANDOM_RUNS


def _random_run(level: CampaignLevel, random: Random) -> Run:
    """Presses at random, at a human pace, for as long as three stars are still possible."""
    run = Run.start(level)
    budgets = [r for r in (*level.two_stars, *level.three_stars) if r.type == "movesRemaining"]
    while run.position.moves_used < _RANDOM_MOVES and all(map(run.meets, budgets)):
        if (run := after_thought(run)).is_over:
            break
        pieces = list(filter(level.allows, run.position.within_reach))
        if pieces and run.moves_left != 0:
            placement = random.choice(pieces), random.choice(level.rules.buttons)
            run = run.play_all(moves_for(run, placement))
    return run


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
