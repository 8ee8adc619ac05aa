"""The controls of the Items view: which items, which two systems, and which item now."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets

from ...errors import InputError
from ...study import Study
from ..questions import question
from ..render.wording import listed
from .controls import dropdown, system_labels
from .item_search import ids_like
from .recipes import CHOSEN, Call, Recipe

_FILTERS = {
    "all": "All items",
    "first_only": "A completes and B does not",
    "none_complete": "No system completes",
    "complete": "A completes",
    "incomplete": "A does not complete",
}
_CAUSE_FILTERS = {
    "unreadable": "A is unreadable",
    "edited_only": "A misses only the edited sentence",
    "downstream_only": "A misses only downstream units",
    "both": "A misses both",
}


class ItemBrowser(widgets.VBox):
    """Filters a study's items and steps through them. It calls ``redraw`` on every change."""

    def __init__(self, study: Study, redraw: Callable[[], None]) -> None:
        self._study, self._redraw = study, redraw
        self._ids: list[str] = []
        self._item_id: str | None = None
        self._adjusting = False

        answers = [run.answers for run in study.runs.values()] or [study.table]
        repeats = {int(n) for rows in answers if rows is not None for n in rows["repeat"].unique()}
        causes = _CAUSE_FILTERS if question("failures").suits(study) else {}
        self.where = dropdown("Show", _FILTERS | causes)
        self.first, self.second = (widgets.Dropdown(description=letter) for letter in "AB")
        self.repeat = dropdown("Repeat", {repeat: str(repeat) for repeat in sorted(repeats)})
        self.repeat.layout.display = None if len(repeats) > 1 else "none"
        self.search = widgets.Text(description="Id", placeholder="go to…", continuous_update=False)
        self.position = widgets.BoundedIntText(1, min=1, max=1, description="Item")
        self._count = widgets.Label()
        self.back, self.forward = (widgets.Button(description=way) for way in ("Previous", "Next"))

        self.back.on_click(lambda _: self.position.set_trait("value", self.position.value - 1))
        self.forward.on_click(lambda _: self.position.set_trait("value", self.position.value + 1))
        filters = [self.where, self.first, self.second, self.repeat]
        for control in (*filters, self.search, self.position.add_class("rk-position")):
            control.observe(self._on_change, "value")
        steps = [self.position, self._count, self.back, self.forward, self.search]
        super().__init__([widgets.HBox(filters), widgets.HBox(steps)])
        self.add_class("rk-browser")

    def current(self, chosen: Study, scoring: Mapping[str, Any]) -> tuple[Recipe, str]:
        """The calls that give the page for a selection, and any remark on the search."""
        repeat = {"repeat": self.repeat.value} if self.repeat.index else {}

        def filtered() -> Call:
            judged = {} if self.where.value in ("all", "none_complete") else {"systems": pair}
            call = Call("rk.find_items", CHOSEN, self.where.value, **judged, **repeat, **scoring)
            self._ids = call.run(chosen=chosen)
            return call

        self._adjusting = True
        try:
            pair = self._offer_systems(chosen)
            typed, remark = self._typed_item(chosen)
            search = filtered()
            if typed and typed not in self._ids:
                remark = f"Item {typed} is outside “{self.where.label}”, so all items are listed."
                self.where.value = "all"
                search = filtered()
            item_id = self._go_to(typed or self._item_id)
        finally:
            self._adjusting = False
        show = Call("rk.show_item", CHOSEN, item_id, systems=pair, **repeat, **scoring)
        return {"item_ids": search, "page": show}, remark

    def _offer_systems(self, chosen: Study) -> list[str]:
        """List the selected systems under A and B, keeping each choice that is still there."""
        labels = system_labels(chosen)
        options = tuple((label, name) for name, label in labels.items())
        first, second = self.first.value, self.second.value
        if first not in labels:
            first = next((name for name in labels if name != second), second)
        if second not in labels or second == first:
            second = next((name for name in labels if name != first), first)
        for control, name in ((self.first, first), (self.second, second)):
            control.options, control.disabled = options, len(options) < 2
            control.value = name
        return list(dict.fromkeys([first, second]))

    def _typed_item(self, chosen: Study) -> tuple[str | None, str]:
        """The item that the Id box names, or else why there is none. This empties the box."""
        typed, self.search.value = self.search.value.strip(), ""
        if not typed:
            return None, ""
        items = self._study.whole.key.items
        found = ids_like(typed, items["item_id"].tolist())
        if not found:
            return None, f"No item has the id “{typed}”."
        if len(found) > 1:
            return None, f"Several ids are like “{typed}”: {listed(found)}."
        if not chosen.key.items["item_id"].eq(found[0]).any():
            partition = items.loc[items["item_id"] == found[0], "partition"].iloc[0]
            return None, f"Item {found[0]} is in the {partition} partition, which is not selected."
        return found[0], ""

    def _go_to(self, item_id: str | None) -> str:
        """Go to this item if it is among those listed; otherwise to the first."""
        at = self._ids.index(item_id) if item_id in self._ids else 0
        self.position.max = max(len(self._ids), 1)
        self.position.value = at + 1
        self.position.disabled = not self._ids
        self._count.value = f"of {len(self._ids):,}"
        self.back.disabled, self.forward.disabled = at == 0, at + 1 >= len(self._ids)
        if not self._ids:
            raise InputError("No item in the selection matches this filter.")
        self._item_id = self._ids[at]
        return self._item_id

    def _on_change(self, change: Mapping[str, Any]) -> None:
        if self._adjusting:
            return
        other = {self.first: self.second, self.second: self.first}.get(change["owner"])
        if other and other.value == change["new"]:
            other.value = change["old"]  # they swap, and that change redraws
            return
        if change["owner"] is self.position:
            self._item_id = self._ids[change["new"] - 1]
        self._redraw()
