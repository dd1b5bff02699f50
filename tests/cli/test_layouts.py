"""Hexagons, triangles, the cube, graphs, wirings and lit-only play, from files to built packs."""

import json

import pytest
from typer.testing import CliRunner

from lightsout import Board, Cube, Graph, Hexagons, InputError, Rules, Triangles, solve
from lightsout.cli import app
from lightsout.design import new_pack, parse_boards
from lightsout.design.building.source_files import pack_document, parse_pack_source, write_pack
from lightsout.formats.boards import BoardOptions
from lightsout.formats.pack_file import read_pack

PAIR = [{"id": "a", "state": 1, "pos": [0, 1]}, {"id": "b", "state": 0, "pos": [0, 0]}]

GRID = "13,024,15,046,1357,248,37,468,57"  # the neighbours of each cell of 3×3

# A house, with no positions: a square of 0 to 3, under the roof 4.
WALLS = (0, 1), (1, 2), (2, 3), (3, 0), (0, 4), (1, 4)
HOUSE = {
    "nodes": [{"id": n, "state": int(n < 2)} for n in range(5)],
    "edges": [{"source": a, "target": b} for a, b in WALLS],
}


def fewest(lights, changes, lit_only):
    """By trying every order of presses. `changes` has, for each cell, the others that it flips."""
    boards = {frozenset(n for n, light in enumerate(lights) if light == "1")}
    for presses in range(2 ** len(lights)):
        if frozenset() in boards:
            return presses
        boards = {
            board ^ {n, *map(int, others)}
            for board in boards
            for n, others in enumerate(changes.split(","))
            if n in board or not lit_only
        }
    raise AssertionError("a board with no solution would show little")


@pytest.mark.parametrize(
    ("text", "flags", "lights", "changes"),
    [
        ("10/111/01", "--layout hex", "1011101", "123,034,035,012456,136,236,345"),
        ("1/00/101", "--layout hex", "100101", "12,0234,0145,14,1235,24"),
        ("1/010/10001", "--layout triangles", "101010001", "2,25,013,27,5,146,57,368,7"),
        ("_1__/0000/_1__", "--layout cube", "100001", "1234,0245,0135,0245,0135,1234"),
        ("100/000/000", "--lit-only", "100000000", GRID),
        (json.dumps(HOUSE), "", "11000", "134,024,13,02,01"),
        ('{"board": "110", "edges": [[0, 1], [1, 2]]}', "", "110", "1,02,1"),
        ("3x3:d074191345d1644c17058,800", "--lit-only", "100000000", GRID),
        ('{"board": "10/00", "wiring": [[0, 1], [1, 3], [2], [2, 3]]}', "", "1000", "1,3,,2"),
    ],
)
def test_files_agree_with_brute_force(tmp_path, text, flags, lights, changes):
    (path := tmp_path / "board.txt").write_text(text)
    result = CliRunner().invoke(app, ["solve", str(path), "--json", *flags.split()])
    assert result.stderr == ""
    assert json.loads(result.stdout)["optimal"] == fewest(lights, changes, "--lit-only" in flags)


def test_rows_of_hexagons_on_lines_of_their_own():
    text = "First\n1\n1 0\n0 1 1\n\n 11\n101\n 11\n"
    found = parse_boards(text, 2, BoardOptions(layout="hex"))
    assert [str(entry.board) for entry in found] == ["1/10/011", "11/101/11"]


