import tomllib
from dataclasses import replace
from itertools import combinations, product
from random import Random

import msgspec
import numpy as np
import pytest
import tomlkit

import lightsout
from lightsout import (
    Board,
    Cube,
    Graph,
    Hexagons,
    InputError,
    Rules,
    SearchTooLarge,
    Triangles,
    Unsolvable,
    optimal_clicks,
    quiet_patterns,
    solve,
)
from lightsout.board import symmetries
from lightsout.formats.links import board_link, read_board_link
from lightsout.formats.rules_schema import (
    StoredRules,
    read_rules,
    rules_from,
    stored_rules,
    written_rules,
)
from lightsout.formats.short_code import board_code, read_code
from lightsout.layout import grid, sized_layout
from lightsout.lit_only import shortest_sequence
from lightsout.play.attempt import prospect


@pytest.mark.parametrize("size", [(1, 1), (4, 1), (3, 5)])
def test_the_neighbours_on_a_grid_are_what_the_press_of_that_name_changes(size):
    assert grid(*size).neighbours == Rules(*size, shape="neighbours").effects


def test_where_a_cell_lies():
    layout = grid(3, 2)
    assert (layout.size, layout.centres[5], layout.name(5)) == (
        (3, 2),
        (2.5, 1.5),
        "row 2, column 3",
    )
    assert [layout.cell_at(*at) for at in [(1, 2), (0, 3), (-1, 0)]] == [5, None, None]
    assert (len(layout.symmetries), len(grid(3, 3).symmetries)) == (4, 8)


def test_calls_by_index_agree_with_those_by_row_and_column():
    rules = Rules(3, 2, holes={(0, 1)}, locked={(1, 0)})
    assert (rules.lights, rules.buttons) == ((0, 2, 3, 4, 5), (0, 2, 4, 5))
    assert rules == Rules(3, 2).with_holes({1}).with_locked({3})
    board = Board.dark(rules).after(0, 5)
    assert board == Board.dark(rules).press(0, 0).press(1, 2)
    assert [cell for cell in range(-1, 7) if board.can_press(cell)] == [0, 2, 4, 5]
    plan = solve(board)
    assert board.after(*plan.order).is_solved
    assert plan.cells == [divmod(cell, 3) for cell in plan.order]
    assert optimal_clicks(np.array([board.cells]), rules=rules).tolist() == [plan.clicks]
    with pytest.raises(InputError, match="outside"):
        board.after(-1)


def all_on(layout, **rules):
    return Board(Rules.on(layout, **rules), (1,) * layout.cell_count)


@pytest.mark.parametrize(
    ("layout", "first", "nullities", "pars"),
    [
        (lambda n: Hexagons(range(1, n + 1)), 1, "0 2 0 0 2 4 0 0", "1 1 6 10 3 9 28 36"),
        (lambda n: sized_layout("hex", n, n), 1, "0 2 3 4 0 3 3 10", "1 1 8 7 31 36 60 55"),
        (lambda n: Hexagons((n,) * n), 1, "0 1 2 0 1 3 4 1", "1 1 5 10 12 17 25 29"),
        (Triangles, 1, "0 1 1 2 2 3 3 4", "1 1 6 4 7 9 16 16"),
        (Cube, 2, "8 6 0 8 8", "6 14 96 30 84"),
    ],
)
def test_the_counts_of_each_layout(layout, first, nullities, pars):
    boards = [all_on(layout(first + n)) for n in range(len(pars.split()))]
    assert " ".join(str(len(quiet_patterns(board.rules))) for board in boards) == nullities
    assert " ".join(str(solve(board).clicks) for board in boards) == pars


STAR = Graph(((1, 1), (0, 0), (2, 0), (0, 2), (2, 2)), ((0, 1), (0, 2), (0, 3), (0, 4), (1, 2)))
SMALL = [
    Rules.on(Hexagons((2, 3, 2)), 3),
    Rules.on(Hexagons((3, 3, 2)), holes={(1, 1)}, goal=(1,) * 8),
    Rules.on(Triangles(3), shape="neighbours"),
    Rules.on(Cube(1), 4),
    Rules.on(STAR, 3, locked={(0, 1)}),
    Rules(3, 3, lit_only=True),
    Rules(3, 3, wrap=True, lit_only=True),
    Rules(3, 3, shape="merlin", lit_only=True),
    Rules(3, 2, locked={(0, 1)}, lit_only=True),
    Rules.on(Hexagons((1, 2, 3, 4)), lit_only=True),
    Rules.on(Triangles(3), lit_only=True),
    Rules.on(Cube(1), lit_only=True),
    Rules.on(STAR, lit_only=True),
]


def by_brute_force(rules):
    """Every board's par, from nothing but pressing."""
    options = [range(rules.states if n in rules.lights else 1) for n in range(rules.cell_count)]
    boards = [Board(rules, cells) for cells in product(*options)]
    moves = {b.cells: {b.after(n).cells for n in rules.lights if b.can_press(n)} for b in boards}
    pars, par = {}, 0
    found = {board.cells for board in boards if board.is_solved}
    while found:
        pars |= dict.fromkeys(found, par)
        found, par = {b for b in moves.keys() - pars if moves[b] & found}, par + 1
    return {board: pars.get(board.cells, -1) for board in boards}


@pytest.mark.parametrize("rules", SMALL, ids=range(len(SMALL)))
def test_every_small_board_of_every_kind_matches_brute_force(rules):
    pars = by_brute_force(rules)
    assert optimal_clicks([b.cells for b in pars], rules=rules).tolist() == list(pars.values())
    for board, par in list(pars.items())[:: 1 if rules.lit_only else 20]:
        if par < 0:
            with pytest.raises(Unsolvable):
                solve(board)
        else:
            assert (solve(board).clicks, board.after(*solve(board).order).is_solved) == (par, True)


