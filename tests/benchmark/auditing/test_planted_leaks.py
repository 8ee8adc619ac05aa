"""The audit passes the example, and fails it once a known leak is planted."""

import json

import pytest
from click.testing import CliRunner

import ripplekb_analysis as rk
from ripplekb_analysis.cli import main
from tests.studies import write_study


@pytest.fixture
def items():
    return [json.loads(line) for line in (rk.io.EXAMPLE / "items.jsonl").read_bytes().splitlines()]


def units_of(item):
    return [unit for document in item["documents"] for unit in document["units"]]


def key_of(item):
    key = [item["edit"]["unit_id"]]
    for source in key:
        key += [to for start, to in item["edges"] if start == source and to not in key]
    return key


def audited(folder, items):
    return rk.benchmark.audit(rk.load(write_study(folder, items, {}))).set_index("check")


def failed(checks):
    return set(checks.index[checks["verdict"] == "fail"])


def withdrawn_layout(item):
    """Fourteen units, of which the four affected ones have the lowest ids and come first."""
    key, texts = key_of(item), {unit["unit_id"]: unit["text"] for unit in units_of(item)}
    order = key[:4] + [one for one in texts if one not in key][:10]
    units = [{"unit_id": f"u{at + 1:02d}", "text": texts[one]} for at, one in enumerate(order)]
    return {
        "item_id": item["item_id"],
        "edit": item["edit"] | {"unit_id": "u01"},
        "documents": [{"units": units[:2]}, {"units": units[2:8]}, {"units": units[8:]}],
        "edges": [["u01", "u02"], ["u02", "u03"], ["u03", "u04"]],
    }


def test_the_example_passes_with_name_following_named_and_the_command_exits_0():
    result = CliRunner().invoke(main, ["audit"])
    assert result.exit_code == 0
    verdict = result.output.splitlines()[-1]
    assert verdict.startswith("Following names alone, with no arithmetic, completes 100% of")
    assert verdict.endswith("other checks of the audit.")
    assert "The items pass all" in verdict


def test_the_withdrawn_layout_fails_and_the_command_exits_1(tmp_path, items):
    checks = audited(tmp_path, map(withdrawn_layout, items[:44]))
    assert checks.loc["identifier_text", ["value", "detail"]].tolist() == [1, "ascending"]
    assert {"identifier_number", "reading_position", "layout_share", "shape_share"} < failed(checks)
    result = CliRunner().invoke(main, ["audit", str(tmp_path)])
    assert result.exit_code == 1
    assert "FAIL" in result.output


def test_descending_unpadded_ids_fail(tmp_path, items):
    for item in items[:40]:
        key = key_of(item)
        order = sorted((unit["unit_id"] for unit in units_of(item)), key=key.__contains__)
        renamed = {one: f"u{at}" for at, one in enumerate(order)}
        for unit in [*units_of(item), item["edit"]]:
            unit["unit_id"] = renamed[unit["unit_id"]]
        item["edges"] = [[renamed[end] for end in edge] for edge in item["edges"]]
        del item["construction"]
    checks = audited(tmp_path, items[:40])
    assert checks.loc["identifier_number", ["value", "detail"]].tolist() == [1, "descending"]


@pytest.mark.parametrize("value", ["old", "new"])
def test_leaked_value_tokens_fail(tmp_path, items, value):
    for item in items[:40]:
        for unit in units_of(item):
            if unit["unit_id"] in key_of(item)[1:]:
                unit["text"] += f" See {item['edit'][value]}."
    assert {"edit_values", "value_tokens"} <= failed(audited(tmp_path, items[:40]))


def test_one_leaked_token_is_enough(tmp_path, items):
    item = items[3]
    (unit,) = (unit for unit in units_of(item) if unit["unit_id"] == key_of(item)[-1])
    unit["text"] += f" See {item['edit']['new']}."
    checks = audited(tmp_path, items[:20])
    assert failed(checks) == {"value_tokens"}
    assert item["item_id"] in checks.loc["value_tokens", "detail"]


@pytest.mark.parametrize("others", ["According to the file,", "Records show that", "In short,"])
def test_an_opening_cue_on_downstream_sentences_alone_fails(tmp_path, items, others):
    for number, item in enumerate(items[:40]):
        name = f"Zel{'a' * (number % 7)}{'n' * (number // 7)}dor"
        for unit in units_of(item):
            downstream = unit["unit_id"] in key_of(item)[1:]
            unit["text"] = f"{f'{name} notes that' if downstream else others} {unit['text']}"
    checks = audited(tmp_path, items[:40])
    assert checks.loc["entity_opening", "value"] == pytest.approx(1)
    assert {"entity_opening", "opening_gap", "classifier"} <= failed(checks)


def test_an_opening_cue_fails_when_other_openings_are_left_free(tmp_path, items):
    for item in items:
        for unit in units_of(item):
            if unit["unit_id"] in key_of(item)[1:]:
                unit["text"] = f"The Zeldor file says: {unit['text']}"
    assert "opening_gap" in failed(audited(tmp_path, items))


def test_one_repeated_shape_fails_whatever_the_ids_and_order_of_edges(tmp_path, items):
    for number, item in enumerate(items):
        edited, left, right, join = key_of(item)[:4]
        diamond = [[edited, left], [edited, right], [left, join], [right, join]]
        item["edges"] = diamond[number % 4 :] + diamond[: number % 4]
        del item["construction"]
    checks = audited(tmp_path, items)
    assert checks.loc["shape_share", ["value", "verdict"]].tolist() == [1, "fail"]
