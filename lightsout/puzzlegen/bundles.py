"""From a config to bundles: one puzzle from each of five equal slots of a tier."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, TypeAlias

from lightsout.errors import InputError
from lightsout.formats.bundle_file import PUZZLES_PER_BUNDLE
from lightsout.puzzlegen.adapter import GameAdapter, Graded, Puzzles
from lightsout.puzzlegen.difficulty import Scores, Slot
from lightsout.puzzlegen.pool import Pool, Stock
from lightsout.puzzlegen.settings import Config

ReportProgress: TypeAlias = Callable[[str, int], None]  # a tier, and its puzzles so far

_ROUND_STEPS = 20  # a span's ends are multiples of 0.05 where they can be
_MAX_NARROWINGS = 2


@dataclass(frozen=True)
class TierBundles:
    tier: str
    scores: Slot  # the whole tier, as configured
    stocks: list[Stock]  # one for each slot
    fell_back: bool = False  # to keeping what blind play wins, for lack of other puzzles

    @property
    def span(self) -> Slot:
        """The part of the tier that generation can reach."""
        return Slot(self.stocks[0].slot.low, self.stocks[-1].slot.high)

    @property
    def bundles(self) -> list[Puzzles]:
        return list(zip(*(stock.puzzles for stock in self.stocks), strict=False))

    @property
    def problems(self) -> list[str]:
        """A sentence for each slot that could not be filled, and one if the tier fell back."""
        fallback = (
            f"{self.tier} may hold puzzles that blind play wins, since the config yields too few "
            "others; blind_play = reject leaves them out"
        )
        return [fallback] * self.fell_back + [
            f"{self.tier} slot {number} ({stock.slot}) has "
            f"{f'only {len(stock.puzzles):,}' if stock.puzzles else 'no puzzle'}: {stock.problem}"
            for number, stock in enumerate(self.stocks, 1)
            if stock.problem
        ]


def adapter_for(config: Config) -> GameAdapter:
    # Each adapter takes long to import, and a run needs only one.
    if config.game == "gravity":
        from lightsout.puzzlegen.gravity_game import GravityGame

        return GravityGame(config)
    from lightsout.puzzlegen.lights_game import LightsGame

    return LightsGame(config)


def make_bundles(config: Config, progress: ReportProgress = lambda *_: None) -> list[TierBundles]:
    """Make `config.num_bundles` bundles for each of the config's tiers, or as many as can be."""
    config = config.seeded()
    seen: set[Hashable] = set()

    @cache
    def pool(blind_proof: bool) -> Pool:
        game = adapter_for(config if blind_proof else config.allowing_blind_play())
        return Pool(game, config.seed, seen)

    def bundles_of(tier: str) -> TierBundles:
        blind_proof, advance = config.is_blind_proof(tier), partial(progress, tier)
        made = _tier_bundles(pool(blind_proof), config, tier, advance)
        if not (blind_proof and made.problems and config.gravity.blind_play == "avoid"):
            return made
        taken = seen.copy()
        for stock in made.stocks:
            pool(True).release(stock)
        lenient = _tier_bundles(pool(False), config, tier, advance)
        if len(lenient.bundles) > len(made.bundles):
            return replace(lenient, fell_back=True)
        seen.clear()
        seen.update(taken)
        return made

    return [bundles_of(tier) for tier in config.tiers]


def sample_pool(config: Config) -> list[Graded[Any]]:
    """Draw `config.num_puzzles` puzzles as they come, steered toward no tier."""
    stock = Stock(Slot(0, 1))
    game = adapter_for(config.allowing_blind_play())
    Pool(game, config.seeded().seed, set()).fill(stock, config.num_puzzles)
    if stock.problem:
        raise InputError(f"only {len(stock.puzzles):,} puzzles were found: {stock.problem}")
    return stock.puzzles


def _tier_bundles(
    pool: Pool, config: Config, tier: str, progress: Callable[[int], None]
) -> TierBundles:
    progress(0)
    scores = Slot(*config.tier_scores(tier))
    stocks = _reachable_stocks(pool, _possible_span(scores, pool.possible_scores))
    wanted = config.num_bundles if all(stock.puzzles for stock in stocks) else 0
    # The outer slots run short first, and then the others need no more than they have.
    for number in sorted(range(PUZZLES_PER_BUNDLE), key=lambda n: -abs(n - len(stocks) // 2)):
        pool.fill(stocks[number], wanted, lambda: progress(sum(len(s.puzzles) for s in stocks)))
        wanted = min(wanted, len(stocks[number].puzzles))
    progress(wanted * PUZZLES_PER_BUNDLE)
    return TierBundles(tier, scores, stocks)


def _possible_span(tier: Slot, scores: Scores) -> Slot:
    """The part of a tier that the config's ranges allow; all of it if they allow none."""
    if not tier.holds(scores).any():
        return tier
    ends = float(scores[0]), float(scores[-1])
    # Rounding down also trims the very top, which only one make-up at its longest can reach.
    low, high = (math.floor(round(end * _ROUND_STEPS, 6)) / _ROUND_STEPS for end in ends)
    rounded = Slot(max(tier.low, low), min(tier.high, high))
    if all(slot.holds(scores).any() for slot in rounded.split()):
        return rounded
    return Slot(max(tier.low, ends[0]), min(tier.high, ends[1]))


def _reachable_stocks(pool: Pool, span: Slot, narrowings: int = _MAX_NARROWINGS) -> list[Stock]:
    """Five slots, each with a first puzzle. Outer slots that yield none are cut off the span."""
    stocks = [Stock(slot) for slot in span.split()]
    for stock in stocks:
        pool.fill(stock, 1)
    reached = [stock.slot for stock in stocks if stock.puzzles]
    if not reached or not narrowings or (stocks[0].puzzles and stocks[-1].puzzles):
        return stocks
    for stock in stocks:
        pool.release(stock)
    narrower = _reachable_stocks(pool, Slot(reached[0].low, reached[-1].high), narrowings - 1)
    return narrower if all(stock.puzzles for stock in narrower) else stocks
