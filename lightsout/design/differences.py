"""How one version of the levels differs from another. Levels are followed by id."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple, TypeAlias

from babel.lists import format_list

from lightsout.board import Board
from lightsout.campaign import Campaign, CampaignLevel
from lightsout.campaign.hints import stored_run
from lightsout.design.building.checks import RECENT, Cliff, cliff_at
from lightsout.design.building.measures import MEASURES, figure_of, load_measures
from lightsout.design.campaign.players import hardness
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.pack_file import read_pack
from lightsout.packs import Level, Pack
from lightsout.play.sight import Weights

_Levels: TypeAlias = Pack | Campaign | None


class Placed(NamedTuple):
    """A level of any kind, where it stands. `home` is the number of its pack in the campaign."""

    level: Level | CampaignLevel
    number: int
    home: int = 0

    @property
    def board(self) -> Board:
        return self.level.board

    @property
    def par(self) -> int:
        """In the campaign, the moves of the stored run."""
        level = self.level
        return level.optimal if isinstance(level, Level) else stored_run(level).position.moves_used

    def win_rate(self, weights: Weights) -> float:
        if isinstance(self.level, CampaignLevel):
            return 100 * hardness(self.level, weights).won_by_sight
        return figure_of(self.board, "win_rate", weights)

    def difficulty(self, weights: Weights) -> str:
        board, won = self.board, f"{self.win_rate(weights):.0f}% won"
        if isinstance(self.level, CampaignLevel):
            return f"{self.level.difficulty}, {won}"
        own = [each for each in MEASURES.values() if each.is_own]
        figures = (f"{each.title.lower()} {each.text(each.figure(board, weights))}" for each in own)
        return ", ".join([f"{figure_of(board, 'surprisal', weights):.1f} bits", won, *figures])


class Difference(NamedTuple):
    id: str
    before: Placed | None
    after: Placed | None
    what: str  # such as "new board" or "moved from 3"

    @property
    def number(self) -> int:
        return next(side.number for side in (self.after, self.before) if side)


class SetDifferences(NamedTuple):
    title: str
    remarks: list[str]  # on the set as a whole
    levels: list[Difference]
    new_cliffs: dict[str, Cliff]  # by level id


def _placed(source: _Levels) -> dict[str, Placed]:
    if isinstance(source, Campaign):
        return {
            str(key): Placed(level, source.number_of[key], source.pack_of[key].number)
            for key, level in source.levels.items()
        }
    return {level.id: Placed(level, level.number) for level in source.levels} if source else {}


def differences(earlier: _Levels, later: _Levels) -> Iterator[Difference]:
    """The levels that differ. One that only makes way for another has not moved."""
    before, after = _placed(earlier), _placed(later)
    order = list(after)
    runs = SequenceMatcher(None, list(before), order, autojunk=False).get_matching_blocks()
    unmoved = {key for run in runs for key in order[run.b : run.b + run.size]}
    origins = {old.board: old.number for old in before.values() if isinstance(old.level, Level)}
    for key in after | before:
        old, new = before.get(key), after.get(key)
        if not (old and new):
            yield Difference(key, old, new, "added" if new else "removed")
            continue
        deeds = []
        if old.home != new.home:
            deeds.append(f"moved from pack {old.home} to pack {new.home}")
        elif key not in unmoved:
            deeds.append(f"moved from {old.number}")
        if old.board != new.board and new.board in origins:
            deeds.append(f"was level {origins[new.board]}")
        elif changed := _changed_fields(old.level, new.level):
            deeds.append(f"new {format_list(changed, locale='en_GB')}")
        if deeds:
            yield Difference(key, old, new, ", ".join(deeds))


def _changed_fields(old: Level | CampaignLevel, new: Level | CampaignLevel) -> list[str]:
    if isinstance(old, Level) and old.board != new.board:
        return ["board"]
    words = {"optimal": "par", "breather": "breather mark", "teach": "teaching line"}
    return [
        words.get(field.name, field.name.replace("_", " "))
        for field in fields(old)
        if field.name not in ("number", "setup")
        and getattr(old, field.name) != getattr(new, field.name)
    ]


def folder_differences(earlier: Path, later: Path, weights: Weights) -> Iterator[SetDifferences]:
    """What differs in the levels that two `levels` folders give the game."""
    load_measures(later)
    for kind in ("classic", "packs"):
        paths = [*earlier.glob(f"{kind}/[!.]*.json"), *later.glob(f"{kind}/[!.]*.json")]
        for name in sorted({path.name for path in paths}):
            old, new = (
                read_pack(path) if (path := folder / kind / name).exists() else None
                for folder in (earlier, later)
            )
            if old != new and (either := new or old):
                remarks = _remarks(old, new, ("title", "description", "rules", "thresholds"))
                yield _compared(f"{either.title} ({either.id})", remarks, old, new, weights)
    was, now = (
        read_campaign(folder) if (folder / "campaign").is_dir() else None
        for folder in (earlier, later)
    )
    remarks = _remarks(was, now, ("economy",))
    if was and now:
        old_packs, new_packs = ({pack.number: pack for pack in c.packs} for c in (was, now))
        for number in sorted(old_packs | new_packs):
            found = _remarks(old_packs.get(number), new_packs.get(number), ("title", "description"))
            remarks += [f"Pack {number}: {remark}" for remark in found]
    if (campaign := _compared("The campaign", remarks, was, now, weights)).levels or remarks:
        yield campaign


def _remarks(old: object, new: object, names: Sequence[str]) -> list[str]:
    if old is None or new is None:
        return [] if old is new else ["It is new." if old is None else "It was removed."]
    remarks = []
    for name in names:
        was, now = getattr(old, name), getattr(new, name)
        if was != now:
            detail = f" from “{was}” to “{now}”" if isinstance(was, str) else ""
            remarks.append(f"Its {name.replace('thresholds', 'star thresholds')} changed{detail}.")
    return remarks


def _compared(
    title: str, remarks: list[str], earlier: _Levels, later: _Levels, weights: Weights
) -> SetDifferences:
    """Only a level that is new, or that has a new approach, is measured for a cliff."""
    levels, new_cliffs = list(differences(earlier, later)), {}
    known, changed = _approaches(earlier), {each.id for each in levels}
    for key, approach in _approaches(later).items():
        is_same = list(approach) == list(known.get(key, ())) and changed.isdisjoint(approach)
        cliff = None if is_same else _cliff(approach, weights)
        if cliff and not (key in known and _cliff(known[key], weights)):
            new_cliffs[key] = cliff
    return SetDifferences(title, remarks, levels, new_cliffs)


def _approaches(source: _Levels) -> dict[str, dict[str, Placed]]:
    """Each level but the breathers, after the few such levels that lead up to it."""
    climbing = [
        (key, placed)
        for key, placed in _placed(source).items()
        if not (isinstance(placed.level, Level) and placed.level.breather)
    ]
    return {key: dict(climbing[max(0, n - RECENT) : n + 1]) for n, (key, _) in enumerate(climbing)}


def _cliff(approach: Mapping[str, Placed], weights: Weights) -> Cliff | None:
    levels = list(approach.values())
    bits = [figure_of(v.board, "surprisal", weights) for v in levels if isinstance(v.level, Level)]
    return cliff_at(levels[-1].number, [each.win_rate(weights) for each in levels], bits)
