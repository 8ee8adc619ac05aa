"""``report``: from a study to the published page."""

import os
import pickle
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Unpack

import pandas as pd
from tqdm.auto import tqdm

from ..options import Loading, Options, check_whole_number
from ..study import Study
from .failure import unwinding_on_termination
from .folders import KINDS, PAGE, Folders, choose_folders, is_vacant, sole_writer
from .kernels import STUDY, Kernel
from .manifest import Manifest, make_manifest
from .notebook_files import numbered_notebooks, suits
from .outline import Outline, read_outline
from .page import render_page
from .paper import render_paper
from .publishing import Files, publish
from .settings import DEFAULTS
from .subject import Subject

FilePath = str | os.PathLike[str]


def report(
    study: Study | pd.DataFrame | FilePath | Mapping[str, Any] | Sequence[Any] | None = None,
    runs: FilePath | Sequence[FilePath] | Mapping[str, Any] | None = None,
    *,
    partitions: str | Sequence[str] | None = None,
    systems: str | Sequence[str] | None = None,
    post_hoc: bool = True,
    out: FilePath = ".",
    name: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    wide: str | None = None,
    missing: str = Loading.missing,
    min_relevance: float | None = None,
    notebooks: FilePath | None = None,
    jobs: int | None = None,
    timeout: int | None = 3600,
    progress: bool = True,
    **options: Unpack[Options],
) -> Path:
    """Run the numbered notebooks and write ``results/<name>/`` and ``figures/<name>/``.

    Returns the path of ``report.html``. The folders change only once every notebook has finished,
    and a file that you saved or changed there stays or is set aside.

    The data and its options are as for ``load``, and the selection as for ``Study.select``.
    ``options`` are those of ``score`` and ``estimate``. docs/notebooks.md describes the rest.

    Raises ``InputError`` for a bad parameter or file, and ``ReportError`` if a notebook fails.
    """
    parameters = {key: value for key, value in locals().items() if key in DEFAULTS} | dict(options)
    for option, value in (("jobs", jobs), ("timeout", timeout)):
        if value is not None:
            check_whole_number(option, value, 1, 10**6)
    sources = numbered_notebooks(notebooks)

    with unwinding_on_termination(), ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="ripplekb-")))
        n_kernels = min(jobs or _n_cores(), len(sources))
        kernels = [stack.enter_context(closing(Kernel(scratch))) for _ in range(n_kernels)]
        subject = replace(Subject.load(parameters), notebooks=notebooks)
        manifest = make_manifest(subject)
        with sole_writer(subject.out, create=False):
            label = f"Report {choose_folders(subject).name}"
        with (scratch / STUDY).open("wb") as file:
            pickle.dump(subject.loaded, file)

        from .execution import NotebookRun, execute_all  # slow to import; the kernels now start

        chosen = [path for path in sources if suits(path, subject.study)]
        executions = [NotebookRun(path, subject.settings) for path in chosen]
        n_cells = sum(run.n_code_cells for run in executions)
        with tqdm(
            desc=label, total=n_cells, unit="cell", mininterval=1, disable=not progress
        ) as bar:
            execute_all(executions, kernels, timeout, bar.update)

        outline = read_outline(run.notebook for run in executions)
        files = {f"{one.parent.name}/{one.name}": one.read_bytes() for one in scratch.glob("*/*")}
        files |= {f"results/{run.path.name}": run.to_bytes() for run in executions}
        files[f"results/{PAGE}"] = render_page(outline, subject, manifest).encode()
        target = _publish(files, outline, subject, manifest)
    return Path(subject.settings["out"], "results", target.name, PAGE)


def _publish(files: Files, outline: Outline, subject: Subject, manifest: Manifest) -> Folders:
    def into(folders: Folders) -> Folders:
        paper = render_paper(outline, subject, folders.name).encode()
        if said := publish({**files, "results/paper.tex": paper}, manifest, folders):
            print(said, file=sys.stderr)
        return folders

    with sole_writer(subject.out):
        target = choose_folders(subject)  # another report may have taken the name meanwhile
        try:
            return into(target)
        except PermissionError as error:  # Windows does not move a file that is open
            spares = (Folders(target.out, f"{target.name}-new{number}") for number in count(1))
            spare = into(next(one for one in spares if all(is_vacant(one[k]) for k in KINDS)))
            print(
                f"{error.filename} is open or protected, so the earlier report stays "
                f"and the new one is in {spare['results']}",
                file=sys.stderr,
            )
            return spare


def _n_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
