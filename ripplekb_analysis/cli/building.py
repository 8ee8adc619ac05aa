"""The ``build`` command."""

from typing import Any

import click

from ..benchmark.criteria import EDITIONS
from ..benchmark.generator import building
from .shared import seed_option, table_options


@click.command()
@click.argument("source")
@click.option("--out", "-o", required=True, metavar="STUDY", help="The study folder to write.")
@click.option(
    "--edition",
    type=click.Choice(list(EDITIONS)),
    default="recipe",
    show_default=True,
    help="The post's recipe, or our own hard edition, where a change must be worked out.",
)
@click.option(
    "--items",
    type=int,
    help=f"How many. [default: {building.DEFAULT_ITEMS}; hard: fewer if the facts run out]",
)
@seed_option
@table_options
@click.option("--overwrite", is_flag=True, help="Replace the items of a study without runs.")
def build(source: str, out: str, **options: Any) -> None:
    """Build items from MuSiQue records or a table of facts.

    A table needs the columns subject, measure and value, and may have unit and source_id.
    """
    path = building.build(source, out, **options) / "items.jsonl"
    click.echo(f"Wrote {len(path.read_bytes().splitlines()):,} item(s) to {path}")
