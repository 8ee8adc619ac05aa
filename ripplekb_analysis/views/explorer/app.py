"""The explorer: the controls, and under them the one view that is open."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from inspect import signature
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd
from matplotlib import pyplot

from ...diagnostics._breakdown import breakdown, properties
from ...errors import InputError
from ...io.studies import loaded
from ...options import LOADING, check_options
from ...study import Study
from ..questions import QUESTIONS, question
from ..render.picture import take_picture
from ..render.question import Question
from ..render.templates import render
from . import recipes
from .browser import ItemBrowser
from .controls import Controls, dropdown

ITEMS = "Items"
_MOST_ROWS, _VIEWS_KEPT = 200, 64
_HERE = Path(__file__).parent


def explore(
    study: Study | pd.DataFrame | str | PathLike[str] | None = None,
    *,
    partitions: str | Iterable[str] | None = None,
    systems: str | Iterable[str] | None = None,
    post_hoc: bool = True,
    **options: Any,
) -> "Explorer":
    """A widget for a study's scores, diagnostics and items; end a notebook's cell with it.

    Parameters
    ----------
    study : Study, DataFrame or path, optional
        A study, or what ``load`` takes. The example study by default.
    partitions, systems, post_hoc
        What is selected at first, as for ``Study.select``.
    **options
        Those of ``score`` and ``estimate``, as the controls' first values; and those of ``load``.
    """
    loading: dict[str, Any] = {name: value for name, value in options.items() if name in LOADING}
    chosen = check_options({name: value for name, value in options.items() if name not in loading})
    study = loaded(study, **loading)
    start = study.select(partitions=partitions, systems=systems)
    study.select(post_hoc=post_hoc)  # for its checks
    return Explorer(study, start, bool(post_hoc), chosen)


class Explorer(widgets.VBox):
    """The widget that ``explore`` returns.

    Attributes
    ----------
    controls : Controls
        Has a widget each for ``systems``, ``partitions``, ``post_hoc``, ``budget``, ``k``,
        ``parser`` and ``method``.
    view : ipywidgets.Dropdown
        The questions that the study can answer, and its items.
    browser : ItemBrowser
        The controls of the Items view.
    content : ipywidgets.HTML
        The open view.
    source : str
        Python that reproduces the open view.
    """

    def __init__(
        self, study: Study, start: Study, post_hoc: bool, options: Mapping[str, Any]
    ) -> None:
        self.study, self.source = study, ""
        self._questions = {q.title: q for q in QUESTIONS if q.explorable and q.suits(study)}
        self._has_chance = question("chance").suits(study)
        self._loading = {"loaded": recipes.loading(study)}
        # While the selection stays, so does all that the views have worked out about it.
        self._select = lru_cache(1)(lambda _line: self.controls.selection().run(loaded=study))
        self._drawn: dict[str, str] = {}  # each view's HTML, by the lines that make it
        first, *rest = self._questions
        self.controls = Controls(study, start, post_hoc, options)
        self.view = dropdown("View", {title: title for title in (first, ITEMS, *rest)})
        self.metric = dropdown("Figure shows", {"complete": "completion", "recall": "recall"})
        self.by = dropdown("By", {name: name for name in properties(study)})
        self.browser = ItemBrowser(study, self._redraw)
        # One widget holds the whole view, so that a change replaces it and nothing piles up.
        self.content = widgets.HTML().add_class("rk-content")

        heading = widgets.HTML(render(_HERE / "heading.html", study=study))
        choice = widgets.HBox([self.view.add_class("rk-views"), self.by, self.metric])
        super().__init__([heading, self.controls, choice, self.browser, self.content])
        # The last two keep MathJax away from names such as $x^$.
        for name in ("rk-explorer", "mathjax_ignore", "tex2jax_ignore"):
            self.add_class(name)
        for control in (*self.controls.inputs, self.view, self.by, self.metric):
            control.observe(self._redraw, "value")
        # This loads the backend, which inside ioff() would leave the kernel's figures switched off.
        pyplot.draw_if_interactive()
        self._redraw()

    def __repr__(self) -> str:
        return f"<Explorer of {self.study.name!r}: show it in a running Jupyter notebook>"

    def _redraw(self, _change: object = None) -> None:
        self.content.add_class("rk-busy")
        asked = self._questions.get(self.view.value)
        one_metric = asked and asked.figure and "metric" in signature(asked.figure).parameters
        for control, is_shown in (
            (self.browser, not asked),
            (self.metric, one_metric),
            (self.by, asked and asked.function is breakdown),
        ):
            control.layout.display = None if is_shown else "none"
        try:
            self.content.value = self._open(asked)
        except Exception as error:  # ipywidgets would hide it in a log and leave the old view up
            cause = str(error) if isinstance(error, InputError) else f"Error: {error!r}"
            self.source = ""
            self.content.value = self._page({}, cause[:1].upper() + cause[1:])
        self.content.remove_class("rk-busy")

    def _open(self, asked: Question | None) -> str:
        """The HTML of a question's view, or of an item. A question's is drawn only once."""
        selection, scoring = self.controls.selection(), self.controls.scoring
        opening, line = self._loading | {"chosen": selection}, selection.assigned_to("chosen")
        if not asked:
            recipe, remark = self.browser.current(self._select(line), scoring)
            self.source = recipes.source(opening | recipe)
            return self._page({"page": recipe["page"].run(chosen=self._select(line))}, remark)
        extras = {"metric": self.metric.value} if self.metric.index else {}
        by = {"by": self.by.value} if asked.function is breakdown else {}
        options = scoring | self.controls.interval | by
        recipe = recipes.answering(asked, options, extras, self._has_chance)
        self.source = recipes.source(opening | recipe)
        if not (page := self._drawn.pop(self.source, "")):
            with pyplot.ioff():
                page = self._page(recipes.run(recipe, chosen=self._select(line)))
        self._drawn[self.source] = page
        if len(self._drawn) > _VIEWS_KEPT:
            del self._drawn[next(iter(self._drawn))]
        return page

    def _page(self, made: Mapping[str, Any], message: str = "") -> str:
        return render(
            _HERE / "view.html",
            source=self.source,
            message=message,
            findings=made.get("findings"),
            picture=take_picture(made["ax"].figure) if "ax" in made else None,
            shown=made["table"].head(_MOST_ROWS) if "table" in made else made.get("page"),
        )
