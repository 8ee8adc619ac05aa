"""``ripplekb report`` against papermill and nbconvert on each notebook in turn."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ripplekb_analysis.reporting.notebook_files import numbered_notebooks

from .timing import side_by_side


def run(module, *arguments):
    subprocess.run([sys.executable, "-m", module, *arguments], check=True, capture_output=True)


def tables(out):
    return {path.name: path.read_bytes() for path in out.glob("results/example/*.csv")}


def with_our_driver(out):
    shutil.rmtree(out, ignore_errors=True)
    run("ripplekb_analysis", "report", "--out", out)
    return tables(out)


def with_a_plain_loop(out):
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    for notebook in numbered_notebooks():
        run("papermill", notebook, out / notebook.name, "-p", "out", out)
        run("nbconvert", "--to", "html", "--no-input", out / notebook.name)
    return tables(out)


def main():
    with TemporaryDirectory() as scratch:
        ours, theirs = side_by_side(
            "ripplekb report on the example",
            lambda: with_our_driver(Path(scratch, "ours")),
            {"papermill and nbconvert": lambda: with_a_plain_loop(Path(scratch, "loop"))},
            goal=5,
            rounds=3,
        )
    assert ours and ours == theirs, "the two sides wrote different tables"


if __name__ == "__main__":
    main()
