"""The explorer: controls above, a list of views at the left, and the one view that is open."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import ipywidgets as widgets
from matplotlib import pyplot

from ...errors import InputError
from ...io import load
from ...options import Options
from ...study import Study
from ..render.picture import take_picture
from ..render.templates import render
from . import recipes
from .browser import ItemBrowser
from .catalogue import VIEWS, View, features
from .controls import Controls, dropdown

ITEMS = "Items"
_HERE = Path(__file__).parent


def explore(
    study: Study | str | PathLike[str] | None = None,
    *,
    partitions: str | Iterable[str] | None = None,
    systems: str | Iterable[str] | None = None,
    post_hoc: bool = True,
    **options: Unpack[Options],
) -> "Explorer":
    """Explore a study's scores, diagnostics and items in a Jupyter notebook.

    Parameters
    ----------
    study : Study or path, optional
        The example study by default.
    partitions, systems, post_hoc
        What is selected at first, as for ``Study.select``.
    **options
        Those of ``score`` and ``estimate``, as the controls' first values.

    Returns
    -------
    Explorer
        A widget, which shows when it is the last line of a cell.

    Examples
    --------
    >>> import ripplekb_analysis as rk
    >>> explorer = rk.explore(partitions="report")
    >>> explorer.controls.budget.value = 3
    >>> print(explorer.source)
    import ripplekb_analysis as rk
    <BLANKLINE>
    study = rk.load()
    chosen = study.select(partitions=['report'])
    scores = rk.score(chosen, budget=3.0)
    ...
    """
    study = study if isinstance(study, Study) else load(study)
    start = study.select(partitions=partitions, systems=systems)
    study.select(post_hoc=post_hoc)  # for its checks
    return Explorer(study, start, bool(post_hoc), options)


class Explorer(widgets.VBox):
    """The widget that ``explore`` returns.

    Attributes
    ----------
    controls : Controls
        Has a widget each for ``systems``, ``partitions``, ``post_hoc``, ``budget``, ``k``,
        ``parser`` and ``method``.
    view : ipywidgets.Select
        The views that the study supports.
    browser : ItemBrowser
        The controls of the Items view.
    content : ipywidgets.HTML
        The open view.
    source : str
        Python that reproduces the open view.
    """

    def __init__(self, study: Study, start: Study, post_hoc: bool, options: Options) -> None:
        self.study, self.source = study, ""
        self._features = features(study)
        titles = [title for title, view in VIEWS.items() if {*view.needs.split()} <= self._features]
        titles.insert(1, ITEMS)
        self.controls = Controls(study, start, post_hoc, "parsers" in self._features, options)
        self.view = widgets.Select(options=titles, rows=len(titles)).add_class("rk-views")
        self.browser = ItemBrowser(study, self._features, self._redraw)
        self.metric = dropdown("Figure shows", {"complete": "completion", "recall": "recall"})
        # One widget holds the whole view, so that a change replaces it and nothing piles up.
        self.content = widgets.HTML().add_class("rk-content")
        panel = widgets.VBox([self.browser, self.metric, self.content]).add_class("rk-panel")

        heading = widgets.HTML(render(_HERE / "heading.html", study=study))
        super().__init__([heading, self.controls, widgets.HBox([self.view, panel])])
        # The last two keep MathJax away from names such as $x^$.
        for name in ("rk-explorer", "mathjax_ignore", "tex2jax_ignore"):
            self.add_class(name)
        for control in (*self.controls.inputs, self.view, self.metric):
            control.observe(self._redraw, "value")
        self._redraw()

    def __repr__(self) -> str:
        return f"<Explorer of {self.study.name!r}: show it in a running Jupyter notebook>"

    def _redraw(self, _change: object = None) -> None:
        self.content.add_class("rk-busy")
        view = VIEWS.get(self.view.value)
        self.browser.layout.display = "none" if view else None
        self.metric.layout.display = None if view and view.shows_one_metric else "none"
        parts: dict[str, Any] = dict.fromkeys(["message", "findings", "picture", "shown"])
        try:
            selection = {"chosen": self.controls.selection()}
            chosen = recipes.run(selection, study=self.study)["chosen"]
            if view:
                recipe = self._draw(view, chosen, parts)
            else:
                recipe, parts["shown"] = self.browser.current(chosen, self.controls.scoring)
            self.source = recipes.source(selection | recipe, self.study)
        except Exception as error:  # ipywidgets would hide it in a log and leave the old view up
            cause = str(error) if isinstance(error, InputError) else f"Error: {error!r}"
            self.source, parts["message"] = "", cause[:1].upper() + cause[1:]
        self.content.value = render(_HERE / "view.html", source=self.source, **parts)
        self.content.remove_class("rk-busy")

    def _draw(self, view: View, chosen: Study, parts: dict[str, Any]) -> recipes.Recipe:
        """Fill in the view's parts, and give the calls that made them."""
        recipe = view.recipe(
            self.controls.scoring,
            self.controls.interval,
            self.metric.value,
            chance="candidates" in self._features,
        )
        with pyplot.ioff():
            made = recipes.run(recipe, chosen=chosen)
        picture = take_picture(made["ax"].figure)
        parts.update(findings=made["findings"], picture=picture, shown=made["table"])
        return recipe
