"""The picture of a calibration."""

from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter, ScalarFormatter

from lightsout.design.players.fit import DEFAULT, FITTED, PAR, Calibration
from lightsout.design.style import ACCENT, FAINT, MUTED, Plot, figure


def plot_calibration(found: Calibration, title: str = "The fit, and its tests") -> Plot:
    """Plot the fitted weights, the surprise at held-out presses, and held-out levels' costs."""
    title += " (simulated testers)" if title and found.is_simulated else ""
    plot, (weights, presses, levels) = figure(title, 1, 3, width_ratios=[1.15, 0.8, 1.3])
    _weights(weights, found)
    _presses(presses, found)
    _levels(levels, found)
    return plot


def _weights(axes: Axes, found: Calibration) -> None:
    table = found.estimates
    axes.axvline(0, color=FAINT, lw=1)
    axes.plot(table.default, table.index, "o", color=MUTED, mfc="white", ms=7, label="default")
    axes.errorbar(
        table.fitted, table.index, xerr=2 * table.error, fmt="o", color=ACCENT, ms=4, label="fitted"
    )
    axes.invert_yaxis()
    axes.set(title="Weights", xlabel="log odds, ± 2 standard errors")
    axes.legend(loc="upper right", handletextpad=0.2, frameon=True, framealpha=1)


def _presses(axes: Axes, found: Calibration) -> None:
    axes.set(title="Held-out presses", ylabel="bits of surprise (lower is better)")
    if not found.presses:
        _say(axes, "No presses")
        return
    bits = found.scores.bits[[PAR, DEFAULT, FITTED]]
    bars = axes.bar(["par\nalone", "default", "fitted"], bits, color=[FAINT, MUTED, ACCENT])
    axes.bar_label(bars, fmt="%.2f", padding=2)
    axes.margins(y=0.1)


def _levels(axes: Axes, found: Calibration) -> None:
    table = found.levels.dropna(subset=[FITTED])
    axes.set_title("Held-out levels")
    if table.empty:
        _say(axes, "Too few levels")
        return
    span = table[FITTED].min() / 1.2, table[FITTED].max() * 1.2
    axes.loglog(span, span, color=MUTED, ls="--", lw=1.2, label="as predicted")
    axes.plot(table[FITTED], table.observed, "o", color=ACCENT)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 3, 5, 7)))
        axis.set_major_formatter(ScalarFormatter())
        axis.set_minor_formatter(NullFormatter())
    axes.margins(y=0.1)
    axes.set(xlabel="cost in moves, predicted by the fit", ylabel="cost observed")
    axes.legend(loc="lower right")


def _say(axes: Axes, text: str) -> None:
    axes.text(0.5, 0.5, text, ha="center", color=MUTED, transform=axes.transAxes)
    axes.set(xticks=[], yticks=[], ylabel="")
