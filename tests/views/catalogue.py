"""Every kind of result that has a view, and studies that exercise them."""

import contextlib
import json
from functools import cache
from inspect import signature
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import ripplekb_analysis as rk
from ripplekb_analysis.views.questions import QUESTIONS, question
from tests.studies import five_sentence_item, random_study, reply, write_lines, write_study

AWKWARD_LABELS = ["a_b & 5%", "<b>x</b>", "$x^$", "_x|=1+1"]
TOML = f"""
[systems.s00]
label = {json.dumps(AWKWARD_LABELS[0])}
published = "Random ordering"
[systems.s01]
label = {json.dumps(AWKWARD_LABELS[1])}
post_hoc = true
[systems.s02]
label = {json.dumps(AWKWARD_LABELS[2])}
[systems.s03]
label = {json.dumps(AWKWARD_LABELS[3])}
published = "Claude Opus 5"
[systems.s04]
label = "planted"
scripted = true
"""
PUBLISHED = ["published", "published_prose", "published_intervals"]
# Questions about the items or a review, not about systems: their own tests make such studies.
OF_SYSTEMS = [record for record in QUESTIONS if not record.diagnostic.startswith("benchmark.")]
QUICK = {"n_resamples": 200}


def names_in(views):
    """The names under which a list of exports offers those questions' views."""
    if views is rk.plots:
        return [record.figure_name or record.name for record in OF_SYSTEMS if record.figure]
    kind = "table" if views is rk.tables else "findings"
    return [record.name for record in OF_SYSTEMS if getattr(record, kind)]


def _add_fields(path, fields):
    lines = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    write_lines(path, [line | fields(line) for line in lines])


def _rules(item):
    kinds = zip(item["edges"], cycle(["sum", "below"]))
    return {"construction": {"rules": {b: {"op": op, "inputs": [a]} for (a, b), op in kinds}}}


def marked_study(folder, n_items=60, n_systems=5):
    """Awkward labels, a † system, repeats, and a scripted control that beats every real system."""
    random_study(folder, n_items, n_systems, repeats=2, faults=0.04)
    _add_fields(folder / "items.jsonl", _rules)
    for run in (folder / "runs").iterdir():
        _add_fields(run, lambda line: {"input_tokens": 900, "output_tokens": len(line["response"])})
    (folder / "study.toml").write_text(TOML, encoding="utf-8")
    return rk.load(folder)


def answer(record, study, **options):
    """A question's frame, from whatever its diagnostic takes first."""
    parameters = signature(record.function).parameters
    first = next(iter(parameters), None)
    if record.name == "order_changes":
        return record.function(answer(question("budget_curve"), study))
    if first == "scores":
        return record.function(rk.score(study, **options), **record.keywords, **QUICK)
    if first == "study":
        options |= {"n_keys": 5} if "n_keys" in parameters else {}
        return record.function(study, **record.keywords, **QUICK, **options)
    return record.function()


def results(study):
    """Each result that the study supports, under the names of its views."""
    frames = {}
    for record in OF_SYSTEMS:
        with contextlib.suppress(rk.UnsupportedError):
            frames[record.name] = frames[record.figure_name] = answer(record, study)
    return frames


@cache
def marked_results():
    """A marked study and its results, made once for all the tests of views."""
    with TemporaryDirectory() as folder:
        study = marked_study(Path(folder))
        return study, results(study)


def estimates(*rows, **shared):
    """A frame like ``estimate``'s from (system, completion, recall, other columns) rows."""
    usual = {"n_items": 150, "method": "bounded", "confidence_level": 0.95, "item_set": "all"}
    usual |= {"budget": 2.0, "post_hoc": False, "scripted": False}
    return pd.DataFrame(
        {"system": system, "metric": metric, "estimate": value}
        | {"conf_low": max(value - 0.05, 0), "conf_high": min(value + 0.05, 1)}
        | usual
        | shared
        | (more[0] if more else {})
        for system, complete, recall, *more in rows
        for metric, value in (("recall", recall), ("complete", complete))
    )


def hand_worked_study(folder):
    """Twelve five-sentence items, on each of which A is edited and A, B and C are affected.

    ``skips`` always leaves out A. ``erratic`` is right on eight items and returns only D on four.
    ``fences`` is always right, inside a fence. At k=3 their completion is 0, 8 and 0 of 12.
    """
    items = [five_sentence_item(f"{number:02d}") for number in range(12)]
    replies = {
        "skips": [reply(item, "BCD", B="Combined stock is 1204 crates.") for item in items],
        "erratic": [reply(item, "ABC" if at < 8 else "D") for at, item in enumerate(items)],
        "fences": [reply(item, "ABC", fenced=True) for item in items],
    }
    runs = {
        system: [
            {"item_id": item["item_id"], "response": text}
            for item, text in zip(items, texts, strict=True)
        ]
        for system, texts in replies.items()
    }
    return rk.load(write_study(folder, items, runs))
