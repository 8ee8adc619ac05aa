"""Where does one system overtake another as the budget grows?"""

from ..render import frames, wording
from ..render.question import Frame, Question, Study, Table
from ..render.shapes import Cell, listing
from ..render.telling import real_rows

QUESTION = Question(
    "order_changes",
    "Changes of order",
    columns=("metric", "budget_before", "budget_after", "gap_after"),
    explorable=False,
)


def _between(row: wording.Record) -> str:
    return f"{row['budget_before']:g}G and {row['budget_after']:g}G"


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """The crossings of a budget curve, from ``diagnostics.order_changes``."""
    columns: dict[str, Cell] = {
        "Between budgets": _between,
        "Gap before": lambda row: wording.difference(row["gap_before"], row["metric"]),
        "Gap after": lambda row: wording.difference(row["gap_after"], row["metric"]),
    }
    title, names = "Where the order of systems changes", ("System", "Overtakes")
    note = "These are crossings of point estimates, and none is a tested difference."
    return listing(title, frame, study, columns, by=["metric"], names=names, notes=[note])


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The widest crossing in each metric, said to be untested."""
    real, name = real_rows(frame, study)
    if study and not study.has_real_pair:
        return []
    sentences = []
    for group, part in frames.groups(real, ["metric"]):
        row = max(frames.records(part), key=lambda row: min(-row["gap_before"], row["gap_after"]))
        sentences.append(
            f"In observed {wording.metric_noun(group['metric'])}, {name(row['system'])} passes "
            f"{name(row['baseline'])} between {_between(row)}; no crossing is tested."
        )
    return sentences or ["No system overtakes another as the budget grows."]
