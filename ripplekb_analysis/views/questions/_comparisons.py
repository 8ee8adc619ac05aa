"""Which differences between systems hold?"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ...diagnostics.requirements import require_real_pair
from ...errors import UnsupportedError
from .. import render
from ..render import frames, pairs, telling, wording
from ..render.frames import PAIR_COLUMNS, of_metric, records
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.roster import Roster
from ..render.shapes import ITEMS, Cell, listing, p_of
from ..render.telling import real_rows
from ..render.wording import Record

_MOST_PAIRS = 45


def _caveat(frame: Frame) -> str:
    text = "With percentile intervals, a few unreadable replies or unequal repeats can fake a lead."
    return text * (wording.only(frame, "method") == "percentile")


QUESTION = Question(
    "comparisons",
    "Paired differences",
    "compare",
    columns=PAIR_COLUMNS,
    check=lambda study: require_real_pair(study, "A comparison"),
    caveat=_caveat,
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Paired differences, from ``compare``. Of very many pairs it shows the leader's."""
    level, by = frames.alpha(frame), ["metric", *frames.group_columns(frame)]

    def verdict(row: Record) -> str:
        if row["finding"]:
            return "higher" if row["estimate"] > 0 else "lower"
        return "tentative" if row["p_adjusted"] < level else ""

    columns: dict[str, Cell] = {
        "Difference": wording.with_interval,
        "Wins/ties/losses": lambda row: "/".join(
            wording.count(row[outcome]) for outcome in ("wins", "ties", "losses")
        ),
        **ITEMS,
        "p": p_of("p_value"),
        "Adjusted p": p_of("p_adjusted"),
        "Finding": verdict,
    }
    notes = [
        "System minus baseline on the items that they share; pp is percentage points.",
        f"A finding needs a p below {level:g} after Holm's correction, and an interval that "
        "excludes zero; with the first alone it is tentative.",
    ]
    roster = Roster(frame, study)
    shown = roster.in_order(frame)
    notes += filter(None, [_caveat(frame)])
    if frame.empty:
        notes = ["A comparison needs two systems, both real or both scripted."]
    elif len(frame[["system", "baseline"]].drop_duplicates()) > _MOST_PAIRS:
        leader = _leader(records(of_metric(roster.real(frame), None)), study)
        shown = shown[(shown["system"] == leader) | (shown["baseline"] == leader)]
        notes += ["Only the leader's pairs are shown; the CSV has all."] * (len(shown) < len(frame))
    if roster.order and frame["baseline"].nunique() > 1 and len(shown):
        rows = records(shown)
        firsts = [
            min(row["system"], row["baseline"], key=lambda s: roster.order.get(s, 0))
            for row in rows
        ]
        shown = pd.DataFrame(map(_seen_from, firsts, rows))
    title = "Paired differences"
    return listing(title, frame, study, columns, by=by, shown=shown, text=["Finding"], notes=notes)


@QUESTION.as_figure
def figure(
    frame: Frame, *, study: Study | None = None, ax: Axes | None = None, metric: str | None = None
) -> Axes:
    """Paired differences in completion, or ``metric``, from ``compare``.

    All pairs make a heat map. Against one baseline, or in several groups, they are intervals.
    """
    if frame.empty:
        raise UnsupportedError("A comparison needs two systems that share items.")
    frame = of_metric(frame, metric)
    title = f"Paired differences in {wording.metric_noun(frame['metric'].iloc[0])}"
    notes = ["* marks a difference that both the corrected test and the interval support."]
    if "n_items" in frame and (shared := frame["n_items"]).nunique() > 1:
        notes.append(f"Pairs share {telling.extent(shared)} items.")
    if frame["baseline"].nunique() > 1 and not frames.group_columns(frame):
        return render.heat_map(title, frame, study, ax, notes=notes)
    shown = pairs.against_baselines(frame, study)
    return render.dots(title, shown, study, ax, margin=lambda r: "*" * r["finding"], notes=notes)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """How many pairs differ, where the top system stands, and what the data leave open."""
    real, name = real_rows(frame, study)
    by = ["metric", *frames.group_columns(frame)]
    sentences = []
    for group, part in frames.groups(real[real["p_adjusted"].notna()], by):
        rows = records(part)
        opening = f"In {wording.metric_noun(group.pop('metric'))},"
        text = (
            _some_differ(rows, study, name) if part["finding"].any() else _none_differ(rows, name)
        )
        if tentative := int(((part["p_adjusted"] < frames.alpha(frame)) & ~part["finding"]).sum()):
            text += f" Only the test supports {wording.counted(tentative, 'tentative pair')}."
        sentences += telling.within(group, [f"{opening} {text}"])
    return telling.first_few(sentences, "groups")


