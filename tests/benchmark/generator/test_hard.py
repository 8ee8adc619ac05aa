"""The hard edition. Its rules are executed again here from the JSON alone, in exact fractions."""

import json
import re
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import ripplekb_analysis as rk
from ripplekb_analysis.benchmark.generator.assembly import make_item
from ripplekb_analysis.benchmark.generator.facts import Fact
from ripplekb_analysis.benchmark.generator.scenarios import scenarios
from ripplekb_analysis.cli import main
from tests.studies import SHARED_DATA, needs_shared_data, write_study

SHIPPED = rk.io.EXAMPLE_HARD
MANUAL = Path(__file__).parents[3] / "docs" / "hard-edition.md"
GATES = "above below cap floor larger smaller blocks full_blocks round_up band dated"


@pytest.fixture
def items():
    return [json.loads(line) for line in (SHIPPED / "items.jsonl").read_bytes().splitlines()]


def units_of(item):
    return {unit["unit_id"]: unit for document in item["documents"] for unit in document["units"]}


def execute(item, edited):
    """Each rule's result, by the definitions in the manual."""
    rules, edit = item["construction"]["rules"], item["edit"]

    def value(key, edited):
        rule = rules[key]
        op = rule["op"]
        if op == "given":
            changed = edited and key == edit["unit_id"]
            return Fraction(edit["new"].replace(",", "") if changed else rule["value"])
        if op == "dated":
            edited = edited and rule["as_of"] >= item["construction"]["effective"]
        x, *others = (value(source, edited) for source in rule["inputs"])
        y = others[0] if others else Fraction(rule.get("constant", 1))
        limit, step = Fraction(rule.get("limit", 0)), Fraction(rule.get("step", 1))
        return {
            "sum": x + y,
            "difference": x - y,
            "product": x * y,
            "dated": x * y,
            "above": x > y,
            "below": x < y,
            "larger": max(x, y),
            "smaller": min(x, y),
            "cap": min(x * y, limit),
            "floor": max(x * y, limit),
            "blocks": ceil(x * y / step),
            "full_blocks": floor(x * y / step),
            "round_up": ceil(x * y / step) * step,
            "band": Fraction(rule.get("levels", "00")[0 if x <= limit else 1]),
        }[op]

    return {key: value(key, edited) for key in rules}


def closure(start, edges):
    found = {start}
    for _ in edges:
        found |= {target for source, target in edges if source in found}
    return found


def key_of(item):
    return closure(item["edit"]["unit_id"], item["edges"])


def rates_that_never_apply(item):
    """The caps, floors and bands that give one result for a tiny fact and for a vast one."""
    rules = item["construction"]["rules"]
    undated = item | {"construction": {"rules": rules, "effective": "2000-01-01"}}
    low, high = (
        execute(undated | {"edit": item["edit"] | {"new": new}}, edited=True)
        for new in ("0.001", "1e10")
    )
    return {
        key
        for key, rule in rules.items()
        if rule["op"] in ("cap", "floor", "band")
        and low[key] == high[key]
        and low[rule["inputs"][0]] != high[rule["inputs"][0]]
    }


def assert_sound(item):
    rules, units = item["construction"]["rules"], units_of(item)
    before, after = execute(item, edited=False), execute(item, edited=True)
    assert before == {key: Fraction(rule["value"]) for key, rule in rules.items()}
    changed = {key for key in rules if before[key] != after[key]}
    assert changed == key_of(item) == {key for key in units if "role" not in units[key]}

    mentions = [(source, key) for key in rules for source in rules[key].get("inputs", [])]
    reached = closure(item["edit"]["unit_id"], mentions)
    assert reached - changed == {key for key in units if units[key].get("role") == "unmoved"}
    assert 4 <= len(changed) <= 7
    assert 30 <= len(reached) <= 40
    assert not any(re.search(r"[{}\[\]|]", unit["text"]) for unit in units.values())
    assert not rates_that_never_apply(item)


def test_executing_each_items_rules_gives_its_key(items):
    assert len(items) == 100
    for item in items:
        assert_sound(item)


@pytest.mark.parametrize(("cap", "defeated"), [("2500", {"bill"}), ("4500", set())])
def test_a_cap_below_what_an_earlier_minimum_costs_defeats_its_rate(cap, defeated):
    rules = {
        "roll": {"op": "given", "value": "1787"},
        "copies": {"op": "floor", "inputs": ["roll"], "limit": "1900"},
        "bill": {"op": "cap", "inputs": ["copies"], "constant": "2", "limit": cap},
    }
    item = {"edit": {"unit_id": "roll"}, "construction": {"rules": rules}}
    assert rates_that_never_apply(item) == defeated


