"""Opening the explorer's notebook in JupyterLab."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

from .kernels import ThisPythonOnly
from .notebook_files import NOTEBOOKS, copy_notebook, read_notebook
from .subject import Subject

_SOURCE = NOTEBOOKS / "explore.ipynb"


def explorer_notebook(parameters: Mapping[str, Any]) -> Path:
    """A notebook in the working folder that explores this study: an earlier one, or a new one.

    It stays there, so that what the user adds to it is kept.
    """
    subject = Subject.load(parameters)
    chosen = {name: subject.settings[name] for name in parameters}
    wanted = [f"{name} = {value!r}" for name, value in chosen.items()]
    for number in count(1):
        path = Path(f"explore-{subject.default_name}{f'-{number}' * (number > 1)}.ipynb")
        if not path.exists():
            copy_notebook(_SOURCE, path, chosen)
        text = "\n".join(cell.source for cell in read_notebook(path).cells)
        if all(line in text for line in wanted):
            break
    return path


def open_in_lab(notebook: Path, flags: Sequence[str]) -> None:
    """Serve the working folder until Ctrl-C. Jupyter's token and loopback address stay as set."""
    from jupyterlab.labapp import LabApp

    kernels = f"{ThisPythonOnly.__module__}.{ThisPythonOnly.__name__}"
    settings = {
        "ServerApp.root_dir": Path.cwd(),
        # Unlike a file argument, this also goes into the address that Jupyter prints.
        "LabApp.default_url": f"/lab/tree/{quote(notebook.name)}",
        "ServerApp.kernel_spec_manager_class": kernels,
    }
    LabApp.launch_instance([*(f"--{name}={value}" for name, value in settings.items()), *flags])
