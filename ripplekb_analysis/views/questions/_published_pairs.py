"""Paired tests of the published systems, as far as their table bounds them."""

from functools import partial

from ..render import wording
from ..render.frames import records
from ..render.question import Frame, Question, Study, Table
from ..render.shapes import Cell, listing
from ..render.telling import real_rows

_NOTE = (
    "Deduced from the published table (2G), over all per-item scores that fit it. The range of p "
    "is uncorrected: certain for completion, approximate for recall. After Holm's correction a "
    "pair differs whatever the pairing of its items, cannot differ, or is open."
)
QUESTION = Question(
    "published_pairs",
    "Published pairs, deduced",
    columns=("system", "baseline", "metric", "difference", "p_low", "p_high", "verdict"),
    explorable=False,
)


def _p_range(row: wording.Record) -> str:
    ends = ("<0.001" if p < 0.001 else f"{p:.3f}" for p in (row["p_low"], row["p_high"]))
    return " to ".join(dict.fromkeys(ends))


def _by_pair(frame: Frame) -> dict[tuple[str, str], dict[str, wording.Record]]:
    pairs: dict[tuple[str, str], dict[str, wording.Record]] = {}
    for row in records(frame):
        pairs.setdefault((row["system"], row["baseline"]), {})[row["metric"]] = row
    return pairs


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Each pair's difference, range of p and verdict, from ``diagnostics.published_pairs``."""
    pairs = _by_pair(frame)

    def cell(metric: str, show: Cell, pair: wording.Record) -> str:
        row = pairs[pair["system"], pair["baseline"]].get(metric)
        return show(row) if row else ""

    def verdict(row: wording.Record) -> str:
        return f"{wording.difference(row['difference'], row['metric'])}, {row['verdict']}"

    columns: dict[str, Cell] = {}
    for metric in frame["metric"].unique():
        noun = wording.metric_noun(metric)
        columns[noun.capitalize()] = partial(cell, metric, verdict)
        columns[f"p, {noun}"] = partial(cell, metric, _p_range)
    shown = frame.drop_duplicates(["system", "baseline"])
    title = "Paired tests, deduced from the published table"
    return listing(title, frame, None, columns, shown=shown, text=[*columns][::2], notes=[_NOTE])


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """How many pairs differ, and which reversals are firm, from ``diagnostics.published_pairs``."""
    frame, name = real_rows(frame, None)
    told = []
    for metric, rows in frame.groupby("metric", sort=False):
        count = rows["verdict"].value_counts()
        told.append(
            f"Deduced, at 2G: {wording.metric_noun(str(metric))} differs in "
            f"{'about ' * (metric == 'recall')}{count.get('differs', 0)} of the "
            f"{wording.counted(len(rows), 'pair')} whatever the pairing, is open in "
            f"{count.get('open', 0)} and cannot differ in {count.get('cannot differ', 0)}."
        )
    firm: dict[str, list[str]] = {}
    unsettled = []
    for pair, own in _by_pair(frame).items():
        if len(own) == 2 and own["recall"]["difference"] * own["complete"]["difference"] < 0:
            finder, finisher = map(name, pair if own["recall"]["difference"] > 0 else pair[::-1])
            verdicts = {row["verdict"] for row in own.values()}
            if verdicts == {"differs"}:
                firm.setdefault(finder, []).append(finisher)
            elif own["complete"]["verdict"] == "open":
                p_range = _p_range(own["complete"])
                unsettled.append(f"{finder} against {finisher} (p for completion {p_range})")
    told += (
        f"Deduced, at 2G: {finder} has higher recall and lower completion than "
        f"{wording.listed(others)}, whatever the pairing."
        for finder, others in firm.items()
    )
    if unsettled:
        told.append(f"Deduced, at 2G: a reversal stays open for {wording.listed(unsettled)}.")
    return told
