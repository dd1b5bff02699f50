"""The fewest moves that solve a board, proved by searching the whole null space."""

from dataclasses import dataclass
from operator import mul

from lightsout.board import Board, Rows
from lightsout.errors import InputError
from lightsout.layout import Place
from lightsout.linear import Vector, system
from lightsout.lit_only import shortest_sequence
from lightsout.quiet import quiet_plans
from lightsout.rules import Rules

# Past both of these numpy is worth its import. No board of the game has so many cells.
_MANY_CELLS, _MANY_PLANS = 2**8, 2**14


@dataclass(frozen=True)
class Solution:
    """A shortest plan. `counts` holds how often to press each cell, and `presses` that in rows."""

    board: Board
    counts: tuple[int, ...]
    sequence: tuple[int, ...] = ()  # the presses, where their order matters

    @property
    def clicks(self) -> int:
        return sum(self.counts)

    @property
    def presses(self) -> Rows:
        return self.board.rules.layout.rows(self.counts)

    @property
    def order(self) -> list[int]:
        """The plan press by press, as cell indexes."""
        in_reading_order = (cell for cell, count in enumerate(self.counts) for _ in range(count))
        return list(self.sequence or in_reading_order)

    @property
    def cells(self) -> list[Place]:
        """The plan press by press, as (row, column) pairs."""
        return [self.board.rules.layout.places[cell] for cell in self.order]

    def _repr_svg_(self) -> str:
        return self.board.picture(self.counts).svg()


class Unsolvable(InputError):
    """No plan solves the board. `weights` is the proof, and `pattern` has it in rows.

    Weigh each light by its entry in `weights`. No press changes that total, modulo the number of
    states, and this board's total is `remainder` more than its goal's. Where lit-only play alone
    stands in the way, the proof is a search, and the weights are all 0.
    """

    def __init__(self, board: Board, weights: tuple[int, ...], remainder: int) -> None:
        self.board, self.weights, self.remainder = board, weights, remainder
        rules = board.rules
        self.pattern = rules.layout.rows(weights)
        quiet = f"the quiet pattern {rules.layout.text(weights)}"
        if not any(weights):
            super().__init__("every order of presses on lit lights was tried, and none clears it")
        elif rules.states == 2:
            fault, end = (
                ("differ from the goal", "match it") if rules.goal else ("are on", "be off")
            )
            super().__init__(
                f"an odd number of lights {fault} under {quiet}, and every press changes an even "
                f"number of them, so they can never all {end}"
            )
        else:
            wanted = sum(map(mul, weights, board.goal.cells)) % rules.states
            super().__init__(
                f"weighted by {quiet}, the lights add up to {(wanted + remainder) % rules.states} "
                f"modulo {rules.states}; no press changes that total, and "
                f"{'the goal' if rules.goal else 'a dark board'} has {wanted}"
            )

    def __reduce__(self) -> tuple[type, tuple[Board, tuple[int, ...], int]]:
        return type(self), (self.board, self.weights, self.remainder)

    def _repr_svg_(self) -> str:
        return self.board.picture(self.weights).svg()


def solve(board: Board, *, shortest: bool = True) -> Solution:
    """Find a plan with the fewest moves that turns every light off, or reaches the rules' goal.

    Raises Unsolvable, with a proof. Where the shortest plan is beyond the search it raises
    SearchTooLarge; `shortest=False` settles for a short one.

    >>> solve(Board.parse("010/111/010")).cells
    [(1, 1)]
    >>> solve(Board.dark(Rules(3, 3, goal=(1, 1, 1) + (None,) * 6))).cells
    [(0, 1)]
    """
    rules, excess = board.rules, board.excess
    if not any(excess):
        return Solution(board, excess)
    reduced = system(rules)
    if (plan := reduced.plan(excess)) is None:
        failed = [check for check in reduced.checks if sum(map(mul, check, excess)) % rules.states]
        simplest = max(failed, key=lambda check: check.count(0))
        raise Unsolvable(board, tuple(simplest), sum(map(mul, simplest, excess)) % rules.states)
    if rules.lit_only:
        if not (sequence := shortest_sequence(rules, bytes(excess))):
            raise Unsolvable(board, (0,) * len(plan), 0)
        return Solution(board, tuple(map(sequence.count, range(len(plan)))), sequence)
    if not reduced.orders:
        return Solution(board, tuple(plan))
    if not shortest:
        return Solution(board, tuple(quiet_plans(reduced).short(plan)))
    if len(plan) > _MANY_CELLS and reduced.quiet_count > _MANY_PLANS:
        from lightsout.batches import shortest as shortest_of_many

        return Solution(board, tuple(shortest_of_many(rules, plan)))
    return Solution(board, tuple(quiet_plans(reduced).shortest(plan)))


def shortest_plans(board: Board) -> list[Vector]:
    """Every plan that solves the board in the fewest moves; in lit-only play, just one."""
    plan = bytes(solve(board).counts)
    if board.is_solved or board.rules.lit_only:
        return [plan]
    return quiet_plans(system(board.rules)).as_short(plan)


def quiet_patterns(rules: Rules) -> list[Rows]:
    """List plans whose sums give every plan that changes nothing: a basis, for prime states."""
    return [rules.layout.rows(plan) for plan in system(rules).null_space]
