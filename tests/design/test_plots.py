import matplotlib as mpl
from matplotlib.colors import to_hex

from lightsout.design.plots import figure
from lightsout.design.plots.panels import panels
from lightsout.design.style import ACCENT


def test_a_plot_has_the_workbenchs_look_and_leaves_matplotlibs_settings_alone():
    with mpl.rc_context():
        mpl.rcdefaults()
        before = dict(mpl.rcParams)
        plot, axes = figure("From $1 to $2_")
        (line,) = axes.plot([1, 2])
        axes.set(title="Also $1 to $2_")
        assert plot.png().startswith(b"\x89PNG")
        assert dict(mpl.rcParams) == before
    assert (to_hex(line.get_color()), axes.get_title("left")) == (ACCENT, "Also $1 to $2_")


def test_panels_share_one_key_and_spare_ones_are_hidden():
    plot, drawn = panels("Three", [("a", "up"), ("b", "up"), ("c", "down")], 2)
    for axes, label in drawn:
        axes.plot([0.005, 0.015], label=label)
    assert [text.get_text() for text in plot.with_key().legends[0].texts] == ["up", "down"]
    assert [axes.axison for axes in plot.axes] == [True, True, True, False]
    axes.show_percent()
    assert {"0.6%", "1%"} <= {label.get_text() for label in axes.get_yticklabels()}
