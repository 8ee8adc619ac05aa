"""Does recovery fall with distance from the edit?"""

from .. import render
from ..render import telling, wording
from ..render.extremes import clear_gaps, has_pairs
from ..render.frames import ESTIMATE_COLUMNS
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import grid

QUESTION = Question("recovery_by_hops", "Hops from the edit", columns=(*ESTIMATE_COLUMNS, "hops"))


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Recall at each distance from the edit, from ``diagnostics.recovery_by_hops``."""
    sizes = frame.groupby("hops")["n_items"].max()
    labels = {hops: wording.hops(hops) for hops in sizes.index}
    counts = ", ".join(f"{labels[hops].lower()} {n:,}" for hops, n in sizes.items())
    note = f"Items with a unit at each distance: {counts}."
    title = "Recall by hops from the edit"
    return grid(title, frame, study, across="hops", labels=labels, rank_by=(), notes=[note])


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """Recall at each distance from the edit, from ``diagnostics.recovery_by_hops``."""
    ticks = {hops: f"{hops:g}" if hops else "Edit" for hops in sorted(frame["hops"].unique())}
    title, label = "How far from the edit do systems reach?", "Hops from the edit"
    return render.curves(title, frame, study, ax, x="hops", x_label=label, ticks=ticks)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The clear changes in recall among the downstream units, the largest first."""
    real, name = telling.real_rows(frame, study)
    downstream, sentences = real[real["hops"] > 0], []
    for high, low in clear_gaps(downstream):
        near, far = sorted((high, low), key=lambda row: row["hops"])
        sentences.append(
            f"Recall for {name(near['system'])} {'falls' if far is low else 'rises'} from "
            f"{wording.with_interval(near)} at {wording.hops(near['hops'])} to "
            f"{wording.with_interval(far)} at {wording.hops(far['hops'])}."
        )
    none = "No real system's recall clearly changes with distance from the edit."
    return telling.first_few(sentences, "such systems") or [none] * has_pairs(downstream)
