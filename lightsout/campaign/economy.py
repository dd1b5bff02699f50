"""The prices and rewards of `levels/economy.toml`, and the campaign that they belong to."""

from collections.abc import Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isqrt
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

from lightsout.campaign.level import CampaignLevel, CampaignPack, Unlock

if TYPE_CHECKING:
    from typing_extensions import TypeIs

PowerUp: TypeAlias = Literal["undo", "rotation", "bomb"]
Theme: TypeAlias = Literal[
    "classic", "woodenClassic", "crystalIce", "levelMaster", "fireflies", "sunset", "neon"
]
LightShape: TypeAlias = Literal["tiles", "pearls", "gems", "flowers", "hearts", "stars"]
Look: TypeAlias = Theme | LightShape
Ware: TypeAlias = PowerUp | Look
Goods: TypeAlias = Literal["coins"] | PowerUp
Tip: TypeAlias = Literal["hold", "undo", "rotation", "bomb"]

POWER_UPS: tuple[PowerUp, ...] = get_args(PowerUp)
GOODS: tuple[Goods, ...] = ("coins", *POWER_UPS)
# The first theme and the first lights are everyone's from the start.
THEMES: tuple[Theme, ...] = get_args(Theme)
LIGHTS: tuple[LightShape, ...] = get_args(LightShape)
WARES: tuple[Ware, ...] = (*POWER_UPS, *LIGHTS[1:], *THEMES[1:])
SETS = ("unlocks", "themes", "badges", "titles", "borders", "lessons")  # of a reward

# For an economy that names no shop.
USUAL_SHOP: dict[Ware, int] = {
    "undo": 150,
    "rotation": 150,
    "bomb": 300,
    "pearls": 600,
    "gems": 900,
    "flowers": 1200,
    "hearts": 1500,
    "stars": 2000,
    "fireflies": 1500,
    "sunset": 2500,
    "neon": 3500,
}


def is_power_up(ware: Ware) -> "TypeIs[PowerUp]":
    return ware in POWER_UPS


@dataclass(frozen=True)
class Reward:
    """Anything that can be earned. Badges, titles and borders are known by their English names."""

    xp: int = 0
    coins: int = 0
    power_ups: dict[PowerUp, int] = field(default_factory=dict)
    unlocks: tuple[PowerUp, ...] = ()
    themes: tuple[Theme, ...] = ()
    badges: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    borders: tuple[str, ...] = ()
    lessons: tuple[Tip, ...] = ()

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def amount(self, kind: Goods) -> int:
        return self.coins if kind == "coins" else self.power_ups.get(kind, 0)

    def without(self, earlier: "Reward") -> "Reward":
        """What this total has gained over an earlier one."""
        gains = {kind: n - earlier.power_ups.get(kind, 0) for kind, n in self.power_ups.items()}
        sets = {
            name: tuple(item for item in getattr(self, name) if item not in getattr(earlier, name))
            for name in SETS
        }
        power_ups = {kind: n for kind, n in gains.items() if n}
        return Reward(self.xp - earlier.xp, self.coins - earlier.coins, power_ups, **sets)


@dataclass(frozen=True)
class PackTerms:
    xp: int  # for each level
    coins: int
    unlock: tuple[Unlock, ...]  # any one will do
    reward: Reward  # for winning every level


@dataclass(frozen=True)
class Economy:
    hint_price: int
    skip_price: int
    failures_to_skip: int
    first_win_xp: int
    star_xp_percent: tuple[int, int, int]  # added at one, two and three stars
    star_coins: tuple[int, int, int]
    perfect_coins: int
    xp_curve: int  # player level n takes xp_curve × (n − 1)² XP
    packs: dict[int, PackTerms]
    level_rewards: dict[int, Reward]
    milestones: dict[int, Reward]  # by total stars
    shop: dict[Ware, int] = field(default_factory=USUAL_SHOP.copy)  # what is on sale, at what price

    def pay(self, pack: int, stars: int, level_id: int = 0) -> Reward:
        """All that a level of a pack has paid once its best is `stars`, with its own reward."""
        if not stars:
            return Reward()
        terms = self.packs[pack]
        xp = terms.xp * (100 + self.star_xp_percent[stars - 1]) // 100 + self.first_win_xp
        coins = terms.coins + self.star_coins[stars - 1] + self.perfect_coins * (stars == 3)
        own = self.level_rewards.get(level_id)
        return replace(own, xp=own.xp + xp, coins=own.coins + coins) if own else Reward(xp, coins)

    def player_level(self, xp: int) -> int:
        return 1 + isqrt(xp // self.xp_curve)

    def xp_for(self, player_level: int) -> int:
        return self.xp_curve * (player_level - 1) ** 2


@dataclass(frozen=True, eq=False)
class Campaign:
    """The packs, and the economy that prices and rewards them."""

    packs: tuple[CampaignPack, ...] = field(repr=False)
    economy: Economy = field(repr=False)

    @cached_property
    def levels(self) -> dict[int, CampaignLevel]:
        """By id, in the order of play."""
        return {level.id: level for pack in self.packs for level in pack.levels}

    @cached_property
    def pack_of(self) -> dict[int, CampaignPack]:
        """By level id."""
        return {level.id: pack for pack in self.packs for level in pack.levels}

    @cached_property
    def level_ids(self) -> dict[int, list[int]]:
        """By pack number."""
        return {pack.number: [level.id for level in pack.levels] for pack in self.packs}

    @cached_property
    def number_of(self) -> dict[int, int]:
        """By level id, the place from 1 that players see. Saves and links hold the id instead."""
        return {level_id: number for number, level_id in enumerate(self.levels, 1)}

    def is_earned(self, way: Unlock, passed: Set[int], stars: int, player_level: int) -> bool:
        """Whether play alone has opened a way in, for a player who has passed these levels."""
        match way.type:
            case "levelCompleted":
                return way.value in passed
            case "starsEarned":
                return stars >= way.value
            case "playerLevel":
                return player_level >= way.value
            case "packCompleted":
                ids = self.level_ids[way.value]
                return len(passed & set(ids)) >= (way.levels or len(ids))
        return way.type == "always"

    def following(self, level: CampaignLevel) -> CampaignLevel | None:
        return [*self.levels.values(), None][self.number_of[level.id]]

    def unlocking_level(self, kind: PowerUp) -> int | None:
        """The id of the earliest level whose first win makes a power-up usable."""
        rewards = self.economy.level_rewards
        return next((n for n in self.levels if n in rewards and kind in rewards[n].unlocks), None)
