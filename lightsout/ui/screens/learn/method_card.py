"""The method in words, and as pictures its mending table and the top rows to try."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from lightsout.board import Board
from lightsout.i18n import N_, _, listed, ngettext
from lightsout.play.method import TopRow, mending_presses, mending_table
from lightsout.rules import Rules
from lightsout.ui.components.board import light_name
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.markup import Action, Html, button, tag

# Translators: to "chase" is to clear the rows one by one, which drives the lights downward.
CHASE = N_("Chase: from the top row down, press the light below each lit one.")
# Translators: to "mend" is to correct the top row, so that the next chase clears the board.
MEND = N_("Mend: for each lit bottom light in the table, press the top lights shown beside it.")
CHASE_AGAIN = N_("Chase the lights down again.")
# Translators: "it" is each of the steps above: chasing a light, or mending for one.
THREE_STATES = N_("Do it once for a bright light, and twice for a dim one.")
DOUBLE_PRESSES = N_("A 2 in the table means two presses.")
CHASING_IS_ENOUGH = N_("On this grid, chasing alone clears every board that can be solved.")
# Translators: the title of a lesson on winning in few moves.
THREE_STARS = N_("A way to three stars")


def method_card(rules: Rules, chased: Board | None = None) -> Html:
    """With a board that has been `chased`, the table also adds up its lines for that board."""
    has_table = bool(mending_table(rules))
    steps = (CHASE, MEND, CHASE_AGAIN) if has_table else (CHASE,)
    has_twos = any(2 in line.presses for line in mending_table(rules))
    words = (
        tag("ol", (tag("li", _(step)) for step in steps)),
        tag("p", _(THREE_STATES)) if rules.states == 3 else None,
        tag("p", _(DOUBLE_PRESSES)) if has_twos else None,
        None if has_table else tag("p", _(CHASING_IS_ENOUGH)),
    )
    table = table_picture(rules, chased, adds_up=True) if has_table else None
    return tag("div.method", tag("div.method-words", words), table)


def table_picture(rules: Rules, chased: Board | None = None, *, adds_up: bool = False) -> Html:
    """The lines that a `chased` board calls for stand out."""
    lines = []
    for line in mending_table(rules):
        lights = [rules.states - 1 if n == line.column else 0 for n in range(rules.width)]
        # Translators: spoken. {columns} is a list, such as "1, 2".
        label = _("Bottom light {column}: press top lights {columns}")
        label = label.format(column=line.column + 1, columns=_listed(line.presses))
        is_due = bool(chased and chased.rows[-1][line.column])
        lines.append(_line(rules, lights, line.presses, label, is_due))
    if chased and adds_up:
        presses = [count % rules.states for count in mending_presses(chased)]
        label = _("Your board: press top lights {columns}").format(columns=_listed(presses))
        lines.append(tag("p.mend-sum", _("Your board"), aria_hidden="true"))
        lines.append(_line(rules, chased.rows[-1], presses, label, is_due=True))
    heads = tag("span", _("Bottom row")), tag("span"), tag("span", _("Top row"))
    heading = tag("div.mend-heads", heads, aria_hidden="true")
    return tag("div.mending-table", heading, lines, style=f"--columns:{rules.width}")


def stars_card(
    rules: Rules,
    rows: Mapping[TopRow, int | None],
    choose: Callable[[TopRow], Action],
) -> Html:
    """`rows` are the top rows that win, with the moves that each took. A chase finds them."""
    steps = (
        ("reset", _("Reset")),
        # Translators: the second of three short steps: reset, press the top row, chase once.
        ("top-row", _("Press the top row")),
        ("chase", _("Chase once")),
    )
    way = tag("ol.star-steps", (tag("li", icon(picture), words) for picture, words in steps))
    if not rows:
        return tag("div.star-way", way, tag("p", _("First chase once, to find the top row.")))
    fewest = min(filter(None, rows.values()), default=None)

    def choice(row: TopRow, moves: int | None) -> Html:
        name = _("Top lights: {columns}").format(columns=_listed(row) or "–")
        took = moves and ngettext("{count} move", "{count} moves", moves).format(count=moves)
        return button(
            ".top-row",
            choose(row),
            _top_strip(rules, row),
            tag("small", took or _("Try it")),
            aria_label=f"{name}, {took}" if took else name,
            data_tried=bool(moves),
            data_best=bool(moves) and moves == fewest,
        )

    said = _("Your top row") if len(rows) == 1 else _("All these top rows win. Which is quickest?")
    choices = tag(
        "div.top-rows", map(choice, rows, rows.values()), style=f"--columns:{rules.width}"
    )
    return tag("div.star-way", way, tag("p", said), choices)


def _top_strip(rules: Rules, presses: Iterable[int]) -> Html:
    top = (
        tag("i", count if count and rules.states > 2 else None, data_pressed=count > 0)
        for count in presses
    )
    return tag("span.strip", top)


def _listed(presses: Sequence[int]) -> str:
    return listed(str(n) for n, count in enumerate(presses, 1) for _time in range(count))


def _line(
    rules: Rules, lights: Iterable[int], presses: Iterable[int], label: str, is_due: bool
) -> Html:
    bottom = (tag("i", data_is=light_name(light, rules.states)) for light in lights)
    strips = tag("span.strip", bottom), icon("next"), _top_strip(rules, presses)
    return tag("div.mend", strips, role="img", aria_label=label, data_due=is_due)
