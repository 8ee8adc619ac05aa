"""What follows from a rounded table, against simulated per-item scores and brute force."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, binomtest, ttest_rel
from statsmodels.stats.multitest import multipletests

import ripplekb_analysis as rk
from ripplekb_analysis import diagnostics
from tests.studies import five_sentence_item, reply, write_study

ENDS = ["estimate", "conf_low", "conf_high"]
N = 150


def simulated(seed):
    """Each system's recall by item, and the table of it, rounded as the post rounds."""
    rng = np.random.default_rng(seed)
    sizes, ease = rng.integers(4, 8, N), rng.normal(size=N)
    recalls, rows = {}, []
    for name in "abcde":
        skill = rng.normal(1, 1.5) + rng.uniform(-3, 3) * ease
        recalls[name] = recall = rng.binomial(sizes, 1 / (1 + np.exp(-skill))) / sizes
        rate = np.mean(recall == 1)
        ends = binom.ppf([0.025, 0.975], N, rate).clip(0) / N
        rows.append((name, "complete", rate, *(ends if 0 < rate < 1 else [rate] * 2)))
        means = rng.choice(recall, (2000, N)).mean(axis=1)
        rows.append((name, "recall", recall.mean(), *np.quantile(means, [0.025, 0.975])))
    table = pd.DataFrame(rows, columns=["system", "metric", *ENDS])
    return recalls, table.round(2).assign(n_items=N)


@cache
def mcnemar(wins, losses):
    return binomtest(wins, wins + losses).pvalue if wins + losses else 1.0


@pytest.mark.parametrize("seed", range(15))
def test_true_p_values_verdicts_and_partition_counts_lie_within_the_bounds(seed):
    recalls, table = simulated(seed)
    pairs = diagnostics.published_pairs(table)
    complete = pairs[pairs["metric"] == "complete"]
    true = []
    for row in complete.itertuples():
        ours, theirs = recalls[row.system] == 1, recalls[row.baseline] == 1
        true.append(mcnemar(int(sum(ours & ~theirs)), int(sum(theirs & ~ours))))
        assert row.p_low * (1 - 1e-9) <= true[-1] <= row.p_high * (1 + 1e-9)
    rejected = multipletests(true, method="holm")[0]
    assert rejected[complete["verdict"] == "differs"].all()
    assert not rejected[complete["verdict"] == "cannot differ"].any()
    for row in pairs.query("metric == 'recall' and verdict == 'differs'").itertuples():
        assert ttest_rel(recalls[row.system], recalls[row.baseline]).pvalue < 0.05

    splits = np.random.default_rng(seed).permuted(np.tile(np.arange(N), (500, 1)), axis=1)[:, :90]
    for row in diagnostics.published_partition(90, table).itertuples():
        recall = recalls[row.system]
        ordered = np.sort(recall == 1)
        assert row.low <= ordered[:90].mean() and ordered[-90:].mean() <= row.high
        rates, means = (recall == 1)[splits].mean(axis=1), recall[splits].mean(axis=1)
        assert np.mean((row.conf_low <= rates) & (rates <= row.conf_high)) > 0.92
        assert np.mean((row.recall_conf_low <= means) & (means <= row.recall_conf_high)) > 0.92


def test_the_bounds_on_completion_are_the_extremes_of_every_overlap():
    fits = diagnostics.published_intervals().set_index("system")
    counts = {
        system: [row["count"], *map(int, filter(None, row["other_counts"].split(",")))]
        for system, row in fits.iterrows()
    }
    for row in diagnostics.published_pairs().query("metric == 'complete'").itertuples():
        p_values = [
            mcnemar(a - both, b - both)
            for a, b in product(counts[row.system], counts[row.baseline])
            for both in range(max(a + b - N, 0), min(a, b) + 1)
        ]
        assert (row.p_low, row.p_high) == pytest.approx(
            (min(p_values), max(p_values)), rel=1e-9, abs=0
        )


def test_the_posts_pairs():
    pairs = diagnostics.published_pairs().set_index(["metric", "system", "baseline"]).sort_index()
    assert pairs.loc["recall", "verdict"].value_counts().to_dict() == {"differs": 21, "open": 7}
    assert pairs.at[("complete", "Claude Opus 5", "Random ordering"), "verdict"] == "cannot differ"
    rerank = pairs.loc["complete", "BM25 + embedding rerank", "BM25 on the edit"]
    assert (rerank["p_low"], round(rerank["p_high"], 2)) == (pytest.approx(2 / 2**10), 0.20)
    assert set(pairs["origin"]) == {"deduced"}


def test_on_all_items_the_bounds_close_on_the_counts():
    whole = diagnostics.published_partition(150).set_index("system")
    ends = 150 * whole.loc["Qwen3 32B", ["low", "conf_low", "conf_high", "high"]]
    assert ends.tolist() == pytest.approx([79, 79, 80, 80])


def test_the_prose_implies_the_hand_worked_bounds():
    bounds = diagnostics.published_implications()[["low", "high"]].to_numpy().ravel()
    # With a share p at 6/7 and the rest at 5/7, recall of 0.785 needs p = 0.495.
    assert bounds == pytest.approx([79 / 120, 80 / 120, 0.715 / 0.8, 0.725 / 0.8, 0.495, 1])


