"""Do the findings hold on the held-out partition alone, and without the † systems?"""

import pandas as pd

from .. import render
from ..render import frames, pairs, telling, wording
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import Cell, listing, p_of, text_of

QUESTION = Question(
    "robustness",
    "Findings on a subset",
    columns=("scenario", "claim", "before", "after", "changed"),
    worth_drawing=lambda frame: (frame["changed"] & (frame["after"] != "not compared")).any(),
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """The verdicts that change on a subset. The table's data also holds those that stay."""

    def difference(column: str) -> Cell:
        return lambda row: (
            wording.difference(row[column], row["metric"]) if pd.notna(row[column]) else ""
        )

    columns: dict[str, Cell] = {
        "Claim": wording.claim,
        "All data": text_of("before"),
        "Subset": lambda row: row["after"] + ", sign flips" * (row["sign_flipped"] is True),
        "Difference, all data": difference("estimate_before"),
        "Difference, subset": difference("estimate_after"),
        "Adjusted p, subset": p_of("p_after"),
    }
    changed = frame[frame["changed"]]
    return listing(
        "Verdicts that change on a subset",
        frame,
        study,
        columns,
        by=[frames.CAPTION],
        shown=changed.assign(**{frames.CAPTION: changed["scenario"]}),
        text=["Claim", "All data", "Subset"],
        notes=["Higher and lower describe the system against the baseline."],
    )


@QUESTION.as_figure
def figure(
    frame: Frame, *, study: Study | None = None, ax: Axes | None = None, metric: str | None = None
) -> Axes:
    """Differences in completion, or ``metric``, on each subset."""
    frame = frames.of_metric(frame[frame["claim"] == "difference"], metric)
    frame = frame.assign(changed=frame["changed"] & (frame["after"] != "not compared"))
    pair = ["system", "baseline"]
    frame = frame.assign(changed=frame.groupby(pair, observed=True)["changed"].transform("any"))
    shown = frame.sort_values(["changed", "p_before"], ascending=False).drop_duplicates(pair)
    shown, note = pairs.first_pairs(shown, "least certain pairs")
    after = pairs.as_points(frame.merge(shown[pair]), {"estimate_after": ""})
    after["series"] = [frames.heading(str(name)) for name in after["scenario"]]
    points = pd.concat([pairs.as_points(shown, {"estimate_before": "All data"}), after])
    return render.dots(
        "Do the differences hold on a subset?",
        pairs.against_baselines(points.drop(columns=["scenario", "claim"]), study),
        study,
        ax,
        series="series",
        margin=lambda row: "changes" if row["changed"] else "",
        notes=['"Changes" marks a pair for which a finding comes, goes or turns.', note],
    )


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """How many findings hold on each subset, which change sign, and which are new."""
    real, name = telling.real_rows(frame, study)

    def named(rows: Frame) -> str:
        told = []
        for row in frames.records(rows):
            turned = not row["finding"] and row["after"] == "lower"
            pair = (row["system"], row["baseline"])[:: -1 if turned else 1]
            told.append(wording.conclusion(row, *map(name, pair)))
        return wording.listed(told, 2)

    sentences: list[str] = []
    for group, part in frames.groups(real, ["scenario"]):
        scenario = group["scenario"]
        opening = scenario.capitalize() if scenario.startswith("without") else f"On the {scenario}"
        gone = part["after"] == "not compared"
        left = part[~gone]
        found = left[left["finding"]]
        parts = []
        if len(found):
            held = int((~found["changed"]).sum())
            tally = f"{held:,} of {len(found):,} findings {'holds' if held == 1 else 'hold'}"
            alone = "the one finding " + ("holds" if held else "does not hold")
            parts.append(tally if len(found) > 1 else alone)
        if len(lost := found[found["changed"] & ~found["sign_flipped"]]):
            parts.append(f"no longer established: {named(lost)}")
        if len(new := left[left["changed"] & ~left["finding"]]):
            parts.append(f"found only there: {named(new)}")
        if untested := int((gone & part["finding"]).sum()):
            parts.append(f"{wording.counted(untested, 'finding')} cannot be tested")
        if parts:
            sentences.append(f"{opening}, {'; '.join(parts)}.")
        flips = (
            telling.Finding(
                f"{opening}, the sign flips for {name(row['system'])} against "
                f"{name(row['baseline'])} in {wording.claim(row)}: "
                f"{wording.difference(row['estimate_before'], row['metric'])} on all the data, "
                f"{wording.difference(row['estimate_after'], row['metric'])} there.",
                1,
            )
            for row in frames.records(found[found["sign_flipped"]])
        )
        sentences += telling.first_few(flips, "such flips")
    return sentences
