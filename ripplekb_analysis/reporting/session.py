"""What a notebook calls to check its parameters and to show and save its outputs."""

import os
import pickle
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from html import escape
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal
from weakref import WeakKeyDictionary

import pandas as pd
from IPython import get_ipython
from IPython.display import display

import ripplekb_analysis

from ..errors import InputError, UnsupportedError, unknown_name
from ..io.folders import check_name
from ..options import INTERVAL
from ..study import Study
from ..views.questions import question
from ..views.render.picture import take_picture
from ..views.render.titles import Caption
from .failed_item import failed_item
from .kernels import DRAFT, STUDY
from .manifest import make_manifest
from .outline import METADATA_KEY, MOST_ROWS
from .parameters import read_parameters
from .publishing import add
from .settings import check_settings
from .subject import Subject

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from ..views.render.table import Table

_MOST_NOTES = 3
_NOT_MATHS = "mathjax_ignore tex2jax_ignore"  # or Jupyter would typeset a name such as $x^$
# The set-up cell stores session.study under the parameter's name, and may be run again.
_ASKED_FOR: WeakKeyDictionary[Study, Any] = WeakKeyDictionary()
_DRAFTED: set[str] = set()  # the files that this kernel has saved for a report


class Session:
    """One notebook's study, options and output folders. ``start`` makes it.

    Attributes
    ----------
    study : Study
        The chosen partitions and systems.
    scoring, interval, options : dict
        Keywords for ``score``, for ``estimate`` and ``compare``, and for any diagnostic.
    """

    def __init__(self, notebook: str, subject: Subject) -> None:
        self.notebook, self.study = notebook, subject.study
        self.scoring = dict(vars(subject.scoring))
        self.interval = {name: subject.settings[name] for name in INTERVAL}
        self.options = self.scoring | self.interval
        self._subject, self._place = subject, ""
        self._manifest = {} if DRAFT in os.environ else make_manifest(subject)
        self._chances: dict[str, pd.DataFrame | None] = {"": None}

    def show(
        self,
        name: str,
        frame: pd.DataFrame,
        *,
        fold: Literal["table", "figure", "both"] | None = None,
        save_as: str | None = None,
        figures: Mapping[str, str | None] | None = None,
        **extras: Any,
    ) -> None:
        """Show a question's findings, figure and table, and save the last two.

        ``name`` is as in ``rk.tables``, and ``frame`` is what its diagnostic returned. ``figures``
        maps file names to metrics, and all but the first are folded. ``extras`` go to the views.
        docs/notebooks.md describes ``fold`` and ``save_as``.
        """
        if fold not in (None, "table", "figure", "both"):
            raise unknown_name("part to fold", fold, ("table", "figure", "both"))
        asked = question(name)
        if frame.empty:
            asked.needs(self.study)
        extras = {"chance": self._chance(asked.chance), **extras}
        _tell(asked.make_findings(frame, self.study, **extras), name=name)
        if asked.caveat:
            self.caveat(asked.caveat(frame))
        drawn, minor = False, fold == "both"
        for stem, metric in (figures or {save_as or asked.figure_name or name: None}).items():
            choice = {"metric": metric} if metric else {}
            with suppress(UnsupportedError):
                if ax := asked.make_figure(frame, self.study, **extras | choice):
                    self.figure(stem, ax, folded=drawn or minor or fold == "figure", minor=minor)
                    drawn = True
        if table := asked.make_table(frame, self.study, **extras):
            folded = minor or (fold == "table" and drawn)
            self.table(save_as or name, table, folded=folded, minor=minor)

    def table(self, name: str, table: "Table", **place: bool) -> None:
        """Show a table, and save it as CSV, Markdown and LaTeX."""
        latex = table.to_latex(label=f"tab:{name}" if name.isidentifier() else None)
        texts = {"csv": table.to_csv(), "md": table.to_markdown(), "tex": latex}
        self._save("results", name, {suffix: text.encode() for suffix, text in texts.items()})
        short = table.head(MOST_ROWS)
        html = short.to_html()
        if place.get("minor"):  # or it would push the section's own answer off the screen
            html = f'<details class="{_NOT_MATHS}"><summary>Table</summary>{html}</details>'
        _show(
            {"text/html": html, "text/plain": short.to_text()},
            kind="table" if table.rows else "aside",
            content=short.to_html(notes=[]),
            name=name,
            title=table.title,
            notes=[*table.notes],
            **place,
        )

    def figure(self, name: str, ax: "Axes | Figure", **place: bool) -> None:
        """Show the figure that holds ``ax``, save it as PNG and PDF, and close it."""
        figure: Any = ax.figure
        picture = take_picture(figure, pdf=True)
        self._save("figures", name, {"png": picture.png, "pdf": picture.pdf})
        _show(
            {"image/png": picture.base64, "text/plain": picture.title},
            {"image/png": {"width": picture.width}},
            kind="figure",
            name=name,
            title=picture.title,
            notes=[*picture.notes],
            wide=bool(picture.wide),
            min_width=picture.min_width,
            **place,
        )
        _say(str(Caption(picture.title, picture.notes)), "aside")

    def findings(self, sentences: str | Iterable[str], key: bool = False) -> None:
        """Show sentences. The weightiest open ``report.html``, and with ``key`` these do too."""
        _tell([sentences] if isinstance(sentences, str) else list(sentences), key=key)

    def note(self, text: str) -> None:
        """Show a line of plain text."""
        _say(text, "note")

    def notes(self, texts: Iterable[str]) -> None:
        """Show many such lines as one, which the page folds if they are more than a few."""
        texts = list(texts)
        _say(" ".join(texts), "note", folded=len(texts) > _MOST_NOTES)

    def caveat(self, text: str) -> None:
        """Show a line that qualifies every score. The page sets it beside the headline figures."""
        _say(text, "caveat")

    def failed_item(self) -> None:
        """Show one item that a real system failed, with its ranking and another system's."""
        sentence, html = failed_item(self.study, self.scoring)
        self.findings(sentence)
        _show({"text/html": html, "text/plain": "An item with its rankings"})

    @contextmanager
    def section(self) -> Iterator[None]:
        """If the study cannot support what the block does, say what it lacks and go on."""
        try:
            yield
        except UnsupportedError as error:
            _say(str(error), "lack")

    def _chance(self, function: str) -> pd.DataFrame | None:
        if function not in self._chances:
            self._chances[function] = None
            with suppress(UnsupportedError):
                compute = attrgetter(function)(ripplekb_analysis)
                self._chances[function] = compute(self.study, **self.options)
        return self._chances[function]

    def _save(self, kind: str, name: str, contents: Mapping[str, bytes]) -> None:
        files = {f"{kind}/{check_name(name)}.{end}": content for end, content in contents.items()}
        if self._manifest:
            return self._save_alone(files)
        for output, content in files.items():
            path = Path(os.environ[DRAFT], output)
            if output == "results/paper.tex" or (path.exists() and output not in _DRAFTED):
                raise InputError(f"this report already has {output}; choose another name")
            _DRAFTED.add(output)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)

    def _save_alone(self, files: Mapping[str, bytes]) -> None:
        folders, said = add(files, self._subject, self._manifest, self.notebook)
        _say(said, "aside")
        if folders.name != self._place:
            self._place = folders.name
            _say(f"Tables go to {folders['results']} and figures to {folders['figures']}", "aside")


