"""Which system could be the best?"""

from collections.abc import Callable

import numpy as np

from ..render import frames, telling, wording
from ..render.question import Frame, Question, Study, Table
from ..render.shapes import ITEMS, Cell, grid
from ..render.wording import Record

QUESTION = Question(
    "ranks",
    "Who could be the best",
    columns=("system", "metric", "rank_low", "rank_high", "item_set"),
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """The places that the paired tests leave open, from ``diagnostics.ranks``."""

    def places(row: Record) -> str:
        return telling.extent([row["rank_low"], row["rank_high"]])

    notes = ["A system stands behind those found ahead of it, and ahead of those found behind it."]
    if frame["item_set"].nunique() > 1:
        notes.append("These places count runs on other items too, through the items they share.")
    title = "Places that the paired tests leave open"
    return grid(title, frame, study, cell=places, totals=ITEMS, notes=notes)


@QUESTION.as_findings
def findings(
    frame: Frame, *, study: Study | None = None, estimates: Frame | None = None
) -> list[str]:
    """Who leads and how sure that is. ``estimates``, from ``estimate``, adds the intervals."""
    real, name = telling.real_rows(frame, study)
    intervals = {} if estimates is None else telling.by_system(estimates)

    def score(row: Record) -> str:
        known = intervals.get(row["system"], {}).get(row["metric"])
        return wording.with_interval(known or {**row, "conf_low": np.nan, "conf_high": np.nan})

    ranked = telling.main_block(real, study)
    sentences: list[str] = []
    for metric in frames.metrics_of(real):
        if rows := [own[metric] for own in ranked.values() if metric in own]:
            rows.sort(key=lambda row: -round(row["estimate"], 12))
            what = wording.metric_noun(metric) + wording.at_depth(real)
            others = "other system" + " on those items" * (rows[0]["n_systems"] > len(rows))
            others += " that has such a score" * (len(rows) < len(ranked))
            text = _standing(rows, what, others, name, score)
            if rows[0]["rank_low"] > rows[0]["best_among_peers"]:
                apart = [name(s) for s in real["system"].unique() if s not in ranked]
                who = "At least one of " * (len(apart) > 1) + wording.listed(apart, 3)
                top = name(rows[0]["system"])
                text += f" {who}, listed apart, is ahead of {top} on the items that they share."
            sentences.append(telling.Finding(text, 0 if sentences else 3))
    return sentences


def _standing(
    rows: list[Record], what: str, others: str, name: Callable[[str], str], score: Cell
) -> str:
    """One metric's sentence about systems on the same items, whose rows start with the top one."""
    leaders = telling.level_with_first(rows)
    top, rest = rows[0], rows[len(leaders) :]
    items = wording.counted(top["n_items"], "item")
    who = wording.listed(name(row["system"]) for row in leaders)

    def told(row: Record) -> str:
        return f"{name(row['system'])} at {score(row)}"

    if not rest:
        verb = "each score" if len(rows) > 1 else "scores"
        return f"On {items}, {who} {verb} {score(top)} in {what}."
    if top["worst_among_peers"] == 1:
        return (
            f"{who} leads in {what}, with {score(top)} on {items}, and paired tests put it ahead "
            f"of every {others}. Next is {told(rest[0])}."
        )
    verb = "share" if len(leaders) > 1 else "has"
    opening = f"On {items}, {who} {verb} the top observed {what}, {score(top)}"
    rivals = [told(row) for row in rest if row["best_among_peers"] == 1]
    if not rivals:
        return f"{opening}, and paired tests rule out every {others} as the best."
    if len(rivals) == len(rest) and len(rows) > 2:
        last = wording.listed((name(r["system"]) for r in telling.level_with_first(rest[::-1])), 3)
        lowest = f"the lowest is {score(rest[-1])}, for {last}"
        return f"{opening}, but paired tests tell no two systems apart; {lowest}."
    also = wording.listed(rivals, 3)
    return f"{opening}, but paired tests name no single leader: {also} could be the best too."
