"""What each sentence says, and what it must not."""

import numpy as np
import pandas as pd
import pytest

import ripplekb_analysis as rk
from tests.studies import five_sentence_item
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
    assert unread == "Some replies are unreadable or absent, and score zero: 30 of 150 for fencer."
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
        "apart; the lowest is 50%, for c."
    )
    tied = told("ranks", scored(a=first(17), b=first(15), c=first(15)))[0]
    assert tied.endswith("the lowest is 50%, for c and b.")


def test_a_system_without_recall_is_not_said_to_trail_in_it():
    scores = rk.score(scored(a=first(27), b=first(15), c=first(0)))
    study = rk.load(scores.assign(recall=scores["recall"].mask(scores["system"] == "a")))
    assert "ahead of every other system that has such a score." in told("ranks", study)[1]


def test_too_few_sources_are_not_called_too_few_items():
    scores = rk.score(scored(a=first(30), b=first(0)))
    study = rk.load(scores.assign(source_id=scores["item_id"].astype(int) % 4))
    assert "So few sources differ that" in compared(study)[0]
    assert "with so few sources" in told("power", study)[0]


def test_pinning_says_where_it_could_do_nothing():
    key = [
        {"item_id": at, "affected": [*"ed"], "edit": "e" if at < 10 else None} for at in range(40)
    ]
    study = rk.load(key, runs={"m": {at: ["d"] for at in range(40)}})
    moved, rest = told("pinned", study)
    assert "from 0% to 25% in completion" in moved
    assert rest == "Nothing is pinned on the 30 items with no edited sentence named."


def test_a_pilot_is_no_end_of_the_range_of_costs():
    key = {at: ["a"] for at in range(20)}
    lines = [
        {"item_id": at, "ranking": ["a" if at < 5 else "x"], "output_tokens": 10} for at in key
    ]
    study = rk.load(key, runs={"whole": lines, "pilot": lines[:5]})
    assert told("token_cost", study) == ["A completed item costs 40 output tokens with whole."]


def test_fences_that_cost_only_recall_are_not_said_to_cost_nothing():
    fenced = '```json\n{"ranking": [{"unit_id": "a", "text": ""}]}\n```'
    claims = rk.diagnostics.claims(rk.load({"q": [*"ab"]}, runs={"m": {"q": fenced}}))
    assert "No completion lost, but recall: up to 0.5 (m)." in {*claims["computed"]}


def test_a_key_of_other_sizes_than_the_recipes_raises_no_alarm():
    bare = rk.benchmark.audit(rk.load({"q": [*"ab"]}))
    assert {*bare["verdict"]} == {"not checked"}
    verdict = rk.findings.audit(rk.benchmark.audit(rk.load([five_sentence_item()])))[0]
    assert "“4 to 7 affected units”" in verdict and verdict.weight == 0


def test_ranks_give_intervals_and_leave_a_partial_run_apart():
    study = scored(whole=first(15), weak=first(14), pilot=[1] * 4 + [None] * 26)
    intervals = rk.estimate(rk.score(study), method="wilson")
    assert rk.findings.ranks(rk.diagnostics.ranks(study), estimates=intervals)[0] == (
        "On 30 items, whole has the top observed completion, 50% (33–67), but paired tests name no "
        "single leader: weak at 47% (30–64) could be the best too."
    )


def test_a_partial_run_that_is_ahead_is_an_aside():
    study = scored(whole=first(15), weak=first(0), pilot=[None] * 15 + [1] * 12 + [None] * 3)
    ranks = rk.diagnostics.ranks(study).query("metric == 'complete'").set_index("system")
    places = ["rank_low", "rank_high", "best_among_peers", "worst_among_peers"]
    assert ranks.loc[["whole", "weak", "pilot"], places].to_numpy().tolist() == [
        [2, 2, 1, 1],
        [3, 3, 2, 2],
        [1, 1, 1, 1],
    ]
    assert told("ranks", study)[0] == (
        "whole leads in completion, with 50% on 30 items, and paired tests put it ahead of every "
        "other system on those items. Next is weak at 0%. pilot (run on 12 items), listed apart, "
        "is ahead of whole on the items that they share."
    )


