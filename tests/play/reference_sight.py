"""The player model in plain Python, written from its description, for the fast ones to match."""

from functools import cache
from math import exp, log2

from lightsout import Board, Rules, solve
from lightsout.board import symmetries

RULES = [
    Rules(5, 5),
    Rules(4, 4),
    Rules(4, 4, 3),
    Rules(3, 4, 4, wrap=True),
    Rules(4, 4, shape="lines"),
    Rules(4, 5, shape="knight"),
    Rules(4, 4, shape="neighbours"),
    Rules(4, 4, locked={(0, 0)}, holes={(1, 2)}),
    Rules(3, 3, 3, goal=(1, 2, 1, 0, 0, 0, None, None, None)),
]


def pressed(board, press, times=1):
    for _ in range(times):
        board = board.press(*divmod(press, board.rules.width))
    return board


def scrambled(rules, presses):
    """The board that these presses solve, or those of them that have a button."""
    board = Board.dark(rules).goal
    for press in presses:
        board = pressed(board, press, rules.states - 1) if rules.effects[press] else board
    return board


def seen(board, press, last):
    rules, after = board.rules, pressed(board, press)
    shapes = [
        [c for c in cells if not rules.goal or rules.goal[c] is not None] for cells in rules.effects
    ]

    def steps(position):
        return sum(-light % rules.states for light in position.excess)

    def whole(position):
        return {
            p for p, cells in enumerate(shapes) if cells and all(position.excess[c] for c in cells)
        }

    def within_one(a, b, side):
        return abs(a - b) <= 1 or (rules.wrap and abs(a - b) == side - 1)

    undo, near, twins = press == last and rules.states == 2, False, set()
    if last >= 0:
        places = divmod(press, rules.width), divmod(last, rules.width)
        near = all(map(within_one, *places, (rules.height, rules.width))) and not undo
        before = pressed(board, last, rules.states - 1).excess
        twins = {i[last] for i in symmetries(rules) if tuple(before[c] for c in i) == before}
    chasers = {cells[0]: p for p, cells in enumerate(shapes) if cells}
    waiting = [chasers[c] for c, light in enumerate(board.excess) if light and c in chasers]
    return {
        "gain": steps(board) - steps(after),
        "whole": press in whole(board),
        "lit": board.excess[press] > 0,
        "near": near,
        "undo": undo,
        "mirror": press in twins - {last},
        "opens": bool(whole(after) - whole(board) - {press}),
        "finish": after.is_solved and not board.is_solved,
        "chase": press == waiting[0] if waiting else press not in chasers.values(),
    }


def chances(board, last, weights):
    odds = {
        press: exp(sum(getattr(weights, n) * v for n, v in seen(board, press, last).items()))
        for press, cells in enumerate(board.rules.effects)
        if cells
    }
    return {press: value / sum(odds.values()) for press, value in odds.items()}


def win_chance(start, weights, moves):
    """The exact chance of solving the board within so many moves."""

    @cache
    def within(board, last, left):
        if board.is_solved or solve(board).clicks > left:
            return float(board.is_solved)
        options = chances(board, last, weights).items()
        return sum(chance * within(pressed(board, p), p, left - 1) for p, chance in options)

    return within(start, -1, moves)


def exact_surprisal(board, weights):
    return -log2(win_chance(board, weights, solve(board).clicks))
