import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

import ripplekb_analysis as rk
from ripplekb_analysis.estimators.significance import holm_levels
from tests.estimators.frames import awkward_scores, ends, frame, recalls
from tests.studies import five_sentence_item, write_study


def p_value(differences, sources=None):
    gaps = np.asarray(differences, float)
    scores = frame(sources=sources, a=gaps.clip(min=0), b=(-gaps).clip(min=0))
    return rk.compare(scores, n_resamples=100)["p_value"][0]


def test_hand_worked_pair():
    row = rk.compare(frame(a=[1, 0.75, 0.5, 0.25], b=[0.25, 0.25, 0.5, 0.5])).iloc[0]
    assert list(row[["system", "baseline", "wins", "ties", "losses"]]) == ["a", "b", 2, 1, 1]
    assert row["estimate"] == 0.25
    assert row["p_value"] == pytest.approx(4 / 8)  # ±3 ±2 ±1 is at least 4 in size four ways


@pytest.mark.parametrize(
    ("wins", "losses"), [(1, 0), (6, 0), (3, 3), (4, 5), (12, 25), (300, 2), (5100, 4900)]
)
def test_binary_data_give_the_exact_mcnemar_test(wins, losses):
    expected = mcnemar([[7, wins], [losses, 0]], exact=True).pvalue
    assert p_value([1] * wins + [-1] * losses + [0] * 7) == pytest.approx(expected, rel=1e-8, abs=0)


@pytest.mark.parametrize("seed", range(8))
def test_small_samples_equal_scipys_full_enumeration(seed):
    rng = np.random.default_rng(seed)
    gaps = rng.uniform(-0.4, 0.8, 24) if seed % 2 else recalls(24, 0.8, seed) - recalls(24, 0.6, 9)
    sources = rng.integers(12, size=24)
    exact = stats.permutation_test(
        (np.bincount(sources, gaps).round(14),),
        np.sum,
        permutation_type="samples",
        n_resamples=np.inf,
    )
    assert p_value(gaps, sources) == pytest.approx(exact.pvalue, abs=1e-3 * (seed % 2 == 0) + 1e-12)


@pytest.mark.parametrize("n", [40, 150, 900])
@pytest.mark.parametrize("kind", ["recall", "continuous", "two outliers"])
def test_larger_samples_agree_with_random_sign_flips(kind, n):
    rng = np.random.default_rng(n)
    gaps = {
        "recall": recalls(n, 0.7, 1) - recalls(n, 0.7 - 0.3 / n**0.5, 2),
        "continuous": rng.uniform(-0.5, 0.5 + 1 / n**0.5, n),
        "two outliers": np.r_[0.9, 0.8, rng.normal(0.002 / n**0.5, 0.001, n - 2)],
    }[kind]
    flipped = (2 * rng.integers(2, size=(20_000, n), dtype=np.int8) - 1) @ gaps
    assert p_value(gaps) == pytest.approx(
        np.mean(abs(flipped) >= abs(gaps.sum()) - 1e-9), abs=0.012
    )


@pytest.mark.parametrize(("n", "gains"), [(60, 55), (3000, 1800), (20_000, 10_400)])
def test_far_tails_have_no_floor(n, gains):
    """Half of the differences are ±1 and half ±0.5, so the null is a sum of two binomials."""
    signs = np.where(np.arange(n) < gains, 1, -1)
    large = np.arange(n + 1)
    expected = (
        2 * stats.binom.pmf(large, n, 0.5) @ stats.binom.sf(3 * gains - 2 * large - 1, n, 0.5)
    )
    assert expected < 1e-12
    assert p_value(np.r_[signs, signs / 2]) == pytest.approx(expected, rel=0.01, abs=0)


def test_one_sided_continuous_differences_have_the_least_possible_p():
    assert p_value(np.random.default_rng(0).random(300)) == 2.0**-299


def test_identical_systems():
    values = recalls(50, 0.7)
    row = rk.compare(frame(a=values, b=values * 0.1 * 10)).iloc[0]
    assert list(row[["estimate", "ties", "p_value", "p_adjusted"]]) == [0, 50, 1, 1]
    assert row["conf_low"] == -row["conf_high"] < 0


def test_differences_that_cancel_leave_exactly_zero():
    row = rk.compare(frame(a=[0.1, 0.2, 0.0], b=[0.0, 0.0, 0.3])).iloc[0]
    assert (row["estimate"], row["p_value"]) == (0, 1)


def test_paired_percentile_agrees_with_scipy():
    ours, theirs = recalls(150, 0.8, 1), recalls(150, 0.7, 2)
    result = stats.bootstrap((ours - theirs,), np.mean, method="percentile", random_state=1)
    interval = ends(rk.compare(frame(a=ours, b=theirs), method="percentile"))[0]
    assert interval == pytest.approx(result.confidence_interval, abs=0.15 * result.standard_error)


def test_holm_agrees_with_statsmodels_within_each_metric_and_group():
    scores = awkward_scores(60, 2)
    scores["recall"] *= scores["system"].map({"a": 1, "b": 0.95, "c": 0.9, "d": 0.7}).astype(float)
    families = rk.compare(scores, by="partition", n_resamples=100).groupby(["partition", "metric"])
    assert list(families.size()) == [6] * 4
    for _, rows in families:
        expected = multipletests(rows["p_value"], method="holm")[1]
        assert list(rows["p_adjusted"]) == pytest.approx(expected)


