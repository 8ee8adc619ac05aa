import random
from contextlib import suppress
from math import inf

import numpy as np
import pandas as pd
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

import ripplekb_analysis as rk
from ripplekb_analysis.io import trec, word_columns
from tests.studies import SHARED_DATA, needs_shared_data

QRELS = "007 0 a#1 2\n007 0 b -1\n007 0 c 1\nNA 0 a 1\nNA 0 z 1\nnone 0 a 0\nunrun 0 a 1\n"
RUN = (
    "007 Q0 b 7 0.1000000002 t\n007 Q0 c 8 0.1000000001 t\n007 Q0 x 1 0.1 t\n007 Q0 a#1 2 0.1 t\n"
    "NA Q0 a 1 5 t\nnone Q0 a 1 1 t\nother Q0 a 1 1 t\n"
)


def load(folder, qrels=QRELS, run=RUN):
    (folder / "runs").mkdir(exist_ok=True)
    for name, text in (("qrels.txt", qrels), ("runs/sys.run", run)):
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return rk.load(folder, missing="zero")


@pytest.mark.parametrize(
    "resave",
    [
        str,
        str.rstrip,
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", "  \t ").replace("\n", " \r\n  "),
        lambda text: "\ufeff# made by me\n\n" + text.replace("\n", "\n #1 2 3 4 5 6\n"),
        lambda text: "".join(sorted(text.splitlines(keepends=True), key=lambda line: line[::-1])),
    ],
    ids=["clean", "no-newline", "tabs", "spaces", "comments", "unsorted"],
)
def test_hand_worked_study_as_people_save_it(tmp_path, resave):
    study = load(tmp_path, resave(QRELS), resave(RUN))
    scores = rk.score(study, budget=1)
    assert scores[["item_id", "status", "recall", "completion_depth"]].to_numpy().tolist() == [
        ["007", "ok", 0.5, 4],
        ["NA", "ok", 0.5, inf],
        ["unrun", "missing", 0, inf],
    ]
    assert scores[["edited_found", "copy_exact", "numeric_span"]].isna().all(axis=None)
    assert {*study.notes} == {
        "Left out 1 of the queries, which have nothing relevant.",
        "sys: left out 1 line(s) outside the key.",
        "sys: 1 missing item(s) score zero.",
        "sys: scores and ranks disagree in 1 of the queries; the scores decide.",
    }


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"run": RUN + "NA Q0 z 2"}, "sys.run, line 8: expected 6 columns .* found 4"),
        ({"run": RUN + "007 Q0 c 3 7 t\n"}, "sys.run, line 8: document 'c' .* also on line 2"),
        ({"run": "#\n" + RUN + "NA Q0 z 2 NaN t\n"}, "sys.run, line 9: the score 'NaN' is not a"),
        ({"run": RUN + "NA Q0 z 2 0,5 t\n"}, "sys.run, line 8: the score '0,5' is not a"),
        ({"run": RUN.encode() + b"NA Q0 \xff 2 1 t\n"}, "sys.run, line 8: .*not UTF-8"),
        ({"run": RUN.encode("utf-16")}, "sys.run, line 1: .*not UTF-8"),
        ({"run": "# nothing\n"}, "sys.run, line 1: the file is empty"),
        ({"run": " \n"}, "sys.run, line 1: the file is empty"),
        ({"run": "9 Q0 a 1 1 t\n"}, "sys.run, line 1: .*shares no item"),
        ({"qrels": ""}, "qrels.txt, line 1: the file is empty"),
        ({"qrels": "1 0 a 0\n"}, "qrels.txt, line 1: the key is empty"),
        ({"qrels": QRELS + "NA 0 a 0\n"}, "qrels.txt, line 8: document 'a' .* also on line 4"),
    ],
)
@pytest.mark.parametrize("block_bytes", [16, 2**20])
def test_errors(tmp_path, monkeypatch, files, message, block_bytes):
    monkeypatch.setattr(word_columns, "_BLOCK_BYTES", block_bytes)
    with pytest.raises(rk.InputError, match=message):
        load(tmp_path, **files)


@pytest.mark.parametrize("shuffled", [False, True])
def test_recall_equals_pytrec_eval_across_blocks(tmp_path, monkeypatch, shuffled):
    monkeypatch.setattr(word_columns, "_BLOCK_BYTES", 999)
    monkeypatch.setattr(trec, "_ROWS_PER_LOOKUP", 64)
    rng = random.Random(1)
    qrels = [
        f"q{q} 0 d{d} 1\n" for q in range(40) for d in rng.sample(range(60), rng.randint(1, 9))
    ]
    run = [
        f"q{q} Q0 d{d} 0 {-(at // (1 + 2 * shuffled))} t\n"  # shuffled, the scores also tie
        for q in range(45)
        for at, d in enumerate(rng.sample(range(60), rng.randint(1, 60)))
    ]
    if shuffled:
        rng.shuffle(run)
    oracle = pytrec_eval.RelevanceEvaluator(pytrec_eval.parse_qrel(qrels), {"Rprec_mult.2.0"})
    expected = pd.DataFrame(oracle.evaluate(pytrec_eval.parse_run(run))).T.sort_index()
    scores = rk.score(load(tmp_path, "".join(qrels), "".join(run)))
    assert np.allclose(scores["recall"], 2 * expected["Rprec_mult_2.00"])


@given(st.booleans(), st.integers(0, 60), st.integers(0, 80), st.binary(max_size=6))
def test_damaged_files_raise_only_input_errors(tmp_path, in_run, start, length, patch):
    data = (RUN if in_run else QRELS).encode()
    damaged = {"run" if in_run else "qrels": data[:start] + patch + data[start + length :]}
    with suppress(rk.InputError):
        assert rk.score(load(tmp_path, **damaged))["recall"].between(0, 1).all()


@needs_shared_data
def test_clef_tar_gives_the_published_depths():
    folder = SHARED_DATA / "clef-tar"
    scores = rk.score(rk.load(folder))
    published = pd.read_csv(folder / "published-last-rel.csv").rename(columns={"topic": "item_id"})
    both = scores.merge(published)
    assert len(both) == len(scores) == 108
    assert (both["completion_depth"] == both["last_rel"]).all()
    table = scores.groupby("system").agg({"recall": "mean", "complete": "sum"}).round(4)
    assert table.to_numpy().tolist() == [
        [0.9050, 9],
        [0.8206, 5],
        [0.3939, 0],
        [0.4086, 1],
        [0.3955, 1],
        [0.3476, 0],
    ]
