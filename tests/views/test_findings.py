"""What each sentence says, and what it must not."""

import numpy as np
import pandas as pd
import pytest

import ripplekb_analysis as rk
from tests.views.catalogue import estimates, hand_worked_study, marked_results, names_in


def scored(**systems):
    """A study from each system's completions, item by item; an incomplete item has recall 0.5."""
    rows = [
        {"system": system, "item_id": f"{at:03d}", "complete": done, "recall": 0.5 + done / 2}
        for system, own in systems.items()
        for at, done in enumerate(own)
        if done is not None
    ]
    return rk.load(pd.DataFrame(rows))


def first(n_complete, n_items=30):
    return [1] * n_complete + [0] * (n_items - n_complete)


def told(name, study, **options):
    return getattr(rk.findings, name)(getattr(rk.diagnostics, name)(study, **options), study=study)


def compared(study, **options):
    pairs = rk.compare(rk.score(study), metrics="complete", **options)
    return rk.findings.comparisons(pairs, study=study)


def test_headline_leaves_out_scripted_controls_and_names_those_apart():
    frame = estimates(
        ("plant", 1, 1, {"scripted": True, "n_readable": 0}),
        ("part", 0.9, 0.9, {"n_items": 90, "n_readable": 90, "item_set": "some"}),
        ("best", 0.6, 0.8, {"post_hoc": True}),
        ("fencer", 0.5, 0.9, {"n_readable": 120}),
        n_readable=150,
    )
    top, apart, unread = rk.findings.headline(frame)
    assert top == (
        "On 150 items, best † has the top observed completion: 60% (55–65), with recall 0.80 "
        "(0.75–0.85)."
    )
    assert apart == "Not ranked, because the items differ: part (completion 90% on 90 items)."
    assert unread == "Unreadable or absent replies score zero for fencer (30 of 150)."
    assert apart.weight > 1 and unread.weight == pytest.approx(0.2)


def test_a_tie_has_no_single_leader():
    frame = estimates(("a", 0.5, 0.6), ("b", 0.5, 0.7), ("c", 0.1, 0.9))
    assert rk.findings.headline(frame) == [
        "On 150 items, b and a share the top observed completion: 50%."
    ]


def test_ranks_name_a_leader_only_if_the_tests_do():
    clear, _ = told("ranks", scored(low=first(2), top=first(28), mid=first(15)))
    assert clear == (
        "top leads in completion, with 93% on 30 items, and paired tests put it ahead of every "
        "other system. Next is mid at 50%."
    )
    close, _ = told("ranks", scored(low=first(2), top=first(22), near=first(20)))
    assert close == (
        "On 30 items, top has the top observed completion, 73%, but paired tests name no "
        "single leader: near at 67% could be the best too."
    )
    assert clear.weight == close.weight > 1


def test_ranks_say_when_no_system_is_told_from_another():
    assert told("ranks", scored(a=first(17), b=first(16), c=first(15)))[0] == (
        "On 30 items, a has the top observed completion, 57%, but paired tests tell no two systems "
        "apart; the last is c at 50%."
    )


def test_ranks_give_intervals_and_the_items_of_a_partial_run():
    study = scored(whole=first(15), pilot=[1] * 4 + [None] * 26)
    intervals = rk.estimate(rk.score(study), method="wilson")
    sentence = rk.findings.ranks(rk.diagnostics.ranks(study), estimates=intervals)[0]
    assert "whole has the top observed completion, 50% (33–67)" in sentence
    assert "pilot at 100% (51–100) on 4 items could be the best" in sentence


def test_the_best_system_is_named_even_if_another_has_more_wins():
    # steady beats low on 8 items and never loses; best wins 14 against low, but loses 5.
    study = scored(low=first(5), steady=first(13), best=[0] * 5 + [1] * 14 + [0] * 11)
    (sentence,) = compared(study)
    assert sentence.startswith("In completion, 1 of 3 pairs differs. best is not clearly apart")
    assert " best has the top" in rk.findings.headline(rk.estimate(rk.score(study)))[0]
    assert " best has the top" in told("ranks", study)[0]


def test_comparisons_say_who_is_ahead():
    study = scored(a=first(2), b=first(28), c=first(15))
    assert compared(study) == ["In completion, 3 of 3 pairs differ. b is ahead of c and a."]
    assert compared(study, baseline="c") == ["In completion, 2 of 2 pairs differ. b is ahead of c."]


