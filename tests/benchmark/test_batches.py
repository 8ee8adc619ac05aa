import hashlib
import json

import pytest
from click.testing import CliRunner

import ripplekb_analysis as rk
from ripplekb_analysis.benchmark.models import batches
from ripplekb_analysis.cli import main
from tests.model_server import completion
from tests.studies import five_sentence_item, reply, write_lines, write_study

IDS = ["007", "elevenchars", "2hop__1-2", "a/b é", "x" * 65]


@pytest.fixture
def folder(tmp_path):
    items = [five_sentence_item(item_id) for item_id in IDS]
    items[0]["partition"] = "selection"
    return write_study(tmp_path / "study", items, {})


def prompts(folder, *arguments):
    return CliRunner().invoke(main, ["prompts", str(folder), *map(str, arguments)])


def requests(folder, format, *more, model="m"):
    result = prompts(folder, "--format", format, "--model", model, *more)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def prompt_of(folder, item):
    return rk.benchmark.prompt(
        rk.benchmark.item_view(rk.load(write_study(folder, [item], {})).items[0])
    )


def test_the_prompt_shows_the_edit_and_every_unit(tmp_path):
    text = prompt_of(tmp_path, five_sentence_item())
    assert "Document 2: Totals\n[B] Combined stock is 1,204 crates.\n[C] Combined" in text
    assert "Edit: North: 120 to 180\nOld value: 120\nNew value: 180" in text
    assert rk.scoring.parse_response(text.splitlines()[-1]).strict.name == "OK"


def test_the_prompt_is_the_same_under_any_key(tmp_path):
    other = five_sentence_item("008", "selection", edges=[["D", "E"]], source_id="elsewhere")
    other["edit"]["unit_id"] = "D"
    for unit in other["documents"][0]["units"]:
        unit["role"] = "unrelated"
    assert prompt_of(tmp_path / "a", other) == prompt_of(tmp_path / "b", five_sentence_item())


def test_the_example_model_run_answers_the_present_items_and_prompt():
    study = rk.load()
    pairs = [(one.item_id, rk.benchmark.prompt(rk.benchmark.item_view(one))) for one in study.items]
    digest = hashlib.sha256("".join(map(json.dumps, sorted(pairs))).encode()).hexdigest()
    assert study.system_info["smollm2-360m"].details["prompts_sha256"] == digest
    answered = [answer.item_id for answer in rk.io.raw_answers(study, "smollm2-360m")]
    assert answered == [item.item_id for item in study.items]


def test_each_provider_gets_its_own_form(folder, tmp_path):
    text = prompt_of(tmp_path, five_sentence_item())
    chat = {"messages": [{"role": "user", "content": text}]}
    assert requests(folder, "openai", "--max-tokens=9", '--extra-body={"seed": 1}')[1] == {
        "custom_id": "elevenchars",
        "method": "POST",
        "url": "/v1/chat/completions",
        "body": {"model": "m", **chat, "max_completion_tokens": 9, "seed": 1},
    }
    assert requests(folder, "anthropic", "--temperature=0")[1] == {
        "custom_id": "elevenchars",
        "params": {"model": "m", **chat, "max_tokens": 8192, "temperature": 0},
    }
    assert requests(folder, "bedrock", model="us.anthropic.claude-x")[1] == {
        "recordId": "elevenchars",
        "modelInput": {"anthropic_version": "bedrock-2023-05-31", **chat, "max_tokens": 8192},
    }
    extra = '--extra-body={"inferenceConfig": {"topP": 0.5}}'
    assert requests(folder, "bedrock", "--max-tokens=9", extra)[1]["modelInput"] == {
        "messages": [{"role": "user", "content": [{"text": text}]}],
        "inferenceConfig": {"maxTokens": 9, "topP": 0.5},
    }


@pytest.mark.parametrize(
    ("format", "kept"), [("openai", IDS[:4]), ("anthropic", IDS[:3]), ("bedrock", IDS[1:2])]
)
def test_ids_are_kept_where_allowed_and_all_map_back(folder, format, kept):
    field = "recordId" if format == "bedrock" else "custom_id"
    ids = [request[field] for request in requests(folder, format, "--repeats=2")]
    assert [one for one in ids if one in IDS] == kept
    assert all(len(one) == 11 and one.isalnum() and one.isascii() for one in {*ids} - {*kept})

    texts = [reply(five_sentence_item(), "ABC") + " " * place for place in range(len(ids))]
    lines = [
        {field: one, "response": {"status_code": 200, "body": completion(text)}}
        for one, text in zip(ids, texts, strict=True)
    ]
    write_lines(folder / "runs" / "m.jsonl", lines[::-1])
    study = rk.load(folder)
    assert rk.score(study)["complete"].tolist() == [1] * 10
    held_out = study.select(partitions="report")
    assert rk.io.raw_answer(held_out, "m", "a/b é", repeat=1).response == texts[7]


