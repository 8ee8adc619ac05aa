"""What would a more lenient reading of the same replies restore?"""

from dataclasses import replace

from ..render import variants
from ..render.frames import of_metric
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.telling import real_rows

QUESTION = Question(
    "reparse",
    "Replies read again",
    columns=variants.COLUMNS,
    detects=variants.moved,
    worth_drawing=variants.any_moved,
)


def _needed(frame: Frame) -> Frame:
    """The frame without the extract parser's rows, if they only repeat those with no fence."""
    keys = zip(*(frame[name].tolist() for name in ("variant", "system", "metric")), strict=True)
    value = dict(zip(keys, frame["estimate"].tolist(), strict=True))
    same = all(
        abs(estimate - value.get(("unfence", *who), float("nan"))) < 1e-12
        for (variant, *who), estimate in value.items()
        if variant == "extract"
    )
    return frame[~frame["variant"].str.startswith("extract")] if same else frame


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Strict scores beside those of the lenient parsers, for the systems that they change."""
    shown = _needed(frame)
    notes = ["The same replies are read again. The strict score remains the primary one."]
    changed = shown["system"].isin(shown.loc[variants.moved(shown), "system"])
    if changed.any() and not changed.all():
        shown = shown[changed]
        notes.append("Systems whose scores stay as they were are left out.")
    if (shown["variant"] == "extract").any():
        notes.append("Extracting takes the last ranking anywhere in a reply.")
    table = variants.table("Scores when replies are read more leniently", shown, study, *notes)
    return replace(table, data=frame)


@QUESTION.as_figure
def figure(
    frame: Frame, *, study: Study | None = None, ax: Axes | None = None, metric: str | None = None
) -> Axes:
    """Completion, or ``metric``, under each parser, from ``diagnostics.reparse``."""
    note = "On the right: the paired change when a code fence is stripped."
    shown = of_metric(_needed(frame), metric)
    return variants.figure("What does strict parsing cost?", shown, study, ax, note)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """What stripping code fences restores, and what extracting the JSON adds to that."""
    real, name = real_rows(frame, study)
    present = {*_needed(real)["variant"]}
    sentences = []
    if "unfence" in present:
        action = "Stripping the code fence from around a reply"
        sentences += variants.findings(real, name, action, "strict", "unfence")
    if "extract" in present:
        action = "Taking the ranking from among other text"
        before = "unfence" if "unfence" in present else "strict"
        action += " as well" * (before == "unfence")
        sentences += variants.findings(real, name, action, before, "extract")
    return sentences
