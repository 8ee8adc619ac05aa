"""Does the reviewed key change the scores?"""

from ..render import variants
from ..render.frames import of_metric
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.telling import real_rows

QUESTION = Question(
    "both_keys",
    "Both keys",
    "benchmark.both_keys",
    columns=variants.COLUMNS,
    worth_drawing=variants.any_moved,
    explorable=False,
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Every score under the original and the adjudicated key, from ``benchmark.both_keys``."""
    note = "The same runs are scored twice. G, and with it any cutoff in G, follows the key."
    return variants.table("Scores under both keys", frame, study, note)


@QUESTION.as_figure
def figure(
    frame: Frame, *, study: Study | None = None, ax: Axes | None = None, metric: str | None = None
) -> Axes:
    """Completion, or ``metric``, under each key, from ``benchmark.both_keys``."""
    title = "Does the reviewed key change the scores?"
    return variants.figure(title, of_metric(frame, metric), study, ax)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """Whose scores the adjudicated key moves."""
    real, name = real_rows(frame, study)
    return variants.findings(real, name, "The key as reviewed", "original", "adjudicated")
