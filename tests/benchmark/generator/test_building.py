"""The build command and function: sources, reproducibility and refusals."""

import csv
import gzip
import json
import re

import pandas as pd
import pytest
from click.testing import CliRunner

import ripplekb_analysis as rk
from ripplekb_analysis.cli import main
from tests.studies import SHARED_DATA, needs_shared_data, write_lines

MUSIQUE = SHARED_DATA / "musique" / "dev-sample.jsonl.gz"
TABLE = "subject,measure,value,unit\nMüller Depot,stock,1204,crates\nElm Park,area,27.5,acres\n"


def shipped(name):
    return (rk.io.EXAMPLE / name).read_bytes()


def table(folder, text=TABLE, name="mine.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def built(source, folder, **options):
    return (rk.benchmark.build(source, folder, **options) / "items.jsonl").read_bytes()


def record(record_id, *towns, supporting=()):
    paragraphs = [
        {
            "idx": idx,
            "title": town,
            "paragraph_text": f"{town} is a town. The population was {size}.",
            "is_supporting": town in supporting,
        }
        for idx, (town, size) in enumerate(towns)
    ]
    return {"id": record_id, "paragraphs": paragraphs, "question": "?"}


def facts_in(folder):
    with (folder / "facts.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_shipped_facts_rebuild_the_shipped_items(tmp_path):
    assert built(rk.io.EXAMPLE / "facts.csv", tmp_path) == shipped("items.jsonl")


@needs_shared_data
def test_the_records_rebuild_the_shipped_facts_and_items(tmp_path):
    assert built(MUSIQUE, tmp_path) == shipped("items.jsonl")
    assert (tmp_path / "facts.csv").read_bytes() == shipped("facts.csv")


@needs_shared_data
def test_each_fact_stands_where_it_is_credited_and_no_sentence_is_copied():
    with gzip.open(MUSIQUE) as file:
        records = {one["id"]: one["paragraphs"] for one in map(json.loads, file)}
    items = {item.source_id: item for item in rk.load().items}
    for fact in facts_in(rk.io.EXAMPLE):
        paragraph = records[fact["source_id"]][int(fact["paragraph"])]
        text = paragraph["paragraph_text"]
        assert paragraph["title"] == fact["title"]
        number = re.match(r"\d+(?:[.,]\d+)*", text[int(fact["offset"]) :])[0]
        assert number.replace(",", "") == fact["value"]
        assert not any(unit.text[:-1] in text for unit in items[fact["source_id"]].units())


@pytest.mark.parametrize("seed", [1, 2])
def test_other_seeds_pass_the_audit_and_share_no_item_id(tmp_path, seed):
    source = MUSIQUE if MUSIQUE.exists() else rk.io.EXAMPLE / "facts.csv"
    study = rk.load(rk.benchmark.build(source, tmp_path, seed=seed))
    assert set(rk.benchmark.audit(study)["verdict"]) == {"pass", "known shortcut"}
    assert set(study.key.items["item_id"]).isdisjoint(rk.load().key.items["item_id"])


def test_supporting_paragraphs_go_first_and_are_credited(tmp_path):
    records = [record("a", ("Ash", 310), ("Elm", "4,200"), supporting=["Elm"])]
    records += [record(name, (name, 500)) for name in ("Fir", "Oak", "Yew")]
    rk.benchmark.build(write_lines(tmp_path / "dev.jsonl", records), tmp_path / "s", items=1)
    assert [list(fact.values()) for fact in facts_in(tmp_path / "s")] == [
        ["Elm", "population", "4200", "residents", "a", "Elm", "1", "34", "True"]
    ]


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("array.json", lambda frame, path: frame.to_json(path, orient="records", indent=1)),
        ("columns.json", lambda frame, path: frame.to_json(path)),
        ("by-id.json", lambda frame, path: frame.set_index("id").to_json(path, orient="index")),
        ("dev.parquet", lambda frame, path: frame.to_parquet(path)),
    ],
)
def test_records_give_the_same_items_however_they_are_kept(tmp_path, name, save):
    records = [
        record("a", ("Ash", 310), ("Elm", 420), supporting=["Elm"]),
        record("b", ("Fir", 95)),
    ]
    lines = built(write_lines(tmp_path / "dev.jsonl", records), tmp_path / "lines", items=2)
    save(pd.DataFrame(records), tmp_path / name)
    assert built(tmp_path / name, tmp_path / "other", items=2) == lines


