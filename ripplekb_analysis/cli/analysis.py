"""The commands that print scores."""

from typing import Any

import click

import ripplekb_analysis as rk

from ..options import PARSERS, Scoring, split_options
from . import shared

_estimate_options = shared.stack(
    shared.study_arguments,
    shared.selection_options,
    click.option("--by", multiple=True, metavar="COLUMN", help="Group by this, such as partition."),
    shared.scoring_options,
    shared.interval_options,
    shared.format_option,
)


def _selected(options: dict[str, Any]) -> "rk.Study":
    """Load and narrow the study, taking the options for that out of ``options``."""
    loading = {name: options.pop(name) for name in ("study", "runs", "columns", "encoding")}
    selection = {name: options.pop(name) for name in ("partitions", "systems", "post_hoc")}
    split_options(options)
    study = rk.load(**loading).select(**selection)
    for note in study.notes:
        click.echo(note, err=True)
    return study


@click.command()
@_estimate_options
def table(by: tuple[str, ...], form: str, **options: Any) -> None:
    """Print completion and recall, with intervals.

    STUDY is a study folder, a TREC folder, a scored table, or a key followed by its runs. The
    default is the example study.
    """
    study = _selected(options)
    scoring, interval = split_options(options)
    estimates = rk.estimate(rk.score(study, **vars(scoring)), by=by, **vars(interval))
    shared.show(rk.tables.headline(estimates, study=study), form)


@click.command()
@_estimate_options
@click.option("--baseline", metavar="NAME", help="Set all against this system, not all pairs.")
def compare(by: tuple[str, ...], form: str, baseline: str | None, **options: Any) -> None:
    """Print paired differences, with corrected tests."""
    study = _selected(options)
    scoring, interval = split_options(options)
    scores = rk.score(study, **vars(scoring))
    differences = rk.compare(scores, baseline=baseline, by=by, **vars(interval))
    shared.show(rk.tables.comparisons(differences, study=study), form)


@click.command()
@shared.study_arguments
@shared.selection_options
@shared.cutoff_options
@click.option(
    "--parser",
    "parsers",
    type=click.Choice(PARSERS),
    multiple=True,
    default=[Scoring.parser],
    show_default=True,
    help="Repeat it for rows under both.",
)
@click.option(
    "--output", "-o", metavar="FILE", help="A .csv, .tsv, .parquet, .jsonl or .xlsx file."
)
def score(parsers: tuple[str, ...], output: str | None, **options: Any) -> None:
    """Write each item's scores, as CSV on standard output by default."""
    import pandas as pd

    from ..io.csv_text import csv_text
    from ..io.score_files import write_scores

    study = _selected(options)
    frames = [rk.score(study, parser=parser, **options) for parser in dict.fromkeys(parsers)]
    scores = pd.concat(frames, ignore_index=True)
    if output in (None, "-"):
        click.echo(csv_text(scores).encode(), nl=False)
    else:
        write_scores(scores, output, inputs=study.files)


@click.command()
@shared.format_option
def published(form: str) -> None:
    """Print the published table, with its caveats."""
    shared.show(rk.tables.published(rk.diagnostics.published()), form)
