import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from pandas.testing import assert_frame_equal

import ripplekb_analysis as rk
from ripplekb_analysis.io import delimited, workbook_cells
from ripplekb_analysis.io.score_headers import depth_in
from tests.studies import random_study

SHORT = "system,item_id,recall"
LONG = "name,qid,measure,value\nx,1,P@10,0.2\nx,1,R@10,1\nx,2,P@10,0.1\nx,2,R@10,0.5\n"
MAPPED = {"name": "system", "qid": "item_id"}


@pytest.fixture
def load(tmp_path):
    def saved_and_loaded(content, name="scores.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return rk.load(tmp_path / name, **options)

    return saved_and_loaded


def means(study, metric="recall", **scoring):
    return rk.score(study, **scoring).groupby("system")[metric].mean().to_dict()


@pytest.mark.parametrize(
    ("depth", "headers"),
    [
        ("10", ["recall_10", "Recall.10", "R@10", "recall at 10", "RecallAt10", "recall_cut_10"]),
        ("10", ["Recall (k=10)", "top10", "hits_10", "bm25_recall_10", "Recall @ 10 (%)"]),
        ("10", ["recall[10]", "recall/10", "hit_rate_10", "recall at k=10"]),
        ("1000", ["R@1k", "recall_1K"]),
        ("k", ["Recall@k", "recall_at_k"]),
        ("3.0g", ["recall_3G", "score 3g", "Recall@3×G"]),
        ("", ["recall", "run_2", "gpt4", "week3", "Recall (0-1)", "recall (1/0)", "bm25"]),
    ],
)
def test_the_depth_that_a_header_states(depth, headers):
    assert {header: depth_in(header) for header in headers} == dict.fromkeys(headers, depth)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("system,item_id,hit\nx,1,1\nx,2,0.5", {"hit": "recall@10"}),
        ("system,item_id,recall_10\nx,1,1\nx,2,0.5", {"recall_10": "recall"}),
        ("system,item_id,recall_10\nx,1,1\nx,2,0.5", None),
        ("system,item_id,R@10,P@10\nx,1,1,0\nx,2,0.5,0", None),
        ("system,qid,measure,value\nx,1,found@10,1\nx,2,found@10,0.5", {"value": "recall"}),
        ("system,item_id,cutoff,recall\nx,1,10,1\nx,2,10,0.5", None),
        (LONG, None),
        (LONG + "x,3,R@10,\n", None),
        (LONG, MAPPED | {"value": "recall"}),
        (LONG, MAPPED | {"value": "recall@10"}),
        (LONG.replace("R@10", "R(rel=2)@10"), None),
    ],
)
def test_a_depth_is_kept_however_it_is_stated(load, text, columns):
    study = load(text, columns=columns)
    assert means(study) == means(study, k=10) == {"x": 0.75}
    assert rk.estimate(rk.score(study))["k"].tolist() == [10, 10]


def test_trec_evals_own_output_is_read_without_its_means(load):
    lines = [("num_ret", "t1", 9), ("recall_10", "t1", 1), ("recall_5", "t1", 0.5)]
    lines += [("recall_10", "t2", 0.5), ("runid", "all", "x"), ("recall_10", "all", 0.75)]
    study = load("".join(f"{a:22}\t{b}\t{c}\n" for a, b, c in lines), "lex.txt")
    assert rk.score(study, k=10)[["system", "item_id", "recall"]].to_numpy().tolist() == [
        ["lex", "t1", 1],
        ["lex", "t2", 0.5],
    ]


def test_a_column_per_depth_is_chosen_by_k(load):
    study = load("system,item_id,recall@5,recall@10,complete@10,recall@2G\nx,1,0.25,1,1,0.5")
    found = [means(study, **depth)["x"] for depth in ({"k": 5}, {"k": 10}, {})]
    assert found == [0.25, 1, 0.5]
    with pytest.raises(rk.InputError, match="k 5"):
        rk.score(load("system,item_id,recall_5,recall_10\nx,1,0.25,1"))


def test_a_numbered_column_beside_recall_is_the_users_own(load):
    scores = rk.score(load(SHORT + ",recall_2\nx,1,0.5,7"))
    assert scores.loc[0, ["recall", "budget", "recall_2"]].tolist() == [0.5, 2, 7]


