import json
import math
import shutil
import sys
from dataclasses import asdict
from importlib.util import find_spec

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import ripplekb_analysis as rk
from ripplekb_analysis.benchmark import rankers
from ripplekb_analysis.benchmark.chaining import chain
from ripplekb_analysis.benchmark.lexical import bm25_scores
from ripplekb_analysis.benchmark.running import RERANK, SYSTEMS
from ripplekb_analysis.benchmark.view import DocumentView, ItemView, UnitView
from ripplekb_analysis.cli import main
from tests.studies import five_sentence_item, write_study


@pytest.fixture
def folder(tmp_path):
    return write_study(tmp_path / "study", [five_sentence_item()], {})


def view_of(description, old, texts):
    units = tuple(UnitView(str(at), text) for at, text in enumerate(texts))
    return ItemView(description, old, "1", (DocumentView("", units),))


def ripplekb(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def as_written(view):
    return [unit.unit_id for unit in view.units]


@pytest.mark.parametrize("system", [name for name in SYSTEMS if name != RERANK])
def test_the_examples_saved_run_is_current(tmp_path, system):
    shutil.copy(rk.io.EXAMPLE / "items.jsonl", tmp_path)
    made = rk.benchmark.run(tmp_path, system)
    saved = rk.io.EXAMPLE / "runs" / made.name
    old, new = ([line for _, line in rk.io.read_jsonl(one, dict)] for one in (saved, made))
    assert [line | {"seen": ""} for line in old] == [line | {"seen": ""} for line in new]


def test_the_examples_rerank_is_a_reordering_of_the_current_bm25():
    study = rk.load()
    pairs = zip(rk.io.raw_answers(study, "bm25"), rk.io.raw_answers(study, RERANK), strict=True)
    for first, second in pairs:
        assert sorted(first.ranking) == sorted(second.ranking)
        assert first.ranking[rankers.RERANK_DEPTH :] == second.ranking[rankers.RERANK_DEPTH :]


def test_the_view_is_the_same_under_another_key(tmp_path):
    other = five_sentence_item("008", edges=[["D", "E"]])
    other["edit"]["unit_id"] = "D"
    other["documents"][0]["units"][0]["role"] = "unrelated"
    first, second = rk.load(write_study(tmp_path, [five_sentence_item(), other], {})).items
    assert asdict(rk.benchmark.item_view(first)) == asdict(rk.benchmark.item_view(second))


def test_bm25_equals_the_formula():
    # Lucene's form, with k1 = 1.5 and b = 0.75; the mean length is 2.
    scores = bm25_scores(["north", "absent"], [["north", "north", "a"], ["b"], ["c", "d"]])
    expected = math.log(1 + 2.5 / 1.5) * 2 / (2 + 1.5 * (0.25 + 0.75 * 3 / 2))
    assert scores.tolist() == pytest.approx([expected, 0, 0])


def test_ties_follow_the_seed_and_not_the_reading_order():
    view = view_of("nothing shared", "5", [f"word{at}" for at in range(12)])
    backwards = ItemView(view.description, "5", "1", (DocumentView("", view.units[::-1]),))
    assert rankers.bm25(view) == rankers.bm25(backwards) == rankers.random_order(view)
    assert rankers.bm25(view) != rankers.bm25(view, seed=1)


def test_chain_follows_dependence_and_not_feeders_or_topic():
    texts = [
        "Ashby keeps 120 sheep.",
        "Ashby and Birch pool their flocks as the Upland herd: 470 sheep.",
        "Shearing the Upland herd at 3 pounds a head runs up the Wool bill, 1,410 pounds.",
        "Nobody expects the Wool bill to pass 1,500 pounds.",
        "Birch keeps 350 sheep.",
        "Birch and Cole pool their flocks as the Valley herd: 431 sheep.",
        "Cole keeps 81 sheep.",
        "Shearing the Valley herd at 3 pounds a head runs up the Fleece bill, 1,293 pounds.",
        "Nobody expects the Fleece bill to pass 1,500 pounds.",
        "Word came from Ashby, Birch and Cole.",
    ]
    ranking = chain(view_of("The flock at Ashby grows from 120 to 190.", "120", texts))
    assert ranking[:3] == ["0", "1", "2"]
    assert set(ranking[3:5]) == {"3", "9"}


def test_chain_finds_a_total_that_does_not_name_its_parts():
    texts = ["North stores 120 crates.", "South stores 1,084 crates.", "In all there are 1,204."]
    ranking = chain(view_of("North: 120 to 180", "120", [*texts, "It rains.", "East has 77."]))
    assert set(ranking[:3]) == {"0", "1", "2"}


_TEXT = st.text(max_size=20) | st.lists(
    st.sampled_from(["The", "the", "Ash", "of", "0", "1,2", "3.5", "9" * 400, "٣", "."])
).map(" ".join)


@settings(max_examples=60)
@given(_TEXT, _TEXT, st.lists(_TEXT, min_size=1, max_size=5))
def test_every_baseline_ranks_each_unit_once(description, old, texts):
    view = view_of(description, old, texts)
    for ranker in (rankers.random_order, rankers.bm25, chain):
        assert sorted(ranker(view)) == as_written(view)


def test_rerank_reorders_only_the_head(monkeypatch):
    class Model:
        def __init__(self, name):
            assert name == "tiny"

        def encode(self, texts, normalize_embeddings):
            return np.array([[len(text)] for text in texts], float)

    monkeypatch.setitem(
        sys.modules, "sentence_transformers", type("", (), {"SentenceTransformer": Model})
    )
    view = view_of("north", "5", ["north" + " x" * at for at in range(22)])
    assert rankers.reranker("tiny")(view) == [str(at) for at in [*range(19, -1, -1), 20, 21]]


def test_rerank_says_how_to_install_its_extra(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    result = ripplekb("run", folder, RERANK)
    assert result.exit_code == 2
    assert '".[embeddings]"' in result.output


def test_each_control_shows_its_own_fault_and_no_other(folder):
    for control in ("no-edit", "fenced", "miscopy"):
        rk.benchmark.run(folder, f"scripted-{control}")
    study = rk.load(folder)
    columns = ["status", "recall", "edited_found", "copy_exact", "numeric_span"]
    scores = rk.score(study).set_index("system")
    assert scores["scripted"].all()
    assert scores.loc["scripted-no-edit", columns].tolist() == ["ok", 2 / 3, 0, 1, 3 / 4]
    # Of A, B and C, the second is altered: one of three units, and one of four numbers.
    assert scores.loc["scripted-miscopy", columns].tolist() == ["ok", 1, 1, 2 / 3, 3 / 4]
    assert "1,205 crates" in rk.io.raw_answer(study, "scripted-miscopy", "007").response
    assert scores.loc["scripted-fenced", columns[:2]].tolist() == ["fenced", 0]
    unfenced = rk.score(study.select(systems="scripted-fenced"), parser="unfence")
    assert unfenced.loc[0, columns].tolist() == ["ok", 1, 1, 1, 1]


def test_a_run_is_replaced_only_on_request(folder):
    path = rk.benchmark.run(folder, "random")
    before = path.read_bytes()
    assert ripplekb("run", folder, "random", "--seed", 1).exit_code == 2
    assert path.read_bytes() == before
    assert ripplekb("run", folder, "random", "--seed", 1, "--overwrite").exit_code == 0
    assert path.read_bytes() != before
    assert rk.load(folder).system_info["random"].details["seed"] == 1


def test_the_installed_example_is_never_written_to():
    with pytest.raises(rk.InputError, match="ripplekb init"):
        rk.benchmark.run(rk.load(), as_written)
    assert "as_written" not in rk.load().systems


@pytest.mark.parametrize("reference", ["my_rankers:mine", "./my_rankers.py:mine"])
def test_a_users_function_runs_from_the_command_line(folder, tmp_path, monkeypatch, reference):
    (tmp_path / "my_rankers.py").write_text("def mine(view):\n    return ['C', 'A']\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert ripplekb("run", folder, reference).exit_code == 0
    del sys.modules["my_rankers"]
    study = rk.load(folder)
    assert rk.score(study)[["system", "n_found"]].to_numpy().tolist() == [["mine", 2]]
    assert study.system_info["mine"].details == {"function": "my_rankers:mine"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bm52"], "unknown system 'bm52'; use one of: random, bm25"),
        (["no_such_module:rank"], "cannot import"),
        (["math:pi"], "is not a function"),
        (["bm25", "--name", "a/../b"], "cannot name a file"),
        (["random", "--name", "bm25"], "name of a built-in system"),
        (["bm25", "--embedding-model", "m"], "applies only to bm25-rerank"),
        (["bm25", "--seed", "-1"], "seed must be"),
        (["mine", "--model", "m", "--seed", "1"], "--seed does not apply"),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_written(
    folder, monkeypatch, arguments, cause
):
    monkeypatch.setattr(sys, "path", list(sys.path))
    result = ripplekb("run", folder, *arguments)
    assert (result.exit_code, cause in result.output) == (2, True)
    assert [path.name for path in folder.iterdir()] == ["items.jsonl"]


@pytest.mark.parametrize("returned", [None, {"A"}, {"A": 1.0}, [0, 1], ["North opens at dawn."]])
def test_a_ranker_that_returns_no_ranking_is_refused(folder, returned):
    with pytest.raises(rk.InputError, match="item '007' the ranker returned"):
        rk.benchmark.run(folder, lambda view: returned, name="mine")
    assert not (folder / "runs").exists()


def test_a_rankers_own_error_names_the_item(folder):
    with pytest.raises(ZeroDivisionError) as caught:
        rk.benchmark.run(folder, lambda view: 1 / 0, name="mine")
    assert "'007'" in caught.value.__notes__[0]


def test_a_ranker_can_be_scored_in_memory_and_may_give_a_raw_response(folder):
    def replying(view):
        return json.dumps({"ranking": [asdict(view.units[0])]})

    study = rk.benchmark.with_ranker(rk.load(folder), replying)
    assert rk.score(study).loc[0, ["n_found", "copy_exact"]].tolist() == [1, 1]
    assert not (folder / "runs").exists()
    with pytest.raises(rk.InputError, match="has a system named 'replying'"):
        rk.benchmark.with_ranker(study, replying)


@pytest.mark.skipif(not find_spec("sentence_transformers"), reason="the embeddings extra is absent")
def test_the_real_embedding_model_gives_the_saved_rerank():
    study = rk.load().select(partitions="development")
    rank = rankers.reranker(rankers.EMBEDDING_MODEL, 0)
    for item in study.items[:5]:
        saved = rk.io.raw_answer(study, "bm25-rerank", item.item_id)
        assert rank(rk.benchmark.item_view(item)) == saved.ranking


MARKS = 'label = "Famous"\npost_hoc = true\npublished = "Qwen3 32B"\n'


@pytest.mark.parametrize("recorded", ['model = "famous"\n', 'system = "bm25"\n', ""])
def test_a_replaced_run_is_kept_and_leaves_no_label_behind(folder, recorded, caplog):
    toml, old = f"[systems.mine]\n{MARKS}{recorded}", {"item_id": "007", "response": "Hm."}
    write_study(folder, [five_sentence_item()], {"mine": [old]}, toml)
    rk.benchmark.run(folder, "chain", name="mine", overwrite=True)
    info = rk.load(folder).system_info["mine"]
    assert (info.label, info.post_hoc, info.published) == ("mine", False, None)
    kept = folder / "replaced" / "1"
    assert json.loads((kept / "mine.jsonl").read_text()) == old
    assert (kept / "study.toml").read_text() == toml and str(kept) in caplog.text


def test_a_scripted_mark_goes_with_its_run_even_if_that_was_deleted(folder):
    rk.benchmark.run(folder, "scripted-fenced", name="mine").unlink()
    rk.benchmark.run(folder, "bm25", name="mine")
    assert not rk.load(folder).system_info["mine"].scripted


def test_marks_written_for_a_system_stay_with_it(folder):
    (folder / "study.toml").write_text(f"[systems.random]\n{MARKS}")
    rk.benchmark.run(folder, "random")
    rk.benchmark.run(folder, "random", overwrite=True)
    assert not (folder / "replaced").exists()
    rk.benchmark.run(folder, "random", seed=1, overwrite=True)
    assert rk.load(folder).system_info["random"].label == "Famous"
    assert (folder / "replaced" / "1" / "random.jsonl").exists()


def test_a_run_is_refused_on_another_text_but_not_under_another_key(folder):
    rk.benchmark.run(folder, as_written)
    write_study(folder, [five_sentence_item(edges=[["A", "D"]])], {})
    assert rk.score(rk.load(folder), budget=1)["recall"].tolist() == [1]
    other = five_sentence_item()
    other["documents"][0]["units"][0]["text"] = "North stores 121 crates."
    write_study(folder, [other], {})
    with pytest.raises(rk.InputError, match=r"as_written.jsonl, line 1: .*007"):
        rk.load(folder)


def test_pilots_share_their_items_and_can_be_extended(tmp_path):
    write_study(tmp_path, [five_sentence_item(str(number)) for number in range(20)], {})

    def ranked(*arguments):
        assert ripplekb("run", tmp_path, *arguments).exit_code == 0
        return set(rk.score(rk.load(tmp_path).select(systems=arguments[0]))["item_id"])

    few = ranked("bm25", "--items=3")
    assert len(few) == 3 and few == ranked("random", "--items=3", "--seed=1")
    assert ripplekb("run", tmp_path, "random").exit_code == 2  # another seed is another run
    more = ranked("bm25", "--items=19")
    assert len(more) == 19 and few < more
    assert len(ranked("bm25")) == 20
    assert not (tmp_path / "replaced").exists()


def test_a_run_cannot_take_the_file_of_a_system_that_was_saved_under_another_name(folder, tmp_path):
    rk.load(folder, runs={"org/big": {"007": ["A"]}}).save(tmp_path / "saved")
    with pytest.raises(rk.InputError, match="taken by the run 'org/big'"):
        rk.benchmark.run(tmp_path / "saved", "random", name="org_big", overwrite=True)


def test_a_view_holds_nothing_of_the_key():
    view = rk.benchmark.item_view(rk.load(runs=[]).items[0])
    assert not hasattr(view, "edges") and not hasattr(view.units[0], "role")
