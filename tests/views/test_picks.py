"""Where a sentence picks one system, pair or cause among several, it picks the right one."""

import numpy as np
import pandas as pd

import ripplekb_analysis as rk
from tests.studies import five_sentence_item, random_study, write_study
from tests.views.catalogue import estimates
from tests.views.test_findings import compared, first, levels, partitioned, scored, told


def systems(column, metric="recall", **own):
    """``levels`` for each of several systems."""
    frames = [levels(column, metric, **values).assign(system=name) for name, values in own.items()]
    frame = pd.concat(frames, ignore_index=True)
    return frame.assign(count=frame["estimate"] * 50)


def test_the_first_budget_to_reach_the_target_and_the_last_one_tried():
    points = {2.0: [("a", 0.9, 1), ("b", 0.1, 1), ("c", 0.2, 1)], 3.0: [("b", 0.3, 1)]}
    points[4.0] = [("a", 1, 1), ("c", 0.5, 1)]
    curve = pd.concat(estimates(*rows, budget=budget) for budget, rows in points.items())
    reached, short = rk.findings.budget_curve(curve)
    assert reached.endswith("is 2G for a.")
    assert short.endswith("for b (30% at 3G) and c (50%).")


def test_the_leader_of_pairs_is_ranked_first_in_the_headline():
    pilot = [None] * 15 + [1] * 12 + [None] * 3
    pairs = rk.compare(rk.score(scored(a=first(15), b=first(0), c=pilot)), metrics="complete")
    assert "a is ahead of b, and behind c" in rk.findings.comparisons(pairs)[0]
    assert "differ. a is ahead of c" in compared(scored(a=first(25), b=first(25), c=first(0)))[0]
    # Against one baseline, the lead over it decides.
    study = scored(a=first(20), b=first(29), c=first(0))
    assert "differ. b is ahead of c" in compared(study, baseline="c")[0]


def test_many_pairs_of_controls_show_their_leader():
    scores = rk.score(scored(**{f"s{n:02d}": first(n) for n in range(11)})).assign(scripted=True)
    table = rk.tables.comparisons(rk.compare(scores, metrics="complete", n_resamples=100))
    assert [row[1] for row in table.rows[1:]] == ["s10 (scripted)"] * 10


def test_the_most_unreadable_system_and_cause_come_first():
    frame = systems("name", a={"empty": 0.1}, b={"empty": 0.06, "fenced": 0.08})
    assert rk.findings.delivery(frame.assign(metric=frame["name"])) == [
        "b gave no readable reply on 7 of 50 items: fenced (4) and empty (3).",
        "a gave no readable reply on 5 of 50 items: empty (5).",
    ]
    frame = estimates(("a", 0.5, 0.5, {"n_readable": 140}), ("b", 0.4, 0.4, {"n_readable": 75}))
    unread = rk.findings.headline(frame)[1]
    assert unread.endswith("75 of 150 for b and 10 of 150 for a.") and unread.weight == 0.5


def test_unreadable_replies_are_said_to_be_averaged_over_repeats(tmp_path):
    study = rk.load(random_study(tmp_path, 10, 1, repeats=2, faults=0.5))
    assert "items, with repeats averaged: fenced" in told("delivery", study)[0]


def test_a_flawless_system(tmp_path):
    runs = {"s": [{"item_id": "007", "ranking": [*"ABC"]}]}
    study = rk.load(write_study(tmp_path, [five_sentence_item()], runs))
    assert told("failures", study) == ["Every real system completes every item."]
    assert told("misses", study) == ["No real system misses any affected unit."]
    assert told("pinned", study) == [
        "Pinning the edited sentence first changes no real system's score."
    ]
    assert told("order_changes", study) == []
    changes = pd.DataFrame({"item_id": ["007"], "added": "D", "removed": "", "changed": True})
    (sentence,) = rk.findings.key_changes(changes, study=study)
    assert sentence.weight == 1
    two = rk.findings.key_changes(
        pd.concat([changes, changes.assign(changed=False)]), study=rk.load()
    )
    assert two[0].weight == 0.5 and two[1] == "The key of the other 148 items was not reviewed."


def test_tied_causes_are_said_to_be_tied():
    frame = systems("name", s={"both": 0.2, "unreadable": 0.2})
    sentences = rk.findings.failures(frame.assign(metric=frame["name"]))
    assert [text[:22] for text in sentences] == ["For s (10 of 20, tied)"] * 2


def test_missed_numbers_weigh_only_where_exact_copying_hides_them():
    shares = {"numeric_span": 0.4, "numbers_missed": 0.6, "numbers_altered": 0.0}
    frame = systems("name", a=shares | {"copy_exact": 0.5}, b=shares | {"copy_exact": 1.0})
    hidden, plain = rk.findings.copying(frame.assign(metric=frame["name"]))
    assert hidden.startswith("b copies") and hidden.weight > plain.weight == 0