def _seen_from(system: str, row: Record) -> Record:
    """A pair's row with this system first."""
    if row["system"] == system:
        return row
    turned = {"system": system, "baseline": row["system"], "estimate": -row["estimate"]}
    turned |= {"wins": row.get("losses"), "losses": row.get("wins")}
    return {**row, **turned, "conf_low": -row["conf_high"], "conf_high": -row["conf_low"]}


def _leader(rows: list[Record], study: Study | None) -> str | None:
    """Among the systems on the most items, the one whose smallest lead is largest."""
    leads: dict[str, float] = {}
    sizes: dict[str, int] = {}
    for row in rows:
        for system in (row["system"], row["baseline"]):
            sizes[system] = max(sizes.get(system, 0), row.get("n_items", 0))
            leads[system] = np.inf
    if study:
        sizes |= study.coverage["n_items"].reindex([*sizes]).dropna().to_dict()
    most = max(sizes.values(), default=0)
    for row in rows:
        if sizes[row["system"]] == sizes[row["baseline"]] == most and pd.notna(row["estimate"]):
            for system, sign in ((row["system"], 1), (row["baseline"], -1)):
                leads[system] = min(leads[system], round(sign * row["estimate"], 12))
    order = Roster(pd.DataFrame(rows), study).order if rows else {}
    return max(sizes, key=lambda s: (sizes[s], leads[s], -order.get(s, 0)), default=None)


def _some_differ(rows: list[Record], study: Study | None, name: Callable[[str], str]) -> str:
    leader = str(_leader(rows, study))
    own = [_seen_from(leader, row) for row in rows if leader in (row["system"], row["baseline"])]
    standing = {
        "ahead of": [name(r["baseline"]) for r in own if r["finding"] and r["estimate"] > 0],
        "behind": [name(r["baseline"]) for r in own if r["finding"] and r["estimate"] < 0],
        "not clearly apart from": [
            f"{name(r['baseline'])} ({wording.gap(r)})" for r in own if not r["finding"]
        ],
    }
    parts = [f"{how} {wording.listed(names, 3)}" for how, names in standing.items() if names]
    found = sum(row["finding"] for row in rows)
    return (
        f"{found:,} of {wording.counted(len(rows), 'pair')} {'differs' if found == 1 else 'differ'}"
        f". {name(leader)} is {', and '.join(parts)}."
    )


def _none_differ(rows: list[Record], name: Callable[[str], str]) -> str:
    widest = telling.widest_gap(rows)
    widest = _seen_from(widest["system" if widest["estimate"] >= 0 else "baseline"], widest)
    text = (
        f"no difference is established ({wording.counted(len(rows), 'pair')} tested), but the data "
        f"leave room for one: {name(widest['system'])} minus {name(widest['baseline'])} could be "
        f"{wording.gap(widest)}."
    )
    if unable := sum(not row.get("could_reject", True) for row in rows):
        which = "" if unable == len(rows) else f" for {wording.counted(unable, 'pair')}"
        text += f" So few items differ that the test could not have rejected{which}."
    return text