def test_no_finding_comes_with_the_gap_left_open():
    pairs = pd.DataFrame({"system": [*"aab"], "baseline": [*"bcc"], "metric": "complete"}).assign(
        estimate=[0, -0.23, -0.2], conf_low=[-0.2, -0.45, -0.4], conf_high=[0.2, 0.05, 0.1]
    )
    pairs = pairs.assign(p_adjusted=[1, 0.2, 0.04], finding=False, could_reject=True)
    assert rk.findings.comparisons(pairs) == [
        "In completion, no difference is established (3 pairs tested), but the data leave room "
        "for one: c minus a could be −5 to +45 pp. Only the test supports 1 tentative pair."
    ]
    # Five items to none give p = 0.0625 at best.
    assert compared(scored(a=first(5, 5), b=first(0, 5)))[0].endswith("could not have rejected.")


def test_only_a_firm_reversal_is_told():
    row = {"system": "a", "baseline": "b", "firm": True}
    row |= {"recall_difference": 0.13, "recall_low": 0.1, "recall_high": 0.16}
    row |= {"complete_difference": -0.2, "complete_low": -0.27, "complete_high": -0.14}
    hint = row | {"system": "c", "firm": False}
    assert rk.findings.reversals(pd.DataFrame([row, hint])) == [
        "Recall and completion disagree: against b, a has higher recall, +0.13 (+0.10 to +0.16), "
        "and lower completion, −20 pp (−27 to −14)."
    ]
    assert rk.findings.reversals(pd.DataFrame([hint])) == [
        "No pair of systems is firmly reversed between recall and completion."
    ]


def test_recall_against_completion_takes_the_best_recall_that_falls_short():
    frame = estimates(("all", 0.97, 0.99), ("most", 0.5, 0.9), ("some", 0.0, 0.6))
    assert rk.findings.recall_against_completion(frame) == [
        "Finding most is not finding all: most finds 90% of the affected units on average, but all "
        "of them in 50% of items."
    ]


def partitioned(**systems):
    """Forty development items, then forty report items."""
    scores = rk.score(scored(**systems))
    return rk.load(
        scores.assign(partition=np.where(scores["item_id"] < "040", "development", "report"))
    )


@pytest.mark.parametrize(("counts", "word"), [((36, 8), "higher"), ((8, 36), "lower")])
def test_a_partition_is_higher_or_lower(counts, word):
    study = partitioned(a=first(counts[0], 40) + first(counts[1], 40))
    sentences = told("partition_differences", study)
    assert any(
        text.startswith(f"For a, completion is 70 pp {word} in development than in report,")
        for text in sentences
    )
    (spread,) = rk.findings.partitions(rk.estimate(rk.score(study), by="partition"))
    low, high = ("report", "development")[:: 1 if word == "higher" else -1]
    assert "from 20% (" in spread and f"in {low} to 90% (" in spread and spread.endswith(f"{high}.")


def test_like_partitions_come_with_the_gap_left_open():
    (sentence,) = told("partition_differences", partitioned(a=first(20, 40) * 2))
    assert sentence.startswith("No difference between partitions is established, but")
    assert "completion in development minus report could be −2" in sentence


def test_a_sign_that_flips_on_the_report_partition_is_told():
    study = partitioned(a=first(40, 40) + first(10, 40), b=first(0, 40) + first(12, 40))
    held, *flips = told("robustness", study)
    assert held == "On the report partition alone, 0 of 2 findings hold."
    assert (
        "On the report partition alone, the sign flips for a against b in completion: +48 pp on "
        "all the data, −5 pp there."
    ) in flips
    assert all(flip.weight >= 1 for flip in flips)


def test_a_finding_that_fades_or_holds_on_the_report_partition():
    fades = partitioned(a=first(40, 40) + first(12, 40), b=first(0, 40) + first(10, 40))
    (sentence,) = told("robustness", fades)
    assert "0 of 2 findings hold; no longer established, though of the same sign: a " in sentence
    holds = partitioned(a=first(40, 40) * 2, b=first(0, 40) * 2)
    assert told("robustness", holds) == ["On the report partition alone, 2 of 2 findings hold."]


