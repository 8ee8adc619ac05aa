"""What the figures draw, and that their labels can be read."""

import re
from inspect import signature
from io import BytesIO
from itertools import combinations, product

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text

import ripplekb_analysis as rk
from ripplekb_analysis.views.render import lettering
from ripplekb_analysis.views.render.picture import take_picture
from ripplekb_analysis.views.render.titles import caption_of
from tests.views.catalogue import AWKWARD_LABELS, estimates, marked_results, names_in
from tests.views.test_table import LONG_NAMES


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def row_names(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


def direct_labels(ax):
    return [text for text in ax.texts if text.get_gid() == "direct-label"]


def legend_of(ax):
    return ax.get_legend().get_texts() if ax.get_legend() else []


def check_labels_are_clear(*axes):
    """Every text is inside the figure, and touches no other."""
    figure = axes[0].figure.figure
    figure.draw_without_rendering()
    texts = []
    for ax in axes:
        for axis in (ax.xaxis, ax.yaxis):
            low, high = sorted(axis.get_view_interval())
            ticks = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=True)
            texts += [axis.label, *(text for at, text in ticks if low <= at <= high)]
        texts += [ax.title, *ax.texts, *legend_of(ax)]
    boxes = [(text, text.get_window_extent().padded(-0.5)) for text in texts if text.get_text()]
    for text, box in boxes:
        assert figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1), text
    for (one, box), (other, other_box) in combinations(boxes, 2):
        assert not box.overlaps(other_box), (one, other)


def curve_of(frame):
    return pd.concat([frame, frame.assign(budget=3.0, estimate=1.0)])


def systems(names, spread=0.4):
    values = np.random.default_rng(0).uniform(0.55 - spread, 0.55 + spread, (len(names), 2))
    return estimates(*((name, *pair) for name, pair in zip(names, values, strict=True)))


def pairs_of(frame):
    scores = frame.query("metric == 'complete'")[["system", "metric", "estimate"]]
    pairs = scores.merge(scores.set_axis(["baseline", "metric", "other"], axis=1))
    pairs = pairs.query("system < baseline").eval("estimate = estimate - other")
    return pairs.drop(columns="other").assign(
        conf_low=-1, conf_high=1, p_adjusted=0.5, finding=pairs["estimate"].abs() > 0.25
    )


KINDS = {
    "intervals": lambda frame: frame,
    "recall_against_completion": lambda frame: frame,
    "budget_curve": curve_of,
    "comparisons": pairs_of,
}


def draw(kind, frame, **keywords):
    return getattr(rk.plots, kind)(KINDS[kind](frame), **keywords)


@pytest.mark.parametrize("name", names_in(rk.plots))
def test_every_figure_is_whole_and_fit_for_a_paper(name):
    study, frames = marked_results()
    if name not in frames:
        pytest.skip("the marked study cannot answer this question")
    frame, before = frames[name].copy(), mpl.rcParams.copy()
    plot = getattr(rk.plots, name)
    ax = plot(frame, study=study)
    check_labels_are_clear(ax)
    texts = [text for text in ax.figure.findobj(Text) if text.get_text()]
    assert not any("s04" in text.get_text() or "nan" in text.get_text().split() for text in texts)
    assert min(text.get_fontsize() for text in texts) >= 7
    assert round(ax.figure.get_figwidth() * 72.27) in (219, 455)
    assert caption_of(ax).title and not ax.get_title()
    assert "title" in signature(plot).parameters
    pd.testing.assert_frame_equal(frame, frames[name])
    assert not {key for key in before if key != "backend" and before[key] != mpl.rcParams[key]}


@pytest.mark.parametrize("kind", KINDS)
def test_a_plot_is_an_ordinary_axes(kind):
    frame = systems(LONG_NAMES[:5])
    ax = draw(kind, frame)
    ax.set_title("Completion on our own items")
    check_labels_are_clear(ax)
    for size in [(7, 3.5), (3.3, 4)]:
        ax.figure.set_size_inches(size)
        check_labels_are_clear(ax)
    ax = draw(kind, frame, title="Costs $x^$")
    check_labels_are_clear(ax)
    assert ax.get_title() == caption_of(ax).title == "Costs $x^$"

    plt.close("all")
    for figure, n in [(Figure(), 1), (Figure((3.3, 3.3)), 1), (Figure((9, 4)), 2)]:
        axes = figure.subplots(1, n, squeeze=False)[0]
        assert all(draw(kind, frame, ax=ax) is ax for ax in axes)
        check_labels_are_clear(*axes)
    assert not plt.get_fignums()


def test_names_are_fitted_again_when_the_figure_changes_size():
    ax = draw("intervals", systems(LONG_NAMES))
    ax.figure.set_size_inches(3.3, 2.8)
    check_labels_are_clear(ax)
    assert len({*row_names(ax)}) == len(LONG_NAMES)
    ax.figure.set_size_inches(10, 4)
    assert {*row_names(ax)} == {*LONG_NAMES}


