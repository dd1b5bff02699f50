"""From a config to bundles: one puzzle from each of five equal slots of a tier."""

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, TypeAlias

from lightsout.design.intervals import Floats
from lightsout.errors import InputError
from lightsout.formats.bundle_file import PUZZLES_PER_BUNDLE
from lightsout.puzzlegen.config import Config
from lightsout.puzzlegen.grading import GameAdapter, Graded, Puzzles, Slot

ReportProgress: TypeAlias = Callable[[str, int], None]  # a tier, and its puzzles so far

_ROUND_STEPS = 20  # a span's ends are multiples of 0.05 where they can be
_MAX_NARROWINGS = 2
# A slot is given up after this many hunts in a row that ran out of attempts, or that found only
# puzzles which the run has already.
_MAX_FAILURES, _MAX_REPEATS = 10, 200
_MAX_BATCH = 128


@dataclass
class Stock:
    """What has been found for one slot."""

    slot: Slot
    puzzles: list[Graded[Any]] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)  # candidates, by reason
    hunts: int = 0
    failures: int = 0
    repeats: int = 0
    problem: str = ""  # why the slot was given up

    @property
    def dropped_text(self) -> str:
        """Such as `812 unsolvable, 40 too easy`."""
        return ", ".join(f"{count:,} {reason}" for reason, count in (+self.dropped).most_common())


class _Pool:
    def __init__(self, config: Config, seen: set[Hashable]) -> None:
        """`seen` holds the identities of the run's puzzles, and grows."""
        self._game, self._seed, self._seen = adapter_for(config), config.seed, seen
        self.possible_scores = self._game.possible_scores()

    def fill(self, stock: Stock, count: int, advance: Callable[[], None] = lambda: None) -> None:
        """Hunt until the stock has `count` puzzles, or a problem. `advance` hears of each batch."""
        if not stock.slot.holds(self.possible_scores).any():
            lowest, highest = self.possible_scores[[0, -1]]
            stock.problem = (
                "the config's ranges and weights allow no such score "
                f"(theirs run from {lowest:.3f} to {highest:.3f})"
            )
        while not stock.problem and (missing := count - len(stock.puzzles)) > 0:
            # A batch grows with success, so that a hopeless slot wastes little, and with failure,
            # so that one stubborn puzzle has several cores.
            size = max(min(missing, 4 * len(stock.puzzles), _MAX_BATCH), 1)
            size = max(size, min(stock.failures + 1, _MAX_FAILURES - stock.failures))
            seeds = [self._hunt_seed(stock.slot, stock.hunts + n) for n in range(size)]
            stock.hunts += size
            for puzzle, dropped in self._game.hunt(stock.slot, seeds):
                stock.dropped.update(dropped)
                if len(stock.puzzles) < count:
                    self._keep(stock, puzzle)
            if stock.repeats >= _MAX_REPEATS:
                stock.problem = (
                    f"the last {stock.repeats} puzzles found were all in the run already, perhaps "
                    "turned or mirrored; widen the config's ranges"
                )
            elif stock.failures >= _MAX_FAILURES:
                stock.problem = (
                    f"{stock.failures} puzzles in a row ran out of attempts (candidates: "
                    f"{stock.dropped_text}); raise max_attempts, or change the config's ranges"
                )
            advance()

    def release(self, stocks: list[Stock]) -> None:
        """Let other slots have the puzzles of stocks that are being thrown away."""
        self._seen -= {self._game.identity(puzzle) for stock in stocks for puzzle in stock.puzzles}

    def _keep(self, stock: Stock, puzzle: Graded[Any] | None) -> None:
        if puzzle is None:
            stock.failures += 1
        elif (identity := self._game.identity(puzzle)) in self._seen:
            stock.repeats += 1
            stock.failures = 0
            stock.dropped["repeated"] += 1
        else:
            self._seen.add(identity)
            stock.puzzles.append(puzzle)
            stock.failures = stock.repeats = 0

    def _hunt_seed(self, slot: Slot, number: int) -> int:
        text = f"{self._seed} {slot.low} {slot.high} {number}"
        return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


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
    def pool(blind_proof: bool) -> _Pool:
        return _Pool(config if blind_proof else config.allowing_blind_play(), seen)

    def bundles_of(tier: str) -> TierBundles:
        blind_proof, advance = config.is_blind_proof(tier), partial(progress, tier)
        made = _tier_bundles(pool(blind_proof), config, tier, advance)
        if not (blind_proof and made.problems and config.gravity.blind_play == "avoid"):
            return made
        taken = seen.copy()
        pool(True).release(made.stocks)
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
    _Pool(config.allowing_blind_play().seeded(), set()).fill(stock, config.num_puzzles)
    if stock.problem:
        raise InputError(f"only {len(stock.puzzles):,} puzzles were found: {stock.problem}")
    return stock.puzzles


def _tier_bundles(
    pool: _Pool, config: Config, tier: str, progress: Callable[[int], None]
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


def _possible_span(tier: Slot, scores: Floats) -> Slot:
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


def _reachable_stocks(pool: _Pool, span: Slot, narrowings: int = _MAX_NARROWINGS) -> list[Stock]:
    """Five slots, each with a first puzzle. Outer slots that yield none are cut off the span."""
    stocks = [Stock(slot) for slot in span.split()]
    for stock in stocks:
        pool.fill(stock, 1)
    reached = [stock.slot for stock in stocks if stock.puzzles]
    if not reached or not narrowings or (stocks[0].puzzles and stocks[-1].puzzles):
        return stocks
    pool.release(stocks)
    narrower = _reachable_stocks(pool, Slot(reached[0].low, reached[-1].high), narrowings - 1)
    return narrower if all(stock.puzzles for stock in narrower) else stocks
