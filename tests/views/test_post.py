"""What the sentences about the post and the audit say."""

from math import nan

import pandas as pd
import pytest

import ripplekb_analysis as rk
from ripplekb_analysis import diagnostics
from ripplekb_analysis.views.questions import (
    _audit,
    _beside_published,
    _claims,
    _published,
    _published_implications,
    _published_intervals,
    _published_pairs,
    _published_partition,
    _published_prose,
)


def test_the_published_leader_and_gap():
    assert _published.findings(diagnostics.published()) == [
        "As published, at 2G, Claude Sonnet 5 † has the highest completion: 82% (76–88), with "
        "recall 0.95 (0.93–0.97).",
        "As published, at 2G, Claude Opus 5 † has completion furthest below its recall: 0% (0–0), "
        "with recall 0.79 (0.78–0.81).",
    ]
    assert _published_prose.findings(diagnostics.published_prose()) == [
        "The published 0.999 and 0.28 are not comparable with any figure that this package "
        "computes."
    ]


def test_the_rederived_intervals():
    agree, no_width = _published_intervals.findings(diagnostics.published_intervals())
    assert "gives 8 of the 8 published" in agree
    assert no_width.startswith("For Claude Opus 5 † (0 of 150), the published 0–0% has no width")
    assert no_width.endswith("gives 0–2%.")


def test_the_pairs():
    frame = diagnostics.published_pairs()
    complete, recall, firm, unsettled = _published_pairs.findings(frame)
    assert complete == (
        "Deduced, at 2G: completion differs in 23 of the 28 pairs whatever the pairing, is open "
        "in 4 and cannot differ in 1."
    )
    assert recall.startswith("Deduced, at 2G: recall differs in about 21 of the 28 pairs")
    assert firm == (
        "Deduced, at 2G: Claude Opus 5 † has higher recall and lower completion than BM25 on "
        "the edit and BM25 + embedding rerank, whatever the pairing."
    )
    assert "rerank against BM25 on the edit (p for completion 0.002 to 0.203)" in unsettled
    assert _published_pairs.table(frame).rows[7][:4] == [
        *("BM25 + embedding rerank", "BM25 on the edit", "−7 pp, open", "0.002 to 0.203")
    ]
    backwards = diagnostics.published_pairs(diagnostics.published().iloc[::-1])
    assert _published_pairs.findings(backwards)[2].startswith(firm[:50])


def test_the_report_partition():
    frame = diagnostics.published_partition()
    assert _published_partition.table(frame).rows[4] == [
        *("BM25 on the edit", "20%", "0 to 30 (0–33%)", "13 to 23 (14–26%)")
    ]
    orders, lead, none, survives, doubtful = _published_partition.findings(frame)
    assert "12 of the 28 orderings by completion hold for certain, and 24 if" in orders
    assert lead == (
        "The lead of Claude Sonnet 5 † survives a random split, but is not certain: it completes "
        "63 to 90 items, or 69 to 78 if the split was random."
    )
    assert none == "Claude Opus 5 † still completes none."
    assert "survives a random split for Claude Opus 5 † against BM25 on the edit and" in survives
    assert "may not survive" in doubtful
    assert "BM25 + embedding rerank against BM25 on the edit" in doubtful


@pytest.mark.parametrize(("n_items", "fate"), [(149, "holds for certain"), (20, "may not survive")])
def test_the_lead_is_surer_on_more_items(n_items, fate):
    assert fate in _published_partition.findings(diagnostics.published_partition(n_items))[1]


def test_what_the_text_implies():
    qwen, opus = _published_implications.findings(diagnostics.published_implications())
    assert "120 unfenced replies Qwen3 32B completes 66% to 67% with recall 0.89 to 0.91" in qwen
    assert "Llama 3.3 70B on all items (65% and 0.91)" in qwen
    assert opus == (
        "Deduced, at 2G: Claude Opus 5 † missed only the edited sentence on at least 49% of "
        "the items."
    )


def test_computed_comes_before_published():
    theirs = diagnostics.published().query("system == 'BM25 on the edit'")
    ours = theirs.assign(system="mine", origin="computed", estimate=0.5)
    frame = pd.concat([theirs, ours]).assign(published_row="BM25 on the edit", item_set="x")
    (told,) = _beside_published.findings(frame)
    assert told.startswith("Computed against published completion at 2G: mine 50% against 20%.")


def test_only_a_full_match_is_a_reproduction():
    def told(*matched):
        frame = pd.DataFrame({"n_cells_matched": [None, *matched]}, dtype=float)
        return _claims.findings(
            frame.assign(rebuilt=False, claim="", deduced="", computed="", published_row="")
        )

    assert told() == []
    assert told(6, 6) == [
        "This study reproduces all 12 published figures of 2 systems, as rounded."
    ]
    assert told(6, 5)[0].startswith("This study matches 11 of the 12 published figures")


def test_items_that_we_built_are_no_attempt_at_reproduction():
    frame = diagnostics.claims(rk.load().select(systems="bm25"))
    assert _claims.findings(frame)[0].startswith("These are not the authors' items")
    assert "match" not in _claims.table(frame).to_text()
    assert "0 of 6 match" in _claims.table(frame.assign(rebuilt=False)).rows[-1][-1]


def checks(*rows):
    frame = pd.DataFrame(rows, columns=["description", "value", "verdict"])
    return frame.assign(group="shortcut", check="", lower_limit=nan, upper_limit=0.25, detail="")


@pytest.mark.parametrize(
    ("row", "verdict"),
    [
        (("Order", 0.2, "pass"), "The items pass all 2 other checks of the audit."),
        (
            ("Order", 0.9, "fail"),
            "The items fail 1 of 2 other checks of the audit: “Order” (90.0%).",
        ),
        (
            ("Order", 0.3, "inconclusive"),
            "No other check of the audit fails: 1 passed and 1 inconclusive.",
        ),
    ],
)
def test_no_verdict_is_told_without_the_known_shortcut(row, verdict):
    frame = checks(("Length", 0.1, "pass"), row, ("Names", 0.99, "known shortcut"))
    assert "with no arithmetic, completes 99% of these items at 2G" in _audit.caveat(frame)
    first, strongest, *_ = _audit.findings(frame)
    assert first == f"{_audit.caveat(frame)} {verdict}"
    assert strongest.startswith("The strongest other shortcut, “Order”")


def test_items_that_names_do_not_solve_need_no_caveat():
    frame = checks(("Length", 0.1, "pass"), ("Names", 0.2, "pass"))
    assert _audit.caveat(frame) == ""
    assert _audit.findings(frame)[0] == "The items pass all 2 checks of the audit."
