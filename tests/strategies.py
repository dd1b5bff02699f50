"""Hypothesis strategies for rules and boards."""

from dataclasses import replace

from hypothesis import strategies as st

from lightsout import Board, Rules
from lightsout.rules import SHAPES, STATE_COUNTS


@st.composite
def rule_sets(draw, side=4, states=STATE_COUNTS, plain=False):
    """`plain` rules have no holes and no goal."""
    width, height = draw(st.integers(1, side)), draw(st.integers(1, side))
    cells = st.tuples(st.integers(0, height - 1), st.integers(0, width - 1))
    rules = Rules(
        width,
        height,
        draw(st.sampled_from(states)),
        draw(st.sampled_from([*SHAPES, "lines"])),
        draw(st.booleans()),
        draw(st.frozensets(cells, max_size=2)),
    )
    if plain:
        return rules
    goal = st.none() | st.tuples(*[st.integers(0, rules.states - 1)] * rules.cell_count)
    return replace(rules, holes=draw(st.frozensets(cells, max_size=2)), goal=draw(goal))


@st.composite
def boards(draw, rules=None):
    rules = draw(rule_sets() if rules is None else rules)
    cells = (divmod(number, rules.width) for number in range(rules.cell_count))
    lights = [st.integers(0, 0 if cell in rules.holes else rules.states - 1) for cell in cells]
    return Board(rules, draw(st.tuples(*lights)))
