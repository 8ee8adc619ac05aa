"""From a million-entry run, as JSON or as a mapping in memory, to scores, against ranx."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import ripplekb_analysis as rk
from benchmarks.timing import side_by_side

N_RELEVANT = 20  # the same for every query, so that Recall@2G is Recall@40


def mappings(n_queries, depth, best_first):
    rng, qrels, run = np.random.default_rng(0), {}, {}
    for query in map(str, range(n_queries)):
        documents = [f"D{one}" for one in rng.choice(8_000_000, depth, replace=False)]
        entries = list(zip(documents, np.sort(rng.random(depth))[::-1].tolist(), strict=True))
        qrels[query] = {documents[at]: 1 for at in rng.choice(100, N_RELEVANT, replace=False)}
        run[query] = dict(entries if best_first else sorted(entries))
    return qrels, run


def against_ranx(work, qrels, run, goal):
    import ranx

    def with_ranx():
        key, ranking = (
            kind.from_file(given) if isinstance(given, str) else kind(given)
            for kind, given in ((ranx.Qrels, qrels), (ranx.Run, run))
        )
        ranx.evaluate(key, ranking, metric := f"recall@{2 * N_RELEVANT}")
        return ranking.scores[metric]

    ours, theirs = side_by_side(
        work, lambda: rk.score(rk.load(qrels, {"system": run})), {"ranx, warm": with_ranx}, goal
    )
    np.testing.assert_allclose(ours["recall"], ours["item_id"].map(theirs))


def main():
    for order, best_first in (("best first", True), ("in no order", False)):
        given = mappings(1000, 1000, best_first)
        against_ranx(f"A mapping of a million entries, {order}", *given, goal=2)
        with TemporaryDirectory() as folder:
            paths = [Path(folder, name) for name in ("qrels.json", "run.json")]
            for path, mapping in zip(paths, given, strict=True):
                path.write_text(json.dumps(mapping))
            against_ranx(f"JSON of a million entries, {order}", *map(str, paths), goal=2)


if __name__ == "__main__":
    main()
