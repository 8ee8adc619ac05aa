"""Programs that follow release 0.1.0's manual still run. They are read from the clone's history."""

import re
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import ripplekb_analysis as rk

ROOT, RELEASE = Path(__file__).parents[2], "1e15186"


def git(*words):
    done = subprocess.run(["git", *words], cwd=ROOT, capture_output=True, encoding="utf-8")
    return done.stdout if done.returncode == 0 else ""


FILES = git("ls-tree", "-r", "--name-only", RELEASE).split()
pytestmark = pytest.mark.skipif(not FILES, reason="this copy lacks the release's commit")
EXAMPLES = {
    name: blocks
    for name in FILES
    if re.fullmatch(r"README\.md|docs/.*\.md", name)
    and (blocks := re.findall(r"(?ms)^```python\n(.*?)^```", git("show", f"{RELEASE}:{name}")))
}


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_manuals_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in EXAMPLES[page]:
        exec(compile(block, page, "exec"), names)
    assert "rk" in names


def test_the_copied_notebooks_write_a_report(tmp_path):
    for name in FILES:
        if name.startswith("notebooks/0"):
            (tmp_path / Path(name).name).write_text(git("show", f"{RELEASE}:{name}"), "utf-8")
    page = rk.report(notebooks=tmp_path, out=tmp_path, n_resamples=200, progress=False)
    scores = pd.read_csv(page.with_name("headline.csv")).set_index(["system", "metric"])
    assert scores["estimate"]["chain", "complete"] == pytest.approx(148 / 150)
    released = {Path(name).name for name in FILES if re.fullmatch(r"results/.*\.csv", name)}
    assert released <= {path.name for path in page.parent.iterdir()}
