"""Finding the notebooks that ship with the package, and copying them for a user."""

import re
import shutil
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ..errors import InputError, unknown_name
from ..io.atomic import atomic_path, write_text
from ..io.folders import EXAMPLES
from ..study import Study
from .folders import is_vacant

_PACKAGE = Path(__file__).resolve().parents[1]
# Inside the package in a wheel, and beside it in a checkout.
NOTEBOOKS = (_PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent) / "notebooks"
_PAPER = "00_paper.ipynb"


def numbered_notebooks(folder: str | PathLike[str] | None = None) -> list[Path]:
    """The notebooks that make a report, in the page's order: the post follows the study."""
    folder = Path(folder or NOTEBOOKS)
    if notebooks := sorted(folder.glob("[0-9][0-9]_*.ipynb")):
        return sorted(notebooks, key=lambda path: path.name == _PAPER)
    raise InputError("holds no notebook with a name such as 01_headline.ipynb", folder)


def suits(notebook: Path, study: Study) -> bool:
    """Whether a report includes a notebook: that on the post needs a system mapped to it."""
    return notebook.name != _PAPER or any(study.system_info[s].published for s in study.systems)


def read_notebook(path: Path) -> Any:
    """A notebook file's content."""
    import nbformat  # slow, and not needed before a report's kernels have been started

    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise InputError(f"is not a notebook: {error}", path) from None


def copy_notebook(source: Path, target: Path, parameters: Mapping[str, Any]) -> None:
    """Copy a notebook with other values in its parameters cell."""
    import nbformat

    notebook = read_notebook(source)

    def assign(line: re.Match[str]) -> str:
        name, comment = line["name"], line["comment"] or ""
        return f"{name} = {parameters[name]!r}{comment}" if name in parameters else line[0]

    for cell in notebook.cells:
        if "parameters" in cell.metadata.get("tags", ()):
            cell.source = re.sub(
                r"(?m)^(?P<name>\w+) = .*?(?P<comment>  #.*)?$", assign, cell.source
            )
    write_text(target, nbformat.writes(notebook) + "\n")


def init(folder: str | PathLike[str], study: str = "example") -> Path:
    """Make a folder a copy of a shipped study, with notebooks that analyse that copy.

    The folder must be new or empty, and is returned as an absolute path.
    ``study`` is ``"example"`` or ``"example-hard"``.
    """
    if study not in EXAMPLES:
        raise unknown_name("study", study, EXAMPLES)
    folder = Path(folder).expanduser().resolve()
    if not is_vacant(folder):
        raise InputError("exists and is not empty; name a new folder", folder)
    folder.mkdir(parents=True, exist_ok=True)
    # Entry by entry, since the folder may be where the user's shell stands.
    with atomic_path(folder / "notebooks") as notebooks:
        for source in NOTEBOOKS.glob("*.ipynb"):
            copy_notebook(source, notebooks / source.name, {"study": str(folder)})
    for source in EXAMPLES[study].glob("[!.]*"):
        with atomic_path(folder / source.name) as scratch:
            if source.is_dir():
                shutil.copytree(source, scratch, copy_function=shutil.copyfile)
            else:
                shutil.copyfile(source, scratch)
    return folder
