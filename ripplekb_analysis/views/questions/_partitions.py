"""How does each system score in each partition?"""

from ...diagnostics import requirements
from .. import render
from ..render import frames, telling, wording
from ..render.extremes import clear_gaps
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import ITEMS, grid

_TITLE = "Computed scores in each partition"
_MOST_COLUMNS = 6
QUESTION = Question(
    "partitions",
    "By partition",
    "estimate",
    columns=(*frames.ESTIMATE_COLUMNS, "partition"),
    keywords={"by": "partition"},
    chance="diagnostics.chance",
    check=lambda study: requirements.require(
        study, lambda one: len(one.partitions) > 1, "A table by partition", "a second partition"
    ),
    worth_drawing=lambda frame: frame["partition"].nunique() > 1,
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Scores with a column per partition, or a row if there are many."""
    sizes = frame.groupby("partition", sort=False, observed=True)["n_items"].max()
    if len(sizes) > _MOST_COLUMNS:
        return grid(_TITLE, frame, study, down="partition", totals=ITEMS, rank_by=())
    note = (
        f"Items: {', '.join(f'{sizes[p]:,} in {p}' for p in frames.values_of(frame, 'partition'))}."
    )
    return grid(_TITLE, frame, study, across="partition", down="metric", rank_by=(), notes=[note])


@QUESTION.as_figure
def figure(
    frame: Frame,
    *,
    study: Study | None = None,
    ax: Axes | None = None,
    metric: str | None = None,
    chance: Frame | None = None,
) -> Axes:
    """Completion, or ``metric``, in each partition. ``chance`` is the pooled level."""
    frame = frames.of_metric(frame, metric)
    return render.dots(_TITLE, frame, study, ax, series="partition", rank_by=(), chance=chance)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The clear gaps in completion. ``partition_differences`` tests every gap."""
    real, name = telling.real_rows(frame, study)
    sentences = (
        f"For {name(low['system'])}, {wording.metric_noun(low['metric'])} runs from "
        f"{wording.with_interval(low)} in {low['partition']} to {wording.with_interval(high)} in "
        f"{high['partition']}."
        for high, low in clear_gaps(frames.of_metric(real, None))
    )
    return telling.first_few(sentences, "such systems")
