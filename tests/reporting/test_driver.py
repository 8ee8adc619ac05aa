"""The driver, on notebooks of a few cells."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from hashlib import sha256
from pathlib import Path

import pandas as pd
import psutil
import pytest

import ripplekb_analysis as rk

SHOW_EVERYTHING = """
import warnings
import matplotlib.pyplot as plt
estimates = rk.estimate(rk.score(session.study, **session.scoring), **session.interval)
session.table("headline", rk.tables.headline(estimates, study=session.study))
session.figure("line", plt.subplots()[1])
session.findings([f"{name} ran." for name in session.study.systems], key=True)
warnings.warn("a path would follow")
with session.section():
    raise rk.UnsupportedError("This needs <i>more</i>.")
"""
LEAVE_PID = "import os, pathlib; pathlib.Path('pid').write_text(str(os.getpid()))"


def kernel_is_gone():
    return not psutil.pid_exists(int(Path("pid").read_text()))


def test_the_page_and_manifest_are_safe_portable_and_repeatable(
    study, write_notebook, contents, monkeypatch, tmp_path
):
    foreign = tmp_path / "jupyter/kernels/python3/kernel.json"
    foreign.parent.mkdir(parents=True)
    foreign.write_text('{"argv": ["no-such-python"], "display_name": "x", "language": "python"}')
    monkeypatch.setenv("JUPYTER_PATH", str(foreign.parents[2]))
    monkeypatch.setenv("MPLBACKEND", "Agg")
    (study / "runs/s01.jsonl").rename(study / "runs/<b>x.jsonl")
    (study / "study.toml").write_text('description = "<script>1</script>"')
    notebooks = write_notebook(SHOW_EVERYTHING, "plt.plot([1, 2]);")

    def outputs(source):
        page = rk.report(source, notebooks=notebooks, out="out", progress=False)
        assert page == Path("out/results/depots/report.html")
        return {name: data for name, data in contents(Path("out")).items() if "ipynb" not in name}

    files = outputs(study)
    assert files == outputs(rk.load(study))
    assert not any(os.fsencode(tmp_path) in content for content in files.values())
    assert files["figures/depots/line.pdf"].startswith(b"%PDF")

    page = files["results/depots/report.html"].decode()
    assert page.index("&lt;b&gt;x ran.") < page.index(">Contents<") < page.index("<table")
    assert page.count("data:image/png;base64") == 2
    assert "This needs &lt;i&gt;more" in page
    assert not re.search(r"<script|<b>|<link|src=.http|session\.|a path would follow", page)
    for address in re.findall(r'href="([^"]+)"', page):
        assert f'id="{address[1:]}"' in page or address == "https://telegrapher.ai/blog/ripplekb/"

    manifest = json.loads(files["results/depots/manifest.json"])
    key_hash = sha256((study / "items.jsonl").read_bytes()).hexdigest()
    assert manifest["inputs"][0] == {"file": "items.jsonl", "sha256": key_hash}
    assert manifest["settings"]["budget"] == 2
    assert manifest["versions"]["ripplekb_analysis"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import sys; sys.exit(0)", "SystemExit"),
        ("import ipywidgets\nwith ipywidgets.Output(): 1 / 0", "ZeroDivisionError"),
        ("os._exit(1)", "Kernel died"),
    ],
)
def test_a_failure_names_the_cell_and_leaves_nothing(study, write_notebook, source, cause):
    write_notebook("import time; time.sleep(600)", name="02_slow", start=False)
    notebooks = write_notebook(LEAVE_PID, source, start=False)
    with pytest.raises(rk.reporting.ReportError, match=f"01_trial.ipynb, cell 5 failed.*{cause}"):
        rk.report(study, notebooks=notebooks, out="out", jobs=2, progress=False)
    assert kernel_is_gone()
    assert not [
        child for child in psutil.Process().children() if "ipykernel" in str(child.cmdline())
    ]
    assert not Path("out").exists()


def test_each_of_a_users_notebooks_has_a_fresh_kernel_and_a_frame_is_a_study(study, write_notebook):
    notebooks = write_notebook(
        "import os; print('fresh:', not hasattr(os, 'left_behind'))",
        "session.show('headline', rk.estimate(rk.score(session.study, **session.scoring)))",
        name="02_second",
    )
    write_notebook("import os; os.left_behind = True", "pass", "pass", name="01_first")
    scores = rk.score(rk.load(study), k=5)
    page = rk.report(scores, notebooks=notebooks, jobs=1, progress=False)
    assert "fresh: True" in page.read_text()
    saved = pd.read_csv(page.with_name("headline.csv")).set_index(["metric", "system"])["estimate"]
    assert [*saved["recall"].sort_index()] == pytest.approx(
        [*scores.groupby("system")["recall"].mean()]
    )


@pytest.mark.parametrize("name", ["mine", "paper"])
def test_no_notebook_overwrites_anothers_table(study, write_notebook, name):
    save = f"session.show('headline', rk.estimate(rk.score(session.study)), save_as='{name}')"
    write_notebook(save, save, name="01_first")
    notebooks = write_notebook(save, name="02_second")
    place = "02_second" if name == "mine" else "01_first"
    with pytest.raises(rk.InputError, match=rf"{place}.*already has \w+/{name}\."):
        rk.report(study, notebooks=notebooks, jobs=1, progress=False)


def test_a_cell_has_a_time_limit(study, write_notebook):
    notebooks = write_notebook(f"{LEAVE_PID}; import time; time.sleep(600)", start=False)
    with pytest.raises(rk.reporting.ReportError, match="still running after 2 s"):
        rk.report(study, notebooks=notebooks, timeout=2, progress=False)
    assert kernel_is_gone()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_earlier_report_whole_and_no_kernel(
    study, write_notebook, contents, number
):
    notebooks = write_notebook(start=False)
    rk.report(study, notebooks=notebooks, out="out", progress=False)
    before = contents(Path("out"))
    write_notebook(LEAVE_PID, "import time; time.sleep(600)", start=False)
    command = [sys.executable, "-m", "ripplekb_analysis", "report", study, "--out", "out"]
    with subprocess.Popen(
        [*command, "--notebooks", notebooks],
        stderr=subprocess.PIPE,
        # A shell that ran the tests in the background has set Ctrl-C to be ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as driver:
        while driver.poll() is None and not (Path("pid").exists() and Path("pid").read_text()):
            time.sleep(0.05)
        driver.send_signal(number)
        _, errors = driver.communicate(timeout=120)
    assert driver.returncode != 0
    assert b"Traceback" not in errors
    assert kernel_is_gone()
    assert contents(Path("out")) == before