@pytest.mark.parametrize(
    ("level", "rules"),
    [
        ({"board": "1/11", "layout": "hex"}, Rules.on(Hexagons((1, 2)))),
        ({"board": "1/11", "rules": {"topology": "hex"}}, Rules.on(Hexagons((1, 2)))),
        (
            {"nodes": PAIR, "edges": [], "graph": {"states": 3}},
            Rules.on(Graph(((0, 0), (0, 10)), ()), 3),
        ),
        (
            {"nodes": [PAIR[0] | {"goal": 1}, PAIR[1] | {"locked": True}], "edges": []},
            Rules.on(Graph(((0, 0), (0, 10)), ()), locked={(0, 1)}, goal=(1, 0)),
        ),
        ({"layout": "10/11", "lit_only": True}, Rules(2, 2, lit_only=True)),
        ({"board": "10/", "wiring": [[0], [0, 1]]}, Rules(2, 1, wiring=((0,), (0, 1)))),
        ({"board": "10/", "locked": [[0, 1]]}, Rules(2, 1, locked={(0, 1)})),
        ({"board": "10/", "shape": [[0, 0], [0, 1]]}, Rules(2, 1, shape=((0, 0), (0, 1)))),
        (
            {"nodes": PAIR, "links": [{"source": "b", "target": "a"}], "directed": True},
            Rules.on(Graph(((0, 0), (0, 10)), ((0, 1),)), wiring=((0,), (0, 1))),
        ),
    ],
)
def test_no_key_that_changes_the_rules_is_ignored(level, rules, recwarn):
    assert parse_boards(json.dumps(level))[0].board.rules == rules
    assert not recwarn


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[0, 1], [1, 2], [2, 0]]", "edges of a graph"),
        ("edges = [(0, 1)]", "edges of a graph"),
        ("0 1\n1 2\n0 2\n", "edges of a graph"),
        ("0,1\n1,2\n", "edges of a graph"),
        ('{"edges": [[0, 1], [1, 2]]}', "a graph needs its 'nodes'"),
        ('{"nodes": [{"id": 1}], "edges": []}', "state"),
        (json.dumps({"nodes": PAIR, "edges": [["a", "c"]]}), "no node has the id 'c'"),
        (json.dumps({"nodes": PAIR * 2, "edges": []}), "two nodes have the id"),
        (json.dumps({"nodes": [], "edges": []}), "1 to 1,024 nodes"),
        (json.dumps({"nodes": [PAIR[0], {"id": 1, "state": 0}], "edges": []}), "every node a pos"),
        (json.dumps({"nodes": [PAIR[0], PAIR[0] | {"id": 1}], "edges": []}), "the same position"),
    ],
)
def test_edges_are_never_a_grid_and_a_faulty_graph_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_boards(text, 3)


@pytest.mark.parametrize(
    "flags", ["--layout hex", "--layout triangles --size 4", "--layout cube", "--lit-only --size 4"]
)
def test_a_new_pack_on_each_layout(tmp_path, flags):
    command = ["packs", "new", "mine", "--levels", "3", "--folder", str(tmp_path), *flags.split()]
    assert CliRunner().invoke(app, command).exit_code == 0
    levels = read_pack(tmp_path / "packs/mine.json").levels
    assert [solve(level.board).clicks for level in levels] == [level.optimal for level in levels]
    assert levels[0].optimal < levels[-1].optimal
    assert not levels[0].board.rules.is_classic


KINDS = [
    Rules(3, 3, wrap=True, locked={(0, 1)}),
    Rules(4, 2, 3, "lines", holes={(1, 1)}),
    Rules(3, 3, lit_only=True),
    Rules.on(Hexagons((2, 3, 2)), locked={(1, 1)}),
    Rules.on(Hexagons((2, 3, 2)), holes={(1, 1)}),
    Rules.on(Hexagons((1, 2)), 3),
    Rules.on(Triangles(2)),
    Rules.on(Cube(1)),
    Rules.on(Graph(((0, 0), (1, 0), (1, 1)), ((0, 1), (1, 2)))),
    Rules.on(Graph(((0, 0), (1, 0)), ((0, 1),)), lit_only=True),
]


@pytest.mark.parametrize("first", [0, 3, 7, 8])
def test_each_level_may_have_rules_of_its_own(tmp_path, first):
    kinds = [KINDS[first], *KINDS]
    boards = [
        Board(r, [(n in r.effects[0]) * (r.states - 1) for n in range(r.cell_count)]) for r in kinds
    ]
    new_pack("mixed", boards=boards, folder=tmp_path)
    assert [level.board for level in read_pack(tmp_path / "packs/mixed.json").levels] == boards
    source = parse_pack_source((tmp_path / "packs/mixed.toml").read_text(), "mixed")
    assert [slot.board for slot in source.slots] == boards
    assert parse_pack_source(write_pack(pack_document(source)), "mixed") == source
