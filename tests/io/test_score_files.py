import csv
import errno
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import ripplekb_analysis as rk
from ripplekb_analysis.io.csv_text import csv_text
from ripplekb_analysis.io.score_files import write_scores

NAMES = ["=1+1", "+a", "-b", "@SUM(A1)", "'=1+1", "''@x", "'plain", "{=1+1}", "-5", "a=b"]
SCORES = pd.DataFrame({"system": NAMES, "item_id": "=A1", "recall": 1 / 3, "=own": -0.5})


def test_no_csv_cell_is_a_formula_and_numbers_stay_numbers():
    header, *rows = csv.reader(csv_text(SCORES).splitlines())
    assert header[-1] == "'=own"
    assert rows[0] == ["'=1+1", "'=A1", repr(1 / 3), "-0.5"]
    assert [row[0] for row in rows if row[0][0] in "=+-@"] == ["-5"]
    assert csv_text(SCORES.iloc[-1:, [0, 2]]) == f"system,recall\na=b,{1 / 3}\n"


@pytest.mark.parametrize("ending", ["csv", "tsv", "csv.gz", "xlsx"])
def test_names_load_back_as_typed(tmp_path, ending):
    write_scores(SCORES, path := tmp_path / f"scores.{ending}")
    assert rk.load(path).table[SCORES.columns].to_dict("list") == SCORES.to_dict("list")
    if ending == "xlsx":
        assert {cell.data_type for cell in openpyxl.load_workbook(path).active["A"]} == {"s"}


def test_a_table_without_guards_keeps_its_apostrophes(tmp_path):
    SCORES.to_csv(tmp_path / "scores.csv", index=False)
    assert rk.load(tmp_path / "scores.csv").table["system"].tolist() == NAMES


def test_a_failed_write_names_the_file_and_keeps_the_old_one(tmp_path, monkeypatch):
    (path := tmp_path / "scores.xlsx").write_text("old")

    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full_disk)
    with pytest.raises(rk.InputError, match=r"scores\.xlsx: cannot be written: No space"):
        write_scores(SCORES, path)
    assert [one.read_text() for one in tmp_path.iterdir()] == ["old"]