@pytest.mark.parametrize("counts", [False, True])
@pytest.mark.parametrize(
    "name", ["Total", "Macro average", "micro-avg", "MEAN (n=2)", "All 2 items", "Grand total:"]
)
def test_a_row_that_sums_up_others_is_refused(load, name, counts):
    rows = [SHORT + ",n_found,n_affected", "a,1,1,4,4", "a,2,0.5,1,2", f"a,{name},0.83,5,6"]
    with pytest.raises(rk.InputError, match=r"line 4: .*sums up"):
        load("\n".join(row if counts else row.rsplit(",", 2)[0] for row in rows))


def test_ids_that_only_hold_such_a_word_are_items(load):
    names = ["total-3", "sum_01", "mall", "meaning", "all-stars", "query", "summer"]
    study = load(SHORT + "".join(f"\na,{name},1" for name in names))
    assert study.table["item_id"].tolist() == names
    ours = rk.score(study).assign(item_id=["all", *names[1:]])
    assert len(load(ours.to_csv(index=False)).table) == len(names)


@pytest.mark.parametrize("ids", [("Q1", "q1"), ("é", "e\u0301"), ("q 1", "q1"), ("1", "1.0")])
def test_two_spellings_of_an_id_are_refused(load, ids):
    with pytest.raises(rk.InputError, match=r"line 3: .*another spelling .* on line 2"):
        load(f"{SHORT}\na,{ids[0]},1\nb,{ids[1]},1")
    assert len(load(f"{SHORT}\na,{ids[0]},1\na,{ids[1]},1").table) == 2


def test_a_completion_that_is_text_is_the_users_own(load):
    scores = load("model,item,recall,completion,repeat\na,1,1,Some reply,null").table
    assert scores.loc[0, ["complete", "completion", "repeat"]].tolist() == [1, "Some reply", 0]


def test_completion_alone_is_enough_and_loads_back(load):
    study = load("system,item_id,complete\na,1,TRUE\na,2,no\nb,1,1\nb,2,1")
    for one in (study, load(rk.score(study).to_csv(index=False))):
        estimates = rk.estimate(rk.score(one))[["metric", "estimate"]]
        assert estimates.to_numpy().tolist() == [["complete", 0.5], ["complete", 1]]


def test_a_system_may_be_named_by_two_columns(load):
    text = "retriever,Policy,item_id,recall,seconds\nlex,raw,1,1,0.1\nvec,raw,1,0.5,0.2"
    advice = "differ in 'retriever'.*--columns 'retriever=system' --columns 'Policy=system'; or"
    with pytest.raises(rk.InputError, match=advice):
        load(text, columns={"Policy": "system"})
    study = load(text, columns={"policy": "system", "retriever": "system"})
    assert means(study) == {"raw/lex": 1, "raw/vec": 0.5}


def test_a_file_without_a_system_column_is_one_system(load, tmp_path):
    (tmp_path / "gpt-4.1.csv.gz").write_bytes(gzip.compress(b"doc_id,acc\n0,0.5"))
    more = {"runs": tmp_path / "gpt-4.1.csv.gz", "columns": {"doc_id": "item_id", "acc": "recall"}}
    assert means(load('{"doc_id": 0, "acc": 1}', "a.jsonl", **more)) == {"a": 1, "gpt-4.1": 0.5}


@pytest.mark.parametrize(
    "text",
    [
        "item,a,b\nq1,1,0\nq2,0.5,1",
        ",a,b\nq1,1,0\nq2,0.5,1",
        "a,b\n1,0\n0.5,1",
        "a;b\n1;0\n0,5;1",
        "Results\n\nID,split,note,a,b\n1,report,x,100%,0\n2,report,y,50%,1",
    ],
)
def test_a_wide_table(load, text):
    assert means(load(text, wide="recall")) == {"a": 0.75, "b": 0.5}
    assert means(load(text, wide="recall@5"), k=5) == {"a": 0.75, "b": 0.5}
    with pytest.raises(rk.InputError, match="--wide recall"):
        load(text)


