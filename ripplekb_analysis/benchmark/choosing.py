"""Which of a study's items a pilot or a review takes."""

from collections.abc import Iterable
from hashlib import sha256

from ..items import Item
from ..options import check_whole_number
from ..study import Study, check_study

Partitions = str | Iterable[str] | None


def chosen_items(
    study: Study, purpose: str, partitions: Partitions, items: int | None, seed: int = 0
) -> list[Item]:
    """These partitions' items or a random sample of them, which any larger sample includes."""
    check_study(study)
    selected = study if partitions is None else study.select(partitions=partitions)
    chosen = list(selected.require_items(purpose))
    if items is None:
        return chosen
    check_whole_number("items", items, 1, len(chosen))
    ids = [item.item_id for item in chosen]
    drawn = set(sorted(ids, key=lambda one: sha256(f"{seed}\n{one}".encode()).digest())[:items])
    return [item for item in chosen if item.item_id in drawn]
