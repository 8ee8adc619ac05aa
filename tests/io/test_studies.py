import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import ripplekb_analysis as rk
from ripplekb_analysis.io import lines as line_reader
from ripplekb_analysis.items import Answer
from tests.studies import five_sentence_item, reply, write_lines, write_study

ITEMS = [five_sentence_item("1"), five_sentence_item("2")]
LINES = [{"item_id": "1", "response": reply(ITEMS[0], "ABC")}, {"item_id": "2", "ranking": ["B"]}]


@pytest.fixture
def folder(tmp_path):
    return write_study(tmp_path / "study", ITEMS, {"gpt-4.1": LINES})


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\n" + data.replace(b"\n", b"\n \r\n\n"),
        lambda data: data.rstrip(),
        lambda data: data.replace(b"dawn", "da\u2028wn\u0085".encode()),
        lambda data: data.replace(b'"item_id": "1"', b'"item_id": 1'),
        lambda data: data.replace(b'"120"', b"120").replace(b'"report"', b'" Report"'),
        lambda data: data.replace(b'{"item_id"', b'{"status": 200, "extra": [{}], "item_id"'),
    ],
    ids=["bom", "crlf", "blank", "no-newline", "u2028", "integer-id", "typed", "unknown-fields"],
)
@pytest.mark.parametrize("zipped", [False, True])
def test_files_as_people_save_them(folder, resave, zipped):
    clean = rk.score(rk.load(folder))
    for path in list(folder.rglob("*.jsonl")):
        data = resave(path.read_bytes())
        path.unlink()
        path.with_suffix(".jsonl" + ".gz" * zipped).write_bytes(
            gzip.compress(data) if zipped else data
        )
    (folder / "runs" / ".DS_Store").write_bytes(b"\0\1")
    write_lines(folder / "runs" / ".ipynb_checkpoints" / "old.jsonl", LINES)
    assert_frame_equal(rk.score(rk.load(folder)), clean)
    assert clean["system"].tolist() == ["gpt-4.1"] * 2


def test_ids_stay_as_typed(tmp_path):
    ids = ['"007"', "1e5", '"NA"', "7"]
    (tmp_path / "key.jsonl").write_text(
        "".join(f'{{"item_id": {x}, "affected": [1]}}\n' for x in ids)
    )
    (tmp_path / "r.jsonl").write_text("".join(f'{{"item_id": {x}, "ranking": [1]}}\n' for x in ids))
    scores = rk.score(rk.load(tmp_path / "key.jsonl", runs=[tmp_path / "r.jsonl"]))
    assert scores["item_id"].tolist() == ["007", "1e5", "NA", "7"]
    assert scores["recall"].eq(1).all()
    assert scores["edited_found"].isna().all()


def test_a_lone_surrogate_in_a_reply_is_an_altered_copy(folder):
    text = reply(ITEMS[0], "ABC").replace("North", "\ud83d")
    rk.io.write_run(folder, "odd", [Answer("1", response=text)])
    study = rk.load(folder).select(systems="odd")
    assert rk.score(study)["copy_exact"][0] == pytest.approx(2 / 3)
    assert rk.io.raw_answer(study, "odd", "1").response == text
    assert rk.io.raw_answer(study, "odd", "2") is None


def second_item(**changes):
    return (json.dumps(ITEMS[0]) + "\n" + json.dumps(ITEMS[1] | changes) + "\n").encode()


