"""Does a system score differently in two partitions?"""

import numpy as np

from .. import render
from ..render import frames, telling, wording
from ..render.frames import CAPTION, ESTIMATE_COLUMNS, of_metric, records
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.roster import Roster
from ..render.shapes import Cell, listing, p_of

QUESTION = Question(
    "partition_differences",
    "Partition differences",
    columns=(*ESTIMATE_COLUMNS, "other", "finding", "planned"),
    worth_drawing=lambda frame: frame["finding"].any(),
)


def _pair(row: wording.Record) -> str:
    return f"{row['partition']} − {row['other']}"


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Each system's differences between partitions, the planned contrast first."""
    columns: dict[str, Cell] = {
        "Partitions": _pair,
        "Difference": lambda row: wording.with_interval(row, signed=True),
        "Items": lambda row: f"{row['n_items']:,} and {row['n_other']:,}",
        "p": p_of("p_value"),
        "Adjusted p": p_of("p_adjusted"),
        "Finding": lambda row: "differs" if row["finding"] else "",
    }
    notes = ["Partitions share no items, so these differences are not paired."]
    shown = Roster(frame, study).in_order(frame)
    shown = shown.sort_values(["planned", "finding"], ascending=False, kind="stable")
    if frame["planned"].any():
        shown[CAPTION] = np.where(shown["planned"], "planned contrast", "other contrasts")
        notes.append("The held-out partition against the rest is planned, and corrected apart.")
    by = ["metric", *{CAPTION} & {*shown}, *frames.group_columns(frame, ["partition", "other"])]
    title, text = "Differences between partitions", ["Partitions", "Finding"]
    return listing(title, frame, study, columns, by=by, shown=shown, text=text, notes=notes)


@QUESTION.as_figure
def figure(
    frame: Frame, *, study: Study | None = None, ax: Axes | None = None, metric: str | None = None
) -> Axes:
    """Gaps in completion, or ``metric``, from ``diagnostics.partition_differences``."""
    frame = of_metric(frame, metric)
    return render.dots(
        "Do scores differ between partitions?",
        frame.drop(columns=["partition", "other"]).assign(pair=[*map(_pair, records(frame))]),
        study,
        ax,
        series="pair",
        rank_by=(),
        signed=True,
        margin=lambda row: "differs" if row["finding"] else "",
        notes=['"Differs" marks a system with a finding.'],
    )


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The differences that are findings, the planned contrast first, or the gap left open."""
    real, name = telling.real_rows(frame, study)
    real = real[real["p_adjusted"].notna()]
    found = real[real["finding"]].sort_values(["planned", "p_adjusted"], ascending=[False, True])
    sentences = (
        telling.Finding(
            f"For {name(row['system'])}, {wording.metric_noun(row['metric'])} is "
            f"{wording.size(row['estimate'], row['metric'])} "
            f"{telling.direction(row['estimate'])} in {row['partition']} than in "
            f"{row['other']}, which is more than the sampling of items explains.",
            abs(row["estimate"]),
        )
        for row in records(found)
    )
    if len(found) or real.empty:
        return telling.first_few(sentences, "such differences")
    rows = of_metric(real[real["planned"]] if real["planned"].any() else real, None)
    rows = telling.without_pilots(rows, study)
    row, size, direction = telling.room(records(rows))
    text = (
        f"No difference between partitions is established, but the data leave room for one: for "
        f"{name(row['system'])}, {wording.metric_noun(row['metric'])} could be up to {size} "
        f"{direction} in {row['partition']} than in {row['other']}."
    )
    if not any(rows.get("could_reject", [True])):
        text += f" With so few {telling.sampled(study)} the test could not have rejected."
    return [text]
