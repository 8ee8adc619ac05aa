"""What does a completed item cost in tokens, and did the server cut a prompt short?"""

from dataclasses import replace
from math import inf

from .. import render
from ..render import telling, wording
from ..render.frames import ESTIMATE_COLUMNS, records
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import ITEMS, grid
from ..render.telling import Finding, real_rows

_NOTE = "The cost of a completed item is all the tokens used, over the number of items completed."
QUESTION = Question(
    "token_cost",
    "Token cost",
    columns=(*ESTIMATE_COLUMNS, "per_complete", "n_truncated", "truncated"),
)


def _whole(count: float) -> str:
    return "none completed" if count == inf else wording.count(round(count, 0))


def _costs(frame: Frame) -> Frame:
    """The frame with each system's ``cost``, of input and output together."""
    return frame.assign(cost=frame.groupby("system")["per_complete"].transform("sum"))


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Tokens per answer and per completed item, from ``diagnostics.token_cost``."""
    totals = {"Per completed item": lambda row: _whole(row["cost"]), **ITEMS}
    if (frame["n_truncated"] > 0).any():
        totals["Prompts cut short"] = lambda row: wording.count(row["n_truncated"])
    made = grid("Tokens per answer", _costs(frame), study, totals=totals, rank_by=(), notes=[_NOTE])
    return replace(made, data=frame)


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """Tokens per answer and per completed item, from ``diagnostics.token_cost``."""
    return render.dots(
        "How many tokens does an answer take?",
        _costs(frame),
        study,
        ax,
        axis_label="Tokens per answer",
        rank_by=(),
        margin=lambda row: _whole(row["cost"]).removesuffix(" completed"),
        notes=[f"On the right: tokens per completed item. {_NOTE}"],
    )


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The prompts that were cut short, and the lowest and highest cost of a completed item."""
    real, name = real_rows(frame, study)
    systems = records(_costs(real).drop_duplicates("system").sort_values("cost"))
    sentences: list[str] = [
        Finding(
            f"The server seems to have cut short {wording.counted(row['n_truncated'], 'prompt')} "
            f"to {name(row['system'])} ({wording.listed(row['truncated'].split(', '), 3)}), going "
            "by its token counts; raise its context length and run those again.",
            row["n_truncated"] / row["n_items"],
        )
        for row in systems
        if row["n_truncated"] > 0
    ]
    sentences = telling.first_few(sentences, "such systems")
    finite = [row for row in systems if row["cost"] < inf]
    # A system with counts for far fewer items than the fullest is not compared with it.
    most = max((row["n_items"] for row in finite), default=0)
    finite = [row for row in finite if row["n_items"] >= telling.NEARLY_ALL * most]
    both = real["system"].value_counts() > 1
    costs = []
    for row in finite[:1] + finite[1:][-1:]:
        counted = "tokens" if both[row["system"]] else wording.metric_noun(row["metric"])
        costs.append(f"{_whole(row['cost'])} {counted} with {name(row['system'])}")
    if costs:
        sentences.append(
            f"A completed item costs {'from ' * (len(costs) - 1)}{' to '.join(costs)}."
        )
    if never := [name(row["system"]) for row in systems if row["cost"] == inf]:
        sentences.append(f"{wording.listed(never)} completed no item that has token counts.")
    return sentences