FIRST = json.dumps(LINES[0]).encode() + b"\n"
RUN = "runs/gpt-4.1.jsonl"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (RUN, FIRST + b'{"item_id": "2", "resp', "line 2: .*cut off"),
        (RUN, FIRST + b"\n" + FIRST, "line 3: item '1' was already answered on line 1"),
        (RUN, FIRST.replace(b"\n", b"\r") * 2, "line 1: .*carriage return"),
        (RUN, b"\n", "line 1: the file is empty"),
        (RUN, b'{"item_id": "x", "ranking": []}', "line 1: .*shares no item with the key"),
        (RUN, FIRST + b'{"item_id": "2", "output": "x"}', 'line 2: .*neither "response" nor'),
        (RUN, b'{"item_id": "2", "response": {"ranking": []}}', "line 1: .*the raw text as"),
        (RUN, b"[{}]", "line 1: .*one object per line"),
        (RUN, FIRST + b'{"ranking": []}', "line 2: .*item_id"),
        (RUN, b'{"item_id": "2", "ranking": [], "repeat": -1}', "line 1: repeat is -1"),
        (RUN, FIRST.decode().encode("utf-16"), "line 1: .*not UTF-8"),
        ("items.jsonl", b"", "line 1: the file is empty"),
        ("items.jsonl", second_item(item_id="1"), "line 2: item '1' is also on line 1"),
        ("items.jsonl", second_item(edges=[["A", "Z"]]), "line 2: .*edge to the unknown unit 'Z'"),
        ("items.jsonl", second_item(edit={"unit_id": "Z"}), "line 2: .*edit to the unknown unit"),
        ("items.jsonl", second_item(edges=None), "line 2: .*no answer key"),
        ("items.jsonl", second_item(edges=None, affected=[]), "line 2: .*empty key"),
        ("items.jsonl", second_item(affected=["A", "B"]), 'line 2: .*"affected" units other'),
        ("items.jsonl", second_item(edit=None), 'line 2: .*no "edit"'),
        ("items.jsonl", second_item(documents=ITEMS[0]["documents"] * 2), "line 2: .*'A' twice"),
        ("study.toml", b"[systems.a]\n\nposthoc = true", "line 3: .*write 'post_hoc'"),
        ("study.toml", b'[systems.a]\npost_hoc = "no"', "line 1: .*true or false"),
        ("study.toml", b"\n[system.a]\npost_hoc = true", r"line 2: .*\[systems.NAME\]"),
        ("study.toml", b"[systems", "not valid TOML"),
        ("runs/b.jsonl.gz", gzip.compress(FIRST)[:-12], "damaged"),
        ("runs/gpt-4.1.jsonl.gz", gzip.compress(FIRST), "names the same system"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_errors_name_the_file_line_and_cause(folder, name, content, message):
    (folder / name).write_bytes(content)
    with pytest.raises(rk.InputError, match=message) as raised:
        rk.load(folder)
    assert str(raised.value).startswith(str(folder / name))


def test_a_line_beyond_the_limit_is_refused(folder, monkeypatch):
    monkeypatch.setattr(line_reader, "MAX_LINE_BYTES", 100)
    with pytest.raises(rk.InputError, match="line 1: the line is longer than"):
        rk.load(folder)


def test_the_key_loads_alone_beside_a_broken_run(folder):
    (folder / RUN).write_text("{")
    study = rk.load(folder, runs=[])
    assert (study.systems, len(study.items), study.notes) == ([], 2, [])


def test_a_short_run_that_names_no_candidate_is_noted(folder):
    write_lines(folder / RUN, [{"item_id": "1", "response": reply(ITEMS[0], ["u1"])}])
    assert rk.load(folder).notes[0].startswith("gpt-4.1: no ranked id is in the key")


def test_a_reply_and_a_ranking_on_one_line_must_agree(folder):
    for more in ({"ranking": list("ABC")}, {"ranking": None, "repeat": None}):
        write_lines(folder / RUN, [LINES[0] | more, LINES[1] | {"response": None}])
        assert rk.score(rk.load(folder))["n_found"].tolist() == [3, 1]
    for response in ("", "I would pick B.", reply(ITEMS[0], "A")):
        write_lines(folder / RUN, [LINES[0], LINES[1] | {"response": response}])
        with pytest.raises(rk.InputError, match='line 2: "response" and "ranking" disagree'):
            rk.load(folder)


def test_a_run_is_refused_on_another_text_but_not_on_a_revised_key(folder):
    seen = rk.load(folder).items[1].text_hash()
    write_lines(folder / RUN, [LINES[0], LINES[1] | {"seen": seen}])
    (folder / "items.jsonl").write_bytes(second_item(edges=[["A", "B"]], partition="selection"))
    assert rk.score(rk.load(folder))["recall"].tolist() == [1, 0.5]
    (folder / "items.jsonl").write_bytes(second_item().replace(b"1,084", b"1,085"))
    with pytest.raises(rk.InputError, match="line 2: item '2' had another text"):
        rk.load(folder)


def test_a_reply_too_long_for_a_line_is_written_as_cut_off(folder):
    answers = [Answer("1", response="\x00" * 11 * 2**20), Answer("2", ranking=["A"])]
    rk.io.write_run(folder, "gpt-4.1", answers, overwrite=True)
    assert rk.score(rk.load(folder))["status"].tolist() == ["cut_off", "ok"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv.gz", b"\n", "250 times its size"),
        ("a.jsonl.gz", b"\n", "lines are blank"),
        ("a.json.gz", b" ", "250 times its size"),
    ],
)
def test_a_small_file_that_unzips_to_a_huge_one_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(gzip.compress(content * 2**20) * 128)
    with pytest.raises(rk.InputError, match=message):
        rk.load(tmp_path / name)


def test_written_files_have_ordinary_permissions(folder):
    path = rk.io.write_run(folder, "new", [Answer("1", ranking=["A"])])
    assert path.stat().st_mode == (folder / RUN).stat().st_mode
    saved = rk.load(folder).save(folder.with_name("saved"))
    assert saved.stat().st_mode == folder.stat().st_mode


def test_a_selection_by_label_knows_what_the_study_has(tmp_path):
    items = [five_sentence_item("1", "selection"), five_sentence_item("2")]
    toml = '[systems.a]\nlabel = "First"\n'
    study = rk.load(write_study(tmp_path, items, {"a": LINES, "b": LINES}, toml))
    chosen = study.select(systems="First").select(partitions="report")
    assert (chosen.systems, chosen.whole) == (["a"], study)
    assert chosen.who_lacks(lambda one: "selection" in one.partitions) == "the selection"
    assert chosen.who_lacks(lambda one: "development" in one.partitions) == "this study"


