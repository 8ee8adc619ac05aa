"""The ``ripplekb`` command: argument handling and nothing else."""

import gc
from importlib import import_module
from typing import Any

import click

from ..errors import InputError

# Each command's module loads on first use, which keeps start-up short.
_MODULES = {
    "table": "analysis",
    "score": "analysis",
    "compare": "analysis",
    "published": "analysis",
    "report": "reports",
    "init": "reports",
    "explore": "explorer",
    "build": "building",
    "audit": "auditing",
    "run": "running",
    "prompts": "prompting",
    "review": "reviewing",
}


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        return getattr(import_module(f"{__name__}.{_MODULES[cmd_name]}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            raise _Refusal(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ripplekb_analysis")
def main() -> None:
    """Analyse RippleKB runs: does a ranking find all that an edit made stale?"""
    gc.set_threshold(50_000)  # collecting at Python's usual pace slows work on many items
