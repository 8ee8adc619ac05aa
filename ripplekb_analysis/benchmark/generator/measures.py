"""The vocabulary of each kind of measure: how it is spoken of, and what it is charged at."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple

from msgspec import convert

MONEY = "dollars"
PERCENT = "percent"
# Rates for areas are given per hectare or acre.
RATE_SCALES = {"square kilometres": 100, "square miles": 250}


class Rate(NamedTuple):
    """Something reckoned per unit of a measure: its name, its own unit and plausible rates."""

    noun: str
    unit: str
    low: int
    high: int
    step: int


@dataclass(frozen=True)
class Measure:
    """How the prose treats one kind of measure.

    ``statement`` is a template. ``counts`` is the unit of a measure in whole numbers. Figures that
    are not ``additive`` are never summed, and their rates apply to the difference between two.
    """

    statement: str
    rates: tuple[Rate, ...] = ()
    counts: str = ""
    additive: bool = True


WORDS = tomllib.loads((files("ripplekb_analysis") / "data" / "recipe.toml").read_text("utf-8"))
SINGULAR: dict[str, str] = WORDS["singular"]
MEASURES = convert(WORDS["measures"], dict[str, Measure])


def measure_named(name: str) -> Measure:
    """A known measure's vocabulary, or plain wording for a user's own."""
    literal = name.replace("{", "{{").replace("}", "}}")
    return MEASURES.get(name, Measure(f"{{subject}} has its {literal} listed as {{value}}"))