def test_a_step_stays_in_its_range_whatever_the_size_of_the_fact():
    for capacity in (3_600, 39_000):
        fact = Fact("Elm Park", "capacity", Decimal(capacity), "spectators", "source")
        for seed in range(5):
            text = " ".join(u.text for u in make_item(fact, "1", "report", seed, "hard").units())
            step = re.search(r"one sector for every ([\d,]+)", text)[1]
            assert 1_200 <= int(step.replace(",", "")) <= 10_000


def test_no_case_is_borderline(items):
    for item in items:
        for values in (execute(item, edited=False), execute(item, edited=True)):
            for rule in item["construction"]["rules"].values():
                if rule["op"] == "dated":
                    assert rule["as_of"][:7] != item["construction"]["effective"][:7]
                elif rule["op"] in GATES.split():
                    x, *others = (values[source] for source in rule["inputs"])
                    turn = y = others[0] if others else Fraction(rule.get("constant", 1))
                    if "limit" in rule:
                        x, turn = x * y, Fraction(rule["limit"])
                    elif "step" in rule:
                        step = Fraction(rule["step"])
                        x, turn = x * y, round(x * y / step) * step
                    assert abs(x - turn) >= x / 50


def test_every_gate_both_stops_changes_and_lets_them_through(items):
    outcomes = Counter()
    for item in items:
        affected = key_of(item)
        for key, rule in item["construction"]["rules"].items():
            if changed_inputs := len(affected.intersection(rule.get("inputs", []))):
                outcomes[rule["op"], changed_inputs, key in affected] += 1
    for op in GATES.split():
        assert min(outcomes[op, 1, True], outcomes[op, 1, False]) >= 2, op
    assert outcomes["difference", 2, False] >= 5
    assert outcomes["difference", 1, True] >= 5


def test_the_shipped_study_is_varied_and_split_as_the_example_is(items):
    partitions = Counter(item["partition"] for item in items)
    assert partitions == {"development": 20, "selection": 20, "report": 60}
    assert max(Counter(item["construction"]["measure"] for item in items).values()) <= 40
    assert {item["tags"]["scenario"] for item in items} == {one.name for one in scenarios()}
    assert len({item["source_id"] for item in items}) == 100


def test_the_shipped_facts_rebuild_the_shipped_items(tmp_path):
    words = ["build", str(SHIPPED / "facts.csv"), "-o", str(tmp_path), "--edition", "hard"]
    assert "Wrote 100 item(s)" in CliRunner().invoke(main, words).output
    assert (tmp_path / "items.jsonl").read_bytes() == (SHIPPED / "items.jsonl").read_bytes()


@needs_shared_data
def test_the_records_give_the_shipped_facts(tmp_path):
    records = SHARED_DATA / "musique" / "dev-sample.jsonl.gz"
    rk.benchmark.build(records, tmp_path, edition="hard", items=100)
    assert (tmp_path / "facts.csv").read_bytes() == (SHIPPED / "facts.csv").read_bytes()


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_audit_passes(tmp_path, seed):
    folder = rk.benchmark.build(SHIPPED / "facts.csv", tmp_path, edition="hard", seed=seed)
    checks = rk.benchmark.audit(rk.load(folder))
    assert (set(checks["verdict"]), set(checks["edition"])) == ({"pass"}, {"hard"})


def test_the_audit_fails_once_no_gate_stops_the_change(tmp_path, items):
    for item in items:
        gone = {key for key, unit in units_of(item).items() if unit.get("role") == "unmoved"}
        for document in item["documents"]:
            document["units"] = [u for u in document["units"] if u["unit_id"] not in gone]
        item["edges"] = [edge for edge in item["edges"] if gone.isdisjoint(edge)]
        item["construction"]["rules"] = {
            key: rule | {"inputs": [one for one in rule.get("inputs", []) if one not in gone]}
            for key, rule in item["construction"]["rules"].items()
            if key not in gone
        }
    checks = rk.benchmark.audit(rk.load(write_study(tmp_path, items, {}))).set_index("check")
    expected = ["names_by_breadth", "names_by_depth", "names_by_branch", "classifier", "unmoved"]
    assert set(checks.loc[expected, "verdict"]) == {"fail"}


def test_a_wrong_date_edge_or_role_is_a_construction_problem(tmp_path, items):
    def dated(item):
        rules = item["construction"]["rules"]
        return next((key for key in rules if rules[key]["op"] == "dated"), None)

    late, linked, unmarked = [one for one in items if dated(one) not in {None, *key_of(one)}][:3]
    late["construction"]["effective"] = "2000-01-01"
    linked["edges"].append([linked["edit"]["unit_id"], dated(linked)])
    units_of(unmarked)[dated(unmarked)]["role"] = "unrelated"
    study = rk.load(write_study(tmp_path, [late, linked, unmarked], {}))
    found = rk.benchmark.construction_problems(study)
    assert {
        (late["item_id"], "changes"),
        (linked["item_id"], "changes"),
        (unmarked["item_id"], "unmoved"),
    } <= set(zip(found["item_id"], found["rule"], strict=True))


