"""The benchmark as a task of Inspect AI, which imports this module through an entry point."""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState, generate

from ...io import load
from ...io.inspect_logs import output_reply
from ...options import Scoring
from ...scoring import parse_response, score
from ..choosing import Partitions, chosen_items
from ..prompting import Prompter

_SUMMARY = [mean(), stderr(cluster="source_id")]


@task
def ripplekb(
    study: str | None = None,
    partitions: Partitions = None,
    items: int | None = None,
    prompt: str | None = None,
    budget: float | None = None,
    k: int | None = None,
    parser: str = Scoring.parser,
) -> Task:
    """Rank the statements that an edit makes stale. The options are those of run and score."""
    loaded, prompter = load(None if study is None else str(study), runs=[]), Prompter(prompt)
    samples = [
        Sample(
            prompter(item),
            id=item.item_id,
            target=item.affected_ids(),
            metadata={
                "partition": item.partition,
                "source_id": item.source,
                "ripplekb_seen": item.text_hash(),
            },
        )
        for item in chosen_items(loaded, "Running a model", partitions, items)
    ]
    return Task(
        dataset=MemoryDataset(samples, name=loaded.name),
        solver=generate(tool_calls="none"),
        scorer=closure(budget, k, parser),
        metadata=prompter.recorded,
        fail_on_error=False,
        score_on_error=True,  # a failed request scores zero, as in any run
    )


@scorer(metrics={"complete": _SUMMARY, "recall": _SUMMARY})
def closure(budget: float | None = None, k: int | None = None, parser: str = "strict") -> Scorer:
    """Complete-closure and recall of a reply, against the affected ids in the target."""
    scoring: dict[str, Any] = {"budget": budget, "k": k, "parser": parser}
    Scoring(**scoring)

    async def score_reply(state: TaskState, target: Target) -> Score:
        reply = output_reply(state.output)
        status = getattr(parse_response(reply.response or "", reply.failure), parser)
        if status:
            return Score(value={"complete": 0, "recall": 0}, explanation=status.name.lower())
        study = load({"item": target.target}, runs={"model": {"item": reply.response}})
        row = score(study, **scoring).iloc[0]
        value = {"complete": float(row["complete"]), "recall": float(row["recall"])}
        return Score(value=value, explanation=f"{row['n_found']} of {row['n_affected']} found")

    return score_reply
