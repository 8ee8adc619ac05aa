"""Running a model behind an OpenAI-compatible server, from the first request to the saved run."""

import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...io.providers import MAX_REPEATS
from ...io.runs import check_run_name
from ...options import check_between, check_whole_number
from ...study import Study
from ..choosing import Partitions, chosen_items
from ..prompting import Prompter, PromptFile
from ..publishing import SavedRun, publish, study_to_run
from ..running import refuse_built_in_name
from .collecting import collect
from .generation import Generation
from .journal import Journal, Request, open_journal
from .server import Server


def run_model(
    study: Study | str | PathLike[str],
    name: str,
    *,
    model: str | None = None,
    base_url: str | None = None,
    partitions: Partitions = None,
    items: int | None = None,
    prompt: PromptFile = None,
    repeats: int = 1,
    max_tokens: int | None = None,
    temperature: float | None = None,
    extra_body: Mapping[str, Any] | None = None,
    concurrency: int = 4,
    timeout: float = 600,
    retries: int = 4,
    api_key_env: str | None = None,
    overwrite: bool = False,
    info: Mapping[str, Any] | None = None,
) -> Path:
    """Ask a model for every item's ranking, and save the run in the study's folder.

    Each reply goes to ``journals/<name>.jsonl`` as it arrives, and the run appears whole at the
    end. The same call again asks only for what is lacking or has failed. A request that keeps
    failing has the status ``provider_error``. Needs the ``models`` extra.

    Parameters
    ----------
    study : path or Study
        A study folder. Of a selection, only the selected items are asked.
    name : str
        The name of the run.
    model, base_url : str
        The model, and the address of an OpenAI-compatible server. Neither has a default.
    partitions, items : optional
        Ask only these partitions, or a random sample of this many items, as for ``run``.
    prompt : path, optional
        A Jinja template to use in place of the standard prompt.
    repeats : int
        How often to ask each item. A finished run may be extended with more, or more items.
    max_tokens, temperature : optional
        The server's defaults if not given.
    extra_body : dict, optional
        Further fields for every request, such as ``{"top_p": 0.9}``.
    concurrency : int
        How many requests are open at a time.
    timeout : float
        Seconds to wait for the whole of one reply.
    retries : int
        Further tries after a rate limit, a server error, a time-out or a dropped connection.
    api_key_env : str, optional
        The environment variable that holds the key. The default, ``OPENAI_API_KEY``, is sent
        only to OpenAI and to servers on this machine.
    overwrite : bool
        Replace a run of the same name, which is kept under ``replaced/``, and set aside a
        journal that is finished or was made with other settings.
    info : dict, optional
        More to note in ``study.toml``, such as ``label`` or ``post_hoc``.

    Returns
    -------
    Path
        The run's file. ``study.toml`` records the settings.
    """
    generation = Generation(model, max_tokens, temperature, extra_body)
    check_whole_number("repeats", repeats, 1, MAX_REPEATS)
    check_whole_number("concurrency", concurrency, 1, 1000)
    check_whole_number("retries", retries, 0, 100)
    check_between("timeout", timeout, 0, 10**6)
    refuse_built_in_name(name)
    server = Server(base_url, generation, api_key_env, timeout, retries)
    loaded, folder = study_to_run(study, "Running a model")
    check_run_name(folder, name, overwrite=True)
    prompter = Prompter(prompt)
    prompts = {item.item_id: prompter(item) for item in loaded.whole.items}
    chosen = [item.item_id for item in chosen_items(loaded, "Running", partitions, items)]
    requests = [(item_id, repeat) for item_id in chosen for repeat in range(repeats)]
    settings = {"model": model, "base_url": server.base_url} | generation.recorded
    if prompter.recorded:
        settings["prompt_sha256"] = prompter.recorded["prompt_sha256"]

    with open_journal(folder / "journals" / f"{name}.jsonl") as journal:
        # A journal from release 0.1 has the hash of the selected items' prompts only.
        digest = _digest({item_id: prompts[item_id] for item_id in chosen})
        is_older = (journal.settings or {}).get("prompts_sha256") == digest
        settings["prompts_sha256"] = digest if is_older else _digest(prompts)
        earlier = _start_or_resume(journal, settings, requests, SavedRun(folder, name), overwrite)
        problem = collect(server, journal, prompts, requests, concurrency)
        place = {item_id: at for at, item_id in enumerate(prompts)}
        whole = sorted([*(earlier or ()), *requests], key=lambda one: (place[one[0]], one[1]))
        made = {**(info or {}), **settings, **prompter.recorded}
        made["served_model"] = ", ".join(sorted(journal.served_models - {model})) or None
        made["repeats"] = max(repeat for _, repeat in whole) + 1
        answers = [*map(journal.answer, whole)]
        path = publish(
            loaded, name, answers, made, overwrite=overwrite, resumed=earlier is not None
        )
    if failed := sum(request not in journal.replies for request in requests):
        logging.getLogger(__name__).warning(
            f"{failed:,} of {len(requests):,} requests failed (last: {problem}) and score zero as "
            "provider_error. Give the same command again to retry only those."
        )
    return path


def _digest(prompts: Mapping[str, str]) -> str:
    return hashlib.sha256("".join(map(json.dumps, sorted(prompts.items()))).encode()).hexdigest()


def _start_or_resume(
    journal: Journal,
    settings: Mapping[str, Any],
    requests: Sequence[Request],
    saved: SavedRun,
    overwrite: bool,
) -> list[Request] | None:
    """Ready the journal. If the saved run goes on, give its other requests."""
    differences = journal.differences(settings)
    if differences and not overwrite:
        raise InputError(
            f"one run cannot mix settings: {'; '.join(differences)}. Restore them, choose "
            "another name, or overwrite the run",
            journal.path,
        )
    chosen = {item_id for item_id, _ in requests}
    # A command that adds items also keeps a pilot's further repeats.
    grows, asked = chosen - {item_id for item_id, _ in saved.lines}, set(requests)
    earlier = [one for one in saved.lines if one not in asked and (grows or one[0] not in chosen)]
    is_published = saved.is_within([*map(journal.answer, [*earlier, *requests])])
    if not (overwrite or is_published):
        saved.require_absent()
    is_finished = is_published and all(request in journal.replies for request in requests)
    if journal.settings != settings or (overwrite and is_finished):
        journal.start(settings)
        return None
    return earlier if is_published else None
