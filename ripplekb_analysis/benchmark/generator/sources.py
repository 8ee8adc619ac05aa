"""Choosing the facts that start items, and assigning them to partitions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil
from random import Random

from ...items import PARTITIONS
from .facts import Fact
from .names import short_name


def usable_facts(facts: Iterable[Fact], seed: int) -> list[Fact]:
    """Facts that share no record and no subject, best first, whatever order they came in.

    Supporting paragraphs go first. Within each tier the rarer measures go first, so that the
    commonest one fills only the places that are left.
    """
    candidates = sorted(set(facts))
    Random(f"{seed} facts").shuffle(candidates)
    distinct = {(fact.measure, fact.subject) for fact in candidates}
    commonness = Counter(measure for measure, _ in distinct)
    # A subject found in few records chooses before one that has others to fall back on.
    choices = Counter(fact.subject for fact in candidates)
    candidates.sort(key=lambda f: (not f.supporting, commonness[f.measure], choices[f.subject]))
    usable, records, subjects = [], set(), set()
    for fact in candidates:
        subject = short_name(fact.subject).casefold().removeprefix("the ")
        if fact.source_id not in records and subject not in subjects:
            usable.append(fact)
            records.add(fact.source_id)
            subjects.add(subject)
    return usable


def balanced(facts: Sequence[Fact], count: int, max_share: float) -> list[Fact]:
    """The first ``count`` facts that leave no measure above its share, or as many as there are."""
    if len({fact.measure for fact in facts}) * max_share < 1:
        return list(facts[:count])  # no choice among so few measures could keep to the share
    sizes = Counter(fact.measure for fact in facts).values()
    for total in range(min(count, len(facts)), 0, -1):
        # A handful of items cannot be split finely enough, and may go a little over.
        most = max(int(total * max_share + 1e-9), ceil(total / ceil(1 / max_share)))
        if sum(min(size, most) for size in sizes) >= total:
            break
    taken: Counter[str] = Counter()
    chosen = []
    for fact in facts:
        taken[fact.measure] += 1
        if taken[fact.measure] <= most:
            chosen.append(fact)
    return chosen[:total]


def partitioned(facts: Sequence[Fact], seed: int) -> list[tuple[Fact, str]]:
    """The facts in item order, with a fifth each in development and selection."""
    shuffled = Random(f"{seed} partitions").sample(sorted(facts), len(facts))
    fifth = round(len(facts) / 5)
    sizes = (fifth, fifth, len(facts) - 2 * fifth)
    names = [name for name, size in zip(PARTITIONS, sizes, strict=True) for _ in range(size)]
    return list(zip(shuffled, names, strict=True))