@pytest.mark.parametrize("rules", SMALL, ids=range(len(SMALL)))
def test_every_written_form_carries_every_kind(rules):
    board = Board(rules, [int(n in rules.lights[::2]) for n in range(rules.cell_count)])
    assert read_code(board_code(board)) == board == read_board_link(board_link(board))
    assert read_rules(tomllib.loads(tomlkit.dumps(written_rules(rules)))) == rules
    logged = msgspec.json.encode(stored_rules(rules))
    assert rules_from(msgspec.json.decode(logged, type=StoredRules)) == rules
    assert eval(repr(board), vars(lightsout).copy()) == board


@pytest.mark.parametrize(
    ("rules", "published"),
    [
        (Rules(3, 3), [260, 224, 28]),
        (Rules(4, 4), [2714, 1373, 9]),
        (Rules(4, 4, wrap=True), [31728, 30720, 3088]),
    ],
)
def test_what_lit_only_adds_to_par(rules, published):
    boards = np.arange(2**rules.cell_count)[:, None] >> np.arange(rules.cell_count) & 1
    free = optimal_clicks(boards, rules=rules)
    lit = optimal_clicks(boards, rules=replace(rules, lit_only=True))
    assert np.bincount((lit - free)[free >= 0] // 2).tolist() == published


@pytest.mark.parametrize("seed", range(12))
def test_the_lit_only_search_agrees_with_a_table_of_every_board_on_random_graphs(seed):
    dice = Random(seed)
    edges = dice.sample(list(combinations(range(11), 2)), 9 + seed)
    graph = Graph([divmod(n, 4) for n in range(11)], edges)
    rules = Rules.on(graph, locked={(0, 0)} if seed % 3 else (), lit_only=True)
    boards = [dice.choices((0, 1), k=11) for _ in range(200)]
    found = [prospect(Board(rules, cells)) for cells in boards]
    pars = [-1 if impasse else par for par, impasse in found]
    assert pars == optimal_clicks(boards, rules=rules).tolist()


def test_the_board_that_lit_only_makes_twice_as_long():
    board = Board.parse("00100/01110/00000/00000/00000", rules=Rules(5, 5, lit_only=True))
    assert (solve(board).clicks, board.after(*solve(board).order).is_solved) == (20, True)


def test_the_symmetries_of_each_layout():
    layouts = sized_layout("hex", 3, 3), Hexagons((3, 3, 3)), Triangles(3), Cube(2), STAR
    assert [len(symmetries(Rules.on(layout))) for layout in layouts] == [12, 4, 6, 48, 2]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Board.parse("1/111", layout="hex"), "row 2 has 3 hexagons under 1"),
        (lambda: Board.parse("1/11", layout="triangles"), "rows of 1, 3, 5"),
        (lambda: Board.parse("111/111/111", layout="cube"), "its net"),
        (lambda: Board.parse("1___/1111/_1__", layout="cube"), "row 1, column 1 is outside"),
        (lambda: Board.parse("1", layout="octagons"), "one of square, hex"),
        (lambda: Rules.on(Cube(2), wrap=True), "has no wrap"),
        (lambda: Graph(((0, 0), (1, 1)), ((0, 2),)), "must join two lights"),
        (lambda: Graph(((0, 0), (1, 0.5)), ()), "whole numbers"),
        (lambda: Graph(((0, 0), (1000, 0)), ()), "lie from 0 to 999"),
        (lambda: Graph(((1, 2), (1, 2)), ()), r"two lights of the graph lie at \(1, 2\)"),
        (lambda: Board.parse("11/", layout="graph"), "needs its points and edges"),
        (lambda: Board.parse("1/1", rules=Rules.on(Hexagons((1, 2)))), "have 1, 1 cells, but"),
        (lambda: Triangles(33), "1 to 1,024 cells, not 1,089"),
        (lambda: Rules(3, 3, layout="hex"), "must be a Layout"),
        (lambda: read_rules({"wrap": True}), "size is missing"),
        (lambda: read_rules({"layout": "cube", "size": "2x3"}), "one number, not 2×3"),
        (lambda: read_rules({"layout": "hex", "size": 3, "outline": "#/##"}), "its size says 3"),
        (lambda: read_rules({"layout": "hex", "points": "0x0"}), "belong to the layout graph"),
        (lambda: read_rules({"size": 3, "locked": "[[0, 1]"}), "locked must be a list"),
        (lambda: rules_from(StoredRules(1, 1, 2, points=((0, 0),))), "belong to the layout graph"),
        (lambda: Rules(3, 3, 3, lit_only=True), "needs two states"),
        (lambda: Rules(3, 3, shape="neighbours", lit_only=True), "flip their own light"),
        (lambda: Rules(1, 1, goal=(1,), lit_only=True), "takes no goal"),
        (lambda: Board.dark(Rules(3, 3, lit_only=True)).press(0, 0), "is off"),
    ],
)
def test_what_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def test_a_lit_only_search_past_its_limit_says_so(monkeypatch):
    monkeypatch.setattr("lightsout.lit_only.MAX_BOARDS", 20)
    board = Board.parse("00100/01110/00000/00000/00000", rules=Rules(5, 5, lit_only=True))
    shortest_sequence.cache_clear()
    with pytest.raises(SearchTooLarge, match="among 20 boards"):
        solve(board)
