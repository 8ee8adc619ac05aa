"""``ripplekb review``."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from .. import benchmark, io, views
from ..study import Study
from .prompting import pilot_options
from .shared import seed_option, stack

_places = stack(click.argument("study"), click.argument("folder"))


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrder)
def review() -> None:
    """Have two people review a study's key.

    Every step takes the STUDY and the FOLDER that holds the review's workbooks.
    """


def _wrote(paths: Iterable[Path], next_step: str) -> None:
    for path in paths:
        click.echo(f"Wrote {path}")
    click.echo(next_step)


def _show_agreement(study: Study, folder: str, stage: str | None = None) -> None:
    frame = benchmark.review_agreement(study, folder, stage=stage)
    click.echo(views.tables.review_agreement(frame).to_text())


@review.command()
@_places
@click.option("--reviewer", "--reviewers", "reviewers", multiple=True, help="A name. Give two.")
@pilot_options
@seed_option
def export(study: str, folder: str, reviewers: tuple[str, ...], **options: Any) -> None:
    """1. Write a blind workbook for each reviewer."""
    loaded = io.load(study, runs=[])
    paths = benchmark.export_review(loaded, folder, reviewers=reviewers or ("A", "B"), **options)
    _wrote(paths, "When both are filled in and back in this folder, run: ripplekb review check")


@review.command()
@_places
def check(study: str, folder: str) -> None:
    """2. Take in the blind answers, and write the check of the key."""
    loaded = io.load(study, runs=[])
    paths = benchmark.export_check(loaded, folder)
    _show_agreement(loaded, folder, "blind")
    _wrote(paths, "When both are filled in and back, run: ripplekb review adjudicate")


@review.command()
@_places
def adjudicate(study: str, folder: str) -> None:
    """3. Report agreement, and list the disagreements for a ruling."""
    loaded = io.load(study, runs=[])
    path = benchmark.export_adjudication(loaded, folder)
    _show_agreement(loaded, folder)
    if path is None:
        click.echo("The two checks agree throughout. Next, run: ripplekb review apply")
        return
    click.echo(views.tables.disagreements(benchmark.review_judgements(loaded, folder)).to_text())
    _wrote([path], "When it is filled in, run: ripplekb review apply")


@review.command()
@_places
@click.option("--out", "-o", required=True, help="The new study's folder.")
def apply(study: str, folder: str, out: str) -> None:
    """4. Write the adjudicated key as a new study."""
    path = benchmark.apply_review(io.load(study), folder, out)
    click.echo(views.tables.key_changes(benchmark.key_changes(io.load(path))).to_text())
    _wrote([path], "For every score under both keys, run ripplekb report on it.")


@review.command()
@click.argument("study")
@click.argument("folder", required=False)
@click.option("--stage", type=click.Choice(["blind", "check"]), help="Report one stage only.")
def agreement(study: str, folder: str, stage: str | None) -> None:
    """Report agreement again. An adjudicated study needs no FOLDER."""
    _show_agreement(io.load(study, runs=[]), folder, stage)
