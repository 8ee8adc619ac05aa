"""From files to per-item scores, against pytrec_eval and other evaluators."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytrec_eval

import ripplekb_analysis as rk
from benchmarks.timing import side_by_side
from tests.studies import random_study

N_RELEVANT = 20  # the same for every query, so that Recall@2G is every tool's Recall@40
TEXTS = {
    "ASCII": {},
    "non-ASCII": {"depot": "Dépôt Łódź 東京", "ascii_only": False},
    "non-ASCII escaped": {"depot": "Dépôt Łódź 東京"},
}


def write_trec(folder, n_queries, depth, shuffled=False):
    rng = np.random.default_rng(0)
    qrels, run = [], []
    for query in range(n_queries):
        documents = rng.choice(8_000_000, depth, replace=False)
        scores = np.cumsum(rng.uniform(0.001, 0.05, depth))[::-1]
        for rank, (document, score) in enumerate(zip(documents, scores, strict=True), 1):
            run.append(f"{query} Q0 D{document} {rank} {score:.6f} system\n")
        judged = rng.choice(documents[:100], 50, replace=False)
        qrels += [f"{query} 0 D{one} {int(at < N_RELEVANT)}\n" for at, one in enumerate(judged)]
    if shuffled:
        rng.shuffle(run)
    (folder / "qrels").write_text("".join(qrels))
    (folder / "run.txt").write_text("".join(run))
    return str(folder / "qrels"), str(folder / "run.txt")


def recall_at_2g(evaluator, run):
    return {item: 2 * row["Rprec_mult_2.00"] for item, row in evaluator.evaluate(run).items()}


def trec(work, qrels, run, goal=None):
    def with_pytrec_eval():
        with Path(qrels).open() as key, Path(run).open() as ranking:
            evaluator = pytrec_eval.RelevanceEvaluator(
                pytrec_eval.parse_qrel(key), {"Rprec_mult.2"}
            )
            return recall_at_2g(evaluator, pytrec_eval.parse_run(ranking))

    def with_ir_measures():
        import ir_measures

        files = ir_measures.read_trec_qrels(qrels), ir_measures.read_trec_run(run)
        rows = ir_measures.iter_calc([ir_measures.R @ (2 * N_RELEVANT)], *files)
        return {row.query_id: row.value for row in rows}

    def with_ranx():
        import ranx

        ranking, metric = ranx.Run.from_file(run, kind="trec"), f"recall@{2 * N_RELEVANT}"
        ranx.evaluate(ranx.Qrels.from_file(qrels, kind="trec"), ranking, metric)
        return ranking.scores[metric]

    peers = {"pytrec_eval": with_pytrec_eval}
    if goal:
        peers |= {"ir_measures": with_ir_measures, "ranx": with_ranx}
    ours, *theirs = side_by_side(work, lambda: rk.score(rk.load(qrels, run)), peers, goal)
    for recalls in theirs:
        np.testing.assert_allclose(ours["recall"], ours["item_id"].map(recalls))


def raw_responses(work, folder):
    def with_json():
        qrels, recalls = {}, []
        with (folder / "items.jsonl").open(encoding="utf-8") as lines:
            for item in map(json.loads, lines):  # these made-up edges all descend from the edit
                qrels[item["item_id"]] = {unit: 1 for edge in item["edges"] for unit in edge}
        evaluator = pytrec_eval.RelevanceEvaluator(qrels, {"Rprec_mult.2"})
        for path in sorted((folder / "runs").iterdir()):
            run = {}
            with path.open(encoding="utf-8") as lines:
                for line in map(json.loads, lines):
                    try:
                        entries = json.loads(line["response"])["ranking"]
                    except ValueError:
                        continue
                    run[line["item_id"]] = {e["unit_id"]: -at for at, e in enumerate(entries)}
            found = recall_at_2g(evaluator, run)
            recalls += [found.get(item, 0) for item in qrels]
        return recalls

    ours, theirs = side_by_side(
        f"36,000 raw responses to every column, {work}",
        lambda: rk.score(rk.load(folder)),
        {"json and pytrec_eval, recall alone": with_json},
        goal=2,
    )
    np.testing.assert_allclose(ours["recall"], theirs)


def main():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        trec("TREC, 1,000 queries × 1,000 lines", *write_trec(folder, 1000, 1000), goal=5)
        trec("TREC, the same lines shuffled", *write_trec(folder, 1000, 1000, shuffled=True))
        trec("TREC, 10,000 queries × 100 lines", *write_trec(folder, 10_000, 100))
        trec("TREC, 50 queries × 1,000 lines", *write_trec(folder, 50, 1000))
        for work, text in TEXTS.items():
            raw_responses(work, random_study(folder / work, n_items=1500, n_systems=24, **text))


if __name__ == "__main__":
    main()