def test_a_system_on_other_items_is_not_called_the_last():
    study = scored(a=first(3) + [None] * 9, b=first(2) + [None] * 9, c=[None] * 30 + [1] * 9)
    assert told("ranks", study)[0].endswith("no single leader: b at 7% could be the best too.")


def test_ranks_name_every_system_of_a_tie():
    assert told("ranks", scored(a=first(24), b=first(24), c=first(2)))[0] == (
        "On 30 items, a and b share the top observed completion, 80%, and paired tests rule out "
        "every other system as the best."
    )
    assert told("ranks", scored(a=first(30), b=first(30)))[0] == (
        "On 30 items, a and b each score 100% in completion."
    )
    assert told("ranks", scored(a=first(15)))[0] == "On 30 items, a scores 50% in completion."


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
    assert compared(scored(a=first(2), b=first(28))) == ["In completion, b is ahead of a."]
    pilot = scored(a=first(15), b=first(0), c=[None] * 15 + [1] * 12 + [None] * 3)
    assert compared(pilot)[0].endswith("a is ahead of b, and behind c (run on 12 items).")


def test_no_finding_comes_with_the_gap_left_open():
    pairs = pd.DataFrame({"system": [*"aab"], "baseline": [*"bcc"], "metric": "complete"}).assign(
        estimate=[0, -0.23, -0.2], conf_low=[-0.2, -0.45, -0.4], conf_high=[0.2, 0.05, 0.1]
    )
    pairs = pairs.assign(p_adjusted=[1, 0.2, 0.04], finding=False, could_reject=True)
    assert rk.findings.comparisons(pairs) == [
        "In completion, no difference is established (3 pairs tested), but the data leave room "
        "for one: c could be up to 45 pp above a. The test alone leaves 1 pair tentative."
    ]
    # Five items to none give p = 0.0625 at best.
    assert compared(scored(a=first(5, 5), b=first(0, 5)))[0].endswith("could not have rejected.")


def test_tokens_give_no_finding_and_the_table_says_why():
    scores = rk.score(scored(a=first(15), b=first(15))).assign(
        output_tokens=[500] * 30 + [400] * 30
    )
    pairs = rk.compare(scores, metrics="output_tokens")
    assert rk.findings.comparisons(pairs)[0].endswith(
        "a could be up to 100 above b. The test alone leaves 1 pair tentative."
    )
    assert any("runaway replies" in note for note in rk.tables.comparisons(pairs).notes)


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


def test_reversals_name_the_group_that_they_were_found_in():
    # In half the items a always finds 0.9; b finds all, or on two fifths nothing.
    scores = rk.score(scored(a=first(0, 200), b=first(60, 100) + first(0, 100)))
    scores["recall"] = np.where(scores["system"] == "a", 0.9, scores["complete"])
    study = rk.load(scores.assign(size=np.where(scores["item_id"] < "100", "small", "large")))
    frame = rk.diagnostics.reversals(study, by="size")
    (sentence,) = rk.findings.reversals(frame)
    assert "against b, a has higher recall" in sentence and sentence.endswith("(size: small).")
    assert rk.tables.reversals(frame).rows[0] == "Size: small"


def test_recall_against_completion_takes_the_best_recall_that_falls_short():
    frame = estimates(("all", 0.97, 0.99), ("most", 0.5, 0.9), ("some", 0.0, 0.6))
    frame = pd.concat([frame, estimates(("part", 0.6, 0.95), n_items=9, item_set="few")])
    assert rk.findings.recall_against_completion(frame) == [
        "Finding most is not finding all: most finds 90% of the affected units on average, but all "
        "of them in 50% of items."
    ]
    assert (
        "not finding all at 3G:" in rk.findings.recall_against_completion(frame.assign(budget=3))[0]
    )
    assert rk.findings.recall_against_completion(estimates(("few", 0, 0.3))) == []
    assert rk.findings.recall_against_completion(estimates(("s", 0, 0.6)))[0].endswith("no item.")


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
    assert "for a, completion could be up to 2" in sentence and "rejected" not in sentence


