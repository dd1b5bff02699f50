"""The shortest order of presses, where only a lit light can be pressed.

This is A*. Its lower bound is the length of a plan, with the presses that the plan's shape shows
must be made twice. Boards and plans are integers here, with a bit for each cell.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from sys import maxsize

from lightsout.errors import SearchTooLarge
from lightsout.linear import system
from lightsout.rules import Rules

MAX_BOARDS = 200_000  # that one search may look into
MAX_QUIET_PLANS = 2**12
_PLANS_A_BOARD = 32  # quiet plans that take about as long as the rest of a step


def mask_of(cells: Iterable[int]) -> int:
    return sum([1 << cell for cell in cells])


def bits_of(values: Iterable[int]) -> int:
    """The cells that are lit, or pressed."""
    return sum([1 << cell for cell, value in enumerate(values) if value])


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
def shortest_sequence(rules: Rules, cells: bytes) -> tuple[int, ...] | None:
    """None if no order of presses clears these lights."""
    if (counts := system(rules).plan(cells)) is None:
        return None
    lights, plan = bits_of(cells), bits_of(counts)
    quiet, buttons = quiet_bits(rules), mask_of(rules.buttons)
    effects, least_length = _effects(rules), _lower_bound(rules)
    limit = MAX_BOARDS // (1 + len(quiet) // _PLANS_A_BOARD)
    last_press: dict[int, int] = {}
    reached = {lights: 0}  # in how few presses
    # By the least length of a sequence through them: boards whose presses are still to be tried.
    # The latest comes first, so a line that keeps to the bound is followed to its end.
    waiting, looked = defaultdict(list, {0: [(lights, plan, 0)]}), 0
    while waiting:
        line = waiting[bound := min(waiting)]
        while line:
            board, plan, made = entry = line.pop()
            if reached[board] < made:
                continue
            if not board:
                presses: list[int] = []
                while board != lights:
                    presses.insert(0, last_press[board])
                    board ^= effects[presses[0]]
                return tuple(presses)
            if (looked := looked + 1) > limit:
                raise SearchTooLarge(
                    f"no shortest lit-only sequence was found among {limit:,} boards, which is "
                    f"the limit of the search; it has at least {bound} presses"
                )
            least, closer = maxsize, 0
            for own in sorted([plan ^ other for other in quiet], key=int.bit_count):
                if own.bit_count() >= least:
                    break
                if (length := least_length(own)) < least:
                    least, closer = length, own
                    if made + least <= bound:
                        break
            if made + least > bound:
                waiting[made + least].append(entry)
                continue
            for cell in (*cells_of(board & buttons & ~closer), *cells_of(board & closer)):
                if reached.get(after := board ^ effects[cell], maxsize) > made + 1:
                    reached[after], last_press[after] = made + 1, cell
                    line.append((after, plan ^ 1 << cell, made + 1))
        del waiting[bound]
    return None


@lru_cache(maxsize=16)
def _effects(rules: Rules) -> list[int]:
    return list(map(mask_of, rules.effects))


@lru_cache(maxsize=4)
def _lower_bound(rules: Rules) -> Callable[[int], int]:
    """For a plan, a length that no sequence which comes to the same presses can be under.

    Call two presses a pair if each flips the other's light. A light is on when it is pressed and
    off at the end, so each press makes an even number of pairs with later ones. Hence any group of
    presses that pairs with no others has an even number of pairs. A group of the plan with an odd
    number therefore needs a further cell, on it or beside it, to be pressed twice. Each such cell
    adds an odd number of pairs, so there are as many of them as of odd groups, modulo 2.
    """
    effects, buttons = _effects(rules), rules.buttons
    if any(effects[a] >> b & 1 != effects[b] >> a & 1 for a, b in combinations(buttons, 2)):
        return int.bit_count  # a press that reaches one way makes no pair

    @lru_cache(maxsize=2**16)
    def least_length(plan: int) -> int:
        left, odd, apart, served = plan, 0, 0, 0
        while left:
            fresh, near, ends = left & -left, 0, 0
            while fresh:
                left ^= (lowest := fresh & -fresh)
                near |= (flipped := effects[lowest.bit_length() - 1])
                ends += (flipped & left).bit_count()
                fresh = near & left
            if ends & 1:
                odd += 1
                if not near & served:  # no one cell is beside this group and an earlier one
                    apart, served = apart + 1, served | near
        return plan.bit_count() + 2 * (apart + (odd - apart) % 2)

    return least_length
