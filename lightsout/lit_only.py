"""The shortest order of presses, where only a lit light can be pressed.

The par with every press allowed is a lower bound that a press changes by one at most. So A* on it
finds a shortest sequence. Boards and plans are integers here, with a bit for each cell.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from lightsout.errors import SearchTooLarge
from lightsout.linear import system
from lightsout.rules import Rules

MAX_BOARDS = 300_000  # that one search may look into
MAX_QUIET_PLANS = 2**12
_PLANS_A_BOARD = 32  # quiet plans that take about as long as the rest of a step


def bits_of(values: Iterable[int]) -> int:
    return sum(bool(value) << cell for cell, value in enumerate(values))


def cells_of(bits: int) -> Iterator[int]:
    while bits:
        yield (lowest := bits & -bits).bit_length() - 1
        bits ^= lowest


@lru_cache(maxsize=16)
def quiet_bits(rules: Rules) -> list[int]:
    """Every plan that changes nothing."""
    if system(rules).quiet_count > MAX_QUIET_PLANS:
        raise SearchTooLarge(
            f"lit-only play is searched where a board has up to {MAX_QUIET_PLANS:,} solutions"
        )
    plans = [0]
    for basic in map(bits_of, system(rules).null_space):
        plans += [plan ^ basic for plan in plans]
    return plans


@lru_cache(maxsize=1024)
def shortest_sequence(rules: Rules, lights: int, plan: int) -> tuple[int, ...] | None:
    """`plan` is any that clears `lights` when every press is allowed. None if no order will do."""
    quiet, buttons = quiet_bits(rules), sum(1 << cell for cell in rules.buttons)
    effects = [sum(1 << cell for cell in changed) for changed in rules.effects]
    limit = MAX_BOARDS // (1 + len(quiet) // _PLANS_A_BOARD)
    last_press: dict[int, int] = {}
    # By the least length of a sequence through them: boards whose presses are still to be tried.
    # The latest comes first, so a line that keeps to the bound is followed to its end.
    bound = min((plan ^ other).bit_count() for other in quiet)
    waiting = defaultdict(list, {bound: [(lights, plan, 0, -1)]})
    while waiting:
        line = waiting[bound := min(waiting)]
        while line:
            board, plan, made, press = line.pop()
            if board in last_press:
                continue
            last_press[board] = press
            if not board:
                return _retraced(last_press, effects)
            if len(last_press) > limit:
                raise SearchTooLarge(
                    f"no shortest lit-only sequence was found among {limit:,} boards, which is "
                    f"the limit of the search; it has at least {bound} presses"
                )
            left, closer, level = bound - made, 0, 0
            for other in quiet:
                if (cost := (own := plan ^ other).bit_count()) == left:
                    closer |= own
                elif cost == left + 1:
                    level |= own
            for cell in cells_of(board & buttons):
                if (after := board ^ effects[cell]) not in last_press:
                    rise = 0 if closer >> cell & 1 else 1 if level >> cell & 1 else 2
                    waiting[bound + rise].append((after, plan ^ 1 << cell, made + 1, cell))
        del waiting[bound]
    return None


def _retraced(last_press: dict[int, int], effects: list[int]) -> tuple[int, ...]:
    board, presses = 0, []
    while (cell := last_press[board]) >= 0:
        presses.append(cell)
        board ^= effects[cell]
    return tuple(reversed(presses))
