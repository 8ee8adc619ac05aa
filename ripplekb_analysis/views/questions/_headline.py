"""How does each system score?"""

from collections.abc import Callable, Iterator
from math import isclose

import pandas as pd

from ...metrics import HEADLINE_METRICS
from .. import render
from ..render import frames, origins, telling, wording
from ..render.coverage import unscored
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.roster import Block, Roster
from ..render.shapes import ITEMS, count_of, grid
from ..render.telling import Finding, real_rows
from ..render.wording import Record

QUESTION = Question(
    "headline", "Scores", "estimate", figure_name="intervals", chance="diagnostics.chance"
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None, chance: Frame | None = None) -> Table:
    """Systems ranked by completion, then recall, with intervals.

    Only systems that cover the same items are ranked together. The others, and scripted controls,
    are listed apart. Each group of ``by`` is a section of its own.

    Parameters
    ----------
    frame : DataFrame
        The result of ``estimate``.
    study : Study, optional
        Supplies the systems' labels, and what was absent or could not be scored.
    chance : DataFrame, optional
        The result of ``diagnostics.chance``, to show under the ranked systems.
    """
    totals, notes = dict(ITEMS), []
    if "n_readable" in frame and frame["n_readable"].notna().any():
        totals["Readable"] = count_of("n_readable")
        if (frame["n_readable"] < frame["n_items"]).any():
            notes.append("An unreadable reply scores zero and stays in the count.")
    by = frames.group_columns(frame)
    title = f"{origins.kind(frame)} scores" + (f" by {wording.listed(by)}" if by else "")
    ranking = frames.metrics_of(frame)
    return grid(title, frame, study, totals=totals, rank_by=ranking, chance=chance, notes=notes)


@QUESTION.as_figure
def figure(
    frame: Frame, *, study: Study | None = None, ax: Axes | None = None, chance: Frame | None = None
) -> Axes:
    """Each system's scores with their intervals, in the order of the headline table.

    Parameters
    ----------
    frame : DataFrame
        The result of ``estimate``.
    study : Study, optional
        Supplies labels, and keeps each system's colour and place the same in every figure.
    ax : Axes, optional
        Where to draw; by default a new figure that fits its labels.
    chance : DataFrame, optional
        The result of ``diagnostics.chance``.
    """
    title = f"{origins.kind(frame)} scores"
    metrics = frames.metrics_of(frame)
    label = "Score" if len(metrics) > 1 else None
    return render.dots(title, frame, study, ax, axis_label=label, rank_by=metrics, chance=chance)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The top score, and what qualifies the ranking. Only ``ranks`` says who is ahead."""
    real, name = real_rows(frame, study)
    real = real[real["estimate"].notna()]
    sentences = []
    for group, part in frames.groups(real, frames.group_columns(frame)):
        if metrics := frames.metrics_of(part):
            blocks = Roster(part, study).blocks(part, metrics)
            told = [_top(blocks[0], metrics, wording.at_depth(part), name), *_caveats(blocks, name)]
            sentences += telling.within(group, told)
    if study and study.unscored:
        sentences.append(Finding(f"Not scored: {wording.listed(unscored(study, name), 3)}.", 2))
    return sentences


def _top(block: Block, metrics: list[str], at: str, name: Callable[[str], str]) -> str:
    ranked = {s: {row["metric"]: row for row in rows} for s, rows in block.systems.items()}
    first = next(iter(ranked.values()))
    metric = next(metric for metric in metrics if metric in first)
    top = first[metric]
    leaders = [
        system
        for system, own in ranked.items()
        if metric in own and isclose(own[metric]["estimate"], top["estimate"], abs_tol=1e-12)
    ]
    what = wording.metric_noun(metric) + (at if metric in HEADLINE_METRICS else "")
    items = f"On {wording.counted(top['n_items'], 'item')}, " if "n_items" in top else ""
    who = wording.listed(map(name, leaders))
    if len(leaders) > 1:
        level = "are level in" if len(leaders) == len(ranked) else "share the top observed"
        return f"{items}{who} {level} {what}: {wording.score(top['estimate'], metric)}."
    claim = f"has the top observed {what}:" if len(ranked) > 1 else f"has a {what} of"
    recall = first.get("recall") if metric == "complete" else None
    aside = f", with recall {wording.with_interval(recall)}" if recall else ""
    return f"{items}{who} {claim} {wording.with_interval(top)}{aside}."


def _caveats(blocks: list[Block], name: Callable[[str], str]) -> Iterator[str]:
    def first(own: list[Record]) -> Record:
        return next((row for row in own if row["metric"] == "complete"), own[0])

    firsts = [[first(own) for own in block.systems.values()] for block in blocks]
    if apart := [
        f"{name(row['system'])} ({wording.metric_noun(row['metric'])} "
        f"{wording.score(row['estimate'], row['metric'])} on "
        f"{wording.counted(row['n_items'], 'item')})"
        for rows in firsts[1:]
        for row in rows
    ]:
        yield Finding(f"Not ranked, because the items differ: {wording.listed(apart, 3)}.", 1.5)
    if blocks[0].heading:
        yield Finding(f"{blocks[0].heading}: the other items are left out, not scored zero.", 1.5)
    counted = [row for rows in firsts for row in rows if pd.notna(row.get("n_readable"))]
    lost = [(1 - row["n_readable"] / row["n_items"], row) for row in counted]
    lost = sorted((entry for entry in lost if entry[0] > 1e-9), key=lambda entry: -entry[0])
    if unread := [
        f"{name(row['system'])} ({wording.count(share * row['n_items'])} of {row['n_items']:,})"
        for share, row in lost
    ]:
        text = f"Unreadable or absent replies score zero for {wording.listed(unread, 3)}."
        yield Finding(text, lost[0][0])
