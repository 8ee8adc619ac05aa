import asyncio
import hashlib
import json
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest
from click.testing import CliRunner

import ripplekb_analysis as rk
from ripplekb_analysis.benchmark.models.server import (
    api_key,
    checked_address,
    limit_field,
    withheld_headers,
)
from ripplekb_analysis.cli import main
from tests.model_server import StandIn, completion, numbered_items
from tests.studies import write_lines, write_study

pytest.importorskip("openai", reason="the models extra is not installed")

KEY = "sk-made-up-for-this-test"
IDS = [item["item_id"] for item in numbered_items(16)]


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    stand_in = StandIn()
    yield stand_in
    stand_in.stop()


@pytest.fixture
def folder(tmp_path):
    return write_study(tmp_path, numbered_items(16), {})


@pytest.fixture
def run(server, folder):
    def call(name="mine", **options):
        options = {"model": "m", "base_url": server.url, "retries": 0} | options
        return rk.benchmark.run_model(folder, name, **options)

    return call


def statuses(folder):
    return rk.score(rk.load(folder)).set_index("item_id")["status"]


def serials(path):
    return [json.loads(line["response"])["serial"] for _, line in rk.io.read_jsonl(path, dict)]


def command(folder, server, *more):
    return ["run", str(folder), "mine", "--model", "m", "--base-url", server.url, *more]


def test_a_run_is_scored_and_its_settings_are_sent_and_recorded(server, folder):
    options = ["--repeats=2", "--temperature=0", "--max-tokens=99", '--extra-body={"seed": 0}']
    result = CliRunner().invoke(main, command(folder, server, *options))
    assert result.exit_code == 0, result.output
    assert "32/32" in result.stderr

    study = rk.load(folder)
    scores = rk.score(study, k=4)  # reading order is A D E B C
    assert len(scores) == 32 and set(scores["recall"]) == {2 / 3}
    assert set(scores["copy_exact"]) == {1}
    sent = {"model": "m", "temperature": 0, "max_tokens": 99, "seed": 0}
    assert all(body == sent | {"messages": body["messages"]} for body in server.bodies)
    details = dict(study.system_info["mine"].details)
    assert len(details.pop("prompts_sha256")) == 64
    assert details == {
        "model": "m",
        "base_url": server.url,
        "max_tokens": 99,
        "temperature": 0,
        "extra_body": '{"seed": 0}',
        "served_model": "stand-in-1",
        "repeats": 2,
    }


def test_rate_limits_errors_time_outs_and_dropped_connections_are_retried(server, folder, run):
    server.faults.update(i00=[429, 429], i01=[503], i02=["hang"], i03=["drop"])
    run(retries=3, timeout=2)
    assert set(statuses(folder)) == {"ok"}
    assert Counter(server.asked) >= Counter(i00=3, i01=2, i02=2, i03=2)


def test_what_keeps_failing_is_a_status_and_is_asked_again_alone(server, folder, run, caplog):
    faults = [500, 400, 307, "drop", b"<html>", {"error": {"code": 502}}, {"choices": []}]
    server.faults.update({item_id: [fault] for item_id, fault in zip(IDS, faults, strict=False)})
    run()
    assert statuses(folder).tolist() == ["provider_error"] * 7 + ["ok"] * 9
    assert "7 of 16 requests failed" in caplog.text
    run()
    assert set(statuses(folder)) == {"ok"}
    assert sorted(server.asked[16:]) == IDS[:7]


def test_an_odd_reply_is_a_status_and_is_not_paid_for_again(server, folder, run):
    odd = {
        "cut_off": completion('{"ranking": [', "length"),
        "refused": completion(None, refusal="No."),
        "empty": completion(None, reasoning_content='{"ranking": []}'),
        "not_json": completion("\ud800\u2028"),
    }
    server.faults.update({one: [body] for one, body in zip(IDS, odd.values(), strict=False)})
    first = run().read_bytes()
    assert statuses(folder).tolist()[:4] == list(odd)
    assert run().read_bytes() == first
    assert len(server.asked) == 16


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_killed_run_resumes_with_no_reply_lost_or_paid_twice(server, folder, run, how):
    server.faults.update(i05=["hang"], i08=["hang"], i10=["hang"])
    arguments = command(folder, server, "--concurrency=3", "--retries=0")
    with subprocess.Popen([sys.executable, "-m", "ripplekb_analysis", *arguments]) as process:
        try:
            server.wait_until_hanging(3)  # so all three workers have saved their earlier replies
            with pytest.raises(rk.InputError, match="another process"):
                run()
            process.send_signal(getattr(signal, how))
            process.wait(60)
        finally:
            process.kill()
    assert len(server.answered) == 8 and not (folder / "runs").exists()
    with (folder / "journals" / "mine.jsonl").open("a") as journal:
        journal.write('{"item_id":"i05","bo')

    assert sorted(serials(run())) == list(range(1, 17))
    assert sorted(server.answered) == statuses(folder).index.tolist() == IDS


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"model": "other"}, "model was m, and is other"),
        ({"temperature": 0}, "temperature was not set, and is 0.0"),
        ({"max_tokens": 5}, "max_tokens"),
        ({"extra_body": {"top_p": 0.5}}, "extra_body"),
    ],
)
def test_settings_are_not_mixed(server, run, change, said):
    run()
    with pytest.raises(rk.InputError, match=f"cannot mix settings: {said}"):
        run(**change)
    assert len(server.asked) == 16


