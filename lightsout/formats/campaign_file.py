"""`levels/campaign/pack-N.json`: the design source of a pack, and what the game loads."""

import json
from pathlib import Path
from typing import Annotated, Any

import msgspec

from lightsout.campaign.economy import Campaign
from lightsout.campaign.level import CampaignPack, Unlock
from lightsout.errors import InputError, located
from lightsout.formats.campaign_level import Line, parse_level, respelt
from lightsout.formats.economy_file import read_economy
from lightsout.formats.files import KIB, decode_json, read_game_text, write_atomically
from lightsout.formats.schema import Name, Strict
from lightsout.paths import levels_folder

FORMAT = 1
MAX_BYTES = 256 * KIB
MAX_LEVELS = 20  # in a pack

_LINE_WIDTH = 100


class StoredPack(Strict):
    format: int
    title: Name
    description: Line
    levels: Annotated[list[Any], msgspec.Meta(min_length=1, max_length=MAX_LEVELS)]


def pack_path(folder: Path, number: int) -> Path:
    """Where a pack lives under a `levels` folder."""
    return folder / "campaign" / f"pack-{number}.json"


def read_campaign(folder: Path | None = None) -> Campaign:
    """Read the economy of a `levels` folder, and every pack that it names."""
    folder = folder or levels_folder()
    economy = read_economy(economy_path := folder / "economy.toml")
    numbers = range(1, len(economy.packs) + 1)
    if not numbers or sorted(economy.packs) != list(numbers):
        raise InputError(f"{economy_path}: packs: number them from 1, with no gap")
    campaign = Campaign(tuple(read_pack(pack_path(folder, n), n) for n in numbers), economy)
    homes: dict[int, int] = {}
    for pack in campaign.packs:
        with located(f"{economy_path}: packs.{pack.number}"):
            check_references(campaign, economy.packs[pack.number].unlock)
        for level in pack.levels:
            with located(f"{pack_path(folder, pack.number)}: level {level.id}"):
                if level.id in homes:
                    raise InputError(
                        f"id: a level of pack {homes[level.id]} has this id already; "
                        f"the next free one is {max(campaign.levels) + 1}"
                    )
            homes[level.id] = pack.number
    for level in campaign.levels.values():
        with located(f"{pack_path(folder, campaign.pack_of[level.id].number)}: level {level.id}"):
            check_references(campaign, level.unlock)
    if strays := economy.level_rewards.keys() - campaign.levels.keys():
        raise InputError(f"{economy_path}: level_rewards.{min(strays)}: there is no such level")
    return campaign


def check_references(campaign: Campaign, unlocks: tuple[Unlock, ...]) -> None:
    for way in unlocks:
        if way.type == "levelCompleted" and way.value not in campaign.levels:
            raise InputError(f"unlock: there is no level {way.value}")
        if way.type == "packCompleted":
            if way.value > len(campaign.packs):
                raise InputError(f"unlock: there is no pack {way.value}")
            if way.levels > len(campaign.packs[way.value - 1].levels):
                raise InputError(f"unlock: pack {way.value} has fewer than {way.levels} levels")


def read_pack(path: Path, number: int) -> CampaignPack:
    stored, levels = read_stored(path), []
    for place, fields in enumerate(stored.levels, 1):
        named = isinstance(fields, dict) and type(fields.get("id")) is int
        with located(f"{path}: level {fields['id']}" if named else f"{path}: entry {place}"):
            levels.append(parse_level(fields))
    return CampaignPack(number, stored.title, stored.description, tuple(levels))


def level_fields(level_id: int, folder: Path | None = None) -> dict[str, Any]:
    """Read a level as its file has it, to edit and hand to `parse_level` or `save_level`."""
    _, stored, index = _find(level_id, folder)
    return dict(respelt(stored.levels[index]))


def save_level(fields: dict[str, Any], folder: Path | None = None) -> None:
    """Replace the level that has this id. Fields that would not load are refused."""
    with located(f"level {fields.get('id')}"):
        level = parse_level(fields)
        check_references(read_campaign(folder), level.unlock)
    path, stored, index = _find(level.id, folder)
    stored.levels[index] = fields
    write_atomically({path: pack_text(stored)})


def pack_text(stored: StoredPack) -> str:
    return _laid_out(msgspec.structs.asdict(stored)) + "\n"


def read_stored(path: Path) -> StoredPack:
    text = read_game_text(path, MAX_BYTES)
    with located(path):
        return decode_json(text, StoredPack, FORMAT)


def _find(level_id: int, folder: Path | None) -> tuple[Path, StoredPack, int]:
    folder = folder or levels_folder()
    if not (pack := read_campaign(folder).pack_of.get(level_id)):
        raise InputError(f"the campaign has no level {level_id}")
    path = pack_path(folder, pack.number)
    return path, read_stored(path), [level.id for level in pack.levels].index(level_id)


def _laid_out(value: Any, key: str = "", indent: str = "") -> str:
    """JSON with a line for each row of a grid, and anything else on one line where it fits."""
    flat, inner = json.dumps(value, ensure_ascii=False), indent + "  "
    has_grid = key in ("board", "locked", "tints", "waves") or '"pattern": ' in flat
    fits = len(f'{indent}"{key}": {flat},') <= _LINE_WIDTH and not has_grid and key != "pattern"
    if fits or not value or not isinstance(value, dict | list | tuple):
        return flat
    if isinstance(value, dict):
        lines = [f"{json.dumps(name)}: {_laid_out(v, name, inner)}" for name, v in value.items()]
    else:
        lines = [_laid_out(item, key, inner) for item in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{closing}"