def test_noise_opens_no_report():
    rng = np.random.default_rng(0)
    opened = 0
    for _ in range(10):
        recall = rng.binomial(4, 0.75, (5, 80)) / 4
        scores = rk.score(partitioned(**{name: first(0, 80) for name in "abcde"}))
        study = rk.load(scores.assign(recall=recall.ravel(), complete=recall.ravel() // 1))
        said = [text for name in ("reversals", "robustness") for text in told(name, study)]
        assert not any("hint" in text for text in said)
        opened += any(getattr(text, "weight", 0) for text in said)
    assert opened == 0


def test_fragility_names_the_leader_and_the_items():
    # Seven wins and no loss give p = 0.016; six and one give 0.125.
    assert told("fragility", scored(a=first(10), b=first(17)))[0].endswith(
        ": a change to 1 of 30 items would overturn it."
    )
    assert "the lead of b over a in" in told("fragility", scored(a=first(10), b=first(30)))[0]


def test_hand_worked_diagnostics(tmp_path):
    study = hand_worked_study(tmp_path)

    def said(name):
        return told(name, study, k=3)

    assert said("recovery") == [
        "skips overlooks the edited sentence: it finds that in 0% of items, against 100% of the "
        "units that depend on it."
    ]
    assert (
        "For skips (12 of 12), an incomplete item most often misses only the edited sentence."
        in said("failures")
    )
    assert said("misses")[0] == (
        "For erratic (12 of 12) and skips (12 of 12), a missed unit is most often left out of the "
        "ranking."
    )
    assert said("pinned")[0].endswith(
        "skips from 0% to 100% in completion and from 0.67 to 1.00 in recall."
    )
    assert said("reparse") == [
        "Stripping the code fence from around a reply moves fences from 0% to 100% in completion "
        "and from 0.00 to 1.00 in recall."
    ]
    assert said("reparse")[0].weight == said("recovery")[0].weight == 1
    assert said("delivery") == ["fences gave no readable reply on 12 of 12 items: fenced (12)."]
    assert said("copying")[0] == (
        "skips copies the text exactly for 50% of the units found. Of all numbers in affected "
        "units it returns 50% intact (its numeric-span score), misses 25% and alters 25%."
    )
    assert said("budget_curve") == [
        "Even at 5G, completion stays below 90% for erratic (67%), skips (0%) and fences (0%)."
    ]
    # Three of five candidates are read, and one of the ten sets of three is the key.
    assert said("chance") == [
        "A random order is expected to reach recall 0.60 and completion 10% in the top 3."
    ]


def levels(column, metric="recall", **values):
    rows = [
        {"system": "s", column: key, "metric": metric, "estimate": value, "n_items": 50}
        | {"conf_low": value - 0.05, "conf_high": value + 0.05}
        for key, value in values.items()
    ]
    return pd.DataFrame(rows)


def test_recovery_tells_a_lean_only_if_its_interval_does():
    def said(edited, downstream, n_systems=1):
        shares = {"edited_found": edited, "downstream_recall": downstream}
        frame = levels("name", **shares, edit_gap=edited - downstream)
        frame = pd.concat(frame.assign(system="s" + "x" * at) for at in range(n_systems))
        return rk.findings.recovery(frame.assign(metric=frame["name"]))[0]

    assert said(0.9, 0.5).startswith("s favours the edited sentence: it finds that in 90% of")
    assert said(0.52, 0.5).startswith("No real system clearly")
    # A gap just outside its interval is no news if it is the pick of many.
    assert said(0.44, 0.5).startswith("s overlooks")
    assert said(0.44, 0.5, n_systems=20).startswith("No real system clearly")


@pytest.mark.parametrize(
    ("far", "expected"),
    [
        (0.3, "Recall for s falls from 0.60 (0.55–0.65) at 1 hop to 0.30 (0.25–0.35) at 2 hops."),
        (0.9, "Recall for s rises from 0.60 (0.55–0.65) at 1 hop to 0.90 (0.85–0.95) at 2 hops."),
        (0.55, "No real system's recall clearly changes with distance from the edit."),
    ],
)
def test_recovery_by_hops(far, expected):
    frame = levels("hops", edit=1.0, near=0.6, far=far).assign(hops=[0, 1, 2])
    assert rk.findings.recovery_by_hops(frame) == [expected]


def test_extracting_is_told_beyond_stripping_the_fence():
    frame = levels("variant", strict=0.2, unfence=0.5, extract=0.6)
    assert [text.split(" moves s ")[1] for text in rk.findings.reparse(frame)] == [
        "from 0.20 to 0.50 in recall.",
        "from 0.50 to 0.60 in recall.",
    ]


def test_a_reviewed_key():
    assert rk.findings.both_keys(levels("variant", original=0.5, adjudicated=0.6)) == [
        "The key as reviewed moves s from 0.50 to 0.60 in recall."
    ]
    changes = pd.DataFrame({"changed": [True, False, False]})
    assert rk.findings.key_changes(changes.assign(item_id=[*"abc"], added="", removed="")) == [
        "Review changed the affected units of 1 of the 3 items reviewed."
    ]
    row = {"stage": "blind", "reviewer": "A", "n_items": 4, "items_identical": 3, "kappa": 0.9}
    row |= {"subject": "units", "agreement": 0.95}
    assert rk.findings.review_agreement(pd.DataFrame([row, row | {"other": "B"}])) == [
        "Blind, A recovered exactly the original key in 3 of 4 items.",
        "Blind, A and B marked the same units in 3 of 4 items (Cohen's kappa over units: 0.90).",
    ]


def test_the_budget_reached_and_who_passes_whom():
    low = estimates(("a", 0.1, 0.5), ("b", 0.3, 0.4))
    curve = pd.concat([low, estimates(("a", 0.9, 1), ("b", 0.4, 0.8), budget=4.0)])
    assert rk.findings.budget_curve(curve) == [
        "Of the budgets tried, the first to complete 90% of items is 4G for a.",
        "Even at 4G, completion stays below 90% for b (40%).",
    ]
    assert rk.findings.order_changes(rk.diagnostics.order_changes(curve)) == [
        "In observed completion, a passes b between 2G and 4G; no crossing is tested."
    ]


def test_the_shallowest_cutoff():
    frame = pd.DataFrame({"system": [*"abc"], "k": [12, 7, np.inf], "target": 0.9}).assign(
        n_calibration=60, n_items=90, complete=0.92, conf_low=0.85, conf_high=0.96, stale_per_100=9
    )
    assert rk.findings.calibrate_cutoff(frame) == [
        "For a target of 90% completion, b is calibrated to read 7 sentences per edit, the "
        "shallowest cutoff of any real system; on 90 held-out items that completes 92% (85–96) and "
        "leaves 9 stale statements per 100 edits.",
        "No cutoff can promise a target of 90% completion for c.",
    ]


def test_repeats():
    row = {"system": "s", "metric": "complete", "estimate": 0.5, "generation_share": 0.25}
    row |= {"always_complete": 0.4, "always_low": 0.3, "always_high": 0.5}
    assert rk.findings.repeat_variance(pd.DataFrame([row])) == [
        "s completes 50% of items on average and 40% (30–50) in every repeat; generation accounts "
        "for 25% of the variance."
    ]


def test_power_gives_ranges_and_draws_a_loss_as_a_loss():
    frame = pd.DataFrame({"system": [*"ab"], "metric": "complete", "estimate": [0.99, 0.2]}).assign(
        rival=[0.94, 0.25], difference=0.05, target=0.8, items_needed=[250, 1100]
    )
    frame = frame.assign(detectable=[0.07, 0.15], detectable_adjusted=[0.1, 0.2])
    assert rk.findings.power(frame) == [
        "With 80% power, one planned test detects a difference in completion of 7 pp to 15 pp, "
        "depending on the system; one of 5 pp needs 250 to 1,100 items."
    ]
    assert rk.plots.power(frame).collections[1].get_offsets()[:, 0].tolist() == [-0.07, 0.15]


def test_key_errors_give_the_spread_over_keys():
    frame = pd.DataFrame({"system": [*"abab"], "metric": "complete", "item_set": "all"}).assign(
        error=["none"] * 2 + ["edges dropped"] * 2,
        share=[0, 0, 0.1, 0.1],
        estimate=[0.7, 0.5, 0.61, 0.49],
        conf_low=0.54,
        conf_high=0.69,
        order_kept=[1, 1, 0.9, 0.8],
        n_items=150,
    )
    assert rk.findings.key_errors(frame) == [
        "With 10% of edges dropped in simulation, completion moves most for a: from 70% to 61%, or "
        "54–69% on single keys. a keeps its top place under 90% of the keys."
    ]


@pytest.mark.parametrize("name", names_in(rk.findings))
def test_scripted_controls_change_no_finding(name):
    study, frames = marked_results()
    frame, tell = frames[name], getattr(rk.findings, name)
    sentences = tell(frame, study=study)
    assert all(s.endswith(".") and " nan" not in s and "planted" not in s for s in sentences)
    if "system" in frame:
        assert sentences == tell(frame[frame["system"] != "s04"], study=study)
    assert "s04" not in " ".join(tell(frame))
