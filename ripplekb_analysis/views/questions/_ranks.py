"""Which system could be the best?"""

from collections.abc import Callable

import numpy as np

from ..render import frames, telling, wording
from ..render.frames import records
from ..render.question import Frame, Question, Study, Table
from ..render.roster import Roster
from ..render.shapes import ITEMS, Cell, grid
from ..render.telling import Finding, real_rows
from ..render.wording import Record

QUESTION = Question(
    "ranks", "Who could be the best", columns=("system", "metric", "rank_low", "rank_high")
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """The places that the paired tests leave open, from ``diagnostics.ranks``."""

    def places(row: Record) -> str:
        return telling.extent([row["rank_low"], row["rank_high"]])

    note = "A system stands behind those found ahead of it, and ahead of those found behind it."
    title = "Places that the paired tests leave open"
    return grid(title, frame, study, cell=places, totals=ITEMS, notes=[note])


@QUESTION.as_findings
def findings(
    frame: Frame, *, study: Study | None = None, estimates: Frame | None = None
) -> list[str]:
    """Who leads and how sure that is. ``estimates``, from ``estimate``, adds the intervals."""
    real, name = real_rows(frame, study)
    intervals = {} if estimates is None else telling.by_system(estimates)
    order = Roster(frame, study).order

    def score(row: Record) -> str:
        known = intervals.get(row["system"], {}).get(row["metric"])
        return wording.with_interval(known or {**row, "conf_low": np.nan, "conf_high": np.nan})

    sentences: list[str] = []
    for group, part in frames.groups(real[real["estimate"].notna()], ["metric"]):
        rows = records(part)
        rows.sort(
            key=lambda r: (-r["n_items"], -round(r["estimate"], 12), order.get(r["system"], 0))
        )
        what = wording.metric_noun(group["metric"]) + wording.at_depth(part)
        sentences.append(Finding(_standing(rows, what, name, score), 0 if sentences else 3))
    return sentences


def _standing(rows: list[Record], what: str, name: Callable[[str], str], score: Cell) -> str:
    """One metric's sentence, from rows that start with the top score on the most items."""
    top, *rest = rows
    items = wording.counted(top["n_items"], "item")

    def told(row: Record) -> str:
        fewer = f" on {wording.counted(row['n_items'], 'item')}" * (row["n_items"] < top["n_items"])
        return f"{name(row['system'])} at {score(row)}{fewer}"

    who = name(top["system"])
    if not rest:
        return f"On {items}, {who} has a {what} of {score(top)}."
    if top["rank_high"] == 1:
        return (
            f"{who} leads in {what}, with {score(top)} on {items}, and paired tests put it ahead "
            f"of every other system. Next is {told(rest[0])}."
        )
    rivals = wording.listed((told(row) for row in rest if row["rank_low"] == 1), 3)
    opening = f"On {items}, {who} has the top observed {what}, {score(top)}"
    if top["rank_low"] > 1:
        return f"{opening}, but is behind on shared items; the best could be {rivals or 'another'}."
    if all(row["rank_low"] == 1 for row in rest) and len(rest) > 1:
        return (
            f"{opening}, but paired tests tell no two systems apart; the last is {told(rest[-1])}."
        )
    if rivals:
        return f"{opening}, but paired tests name no single leader: {rivals} could be the best too."
    return f"{opening}. Paired tests put every other system behind some rival, but not this one."
