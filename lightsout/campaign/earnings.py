"""What a player's wins have paid, kept in the save so that no rebalance can take it back.

Each source of income (a level, a complete pack, a milestone) has a receipt in the `paid` table: the
most coins and power-ups that it has ever been worth to this player. Settling raises receipts to
today's terms and never lowers one. A maximum is also what a merge keeps, so copies that were
settled under different terms still agree in any order.
"""

from collections.abc import Iterator
from dataclasses import replace

from lightsout.campaign.economy import GOODS, POWER_UPS, Campaign, PowerUp, Reward, total
from lightsout.campaign.ledger import Ledger

_PAID = "paid"

# The campaign as first released. Its saves have no receipts, and this is what their wins paid.
_FIRST_PACKS = {number: range(10 * number - 9, 10 * number + 1) for number in range(1, 6)}
_FIRST_LEVEL_COINS = {1: 50, 2: 100, 3: 150, 4: 200, 5: 250}
_FIRST_STAR_COINS = {1: 0, 2: 50, 3: 150}
_FIRST_LEVEL_POWER_UPS: dict[int, PowerUp] = {20: "undo", 25: "undo", 30: "rotation", 40: "bomb"}
_FIRST_PACK_REWARDS = {
    1: Reward(coins=500),
    2: Reward(coins=750),
    3: Reward(coins=1000, power_ups=dict.fromkeys(POWER_UPS, 10)),
    4: Reward(coins=1500),
    5: Reward(coins=2000),
}
_FIRST_MILESTONES = {60: Reward(power_ups=dict.fromkeys(POWER_UPS, 5)), 150: Reward(coins=1000)}


def earnings(campaign: Campaign, ledger: Ledger) -> Reward:
    """All that a settled ledger has won: goods by its receipts, and the rest by today's terms."""
    today = total(reward for _source, reward in _due(campaign, ledger))
    counts = {kind: count for kind in POWER_UPS if (count := ledger.sum(_PAID, kind))}
    return replace(today, coins=ledger.sum(_PAID, "coins"), power_ups=counts)


def settled(campaign: Campaign, ledger: Ledger) -> Ledger:
    """Give every win a receipt for at least what it pays today."""
    ledger = _with_first_receipts(ledger)
    for level_id in campaign.levels:
        ledger = ledger.raised(_PAID, "stars", level_id, to=_stars(ledger, level_id))
    for pack in campaign.packs:
        if all(_stars(ledger, level.id) for level in pack.levels):
            ledger = ledger.raised(_PAID, "packs", pack.number, to=1)
    for source, reward in _due(campaign, ledger):
        ledger = _with_receipt(ledger, source, reward)
    return ledger


def with_win(ledger: Ledger, level_id: int, stars: int) -> Ledger:
    """Record stars that were won under today's terms. `settled` then pays for them."""
    return ledger.raised("stars", level_id, to=stars).raised(_PAID, "stars", level_id, to=stars)


def _stars(ledger: Ledger, level_id: int) -> int:
    return min(3, ledger.number("stars", level_id))


def _due(campaign: Campaign, ledger: Ledger) -> Iterator[tuple[str, Reward]]:
    """Each source that the player has reached, and what it pays today."""
    economy, total_stars = campaign.economy, 0
    for pack in campaign.packs:
        for level in pack.levels:
            if stars := _stars(ledger, level.id):
                total_stars += stars
                pay, extra = economy.pay(pack.number, stars), economy.level_rewards.get(level.id)
                yield str(level.id), total([pay, extra]) if extra else pay
        if ledger.number(_PAID, "packs", pack.number):  # even if a level has joined it since
            yield f"p{pack.number}", economy.packs[pack.number].reward
    for stars, reward in economy.milestones.items():
        if stars <= total_stars:
            yield f"m{stars}", reward


def _with_receipt(ledger: Ledger, source: str, reward: Reward) -> Ledger:
    for kind in GOODS:
        if amount := reward.amount(kind):
            ledger = ledger.raised(_PAID, kind, source, to=amount)
    return ledger


def _with_first_receipts(ledger: Ledger) -> Ledger:
    """Pay the stars that no receipt covers as the first release did, which wrote no receipts."""
    stars = {
        level_id: _stars(ledger, level_id) for ids in _FIRST_PACKS.values() for level_id in ids
    }
    unpaid = {n for n, won in stars.items() if won and won > ledger.number(_PAID, "stars", n)}
    if not unpaid:
        return ledger
    for pack, ids in _FIRST_PACKS.items():
        for level_id in sorted(unpaid.intersection(ids)):
            pay = _first_pay(pack, level_id, stars[level_id])
            ledger = _with_receipt(with_win(ledger, level_id, stars[level_id]), str(level_id), pay)
        if unpaid.intersection(ids) and all(stars[level_id] for level_id in ids):
            ledger = ledger.raised(_PAID, "packs", pack, to=1)
            ledger = _with_receipt(ledger, f"p{pack}", _FIRST_PACK_REWARDS[pack])
    for needed, reward in _FIRST_MILESTONES.items():
        if needed <= sum(stars.values()):
            ledger = _with_receipt(ledger, f"m{needed}", reward)
    return ledger


def _first_pay(pack: int, level_id: int, stars: int) -> Reward:
    kind = _FIRST_LEVEL_POWER_UPS.get(level_id)
    coins = _FIRST_LEVEL_COINS[pack] + _FIRST_STAR_COINS[stars]
    return Reward(coins=coins, power_ups={kind: 3} if kind else {})
