"""Write api.md from the package's exports and its records of questions: ``make docs``."""

from inspect import getdoc, isclass, ismodule, isroutine
from pathlib import Path

import ripplekb_analysis as rk
from ripplekb_analysis.views.questions import QUESTIONS

PAGE = Path(__file__).with_name("api.md")
MODULES = ("diagnostics", "benchmark", "estimators", "io", "reporting", "views")
OPENING = """# API

Every public name, after `import ripplekb_analysis as rk`. `help()` on any gives its parameters and
method. `make docs` writes this page.
"""
QUESTIONS_OPENING = """## Tables, figures and findings

Each takes the frame in the second column, and `study=` for labels, order and colours. A table is a
`Table`, a figure a matplotlib `Axes`, and findings a list of sentences. In a notebook,
`session.show(name, frame)` shows and saves all three.

| Name | Frame from | Question | Views |
| --- | --- | --- | --- |"""


def summary(value):
    if isclass(value) or isroutine(value) or isinstance(value, property) or hasattr(value, "func"):
        return " ".join(getdoc(value).split("\n\n")[0].split()).replace("``", "`")
    return "A constant."


def section(title, prefix, members):
    rows = [f"| `{prefix}.{name}` | {summary(value)} |" for name, value in members.items()]
    return "\n".join([f"## {title}\n", "| Name | What it is |", "| --- | --- |", *rows, ""])


def exports(module):
    members = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
    return {name: value for name, value in members.items() if not ismodule(value)}


def methods(kind):
    own = sorted(vars(kind).items())
    return {
        name: value for name, value in own if name[0] != "_" and summary(value) != "A constant."
    }


def question_row(record):
    names = {
        f"rk.tables.{record.name}": record.table,
        f"rk.plots.{record.figure_name or record.name}": record.figure,
        f"rk.findings.{record.name}": record.findings,
    }
    views = ", ".join(f"`{name}`" for name, view in names.items() if view)
    return f"| `{record.name}` | `rk.{record.diagnostic}` | {record.title} | {views} |"


def page():
    return "\n".join(
        [
            OPENING,
            section("The main verbs", "rk", exports(rk)),
            section("Study", "Study", methods(rk.Study)),
            "\n".join([QUESTIONS_OPENING, *map(question_row, QUESTIONS), ""]),
            section("Captions", "rk.plots", {"caption_of": rk.plots.caption_of}),
            section("Table", "Table", methods(rk.Table)),
            *(section(f"rk.{name}", f"rk.{name}", exports(getattr(rk, name))) for name in MODULES),
        ]
    )


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
