"""What a player's wins have paid, kept in the save so that no rebalance can take it back.

Each source of income (a level, a complete pack, a milestone) has a receipt in the `paid` table: the
most XP, coins and power-ups that it has ever been worth to this player. So has each theme and
honour, and the player's level. Settling raises receipts to today's terms and never lowers one. A
maximum is also what a merge keeps, so copies that were settled under different terms still agree.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from lightsout.campaign.economy import (
    GOODS,
    POWER_UPS,
    SETS,
    Campaign,
    Economy,
    PackTerms,
    Reward,
    total,
)
from lightsout.campaign.ledger import Ledger

PAID = "paid"

_Packs: TypeAlias = Mapping[int, Sequence[int]]  # the ids of each pack's levels, by its number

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


def earnings(campaign: Campaign, ledger: Ledger) -> Reward:
    """All that a settled ledger has won. Honours that today's terms no longer give come first."""
    today = total(reward for _source, reward in _due(campaign.economy, _packs(campaign), ledger))
    sets: dict[str, Any] = {}
    for name in SETS:
        given = getattr(today, name)
        sets[name] = (*(key for key in ledger.keys(PAID, name) if key not in given), *given)
    counts = {kind: count for kind in POWER_UPS if (count := ledger.sum(PAID, kind))}
    return Reward(ledger.sum(PAID, "xp"), ledger.sum(PAID, "coins"), counts, **sets)


def settled(campaign: Campaign, ledger: Ledger) -> Ledger:
    """Give every win a receipt for at least what it pays today."""
    economy, packs = campaign.economy, _packs(campaign)
    ledger = _with_released_receipts(ledger)
    ledger = _covering(ledger, packs, list(campaign.levels))
    for source, reward in _due(economy, packs, ledger):
        ledger = _with_receipt(ledger, source, reward)
    return _with_level(ledger, economy)


def with_win(ledger: Ledger, level_id: int, stars: int) -> Ledger:
    """Record stars that were won under today's terms. `settled` then pays for them."""
    ledger = ledger.raised("stars", level_id, to=stars).raised(PAID, "stars", level_id, to=stars)
    return ledger.raised(PAID, "level", to=1)


def _packs(campaign: Campaign) -> _Packs:
    return {pack.number: [level.id for level in pack.levels] for pack in campaign.packs}


def _stars(ledger: Ledger, level_id: int) -> int:
    return min(3, ledger.number("stars", level_id))


def _covering(ledger: Ledger, packs: _Packs, level_ids: Sequence[int]) -> Ledger:
    """Note that these levels' stars are paid for, and which packs they complete."""
    for level_id in level_ids:
        ledger = ledger.raised(PAID, "stars", level_id, to=_stars(ledger, level_id))
    for number, ids in packs.items():
        if set(ids).intersection(level_ids) and all(_stars(ledger, n) for n in ids):
            ledger = ledger.raised(PAID, "packs", number, to=1)
    return ledger


def _due(economy: Economy, packs: _Packs, ledger: Ledger) -> Iterator[tuple[str, Reward]]:
    """Each source that the player has reached, and what it pays."""
    total_stars = 0
    for number, ids in packs.items():
        for level_id in ids:
            if stars := _stars(ledger, level_id):
                total_stars += stars
                pay, extra = economy.pay(number, stars), economy.level_rewards.get(level_id)
                yield str(level_id), total([pay, extra]) if extra else pay
        if ledger.number(PAID, "packs", number):
            yield f"p{number}", economy.packs[number].reward
    for stars, reward in economy.milestones.items():
        if stars <= total_stars:
            yield f"m{stars}", reward


def _with_receipt(ledger: Ledger, source: str, reward: Reward) -> Ledger:
    for kind, amount in (("xp", reward.xp), *((kind, reward.amount(kind)) for kind in GOODS)):
        if amount:
            ledger = ledger.raised(PAID, kind, source, to=amount)
    for name in SETS:
        for key in getattr(reward, name):
            ledger = ledger.raised(PAID, name, key, to=1)
    return ledger


def _with_level(ledger: Ledger, economy: Economy) -> Ledger:
    xp = ledger.sum(PAID, "xp")
    return ledger.raised(PAID, "level", to=economy.player_level(xp)) if xp else ledger


def _with_released_receipts(ledger: Ledger) -> Ledger:
    """Write the receipts that an earlier release did not.

    Stars that no receipt covers were won in the first. A save with no player level is from the
    second, and was played under the released terms if its levels paid the released coins.
    """
    won = [n for ids in _RELEASED_PACKS.values() for n in ids if _stars(ledger, n)]
    unpaid = [n for n in won if _stars(ledger, n) > ledger.number(PAID, "stars", n)]
    if not unpaid and (not won or ledger.number(PAID, "level")):
        return ledger
    ledger = _covering(ledger, _RELEASED_PACKS, unpaid)
    due = dict(_due(_RELEASED, _RELEASED_PACKS, ledger))
    repriced = {
        n for n in won if n not in unpaid and ledger.number(PAID, "coins", n) != due[str(n)].coins
    }
    if repriced and not unpaid:
        return ledger
    others = {f"p{number}" for number, ids in _RELEASED_PACKS.items() if repriced.issuperset(ids)}
    for source in due.keys() - others - set(map(str, repriced)):
        ledger = _with_receipt(ledger, source, due[source])
    return _with_level(ledger, _RELEASED)