def test_one_partition_can_be_asked_alone(folder):
    assert [one["custom_id"] for one in requests(folder, "openai", "--partition=Selection")] == [
        "007"
    ]


@pytest.mark.parametrize("limit", ["max_requests", "max_bytes"])
def test_requests_beyond_a_limit_go_into_several_files(folder, tmp_path, monkeypatch, limit):
    whole = prompts(folder, "--format=openai", "--model=m").stdout_bytes
    room = {"max_requests": 2, "max_bytes": len(whole) // 2}[limit]
    monkeypatch.setitem(
        batches.PROVIDERS, "openai", batches.PROVIDERS["openai"]._replace(**{limit: room})
    )
    assert "several batches" in prompts(folder, "--format=openai", "--model=m").output
    prompts(folder, "--format=openai", "--model=m", "-o", tmp_path / "batch.jsonl")
    parts = [(tmp_path / f"batch-{number}.jsonl").read_bytes() for number in (1, 2, 3)]
    assert [part.count(b"\n") for part in parts] == [2, 2, 1]
    assert b"".join(parts) == whole


def test_a_file_is_not_overwritten_silently(folder):
    items = folder / "items.jsonl"
    before = items.read_bytes()
    result = prompts(folder, "--format=openai", "--model=m", "-o", items)
    assert (result.exit_code, items.read_bytes()) == (2, before)
    assert "this file exists" in result.output
    prompts(folder, "--format=openai", "--model=m", "-o", items, "--overwrite")
    assert (folder / "items.jsonl.1").read_bytes() == before != items.read_bytes()


def test_bedrock_users_are_told_what_the_job_needs(folder):
    said = prompts(folder, "--format=bedrock", "--model=meta.llama3").stderr
    assert "Converse" in said and "at least 100 records" in said


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ({}, {"inferenceConfig": {"maxTokens": 2048}}),
        (
            {"top_p": 0.5, "stop": "END", "top_k": 9, "additionalModelRequestFields": {"a": 1}},
            {
                "inferenceConfig": {"maxTokens": 2048, "topP": 0.5, "stopSequences": ["END"]},
                "additionalModelRequestFields": {"top_k": 9, "a": 1},
            },
        ),
        (
            {"inferenceConfig": {"maxTokens": 7, "temperature": 1}, "system": "Be brief."},
            {
                "inferenceConfig": {"maxTokens": 7, "temperature": 1},
                "system": [{"text": "Be brief."}],
            },
        ),
    ],
)
def test_botocore_takes_each_converse_body(folder, extra, expected):
    session = pytest.importorskip("botocore.session").get_session()
    from botocore.validate import validate_parameters

    body = requests(folder, "bedrock", f"--extra-body={json.dumps(extra)}")[0]["modelInput"]
    converse = session.get_service_model("bedrock-runtime").operation_model("Converse")
    validate_parameters(body | {"modelId": "m"}, converse.input_shape)
    assert body == expected | {"messages": body["messages"]}


@pytest.mark.parametrize(
    "arguments",
    [
        ["--format=bedrock", "--temperature=1.5"],
        ["--format=bedrock", '--extra-body={"inferenceConfig": {"temperature": 2}}'],
        ["--format=anthropic", "--temperature=1.5"],
    ],
)
def test_a_temperature_that_the_provider_would_refuse_is_refused(folder, arguments):
    assert "temperature from 0 to 1" in prompts(folder, "--model=m", *arguments).output


@pytest.mark.parametrize("saved_as", [lambda text: text, lambda text: "\ufeff" + text + "\r\n"])
def test_a_template_is_filled_from_the_view(folder, tmp_path, saved_as):
    text = '{{ new }} €{% for unit in units %} {{ unit.unit_id }}{% endfor %} {"a": {"b": 1}}'
    (tmp_path / "p.txt").write_bytes(saved_as(text).encode())
    arguments = ["--format=openai", "--model=m", "--items=1", "--prompt", tmp_path / "p.txt"]
    result = prompts(folder, *arguments)
    (message,) = json.loads(result.stdout)["body"]["messages"]
    assert message["content"] == '180 € A D E B C {"a": {"b": 1}}'
    assert "prompt_sha256 = " in result.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{{ listing }} {{ edges }}", "p.txt: 'edges' is undefined; a template may use standard"),
        ("{{ listing }} {{ units[0].role }}", "no attribute 'role'"),
        ("Rank {{ old }}", "does not show every unit's id"),
        ("Rank {listing}", "write {{listing}}"),
        ("Rank\n{{ listing", "p.txt, line 2: not a Jinja template"),
    ],
)
def test_a_template_that_cannot_work_is_refused(folder, tmp_path, text, cause):
    (tmp_path / "p.txt").write_text(text)
    result = prompts(folder, "--format=openai", "--model=m", "--prompt", tmp_path / "p.txt")
    assert result.exit_code == 2 and cause in result.output
