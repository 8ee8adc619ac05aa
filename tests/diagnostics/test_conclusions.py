"""Reversals, partitions, robustness, variance, power and fragility on hand-worked tables."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.power import TTestPower

import ripplekb_analysis as rk
from ripplekb_analysis import diagnostics
from tests.estimators.frames import recalls as random_recalls
from tests.studies import random_study

NAMES = [
    "reversals",
    "partition_differences",
    "robustness",
    "repeat_variance",
    "power",
    "fragility",
    "ranks",
]
# Against "steady", "bold" completes ten more items and has lower recall on the other thirty.
FIRM = {"bold": [1] * 10 + [0.25] * 30, "steady": [0.75] * 40}
SPLIT = ["development"] * 7 + ["report"] * 33


@pytest.fixture
def study_of(tmp_path):
    def make(recalls, partition="report", post_hoc=(), scripted=(), **columns):
        rows = []
        for system, values in recalls.items():
            for repeat, recall in enumerate(np.atleast_2d(values)):
                keys = {"system": system, "item_id": range(len(recall)), "repeat": repeat}
                marks = {"post_hoc": system in post_hoc, "scripted": system in scripted}
                rows.append(pd.DataFrame({**keys, **marks, **columns, "recall": recall}))
        pd.concat(part.assign(partition=partition) for part in rows).to_csv(path, index=False)
        return rk.load(path)

    path = tmp_path / "scores.csv"
    return make


def cells(frame, columns):
    return frame[columns.split()].to_numpy().tolist()


def test_firm_reversal(study_of):
    rows = diagnostics.reversals(study_of(FIRM, post_hoc=["bold"]))
    assert cells(rows, "system baseline firm post_hoc baseline_post_hoc") == [
        ["steady", "bold", True, False, True]
    ]
    row = rows.iloc[0]
    assert (row["recall_difference"], row["complete_difference"]) == (0.3125, -0.25)
    assert row["complete_p_adjusted"] == 2 / 2**10
    assert 0 < row["recall_low"] < 0.3125 < row["recall_high"]
    assert row["complete_low"] < -0.25 < row["complete_high"] < 0


def test_reversal_by_partition_is_only_a_hint(study_of):
    rows = diagnostics.reversals(study_of(FIRM, SPLIT), by="partition")
    assert cells(rows, "system partition firm complete_p_adjusted") == [
        ["steady", "report", False, 0.25]
    ]


def test_ties_and_scripted_systems_make_no_reversal(study_of):
    assert diagnostics.reversals(study_of({"a": [1, 0.5], "b": [0.25, 1]})).empty
    rows = diagnostics.reversals(study_of(FIRM, scripted=["bold"]))
    assert rows.empty and "firm" in rows


def test_partition_differences(study_of):
    partition = ["report"] * 10 + ["development"] * 10
    recalls = {"a": [0.5] * 10 + [1] * 10, "b": [1] * 20, "x": [0] * 20}
    rows = diagnostics.partition_differences(study_of(recalls, partition, scripted=["x"]))
    assert cells(rows[:4], "system partition other metric estimate differs") == [
        ["a", "development", "report", "recall", 0.5, True],
        ["a", "development", "report", "complete", 1.0, True],
        ["b", "development", "report", "recall", 0.0, False],
        ["b", "development", "report", "complete", 0.0, False],
    ]
    assert rows["p_adjusted"][0] == pytest.approx(2 * 2 / 184_756)  # two real systems; 20 choose 10
    assert rows["conf_low"][2] < 0 < rows["conf_high"][2]


def test_the_held_out_partition_against_the_rest_is_planned(study_of):
    partition = ["dev"] * 4 + ["validation"] * 4 + ["test"] * 4
    rows = diagnostics.partition_differences(study_of({"a": [1] * 8 + [0] * 4}, partition))
    rows = rows.query("metric == 'complete'")
    assert list(rows["planned"]) == list(rows["finding"]) == [False, False, False, True]
    assert cells(rows[3:], "partition other estimate n_other") == [["test", "the rest", -1, 8]]
    # 12 choose 4 and uncorrected; the three pairs are 8 choose 4 and corrected among themselves.
    assert list(rows["p_adjusted"].sort_values()[:2]) == pytest.approx([2 / 495, 3 * 2 / 70])


def test_many_partitions_are_each_set_against_the_rest(study_of):
    partition = [f"p{at // 10}" for at in range(80)]
    rows = diagnostics.partition_differences(study_of({"a": [0] * 10 + [1] * 70}, partition))
    assert len(rows) == 16 and set(rows["other"]) == {"the rest"}
    assert cells(rows.query("finding"), "partition estimate") == [["p0", -1]] * 2


def test_ranks(study_of):
    recalls = {"a": [1] * 40, "b": [1] * 38 + [0] * 2, "c": [1, 0] * 20, "d": [0] * 40}
    rows = diagnostics.ranks(study_of(recalls | {"x": [1] * 40}, scripted=["x"]))
    assert cells(rows.query("metric == 'complete'"), "system rank_low rank_high") == [
        ["a", 1, 2],
        ["b", 1, 2],
        ["c", 3, 3],
        ["d", 4, 4],
    ]
    alone = diagnostics.ranks(study_of({"a": [1, 0]}))
    assert cells(alone, "rank_low rank_high") == [[1, 1]] * 2


def test_a_lead_that_only_the_test_supports_changes_no_conclusion(study_of):
    study = study_of({"a": [0.92] * 40, "b": [0.9] * 40}, SPLIT)
    assert set(diagnostics.ranks(study)["rank_low"]) == {1}
    assert diagnostics.fragility(study).empty
    assert set(diagnostics.robustness(study)["before"]) == {"unclear"}


def test_a_hint_that_goes_is_no_change_and_a_flipped_sign_is_told(study_of):
    recalls = {"a": [1, 0, 0, 0.5], "b": [0.75, 0.75, 0.75, 0.25]}
    rows = diagnostics.robustness(study_of(recalls, ["dev"] * 3 + ["test"]))
    assert set(rows["scenario"]) == {"test partition alone"}
    assert cells(rows, "metric before after changed sign_flipped") == [
        ["recall", "unclear", "unclear", False, True],
        ["complete", "unclear", "unclear", False, False],
        ["both", "hint", "none", False, False],
    ]


@pytest.mark.parametrize("name", ["robustness", "partition_differences"])
def test_the_selection_is_blamed_for_what_it_leaves_out(study_of, name):
    with pytest.raises(rk.UnsupportedError, match="the selection lacks"):
        getattr(diagnostics, name)(study_of(FIRM, SPLIT).select(partitions="report"))


def test_robustness_on_the_report_partition(study_of):
    rows = diagnostics.robustness(study_of(FIRM, SPLIT))
    assert set(rows["scenario"]) == {"report partition alone"}
    assert cells(rows, "metric system before after changed") == [
        ["recall", "steady", "higher", "higher", False],
        ["complete", "bold", "higher", "unclear", True],
        ["both", "steady", "firm", "hint", True],
    ]
    assert cells(rows[1:2], "estimate_before estimate_after p_after") == [[0.25, 3 / 33, 0.25]]


def test_robustness_sees_a_lead_turn_round(study_of):
    recalls = {"a": [1] * 30 + [0] * 8, "b": [0] * 30 + [1] * 8}
    rows = diagnostics.robustness(study_of(recalls, ["development"] * 30 + ["report"] * 8))
    assert cells(rows, "system before after") == [["a", "higher", "lower"]] * 2


def test_robustness_without_late_systems(study_of):
    """Six wins give p = 1/32: a finding alone, and none once a late system enlarges the family."""
    recalls = {"a": [1] * 6, "b": [0] * 6, "late": [0.5] * 6}
    rows = diagnostics.robustness(study_of(recalls, post_hoc=["late"]))
    assert cells(rows[:1], "system baseline before after p_before p_after") == [
        ["a", "b", "unclear", "higher", 3 / 32, 1 / 32]
    ]
    rows = diagnostics.robustness(study_of(FIRM, post_hoc=["bold"]))
    assert cells(rows, "claim before after changed") == [["reversal", "firm", "not compared", True]]


def test_hand_worked_variance(study_of):
    study = study_of({"a": [[1, 1, 0, 1], [1, 1, 0, 0]], "once": [1, 1, 1, 1]})
    rows = diagnostics.repeat_variance(study)
    assert (
        cells(rows, "system always_complete ever_complete n_repeats") == [["a", 0.5, 0.75, 2]] * 2
    )
    # The item means 1, 1, 0 and ½ have variance 11/48, of which generation adds ⅛ / 2.
    assert cells(rows, "source_variance generation_variance generation_share")[0] == pytest.approx(
        [1 / 6, 1 / 8, 3 / 7]
    )


@pytest.mark.parametrize(("source", "generation"), [(0.08, 0.05), (0, 0.08), (0.08, 0)])
def test_planted_variance_is_recovered(study_of, source, generation):
    rng = np.random.default_rng(0)
    sources = np.arange(3000) // 2
    values = rng.normal(0.5, source, 1500)[sources] + rng.normal(0, generation, (3, 3000))
    row = diagnostics.repeat_variance(study_of({"a": values.clip(0, 1)}, source_id=sources)).iloc[0]
    assert row["source_variance"] == pytest.approx(source**2, rel=0.1, abs=2e-4)
    assert row["generation_variance"] == pytest.approx(generation**2, rel=0.06, abs=1e-12)


def mcnemar_power(n, discordant, difference, alpha=0.05):
    """Summed over every table of wins and losses."""
    wins, losses = np.indices((n + 1, n + 1))
    chance = stats.binom.pmf(wins + losses, n, discordant) * stats.binom.pmf(
        wins, wins + losses, (1 + difference / discordant) / 2
    )
    return chance[2 * stats.binom.cdf(np.minimum(wins, losses), wins + losses, 0.5) < alpha].sum()


@pytest.mark.parametrize(
    ("count", "rival", "correlation"),
    [(198, 0.94, 0), (4, 0.07, 0), (120, 0.55, 0.5), (0, 0.05, 0)],
)
def test_power_on_completion_is_mcnemars_at_the_systems_own_rate(
    study_of, count, rival, correlation
):
    recalls = {"a": np.arange(200) < count, "b": [1] * 200, "c": [0] * 200}
    study = study_of({name: np.array(values, float) for name, values in recalls.items()})
    row, rate = diagnostics.power(study, correlation=correlation).iloc[1], count / 200

    def expected(n, gap=0.05, alpha=0.05):
        other = rate + gap * np.sign(0.5 - rate)
        both = rate * other + correlation * (rate * (1 - rate) * other * (1 - other)) ** 0.5
        return mcnemar_power(n, max(rate + other - 2 * both, gap), gap, alpha)

    assert [row["rival"], row["power"]] == pytest.approx([rival, expected(200)], abs=1e-4)
    assert expected(200, row["detectable"]) == pytest.approx(0.8, abs=1e-4)
    assert expected(200, row["detectable_adjusted"], 0.05 / 3) == pytest.approx(0.8, abs=1e-4)
    needed = int(row["items_needed"])
    assert expected(needed - 1) < 0.8 + 1e-4 and expected(needed) > 0.8 - 1e-4


def test_power_on_recall_is_the_t_tests(study_of):
    values = np.random.default_rng(0).normal(0, 0.1, 50)
    values += 0.525 - values.mean()  # the rival at 0.475 then has the same variance
    row = diagnostics.power(study_of({"a": values})).iloc[0]
    effect = 0.05 / values.std(ddof=1) / 2**0.5
    assert row["power"] == pytest.approx(TTestPower().power(effect, 50, 0.05), abs=1e-4)
    assert row["items_needed"] == np.ceil(TTestPower().solve_power(effect, None, 0.05, 0.8))


def test_copies_within_a_source_add_no_power(study_of):
    values = np.resize([1, 0.5, 0.25, 1], 60)
    single = diagnostics.power(study_of({"a": values}))
    copied = diagnostics.power(study_of({"a": values.repeat(3)}, source_id=np.arange(180) // 3))
    assert list(copied["power"]) == pytest.approx(list(single["power"]))
    assert list(copied["items_needed"]) == list(3 * single["items_needed"])


@pytest.mark.parametrize("values", [[0.75] * 30, [0.5], [1] * 30, [0.999, 1] * 2000])
@pytest.mark.parametrize("difference", [1e-6, 0.05, 0.5])
def test_power_is_defined_at_the_extremes(study_of, values, difference):
    rows = diagnostics.power(study_of({"a": values}), difference=difference)
    assert rows["power"].between(0, 1).all() and (rows["items_needed"] >= 6).all()


def test_power_is_defined_at_any_rate(study_of):
    rates = np.linspace(0.02, 0.98, 25)
    study = study_of({f"s{at}": random_recalls(150, rate, at) for at, rate in enumerate(rates)})
    rows = diagnostics.power(study)
    assert (rows["detectable"] < rows["detectable_adjusted"]).all()
    assert (rows["items_needed"] < rows["items_needed_adjusted"]).all()
    assert ((rows["power"] >= 0.8) == (rows["detectable"] <= 0.05)).all()


def test_five_items_can_detect_nothing(study_of):
    rows = diagnostics.power(study_of({"a": [1, 0.5, 1, 0, 1], "b": [0, 1, 0.25, 0, 1]}))
    assert rows["detectable"].isna().all() and (rows["power"] == 0).all()
    assert (rows["items_needed"] > 5).all()


@pytest.mark.parametrize("options", [{"difference": 5}, {"target": 1}, {"correlation": 2}])
def test_power_checks_its_arguments(study_of, options):
    with pytest.raises(rk.InputError, match=next(iter(options))):
        diagnostics.power(study_of(FIRM | {"x": [0] * 40}, scripted=["x"]), **options)


def test_fragility(study_of):
    """Completion is won 10 to 0: p is 0.021 at 9 to 1 and 0.109 at 8 to 2."""
    rows = diagnostics.fragility(study_of(FIRM))
    assert cells(rows[:2], "metric system items_to_overturn items_to_level share") == [
        ["complete", "bold", 2, 5, 0.05],
        ["both", "steady", 2, 5, 0.05],
    ]
    assert rows["items_to_level"][2] == 13  # a lead of 12.5 falls by 1 with each item
    assert diagnostics.fragility(study_of({"a": [1, 0], "b": [0, 1]})).empty


def test_fragility_trades_whole_sources(study_of):
    tripled = {name: np.repeat(values, 3) for name, values in FIRM.items()}
    rows = diagnostics.fragility(study_of(tripled, source_id=np.arange(120) // 3))
    columns = "sources_to_overturn items_to_overturn sources_to_level items_to_level n_sources"
    assert cells(rows[:1], columns) == [[2, 6, 5, 15, 40]]


def test_fragility_stops_when_the_interval_gives_way(study_of):
    def pair(count):
        return {
            "a": [0.5] * count + [0.6] * (40 - count),
            "b": [0.6] * count + [0.5] * (40 - count),
        }

    count = diagnostics.fragility(study_of(pair(0)))["items_to_overturn"].item()
    held, lost = (rk.compare(rk.score(study_of(pair(n)))).iloc[0] for n in (count - 1, count))
    assert held["finding"] and not lost["finding"] and lost["p_adjusted"] < 0.05


def test_fragility_is_what_compare_shows_after_the_changes(study_of):
    others = {"third": [0.75] * 20 + [0.5] * 20}
    rows = diagnostics.fragility(study_of(FIRM | others))
    needed = rows.query("metric == 'recall' and system == 'steady' and baseline == 'bold'")

    def p_after(count):
        bold, steady = np.array(list(FIRM.values()))
        swapped = slice(10, 10 + count)
        bold[swapped], steady[swapped] = 0.75, 0.25
        scores = rk.score(study_of({"bold": bold, "steady": steady}))
        return rk.compare(scores, metrics="recall")["p_value"][0]

    count = needed["items_to_overturn"].item()
    assert p_after(count - 1) < 0.05 <= p_after(count)  # its p is the family's largest by then


@pytest.mark.parametrize("name", NAMES[1:])
def test_what_a_study_cannot_support_is_said(study_of, name):
    with pytest.raises(rk.UnsupportedError, match="needs"):
        getattr(diagnostics, name)(study_of(FIRM, scripted=list(FIRM)))


@pytest.mark.parametrize("name", NAMES)
def test_every_option_is_taken(tmp_path, name):
    study = rk.load(random_study(tmp_path, 40, 3, repeats=2))
    options = {"k": 9, "parser": "unfence", "method": "wilson", "confidence_level": 0.9}
    rows = getattr(diagnostics, name)(study, budget=None, n_resamples=200, seed=3, **options)
    assert len(rows) or name == "reversals"
    assert cells(rows, "k parser confidence_level") == [[9, "unfence", 0.9]] * len(rows)


@pytest.mark.parametrize("name", ["ranks", "power", "partition_differences"])
def test_a_system_with_no_recall_has_rows_for_completion_alone(tmp_path, name):
    for system, metric in (("a", "recall"), ("b", "complete")):
        table = {"system": system, "item_id": range(40), "partition": SPLIT, metric: [0, 1] * 20}
        pd.DataFrame(table).to_csv(tmp_path / f"{system}.csv", index=False)
    rows = getattr(diagnostics, name)(rk.load(tmp_path))
    assert cells(rows, "system metric") == [["a", "recall"], ["a", "complete"], ["b", "complete"]]


def test_identical_systems_rarely_change_a_verdict(study_of):
    changed, partition = [], ["development"] * 60 + ["report"] * 90
    for trial in range(20):
        study = study_of({s: random_recalls(150, 0.8, [trial, ord(s)]) for s in "abcde"}, partition)
        changed.append(diagnostics.robustness(study, n_resamples=500)["changed"].any())
    assert sum(changed) <= 4  # two metrics, each tested twice at 5%


def test_shared_tests_follow_the_options(study_of):
    study = study_of(FIRM)
    first = diagnostics.reversals(study)
    diagnostics.fragility(study)
    pd.testing.assert_frame_equal(diagnostics.reversals(study), first)
    assert first["firm"][0] and not diagnostics.reversals(study, confidence_level=0.9999)["firm"][0]


def test_power_of_a_perfect_system_on_sources_of_uneven_size():
    scores = pd.DataFrame({"system": "a", "item_id": range(61), "complete": 1})
    study = rk.load(scores.assign(source_id=scores["item_id"] // 2))
    (row,) = rk.diagnostics.power(study, difference=0.2).to_dict("records")
    # The rival's 0/1 scores of mean 0.8 have a standard deviation of 0.4, on 31 sources.
    assert row["power"] == pytest.approx(TTestPower().power(0.2 / 0.4, 31, 0.05), abs=1e-4)
