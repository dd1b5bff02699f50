"""A playtest's findings and the quit forecast, as the tuner and a proposal both show them."""

from typing import Any

import pandas as pd

from lightsout.design.playtests.findings import Findings
from lightsout.design.plots.level_chart import Series, level_chart
from lightsout.design.style import ACCENT, INK, MUTED
from lightsout.ui.runtime.markup import Html

SIMULATED = "Simulated, by a model that has not been checked against people playing Lights Out."


def series(
    label: str, look: Any, colour: str, table: pd.DataFrame, value: str, *interval: str
) -> Series:
    """A column of a table that is indexed by level, with the two columns of its interval."""
    ends = (
        {n: (low, high) for n, low, high in table[list(interval)].itertuples()} if interval else {}
    )
    return Series(label, look, colour, dict(zip(table.index, table[value], strict=True)), ends)


def cost_chart(findings: Findings, numbers: range, **marks: Any) -> Html:
    """What each level cost, over its prediction: the figures behind the advice."""
    now = findings.ratings[findings.ratings.current].set_index("number")
    lines = [series("Predicted", "dashes", MUTED, now, "predicted_cost")]
    lines *= bool(now.predicted_cost.notna().any())
    lines.append(
        series("Observed, within 95%", "dots", ACCENT, now, "cost", "cost_low", "cost_high")
    )
    advised = dict.fromkeys(findings.advice, "To change")
    return level_chart("Cost in moves", numbers, lines, marked=advised, **marks)


def ratings_chart(findings: Findings, numbers: range, **marks: Any) -> Html:
    """Observed ratings over the predicted curve, which goes on where nobody played."""
    levels = findings.played.levels[numbers[0] - 1 : numbers[-1]]
    curve = {level.number: findings.predicted(level.board) for level in levels}
    now = findings.ratings[findings.ratings.current].set_index("number")
    lines = [Series("Predicted", "dashes", MUTED, curve)] * bool(now.predicted.notna().any())
    lines.append(series("Observed, within 95%", "dots", ACCENT, now, "rating", "low", "high"))
    return level_chart("Rating: higher is harder", numbers, lines, **marks)


def survival_chart(findings: Findings, numbers: range, **marks: Any) -> Html:
    curve = findings.funnel.drop_duplicates("number").set_index("number")
    columns = "survival", "survival_low", "survival_high"
    line = series("Observed, within 95%", "line", INK, curve, *columns)
    quits = dict.fromkeys(findings.funnel.number[findings.funnel.stopped > 0], "Someone quit")
    title = "Players who have not quit"
    return level_chart(title, numbers, [line], ".0%", marked=quits, **marks)


def forecast_charts(forecast: pd.DataFrame, changed: list[int], **marks: Any) -> list[Html]:
    """Who remains after each level, and who quits at it. An unchanged draft is left out."""
    numbers, marked = range(1, len(forecast) + 1), dict.fromkeys(changed, "Changed")
    remain = [series("Shipped", "dashes", MUTED, forecast, "shipped")]
    quits = [series("Shipped", "dashes", MUTED, 100 * forecast, "shipped_quits")]
    if changed:
        interval = "draft_low", "draft_high"
        remain.append(series("Draft, within 95%", "line", ACCENT, forecast, "draft", *interval))
        quits.append(series("Draft", "line", ACCENT, 100 * forecast, "draft_quits"))
    titles = "Simulated players who have not quit", "Simulated quits at each level, of 100 starters"
    return [
        level_chart(titles[0], numbers, remain, ".0%", marked=marked, **marks),
        level_chart(titles[1], numbers, quits, marked=marked, **marks),
    ]


def forecast_figures(forecast: pd.DataFrame) -> dict[str, str]:
    end, before, after = forecast.iloc[-1], forecast.shipped_quits, forecast.draft_quits
    number = int((after - before).abs().argmax()) + 1
    return {
        "Play to the end": f"{end.shipped:.0%} → {end.draft:.0%}",
        "Levels before quitting": f"{forecast.shipped.sum():.1f} → {forecast.draft.sum():.1f}",
        f"Quit at level {number}": f"{before[number]:.1%} → {after[number]:.1%}",
    }


def forecast_verdict(forecast: pd.DataFrame) -> str:
    """The draft's effect in a sentence, at the level where it is largest."""
    number = forecast.change.abs().idxmax()
    columns = ["change", "change_low", "change_high"]
    change, low, high = 100 * forecast[columns].to_numpy()[forecast.index == number][0]
    if abs(change) < 0.05:
        return "The draft makes no difference to where simulated players quit."
    doubt = ", so it could go either way" if low < 0 < high else ""
    interval = f"{low:+z.1f} to {high:+z.1f}".replace("-", "−")
    return (
        f"Of 100 simulated players who start, the draft keeps {abs(change):.1f} "
        f"{'more' if change > 0 else 'fewer'} past level {number}, where it matters most. "
        f"The 95% interval is {interval}{doubt}."
    )
