"""Time and memory of every public function, command and notebook as studies grow.

``python -m benchmarks.scaling [library] [commands] [million] [pages]`` runs those parts, or all.
Needs a Unix, for a child process's peak memory.
"""

import os
import shutil
import subprocess
import sys
import time
import tracemalloc
from functools import partial
from inspect import signature
from itertools import count, product
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import pandas as pd

import ripplekb_analysis as rk
from ripplekb_analysis.reporting.notebook_files import numbered_notebooks
from ripplekb_analysis.views.questions import QUESTIONS
from ripplekb_analysis.views.render.picture import take_picture
from tests.studies import random_study

ITEMS, SYSTEMS = (150, 1500, 15_000), (3, 30)
MOST_GROWTH = 12
READS_NO_RUN = {"audit", "batch_requests", "build", "prompts", "review", "run"}
fresh = map(str, count())


def wanted(works, n_systems):
    """What reads no run is measured with the fewest systems only."""
    return [
        (name, work)
        for name, work in works.items()
        if n_systems == SYSTEMS[0] or name.split()[0] not in READS_NO_RUN
    ]


def in_process(work, *folders):
    """Processor seconds, and the peak megabytes that Python and NumPy allocate.

    Each call gets newly loaded studies, since a study keeps some results.
    """
    studies = [*map(rk.load, folders)]
    tracemalloc.start()
    work(*studies)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    studies = [*map(rk.load, folders)]
    start = time.process_time()
    work(*studies)
    return time.process_time() - start, peak / 1e6


def as_process(*words):
    """Seconds on the clock, and the peak megabytes of the largest process, this one included."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, "-m", *map(str, words)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(child.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 0 or "audit" in words, words
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def show(record, frame, study):
    record.make_findings(frame, study)
    if table := record.make_table(frame, study):
        table.to_html()
    if ax := record.make_figure(frame, study):
        take_picture(ax.figure)


def library(folder, n_items, n_systems):
    study = rk.load(folder)
    scores = rk.score(study)
    scores.to_csv(folder / "scores.csv", index=False)
    works = {
        "load": partial(rk.load, folder),
        "load a table": partial(rk.load, folder / "scores.csv"),
        "select": partial(study.select, partitions="report"),
        "score": partial(rk.score, study),
        "estimate": partial(rk.estimate, scores, by="partition"),
        "compare": partial(rk.compare, scores),
        "explore": lambda: rk.explore(study).close(),
        "audit": partial(rk.benchmark.audit, study),
        "batch_requests": lambda: list(
            rk.benchmark.batch_requests(study, format="openai", model="m")
        ),
    }
    costs = {"units": in_process(rk.units, folder)}
    for record in QUESTIONS:
        takes_study = "study" in signature(record.function).parameters
        if takes_study and record.diagnostic.startswith("diagnostics.") and record.suits(study):
            diagnose = partial(record.function, **record.keywords)
            costs[record.name] = in_process(diagnose, folder)
            works[f"{record.name}: views"] = partial(show, record, diagnose(study), study)
    return costs | {name: in_process(work) for name, work in wanted(works, n_systems)}


def write_facts(path, n_items):
    facts = pd.DataFrame({"measure": "population", "value": range(1000, 1000 + 7 * n_items, 7)})
    letters = str.maketrans("0123456789", "abdeiklmor")
    facts["subject"] = "Town " + facts["value"].astype(str).str.translate(letters).str.title()
    facts.to_csv(path, index=False)


def commands(folder, n_items, n_systems):
    out = folder.parent / next(fresh)
    write_facts(folder / "facts.csv", n_items)
    shutil.copytree(folder, out / "copy", ignore=shutil.ignore_patterns("runs"))
    lines = {name: [name, folder] for name in ("table", "score", "compare", "audit")}
    lines["report"] = ["report", folder, "--out", out]
    lines["build"] = ["build", folder / "facts.csv", "-o", out / "built", "--items", n_items]
    lines["prompts"] = ["prompts", folder, "--format", "openai", "--model", "m"]
    lines["review export"] = ["review", "export", folder, out / "review"]
    lines |= {f"run {name}": ["run", out / "copy", name] for name in ("random", "bm25", "chain")}
    results = {
        f"ripplekb {name}": as_process("ripplekb_analysis", *words)
        for name, words in wanted(lines, n_systems)
    }
    for notebook in numbered_notebooks():
        parameters = ["-p", "study", folder, "-p", "out", out / "plain"]
        results[notebook.stem] = as_process("papermill", notebook, out / notebook.name, *parameters)
    return results


def grid(parts, scratch):
    rows = []
    for n_systems, n_items in product(SYSTEMS, ITEMS):
        print(f"{n_items:,} items, {n_systems} systems", file=sys.stderr)
        folder = random_study(scratch / "study", n_items, n_systems)
        for part in parts:
            rows += [
                (work, n_systems, n_items, *cost)
                for work, cost in part(folder, n_items, n_systems).items()
            ]
        shutil.rmtree(folder)
    costs = pd.DataFrame(rows, columns=["work", "systems", "items", "seconds", "megabytes"])
    for unit in ("seconds", "megabytes"):
        wide = costs.pivot(index="work", columns=["systems", "items"], values=unit)
        growth = (wide.T / wide.T.groupby("systems").shift()).max()
        wide["growth", ""] = growth
        print(f"\n{unit}\n{wide.round(3).to_string()}")
        over = growth.index[growth > MOST_GROWTH]
        print(f"Above {MOST_GROWTH}× for ten times the items: {', '.join(over) or 'none'}")


def million(scratch):
    folder = random_study(scratch / "million", n_items=40_000, n_systems=25)
    seconds, megabytes = as_process(
        "ripplekb_analysis", "score", folder, "-o", scratch / "s.parquet"
    )
    assert len(pd.read_parquet(scratch / "s.parquet")) == 1_000_000
    print(f"1,000,000 raw responses to Parquet: {seconds:.1f} s, {megabytes:.0f} MB (goal: 2,000)")


def pages(scratch):
    """The size of the page and of its tallest figure, with very many systems or partitions."""
    for n_items, n_systems, n_partitions in ((150, 200, 3), (1500, 8, 50)):
        folder = random_study(scratch / next(fresh), n_items, n_systems)
        items = pd.read_json(folder / "items.jsonl", lines=True, dtype=False)
        if n_partitions > 3:
            items["partition"] = [f"part-{at % n_partitions:02d}" for at in items.index]
        items.to_json(folder / "items.jsonl", orient="records", lines=True)
        seconds, _ = as_process("ripplekb_analysis", "report", folder, "--out", scratch)
        page = scratch / "results" / folder.name / "report.html"
        figures = (scratch / "figures" / folder.name).glob("*.png")
        print(
            f"{n_systems} systems, {n_partitions} partitions: {seconds:.0f} s, "
            f"{page.stat().st_size / 1e6:.1f} MB (limit: 10), "
            f"{page.read_text('utf-8').count('<tr'):,} table rows, longest side of a figure "
            f"{max(max(plt.imread(figure).shape) for figure in figures):,} px (limit: 4,000)"
        )


def main():
    chosen = sys.argv[1:] or ["library", "commands", "million", "pages"]
    with TemporaryDirectory() as scratch:
        if parts := [part for part in (library, commands) if part.__name__ in chosen]:
            grid(parts, Path(scratch))
        for part in (million, pages):
            if part.__name__ in chosen:
                part(Path(scratch))


if __name__ == "__main__":
    main()
