import json
import random
import re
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
        ({"run": RUN[:-1] + RUN}, "sys.run, line 7: two entries share this line"),
        ({"qrels": "query-id\tcorpus-id\tscore\r1\ta\tNaN"}, "line 2: the score 'NaN' is not a"),
        ({"run": RUN.replace("Q0", "0").replace("\n", "\r")}, "line 1: two entries share"),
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


GRADES = {"t1": {"oak": 3, "elm": 1, "fir": 0}, "t2": {"elm": 2}}
SCORES = {"t1": {"fir": 7.5, "oak": 9, "yew": 8}, "t2": {"fir": 9, "yew": 8, "elm": 7}}


def long(mapping, *headers):
    rows = [(query, *entry) for query, own in mapping.items() for entry in own.items()]
    return pd.DataFrame(rows, columns=headers or ["q_id", "doc_id", "score"])


def lines(mapping, layout):
    frame = long(mapping)
    frame["rank"] = frame.groupby("q_id")["score"].rank(ascending=False).astype(int)
    return "".join(layout.format(**row) + "\n" for row in frame.to_dict("records"))


KEYS = {
    "qrels.txt": lines(GRADES, "{q_id} 0 {doc_id} {score}"),
    "qrels/test.tsv": "query-id\tcorpus-id\tscore\n" + lines(GRADES, "{q_id}\t{doc_id}\t{score}"),
    "qrels.json": json.dumps(GRADES),
    "qrels.csv": long(GRADES, "qid", "docno", "label").to_csv(),
    "qrels.parquet": long(GRADES).to_parquet(),
    "mapping": GRADES,
    "frame": long(GRADES, "query_id", "doc_id", "relevance"),
}
RUNS = {
    "words.txt": lines(SCORES, "{q_id} Q0 {doc_id} {rank} {score} my first try"),
    "ranks.tsv": lines(SCORES, "{q_id}\t{doc_id}\t{rank}"),
    "scores.tsv": lines(SCORES, "{q_id}\t{doc_id}\t{score}"),
    "headed.tsv": "qid\tpid\trank\n" + lines(SCORES, "{q_id}\t{doc_id}\t{rank}0"),
    "terrier.csv": "qid,docid,docno,rank,score,query\n"
    + lines(SCORES, "{q_id},5,{doc_id},{rank},{score},two words"),
    "nested.json": json.dumps(SCORES, indent=2),
    "ranx.parquet": long(SCORES).to_parquet(),
    "mapping": SCORES,
    "frame": long(SCORES, "qid", "docno", "score"),
}


def saved(folder, name, content):
    if not isinstance(content, str | bytes):
        return content
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize(
    ("key", "run"), [*((key, "words.txt") for key in KEYS), *(("qrels.txt", run) for run in RUNS)]
)
def test_every_layout_gives_the_hand_worked_scores(tmp_path, key, run):
    key, runs = saved(tmp_path, key, KEYS[key]), {"s": saved(tmp_path, run, RUNS[run])}
    assert rk.score(rk.load(key, runs))["recall"].tolist() == [0.5, 0]
    study = rk.load(key, runs, min_relevance=2)
    assert rk.score(study)["completion_depth"].tolist() == [1, 3]
    assert rk.io.raw_answer(study, "s", "t1").ranking == ["oak", "yew", "fir"]


@pytest.mark.parametrize(
    ("values", "first"), [("1 2 3", "a"), ("0 1 2", "a"), ("2 3 4", "c"), ("1 2 4", "c")]
)
def test_a_third_column_is_a_rank_only_if_it_counts_up(tmp_path, values, first):
    run = "".join(f"1 {one} {value}\n" for one, value in zip("abc", values.split(), strict=True))
    assert rk.io.raw_answer(load(tmp_path, "1 0 a 1", run), "sys", "1").ranking[0] == first


def test_distances_are_refused_and_the_advice_gives_the_right_score(tmp_path):
    run = "".join(f"1 Q0 {one} {at} {{0}}{at // 2} t\n" for at, one in enumerate("abcde", 1))
    with pytest.raises(rk.InputError, match=r"scores rise as the ranks do.*negate"):
        load(tmp_path, "1 0 a 1", run.format(""))
    assert rk.score(load(tmp_path, "1 0 a 1", run.format("-")))["recall"].tolist() == [1]


