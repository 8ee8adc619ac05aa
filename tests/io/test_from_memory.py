"""Keys and runs from memory and in other people's layouts, and saving a study."""

import copy
import json
import pickle
import re
import zipfile
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import ripplekb_analysis as rk
from ripplekb_analysis.io.runs import rankings
from tests.studies import five_sentence_item, reply, unit_texts, write_lines, write_study

ITEMS = [five_sentence_item("1"), five_sentence_item("2")]
ORDERS = {"1": "ABC", "2": "DB"}  # recall 1 and 1/3
REPLIES = {item: reply(ITEMS[0], order) for item, order in ORDERS.items()}
LINES = [{"item_id": item, "response": text} for item, text in REPLIES.items()]
SCORES = {"1": {"C": 1, "A": 3.5, "B": 2}, "2": {"D": np.float32(0.5), "B": -1}}
LONG = [{"qid": q, "docno": d, "score": float(s)} for q in SCORES for d, s in SCORES[q].items()]


def body(text):
    choice = {"message": {"content": text}, "finish_reason": "stop"}
    return {"id": "x", "choices": [choice], "usage": {"prompt_tokens": 9, "completion_tokens": 4}}


def recalls(*given, **options):
    return rk.score(rk.load(*given, **options))["recall"].tolist()


KEYS = {
    "dicts": ITEMS,
    "frame": pd.DataFrame(ITEMS),
    "indexed": pd.DataFrame(ITEMS).set_index("item_id"),
    "by id": {item["item_id"]: item for item in ITEMS},
    "ids": {1: {"A", "B", "C"}, np.int64(2): np.array(["A", "B", "C"])},
    "series": pd.Series({"1": list("ABC"), "2": list("ABC")}),
    "grades": {item: {"A": 2, "B": 1, "C": 1, "D": 0} for item in ORDERS},
    "mixed": {"1": list("ABC"), "2": {"A": 2, "B": 1, "C": 1, "D": 0}},
    "long": pd.DataFrame([{"qid": q, "docno": d, "label": 1} for q in ORDERS for d in "ABC"]),
}
RUNS = {
    "dicts": LINES,
    "frame": pd.DataFrame(LINES).astype({"item_id": float}).assign(repeat=np.nan, ranking=pd.NA),
    "texts": REPLIES,
    "parsed": {item: json.loads(text) for item, text in REPLIES.items()},
    "bodies": {item: body(text) for item, text in REPLIES.items()},
    "body column": pd.DataFrame({"item_id": [1, 2], "response": [*map(body, REPLIES.values())]}),
    "ids": {item: tuple(order) for item, order in ORDERS.items()},
    "scores": SCORES,
    "series": {item: pd.Series(scores, dtype=float) for item, scores in SCORES.items()},
    "mixed": {"1": SCORES["1"], "2": REPLIES["2"]},
    "long": pd.DataFrame(LONG),
    "long dicts": LONG,
}


@pytest.mark.parametrize(
    ("key", "run"),
    [(key, "texts") for key in KEYS] + [(key, run) for key in ("dicts", "grades") for run in RUNS],
)
def test_every_form_gives_the_same_rankings_and_is_left_as_it_was(tmp_path, key, run):
    inputs = copy.deepcopy((KEYS[key], {"s": RUNS[run]}))
    before = repr(inputs)
    study = pickle.loads(pickle.dumps(rk.load(*inputs)))
    assert repr(inputs) == before
    assert (study.path, study.files, study.in_memory) == (None, (), True)
    assert rk.score(study)["recall"].tolist() == [1, 1 / 3]
    assert {item: "".join(ids) for item, _, ids in rankings(study, "s", "strict")} == ORDERS
    assert_frame_equal(rk.score(rk.load(study.save(tmp_path))), rk.score(study))


def test_a_later_change_to_an_input_does_not_reach_the_study():
    run = {"1": ["A"], "2": ["B"]}
    study = rk.load(ITEMS, {"s": run})
    run["1"].append("B")
    assert rk.io.raw_answer(study, "s", "1").ranking == ["A"]


def test_a_run_that_changed_on_disk_is_not_mixed_with_its_old_scores(tmp_path):
    study = rk.load(write_study(tmp_path, ITEMS, {"s": LINES}))
    write_study(tmp_path, ITEMS, {"s": LINES[:1]})
    with pytest.raises(rk.InputError, match="has changed"):
        rk.io.raw_answer(study, "s", "1")


