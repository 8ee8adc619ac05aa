"""The committed report of the example, and the README's table, are those that the code gives."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ripplekb_analysis as rk

ROOT = Path(__file__).parents[1]
COMMITTED = ROOT / "results" / "example"


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    return rk.report(out=tmp_path_factory.mktemp("report"), progress=False).parent


def test_the_committed_report_is_current(fresh):
    ours, theirs = (json.loads((one / "manifest.json").read_bytes()) for one in (fresh, COMMITTED))
    for part in ("inputs", "settings", "outputs"):
        assert ours[part] == theirs[part], "run: make report"
    for figure in ours["outputs"]["figures"]:
        assert (ROOT / "figures" / "example" / figure).is_file()
    for table in fresh.glob("*.csv"):
        # Another release of a library may change the last digits.
        frames = (pd.read_csv(folder / table.name) for folder in (fresh, COMMITTED))
        assert_frame_equal(*frames, atol=1e-6, obj=table.name)
    for table in [*fresh.glob("*.md"), *fresh.glob("*.tex")]:
        assert table.read_bytes() == (COMMITTED / table.name).read_bytes(), table.name


def test_the_readme_repeats_the_headline_table():
    readme = (ROOT / "README.md").read_text("utf-8")
    repeated = re.search(r"(?s)<!-- headline -->\n(.*)<!-- /headline -->", readme)[1]
    assert repeated == (COMMITTED / "headline.md").read_text("utf-8").split("\n\n")[1] + "\n"
