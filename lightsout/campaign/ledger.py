"""The "campaign" section of a save: tables of numbers that only grow.

Each source of income (a level, a complete pack, a milestone) has a receipt in the `paid` table: the
most XP, coins and power-ups that it has ever been worth to this player. So has each theme and
honour, and the player's level. Settling raises receipts to today's terms and never lowers one, so
no rebalance takes anything back. A maximum is also what a merge keeps, so copies that were settled
under different terms still agree.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import Any, TypeAlias

from lightsout.campaign.economy import GOODS, POWER_UPS, SETS, Campaign, Economy, PackTerms, Reward
from lightsout.play.progress import Progress

LedgerPath: TypeAlias = tuple[object, ...]  # the keys that lead to a number, such as ("stars", 27)
_LevelIds: TypeAlias = Mapping[int, Collection[int]]  # of each pack, by its number

SECTION = "campaign"
FORMAT = 1
PAID = "paid"

_LARGEST = 10**9
# An object outranks every other value in a merge, so a number goes inside one to get past junk.
_PAST_JUNK = "n"

# The campaign as it was released. The first release wrote no receipts, and the second only those
# for coins and power-ups, so this is what their wins paid.
_RELEASED_PACKS = {number: range(10 * number - 9, 10 * number + 1) for number in range(1, 6)}
_RELEASED = Economy(
    hint_price=100,
    skip_price=500,
    failures_to_skip=3,
    first_win_xp=100,
    star_xp_percent=(0, 50, 100),
    star_coins=(0, 50, 100),
    perfect_coins=50,
    xp_curve=5,
    packs={
        1: PackTerms(200, 50, (), Reward(coins=500, badges=("Tutorial Graduate",))),
        2: PackTerms(400, 100, (), Reward(coins=750, themes=("woodenClassic",))),
        3: PackTerms(600, 150, (), Reward(coins=1000, power_ups=dict.fromkeys(POWER_UPS, 10))),
        4: PackTerms(800, 200, (), Reward(coins=1500, themes=("crystalIce",))),
        5: PackTerms(1000, 250, (), Reward(coins=2000, titles=("Master",), borders=("Master",))),
    },
    level_rewards={
        20: Reward(power_ups={"undo": 3}, unlocks=("undo",)),
        25: Reward(power_ups={"undo": 3}),
        30: Reward(power_ups={"rotation": 3}, unlocks=("rotation",)),
        40: Reward(power_ups={"bomb": 3}, unlocks=("bomb",), themes=("crystalIce",)),
        50: Reward(themes=("levelMaster",)),
    },
    milestones={
        30: Reward(themes=("woodenClassic",)),
        60: Reward(power_ups=dict.fromkeys(POWER_UPS, 5)),
        90: Reward(themes=("crystalIce",)),
        120: Reward(badges=("Level Master",)),
        150: Reward(coins=1000, badges=("Perfectionist",)),
    },
)


@dataclass(frozen=True)
class Ledger:
    progress: Progress

    def number(self, *entry: object) -> int:
        """0 where there is nothing, or junk."""
        return _number(self._at(entry))

    def table(self, *entry: object) -> Mapping[str, Any]:
        return found if isinstance(found := self._at(entry), dict) else {}

    def sum(self, *entry: object) -> int:
        return sum(map(_number, self.table(*entry).values()))

    def stars(self, level_id: int) -> int:
        return self._stars.get(str(level_id), 0)

    @cached_property
    def _stars(self) -> dict[str, int]:
        return {key: min(3, _number(value)) for key, value in self.table("stars").items()}

    def _at(self, entry: LedgerPath) -> Any:
        found: Any = self.progress.section(SECTION)
        for key in entry:
            found = found.get(str(key)) if isinstance(found, dict) else None
        return found

    def raised(self, numbers: Mapping[LedgerPath, int]) -> "Ledger":
        """With at least these numbers. It is this very ledger if it has them all."""
        tables: dict[str, Any] = {}
        for entry, number in numbers.items():
            if number and number > _number(found := self._at(entry)):
                keys, table = list(map(str, entry)), tables
                while found is not None and type(found) is not int:
                    keys.append(_PAST_JUNK)
                    found = found.get(_PAST_JUNK) if isinstance(found, dict) else None
                for key in keys[:-1]:
                    table = table.setdefault(key, {})
                table[keys[-1]] = number
        news = Progress({SECTION: {"format": FORMAT, **tables}})
        return Ledger(self.progress.merge(news)) if tables else self

    def earnings(self, campaign: Campaign) -> Reward:
        """All that a settled ledger has won. Honours that are no longer given come first."""
        today = self._due(campaign.economy, campaign.level_ids).values()
        sets: dict[str, Any] = {}
        for name in SETS:
            given = dict.fromkeys(key for reward in today for key in getattr(reward, name))
            sets[name] = (*sorted(self.table(PAID, name).keys() - given.keys()), *given)
        counts = {kind: count for kind in POWER_UPS if (count := self.sum(PAID, kind))}
        return Reward(self.sum(PAID, "xp"), self.sum(PAID, "coins"), counts, **sets)

    def settled(self, campaign: Campaign) -> "Ledger":
        """Give every win a receipt for at least what it pays today."""
        economy, packs = campaign.economy, campaign.level_ids
        ledger = self._with_released_receipts()._covering(packs, campaign.levels)
        return ledger._with_receipts(economy, ledger._due(economy, packs))

    def _covering(self, packs: _LevelIds, level_ids: Collection[int]) -> "Ledger":
        """Note that these levels' stars are paid for, and which packs they complete."""
        numbers: dict[LedgerPath, int] = {(PAID, "stars", n): self.stars(n) for n in level_ids}
        for number, ids in packs.items():
            if set(ids).intersection(level_ids) and all(map(self.stars, ids)):
                numbers[PAID, "packs", number] = 1
        return self.raised(numbers)

    def _due(self, economy: Economy, packs: _LevelIds) -> dict[str, Reward]:
        """What each source pays that the player has reached."""
        due, total_stars = {}, 0
        for number, ids in packs.items():
            for level_id in ids:
                if stars := self.stars(level_id):
                    total_stars += stars
                    due[str(level_id)] = economy.pay(number, stars, level_id)
            if self.number(PAID, "packs", number):
                due[f"p{number}"] = economy.packs[number].reward
        return due | {f"m{n}": prize for n, prize in economy.milestones.items() if n <= total_stars}

    def _with_receipts(self, economy: Economy, due: Mapping[str, Reward]) -> "Ledger":
        receipts: dict[LedgerPath, int] = {}
        for source, reward in due.items():
            receipts[PAID, "xp", source] = reward.xp
            receipts |= {(PAID, kind, source): reward.amount(kind) for kind in GOODS}
            receipts |= {(PAID, name, key): 1 for name in SETS for key in getattr(reward, name)}
        xp = (ledger := self.raised(receipts)).sum(PAID, "xp")
        return ledger.raised({(PAID, "level"): xp and economy.player_level(xp)})

    def _with_released_receipts(self) -> "Ledger":
        """Write the receipts that an earlier release did not.

        Stars that no receipt covers were won in the first. A save with no player level is from the
        second, and was played under the released terms if its levels paid the released coins.
        """
        won = [n for ids in _RELEASED_PACKS.values() for n in ids if self.stars(n)]
        unpaid = [n for n in won if self.stars(n) > self.number(PAID, "stars", n)]
        if not unpaid and (not won or self.number(PAID, "level")):
            return self
        ledger = self._covering(_RELEASED_PACKS, unpaid)
        due = ledger._due(_RELEASED, _RELEASED_PACKS)
        paid = set(won) - set(unpaid)
        repriced = {n for n in paid if self.number(PAID, "coins", n) != due[str(n)].coins}
        others = {f"p{n}" for n, ids in _RELEASED_PACKS.items() if repriced.issuperset(ids)}
        due = {key: due[key] for key in due.keys() - others - set(map(str, repriced))}
        return ledger._with_receipts(_RELEASED, due) if unpaid or not repriced else self


def _number(value: Any) -> int:
    while isinstance(value, dict):
        value = value.get(_PAST_JUNK)
    is_number = type(value) is int or (type(value) is float and not isnan(value))
    return int(min(max(value, 0), _LARGEST)) if is_number else 0