def test_changed_items_are_not_mixed_but_their_order_may_change(folder, run):
    run()
    items = numbered_items(16)[::-1]
    write_lines(folder / "items.jsonl", items)
    run()
    items[3]["documents"][0]["units"][0]["text"] += " More."
    write_lines(folder / "items.jsonl", items)
    with pytest.raises(rk.InputError, match="items or their prompts have changed"):
        run()


def test_repeats_can_be_added_but_not_silently_dropped(server, run):
    run()
    assert sorted(serials(run(repeats=2))) == list(range(1, 33))
    with pytest.raises(rk.InputError, match="this run exists"):
        run()


def test_another_run_is_replaced_only_on_request_and_old_replies_are_kept(server, folder, run):
    write_lines(folder / "runs" / "mine.jsonl", [{"item_id": "i00", "ranking": ["A"]}])
    with pytest.raises(rk.InputError, match="this run exists"):
        run()
    assert not server.asked
    run(overwrite=True)
    assert min(serials(run(overwrite=True))) == 17
    assert min(serials(run(overwrite=True, model="other"))) == 33
    kept = sorted(path.name for path in folder.glob("journals/mine*"))
    assert kept == ["mine.jsonl", "mine.jsonl.1", "mine.jsonl.2"]


def test_a_server_that_goes_down_stops_the_run_unpublished(server, folder, run):
    server.faults.update({item_id: ["drop"] for item_id in IDS[3:]})
    with pytest.raises(rk.InputError, match=r"10 requests in a row failed.* 3 replies saved"):
        run(concurrency=1)
    assert not (folder / "runs").exists()
    server.faults.clear()
    assert sorted(serials(run())) == list(range(1, 17))


def test_many_items_that_the_server_always_refuses_do_not_block_the_run(server, folder, run):
    server.faults.update({item_id: [400] * 9 for item_id in IDS[:12]})
    with pytest.raises(rk.InputError, match="in a row"):
        run(concurrency=1)
    run(concurrency=1)
    assert statuses(folder).tolist() == ["provider_error"] * 12 + ["ok"] * 4


@pytest.mark.parametrize(("status", "advice"), [(401, "--api-key-env"), (404, "model's name")])
def test_a_wrong_key_or_model_stops_at_once_and_can_be_corrected(server, run, status, advice):
    server.faults["i00"] = [status]
    with pytest.raises(rk.InputError, match=advice) as caught:
        run(concurrency=1, model="mistyped")
    assert server.asked == ["i00"] and KEY not in str(caught.value)
    assert len(serials(run())) == 16


def test_the_key_is_sent_and_never_written(server, folder, caplog):
    server.faults.update(i00=[completion(f"Your key is {KEY}")], i01=[400])
    result = CliRunner().invoke(main, command(folder, server))
    assert server.keys == {f"Bearer {KEY}"}
    assert "no luck for Bearer [key]" in caplog.text
    saved = [path.read_text() for path in folder.rglob("*") if path.is_file()]
    assert KEY not in "".join([result.output, caplog.text, *saved])


def test_a_secret_in_the_wrong_place_is_refused_and_not_repeated(server, run, monkeypatch):
    monkeypatch.setenv("BROKEN_KEY", f"{KEY}\nmore")
    for options in (
        {"base_url": server.url.replace("//", f"//me:{KEY}@")},
        {"base_url": f"{server.url}?key={KEY}"},
        {"base_url": f"{server.url}/{KEY}"},
        {"extra_body": {"api_key": KEY}},
        {"api_key_env": KEY},
        {"api_key_env": "BROKEN_KEY"},
    ):
        with pytest.raises(rk.InputError) as caught:
            run(**options)
        assert KEY not in str(caught.value)
    assert not server.asked


