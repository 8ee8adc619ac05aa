"""What a notebook calls to check its parameters and to show and save its outputs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from html import escape
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal
from weakref import WeakKeyDictionary

import pandas as pd
from IPython import get_ipython
from IPython.display import display

import ripplekb_analysis

from ..errors import InputError, UnsupportedError, unknown_name
from ..io.folders import check_name
from ..options import for_estimate, for_score
from ..study import Study
from ..views.questions import question
from ..views.render.picture import take_picture
from .failed_item import failed_item
from .folders import Folders
from .handover import take_over
from .manifest import make_manifest
from .outline import METADATA_KEY, MOST_ROWS, caption
from .parameters import read_parameters
from .publishing import add, open_for_notebook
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


class Session:
    """One notebook's study, options and output folders. ``start`` makes it.

    Attributes
    ----------
    study : Study
        The chosen partitions and systems.
    scoring, interval, options : dict
        Keywords for ``score``, for ``estimate`` and ``compare``, and for any diagnostic.
    """

    def __init__(self, notebook: str, subject: Subject, folders: Folders, alone: bool) -> None:
        self.notebook = notebook
        self.study = subject.study
        self.options = subject.settings.options | vars(subject.scoring)
        self.scoring, self.interval = for_score(self.options), for_estimate(self.options)
        self._folders = folders
        self._manifest = make_manifest(subject) if alone else None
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

        Parameters
        ----------
        name : str
            The question, as in ``rk.tables``.
        frame : DataFrame
            What its diagnostic returned.
        fold : {"table", "figure", "both"}, optional
            What the page tucks away. A table stays in view if its figure has nothing to show.
            With both, the question is also left out of ``paper.tex``.
        save_as : str, optional
            The files' name, in place of the question's.
        figures : dict, optional
            The file name and metric of each figure to draw. All but the first are folded.
        **extras
            Further keywords of the views. The chance level is supplied where they take one.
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
        _show(
            {"text/html": short.to_html(), "text/plain": short.to_text()},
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
        _say(caption(picture.title, picture.notes), "aside")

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
            return _say(add(files, self._folders, self.notebook, self._manifest), "aside")
        if "results/paper.tex" in files:
            raise InputError("paper.tex is the report's own; give this table another name")
        self._folders[kind].mkdir(parents=True, exist_ok=True)
        for output, content in files.items():
            self._folders.file(output).write_bytes(content)


def start(namespace: Mapping[str, Any], notebook: str) -> Session:
    """Check a notebook's parameters, then load and select its study.

    Parameters
    ----------
    namespace : mapping
        The notebook's ``globals()``. A parameter that it lacks takes its default.
    notebook : str
        The notebook's name. It may overwrite the files that it saved earlier, and no other's.

    Returns
    -------
    Session

    Raises
    ------
    InputError
        For a parameter of unknown name or wrong type, before any file is read.
    """
    parameters = read_parameters(namespace)
    if isinstance(study := parameters.get("study"), Study):
        parameters["study"] = _ASKED_FOR.get(study, study)
    if handed := take_over():
        loaded, draft = handed
        session = Session(notebook, Subject(loaded, check_settings(parameters)), draft, False)
    else:
        subject = Subject.load(parameters)
        folders, said = open_for_notebook(subject)
        session = Session(notebook, subject, folders, True)
        _say(said, "aside")
        _say(f"Tables go to {folders['results']} and figures to {folders['figures']}", "aside")
    _ASKED_FOR[session.study] = parameters.get("study")
    return session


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
