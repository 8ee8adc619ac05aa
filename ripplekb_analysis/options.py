"""The options that the library, the command line and the notebooks share.

Each is defined once, as a field of ``Scoring``, ``Interval`` or ``Loading``, with its default,
help text and check. ``OPTIONS`` lists them all by name.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import partial
from math import ceil, inf
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from .errors import InputError, unknown_name

if TYPE_CHECKING:
    import pandas as pd

PARSERS = ("strict", "unfence", "extract")
METHODS = ("bounded", "percentile", "wilson")
MISSING_RULES = ("auto", "zero", "skip")
DEFAULT_BUDGET = 2
MAX_CUTOFF = 10**9
MAX_RESAMPLES = 1_000_000


def check_whole_number(name: str, value: Any, low: int, high: int) -> None:
    """Refuse anything but an integer from ``low`` to ``high``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")


def check_between(name: str, value: Any, low: float, high: float) -> None:
    """Refuse anything but a number strictly between ``low`` and ``high``."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low < float(value) < high:
        limits = f" above {low:,} and below {high:,}" if high < inf else ""
        raise InputError(f"{name} must be a number{limits}, not {value!r}")


def check_seed(seed: Any) -> None:
    """Refuse a seed that the random generators cannot take."""
    OPTIONS["seed"].checked("seed", seed)


def _check_text(name: str, value: Any) -> None:
    if not isinstance(value, str):
        raise InputError(f"{name} must be text, not {value!r}")


def _check_renaming(name: str, value: Any) -> None:
    if not isinstance(value, Mapping) or not all(isinstance(new, str) for new in value.values()):
        raise InputError(f"{name} must map your headers or fields to our names, not {value!r}")


def as_fraction(value: float) -> Fraction:
    """The fraction that a float stands for: 11/10 for 1.1, and 5/3 for 5 / 3."""
    return Fraction(str(value)).limit_denominator(MAX_CUTOFF)


class Option(NamedTuple):
    """One option. A default of None means that it may be left out."""

    default: Any
    type: type
    help: str
    check: Callable[[str, Any], None] = _check_text
    choices: tuple[str, ...] = ()

    def checked(self, name: str, value: Any) -> Any:
        """The value as a plain Python one, or an ``InputError``."""
        if value is None and self.default is None:
            return None
        if self.choices and value not in self.choices:
            raise unknown_name(name, value, self.choices)
        self.check(name, value)
        # Read through its digits, a float32 of 1.1 stays 1.1.
        return float(Fraction(str(value))) if self.type is float else self.type(value)


def _option(*definition: Any, **more: Any) -> Any:
    option = Option(*definition, **more)
    return field(default=option.default, metadata={"option": option})


@dataclass(frozen=True)
class _Checked:
    def __post_init__(self) -> None:
        for one in fields(self):
            value = one.metadata["option"].checked(one.name, getattr(self, one.name))
            object.__setattr__(self, one.name, value)


@dataclass(frozen=True)
class Scoring(_Checked):
    """The options of ``score``, with the depth settled: 2G unless another is given."""

    budget: float | None = _option(
        None,
        float,
        f"Read this many times G entries: {DEFAULT_BUDGET} by default, or a table's only depth.",
        partial(check_between, low=0, high=MAX_CUTOFF),
    )
    k: int | None = _option(
        None,
        int,
        "Read a fixed number of entries instead.",
        partial(check_whole_number, low=1, high=MAX_CUTOFF),
    )
    parser: str = _option(
        "strict",
        str,
        "Read the whole reply, the inside of a code fence too, or the last ranking anywhere in it.",
        choices=PARSERS,
    )

    def __post_init__(self) -> None:
        if self.k is not None and self.budget is not None:
            raise InputError("give either budget or k, not both")
        if self.k is None and self.budget is None:
            object.__setattr__(self, "budget", DEFAULT_BUDGET)
        super().__post_init__()

    def cutoff(self, n_affected: int) -> int:
        """How many entries are read for an item: k, or ceil(budget × G) without rounding error."""
        return self.k or max(ceil(as_fraction(self.budget or 0) * n_affected), 1)

    @property
    def depth_label(self) -> str:
        """What follows the @ in a metric's name, such as ``2G`` or ``10``."""
        return str(self.k) if self.budget is None else f"{self.budget:g}G"


@dataclass(frozen=True)
class Interval(_Checked):
    """The options of ``estimate`` and ``compare``."""

    method: str = _option(
        "bounded", str, "How intervals are made; the post used percentile.", choices=METHODS
    )
    confidence_level: float = _option(
        0.95,
        float,
        "The level of intervals; tests use one minus it.",
        partial(check_between, low=0, high=1),
    )
    n_resamples: int = _option(
        10_000,
        int,
        "Draws per bootstrap interval.",
        partial(check_whole_number, low=100, high=MAX_RESAMPLES),
    )
    seed: int = _option(
        0, int, "Seed of all random draws.", partial(check_whole_number, low=0, high=2**63 - 1)
    )


@dataclass(frozen=True)
class Loading(_Checked):
    """The options of ``load``."""

    columns: Mapping[str, str] | None = _option(
        None, dict, "Read a column or field under another name.", _check_renaming
    )
    encoding: str | None = _option(None, str, "A table's encoding, if not UTF-8, UTF-16 or cp1252.")
    wide: str | None = _option(
        None, str, "The table has a column per system, holding this metric, such as recall."
    )
    missing: str = _option(
        "auto",
        str,
        "Score a run's absent items zero, or skip them; auto skips if over a tenth are absent.",
        choices=MISSING_RULES,
    )
    min_relevance: float | None = _option(
        None,
        float,
        "The lowest grade that counts as affected; by default any above 0.",
        partial(check_between, low=-inf, high=inf),
    )


SCORING, INTERVAL, LOADING = (
    {one.name: one.metadata["option"] for one in fields(kind)}
    for kind in (Scoring, Interval, Loading)
)
OPTIONS: dict[str, Option] = SCORING | INTERVAL | LOADING


class Options(TypedDict, total=False):
    """What every diagnostic takes: the options of ``score`` and of ``estimate``."""

    budget: float | None
    k: int | None
    parser: str
    method: str
    confidence_level: float
    n_resamples: int
    seed: int


def check_options(
    given: Mapping[str, Any], known: Mapping[str, Option] = SCORING | INTERVAL
) -> dict[str, Any]:
    """The given options as plain values, after checking each name and value.

    Nothing is filled in, so a depth that was not given stays so.
    """
    for name in given.keys() - known.keys():
        raise unknown_name("option", name, known)
    Scoring(given.get("budget"), given.get("k"))
    return {name: known[name].checked(name, value) for name, value in given.items()}


def for_score(options: Mapping[str, Any]) -> dict[str, Any]:
    """Check a diagnostic's options, and give those that ``score`` takes."""
    return {name: value for name, value in check_options(options).items() if name in SCORING}


def for_estimate(options: Mapping[str, Any]) -> dict[str, Any]:
    """Check a diagnostic's options, and give those that ``estimate`` and ``compare`` take."""
    return {name: value for name, value in check_options(options).items() if name in INTERVAL}


def fixed_k(scores: "pd.DataFrame") -> "pd.Series":
    """The ``k`` of each row of a scores frame: its cutoff where it has no budget, else NaN."""
    return scores["cutoff"].astype(float).where(scores["budget"].isna())
