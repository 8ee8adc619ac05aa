import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ripplekb_analysis.reporting.settings import DEFAULTS
from tests.studies import random_study

START = 'import ripplekb_analysis as rk\nsession = rk.reporting.start(globals(), "trial")'


@pytest.fixture
def study(tmp_path, monkeypatch):
    """A small study, in a scratch working folder."""
    monkeypatch.chdir(tmp_path)
    return random_study(tmp_path / "depots", n_items=10, n_systems=2)


@pytest.fixture
def write_notebook(tmp_path):
    """Writes a notebook whose own cells start at number 4, and gives its folder."""

    def write(*sources, name="01_trial", start=True):
        defaults = "\n".join(f"{key} = {value!r}" for key, value in DEFAULTS.items())
        cells = [
            new_markdown_cell(f"# Chapter {name}\n## A question"),
            new_code_cell(defaults, metadata={"tags": ["parameters"]}),
            new_code_cell(START if start else "pass"),
            *map(new_code_cell, sources),
        ]
        kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
        folder = tmp_path / "my {notebooks}"
        folder.mkdir(exist_ok=True)
        notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, folder / f"{name}.ipynb")
        return folder

    return write


@pytest.fixture
def contents():
    """Gives the bytes of every file under a folder."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }
