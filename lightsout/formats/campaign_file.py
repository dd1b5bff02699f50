"""The campaign's files: `levels/campaign/pack-N.json`, and `levels/economy.toml` for its prices."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import msgspec

from lightsout.campaign.economy import USUAL_SHOP, WARES, Campaign, Economy, PowerUp, Theme, Tip
from lightsout.campaign.level import CampaignPack, Unlock
from lightsout.errors import InputError, located
from lightsout.formats.campaign_level import Sentence, Ways, parse_level
from lightsout.formats.files import (
    KIB,
    Amount,
    Name,
    Strict,
    check_format,
    converted,
    decode_json,
    decode_toml,
    read_game_text,
)
from lightsout.paths import levels_folder

FORMAT = 1
ECONOMY = "economy.toml"
MAX_ECONOMY_BYTES = 64 * KIB
MAX_PACK_BYTES = 256 * KIB
MAX_LEVELS = 20  # in a pack

Positive: TypeAlias = Annotated[int, msgspec.Meta(ge=1, le=1_000_000)]


class _Pack(Strict):
    format: int
    title: Name
    description: Sentence
    levels: Annotated[list[Any], msgspec.Meta(min_length=1, max_length=MAX_LEVELS)]


class _Reward(Strict):
    xp: Amount = 0
    coins: Amount = 0
    power_ups: dict[PowerUp, Positive] = msgspec.field(default_factory=dict)
    unlocks: tuple[PowerUp, ...] = ()
    themes: tuple[Theme, ...] = ()
    badges: tuple[Name, ...] = ()
    titles: tuple[Name, ...] = ()
    borders: tuple[Name, ...] = ()
    lessons: tuple[Tip, ...] = ()


class _PackTerms(Strict):
    xp: Amount
    coins: Amount
    unlock: Ways
    reward: _Reward = msgspec.field(default_factory=_Reward)


class _Economy(Strict):
    format: int
    hint_price: Positive
    skip_price: Positive
    failures_to_skip: Annotated[int, msgspec.Meta(ge=1, le=9)]
    first_win_xp: Amount
    star_xp_percent: tuple[Amount, Amount, Amount]
    star_coins: tuple[Amount, Amount, Amount]
    perfect_coins: Amount
    xp_curve: Positive
    packs: dict[str, Any]
    level_rewards: dict[str, Any] = msgspec.field(default_factory=dict)
    milestones: dict[str, Any] = msgspec.field(default_factory=dict)
    shop: dict[Any, Any] = msgspec.field(default_factory=USUAL_SHOP.copy)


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
    economy = economy_at(economy_path := folder / ECONOMY)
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
    text = read_game_text(path, MAX_PACK_BYTES)
    with located(path):
        return parse_pack(text, number)


@lru_cache(maxsize=32)  # the editor reads every pack after each edit
def parse_pack(text: str, number: int) -> CampaignPack:
    stored, levels = decode_json(text, _Pack, FORMAT), []
    for place, fields in enumerate(stored.levels, 1):
        named = isinstance(fields, dict) and type(fields.get("id")) is int
        with located(f"level {fields['id']}" if named else f"entry {place}"):
            levels.append(parse_level(fields))
    return CampaignPack(number, stored.title, stored.description, tuple(levels))


def read_economy(path: Path) -> Economy:
    text = read_game_text(path, MAX_ECONOMY_BYTES)
    with located(path):
        return parse_economy(text)


def parse_economy(text: str) -> Economy:
    return economy_from(decode_toml(text.replace("\N{NO-BREAK SPACE}", " ")))


def economy_from(document: dict[str, Any]) -> Economy:
    check_format(document.get("format", FORMAT), FORMAT)
    stored = converted(document, _Economy)
    for name in ("star_xp_percent", "star_coins"):
        if list(steps := getattr(stored, name)) != sorted(steps):
            raise InputError(f"{name}: more stars must never pay less")
    if strange := [name for name in stored.shop if name not in WARES]:
        raise InputError(f"shop.{strange[0]}: the shop can sell only {', '.join(WARES)}")
    prices = {ware: stored.shop[ware] for ware in WARES if ware in stored.shop}
    stored.shop = {ware: converted(n, Positive, f"shop.{ware}") for ware, n in prices.items()}
    for name, schema in ("packs", _PackTerms), ("level_rewards", _Reward), ("milestones", _Reward):
        entries = {}
        for key, value in getattr(stored, name).items():
            with located(f"{name}.{key}"):
                if not re.fullmatch("[1-9][0-9]{0,7}", key):
                    raise InputError("the key must be a whole number from 1")
                entries[int(key)] = converted(value, schema)
        setattr(stored, name, entries)
    return msgspec.convert(stored, Economy, from_attributes=True)
