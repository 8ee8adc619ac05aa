"""How do the scores move with the review budget?"""

from dataclasses import replace

from .. import render
from ..render import telling, wording
from ..render.frames import ESTIMATE_COLUMNS, of_metric, records
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import grid

_MOST_BUDGETS = 5
_MOST_RINGS = 25
QUESTION = Question(
    "budget_curve",
    "Budget curve",
    columns=(*ESTIMATE_COLUMNS, "budget"),
    chance="diagnostics.chance_curve",
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None, chance: Frame | None = None) -> Table:
    """Scores at several budgets. ``chance`` is the result of ``diagnostics.chance_curve``.

    Of a long curve it shows the whole budgets; its data holds them all.
    """
    shown = budgets = sorted(frame["budget"].unique())
    if len(budgets) > _MOST_BUDGETS:
        whole = [budget for budget in budgets if budget % 1 == 0]
        shown = whole if len(whole) > 1 else budgets
        shown = shown[:: -(-len(shown) // _MOST_BUDGETS)]
    note = "G is an item's number of affected units."
    note += f" The table shows {len(shown)} of {len(budgets)} budgets." if shown != budgets else ""
    table = grid(
        "Scores by review budget",
        frame[frame["budget"].isin(shown)].sort_values("budget", kind="stable"),
        study,
        across="budget",
        down="metric",
        labels={budget: f"{budget:g}G" for budget in shown},
        rank_by=(),
        chance=chance,
        notes=[note],
    )
    return replace(table, data=frame)


@QUESTION.as_figure
def figure(
    frame: Frame,
    *,
    study: Study | None = None,
    ax: Axes | None = None,
    metric: str | None = None,
    chance: Frame | None = None,
    changes: Frame | None = None,
) -> Axes:
    """Completion, or ``metric``, against the review budget, with bands.

    ``chance`` is the result of ``diagnostics.chance_curve``, and ``changes`` that of
    ``diagnostics.order_changes``, whose crossings are ringed.
    """
    from matplotlib.ticker import MaxNLocator

    frame = of_metric(frame, metric)
    low, high = frame["budget"].min(), frame["budget"].max()
    round_values = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
    inside = [value for value in round_values if low <= value <= high] if high > low else [low]
    crossings = [] if changes is None else records(changes[changes["metric"].isin(frame["metric"])])
    drawn = {*frame["system"]}
    crossings = [one for one in crossings if {one["system"], one["baseline"]} <= drawn]
    note = ""
    if len(crossings) > _MOST_RINGS:
        note = f"The order changes {len(crossings):,} times, too often to ring each crossing."
        crossings = []
    scores = {(row["system"], row["budget"]): row["estimate"] for row in records(frame)}
    return render.curves(
        "How deep must a reviewer read?",
        frame,
        study,
        ax,
        x="budget",
        x_label="Entries read (G: affected units)",
        ticks={value: f"{value:g}G" for value in inside},
        chance=chance,
        rings=[_crossing(change, scores) for change in crossings],
        notes=[note],
    )


def _crossing(change: wording.Record, scores: dict[tuple, float]) -> tuple[float, float]:
    """Where the two systems' lines meet between the budgets of a change."""
    one, other = change["system"], change["baseline"]
    first, last = change["budget_before"], change["budget_after"]
    # They may be level for a while, so the crossing lies in the last step.
    start, end = sorted(b for system, b in scores if system == one and first <= b <= last)[-2:]
    before, after = (scores[one, budget] - scores[other, budget] for budget in (start, end))
    share = before / (before - after)
    rise = scores[one, end] - scores[one, start]
    return start + share * (end - start), scores[one, start] + share * rise


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None, target: float = 0.9) -> list[str]:
    """The budget at which each system completes a ``target`` share of items."""
    real, name = telling.real_rows(frame, study)
    reached, short, deepest = [], [], float(frame["budget"].max())
    for system, own in telling.by_system(real[real["metric"] == "complete"], "budget").items():
        if enough := [budget for budget, row in own.items() if row["estimate"] >= target - 1e-12]:
            reached.append((min(enough), name(system)))
        else:
            at = f" at {max(own):g}G" * (max(own) < deepest)
            short.append(f"{name(system)} ({wording.percent(own[max(own)]['estimate'])}{at})")
    share, sentences = wording.stated_percent(target), []
    if reached:
        firsts = [f"{budget:g}G for {who}" for budget, who in sorted(reached)]
        if len(firsts) > 5:
            firsts[4:] = [f"at most {max(reached)[0]:g}G for {len(firsts) - 4} others"]
        told = wording.listed(firsts)
        sentences.append(f"Of the budgets tried, the first to complete {share} of items is {told}.")
    if short:
        sentences.append(
            f"Even at {deepest:g}G, completion stays below {share} for {wording.listed(short, 4)}."
        )
    return sentences
