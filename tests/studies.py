"""Small studies that tests and benchmarks write for themselves."""

import json
import random
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
needs_shared_data = pytest.mark.skipif(
    not SHARED_DATA.is_dir(), reason="the real data sets are not beside the checkout"
)
AWKWARD_NAMES = ["a_b & 5%", "<b>x</b>", "$x^$", "=1+1", "gpt-4.1"]


def five_sentence_item(item_id="007", partition="report", **fields):
    """The post's conceptual example with numbers: A is edited, A, B and C are affected."""
    texts = {
        "A": "North stores 120 crates.",
        "B": "Combined stock is 1,204 crates.",
        "C": "Combined stock is below 1,250 crates on all 7 days.",
        "D": "South stores 1,084 crates.",
        "E": "North opens at dawn.",
    }
    units = [{"unit_id": unit_id, "text": text} for unit_id, text in texts.items()]
    units[3]["role"], units[4]["role"] = "feeder", "same_subject"
    return {
        "item_id": item_id,
        "partition": partition,
        "edit": {"unit_id": "A", "old": "120", "new": "180", "description": "North: 120 to 180"},
        "documents": [
            {"doc_id": "d1", "title": "Stores", "units": [units[0], units[3], units[4]]},
            {"doc_id": "d2", "title": "Totals", "units": units[1:3]},
        ],
        "edges": [["A", "B"], ["D", "B"], ["B", "C"]],
        **fields,
    }


def unit_texts(item):
    return {unit["unit_id"]: unit["text"] for doc in item["documents"] for unit in doc["units"]}


def reply(item, ids, fenced=False, ascii_only=True, **altered):
    """The raw response that ranks these ids; keywords replace a unit's text."""
    texts = unit_texts(item) | altered
    entries = [{"unit_id": one, "text": texts.get(one, "")} for one in ids]
    text = json.dumps({"ranking": entries}, ensure_ascii=ascii_only)
    return f"```json\n{text}\n```" if fenced else text


def write_lines(path, records, ascii_only=True):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=ascii_only) + "\n" for record in records)
    return path


def write_study(folder, items, runs, toml=None, ascii_only=True):
    """Write items and ``{system: lines}`` as a study folder."""
    folder = Path(folder)
    write_lines(folder / "items.jsonl", items, ascii_only)
    for system, lines in runs.items():
        write_lines(folder / "runs" / f"{system}.jsonl", lines, ascii_only)
    if toml:
        (folder / "study.toml").write_text(toml, encoding="utf-8")
    return folder


def random_item(rng, number, depot="Depot"):
    ids = [f"u{code:03x}" for code in rng.sample(range(4096), rng.randint(14, 26))]
    affected = rng.sample(ids, rng.randint(4, 7))
    units = [
        {
            "unit_id": one,
            "text": f"{depot} {one[1:]} holds {rng.randint(10, 99999):,} crates in all.",
        }
        for one in ids
    ]
    return {
        "item_id": f"{number:06d}",
        "partition": ("development", "selection", "report", "report", "report")[number % 5],
        "edit": {"unit_id": affected[0], "old": "1", "new": "2", "description": "1 becomes 2"},
        "documents": [
            {"doc_id": f"d{at}", "title": "Depots", "units": units[at::3]} for at in range(3)
        ],
        "edges": [[rng.choice(affected[:at]), affected[at]] for at in range(1, len(affected))],
    }


def random_study(
    folder,
    n_items=30,
    n_systems=3,
    seed=0,
    repeats=1,
    raw=True,
    faults=0.05,
    depot="Depot",
    ascii_only=True,
):
    """Made-up systems ``s00``, ``s01``… of rising skill, with some fenced and altered replies."""
    rng = random.Random(seed)
    items = [random_item(rng, number, depot) for number in range(n_items)]

    def lines(skill):
        for item in items:
            texts = unit_texts(item)
            affected = {end for edge in item["edges"] for end in edge}
            for repeat in range(repeats):
                ids = sorted(texts, key=lambda one: rng.random() - skill * (one in affected))
                line = {"item_id": item["item_id"]} | ({"repeat": repeat} if repeats > 1 else {})
                if not raw:
                    yield line | {"ranking": ids}
                    continue
                altered = {ids[0]: texts[ids[0]].replace(",", "")} if rng.random() < faults else {}
                fenced = rng.random() < faults
                yield line | {"response": reply(item, ids, fenced, False, **altered)}

    runs = {f"s{at:02d}": lines(0.7 * at / max(n_systems - 1, 1)) for at in range(n_systems)}
    return write_study(folder, items, runs, ascii_only=ascii_only)
