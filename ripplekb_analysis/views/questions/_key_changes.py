"""How much of the key did a review change?"""

from ..render import wording
from ..render.frames import records
from ..render.question import Frame, Question, Study, Table
from ..render.table import Row
from ..render.telling import Finding

QUESTION = Question(
    "key_changes",
    "Changes to the key",
    "benchmark.key_changes",
    columns=("item_id", "added", "removed", "changed"),
    explorable=False,
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """The items whose key a review changed, from ``benchmark.key_changes``."""
    changed = frame[frame["changed"] | (frame["edges_rejected"] > 0)]
    body: list[Row] = [
        [
            *(row[name] for name in ("item_id", "added", "removed")),
            *(wording.count(row[name]) for name in ("n_before", "n_after", "edges_rejected")),
            "dropped" if row["graph_lost"] else "kept",
        ]
        for row in records(changed)
    ]
    header = ["Item", "Added", "Removed", "G before", "G after", "Edges rejected", "Graph"]
    notes = [f"{wording.counted(len(frame), 'item')} reviewed; those unchanged are not listed."]
    if changed["graph_lost"].any():
        notes.append("A graph is dropped where its edges no longer reach every affected unit.")
    return Table("Changes to the key", frame, header, body or ["None"], notes, (0, 1, 2, 6))


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """How much of the key a review changed, from ``benchmark.key_changes``."""
    changed, reviewed = frame["changed"].sum(), wording.counted(len(frame), "item")
    text = f"Review changed the affected units of {changed:,} of the {reviewed} reviewed."
    told: list[str] = [Finding(text, changed / max(len(frame), 1))]
    if study and (rest := len(study.items) - len(frame)) > 0:
        told.append(f"The key of the other {wording.counted(rest, 'item')} was not reviewed.")
    return told
