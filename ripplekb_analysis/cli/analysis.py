"""The commands that print scores."""

from typing import TYPE_CHECKING, Any

import click

import ripplekb_analysis as rk

from ..options import LOADING, Scoring, check_options, for_estimate, for_score
from . import shared

if TYPE_CHECKING:
    import pandas as pd

_estimate_options = shared.stack(
    shared.study_arguments,
    shared.loading_options,
    shared.selection_options,
    click.option(
        "--by",
        multiple=True,
        metavar="NAME",
        help="Group by partition, n_affected, n_candidates, depth, measure, a tag or a column.",
    ),
    shared.scoring_options,
    shared.interval_options,
    shared.format_option,
)


def _selected(options: dict[str, Any]) -> "rk.Study":
    """Load and narrow the study, taking the options for that out of ``options``."""
    loading = {name: options.pop(name) for name in ("study", "runs", *LOADING)}
    selection = {name: options.pop(name) for name in ("partitions", "systems", "post_hoc")}
    check_options(options)
    study = rk.load(**loading).select(**selection)
    for note in study.notes:
        click.echo(note, err=True)
    return study


def _scores(study: "rk.Study", by: tuple[str, ...], options: dict[str, Any]) -> "pd.DataFrame":
    from ..diagnostics._breakdown import with_properties

    return with_properties(rk.score(study, **for_score(options)), study, by)


@click.command()
@_estimate_options
def table(by: tuple[str, ...], form: str, **options: Any) -> None:
    """Print completion and recall, with intervals.

    STUDY is a study folder, a TREC folder, a scored table, or a key followed by its runs. The
    default is the example study.
    """
    study = _selected(options)
    estimates = rk.estimate(_scores(study, by, options), by=by, **for_estimate(options))
    shared.show(rk.tables.headline(estimates, study=study), form)


@click.command()
@_estimate_options
@click.option("--baseline", metavar="NAME", help="Set all against this system, not all pairs.")
def compare(by: tuple[str, ...], form: str, baseline: str | None, **options: Any) -> None:
    """Print paired differences, with corrected tests."""
    study = _selected(options)
    scores = _scores(study, by, options)
    baseline = baseline and study.system_called(baseline)
    differences = rk.compare(scores, baseline=baseline, by=by, **for_estimate(options))
    shared.show(rk.tables.comparisons(differences, study=study), form)


@click.command()
@shared.study_arguments
@shared.loading_options
@shared.selection_options
@shared.cutoff_options
@shared.option("parser", "parsers", multiple=True, default=[Scoring.parser], help="Repeatable.")
@click.option(
    "--output", "-o", metavar="FILE", help="A .csv, .tsv, .parquet, .jsonl or .xlsx file."
)
def score(parsers: tuple[str, ...], output: str | None, **options: Any) -> None:
    """Write each item's scores, as CSV on standard output by default."""
    from pandas import concat

    from ..io.csv_text import csv_text
    from ..io.score_files import write_scores

    study = _selected(options)
    frames = [rk.score(study, parser=parser, **options) for parser in dict.fromkeys(parsers)]
    scores = concat(frames, ignore_index=True)
    if output in (None, "-"):
        click.echo(csv_text(scores).encode(), nl=False)
    else:
        write_scores(scores, output, inputs=study.files)


@click.command()
@shared.format_option
def published(form: str) -> None:
    """Print the published table, with its caveats."""
    shared.show(rk.tables.published(rk.diagnostics.published()), form)