def start(namespace: Mapping[str, Any], notebook: str) -> Session:
    """Check a notebook's parameters, then load and select its study.

    ``namespace`` is the notebook's ``globals()``; a parameter that it lacks takes its default.
    ``notebook`` is its name: it may overwrite the files that it saved earlier, and no other's.
    """
    parameters = read_parameters(namespace)
    if isinstance(study := parameters.get("study"), Study):
        parameters["study"] = _ASKED_FOR.get(study, study)
    if DRAFT in os.environ:
        session = Session(notebook, Subject(_drivers_study(), check_settings(parameters)))
    else:
        session = Session(notebook, Subject.load(parameters))
        session._save_alone({})
    _ASKED_FOR[session.study] = parameters.get("study")
    return session


@cache
def _drivers_study() -> Study:
    with Path(os.environ[DRAFT], STUDY).open("rb") as file:
        return pickle.load(file)


def _tell(sentences: Sequence[str], **about: Any) -> None:
    if sentences:
        entries = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
        html = f'<ul class="findings {_NOT_MATHS}">{entries}</ul>'
        weighed = [(str(sentence), getattr(sentence, "weight", 0)) for sentence in sentences]
        data = {"text/html": html, "text/plain": "\n".join(sentences)}
        _show(data, kind="findings", sentences=weighed, **about)


def _say(text: str, kind: str, folded: bool = False) -> None:
    if text:
        html = f'<p class="note {_NOT_MATHS}">{escape(text)}</p>'
        _show({"text/html": html, "text/plain": text}, kind=kind, content=text, folded=folded)


def _show(data: Mapping[str, str], metadata: Mapping[str, Any] = {}, /, **about: Any) -> None:
    if get_ipython():
        display(data, raw=True, metadata={**metadata, METADATA_KEY: about})
    else:
        print(data["text/plain"])