@pytest.mark.parametrize(
    ("records", "usable"),
    [
        ([record("a", ("Ash", 310), ("Elm", 420))], 1),
        ([record("a", ("Ash", 310)), record("b", ("Ash", 310))], 1),
        ([record("a", ("Ash", 310)), record("b", ("Ash", 999))], 0),
        ([record("a", ("Ash", 310), ("Elm", 420)), record("b", ("Ash", 310))], 2),
    ],
    ids=["one record", "one subject", "paragraphs disagree", "each finds a record"],
)
def test_too_few_usable_records_are_counted(tmp_path, records, usable):
    source = write_lines(tmp_path / "dev.jsonl", records)
    result = CliRunner().invoke(main, ["build", str(source), "-o", str(tmp_path / "s")])
    assert result.exit_code == 2
    assert f"dev.jsonl: {usable} usable record(s)" in result.output
    assert not (tmp_path / "s").exists()


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        (TABLE.replace("\n", "\r\n"), "a.csv", "utf-8-sig"),
        (TABLE.replace("ü", "u\u0308"), "a.csv", "utf-8"),
        (TABLE.replace(",", "\t"), "a.tsv", "utf-16"),
        ("Facts\n\n" + TABLE.replace(",", ";").replace("27.5", "27,5"), "a.csv", "cp1252"),
        (
            "Value,Subject,Units,Measure\n27.50,Elm  Park,acres,Area\n"
            '"1,204",Müller Depot,crates,stock',
            "a.csv",
            "utf-8",
        ),
        (
            '{"subject": "Müller Depot", "measure": "stock", "value": 1204, "unit": "crates"}\n'
            '{"subject": "Elm Park", "measure": "area", "value": 27.5, "unit": "acres"}\n',
            "a.jsonl",
            "utf-8",
        ),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_items(tmp_path, text, name, encoding):
    clean = built(table(tmp_path), tmp_path / "clean", items=2)
    assert built(table(tmp_path, text, name, encoding), tmp_path / "saved", items=2) == clean


def test_a_comma_in_a_count_is_thousands(tmp_path):
    source = table(tmp_path, 'subject,measure,value\nElm,Population,"1,204"\n')
    (item,) = rk.load(rk.benchmark.build(source, tmp_path / "s", items=1)).items
    assert item.edit.description.startswith("The population of Elm changes from 1,204 residents")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",stock,5,", "subject is empty"),
        ("Elm,stock,,", "value is empty"),
        ("Elm,stock,many,", "write a number"),
        ("Elm,stock,0,", "above 0"),
        ("Elm,stock,-4,", "above 0"),
        ("Elm,stock,inf,", "above 0"),
        ("Elm,population,7.5,", "whole numbers"),
        ("Elm,share,75%,", "under unit"),
        ("Elm,dose,0.00000001,", "decimals"),
        ('Elm,stock,"1,204",', "fraction or thousands"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, cause):
    source = table(tmp_path, f"subject,measure,value,unit\nAsh,stock,12,\n{row}\n")
    with pytest.raises(rk.InputError, match=f"mine.csv, line 3: .*{cause}"):
        rk.benchmark.build(source, tmp_path / "s", items=1)


@pytest.mark.parametrize("options", [{"items": 0}, {"items": 1.5}, {"items": True}, {"seed": -1}])
def test_bad_options_are_refused(tmp_path, options):
    with pytest.raises(rk.InputError, match="whole number"):
        rk.benchmark.build(table(tmp_path), tmp_path / "s", **options)


def test_earlier_work_is_kept(tmp_path):
    source, study = table(tmp_path), tmp_path / "s"
    first = built(source, study, items=2)
    with pytest.raises(rk.InputError, match="already exists"):
        built(source, study, items=2, seed=1)
    assert (study / "items.jsonl").read_bytes() == first
    second = built(source, study, items=2, seed=1, overwrite=True)
    assert second != first

    write_lines(study / "runs" / "mine.jsonl", [{"item_id": "1", "ranking": []}])
    with pytest.raises(rk.InputError, match="has runs"):
        built(source, study, items=2, overwrite=True)
    assert (study / "items.jsonl").read_bytes() == second


def test_the_command_takes_a_users_headers(tmp_path):
    source = table(tmp_path, TABLE.replace("subject", "Site"))
    options = ["-o", str(tmp_path / "s"), "--items", "2", "--columns", "Site=subject"]
    result = CliRunner().invoke(main, ["build", str(source), *options])
    assert result.exit_code == 0, result.output
    assert rk.load(tmp_path / "s").key.items["source_id"].sort_values().tolist() == [
        "Elm Park",
        "Müller Depot",
    ]
