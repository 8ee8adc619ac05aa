"""How much would a second run differ?"""

import pandas as pd

from .. import render
from ..render import frames, pairs, telling, wording
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.roster import Roster
from ..render.shapes import ITEMS, Cell, count_of, listing

QUESTION = Question(
    "repeat_variance",
    "Repeated runs",
    columns=("system", "generation_share", "always_complete", "n_items"),
)


def _always(row: wording.Record) -> str:
    return wording.with_interval(frames.as_estimate(row, "complete", "always_complete", "always"))


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Variance from sources and from generation, from ``diagnostics.repeat_variance``."""

    def variance(column: str) -> Cell:
        return lambda row: f"{row[column]:.4f}" if pd.notna(row[column]) else wording.UNDEFINED

    columns: dict[str, Cell] = {
        "Mean": lambda row: wording.score(row["estimate"], row["metric"]),
        "Variance from sources": variance("source_variance"),
        "Variance from generation": variance("generation_variance"),
        "Generation's share": lambda row: wording.percent(row["generation_share"]),
        "Complete in every repeat": lambda row: _always(row) if row["metric"] == "complete" else "",
        **ITEMS,
        "Repeats": count_of("n_repeats"),
    }
    note = "Variances are those of one reply's score."
    title, shown = "Variation between repeats", Roster(frame, study).in_order(frame)
    return listing(title, frame, study, columns, by=["metric"], shown=shown, notes=[note])


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """Completion in every repeat, on average and in any."""
    frame = frames.of_metric(frame, "complete")
    always = pairs.as_points(frame, {"always_complete": "In every repeat"})
    always = always.assign(conf_low=frame["always_low"], conf_high=frame["always_high"])
    others = pairs.as_points(frame, {"estimate": "On average", "ever_complete": "In at least one"})
    return render.dots(
        "Is an item completed every time?",
        pd.concat([always, others]),
        study,
        ax,
        series="series",
        margin=lambda row: wording.percent(row["generation_share"]),
        notes=["On the right: generation's share of the variance in completion."],
    )


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """How much completion varies between repeats, the least steady system first."""
    real, name = telling.real_rows(frame, study)
    rows = real[real["metric"] == "complete"]
    sentences = []
    for row in frames.records(rows.sort_values("generation_share", ascending=False, kind="stable")):
        text = (
            f"On its {wording.counted(row['n_items'], 'repeated item')}, {name(row['system'])} "
            f"completes {wording.percent(row['estimate'])} on average and {_always(row)} in every "
            "repeat"
        )
        if pd.notna(share := row["generation_share"]):
            text += f"; generation accounts for {wording.percent(share)} of the variance"
        sentences.append(f"{text}.")
    return telling.first_few(sentences, "systems with repeats")
