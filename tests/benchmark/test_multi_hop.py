import numpy as np
import pytest

import ripplekb_analysis as rk
from ripplekb_analysis.benchmark import rankers
from ripplekb_analysis.benchmark.lexical import bm25_scores, content_words
from ripplekb_analysis.benchmark.view import DocumentView, ItemView, UnitView


def view_of(description, *texts):
    units = tuple(UnitView(str(at), text) for at, text in enumerate(texts))
    return ItemView(description, "", "", (DocumentView("", units),))


@pytest.mark.parametrize("ranker", [rankers.iterative, rankers.pagerank])
@pytest.mark.parametrize("seed", range(3))
def test_a_sentence_two_hops_away_comes_before_unrelated_ones(ranker, seed):
    view = view_of(
        "Stock at Norwich changes.",
        "Stock at Norwich is 5.",
        "Twice that at Norwich is the road grant.",
        "Half of the road grant goes unspent.",
        "Buses leave from Leeds.",
        "Nothing opens early.",
    )
    ranking = ranker(view, seed)
    assert (set(ranking[:2]), ranking[2]) == ({"0", "1"}, "2")


@pytest.mark.parametrize("ranker", [rankers.iterative, rankers.pagerank])
@pytest.mark.parametrize("texts", [(), ("",), ("", "the"), ("x y", "Z")])
def test_every_unit_is_ranked_once_whatever_the_text(ranker, texts):
    assert sorted(ranker(view_of("?", *texts))) == [str(at) for at in range(len(texts))]


def test_iterative_is_bm25_asked_again_with_the_longer_query():
    for item in rk.load(runs=[]).items[:3]:
        view = rk.benchmark.item_view(item)
        sentences = {unit.unit_id: content_words(unit.text) for unit in view.units}
        query, left = content_words(view.description), set(sentences)
        for unit_id in rankers.iterative(view):
            scores = dict(zip(sentences, bm25_scores(query, [*sentences.values()]), strict=True))
            assert np.isclose(scores[unit_id], max(scores[other] for other in left))
            query += sentences[unit_id]
            left.remove(unit_id)