def test_a_table_of_one_system_or_one_metric_is_taken_and_left_unchanged():
    table = diagnostics.published().query("metric == 'complete'").drop(columns="post_hoc")
    before = table.copy()
    assert diagnostics.published_pairs(table.head(1)).empty
    assert len(diagnostics.published_pairs(table)) == 28
    assert diagnostics.published_partition(table=table)["recall_conf_low"].isna().all()
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda table: table.drop(columns="conf_low"), "no column 'conf_low'"),
        (lambda table: table.assign(**100 * table[ENDS]), "share from 0 to 1"),
        (lambda table: table.assign(estimate="20%"), "share from 0 to 1"),
        (lambda table: pd.concat([table, table]), "several rows"),
        (lambda table: table.assign(n_items=range(100, 116)), "one n_items"),
        (lambda table: table.assign(n_items=7), "no count of 7 items"),
    ],
)
def test_a_table_that_cannot_be_right_is_refused(spoil, message):
    with pytest.raises(rk.InputError, match=message):
        diagnostics.published_pairs(spoil(diagnostics.published()))


@pytest.mark.parametrize("n_items", [0, 151, 0.6, diagnostics.published()])
def test_a_partition_must_be_a_number_of_the_items(n_items):
    with pytest.raises(rk.InputError, match="n_items"):
        diagnostics.published_partition(n_items)


def study_like_opus(folder, n_best):
    """150 items of seven affected units, on which one system never lists the edited one."""
    items = [
        {"item_id": n, "partition": "report" if n < 90 else "selection", "affected": [*"abcdefg"]}
        for n in range(N)
    ]
    found = [6] * n_best + [5] * (144 - n_best) + [4] * 6
    run = [{"item_id": n, "ranking": [*"bcdefg"[:count]]} for n, count in enumerate(found)]
    toml = '[systems.mine]\npublished = "Claude Opus 5"\n'
    return rk.load(write_study(folder, items, {"mine": run}, toml))


def test_runs_that_round_to_a_published_row_reproduce_it_under_any_selection(tmp_path):
    # Recall is 833/1050 = 0.793, with a standard error of 0.0067.
    study = study_like_opus(tmp_path, 89).select(partitions="report")
    check = diagnostics.claims(study, budget=3).iloc[-1]
    assert check["claim"] == "Claude Opus 5: 0% (0–0), 0.79 (0.78–0.81)."
    assert check["computed"] == "mine, 150 items: 0% (0–0), 0.79 (0.78–0.81). 6 of 6 match."


def test_the_cell_that_differs_is_named(tmp_path):
    check = diagnostics.claims(study_like_opus(tmp_path, 85)).iloc[-1]
    assert check["n_cells_matched"] == 5
    assert check["computed"].endswith("5 of 6 match; not recall's high end.")


def test_claims_say_what_the_real_systems_show(tmp_path):
    items = [five_sentence_item(str(n)) for n in range(4)]
    lists = {"opus": ("BC", False), "bm25": ("ABC", True), "control": ("ABC", False)}
    runs = {
        name: [
            {"item_id": item["item_id"], "response": reply(item, ids, fenced and at > 0)}
            for at, item in enumerate(items)
        ]
        for name, (ids, fenced) in lists.items()
    }
    toml = (
        '[systems.opus]\npublished = "Claude Opus 5"\n'
        '[systems.bm25]\npublished = "BM25 on the edit"\n[systems.control]\nscripted = true\n'
    )
    claims = diagnostics.claims(rk.load(write_study(tmp_path, items, runs, toml)))
    assert claims["computed"].tolist()[:9] == [
        "Firm reversals: none.",
        "Recall +0.42, completion −25 pp; neither firm.",
        "Not run.",
        "Highest: 25% (bm25).",
        "Chance: recall 1.00, completion 100%.",
        "Lowest, when readable: 0% (opus).",
        "Most lost: 75 pp (bm25).",
        "Lowest: 100% (2 systems).",
        "BM25: 25%; see the audit.",
    ]


@pytest.mark.parametrize("columns", ["recall", "complete", "recall,complete"])
def test_a_bare_table_gets_what_it_can_support(tmp_path, columns):
    values = ",1" * len(columns.split(","))
    (tmp_path / "s.csv").write_text(f"system,item_id,{columns}\na,1{values}\nb,1{values}\n")
    claims = diagnostics.claims(rk.load(tmp_path / "s.csv"))
    assert claims["computed"][3] == "Highest: 100% (2 systems)."
    assert set(claims["computed"][4:8]) == {"This study cannot tell."}


def test_an_interval_of_another_kind_is_not_taken_for_the_posts():
    table = diagnostics.published().query("system == 'BM25 on the edit'")
    with pytest.raises(rk.InputError, match="must have a 95% interval"):
        diagnostics.published_pairs(table.assign(confidence_level=0.9))
    # Of 1,000 items, 195 to 205 round to 20%. Only a percentile interval tells more.
    table = table.assign(n_items=1000, estimate=0.2, conf_low=0.17, conf_high=0.22)
    narrowed, other = (
        diagnostics.published_partition(1000, table.assign(method=method)).iloc[0]
        for method in ("percentile", "bounded")
    )
    assert other[["low", "high"]].tolist() == [0.195, 0.205] and narrowed["high"] < 0.205
