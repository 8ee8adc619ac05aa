"""The controls that every view shares: what is selected, and how it is scored."""

from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ...errors import InputError
from ...options import DEFAULT_BUDGET, METHODS, PARSERS, Interval, Scoring, split_options
from ...study import Study
from ..render.roster import Roster
from .recipes import Call

_BUDGETS = (0.5, 1.0, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0, 4.0, 5.0, 10.0)
_FIXED_CUTOFFS = (1, 3, 5, 10, 15, 20, 50, 100, 1000)


def system_labels(study: Study) -> dict[str, str]:
    """Each system's label, with scripted controls last."""
    roster = Roster(pd.DataFrame({"system": study.systems}), study)
    return {
        name: roster.label(name) for name in sorted(study.systems, key=roster.scripted.__contains__)
    }


def dropdown(description: str, labels: Mapping[Any, str], **traits: Any) -> widgets.Dropdown:
    """A choice among the keys of ``labels``; greyed out if there is only one."""
    options = [(label, value) for value, label in labels.items()]
    return widgets.Dropdown(
        description=description, options=options, disabled=len(options) < 2, **traits
    )


class Controls(widgets.HBox):
    """Widgets for the selection and the options, which start from the values given."""

    def __init__(
        self,
        study: Study,
        start: Study,
        post_hoc: bool,
        has_parsers: bool,
        options: Mapping[str, Any],
    ) -> None:
        self._study = study
        labels = system_labels(study)
        self.systems = widgets.SelectMultiple(
            description="Systems",
            options=[(label, name) for name, label in labels.items()],
            value=start.systems,
            rows=8,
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

        scoring, self._interval = split_options({**_stored_default(study, options), **options})
        budgets, cutoffs, parsers = _scoring_choices(study, scoring, has_parsers)
        self.budget = dropdown("Budget", {budget: f"{budget:g} × G" for budget in budgets})
        self.budget.value = scoring.budget or min(
            budgets, key=lambda b: abs(b - DEFAULT_BUDGET), default=None
        )
        unset = {0: "none"} if budgets else {}
        self.k = dropdown("Fixed k", unset | {k: f"{k:,}" for k in cutoffs}, value=scoring.k or 0)
        self.parser = dropdown("Parser", {name: name for name in parsers}, value=scoring.parser)
        self.method = dropdown(
            "Intervals", {name: name for name in METHODS}, value=self._interval.method
        )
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
            ("system", self.systems.value, self._study.system_info),
        ):
            if not chosen:
                raise InputError(f"Nothing to show: select at least one {noun}.")
            if len(chosen) < len(loaded):
                keywords[f"{noun}s"] = list(chosen)
        if not self.post_hoc.value:
            keywords["post_hoc"] = False
        return Call("study.select", **keywords)

    @property
    def scoring(self) -> dict[str, Any]:
        """The keywords of ``score`` that differ from its defaults."""
        depth = {"k": self.k.value} if self.k.value else {"budget": self.budget.value}
        return _changed(depth | {"parser": self.parser.value}, vars(Scoring()))

    @property
    def interval(self) -> dict[str, Any]:
        """The keywords of ``estimate`` that differ from its defaults."""
        return _changed(vars(self._interval) | {"method": self.method.value}, vars(Interval()))

    def _grey_out_budget(self, _change: object = None) -> None:
        self.budget.disabled = bool(self.k.value) or len(self.budget.options) < 2


def _changed(values: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The values that are not defaults, with NumPy's numbers made plain so that they print."""
    changed = {name: value for name, value in values.items() if value != defaults[name]}
    return {
        name: value.item() if hasattr(value, "item") else value for name, value in changed.items()
    }


def _stored_default(study: Study, options: Mapping[str, Any]) -> dict[str, Any]:
    """For a scored table, the stored setting nearest to the default, for what was not given."""
    if study.table is None:
        return {}
    stored = study.table[["parser", "budget", "cutoff"]].drop_duplicates()
    stored = stored.assign(distance=(stored["budget"] - DEFAULT_BUDGET).abs())
    parser, budget, cutoff, _ = stored.sort_values(["parser", "distance"]).iloc[0]
    if options.get("budget") or options.get("k"):
        return {"parser": parser}
    return {"parser": parser} | ({"k": int(cutoff)} if pd.isna(budget) else {"budget": budget})


def _scoring_choices(study: Study, start: Scoring, has_parsers: bool) -> list[list[Any]]:
    """The budgets, fixed cutoffs and parsers on offer: for a scored table, those that it holds."""
    choices: list[Iterable[Any]] = [_BUDGETS, _FIXED_CUTOFFS, PARSERS[: 1 + has_parsers]]
    if (table := study.table) is not None:
        fixed = table.loc[table["budget"].isna(), "cutoff"].dropna().astype(int)
        choices = [
            one.dropna().unique().tolist() for one in (table["budget"], fixed, table["parser"])
        ]
    return [
        sorted({*offered, first} - {None})
        for offered, first in zip(choices, vars(start).values(), strict=True)
    ]