def test_the_default_key_is_not_meant_for_other_hosts(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    elsewhere = checked_address("https://models.invalid/v1")  # only parsed
    assert api_key(elsewhere, None) == ""
    assert api_key(elsewhere, "OPENAI_API_KEY") == KEY


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"base_url": None}, "--base-url"),
        ({"base_url": "127.0.0.1/v1"}, "--base-url"),
        ({"base_url": "http://127.0.0.1:9/openai/deployments/m?api-version=1"}, "/openai/v1"),
        ({"items": 17}, "items must be a whole number from 1 to 16"),
        ({"partitions": "nowhere"}, "unknown partition"),
        ({"prompt": "no-such-prompt.txt"}, "no-such-prompt.txt: cannot be read"),
        ({"model": None}, "--model"),
        ({"name": "a/../b"}, "cannot name a file"),
        ({"name": "bm25"}, "built-in"),
        ({"repeats": 0}, "repeats"),
        ({"temperature": float("nan")}, "temperature"),
        ({"extra_body": {"stream": True}}, "cannot set 'stream'"),
        ({"extra_body": [1]}, "JSON object"),
    ],
)
def test_bad_options_are_refused_before_any_work(server, folder, run, monkeypatch, options, said):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with pytest.raises(rk.InputError, match=said):
        run(**options)
    assert not server.asked and [path.name for path in folder.iterdir()] == ["items.jsonl"]


def test_a_missing_sdk_says_how_to_install_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(rk.InputError, match=r"pip install.*\[models\]"):
        run()


def saved(folder):
    return {line["item_id"]: line for _, line in rk.io.read_jsonl(folder / "runs/mine.jsonl", dict)}


PROVIDER_FAULTS = {
    "insufficient_system_resource": completion("{", "insufficient_system_resource"),
    "aborted": completion("", "aborted"),
    "network_error": completion("{", "network_error"),
    "503: Overloaded": [{"error": {"code": 503, "message": "Overloaded"}}],
    "HTTP 502": {"choices": [{"message": {"content": "{"}, "error": {"code": 502}}]},
    "HTTP 429 429: Slow down": {"error": {"code": 429, "message": "Slow down"}},
    "unknown shape": completion({"parts": []}),
}


@pytest.mark.parametrize(("words", "body"), PROVIDER_FAULTS.items())
def test_a_fault_inside_http_200_is_kept_in_words_and_asked_again(server, folder, run, words, body):
    server.faults["i00"] = [body] * 3
    run(retries=1)
    assert server.asked.count("i00") == 2
    assert statuses(folder)["i00"] == "provider_error" and words in saved(folder)["i00"]["error"]
    run(retries=1)
    assert set(statuses(folder)) == {"ok"} and len(server.asked) == 19
    assert not (folder / "replaced").exists()


def test_a_filter_is_a_refusal_and_a_bad_request_is_not_retried(server, folder, run):
    server.faults.update(
        i00=[(400, {"error": {"code": "content_filter", "message": "Filtered."}})],
        i01=[{"choices": [{"finish_reason": "content_filter: RECITATION", "index": 0}]}],
        i02=[{"error": {"code": 400, "message": "Too long."}}],
    )
    run(retries=3)
    assert statuses(folder).tolist()[:3] == ["refused", "refused", "provider_error"]
    assert saved(folder)["i00"]["error"] == "content_filter: Filtered."
    run()
    assert server.asked[16:] == ["i02"]


def test_a_run_of_failures_alone_is_not_published(server, folder, run):
    server.faults.update({item_id: [(402, {"error": "No credit."})] for item_id in IDS})
    with pytest.raises(rk.InputError, match=r"every request failed.*HTTP 402 No credit"):
        run(items=3)
    assert not (folder / "runs").exists()


def test_a_reply_that_drips_or_has_no_end_fails_alone(server, folder, run):
    server.faults.update(i00=["drip"], i01=[completion("x" * 9 * 2**20)])
    run(timeout=3)
    assert statuses(folder).tolist() == ["provider_error"] * 2 + ["ok"] * 14
    errors = [saved(folder)[item_id]["error"] for item_id in IDS[:2]]
    assert errors == ["no whole reply within 3 s", "the reply is longer than 8 MiB"]


def test_a_run_works_inside_an_event_loop_as_in_a_notebook(run):
    async def cell():
        return run(items=2)

    assert len(serials(asyncio.run(cell()))) == 2


@pytest.mark.parametrize("spelling", ["Authorization", "authorization"])
def test_the_sdks_headers_follow_its_key(server, run, monkeypatch, spelling):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Team: ours\n{spelling}: Bearer other")
    monkeypatch.setenv("OPENAI_ORG_ID", "org")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "project")
    monkeypatch.setenv("NAMED", "named-key")
    names = ["Authorization", "X-Team", "OpenAI-Organization", "OpenAI-Project"]
    run("a", items=1)
    run("b", items=1, api_key_env="NAMED")
    default, named = ([sent.get_all(name) for name in names] for sent in server.headers)
    assert default[0] == [f"Bearer {KEY}"] and default[2:] == [["org"], ["project"]]
    assert named == [["Bearer named-key"], None, None, None]
    elsewhere = checked_address("https://models.invalid/v1")  # only parsed
    assert {*withheld_headers(elsewhere, None)} == {spelling, *names[1:]}


