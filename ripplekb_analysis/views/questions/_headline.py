"""How does each system score?"""

from collections.abc import Callable, Iterator

import pandas as pd

from ...metrics import HEADLINE_METRICS
from .. import render
from ..render import frames, origins, telling, wording
from ..render.coverage import unscored
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.roster import Block, Roster
from ..render.shapes import ITEMS, count_of, grid
from ..render.telling import Finding, real_rows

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
        if (frame["n_readable"] < frame["n_items"]).any():
            notes.append("An unreadable reply scores zero and stays in the count.")
        if notes or not study or study.kind != "trec":
            totals["Readable"] = count_of("n_readable")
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
    real, name = real_rows(frame, study)[0], Roster(frame, study).label
    real = real[real["estimate"].notna()]
    sentences = []
    for group, part in frames.groups(real, frames.group_columns(frame)):
        if metrics := frames.metrics_of(part):
            blocks = Roster(part, study).blocks(part, metrics)
            told = [_top(part, study, wording.at_depth(frame), name), *_caveats(blocks, name)]
            sentences += telling.within(group, told)
    if study and (k := wording.only(frame, "k")):
        sentences += _out_of_reach(study.key.items["n_affected"], int(k))
    if study and study.unscored:
        sentences.append(Finding(f"Not scored: {wording.listed(unscored(study, name), 3)}.", 2))
    return sentences


def _out_of_reach(n_affected: pd.Series, k: int) -> Iterator[str]:
    if n_over := int((n_affected > k).sum()):
        yield Finding(
            f"G is above {k} in {n_over:,} of the study's "
            f"{wording.counted(len(n_affected), 'item')}, so at depth {k} even a perfect ranking "
            f"would complete {wording.percent(1 - n_over / len(n_affected))}.",
            1.5,
        )


def _top(real: Frame, study: Study | None, at: str, name: Callable[[str], str]) -> str:
    ranked = [*telling.main_block(real, study).values()]
    metric = next(metric for metric in frames.metrics_of(real) if metric in ranked[0])
    top, *tied = telling.level_with_first([own[metric] for own in ranked if metric in own])
    noun, at = wording.metric_noun(metric), at * (metric in HEADLINE_METRICS)
    who = wording.listed(name(row["system"]) for row in (top, *tied))
    who = f"On {wording.counted(top['n_items'], 'item')}, {who}" if "n_items" in top else who
    if tied:
        level = "are level in" if len(tied) + 1 == len(ranked) else "share the top observed"
        return f"{who} {level} {noun}{at}: {wording.score(top['estimate'], metric)}."
    recall = ranked[0].get("recall") if metric == "complete" else None
    aside = f", with recall {wording.with_interval(recall)}" if recall else ""
    if len(ranked) == 1:
        return f"{who} scores {wording.with_interval(top)} in {noun}{at}{aside}."
    return f"{who} has the top observed {noun}{at}: {wording.with_interval(top)}{aside}."


def _caveats(blocks: list[Block], name: Callable[[str], str]) -> Iterator[str]:
    def first(own: list[wording.Record]) -> wording.Record:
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
        f"{wording.count(share * row['n_items'])} of {row['n_items']:,} for {name(row['system'])}"
        for share, row in lost
    ]:
        text = (
            f"Some replies are unreadable or absent, and score zero: {wording.listed(unread, 3)}."
        )
        yield Finding(text, lost[0][0])
