"""``ripplekb run``."""

import pkgutil
import sys
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from .. import benchmark
from ..errors import InputError
from .prompting import model_options, pilot_options
from .shared import seed_option

_RANKER_OPTIONS = ("name", "seed", "embedding_model")


def _function(reference: str) -> Any:
    """The function that ``module:function`` or ``module.py:function`` names."""
    module, _, name = reference.rpartition(":")
    folder = Path.cwd()
    if module.endswith(".py"):
        folder, module = Path(module).resolve().parent, Path(module).stem
    sys.path.insert(0, str(folder))
    try:
        function = pkgutil.resolve_name(f"{module}:{name}")
    except (ImportError, AttributeError, SyntaxError, ValueError) as error:
        raise InputError(f"cannot import {reference!r}: {error}") from None
    if not callable(function):
        raise InputError(f"{reference!r} is not a function")
    return function


@click.command()
@click.argument("study")
@click.argument("system")
@click.option("--name", help="Save the run under this name instead.")
@pilot_options
@seed_option
@click.option("--embedding-model", help="For bm25-rerank: a model's name or folder.")
@click.option("--overwrite", is_flag=True, help="Replace a run; it moves to STUDY/replaced.")
@model_options
def run(study: str, system: str, **options: Any) -> None:
    """Rank a study's items, and save the run in STUDY/runs.

    \b
    SYSTEM is one of:
      a baseline          random, bm25, bm25-rerank, iterative, pagerank, chain
      a scripted control  scripted-no-edit, scripted-fenced, scripted-miscopy
      your function       module:function, from a view of an item to unit ids
      any name            with --model and --base-url, for a language model
    """
    common = {name: options.pop(name) for name in ("partitions", "items", "overwrite")}
    for_ranker = {name: options.pop(name) for name in _RANKER_OPTIONS}
    for_model = {name: value for name, value in options.items() if value is not None}
    if for_model:
        if "model" not in for_model:
            flag = next(iter(for_model)).replace("_", "-")
            raise InputError(f"--{flag} applies only to a language model; name one with --model")
        for name in _RANKER_OPTIONS:
            if click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT:
                raise InputError(f"--{name.replace('_', '-')} does not apply to a language model")
        path = benchmark.run_model(study, system, **common, **for_model)
    else:
        ranker = _function(system) if ":" in system else system
        path = benchmark.run(study, ranker, **common, **for_ranker)
    click.echo(f"Wrote {path}")