def test_the_runs_were_made_on_the_shipped_text_and_none_solves_it():
    study = rk.load("example-hard")
    assert {"random", "bm25", "chain"} <= set(study.systems)
    assert rk.score(study).groupby("system", observed=True)["complete"].mean().max() < 0.1


@pytest.mark.parametrize("scenario", scenarios(), ids=lambda scenario: scenario.name)
def test_a_scenario_is_well_formed(scenario):
    statements = scenario.statements
    assert sum(map(len, scenario.documents.values())) == len(statements)
    assert sum("fact" in one.inputs for one in statements.values()) in (5, 6)
    givens = {key for key, one in statements.items() if one.kind == "given"}
    assert givens <= {source for one in statements.values() for source in one.inputs}
    defined = {"fact", *givens}
    for key, statement in statements.items():
        assert defined.issuperset(statement.inputs), key
        defined.add(key)
        assert not re.search(r"\d", statement.text), key
        if statement.kind.endswith("blocks"):
            assert statement.steps[1].is_finite(), key
        if statement.kind == "verdict" and len(statement.inputs) == 1:
            first_way = re.search(r"\[(\w+)", statement.text)[1]
            assert first_way in {"above", "over", "more", "higher", "larger", "exceeds", "clears"}


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    kind=st.sampled_from(
        [
            ("population", "residents", 130, 199_999),
            ("capacity", "spectators", 3500, 39_999),
            ("area", "acres", 15, 249),
            ("elevation", "metres", 130, 1199),
            ("episode count", "episodes", 10, 149),
        ]
    ),
    data=st.data(),
)
def test_any_fact_that_suits_a_scenario_gives_a_sound_item(kind, data):
    measure, unit, low, high = kind
    fact = Fact("Elm {v}", measure, Decimal(data.draw(st.integers(low, high))), unit, "source")
    item = make_item(fact, "001", "report", data.draw(st.integers(0, 99)), "hard")
    assert "Elm {v}" in item.edit.description
    assert_sound(json.loads(msgspec.json.encode(item).replace(b"Elm {v}", b"Elm")))


def facts_table(folder, **counts):
    rows = [
        f"Elm {measure} {'x' * n},{measure},{(2001 if measure == 'enrolment' else 4001) + n}"
        for measure, count in counts.items()
        for n in range(1, count + 1)
    ]
    (folder / "facts.csv").write_text("\n".join(["subject,measure,value", *rows]))
    return folder / "facts.csv"


def measures_built(folder, **counts):
    study = rk.load(rk.benchmark.build(facts_table(folder, **counts), folder / "s", edition="hard"))
    return Counter(item.construction["measure"] for item in study.items)


def test_no_measure_supplies_more_than_two_fifths(tmp_path):
    built = measures_built(tmp_path, population=20, capacity=3, enrolment=3, stock=5)
    assert built == {"population": 4, "capacity": 3, "enrolment": 3}
    with pytest.raises(rk.InputError, match=r"10 usable .* no measure above 40%.* use --items 10"):
        rk.benchmark.build(tmp_path / "facts.csv", tmp_path / "t", edition="hard", items=11)


def test_facts_of_one_measure_are_all_used(tmp_path):
    assert measures_built(tmp_path, population=4) == {"population": 4}


def test_facts_with_no_scenario_and_an_unknown_edition_are_refused(tmp_path):
    with pytest.raises(rk.InputError, match=r"0 usable .* a scenario"):
        measures_built(tmp_path, stock=3)
    with pytest.raises(rk.InputError, match="edition must be recipe or hard, not 'easy'"):
        rk.benchmark.build(tmp_path / "facts.csv", tmp_path / "s", edition="easy")


def test_the_manual_quotes_a_shipped_item_and_lists_the_scenarios(items):
    page = MANUAL.read_text("utf-8")
    (item,) = [item for item in items if f"`{item['item_id']}`" in page]
    roles = {unit["text"]: unit.get("role", "affected") for unit in units_of(item).values()}
    quoted = re.findall(r"(?m)^\| (.+\.) \| `?(affected|unmoved|feeder)", page.replace("\\$", "$"))
    assert len(quoted) >= 6
    assert all(roles[text] == role for text, role in quoted)
    listed = {name: int(n) for name, n in re.findall(r"(?m)^\| `([a-z-]+)` \|.*\| (\d+) \|$", page)}
    assert listed == Counter(item["tags"]["scenario"] for item in items)
