"""Adding levels and packs to the campaign, and changing their order. No level's id ever changes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from lightsout.campaign import Campaign, CampaignLevel, CampaignPack
from lightsout.campaign.economy import PackTerms, Reward
from lightsout.campaign.level import Unlock
from lightsout.design.campaign.check import brought_faults, check_replacement
from lightsout.design.campaign.draft import Fields, with_value
from lightsout.errors import InputError, located
from lightsout.formats import economy_file
from lightsout.formats.campaign_file import (
    FORMAT,
    MAX_LEVELS,
    StoredPack,
    pack_path,
    pack_text,
    read_campaign,
    read_stored,
)
from lightsout.formats.campaign_level import parse_level
from lightsout.formats.files import read_toml_text, write_atomically
from lightsout.formats.schema import converted


def new_level(campaign: Campaign, pack: CampaignPack) -> Fields:
    """A level to start from, with an id of its own, which opens after the last one of `pack`."""
    if len(pack.levels) >= MAX_LEVELS:
        raise InputError(f"a pack holds up to {MAX_LEVELS} levels; start a new pack")
    after = [{"type": "levelCompleted", "value": level.id} for level in pack.levels[-1:]]
    fields = {
        "id": max(campaign.levels) + 1,
        "title": "New level",
        "description": "Turn every light off.",
        "board": ["##...", "#.#..", ".###.", "..#.#", "...##"],
        "objective": {"type": "clearAllBlocks"},
        "moveLimit": 10,
        "twoStars": [{"type": "movesRemaining", "value": 3}],
        "threeStars": [{"type": "movesRemaining", "value": 5}],
        "run": "a1 c3 e5",
    }
    return with_value(fields, "unlock", after)


def new_pack(campaign: Campaign) -> CampaignPack:
    return CampaignPack(len(campaign.packs) + 1, "New pack", "", ())


def placed(campaign: Campaign, level: CampaignLevel, pack: CampaignPack) -> Campaign:
    """The campaign with `pack`'s heading, and with `level` in its place or else at its end.

    A new pack pays as the last one does, and opens when that one is complete.
    """
    packs, economy = {old.number: old for old in campaign.packs}, campaign.economy
    if pack.number not in packs:
        last = economy.packs[len(packs)]
        terms = PackTerms(last.xp, last.coins, (Unlock("packCompleted", len(packs)),), Reward())
        economy = replace(economy, packs=economy.packs | {pack.number: terms})
    levels = {old.id: old for old in packs.get(pack.number, pack).levels} | {level.id: level}
    packs[pack.number] = replace(pack, levels=tuple(levels.values()))
    return Campaign(tuple(packs.values()), economy)


def save_in_pack(fields: Fields, pack: CampaignPack, folder: Path) -> list[Path]:
    """Write what `placed` gives, unless it brings a fault; the files written."""
    before, level = read_campaign(folder), parse_level(fields)
    after, path = placed(before, level, pack), pack_path(folder, pack.number)
    if faults := check_replacement(before, after, level):
        raise InputError("; ".join(faults))
    files, entries = {}, []
    if pack.number <= len(before.packs):
        entries = read_stored(path).levels
    elif path.exists():
        raise InputError(f"{path} is in the way: give it [packs.{pack.number}] in economy.toml")
    else:
        economy = folder / "economy.toml"
        files[economy] = _with_terms(economy, pack.number, after.economy.packs[pack.number])
    ids = (old.id for old in after.packs[pack.number - 1].levels)
    by_id = dict(zip(ids, entries, strict=False)) | {level.id: fields}
    heading = {"format": FORMAT, "title": pack.title, "description": pack.description}
    with located("the pack"):
        stored = converted(heading | {"levels": list(by_id.values())}, StoredPack)
    write_atomically(files := {path: pack_text(stored)} | files)
    return list(files)


def _with_terms(path: Path, number: int, terms: PackTerms) -> str:
    document: Any = tomlkit.parse(read_toml_text(path, economy_file.MAX_BYTES))
    unlock = tomlkit.array(f'[{{ type = "packCompleted", value = {terms.unlock[0].value} }}]')
    document["packs"][str(number)] = {"xp": terms.xp, "coins": terms.coins, "unlock": unlock}
    return tomlkit.dumps(document)


def swap_levels(first: int, second: int, folder: Path) -> list[Path]:
    """Let the levels with these ids change places, unless that brings a fault; the files written.

    What opens a level belongs to its place, so that each level still opens the next.
    """
    before, other = read_campaign(folder), {first: second, second: first}
    stored = {pack.number: read_stored(pack_path(folder, pack.number)) for pack in before.packs}
    entries = dict(zip(before.levels, (e for s in stored.values() for e in s.levels), strict=True))

    def entry_at(level: CampaignLevel) -> Fields:
        """What will stand where `level` stands now."""
        ways = [
            typed | {"value": other[way.value]}
            if way.type == "levelCompleted" and way.value in other
            else typed
            for typed, way in zip(entries[level.id].get("unlock", ()), level.unlock, strict=False)
        ]
        return with_value(entries[other.get(level.id, level.id)], "unlock", ways)

    files, packs = {}, []
    for pack in before.packs:
        levels = list(map(entry_at, pack.levels))
        packs.append(replace(pack, levels=tuple(map(parse_level, levels))))
        if levels != stored[pack.number].levels:
            changed = msgspec.structs.replace(stored[pack.number], levels=levels)
            files[pack_path(folder, pack.number)] = pack_text(changed)
    after = Campaign(tuple(packs), before.economy)
    if faults := brought_faults(before, after):
        raise InputError("; ".join(faults))
    write_atomically(files)
    return list(files)
