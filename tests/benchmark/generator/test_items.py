"""What built items hold. The closure is worked out again from their sentences alone."""

import json
import re
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ripplekb_analysis as rk
from ripplekb_analysis.benchmark.generator.assembly import make_item
from ripplekb_analysis.benchmark.generator.facts import Fact
from ripplekb_analysis.benchmark.generator.measures import MEASURES
from ripplekb_analysis.benchmark.generator.rules import Construction
from tests.studies import AWKWARD_NAMES


@pytest.fixture(scope="module")
def example():
    return [
        msgspec.structs.replace(item, construction=msgspec.convert(item.construction, Construction))
        for item in rk.load().items
    ]


def values_of(item, edited):
    """Every rule's result in exact fractions, without the package's evaluator."""
    rules = json.loads(msgspec.json.encode(item.construction.rules))

    def value(key):
        rule = rules[key]
        if rule["op"] == "given":
            return Fraction(edited.replace(",", "") if key == item.edit.unit_id else rule["value"])
        a, b = [*map(value, rule["inputs"]), Fraction(rule.get("constant", 0))][:2]
        if rule["op"] == "share":
            return int(100 * a / b + Fraction(1, 2))
        results = {"sum": a + b, "difference": a - b, "product": a * b}
        return (results | {"above": a > b, "below": a < b})[rule["op"]]

    return {key: value(key) for key in rules}


def assert_sound(item):
    before, after = values_of(item, item.edit.old), values_of(item, item.edit.new)
    assert before == {key: Fraction(rule.value) for key, rule in item.construction.rules.items()}
    assert {key for key in before if before[key] != after[key]} == set(item.affected_ids())
    assert all(value > 0 for value in before.values())
    assert all(value is False or value > 0 for value in after.values())

    texts = {unit.unit_id: unit.text for unit in item.units()}
    assert len(set(texts.values())) == len(item.units())
    assert 14 <= len(texts) <= 26
    assert 4 <= len(item.affected_ids()) <= 7
    assert item.edit.old in texts[item.edit.unit_id]


def test_each_example_item_is_true_before_and_changes_exactly_its_key(example):
    assert len(example) == 150
    for item in example:
        assert_sound(item)


def test_no_group_of_digits_of_the_edit_appears_downstream(example):
    for item in example:
        digits = set(re.findall(r"\d+", f"{item.edit.old} {item.edit.new}"))
        for unit in item.units():
            if unit.unit_id in item.affected_ids()[1:]:
                assert digits.isdisjoint(re.findall(r"\d+", unit.text)), unit.text


def test_the_names_in_each_sentence_are_its_inputs_and_no_others(example):
    nouns = "total tally aggregate gap margin spread quota reserve allotment forecast projection "
    nouns += r"ratio index \w+.estimate"
    rates = {rate.noun for measure in MEASURES.values() for rate in measure.rates}
    figure = re.compile(rf"[Tt]he ([A-Z][a-z]+ (?:{'|'.join([*nouns.split(), *rates])}))\b")
    for item in example:
        rules = item.construction.rules
        named = {unit.unit_id: set(figure.findall(unit.text)) for unit in item.units()}
        own, open_ids = {}, [key for key in rules if rules[key].inputs]
        for key in open_ids:  # grows until each unit's inputs have been named
            derived = [source for source in rules[key].inputs if rules[source].inputs]
            if not all(source in own for source in derived):
                open_ids.append(key)
                continue
            used = {own[source] for source in derived}
            assert used <= named[key]
            if rules[key].value is True:
                assert named[key] == used
            else:
                (own[key],) = named[key] - used
        assert len(set(own.values())) == len(own)


def test_the_example_uses_every_rule_and_shape(example):
    operations, shapes = set(), Counter()
    for item in example:
        affected = set(item.affected_ids())
        rules = [item.construction.rules[key] for key in affected]
        operations |= {(rule.op, len(rule.inputs)) for rule in rules}
        inside = [edge for edge in item.edges if edge[0] in affected]
        shapes["fork"] += max(Counter(source for source, _ in inside).values()) > 1
        shapes["diamond"] += max(Counter(target for _, target in inside).values()) > 1
        shapes["four hops"] += max(item.hops().values()) == 4
    assert {("product", 1), ("share", 2), ("sum", 2), ("difference", 2)} <= operations
    assert {(op, n) for op in ("above", "below") for n in (1, 2)} <= operations
    assert min(shapes.values()) >= 5


def test_the_example_has_the_published_proportions(example):
    assert Counter(item.partition for item in example) == {
        "development": 30,
        "selection": 30,
        "report": 90,
    }
    assert len({item.source_id for item in example}) == 150
    units = sum(len(item.units()) for item in example)
    assert 3.5 < units / sum(len(item.affected_ids()) for item in example) < 3.9
    measures = Counter(item.construction.measure for item in example)
    assert len(measures) >= 6
    assert max(measures.values()) <= 90


def test_roles_mark_inputs_and_remarks_on_the_subject(example):
    for item in example:
        affected = set(item.affected_ids())
        feeders = {source for source, target in item.edges if target in affected} - affected
        assert feeders == {unit.unit_id for unit in item.units() if unit.role == "feeder"}
        assert affected == {unit.unit_id for unit in item.units() if unit.role is None}
        linked = {key for edge in item.edges for key in edge}
        assert linked.isdisjoint(u.unit_id for u in item.units() if u.role == "same_subject")


@settings(max_examples=60)
@given(
    digits=st.integers(1, 999_999),
    power=st.integers(-4, 5),
    kind=st.sampled_from([("area", "acres"), ("stock", "crates"), ("cost", "dollars"), ("x", "")]),
    seed=st.integers(0, 99),
)
def test_any_positive_value_gives_a_sound_item(digits, power, kind, seed):
    fact = Fact("North", kind[0], Decimal(digits).scaleb(power), kind[1], "source")
    assert_sound(make_item(fact, "001", "report", seed))


@pytest.mark.parametrize(
    ("value", "source"),
    [("310.29", "4hop1__88342_75218_128008_80487"), ("1000.125", "a"), ("5000.0625", "a")],
)
def test_zeros_in_the_edit_leave_numbers_for_the_other_sentences(value, source):
    fact = Fact("Santo Antônio da Alegria", "area", Decimal(value), "square kilometres", source)
    assert_sound(make_item(fact, "001", "report", 0))


@pytest.mark.parametrize("name", [*AWKWARD_NAMES, "{value}", "a/../b", "Müller"])
def test_a_users_words_are_kept_as_typed(name):
    item = make_item(Fact(name, name, Decimal(120), name, "source"), "001", "report", 0)
    assert item.edit.description.startswith(f"The {name} of {name} changes from 120 {name} to ")


def test_the_manual_quotes_a_shipped_item(example):
    page = (Path(__file__).parents[3] / "docs" / "benchmark.md").read_text("utf-8")
    (item,) = [item for item in example if f"`{item.item_id}`" in page]
    quoted = set(re.findall(r"(?m)^\| (.+\.) \| (?:edited|affected|`)", page))
    assert len(quoted) == 8
    assert quoted <= {unit.text for unit in item.units()}


def test_rules_suit_their_measure(example):
    for item in example:
        rules = item.construction.rules
        texts = {unit.unit_id: unit.text for unit in item.units()}
        for key, rule in rules.items():
            sources = [rules[source] for source in rule.inputs]
            if item.construction.measure == "elevation" and rule.op == "sum" and len(sources) == 2:
                assert "dollars" in texts[key]
            if "per resident" in texts[key]:
                assert (sources[0].op, len(sources[0].inputs)) != ("difference", 2)
