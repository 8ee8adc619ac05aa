"""The notebooks that ship, run for real."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from click.testing import CliRunner

import ripplekb_analysis as rk
from ripplekb_analysis.cli import main
from ripplekb_analysis.reporting.notebook_files import NOTEBOOKS, numbered_notebooks
from ripplekb_analysis.reporting.settings import DEFAULTS
from tests.reporting.test_reading import overfull_boxes
from tests.studies import SHARED_DATA, needs_shared_data, write_lines

# Recall and items completed, of 18, from an independent computation.
CLEF_TAR = {
    "ilps-doc-hh": (0.9050, 9),
    "ilps-doc-th": (0.8206, 5),
    "sheffield-Log_likelihood": (0.4086, 1),
    "sheffield-Odds_Ratio": (0.3955, 1),
    "sheffield-Chi_Squared": (0.3939, 0),
    "sheffield-baseline": (0.3476, 0),
}


def ripplekb(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)


def papermill(notebook, *arguments):
    command = [sys.executable, "-m", "papermill", notebook, "executed.ipynb", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("path", numbered_notebooks(), ids=lambda path: path.stem)
def test_a_notebook_declares_every_parameter_as_a_literal_and_holds_no_output(path):
    cells = nbformat.read(path, as_version=4).cells
    [source] = [cell.source for cell in cells if "parameters" in cell.metadata.get("tags", ())]
    declared = {line.targets[0].id: ast.literal_eval(line.value) for line in ast.parse(source).body}
    assert DEFAULTS.items() <= declared.items()
    assert not any(cell.get("outputs") for cell in cells)


@needs_shared_data
def test_the_report_on_real_trec_runs(tmp_path):
    study = SHARED_DATA / "clef-tar"
    result = ripplekb("report", study, "--out", tmp_path, "--n-resamples", 200, "--name", "clef")
    folder = tmp_path / "results/clef"
    assert (result.exit_code, result.stdout.strip()) == (0, str(folder / "report.html"))
    headline = pd.read_csv(folder / "headline.csv").set_index(["system", "metric"])["estimate"]
    assert len(headline) == 2 * len(CLEF_TAR)
    for system, (recall, n_complete) in CLEF_TAR.items():
        assert headline[system, "recall"] == pytest.approx(recall, abs=5e-5)
        assert headline[system, "complete"] == pytest.approx(n_complete / 18)
    if shutil.which("pdflatex"):
        assert not overfull_boxes(folder / "report.html")


def test_a_partitions_report_equals_that_of_a_study_cut_down_to_it(study, contents):
    kept = {item.item_id for item in rk.load(study).select(partitions="report").items}
    for path in study.rglob("*.jsonl"):
        lines = [line for _, line in rk.io.read_jsonl(path, dict) if line["item_id"] in kept]
        write_lines("cut" / path.relative_to(study), lines)

    def tables(page):
        return {name: data for name, data in contents(page.parent).items() if name.endswith(".csv")}

    restricted = rk.report(study, partitions="report", n_resamples=200, progress=False)
    cut_down = rk.report("cut", n_resamples=200, progress=False)
    assert restricted.parent.name == "depots-report-resamples200"
    assert "headline.csv" in tables(restricted)
    assert tables(restricted) == tables(cut_down)
    for suffix in ("png", "pdf"):
        assert len(list(Path("figures", restricted.parent.name).glob(f"*.{suffix}"))) >= 6


def test_plain_papermill_refuses_a_mistyped_name_before_any_work(study):
    result = papermill(NOTEBOOKS / "01_headline.ipynb", "-p", "partition", "report")
    assert result.returncode != 0
    assert "unknown parameter 'partition'" in result.stderr
    assert not Path("results").exists()
    cells = nbformat.read("executed.ipynb", as_version=4).cells
    [error] = [output for cell in cells for output in cell.get("outputs", ())]
    assert len(error.traceback) == 1


def test_init_copies_the_hard_edition(study):
    assert ripplekb("init", "hard", "--study", "example-hard").exit_code == 0
    assert rk.load("hard").items == rk.load("example-hard").items != rk.load().items


def test_the_notebooks_that_init_copies_analyse_the_copy(study):
    assert ripplekb("init", "my copy").exit_code == 0
    shutil.rmtree("my copy/runs")
    first = rk.load().items[0]
    write_lines(Path("my copy/runs/mine.jsonl"), [{"item_id": first.item_id, "ranking": []}])

    result = papermill("my copy/notebooks/01_headline.ipynb", "-p", "post_hoc", "false")
    assert result.returncode == 0, result.stderr
    assert {*pd.read_csv("results/my_copy-no-post-hoc/headline.csv")["system"]} == {"mine"}

    refusal = ripplekb("init", "my copy")
    assert (refusal.exit_code, "not empty" in refusal.stderr) == (2, True)
