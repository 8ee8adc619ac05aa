import codecs
import gzip
import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

import pytest

import ripplekb_analysis as rk
from tests.model_server import StandIn, completion, numbered_items
from tests.studies import reply, write_study

needs_inspect = pytest.mark.skipif(
    not find_spec("inspect_ai"), reason="the inspect extra is absent"
)
ITEMS = numbered_items(12)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))  # where Inspect keeps traces
    return write_study(tmp_path / "study", ITEMS, {})


def evaluate(folder, outputs, task_options=None, **options):
    """Inspect's log of its mock model, which gives these outputs in turn."""
    import inspect_ai
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    from ripplekb_analysis.benchmark.models.inspect_task import ripplekb

    waiting = iter(outputs)

    def answer(*_):
        if isinstance(output := next(waiting), Exception):
            raise output
        made = ModelOutput.from_content("mock", *output)
        made.usage = ModelUsage(input_tokens=30, input_tokens_cache_read=5, output_tokens=7)
        return made

    model = get_model("mockllm/model", custom_outputs=answer)
    task = ripplekb(str(folder), **(task_options or {}))
    options |= {"log_dir": str(folder.parent / "logs"), "display": "none", "max_samples": 1}
    return inspect_ai.eval(task, model=model, **options)[0]


def figures(log):
    return {one.name: one.metrics["mean"].value for one in log.results.scores}


OUTPUTS = [
    (reply(ITEMS[0], "ABC"),),
    (reply(ITEMS[0], "AB"),),
    (reply(ITEMS[0], "ABC", fenced=True),),
    ("First", "max_tokens"),
    ("No.", "content_filter"),
    RuntimeError("The provider is down."),
]


@needs_inspect
@pytest.mark.parametrize("log_format", ["eval", "json"])
def test_a_log_loads_with_inspects_own_figures(folder, log_format):
    log = evaluate(folder, OUTPUTS * 4, epochs=2, log_format=log_format)
    (folder / "runs").mkdir()
    shutil.copy(log.location, folder / "runs" / f"mock.{log_format}")
    study = rk.load(folder)
    scores = rk.score(study)
    assert study.systems == ["mock"] and set(scores["repeat"]) == {0, 1}
    statuses = {"ok": 8, "fenced": 4, "cut_off": 4, "refused": 4, "provider_error": 4}
    assert scores["status"].value_counts().to_dict() == statuses
    by_hand = {"complete": 1 / 6, "recall": (1 + 2 / 3) / 6}
    assert figures(log) == pytest.approx(by_hand)
    assert scores[list(by_hand)].mean().to_dict() == pytest.approx(by_hand)
    assert scores[["input_tokens", "output_tokens"]].sum().tolist() == [20 * 35, 20 * 7]
    errors = [one.error for one in rk.io.raw_answers(study, "mock") if not one.response]
    assert len(errors) == 4 and "The provider is down." in errors[0]


@needs_inspect
def test_the_task_takes_the_options_of_run_and_score(folder, tmp_path):
    (tmp_path / "short.txt").write_text("Rank:\n{{ listing }}")
    options = {"items": 11, "prompt": str(tmp_path / "short.txt"), "parser": "unfence", "k": 2}
    log = evaluate(folder, [OUTPUTS[2]] * 11, options)
    assert figures(log) == pytest.approx({"complete": 0, "recall": 2 / 3})
    assert log.samples[0].input.startswith("Rank:\nDocument 1")
    assert len(log.eval.metadata["prompt_sha256"]) == 64
    coverage = rk.load(folder, runs=log.location).coverage
    assert coverage[["n_items", "partial"]].to_numpy().tolist() == [[11, True]]


@needs_inspect
def test_a_log_is_refused_on_another_text_or_when_damaged(folder):
    log = evaluate(folder, OUTPUTS[:1], limit=1)
    other = json.loads(json.dumps(ITEMS).replace("stores 120", "stores 121"))
    with pytest.raises(rk.InputError, match="i00"):
        rk.load(write_study(folder.parent / "other", other, {}), runs=log.location)
    os.truncate(log.location, 500)
    with pytest.raises(rk.InputError, match=r"\.eval: Inspect cannot read this log"):
        rk.load(folder, runs=log.location)


@needs_inspect
def test_the_command_gives_what_run_gives_on_the_same_server(folder, tmp_path):
    if "ripplekb_analysis" not in entry_points(group="inspect_ai").names:
        pytest.skip("the package was installed without its entry point")
    server = StandIn()
    faults = {
        "i00": completion(reply(ITEMS[0], "ABC")),
        "i01": completion("{", "length"),
        "i02": 400,
    }
    server.faults.update({item_id: [fault] * 2 for item_id, fault in faults.items()})
    words = ["eval", "ripplekb_analysis/ripplekb", "-T", "study=study", "-T", "k=4"]
    words += ["--model", "openai-api/local/m", "--model-base-url", server.url, "--display", "none"]
    try:
        subprocess.run(
            [sys.executable, "-m", "inspect_ai._cli.main", *words],
            cwd=tmp_path,
            env=os.environ | {"LOCAL_API_KEY": "none"},
            check=True,
        )
        rk.benchmark.run_model(folder, "direct", model="m", base_url=server.url, retries=0)
    finally:
        server.stop()
    from inspect_ai.log import read_eval_log

    (log,) = (tmp_path / "logs").glob("*.eval")
    through, direct = (rk.score(rk.load(folder, runs=one), k=4) for one in (log, None))
    assert through.drop(columns="system").equals(direct.drop(columns="system"))
    error = rk.io.raw_answer(rk.load(folder, runs=log), log.stem, "i02").error
    assert "no luck" in error and "Document" not in error
    by_hand = {"complete": 1 / 12, "recall": (1 + 9 * 2 / 3) / 12}
    assert figures(read_eval_log(log)) == pytest.approx(by_hand)


def test_a_log_without_inspect_says_how_to_install_it(folder, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "inspect_ai.log", None)
    (tmp_path / "mine.json").write_text('{\n "version": 2,\n "status": "success",\n "eval": {}}')
    with pytest.raises(rk.InputError, match=r"mine\.json.*\[inspect\]"):
        rk.load(folder, runs=tmp_path / "mine.json")


@needs_inspect
def test_a_sample_that_the_user_stopped_is_absent_and_not_a_failure(folder):
    from inspect_ai.log import write_eval_log

    log = evaluate(folder, OUTPUTS * 2)
    for sample in (one for one in log.samples if one.error):
        sample.error.message = 'CancelledError("Cancelled via cancel scope")'  # as after Ctrl-C
    write_eval_log(log, folder.parent / "stopped.eval")
    study = rk.load(folder, runs=folder.parent / "stopped.eval")
    assert study.coverage.loc["stopped", ["n_items", "n_absent"]].tolist() == [10, 2]


@needs_inspect
def test_a_json_log_loads_however_it_was_saved_again(folder, tmp_path):
    log = Path(evaluate(folder, OUTPUTS[:2], limit=2, log_format="json").location).read_bytes()
    forms = {
        "bom.json": codecs.BOM_UTF8 + log,
        "zipped.json.gz": gzip.compress(log),
        "sorted.JSON": json.dumps(json.loads(log), sort_keys=True).encode(),
    }
    for name, content in forms.items():
        (tmp_path / name).write_bytes(content)
        assert rk.score(rk.load(folder, tmp_path / name))["recall"].tolist() == [1, 2 / 3]
