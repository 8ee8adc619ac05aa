"""How many items would overturn each finding?"""

from .. import render
from ..render import pairs, wording
from ..render.frames import records
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.roster import Roster
from ..render.shapes import ITEMS, Cell, count_of, listing, p_of
from ..render.telling import real_rows

_FILLS = {"completion": "#77AADD", "recall": "#EEDD88", "reversal": "#EE8866"}

QUESTION = Question(
    "fragility", "Fragility", columns=("system", "baseline", "claim", "items_to_overturn")
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """The findings, the most fragile first, from ``diagnostics.fragility``."""
    columns: dict[str, Cell] = {
        "Claim": wording.claim,
        "Lead": lambda row: wording.difference(row["estimate"], row["metric"]),
        "Adjusted p": p_of("p_adjusted"),
        "Items to overturn": count_of("items_to_overturn"),
        "Items to level": count_of("items_to_level"),
        **ITEMS,
    }
    notes = ["Overturned: it is no longer a finding. Level: the lead is gone."]
    if (frame["n_sources"] < frame["n_items"]).any():
        notes.append("Items that share a source change together.")
    return listing(
        "Items that would have to change to overturn each finding",
        frame,
        study,
        columns,
        shown=frame.sort_values("items_to_overturn", kind="stable"),
        names=("Leader", "Other"),
        text=["Claim"],
        notes=notes,
    )


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """The share of items that would overturn each finding, from ``diagnostics.fragility``."""
    shown, note = pairs.first_pairs(frame.sort_values("share", kind="stable"), "most fragile")
    roster, rows = Roster(frame, study), records(shown)
    bars = shown.assign(
        name=[
            f"{roster.label(row['system'])} over {roster.label(row['baseline'])}" for row in rows
        ],
        value=shown["share"],
        limit=shown["items_to_level"] / shown["n_items"],
        kind=[*map(wording.claim, rows)],
        text=[*map(wording.count, shown["items_to_overturn"])],
    )
    notes = ["On the right: the number of items that would undo the finding.", note]
    return render.bars(
        "How many items does each finding rest on?",
        bars,
        ax,
        fills=_FILLS,
        axis_label="Items to overturn it",
        limit_label="Lead gone",
        notes=roster.notes(frame, notes),
    )


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The finding that the fewest items would overturn."""
    real, name = real_rows(frame, study)
    if real.empty:
        return ["No difference is established, so there is none to overturn."]
    row = records(real.sort_values("items_to_overturn", kind="stable"))[0]
    claim = wording.conclusion(row, name(row["system"]), name(row["baseline"]))
    which = f"most fragile of {len(real):,} findings" if len(real) > 1 else "only finding"
    changed = (
        f"{wording.count(row['items_to_overturn'])} of {wording.counted(row['n_items'], 'item')}"
    )
    if row["n_sources"] < row["n_items"]:
        changed += f", from {wording.counted(row['sources_to_overturn'], 'source')},"
    return [f"The {which} is {claim}: a change to {changed} would overturn it."]
