"""Every diagnostic on six copies of the five-sentence item, read to a depth of 3.

A, B and C are affected, at 0, 1 and 2 hops, and hold 1, 1 and 2 numbers.
"""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import ripplekb_analysis as rk
from ripplekb_analysis import diagnostics
from tests.studies import five_sentence_item, reply, write_study

ITEMS = [five_sentence_item(str(at), "report" if at else "selection") for at in range(6)]
ITEM = ITEMS[0]
MIXED = [
    reply(ITEM, "ABC", C="Below 1250 on all 7 days."),  # complete, one number altered
    reply(ITEM, "BCDA"),  # the edit is ranked too low
    reply(ITEM, "ABD"),  # C is left out
    reply(ITEM, "BDEC"),  # the edit is left out and C is ranked too low
    reply(ITEM, "ABC", fenced=True),
]  # and the last item is missing


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    replies = {
        "mixed": MIXED,
        "no-edit": [reply(ITEM, "BCDE")] * 6,
        "fencer": [reply(ITEM, "ABCDE", fenced=True)] * 6,
    }
    runs = {
        system: [{"item_id": str(at), "response": text} for at, text in enumerate(texts)]
        for system, texts in replies.items()
    }
    runs["ids"] = [{"item_id": str(at), "ranking": list("ADEBC")} for at in range(6)]
    return rk.load(write_study(tmp_path_factory.mktemp("study"), ITEMS, runs), missing="zero")


def values(frame, system, column="estimate"):
    rows = frame[frame["system"] == system]
    assert (rows["conf_low"] <= rows["estimate"]).all()
    assert (rows["estimate"] <= rows["conf_high"]).all()
    return pytest.approx(rows[column].tolist())


def test_leaving_out_the_edit_gives_high_recall_and_no_completion(study):
    assert values(rk.estimate(rk.score(study)), "no-edit") == [2 / 3, 0]


def test_recovery(study):
    frame = diagnostics.recovery(study, budget=1)
    assert values(frame, "mixed") == [2 / 6, 3 / 6, -1 / 6]
    assert values(frame, "no-edit") == [0, 1, -1]
    assert values(frame, "ids") == [1, 0, 1]


def test_recovery_by_hops(study):
    frame = diagnostics.recovery_by_hops(study, budget=1)
    assert values(frame, "mixed", "hops") == [0, 1, 2]
    assert values(frame, "mixed") == [2 / 6, 4 / 6, 2 / 6]


def test_hops_take_the_shortest_path_and_survive_a_cycle(tmp_path):
    item = five_sentence_item(edges=[["A", "B"], ["B", "C"], ["A", "C"], ["C", "A"]])
    study = rk.load(write_study(tmp_path, [item], {"s": [{"item_id": "007", "ranking": ["C"]}]}))
    assert values(diagnostics.recovery_by_hops(study), "s") == [0, 1 / 2]


def test_misses(study):
    frame = diagnostics.misses(study, budget=1)
    assert frame["metric"][:3].tolist() == ["ranked_low", "left_out", "unreadable"]
    assert frame["unit"][:6].tolist() == ["edited"] * 3 + ["downstream"] * 3
    assert values(frame, "mixed", "count") == [1, 1, 2, 1, 1, 4]
    assert values(frame, "mixed") == [1 / 6, 1 / 6, 2 / 6, 1 / 12, 1 / 12, 4 / 12]


def test_failures_sum_to_the_items(study):
    frame = diagnostics.failures(study, budget=1)
    causes = ["complete", "unreadable", "edited_only", "downstream_only", "both"]
    assert frame["metric"][:5].tolist() == causes
    assert values(frame, "mixed", "count") == [1, 2, 1, 1, 1]
    assert values(frame, "no-edit", "count") == [0, 0, 6, 0, 0]
    assert frame.groupby("system")["count"].sum().eq(6).all()


def test_pinned(study):
    frame = diagnostics.pinned(study, budget=1)
    # Found: 3, 2, 2, 1, 0, 0 as ranked; 3, 3, 2, 2, 1, 1 pinned.
    assert values(frame, "mixed") == [8 / 18, 1 / 6, 12 / 18, 2 / 6, 4 / 18, 1 / 6]
    assert values(frame, "no-edit") == [2 / 3, 0, 1, 1, 1 / 3, 1]


def test_the_pinned_edit_uses_up_a_slot(study):
    assert values(diagnostics.pinned(study, k=2), "no-edit") == [2 / 3, 0, 2 / 3, 0, 0, 0]


def test_delivery(study):
    frame = diagnostics.delivery(study)
    assert frame["metric"][:3].tolist() == ["ok", "missing", "fenced"]
    assert values(frame, "mixed", "count") == [4, 1, 1]
    assert values(diagnostics.delivery(study, parser="unfence"), "mixed", "count") == [5, 1]