def test_a_heat_map_and_a_legend_are_fitted_again_too():
    ax = draw("comparisons", systems(LONG_NAMES[:8]))
    ax.figure.set_size_inches(3.3, 3)
    check_labels_are_clear(ax)
    assert len({*row_names(ax)}) == 8
    ax = draw("budget_curve", systems([f"a rather long name, number {n}" for n in range(10)]))
    ax.figure.set_size_inches(7, 2.5)
    check_labels_are_clear(ax)
    assert ax.get_position().height > 0.55


@pytest.mark.parametrize("loc", ["left", "center"])
@pytest.mark.parametrize("size", [None, (3.3, 4)])
def test_a_later_title_takes_the_room_that_it_needs(loc, size):
    ax = draw("intervals", systems(LONG_NAMES[:5]), title="Short" * (loc == "center"))
    if size:
        ax.figure.set_size_inches(size)
    title = ax.set_title("A much longer title, which has to wrap somewhere on its way", loc=loc)
    check_labels_are_clear(ax)
    box, whole = title.get_window_extent(), ax.figure.bbox
    assert whole.contains(*box.p0) and whole.contains(*box.p1) and box.width > 0.7 * whole.width


@pytest.mark.parametrize(
    ("kind", "names"),
    [("budget_curve", ["$x^$", "b"]), ("intervals", ["Complete-closure@2G", "Recall@2G"])],
)
def test_a_legend_of_your_own_finds_the_names_and_stays(kind, names):
    ax = draw(kind, estimates(("$x^$", 0.6, 0.7), ("b", 0.2, 0.9)))
    own = ax.legend(loc="lower right")
    ax.figure.set_size_inches(5, 3)
    ax.figure.draw_without_rendering()
    assert ax.get_legend() is own
    assert [text.get_text().replace("\\", "") for text in legend_of(ax)] == names


@pytest.mark.parametrize(("n_systems", "n_shown"), [(25, 25), (32, 32), (45, 33)])
def test_wrapped_names_never_make_a_figure_taller_than_a_page(n_systems, n_shown):
    names = [f"lab/some-long-model-name-{n}-instruct-v2" for n in range(n_systems)]
    ax = draw("intervals", systems(names))
    check_labels_are_clear(ax)
    assert ax.figure.get_figheight() < 8.5 and len(row_names(ax)) == n_shown
    assert (
        len(row_names(draw("intervals", systems(names), ax=Figure((7, 12)).subplots())))
        == n_systems
    )


@pytest.mark.parametrize("kind", KINDS)
def test_a_style_sets_colours_font_and_size(kind):
    with plt.style.context(["dark_background", {"font.family": "serif", "font.size": 12}]):
        ax = draw(kind, systems(LONG_NAMES[:4]))
        check_labels_are_clear(ax)
    for text in (ax.xaxis.label, ax.get_yticklabels()[1], *legend_of(ax)):
        assert (to_hex(text.get_color()), text.get_fontsize()) == ("#ffffff", 12)
        assert text.get_fontfamily() == ["serif"]


@given(st.sets(st.text("ab1/-_ ", min_size=1, max_size=70).map(str.strip), min_size=1, max_size=8))
@settings(derandomize=True, deadline=None, max_examples=60)
def test_shortened_names_stay_distinct(names):
    shown = lettering.fitted(names, 70, 7, 2)
    assert len({*shown.values()}) == len(names)
    assert all(lettering.width(text, 7) < 90 for text in shown.values())


def test_a_long_name_keeps_what_tells_it_apart_and_its_marks():
    shown = lettering.fitted([f"{name} (scripted) †" for name in LONG_NAMES], 100, 7, 2).values()
    for n, text in enumerate(shown):
        assert f"{n}B" in text and text.replace("\n", " ").endswith("(scripted) †")


def test_names_that_differ_in_several_parts_keep_each_of_them():
    parts = [*product(["Llama", "Mixtral"], ["8B", "70B"], ["fp8", "bf16"])]
    names = [f"some-lab/{a}-Large-{b}-Instruct-2025-04-14_{c}_few-shot" for a, b, c in parts]
    for own, text in zip(parts, lettering.fitted(names, 90, 7).values(), strict=True):
        assert all(part in text for part in own), text


@pytest.mark.filterwarnings("error::UserWarning")  # as a missing glyph is
@pytest.mark.parametrize("kind", KINDS)
def test_no_script_is_drawn_as_empty_boxes(kind):
    names = ["通义千问", "모델", "Модель", "نموذج", "मॉडल", "a\U000f0000"]
    ax = draw(kind, systems(names))
    assert take_picture(ax.figure, pdf=True).pdf
    assert "a[U+F0000]" in {text.get_text() for text in ax.figure.findobj(Text)}


def test_pdfs_embed_type_42_fonts_and_are_the_same_each_time():
    frame, own = systems(["a", "b †"]), BytesIO()
    first, second = (take_picture(draw("intervals", frame).figure, pdf=True) for _ in "12")
    draw("intervals", frame).figure.savefig(own, format="pdf")
    for pdf in (first.pdf, own.getvalue()):
        assert b"/FontFile2" in pdf and b"/Type3" not in pdf
    assert first == second and first.title == "Computed scores" and not first.wide


