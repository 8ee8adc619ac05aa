"""What a notebook calls to check its parameters and to show and save its outputs."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from html import escape
from io import BytesIO
from typing import TYPE_CHECKING, Any

from IPython import get_ipython
from IPython.display import display

from ..errors import InputError, UnsupportedError
from ..io.folders import check_name
from ..options import split_options
from ..views.render.picture import take_picture
from .folders import Folders, open_for_notebook, record_output
from .handover import take_over
from .parameters import read_parameters
from .subject import Subject

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from ..views.render.table import Table

METADATA_KEY = "ripplekb"  # under which an output tells the page what it is
_NOT_MATHS = "mathjax_ignore tex2jax_ignore"  # or Jupyter would typeset a name such as $x^$


class Session:
    """One notebook's study, options and output folders. ``start`` makes it.

    Attributes
    ----------
    study : Study
        The chosen partitions and systems.
    full_study : Study
        The same systems on every partition.
    scoring, interval, options : dict
        Keywords for ``score``, for ``estimate`` and ``compare``, and for any diagnostic.
    """

    def __init__(self, notebook: str, subject: Subject, folders: Folders) -> None:
        self.notebook = notebook
        self.study, self.full_study = subject.study, subject.full_study
        self.options = subject.settings.options
        self.scoring, self.interval = map(vars, split_options(self.options))
        self._folders = folders

    def table(self, name: str, table: "Table") -> None:
        """Show a table, and save it as CSV, Markdown and LaTeX."""
        texts = {"csv": table.to_csv(), "md": table.to_markdown(), "tex": table.to_latex()}
        files = self._save("results", name, {kind: text.encode() for kind, text in texts.items()})
        _show({"text/html": table.to_html(), "text/plain": table.to_text()}, files=files)

    def figure(self, name: str, ax: "Axes | Figure") -> None:
        """Show the figure that holds ``ax``, save it as PNG and PDF, and close it."""
        figure: Any = ax.figure
        picture, pdf = take_picture(figure), BytesIO()
        figure.set_layout_engine("none")  # the layout is settled, and costs as much as drawing
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        files = self._save("figures", name, {"png": picture.png, "pdf": pdf.getvalue()})
        data = {"image/png": picture.base64, "text/plain": picture.title}
        _show(data, {"image/png": {"width": picture.width}}, files=files)

    def findings(self, sentences: str | Iterable[str], key: bool = False) -> None:
        """Show sentences; with ``key``, they also open ``report.html``."""
        sentences = [sentences] if isinstance(sentences, str) else list(sentences)
        if sentences:
            entries = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
            html = f'<ul class="findings {_NOT_MATHS}">{entries}</ul>'
            data = {"text/html": html, "text/plain": "\n".join(sentences)}
            _show(data, key_findings=sentences if key else [])

    def note(self, text: str) -> None:
        """Show a line of plain text."""
        if text:
            html = f'<p class="note {_NOT_MATHS}">{escape(text)}</p>'
            _show({"text/html": html, "text/plain": text})

    @contextmanager
    def section(self) -> Iterator[None]:
        """If the study cannot support what the block does, say what it lacks and go on."""
        try:
            yield
        except UnsupportedError as error:
            self.note(str(error))

    def _save(self, kind: str, name: str, contents: Mapping[str, bytes]) -> list[str]:
        check_name(name)
        for suffix, content in contents.items():
            record_output(self._folders, kind, f"{name}.{suffix}")
            self._folders.write(kind, f"{name}.{suffix}", content)
        return [f"{kind}/{name}.{suffix}" for suffix in contents]


def start(namespace: Mapping[str, Any], notebook: str) -> Session:
    """Check a notebook's parameters, then load and select its study.

    Parameters
    ----------
    namespace : mapping
        The notebook's ``globals()``. A parameter that it lacks takes its default.
    notebook : str
        The notebook's name, for error messages.

    Returns
    -------
    Session

    Raises
    ------
    InputError
        For a parameter of unknown name or wrong type, before any file is read.

    Examples
    --------
    >>> import ripplekb_analysis as rk
    >>> rk.reporting.start({"partitions": "report", "budget": "two"}, "01_headline")
    Traceback (most recent call last):
    ripplekb_analysis.errors.InputError: 01_headline: budget must be a number...
    """
    try:
        settings = read_parameters(namespace)
    except InputError as error:
        raise InputError(str(error), notebook) from None

    if handed := take_over():
        subject, draft = handed
        return Session(notebook, Subject(subject.loaded, settings), draft)
    subject = Subject.load(settings)
    folders = open_for_notebook(subject)
    session = Session(notebook, subject, folders)
    session.note(f"Tables go to {folders['results']} and figures to {folders['figures']}.")
    return session


def _show(data: Mapping[str, str], metadata: Mapping[str, Any] = {}, **about: Any) -> None:
    if get_ipython():
        display(data, raw=True, metadata={**metadata, METADATA_KEY: about})
    else:
        print(data["text/plain"])
