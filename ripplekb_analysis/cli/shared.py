"""Arguments that several commands share."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from ..options import INTERVAL, LOADING, OPTIONS

if TYPE_CHECKING:
    from ..views import Table

Decorator = Callable[[Any], Any]


def stack(*decorators: Decorator) -> Decorator:
    """Several click decorators as one."""

    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _list_or_none(_context: click.Context, _parameter: click.Parameter, values: Any) -> Any:
    return list(values) or None


def _column_mapping(_context: click.Context, _parameter: click.Parameter, pairs: Any) -> Any:
    if not all("=" in pair and not re.search(r"=[a-z_]{4,},.+=", pair) for pair in pairs):
        raise click.BadParameter("repeat the option for each HEADER=NAME, as in 'Hit rate=recall'")
    return dict(pair.rsplit("=", 1) for pair in pairs) or None


def _names(flag: str, plural: str, text: str) -> Decorator:
    repeatable: dict[str, Any] = {"multiple": True, "metavar": "NAME", "callback": _list_or_none}
    return click.option(flag, f"--{plural}", plural, help=f"{text} Repeatable.", **repeatable)


def option(name: str, *other_flags: str, **changes: Any) -> Decorator:
    """The flag for one of the library's options."""
    one = OPTIONS[name]
    kind = click.Choice(one.choices) if one.choices else one.type
    settings = {"type": kind, "default": one.default, "help": one.help, "show_default": True}
    return click.option(f"--{name.replace('_', '-')}", *other_flags, **settings | changes)


table_options = stack(
    option("columns", type=str, multiple=True, metavar="OLD=NEW", callback=_column_mapping),
    option("encoding"),
)
study_arguments = stack(
    click.argument("study", required=False),
    click.argument("runs", nargs=-1, metavar="[RUN]...", callback=_list_or_none),
    table_options,
)
loading_options = stack(*(option(name) for name in LOADING if name not in ("columns", "encoding")))
partition_option = _names("--partition", "partitions", "Keep this partition.")
selection_options = stack(
    partition_option,
    _names("--system", "systems", "Keep this system."),
    click.option("--post-hoc/--no-post-hoc", default=True, help="Keep or drop systems marked †."),
)
cutoff_options = stack(option("budget"), option("k", "-k"))
scoring_options = stack(cutoff_options, option("parser"))
seed_option = option("seed")
interval_options = stack(*map(option, INTERVAL))
format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "csv", "markdown", "latex"]),
    default="text",
    show_default=True,
)


def show(finished: "Table", form: str) -> None:
    """Print a table in the chosen format, as UTF-8."""
    click.echo(getattr(finished, f"to_{form}")().encode(), nl=False)
