"""A figure of every pair of systems."""

from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np
import pandas as pd
import seaborn
from matplotlib.axes import Axes

from ...study import Study
from . import lettering, wording
from .frames import records
from .roster import Roster
from .rows import Line, Rows
from .sheet import Sheet, ink

_LEAST_FOR_NAMES = 9  # in ems


def heat_map(
    title: str,
    frame: pd.DataFrame,
    study: Study | None,
    ax: Axes | None,
    *,
    notes: Sequence[str] = (),
) -> Axes:
    """One metric of ``compare``, as row minus column. A star marks a finding."""
    roster, metric = Roster(frame, study), frame["metric"].iloc[0]
    cells: dict[tuple[str, str], tuple[float, str]] = {}
    for row in records(frame[frame["estimate"].notna()]):
        pair = row["system"], row["baseline"]
        for side in (1, -1):
            value = side * row["estimate"]
            text = wording.difference(value, metric).removesuffix(" pp") + "*" * row["finding"]
            cells[pair[::side]] = value, text
    both = pd.DataFrame(
        [(system, metric, value) for (system, _), (value, _) in cells.items()],
        columns=["system", "metric", "estimate"],
    )
    leads = both.groupby(["system", "metric"], as_index=False).mean()
    systems = [system for block in roster.blocks(leads) for system in block.systems]

    for wide in (False, True):
        sheet = Sheet(ax, wide)
        cell = 2 + max((lettering.width(text, sheet.size) for _, text in cells.values()), default=9)
        most = min(int((sheet.width - _LEAST_FOR_NAMES * sheet.size) / cell), len(ascii_uppercase))
        if len(systems) <= most:
            break
    label = f"{wording.metric_label(metric, wording.depth(frame))}: row minus column"
    label += " (percentage points)" * wording.difference(0.5, metric).endswith("pp")
    if len(systems) > most:
        label += f" (the first {most} of {len(systems):,} systems; the rest are in the CSV)"
    systems, letters = systems[:most], ascii_uppercase[: min(most, len(systems))]
    lines: list[Line] = [({}, "", roster.label(system), "") for system in systems]
    rows = Rows(sheet, lines, 2 * sheet.line + 3.5, needs=cell * len(systems) + 3, most_lines=2)

    lead = np.array([[cells.get((a, b), (np.nan,))[0] for b in systems] for a in systems])
    reach = max(np.nanmax(np.abs(lead), initial=0), 0.05)
    with sheet.axes(rows.height) as ax:
        edges = np.arange(len(systems) + 1)
        shades = seaborn.color_palette("vlag_r", as_cmap=True)
        ax.pcolormesh(edges, 2 + rows.room * edges, lead / reach, cmap=shades, vmin=-1.1, vmax=1.1)
        for y, x in np.ndindex(lead.shape):
            value, text = cells.get((systems[y], systems[x]), (np.nan, letters[x] * (x == y)))
            colour = ink() if np.isnan(value) else "white" if abs(value) > 0.85 * reach else "black"
            ax.text(x + 0.5, rows.ys[y], text, ha="center", va="center", size=sheet.size, c=colour)
        ax.set_xticks(edges[:-1] + 0.5, [*letters])
        ax.set_xlabel(label)
        ax.tick_params(length=0, pad=3)
        ax.spines[:].set_visible(False)
        notes = [*notes, "A column is the system whose row holds its letter."]
        rows.finish(title, roster.notes(frame.drop(columns="conf_low"), notes), {})
    return ax
