"""The notebooks' code on each kind of input. The report's tests run them in real kernels."""

import json
import re
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest

import ripplekb_analysis as rk
from ripplekb_analysis.reporting import session
from ripplekb_analysis.reporting.session import Session
from tests.benchmark.reviewing import made_up
from tests.studies import SHARED_DATA, needs_shared_data, random_study, write_study
from tests.views.catalogue import marked_study

NOTEBOOKS = [
    Path(__file__).parents[2] / "notebooks" / f"{name}.ipynb"
    for name in ("01_headline", "02_partitions", "03_diagnostics", "04_validity", "05_budget")
]


def code_cells(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return [cell for cell in cells if cell["cell_type"] == "code"]


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Run the notebooks, and return their tables, figure names and sentences."""

    def run(study, **parameters):
        tables, figures, said = {}, [], []

        def table(_, name, shown, **place):
            assert name not in tables
            tables[name] = shown

        def figure(_, name, ax, **place):
            assert name not in figures
            figures.append(name)
            plt.close(ax.figure)

        monkeypatch.setattr(Session, "table", table)
        monkeypatch.setattr(Session, "figure", figure)
        monkeypatch.setattr(session, "_show", lambda data, **_: said.append(data["text/plain"]))
        given = {"study": str(study), "out": str(tmp_path / "out"), "n_resamples": 100}
        for path in NOTEBOOKS:
            first, *rest = ("".join(cell["source"]) for cell in code_cells(path))
            namespace = {}
            exec(first, namespace)
            namespace |= given | parameters
            for source in rest:
                exec(source, namespace)
        return tables, figures, "\n".join(s for s in said if not s.startswith("Tables go to"))

    return run


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebooks_are_stripped_and_define_nothing(path):
    cells = code_cells(path)
    assert cells[0]["metadata"]["tags"] == ["parameters"]
    assert all(not cell["outputs"] and cell["execution_count"] is None for cell in cells)
    assert not any("def " in line or "lambda" in line for cell in cells for line in cell["source"])


def test_raw_responses_support_everything(run, tmp_path):
    study = marked_study(tmp_path / "study", 30)
    tables, figures, said = run(study.path, parser="unfence")
    expected = rk.estimate(rk.score(study, parser="unfence"), n_resamples=100)
    pd.testing.assert_frame_equal(tables["headline"].data, expected)
    assert set(tables["headline_post_layout"].data["method"]) == {"percentile"}
    assert {"copying", "reparse", "repeat_variance", "key_errors"} <= {*figures}
    assert "lacks" not in said
    assert "planted" not in said


def test_a_partition_gives_the_report_of_a_study_cut_down_to_it(run, tmp_path):
    whole = random_study(tmp_path / "whole", 25, 2)

    def lines(path):
        return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]

    items = [item for item in lines(whole / "items.jsonl") if item["partition"] == "report"]
    kept = {item["item_id"] for item in items}
    runs = {
        path.stem: [line for line in lines(path) if line["item_id"] in kept]
        for path in (whole / "runs").iterdir()
    }
    restricted = run(whole, partitions="report")
    cut_down = run(write_study(tmp_path / "cut", items, runs))
    assert restricted[1] == cut_down[1]
    # What the selection lacks is never blamed on the study.
    differing = {*restricted[2].splitlines()} - {*cut_down[2].splitlines()}
    assert any("development" in line for line in differing)
    assert all("the selection" in line.lower() for line in differing)
    assert not re.search(r"(?im)^.*partition.*this study|this study.*partition", restricted[2])
    for name, table in cut_down[0].items():
        assert restricted[0][name].to_csv() == table.to_csv()
        assert restricted[0][name].to_markdown() == table.to_markdown()


def test_every_cell_can_be_run_twice(tmp_path, capsys):
    study = random_study(tmp_path / "study", 20, 2)
    first, *rest = ("".join(cell["source"]) for cell in code_cells(NOTEBOOKS[0]))
    namespace = {}
    exec(first, namespace)
    namespace |= {"study": str(study), "out": str(tmp_path), "partitions": "report"}
    for source in rest:
        exec(source, namespace)
        once = capsys.readouterr().out
        exec(source, namespace)
        assert capsys.readouterr().out == once
    namespace["partitions"] = None
    exec(rest[0], namespace)
    assert len(namespace["study"].items) == 20
    assert f"Tables go to {tmp_path / 'results/study'} and" in capsys.readouterr().out


@pytest.mark.parametrize(("fold", "closed"), [("both", True), ("table", False)])
def test_only_a_minor_table_is_folded_in_the_notebook(tmp_path, monkeypatch, fold, closed):
    shown = []
    started = rk.reporting.start({"study": random_study(tmp_path / "s", 5), "out": tmp_path}, "t")
    monkeypatch.setattr(session, "_show", lambda data, *_, **__: shown.append(data))
    started.show("headline", rk.estimate(rk.score(started.study)), fold=fold)
    assert shown[-1]["text/html"].startswith("<details") == closed


def test_one_system_that_gives_ids_only(run, tmp_path):
    study = random_study(tmp_path / "study", 20, 1, raw=False)
    tables, _, said = run(study, k=8, method="wilson")
    assert tables["headline"].header[1:3] == ["Complete-closure@8", "Recall@8"]
    assert not {"copying", "reparse", "comparisons"} & tables.keys()
    assert "needs raw responses" in said
    assert "needs two systems" in said
    assert "records no human review" in said
    assert "audit" in tables


def test_an_adjudicated_study_that_fails_the_audit(run, tmp_path):
    study = made_up.adjudicate(
        made_up.make_study(tmp_path / "old"), tmp_path / "r", tmp_path / "new"
    )
    tables, figures, said = run(study.path)
    assert "The items fail" in said
    assert "no human review" not in said
    assert {"review_agreement", "review_disagreements", "key_changes", "both_keys"} <= {*tables}
    assert "both_keys" in figures


def test_a_scored_table_with_recall_alone(run, tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("system,item_id,recall\na,1,1\na,2,0.5\na,3,1\nb,1,0.25\nb,2,1\nb,3,0.5\n")
    tables, figures, said = run(path)
    assert tables["headline"].rows[0][1].startswith("67% (")
    assert "intervals" in figures
    assert not {"chance", "failures", "budget_curve"} & tables.keys()
    assert "Chance needs" in said


@needs_shared_data
def test_a_trec_study(run):
    tables, figures, said = run(SHARED_DATA / "clef-tar", systems=["ilps-doc-hh", "ilps-doc-th"])
    assert [row[1][:3] for row in tables["headline"].rows[:2]] == ["50%", "28%"]
    assert "budget_complete" in figures
    assert "Checking copies needs" in said
