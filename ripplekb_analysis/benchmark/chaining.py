"""The ``chain`` baseline: expanding from the edit hop by hop, by names and arithmetic.

It knows English capitals, articles and school arithmetic, and no phrase of any generator.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, product
from typing import NamedTuple

import numpy as np

from .lexical import bm25_scores, cased_words, content_words, words
from .rankers import best_first, shuffled
from .view import ItemView

# How likely a change is to pass along each kind of link. A path counts as their product.
COMPUTED_FROM = 0.95
MENTIONS_RESULT = 0.6
SAME_SUM = 0.3
SHARES_TERM = 0.25
SHARES_NAME = 0.1
SHARES_WORDS = 0.1

# Punctuation is kept, because it ends a name.
_WORD_OR_MARK = re.compile(r"\w+|\S")
_PLAIN_NUMBER = re.compile(r"\d{1,15}(\.\d{1,15})?")


class Sentence(NamedTuple):
    """``terms`` are its names, each with its noun if it has one, as in "the North total"."""

    words: list[str]
    names: set[str]
    terms: set[str]
    numbers: list[str]


def chain(view: ItemView, seed: int = 0) -> list[str]:
    """Rank each unit by the strongest path to it from the sentence that the edit describes."""
    units = shuffled(view, seed)
    sentences = _read([unit.text for unit in units], view)
    similarity = bm25_scores(content_words(view.description), [one.words for one in sentences])
    old = set(words(view.old))
    likeness = similarity / (1 + similarity.max()) + [old <= {*one.words} for one in sentences]

    links = _links(sentences)
    reach = likeness / 1000
    reach[likeness.argmax()] = 1
    while ((further := (reach[:, None] * links).max(axis=0)) > reach).any():
        reach = np.maximum(reach, further)
    return [unit.unit_id for unit in best_first(units, reach)]


def _read(texts: Sequence[str], view: ItemView) -> list[Sentence]:
    # A first word is a name only if it is also capitalised inside some sentence.
    inner = {word for text in (*texts, view.description) for word in cased_words(text)[1:]}
    inner.discard("The")
    mentions = [list(_mentions(text, inner)) for text in texts]
    # A name that stands without a noun anywhere needs none: what follows it elsewhere is a verb.
    complete = {name for found in mentions for name, noun in found if not noun}
    # The edit's other numbers belong to a name, as in "season 8".
    labels = {*words(view.description)} - {*words(f"{view.old} {view.new}")} if view.old else set()
    return [
        Sentence(
            content_words(text),
            {name for name, _ in found},
            {name if name in complete else f"{name} {noun}" for name, noun in found},
            [word for word in words(text) if _PLAIN_NUMBER.fullmatch(word) and word not in labels],
        )
        for text, found in zip(texts, mentions, strict=True)
    ]


def _mentions(text: str, inner: set[str]) -> Iterator[tuple[str, str]]:
    """Each run of capitalised words, with the word after it if "the" makes that its noun."""
    tokens = _WORD_OR_MARK.findall(text)
    in_name = [word[0].isupper() and word in inner for word in tokens]
    for at in range(1, len(tokens) - 1):
        in_name[at] |= tokens[at] == "of" and in_name[at - 1] and in_name[at + 1]
    start = 0
    for named, run in groupby(in_name):
        end = start + len(list(run))
        if named:
            has_article = start > 0 and tokens[start - 1].lower() == "the"
            following = "".join(tokens[end : end + 1]) if has_article else ""
            yield " ".join(tokens[start:end]), "".join(content_words(following))
        start = end


def _links(sentences: Sequence[Sentence]) -> np.ndarray:
    """The strength of the link from each sentence to each other one."""
    inputs = [_inputs(sentence, sentences) for sentence in sentences]
    spread = Counter(word for sentence in sentences for word in set(sentence.words))
    vocabularies = [set(sentence.words) for sentence in sentences]
    links = np.zeros((len(sentences),) * 2)
    for source, sentence in enumerate(sentences):
        # What a sentence defines is what it names beyond its inputs.
        defined = sentence.terms.difference(*(sentences[one].terms for one in inputs[source]))
        for target, other in enumerate(sentences):
            if source in inputs[target]:
                links[source, target] = COMPUTED_FROM
            elif not inputs[target] and sentence.terms & other.terms:
                follows = defined & other.terms and target not in inputs[source]
                links[source, target] = MENTIONS_RESULT if follows else SHARES_TERM
            else:
                rarity = sum(
                    1 / spread[word] for word in vocabularies[source] & vocabularies[target]
                )
                shares_name = bool(sentence.names & other.names)
                links[source, target] = SHARES_NAME * shares_name + SHARES_WORDS * min(rarity, 1)
    for group in _sums([at for at in range(len(sentences)) if not inputs[at]], sentences):
        block = np.ix_(group, group)
        links[block] = np.maximum(links[block], SAME_SUM)
    return links


def _inputs(sentence: Sentence, sentences: Sequence[Sentence]) -> set[int]:
    """The sentences that share a term with this one and whose numbers yield one of its own."""
    linked = [
        at
        for at, other in enumerate(sentences)
        if other is not sentence and other.terms & sentence.terms
    ]
    found: set[int] = set()
    for place, result in enumerate(sentence.numbers):
        constants = sentence.numbers[:place] + sentence.numbers[place + 1 :]
        found.update(at for at in linked if _yields(sentences[at].numbers, constants, result))
    if found:
        return found
    for one, other in combinations(linked, 2):
        first, second = sentences[one], sentences[other]
        # Two inputs are named by different terms, and neither names all that this sentence does.
        named = first.terms & sentence.terms, second.terms & sentence.terms
        if named[0] == named[1] or sentence.terms in named:
            continue
        if any(_yields(first.numbers, second.numbers, result) for result in sentence.numbers):
            found |= {one, other}
    return found


def _yields(firsts: Sequence[str], seconds: Sequence[str], result: str) -> bool:
    """Whether one operation on a number from each list gives the result, as it is rounded."""
    wanted, slack = float(result), 0.5001 / 10 ** len(result.partition(".")[2])
    for a, b in product(map(float, firsts), map(float, seconds)):
        values = [a + b, abs(a - b), a * b, a * b / 100]
        if a and b:
            values += [a / b, b / a, 100 * a / b, 100 * b / a]
        if any(abs(value - wanted) <= slack for value in values):
            return True
    return False


def _sums(unexplained: Sequence[int], sentences: Sequence[Sentence]) -> Iterator[tuple[int, ...]]:
    """Three sentences whose numbers make an exact sum, for totals that do not name their parts."""
    holder = {float(number): at for at in unexplained for number in sentences[at].numbers}
    for (a, first), (b, second) in combinations(holder.items(), 2):
        total = holder.get(round(a + b, 9))
        if total is not None and len({first, second, total}) == 3:
            yield first, second, total