def test_usage_becomes_token_columns():
    counted = [LINES[0] | {"input_tokens": 7, "output_tokens": 0}, LINES[1] | {"asked": "why?"}]
    scores = rk.score(rk.load(ITEMS, {"a": RUNS["bodies"], "b": counted}))
    tokens = scores[["input_tokens", "output_tokens"]].fillna(-1)
    assert tokens.to_numpy().tolist() == [[9, 4], [9, 4], [7, 0], [-1, -1]]


def test_min_relevance():
    assert recalls(KEYS["grades"], {"s": REPLIES}, min_relevance=2) == [1, 0]
    assert recalls(KEYS["mixed"], {"s": REPLIES}, min_relevance=2) == [1, 0]


def test_a_frame_of_several_systems():
    frame = pd.concat([pd.DataFrame(LINES).assign(model=name) for name in "ab"])
    assert rk.load(ITEMS, frame, columns={"model": "system"}).systems == ["a", "b"]


def test_scored_tables_from_memory_may_be_several_or_a_series():
    one = pd.DataFrame({"item_id": [1, 2], "recall": [1, 0.5]})
    named = [one.assign(system=name) for name in "ab"]
    series = pd.concat(named).set_index(["system", "item_id"])["recall"]
    for given_ in ({"a": one, "b": one}, named, series):
        assert (rk.load(given_).systems, recalls(given_)) == (["a", "b"], [1, 0.5] * 2)


def test_a_runs_ending_is_no_part_of_its_name(tmp_path):
    pd.DataFrame(LONG).to_csv(tmp_path / "a.csv", index=False)
    pd.DataFrame(LONG).to_parquet(tmp_path / "b.1.pq")
    assert rk.load(ITEMS, tmp_path).systems == ["a", "b.1"]


def test_a_run_from_memory_does_not_take_a_namesakes_label():
    first = rk.load(runs=[]).items[0]
    study = rk.load("example", {"bm25": {first.item_id: first.affected_ids()}})
    assert (study.system_info["bm25"].label, study.in_memory) == ("bm25", True)


