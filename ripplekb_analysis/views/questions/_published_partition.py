"""The published systems on the held-out items, as far as their table bounds them."""

from functools import partial
from itertools import permutations

from .. import render
from ..render import wording
from ..render.frames import records
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import Cell, listing
from ..render.telling import real_rows
from ._published_intervals import stacked

_RANGES = {"For certain": "", "If split at random": "conf_"}
_NOTE = (
    "Deduced from the published table (2G); the authors give no scores by partition. A random "
    "split falls in its range with 95% probability."
)
QUESTION = Question(
    "published_partition",
    "Published scores on 90 items, deduced",
    columns=("system", "low", "high", "conf_low", "conf_high", "pooled", "n_items"),
    explorable=False,
)


def _title(frame: Frame) -> str:
    return f"Completion on {frame['n_items'].max()} of the {frame['n_pooled'].max()} items, deduced"


def _counts(row: wording.Record, prefix: str) -> str:
    ends = (round(row[prefix + end] * row["n_items"]) for end in ("low", "high"))
    return " to ".join(map(str, dict.fromkeys(ends)))


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Bounds on each system's completion, from ``diagnostics.published_partition``."""

    def bounds(prefix: str, row: wording.Record) -> str:
        shares = wording.span(row[f"{prefix}low"], row[f"{prefix}high"], "complete")
        return f"{_counts(row, prefix)} ({shares}%)"

    columns: dict[str, Cell] = {"Published, all items": lambda row: wording.percent(row["pooled"])}
    columns |= {label: partial(bounds, prefix) for label, prefix in _RANGES.items()}
    shown = frame.sort_values("pooled", ascending=False, kind="stable")
    return listing(_title(frame), frame, None, columns, shown=shown, notes=[_NOTE])


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """Both ranges around each published rate, from ``diagnostics.published_partition``."""
    ranges = stacked(frame, frame["pooled"], _RANGES)
    label = f"Completion on {frame['n_items'].max()} items"
    notes = [_NOTE, "Markers stand at the published rate on all items."]
    return render.dots(
        _title(frame), ranges, None, ax, series="kind", axis_label=label, notes=notes
    )


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """Which published conclusions would survive, from ``diagnostics.published_partition``."""
    frame, name = real_rows(frame, None)
    if len(rows := records(frame)) < 2:
        return []
    ahead = [
        (one, other) for one, other in permutations(rows, 2) if one["pooled"] > other["pooled"]
    ]
    certain = [(one, other) for one, other in ahead if one["low"] > other["high"]]
    likely = [(one, other) for one, other in ahead if one["conf_low"] > other["conf_high"]]
    leader = max(rows, key=lambda row: row["pooled"])

    def keeps_lead(pairs: list) -> bool:
        return sum(one is leader for one, _ in pairs) == len(rows) - 1

    fate = (
        "survives a random split, but is not certain" if keeps_lead(likely) else "may not survive"
    )
    told = [
        f"Deduced, at 2G: on {leader['n_items']} of the {leader['n_pooled']} items, "
        f"{len(certain)} of the {len(ahead)} orderings by completion hold for certain, and "
        f"{len(likely)} if the split was random.",
        f"The lead of {name(leader['system'])} "
        f"{'holds for certain' if keeps_lead(certain) else fate}: it completes "
        f"{_counts(leader, '')} items, or {_counts(leader, 'conf_')} if the split was random.",
        *(f"{name(row['system'])} still completes none." for row in rows if not row["high"]),
    ]
    reversals: dict[bool, dict[str, list[str]]] = {True: {}, False: {}}
    for one, other in ahead:
        if other["recall_pooled"] > one["recall_pooled"]:
            holds = (one, other) in likely and other["recall_conf_low"] > one["recall_conf_high"]
            reversals[holds].setdefault(name(other["system"]), []).append(name(one["system"]))
    for holds, finders in reversals.items():
        if finders:
            named = "; ".join(f"{a} against {wording.listed(b)}" for a, b in finders.items())
            told.append(
                "Higher recall with lower completion "
                f"{'survives' if holds else 'may not survive'} a random split for {named}."
            )
    return told
