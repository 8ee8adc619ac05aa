"""Sending many requests at once, and knowing when to give up."""

from collections import deque
from collections.abc import Mapping, Sequence
from queue import SimpleQueue
from threading import Event, Thread
from time import monotonic

from tqdm import tqdm

from ...errors import InputError
from .journal import Entry, Journal, Request
from .server import Outcome, Server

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
    pending = [request for request in requests if request not in journal.replies]
    waiting = deque(sorted(pending, key=lambda request: request in journal.failures))
    # Requests that the server has turned down before say nothing of its health now.
    known_bad = {one for one, last in journal.failures.items() if last.status not in (None, 429)}
    finished: SimpleQueue[tuple[Request, Outcome] | BaseException] = SimpleQueue()
    stop = Event()

    def work() -> None:
        while not stop.is_set():
            try:
                request = waiting.popleft()
            except IndexError:
                return
            try:
                outcome = server.ask(prompts[request[0]])
                journal.record(Entry(*request, outcome.status, outcome.body, outcome.problem))
            except BaseException as error:
                finished.put(error)
                return
            if outcome.status in _HOPELESS:
                stop.set()
            finished.put((request, outcome))

    # Daemon threads, unlike an executor's, do not hold up the exit after Ctrl-C.
    workers = [Thread(target=work, daemon=True) for _ in range(min(concurrency, len(pending)))]
    problem, in_a_row, grace = "", 0, None
    done = len(requests) - len(pending)
    try:
        for worker in workers:
            worker.start()
        with tqdm(desc="Asking", total=len(requests), initial=done, unit=" replies") as bar:
            for _ in pending:
                if isinstance(result := finished.get(), BaseException):
                    raise result
                request, outcome = result
                problem = outcome.problem or problem
                in_a_row = in_a_row + (request not in known_bad) if outcome.problem else 0
                if outcome.status in _HOPELESS:
                    raise InputError(f"{problem}: {_HOPELESS[outcome.status]}")
                if in_a_row == MAX_FAILURES_IN_A_ROW:
                    raise gave_up(f"{in_a_row} requests in a row failed", problem, journal)
                bar.update()
    except KeyboardInterrupt:
        grace = monotonic() + _GRACE_SECONDS
        raise
    finally:
        stop.set()
        for worker in filter(Thread.is_alive, workers):
            worker.join(grace and max(grace - monotonic(), 0))
    return problem


def gave_up(why: str, problem: str, journal: Journal) -> InputError:
    """The error for a run that stops unpublished."""
    return InputError(
        f"{why} (last: {problem}); check the server, then give the same command again to go on "
        f"from the {len(journal.replies):,} replies saved",
        journal.path,
    )
