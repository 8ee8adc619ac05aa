"""The record that ties a diagnostic to its views, and the types in a view's signature."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from importlib import import_module
from inspect import signature
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ForwardRef, TypeAlias, TypeVar, cast

import pandas as pd

from ...errors import UnsupportedError
from ...study import Study, check_study
from .frames import ESTIMATE_COLUMNS, of_metric, require, without
from .roster import Roster
from .table import Table
from .titles import titled

if TYPE_CHECKING:
    from matplotlib.axes import Axes
else:
    Axes = ForwardRef("matplotlib.axes.Axes")  # a table must not import matplotlib

Frame: TypeAlias = pd.DataFrame
View = TypeVar("View", bound=Callable[..., Any])


@dataclass(eq=False)
class Question:
    """One question that a study can be asked.

    Attributes
    ----------
    name : str
        Its name in ``rk.tables``, ``rk.findings`` and ``session.show``, and that of its files.
    title : str
        Its name in the explorer.
    diagnostic : str
        The public function that gives its frame; by default ``diagnostics.<name>``.
    table, figure, findings : callable, optional
        Each takes that frame and ``study``. The decorators ``as_table`` and its kin set them.
    columns : list of str
        What the views need of the frame. They refuse one that lacks any.
    metrics : list of str
        They also refuse a frame of estimates that has none of these metrics.
    figure_name : str
        Its name in ``rk.plots``, where that is not ``name``.
    keywords : mapping
        What the diagnostic is called with, besides the options.
    chance : str
        The public function whose frame the views take as ``chance``.
    check : callable, optional
        Refuses a study that cannot answer. By default, the ``check`` beside the diagnostic.
    detects : callable, optional
        Marks the rows in which the diagnostic found a fault. A report shows a scripted control
        only if it has such a row.
    worth_drawing : callable, optional
        Whether a frame's figure has anything to show.
    caveat : callable, optional
        What the frame says that qualifies every score, as a sentence.
    explorable : bool
        Whether the explorer offers it.
    """

    name: str
    title: str
    diagnostic: str = ""
    table: Callable[..., Table] | None = field(default=None, init=False)
    figure: Callable[..., Axes] | None = field(default=None, init=False)
    findings: Callable[..., list[str]] | None = field(default=None, init=False)
    columns: Sequence[str] = ESTIMATE_COLUMNS
    metrics: Sequence[str] = ()
    figure_name: str = ""
    keywords: Mapping[str, Any] = field(default_factory=dict)
    chance: str = ""
    check: Callable[[Study], None] | None = None
    detects: Callable[[Frame], pd.Series] | None = None
    worth_drawing: Callable[[Frame], bool] | None = None
    caveat: Callable[[Frame], str] | None = None
    explorable: bool = True

    def __post_init__(self) -> None:
        self.diagnostic = self.diagnostic or f"diagnostics.{self.name}"

    def as_table(self, view: View) -> View:
        """Make this function the question's table."""
        self.table = checked = self._checking(view)
        return checked

    def as_figure(self, view: Callable[..., Axes]) -> Callable[..., Axes]:
        """Make this function the question's figure, and give it the keyword ``title``."""
        self.figure = titled(self._checking(view))
        return self.figure

    def as_findings(self, view: View) -> View:
        """Make this function the question's findings."""
        self.findings = checked = self._checking(view)
        return checked

    def _checking(self, view: View) -> View:
        given = "".join(f' with {name}="{value}"' for name, value in self.keywords.items())

        @wraps(view)
        def checked(frame: Frame, **keywords: Any) -> Any:
            require(frame, self.columns, self.metrics, self.diagnostic + given)
            if keywords.get("study") is not None:
                check_study(keywords["study"])
            return view(frame, **keywords)

        checked.__qualname__ = f"{self.name} {view.__name__}"  # for Python's own errors
        return cast(View, checked)

    @property
    def function(self) -> Callable[..., Frame]:
        """The diagnostic, imported only now."""
        return attrgetter(self.diagnostic)(import_module("ripplekb_analysis"))

    def needs(self, study: Study) -> None:
        """Raise ``UnsupportedError`` if the study lacks what the question needs."""
        if check := self.check or getattr(import_module(self.function.__module__), "check", None):
            check(study)

    def suits(self, study: Study) -> bool:
        """Whether the study holds what the question needs."""
        try:
            self.needs(study)
        except UnsupportedError:
            return False
        return True

    def shown(self, frame: Frame, study: Study | None) -> Frame:
        """The frame without the scripted controls that show nothing here."""
        if "system" not in frame or not (scripted := Roster(frame, study).scripted):
            return frame
        telling = {*frame.loc[self.detects(frame), "system"]} if self.detects else set()
        kept = without(frame, scripted - telling)
        only_controls = study and not study.real_systems
        return frame if only_controls and "baseline" not in frame else kept

    def make_table(self, frame: Frame, study: Study | None, **extras: Any) -> Table | None:
        """The table of the shown rows, whose data still holds every row."""
        if self.table is None:
            return None
        shown = self.shown(frame, study)
        table = _call(self.table, shown, study=study, **extras)
        return table if shown is frame else replace(table, data=frame)

    def make_figure(self, frame: Frame, study: Study | None, **extras: Any) -> Axes | None:
        """The figure of the shown rows, unless it would show nothing."""
        shown = self.shown(frame, study)
        if self.figure is None or shown.empty:
            return None
        drawn = shown
        if "metric" in signature(self.figure).parameters:
            drawn = of_metric(shown, extras.get("metric"))
        if self.worth_drawing and not self.worth_drawing(drawn):
            return None
        return _call(self.figure, shown, study=study, **extras)

    def make_findings(self, frame: Frame, study: Study | None, **extras: Any) -> list[str]:
        """The sentences."""
        return _call(self.findings, frame, study=study, **extras) if self.findings else []


def _call(view: Callable[..., Any], frame: Frame, **offered: Any) -> Any:
    accepted = signature(view).parameters
    return view(frame, **{name: value for name, value in offered.items() if name in accepted})
