"""The errors that users are meant to see."""

from collections.abc import Iterable, Sequence
from os import PathLike

FROM_MEMORY = "read it with pandas or json and give rk.load the result (see docs/your-runs.md)"
NO_RUNS = "the study has no runs; give them after the key, or make one with: ripplekb run"


class Source(str):
    """Stands for the path in an error, where what is counted is not lines.

    With ``labels``, the number 1 is shown as the first of them, and so on.
    """

    counts: str
    labels: Sequence[object] | None

    def __new__(
        cls, name: object, counts: str = "row", labels: Sequence[object] | None = None
    ) -> "Source":
        source = super().__new__(cls, name)
        source.counts, source.labels = counts, labels
        return source


def position(path: object, line: int | str) -> str:
    """Words such as "line 7" or "row 3"."""
    if not isinstance(path, Source):
        return f"line {line}"
    return f"{path.counts} {path.labels[int(line) - 1] if path.labels else line}"


class InputError(ValueError):
    """A file, option or name that cannot be used as given; the message says where and why."""

    def __init__(
        self, cause: str, path: str | PathLike[str] | None = None, line: int | str | None = None
    ) -> None:
        self.cause = cause
        place = f"{path}, {position(path, line)}" if line else path
        super().__init__(f"{place}: {cause}" if path else cause)

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return [f"{type(self).__name__}: {self}"]


class UnsupportedError(InputError):
    """An analysis that needs something the study lacks. A report shows it and goes on."""


class UnscorableRun(InputError):
    """A run whose score would mean nothing. ``load`` lists it apart, and opens the study."""


def unknown_name(kind: str, name: object, known: Iterable[object]) -> InputError:
    """The error for a name outside a known set, listing that set."""
    return InputError(f"unknown {kind} {name!r}; use one of: {', '.join(map(str, known))}")


def missing_extra(extra: str, purpose: str) -> InputError:
    """The error for an optional dependency that is not installed."""
    return InputError(
        f"{purpose} needs the {extra!r} extra; in a clone of ripplekb_analysis, "
        f'run: pip install ".[{extra}]"'
    )