def test_an_empty_cell_of_a_wide_table_is_an_absent_line(load):
    study = load("item,a,b\n1,yes,\n2,no,yes", wide="complete")
    assert means(study, "complete") == {"a": 0.5, "b": 1}
    assert study.coverage["partial"].to_dict() == {"a": False, "b": True}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("prompt,a\nq1,1", {"wide": "recall"}, "--columns 'prompt=item_id'"),
        ("item,a\nq1,1\nq2,oops", {"wide": "recall"}, "line 3: a is 'oops'"),
        ("item,a\nq1,1\nMean,1", {"wide": "recall"}, "line 3: .*sums up"),
        ("item,a\nq1,1\nGesamt,1", {"wide": "recall"}, "line 3: .*sums up"),
        ("item,a\nq1,1\nmin,1", {"wide": "recall"}, "line 3: .*sums up"),
        ("item,a\nq1,1\nSD,0", {"wide": "recall"}, "line 3: .*sums up"),
        ("item,recall_0.5\nq1,1", {}, "no column for recall"),
        ("item,a,a\nq1,1,0", {"wide": "recall"}, "both mean a"),
        ("item,a\nq1,", {"wide": "recall"}, "no column holds"),
        (SHORT + "\na,1,1", {"wide": "recall"}, "is not wide"),
        ("item,a\nq1,1", {"wide": "ndcg"}, "unknown metric"),
        (LONG.replace("R@", "AP@"), {}, "none of the measures 'P@10, AP@10'"),
        (LONG.replace("R@", "AP@"), {"columns": {"value": "recall"}}, "rows of one measure"),
        (LONG + "x,2,R@10,1", {}, "line 6: .*already has a row"),
        ("1 Q0 d 1 0.5 tag", {}, "seems to be a TREC run"),
    ],
)
def test_what_is_refused_says_why(load, text, options, message):
    with pytest.raises(rk.InputError, match=message):
        load(text, **options)


def workbook(write):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        page = book.add_worksheet()
        page.write_row(0, 0, ["system", "item_id", "recall", "own"])
        page.merge_range("A2:A3", "a")
        page.write_column("B2", ["x", "y"])
        page.write_column("C2", [1, 0.5])
        write(page)
    return file.getvalue()


def test_formulas_that_were_never_calculated_are_refused(load):
    by_xlsxwriter = workbook(lambda page: page.write_column("C2", ["=4/4", "=1/2"]))
    openpyxl.load_workbook(io.BytesIO(by_xlsxwriter)).save(by_openpyxl := io.BytesIO())
    for content in (by_xlsxwriter, by_openpyxl.getvalue()):
        with pytest.raises(rk.InputError, match=r"line 2: .*'recall' were never calculated"):
            load(content, "scores.xlsx")


def test_formulas_with_results_or_in_other_columns_do_no_harm(load):
    def write(page):
        page.write_formula("C3", "=1/2", value=0.5)
        page.write_column("D2", ["=C2*100", "=C3*100"])

    scores = load(workbook(write), "scores.xlsx").table
    assert scores["recall"].tolist() == [1, 0.5]
    assert scores["own"].isna().all()


@pytest.mark.parametrize(("cell", "text"), [("XFD2001", " "), ("XFD1048576", "x"), ("XFD1", " ")])
def test_a_far_stray_cell_changes_nothing(load, monkeypatch, cell, text):
    clean = load(workbook(lambda page: None), "scores.xlsx").table
    if cell != "XFD1":
        monkeypatch.delattr(workbook_cells, "CalamineWorkbook")  # it would fill the whole range
    assert_frame_equal(load(workbook(lambda page: page.write(cell, text)), "a.xlsx").table, clean)


