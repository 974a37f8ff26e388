import matplotlib.pyplot as plt
import numpy as np
import pytest

from population import simulate
from population.plots import plot_curves, plot_pairs, plot_scores
from population.speech import Zipf


@pytest.fixture(scope="module")
def results():
    return [simulate(name, size=2560, seed=1, max_inputs=5000) for name in ("tla", "sstl", "vl")]


def test_a_curve_plot_shows_the_curve_the_score_and_the_trapped(results):
    result, ax = results[0], plt.subplots()[1]
    assert result.plot(ax=ax) is ax
    assert list(ax.lines[0].get_ydata()[:50]) == list(result.curve["fraction"][:50])
    assert [result.score().value, 0.99] in [line.get_xydata()[0].tolist() for line in ax.lines]
    assert f"{result.shares.trapped:.1%} trapped" in ax.get_legend().get_texts()[0].get_text()
    assert ax.get_xscale() == "linear"


def test_a_wide_range_gets_a_log_axis_and_the_unfinished_are_named(results):
    ax = plot_curves(results)
    assert ax.get_xscale() == "symlog"
    label = ax.get_legend().get_texts()[2].get_text()
    assert "> 5,000" in label
    assert "unfinished" in label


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
    assert "never" in result.plot().get_legend().get_texts()[0].get_text()
    plot_scores([result]).figure.canvas.draw()
