"""`levels/campaign/pack-N.json`: the design source of a pack, and what the game loads."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import msgspec

from lightsout.campaign.economy import Campaign, Economy
from lightsout.campaign.level import CampaignPack, Unlock
from lightsout.errors import InputError, located
from lightsout.formats.campaign_level import Line, parse_level
from lightsout.formats.economy_file import read_economy
from lightsout.formats.files import KIB, Name, Strict, decode_json, read_game_text
from lightsout.paths import levels_folder

FORMAT = 1
MAX_BYTES = 256 * KIB
MAX_LEVELS = 20  # in a pack

_LINE_WIDTH = 100


class _Pack(Strict):
    format: int
    title: Name
    description: Line
    levels: Annotated[list[Any], msgspec.Meta(min_length=1, max_length=MAX_LEVELS)]


def pack_path(folder: Path, number: int) -> Path:
    """Where a pack lives under a `levels` folder."""
    return folder / "campaign" / f"pack-{number}.json"


def read_campaign(folder: Path | None = None) -> Campaign:
    """Read the economy of a `levels` folder, and every pack that it names."""
    return assembled(folder or levels_folder(), read_economy, read_pack)


def assembled(
    folder: Path,
    economy_at: Callable[[Path], Economy],
    pack_at: Callable[[Path, int], CampaignPack],
) -> Campaign:
    """The campaign whose files these functions give, once all that they refer to is found."""
    economy = economy_at(economy_path := folder / "economy.toml")
    numbers = range(1, len(economy.packs) + 1)
    if not numbers or sorted(economy.packs) != list(numbers):
        raise InputError(f"{economy_path}: packs: number them from 1, with no gap")
    campaign = Campaign(tuple(pack_at(pack_path(folder, n), n) for n in numbers), economy)
    for pack in campaign.packs:
        with located(f"{economy_path}: packs.{pack.number}"):
            _check_references(campaign, economy.packs[pack.number].unlock)
        for level in pack.levels:
            with located(f"{pack_path(folder, pack.number)}: level {level.id}"):
                _check_references(campaign, level.unlock)
                if campaign.levels[level.id] is not level:
                    twin = campaign.pack_of[level.id].number
                    raise InputError(f"id: a level of pack {twin} has this id too")
    if strays := economy.level_rewards.keys() - campaign.levels.keys():
        raise InputError(f"{economy_path}: level_rewards.{min(strays)}: there is no such level")
    return campaign


def _check_references(campaign: Campaign, unlocks: tuple[Unlock, ...]) -> None:
    for way in unlocks:
        if way.type == "levelCompleted" and way.value not in campaign.levels:
            raise InputError(f"unlock: there is no level {way.value}")
        if way.type == "packCompleted":
            if way.value > len(campaign.packs):
                raise InputError(f"unlock: there is no pack {way.value}")
            if way.levels > len(campaign.packs[way.value - 1].levels):
                raise InputError(f"unlock: pack {way.value} has fewer than {way.levels} levels")


def read_pack(path: Path, number: int) -> CampaignPack:
    text = read_game_text(path, MAX_BYTES)
    with located(path):
        return parse_pack(text, number)


def parse_pack(text: str, number: int) -> CampaignPack:
    stored, levels = decode_json(text, _Pack, FORMAT), []
    for place, fields in enumerate(stored.levels, 1):
        named = isinstance(fields, dict) and type(fields.get("id")) is int
        with located(f"level {fields['id']}" if named else f"entry {place}"):
            levels.append(parse_level(fields))
    return CampaignPack(number, stored.title, stored.description, tuple(levels))


def pack_text(document: dict[str, Any]) -> str:
    return _laid_out(document) + "\n"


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
