"""Does the reviewed key change the scores?"""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import variants
from ..render.frames import of_metric, require
from ..render.question import Question
from ..render.table import Table
from ..render.telling import real_rows

FRAME = (variants.COLUMNS, "benchmark.both_keys")


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Every score under the original and the adjudicated key, from ``benchmark.both_keys``."""
    require(frame, *FRAME)
    note = "The same runs are scored twice. G, and with it any cutoff in G, follows the key."
    return variants.table("Scores under both keys", frame, study, note)


@render.titled
def figure(
    frame: pd.DataFrame,
    *,
    study: Study | None = None,
    ax: render.Axes | None = None,
    metric: str | None = None,
) -> render.Axes:
    """Completion, or ``metric``, under each key, from ``benchmark.both_keys``."""
    require(frame, *FRAME)
    title = "Does the reviewed key change the scores?"
    return variants.figure(title, of_metric(frame, metric), study, ax)


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """Whose scores the adjudicated key moves."""
    real, name = real_rows(frame, study, *FRAME)
    return variants.findings(real, name, "The key as reviewed", "original", "adjudicated")


QUESTION = Question(
    "both_keys",
    "Both keys",
    "benchmark.both_keys",
    table,
    figure,
    findings,
    worth_drawing=variants.any_moved,
    explorable=False,
)