@pytest.mark.parametrize(("counts", "word"), [((22, 18), "higher"), ((18, 22), "lower")])
def test_the_gap_left_open_has_a_direction(counts, word):
    study = partitioned(a=first(counts[0], 40) + first(counts[1], 40))
    assert told("partition_differences", study)[0].endswith(
        f"{word} in development than in report."
    )


@pytest.mark.parametrize(("n", "could"), [(3, False), (4, True)])
def test_partitions_too_small_to_differ(n, could):
    # The least p is 2 / C(2n, n): 0.1 with three items a side, and 0.029 with four.
    scores = rk.score(scored(a=first(1, n) * 2)).assign(partition=["dev"] * n + ["test"] * n)
    frame = rk.diagnostics.partition_differences(rk.load(scores))
    assert frame["could_reject"].tolist() == [could] * 2
    assert rk.findings.partition_differences(frame)[0].endswith("have rejected.") != could


def test_a_finding_only_on_the_report_partition_names_its_own_leader():
    study = partitioned(a=first(20, 40) + first(0, 40), b=first(0, 40) + first(16, 40))
    (sentence,) = told("robustness", study)
    assert "found only there: the lead of b over a in" in sentence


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
    assert "0 of 2 findings hold; no longer established: the lead of a over b in" in sentence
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
        "skips finds the edited sentence in no item, but 100% of the units that depend on it."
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
        "A random order is expected to reach recall 0.60 and completion 10% at depth 3."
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

    assert said(0.9, 0.5).startswith("s finds the edited sentence in 90% of items, but only 50%")
    assert said(0.52, 0.5).startswith("No real system clearly")
    # A gap just outside its interval is no news if it is the pick of many.
    assert said(0.44, 0.5).startswith("s finds the edited sentence in only 44%")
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
    assert rk.findings.recovery_by_hops(frame[:2]) == []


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
        "Blind, A recovered exactly the key under review in 3 of 4 items.",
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


def test_systems_left_unnamed_do_not_borrow_a_budget():
    curve = pd.concat(estimates((f"s{at}", 1, 1), budget=float(at)) for at in range(1, 8))
    (sentence,) = rk.findings.budget_curve(curve)
    assert sentence.endswith(
        "1G for s1, 2G for s2, 3G for s3, 4G for s4 and at most 7G for 3 others."
    )


def test_a_table_without_exact_copying_is_not_said_to_find_nothing():
    frame = levels("name", "numeric_span", only=0.8)
    assert rk.findings.copying(frame) == ["s returns 80% of the numbers in affected units intact."]


def test_a_change_too_small_to_show_is_not_called_none():
    def said(after):
        return rk.findings.both_keys(
            levels("variant", original=0.5, adjudicated=after, change=after - 0.5)
        )

    assert said(0.5) == ["The key as reviewed changes no real system's score."]
    assert said(0.502)[0].endswith("score by as much as one point in a hundred.")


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


def test_a_partition_left_out_of_the_selection_is_not_called_unknown():
    report = rk.load().select(partitions="report")
    with pytest.raises(
        rk.UnsupportedError, match="items of development, which the selection lacks"
    ):
        rk.diagnostics.calibrate_cutoff(report, calibrate_on="development")


def test_repeats():
    row = {"system": "s", "metric": "complete", "estimate": 0.5, "generation_share": 0.25}
    row |= {"always_complete": 0.4, "always_low": 0.3, "always_high": 0.5, "n_items": 10}
    assert rk.findings.repeat_variance(pd.DataFrame([row])) == [
        "On its 10 repeated items, s completes 50% on average and 40% (30–50) in every repeat; "
        "generation accounts for 25% of the variance."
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
    # No rival lies a large difference away, yet a smaller one can be detected.
    drawn = rk.plots.power(frame.assign(rival=np.nan)).collections[1]
    assert drawn.get_offsets()[:, 0].tolist() == [-0.07, 0.15]
    assert "of 7 pp; one" in rk.findings.power(frame.assign(detectable=[0.07, 0.071]))[0]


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
