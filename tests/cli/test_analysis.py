import subprocess
import sys

import pytest
from click.testing import CliRunner

import ripplekb_analysis as rk
from ripplekb_analysis.cli import main
from tests.studies import AWKWARD_NAMES, random_study


@pytest.fixture
def folder(tmp_path):
    return random_study(tmp_path / "study", faults=0.2)


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def test_table_prints_what_the_library_gives(folder):
    study = rk.load(folder).select(partitions=["report", "selection"])
    expected = rk.estimate(rk.score(study, k=6), by="partition", method="percentile")
    options = ["--partition", "report", "--partition", "selection", "--by", "partition", "--k", 6]
    printed = run("table", folder, *options, "--method", "percentile", "--format", "csv")
    assert printed.stdout == expected.to_csv(index=False, lineterminator="\n")
    assert r"\toprule" in run("table", folder, "--format", "latex").stdout


def test_compare_takes_a_key_and_its_runs(folder):
    runs = [folder / "runs" / f"{name}.jsonl" for name in ("s00", "s02")]
    printed = run("compare", folder / "items.jsonl", *runs, "--baseline", "s00", "--format", "csv")
    pairs = [line.split(",")[:3] for line in printed.stdout.splitlines()[1:]]
    assert pairs == [["s02", "s00", "recall"], ["s02", "s00", "complete"]]


@pytest.mark.parametrize("ending", ["csv", "csv.gz", "tsv", "parquet", "jsonl", "xlsx"])
@pytest.mark.parametrize("depth", [[], ["--k", 5]])
def test_written_scores_load_back_to_the_same_estimates(folder, tmp_path, ending, depth):
    (folder / "runs" / "s00.jsonl").rename(folder / "runs" / f"{AWKWARD_NAMES[3]}.jsonl")
    saved = tmp_path / f"scores.{ending}"
    run("score", folder, "--parser", "strict", "--parser", "unfence", "-o", saved, *depth)
    for parser in ("strict", "unfence"):
        options = [
            "--format",
            "markdown" if ending == "xlsx" else "csv",
            "--parser",
            parser,
            *depth,
        ]
        assert run("table", saved, *options).stdout == run("table", folder, *options).stdout != ""
    refused = run("table", saved, "--budget", 3)
    assert (refused.exit_code, "It holds: parser strict with" in refused.stderr) == (2, True)


def test_score_prints_csv_and_never_overwrites_an_input(folder):
    assert run("score", folder).stdout.count("\n") == 1 + 30 * 3
    before = (folder / "items.jsonl").read_bytes()
    assert run("score", folder, "-o", folder / "items.jsonl").exit_code == 2
    assert (folder / "items.jsonl").read_bytes() == before


def test_bad_input_exits_2_in_one_line(folder):
    result = run("table", folder, "--partition", "test")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr == (
        "Error: unknown partition 'test'; use one of: development, selection, report\n"
    )


def test_published_is_labelled():
    text = run("published").stdout
    assert "Published" in text
    assert "82% (76–88)" in text


def test_every_command_has_help():
    for name in main.list_commands(None):
        assert run(name, "--help").exit_code == 0


def test_table_imports_nothing_heavy():
    code = (
        "import sys; from ripplekb_analysis.cli import main\n"
        "main(['table'], standalone_mode=False)\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    heavy = b"matplotlib seaborn statsmodels scipy.stats papermill ipywidgets sklearn"
    assert not {*heavy.split()} & {*loaded.split()}


def test_a_baseline_answers_to_the_label_that_the_table_shows():
    words = ["compare", "--system", "bm25", "--system", "chain", "--baseline"]
    assert run(*words, "BM25 on the edit").stdout == run(*words, "bm25").stdout != ""


def test_each_slip_gets_the_advice_that_mends_it(tmp_path):
    (scores := tmp_path / "scores.csv").write_text("system,item_id,recall\na,1,0.5\n")
    (qrels := tmp_path / "qrels.txt").write_text("q1 0 a 1\n")
    assert "--columns recall=recall@10" in run("table", scores, "-k", 10).stderr
    assert "Recall@10" in run("table", scores, "-k", 10, "--columns", "recall=recall@10").stdout
    assert "repeat the option" in run("table", scores, "--columns", "id=item_id,x=recall").stderr
    assert "give them after the key" in run("table", qrels).stderr
