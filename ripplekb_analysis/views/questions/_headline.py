"""Scores."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import isclose

import pandas as pd

from ...study import Study
from .. import render
from ..render import origins, wording
from ..render.frames import ESTIMATE_COLUMNS, group_columns, groups, metrics_of, require
from ..render.question import Question
from ..render.roster import Block, Roster
from ..render.shapes import ITEMS, count_of, grid
from ..render.table import Table
from ..render.telling import real_rows, within


def table(
    frame: pd.DataFrame, *, study: Study | None = None, chance: pd.DataFrame | None = None
) -> Table:
    """Systems ranked by completion, then recall, with intervals.

    Only systems that cover the same items are ranked together. The others, and scripted controls,
    are listed apart. Each group of ``by`` is a section of its own.

    Parameters
    ----------
    frame : DataFrame
        The result of ``estimate``.
    study : Study, optional
        Supplies the systems' labels.
    chance : DataFrame, optional
        The result of ``diagnostics.chance``, to show under the ranked systems.

    Returns
    -------
    Table
    """
    require(frame, ESTIMATE_COLUMNS, "estimate")
    totals, notes = dict(ITEMS), []
    if "n_readable" in frame and frame["n_readable"].notna().any():
        totals["Readable"] = count_of("n_readable")
        if (frame["n_readable"] < frame["n_items"]).any():
            notes.append("An unreadable or missing reply scores zero and stays in the count.")
    by = group_columns(frame)
    title = f"{origins.kind(frame)} scores" + (f" by {wording.listed(by)}" if by else "")
    ranking = metrics_of(frame)
    return grid(title, frame, study, totals=totals, rank_by=ranking, chance=chance, notes=notes)


def figure(
    frame: pd.DataFrame,
    *,
    study: Study | None = None,
    ax: render.Axes | None = None,
    chance: pd.DataFrame | None = None,
) -> render.Axes:
    """Each system's scores with their intervals, in the order of the headline table.

    Parameters
    ----------
    frame : DataFrame
        The result of ``estimate``.
    study : Study, optional
        Supplies labels, and keeps each system's colour the same in every figure.
    ax : render.Axes, optional
        Where to draw; by default a new figure that fits its labels.
    chance : DataFrame, optional
        The result of ``diagnostics.chance``.

    Returns
    -------
    Axes
    """
    require(frame, ESTIMATE_COLUMNS, "estimate")
    return render.dots(
        f"{origins.kind(frame)} scores", frame, study, ax, rank_by=metrics_of(frame), chance=chance
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """Who scores highest, and what qualifies the ranking. Only ``comparisons`` tests a lead.

    Parameters
    ----------
    frame : DataFrame
        The result of ``estimate``.
    study : Study, optional
        Supplies the systems' labels.

    Returns
    -------
    list of str
    """
    real, name = real_rows(frame, study, ESTIMATE_COLUMNS, "estimate")
    real = real[real["estimate"].notna()]
    sentences = []
    for group, part in groups(real, group_columns(frame)):
        if metrics := metrics_of(part):
            blocks = Roster(part, study).blocks(part, metrics)
            sentences += within(group, _standing(blocks, metrics, wording.depth(part), name))
    return sentences


def _standing(
    blocks: list[Block], metrics: list[str], at: str, name: Callable[[str], str]
) -> Iterator[str]:
    ranked = {s: {row["metric"]: row for row in rows} for s, rows in blocks[0].systems.items()}
    first = next(iter(ranked.values()))
    metric = next(metric for metric in metrics if metric in first)
    top = first[metric]
    leaders = [
        system
        for system, own in ranked.items()
        if metric in own and isclose(own[metric]["estimate"], top["estimate"], abs_tol=1e-12)
    ]
    what = wording.metric_noun(metric) + (at if metric in ("complete", "recall") else "")
    items = f"On {wording.counted(top['n_items'], 'item')}, " if "n_items" in top else ""
    who = wording.listed(map(name, leaders))
    if len(leaders) > 1:
        level = "are level in" if len(leaders) == len(ranked) else "share the highest"
        yield f"{items}{who} {level} {what}: {wording.score(top['estimate'], metric)}."
    else:
        claim = f"has the highest {what}:" if len(ranked) > 1 else f"has a {what} of"
        recall = first.get("recall") if metric == "complete" else None
        aside = f", with recall {wording.with_interval(recall)}" if recall else ""
        yield f"{items}{who} {claim} {wording.with_interval(top)}{aside}."

    if apart := [name(system) for block in blocks[1:] for system in block.systems]:
        yield f"Not ranked, because the items differ: {wording.listed(apart)}."
    rows = [own[0] for block in blocks for own in block.systems.values()]
    lost = [(row["n_items"] - row["n_readable"], row) for row in rows if "n_readable" in row]
    unread = [
        f"{name(row['system'])} ({wording.count(count)} of {row['n_items']:,})"
        for count, row in sorted((e for e in lost if e[0] > 1e-9), key=lambda entry: -entry[0])
    ]
    if unread:
        yield f"Unreadable or missing replies score zero for {wording.listed(unread, 3)}."


QUESTION = Question(
    "headline",
    "Scores",
    "estimate",
    figure_name="intervals",
    table=table,
    figure=figure,
    findings=findings,
)
