"""The Makefile's set-up, with a Python that is too old."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_an_old_python_is_named_and_does_not_block_the_retry(tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    old = tmp_path / ".venv" / "bin" / "python"
    old.parent.mkdir(parents=True)
    old.write_text('#!/bin/sh\n[ "$1" = -V ] && echo Python 3.9.1\n')
    old.chmod(0o755)

    def make(*words):
        return subprocess.run(["make", *words], cwd=tmp_path, capture_output=True, text=True)

    refused = make("report", f"PYTHON={old}")
    assert refused.returncode and "needs Python 3.11 or later" in refused.stderr
    assert "Python 3.9.1" in refused.stderr
    assert make(".venv/.made", f"PYTHON={sys.executable}").returncode == 0
    assert subprocess.check_output([old, "-V"], text=True).split()[1] == sys.version.split()[0]