def test_the_most_fragile_finding():
    study = scored(a=first(0), b=first(20), c=first(30))
    assert told("fragility", study)[0].startswith(
        "The most fragile of 6 findings is the lead of c over b"
    )
    assert told("fragility", scored(a=first(9), b=first(10))) == [
        "No difference is established, so there is none to overturn."
    ]
    # Ten sources won give p = 0.002, nine to one 0.021, and eight to two 0.109.
    scores = rk.score(scored(a=first(0), b=first(30)))[["system", "item_id", "complete"]]
    shared = rk.load(scores.assign(source_id=scores["item_id"].astype(int) // 3))
    assert told("fragility", shared) == [
        "The only finding is the lead of b over a in completion: a change to 6 of 30 items, from 2 "
        "sources, would overturn it."
    ]


def test_the_largest_error_in_the_key_is_told():
    frame = estimates(*[("a", value, 1) for value in (0.7, 0.6, 0.5)]).query("metric == 'complete'")
    frame = frame.assign(error=["none", "units added", "units added"], share=[0, 0.1, 0.2])
    (sentence,) = rk.findings.key_errors(frame.assign(order_kept=1))
    assert sentence.startswith("With 20% more affected units") and "from 70% to 50%" in sentence


def test_the_crossing_that_is_widest_on_both_sides():
    frame = pd.DataFrame({"system": [*"abc"], "baseline": "z", "metric": "recall"}).assign(
        budget_before=2, budget_after=3, gap_before=[-0.01, -0.1, -0.5], gap_after=[0.3, 0.1, 0.02]
    )
    assert " b passes z " in rk.findings.order_changes(frame)[0]
    assert rk.findings.order_changes(frame[:0]) == [
        "No system overtakes another as the budget grows."
    ]


def test_the_surest_difference_between_partitions_comes_first():
    study = partitioned(a=first(34, 40) + first(14, 40), b=first(40, 40) + first(0, 40))
    assert told("partition_differences", study)[0].startswith("For b, ")
    scores = rk.score(study)
    three = scores.assign(
        partition=scores["partition"].mask(scores["item_id"] < "020", "selection")
    )
    assert "in report than in the rest" in told("partition_differences", rk.load(three))[0]


def test_power_counts_the_systems_with_no_detectable_difference():
    frame = pd.DataFrame({"system": [*"ab"], "metric": "complete", "detectable": [0.4, np.nan]})
    frame = frame.assign(rival=0.5, target=0.8, items_needed=np.nan)
    assert rk.findings.power(frame)[0].endswith("of 40 pp (none for 1 system).")


def test_one_of_several_runs_apart_is_ahead():
    late = [None] * 15 + [1] * 12 + [None] * 3
    study = scored(whole=first(15), late=late, early=[1] * 4 + [None] * 26)
    assert (
        " At least one of early (run on 4 items) and late (run on 12 items), listed apart, is "
        "ahead of whole " in told("ranks", study)[0]
    )


def test_the_widest_clear_lean_each_way():
    shares = {"a": (0.9, 0.7), "b": (0.9, 0.3), "c": (0.2, 0.5), "d": (0.1, 0.9)}
    own = {
        s: {"edited_found": e, "downstream_recall": d, "edit_gap": e - d}
        for s, (e, d) in shares.items()
    }
    frame = systems("name", **own).pipe(lambda rows: rows.assign(metric=rows["name"]))
    assert [text[0] for text in rk.findings.recovery(frame)] == ["d", "b"]
    # Only the end that faces zero counts.
    lopsided = frame[frame["system"] == "a"].assign(conf_low=-0.01, conf_high=0.21)
    assert rk.findings.recovery(lopsided)[0].startswith("No real system clearly")


def test_the_least_steady_system_comes_first():
    frame = pd.DataFrame({"system": [*"ab"], "generation_share": [0.1, 0.6]}).assign(
        metric="complete", estimate=0.5, always_complete=0.4, always_low=0.3, always_high=0.5
    )
    assert rk.findings.repeat_variance(frame.assign(n_items=9))[0].startswith(
        "On its 9 repeated items, b "
    )


def test_a_single_finding_that_holds():
    study = partitioned(a=first(40, 40) * 2, b=first(0, 40) * 2)
    frame = rk.diagnostics.robustness(study)
    assert rk.findings.robustness(frame[:1]) == [
        "On the report partition alone, the one finding holds."
    ]
    lost = rk.findings.robustness(frame.assign(changed=[True, False]))[0]
    assert "1 of 2 findings holds; no longer established" in lost


def test_a_change_weighs_as_much_as_its_larger_move():
    frame = pd.concat(
        [
            levels("variant", "complete", strict=0.1, unfence=0.5),
            levels("variant", strict=0.7, unfence=0.8),
        ]
    )
    assert rk.findings.reparse(frame)[0].weight == 0.4
