"""The controls that every view shares: what is selected, and how it is scored."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ...errors import InputError
from ...options import (
    DEFAULT_BUDGET,
    METHODS,
    OPTIONS,
    PARSERS,
    Scoring,
    fixed_k,
    for_estimate,
    for_score,
)
from ...study import Study
from ..render.roster import Roster
from .recipes import Call

_BUDGETS = (0.5, 1.0, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0, 4.0, 5.0, 10.0)
_FIXED_CUTOFFS = (1, 3, 5, 10, 15, 20, 50, 100, 1000)


def system_labels(study: Study) -> dict[str, str]:
    """Each system's label, in the order of the tables."""
    frame = pd.DataFrame({"system": study.systems})
    roster = Roster(frame, study)
    return {name: roster.label(name) for block in roster.blocks(frame) for name in block.systems}


def dropdown(description: str, labels: Mapping[Any, str], **traits: Any) -> widgets.Dropdown:
    """A choice among the keys of ``labels``; greyed out if there is only one."""
    options = [(label, value) for value, label in labels.items()]
    return widgets.Dropdown(
        description=description, options=options, disabled=len(options) < 2, **traits
    )


class Controls(widgets.HBox):
    """Widgets for the selection and the options, which start from the values given."""

    def __init__(
        self, study: Study, start: Study, post_hoc: bool, options: Mapping[str, Any]
    ) -> None:
        self._study = study
        labels = system_labels(study)
        self.systems = widgets.SelectMultiple(
            description="Systems",
            options=[(label, name) for name, label in labels.items()],
            value=start.systems,
            rows=min(max(len(labels), 5), 10),
        )
        self.partitions = widgets.SelectMultiple(
            description="Partitions", options=study.partitions, value=start.partitions, rows=5
        )
        self.post_hoc = widgets.Checkbox(
            post_hoc,
            description="† systems",
            tooltip="Keep the systems that were added after the first results were seen",
            indent=False,
            disabled=not any(study.system_info[name].post_hoc for name in labels),
        )

        self._interval = for_estimate(options)
        scoring, (budgets, cutoffs, parsers) = _scoring_choices(study, options)
        self.budget = dropdown("Budget", {budget: f"{budget:g} × G" for budget in budgets})
        self.budget.value = scoring.budget or _usual_budget(budgets)
        unset = {0: "none"} if budgets else {}
        self.k = dropdown("Fixed k", unset | {k: f"{k:,}" for k in cutoffs}, value=scoring.k or 0)
        self.parser = dropdown("Parser", {name: name for name in parsers}, value=scoring.parser)
        method = options.get("method", OPTIONS["method"].default)
        self.method = dropdown("Intervals", {name: name for name in METHODS}, value=method)
        for name in ("budget", "k", "parser", "method"):
            getattr(self, name).tooltip = OPTIONS[name].help
        self.k.observe(self._grey_out_budget, "value")
        self._grey_out_budget()

        self.inputs = [self.systems, self.partitions, self.post_hoc]
        self.inputs += [self.budget, self.k, self.parser, self.method]
        super().__init__(
            [
                self.systems.add_class("rk-systems"),
                widgets.VBox([self.partitions.add_class("rk-partitions"), self.post_hoc]),
                widgets.VBox([self.budget, self.k, self.parser, self.method]),
            ]
        )
        self.add_class("rk-controls")

    def selection(self) -> Call:
        """The call that narrows the study as it was loaded to what is selected."""
        keywords: dict[str, Any] = {}
        for noun, chosen, loaded in (
            ("partition", self.partitions.value, self._study.loaded_partitions),
            ("system", self.systems.value, self._study.whole.systems),
        ):
            if not chosen:
                raise InputError(f"Nothing to show: select at least one {noun}.")
            if len(chosen) < len(loaded):
                keywords[f"{noun}s"] = list(chosen)
        if not self.post_hoc.value:
            keywords["post_hoc"] = False
        return Call("loaded.select", **keywords)

    @property
    def scoring(self) -> dict[str, Any]:
        """The keywords of ``score`` that differ from its defaults."""
        depth = {"k": self.k.value} if self.k.value else {"budget": self.budget.value}
        chosen, usual = depth | {"parser": self.parser.value}, vars(Scoring())
        return {name: value for name, value in chosen.items() if value != usual[name]}

    @property
    def interval(self) -> dict[str, Any]:
        """The keywords of ``estimate`` that differ from its defaults."""
        chosen = self._interval | {"method": self.method.value}
        return {name: value for name, value in chosen.items() if value != OPTIONS[name].default}

    def _grey_out_budget(self, _change: object = None) -> None:
        self.budget.disabled = bool(self.k.value) or len(self.budget.options) < 2


def _usual_budget(budgets: list[float]) -> float | None:
    return min(budgets, key=lambda budget: abs(budget - DEFAULT_BUDGET), default=None)


def _scoring_choices(study: Study, options: Mapping[str, Any]) -> tuple[Scoring, list[list[Any]]]:
    """The first setting, and the budgets, fixed cutoffs and parsers on offer.

    A scored table offers those that it holds, and starts at the one nearest to the default.
    """
    given = for_score(options)
    if (table := study.table) is None:
        parsers: Any = PARSERS if study.replying_systems else PARSERS[:1]
        choices: list[Any] = [_BUDGETS, _FIXED_CUTOFFS, parsers]
    else:
        budgets, cutoffs = table["budget"].dropna(), fixed_k(table).dropna().astype(int)
        choices = [one.unique().tolist() for one in (budgets, cutoffs, table["parser"])]
        given.setdefault("parser", min(choices[2], key=PARSERS.index))
        if not (given.get("budget") or given.get("k")):
            nearest = _usual_budget(choices[0])
            given |= {"budget": nearest} if nearest else {"k": min(choices[1])}
    start = Scoring(**given)
    budgets, cutoffs, parsers = (
        {*offered, first} - {None}
        for offered, first in zip(choices, vars(start).values(), strict=True)
    )
    return start, [sorted(budgets), sorted(cutoffs), sorted(parsers, key=PARSERS.index)]
