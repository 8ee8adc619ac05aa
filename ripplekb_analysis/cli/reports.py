"""``ripplekb report`` and ``ripplekb init``."""

import shlex
import sys
from typing import Any

import click

from .. import reporting
from .shared import (
    interval_options,
    loading_options,
    scoring_options,
    selection_options,
    study_arguments,
)


@click.command()
@study_arguments
@loading_options
@selection_options
@scoring_options
@interval_options
@click.option("--out", default=".", metavar="DIR", help="Where results/ and figures/ go.")
@click.option("--name", help="The report's folder.  [default: the study and changed settings]")
@click.option("--notebooks", metavar="DIR", help="Run your own numbered notebooks instead.")
@click.option("--jobs", "-j", type=int, help="Notebooks to run at once.  [default: one per core]")
@click.option("--timeout", default=3600, show_default=True, help="Seconds that one cell may take.")
@click.option("--progress/--no-progress", default=True, help="Show a progress bar.")
def report(**arguments: Any) -> None:
    """Write report.html and paper.tex, with every table and figure.

    Runs the numbered notebooks on STUDY, the example by default, and prints the page's path.
    """
    # nbformat imports jsonschema, which would spend a second on this optional checker of IRIs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        click.echo(reporting.report(**arguments))
    except reporting.ReportError as error:
        raise click.ClickException(f"{error}\nNothing was written.") from None


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--study", default="example", show_default=True, help="Or example-hard.")
def init(folder: str, study: str) -> None:
    """Copy a shipped study and the notebooks into DIR."""
    reporting.init(folder, study)
    path = shlex.quote(folder)
    click.echo(
        f"{folder} is now a copy of the {study} study; its notebooks/ analyse that copy.\n"
        f"Add your runs to its runs/ folder, then: ripplekb report {path}"
    )
