"""Reshaping frames of pairs, and columns without intervals, for ``rows.dots``."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...study import Study
from .frames import CAPTION
from .roster import Roster

MOST_PAIRS = 20


def against_baselines(frame: pd.DataFrame, study: Study | None) -> pd.DataFrame:
    """A frame of pairs, captioned so that ``dots`` draws a section per baseline."""
    roster = Roster(frame, study)
    captions = [f"against {roster.label(name)}" for name in frame["baseline"]]
    # Each pair has its own shared items, so they do not set a system apart.
    return frame.drop(columns=["item_set", "n_items"], errors="ignore").assign(
        **{CAPTION: captions}
    )


def first_pairs(frame: pd.DataFrame, which: str) -> tuple[pd.DataFrame, str]:
    """As many of the frame's leading rows as fit a figure, and a note if that is not all."""
    note = f"Shown: the {MOST_PAIRS} {which} of {len(frame):,}."
    return frame.head(MOST_PAIRS), (note if len(frame) > MOST_PAIRS else "")


def as_points(frame: pd.DataFrame, columns: Mapping[str, str]) -> pd.DataFrame:
    """Columns that have no interval as rows for ``dots``, each named under ``series``."""
    who = [name for name in ("system", "baseline", "metric") if name in frame]
    frame = frame[[*who, *frame.columns.drop(who)]].assign(conf_low=np.nan, conf_high=np.nan)
    return pd.concat(
        frame.assign(estimate=frame[column].astype(float), series=name)
        for column, name in columns.items()
    )
