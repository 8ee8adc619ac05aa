"""Conclusions on a subset."""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import CAPTION, groups, heading, of_metric, records, require
from ..render.pairs import against_baselines, as_points, first_pairs
from ..render.question import Question
from ..render.shapes import listing, p_of, text_of
from ..render.table import Table
from ..render.telling import real_rows


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """The conclusions that change on a subset, from ``diagnostics.robustness``.

    The table's data also holds those that stay.
    """
    require(frame, ("scenario", "claim", "before", "after", "changed"), "diagnostics.robustness")
    columns = {
        "Claim": wording.claim,
        "All data": text_of("before"),
        "Subset": text_of("after"),
        "Adjusted p, all data": p_of("p_before"),
        "Adjusted p, subset": p_of("p_after"),
    }
    tallies = [
        f"{str(name)[0].upper()}{str(name)[1:]}: {changed.sum():,} of {len(changed):,} change."
        for name, changed in frame.groupby("scenario", sort=False, observed=True)["changed"]
    ]
    changed = frame[frame["changed"]]
    return listing(
        "Conclusions that change on a subset",
        frame,
        study,
        columns,
        by=[CAPTION],
        shown=changed.assign(**{CAPTION: changed["scenario"]}),
        text=["Claim", "All data", "Subset"],
        notes=[*tallies, "Higher and lower describe the system against the baseline."],
    )


def figure(
    frame: pd.DataFrame,
    *,
    study: Study | None = None,
    ax: render.Axes | None = None,
    metric: str | None = None,
) -> render.Axes:
    """Differences in completion, or ``metric``, on each subset, from ``diagnostics.robustness``."""
    require(frame, ("scenario", "claim", "changed"), "diagnostics.robustness")
    frame = of_metric(frame[frame["claim"] == "difference"], metric)
    frame = frame.assign(changed=frame["changed"] & (frame["after"] != "not compared"))
    pair = ["system", "baseline"]
    frame = frame.assign(changed=frame.groupby(pair, observed=True)["changed"].transform("any"))
    pairs = frame.sort_values(["changed", "p_before"], ascending=False).drop_duplicates(pair)
    pairs, note = first_pairs(pairs, "least certain pairs")
    points = pd.concat(
        [
            as_points(pairs, {"estimate_before": "All data"}),
            as_points(frame.merge(pairs[pair]), {"estimate_after": ""}).assign(
                series=lambda rows: [heading(str(name)) for name in rows["scenario"]]
            ),
        ]
    )
    return render.dots(
        "Do the differences hold on a subset?",
        against_baselines(points, study),
        study,
        ax,
        series="series",
        margin=lambda row: "changes" if row["changed"] else "",
        notes=['"Changes" marks a pair whose Holm-corrected verdict changes.', note],
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """How many conclusions change on each subset, from ``diagnostics.robustness``."""
    columns = ("scenario", "claim", "before", "after", "changed")
    real, name = real_rows(frame, study, columns, "diagnostics.robustness")
    sentences = []
    for group, part in groups(real, ["scenario"]):
        scenario = group["scenario"]
        opening = scenario.capitalize() if scenario.startswith("without") else f"On the {scenario}"
        gone = part["after"] == "not compared"
        changes = [
            f"{name(row['system'])} against {name(row['baseline'])} ({wording.claim(row)}: "
            f"{row['before']} becomes {row['after']})"
            for row in records(part[part["changed"] & ~gone])
        ]
        verdicts = wording.counted(int((~gone).sum()), "verdict")
        text = f"{opening}, none of {verdicts} changes"
        if changes:
            verb = "changes" if len(changes) == 1 else "change"
            text = f"{opening}, {len(changes):,} of {verdicts} {verb}: {wording.listed(changes, 2)}"
        if gone.all():
            text = f"{opening}, no pair is left to compare"
        if lost := int((gone & part["before"].isin(["higher", "lower", "firm"])).sum()):
            text += f"; {wording.counted(lost, 'finding')} can no longer be tested"
        sentences.append(f"{text}.")
    return sentences


QUESTION = Question(
    "robustness",
    "Conclusions on a subset",
    "diagnostics.robustness",
    table=table,
    figure=figure,
    findings=findings,
)
