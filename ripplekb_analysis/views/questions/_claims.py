"""The post's claims, and the reproduction check."""

from ..render import wording
from ..render.frames import records
from ..render.question import Frame, Question, Study, Table
from ..render.table import Row
from ..render.telling import Finding
from ._beside_published import OWN_ITEMS

_CELLS = 6
QUESTION = Question(
    "claims",
    "The post's claims",
    columns=("claim", "deduced", "computed", "published_row", "n_cells_matched", "rebuilt"),
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Each claim beside the post's figures and this study's, from ``diagnostics.claims``."""
    is_check = frame["published_row"].notna()
    claims, checks = (
        [[row[name] for name in QUESTION.columns[:3]] for row in records(part)]
        for part in (frame[~is_check], frame[is_check])
    )
    body: list[Row] = [*claims]
    notes = ["All at 2G."]
    if checks and not frame["rebuilt"].any():
        body += ["Reproduction: completion, then recall", *checks]
        notes.append("Percentile intervals, whose last digit can be bootstrap noise.")
    header = ["Claim", "Its figures (deduced)", "This study (computed)"]
    return Table("The post's claims", frame, header, body, notes, 3)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """How much of the published table this study reproduces, from ``diagnostics.claims``."""
    if frame["rebuilt"].any():
        return ["These are not the authors' items, so they cannot reproduce the post's figures."]
    matched = frame["n_cells_matched"].dropna()
    if matched.empty:
        return []
    count, total = int(matched.sum()), _CELLS * len(matched)
    cells = f"published figures of {wording.counted(len(matched), 'system')}, as rounded."
    if count == total:
        return [Finding(f"This study reproduces all {total} {cells}", 1.1)]
    return [f"This study matches {count} of the {total} {cells} {OWN_ITEMS}"]