@pytest.mark.parametrize("method", ["bounded", "percentile"])
@pytest.mark.parametrize("seed", range(6))
def test_swapping_mirrors_and_row_order_changes_no_bit(seed, method):
    scores = awkward_scores(900 if seed in (1, 2) else 30, seed)

    def run(rows, baseline):
        result = rk.compare(rows, baseline=baseline, method=method, n_resamples=300)
        return result[result["system"].isin(["a", "b"])].drop(columns="p_adjusted")

    one, other = run(scores, "a"), run(scores, "b")
    assert (ends(one) == -ends(other)[:, ::-1]).all()
    assert list(one["estimate"]) == list(-other["estimate"])
    assert (
        one[["p_value", "wins"]].to_numpy().tolist()
        == other[["p_value", "losses"]].to_numpy().tolist()
    )
    fewer = scores[scores["system"] < "c"].sample(frac=1, random_state=0)
    assert_frame_equal(run(fewer, "a"), one, check_exact=True)


def test_pairs_use_shared_items_and_skip_the_rest():
    scores = frame(a=[1] * 8, b=[0] * 6 + [np.nan])
    scores = pd.concat([scores, frame(c=[1]).assign(item_id="elsewhere")])
    rows = rk.compare(scores)
    assert list(rows["n_items"]) == [6, 0, 0]
    assert rows["p_adjusted"][0] == 2 / 64  # a family of one
    assert rows.loc[1:, ["estimate", "p_value", "p_adjusted"]].isna().all(axis=None)


def test_scripted_systems_stay_out_of_the_real_family():
    real = frame(a=[1] * 8, b=[0] * 8).assign(scripted=False)
    scores = pd.concat([real, frame(A=[0.5] * 8, x=[0.2] * 8).assign(scripted=True)])
    rows = rk.compare(scores)
    assert list(rows["system"] + rows["baseline"]) == ["ab", "Ax"]
    assert_frame_equal(rows[:1], rk.compare(real))
    against = rk.compare(scores, baseline="b")
    assert dict(zip(against["system"], against["p_adjusted"] * 128, strict=True)) == {
        "a": 1,
        "A": 2,
        "x": 2,
    }
    assert list(against["scripted"]) == [False, True, True]
    assert not against["baseline_scripted"].any()


def test_one_system_has_no_pairs():
    rows = rk.compare(frame(a=[0, 1]))
    assert rows.empty
    assert " ".join(rows.columns[:11]) == (
        "system baseline metric estimate conf_low conf_high wins ties losses p_value p_adjusted"
    )


def test_a_test_that_rejects_on_skewed_differences_is_no_finding():
    """Slightly better on all twenty items: one unreadable reply in the next twenty undoes it."""
    row = rk.compare(frame(a=[0.92] * 20, b=[0.9] * 20)).iloc[0]
    assert row["p_adjusted"] == 2 / 2**20 and row["conf_low"] < 0 and not row["finding"]
    assert rk.compare(frame(a=[0.9] * 20, b=[0.4] * 20))["finding"][0]


def test_an_interval_that_excludes_zero_is_no_finding_either():
    row = rk.compare(frame(a=[1] * 6, b=[0] * 6, c=[0] * 6)).iloc[0]
    assert row["conf_low"] > 0 and row["p_adjusted"] == 3 / 32 and not row["finding"]


def test_token_counts_compare_without_bounds_and_give_no_finding():
    ours, theirs = np.random.default_rng(0).normal([[556], [500]], 20, (2, 60)).round()
    row = rk.compare(frame("input_tokens", a=ours, b=theirs), metrics="input_tokens").iloc[0]
    expected = stats.ttest_rel(ours, theirs).confidence_interval()
    assert [row["conf_low"], row["conf_high"]] == pytest.approx(expected)
    assert row["method"] == "t" and row["p_adjusted"] < 1e-9 and not row["finding"]


def test_could_reject_counts_the_sources_that_disagree():
    def could(wins, losses, **more):
        a, b = [1] * wins + [0] * (20 - wins), [0] * (20 - losses) + [1] * losses
        return rk.compare(frame(a=a, b=b, **more))["could_reject"][0]

    assert could(3, 3) and not could(5, 0)  # at best 2/64 and 2/32
    assert not could(3, 3, c=[0] * 20)  # 2/64 is above 0.05 / 3
    assert not could(6, 6, sources=np.arange(20) // 3)


@pytest.mark.parametrize("seed", range(20))
def test_holm_levels_are_where_statsmodels_stops_rejecting(seed):
    p_values = np.random.default_rng(seed).random(5) ** 2 / 10
    for row, level in enumerate(holm_levels(p_values, np.zeros(5), 0.05)):
        for factor in (0.999, 1.001):
            changed = np.where(np.arange(5) == row, level * factor, p_values)
            assert multipletests(changed, method="holm")[0][row] == (factor < 1)


def test_absent_lines_are_counted_and_a_partial_run_is_paired_on_its_items(tmp_path):
    items = [five_sentence_item(str(at)) for at in range(20)]
    lines = [{"item_id": str(at), "ranking": list("ABC")} for at in range(20)]
    runs = {"gappy": lines[:19], "partial": lines[:8], "whole": lines}
    scores = rk.score(rk.load(write_study(tmp_path, items, runs)))
    counts = ["estimate", "n_items", "n_missing", "n_skipped"]
    means = rk.estimate(scores, metrics="complete")[counts]
    assert means.to_numpy().tolist() == [[0.95, 20, 1, 0], [1, 8, 0, 12], [1, 20, 0, 0]]
    pairs = rk.compare(scores, metrics="complete", baseline="partial")
    assert pairs[[*counts, "baseline_n_skipped"]].to_numpy().tolist() == [
        [0, 8, 1, 0, 12],
        [0, 8, 0, 0, 12],
    ]


def test_unknown_baseline():
    with pytest.raises(rk.InputError, match="unknown baseline 'c'; use one of: a, b"):
        rk.compare(frame(a=[0], b=[1]), baseline="c")
