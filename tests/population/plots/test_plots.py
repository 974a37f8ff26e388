import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.text import Text

from population import InputError, simulate
from population.plots import (
    plot_curves,
    plot_families,
    plot_pairs,
    plot_scores,
    plot_tail,
    plot_use,
    print_size,
)
from population.plots.style import line_styles
from population.speech import Zipf


@pytest.fixture(scope="module")
def results():
    return [simulate(name, size=2560, seed=1, max_inputs=5000) for name in ("tla", "sstl", "vl")]


def texts(ax):
    found = ax.figure.findobj(Text)
    return " ".join(" ".join(each.get_text().split()) for each in found if each.get_visible())


def test_a_curve_plot_shows_the_curve_the_score_and_the_fate_of_all(results):
    result, ax = results[0], plt.subplots()[1]
    assert result.plot(ax=ax) is ax
    assert list(ax.lines[0].get_ydata()[:50]) == list(result.curve["fraction"][:50])
    assert [result.score().value, 0.99] in [line.get_xydata()[0].tolist() for line in ax.lines]
    assert (ax.get_xscale(), ax.get_ylabel()) == ("linear", "Converged, of learners not trapped")
    converged, trapped, unfinished = result.shares
    bars = [bar.get_width() for bar in ax.figure.axes[1].patches]
    assert bars == pytest.approx([converged, unfinished, trapped])


def test_among_all_the_curve_ends_at_the_share_that_converged(results):
    noisy = simulate("tla", size=100, seed=1, noise=0.01, max_inputs=50)
    for ax in (plot_curves(results[0], among="all"), plot_curves([results[0], noisy])):
        assert ax.get_ylabel() == "Converged, of all learners"
        assert ax.lines[0].get_ydata().max() == pytest.approx(results[0].shares.converged, abs=0.01)
        assert "TLA: never" in texts(ax)
    with pytest.raises(InputError, match="among all"):
        plot_curves(noisy, among="untrapped")


def test_a_wide_range_gets_a_log_axis_and_a_score_past_the_cap_has_no_false_bound(results):
    ax = plot_curves(results)
    assert ax.get_xscale() == "symlog"
    assert "VL rate=0.1: not reached" in texts(ax)
    (hollow,) = (line for line in plot_scores(results).lines if line.get_fillstyle() == "none")
    assert hollow.get_xdata()[0] == results[2].score().low < 5000


def test_the_tail_is_what_the_curve_leaves_on_a_log_axis(results):
    ax = plot_tail(results[0])
    assert ax.get_yscale() == "log"
    assert ax.lines[0].get_ydata()[:50] == pytest.approx(1 - results[0].counts.fraction[:50])


def test_use_is_of_all_learners(results):
    lines = plot_use(results).lines
    assert lines[0].get_ydata()[-1] == pytest.approx(results[0].shares.converged)
    assert list(lines[2].get_ydata()) == list(results[2].use_curve["use"])


def test_each_family_has_a_panel_with_its_own_curves(results):
    figure = plot_families(results, ["a", "b", "a"]).figure
    panels = {ax.get_title(loc="left"): ax for ax in figure.axes}
    assert [len(panels[name].collections) >= n for name, n in (("a", 2), ("b", 1))] == [True] * 2
    assert list(panels["b"].lines[0].get_ydata()[:9]) == list(results[1].counts.fraction[:9])


@pytest.mark.parametrize(("columns", "inches"), [(1, 3.4), (2, 7.0)])
@pytest.mark.parametrize("plot", [plot_curves, plot_tail, plot_use, plot_scores])
def test_at_print_size_no_text_leaves_the_figure(results, plot, columns, inches):
    with print_size(columns):
        figure = plot(results).figure
        figure.canvas.draw()
        box = figure.get_tightbbox()
    assert figure.get_figwidth() == inches
    assert -0.02 < box.x0 < box.x1 < inches + 0.02


def test_lines_differ_without_their_colours():
    looks = line_styles(24)
    assert len({(str(look["linestyle"]), look["marker"]) for look in looks}) == 24


def test_grammars_are_shown_by_the_names_that_were_given():
    result = simulate("tla", "gw8", target=["german", "L5"], size=64, seed=1)
    assert "target g001 (german) g010 (L5)" in texts(result.plot())
    assert [each.get_text() for each in plot_pairs(result).get_xticklabels()] == [
        "g001 german",
        "g010 L5",
    ]


def test_the_heat_map_has_starts_down_and_targets_across(results):
    cells = plot_pairs(results[0], measure="trapped").images[0].get_array()
    assert (cells[0b0101, 0b0100], cells[0b0100, 0b0101]) == (1, 0)
    assert plot_pairs(results[1]).images[0].get_array().shape == (1, 16)


def test_scores_and_an_input_preview(results):
    assert [t.get_text() for t in plot_scores(results).get_yticklabels()] == [
        r.label for r in results
    ]
    assert np.sum([bar.get_width() for bar in Zipf().plot("english").patches]) == pytest.approx(1)


def test_a_population_that_is_wholly_trapped_still_plots():
    result = simulate("tla", target="0100", start="0101", size=5)
    assert "TLA: never" in texts(result.plot())
    plot_scores([result]).figure.canvas.draw()