WRITERS = {
    "array.json": lambda rows, path: path.write_text(json.dumps(rows, indent=2)),
    "wrapped.json": lambda rows, path: path.write_text(json.dumps({"v": 1, "data": rows})),
    "by-id.json": lambda rows, path: path.write_text(json.dumps({x["item_id"]: x for x in rows})),
    "lines.json": lambda rows, path: write_lines(path, rows),
    "columns.json": lambda rows, path: pd.DataFrame(rows).to_json(path),
    "index.json": lambda rows, path: pd.DataFrame(rows).to_json(path, orient="index"),
    "table.json": lambda rows, path: pd.DataFrame(rows).to_json(path, orient="table"),
    "pandas.jsonl": lambda rows, path: pd.DataFrame(rows).to_json(
        path, orient="records", lines=True
    ),
    "pandas.parquet": lambda rows, path: pd.DataFrame(rows).to_parquet(path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_json_and_parquet_stand_for_json_lines(tmp_path, name):
    items = [ITEMS[0] | {"tags": {"year": 2020}}, ITEMS[1] | {"tags": {"hard": True}}]
    lines = [LINES[0] | {"repeat": 0}, {"item_id": "2", "ranking": ["D", "B"]}]
    WRITERS[name](items, tmp_path / f"key-{name}")
    WRITERS[name](lines, tmp_path / name)
    study = rk.load(tmp_path / f"key-{name}", {"s": tmp_path / name})
    assert_frame_equal(rk.score(study), rk.score(rk.load(items, {"s": lines})))
    assert [item.tags for item in study.items] == [{"year": 2020}, {"hard": True}]


@pytest.mark.parametrize(
    ("ending", "content"),
    [
        (".txt", lambda text: f"\ufeff{text}\r\n"),
        (".json", lambda text: text),
        (".json", json.dumps),
        (".json", lambda text: json.dumps(body(text))),
        (".json", lambda text: json.dumps({"id": "request-1", "response": text})),
    ],
)
def test_an_authors_own_layout(tmp_path, ending, content):
    candidates = [{"id": unit, "text": text} for unit, text in unit_texts(ITEMS[0]).items()]
    own = {"gold_unit_ids": list("ABC"), "candidates": candidates, "split": "Report", "edit": "A"}
    (tmp_path / "benchmark.json").write_text(json.dumps([{"id": at} | own for at in (1, 2)]))
    (tmp_path / "opus").mkdir()
    for item, text in REPLIES.items():
        (tmp_path / "opus" / f"{item}{ending}").write_text(content(text), "utf-8")
    names = {"id": "item_id", "gold_unit_ids": "affected", "candidates": "documents"}
    for runs in (tmp_path / "opus", {"opus": tmp_path / "opus"}):
        study = rk.load(tmp_path / "benchmark.json", runs, columns=names | {"split": "partition"})
        assert (study.systems, study.partitions, len(study.files)) == (["opus"], ["report"], 3)
        scores = rk.score(study)[["recall", "copy_exact", "edited_found"]]
        assert scores.to_numpy().tolist() == [[1, 1, 1], [1 / 3, 1, 0]]
        assert_frame_equal(rk.score(rk.load(study.path, **study.loaded_with)), rk.score(study))


def test_a_studys_runs_may_be_of_any_kind(tmp_path):
    runs = write_study(tmp_path, ITEMS, {"lines": LINES}) / "runs"
    (runs / "trec.txt").write_text(
        "".join("{qid} Q0 {docno} 0 {score} t\n".format(**x) for x in LONG)
    )
    (runs / "files").mkdir()
    for item, text in REPLIES.items():
        (runs / "files" / item).write_text(text)
    assert recalls(tmp_path) == [1, 1 / 3] * 3


def test_a_beir_folder_is_scored_on_its_test_split(tmp_path):
    (tmp_path / "qrels").mkdir()
    write_lines(tmp_path / "corpus.jsonl", [{"_id": "A", "text": "a"}])
    for split, document in (("dev", "Z"), ("test", "A")):
        rows = f"query-id\tcorpus-id\tscore\n1\t{document}\t1\n2\t{document}\t1\n"
        (tmp_path / "qrels" / f"{split}.tsv").write_text(rows)
    assert recalls(tmp_path, {"s": SCORES}) == [1, 0]


@pytest.mark.parametrize(
    ("key", "runs", "columns", "message"),
    [
        (pd.DataFrame(ITEMS * 2, index=[*"wxyz"]), {}, {}, "the key, row y: .* also on row w"),
        (ITEMS, {"s": [LINES[0], {"item_id": 2}]}, {}, r"runs\['s'\], row 1: .*neither"),
        (ITEMS, {"s": pd.DataFrame(LINES[:1] * 2, [7, 9])}, {}, "row 9: .*answered on row 7"),
        (ITEMS, {"s": {"1": {"A", "B"}}}, {}, "item '1': a set has no order"),
        (ITEMS, {"s": pd.DataFrame({"item_id": [1], "ranking": [{"A"}]})}, {}, "row 0: a set"),
        (ITEMS, {"s": {"1": "", "2": object()}}, {}, "item '2': .*object cannot be read"),
        (ITEMS, {"s": {"1": {"text": "A"}}}, {}, "item '1': .*no provider's response"),
        (ITEMS, {"s": {"1": "", "2": {"A": float("nan")}}}, {}, "item '2': .*NaN"),
        (ITEMS, {"s": {"1": 0.5}}, {}, "item '1': a number is no reply"),
        (ITEMS, {"s": {"1": b"{}"}}, {}, "item '1': bytes"),
        ({"007": ["A"], "8": ["A"]}, {"s": {7: ["A"], 8: []}}, {}, "item '7' is spelled '007'"),
        ({"é": ["A"], "8": ["A"]}, {"s": {"E\u0301": ["A"], 8: []}}, {}, "is spelled"),
        (ITEMS, {"s": []}, {}, "no records"),
        (ITEMS, {"s": 3}, {}, "not int"),
        (ITEMS, [LINES], {}, "needs a name"),
        (ITEMS, REPLIES, {}, "each system's name"),
        ([{"id": 1, "gold": ["A"]}], {}, {}, "row 0: .*fields are id, gold: .*columns"),
        ([{"item_id": 1, "gold": ["A"]}], {}, {}, "row 0: .*FIELD=affected"),
        (ITEMS, {"s": LINES}, {"splitt": "partition"}, "a field 'splitt'"),
        (ITEMS, {"s": LINES}, {"split": "partitoin"}, "unknown field 'partitoin'"),
        (pd.DataFrame(LINES), None, {}, "this is a run"),
    ],
)
def test_errors_name_the_row(key, runs, columns, message):
    with pytest.raises(rk.InputError, match=message):
        rk.load(key, runs, columns=columns)


def test_a_file_that_does_not_load_is_called_what_it_is(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("items.jsonl", "")
    (tmp_path / "a.pkl").write_bytes(pickle.dumps(LINES))
    (tmp_path / "a.json").write_text('{"results": {"mine": {"acc": 1}}, "config": {}}')
    (tmp_path / "b.json").write_text('[\n{"item_id": 1,}]')
    (tmp_path / "a.jsonl").write_text(json.dumps(LINES, indent=1))
    for name, message in {
        "a.zip": "zip archive",
        "a.pkl": "pickle",
        "a.json": "give rk.load the result",
        "b.json": "line 2: not valid JSON",
        "a.jsonl": r"end its name in \.json",
    }.items():
        for inputs in ([tmp_path / name], [ITEMS, tmp_path / name]):
            with pytest.raises(rk.InputError, match=message):
                rk.load(*inputs)


def test_a_run_in_a_spreadsheet_is_sent_through_pandas(tmp_path):
    pd.DataFrame(LINES).to_csv(tmp_path / "run.csv")
    with pytest.raises(rk.InputError, match="seems to be a spreadsheet"):
        rk.load(ITEMS, tmp_path / "run.csv")
    assert recalls(ITEMS, {"s": pd.read_csv(tmp_path / "run.csv")}) == [1, 1 / 3]


def test_the_manuals_worked_case(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "your-runs.md").read_text("utf-8")
    item, code = re.findall(r"(?ms)^```(?:json|py)\n(.*?)^```", page)[:2]
    monkeypatch.chdir(tmp_path)
    write_lines(Path("benchmark.jsonl"), [json.loads(item)])
    Path("responses/opus").mkdir(parents=True)
    Path("responses/opus/mill-1.txt").write_text('{"ranking": [{"unit_id": "c3", "text": ""}]}')
    reported = []
    monkeypatch.setattr(rk, "report", reported.append)
    exec(code, {})
    row = rk.score(*reported).iloc[0]
    assert row[["system", "partition", "recall", "copy_exact"]].tolist() == [
        "opus",
        "report",
        0.5,
        0,
    ]
    assert len(code.splitlines()) <= 5


def test_save_keeps_names_and_marks_and_replaces_nothing(tmp_path):
    names = ["org/model:8b", "org_model_8b", "A", "a", "x.txt", "README", "../up", "gpt-4.1"]
    toml = 'description = "Ours"\n[systems.A]\nlabel = "First"\npost_hoc = true\nseed = 0\n'
    study = rk.load(write_study(tmp_path / "old", ITEMS, {}, toml), dict.fromkeys(names, LINES))
    saved = rk.load(study.save(tmp_path / "new"))
    assert_frame_equal(rk.score(saved), rk.score(study))
    info = saved.system_info["A"]
    assert (saved.description, info.label, info.details) == ("Ours", "First", {"seed": 0})

    study.save(tmp_path / "new")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    for target in ("new", "old", "old/items.jsonl", "old/items.jsonl/inside"):
        with pytest.raises(rk.InputError):
            study.select(systems="First †").save(tmp_path / target)
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


ANSWERS = st.one_of(
    st.fixed_dictionaries({"ranking": st.lists(st.sampled_from("ABCDE"), max_size=5)}),
    st.builds(reply, st.just(ITEMS[0]), st.permutations("ABCDE"), st.booleans(), B=st.text()).map(
        lambda text: {"response": text, "output_tokens": len(text)}
    ),
    st.fixed_dictionaries({"response": st.none() | st.text(), "failure": st.just("refused")}),
)
IDS = ["007", "8", "1e5", "NA", "é"]
RUN = st.dictionaries(st.tuples(st.sampled_from(IDS), st.integers(0, 1)), ANSWERS, min_size=1)


@settings(max_examples=12)
@given(st.lists(RUN, min_size=1, max_size=2), st.sampled_from(["auto", "zero", "skip"]))
def test_files_frames_and_a_saved_study_give_identical_scores(tmp_path_factory, answers, missing):
    folder = tmp_path_factory.mktemp("same")
    items = [five_sentence_item(one, "report" if at % 2 else None) for at, one in enumerate(IDS)]
    runs = {
        f"s{at}": [{"item_id": item, "repeat": repeat, **run[item, repeat]} for item, repeat in run]
        for at, run in enumerate(answers)
    }
    files = rk.load(write_study(folder / "files", items, runs), missing=missing)
    frames = {name: pd.DataFrame(lines) for name, lines in runs.items()}
    memory = rk.load(pd.DataFrame(items), frames, missing=missing)
    for other in (memory, rk.load(memory.save(folder / "saved"))):
        assert_frame_equal(rk.score(other, parser="unfence"), rk.score(files, parser="unfence"))
        assert_frame_equal(other.coverage, files.coverage)
    table = rk.load(rk.score(files))
    assert_frame_equal(table.coverage, files.coverage)
    assert_frame_equal(rk.score(rk.load(table.save(folder / "table"))), rk.score(table))


TWELVE = {f"q{number}": ["a"] for number in range(12)}


@pytest.mark.parametrize("answered", [["a"], REPLIES["1"]])
def test_a_null_reply_is_saved_as_it_was_scored(tmp_path, answered):
    study = rk.load({"1": ["a"], "2": ["a"]}, runs={"m": {"1": answered, "2": None}})
    assert rk.score(study)["status"].tolist() == ["ok", "empty"]
    assert_frame_equal(rk.score(rk.load(study.save(tmp_path / "saved"))), rk.score(study))


@pytest.mark.parametrize("reply", [{"response": None}, {"response": ""}, {"ranking": []}])
@pytest.mark.parametrize("error", ["429 rate limit", 0, None])
def test_an_error_beside_no_reply_is_a_failed_request(reply, error):
    lines = [{"item_id": item, "error": error, **reply} for item in TWELVE]
    study = rk.load(TWELVE, runs={"up": TWELVE, "down": lines})
    assert list(study.unscored) == ["down"] * bool(error)


@pytest.mark.parametrize("ending", [".json", ".jsonl"])
@pytest.mark.parametrize("odd", ["", '{"id": "q0", "outp', '{"error": {"message": "busy"}}'])
def test_one_odd_file_does_not_turn_a_folder_of_records_into_zeros(tmp_path, odd, ending):
    answer = json.dumps({"ranking": [{"unit_id": "a", "text": ""}]})
    for item in TWELVE:
        (tmp_path / f"{item}{ending}").write_text(json.dumps({"id": item, "output": answer}))
    (tmp_path / f"q0{ending}").write_text(odd)
    with pytest.raises(rk.InputError, match="its fields are id, output"):
        rk.load(TWELVE, runs={"m": tmp_path})
    assert sum(recalls(TWELVE, runs={"m": tmp_path}, columns={"output": "response"})) == 11


@pytest.mark.parametrize("form", ["frame", "qrels.csv", "qrels.parquet"])
def test_judgements_keep_their_partitions_and_sources(tmp_path, form):
    key = pd.DataFrame({"qid": [1, 1, 2, 3], "docno": [*"abaa"], "label": [1, 0, 1, 1]})
    key = key.assign(partition=["Report", "Report", "dev", "dev"], source_id=[7, 7, 7, 8])

    def loaded():
        key.to_csv(tmp_path / "qrels.csv", index=False)
        key.to_parquet(tmp_path / "qrels.parquet")
        run = {"m": {item: ["a"] for item in "123"}}
        return rk.load(key if form == "frame" else tmp_path / form, runs=run)

    scores = rk.score(loaded())
    assert scores["partition"].tolist() == ["report", "dev", "dev"]
    assert scores["source_id"].tolist() == ["7", "7", "8"]
    assert_frame_equal(rk.score(rk.load(loaded().save(tmp_path / "saved"))), scores)
    key.loc[1, "partition"] = "dev"
    with pytest.raises(rk.InputError, match="query '1' has a second partition"):
        loaded()


def test_two_systems_in_one_run_are_not_taken_for_repeats(tmp_path):
    lines = [
        {"system": name, "item_id": "1", "ranking": ["a"], "repeat": at}
        for at, name in enumerate("AB")
    ]
    with pytest.raises(rk.InputError, match="line 2: this holds the systems 'A' and 'B'"):
        rk.load({"1": ["a"]}, runs=[write_lines(tmp_path / "runs.jsonl", lines)])
    prompted = [{"system": f"Rank {item}.", "item_id": item, "ranking": ["a"]} for item in TWELVE]
    assert recalls(TWELVE, runs={"m": prompted}) == [1] * 12


def test_an_edit_that_respells_an_affected_id_adds_no_unit():
    with pytest.raises(rk.InputError, match=r"edit '10\.0' and the affected unit '10'"):
        rk.load([{"item_id": 1, "affected": [10, 11], "edit": 10.0}])


RANKED = pd.DataFrame({"item_id": [1, 2], "ranking": [[*order] for order in ORDERS.values()]})
AS_PANDAS_HOLDS_IT = {
    "counting index": RANKED.set_index("item_id"),
    "scores": RANKED.assign(ranking=[{"A": 3.0, "B": 2.0, "C": 1.0}, {"D": 2.0, "B": 1.0}]),
    "unused bins": RANKED.assign(length=pd.cut([1, 2], 2).astype(object)),
}


@pytest.mark.parametrize("run", AS_PANDAS_HOLDS_IT.values(), ids=AS_PANDAS_HOLDS_IT)
def test_a_frame_and_its_parquet_file_score_alike(tmp_path, run):
    run.to_parquet(tmp_path / "m.parquet")
    assert recalls(ITEMS, runs={"m": run}) == recalls(ITEMS, [tmp_path / "m.parquet"]) == [1, 1 / 3]


def test_parquet_may_hold_text_as_bytes_but_must_be_named_for_what_it_is(tmp_path):
    run = pd.DataFrame(LINES).map(str.encode)
    run.to_parquet(tmp_path / "m.parquet")
    assert recalls(ITEMS, [tmp_path / "m.parquet"]) == [1, 1 / 3]
    run.to_parquet(tmp_path / "m.parquet.gz", compression="gzip")
    with pytest.raises(rk.InputError, match=r"end its name in \.parquet"):
        rk.load(ITEMS, [tmp_path / "m.parquet.gz"])


def test_an_id_with_a_space_is_the_same_id_in_every_layout_and_after_saving(tmp_path):
    frame = pd.DataFrame({"query_id": ["q"], "doc_id": "d ", "score": 1})
    layouts = [{"q": {"d ": 1}}, {"q": ["d "]}, frame]
    for number, (key, run) in enumerate(product(layouts, layouts)):
        rk.load(key, runs={"m": run}).save(tmp_path / f"{number}")
        assert recalls(key, runs={"m": run}) == recalls(tmp_path / f"{number}") == [1]


def test_judgements_may_leave_a_partition_or_source_blank():
    key = pd.DataFrame({"query_id": [*"ab"], "doc_id": "d", "relevance": 1})
    key = key.assign(partition=["dev", None], source_id=["s", None])
    items = rk.load(key, runs={"m": {"a": ["d"]}}).key.items
    assert items["partition"].tolist() == ["dev", "unassigned"]
    assert items["source_id"].tolist() == ["s", "b"]


def test_a_line_that_names_no_system_is_no_second_system(tmp_path):
    (tmp_path / "m.jsonl").write_text(
        '{"item_id": "a", "system": "m", "ranking": ["d"]}\n'
        '{"item_id": "a", "repeat": 1, "failure": "provider_error"}\n'
    )
    assert recalls({"a": ["d"]}, [tmp_path / "m.jsonl"]) == [1, 0]


@pytest.mark.parametrize("kind", ["float32", "float64", "Float32", "Float64"])
def test_ids_that_pandas_holds_as_floats_are_whole_numbers(kind):
    key = pd.DataFrame({"query_id": [1, 2], "doc_id": [7, 8], "relevance": 1}).astype(kind)
    run = pd.DataFrame({"item_id": key["query_id"], "ranking": [["7"], ["9"]]})
    assert recalls(key, runs={"m": {"1": ["7"], "2": ["9"]}}) == [1, 0]
    assert recalls({"1": ["7"], "2": ["8"]}, runs={"m": run}) == [1, 0]


def test_columns_renames_the_headers_of_judgements_and_runs_in_text(tmp_path):
    key, run = tmp_path / "key.csv", tmp_path / "m.csv"
    key.write_text('"Frage","Dok","Note"\nq1,d1,1\nq2,d2,1\n', "utf-8-sig")
    run.write_text("Frage;Dok;Wert\nq1;x;0,2\nq1;y;0,3\nq1;d1;0,5\nq2;d3;1,5\n")
    names = {"Frage": "query_id", "Dok": "doc_id", "Note": "relevance", "Wert": "score"}
    assert recalls(key, [run], columns=names) == [1, 0]
    assert rk.units(rk.load(key, [run], columns=names))["unit_id"].tolist()[0] == "d1"
    run.write_text("Frage,Dok,Wert\nq1,d1,1\nq2,d2,high\n")
    with pytest.raises(rk.InputError, match=r"m\.csv, line 3: the score 'high'"):
        rk.load(key, [run], columns=names)
