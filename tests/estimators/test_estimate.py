import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.proportion import proportion_confint

import ripplekb_analysis as rk
from ripplekb_analysis.estimators import count_interval, grouping
from ripplekb_analysis.options import MAX_RESAMPLES, METHODS
from tests.estimators.frames import awkward_scores, ends, frame, recalls

RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize(
    "values",
    [
        recalls(150, 0.7),
        recalls(1500, 0.9),
        np.r_[0.5, 0.5, np.zeros(1998)],
        RANDOM.beta(5, 1, 400),
        RANDOM.random(600) < 0.3,
    ],
    ids=["few sources", "many ties", "two rare events", "continuous", "binary"],
)
def test_percentile_agrees_with_scipy(values):
    ours = ends(rk.estimate(frame(a=values), method="percentile"))[0]
    theirs = stats.bootstrap((values,), np.mean, method="percentile", random_state=1, batch=500)
    assert ours == pytest.approx(theirs.confidence_interval, abs=0.15 * theirs.standard_error)


@pytest.mark.parametrize("n_items", [90, 2400])
def test_percentile_with_shared_sources_agrees_with_scipy(n_items):
    sources = np.random.default_rng(0).integers(n_items // 2, size=n_items)
    values = (sources % 5 < 2) * 1.0
    table = pd.Series(values).groupby(sources).agg(["sum", "size"])
    theirs = stats.bootstrap(
        (table["sum"], table["size"]),
        lambda total, size, axis: total.sum(axis) / size.sum(axis),
        paired=True,
        method="percentile",
        random_state=1,
        batch=500,
    )
    ours = ends(rk.estimate(frame(sources=sources, a=values), method="percentile"))[0]
    assert ours == pytest.approx(theirs.confidence_interval, abs=0.15 * theirs.standard_error)


@pytest.mark.parametrize("values", [recalls(30, 0.97), np.resize([1, 1, 1, 0.5, 0.75], 400)])
def test_bounded_is_a_dirichlet_mean_with_a_pseudo_source(values):
    weights = np.random.default_rng(2).dirichlet(np.ones(len(values) + 1), 20_000)
    draws = weights[:, 1:] @ values + weights[:, 0] * (np.arange(20_000) % 2)
    ours = ends(rk.estimate(frame(a=values), n_resamples=50_001))[0]
    assert ours == pytest.approx(np.quantile(draws, [0.025, 0.975]), abs=0.1 * draws.std())


@pytest.mark.parametrize("seed", [0, 1, 99])
def test_published_completion_intervals(seed):
    published = {2: (0, 3), 30: (14, 27), 20: (8, 19), 80: (45, 61)}
    published |= {98: (57, 73), 123: (76, 88), 74: (41, 57), 0: (0, 0)}
    for count, interval in published.items():
        scores = frame("complete", a=np.arange(150) < count)
        ours = ends(rk.estimate(scores, method="percentile", seed=seed))[0]
        assert tuple((100 * ours).round()) == interval


@pytest.mark.parametrize("level", [0.1, 0.95, 0.9999])
@pytest.mark.parametrize(("count", "n"), [(1, 2), (1, 30), (29, 30), (80, 150), (3, 10**6)])
def test_count_intervals_agree_with_scipy_and_statsmodels(count, n, level):
    def interval(method):
        return count_interval(count, n, method=method, confidence_level=level)

    tails = [(1 - level) / 2, (1 + level) / 2]
    mixture = (stats.beta(count, n - count + 1), stats.beta(count + 1, n - count))
    assert sum(beta.cdf(interval("bounded")) for beta in mixture) / 2 == pytest.approx(tails)
    assert interval("percentile") == pytest.approx(stats.binom.ppf(tails, n, count / n) / n)
    assert interval("wilson") == pytest.approx(proportion_confint(count, n, 1 - level, "wilson"))


def test_default_interval_has_width_at_the_bounds():
    rows = rk.estimate(frame(none=[0] * 150, whole=[1] * 150))
    edge = 0.05 ** (1 / 150)
    assert ends(rows).ravel() == pytest.approx([0, 1 - edge, edge, 1])


@pytest.mark.parametrize("method", METHODS)
def test_exact_intervals_ignore_seed_and_resamples(method):
    scores = frame("complete", a=np.arange(40) < 7)
    again = rk.estimate(scores, method=method, seed=5, n_resamples=100)
    assert_frame_equal(rk.estimate(scores, method=method), again, check_exact=True)


def test_seed_moves_a_resampled_interval():
    scores = frame(a=recalls(50, 0.6))
    assert (ends(rk.estimate(scores)) != ends(rk.estimate(scores, seed=1))).all()


def test_wilson_gives_way_where_it_does_not_apply():
    rows = rk.estimate(frame(a=[0, 1, 1], b=[0.5, 1, 1]), method="wilson")
    assert list(rows["method"]) == ["wilson", "bounded"]
    shared = frame(sources=["x", "x", "y"], a=[0, 1, 1])
    assert rk.estimate(shared, method="wilson")["method"][0] == "bounded"


@pytest.mark.parametrize("values", [recalls(20, 0.6), np.arange(20) < 5])
def test_copies_within_a_source_add_no_precision(values):
    copied = rk.estimate(frame(sources=np.arange(80) // 4, a=np.repeat(values, 4)))
    assert ends(copied) == pytest.approx(ends(rk.estimate(frame(a=values))))
    assert copied["n_items"][0] == 80


def test_repeats_are_averaged_first():
    scores = pd.DataFrame(
        {
            "system": "a",
            "item_id": ["y", "x", "x", "x"],
            "repeat": [0, 0, 1, 2],
            "recall": [0, 1, 1, 0.25],
            "copy_exact": [np.nan, 1, np.nan, 0],
            "status": ["fenced", "ok", "ok", "empty"],
        }
    )
    rows = rk.estimate(scores, metrics=["recall", "copy_exact"])
    assert rows[["estimate", "n_items"]].to_numpy().tolist() == [[0.375, 2], [0.5, 1]]
    assert rows["n_readable"][0] == pytest.approx(2 / 3, abs=1e-6)


@pytest.mark.parametrize("method", ["bounded", "percentile"])
@pytest.mark.parametrize("seed", range(6))
def test_row_order_and_other_systems_change_no_bit(seed, method):
    scores = awkward_scores(900 if seed in (1, 2) else 40, seed)

    def run(rows, **more):
        return rk.estimate(rows, method=method, n_resamples=500, **more)

    whole = run(scores)
    assert_frame_equal(run(scores.sample(frac=1, random_state=0)), whole, check_exact=True)
    alone = run(scores[scores["system"] == "c"])
    assert_frame_equal(alone, whole.query("system == 'c'").reset_index(drop=True), check_exact=True)
    grouped = run(scores, by="partition").query("partition == 'report'")
    assert (ends(grouped) == ends(run(scores.query("partition == 'report'")))).all()


def test_parsers_and_budgets_are_never_pooled():
    scores = pd.concat(
        frame(a=[value] * 3).assign(parser=parser, budget=budget, cutoff=cutoff)
        for value, parser, budget, cutoff in [
            (0.1, "strict", 2.0, [8, 10, 12]),
            (0.2, "strict", np.nan, 5),
            (0.3, "strict", np.nan, 10),
            (0.4, "unfence", 2.0, [8, 10, 12]),
        ]
    )
    rows = rk.estimate(scores)[["estimate", "parser", "budget", "k"]].fillna(0)
    assert rows.to_numpy().tolist() == [
        [0.1, "strict", 2, 0],
        [0.2, "strict", 0, 5],
        [0.3, "strict", 0, 10],
        [0.4, "unfence", 2, 0],
    ]


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_missing_group_values_form_a_group(dtype):
    scores = frame(a=[0, 1, 0.5, 0.5]).assign(kind=pd.Series(["y", None, None, "x"], dtype=dtype))
    rows = rk.estimate(scores, by="kind")
    assert rows["kind"].isna().tolist() == [False, False, True]
    assert rows[["estimate", "n_items"]].to_numpy().tolist() == [[0.5, 1], [0, 1], [0.75, 2]]


def test_columns_and_order():
    scores = frame(b=[0, 1, 1], a=[1, 1, 0]).assign(partition=["x", "report", "selection"] * 2)
    before = scores.copy()
    rows = rk.estimate(scores, by="partition")
    assert " ".join(rows.columns[:8]) == (
        "system partition metric estimate conf_low conf_high n_items method"
    )
    assert list(rows["system"]) == list("aaabbb")
    assert list(rows["partition"][:3]) == ["selection", "report", "x"]
    assert_frame_equal(scores, before)


@pytest.mark.parametrize(
    "convert",
    [
        lambda scores: scores.convert_dtypes(),
        lambda scores: scores.convert_dtypes(dtype_backend="pyarrow"),
        lambda scores: scores.astype(object),
        lambda scores: scores.astype({"system": "category", "item_id": "category"}),
        lambda scores: scores.astype({"item_id": int}),
    ],
)
def test_dtypes_change_nothing(convert):
    scores = awkward_scores(20, 1).assign(budget=2.0, cutoff=8, scripted=False)
    for verb, columns in ((rk.estimate, ["item_set", "n_readable"]), (rk.compare, ["p_value"])):
        plain, converted = (verb(rows, n_resamples=200) for rows in (scores, convert(scores)))
        assert_frame_equal(
            *(rows[["estimate", "conf_low", *columns]] for rows in (plain, converted))
        )


def test_item_set_tells_which_systems_cover_the_same_items():
    sets = rk.estimate(frame(a=[0, 1, 1], b=[1, 1, 1], c=[1, 1]))["item_set"]
    assert sets[0] == sets[1] != sets[2]


def test_undefined_metric_and_empty_frame():
    scores = frame(a=[np.nan, np.nan])
    row = rk.estimate(scores).iloc[0]
    assert row["n_items"] == 0 and row[["estimate", "conf_low", "conf_high"]].isna().all()
    assert list(rk.estimate(scores[:0])) == list(rk.estimate(scores))


def test_missing_source_is_the_item_itself():
    values = recalls(6, 0.5)
    gaps = frame(sources=["s", "s", None, None, None, None], a=values)
    named = frame(sources=list("ssabcd"), a=values)
    assert (ends(rk.estimate(gaps)) == ends(rk.estimate(named))).all()


@pytest.mark.parametrize("scale", [1e-9, 100])
def test_bounds_rescale_the_interval(scale):
    values = recalls(30, 0.8)
    scaled = rk.estimate(frame("x", a=values * scale), metrics="x", bounds={"x": (0, scale)})
    assert ends(scaled) / scale == pytest.approx(ends(rk.estimate(frame(a=values))))


def test_an_infinite_bound_gives_students_interval():
    tokens = RANDOM.lognormal(6, 0.5, 40).round()
    row = rk.estimate(frame("output_tokens", a=tokens), metrics="output_tokens").iloc[0]
    expected = stats.ttest_1samp(tokens, 0).confidence_interval()
    assert (row["method"], row["conf_low"], row["conf_high"]) == (
        "t",
        *map(pytest.approx, expected),
    )
    one = rk.estimate(frame("x", a=[5]), metrics="x", bounds={"x": (0, np.inf)})
    assert ends(one).tolist() == [[0, np.inf]]


def test_students_interval_is_clustered_as_statsmodels_does():
    rng = np.random.default_rng(1)
    sources = rng.integers(12, size=60)
    values = rng.normal(0, 50, 12)[sources] + rng.normal(0, 10, 60)
    fit = OLS(values, np.ones(60)).fit(cov_type="cluster", cov_kwds={"groups": sources}, use_t=True)
    ours = rk.estimate(frame("x", sources, a=values), metrics="x", bounds={"x": (-np.inf, np.inf)})
    assert ends(ours) == pytest.approx(fit.conf_int())


def test_the_grouping_is_found_by_name():
    scores = frame(a=[0, 1]).assign(**{"size, in words": 3, "size": 1, "partition": "x"})
    rows = rk.estimate(scores, by=["size, in words", "partition"])
    assert grouping(rows[rows.columns[::-1]]) == ["size, in words", "partition"]
    assert grouping(rk.estimate(scores)) == []


def test_a_recall_column_with_no_value_is_left_out():
    assert list(rk.estimate(frame("complete", a=[0, 1]).assign(recall=np.nan))["metric"]) == [
        "complete"
    ]


GOOD = frame(a=[0, 1])


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        (pd.concat([GOOD, GOOD]), {}, "two rows for item 'i0'"),
        (pd.concat([GOOD, GOOD]).assign(repeat=0), {}, "two rows"),
        (GOOD.assign(item_id=[7, "7"]), {}, "two rows"),
        (frame(a=[0, 85]), {}, "recall is 85 for system 'a' on item 'i1'"),
        (frame(a=[0, -np.inf]), {}, "infinite values"),
        (GOOD.assign(recall=["low", "high"]), {}, "not numeric"),
        (GOOD.assign(system=["a", None]), {}, "system is empty in row 1"),
        (GOOD.assign(item_id=[None, "x"]), {}, "item_id is empty in row 0"),
        (GOOD.assign(scripted="no"), {}, "True or False"),
        (GOOD.drop(columns="item_id"), {}, "no 'item_id' column"),
        (GOOD.drop(columns="recall"), {}, "no metric"),
        (frame(a=[0], b=[1]).assign(source_id=["x", "y"]), {}, "more than one source_id"),
        (GOOD, {"metrics": "recal"}, "unknown metric 'recal'"),
        (GOOD, {"by": "partition"}, "unknown column 'partition'"),
        (GOOD, {"by": "recall"}, "both a metric"),
        (GOOD.assign(method="x"), {"by": "method"}, "a column of the result"),
        (GOOD, {"bounds": {"recall": (1, 0)}}, "low first"),
        (GOOD, {"confidence_level": 95}, "confidence_level"),
        ("scores.csv", {}, "must be a DataFrame"),
    ],
)
def test_bad_input(scores, options, message):
    with pytest.raises(rk.InputError, match=message):
        rk.estimate(scores, **options)


def test_memory_is_bounded_at_the_most_resamples():
    scores = frame(**{f"s{at}": recalls(12, 0.6, at) for at in range(24)})
    tracemalloc.start()
    rk.estimate(scores, n_resamples=MAX_RESAMPLES)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 120e6  # all draws at once would take 192 MB


def test_default_path_imports_neither_scipy_nor_statsmodels():
    code = """
import sys, pandas, ripplekb_analysis as rk
scores = pandas.DataFrame({"system": [*"aabb"], "item_id": [*"xyxy"], "recall": [0, 1, 0.5, 0.2]})
rk.estimate(scores), rk.compare(scores)
sys.exit("scipy" in sys.modules or "statsmodels" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