def test_a_run_from_elsewhere_does_not_take_a_namesakes_label(tmp_path):
    mine = write_lines(
        tmp_path / "bm25.jsonl", [{"item_id": rk.load().items[0].item_id, "ranking": []}]
    )
    info = rk.load("example", runs=[mine]).system_info["bm25"]
    assert (info.label, info.published) == ("bm25", None)
    assert rk.load(runs=rk.io.EXAMPLE / "runs").system_info["bm25"].published
    with pytest.raises(rk.InputError, match="this is a run, which needs its key"):
        rk.load(mine)


def test_a_partition_is_not_split_by_case_nor_taken_for_the_pool(tmp_path):
    names = ["Test", "test", ""]
    items = [five_sentence_item(str(at), name) for at, name in enumerate(names)]
    rows = "".join(f"s,{at},{name},1\n" for at, name in enumerate(names))
    (tmp_path / "t.csv").write_text("system,item_id,split,recall\n" + rows)
    for study in map(rk.load, (write_study(tmp_path / "s", items, {}), tmp_path / "t.csv")):
        assert study.partitions == ["test", "unassigned"]
        assert len(study.select(partitions="TEST").key.items) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("system,item_id,Recall (%)\na,1,0\na,2,1\n", "line 3: .*a share or a percentage"),
        ("system,item_id,recall\na,1,1\na,Average,1\n", "line 3: .*sums up others"),
    ],
)
def test_a_table_that_would_give_a_wrong_mean_is_refused(tmp_path, text, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(rk.InputError, match=message):
        rk.load(tmp_path / "t.csv")


def test_systems_on_different_partitions_support_no_conclusion(tmp_path):
    items = [five_sentence_item("1", "selection"), five_sentence_item("2")]
    study = rk.load(write_study(tmp_path, items, {"a": LINES[:1], "b": LINES[1:]}))
    assert not study.has_real_pair
    assert "no items to calibrate" in repr(
        rk.tables.calibrate_cutoff(rk.diagnostics.calibrate_cutoff(study))
    )
    with pytest.raises(rk.UnsupportedError, match="share items"):
        rk.diagnostics.fragility(study)


def test_paths_that_hold_no_study(tmp_path):
    with pytest.raises(rk.InputError, match="no such file"):
        rk.load(tmp_path / "absent")
    with pytest.raises(rk.InputError, match="not a study"):
        rk.load(tmp_path)


@pytest.mark.parametrize("header", ['[systems."gpt-4.1"]', "[systems.gpt-4.1]"])
def test_study_toml_marks_a_system(folder, header):
    text = f'description = "Ours"\n{header}\nlabel = "GPT"\npost_hoc = true\nhow = "by API"\n'
    (folder / "study.toml").write_text(text + "[systems.gone]\nscripted = true\n")
    study = rk.load(folder)
    info = study.system_info["gpt-4.1"]
    assert (study.description, info.label, info.details) == ("Ours", "GPT", {"how": "by API"})
    assert rk.score(study)["post_hoc"].all()
    assert study.notes == ["study.toml describes 'gone', which has no run."]


def test_writing_a_run_keeps_the_users_work(folder):
    (folder / "study.toml").write_text('# mine\n[systems.new]\nlabel = "Mine"\nseed = 1\n')
    answers = [Answer("1", ranking=["A"])]
    rk.io.write_run(folder, "new", answers, info={"label": "Default", "how": "made up"})
    info = rk.load(folder).system_info["new"]
    assert (info.label, info.details) == ("Mine", {"how": "made up"})
    assert (folder / "study.toml").read_text().startswith("# mine")
    with pytest.raises(rk.InputError, match="exists"):
        rk.io.write_run(folder, "new", answers, suffix=".jsonl.gz")
    for name in ("../up", "a/b", "a\\b", "..", "", "x.jsonl"):
        with pytest.raises(rk.InputError):
            rk.io.write_run(folder, name, answers)


@given(
    st.sampled_from(["items.jsonl", RUN, "study.toml"]),
    st.integers(0, 900),
    st.integers(0, 30),
    st.binary(max_size=6) | st.sampled_from([b"null", b"[]", b"\\ud800", b"1e99", b"\n"]),
)
def test_damaged_files_raise_only_input_errors(tmp_path, name, start, length, patch):
    folder = write_study(tmp_path, ITEMS, {"gpt-4.1": LINES}, '[systems."gpt-4.1"]\nlabel = "G"\n')
    data = (folder / name).read_bytes()
    start %= len(data)
    (folder / name).write_bytes(data[:start] + patch + data[start + length :])
    with suppress(rk.InputError):
        assert rk.score(rk.load(folder))["recall"].between(0, 1).all()
