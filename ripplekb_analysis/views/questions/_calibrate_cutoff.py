"""How deep must one read without an answer key?"""

from math import isinf

import numpy as np
import pandas as pd

from .. import render
from ..render import frames, telling, wording
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.roster import Roster
from ..render.shapes import ITEMS, Cell, count_of, listing

QUESTION = Question(
    "calibrate_cutoff",
    "Calibrated cutoff",
    columns=("system", "k", "target", "stale_per_100"),
    worth_drawing=lambda frame: (np.isfinite(frame["k"]) & (frame["n_items"] > 0)).any(),
)


def _completion(row: wording.Record) -> wording.Record:
    return frames.as_estimate(row, "complete", "complete", "conf")


def _cutoff(k: float, n_calibration: int) -> str:
    if not n_calibration:
        return "no items to calibrate on"
    return "none reaches the target" if isinf(k) else wording.count(k)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """A cutoff that needs no answer key, and its cost, from ``diagnostics.calibrate_cutoff``."""
    columns: dict[str, Cell] = {
        "Cutoff k": lambda row: _cutoff(row["k"], row["n_calibration"]),
        "Calibration items": count_of("n_calibration"),
        "Held-out items": ITEMS["Items"],
        "Complete": lambda row: wording.with_interval(_completion(row)),
        "Sentences read per edit": lambda row: wording.count(round(row["sentences_read"], 1)),
        "Stale statements left per 100 edits": lambda row: wording.count(
            round(row["stale_per_100"], 1)
        ),
    }
    notes = ["The last three columns are measured on the held-out items."]
    if any(map(isinf, frame["k"])):
        notes.append(
            "No cutoff reaches the target if a system leaves out affected units too often, or if "
            "there are too few calibration items to tell."
        )
    target = wording.stated_percent(wording.only(frame, "target"))
    title = f"Cutoffs calibrated to complete {target} of items"
    return listing(
        title, frame, study, columns, shown=Roster(frame, study).in_order(frame), notes=notes
    )


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """Held-out completion at each calibrated cutoff, from ``diagnostics.calibrate_cutoff``."""
    return render.dots(
        "Does a calibrated cutoff meet its target?",
        pd.DataFrame(map(_completion, frames.records(frame))).rename(columns={"k": "cutoff"}),
        study,
        ax,
        axis_label="Completion on held-out items",
        mark=("Target", wording.only(frame, "target")),
        margin=lambda row: "none" if isinf(row["cutoff"]) else wording.count(row["cutoff"]),
        notes=["On the right: the cutoff."],
    )


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The shallowest cutoff that meets the target, and who has none."""
    real, name = telling.real_rows(frame, study)
    target = f"a target of {wording.stated_percent(wording.only(frame, 'target'))} completion"
    finite = real[np.isfinite(real["k"])]
    sentences = []
    for row in frames.records(finite[finite["k"] == finite["k"].min()]):
        text = (
            f"For {target}, {name(row['system'])} is calibrated to read "
            f"{wording.counted(row['k'], 'sentence')} per edit"
            + (", the shallowest cutoff of any real system" if len(real) > 1 else "")
        )
        if row["n_items"]:
            text += (
                f"; on {wording.counted(row['n_items'], 'held-out item')} that completes "
                f"{wording.with_interval(_completion(row))}"
            )
        if pd.notna(stale := row["stale_per_100"]):
            text += f" and leaves {wording.counted(stale, 'stale statement')} per 100 edits"
        sentences.append(f"{text}.")
    sentences = telling.first_few(sentences, "systems with that cutoff")
    unreached = np.isinf(real["k"]) & (real["n_calibration"] > 0)
    if never := [name(system) for system in real.loc[unreached, "system"]]:
        sentences.append(f"No cutoff can promise {target} for {wording.listed(never, 4)}.")
    return sentences
