"""The record that ties a diagnostic to its table, figure and findings."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from inspect import signature
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import pandas as pd

from ...errors import UnsupportedError
from ...study import Study
from .frames import of_metric
from .roster import Roster
from .table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Question:
    """One question that a study can be asked.

    Attributes
    ----------
    name : str
        Its name in ``rk.tables``, ``rk.findings`` and ``session.show``, and that of its files.
    title : str
        Its name in the explorer.
    diagnostic : str
        The public function that gives its frame, such as ``diagnostics.pinned``.
    table, figure, findings : callable, optional
        Each takes that frame and ``study``.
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
    diagnostic: str
    table: Callable[..., Table] | None = None
    figure: Callable[..., Axes] | None = None
    findings: Callable[..., list[str]] | None = None
    figure_name: str = ""
    keywords: Mapping[str, Any] = field(default_factory=dict)
    chance: str = ""
    check: Callable[[Study], None] | None = None
    detects: Callable[[pd.DataFrame], pd.Series] | None = None
    worth_drawing: Callable[[pd.DataFrame], bool] | None = None
    caveat: Callable[[pd.DataFrame], str] | None = None
    explorable: bool = True

    @property
    def function(self) -> Callable[..., pd.DataFrame]:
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

    def shown(self, frame: pd.DataFrame, study: Study | None) -> pd.DataFrame:
        """The frame without the scripted controls that show nothing here."""
        if "system" not in frame or not (scripted := Roster(frame, study).scripted):
            return frame
        telling = {*frame.loc[self.detects(frame), "system"]} if self.detects else set()
        names = frame[[column for column in ("system", "baseline") if column in frame]]
        kept = frame[~names.isin(scripted - telling).any(axis=1)]
        only_controls = study and all(study.system_info[s].scripted for s in study.systems)
        return frame if only_controls and "baseline" not in frame else kept

    def make_table(self, frame: pd.DataFrame, study: Study | None, **extras: Any) -> Table | None:
        """The table of the shown rows, whose data still holds every row."""
        if self.table is None:
            return None
        shown = self.shown(frame, study)
        table = _call(self.table, shown, study=study, **extras)
        return table if shown is frame else replace(table, data=frame)

    def make_figure(self, frame: pd.DataFrame, study: Study | None, **extras: Any) -> Axes | None:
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

    def make_findings(self, frame: pd.DataFrame, study: Study | None, **extras: Any) -> list[str]:
        """The sentences."""
        return _call(self.findings, frame, study=study, **extras) if self.findings else []


def _call(view: Callable[..., Any], frame: pd.DataFrame, **offered: Any) -> Any:
    accepted = signature(view).parameters
    return view(frame, **{name: value for name, value in offered.items() if name in accepted})
