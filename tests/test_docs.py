"""The examples of the README and the manual run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import click
import pandas as pd
import pytest
from click.testing import CliRunner

from ripplekb_analysis.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks(page, "python"):
        exec(compile(block, str(page), "exec"), names)
    assert "rk" in names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in {re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings}


def commands(page):
    """The arguments of each ``ripplekb`` line in a page's shell blocks."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("ripplekb ")]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page)], ids=lambda page: page.name
)
def test_commands_use_options_that_exist(page):
    for words in commands(page):
        command = main
        while isinstance(command, click.Group):
            command = command.get_command(None, words.pop(0))
        assert command.make_context(command.name, words).params


def test_the_readmes_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scores = {"system": ["a", "a", "b", "b"], "item_id": [1, 2, 1, 2], "recall": [1, 0.5, 0.5, 0]}
    pd.DataFrame(scores).to_excel("scores.xlsx")
    for words in commands(PAGES[0]):
        if words[0] != "explore":  # it serves until stopped; tests/explorer drives it
            result = CliRunner().invoke(main, words, catch_exceptions=False)
            assert result.exit_code == 0, result.output
    assert pd.read_csv("results/example-report/headline.csv")["n_items"].eq(90).all()
    assert pd.read_csv("results/scores/headline.csv")["estimate"].tolist() == [0.75, 0.5, 0.25, 0]
    assert Path("my-study/runs/my-bm25.jsonl").is_file()