def test_a_run_that_names_no_judged_document_has_no_score():
    key = {f"t{at}": {f"{100 + at}": 1, f"{200 + at}": 0} for at in range(10)}
    runs = {
        "floats": {query: {f"{one}.0": 1 for one in own} for query, own in key.items()},
        "wrong": {query: {max(own): 1} for query, own in key.items()},
    }
    study = rk.load(key, runs)
    assert (study.systems, rk.score(study)["recall"].max()) == (["wrong"], 0)
    assert re.search(r"no ranked id is in the key.*'200\.0'.*'100'", study.unscored["floats"])


def test_a_query_with_nothing_retrieved_scores_zero_and_is_not_absent():
    scores = rk.score(rk.load(GRADES, {"s": {"t1": {}, "t2": {"elm": 1}}}))
    assert scores[["status", "recall"]].to_numpy().tolist() == [["ok", 0], ["ok", 1]]


@pytest.mark.parametrize(
    ("run", "message"),
    [
        ({"t1": {"oak": 1}, "t2": {"elm": "high"}}, "query 't2': the score 'high' is not a number"),
        (long(SCORES).assign(score=[1, 2, np.nan, 4, 5, 6]), "row 2: the score is empty"),
        (long(SCORES).assign(doc_id="oak"), "row 1: document 'oak' .* also on row 0"),
    ],
)
def test_an_error_in_memory_names_the_place(run, message):
    with pytest.raises(rk.InputError, match=message):
        rk.load(GRADES, {"s": run})


@pytest.mark.parametrize("seed", range(3))
def test_mappings_with_ties_and_whole_number_ids_agree_with_pytrec_eval(seed):
    rng = random.Random(seed)
    key, run = (
        {q: {d: rng.randint(1, 4) for d in rng.sample(range(40), size)} for q in range(30)}
        for size in (6, 25)
    )
    as_text = [json.loads(json.dumps(one)) for one in (key, run)]
    expected = pytrec_eval.RelevanceEvaluator(as_text[0], {"recall.10"}).evaluate(as_text[1])
    scores = rk.score(rk.load(key, {"s": run}), k=10)
    assert scores["recall"].tolist() == [expected[one]["recall_10"] for one in scores["item_id"]]


RESULTS = pd.DataFrame({"qid": "q", "docno": ["x", "a"], "score": [2.5, 1.5], "rank": [0, 1]})


@pytest.mark.parametrize(
    "run",
    [
        RESULTS.assign(relevance=[0, 1]),
        RESULTS.assign(label=[0, 1]).drop(columns="score"),
        RESULTS.set_index(["qid", "docno"]),
        "qid;docno;score\nq;a;1,5\nq;x;2,5\n",
    ],
    ids=["grades", "grades-and-ranks", "index", "decimal-comma"],
)
def test_results_keep_their_own_order(tmp_path, run):
    if isinstance(run, str):
        (tmp_path / "run.csv").write_text(run)
        run = tmp_path / "run.csv"
    scores = rk.score(rk.load({"q": {"a": 1}}, {"sys": run}))
    assert scores["completion_depth"].tolist() == [2]


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ("007 Q0 c 9.5 1 t\n007 Q0 b 8.5 2 t\n", "swap the two"),
        ("7 Q0 c 1 1 t\nNA Q0 a 1 1 t\n", "'7' is spelled '007' in the key"),
        ("007,c,1\n007,b,2\n", "line 1: the header must name"),
        ("qid,docno,score,repeat\n007,c,1,0\n007,b,2,1\n", "several values of repeat"),
    ],
)
def test_a_run_that_would_be_misread_is_refused(tmp_path, run, cause):
    with pytest.raises(rk.InputError, match=cause):
        load(tmp_path, run=run)


def test_a_whole_float_names_the_same_query():
    assert rk.score(rk.load({7: {"a": 1}}, {"sys": {7.0: {"a": 1}}}))["recall"].tolist() == [1]


@pytest.mark.parametrize("n_queries", [8, 9, 30, 1003])
def test_json_of_many_queries_keeps_each_entry_with_its_query(tmp_path, n_queries):
    qrels = {str(query): {f"d{query % 25}": 1} for query in range(n_queries)}
    run = {query: {f"d{at}": at / 2 for at in range(25)} for query in qrels} | {"7": {}}
    path = tmp_path / "run.json"
    path.write_text(json.dumps(run))
    depths = rk.score(rk.load(qrels, path)).set_index("item_id")["completion_depth"].to_dict()
    assert depths == {query: 25 - int(query) % 25 for query in qrels} | {"7": float("inf")}

    last = str(n_queries - 1)
    for entries, cause in (({"d1": "high"}, "is not a number"), ([1], "a mapping from id")):
        path.write_text(json.dumps(run | {last: entries}))
        with pytest.raises(rk.InputError, match=f"query '{last}'.*{cause}"):
            rk.load(qrels, path)
