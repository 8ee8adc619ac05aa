"""Sending many requests at once, and knowing when to give up."""

import asyncio
from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import wait

from tqdm import tqdm

from ...errors import InputError
from .journal import Entry, Journal, Request
from .server import Server

MAX_FAILURES_IN_A_ROW = 10
_GRACE_SECONDS = 5  # after Ctrl-C, for replies that are on their way
_HOPELESS = {
    401: "the server refused the key; put it in an environment variable and name that with "
    "--api-key-env",
    404: "check the model's name, and the address, which usually ends in /v1",
}


def collect(
    server: Server,
    journal: Journal,
    prompts: Mapping[str, str],
    requests: Sequence[Request],
    concurrency: int,
) -> str:
    """Ask for each reply that the journal lacks, and give the last problem met, if any."""
    from anyio.from_thread import start_blocking_portal

    pending = [request for request in requests if request not in journal.replies]
    waiting = deque(sorted(pending, key=lambda request: request in journal.failures))
    # Requests that the server has turned down before say nothing of its health now.
    known_bad = {one for one, last in journal.failures.items() if last.status not in (None, 429)}
    problem, in_a_row, errors = "", 0, list[Exception]()

    async def work() -> None:
        nonlocal problem, in_a_row
        while waiting and not errors:
            request = waiting.popleft()
            try:
                outcome = await server.ask(prompts[request[0]])
                journal.record(Entry(*request, outcome.status, outcome.body, outcome.problem))
                problem = outcome.problem or problem
                in_a_row = in_a_row + (request not in known_bad) if outcome.problem else 0
                if outcome.status in _HOPELESS:
                    raise InputError(f"{problem}: {_HOPELESS[outcome.status]}")
                if in_a_row == MAX_FAILURES_IN_A_ROW:
                    raise _gave_up(f"{in_a_row} requests in a row failed", problem, journal)
                bar.update()
            except Exception as error:  # the others still save the replies that they await
                errors.append(error)

    async def work_together() -> None:
        async with server.client:
            await asyncio.gather(*(work() for _ in range(concurrency)))

    done = len(requests) - len(pending)
    bar = tqdm(desc="Asking", total=len(requests), initial=done, unit=" replies")
    # The portal's loop has a thread of its own, since a notebook already runs one in this.
    with bar, start_blocking_portal() as portal:
        working = portal.start_task_soon(work_together)
        try:
            working.result()
        except KeyboardInterrupt:
            waiting.clear()
            wait([working], _GRACE_SECONDS)
            raise
    if errors:
        raise errors[0]
    if not journal.replies.keys() & set(requests):
        raise _gave_up("every request failed", problem, journal)
    return problem


def _gave_up(why: str, problem: str, journal: Journal) -> InputError:
    return InputError(
        f"{why} (last: {problem}); check the server, then give the same command again to go on "
        f"from the {len(journal.replies):,} replies saved",
        journal.path,
    )
