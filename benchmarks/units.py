"""``rk.units`` against ``load`` on the same study: it may take three times as long."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import ripplekb_analysis as rk
from benchmarks.timing import side_by_side
from tests.studies import random_study


def units_of_next(studies):
    return rk.units(studies.pop())


def main():
    with TemporaryDirectory() as scratch:
        size = {"n_items": 1500, "n_systems": 24}
        studies = {
            "the example": "example",
            "36,000 raw responses": random_study(Path(scratch, "raw"), **size),
            "36,000 lists of ids": random_study(Path(scratch, "ids"), **size, raw=False),
        }
        for name, path in studies.items():
            # A study keeps what it has read again, so each call gets a new one.
            unused = [rk.load(path) for _ in range(6)]
            ours, load = partial(units_of_next, unused), partial(rk.load, path)
            side_by_side(f"units of {name}", ours, {"load": load}, goal=1 / 3)


if __name__ == "__main__":
    main()
