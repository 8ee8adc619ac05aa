"""``ripplekb explore``."""

from typing import Any

import click

from .shared import loading_options, study_arguments


@click.command()
@study_arguments
@loading_options
@click.option("--port", type=click.IntRange(1, 65535), help="Jupyter's port.  [default: 8888]")
@click.option("--no-browser", is_flag=True, help="Print the address instead of opening it.")
@click.option("--allow-root", is_flag=True, help="Let Jupyter run as root, as in a container.")
def explore(port: int | None, no_browser: bool, allow_root: bool, **study: Any) -> None:
    """Open the explorer in JupyterLab.

    Puts a notebook for STUDY, the example by default, in the working folder and opens it.
    """
    from ..reporting.lab import explorer_notebook, open_in_lab

    notebook = explorer_notebook(study)
    click.echo(f"Opening {notebook}. Choose Run > Run All Cells there; Ctrl-C here stops Jupyter.")
    flags = {f"--port={port}": port, "--no-browser": no_browser, "--allow-root": allow_root}
    open_in_lab(notebook, [flag for flag, given in flags.items() if given])
