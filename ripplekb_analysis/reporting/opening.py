"""What a reader needs first: what is measured, the findings that matter, and who took part."""

from math import inf

import pandas as pd

from ..io.folders import REVIEW_FOLDER
from ..study import Study
from ..views.render.roster import Roster
from ..views.render.wording import counted
from .outline import Outline
from .subject import Subject

MOST_FINDINGS = 6
_LEAST_WEIGHT = 0.05
# What a run's record may tell a reader. It can also hold a private address.
_DETAILS = {
    "model": "model {}",
    "embedding_model": "embeddings from {}",
    "temperature": "temperature {}",
    "max_tokens": "at most {} tokens",
}
_HARD = (
    "The hard edition is this package's and not the post's, so its scores cannot be set beside "
    "the published ones."
)


def definitions(subject: Subject) -> str:
    """What is tested, and what the two scores mean."""
    depth, budget = subject.scoring.depth_label, subject.scoring.budget
    item = (
        "Here an item is a query, and its G relevant documents count as the affected units."
        if subject.study.kind == "trec"
        else "Each such test is an item, with G affected units, the edited sentence included."
    )
    return (
        "RippleKB edits one number in a set of documents and asks a system to rank the sentences "
        f"(“units”) that become stale. {item} Recall is the share of the G that are among the top "
        f"{f'{budget:g} × G' if budget else depth}, and completion (Complete-closure@{depth}) is "
        "the share of items with none missed."
    )


def key_findings(outline: Outline) -> dict[str, str]:
    """The weightiest sentences, and any that a notebook asked for, with their sections' anchors.

    A question gives one, unless they are about the scores themselves, which weigh more than 1.
    """
    weights: dict[str, float] = {}
    anchors: dict[str, str] = {}
    for section in outline.sections:
        for block in section.of("findings"):
            for place, (text, weight) in enumerate(sorted(block.sentences, key=lambda s: -s[1])):
                if block.key or weight > 1 or (not place and weight >= _LEAST_WEIGHT):
                    weights.setdefault(text, inf if block.key else weight)
                    anchors.setdefault(text, section.anchor)
    ranked = sorted(weights, key=lambda text: -weights[text])
    most = max(MOST_FINDINGS, [*weights.values()].count(inf))
    return {text: anchors[text] for text in ranked[:most]}


def limits(study: Study) -> str:
    """What the study says of itself, its edition, and whether its key was reviewed."""
    reviewed = any(path.parent.name == REVIEW_FOLDER for path in study.files)
    unreviewed = "The study records no human review of its answer key."
    is_hard = any(item.built.get("edition") == "hard" for item in study.items[:1])
    parts = (
        study.description,
        _HARD * is_hard,
        unreviewed * (study.kind == "items" and not reviewed),
    )
    return " ".join(filter(None, parts))


def system_lines(subject: Subject) -> dict[str, tuple[str, str]]:
    """Each system's label with what it is and how it was run, in the order of the tables."""
    study, names = subject.study, [*subject.study.systems, *subject.study.unscored]
    roster = Roster(pd.DataFrame({"system": names, **vars(subject.scoring)}), study)
    order, partial = roster.order, study.coverage["partial"]
    lines = {}
    for name in sorted(names, key=lambda name: (partial.get(name, True), order.get(name, inf))):
        details = study.system_info[name].details if name in study.system_info else {}
        parts = [details["method"]] if "method" in details else []
        parts += [form.format(details[one]) for one, form in _DETAILS.items() if one in details]
        if name in study.unscored:
            parts.append("not scored")
        else:
            parts += _extent(study, name, told=bool(parts))
        lines[name] = roster.label(name), "; ".join(map(str, parts))
    return lines


def _extent(study: Study, name: str, told: bool) -> list[str]:
    if study.table is None:
        rows, item = study.runs[name].answers, "item"
        kind = "replies" if name in study.replying_systems else "rankings"
    else:
        rows, item, kind = study.table[study.table["system"] == name], "item_id", "scores"
    n_items, n_all = study.coverage.at[name, "n_items"], len(study.key.items)
    share = counted(n_all, "item") if n_items == n_all else f"{n_items:,} of {n_all:,} items"
    parts = [] if told and n_items == n_all else [f"saved {kind} for {share}"]
    if (repeats := rows.groupby(item)["repeat"].nunique()).max() > 1:
        n_full = (repeats == repeats.max()).sum()
        some = f" of {counted(n_full, 'item')}" * bool(n_full < len(repeats))
        parts.append(f"{repeats.max()} repeats{some}")
    return parts
