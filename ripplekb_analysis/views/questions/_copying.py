"""Is the text copied faithfully, and do the numbers come back intact?"""

from .. import render
from ..render import telling, wording
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import grid

_NOTES = (
    "Exact copying is the share of the affected units found whose text is unaltered.",
    "The numeric-span score is the share of all numbers in affected units that come back intact; "
    "it and its two losses sum to 1.",
    "Runs that give only ids are left out.",
)
QUESTION = Question(
    "copying",
    "Copying",
    metrics=("copy_exact", "numeric_span", "numbers_missed", "numbers_altered"),
    detects=lambda frame: (frame["metric"] == "copy_exact") & (frame["estimate"] < 1),
    worth_drawing=lambda frame: frame["estimate"].between(0, 1, "neither").any(),
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Exact copying and the numeric-span score with its losses, from ``diagnostics.copying``."""
    return grid("Copying of affected units", frame, study, notes=_NOTES)


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """Exact copying and the numeric-span score with its losses, from ``diagnostics.copying``."""
    title = "Is the text copied faithfully?"
    return render.dots(title, frame, study, ax, axis_label="Share", notes=_NOTES)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """Where each system's numbers go, the largest loss first."""
    real, name = telling.real_rows(frame, study)
    told = []
    for system, own in telling.by_system(real).items():
        share = {metric: row["estimate"] for metric, row in own.items()}
        shown = {metric: wording.percent(value) for metric, value in share.items()}
        if "copy_exact" not in share:  # it found nothing, or a scored table does not say
            if "numeric_span" in share:
                text = f"returns {shown['numeric_span']} of the numbers in affected units intact"
                told.append(telling.Finding(f"{name(system)} {text}."))
            continue
        text = (
            f"{name(system)} copies the text exactly for {shown['copy_exact']} of the units found"
        )
        weight = (1 - share["copy_exact"]) / 2
        if {"numeric_span", "numbers_missed", "numbers_altered"} <= share.keys():
            text += (
                f". Of all numbers in affected units it returns {shown['numeric_span']} intact "
                f"(its numeric-span score), misses {shown['numbers_missed']} and alters "
                f"{shown['numbers_altered']}"
            )
            # Missed numbers matter here only as far as exact copying hides them.
            hidden = share["numbers_missed"] * share["copy_exact"] * (share["copy_exact"] > 0.9)
            weight = share["numbers_altered"] + hidden / 3
        told.append(telling.Finding(f"{text}.", weight))
    return telling.first_few(sorted(told, key=lambda finding: -finding.weight), "systems")