def test_reparse(study):
    frame = diagnostics.reparse(study, budget=1)
    assert values(frame, "fencer") == [0, 0] + [1] * 8
    assert values(frame, "mixed") == [8 / 18, 1 / 6] + [11 / 18, 2 / 6, 3 / 18, 1 / 6] * 2
    assert "ids" not in set(frame["system"])


def test_reparse_tells_a_preamble_from_a_fence(tmp_path):
    runs = {"chatty": [{"item_id": "0", "response": f"Here is the ranking: {reply(ITEM, 'ABC')}"}]}
    frame = diagnostics.reparse(rk.load(write_study(tmp_path, ITEMS[:1], runs)))
    complete = frame.query("metric == 'complete'").set_index("variant")["estimate"].to_dict()
    assert complete == {"strict": 0, "unfence": 0, "change": 0, "extract": 1, "extract change": 1}
    assert rk.estimators.grouping(frame) == ["variant"]


def test_copying(study):
    frame = diagnostics.copying(study, budget=1)
    # Numbers returned, of 4: 3, 3, 2, 1, 0, 0. Exact copies: 2 of 3, then all, where any was found.
    assert values(frame, "mixed") == [11 / 12, 9 / 24, 14 / 24, 1 / 24]
    assert values(frame, "mixed", "n_items") == [4, 6, 6, 6]
    assert values(frame, "no-edit") == [1, 3 / 4, 1 / 4, 0]
    assert "ids" not in set(frame["system"])


@pytest.mark.parametrize("k", range(1, 7))
def test_chance_equals_the_mean_over_all_orderings(study, k):
    found = np.array([len({*order[:k]} & {*"ABC"}) for order in permutations("ABCDE")])
    expected = [found.mean() / 3, (found == 3).mean()]
    assert values(diagnostics.chance(study, k=k), "chance") == expected
    assert values(diagnostics.chance(study, k=k, by="partition"), "chance") == expected * 2


def test_budget_curve_and_order_changes(study):
    curve = diagnostics.budget_curve(study, budgets=[2, 1])
    assert values(curve, "ids", "budget") == [1, 1, 2, 2]
    assert values(curve, "ids") == [1 / 3, 0, 1, 1]
    changes = diagnostics.order_changes(curve)
    assert changes.iloc[:, :5].to_numpy().tolist() == [
        ["complete", "ids", "mixed", 1, 2],
        ["recall", "ids", "mixed", 1, 2],
        ["recall", "ids", "no-edit", 1, 2],
    ]
    assert values(diagnostics.chance_curve(study, [1, 2]), "chance") == [3 / 5, 1 / 10, 1, 1]


@pytest.mark.parametrize("name", ["recovery", "failures", "delivery", "reparse"])
def test_a_scored_table_gives_the_same_diagnosis(study, tmp_path, name):
    for parser in ("strict", "unfence", "extract"):
        rk.score(study, budget=1, parser=parser).to_csv(tmp_path / f"{parser}.csv", index=False)
    diagnose, systems = getattr(diagnostics, name), ["fencer", "mixed", "no-edit"]
    stored, fresh = (one.select(systems=systems) for one in (rk.load(tmp_path), study))
    assert diagnose(stored, budget=1).to_csv() == diagnose(fresh, budget=1).to_csv()


NEEDS_MORE = "recovery recovery_by_hops failures pinned reparse copying chance calibrate_cutoff"


@pytest.mark.parametrize("name", [*NEEDS_MORE.split(), "key_errors", "beside_published"])
@pytest.mark.parametrize("kind", ["trec", "table"])
def test_an_unsupported_analysis_says_what_is_lacking(tmp_path, name, kind):
    if kind == "trec":
        (tmp_path / "runs").mkdir()
        (tmp_path / "qrels").write_text("q 0 d 1\n")
        (tmp_path / "runs" / "s").write_text("q Q0 d 1 1 s\n")
    else:
        (tmp_path / "t.csv").write_text("system,item_id,recall\na,1,1\na,2,0.5\nb,1,0\n")
    with pytest.raises(rk.UnsupportedError, match=r"lacks|No system"):
        getattr(diagnostics, name)(rk.load(tmp_path))


def test_a_mistyped_option_is_refused(study):
    with pytest.raises(rk.InputError, match="unknown option 'budgte'"):
        diagnostics.recovery(study, budgte=1)


def test_a_table_at_several_budgets_gives_the_curve_of_its_runs():
    study = rk.load().select(systems=["bm25", "chain"], partitions="selection")
    table = rk.load(pd.concat([rk.score(study, budget=one) for one in (3, 1.5)], ignore_index=True))
    from_runs = rk.diagnostics.budget_curve(study, [1.5, 3])
    pd.testing.assert_frame_equal(rk.diagnostics.budget_curve(table), from_runs)
    at_three = rk.score(study, budget=3).groupby("system")["recall"].mean().tolist()
    recalls = from_runs.query("budget == 3 and metric == 'recall'")["estimate"]
    assert recalls.tolist() == pytest.approx(at_three)
