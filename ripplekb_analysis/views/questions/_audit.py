"""Audit."""

from itertools import groupby

import pandas as pd

from ...errors import UnsupportedError
from .. import render
from ..render import wording
from ..render.frames import records
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.table import Row
from ..render.telling import Finding
from ..render.wording import Record

_GROUPS = {
    "shortcut": "Shortcut rankings: items completed at 2G",
    "concentration": "Concentration",
    "construction": "Construction rules: items that break them",
    "target": "Chance level and variety",
}
_VERDICT_NOTES = {
    "inconclusive": "Inconclusive: above the limit, but by no more than luck allows in so small "
    "a study.",
    "known shortcut": "Known shortcut: the post's recipe cannot prevent it, so it fails nothing.",
    "off target": "Off target: not what the edition aims at, which is no failure.",
}
_SIZES = ("documents", "units", "affected", "hops", "across_documents")
_BARS = {
    "pass": "#77AADD",
    "inconclusive": "#EEDD88",
    "known shortcut": "#BBBBBB",
    "fail": "#EE8866",
}


def caveat(frame: Frame) -> str:
    """What qualifies a high score on items that following names solves; otherwise nothing."""
    known = frame.loc[frame["verdict"] == "known shortcut", "value"]
    if known.empty:
        return ""
    return (
        f"Following names alone, with no arithmetic, completes {wording.percent(known.max())} of "
        "these items at 2G, so a high score need not show reasoning."
    )


QUESTION = Question(
    "audit",
    "Audit",
    "benchmark.audit",
    columns=("group", "check", "description", "value", "upper_limit", "verdict", "detail"),
    caveat=caveat,
    explorable=False,
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Every check with its limit and verdict, from ``benchmark.audit``."""
    checks = records(frame)
    body: list[Row] = []
    for group, rows in groupby(checks, lambda row: row["group"]):
        body.append(_GROUPS[group])
        body += (
            [
                row["description"],
                check_value(row),
                check_limit(row),
                wording.count(row["n_items"]) if row["n_items"] else "",
                "FAIL" if row["verdict"] == "fail" else row["verdict"],
                "see below" if _has_example(row) else row["detail"],
            ]
            for row in rows
        )
    notes = [
        *(f"{row['description']}: see {row['detail']}." for row in filter(_has_example, checks)),
        "A shortcut counts in its better direction, averaged exactly over all orders of ties.",
        *(note for verdict, note in _VERDICT_NOTES.items() if verdict in {*frame["verdict"]}),
        *["The hard edition and its criteria are ours, not the post's."] * _is_hard(frame),
        f"The criteria's SHA-256 begins {str(wording.only(frame, 'criteria_sha256'))[:16]}.",
    ]
    if not frame["n_items"].any():
        body, notes = ["Nothing could be checked"], []
    header = ["Check", "Result", "Limit", "Items", "Verdict", "Detail"]
    return Table("Audit of the items", frame, header, body, notes, (0, 4, 5))


def _is_hard(frame: Frame) -> bool:
    return wording.only(frame, "edition") == "hard"


def _has_example(row: Record) -> bool:
    """Whether the detail describes a broken item, which is too long for a cell."""
    return row["group"] == "construction" and row["verdict"] == "fail"


def check_limit(row: Record) -> str:
    """A limit, such as ``at most 25%``."""
    low, high = (_shown(row, row[f"{end}_limit"], 0) for end in ("lower", "upper"))
    if pd.isna(row["lower_limit"]):
        return f"at most {high}" if row["upper_limit"] else high
    return f"at least {low}" if pd.isna(row["upper_limit"]) else f"{low} to {high}"


def check_value(row: Record) -> str:
    """A result, with one more digit than its limit, and more if it would look equal to it."""
    if pd.isna(row["value"]):
        return ""
    limits = [row["lower_limit"], row["upper_limit"]] * (row["verdict"] != "pass")
    for places in range(1, 5):
        shown = _shown(row, row["value"], places)
        if all(shown != _shown(row, limit, places) for limit in limits):
            break
    return shown


def _shown(row: Record, value: float, places: int) -> str:
    if row["group"] == "construction" or row["check"] == "measure_kinds":
        return wording.count(value)
    if row["check"] == "chance_recall":
        return f"{value:.{places + 2}f}"
    return f"{value:.{places}%}"


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """Each shortcut's completion against its limit, from ``benchmark.audit``."""
    made = frame[frame["value"].notna()]
    shortcuts = made[made["group"] == "shortcut"]
    shortcuts = shortcuts.sort_values("value", ascending=False, kind="stable")
    if shortcuts.empty:
        raise UnsupportedError(
            "Shortcut rankings need the candidate units, which this study lacks."
        )

    bars = shortcuts.assign(
        name=shortcuts["description"].str.removesuffix(", edit pinned"),
        limit=shortcuts["upper_limit"],
        kind=shortcuts["verdict"],
        text=[*map(check_value, records(shortcuts))],
    )
    chances = made.loc[made["check"] == "chance_complete", "value"]
    return render.bars(
        "Can the key be found without working out the rules?",
        bars,
        ax,
        fills=_BARS,
        axis_label="Items completed at 2G",
        mark=("Chance", chances.iloc[0]) if len(chances) else None,
        notes=["Exact values on these items, each for the better direction of its ranking."],
    )


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The verdict, then the strongest shortcut and what was left open, from ``benchmark.audit``."""
    by_verdict: dict[str, list[Record]] = {}
    for row in records(frame):
        by_verdict.setdefault(row["verdict"], []).append(row)
    made = frame[~frame["verdict"].isin(["not checked", "known shortcut"])]
    if made.empty:
        return ["The audit could check nothing, because this study does not hold its items."]

    other = "other " if by_verdict.pop("known shortcut", None) else ""
    passed, failed = len(by_verdict.pop("pass", ())), by_verdict.get("fail")
    if failed:
        verdict = (
            f"The items fail {len(failed)} of {len(made)} {other}checks of the audit: "
            f"{_named(failed)}."
        )
    elif by_verdict:
        counts = [f"{passed} passed", *(f"{len(rows)} {name}" for name, rows in by_verdict.items())]
        verdict = f"No {other}check of the audit fails: {wording.listed(counts)}."
    else:
        verdict = f"The items pass all {passed} {other}checks of the audit."
    # A study of other sizes than the recipe's is no less valid for that.
    weight = 1.5 * any(row["check"] not in _SIZES for row in failed or ())
    told: list[str] = [Finding(f"{caveat(frame)} {verdict}".strip(), weight)]

    if shortcuts := records(made[made["group"] == "shortcut"]):
        best = max(shortcuts, key=lambda row: row["value"])
        told.append(
            f"The strongest {other}shortcut, “{best['description']}”, completes "
            f"{check_value(best)} of the items at 2G; the criteria allow {check_limit(best)}."
        )
    if unsure := by_verdict.get("inconclusive"):
        told.append(f"Above the limit, in too few items to tell from luck: {_named(unsure)}.")
    if unlike := by_verdict.get("off target"):
        aim = "what the hard edition aims at" if _is_hard(frame) else "the published benchmark"
        told.append(f"Unlike {aim}: {_named(unlike)}.")
    return told


def _named(rows: list[Record]) -> str:
    def result(row: Record) -> str:
        if row["group"] == "construction":
            return f"broken by {wording.counted(row['value'], 'item')}"
        return check_value(row)

    return wording.listed((f"“{row['description']}” ({result(row)})" for row in rows), most=3)
