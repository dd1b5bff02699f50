"""Hypothesis strategies for rules and boards."""

from hypothesis import strategies as st

from lightsout import Board, Rules
from lightsout.rules import SHAPES, STATE_COUNTS


@st.composite
def rule_sets(draw, side=4, states=STATE_COUNTS):
    width, height = draw(st.integers(1, side)), draw(st.integers(1, side))
    cells = st.tuples(st.integers(0, height - 1), st.integers(0, width - 1))
    return Rules(
        width,
        height,
        draw(st.sampled_from(states)),
        draw(st.sampled_from(sorted(SHAPES))),
        draw(st.booleans()),
        draw(st.frozensets(cells, max_size=2)),
    )


@st.composite
def boards(draw, rules=None):
    rules = draw(rule_sets() if rules is None else rules)
    return Board(rules, draw(st.tuples(*[st.integers(0, rules.states - 1)] * rules.cell_count)))