def test_azure_gets_the_newer_limit():
    hosts = ["x.services.ai.azure.com", "x.openai.azure.com", "models.invalid"]  # only parsed
    fields = [limit_field(checked_address(f"https://{host}/openai/v1")) for host in hosts]
    assert fields == ["max_completion_tokens", "max_completion_tokens", "max_tokens"]


def test_usage_and_what_was_seen_reach_the_run(folder, run):
    run()
    scores = rk.score(rk.load(folder))
    assert scores[["input_tokens", "output_tokens"]].sum().tolist() == [16 * 300, 16 * 70]
    items = numbered_items(16)
    items[3]["documents"][0]["units"][0]["text"] = "North stores 121 crates."
    write_lines(folder / "items.jsonl", items)
    with pytest.raises(rk.InputError, match="i03"):
        rk.load(folder)


def test_a_run_from_before_usage_was_kept_gains_it_from_its_journal(server, folder, run):
    path = run()
    kept = [{name: one[name] for name in ("item_id", "response")} for one in saved(folder).values()]
    write_lines(path, kept)
    run()
    assert len(server.asked) == 16 and saved(folder)["i00"]["input_tokens"] == 300


def test_a_pilot_is_partial_and_grows_with_nothing_asked_twice(server, folder, run):
    assert CliRunner().invoke(main, command(folder, server, "--items=15")).exit_code == 0
    study = rk.load(folder)
    assert study.coverage.loc["mine", ["n_items", "partial"]].tolist() == [15, True]
    assert study.system_info["mine"].details["items"] == 15
    with (folder / "study.toml").open("a") as toml:
        toml.write('label = "Mine"\nweights = "my note"\n')
    assert len(serials(run(items=2))) == 15
    assert sorted(serials(run())) == list(range(1, 17))
    study = rk.load(folder)
    assert not study.coverage.loc["mine", "partial"]
    info = study.system_info["mine"]
    assert (info.label, info.details["weights"], "items" in info.details) == (
        "Mine",
        "my note",
        False,
    )
    assert not (folder / "replaced").exists()


def test_partitions_are_added_one_by_one(server, folder, run):
    items = numbered_items(16)
    for item in items[:4]:
        item["partition"] = "development"
    write_lines(folder / "items.jsonl", items)
    run(partitions="development")
    assert sorted(server.asked) == IDS[:4]
    assert rk.load(folder).system_info["mine"].details["partitions"] == ["development"]
    assert sorted(serials(run(partitions=["report"]))) == list(range(1, 17))
    assert statuses(folder).index.tolist() == IDS


def test_another_prompt_is_sent_recorded_and_never_mixed(server, folder, run, tmp_path):
    text = "{{ standard }}\nPut the statement with {{ old }} first.\n"
    (tmp_path / "first.txt").write_text(text)
    result = CliRunner().invoke(main, command(folder, server, f"--prompt={tmp_path}/first.txt"))
    assert result.exit_code == 0, result.output
    assert server.bodies[0]["messages"][0]["content"].endswith("statement with 120 first.")
    details = rk.load(folder).system_info["mine"].details
    assert details["prompt_sha256"] == hashlib.sha256(text.encode()).hexdigest()
    with pytest.raises(rk.InputError, match="cannot mix settings: prompt_sha256"):
        run()


def test_a_pilot_with_more_repeats_is_extended_and_keeps_them(server, folder, run):
    run(items=2, repeats=3)
    assert sorted(serials(run())) == list(range(1, 2 * 3 + 14 + 1))
    assert len(server.asked) == 20 and not (folder / "replaced").exists()


def test_a_placeholder_that_jinja_would_not_fill_is_refused(server, run, tmp_path):
    (tmp_path / "mine.txt").write_text('{{listing}} {"ranking": []}\nThe edit: {description}')
    with pytest.raises(rk.InputError, match=r"mine.txt, line 2: .* write \{\{description\}\}"):
        run(prompt=tmp_path / "mine.txt")
    assert not server.asked


def test_a_models_option_given_to_a_baseline_is_named(folder):
    result = CliRunner().invoke(main, ["run", str(folder), "bm25", "--max-tokens=9"])
    assert result.exit_code == 2 and "--max-tokens applies only to a language" in result.output


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_reply_on_its_way_at_ctrl_c_is_saved(server, run):
    def interrupt():
        server.wait_until_hanging(1)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        threading.Timer(0.5, server.released.set).start()

    server.faults["i01"] = ["late"]
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        run(concurrency=1)
    assert server.asked == IDS[:2]
    run()
    assert sorted(server.asked) == IDS
