"""The simple baselines. A ranker takes an ``ItemView`` and gives unit ids, best first."""

import re
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256

import numpy as np

from ..errors import InputError, missing_extra
from .lexical import DEFINITE_PHRASE, bm25_scores, bm25_table, cased_words, content_words
from .view import ItemView, UnitView

Ranker = Callable[[ItemView], Iterable[str] | str]

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
RERANK_DEPTH = 20
PAGERANK_DAMPING = 0.5
_NAME = re.compile(rf"{DEFINITE_PHRASE.pattern}|\b([A-ZÀ-Þ]\w*(?: [A-ZÀ-Þ]\w*)*)")


def shuffled(view: ItemView, seed: int) -> list[UnitView]:
    """The units in a random order that depends on nothing but the seed and this item.

    Every baseline breaks its ties by this order, so none gains from a leak in ids or positions.
    """

    def draw(unit: UnitView) -> bytes:
        return sha256(f"{seed}\n{view.description}\n{unit.unit_id}\n{unit.text}".encode()).digest()

    return sorted(view.units, key=draw)


def best_first(units: Sequence[UnitView], scores: np.ndarray) -> list[UnitView]:
    """The units by falling score; tied ones keep their order."""
    return [units[index] for index in np.argsort(-scores, kind="stable")]


def random_order(view: ItemView, seed: int = 0) -> list[str]:
    """Rank at random."""
    return [unit.unit_id for unit in shuffled(view, seed)]


def by_bm25(view: ItemView, seed: int) -> list[UnitView]:
    """The units by their BM25 score for the edit's description."""
    units = shuffled(view, seed)
    sentences = [content_words(unit.text) for unit in units]
    return best_first(units, bm25_scores(content_words(view.description), sentences))


def bm25(view: ItemView, seed: int = 0) -> list[str]:
    """Rank by BM25, with the edit as the query and the item's units as the corpus."""
    return [unit.unit_id for unit in by_bm25(view, seed)]


def iterative(view: ItemView, seed: int = 0) -> list[str]:
    """Retrieve by BM25 one sentence at a time, and add each to the query."""
    units = shuffled(view, seed)
    sentences = [content_words(unit.text) for unit in units]
    # A query's scores are the sum of its parts' scores.
    scores, *added = bm25_table([content_words(view.description), *sentences], sentences)
    ranking = []
    for _ in units:
        best = scores.round(6).argmax()
        ranking.append(units[best].unit_id)
        scores = scores + added[best]
        scores[best] = -np.inf
    return ranking


def pagerank(view: ItemView, seed: int = 0) -> list[str]:
    """Rank by PageRank over sentences and the names in them, restarting at the edit's names."""
    import networkx as nx

    units = shuffled(view, seed)
    *names, wanted = _names([*(unit.text for unit in units), view.description])
    graph = nx.empty_graph(len(units))
    graph.add_edges_from((at, name) for at, found in enumerate(names) for name in found)
    # A name that few sentences hold says more about where to start.
    restart = {name: 1 / graph.degree[name] for name in wanted if name in graph} or None
    mass = nx.pagerank(graph, PAGERANK_DAMPING, restart, tol=1e-12)
    scores = np.array([mass[at] for at in range(len(units))]).round(8)
    return [unit.unit_id for unit in best_first(units, scores)]


def _names(texts: Sequence[str]) -> list[list[str]]:
    """Each text's runs of capitalised words, and its pairs of content words after "the"."""
    # A first word is a name only if it is also capitalised inside some sentence.
    inner = {word for text in texts for word in cased_words(text)[1:]}

    def name(phrase: str, capitals: str) -> str:
        if len(content_words(phrase)) == 2:
            return phrase
        return " ".join(w for w in (phrase or capitals).split() if w[0].isupper() and w in inner)

    found = ([name(*groups) for groups in _NAME.findall(text)] for text in texts)
    return [[one for one in names if content_words(one)] for names in found]


def reranker(embedding_model: str = EMBEDDING_MODEL, seed: int = 0) -> Ranker:
    """A ranker that orders BM25's best candidates by their cosine similarity to the edit."""
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise missing_extra("embeddings", "bm25-rerank") from None
    try:
        model = SentenceTransformer(embedding_model)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"cannot load the embedding model {embedding_model!r}: {cause}") from None

    def rerank(view: ItemView) -> list[str]:
        units = by_bm25(view, seed)
        head, tail = units[:RERANK_DEPTH], units[RERANK_DEPTH:]
        texts = [view.description, *(unit.text for unit in head)]
        vectors = np.asarray(model.encode(texts, normalize_embeddings=True))
        return [unit.unit_id for unit in best_first(head, vectors[1:] @ vectors[0]) + tail]

    return rerank
