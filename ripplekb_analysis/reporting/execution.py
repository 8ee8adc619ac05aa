"""Running notebooks side by side through papermill."""

import re
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from pathlib import Path
from textwrap import indent
from typing import Any

import nbformat
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME
from jupyter_core.utils import ensure_event_loop
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from papermill.clientwrap import PapermillNotebookClient
from papermill.engines import NotebookExecutionManager
from papermill.iorw import load_notebook_node
from papermill.parameterize import parameterize_notebook

from ..errors import InputError
from .failure import ReportError
from .kernels import Kernel
from .manifest import UNSEALED, sealed
from .notebook_files import NOTEBOOKS, read_notebook

_START_SECONDS = 300


class _CellFailed(Exception):
    """An error's name, message and traceback, as the kernel reported them."""


class _StrictClient(PapermillNotebookClient):
    """Fails on every error. papermill passes over ``sys.exit(0)`` and errors inside widgets."""

    error: dict[str, Any] | None = None

    def process_message(self, msg: dict[str, Any], *arguments: Any) -> Any:
        if msg["msg_type"] == "error":
            self.error = self.error or msg["content"]
        return super().process_message(msg, *arguments)

    def execute_cell(self, *arguments: Any) -> Any:
        try:
            super().execute_cell(*arguments)
        except CellExecutionError as error:
            raise _CellFailed(error.ename, error.evalue, [error.traceback]) from None
        if self.error:
            raise _CellFailed(*(self.error[part] for part in ("ename", "evalue", "traceback")))


class NotebookRun:
    """One notebook with its parameters."""

    def __init__(self, path: Path, parameters: Mapping[str, Any]) -> None:
        self.path = path
        source = load_notebook_node(read_notebook(path))
        self.notebook = parameterize_notebook(
            source, dict(parameters), kernel_name=NATIVE_KERNEL_NAME, language="python"
        )
        self.n_code_cells = sum(
            cell.cell_type == "code" and bool(cell.source.strip()) for cell in self.notebook.cells
        )
        self._cell_index = 0

    def execute(self, kernel: Kernel, timeout: int | None, on_cell: Callable[[], Any]) -> None:
        """Run every cell, or raise an error that names the cell that failed."""

        def on_cell_start(cell: Any, cell_index: int) -> None:
            self._cell_index = cell_index
            if kernel.killed:  # while it was being started again
                raise DeadKernelError("stopped")

        execution = NotebookExecutionManager(
            self.notebook, progress_bar=False, autosave_cell_every=0
        )
        client = _StrictClient(
            execution,
            km=kernel.manager,
            kernel_name=NATIVE_KERNEL_NAME,
            timeout=timeout,
            startup_timeout=_START_SECONDS,
            on_cell_start=on_cell_start,
            on_cell_executed=lambda **_: on_cell(),
        )
        execution.notebook_start()
        try:
            client.execute()
        except _CellFailed as failure:
            raise self._error(*failure.args) from None
        except CellTimeoutError:
            raise self._error("Time limit", f"still running after {timeout} s") from None
        except RuntimeError as error:  # the kernel died, or never started
            output = kernel.log.read_text(errors="replace")
            raise self._error("No kernel", str(error), output.splitlines()) from None
        finally:
            if client.kc:
                client.kc.stop_channels()
        execution.notebook_complete()

    def to_bytes(self) -> bytes:
        """The executed notebook's file."""
        self.notebook.metadata.update(UNSEALED)
        return sealed(f"{nbformat.v4.writes(self.notebook)}\n".encode())

    def _error(self, kind: str, message: str, traceback: Sequence[str] = ()) -> Exception:
        cells = self.notebook.cells[: self._cell_index + 1]
        number = sum("injected-parameters" not in cell.metadata.get("tags", ()) for cell in cells)
        place = f"{self.path.name}, cell {number}"
        if kind in ("InputError", "UnsupportedError"):
            return InputError(message, place)
        error = ReportError(
            f"{place} failed. {kind}: {message}\n{indent(cells[-1].source, '    ')}"
        )
        if traceback:
            error.add_note(re.sub(r"\x1b\[[\d;]*m", "", "\n".join(traceback)))
        return error


def execute_all(
    runs: Sequence[NotebookRun],
    kernels: Sequence[Kernel],
    timeout: int | None,
    on_cell: Callable[[], Any],
) -> None:
    """Run the notebooks, longest first, until one fails.

    The package's own leave nothing behind, so they follow one another in the same kernel.
    Each of a user's gets a fresh one.
    """
    waiting = deque(sorted(runs, key=lambda run: -run.n_code_cells))

    def work(kernel: Kernel) -> None:
        used = False
        with closing(ensure_event_loop()):  # Jupyter would leave this thread's loop open
            while not kernel.killed:
                try:
                    run = waiting.popleft()
                except IndexError:
                    return kernel.close()
                if used and run.path.parent != NOTEBOOKS:
                    kernel.close()
                    kernel.start()
                used = True
                run.execute(kernel, timeout, on_cell)

    with ThreadPoolExecutor(len(kernels)) as pool:
        try:
            for finished in as_completed([pool.submit(work, kernel) for kernel in kernels]):
                finished.result()
        except BaseException:
            for kernel in kernels:
                kernel.kill()
            raise
