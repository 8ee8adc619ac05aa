"""Which units mention which, and the tree in which they hang from the edited sentence."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from ...items import Item
from ..lexical import DEFINITE_PHRASE, cased_words, stop_words


class Tree:
    """The units that links reach from the edit, by reading position, nearest first."""

    def __init__(self, edited: int, links: Sequence[Iterable[int]]) -> None:
        self.edited = edited
        self.hops = {edited: 0}
        self.children: dict[int, list[int]] = {}
        steps = [(edited, edited)]
        for _, unit in steps:
            self.children[unit] = sorted({*links[unit]}.difference(self.hops))
            for child in self.children[unit]:
                self.hops[child] = self.hops[unit] + 1
                steps.append((unit, child))
        self.size, self.height = dict.fromkeys(self.hops, 1), dict.fromkeys(self.hops, 1)
        for parent, unit in reversed(steps[1:]):
            self.size[parent] += self.size[unit]
            self.height[parent] = max(self.height[parent], self.height[unit] + 1)

    def branch(self, top: int) -> list[int]:
        """A unit and all below it, nearest first."""
        queue = [top]
        for unit in queue:
            queue += self.children[unit]
        return queue


def _inverted(held: Iterable[Iterable[Any]]) -> dict[Any, list[int]]:
    holders: dict[Any, list[int]] = {}
    for unit, things in enumerate(held):
        for thing in things:
            holders.setdefault(thing, []).append(unit)
    return holders


@lru_cache(maxsize=2**16)
def _is_labelled(phrase: str) -> bool:
    label, noun = phrase.split(" ")
    return label[0].isupper() and noun.islower() and noun not in stop_words()


def named_in_text(texts: list[str], edited: int) -> Tree:
    """Units are linked by a shared name, which is the two words after "the".

    Where an item has names like "the North total", only those count. The edited sentence also
    leads to the units that share most of its capitalised words, which name its subject.
    """
    phrases = [*map(DEFINITE_PHRASE.findall, texts)]
    labelled = [[*filter(_is_labelled, found)] for found in phrases]
    names = labelled if any(labelled) else phrases
    holders = _inverted(names)

    capitalised = (word for word in cased_words(texts[edited]) if word[0].isupper())
    subject = {word for word in capitalised if word.lower() not in stop_words()}
    shared = [sum(map(text.__contains__, subject)) for text in texts]
    shared[edited] = 0
    most = max(*shared, 1)
    links = [[other for name in found for other in holders[name]] for found in names]
    links[edited] += (unit for unit, count in enumerate(shared) if count == most)
    return Tree(edited, links)


def rules_of(item: Item) -> list[tuple[str, list[int]]]:
    """Each unit's kind of rule and the positions of its inputs."""
    position = {unit.unit_id: at for at, unit in enumerate(item.units())}
    try:
        rules = [item.built["rules"].get(unit_id, {"op": ""}) for unit_id in position]
        return [(str(r["op"]), [position[one] for one in r.get("inputs", ())]) for r in rules]
    except (AttributeError, KeyError, TypeError):  # a damaged record fails a construction rule
        return [("", [])] * len(position)


def named_in_rules(rules: list[tuple[str, list[int]]], edited: int) -> Tree:
    """The true graph of mentions, which does not tell whether a change passes along it."""
    users = _inverted(inputs for _, inputs in rules)
    return Tree(edited, [users.get(unit, ()) for unit in range(len(rules))])