def test_too_many_lines_are_refused_before_they_are_parsed(load, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_LINES", 1000)
    with pytest.raises(rk.InputError, match="over 1,000 lines"):
        load(gzip.compress(f"{SHORT}\na,1,1".encode() + b"\n" * 1001), "scores.csv.gz")


@pytest.mark.parametrize("seed", range(3))
def test_every_layout_of_a_frame_gives_its_scores_and_leaves_it_alone(tmp_path, seed):
    scores = rk.score(rk.load(random_study(tmp_path, seed=seed, faults=0.2)))
    assert_frame_equal(rk.score(rk.load(scores)), scores, check_exact=True)
    keys, metrics = ["system", "item_id"], ["recall", "complete", "edited_found"]
    plain = scores[keys + metrics]
    layouts = [
        (plain.set_index(keys), {}),
        (plain.convert_dtypes(dtype_backend="pyarrow").astype({"system": "category"}), {}),
        (plain.sample(frac=1, random_state=seed), {}),
        (plain.melt(keys), {}),
        (plain.pivot(index="item_id", columns="system", values="recall"), {"wide": "recall"}),
    ]
    for frame, options in layouts:
        before = frame.copy()
        loaded = rk.score(rk.load(frame, **options)).sort_values(keys, ignore_index=True)
        compared = keys + (metrics[:2] if options else metrics)
        assert_frame_equal(loaded[compared], plain[compared], check_exact=True)
        assert_frame_equal(frame, before)


@pytest.mark.parametrize("orient", ["records", "columns"])
def test_json_that_pandas_wrote(load, orient):
    frame = pd.DataFrame({"model": "a", "item_id": ["007", "8"], "recall": [1, 0.5]})
    scores = load(frame.to_json(orient=orient, indent=1), "scores.json").table
    assert scores[["item_id", "recall"]].to_numpy().tolist() == [["007", 1], ["8", 0.5]]


def test_an_error_in_a_frame_names_the_row():
    frame = pd.DataFrame({"system": "a", "item_id": [1, 2], "recall": [np.nan, 1]}, [0, 7])
    with pytest.raises(rk.InputError, match="the frame, row 0: recall is empty"):
        rk.load(frame)
    with pytest.raises(rk.InputError, match=r"row 7: .*item '1' on row 0"):
        rk.load(frame.assign(item_id=1, recall=1))


def test_a_wide_tables_ids_are_never_a_system(load):
    frame = pd.DataFrame({"a": [0.5, 1]}, pd.Index([1, 0], name="problem"))
    for study in (
        rk.load(frame, wide="recall"),
        load("Question,a\n1,0.5\n0,1", wide="recall"),
        load(frame.to_json(), "scores.json", wide="recall"),
    ):
        rows = rk.score(study)[["system", "item_id", "recall"]].to_numpy().tolist()
        assert rows == [["a", "1", 0.5], ["a", "0", 1]]


def test_a_wide_header_states_a_depth_only_beside_its_metric(load):
    assert rk.score(load("id,lex R@10\nq,1", wide="recall"))["cutoff"].tolist() == [10]
    assert rk.score(load("id,rerank@100\nq,1", wide="recall"))["budget"].tolist() == [2]


def test_an_item_that_is_empty_for_every_system_is_absent(load):
    cells = [*"111111111", ""]
    wide = "id,x\n" + "".join(f"q{at},{cell}\n" for at, cell in enumerate(cells))
    long = "".join(f"x,q{at},R@10,{cell}\n" for at, cell in enumerate(cells))
    for study in (load(wide, wide="recall"), load("name,qid,measure,value\n" + long)):
        assert means(study) == {"x": 0.9}
        assert study.coverage["n_absent"].tolist() == [1]


def test_formulas_in_a_workbook_set_to_manual_calculation_are_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "scores.xlsx") as book:
        book.set_calc_mode("manual")
        page = book.add_worksheet()
        page.write_row(0, 0, ["item_id", "recall"])
        page.write_row(1, 0, ["q1", "=1/2"])
    with pytest.raises(rk.InputError, match="never calculated"):
        rk.load(tmp_path / "scores.xlsx")


@pytest.mark.parametrize("header", ["bm25 ndcg@10", "precision/a", "complete/a", "P@5", "Average"])
def test_a_wide_table_takes_no_other_measure_or_summary_for_a_system(header):
    frame = pd.DataFrame({"item_id": [1, 2], "half-precision": [0.5, 1], "map-reduce": [0, 1]})
    assert rk.load(frame, wide="recall").systems == ["half-precision", "map-reduce"]
    with pytest.raises(rk.InputError, match="another measure or a summary"):
        rk.load(frame.assign(**{header: [1, 1]}), wide="recall")


def test_a_refusal_quotes_the_header_and_a_mapping_that_met_nothing(tmp_path):
    path = tmp_path / "means.csv"
    path.write_text("system,metric,estimate,parser,Question\nbm25,recall,0.5,strict,q1\n")
    with pytest.raises(rk.InputError, match=r"line 1: .* 'system, metric, .*no header 'item_id'"):
        rk.load(path, columns={"item_id": "Question"})
