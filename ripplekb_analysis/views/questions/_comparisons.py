"""Which differences between systems hold?"""

from collections.abc import Callable

import pandas as pd

from ...diagnostics.conclusions import PAIR, turned
from ...diagnostics.requirements import require_real_pair
from ...errors import UnsupportedError
from .. import render
from ..render import frames, pairs, telling, wording
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.roster import Roster
from ..render.shapes import ITEMS, Cell, listing, p_of

_MOST_PAIRS = 45
_CAVEATS = {
    "percentile": "With percentile intervals, a few unreadable replies or unequal repeats can fake "
    "a lead.",
    "t": "A count with no upper limit gives no finding, since a few runaway replies can fake one.",
}


def _caveat(frame: Frame) -> str:
    methods = {*frame.get("method", ())}
    return " ".join(text for method, text in _CAVEATS.items() if method in methods)


QUESTION = Question(
    "comparisons",
    "Paired differences",
    "compare",
    columns=frames.PAIR_COLUMNS,
    check=lambda study: require_real_pair(study, "A comparison"),
    caveat=_caveat,
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Paired differences, from ``compare``. Of very many pairs it shows the leader's."""
    level, by = frames.alpha(frame), ["metric", *frames.group_columns(frame)]

    def verdict(row: wording.Record) -> str:
        if row["finding"]:
            return telling.direction(row["estimate"])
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
        real = roster.real(frame)
        leader = _leader(_both_ways(frames.of_metric(real if len(real) else frame, None)), study)
        shown = shown[(shown["system"] == leader) | (shown["baseline"] == leader)]
        notes += ["Only the leader's pairs are shown; the CSV has all."] * (len(shown) < len(frame))
    if roster.order and frame["baseline"].nunique() > 1 and len(shown):
        first, second = (shown[side].map(roster.order).astype(float) for side in PAIR)
        shown = turned(shown, second < first)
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
    frame = frames.of_metric(frame, metric)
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
    real, name = telling.real_rows(frame, study)
    by = ["metric", *frames.group_columns(frame)]
    sentences = []
    for group, part in frames.groups(real[real["p_adjusted"].notna()], by):
        opening = f"In {wording.metric_noun(group.pop('metric'))}{wording.at_depth(frame)},"
        text = (_some_differ if part["finding"].any() else _none_differ)(part, study, name)
        if tentative := int(((part["p_adjusted"] < frames.alpha(frame)) & ~part["finding"]).sum()):
            text += f" The test alone leaves {wording.counted(tentative, 'pair')} tentative."
        sentences += telling.within(group, [f"{opening} {text}"])
    return telling.first_few(sentences, "groups")


def _both_ways(tests: Frame) -> Frame:
    """Each pair twice, once from either side."""
    tests = tests.astype(dict.fromkeys(PAIR, object)).reset_index(drop=True)
    return pd.concat([tests, turned(tests, pd.Series(True, tests.index))]).sort_index(kind="stable")


def _leader(both: Frame, study: Study | None) -> str | None:
    """Among the systems on the most items, the one whose smallest lead is largest."""
    sizes = both.groupby("system")["n_items"].max()
    if study:
        sizes.update(study.coverage["n_items"])
    fullest = sizes.index[sizes == sizes.max()]
    leads = both[both["baseline"].isin(fullest)].groupby("system")["estimate"].min().round(12)
    order = Roster(both, study).order
    return max(fullest, key=lambda s: (leads.get(s, 0), -order.get(s, 0)), default=None)


def _some_differ(tests: Frame, study: Study | None, name: Callable[[str], str]) -> str:
    both = _both_ways(tests)
    leader = str(_leader(both, study))
    own = frames.records(both[both["system"] == leader])
    standing = {
        "ahead of": [name(r["baseline"]) for r in own if r["finding"] and r["estimate"] > 0],
        "behind": [name(r["baseline"]) for r in own if r["finding"] and r["estimate"] < 0],
        "not clearly apart from": [
            f"{name(r['baseline'])} ({wording.gap(r)})" for r in own if not r["finding"]
        ],
    }
    parts = [f"{how} {wording.listed(names, 3)}" for how, names in standing.items() if names]
    found = int(tests["finding"].sum())
    tally = f"{found:,} of {len(tests):,} pairs {'differs' if found == 1 else 'differ'}. "
    return f"{tally * (len(tests) > 1)}{name(leader)} is {', and '.join(parts)}."


def _none_differ(tests: Frame, study: Study | None, name: Callable[[str], str]) -> str:
    rows = frames.records(tests)
    row, size, direction = telling.room(rows)
    upper, lower = (row["system"], row["baseline"])[:: 1 if direction == "higher" else -1]
    text = (
        f"no difference is established ({wording.counted(len(rows), 'pair')} tested), but the data "
        f"leave room for one: {name(upper)} could be up to {size} above {name(lower)}."
    )
    if unable := sum(not row.get("could_reject", True) for row in rows):
        which = "" if unable == len(rows) else f" for {wording.counted(unable, 'pair')}"
        text += (
            f" So few {telling.sampled(study)} differ that the test could not have rejected{which}."
        )
    return text
