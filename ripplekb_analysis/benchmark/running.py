"""Running a baseline, a scripted control or a user's function over a study's items."""

from collections.abc import Callable, Iterable, Mapping, Set
from functools import partial
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

from ..errors import InputError, unknown_name
from ..io.progress import with_progress
from ..items import Answer, Item
from ..options import check_seed
from ..scoring import parse_run
from ..study import Study, check_study
from . import rankers
from .chaining import chain
from .choosing import Partitions, chosen_items
from .controls import CONTROLS, perfect_ranking
from .publishing import SavedRun, publish, study_to_run
from .rankers import EMBEDDING_MODEL, RERANK_DEPTH, Ranker
from .view import item_view

RERANK = "bm25-rerank"
BASELINES = {
    "random": ("Random ordering", "a seeded shuffle of each item's units"),
    "bm25": ("BM25 on the edit", "BM25 of each unit for the edit's description, within the item"),
    RERANK: (
        "BM25 + embedding rerank",
        f"BM25's first {RERANK_DEPTH} units, by cosine similarity to the edit's description",
    ),
    "iterative": ("Iterative BM25", "BM25, with each retrieved sentence added to the query"),
    "pagerank": ("Personalised PageRank", "a walk over sentences and names, from the edit's names"),
    "chain": ("Chain expansion", "follows shared phrases and arithmetic from the edit, hop by hop"),
}
SYSTEMS = (*BASELINES, *CONTROLS)
_RANKERS = {
    "random": rankers.random_order,
    "bm25": rankers.bm25,
    "iterative": rankers.iterative,
    "pagerank": rankers.pagerank,
    "chain": chain,
}


def run(
    study: Study | str | PathLike[str],
    system: str | Ranker,
    *,
    name: str | None = None,
    partitions: Partitions = None,
    items: int | None = None,
    seed: int = 0,
    embedding_model: str | None = None,
    overwrite: bool = False,
) -> Path:
    """Rank every item of a study, and save the run in the study's folder.

    Parameters
    ----------
    study : path or Study
        A study folder. Of a selection, only the selected items are ranked.
    system : str or callable
        ``random``, ``bm25``, ``bm25-rerank``, ``iterative``, ``pagerank``, ``chain``,
        ``scripted-no-edit``, ``scripted-fenced`` or ``scripted-miscopy``; or a function that takes
        an ``ItemView`` and returns unit ids, best first. A string is kept as a raw response.
    name : str, optional
        The name of the run; by default that of the system or function.
    partitions : str or list of str, optional
        Rank only these partitions.
    items : int, optional
        Rank only a random sample of this many items, the same for every system. A later call
        with other items extends the run.
    seed : int
        Sets the random order, by which the built-in systems also break ties.
    embedding_model : str, optional
        For ``bm25-rerank``, the name or folder of a Sentence Transformers model.
    overwrite : bool
        Replace a run of the same name, which is kept under ``replaced/``.

    Returns
    -------
    Path
        The run's file. ``study.toml`` records how it was made.
    """
    loaded, folder = study_to_run(study, "Running a system")
    check_seed(seed)
    if not callable(system) and system not in SYSTEMS:
        raise unknown_name("system", system, [*SYSTEMS, "or a function of your own"])
    if embedding_model is not None and system != RERANK:
        raise InputError(f"embedding_model applies only to {RERANK}")
    embedding_model = embedding_model or EMBEDDING_MODEL
    name = _own_name(system) if name is None else name
    saved = SavedRun(folder, name)
    made = _how_made(system, seed, embedding_model)
    if name != system:
        refuse_built_in_name(name)
        made.pop("label", None)

    wanted = {item.item_id for item in chosen_items(loaded, "Running", partitions, items)}
    earlier = {item_id for item_id, _ in saved.lines}
    is_as_before = saved.is_of(made) and saved.details.get("seed") == made.get("seed")
    if not overwrite and earlier and is_as_before and wanted - earlier:
        # Ranked again, so that a function edited since the pilot gives no mixed run.
        wanted, overwrite = wanted | earlier, True
    if not overwrite:
        saved.require_absent()
    chosen = [item for item in loaded.whole.items if item.item_id in wanted]
    answer = _answerer(system, seed, embedding_model)
    answers = [*map(answer, with_progress(chosen, "Ranking"))]
    return publish(loaded, name, answers, made, overwrite=overwrite)


def with_ranker(study: Study, ranker: Ranker, *, name: str | None = None) -> Study:
    """The study with one more system, ranked in memory; nothing is written.

    The ranker takes an ``ItemView`` and returns unit ids, best first. The system's name is the
    function's by default.
    """
    check_study(study)
    study.require_items("Running a ranker")
    if not callable(ranker):
        raise InputError(f"the ranker must be a function, not {ranker!r}")
    name = _own_name(ranker) if name is None else name
    if name in study.system_info:
        raise InputError(f"the study has a system named {name!r}; choose another name")
    answers = (_ask(ranker, item) for item in with_progress(study.items, "Ranking"))
    return study.with_runs({**study.runs, name: parse_run(study.key, enumerate(answers, 1))})


def refuse_built_in_name(name: str) -> None:
    """Keep another run from passing for a baseline or a control."""
    if name in SYSTEMS:
        raise InputError(f"{name!r} is the name of a built-in system; give this run another")


def _own_name(system: str | Ranker) -> str:
    name = system if isinstance(system, str) else getattr(system, "__name__", "<unnamed>")
    if name.startswith("<"):
        raise InputError("this ranker has no name of its own; give the run one")
    return name


def _how_made(system: str | Ranker, seed: int, embedding_model: str) -> dict[str, Any]:
    if callable(system):
        named = system if hasattr(system, "__qualname__") else type(system)
        return {"function": f"{named.__module__}:{named.__qualname__}"}
    made: dict[str, Any] = {"system": system, "seed": int(seed)}
    if system in CONTROLS:
        label, fault, _ = CONTROLS[system]
        method = f"the answer key's own ranking, but {fault}"
        return {"label": label, "scripted": True, "method": method} | made
    label, method = BASELINES[system]
    if system != "random":
        made["bm25s_version"] = version("bm25s")
    if system == RERANK:
        made["embedding_model"] = embedding_model
    return {"label": label, "method": method} | made


def _answerer(system: str | Ranker, seed: int, embedding_model: str) -> Callable[[Item], Answer]:
    if callable(system):
        return partial(_ask, system)
    if system in CONTROLS:
        reply = CONTROLS[system].reply
        return lambda item: Answer(item.item_id, response=reply(perfect_ranking(item, seed)))
    if system == RERANK:
        return partial(_ask, rankers.reranker(embedding_model, seed))
    return partial(_ask, partial(_RANKERS[system], seed=seed))


def _ask(ranker: Ranker, item: Item) -> Answer:
    view = item_view(item)
    try:
        returned = ranker(view)
    except Exception as error:
        error.add_note(f"The ranker failed on item {item.item_id!r}.")
        raise
    if isinstance(returned, str):
        return Answer(item.item_id, response=returned)

    # A set has no order, and the order of a mapping is not that of its scores.
    if isinstance(returned, Iterable) and not isinstance(returned, Set | Mapping):
        ids = list(returned)
        known = {unit.unit_id for unit in view.units}
        if all(isinstance(one, str) for one in ids) and (not ids or known.intersection(ids)):
            return Answer(item.item_id, ranking=list(map(str, ids)))
        returned = ids
    raise InputError(
        f"for item {item.item_id!r} the ranker returned {repr(returned)[:60]}; "
        "return a list of the units' unit_id, best first"
    )