@pytest.mark.parametrize("kind", KINDS)
def test_two_hundred_systems_fit_a_page_and_the_rest_are_counted(kind):
    ax = draw(kind, systems([f"model-{n}" for n in range(200)]))
    check_labels_are_clear(ax)
    assert ax.figure.get_figheight() < 8.5
    assert any("CSV" in text.get_text() for text in ax.figure.findobj(Text))


def test_fifty_partitions_fit_a_page():
    frame = pd.concat(systems("abc").assign(partition=f"p{n}") for n in range(50))
    for ax in (rk.plots.partitions(frame), rk.plots.intervals(frame)):
        check_labels_are_clear(ax)
        assert ax.figure.get_figheight() < 8.5
        assert re.search(r"the first \d+ of 150 rows", str(caption_of(ax)))


def test_intervals_are_those_of_the_table():
    frame = estimates(("low", 0.2, 0.9), ("high", 0.6, 0.7), ("x", 1, 1, {"scripted": True}))
    ax = rk.plots.intervals(frame, chance=estimates(("chance", 0.01, 0.54), method="exact"))
    assert row_names(ax) == ["high", "low", "x (scripted)"]
    bars, points = ax.collections[:2]
    assert points.get_offsets()[:, 0].tolist() == [0.6, 0.2, 1]
    ends = [bar[:, 0] for bar in bars.get_segments()]
    np.testing.assert_allclose(ends, [[0.55, 0.65], [0.15, 0.25], [0.95, 1]])
    assert sorted(line.get_xdata()[0] for line in ax.lines) == [0.01, 0.54]


def test_a_system_keeps_its_colour_across_figures_and_selections():
    study, frames = marked_results()
    alone = frames["intervals"].query("system == 's02'")
    dot = rk.plots.intervals(alone, study=study.select(systems="s02")).collections[0]
    ax = rk.plots.budget_curve(frames["budget_curve"], study=study)
    lines = zip(legend_of(ax), ax.get_legend().legend_handles, strict=True)
    colours = {text.get_text(): to_hex(line.get_color()) for text, line in lines}
    assert colours[AWKWARD_LABELS[2]] == to_hex(dot.get_color()[0])
    assert len({*colours.values()}) >= len(study.systems)


@pytest.mark.parametrize("n_systems", [1, 12, 30])
@pytest.mark.parametrize("spread", [0, 0.4])
def test_labels_stay_apart_even_on_equal_scores(n_systems, spread):
    frame = systems([f"provider/model-{n}-instruct" for n in range(n_systems)], spread)
    ax = rk.plots.recall_against_completion(frame)
    assert len(direct_labels(ax)) == n_systems
    check_labels_are_clear(ax)
    check_labels_are_clear(draw("budget_curve", frame))


def test_a_curves_uneven_ticks_stay_apart():
    curve = pd.concat(systems("ab").assign(hops=hops) for hops in (0, 1, 2, 3, 200))
    check_labels_are_clear(rk.plots.recovery_by_hops(curve.query("metric == 'recall'")))


def test_a_change_of_order_is_ringed_where_the_lines_cross():
    curve = pd.concat(
        [estimates(("a", 0.1, 1), ("b", 0.3, 1)), estimates(("a", 0.9, 1), ("b", 0.3, 1), budget=4)]
    )
    ax = rk.plots.budget_curve(curve, changes=rk.diagnostics.order_changes(curve))
    np.testing.assert_allclose(ax.lines[-1].get_xydata(), [[2.5, 0.3]])


def test_the_heat_map_reads_row_minus_column():
    pairs = pd.DataFrame({"system": [*"aab"], "baseline": [*"bcc"], "metric": "complete"}).assign(
        estimate=[0.1, -0.2, -0.3],
        conf_low=-1,
        conf_high=1,
        p_adjusted=0.01,
        finding=[False, False, True],
    )
    ax = rk.plots.comparisons(pairs)
    assert row_names(ax) == ["c", "a", "b"]
    cells = {text.get_position(): text.get_text() for text in ax.texts}
    assert [cells[x, ax.get_yticks()[0]] for x in (1.5, 2.5)] == ["+20", "+30*"]


def test_the_published_figure_says_so_with_its_caveats():
    ax = rk.plots.published(rk.diagnostics.published())
    note = str(caption_of(ax))
    assert "(published)" in ax.get_xlabel()
    assert all(caveat in note for caveat in rk.diagnostics.PUBLISHED_CAVEATS)


def test_a_wrong_frame_or_metric_is_named_and_leaves_no_figure():
    with pytest.raises(rk.InputError, match=r"no column 'variant'.*diagnostics\.pinned"):
        rk.plots.pinned(estimates(("a", 0.1, 0.2)))
    with pytest.raises(rk.InputError, match="use one of: complete, recall"):
        rk.plots.budget_curve(estimates(("a", 0.1, 0.2)), metric="recal")
    assert not plt.get_fignums()
