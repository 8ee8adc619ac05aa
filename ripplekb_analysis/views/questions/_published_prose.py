"""Published figures in the text."""

from ..render import origins, wording
from ..render.question import Frame, Question, Study, Table
from ..render.shapes import Cell, listing, text_of

QUESTION = Question(
    "published_prose",
    "Published figures in the text",
    columns=("quantity", "value", "comparable", "note"),
    explorable=False,
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Figures that were published outside the table, from ``diagnostics.published_prose``."""

    def value(row: wording.Record) -> str:
        is_rate = row["quantity"].startswith(wording.metric_label("complete"))
        return wording.percent(row["value"]) if is_rate else f"{row['value']:g}"

    columns: dict[str, Cell] = {
        "Quantity": text_of("quantity"),
        "Value": value,
        "Note": lambda row: (
            ("Not comparable with ours. " if not row["comparable"] else "") + row["note"]
        ),
    }
    title, notes = "Published figures outside the table", [origins.PUBLISHED]
    return listing(title, frame, None, columns, text=["Quantity", "Note"], notes=notes)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """Which published figures have no computed equivalent, from ``diagnostics.published_prose``."""
    values = [f"{value:g}" for value in frame.loc[~frame["comparable"], "value"]]
    subject = f"The published {wording.listed(values)} {'is' if len(values) == 1 else 'are'}"
    sentence = f"{subject} not comparable with any figure that this package computes."
    return [sentence] if values else []
